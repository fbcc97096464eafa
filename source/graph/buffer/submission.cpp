// Running a finalized command buffer, after all that it must follow.
#include "base/cleanup.hpp"
#include "graph/buffer/command_buffer.hpp"
#include "graph/inspect/profile.hpp"
#include "runtime/exit.hpp"
#include "runtime/queue/wait_list.hpp"
#include "runtime/sync/event_callbacks.hpp"

namespace reprise {
namespace {

/// Never destroyed, because exit handlers submit too.
const auto* const no_outcome = new std::shared_ptr<Outcome>;

void add_uses(BufferUses& uses, const Node& node) {
  if (const auto* command = node.as<OwnedCommand>(); command && node.enabled)
    uses.add(**command);
}

} // namespace

Event* CommandBuffer::end_of_work() {
  if (!last_submission_ && last_queue_) {
    Ref<Event> end = last_queue_->new_event(UR_COMMAND_ENQUEUE_COMMAND_BUFFER_EXP);
    last_queue_->submit(Marker{.after_all = true}, {{}, end.get()});
    last_submission_ = std::move(end);
  }
  return last_submission_.get();
}

void CommandBuffer::wait_for_host_work() {
  std::unique_lock lock(mutex_);
  const Ref<Event> end =
      player_->executable() && player_->executable()->uses_host() ? end_of_work() : nullptr;
  lock.unlock();
  if (end)
    end->wait();
}

void CommandBuffer::leave_companions_to_work() {
  if (!last_submission_ && (!last_queue_ || last_queue_->idle()))
    return;
  using Companions = decltype(Recording::companions);
  const auto drop = [](ur_event_handle_t, ur_execution_info_t, void* companions) {
    delete static_cast<Companions*>(companions);
  };
  undo_on_failure(
      [&] {
        Event& end = *end_of_work();
        auto kept = std::make_unique<Companions>(recording().companions);
        set_callback(end, UR_EXECUTION_INFO_COMPLETE, drop, kept.get());
        std::ignore = kept.release();
      },
      [&] { last_submission_ ? last_submission_->wait() : last_queue_->finish(); });
}

void CommandBuffer::check_operands() {
  operands_->check([this] {
    player_->begin_update();
    player_->executable()->outdate();
  });
}

bool CommandBuffer::follows_other_devices() {
  if (!buffer_uses_) {
    BufferUses uses(context(), recording().device_index);
    for (const Node& node : recording().nodes)
      add_uses(uses, node);
    buffer_uses_ = std::move(uses);
  }
  return !buffer_uses_->empty();
}

/// A buffer that names only USM, before and after, is spared another pass over its commands.
void CommandBuffer::review_buffer_uses() noexcept {
  const auto add_changed = [this] {
    for (const Change& change : transaction_->changes())
      add_uses(*buffer_uses_, *change.node);
  };
  if (!buffer_uses_->empty() || !try_quietly(add_changed) || !buffer_uses_->empty())
    buffer_uses_.reset();
}

[[gnu::always_inline]] inline void CommandBuffer::run(Executable& executable, Queue& queue,
                                                      std::span<Event* const> waits, bool wanted,
                                                      const std::shared_ptr<Outcome>& outcome) {
  if ((context().has_several_devices() && follows_other_devices()) || takes_turns_) [[unlikely]]
    submit_in_turn(queue, waits, outcome);
  else
    last_submission_ = executable.submit(queue, waits, last_submission_.get(), wanted, outcome);
}

void CommandBuffer::run_timed(Race& race, Clock::duration preparation, Queue& queue,
                              std::span<Event* const> given,
                              const std::shared_ptr<Outcome>& outcome) {
  WaitList waits(given);
  if (Event* previous = end_of_work())
    waits.add(*previous);
  const Ref<Event> start = queue.new_event(UR_COMMAND_ENQUEUE_COMMAND_BUFFER_EXP);
  queue.submit(Marker{}, {waits.events(), start.get()});
  const bool is_timed = try_quietly([&] { race.start_lap(*start, preparation); });
  run(*player_->executable(), queue, waits.events(), true, outcome);
  if (is_timed)
    try_quietly([&] { race.end_lap(*last_submission_); });
}

[[gnu::always_inline]] inline Ref<Event>
CommandBuffer::submit_inline(Queue& queue, std::span<Event* const> waits, bool wanted,
                             const std::shared_ptr<Outcome>& outcome) {
  check_queue(queue);
  const std::lock_guard lock(mutex_);
  check_finalized("submitted");
  if (inherited_at_) [[unlikely]]
    review_inheritance(false);
  Race* race = nullptr;
  Clock::time_point called;
  if (Compiler* const compiler = player_->compiler.get()) [[unlikely]] {
    if (compiler->advance())
      player_->executable()->outdate();
    race = compiler->race();
    if (race)
      called = Clock::now();
  }
  Executable& executable = refresh();
  if (executable.uses_host() && !outcome) [[unlikely]] {
    const auto own = std::make_shared<Outcome>(wanted ? nullptr : queue.outcome());
    WaitList same(waits);
    Ref<Event> end = submit(queue, same, wanted, own);
    if (end)
      end->set_outcome(own);
    return end;
  }
  ++submissions_;
  if (race) [[unlikely]]
    run_timed(*race, Clock::now() - called, queue, waits, outcome);
  else
    run(executable, queue, waits, wanted, outcome);
  if (!last_submission_ && last_queue_.get() != &queue)
    last_queue_ = &queue;
  return wanted ? last_submission_ : nullptr;
}

Ref<Event> CommandBuffer::submit(Queue& queue, WaitList& waits, bool wanted,
                                 const std::shared_ptr<Outcome>& outcome) {
  return submit_inline(queue, waits.events(), wanted, outcome);
}

void CommandBuffer::submit(Queue& queue) {
  postpone_exit();
  submit_inline(queue, {}, false, *no_outcome);
}

std::unique_lock<std::mutex> CommandBuffer::take_turn(WaitList& waits) {
  std::unique_lock turn(context().shared_memory_mutex(), std::defer_lock);
  recording().for_each_memory([&](const auto& memory) {
    if (memory->is_shared && !turn)
      turn.lock();
    if (memory->last_use && memory->last_use.get() != last_submission_.get())
      waits.add(*memory->last_use);
  });
  return turn;
}

void CommandBuffer::submit_in_turn(Queue& queue, std::span<Event* const> given,
                                   const std::shared_ptr<Outcome>& outcome) {
  WaitList waits(given);
  if (buffer_uses_)
    buffer_uses_->follow_writes(waits);
  const std::unique_lock turn = take_turn(waits);
  bool in_graphs = false;
  recording().for_each_memory([&](const auto& memory) { in_graphs |= memory->in_graphs(); });
  last_submission_ = in_graphs ? submit_between_memory_graphs(queue, waits, outcome)
                               : player_->executable()->submit(
                                     queue, waits.events(), last_submission_.get(), true, outcome);
  recording().for_each_memory([&](const auto& memory) {
    if (memory->is_shared)
      memory->last_use = last_submission_;
  });
  if (buffer_uses_)
    buffer_uses_->note_writes(*last_submission_);
}

Ref<Event> CommandBuffer::submit_between_memory_graphs(Queue& queue, WaitList& waits,
                                                       const std::shared_ptr<Outcome>& outcome) {
  if (Event* previous = end_of_work())
    waits.add(*previous);
  try {
    const Ref<Event> start = queue.new_event(UR_COMMAND_ENQUEUE_COMMAND_BUFFER_EXP);
    queue.submit(Marker{}, {waits.events(), start.get()});
    Ref<Event> last = start;
    recording().for_each_memory(
        [&](const auto& memory) { last = memory->materialize(queue, last); });
    last = player_->executable()->submit(queue, {}, last.get(), true, outcome);
    recording().for_each_memory([&](const auto& memory) { last = memory->give_back(queue, last); });
    if (!queue.profiling())
      return last;
    Ref<Event> end = queue.new_event(UR_COMMAND_ENQUEUE_COMMAND_BUFFER_EXP);
    end->begin_at(start);
    Event* const before = last.get();
    queue.submit(Marker{}, {{&before, 1}, end.get()});
    return end;
  } catch (...) {
    // No event stands for the part that was submitted.
    queue.finish();
    throw;
  }
}

void CommandBuffer::profile(Queue& queue) {
  check_queue(queue);
  queue.check_not_capturing();
  const std::lock_guard lock(mutex_);
  check_finalized("profiled");
  refresh();
  queue.finish();
  if (Event* end = end_of_work())
    end->wait();
  WaitList others;
  const std::unique_lock turn = take_turn(others);
  for (Event* other : others.events())
    other->wait();
  recording().for_each_memory([&](const auto& memory) {
    if (const Ref<Event> present = memory->materialize(queue, nullptr))
      present->wait();
  });
  times_ = reprise::profile(*player_);
}

} // namespace reprise
