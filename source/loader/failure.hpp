// How the loader refuses a call, and remembers why for the calling thread.
#pragma once

#include "base/error.hpp"
#include "base/log.hpp"

namespace reprise::loader {

/// Configured by UR_LOG_LOADER. Never destroyed, since clients call us from exit handlers.
Logger& loader_log();

/// For a fault in a setting, which the user must hear of although libsycl would show only a number.
/// It goes to the log if UR_LOG_LOADER is set, and else to stderr.
void tell_user(ur_logger_level_t level, std::string_view sentence);

/// Tells the user, and throws an Error.
[[noreturn]] void refuse_setting(ur_result_t code, const std::string& sentence);

/// Thrown where an adapter failed, so that the adapter's own sentence stays the last error.
struct AdapterFailure {
  ur_result_t code;
  /// The first word of the adapter's handles.
  const void* adapter;
};

inline void require_success(ur_result_t result, const void* adapter) {
  if (result != UR_RESULT_SUCCESS)
    throw AdapterFailure{result, adapter};
}

/// The sentence for this thread's last failure, or "" if an adapter has failed since.
const char* last_refusal() noexcept;
/// The first word of that adapter's handles, or null.
const void* last_failed_adapter() noexcept;

// Each of these records the failure and returns its code.
[[gnu::cold]] ur_result_t adapter_failed(ur_result_t code, const void* adapter) noexcept;
[[gnu::cold]] ur_result_t refuse_current_exception(const char* function) noexcept;
[[gnu::cold]] ur_result_t refuse_null_handle(const char* function, const char* parameter,
                                             const char* type) noexcept;

/// Runs `body` at the C boundary.
template <class Body>
ur_result_t guarded(const char* function, Body&& body) noexcept {
  try {
    body();
    return UR_RESULT_SUCCESS;
  } catch (...) {
    return refuse_current_exception(function);
  }
}

} // namespace reprise::loader
