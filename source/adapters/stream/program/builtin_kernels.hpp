// Fills that the driver cannot do, and kernels in place of its copy and fill nodes.
//
// vendor::builtin_image holds these, each with one parameter:
//   fill_1, fill_4, fill_16   a FillJob, cut after the pattern bytes that the kernel takes
//   copy_16                   a CopyJob; only if prefers_builtin_kernels ever holds
//   idle                      an unused 8-byte value; only where has_idle_kernel
#pragma once

#include "adapters/stream/program/module.hpp"

#include <functional>

namespace reprise::stream {

constexpr size_t wide_fill_pattern = 256;
/// With the rest of the job, this is within the 4 KiB that every device allows a launch.
constexpr size_t narrow_fill_pattern = 3840;

/// All sizes count the kernel's units of 1, 4 or 16 bytes. Thread t, if below `threads`, writes
/// unit t % length of `pattern` to place t / length * period + first + t % length, and then to
/// every `step`th place below `total`. With a `pitch`, place p is in row p / width.
struct FillJob {
  uint64_t to, total, step, period, first, width, pitch;
  uint32_t length, threads;
  alignas(16) std::array<std::byte, narrow_fill_pattern> pattern;
};

/// Thread t copies unit t, and then every `threads`th below `total`.
struct CopyJob {
  uint64_t to, from, total, threads;
};

/// Sets a conditional node's condition from a flag. With no flag, the body does not run.
struct Decision {
  uint64_t condition, flag, when_zero;
};

class BuiltinKernels {
public:
  /// `shape` has no function, and its parameters last only for the call.
  using Sink = std::function<void(const Entry& entry, vendor::LaunchShape shape)>;

  BuiltinKernels(const DeviceScope& scope, const vendor::DeviceProperties& device);

  /// One launch, unless the pattern is longer than narrow_fill_pattern.
  void fill(void* to, const Fill& fill, const Sink& sink) const;
  /// Both addresses and the size are multiples of 16.
  void copy(void* to, const void* from, size_t size, const Sink& sink) const;
  /// Stands in for a launch with no work-items.
  [[nodiscard]] vendor::LaunchShape idle(bool dependent) const;
  [[nodiscard]] bool idle_is_dependent() const { return idle_.dependent != nullptr; }

private:
  Module module_;
  Entry fill_1_, fill_4_, fill_16_, copy_16_, idle_;
  /// Enough to fill the device; beyond that each thread loops.
  size_t max_threads_;
};

} // namespace reprise::stream
