// The simulated CUDA driver. Beside what cuda.h forbids, it punishes these mistakes:
// - A read before griddepcontrol.wait, behind a programmatic edge, may run before the producer.
// - ld.global.nc behind such an edge, or of a byte that the launch has written, fails the launch.
// - So does a barrier whose thread count is no multiple of 32 or whose number is above 15, and a
//   warp whose threads wait at different barriers, of which one is `bar` or `.aligned`.
// - An access outside an allocation or shared memory, or to a device that is no peer, faults. So
//   does pending work whose module is unloaded, or whose memory is unmapped or closed.
// - A free, a load, or the first request for a kernel waits for every stream of the context, and
//   other threads' submissions wait for that call. NVIDIA's guide allows any call to block.
// - An IPC handle cannot be opened in the process that exported it, nor after its memory is freed.
// - The host cannot touch device memory. The first 16 MiB of an allocation start as 0xCD.
// - A copy reads a pageable source during the call. One into pageable memory, or between host
//   ranges, blocks.
// - A node in a conditional's body cannot be updated by itself: only cuGraphExecUpdate is promised.
// - After a fault no host function is called. A stream callback is, with the error.
//
// It has only primary contexts, and no per-thread stream or cuGetProcAddress. Other processes can
// open its memory, but no event. A conditional node has one body and no default value. Each stream
// has a hardware queue of its own.
#include "cuda/driver.hpp"

#include "cuda/graph.hpp"

#include <algorithm>

namespace sim::cuda {
namespace {

template <class Table>
auto get_object(const Table& table, auto handle, const char* kind) {
  auto object = table.find(handle);
  if (!object)
    refuse(CUDA_ERROR_INVALID_HANDLE, fmt::format("the {} is destroyed or unknown", kind));
  return object;
}

Driver* create_driver() {
  auto* self = new Driver;
  for (CUcontext& handle : self->context_handles)
    handle = std::bit_cast<CUcontext>(unique_handle());
  return self;
}

size_t count_contexts() {
  return max_devices - std::count(driver().contexts.begin(), driver().contexts.end(), nullptr);
}

size_t count_graphs() {
  return std::count_if(driver().graphs.begin(), driver().graphs.end(),
                       [](const auto& entry) { return !entry.second->is_child; });
}

size_t count_allocations() {
  return driver().allocations.size() + driver().abandoned_allocations + driver().unfreed.size() +
         driver().opened.size();
}

[[gnu::constructor]] void take_census() {
  engine().census = {
      {"context", count_contexts},
      {"stream", [] { return driver().streams.size(); }},
      {"event", [] { return driver().events.size(); }},
      {"module", [] { return driver().modules.size(); }},
      {"link", [] { return driver().linkers.size(); }},
      {"graph", count_graphs},
      {"executable", [] { return driver().executables.size(); }},
      {"allocation", count_allocations},
      {"array", [] { return driver().arrays.size(); }},
      {"surface", [] { return driver().surfaces.size(); }},
      {"physical", [] { return driver().physical_memory.size(); }},
      {"reservation", [] { return driver().reservations.size(); }},
  };
}

} // namespace

Driver& driver() {
  static Driver* instance = create_driver();
  return *instance;
}

void Context::check() const {
  require(references > 0, "the context has been destroyed", CUDA_ERROR_CONTEXT_IS_DESTROYED);
  require(error == CUDA_SUCCESS, "earlier work in the context faulted", error);
}

int get_device(CUdevice device) {
  require(device >= 0 && device < settings().devices, "no such device", CUDA_ERROR_INVALID_DEVICE);
  return device;
}

std::shared_ptr<Stream> get_stream(CUstream handle) {
  if (handle == nullptr || handle == CU_STREAM_LEGACY)
    return current_context()->legacy_stream;
  require(handle != CU_STREAM_PER_THREAD, "the per-thread stream is not simulated",
          CUDA_ERROR_NOT_SUPPORTED);
  auto stream = get_object(driver().streams, handle, "stream");
  stream->context->check();
  return stream;
}

std::shared_ptr<Event> get_event(CUevent handle) {
  auto event = get_object(driver().events, handle, "event");
  event->context->check();
  return event;
}

std::shared_ptr<Module> get_module(CUmodule handle) {
  auto module = get_object(driver().modules, handle, "module");
  module->context->check();
  return module;
}

std::shared_ptr<Function> get_function(CUfunction handle) {
  auto function = get_object(driver().functions, handle, "function");
  function->module->context->check();
  return function;
}

ENTRY(cuInit, , 2000, unsigned flags) {
  require(flags == 0, "the flags must be 0");
  if (driver().initialized)
    return;
  validate_settings();
  driver().version = read_driver_version();
  const Version capability = read_version("REPRISE_SIM_COMPUTE_CAPABILITY", {9, 0});
  driver().architecture = capability.major * 10 + capability.minor;
  require(settings().devices > 0, "REPRISE_SIM_DEVICES is 0", CUDA_ERROR_NO_DEVICE);
  driver().initialized = true;
}

// NVRTC 13 asks for the driver's compilation cache, and crashes if this symbol is missing.
ENTRY(cuGetExportTable, , 3000, const void** table, const CUuuid* /*id*/) {
  deref(table) = nullptr;
  refuse(CUDA_ERROR_NOT_SUPPORTED, "the driver's private interfaces are not simulated");
}

ENTRY(cuDriverGetVersion, , 2020, int* version) {
  deref(version) = read_driver_version();
}

} // namespace sim::cuda
