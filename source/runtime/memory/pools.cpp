#include "runtime/memory/pools.hpp"

#include "base/cleanup.hpp"
#include "runtime/queue/backlog.hpp"
#include "runtime/repeats/keeper.hpp"
#include "runtime/repeats/spare_memory.hpp"
#include "runtime/sync/retire_list.hpp"

#include <algorithm>
#include <thread>

namespace reprise {
namespace {

/// What a default pool keeps through a wait, so that a loop of allocations calls no driver.
constexpr size_t default_release_threshold = size_t{64} << 20;

void check_request(const DeviceFacts& facts, const UsmRequest& request) {
  const auto support = request.type == UR_USM_TYPE_HOST     ? facts.host_usm
                       : request.type == UR_USM_TYPE_DEVICE ? facts.device_usm
                                                            : facts.shared_usm;
  if (!support)
    fail(UR_RESULT_ERROR_INVALID_OPERATION, "device \"{}\" has no memory of type {}", facts.name,
         name_of(request.type));
  if (request.size > facts.max_allocation)
    fail(UR_RESULT_ERROR_INVALID_USM_SIZE, "size is {}; device \"{}\" allows at most {}{}",
         request.size, facts.name, facts.max_allocation, facts.allocation_advice);
}

} // namespace

Pools::Pools(Context& context) : context_(context), slots_(context.devices().size() + 1) {}

void Pools::add(UsmPool& pool) {
  const std::lock_guard lock(all_mutex_);
  all_.push_back(&pool);
  has_had_pool_ = true;
}

void Pools::remove(UsmPool& pool) noexcept {
  const std::lock_guard lock(all_mutex_);
  std::erase(all_, &pool);
}

Pools::Slot& Pools::slot_of(Device* device) {
  return slots_[device ? context_.index_of(*device) : context_.devices().size()];
}

Ref<UsmPool> Pools::default_of(Device* device) {
  const std::lock_guard lock(slots_mutex_);
  Slot& slot = slot_of(device);
  if (slot.initial)
    return slot.initial;
  Device* member = device ? context_.devices()[context_.index_of(*device)].get() : nullptr;
  Ref<UsmPool> pool = make_ref<UsmPool>(
      context_, UsmPool::Options{.device = member, .release_threshold = default_release_threshold});
  if (context_.reference_count() > 0)
    slot.initial = pool;
  return pool;
}

Ref<UsmPool> Pools::current_of(Device* device) {
  if (const std::lock_guard lock(slots_mutex_); slot_of(device).chosen)
    return slot_of(device).chosen;
  return default_of(device);
}

void Pools::choose(Device& device, UsmPool& pool) {
  Ref<UsmPool> other = &pool;
  const std::lock_guard lock(slots_mutex_);
  std::swap(slot_of(&device).chosen, other);
}

void Pools::withdraw(const UsmPool& pool) {
  const std::lock_guard lock(slots_mutex_);
  for (Slot& slot : slots_)
    if (slot.chosen.get() == &pool)
      slot.chosen = nullptr;
}

void Pools::close() {
  for (Slot& slot : slots_) {
    Slot closed;
    std::unique_lock lock(slots_mutex_);
    std::swap(slot, closed);
    lock.unlock();
    if (closed.initial)
      try_quietly([&] {
        std::vector<Ref<Event>> frees;
        closed.initial->list_frees(frees);
        for (const Ref<Event>& freed : frees)
          freed->wait();
      });
  }
}

void Pools::trim_to_thresholds() {
  const std::lock_guard lock(all_mutex_);
  for (UsmPool* pool : all_)
    pool->trim(pool->with_usage([](auto& usage) { return usage.release_threshold; }));
}

bool Pools::make_room() {
  std::vector<Ref<Event>> frees;
  std::unique_lock lock(all_mutex_);
  for (UsmPool* pool : all_)
    pool->list_frees(frees);
  lock.unlock();
  for (const Ref<Event>& freed : frees)
    freed->wait();
  lock.lock();
  bool gained = false;
  for (UsmPool* pool : all_)
    gained = pool->trim(0) || gained;
  return gained;
}

size_t Pools::reserved() {
  const std::lock_guard lock(all_mutex_);
  size_t total = 0;
  for (UsmPool* pool : all_)
    if (!pool->options().given.base)
      total += pool->with_usage([](auto& usage) { return usage.reserved; });
  return total;
}

class Pools::Owner {
public:
  Owner(Pools& pools, const Allocation& allocation) : context_(&pools.context_) {
    const std::lock_guard lock(pools.owned_mutex_);
    entry_ = pools.owned_.insert(pools.owned_.end(), allocation);
  }
  Owner(const Owner&) = delete;
  ~Owner() {
    const Allocation allocation = *entry_;
    std::unique_lock lock(context_->pools().owned_mutex_);
    context_->pools().owned_.erase(entry_);
    lock.unlock();
    try_quietly([&] {
      if (allocation.pool)
        return allocation.pool->free(allocation, nullptr);
      context_->free_unused(driver_allocation(allocation));
    });
  }

private:
  Ref<Context> context_;
  std::list<Allocation>::iterator entry_;
};

std::shared_ptr<void> Pools::owner_of(const Allocation& allocation) {
  return std::make_shared<Owner>(*this, allocation);
}

bool Pools::holds(const void* pointer) {
  const std::scoped_lock lock(all_mutex_, owned_mutex_);
  return std::ranges::any_of(all_, [&](UsmPool* pool) { return pool->holds(pointer); }) ||
         std::ranges::any_of(owned_, [&](const Allocation& each) {
           return Memory::at(pointer).position - Memory::at(each.base).position < each.size;
         });
}

RoomSearch::RoomSearch(Context& context)
    : context_(context), dropped_(context.retire_list().dropped()) {}

bool RoomSearch::find_more(const Error& error) {
  using namespace std::chrono_literals;
  if ((error.code() != UR_RESULT_ERROR_OUT_OF_DEVICE_MEMORY &&
       error.code() != UR_RESULT_ERROR_OUT_OF_HOST_MEMORY) ||
      (listed_ && dropped_ >= *listed_))
    return false;
  RetireList& list = context_.retire_list();
  if (!listed_) {
    bool has_gained = context_.keeper() && context_.keeper()->make_room();
    has_gained |= context_.spare_memory().make_room();
    if (has_gained && !std::exchange(has_dropped_spares_, true))
      return true;
    listed_ = list.listed();
    deadline_ = std::chrono::steady_clock::now() + 2s;
  }
  for (const uint64_t before = dropped_;; std::this_thread::sleep_for(1ms)) {
    const bool is_empty = list.sweep();
    dropped_ = list.dropped();
    const bool has_spares = context_.spare_memory().make_room();
    if (context_.pools().make_room() || has_spares || dropped_ != before)
      return true;
    if (is_empty || dropped_ >= *listed_ ||
        (std::chrono::steady_clock::now() >= deadline_ &&
         (context_.may_wait_for_host() || Backlog::has_open_ended_work(context_))))
      return false;
  }
}

Allocation allocate_usm(Context& context, UsmPool* pool, UsmRequest request, Queue* queue,
                        Ref<Event>& freed) {
  if (pool && &pool->context() != &context)
    fail(UR_RESULT_ERROR_INVALID_VALUE, "the pool belongs to another context");
  if (request.device)
    request.device = context.devices()[context.index_of(*request.device)].get();
  for (const Ref<Device>& member : context.devices())
    if (!request.device || request.device == member.get())
      check_request(member->facts(), request);

  const std::optional<Allocation> spare =
      pool ? std::nullopt : context.spare_memory().take(request);
  const Allocation allocation =
      spare  ? *spare
      : pool ? with_room(context, [&] { return pool->allocate(request, queue, freed); })
             : allocate_from_driver(context, request);
  try {
    context.allocations().add(allocation);
  } catch (...) {
    if (pool)
      pool->free(allocation, freed);
    else
      context.free_unused(driver_allocation(allocation));
    throw;
  }
  return allocation;
}

Allocation find_usm(Context& context, const void* memory) {
  if (const auto own = context.allocations().find(memory))
    return *own;
  if (context.pools().holds(memory) || context.spare_memory().holds(memory))
    return {};
  return context.find_foreign(memory);
}

Allocation unlist_usm(Context& context, void* memory) {
  const Allocation listed = context.allocations().find(memory).value_or(Allocation{});
  if (listed.returned_by)
    fail(UR_RESULT_ERROR_INVALID_MEM_OBJECT,
         "pMem is {}, which this context did not allocate; {} gives it back",
         static_cast<const void*>(memory), listed.returned_by);
  if (listed.in_command_buffer)
    fail(UR_RESULT_ERROR_INVALID_MEM_OBJECT,
         "pMem is {}, which a command buffer allocates; urxCommandBufferAppendFree ends that",
         static_cast<const void*>(memory));
  if (const auto own = context.allocations().remove(memory))
    return *own;
  const Allocation foreign =
      context.allocations().find(memory) ? Allocation{} : find_usm(context, memory);
  if (foreign.base != memory)
    fail(UR_RESULT_ERROR_INVALID_MEM_OBJECT,
         "pMem is {}, which is not the start of a live allocation of this context",
         static_cast<const void*>(memory));
  return foreign;
}

} // namespace reprise
