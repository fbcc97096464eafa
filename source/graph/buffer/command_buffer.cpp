// Recording. The other files of this folder have the rest of the class.
#include "graph/buffer/command_buffer.hpp"

#include "graph/inspect/export.hpp"
#include "runtime/lowering.hpp"
#include "runtime/program/launch_rules.hpp"

namespace reprise {
namespace {

constexpr ur_result_t wrong_state = UR_RESULT_ERROR_INVALID_OPERATION;

std::atomic<uint64_t> next_serial{0};

void check_wait(Event& event, const Context& context) {
  event.check_context(context);
  event.resolve(); // Refuses the event of a captured command.
}

/// Holds a flag up for the length of a scope.
class Raised {
public:
  explicit Raised(bool& flag) : flag_(flag) { flag_ = true; }
  Raised(const Raised&) = delete;
  Raised& operator=(const Raised&) = delete;
  ~Raised() { flag_ = false; }

private:
  bool& flag_;
};

} // namespace

CommandBuffer::CommandBuffer(Context& context, Device& device,
                             const ur_exp_command_buffer_desc_t& description)
    : serial_(next_serial++),
      first_player_(make_ref<Player>(this, context, context.index_of(device), description)),
      lowering_(default_lowering(device)) {}

CommandBuffer::CommandBuffer(Queue& queue, std::span<const OwnedCommand> commands)
    : serial_(UINT64_MAX),
      first_player_(
          make_ref<Player>(this, queue.context(), queue.device_index(),
                           ur_exp_command_buffer_desc_t{.isUpdatable = true, .isInOrder = true})),
      is_own_(true), lowering_(default_lowering(queue.device())) {
  for (const OwnedCommand& command : commands)
    append(*command, UR_COMMAND_ENQUEUE_COMMAND_BUFFER_EXP, {});
  finalize();
}

ur_exp_command_buffer_desc_t CommandBuffer::description() const {
  const Recording& first = first_player_->recording;
  return {UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_DESC, nullptr, first.updatable, first.in_order,
          first.profiling};
}

urx_lowering_t CommandBuffer::lowering() {
  const std::lock_guard lock(mutex_);
  return lowering_;
}

void CommandBuffer::check_recording() const {
  if (player_->executable())
    fail(wrong_state, "the command buffer is already finalized");
  if (given_away_)
    fail(wrong_state, "the command buffer has become the child of a native command");
  if (in_callback_)
    fail(wrong_state, "a native command's callback may only ask its buffer for the native handle");
}

void CommandBuffer::refuse_unfinalized(const char* purpose) {
  fail(wrong_state, "the command buffer must be finalized before it is {}", purpose);
}

void CommandBuffer::refuse_queue() const {
  fail(UR_RESULT_ERROR_INVALID_QUEUE,
       "the queue must have the command buffer's context, and its device \"{}\"",
       device().facts().name);
}

void CommandBuffer::check_updatable() const {
  if (!recording().updatable)
    fail(wrong_state, "the command buffer was created without isUpdatable");
  check_finalized("updated");
}

void CommandBuffer::check_native_support() const {
  if (!recording().device().facts().native_graphs)
    fail(UR_RESULT_ERROR_UNSUPPORTED_FEATURE, "the driver of \"{}\" has no command buffers",
         recording().device().facts().name);
}

std::span<const Vertex> CommandBuffer::check_placement(const Placement& placement) {
  check_recording();
  if (placement.command_out && !recording().updatable)
    fail(wrong_state, "phCommand is given, but the command buffer was created without isUpdatable");
  const Vertex count = recording().dag.size();
  if (recording().in_order) {
    previous_ = count - 1;
    return {&previous_, count ? 1U : 0U};
  }
  const std::span after(placement.sync_points, placement.sync_point_count);
  for (const Vertex vertex : after)
    if (vertex >= count)
      fail(UR_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_EXP,
           "sync point {} is unknown; this command buffer's are below {}", vertex, count);
  return after;
}

std::vector<Ref<Event>>
CommandBuffer::hold_events(std::span<const ur_event_handle_t> events) const {
  std::vector<Ref<Event>> held;
  held.reserve(events.size());
  for (ur_event_handle_t handle : events) {
    check_wait(Event::from(handle), context());
    held.emplace_back(&Event::from(handle));
  }
  return held;
}

/// `complete` adds what is particular to the kind of command, and may refuse it. What it does last
/// need not be undoable.
template <class Kind, class Complete>
Node& CommandBuffer::add_node(const Kind& kind, ur_command_t type, const Placement& placement,
                              Complete complete) {
  Node& node = recording().add(kind, check_placement(placement));
  try {
    if (placement.event_count)
      node.need_extras().waits = hold_events({placement.events, placement.event_count});
    if (placement.event_out)
      node.need_extras().signal = make_ref<CommandEvent>(context(), type, recording().profiling);
    complete(node);
  } catch (...) {
    recording().truncate(node.vertex);
    throw;
  }
  if (placement.sync_point_out)
    *placement.sync_point_out = recording().dag.size() - 1;
  if (placement.event_out)
    *placement.event_out = recording().nodes.back().extras->signal->retain();
  if (placement.command_out)
    *placement.command_out = &node;
  return node;
}

Node& CommandBuffer::append(const Command& command, ur_command_t type, const Placement& placement) {
  const std::lock_guard lock(mutex_);
  return add_node(command, type, placement, [](Node&) {});
}

std::unique_lock<std::mutex> CommandBuffer::lock_own_memory() {
  if (!recording().temporaries || !recording().temporaries->is_shared)
    return {};
  return std::unique_lock(context().shared_memory_mutex());
}

Node& CommandBuffer::append_alloc(size_t size, const Placement& placement) {
  const std::lock_guard lock(mutex_);
  const std::unique_lock memory_lock = lock_own_memory();
  return add_node(Alloc{}, UR_COMMAND_ENQUEUE_USM_DEVICE_ALLOC_EXP, placement,
                  [&](Node& node) { recording().find_memory(node, size); });
}

Node& CommandBuffer::append_free(const void* memory, const Placement& placement) {
  const std::lock_guard lock(mutex_);
  const std::unique_lock memory_lock = lock_own_memory();
  return add_node(Free{}, UR_COMMAND_ENQUEUE_USM_FREE_EXP, placement,
                  [&](Node& node) { recording().give_back_memory(node, memory); });
}

Node& CommandBuffer::append_copy_of(CommandBuffer& source,
                                    const std::optional<Condition>& condition,
                                    const Placement& placement) {
  if (&source == this || &source.context() != &context() || &source.device() != &device())
    fail(UR_RESULT_ERROR_INVALID_COMMAND_BUFFER_EXP,
         "the child must be another command buffer of the same context and device");
  const std::scoped_lock lock(mutex_, source.mutex_);
  source.check_finalized("appended to another");
  if (const std::span runs = source.player_->native_graphs.runs(); !runs.empty())
    fail(UR_RESULT_ERROR_INVALID_COMMAND_BUFFER_EXP,
         "command {} of the child is the driver's own recording, which cannot be copied",
         runs.front().begin);
  if (const auto& own = source.recording().temporaries; own && !own->is_shared) {
    own->last_use = source.end_of_work();
    own->is_shared = source.takes_turns_ = true;
  }
  // Copies that have the same allocations take turns, as the submissions of one buffer do.
  const std::span given = check_placement(placement);
  std::vector<Vertex> after(given.begin(), given.end());
  source.recording().for_each_memory([&](const auto& memory) {
    if (const auto found = recording().borrowed.find(memory);
        found != recording().borrowed.end() && found->second)
      after.push_back(*found->second);
  });
  Placement in_turn = placement;
  in_turn.sync_point_count = after.size();
  in_turn.sync_points = after.data();
  const auto add = [&](const auto& head) -> Node& {
    return add_node(head, UR_COMMAND_ENQUEUE_COMMAND_BUFFER_EXP, in_turn,
                    [&](Node& node) { recording().add_body(node, source.recording()); });
  };
  const Vertex length = source.recording().dag.size();
  return condition ? add(Conditional{*condition, length}) : add(Child{length});
}

Node& CommandBuffer::append_launch(const Launch& launch,
                                   std::span<const ur_kernel_handle_t> alternatives,
                                   const Placement& placement) {
  const std::lock_guard lock(mutex_);
  Kernel& kernel = *launch.kernel;
  std::unique_lock arguments_lock(kernel.mutex(), std::defer_lock);
  if (launch.arguments == &kernel.arguments())
    arguments_lock.lock();
  return add_node(Command(launch), UR_COMMAND_KERNEL_LAUNCH, placement, [&](Node& node) {
    check_launch(launch, context(), recording().device_index);
    if (!alternatives.empty())
      node.need_extras().kernels.emplace_back(&kernel);
    for (ur_kernel_handle_t handle : alternatives) {
      Kernel& alternative = Kernel::from(handle);
      if (&alternative == &kernel)
        fail(UR_RESULT_ERROR_INVALID_VALUE, "phKernelAlternatives holds hKernel ({}) itself",
             kernel.name());
      alternative.check_context(context());
      // A fixed buffer keeps them too, for its copy in an updatable parent.
      node.extras->kernels.emplace_back(&alternative);
    }
  });
}

void CommandBuffer::append_native(const std::function<void()>& record, CommandBuffer* child,
                                  const Placement& placement) {
  const std::lock_guard lock(mutex_);
  check_native_support();
  const auto after = check_placement(placement);
  const auto run_callback = [&] {
    const Raised raised(in_callback_);
    record();
  };
  if (!child || !recording().device().facts().child_graphs) {
    player_->native_graphs.append_foreign(run_callback, after);
    if (placement.sync_point_out)
      *placement.sync_point_out = recording().dag.size() - 1;
  } else {
    if (child == this || &child->context() != &context() || &child->device() != &device())
      fail(UR_RESULT_ERROR_INVALID_COMMAND_BUFFER_EXP,
           "the child must be another command buffer of the same context and device");
    const std::lock_guard child_lock(child->mutex_);
    child->check_recording();
    run_callback();
    child->check_recording();
    add_node(Foreign{}, UR_COMMAND_ENQUEUE_NATIVE_EXP, placement, [&](Node&) {
      player_->native_graphs.adopt(child->player_->native_graphs, *child);
      child->given_away_ = true;
    });
  }
  lowering_ = URX_LOWERING_NATIVE;
}

ur_native_handle_t CommandBuffer::native_handle() {
  const std::lock_guard lock(mutex_);
  check_native_support();
  shape_.reset();
  if (!player_->executable()) {
    if (given_away_)
      check_recording();
    Graph& graph = player_->native_graphs.expose();
    lowering_ = URX_LOWERING_NATIVE;
    return graph.native_handle();
  }
  // The application's handle must stay that of the graph that runs.
  if (const auto compiler = std::exchange(player_->compiler, nullptr);
      compiler && !compiler->joins().empty())
    player_->executable()->outdate();
  const Plan plan = player_->plan();
  const auto fits = [this](const Node* node) { return recording().fits_graph(*node); };
  if (!(plan.operations.size() == 1 && plan.operations[0]->as<Native>()) &&
      !std::ranges::all_of(plan.operations, fits))
    fail(UR_RESULT_ERROR_UNSUPPORTED_FEATURE,
         "no single driver object holds this command buffer: it has a command with events, or one "
         "that the driver cannot record");
  refresh().detach_deferred_work();
  // A change may have left a buffer that is one graph by now with the steps that it had before.
  if (lowering_ != URX_LOWERING_NATIVE || !player_->executable()->whole_graph()) {
    player_->build(URX_LOWERING_NATIVE);
    lowering_ = URX_LOWERING_NATIVE;
  }
  return player_->executable()->whole_graph()->native_handle();
}

ur_native_handle_t CommandBuffer::native_executable() {
  if (!device().facts().executable_graphs)
    fail(UR_RESULT_ERROR_UNSUPPORTED_FEATURE,
         "on \"{}\", commands are not replayed through an executable graph of the driver's",
         device().facts().name);
  const std::lock_guard lock(mutex_);
  native_handle();
  return player_->executable()->whole_graph()->native_executable();
}

Ref<CommandBuffer> CommandBuffer::copy_with(const std::shared_ptr<void>& companion) {
  const std::lock_guard lock(mutex_);
  Ref<CommandBuffer> copy = make_ref<CommandBuffer>(context(), device(), description());
  Recording& target = copy->recording();
  target.add_copies(recording(), 0, recording().dag.size(), nullptr);
  // A command that waits for an event cannot be part of a driver's graph.
  for (Node& node : target.nodes)
    if (node.extras)
      std::erase_if(node.extras->waits, [](const Ref<Event>& event) {
        return event->resolve().get() == event.get() && event->status() == UR_EVENT_STATUS_COMPLETE;
      });
  target.companions = recording().companions;
  target.companions.insert(companion);
  recording().for_each_memory([&](const auto& memory) { target.borrowed.try_emplace(memory); });
  const std::unique_lock memory_lock = lock_own_memory();
  if (recording().temporaries)
    recording().temporaries->note_snapshot();
  return copy;
}

std::string CommandBuffer::export_graph(urx_graph_stage_t stage, urx_graph_format_t format) {
  const std::lock_guard lock(mutex_);
  if (stage == URX_GRAPH_STAGE_RECORDED)
    return export_recording(recording(), times_, format);
  check_finalized("optimized");
  player_->catch_up();
  return export_plan(recording(), player_->plan(), times_, format);
}

Ref<Event> CommandBuffer::renew_signal(const Node& command) {
  const std::lock_guard lock(mutex_);
  check_updatable();
  Node& node = recording().nodes[command.tail()];
  if (!node.extras || !node.extras->signal)
    fail(wrong_state, "the command was appended without phEvent, so it has no signal event");
  Ref<CommandEvent>& signal = node.extras->signal;
  signal = make_ref<CommandEvent>(context(), signal->type(), recording().profiling);
  return signal;
}

void CommandBuffer::replace_waits(Node& node, std::span<const ur_event_handle_t> events) {
  const std::lock_guard lock(mutex_);
  check_updatable();
  if (!node.extras || node.extras->waits.empty())
    fail(wrong_state, "the command was appended without wait events");
  std::vector<Ref<Event>>& waits = node.extras->waits;
  if (events.size() != waits.size())
    fail(UR_RESULT_ERROR_INVALID_EVENT_WAIT_LIST,
         "numEventsInWaitList is {}; the command was appended with {}", events.size(),
         waits.size());
  for (ur_event_handle_t handle : events)
    check_wait(Event::from(handle), context());
  for (size_t index = 0; index < waits.size(); ++index)
    waits[index] = &Event::from(events[index]);
}

} // namespace reprise
