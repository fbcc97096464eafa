// Starting the runtime, and the results of its calls.
//
// The hazards of cuda/driver.cpp apply, except that other threads go on during a free, and a load
// does not wait. These of ROCm's are on under every version and seed:
// - Launches of one executable on two streams, with no wait between, take turns node by node.
// - An update of a kernel node reaches a pending launch, and holds device memory until the
//   executable is destroyed. Destroying one while a launch is pending is a sticky failure.
// - A memset node leaves the last element of each row as it was.
// - A child graph in a graph that branches loses its edges, unless both of their nodes would run on
//   ROCm's first stream.
// - A use of an event blocks while another thread is in hipEventSynchronize for it.
// - A stream cannot be held on pinned memory under GPU_STREAMOPS_CP_WAIT=1.
// - hipStreamDestroy and copies of pageable memory block. hipGraphLaunch reads a pageable source at
//   once, and blocks until a copy into pageable memory is done.
// - Streams share four hardware queues for each priority, or GPU_MAX_HW_QUEUES. A stream takes the
//   one with the fewest streams.
#include "hip/entry.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace sim::hip {

USE_CUDA(cuCtxGetCurrent);
USE_CUDA(cuCtxSetCurrent);
USE_CUDA(cuDevicePrimaryCtxRetain);

namespace {

/// 354 MiB after 2,000 updates of 32 nodes, as reported from hardware.
constexpr size_t bytes_per_update = (size_t{354} << 20) / (size_t{2000} * 32);

thread_local hipError_t last_error = hipSuccess;

void start() {
  validate_settings();
  runtime_version();
  require(settings().devices > 0, "REPRISE_SIM_DEVICES is 0", CUDA_ERROR_NO_DEVICE);
  driver().version = CUDA_VERSION;
  driver().architecture = 80; // Before clusters and programmatic edges, which HIP lacks.
  driver().hazards = {.launches_overlap = true,
                      .updates_reach_launches = true,
                      .destruction_breaks_launches = true,
                      .memsets_fall_short = true,
                      .children_lose_waits = true,
                      .copies_are_staged = true,
                      .bytes_per_update = bytes_per_update};
  const char* queues = std::getenv("GPU_MAX_HW_QUEUES");
  driver().hardware_queues = queues ? std::max(std::strtol(queues, nullptr, 10), 1L) : 4;
  driver().has_context_barriers = false;
  // HIP's contexts belong to the runtime, so they last forever and are not leaks.
  for (int device = 0; device < settings().devices; ++device) {
    CUcontext context = nullptr;
    CUDA(cuDevicePrimaryCtxRetain)(&context, device);
  }
  engine().census["context"] = [] { return size_t{0}; };
  driver().initialized = true;
}

/// Any call starts the runtime, and a thread that has chosen no device gets the first.
void prepare(std::string_view name) {
  require(!Scheduler::in_host_function(), "a host function may not call HIP",
          CUDA_ERROR_NOT_SUPPORTED);
  if (name.starts_with("hiprtc") || name.ends_with("GetVersion"))
    return;
  if (!driver().initialized)
    start();
  CUcontext current = nullptr;
  CUDA(cuCtxGetCurrent)(&current);
  if (!current)
    CUDA(cuCtxSetCurrent)(driver().context_handles[0]);
}

const char* name_of(hipError_t result) {
#define NAME(code)                                                                                 \
  case code:                                                                                       \
    return #code
  switch (result) {
    NAME(hipSuccess);
    NAME(hipErrorInvalidValue);
    NAME(hipErrorOutOfMemory);
    NAME(hipErrorNotInitialized);
    NAME(hipErrorNoDevice);
    NAME(hipErrorInvalidDevice);
    NAME(hipErrorInvalidImage);
    NAME(hipErrorInvalidContext);
    NAME(hipErrorNoBinaryForGpu);
    NAME(hipErrorInvalidKernelFile);
    NAME(hipErrorInvalidHandle);
    NAME(hipErrorIllegalState);
    NAME(hipErrorNotFound);
    NAME(hipErrorNotReady);
    NAME(hipErrorIllegalAddress);
    NAME(hipErrorLaunchOutOfResources);
    NAME(hipErrorPeerAccessAlreadyEnabled);
    NAME(hipErrorPeerAccessNotEnabled);
    NAME(hipErrorHostMemoryAlreadyRegistered);
    NAME(hipErrorAssert);
    NAME(hipErrorLaunchFailure);
    NAME(hipErrorCooperativeLaunchTooLarge);
    NAME(hipErrorNotSupported);
    NAME(hipErrorStreamCaptureUnsupported);
    NAME(hipErrorStreamCaptureInvalidated);
  default:
    return "hipErrorUnknown";
  }
#undef NAME
}

} // namespace

Version runtime_version() {
  return read_version("REPRISE_SIM_VERSION", {HIP_VERSION_MAJOR, HIP_VERSION_MINOR});
}

int invoke(Call& call, void (*body)(void*), void* closure) noexcept {
  const CUresult result = cuda::invoke(call, prepare, body, closure);
  // HIP has no code for a misaligned address.
  const auto code = static_cast<hipError_t>(
      result == CUDA_ERROR_MISALIGNED_ADDRESS ? CUDA_ERROR_ILLEGAL_ADDRESS : result);
  if (code != hipSuccess && code != hipErrorNotReady &&
      !std::string_view(call.name()).starts_with("hiprtc"))
    last_error = code;
  return code;
}

HIP_ENTRY(hipInit, unsigned flags) {
  require(flags == 0, "the flags must be 0");
}

HIP_ENTRY(hipRuntimeGetVersion, int* version) {
  const auto [major, minor] = runtime_version();
  deref(version) = major * 10'000'000 + minor * 100'000 + HIP_VERSION_PATCH;
}

HIP_ENTRY(hipDriverGetVersion, int* version) {
  body_hipRuntimeGetVersion(version);
}

} // namespace sim::hip

// These cannot fail, so they are neither counted nor hidden.

const char* hipGetErrorName(hipError_t hip_error) {
  return sim::hip::name_of(hip_error);
}

const char* hipGetErrorString(hipError_t hipError) {
  return sim::hip::name_of(hipError);
}

hipError_t hipGetLastError() {
  return std::exchange(sim::hip::last_error, hipSuccess);
}
