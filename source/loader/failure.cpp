#include "loader/failure.hpp"

#include "base/text.hpp"
#include "loader/dispatch.hpp"

#include <array>
#include <new>

namespace reprise::loader {
namespace {

// A plain array: it needs no memory when memory has run out, and it is still there when exit
// handlers call the API after this thread's destructors have run.
thread_local std::array<char, 4096> sentence = {};
thread_local const void* failed_adapter = nullptr;

ur_result_t refuse(ur_result_t code, const char* function, std::string_view cause) noexcept {
  *fmt::format_to_n(sentence.data(), sentence.size() - 1, "{}: {}", function, cause).out = '\0';
  try {
    loader_log().write(UR_LOGGER_LEVEL_ERROR, sentence.data());
  } catch (const std::bad_alloc&) {
    // The caller still gets the code and the sentence.
  }
  return code;
}

} // namespace

Logger& loader_log() {
  static auto* const logger = new Logger("loader");
  return *logger;
}

void tell_user(ur_logger_level_t level, std::string_view text) {
  if (setting("UR_LOG_LOADER"))
    loader_log().write(level, text);
  else
    std::fputs(fmt::format("Reprise: {}\n", text).c_str(), stderr);
}

void refuse_setting(ur_result_t code, const std::string& text) {
  // The log gets every refusal anyway.
  if (!setting("UR_LOG_LOADER"))
    tell_user(UR_LOGGER_LEVEL_ERROR, text);
  throw Error(code, text);
}

const char* last_refusal() noexcept {
  return sentence.data();
}

const void* last_failed_adapter() noexcept {
  return failed_adapter;
}

ur_result_t adapter_failed(ur_result_t code, const void* adapter) noexcept {
  failed_adapter = adapter;
  sentence[0] = '\0';
  return code;
}

ur_result_t refuse_current_exception(const char* function) noexcept {
  try {
    throw;
  } catch (const AdapterFailure& failure) {
    return adapter_failed(failure.code, failure.adapter);
  } catch (const Error& error) {
    return refuse(error.code(), function, error.what());
  } catch (const std::bad_alloc&) {
    return refuse(UR_RESULT_ERROR_OUT_OF_HOST_MEMORY, function, "the host is out of memory");
  } catch (const std::exception& error) {
    return refuse(UR_RESULT_ERROR_UNKNOWN, function, error.what());
  } catch (...) {
    return refuse(UR_RESULT_ERROR_UNKNOWN, function, "an adapter threw an unknown exception");
  }
}

ur_result_t refuse_missing_slot(const char* function, const void* handle) noexcept {
  return guarded(function, [&] {
    const Release& release = release_of(handle);
    if (release.has(function) || std::string_view(function).starts_with("urx"))
      fail(UR_RESULT_ERROR_UNSUPPORTED_FEATURE, "this adapter does not implement the function");
    fail(UR_RESULT_ERROR_UNSUPPORTED_FEATURE,
         "this adapter has the ABI of DPC++ {}, which lacks the function", release.name);
  });
}

ur_result_t refuse_missing_value(const char* function, std::string_view value,
                                 const void* handle) noexcept {
  return guarded(function, [&] {
    fail(UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION,
         "this adapter has the ABI of DPC++ {}, which lacks {}", release_of(handle).name, value);
  });
}

ur_result_t refuse_null_handle(const char* function, const char* parameter,
                               const char* type) noexcept {
  return guarded(function, [&] {
    fail(UR_RESULT_ERROR_INVALID_NULL_HANDLE, "{} is null; it must be a valid {}", parameter, type);
  });
}

} // namespace reprise::loader
