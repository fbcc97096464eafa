// OpenCL by hand. A recording is a kernel for each launch, with its arguments left set, and a
// submission enqueues them in order: on CPU drivers that beats events and cl_khr_command_buffer.
// Where Reprise has batches, a submission is a batch here too.
#include "batch_tuner.hpp"
#include "side.hpp"

#include <CL/cl_ext.h>

#include <array>
#include <cstdlib>
#include <string>
#include <strings.h>

namespace reprise::bench::floor {
namespace {

/// For the functions that return an object, and their result through the last parameter.
#define CREATE(function, ...)                                                                      \
  [&] {                                                                                            \
    cl_int result = CL_SUCCESS;                                                                    \
    auto* made = function(__VA_ARGS__, &result);                                                   \
    check(result, #function);                                                                      \
    return made;                                                                                   \
  }()

void enqueue(cl_command_queue queue, cl_kernel kernel) {
  DRIVER(clEnqueueNDRangeKernel, queue, kernel, 1, nullptr, &global_size, &local_size, 0, nullptr,
         nullptr);
}

bool has_batches(cl_device_id device) {
  size_t size = 0;
  DRIVER(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS, 0, nullptr, &size);
  std::string extensions(size, 0);
  DRIVER(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS, size, extensions.data(), nullptr);
  const char* setting = std::getenv("REPRISE_OPENCL_BATCHES");
  return extensions.find("cl_intel_exec_by_local_thread") != std::string::npos &&
         !(setting && strcasecmp(setting, "off") == 0);
}

struct ClSide final : Side {
  ClSide() {
    cl_platform_id platform = nullptr;
    DRIVER(clGetPlatformIDs, 1, &platform, nullptr);
    DRIVER(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
    context = CREATE(clCreateContext, nullptr, 1, &device, nullptr, nullptr);
  }

  void build(const char* source) override {
    program = CREATE(clCreateProgramWithSource, context, 1, &source, nullptr);
    DRIVER(clBuildProgram, program, 1, &device, "", nullptr, nullptr);
  }

  std::unique_ptr<Lane> make_lane(size_t words) override;

  cl_device_id device = nullptr;
  cl_context context = nullptr;
  cl_program program = nullptr;
};

struct ClRecording : Recording {
  ~ClRecording() override {
    for (cl_kernel kernel : kernels)
      clReleaseKernel(kernel);
  }

  void finalize() override {}

  void submit() override { enqueue_all(queue); }

  void enqueue_all(cl_command_queue target) const {
    for (cl_kernel kernel : kernels)
      enqueue(target, kernel);
  }

  void update(std::span<const Launch> first) override {
    for (size_t i = 0; i < first.size(); ++i)
      DRIVER(clSetKernelArg, kernels[i], k_index, sizeof(Launch::k), &first[i].k);
  }

  cl_command_queue queue = nullptr;
  std::vector<cl_kernel> kernels;
};

/// One of the driver's threads runs all the launches itself, unless all threads have been faster.
class ClBatch final : public ClRecording {
public:
  ClBatch(cl_context context, cl_device_id device) : context_(context), device_(device) {}
  ~ClBatch() override {
    if (local_queue_)
      clReleaseCommandQueue(local_queue_);
  }

  void submit() override {
    const auto [one_thread, timed] = tuner_.choose(global_size / local_size);
    if (one_thread) {
      constexpr cl_queue_properties local[] = {CL_QUEUE_PROPERTIES,
                                               CL_QUEUE_THREAD_LOCAL_EXEC_ENABLE_INTEL, 0};
      if (!local_queue_)
        local_queue_ = CREATE(clCreateCommandQueueWithProperties, context_, device_, local);
      return call<&ClBatch::run_on_this_thread>();
    }
    if (timed)
      call<&ClBatch::start_clock>();
    enqueue_all(queue);
    if (timed)
      call<&ClBatch::stop_clock>();
  }

private:
  using Clock = std::chrono::steady_clock;

  /// Has a thread of the driver call `job` in its turn. An exception there ends the process.
  template <void (ClBatch::*job)()>
  void call() {
    std::array self{this};
    const auto run = [](void* copy) noexcept { (*static_cast<ClBatch**>(copy)->*job)(); };
    DRIVER(clEnqueueNativeKernel, queue, run, &self, sizeof self, 0, nullptr, nullptr, 0, nullptr,
           nullptr);
  }

  void start_clock() { started_ = Clock::now(); }
  void stop_clock() { tuner_.note(false, (Clock::now() - started_) / kernels.size()); }
  void run_on_this_thread() {
    start_clock();
    enqueue_all(local_queue_);
    tuner_.note(true, (Clock::now() - started_) / kernels.size());
  }

  cl_context context_;
  cl_device_id device_;
  cl_command_queue local_queue_ = nullptr;
  opencl::BatchTuner tuner_;
  Clock::time_point started_;
};

class ClLane final : public Lane {
public:
  ClLane(const ClSide& side, size_t words)
      : context_(side.context), device_(side.device), has_batches_(has_batches(device_)),
        queue_(CREATE(clCreateCommandQueueWithProperties, context_, side.device, nullptr)),
        memory_(static_cast<uint32_t*>(
            clSVMAlloc(context_, CL_MEM_READ_WRITE, words * sizeof *memory_, 0))) {
    check(memory_ ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE, "clSVMAlloc");
    for (size_t i = 0; i < kernels_.size(); ++i) {
      kernels_[i] = CREATE(clCreateKernel, side.program, kernel_names[i]);
      DRIVER(clSetKernelArg, kernels_[i], 2, sizeof slice_size, &slice_size);
    }
  }

  ~ClLane() override {
    for (cl_kernel kernel : kernels_)
      clReleaseKernel(kernel);
    clSVMFree(context_, memory_);
    clReleaseCommandQueue(queue_);
  }

  void upload(std::span<const uint32_t> from) override {
    DRIVER(clEnqueueSVMMemcpy, queue_, true, memory_, from.data(), from.size_bytes(), 0, nullptr,
           nullptr);
  }

  void download(std::span<uint32_t> to) override {
    DRIVER(clEnqueueSVMMemcpy, queue_, true, to.data(), memory_, to.size_bytes(), 0, nullptr,
           nullptr);
  }

  void launch(std::span<const Launch> launches) override {
    for (const Launch& launch : launches) {
      bind(kernel_of(launch), launch);
      enqueue(queue_, kernel_of(launch));
    }
  }

  std::unique_ptr<Recording> record(std::span<const Launch> launches, bool /*in_order*/) override {
    auto made = has_batches_ ? std::make_unique<ClBatch>(context_, device_)
                             : std::make_unique<ClRecording>();
    made->queue = queue_;
    made->kernels.reserve(launches.size());
    for (const Launch& launch : launches)
      bind(made->kernels.emplace_back(CREATE(clCloneKernel, kernel_of(launch))), launch);
    return made;
  }

  void wait() override { DRIVER(clFinish, queue_); }

private:
  [[nodiscard]] cl_kernel kernel_of(const Launch& launch) const {
    return kernels_[static_cast<size_t>(launch.kernel)];
  }

  void bind(cl_kernel kernel, const Launch& launch) const {
    DRIVER(clSetKernelArgSVMPointer, kernel, 0, memory_ + launch.out);
    DRIVER(clSetKernelArgSVMPointer, kernel, 1, memory_ + launch.in);
    DRIVER(clSetKernelArg, kernel, k_index, sizeof launch.k, &launch.k);
  }

  cl_context context_;
  cl_device_id device_;
  bool has_batches_;
  cl_command_queue queue_;
  uint32_t* memory_;
  std::array<cl_kernel, 2> kernels_{};
};

std::unique_ptr<Lane> ClSide::make_lane(size_t words) {
  return std::make_unique<ClLane>(*this, words);
}

} // namespace

const char* const backend = "opencl";
const char* const dialect = "";

std::unique_ptr<Side> open_driver() {
  return std::make_unique<ClSide>();
}

} // namespace reprise::bench::floor
