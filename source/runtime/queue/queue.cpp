#include "hal/queue.hpp"

#include "base/cleanup.hpp"
#include "hal/graph.hpp"
#include "runtime/queue/backlog.hpp"
#include "runtime/queue/capture.hpp"
#include "runtime/queue/owned_command.hpp"
#include "runtime/queue/wait_list.hpp"
#include "runtime/repeats/watcher.hpp"

namespace reprise {

Queue::Queue(Context& context, Device& device, ur_queue_flags_t flags)
    : context_(&context), device_index_(context.index_of(device)), flags_(flags),
      stages_copies_(device.facts().stages_copies) {}

Queue::~Queue() {
  while (pool_)
    delete std::exchange(pool_, pool_->next_free_);
}

void Queue::destroy() noexcept {
  delete backlog_;
  delete this;
}

Queue& Queue::profiling_twin() {
  if (profiling())
    return *this;
  const std::lock_guard lock(twin_mutex_);
  if (!twin_)
    twin_ = context_->create_queue(device(),
                                   UR_QUEUE_FLAG_PROFILING_ENABLE |
                                       (flags_ & UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE));
  return *twin_;
}

Ref<Event> Queue::new_event(ur_command_t type) {
  Event* event = nullptr;
  {
    const std::lock_guard lock(pool_mutex_);
    if (pool_)
      event = std::exchange(pool_, pool_->next_free_);
  }
  if (!event)
    event = create_event().release();
  event->queue_ = this;
  event->type_ = type;
  return event;
}

void Queue::put_back(Event& event) noexcept {
  const std::lock_guard lock(pool_mutex_);
  event.next_free_ = std::exchange(pool_, &event);
}

Backlog& Queue::backlog() {
  if (!backlog_)
    backlog_ = new Backlog(*this);
  return *backlog_;
}

void Queue::encode(const Command& command, const Sync& sync) {
  if (is_empty(command))
    return encode(Marker{}, sync);
  match(
      command,
      [&](const Marker& marker) {
        if (marker.before_all)
          has_barrier_ = true;
        encode(marker, sync);
      },
      [&](const OneOf<Launch, Copy, RectCopy, Fill, Hint> auto& work) { encode(work, sync); },
      [&](const Native& native) { native.graph->launch(*this, sync); },
      [&](const Host& host) { call_host(host, sync); });
}

void Queue::submit(const Command& command, const Sync& sync) {
  if (const auto* marker = std::get_if<Marker>(&command)) {
    if (marker->after_all && backlog_ && !backlog_.load()->empty() && !mutex_.is_mine())
      return submit_late(
          sync, [&](const Sync& own) { encode(command, own); }, [&] { return defer(command); },
          true);
  } else if (stages_copies_ && submit_staged(command, sync)) {
    return;
  }
  submit_or_defer(
      sync, [&](const Sync& own) { encode(command, own); }, [&] { return defer(command); });
}

/// A copy that the driver would begin inside the call is a host step, unless nothing precedes it.
bool Queue::submit_staged(const Command& command, const Sync& sync) {
  const auto* linear = std::get_if<Copy>(&command);
  const auto* rect = std::get_if<RectCopy>(&command);
  if ((!linear && !rect) || is_empty(command) || mutex_.is_mine())
    return false;
  std::function<void()> copy = copy_on_host(linear ? RectCopy::of(*linear) : *rect);
  if (!copy)
    return false;
  {
    const ReentrantLock lock(mutex_);
    end_run(Interruption::other_command);
    if (!must_defer(sync) && sync.waits.empty() && idle_impl()) {
      encode(command, sync);
      return true;
    }
  }
  submit_host_step(sync,
                   {.on_host = [copy = std::move(copy),
                                buffers = std::make_shared<OwnedCommand>(command)] { copy(); }});
  return true;
}

void Queue::submit_host_step(const Sync& sync, Deferred step) {
  submit_late(
      sync, nullptr, [&] { return std::move(step); }, true);
}

void Queue::submit_late(const Sync& sync, const std::function<void(const Sync&)>& now,
                        const std::function<Deferred()>& later, bool follows_backlog) {
  Backlog::Entry entry;
  {
    const ReentrantLock lock(mutex_);
    if (!lock.is_nested())
      end_run(Interruption::other_command);
    if (now && !follows_backlog && !must_defer(sync))
      return now(sync);
    if (is_shared_ && device().facts().holds && !backlog().defers_any())
      return submit_held(sync, now, later);
    entry = backlog().add(sync, later());
  }
  if (is_shared_ && !mutex_.is_mine())
    Backlog::wait_for(entry);
}

/// A hold stands in the driver's queue for each thing that it cannot be given: the events that are
/// not with it yet, and a host step.
void Queue::submit_held(const Sync& sync, const std::function<void(const Sync&)>& now,
                        const std::function<Deferred()>& later) {
  WaitList waits;
  std::vector<Event*> absent;
  for (Event* event : sync.waits)
    event->is_with_driver() ? waits.add(*event) : absent.push_back(event);
  if (!absent.empty()) {
    const Ref<Event> stand_in = new_event(UR_COMMAND_EVENTS_WAIT);
    backlog().add_behind_hold(absent, {}, hold(stand_in.get()));
    waits.add(*stand_in);
  }
  if (now)
    return now({waits.events(), sync.signal});
  const Ref<Event> turn = new_event(UR_COMMAND_EVENTS_WAIT);
  Event* const before = turn.get();
  encode(Marker{}, {waits.events(), before});
  if (sync.signal && profiling())
    sync.signal->begin_at(turn);
  std::shared_ptr<void> held = hold(sync.signal);
  flush();
  backlog().add_behind_hold({&before, 1}, later(), std::move(held));
}

void Queue::submit_foreign(const Sync& sync, const std::function<void(const Sync&)>& work) {
  if (!is_shared_ || !device().facts().holds)
    for (Event* event : sync.waits)
      Backlog::wait_for(*event);
  for (;; backlog_.load()->wait()) {
    const ReentrantLock lock(mutex_);
    if (!lock.is_nested())
      end_run(Interruption::other_command);
    const WaitList waits(sync.waits);
    if (const Sync own{waits.events(), sync.signal};
        !backlog_ || !backlog_.load()->defers_any() || lock.is_nested())
      return must_defer(own) && !lock.is_nested() ? submit_held(own, work, nullptr) : work(own);
  }
}

void Queue::note_open_ended_work() {
  const ReentrantLock lock(mutex_);
  backlog().note_open_ended_work();
}

void Queue::finish() {
  interrupt(Interruption::wait);
  if (Backlog* backlog = backlog_; backlog && !backlog->empty() && !mutex_.is_mine())
    backlog->wait();
  finish_impl();
}

bool Queue::idle() {
  const Backlog* backlog = backlog_;
  return !is_holding_ && (!backlog || backlog->empty()) && idle_impl();
}

ur_native_handle_t Queue::native_handle() {
  if (!mutex_.is_mine())
    submit_foreign({}, [this](const Sync&) { note_shared(); });
  return native_handle_impl();
}

std::shared_ptr<Outcome> Queue::outcome() {
  const std::lock_guard lock(state_mutex_);
  if (!outcome_)
    outcome_ = std::make_shared<Outcome>();
  has_outcome_ = true;
  return outcome_;
}

std::shared_ptr<Capture> Queue::find_capture(std::span<const ur_event_handle_t> waits) {
  if (const std::lock_guard lock(state_mutex_); capture_)
    return capture_;
  for (ur_event_handle_t handle : waits)
    if (auto capture = Event::from(handle).current()->capture_for(*this))
      return capture;
  return nullptr;
}

void Queue::refuse_if_capturing() {
  if (const auto current = find_capture({}))
    current->refuse("this call");
}

void Queue::set_capture(std::shared_ptr<Capture> capture) {
  const std::lock_guard lock(state_mutex_);
  if (!capture == !capture_)
    fail(UR_RESULT_ERROR_INVALID_OPERATION, "the queue is {} capturing",
         capture ? "already" : "not");
  capturing_ = capture != nullptr;
  capture_.swap(capture);
}

} // namespace reprise
