// Building an executable, and keeping it in step with updates. submission.cpp runs it.
#include "graph/execute/player.hpp"

#include <algorithm>

namespace reprise {

Executable::Executable(Player& player, Plan plan, urx_lowering_t lowering)
    : player_(player), recording_(player.recording), commands_(player.commands),
      plan_(std::move(plan)),
      batched_(lowering == URX_LOWERING_REPLAY && recording_.device().facts().batches) {
  if (plan_.operations.empty()) {
    plan_.operations.push_back(&plan_.make(Marker{}, {0}));
    plan_.dag.add({});
  }
  steps_.reserve(plan_.operations.size());
  for (const Node* node : std::exchange(plan_.operations, {}))
    steps_.push_back({node});
  Dag dag = std::exchange(plan_.dag, {});
  if (lowering == URX_LOWERING_NATIVE || batched_)
    dag = form_segments(dag);

  for (size_t index = 0; index < steps_.size(); ++index) {
    fetch_ahead(steps_, index, &Step::node);
    const auto [node, segment, signal] = steps_[index];
    if (segment) {
      segment->graph();
      uses_host_ = uses_host_ || segment->calls_host();
    } else if (const auto* native = node->as<Native>()) {
      native->graph->instantiate();
    } else if (node->as<Conditional>()) {
      loops_.push_back(make_ref<HostLoop>(recording_, *node, lowering));
      uses_host_ = has_host_steps_ = true;
    } else if (node->as<Host>()) {
      uses_host_ = true;
      has_host_steps_ = has_host_steps_ || !recording_.device().facts().host_commands;
    }
  }
  place_on_lanes(dag);
  const Graph* whole = whole_graph();
  self_serializing_ = whole && whole->serializes_launches();
  if (whole && (!recording_.profiling || self_serializing_))
    lone_segment_ = steps_[0].segment;
}

/// The newest first, as in ~PreparedCommands.
Executable::~Executable() {
  while (!loops_.empty())
    loops_.pop_back();
}

void Executable::patch_made(Vertex first, const Launch& launch) {
  Node& node = plan_.made.at(first).node;
  OwnedCommand& own = *node.edit<OwnedCommand>();
  made_before_ = own.arguments();
  const Change change{&node, &made_before_, {every_argument, own.range() != launch.range}};
  own.assign(launch);
  patch({&change, 1});
  made_before_.clear();
}

/// Replaces each run of steps that fit a graph with one step, and gives the order of the result.
Dag Executable::form_segments(const Dag& dag) {
  // A buffer that is one exposed graph runs as that graph, whose handle the application holds.
  if (steps_.size() == 1 && steps_[0].node->as<Native>())
    return dag;
  const bool has_joins = std::ranges::any_of(
      plan_.made, [](const auto& made) { return !made.second.compiled.empty(); });
  places_.resize((recording_.may_change || has_joins) && !recording_.nodes.empty()
                     ? recording_.dag.size()
                     : 0);
  std::vector<Step> merged;
  std::vector<Vertex> starts;
  std::vector<Graph::Slot> after, slots(dag.size());
  for (Vertex vertex = 0; vertex < dag.size(); ++vertex) {
    fetch_ahead(steps_, vertex, &Step::node);
    const Node& node = *steps_[vertex].node;
    const bool fits =
        batched_ ? node.as<Launch>() && !node.has_events() : recording_.fits_graph(node);
    if (!fits || merged.empty() || !merged.back().segment) {
      starts.push_back(vertex);
      if (fits)
        segments_.push_back(std::make_unique<Segment>(player_, recording_, commands_, batched_));
      merged.push_back(fits ? Step{nullptr, segments_.back().get()} : Step{&node});
    }
    if (!fits)
      continue;
    after.clear();
    for (const Vertex parent : dag[vertex])
      if (parent >= starts.back())
        after.push_back(slots[parent]);
    Segment& segment = *segments_.back();
    slots[vertex] = segment.add(node, after);
    for (Graph::Slot slot = slots[vertex]; slot < segment.members().size(); ++slot)
      if (const Node& member = *segment.members()[slot]; !places_.empty())
        places_[member.vertex] = {static_cast<uint32_t>(segments_.size() - 1), slot};
  }
  steps_ = std::move(merged);
  return reduce_edges(merge_runs(dag, starts));
}

void Executable::place_on_lanes(const Dag& dag) {
  // What waits for an event or for the host should not hold up commands that do not depend on it.
  const bool waits = uses_host_ || std::ranges::any_of(steps_, [](const Step& step) {
                       return step.node && step.node->extras && !step.node->extras->waits.empty();
                     });
  lanes_ = assign_lanes(dag, waits || recording_.device().facts().gains_from_lanes ? max_lanes : 1);
  uint32_t signal_count = 0;
  for (Vertex vertex = 0; vertex < dag.size(); ++vertex) {
    lane_tails_[lanes_.of_vertex[vertex]] = vertex;
    for (const Vertex parent : lanes_.crossings[vertex])
      if (steps_[parent].signal == none)
        steps_[parent].signal = signal_count++;
  }
  for (Vertex vertex = dag.size(); vertex-- > 0;)
    lane_heads_[lanes_.of_vertex[vertex]] = vertex;
  signals_.resize(signal_count);
}

Graph* Executable::whole_graph() {
  if (steps_.size() != 1)
    return nullptr;
  if (steps_[0].segment)
    return &steps_[0].segment->graph();
  const auto* native = steps_[0].node->as<Native>();
  return native ? native->graph : nullptr;
}

HostLoop* Executable::loop_before(Vertex vertex) {
  const auto next = std::ranges::upper_bound(
      loops_, vertex, {}, [](const Ref<HostLoop>& loop) { return loop->head(); });
  return next == loops_.begin() ? nullptr : std::prev(next)->get();
}

void Executable::detach_segments() {
  // A graph that keeps its own launches in order must make those that were deferred too.
  for (const std::unique_ptr<Segment>& segment : segments_)
    segment->detach(self_serializing_);
  has_deferred_work_ = false;
}

void Executable::patch(std::span<const Change> changes) {
  for (Segment* segment : patched_)
    segment->forget_patches();
  patched_.clear();
  for (const auto& [node, bound, altered] : changes) {
    PreparedLaunch* prepared = commands_.state_of(*node);
    if (prepared)
      prepared->bind(*node->as<Launch>()->arguments, bound);
    const Place place = places_.empty() ? Place{} : places_[node->vertex];
    if (place.segment == none || outdated_ ||
        segments_[place.segment]->members()[place.slot] != node) {
      if (HostLoop* loop = node->depth && !outdated_ ? loop_before(node->vertex) : nullptr)
        loop->note_change(*node);
      continue;
    }
    Segment& segment = *segments_[place.segment];
    if (node->as<Launch>()) {
      if (!segment.has_patches())
        patched_.push_back(&segment);
      segment.note_launch(place.slot, altered, prepared);
    } else if (!node->as<Conditional>() && !recording_.fits_graph(*node)) {
      outdate();
    } else if (!segment.patch_other(place.slot)) {
      lose_order();
    }
  }
  // The loss of a graph that keeps the order must be known before a submission starts.
  for (Segment* segment : patched_)
    if (!outdated_ && !segment->patch_launches(!self_serializing_))
      lose_order();
}

} // namespace reprise
