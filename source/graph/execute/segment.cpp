#include "graph/execute/segment.hpp"

#include "graph/passes/plan.hpp"

namespace reprise {

struct Segment::Waiting {
  /// Held while the driver is given one of the launches.
  std::mutex mutex;
  size_t count = 0;
  /// The segment's own graph, or the one that it has given up, or null.
  Graph* graph = nullptr;
  std::unique_ptr<Graph> taken;
  /// The members as they were, once it is detached.
  std::vector<OwnedCommand> commands;

  void launch(Queue& queue, const Sync& sync) {
    const std::lock_guard lock(mutex);
    --count;
    if (graph)
      return graph->launch(queue, sync);
    Ref<Event> previous;
    for (const OwnedCommand& command : commands) {
      const bool is_last = &command == &commands.back();
      Ref<Event> done = is_last            ? sync.signal
                        : queue.in_order() ? nullptr
                                           : queue.new_event(UR_COMMAND_EVENTS_WAIT);
      Event* const before = previous.get();
      hand_over(queue, *command,
                {&command == commands.data() ? sync.waits : std::span(&before, before ? 1 : 0),
                 done.get()});
      previous = std::move(done);
    }
  }
};

Graph::Slot Segment::add(const Node& node, std::span<const Graph::Slot> after) {
  const Graph::Slot slot = dag_.size();
  members_.push_back(&node);
  dag_.add(after);
  if (node.as<Host>())
    host_commands_.push_back(&node);
  const auto* conditional = node.as<Conditional>();
  needs_graph_ = needs_graph_ || conditional || node.as<Native>();
  is_open_ended_ =
      is_open_ended_ || calls_host() || (conditional && conditional->condition.repeats());
  if (conditional) {
    const Plan body = plain_plan_of_body(recording_, node);
    std::vector<Graph::Slot> inner, slots;
    for (Vertex vertex = 0; vertex < body.dag.size(); ++vertex) {
      inner.clear();
      for (const Vertex parent : body.dag[vertex])
        inner.push_back(slots[parent]);
      slots.push_back(add(*body.operations[vertex], inner));
    }
  }
  return slot;
}

void Segment::offer_postponed() {
  offered_.clear();
  for (const Graph::Slot slot : postponed_)
    offered_.push_back(patch_of(slot, {}, commands_.state_of(*members_[slot])));
  // If this throws, the list stays for the next submission.
  if (graph_ && !graph_->patch(offered_))
    graph_.reset();
  for (const Graph::Slot slot : postponed_)
    is_postponed_[slot] = false;
  postponed_.clear();
}

void Segment::build() {
  members_.shrink_to_fit();
  dag_.shrink_to_fit();
  Context& context = *recording_.context;
  auto graph = is_batch_ ? context.create_batch(recording_.device())
                         : context.create_graph(recording_.device(), recording_.may_change);
  uint8_t depth = 0;
  for (Graph::Slot slot = 0; slot < members_.size(); ++slot) {
    fetch_ahead(members_, slot);
    const Node& node = *members_[slot];
    for (; depth > node.depth; --depth)
      graph->end_body();
    commands_.add_to(*graph, node, dag_[slot]);
    depth += node.as<Conditional>() != nullptr;
  }
  for (; depth > 0; --depth)
    graph->end_body();
  graph->seal();
  graph->instantiate();
  graph_ = std::move(graph);
}

bool Segment::patch_launches(bool may_wait) {
  if (!graph_ || (postponed_.empty() && graph_->patch(patches_)))
    return true;
  if (!may_wait) {
    graph_.reset();
    return false;
  }
  is_postponed_.resize(members_.size());
  for (const Graph::Patch& patch : patches_)
    if (!is_postponed_[patch.slot]) {
      postponed_.push_back(patch.slot);
      is_postponed_[patch.slot] = true;
    }
  return true;
}

bool Segment::patch_other(Graph::Slot slot) {
  const Node& node = *members_[slot];
  if (!graph_ || node.as<Host>() ||
      (node.as<Conditional>() ? graph_->patch_condition(slot, PreparedCommands::condition_of(node))
                              : graph_->patch_command(slot, commands_.command_of(node))))
    return true;
  graph_.reset();
  return false;
}

std::vector<HostCall::Announcement> Segment::announcements() const {
  std::vector<HostCall::Announcement> calls;
  for (const Node* node : host_commands_)
    calls.push_back({node->as<Host>()->call->shared_from_this(), node->enabled});
  return calls;
}

void Segment::launch_announced(Queue& queue, const Sync& sync,
                               const std::shared_ptr<Outcome>& outcome) {
  HostCall::announce(announcements(), queue, outcome, [&] { graph().launch(queue, sync); });
}

Deferred Segment::defer(const std::shared_ptr<Outcome>& outcome) {
  if (!waiting_) {
    Graph& current = graph();
    (waiting_ = std::make_shared<Waiting>())->graph = &current;
  }
  const std::lock_guard lock(waiting_->mutex);
  ++waiting_->count;
  return {[owner = Ref<RefCounted>(&owner_), waiting = waiting_, calls = announcements(),
           outcome](Queue& queue, const Sync& sync) {
    HostCall::announce(calls, queue, outcome, [&] { waiting->launch(queue, sync); });
  }};
}

void Segment::detach(bool with_graph) {
  if (!waiting_)
    return;
  if (const std::lock_guard lock(waiting_->mutex); waiting_->count != 0) {
    // A graph needs them too, for the kernels and buffers that they hold.
    std::vector<OwnedCommand> commands;
    commands.reserve(members_.size());
    for (const Node* node : members_)
      commands.emplace_back(commands_.command_of(*node));
    waiting_->commands = std::move(commands);
    if (with_graph || needs_graph_)
      waiting_->taken = std::move(graph_);
    waiting_->graph = waiting_->taken.get();
  }
  waiting_.reset();
}

} // namespace reprise
