#include "core/queue.hpp"

#include "core/graph.hpp"

namespace reprise {

Queue::~Queue() {
  while (pool_)
    delete std::exchange(pool_, pool_->next_free_);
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

void Queue::submit(const Command& command, const Sync& sync) {
  if (is_empty(command))
    return encode(Marker{}, sync);
  std::visit(
      [&]<class Kind>(const Kind& work) {
        if constexpr (std::is_same_v<Kind, Native>)
          work.graph->launch(*this, sync);
        else if constexpr (std::is_same_v<Kind, Host>)
          call_host(work, sync);
        else if constexpr (!std::is_same_v<Kind, Conditional>)
          encode(work, sync);
      },
      command);
}

std::shared_ptr<Outcome> Queue::outcome() {
  const std::lock_guard lock(state_mutex_);
  if (!outcome_)
    outcome_ = std::make_shared<Outcome>();
  has_outcome_ = true;
  return outcome_;
}

void Queue::report_failure() {
  if (has_outcome_)
    outcome_->report(true);
}

std::shared_ptr<Capture> Queue::locked_capture() {
  const std::lock_guard lock(state_mutex_);
  return capture_;
}

void Queue::set_capture(std::shared_ptr<Capture> capture) {
  const std::lock_guard lock(state_mutex_);
  if (!capture == !capture_)
    fail(UR_RESULT_ERROR_INVALID_OPERATION, "the queue is {} capturing",
         capture ? "already" : "not");
  capturing_ = capture != nullptr;
  capture_.swap(capture);
}

bool is_empty(const Command& command) {
  if (const auto* launch = std::get_if<Launch>(&command))
    return launch->range.empty();
  if (const auto* hint = std::get_if<Hint>(&command))
    return hint->size == 0;
  const auto* copy = std::get_if<Copy>(&command);
  return copy && copy->size == 0;
}

} // namespace reprise
