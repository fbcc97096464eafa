#pragma once

#include "adapters/level_zero/queue/encoder.hpp"
#include "adapters/level_zero/queue/event.hpp"
#include "hal/queue.hpp"

namespace reprise::level_zero {

/// One immediate command list.
class ZeQueue final : public Queue {
public:
  ZeQueue(ZeContext& context, Device& device, ur_queue_flags_t flags, OpenProgress<Stream> stream,
          bool ordered_list);
  ~ZeQueue() override;

  static ZeQueue& of(Queue& queue) { return static_cast<ZeQueue&>(queue); }

  Stream& stream() { return stream_; }
  /// Lets commands wait for this queue's events before they are submitted. It has made none yet.
  void make_gates() { event_kind_ = EventKind::gate; }
  /// Submits a regular list that is closed and idle.
  void run(ze_command_list_handle_t list, const Sync& sync);
  [[gnu::always_inline]] void launch(LoadedKernel kernel, const Launch& launch, const Sync& sync) {
    append(
        sync, [ this, kernel, &launch ](const Order& order)
                  __attribute__((always_inline)) { encoder_.encode(kernel, launch, order); });
  }
  /// Has `command` append one copy to the queue's list. `source` is null unless that is a pointer.
  void copy_with(const void* source, const Sync& sync,
                 const std::function<void(ze_command_list_handle_t, const Order&)>& command);

  void* map(Buffer& buffer, ur_map_flags_t flags, size_t offset, size_t size,
            const Sync& sync) override;
  void unmap(Buffer& buffer, void* mapped, const Sync& sync) override;
  void flush() override {}
  void finish_impl() override;
  bool idle_impl() override;
  ur_native_handle_t native_handle_impl() override;

private:
  std::unique_ptr<Event> create_event() override;
  void encode(const Marker& marker, const Sync& sync) override;
  void encode(const Launch& launch, const Sync& sync) override;
  void encode(const Copy& copy, const Sync& sync) override;
  void encode(const RectCopy& copy, const Sync& sync) override;
  void encode(const Fill& fill, const Sync& sync) override;
  void encode(const Hint& hint, const Sync& sync) override;

  /// Calls `command` with the driver's events for `sync`, less the waits that are already met.
  template <class Command>
  [[gnu::always_inline]] void append(const Sync& sync, Command command) {
    // The rare case gets a copy, so that the usual one need not keep `command` in memory.
    if (!sync.waits.empty())
      return append_after_waits(sync, Command(command));
    append_with({}, sync.signal, command);
  }
  void append_after_waits(const Sync& sync, FunctionRef<void(const Order&)> command);
  template <class Command>
  [[gnu::always_inline]] void append_with(Order order, Event* signal, Command command) {
    if (signal)
      order.signal = ZeEvent::of(*signal).arm();
    const uint64_t number =
        stream_.append([&]() __attribute__((always_inline)) { command(order); });
    if (signal)
      ZeEvent::of(*signal).attach(number);
  }
  template <class Command>
  void append_copy(const void* source, const Sync& sync, Command command);

  DriverContext& driver_;
  OpenProgress<Stream> owner_;
  Stream& stream_;
  Encoder encoder_;
  /// An unsignalled event for finish(), which seldom uses it, or null.
  std::atomic<ze_event_handle_t> spare_end_{nullptr};
  EventKind event_kind_ = profiling() ? EventKind::timed : EventKind::plain;
};

} // namespace reprise::level_zero
