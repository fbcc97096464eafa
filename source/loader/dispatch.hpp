// The path of every forwarded call: a few loads and an indirect call, with no lock.
#pragma once

#include "loader/failure.hpp"
#include "loader/routes.hpp"

namespace reprise::loader {

inline const void* first_word(const void* handle) {
  return *static_cast<const void* const*>(handle);
}

/// Null for a handle of an adapter that we have not loaded. It counts as one of the first release.
inline const Route* route_of(const void* handle) {
  return entry_for(first_word(handle)).route;
}

inline const ur_dditable_t& tables_of(const void* handle) {
  if (has_later_adapter.load(std::memory_order_relaxed)) [[unlikely]] {
    if (const Route* const route = route_of(handle))
      return route->tables;
  }
  return *static_cast<const ur_dditable_t*>(first_word(handle));
}

/// The slots that the first release lacks.
inline const urx_dditable_t& extensions_of(const void* handle) {
  static constexpr urx_dditable_t none = {};
  const Route* const route = route_of(handle);
  return route ? route->extensions : none;
}

inline const Release& release_of(const void* handle) {
  const Route* const route = route_of(handle);
  return route ? *route->release : releases.front();
}

// Each records the failure, and returns its code.
[[gnu::cold]] ur_result_t refuse_missing_slot(const char* function, const void* handle) noexcept;
[[gnu::cold]] ur_result_t refuse_missing_value(const char* function, std::string_view value,
                                               const void* handle) noexcept;

/// Not a tail call: the loader has to see an adapter fail to know whose sentence is the newer.
template <class... Parameters>
[[gnu::always_inline]] inline ur_result_t
forward_call(const void* handle, ur_result_t (*slot)(Parameters...),
             std::type_identity_t<Parameters>... arguments) {
  // The call may destroy the handle.
  const void* const adapter = first_word(handle);
  const ur_result_t result = slot(arguments...);
  if (result != UR_RESULT_SUCCESS) [[unlikely]]
    return adapter_failed(result, adapter);
  return UR_RESULT_SUCCESS;
}

/// Calls a slot for the loader's own purposes. Throws AdapterFailure, or Error if the slot is
/// empty.
template <class Handle, class... Parameters>
void call_adapter(const char* function, ur_result_t (*slot)(Handle, Parameters...),
                  std::type_identity_t<Handle> handle,
                  std::type_identity_t<Parameters>... arguments) {
  if (!slot)
    fail(UR_RESULT_ERROR_UNSUPPORTED_FEATURE, "the adapter does not implement {}", function);
  require_success(slot(handle, arguments...), first_word(handle));
}

} // namespace reprise::loader
