#include "adapters/stream/queue/queue.hpp"

#include "adapters/stream/program/encoded_launch.hpp"

#include <algorithm>

namespace reprise::stream {
namespace {

struct Advice {
  /// Any of these asks for it.
  ur_usm_advice_flags_t flags;
  vendor::AdviceKind value;
  bool for_host = false;
};

constexpr Advice advice_table[] = {
    {UR_USM_ADVICE_FLAG_CLEAR_READ_MOSTLY | UR_USM_ADVICE_FLAG_DEFAULT, vendor::unset_read_mostly},
    {UR_USM_ADVICE_FLAG_CLEAR_PREFERRED_LOCATION |
         UR_USM_ADVICE_FLAG_CLEAR_PREFERRED_LOCATION_HOST | UR_USM_ADVICE_FLAG_DEFAULT,
     vendor::unset_location},
    {UR_USM_ADVICE_FLAG_CLEAR_ACCESSED_BY_DEVICE | UR_USM_ADVICE_FLAG_DEFAULT,
     vendor::unset_accessed_by},
    {UR_USM_ADVICE_FLAG_CLEAR_ACCESSED_BY_HOST, vendor::unset_accessed_by, true},
    {UR_USM_ADVICE_FLAG_SET_READ_MOSTLY, vendor::set_read_mostly},
    {UR_USM_ADVICE_FLAG_SET_PREFERRED_LOCATION, vendor::set_location},
    {UR_USM_ADVICE_FLAG_SET_PREFERRED_LOCATION_HOST, vendor::set_location, true},
    {UR_USM_ADVICE_FLAG_SET_ACCESSED_BY_DEVICE, vendor::set_accessed_by},
    {UR_USM_ADVICE_FLAG_SET_ACCESSED_BY_HOST, vendor::set_accessed_by, true}};

void copy_on(DeviceState& state, const Transfer& transfer, vendor::Stream stream) {
  if (transfer.is_linear()) {
    DEVICE_CALL(state, copy, address_of(transfer.to.start), address_of(transfer.from.start),
                transfer.region[0], stream);
  } else {
    const vendor::Copy3D copy = transfer.describe();
    DEVICE_CALL(state, copy_3d, &copy, stream);
  }
}

} // namespace

Ref<Queue> StreamContext::create_queue(Device& device, ur_queue_flags_t flags) {
  return make_ref<StreamQueue>(*this, device, flags);
}

Ref<Queue> StreamContext::import_queue(ur_native_handle_t native, Device* device, bool owned) {
  return make_ref<StreamQueue>(*this, device ? *device : *devices()[0],
                               reinterpret_cast<vendor::Stream>(native), owned);
}

StreamQueue::StreamQueue(StreamContext& context, Device& device, ur_queue_flags_t flags)
    : Queue(context, device, flags), context_(context), state_(context.state_of(device)) {
  if (flags & UR_QUEUE_FLAG_USE_DEFAULT_STREAM) {
    progress_->add(nullptr, false);
    progress_->expose();
  } else {
    int lowest = 0, highest = 0;
    if (flags & (UR_QUEUE_FLAG_PRIORITY_LOW | UR_QUEUE_FLAG_PRIORITY_HIGH))
      DEVICE_CALL(state_, stream_priorities, &lowest, &highest);
    while (progress_->streams().size() < (in_order() ? 1 : tails_.size()))
      progress_->add(state_.make_stream(
          flags & UR_QUEUE_FLAG_SYNC_WITH_DEFAULT_STREAM ? 0 : vendor::stream_non_blocking,
          flags & UR_QUEUE_FLAG_PRIORITY_HIGH ? highest : lowest));
  }
  streams_ = progress_->streams();
  if (streams_.size() > 1)
    join_event_ = state_.make_event(false);
  else
    own_stream_ = streams_[0];
}

StreamQueue::StreamQueue(StreamContext& context, Device& device, vendor::Stream stream, bool owned)
    : Queue(context, device, 0), context_(context), state_(context.state_of(device)) {
  progress_->add(stream, owned);
  streams_ = progress_->streams();
  progress_->expose();
}

StreamQueue::~StreamQueue() {
  const Ref<StreamProgress> closed = progress_.get();
  progress_.reset();
  if constexpr (vendor::defers_destruction)
    closed->destroy_streams();
}

void StreamQueue::call_host(const Host& host, const Sync& sync) {
  void* ticket = context_.host_tickets().ticket_for(*host.call);
  const std::shared_lock open_ended = progress_->begin_open_ended_work();
  run(sync, [&](vendor::Stream stream) {
    DEVICE_CALL(state_, launch_host, stream, HostTickets::fire, ticket);
  });
}

/// A command that follows the last one of a stream goes there, and so needs no wait.
vendor::Stream StreamQueue::pick_stream(const Sync& sync) {
  size_t index = 0;
  while (index < tails_.size() &&
         std::ranges::find(sync.waits, tails_[index].load(std::memory_order_relaxed)) ==
             sync.waits.end())
    ++index;
  if (index == tails_.size())
    index = next_stream_.fetch_add(1, std::memory_order_relaxed) % tails_.size();
  tails_[index].store(sync.signal, std::memory_order_relaxed);
  return streams_[index];
}

void StreamQueue::open(vendor::Stream stream, const Sync& sync) {
  if (!stream)
    state_.bind(); // The default stream is that of the current device.
  for (Event* event : sync.waits)
    if (!StreamEvent::of(*event).precedes(stream))
      DEVICE_CALL(state_, stream_wait, stream, StreamEvent::of(*event).id(), 0);
  if (sync.signal)
    StreamEvent::of(*sync.signal).record_start(stream);
}

[[gnu::noinline]] void StreamQueue::finish_each_stream() {
  if (!streams_[0])
    state_.bind();
  for (const vendor::Stream stream : streams_)
    DEVICE_CALL(state_, stream_synchronize, stream);
}

void StreamQueue::finish_impl() {
  const uint64_t last = progress_->submitted();
  if (own_stream_) [[likely]]
    DEVICE_CALL(state_, stream_synchronize, own_stream_);
  else
    finish_each_stream();
  progress_->advance(last);
}

bool StreamQueue::is_idle(vendor::Stream stream) {
  if (!stream)
    state_.bind();
  return is_done(state_.call([&] { return driver.stream_query(stream); }),
                 vendor::symbol_of::stream_query);
}

bool StreamQueue::idle_impl() {
  return std::ranges::all_of(streams_, [this](vendor::Stream stream) { return is_idle(stream); });
}

void StreamQueue::encode(const Marker& marker, const Sync& sync) {
  if (streams_.size() == 1 || (!marker.after_all && !marker.before_all))
    return run(sync, [](vendor::Stream) {});
  const vendor::Stream first = streams_[0];
  const std::span others = streams_.subspan(1);
  for (const vendor::Stream other : marker.after_all ? others : others.first(0)) {
    DEVICE_CALL(state_, event_record, join_event_.get(), other);
    DEVICE_CALL(state_, stream_wait, first, join_event_.get(), 0);
  }
  run_on(first, sync, [](vendor::Stream) {});
  if (!marker.before_all)
    return;
  DEVICE_CALL(state_, event_record, join_event_.get(), first);
  for (const vendor::Stream other : others)
    DEVICE_CALL(state_, stream_wait, other, join_event_.get(), 0);
}

void StreamQueue::encode(const Launch& command, const Sync& sync) {
  launch(command, EncodedLaunch(command, state_, device_index(), false).shape(), sync);
}

[[gnu::noinline]] void StreamQueue::launch_special(const Launch& command,
                                                   const vendor::LaunchShape& shape,
                                                   const Sync& sync) {
  const bool clustered = command.options->is_clustered();
  if (!clustered && !command.needs_cooperation())
    return run(sync, [&](vendor::Stream stream) { launch(shape, stream); });
  LaunchOptions options = *command.options;
  options.cooperative = command.needs_cooperation();
  if (clustered)
    options.cluster = command.cluster();
  run(sync, [&](vendor::Stream stream) {
    check(state_.call([&] { return vendor::launch_with_options(shape, options, stream); }),
          "a cooperative or clustered launch");
  });
}

void StreamQueue::transfer(const Transfer& transfer, const Sync& sync) {
  run(sync, [&](vendor::Stream stream) {
    if (!vendor::stages_pageable_copies && transfer.needs_host && !is_idle(stream))
      transfer_through_graph(transfer.describe(), stream);
    else
      copy_on(state_, transfer, stream);
  });
}

std::function<void()> StreamQueue::copy_on_host(const RectCopy& copy) {
  const Transfer transfer(context_, copy);
  if (!transfer.needs_host)
    return nullptr;
  return [transfer, &state = state_] {
    copy_on(state, transfer, state.stream());
    DEVICE_CALL(state, stream_synchronize, state.stream());
  };
}

void StreamQueue::copy_described(const vendor::Copy3D& copy, bool needs_host, const Sync& sync) {
  run(sync, [&](vendor::Stream stream) {
    if (needs_host && !is_idle(stream))
      transfer_through_graph(copy, stream);
    else
      DEVICE_CALL(state_, copy_3d, &copy, stream);
  });
}

/// A graph's copy node touches host memory only when its turn comes, and never holds up the host.
void StreamQueue::transfer_through_graph(const vendor::Copy3D& copy, vendor::Stream stream) {
  state_.bind();
  vendor::Graph graph = nullptr;
  DRIVER_CALL(graph_create, &graph, 0);
  const Owned<vendor::Graph> graph_owner(graph);
  vendor::Node node = nullptr;
  check(vendor::add_copy_node(state_, &node, graph, {}, copy), "adding a copy node");
  vendor::Executable executable = nullptr;
  DRIVER_CALL(instantiate, &executable, graph, 0);
  Owned<vendor::Executable> executable_owner(executable);
  DRIVER_CALL(exec_launch, executable, stream);
  context_.destroy_after_work(std::move(executable_owner));
}

void StreamQueue::encode(const Fill& fill, const Sync& sync) {
  const std::optional<Memset> memset = as_memset(fill);
  if (!memset) {
    const BuiltinKernels& kernels = state_.builtins();
    return run(sync, [&](vendor::Stream stream) {
      kernels.fill(StreamBuffer::address(fill.to), fill,
                   [this, stream](const Entry& entry, vendor::LaunchShape shape) {
                     shape.function = entry.plain;
                     launch(shape, stream);
                   });
    });
  }
  run(sync, [&](vendor::Stream stream) {
    const vendor::Address to = address_of(memset->to);
    if (memset->element_size == 1)
      DEVICE_CALL(state_, memset_8, to, memset->value, memset->count, stream);
    else if (memset->element_size == 2)
      DEVICE_CALL(state_, memset_16, to, memset->value, memset->count, stream);
    else
      DEVICE_CALL(state_, memset_32, to, memset->value, memset->count, stream);
  });
}

/// The driver refuses a hint for any other memory, and has nothing to gain from one.
bool StreamContext::heeds(const Device& device, const Hint& hint) const {
  return states_[index_of(device)].device().properties().concurrent_shared &&
         type_of(Memory::at(hint.start)) == UR_USM_TYPE_SHARED;
}

void StreamQueue::encode(const Hint& hint, const Sync& sync) {
  const bool applies = context_.heeds(device(), hint);
  run(sync, [&](vendor::Stream stream) {
    if (applies && (hint.prefetch || hint.prefetch_to_host))
      DEVICE_CALL(state_, prefetch, address_of(hint.start), hint.size,
                  hint.prefetch ? state_.ordinal() : vendor::host_ordinal, stream);
    for (const Advice& advice : advice_table)
      if (applies && (hint.advice & advice.flags))
        DEVICE_CALL(state_, advise, address_of(hint.start), hint.size, advice.value,
                    advice.for_host ? vendor::host_ordinal : state_.ordinal());
  });
}

} // namespace reprise::stream
