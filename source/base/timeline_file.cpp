#include "base/timeline_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>
#include <tuple>

namespace reprise {
namespace {

constexpr std::string_view head = "{\"traceEvents\":[";
constexpr std::string_view tail = "\n],\"displayTimeUnit\":\"ns\"}\n";
constexpr auto head_size = static_cast<off_t>(head.size());
constexpr auto tail_size = static_cast<off_t>(tail.size());

[[noreturn]] void refuse(const std::string& path, int error) {
  fail(UR_RESULT_ERROR_INVALID_VALUE, "cannot write {}: {}", path,
       std::generic_category().message(error));
}

struct FileLock {
  explicit FileLock(int descriptor) : descriptor(descriptor) {
    while (flock(descriptor, LOCK_EX) != 0 && errno == EINTR) {
    }
  }
  ~FileLock() { flock(descriptor, LOCK_UN); }
  int descriptor;
};

} // namespace

TimelineFile::TimelineFile(std::string path, Mode mode)
    : path_(std::move(path)), file_(open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  if (file_.get() < 0)
    refuse(path_, errno);

  const FileLock lock(file_.get());
  struct stat status = {};
  if (fstat(file_.get(), &status) != 0 || !S_ISREG(status.st_mode))
    fail(UR_RESULT_ERROR_INVALID_VALUE, "{} is not a regular file", path_);
  const bool continues = status.st_size > 0 && mode == Mode::append;
  if ((status.st_size > 0 && !holds(head, 0)) ||
      (continues && !holds(tail, status.st_size - tail_size)))
    fail(UR_RESULT_ERROR_INVALID_VALUE,
         "{} exists and is not a timeline; remove it, or choose another name", path_);
  if (!continues && (ftruncate(file_.get(), 0) != 0 || !write(head, 0) || !write(tail, head_size)))
    refuse(path_, errno);
}

void TimelineFile::append(std::string events) {
  const FileLock lock(file_.get());
  const off_t end = lseek(file_.get(), 0, SEEK_END) - tail_size;
  if (end == head_size)
    events.erase(0, 1);
  events += tail;
  if (write(events, end))
    return;
  const int error = errno;
  if (ftruncate(file_.get(), end + tail_size) == 0)
    std::ignore = write(tail, end);
  refuse(path_, error);
}

bool TimelineFile::holds(std::string_view text, off_t position) const {
  std::string found(text.size(), '\0');
  return pread(file_.get(), found.data(), found.size(), position) > 0 && found == text;
}

bool TimelineFile::write(std::string_view text, off_t position) const {
  while (!text.empty()) {
    const ssize_t written = pwrite(file_.get(), text.data(), text.size(), position);
    if (written < 0)
      return false;
    text.remove_prefix(written);
    position += written;
  }
  return true;
}

} // namespace reprise
