#include "runtime/cache/settings.hpp"

#include "base/setting_choice.hpp"

#include <charconv>
#include <cmath>

namespace reprise {
namespace {

std::filesystem::path cache_folder() {
  const std::optional<std::string> home = setting("HOME");
  if (const std::optional<std::string> named = setting("REPRISE_CACHE_DIR"))
    return home && named->starts_with("~/") ? *home + named->substr(1) : *named;
  // The XDG specification has a relative path ignored.
  if (const auto shared = setting("XDG_CACHE_HOME"); shared && shared->starts_with('/'))
    return *shared + "/reprise/programs";
  return home ? *home + "/.cache/reprise/programs" : "";
}

} // namespace

uint64_t parse_cache_size(std::string_view text) {
  double number = -1;
  const char* end = text.data() + text.size();
  const char* rest = std::from_chars(text.data(), end, number, std::chars_format::fixed).ptr;
  std::string unit = lowercase(trim({rest, end}));
  if (const size_t power = unit.empty() ? unit.npos : std::string_view("kmgt").find(unit[0]);
      power != unit.npos) {
    number = std::ldexp(number, 10 * static_cast<int>(power + 1));
    unit.erase(0, unit.substr(1) == "ib" ? 2 : 1);
  }
  if (!(number >= 0 && number < 0x1p63) || (!unit.empty() && unit != "b"))
    refuse_setting("REPRISE_CACHE_SIZE", text, "a size such as 500M or 2G");
  return static_cast<uint64_t>(number);
}

CacheSettings read_cache_settings() {
  const auto wanted = choose_setting<std::optional<bool>>(
      "REPRISE_CACHE", {{"auto", std::nullopt}, {"on", true}, {"off", false}});
  if (wanted == false)
    return {};
  const uint64_t max_bytes = parse_cache_size(setting("REPRISE_CACHE_SIZE").value_or("1G"));
  return {max_bytes ? cache_folder() : "", max_bytes, wanted.has_value()};
}

} // namespace reprise
