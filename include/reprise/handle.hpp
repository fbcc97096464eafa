/// @file handle.hpp
/// Errors, counted handles and queries.
#pragma once

#include "../ur_ext.h"

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace reprise {
inline namespace v1 {

/// A call that failed. `what()` names the function and the cause.
class Error : public std::runtime_error {
public:
  Error(ur_result_t code, const std::string& sentence)
      : std::runtime_error(sentence), code_(code) {}

  [[nodiscard]] ur_result_t code() const noexcept { return code_; }

private:
  ur_result_t code_;
};

namespace detail {

[[noreturn, gnu::cold, gnu::noinline]] inline void throw_last_error(ur_result_t result) {
  const char* sentence = "";
  urxLoaderGetLastError(&sentence);
  throw Error(result, sentence);
}

} // namespace detail

/// Throws an Error unless a C call has succeeded.
inline void check(ur_result_t result) {
  if (result != UR_RESULT_SUCCESS) [[unlikely]]
    detail::throw_last_error(result);
}

/// One reference to an object. A copy is another reference to the same object.
template <class Native, auto Retain, auto Release>
class Handle {
public:
  /// Takes over the caller's reference.
  explicit Handle(Native native = nullptr) noexcept : native_(native) {}
  Handle(const Handle& other) : native_(other.native_) {
    if (native_)
      check(Retain(native_));
  }
  Handle(Handle&& other) noexcept : native_(std::exchange(other.native_, nullptr)) {}
  Handle& operator=(Handle other) noexcept {
    std::swap(native_, other.native_);
    return *this;
  }
  ~Handle() {
    if (native_)
      Release(native_);
  }

  operator Native() const noexcept { return native_; }
  [[nodiscard]] Native get() const noexcept { return native_; }

protected:
  Native* place() noexcept { return &native_; }

private:
  Native native_;
};

/// The answer to a query, as in `ask<size_t>(urDeviceGetInfo, device, UR_DEVICE_INFO_...)`.
template <class Answer, class Query, class... Arguments>
Answer ask(Query query, const Arguments&... arguments) {
  Answer answer[1]{};
  check(query(arguments..., sizeof answer, static_cast<void*>(answer), nullptr));
  return answer[0];
}

/// The same for one whose answer is text.
template <class Query, class... Arguments>
std::string ask_text(Query query, const Arguments&... arguments) {
  for (std::string text;;) {
    size_t size = 0;
    check(query(arguments..., 0, nullptr, &size));
    text.assign(size + 1, '\0');
    // A report can grow between the two calls.
    if (const ur_result_t result = query(arguments..., text.size(), text.data(), nullptr);
        result != UR_RESULT_ERROR_INVALID_SIZE) {
      check(result);
      return text.erase(text.find('\0'));
    }
  }
}

namespace detail {

template <class Item, class Function, class... Arguments>
std::vector<Item> list(Function function, const Arguments&... arguments) {
  uint32_t count = 0;
  check(function(arguments..., 0, nullptr, &count));
  std::vector<Item> items(count);
  if (count > 0)
    check(function(arguments..., count, items.data(), nullptr));
  return items;
}

} // namespace detail
} // namespace v1
} // namespace reprise
