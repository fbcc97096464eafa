#include "runtime/cache/entry_file.hpp"

#include "base/descriptor.hpp"

#include <fmt/core.h>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <system_error>

namespace reprise {
namespace {

namespace fs = std::filesystem;

constexpr size_t key_digits = 32;
constexpr std::string_view entry_suffix = ".program", partial_suffix = ".partial-";

struct Header {
  std::array<char, 8> magic{'R', 'E', 'P', 'R', 'I', 'S', 'E', 'P'};
  uint64_t version = 1;
  /// Of all that follows it in the file.
  Digest checksum{};
  Digest key{};
  uint64_t binary_size = 0;
};

void require(bool succeeded) {
  if (!succeeded)
    throw std::system_error(errno, std::generic_category());
}

Digest checksum_of(std::span<const std::byte> file) {
  return digest_of(file.subspan(offsetof(Header, key)));
}

/// Touches only the files that a cache makes, because the user may name a folder that has others.
void trim_folder(const CacheSettings& settings) {
  struct Item {
    fs::file_time_type used;
    uint64_t size;
    fs::path path;
  };
  std::vector<Item> items;
  uint64_t total = 0;
  // Another process may remove any file meanwhile.
  std::error_code gone;
  for (const fs::directory_entry& file : fs::directory_iterator(settings.folder)) {
    const std::string name = file.path().filename();
    if (name.find_first_not_of("0123456789abcdef") != key_digits)
      continue;
    const bool partial = name.substr(key_digits).starts_with(partial_suffix);
    const Item item{file.last_write_time(gone), file.file_size(gone), file.path()};
    if (gone || (!partial && name.substr(key_digits) != entry_suffix))
      continue;
    if (partial && item.used < fs::file_time_type::clock::now() - std::chrono::hours(1)) {
      fs::remove(item.path, gone);
      continue;
    }
    total += item.size;
    items.push_back(item);
  }
  std::ranges::sort(items, {}, &Item::used);
  for (auto item = items.begin(); total > settings.max_bytes; ++item) {
    fs::remove(item->path, gone);
    total -= item->size;
  }
}

} // namespace

fs::path entry_path(const CacheSettings& settings, const Digest& key) {
  return settings.folder / fmt::format("{:016x}{:016x}{}", key[0], key[1], entry_suffix);
}

std::optional<Compiled> read_entry(const CacheSettings& settings, const Digest& key) {
  const Descriptor file(open(entry_path(settings, key).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (file.get() < 0 && errno == ENOENT)
    return std::nullopt;
  struct stat status {};
  require(file.get() >= 0 && fstat(file.get(), &status) == 0);
  // Its code will run, and the folder may be one that others can write to.
  if (status.st_uid != geteuid())
    throw std::runtime_error("it belongs to another user");
  const auto size = static_cast<uint64_t>(status.st_size);
  if (size < sizeof(Header) || size > settings.max_bytes)
    throw std::runtime_error("it is damaged");

  std::vector<std::byte> bytes(size);
  require(read(file.get(), bytes.data(), size) >= 0);
  Header header;
  std::memcpy(&header, bytes.data(), sizeof header);
  if (header.magic == Header{}.magic && header.version != Header{}.version)
    throw std::runtime_error(fmt::format("its format is version {}", header.version));
  if (header.magic != Header{}.magic || header.checksum != checksum_of(bytes) ||
      header.key != key || header.binary_size > size - sizeof header)
    throw std::runtime_error("it is damaged");
  futimens(file.get(), nullptr);
  const std::span binary = std::span(bytes).subspan(sizeof header, header.binary_size);
  return Compiled{{binary.begin(), binary.end()},
                  {reinterpret_cast<const char*>(binary.data()) + binary.size(),
                   size - sizeof header - binary.size()}};
}

void write_entry(const CacheSettings& settings, const Digest& key, const Compiled& compiled) {
  Header header{.key = key, .binary_size = compiled.binary.size()};
  std::vector<std::byte> bytes(sizeof header + compiled.binary.size() + compiled.log.size());
  // A write past the process's limit would end it with SIGXFSZ.
  rlimit limit{};
  require(getrlimit(RLIMIT_FSIZE, &limit) == 0);
  if (const uint64_t most = std::min<uint64_t>(settings.max_bytes, limit.rlim_cur);
      bytes.size() > most)
    throw std::runtime_error(
        fmt::format("it has {} bytes, and the limit is {}", bytes.size(), most));
  std::ranges::copy(std::as_bytes(std::span(compiled.log)),
                    std::ranges::copy(compiled.binary, bytes.begin() + sizeof header).out);
  std::memcpy(bytes.data(), &header, sizeof header);
  header.checksum = checksum_of(bytes);
  std::memcpy(bytes.data(), &header, sizeof header);

  fs::create_directories(settings.folder);
  const fs::path path = entry_path(settings, key);
  std::string partial = fs::path(path).replace_extension(partial_suffix).string() + "XXXXXX";
  const Descriptor file(mkostemp(partial.data(), O_CLOEXEC));
  require(file.get() >= 0);
  try {
    // No sync: the checksum finds an entry that a power cut left short.
    for (std::span rest(bytes); !rest.empty();) {
      const ssize_t written = write(file.get(), rest.data(), rest.size());
      require(written > 0);
      rest = rest.subspan(written);
    }
    fs::rename(partial, path);
  } catch (...) {
    unlink(partial.c_str());
    throw;
  }
  trim_folder(settings);
}

} // namespace reprise
