#pragma once

#include "adapters/stream/queue/event.hpp"
#include "adapters/stream/queue/progress.hpp"
#include "adapters/stream/queue/transfer.hpp"
#include "hal/queue.hpp"

namespace reprise::stream {

/// One stream if it is in order, and several if not.
class StreamQueue final : public Queue {
public:
  StreamQueue(StreamContext& context, Device& device, ur_queue_flags_t flags);
  StreamQueue(StreamContext& context, Device& device, vendor::Stream stream, bool owned);
  ~StreamQueue() override;

  static StreamQueue& of(Queue& queue) { return static_cast<StreamQueue&>(queue); }

  /// Calls `work` with a stream, between the waits and the signal of `sync`.
  template <class Work>
  [[gnu::always_inline]] void run(const Sync& sync, Work work) {
    run_on(__builtin_expect(streams_.size() == 1, true) ? streams_[0] : pick_stream(sync), sync,
           work);
  }

  [[nodiscard]] StreamProgress& progress() const { return *progress_; }

  /// `shape` is that of `command`.
  [[gnu::always_inline]] void launch(const Launch& command, const vendor::LaunchShape& shape,
                                     const Sync& sync) {
    if (command.is_special()) [[unlikely]]
      return launch_special(command, shape, sync);
    run(
        sync, [&](vendor::Stream stream) __attribute__((always_inline)) { launch(shape, stream); });
  }
  /// For a copy that only its vendor can describe. `needs_host` is as in a Transfer.
  void copy_described(const vendor::Copy3D& copy, bool needs_host, const Sync& sync);

  void let_go() override { progress_->replace_lent(); }
  void* map(Buffer& buffer, ur_map_flags_t flags, size_t offset, size_t size,
            const Sync& sync) override {
    return StreamBuffer::of(buffer).mapping().map(*this, buffer, flags, offset, size, sync);
  }
  void unmap(Buffer& buffer, void* mapped, const Sync& sync) override {
    StreamBuffer::of(buffer).mapping().unmap(*this, buffer, mapped, sync);
  }
  void flush() override {}
  void finish_impl() override;
  bool idle_impl() override;
  /// Barriers and joins are on this stream.
  ur_native_handle_t native_handle_impl() override {
    progress_->expose();
    return reinterpret_cast<ur_native_handle_t>(streams_[0]);
  }

private:
  template <class Work>
  [[gnu::always_inline]] void run_on(vendor::Stream stream, const Sync& sync, Work work) {
    const Progress::Submission submission{*progress_};
    if (!stream || !sync.waits.empty() || sync.signal) [[unlikely]]
      open(stream, sync);
    work(stream);
    if (sync.signal)
      StreamEvent::of(*sync.signal).record_end(stream);
  }

  std::unique_ptr<Event> create_event() override {
    return std::make_unique<StreamEvent>(state_, profiling());
  }
  void encode(const Marker& marker, const Sync& sync) override;
  void encode(const Launch& launch, const Sync& sync) override;
  void encode(const Copy& copy, const Sync& sync) override { transfer({context_, copy}, sync); }
  void encode(const RectCopy& copy, const Sync& sync) override { transfer({context_, copy}, sync); }
  void encode(const Fill& fill, const Sync& sync) override;
  void encode(const Hint& hint, const Sync& sync) override;
  std::function<void()> copy_on_host(const RectCopy& copy) override;
  void call_host(const Host& host, const Sync& sync) override;

  vendor::Stream pick_stream(const Sync& sync);
  /// What precedes a command on its stream.
  void open(vendor::Stream stream, const Sync& sync);
  [[gnu::always_inline]] void launch(const vendor::LaunchShape& shape, vendor::Stream stream) {
    DEVICE_CALL(state_, launch, shape.function, shape.groups[0], shape.groups[1], shape.groups[2],
                shape.group[0], shape.group[1], shape.group[2], shape.local_memory, stream,
                shape.parameters, nullptr);
  }
  void launch_special(const Launch& command, const vendor::LaunchShape& shape, const Sync& sync);
  void transfer(const Transfer& transfer, const Sync& sync);
  void transfer_through_graph(const vendor::Copy3D& copy, vendor::Stream stream);
  void finish_each_stream();
  bool is_idle(vendor::Stream stream);

  StreamContext& context_;
  DeviceState& state_;
  OpenProgress<StreamProgress> progress_ =
      open_progress<StreamProgress>(context_.retire_list(), state_);
  std::span<const vendor::Stream> streams_;
  /// The only one, if the queue has made it. Otherwise null.
  vendor::Stream own_stream_ = nullptr;

  std::atomic<uint32_t> next_stream_{0};
  /// The latest event that a command of each stream signals. They are compared, never followed.
  std::array<std::atomic<const Event*>, 4> tails_{};
  Owned<vendor::Event> join_event_;
};

} // namespace reprise::stream
