// What every enqueue call shares.
#pragma once

#include "runtime/memory/buffer_uses.hpp"
#include "runtime/queue/capture.hpp"
#include "runtime/queue/wait_list.hpp"

namespace reprise {

/// For work that cannot be captured. `submit` is given the queue and a Sync.
template <class Submit>
void enqueue_with(ur_queue_handle_t handle, ur_command_t type, const Ordering& ordering,
                  BufferUses& uses, Submit submit) {
  Queue& queue = Queue::from(handle);
  queue.check_not_capturing();
  WaitList waits(queue.context(), ordering.waits, ordering.count);
  if (!uses.empty())
    uses.follow_writes(waits);
  Ref<Event> event;
  if (ordering.event_out || ordering.blocking || !uses.empty())
    event = queue.new_event(type);
  submit(queue, Sync{waits.events(), event.get()});
  if (!uses.empty())
    uses.note_writes(*event);
  if (ordering.blocking) {
    event->wait();
    queue.report_loss();
  }
  if (ordering.event_out)
    *ordering.event_out = event->retain();
}

/// For a command that uses no buffer.
template <class Submit>
void enqueue_with(ur_queue_handle_t handle, ur_command_t type, const Ordering& ordering,
                  Submit submit) {
  BufferUses none(Queue::from(handle));
  enqueue_with(handle, type, ordering, none, submit);
}

/// The first step for every command. Gives whether the queue's capture has taken it.
[[gnu::always_inline]] inline bool is_captured(Queue& queue, ur_command_t type, const auto& command,
                                               const Ordering& ordering) {
  if (!queue.may_capture(ordering.count != 0))
    return false;
  const auto capture = queue.capture(ordering.wait_list());
  if (!capture)
    return false;
  if (ordering.blocking)
    capture->refuse("a blocking call");
  capture->add(command, type, ordering);
  return true;
}

/// The second. Gives whether the queue's watcher has taken it, which may call `submit` with a Sync.
[[gnu::always_inline]] inline bool is_watched(Queue& queue, ur_command_t type, const auto& command,
                                              const Ordering& ordering, const auto& submit) {
  return __builtin_expect(queue.is_due_an_offer(), false) &&
         queue.offer(command, type, ordering, submit);
}

inline void enqueue(ur_queue_handle_t handle, ur_command_t type, const Command& command,
                    const Ordering& ordering) {
  Queue& queue = Queue::from(handle);
  const auto submit = [&](const Sync& sync) { queue.submit(command, sync); };
  if (is_captured(queue, type, command, ordering) ||
      is_watched(queue, type, command, ordering, submit))
    return;
  BufferUses uses(queue);
  uses.add(command);
  enqueue_with(handle, type, ordering, uses, [&](Queue&, const Sync& sync) { submit(sync); });
}

} // namespace reprise
