#pragma once

#include "base/function_ref.hpp"
#include "base/light_mutex.hpp"
#include "base/reentrant_lock.hpp"
#include "hal/event.hpp"

#include <chrono>

namespace reprise {

class Backlog;
class Watcher;
struct Ordering;

/// How many queues of the process are capturing into graphs.
inline std::atomic<uint32_t> graph_capture_count{0};

/// How a command is ordered against other work.
struct Sync {
  /// Resolved events, of any queue in the context.
  std::span<Event* const> waits;
  /// A fresh event of the same queue for the backend to attach, or null if none is wanted.
  Event* signal = nullptr;
};

/// Work that is done after its call has returned, and owns all that it needs.
struct Deferred {
  /// Gives the work to the driver. It is empty in a host step that submit_host_step takes.
  std::function<void(Queue&, const Sync&)> hand_over;
  /// Makes this a *host step*. It runs first, once all that it follows is complete.
  std::function<void()> on_host;
  /// Where a failure of `on_host` goes. If it is null, that is a failure of the work itself.
  std::shared_ptr<Outcome> outcome;
  /// Its order against the other commands of an out-of-order queue.
  Marker reach;
};

/// What ends a run of commands, and sends those that a queue holds.
enum class Interruption : uint8_t { wait, query, flush, free, dependency, other_command, delay };

/// What follows a host step waits in the queue's *backlog*, and reaches the driver only once the
/// step is done. So the driver has nothing to do early, and no queue of its own to hold.
///
/// Every operation is thread-safe. A backend's functions run under the queue's lock, and what they
/// ask of the same queue goes straight to the driver.
class Queue : public Object<Queue, ur_queue_handle_t_> {
public:
  ~Queue() override;

  [[nodiscard]] Context& context() const { return *context_; }
  [[nodiscard]] Device& device() const { return *context_->devices()[device_index_]; }
  [[nodiscard]] uint32_t device_index() const { return device_index_; }
  [[nodiscard]] ur_queue_flags_t flags() const { return flags_; }
  [[nodiscard]] bool in_order() const {
    return !(flags_ & UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  }
  [[nodiscard]] bool profiling() const { return flags_ & UR_QUEUE_FLAG_PROFILING_ENABLE; }
  /// This queue if it profiles, and otherwise a second one on its device that does.
  Queue& profiling_twin();

  /// An event from the pool, for the next command to signal.
  Ref<Event> new_event(ur_command_t type);
  /// Submits a checked command. One that has nothing to do still keeps its place in the order.
  /// The caller keeps the graph of a Native command until the work is done.
  void submit(const Command& command, const Sync& sync);
  /// Calls `now` with a Sync if the driver can have the work at once. Otherwise `later` gives a
  /// Deferred. Both run under the queue's lock.
  template <class Now, class Later>
  [[gnu::always_inline]] void submit_or_defer(const Sync& sync, Now now, Later later) {
    {
      const ReentrantLock lock(mutex_);
      if (is_watched_.load(std::memory_order_relaxed) && !lock.is_nested()) [[unlikely]]
        end_run(Interruption::other_command);
      if (!must_defer(sync) || lock.is_nested()) [[likely]]
        return now(sync);
    }
    submit_erased(sync, now, later);
  }
  /// Gives the driver a checked command. Call it within submit_or_defer.
  void encode(const Command& command, const Sync& sync);
  void submit_host_step(const Sync& sync, Deferred step);
  /// For the application's own work on the driver's queue: waits until `work` can be done at once.
  void submit_foreign(const Sync& sync, const std::function<void(const Sync&)>& work);
  /// Says that the driver has a loop or a host function, which may be waiting for the application.
  void note_open_ended_work();

  /// From now on `watcher` is offered the application's commands. Null ends that.
  void set_watcher(std::unique_ptr<Watcher> watcher);
  /// Calls `look` under the queue's lock, with the watcher or null.
  void with_watcher(FunctionRef<void(Watcher*)> look);
  /// Counts one of the application's commands, and gives whether it is to be offered. Threads may
  /// miscount, which does no harm.
  bool is_due_an_offer() {
    const uint64_t left = unoffered_.load(std::memory_order_relaxed);
    if (left != 0)
      unoffered_.store(left - 1, std::memory_order_relaxed);
    return left == 0;
  }
  /// Gives false, having done nothing, if the watcher does not take the command. `as_given` is what
  /// submits it at once.
  bool offer(const Command& command, ur_command_t type, const Ordering& ordering,
             FunctionRef<void(const Sync&)> as_given);
  /// Gives the driver what the queue holds. Call it under no other queue's lock.
  void interrupt(Interruption cause) noexcept {
    if (is_watched_) [[unlikely]]
      interrupt_watcher(cause);
  }
  /// Does a small copy inside the call, if nothing has to precede it. Gives whether it has.
  bool copy_at_once(const Copy& copy, ur_command_t type, const Ordering& ordering);

  /// Returns when all submitted work is done.
  void finish();
  /// Whether it is.
  bool idle();
  /// From now on the application may give work to the driver's queue, which must overtake nothing.
  /// So unless the queue can be held, a call that leaves a backlog waits until that has gone.
  /// This call does too. Within submit_foreign, the handle is for that work alone.
  ur_native_handle_t native_handle();
  /// The same, for a queue that wraps the application's own.
  void note_shared() { is_shared_ = true; }

  /// Where failures on the host go that no event answers for.
  std::shared_ptr<Outcome> outcome();
  /// Throws such a failure, once.
  void report_failure() {
    if (has_lost_held_)
      has_lost_held_ = false;
    if (has_outcome_)
      outcome_->report(true);
  }
  /// The same, if the driver has refused commands that were held. Their calls had succeeded, so the
  /// application's next wait for any of the queue's work must not.
  void report_loss();

  /// Null unless the application's commands are being captured. Ours are submitted all the same.
  /// A command is captured too if its `waits` name a command of a graph that is being captured.
  std::shared_ptr<Capture> capture(std::span<const ur_event_handle_t> waits = {}) {
    return may_capture(!waits.empty()) ? find_capture(waits) : nullptr;
  }
  /// False if capture() would give null.
  [[nodiscard]] bool may_capture(bool has_waits) const {
    return __builtin_expect(
        capturing_.load(std::memory_order_relaxed) ||
            (has_waits && graph_capture_count.load(std::memory_order_relaxed) != 0),
        false);
  }
  /// Null ends the capture. Refuses a second beginning or end.
  void set_capture(std::shared_ptr<Capture> capture);
  void check_not_capturing() {
    if (capturing_.load(std::memory_order_relaxed)) [[unlikely]]
      refuse_if_capturing();
  }

  /// The application has released the queue, which its events and command buffers keep alive.
  virtual void let_go() { flush(); }
  /// These two are called with no lock, and submit as any caller would.
  virtual void* map(Buffer& buffer, ur_map_flags_t flags, size_t offset, size_t size,
                    const Sync& sync) = 0;
  virtual void unmap(Buffer& buffer, void* mapped, const Sync& sync) = 0;
  virtual void flush() = 0;

protected:
  Queue(Context& context, Device& device, ur_queue_flags_t flags);

  virtual std::unique_ptr<Event> create_event() = 0;
  virtual void encode(const Marker& marker, const Sync& sync) = 0;
  /// The kernel's mutex is held if the launch has the kernel's own arguments.
  virtual void encode(const Launch& launch, const Sync& sync) = 0;
  virtual void encode(const Copy& copy, const Sync& sync) = 0;
  virtual void encode(const RectCopy& copy, const Sync& sync) = 0;
  virtual void encode(const Fill& fill, const Sync& sync) = 0;
  virtual void encode(const Hint& hint, const Sync& sync) = 0;
  /// Only where the device's facts say host_commands.
  virtual void call_host(const Host& /*host*/, const Sync& /*sync*/) {
    fail(UR_RESULT_ERROR_UNSUPPORTED_FEATURE, "this driver cannot call the host");
  }
  /// Only where they say stages_copies. For a copy that the driver would begin inside the call,
  /// gives what does all of it from the host. Empty for any other.
  virtual std::function<void()> copy_on_host(const RectCopy& /*copy*/) { return nullptr; }
  /// Only where they say holds. Submits a command that completes, and signals, only once the result
  /// has been dropped.
  virtual std::shared_ptr<void> hold(Event* /*signal*/) {
    fail(UR_RESULT_ERROR_UNSUPPORTED_FEATURE, "this driver cannot hold a queue");
  }

  // These three know only of what the driver has, and may be called with no lock.
  virtual void finish_impl() = 0;
  virtual bool idle_impl() = 0;
  virtual ur_native_handle_t native_handle_impl() = 0;
  /// As idle_impl(), but it asks no driver, and so may say no in doubt.
  [[nodiscard]] virtual bool is_known_idle() const { return false; }

  void destroy() noexcept override;

private:
  friend class Backlog;
  friend class Event;
  friend class HeldCommands;
  friend class HoldTimer;
  friend class Watcher;

  [[nodiscard]] bool must_defer(const Sync& sync) const {
    bool must = is_blocked_;
    for (const Event* event : sync.waits)
      must |= !event->is_with_driver();
    return must;
  }
  /// It takes copies, so that the usual path need not keep the originals in memory.
  template <class Now, class Later>
  [[gnu::noinline, gnu::cold]] void submit_erased(const Sync& sync, Now now, Later later) {
    submit_late(sync, now, later);
  }
  /// `now` is empty for a host step.
  void submit_late(const Sync& sync, const std::function<void(const Sync&)>& now,
                   const std::function<Deferred()>& later, bool follows_backlog = false);
  void submit_held(const Sync& sync, const std::function<void(const Sync&)>& now,
                   const std::function<Deferred()>& later);
  bool submit_staged(const Command& command, const Sync& sync);
  void interrupt_watcher(Interruption cause) noexcept;
  /// The same, under the queue's lock.
  void end_run(Interruption cause) noexcept;
  Backlog& backlog();
  void put_back(Event& event) noexcept;
  std::shared_ptr<Capture> find_capture(std::span<const ur_event_handle_t> waits);
  void refuse_if_capturing();

  Ref<Context> context_;
  uint32_t device_index_;
  ur_queue_flags_t flags_;
  bool stages_copies_;

  /// Held while the driver or the backlog is given work, so that nothing falls beside a host step.
  ReentrantLock::Mutex mutex_;
  /// Made on first use, under that mutex.
  std::atomic<Backlog*> backlog_{nullptr};
  /// The backlog has a command that every later one must follow.
  std::atomic<bool> is_blocked_{false};
  std::atomic<bool> is_shared_{false};
  /// It has had a barrier since it was last known to be idle.
  std::atomic<bool> has_barrier_{false};

  /// The queue's mutex guards it.
  std::unique_ptr<Watcher> watcher_;
  /// How many more commands pass the watcher by.
  std::atomic<uint64_t> unoffered_{UINT64_MAX};
  /// Whether it follows each command, and whether it holds some.
  std::atomic<bool> is_watched_{false}, is_holding_{false};
  /// What it has yet to hear of: the end of a run, and a wait for the middle of a replayed one.
  std::atomic<bool> was_interrupted_{false}, had_early_wait_{false};
  /// Of the latest command that it was given. Only the address is used.
  std::atomic<const Event*> latest_signal_{nullptr};
  /// When it last began to hold commands, and whether the timer knows the queue.
  std::atomic<std::chrono::steady_clock::rep> held_at_{0};
  std::atomic<bool> is_timed_{false};
  std::atomic<bool> has_lost_held_{false};

  LightMutex pool_mutex_;
  Event* pool_ = nullptr;
  std::mutex twin_mutex_;
  Ref<Queue> twin_;

  /// Each flag says that its pointer is set. The mutex guards the pointers.
  std::atomic<bool> capturing_{false}, has_outcome_{false};
  std::mutex state_mutex_;
  std::shared_ptr<Capture> capture_;
  std::shared_ptr<Outcome> outcome_;
};

} // namespace reprise
