// Running an executable. Once warm, only work on the host, and what waits behind it, allocates.
#include "graph/execute/player.hpp"
#include "runtime/queue/wait_list.hpp"

namespace reprise {

Ref<Event> Executable::submit_after(Event& previous, Queue& queue, std::span<Event* const> waits,
                                    bool wanted, const std::shared_ptr<Outcome>& outcome) {
  WaitList all(waits);
  all.add(previous);
  return submit(queue, all.events(), nullptr, wanted, outcome);
}

Ref<Event> Executable::submit_on_lanes(Queue& queue, std::span<Event* const> waits, bool wanted,
                                       const std::shared_ptr<Outcome>& outcome) {
  // The first lane is the caller's own queue wherever that keeps the steps in order.
  const bool borrowed =
      (queue.in_order() || (steps_.size() == 1 && !batched_ && !has_host_steps_)) &&
      (queue.profiling() || !recording_.profiling || self_serializing_);
  const bool direct = borrowed && lanes_.count == 1, timed = wanted && queue.profiling();
  Ref<Event> end = wanted || !self_serializing_ || !direct ? queue.new_event(event_type) : nullptr;
  if (direct && !timed) {
    run_lanes(queue, true, waits, end.get(), outcome);
    return end;
  }

  // Other lanes learn of the queue's earlier work and barriers through this marker.
  const Ref<Event> start = queue.new_event(event_type);
  queue.submit(Marker{}, {waits, start.get()});
  if (timed)
    end->begin_at(start);
  Event* const entry = start.get();
  run_lanes(queue, borrowed, {&entry, 1}, end.get(), outcome);
  return end;
}

Queue& Executable::own_queue(Ref<Queue>& queue, bool profiling) {
  if (!queue)
    queue = recording_.context->create_queue(recording_.device(),
                                             profiling ? UR_QUEUE_FLAG_PROFILING_ENABLE : 0);
  return *queue;
}

void Executable::run_lanes(Queue& queue, bool borrowed, std::span<Event* const> entry, Event* end,
                           const std::shared_ptr<Outcome>& outcome) {
  std::array<Queue*, max_lanes> queues{};
  for (uint32_t lane = 0; lane < lanes_.count; ++lane)
    queues[lane] =
        lane == 0 && borrowed ? &queue : &own_queue(own_lanes_[lane], recording_.profiling);
  const bool direct = borrowed && lanes_.count == 1;
  std::array<Ref<Event>, max_lanes> ends;
  try {
    for (Vertex vertex = 0; vertex < steps_.size(); ++vertex) {
      const Step& step = steps_[vertex];
      const uint32_t lane = lanes_.of_vertex[vertex];
      const auto crossings = lanes_.crossings[vertex];
      const Node::Extras* events =
          step.node && step.node->has_events() ? step.node->extras.get() : nullptr;
      const bool head = vertex == lane_heads_[lane] && crossings.empty();
      const bool tail = vertex == lane_tails_[lane] && (direct || queues[lane] != &queue);
      if (!events && crossings.empty() && step.signal == none && (direct || !tail)) {
        run_step(step, lane, *queues[lane],
                 {entry.first(head ? entry.size() : 0), tail ? end : nullptr}, outcome);
        continue;
      }

      WaitList waits(entry.first(head ? entry.size() : 0));
      for (const Vertex parent : crossings)
        waits.add(*signals_[steps_[parent].signal]);
      if (events)
        for (const Ref<Event>& event : events->waits)
          waits.add(*event);
      Ref<Event> done = direct && tail ? end : nullptr;
      if (!done && (tail || step.signal != none || (events && events->signal)))
        done = queues[lane]->new_event(event_type);
      run_step(step, lane, *queues[lane], {waits.events(), done.get()}, outcome);
      if (events && events->signal)
        events->signal->follow(done);
      if (step.signal != none)
        signals_[step.signal] = done;
      if (tail)
        ends[lane] = std::move(done);
    }
    if (direct)
      return;
    WaitList joined;
    for (const Ref<Event>& each : ends)
      if (each)
        joined.add(*each);
    queue.submit(Marker{}, {joined.events(), end});
  } catch (...) {
    // No event stands for the part that was submitted, and the next submission must not overlap it.
    // A lone step that fails on the caller's queue has seen to that itself.
    if (steps_.size() > 1 || !direct)
      for (uint32_t lane = 0; lane < lanes_.count; ++lane)
        queues[lane]->finish();
    throw;
  }
}

void Executable::run_step(const Step& step, uint32_t lane, Queue& queue, const Sync& sync,
                          const std::shared_ptr<Outcome>& outcome) {
  if (step.segment)
    return run_segment(*step.segment, queue, sync, outcome);
  const Node& node = *step.node;
  if (!node.enabled)
    return queue.submit(Marker{}, sync);
  node.match(
      [&](const Launch& launch) {
        const Command& command = **node.as<OwnedCommand>();
        PreparedLaunch* prepared = commands_.state_of(node);
        if (!prepared || launch.range.empty())
          return queue.submit(command, sync);
        queue.submit_or_defer(
            sync, [&](const Sync& order) { prepared->submit(queue, launch, order); },
            [&] { return defer(command); });
      },
      [&](const OneOf<Copy, RectCopy, Fill, Hint> auto&) {
        queue.submit(**node.as<OwnedCommand>(), sync);
      },
      [&](const Native& native) {
        if (!player_.native_graphs.submit(*native.graph, queue, sync, player_))
          lose_order();
      },
      [&](const Host& host) { host.call->submit(queue, sync, outcome); },
      [&](const Conditional&) {
        Queue& body_queue = own_queue(body_queues_[lane], false);
        queue.submit_host_step(sync,
                               loop_before(node.vertex)->next_run(recording_, body_queue, outcome));
      },
      [&](const OneOf<Marker, Alloc, Free, Child, Tail, Foreign> auto&) {
        queue.submit(Marker{}, sync);
      });
}

} // namespace reprise
