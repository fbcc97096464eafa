#include "graph_runner.hpp"

#include <cuda.h>
#include <fmt/core.h>

#include <cstdlib>

namespace reprise::bench {
namespace {

using decode::Argument, decode::Launch;

void check(CUresult result, int line = __builtin_LINE()) {
  if (result == CUDA_SUCCESS) [[likely]]
    return;
  const char* name = "an unknown code";
  cuGetErrorName(result, &name);
  fmt::print(stderr, "{}:{}: the driver returned {}\n", __FILE__, line, name);
  std::exit(1);
}

class GraphRunner final : public decode::Runner {
public:
  explicit GraphRunner(decode::Session& session) : scratch_(session) {
    ur_native_handle_t native = 0;
    for (size_t i = 0; i < functions_.size(); ++i) {
      reprise::check(
          urKernelGetNativeHandle(session.kernel(static_cast<decode::Kernel>(i)), &native));
      functions_[i] = reinterpret_cast<CUfunction>(native);
    }
    reprise::check(urDeviceGetNativeHandle(session.context.device(), &native));
    device_ = static_cast<CUdevice>(native);
    CUcontext context = nullptr;
    check(cuDevicePrimaryCtxRetain(&context, device_));
    check(cuCtxSetCurrent(context));
    check(cuStreamCreate(&stream_, CU_STREAM_NON_BLOCKING));
    check(cuGraphCreate(&graph_, 0));
  }

  ~GraphRunner() override {
    check(cuGraphExecDestroy(executable_));
    check(cuGraphDestroy(graph_));
    check(cuStreamDestroy(stream_));
    check(cuDevicePrimaryCtxRelease(device_));
  }

  float* allocate(size_t floats) override { return scratch_.allocate(floats); }
  void free(float* memory) override { scratch_.free(memory); }

  void add(const Launch& launch) override {
    const CUgraphNode previous = nodes_.empty() ? nullptr : nodes_.back().handle;
    Node& node = nodes_.emplace_back(Node{launch});
    const CUDA_KERNEL_NODE_PARAMS parameters = describe(node.launch);
    check(cuGraphAddKernelNode(&node.handle, graph_, previous ? &previous : nullptr,
                               previous ? 1 : 0, &parameters));
  }

  void finalize() override {
    check(cuGraphInstantiate(&executable_, graph_, 0));
    check(cuGraphUpload(executable_, stream_));
  }

  void update(std::span<const Change> changes) override {
    for (const auto& [index, launch] : changes) {
      Node& node = nodes_[index];
      if (launch.enabled != node.launch.enabled)
        check(cuGraphNodeSetEnabled(executable_, node.handle, launch.enabled));
      const bool same = launch.kernel == node.launch.kernel && launch.slots == node.launch.slots &&
                        launch.global == node.launch.global;
      node.launch = launch;
      if (!same) {
        const CUDA_KERNEL_NODE_PARAMS parameters = describe(node.launch);
        check(cuGraphExecKernelNodeSetParams(executable_, node.handle, &parameters));
      }
    }
  }

  void start() override { check(cuGraphLaunch(executable_, stream_)); }
  void wait() override { check(cuStreamSynchronize(stream_)); }

private:
  struct Node {
    Launch launch;
    CUgraphNode handle = nullptr;
  };

  /// The result holds until the next call. A kernel has at most one local argument, at offset 0.
  CUDA_KERNEL_NODE_PARAMS describe(Launch& launch) {
    unsigned local_bytes = 0;
    for (uint32_t index = 0; index < launch.count; ++index) {
      Argument& argument = launch.slots[index];
      if (argument.kind == Argument::Kind::pointer) {
        arguments_[index] = static_cast<void*>(&argument.pointer);
      } else if (argument.kind == Argument::Kind::value) {
        arguments_[index] = &argument.word;
      } else {
        arguments_[index] = &local_offset_;
        local_bytes = argument.word;
      }
    }
    return {.func = functions_[static_cast<size_t>(launch.kernel)],
            .gridDimX = static_cast<unsigned>(launch.global[0] / launch.local[0]),
            .gridDimY = static_cast<unsigned>(launch.global[1]),
            .gridDimZ = 1,
            .blockDimX = static_cast<unsigned>(launch.local[0]),
            .blockDimY = 1,
            .blockDimZ = 1,
            .sharedMemBytes = local_bytes,
            .kernelParams = arguments_.data()};
  }

  decode::Scratch scratch_;
  std::array<CUfunction, decode::kernel_names.size()> functions_{};
  CUdevice device_ = 0;
  CUstream stream_ = nullptr;
  CUgraph graph_ = nullptr;
  CUgraphExec executable_ = nullptr;
  std::vector<Node> nodes_;
  std::array<void*, Launch::max_arguments> arguments_{};
  uint32_t local_offset_ = 0;
};

} // namespace

std::unique_ptr<decode::Runner> make_graph_runner(decode::Session& session) {
  return std::make_unique<GraphRunner>(session);
}

} // namespace reprise::bench
