#include "runner/known_failures.hpp"

#include "runner/options.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <fstream>
#include <sstream>

namespace conformance {

KnownFailures::KnownFailures(const std::string& path) {
  if (path.empty())
    return;
  std::ifstream file(path);
  int number = 0;
  for (std::string text; std::getline(file, text);) {
    // A line ends in LF, CR LF or a lone CR.
    std::istringstream lines(text.ends_with('\r') ? text : text + '\r');
    for (std::string line; std::getline(lines, line, '\r');) {
      const std::string place = path + ":" + std::to_string(++number);
      if (line.find('\0') != std::string::npos)
        throw std::runtime_error(place + ": the file must be saved as UTF-8");
      if (const std::string pattern = trimmed(line.substr(0, line.find('#'))); !pattern.empty())
        entries_.push_back({pattern, place});
    }
  }
  if (!file.eof())
    throw std::runtime_error("--known-failures names '" + path + "', which cannot be read");
}

bool KnownFailures::Entry::lists(const std::string& test) const {
  return fnmatch(pattern.c_str(), test.c_str(), FNM_CASEFOLD | FNM_LEADING_DIR) == 0;
}

std::string KnownFailures::place_of(const std::string& test) const {
  for (const Entry& entry : entries_)
    if (entry.lists(test))
      return entry.place;
  return {};
}

std::string KnownFailures::unmatched(const std::vector<std::string>& tests) const {
  std::string warnings;
  for (const Entry& entry : entries_)
    if (std::ranges::none_of(tests, [&](const std::string& test) { return entry.lists(test); }))
      warnings += entry.place + ": warning: '" + entry.pattern + "' is the name of no test\n";
  return warnings;
}

} // namespace conformance
