#include "adapters/level_zero/queue/queue.hpp"

#include "adapters/level_zero/memory/buffer.hpp"
#include "base/cleanup.hpp"
#include "hal/kernel.hpp"
#include <boost/container/small_vector.hpp>

namespace reprise::level_zero {

ZeQueue::ZeQueue(ZeContext& context, Device& device, ur_queue_flags_t flags,
                 OpenProgress<Stream> stream, bool ordered_list)
    : Queue(context, device, flags), driver_(context.driver()), owner_(std::move(stream)),
      stream_(*owner_),
      encoder_(stream_.list(), ZeDevice::of(device), device_index(), ordered_list) {}

ZeQueue::~ZeQueue() {
  if (spare_end_)
    driver_.events(EventKind::plain).put_back(spare_end_);
  stream_.outlast_events();
}

Ref<Queue> ZeContext::create_queue(Device& device, ur_queue_flags_t flags) {
  Device& member = *devices()[index_of(device)];
  const bool ordered = !(flags & UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  return make_ref<ZeQueue>(*this, member, flags, open_stream(member, flags), ordered);
}

Ref<Queue> ZeContext::import_queue(ur_native_handle_t native, Device* device, bool owned) {
  auto* list = from_native<ze_command_list_handle_t>(native, UR_RESULT_ERROR_INVALID_QUEUE);
  Device& member = *devices()[device ? index_of(*device) : 0];
  auto stream =
      open_progress<Stream>(retire_list(), driver_, member, list, owned, Stream::Kind::foreign);
  stream->expose();
  return make_ref<ZeQueue>(*this, member, 0, std::move(stream), false);
}

std::unique_ptr<Event> ZeQueue::create_event() {
  return std::make_unique<ZeEvent>(driver_, stream_, event_kind_);
}

void ZeQueue::append_after_waits(const Sync& sync, FunctionRef<void(const Order&)> command) {
  boost::container::small_vector<ze_event_handle_t, 32> waits;
  for (Event* wait : sync.waits)
    if (!(wait->queue() == this && in_order()) && !ZeEvent::of(*wait).known_done())
      waits.push_back(ZeEvent::of(*wait).share());
  const auto count = static_cast<uint32_t>(waits.size());
  append_with({nullptr, count, count ? waits.data() : nullptr}, sync.signal, command);
}

/// As append(), for a copy from `source`, which is null unless it is a pointer. An event that it
/// waits for keeps the driver from reading pageable memory which earlier work has yet to write.
template <class Command>
void ZeQueue::append_copy(const void* source, const Sync& sync, Command command) {
  const bool is_first = sync.waits.empty() && !stream_.may_have_work();
  if (!source || is_first || !ZeDevice::of(device()).quirks().reads_pageable_source_early ||
      context().allocations().find(source))
    return append(sync, command);
  const Ref<Event> turn = new_event(UR_COMMAND_EVENTS_WAIT);
  encode(Marker{}, {sync.waits, turn.get()});
  ze_event_handle_t wait = ZeEvent::of(*turn).share();
  append({{}, sync.signal}, [&](const Order& order) { command(Order{order.signal, 1, &wait}); });
}

void ZeQueue::run(ze_command_list_handle_t list, const Sync& sync) {
  append(sync, [&](const Order& order) {
    stream_.note_output();
    ZE_CALL(zeCommandListImmediateAppendCommandListsExp, stream_.list(), 1, &list, order.signal,
            order.count, order.waits);
  });
}

void ZeQueue::copy_with(
    const void* source, const Sync& sync,
    const std::function<void(ze_command_list_handle_t, const Order&)>& command) {
  append_copy(source, sync, [&](const Order& order) { command(stream_.list(), order); });
}

void ZeQueue::encode(const Marker& marker, const Sync& sync) {
  append(sync, [&](const Order& order) {
    // A bare signal has no defined timestamps, and a barrier has.
    const bool timed = order.signal && order.count == 0 && profiling();
    encoder_.encode(Marker{marker.after_all || timed}, order);
  });
}

void ZeQueue::encode(const Launch& launch, const Sync& sync) {
  std::unique_lock lock(launch.kernel->mutex(), std::defer_lock);
  if (launch.arguments != &launch.kernel->arguments())
    lock.lock();
  append(sync, [&](const Order& order) { encoder_.encode(launch, order); });
}

void ZeQueue::encode(const Copy& copy, const Sync& sync) {
  append_copy(copy.from.buffer ? nullptr : copy.from.pointer(), sync,
              [&](const Order& order) { encoder_.encode(copy, order); });
}

void ZeQueue::encode(const RectCopy& copy, const Sync& sync) {
  const Memory& from = copy.from.start;
  append_copy(from.buffer ? nullptr : from.pointer(), sync,
              [&](const Order& order) { encoder_.encode(copy, order); });
}

void ZeQueue::encode(const Fill& fill, const Sync& sync) {
  const FillSeed seed(driver_, ZeDevice::of(device()), fill);
  append(sync, [&](const Order& order) {
    if (fill.pattern.size() > 1)
      stream_.note_output();
    encoder_.encode(fill, seed, order);
  });
}

void ZeQueue::encode(const Hint& hint, const Sync& sync) {
  if (!context().heeds(device(), hint))
    return encode(Marker{}, sync);
  append(sync, [&](const Order& order) { encoder_.encode(hint, order); });
}

void* ZeQueue::map(Buffer& buffer, ur_map_flags_t flags, size_t offset, size_t size,
                   const Sync& sync) {
  return ZeBuffer::of(buffer).mapping().map(*this, buffer, flags, offset, size, sync);
}

void ZeQueue::unmap(Buffer& buffer, void* mapped, const Sync& sync) {
  ZeBuffer::of(buffer).mapping().unmap(*this, buffer, mapped, sync);
}

void ZeQueue::finish_impl() {
  if (!stream_.is_settled()) {
    // A failure's clean-up finishes the queue, so that must work without an event too.
    ze_event_handle_t end = spare_end_.exchange(nullptr);
    if (!end)
      try_quietly([&] { end = driver_.take_event(EventKind::plain); });
    const auto [status, used_event] = stream_.finish(end);
    if (used_event)
      stream_.retire_event(end, EventKind::plain);
    else if (ze_event_handle_t surplus = spare_end_.exchange(end))
      driver_.events(EventKind::plain).put_back(surplus);
    check(status, used_event ? "zeEventHostSynchronize" : "zeCommandListHostSynchronize");
  }
  stream_.report_failure();
}

bool ZeQueue::idle_impl() {
  const ze_result_t status = stream_.query();
  if (status != ZE_RESULT_NOT_READY)
    check(status, "zeCommandListHostSynchronize");
  return status == ZE_RESULT_SUCCESS;
}

ur_native_handle_t ZeQueue::native_handle_impl() {
  stream_.expose();
  return to_native(stream_.list());
}

} // namespace reprise::level_zero
