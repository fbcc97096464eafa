#include "adapters/level_zero/context.hpp"

#include <algorithm>

namespace reprise::level_zero {
namespace {

/// A context of Level Zero serves its devices' tiles too, and SYCL counts on that.
std::vector<Ref<Device>> with_tiles(const std::vector<Ref<Device>>& named) {
  std::vector<Ref<Device>> all = named;
  for (const Ref<Device>& device : named)
    for (const Ref<Device>& tile : ZeDevice::of(*device).parts())
      if (std::ranges::find(named, tile.get(), &Ref<Device>::get) == named.end())
        all.push_back(tile);
  return all;
}

} // namespace

ZeContext::ZeContext(ze_context_handle_t id, bool owned, const std::vector<Ref<Device>>& devices)
    : Context(with_tiles(devices), devices.size()),
      driver_(std::make_shared<DriverContext>(retire_list(), id, ids_of(this->devices()),
                                              device(0).extensions().large_allocations)) {
  device(0).peers().join(*driver_);
  // Last, so that a context that is refused stays the caller's.
  if (owned)
    driver_->own();
}

ZeContext::~ZeContext() {
  device(0).peers().leave(*driver_);
  upload_stream_.reset();
  retire_list().retire_handle(std::move(mapped_ranges_));
  retire(std::move(driver_));
}

OpenProgress<Stream> ZeContext::open_stream(Device& device, ur_queue_flags_t flags) {
  const bool in_order = !(flags & UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  ze_command_queue_desc_t description{ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC};
  description.ordinal = ZeDevice::of(device).ordinal();
  description.flags = in_order ? ZE_COMMAND_QUEUE_FLAG_IN_ORDER : 0;
  description.mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS;
  if (flags & UR_QUEUE_FLAG_PRIORITY_LOW)
    description.priority = ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_LOW;
  else if (flags & UR_QUEUE_FLAG_PRIORITY_HIGH)
    description.priority = ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_HIGH;
  ze_command_list_handle_t list = nullptr;
  ZE_CALL(zeCommandListCreateImmediate, id(), ZeDevice::of(device).id(), &description, &list);
  try {
    return open_progress<Stream>(retire_list(), driver_, device, list, true,
                                 in_order ? Stream::Kind::in_order : Stream::Kind::out_of_order);
  } catch (...) {
    ze.zeCommandListDestroy(list);
    throw;
  }
}

void ZeContext::upload(void* to, const void* from, size_t size) {
  const std::lock_guard lock(upload_mutex_);
  if (!upload_stream_)
    upload_stream_ = open_stream(*devices()[0], 0);
  upload_stream_->append([&] {
    ZE_CALL(zeCommandListAppendMemoryCopy, upload_stream_->list(), to, from, size, nullptr, 0,
            nullptr);
  });
  check(upload_stream_->wait_until_idle(), "zeCommandListHostSynchronize");
}

void* ZeContext::allocate(ur_usm_type_t type, Device* device, size_t size, size_t alignment) {
  return driver_->allocate({type, device ? ZeDevice::of(*device).id() : nullptr, size, alignment});
}

void ZeContext::free(const Allocation& allocation) {
  const bool is_pooled = MemoryPool::block_size({allocation.type, nullptr, allocation.size}) &&
                         driver_->allocated(allocation.base);
  driver_->retire_memory(allocation.base,
                         is_pooled ? RetireList::Urgency::on_demand : RetireList::Urgency::soon);
}

Allocation ZeContext::ask_driver(const void* pointer) {
  ze_memory_allocation_properties_t properties{ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES};
  ze_device_handle_t owner = nullptr;
  Allocation allocation;
  if (ze.zeMemGetAllocProperties(id(), pointer, &properties, &owner) != ZE_RESULT_SUCCESS ||
      properties.type == ZE_MEMORY_TYPE_UNKNOWN ||
      ze.zeMemGetAddressRange(id(), pointer, &allocation.base, &allocation.size) !=
          ZE_RESULT_SUCCESS)
    return {};
  allocation.type = properties.type == ZE_MEMORY_TYPE_DEVICE   ? UR_USM_TYPE_DEVICE
                    : properties.type == ZE_MEMORY_TYPE_SHARED ? UR_USM_TYPE_SHARED
                                                               : UR_USM_TYPE_HOST;
  allocation.device = find_device(devices(), to_native(owner));
  return allocation;
}

Allocation ZeContext::find_foreign(const void* pointer) {
  // To the driver, a slab and memory that is retired are live allocations.
  return driver_->allocated(pointer) ? Allocation{} : ask_driver(pointer);
}

} // namespace reprise::level_zero
