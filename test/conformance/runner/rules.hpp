// The rules of rules.toml, and the tests' claims to them. Both tables are generated.
#pragma once

#include <span>
#include <string_view>

namespace conformance {

struct Rule {
  std::string_view id;
  std::string_view text;
};

struct Claim {
  /// Suite.Name, with no device.
  std::string_view test;
  std::string_view rule;
};

extern const std::span<const Rule> rules;
extern const std::span<const Claim> claims;

} // namespace conformance
