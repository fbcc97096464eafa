#pragma once

#include "graph/execute/host_loop.hpp"
#include "graph/execute/segment.hpp"
#include "graph/passes/plan.hpp"

namespace reprise {

/// One plan's driver objects, as the steps of a submission.
///
/// Each segment is a step, and so is each operation between segments. Under replay, only a device
/// with batches has segments. Steps run on in-order queues, called lanes, joined by events.
class Executable {
public:
  /// `player` has the recording, and outlives this.
  Executable(Player& player, Plan plan, urx_lowering_t lowering);
  Executable(const Executable&) = delete;
  ~Executable();

  [[nodiscard]] const Assumptions& assumptions() const { return plan_.assumptions; }
  /// Passes changes on to the driver. They break no assumption.
  void patch(std::span<const Change> changes);
  /// Changes the launch that a pass has made for the commands from `first` on.
  void patch_made(Vertex first, const Launch& launch);
  /// Call it before the recording changes, and before this object is replaced.
  void detach_deferred_work() {
    if (has_deferred_work_) [[unlikely]]
      detach_segments();
  }
  /// Submits every step, after `waits` and after `previous`, the end of the last submission.
  /// Gives the end of this one; null only if it is not `wanted` and the next needs none.
  /// `outcome` is null unless uses_host().
  [[gnu::always_inline]] Ref<Event> submit(Queue& queue, std::span<Event* const> waits,
                                           Event* previous, bool wanted,
                                           const std::shared_ptr<Outcome>& outcome) {
    if (previous && !(previous->queue() == &queue && queue.in_order())) [[unlikely]]
      return submit_after(*previous, queue, waits, wanted, outcome);
    lost_order_ = false;
    if (!lone_segment_ || (batched_ && !queue.in_order()) || (wanted && queue.profiling()))
        [[unlikely]]
      return submit_on_lanes(queue, waits, wanted, outcome);
    Ref<Event> end;
    if (wanted || !self_serializing_) [[unlikely]]
      end = queue.new_event(event_type);
    run_segment(*lone_segment_, queue, {waits, end.get()}, outcome);
    return end;
  }

  /// Whether a submission has work on the host, which can fail after the call has returned.
  [[nodiscard]] bool uses_host() const { return uses_host_; }
  /// Whether only a new executable will do.
  [[nodiscard]] bool outdated() const { return outdated_; }
  void outdate() {
    outdated_ = true;
    lose_order();
  }
  /// Whether the driver, which has kept the submissions so far in order, cannot be left to place
  /// the next.
  [[nodiscard]] bool lost_order() const { return lost_order_; }

  /// The one driver graph that is the whole plan, or null.
  Graph* whole_graph();

private:
  static constexpr uint32_t max_lanes = 4;
  static constexpr uint32_t none = UINT32_MAX;
  static constexpr ur_command_t event_type = UR_COMMAND_ENQUEUE_COMMAND_BUFFER_EXP;

  /// Either an operation or a segment.
  struct Step {
    const Node* node;
    Segment* segment = nullptr;
    /// The index in signals_ of the event that another lane waits for.
    uint32_t signal = none;
  };
  /// Where a segment has a command, or the operation that starts with it.
  struct Place {
    uint32_t segment = none;
    Graph::Slot slot = 0;
  };

  Dag form_segments(const Dag& dag);
  void place_on_lanes(const Dag& dag);
  /// The loop of the last conditional step that is not after `vertex`.
  HostLoop* loop_before(Vertex vertex);
  void detach_segments();
  void lose_order() { lost_order_ = self_serializing_; }

  Queue& own_queue(Ref<Queue>& queue, bool profiling);
  Ref<Event> submit_after(Event& previous, Queue& queue, std::span<Event* const> waits, bool wanted,
                          const std::shared_ptr<Outcome>& outcome);
  Ref<Event> submit_on_lanes(Queue& queue, std::span<Event* const> waits, bool wanted,
                             const std::shared_ptr<Outcome>& outcome);
  [[gnu::always_inline]] void run_segment(Segment& segment, Queue& queue, const Sync& sync,
                                          const std::shared_ptr<Outcome>& outcome) {
    if (!segment.submit(queue, sync, outcome)) [[unlikely]] {
      has_deferred_work_ = true;
      lose_order();
    }
  }
  void run_lanes(Queue& queue, bool borrowed, std::span<Event* const> entry, Event* end,
                 const std::shared_ptr<Outcome>& outcome);
  void run_step(const Step& step, uint32_t lane, Queue& queue, const Sync& sync,
                const std::shared_ptr<Outcome>& outcome);

  Player& player_;
  const Recording& recording_;
  PreparedCommands& commands_;
  /// Its operations and their order have become the steps.
  Plan plan_;
  PreparedCommands::Made made_states_{commands_, plan_};
  /// Its segments are the backend's batches, and not the driver's graphs.
  bool batched_;
  std::vector<std::unique_ptr<Segment>> segments_;
  std::vector<Step> steps_;
  /// By vertex. Empty unless there are segments, and a launch can change.
  std::vector<Place> places_;
  Lanes lanes_;
  std::array<Vertex, max_lanes> lane_heads_{}, lane_tails_{};
  /// The only step, if that is a segment and needs no lane of its own for profiling.
  Segment* lone_segment_ = nullptr;
  /// The driver itself keeps submissions apart.
  bool self_serializing_ = false;
  bool uses_host_ = false, has_host_steps_ = false;
  bool outdated_ = false, lost_order_ = false, has_deferred_work_ = false;

  /// A lane's loops share one queue for their bodies.
  std::array<Ref<Queue>, max_lanes> own_lanes_, body_queues_;
  std::vector<Ref<Event>> signals_;
  std::vector<Segment*> patched_;
  Arguments made_before_;
  /// By their heads.
  std::vector<Ref<HostLoop>> loops_;
};

} // namespace reprise
