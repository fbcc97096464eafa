#pragma once

#include "base/error.hpp"
#include "base/printable.hpp"
#include "base/text.hpp"

#include <atomic>
#include <cstdio>
#include <initializer_list>

namespace reprise {

/// The first refusal also goes to stderr, because libsycl would show only a number.
[[noreturn]] inline void refuse_setting(const char* variable, std::string_view typed,
                                        std::string_view allowed) {
  const std::string sentence =
      fmt::format("{} is \"{}\"; it must be {}", variable, printable(typed), allowed);
  if (static std::atomic_flag has_told; !has_told.test_and_set())
    std::fputs(fmt::format("Reprise: {}\n", sentence).c_str(), stderr);
  throw Error(UR_RESULT_ERROR_INVALID_VALUE, sentence);
}

/// The value that an environment variable names, in any letter case. The first choice is the
/// default. 1 and 0 stand for on and off. Refuses any other text.
template <class Value>
Value choose_setting(const char* variable,
                     std::initializer_list<std::pair<std::string_view, Value>> choices) {
  const std::optional<std::string> typed = setting(variable);
  if (!typed)
    return choices.begin()->second;
  std::string allowed;
  for (const auto& [name, value] : choices) {
    if (name == (*typed == "1" ? "on" : *typed == "0" ? "off" : lowercase(*typed)))
      return value;
    allowed += fmt::format("{}{}", allowed.empty() ? "" : ", ", name);
  }
  refuse_setting(variable, *typed, "one of " + allowed);
}

} // namespace reprise
