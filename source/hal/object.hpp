// What stands behind a handle of the C API.
#pragma once

#include "base/ref.hpp"

#include <ur_ddi.h>

namespace reprise {

/// Set by the first table getter, before any object exists.
extern const void* dispatch_tables;

/// The loader reads a handle's first word, so handles are bases without a vtable pointer.
struct Dispatchable {
  const void* tables = dispatch_tables;
};

} // namespace reprise

struct ur_adapter_handle_t_ : reprise::Dispatchable {};
struct ur_platform_handle_t_ : reprise::Dispatchable {};
struct ur_device_handle_t_ : reprise::Dispatchable {};
struct ur_context_handle_t_ : reprise::Dispatchable {};
struct ur_mem_handle_t_ : reprise::Dispatchable {};
struct ur_physical_mem_handle_t_ : reprise::Dispatchable {};
struct ur_sampler_handle_t_ : reprise::Dispatchable {};
struct ur_usm_pool_handle_t_ : reprise::Dispatchable {};
struct ur_program_handle_t_ : reprise::Dispatchable {};
struct ur_kernel_handle_t_ : reprise::Dispatchable {};
struct ur_queue_handle_t_ : reprise::Dispatchable {};
struct ur_event_handle_t_ : reprise::Dispatchable {};
struct ur_exp_command_buffer_handle_t_ : reprise::Dispatchable {};
struct ur_exp_command_buffer_command_handle_t_ : reprise::Dispatchable {};
struct ur_exp_graph_handle_t_ : reprise::Dispatchable {};
struct ur_exp_executable_graph_handle_t_ : reprise::Dispatchable {};

namespace reprise {

/// An object that the application retains and releases. Its references are counted apart from the
/// runtime's own, so it may release objects in any order, and reads back only its own count.
template <class Self, class Handle>
class Object : public Handle, public RefCounted {
public:
  static Self& from(Handle* handle) noexcept { return static_cast<Self&>(*handle); }

  /// Gives the application one more reference.
  Handle* retain() noexcept {
    if (application_references_.fetch_add(1, std::memory_order_relaxed) == 0)
      add_reference();
    return this;
  }
  void release() noexcept {
    if (application_references_.fetch_sub(1, std::memory_order_acq_rel) == 1)
      drop_reference();
  }
  [[nodiscard]] uint32_t reference_count() const noexcept { return application_references_; }
  [[nodiscard]] Handle* handle() noexcept { return this; }

private:
  std::atomic<uint32_t> application_references_{0};
};

/// Whether the properties of a call that wraps a native handle pass its ownership to us.
template <class Properties>
bool takes_ownership(const Properties* properties) {
  return properties && properties->isNativeHandleOwned;
}

} // namespace reprise
