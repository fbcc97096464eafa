// A file in the JSON trace-event format, which Perfetto opens.
#pragma once

#include "base/descriptor.hpp"

#include <string>
#include <string_view>

namespace reprise {

/// Each addition is written over the closing brackets and ends with them, under a lock on the
/// file. So the file is whole JSON however a program ends, and several processes can share it.
class TimelineFile {
public:
  enum class Mode { append, replace };

  /// Creates the file if need be. Throws an Error, and changes nothing, if it holds anything other
  /// than a timeline.
  TimelineFile(std::string path, Mode mode);

  /// Takes events that each start with ",\n". Throws an Error if they do not fit on the disk.
  void append(std::string events);

private:
  [[nodiscard]] bool holds(std::string_view text, off_t position) const;
  [[nodiscard]] bool write(std::string_view text, off_t position) const;

  std::string path_;
  Descriptor file_;
};

} // namespace reprise
