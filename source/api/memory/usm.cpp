#include "generated/api.hpp"

#include "base/cleanup.hpp"
#include "graph/buffer/exit_report.hpp"
#include "graph/record/freed_memory.hpp"
#include "hal/virtual_memory.hpp"
#include "runtime/memory/memory_rules.hpp"
#include "runtime/memory/pools.hpp"
#include "runtime/queue/backlog.hpp"
#include "runtime/repeats/hold_timer.hpp"
#include "runtime/repeats/spare_memory.hpp"
#include "runtime/sharing/exports.hpp"

namespace reprise {
namespace {

void* allocate(ur_context_handle_t context, ur_usm_type_t type, ur_device_handle_t device,
               const ur_usm_desc_t* description, ur_usm_pool_handle_t pool, size_t size) {
  const UsmRequest request{type, static_cast<Device*>(device), size,
                           description ? description->align : 0};
  Ref<Event> freed;
  return allocate_usm(Context::from(context), static_cast<UsmPool*>(pool), request, nullptr, freed)
      .base;
}

} // namespace

void api::urUSMHostAlloc(ur_context_handle_t context, const ur_usm_desc_t* description,
                         ur_usm_pool_handle_t pool, size_t size, void** memory) {
  *memory = allocate(context, UR_USM_TYPE_HOST, nullptr, description, pool, size);
}

void api::urUSMDeviceAlloc(ur_context_handle_t context, ur_device_handle_t device,
                           const ur_usm_desc_t* description, ur_usm_pool_handle_t pool, size_t size,
                           void** memory) {
  *memory = allocate(context, UR_USM_TYPE_DEVICE, device, description, pool, size);
}

void api::urUSMSharedAlloc(ur_context_handle_t context, ur_device_handle_t device,
                           const ur_usm_desc_t* description, ur_usm_pool_handle_t pool, size_t size,
                           void** memory) {
  *memory = allocate(context, UR_USM_TYPE_SHARED, device, description, pool, size);
}

void api::urUSMPitchedAllocExp(ur_context_handle_t context, ur_device_handle_t device,
                               const ur_usm_desc_t* description, ur_usm_pool_handle_t pool,
                               size_t width, size_t height, size_t, void** memory,
                               size_t* pitch_out) {
  // Each row starts a memory transaction on every device.
  constexpr size_t row_alignment = 512;
  const size_t pitch = (width + row_alignment - 1) / row_alignment * row_alignment;
  size_t size = 0;
  if (pitch < width || __builtin_mul_overflow(pitch, height, &size) || size == 0)
    fail(UR_RESULT_ERROR_INVALID_USM_SIZE,
         "{} rows of {} bytes are none, or more than the address space holds", height, width);
  *memory = allocate(context, UR_USM_TYPE_DEVICE, device, description, pool, size);
  *pitch_out = pitch;
}

void api::urUSMFree(ur_context_handle_t handle, void* memory) {
  Context& context = Context::from(handle);
  // Held commands must still find the allocation.
  HoldTimer::send_all(context, Interruption::free);
  const Allocation allocation = unlist_usm(context, memory);
  context.exports().withdraw({allocation.base, allocation.size});
  try_quietly([&] {
    if (is_reporting())
      remember_freed(allocation);
  });
  undo_on_failure(
      [&] {
        // Only the driver knows of the work on the application's own queues. A pool's figures must
        // show the free, and nothing would stop the pool from growing.
        if (context.keeper() && !context.is_shared && !allocation.block.empty() && !allocation.pool)
          return context.spare_memory().give(allocation);
        // A wait for the work might then be a wait for the caller.
        if (Backlog::has_open_ended_work(context))
          return Backlog::retire(context, [&] { return context.pools().owner_of(allocation); });
        if (!allocation.pool)
          return context.free(driver_allocation(allocation));
        // The pool may hand the block out again at once.
        context.wait_for_all_work();
        allocation.pool->free(allocation, nullptr);
      },
      [&] { context.allocations().add(allocation); });
}

void api::urUSMGetMemAllocInfo(ur_context_handle_t handle, const void* memory,
                               ur_usm_alloc_info_t query, size_t size, void* value,
                               size_t* size_out) {
  const Info info(size, value, size_out);
  Context& context = Context::from(handle);
  Allocation allocation = find_usm(context, memory);
  if (VirtualMemory* ranges = context.devices()[0]->virtual_memory(); ranges && !allocation.base)
    allocation = ranges->find(context, memory);
  switch (query) {
  case UR_USM_ALLOC_INFO_TYPE:
    return info.value<ur_usm_type_t>(allocation.type);
  case UR_USM_ALLOC_INFO_BASE_PTR:
    return info.value<void*>(allocation.base);
  case UR_USM_ALLOC_INFO_SIZE:
    return info.value<size_t>(allocation.size);
  case UR_USM_ALLOC_INFO_DEVICE:
    return info.value<ur_device_handle_t>(allocation.device);
  case UR_USM_ALLOC_INFO_POOL:
    return info.value<ur_usm_pool_handle_t>(allocation.pool);
  default:
    unsupported_query(query);
  }
}

void api::urxUSMGetUsage(ur_context_handle_t handle, ur_usm_pool_handle_t pool,
                         urx_memory_usage_t* usage) {
  Context& context = Context::from(handle);
  if (!pool) {
    *usage = context.allocations().usage();
    usage->reserved += context.pools().reserved() + context.spare_memory().reserved();
  } else if (&UsmPool::from(pool).context() == &context) {
    *usage = UsmPool::from(pool).with_usage([](const UsmPool::Usage& own) {
      return urx_memory_usage_t{own.used, own.used_high, own.reserved};
    });
  } else {
    fail(UR_RESULT_ERROR_INVALID_VALUE, "the pool belongs to another context");
  }
}

void api::urUSMContextMemcpyExp(ur_context_handle_t handle, void* to, const void* from,
                                size_t size) {
  Context& context = Context::from(handle);
  const Copy copy = make_copy(context, Memory::at(to), Memory::at(from), size);
  Device* device = context.devices()[0].get();
  for (const void* side : {from, static_cast<const void*>(to)})
    if (const Allocation owner = find_usm(context, side); owner.type == UR_USM_TYPE_DEVICE)
      device = owner.device ? owner.device : device;
  const Ref<Queue> queue = context.create_queue(*device, 0);
  queue->submit(copy, {});
  queue->finish();
}

// These hints are ignored. Pinning the range would make CUDA refuse a copy that starts in it and
// ends outside.
void api::urUSMImportExp(ur_context_handle_t, void*, size_t) {}
void api::urUSMReleaseExp(ur_context_handle_t, void*) {}

} // namespace reprise
