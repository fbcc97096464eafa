#pragma once

#include "graph/buffer/shelf.hpp"
#include "graph/record/operand_watch.hpp"
#include "graph/update/transaction.hpp"
#include "runtime/memory/buffer_uses.hpp"

namespace reprise {

class WaitList;

/// The arguments that every append call ends with.
struct Placement {
  uint32_t sync_point_count;
  const ur_exp_command_buffer_sync_point_t* sync_points;
  uint32_t event_count;
  const ur_event_handle_t* events;
  ur_exp_command_buffer_sync_point_t* sync_point_out;
  ur_event_handle_t* event_out;
  ur_exp_command_buffer_command_handle_t* command_out;
};

/// Holds the rules about state, and one lock over recording, submission and update. A call that
/// is refused changes nothing.
class CommandBuffer : public Object<CommandBuffer, ur_exp_command_buffer_handle_t_> {
public:
  CommandBuffer(Context& context, Device& device, const ur_exp_command_buffer_desc_t& description);
  /// An updatable in-order buffer of the runtime's own, finalized.
  CommandBuffer(Queue& queue, std::span<const OwnedCommand> commands);
  ~CommandBuffer() override;

  /// No other buffer ever has the same.
  [[nodiscard]] uint64_t serial() const { return serial_; }
  /// Refuses a queue of another context or device.
  void check_queue(const Queue& queue) const {
    if (&queue.context() != &context() ||
        queue.device_index() != first_player_->recording.device_index) [[unlikely]]
      refuse_queue();
  }
  /// Calls `look` with the recording, under the lock.
  template <class Look>
  decltype(auto) inspect(Look look) {
    const std::lock_guard lock(mutex_);
    return look(recording());
  }
  /// Refuses a buffer that is not open to more commands.
  void check_open() {
    const std::lock_guard lock(mutex_);
    check_recording();
  }
  [[nodiscard]] Context& context() const { return *first_player_->recording.context; }
  [[nodiscard]] Device& device() const { return first_player_->recording.device(); }
  [[nodiscard]] ur_exp_command_buffer_desc_t description() const;
  // Call these two within inspect().
  [[nodiscard]] Node* handle_of(Vertex vertex) const {
    return &first_player_->recording.nodes[vertex];
  }
  [[nodiscard]] bool took_over() const { return player_.get() != first_player_.get(); }
  urx_lowering_t lowering();

  /// `command` has been checked.
  Node& append(const Command& command, ur_command_t type, const Placement& placement);
  /// Checks the launch. It takes the kernel's mutex if the arguments are the kernel's own.
  Node& append_launch(const Launch& launch, std::span<const ur_kernel_handle_t> alternatives,
                      const Placement& placement);
  Node& append_alloc(size_t size, const Placement& placement);
  Node& append_free(const void* memory, const Placement& placement);
  /// A child, or with a checked `condition` a conditional.
  Node& append_copy_of(CommandBuffer& source, const std::optional<Condition>& condition,
                       const Placement& placement);
  void append_native(const std::function<void()>& record, CommandBuffer* child,
                     const Placement& placement);
  ur_native_handle_t native_handle();
  /// The driver's executable graph behind a finalized buffer.
  ur_native_handle_t native_executable();
  void finalize();
  /// Builds the joins now. It holds the lock only before and after.
  void optimize();
  /// Lets the compiler go on as a submission would, and take new joins untimed. Gives whether there
  /// are any.
  bool rehearse();
  [[nodiscard]] bool is_compiling() const {
    return player_->compiler && !player_->compiler->is_settled();
  }
  /// How many submissions have got as far as the driver.
  [[nodiscard]] uint64_t submissions() const { return submissions_; }
  /// What is joined, such as "0-7 fused".
  std::string joins();
  /// The same at length, and why the rest is not. One that `is_at_end` calls no driver.
  std::string report(bool is_at_end = false);
  /// A buffer with the commands so far, of which there is at least one, and one more companion. It
  /// shares their allocations, and does not wait for events that are complete for good.
  Ref<CommandBuffer> copy_with(const std::shared_ptr<void>& companion);

  /// Gives the submission's event if it is `wanted`. A failure on the host goes to `outcome` if
  /// there is one, else to that event, and else to the queue.
  Ref<Event> submit(Queue& queue, WaitList& waits, bool wanted,
                    const std::shared_ptr<Outcome>& outcome = nullptr);
  /// For the application's call with no waits and no event.
  void submit(Queue& queue);
  /// Runs `stage` as one transaction.
  template <class Stage>
  void edit(Stage stage) {
    const std::lock_guard lock(mutex_);
    check_updatable();
    transaction_->run(stage);
    if (buffer_uses_) [[unlikely]]
      review_buffer_uses();
  }
  /// If the buffer has work on the host, waits for its submissions so far.
  void wait_for_host_work();
  void profile(Queue& queue);
  /// Each command's nanoseconds, or none before a profile. Call it within inspect().
  [[nodiscard]] std::span<const uint64_t> times() const { return times_; }
  std::string export_graph(urx_graph_stage_t stage, urx_graph_format_t format);
  Ref<Event> renew_signal(const Node& command);
  void replace_waits(Node& node, std::span<const ur_event_handle_t> events);

private:
  [[nodiscard]] Recording& recording() const { return player_->recording; }
  void check_recording() const;
  /// `purpose` ends "must be finalized before it is".
  void check_finalized(const char* purpose) const {
    if (!player_->executable()) [[unlikely]]
      refuse_unfinalized(purpose);
  }
  [[noreturn]] static void refuse_unfinalized(const char* purpose);
  [[noreturn]] void refuse_queue() const;
  void check_updatable() const;
  void check_native_support() const;
  /// Checks the placement, and gives the vertices that the new command waits for.
  std::span<const Vertex> check_placement(const Placement& placement);
  std::vector<Ref<Event>> hold_events(std::span<const ur_event_handle_t> events) const;
  template <class Kind, class Complete>
  Node& add_node(const Kind& kind, ur_command_t type, const Placement& placement,
                 Complete complete);
  /// Whether a submission must follow writes to its buffers on other devices.
  bool follows_other_devices();
  /// After an update.
  void review_buffer_uses() noexcept;
  void submit_in_turn(Queue& queue, std::span<Event* const> given,
                      const std::shared_ptr<Outcome>& outcome);
  Ref<Event> submit_between_memory_graphs(Queue& queue, WaitList& waits,
                                          const std::shared_ptr<Outcome>& outcome);
  /// Adds to `waits` the last uses of its allocations by other buffers, and keeps those buffers
  /// from being submitted for as long as the result is held.
  std::unique_lock<std::mutex> take_turn(WaitList& waits);
  Ref<Event> submit_inline(Queue& queue, std::span<Event* const> waits, bool wanted,
                           const std::shared_ptr<Outcome>& outcome);
  void run_timed(Race& race, Clock::duration preparation, Queue& queue,
                 std::span<Event* const> given, const std::shared_ptr<Outcome>& outcome);
  void run(Executable& executable, Queue& queue, std::span<Event* const> waits, bool wanted,
           const std::shared_ptr<Outcome>& outcome);
  /// Brings the executable up to date with the recording.
  [[gnu::always_inline]] Executable& refresh() {
    if (operands_->is_due()) [[unlikely]]
      check_operands();
    player_->catch_up();
    if (player_->executable()->lost_order()) [[unlikely]]
      end_of_work();
    return player_->ready();
  }
  void check_operands();
  /// Completes when all submissions so far have. Null if there was none.
  Event* end_of_work();
  /// Locked if copies that use its own allocations may be submitted meanwhile.
  std::unique_lock<std::mutex> lock_own_memory();
  void check_memory();
  void compile_now();
  /// Gives the commands to a released buffer's player, and runs that one from now on.
  void take_over(Ref<Player> spare);
  /// What the compiler has learnt from other buffers is no guide to one that is in use for long.
  void review_inheritance(bool is_asked);
  // For the destructor.
  void leave_companions_to_work();
  void leave_memory_to_work();
  void shelve();

  /// Recursive, because a native command's callback asks for the native handle.
  ReentrantLock::Mutex mutex_;
  uint64_t serial_;
  /// Its nodes are the command handles.
  const Ref<Player> first_player_;
  /// That one, or a released buffer's. It has an executable once the buffer is finalized.
  Ref<Player> player_ = first_player_;
  /// Null unless other buffers may take over its plan or its joins.
  std::shared_ptr<Findings> shape_;
  bool is_own_ = false;
  /// Set while its compiler knows of changes between other buffers.
  std::optional<Clock::time_point> inherited_at_;
  uint64_t submissions_ = 0;
  urx_lowering_t lowering_;
  Vertex previous_ = 0;
  bool in_callback_ = false;
  /// The buffer's work now belongs to a parent's native command.
  bool given_away_ = false;

  /// Present once finalized.
  std::optional<OperandWatch> operands_;
  /// Whether it shares allocations with other command buffers, or has them in the driver's graphs.
  bool takes_turns_ = false;
  /// Only in a context of several devices. An update may leave it for the next submission to find.
  std::optional<BufferUses> buffer_uses_;
  std::optional<Transaction> transaction_{std::in_place, *player_};
  std::vector<uint64_t> times_;
  Ref<Event> last_submission_;
  /// Stands in for a submission that left no event.
  Ref<Queue> last_queue_;
};

} // namespace reprise
