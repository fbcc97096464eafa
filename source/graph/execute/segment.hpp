#pragma once

#include "graph/execute/prepared_commands.hpp"

namespace reprise {

/// A run of operations that one Graph holds, and that graph as updates leave it.
class Segment {
public:
  /// `owner` has the recording. A `batch` is the backend's, and not a graph of the driver's.
  Segment(RefCounted& owner, const Recording& recording, PreparedCommands& commands, bool is_batch)
      : owner_(owner), recording_(recording), commands_(commands), is_batch_(is_batch) {}

  /// A conditional brings its body, whose members follow it.
  Graph::Slot add(const Node& node, std::span<const Graph::Slot> after);
  [[nodiscard]] std::span<const Node* const> members() const { return members_; }
  [[nodiscard]] bool calls_host() const { return !host_commands_.empty(); }
  /// Patches or builds the graph first, if it is behind.
  Graph& graph() {
    if (!postponed_.empty()) [[unlikely]]
      offer_postponed();
    if (!graph_) [[unlikely]]
      build();
    return *graph_;
  }

  // An update is a note of each changed launch and then patch_launches(). The two that give a bool
  // give false if they have dropped the graph.
  void forget_patches() { patches_.clear(); }
  [[nodiscard]] bool has_patches() const { return !patches_.empty(); }
  void note_launch(Graph::Slot slot, const Altered& altered, PreparedLaunch* prepared) {
    patches_.push_back(patch_of(slot, altered, prepared));
  }
  /// A graph that refuses may only have been running. If it `may_wait`, it is asked again later.
  bool patch_launches(bool may_wait);
  bool patch_other(Graph::Slot slot);

  /// Gives false if the launch went into the queue's backlog. It then keeps the owner alive, and
  /// reads the members until detach() is called.
  [[gnu::always_inline]] bool submit(Queue& queue, const Sync& sync,
                                     const std::shared_ptr<Outcome>& outcome) {
    queue.submit_or_defer(
        sync, [ this, &queue, &outcome ](const Sync& order) __attribute__((always_inline)) {
          if (waiting_) [[unlikely]]
            detach(false);
          if (is_open_ended_) [[unlikely]]
            return launch_announced(queue, order, outcome);
          graph().launch(queue, order);
        },
        [this, &outcome] { return defer(outcome); });
    return !waiting_;
  }
  /// Gives the launches that are in backlogs a copy of their own, so that the members may change.
  /// They take the graph too if `with_graph`, or if only a graph can run the members.
  void detach(bool with_graph);

private:
  struct Waiting;

  [[nodiscard]] std::vector<HostCall::Announcement> announcements() const;
  Graph::Patch patch_of(Graph::Slot slot, const Altered& altered, PreparedLaunch* prepared) {
    return {slot, std::get_if<Launch>(&commands_.command_of(*members_[slot])), altered, prepared};
  }
  void offer_postponed();
  void build();
  void launch_announced(Queue& queue, const Sync& sync, const std::shared_ptr<Outcome>& outcome);
  Deferred defer(const std::shared_ptr<Outcome>& outcome);

  RefCounted& owner_;
  const Recording& recording_;
  PreparedCommands& commands_;
  bool is_batch_;
  bool needs_graph_ = false;
  /// It calls the host, or has a loop.
  bool is_open_ended_ = false;
  std::vector<const Node*> members_, host_commands_;
  Dag dag_;
  /// Null after a change that the driver could not patch, until the next submission.
  std::unique_ptr<Graph> graph_;
  std::vector<Graph::Patch> patches_, offered_;
  /// Launches whose patches the graph refused.
  std::vector<Graph::Slot> postponed_;
  std::vector<bool> is_postponed_;
  /// What the launches that were deferred since the last detach() share.
  std::shared_ptr<Waiting> waiting_;
};

} // namespace reprise
