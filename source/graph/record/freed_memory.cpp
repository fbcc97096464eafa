#include "graph/record/freed_memory.hpp"

#include <mutex>

namespace reprise {
namespace {

constexpr size_t most_kept = 65536;

struct Freed {
  std::mutex mutex;
  /// Each one's base, by its end. They do not overlap.
  std::map<std::byte*, std::byte*, std::less<>> ranges;
}& freed = *new Freed;

} // namespace

void remember_freed(const Allocation& allocation) {
  auto *const base = static_cast<std::byte*>(allocation.base), *const end = base + allocation.size;
  const std::lock_guard lock(freed.mutex);
  if (freed.ranges.size() == most_kept)
    freed.ranges.clear();
  auto next = freed.ranges.upper_bound(base);
  while (next != freed.ranges.end() && next->second < end)
    next = freed.ranges.erase(next);
  freed.ranges.emplace(end, base);
}

std::optional<Allocation> recall_freed(const void* pointer) {
  const std::lock_guard lock(freed.mutex);
  const auto found = freed.ranges.upper_bound(pointer);
  if (found == freed.ranges.end() || pointer < found->second)
    return std::nullopt;
  return Allocation{found->second, static_cast<size_t>(found->first - found->second)};
}

} // namespace reprise
