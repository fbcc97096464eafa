// A place to run things: a context, one of its devices, and the test kernels built for it.
#pragma once

#include "support/owned.hpp"

#include <string>
#include <vector>

namespace conformance {

constexpr ur_queue_flags_t out_of_order = UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE;
constexpr ur_queue_flags_t profiling = UR_QUEUE_FLAG_PROFILING_ENABLE;

class Site {
public:
  /// A new context of `devices`. Work goes to the last of them.
  explicit Site(const std::vector<ur_device_handle_t>& devices);
  Site(Context context, ur_device_handle_t device);

  [[nodiscard]] ur_context_handle_t context() const { return context_; }
  [[nodiscard]] ur_device_handle_t device() const { return device_; }
  /// An in-order queue that only Memory uses, so it never waits behind a test's work.
  [[nodiscard]] ur_queue_handle_t transfer_queue() const { return transfer_queue_; }
  /// The test kernels, built on first use.
  ur_program_handle_t program() const;

  [[nodiscard]] Queue make_queue(ur_queue_flags_t flags = 0) const;
  Kernel make_kernel(const char* name) const;
  /// An unbuilt program from text in the kernel dialect.
  [[nodiscard]] Program make_program(const std::string& text,
                                     const ur_program_properties_t* properties = nullptr) const;
  /// An unbuilt program from one binary for this site's device.
  [[nodiscard]] Program make_program(const Bytes& binary) const;
  /// A built program from text in the backend's own language.
  [[nodiscard]] Program build_source(const char* source) const;
  /// Text in the kernel dialect, as a whole source file in the device's language.
  [[nodiscard]] std::string source_of(const std::string& text) const;

private:
  Context context_;
  ur_device_handle_t device_;
  Queue transfer_queue_;
  mutable Program program_;
};

/// The test kernels as SPIR-V, if the device takes that. Otherwise skips the test.
std::string_view spirv_for(ur_device_handle_t device);
Kernel kernel_of(ur_program_handle_t program, const char* name);
/// The binary of a built program that has one device.
Bytes binary_of(ur_program_handle_t program);

} // namespace conformance
