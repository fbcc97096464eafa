#pragma once

#include "runtime/memory/pool.hpp"

#include <chrono>
#include <list>

namespace reprise {

/// The pools of one context. Thread-safe.
class Pools {
public:
  explicit Pools(Context& context);

  // A pool lists itself for as long as it lives.
  void add(UsmPool& pool);
  void remove(UsmPool& pool) noexcept;

  /// The pool that `device` starts with. Null asks for that of host and shared memory.
  Ref<UsmPool> default_of(Device* device);
  /// The pool for enqueued allocations that name none.
  Ref<UsmPool> current_of(Device* device);
  void choose(Device& device, UsmPool& pool);
  void withdraw(const UsmPool& pool);
  /// Lets go of those pools, which hold the context, once the application has let go of that. It
  /// waits for their enqueued frees.
  void close();

  /// Brings each pool down to its release threshold, as far as that needs no wait.
  void release_excess() {
    if (has_had_pool_)
      trim_to_thresholds();
  }
  /// Waits for enqueued frees and empties each pool. Gives whether that freed any memory.
  bool make_room();
  /// The driver's memory that all of them hold.
  [[nodiscard]] size_t reserved();
  /// An object to retire, for an allocation that is off the context's list. Dropping it gives the
  /// memory back to its pool or to the driver. If this fails, the memory is still the caller's.
  std::shared_ptr<void> owner_of(const Allocation& allocation);
  /// Whether `pointer` is in memory that the driver takes for live, because a pool or such an
  /// object keeps it.
  [[nodiscard]] bool holds(const void* pointer);

private:
  struct Slot {
    Ref<UsmPool> initial, chosen;
  };

  class Owner;

  Slot& slot_of(Device* device);
  void trim_to_thresholds();

  Context& context_;
  std::mutex slots_mutex_;
  /// One for each device, and one for none.
  std::vector<Slot> slots_;
  /// Spares each wait the mutex in a context that uses no pool.
  std::atomic<bool> has_had_pool_{false};
  std::mutex all_mutex_;
  std::vector<UsmPool*> all_;
  std::mutex owned_mutex_;
  std::list<Allocation> owned_;
};

/// One allocation's search for memory, among the pools and what is retired.
class RoomSearch {
public:
  explicit RoomSearch(Context& context);
  /// Gives whether the attempt that failed with `error` is worth making again. It may wait.
  bool find_more(const Error& error);

private:
  Context& context_;
  /// How many retired objects had gone before the latest attempt.
  uint64_t dropped_;
  bool has_dropped_spares_ = false;
  /// Set at the first failure that spares cannot mend. Objects that are retired later are not
  /// waited for.
  std::optional<uint64_t> listed_;
  std::chrono::steady_clock::time_point deadline_;
};

/// Gives what `attempt` gives, and makes room while that finds no memory. It sweeps the retire
/// list, so hold no lock of a pool's.
template <class Attempt>
auto with_room(Context& context, Attempt attempt) {
  for (RoomSearch search(context);;) {
    try {
      return attempt();
    } catch (const Error& error) {
      if (!search.find_more(error))
        throw;
    }
  }
}

/// Allocates from `pool`, or from the driver if that is null, and lists the result in the context.
/// `queue` and `freed` are as for UsmPool::allocate.
Allocation allocate_usm(Context& context, UsmPool* pool, UsmRequest request, Queue* queue,
                        Ref<Event>& freed);
/// Takes the allocation that starts at `memory` off the context's list. Refuses any other address.
Allocation unlist_usm(Context& context, void* memory);
/// The allocation that holds `memory`, whoever made it. Its type is unknown if there is none.
Allocation find_usm(Context& context, const void* memory);

} // namespace reprise
