// The native lowering: one driver graph, patched in place.
#include "hal/graph.hpp"

#include "adapters/stream/program/encoded_launch.hpp"
#include "adapters/stream/queue/graph_nodes.hpp"
#include "adapters/stream/queue/queue.hpp"

#include <algorithm>
#include <unordered_set>

namespace reprise::stream {
namespace {

Decision decision_for(uint64_t condition, const Condition& conditional) {
  return {condition, conditional.flag.position, conditional.holds(0)};
}

vendor::LaunchShape one_thread(vendor::Function function, void** parameters) {
  return {function, {1, 1, 1}, {1, 1, 1}, 0, parameters};
}

class StreamGraph final : public Graph {
public:
  StreamGraph(StreamContext& context, Device& device, bool updatable);
  ~StreamGraph() override;

  void add(const Command& command, std::span<const Slot> after, const LaunchState& state) override;
  void add_foreign(const std::function<void()>& record, std::span<const Slot> after) override;
  void begin_body(const Condition& conditional, std::span<const Slot> after) override;
  void end_body() override;
  void seal() override;
  void instantiate() override;
  bool patch(std::span<const Patch> patches) override;
  bool patch_command(Slot slot, const Command& command) override;
  bool patch_condition(Slot slot, const Condition& condition) override;
  void launch(Queue& queue, const Sync& sync) override;
  [[nodiscard]] bool serializes_launches() const override {
    return vendor::graph_traits.orders_launches;
  }
  ur_native_handle_t native_handle() override {
    exposed_ = true;
    return reinterpret_cast<ur_native_handle_t>(id_);
  }
  ur_native_handle_t native_executable() override {
    return reinterpret_cast<ur_native_handle_t>(executable_.get());
  }

private:
  /// What a slot is in the driver's graph, if that is one node that can be patched.
  enum class Shape : uint8_t { other, kernel, copy, memset };

  struct Recorded {
    vendor::Node node = nullptr;
    /// It runs a variant that waits for its predecessors by itself, and always will.
    bool dependent = false;
    Shape shape = Shape::other;
    bool disabled = false;
    bool followed = false;
    bool in_body = false;
  };

  struct Branch {
    Decision decision;
    vendor::Graph parent;
    bool repeats;
    /// The kernels that set the condition: before the node, and at the end of a loop's body.
    std::vector<Recorded> deciders;
  };

  void follow(std::span<const Slot> after);
  Recorded add_kernel(const vendor::LaunchShape& shape, bool dependent);
  Recorded add_launch(const Launch& launch, std::span<Kernel* const> kernels);
  Recorded add_transfer(const Transfer& transfer);
  Recorded add_fill(const Fill& fill);
  Recorded add_host(const Host& host);
  Recorded add_child(StreamGraph& child);
  Recorded add_join();
  /// Gives a sink that chains the launches of a built-in kernel, and keeps the last in `last`.
  BuiltinKernels::Sink chain_into(Recorded& last);
  void add_decider(Branch& branch);
  void set_kernel(const Recorded& target, const vendor::LaunchShape& shape);
  template <class Patcher, class Storer>
  bool set_node(const Recorded& target, Patcher patch_executable, Storer store_in_graph);
  bool update_bodies();
  void launch_with_care(Queue& queue, const Sync& sync);
  bool patch_transfer(const Recorded& target, const Command& command);
  bool patch_other(Slot slot, const Command& command);
  [[nodiscard]] bool is_running() const;
  [[nodiscard]] bool can_take(std::span<const Patch> patches) const;

  StreamContext& context_;
  uint32_t device_index_;
  DeviceState& state_;
  /// Loaded up front if a patch may need them, because loading code can wait for the device.
  const BuiltinKernels* builtins_;
  vendor::Graph id_ = nullptr;
  /// Where nodes go: the graph, or the innermost open body.
  vendor::Graph target_ = nullptr;
  /// Null once a parent has consumed the graph.
  Owned<vendor::Graph> owner_;
  Owned<vendor::Executable> executable_;
  bool exposed_ = false;
  /// It has a host function or a conditional, or a child that may.
  bool is_open_ended_ = false;
  vendor::Embedding embedding_ = vendor::Embedding::clone;
  /// Whether only an event can tell when the graph may be patched or destroyed.
  const bool needs_event_ =
      !vendor::defers_destruction || !vendor::graph_traits.patches_spare_launches;
  /// Kept only then. Launches end in the order they were made.
  Ref<Event> last_launch_;
  size_t patched_nodes_ = 0;

  std::vector<Recorded> recorded_;
  std::map<Slot, Branch> branches_;
  std::vector<Slot> open_branches_;
  /// The graph has changes in a body that the executable has not taken.
  bool bodies_changed_ = false;
  /// What the node being added waits for, and whether that is a single dependent kernel.
  std::vector<vendor::Node> after_;
  bool after_dependent_ = false;
};

StreamGraph::StreamGraph(StreamContext& context, Device& device, bool updatable)
    : context_(context), device_index_(context.index_of(device)), state_(context.state_of(device)),
      builtins_(updatable && vendor::has_idle_kernel ? &state_.builtins() : nullptr) {
  state_.bind();
  DRIVER_CALL(graph_create, &id_, 0);
  owner_.reset(target_ = id_);
}

StreamGraph::~StreamGraph() {
  if (!is_running())
    return;
  context_.destroy_after_work(std::move(executable_));
  context_.destroy_after_work(std::move(owner_));
}

bool StreamGraph::is_running() const {
  return last_launch_ && may_be_running(driver.event_query(StreamEvent::of(*last_launch_).id()));
}

void StreamGraph::follow(std::span<const Slot> after) {
  after_.clear();
  for (const Slot slot : after) {
    after_.push_back(recorded_[slot].node);
    recorded_[slot].followed = true;
  }
  after_dependent_ = after.size() == 1 && recorded_[after[0]].dependent;
}

void StreamGraph::add(const Command& command, std::span<const Slot> after,
                      const LaunchState& state) {
  follow(after);
  const bool is_idle = is_empty(command);
  Recorded added = match(
      command,
      [&](const Launch& launch) {
        return is_idle && !builtins_ ? add_join() : add_launch(launch, state.kernels);
      },
      [&](const OneOf<Copy, RectCopy> auto& copy) {
        return is_idle ? add_join() : add_transfer({context_, copy});
      },
      [&](const Fill& fill) { return add_fill(fill); },
      [&](const Host& host) { return add_host(host); },
      [&](const Native& native) { return add_child(static_cast<StreamGraph&>(*native.graph)); },
      [&](const Marker&) { return add_join(); },
      [](const Hint&) { return refuse_unrecordable<Recorded>(); });
  added.in_body = target_ != id_;
  is_open_ended_ |=
      std::holds_alternative<Host>(command) || std::holds_alternative<Native>(command);
  recorded_.push_back(added);
}

StreamGraph::Recorded StreamGraph::add_kernel(const vendor::LaunchShape& shape, bool dependent) {
  // NVIDIA does not document programmatic edges in a body.
  const bool programmatic = dependent && after_dependent_ && target_ == id_;
  const vendor::KernelNodeParameters parameters = vendor::describe_launch(shape);
  Recorded added{nullptr, dependent, Shape::kernel};
  DEVICE_CALL(state_, add_kernel_node, &added.node, target_, programmatic ? nullptr : after_.data(),
              programmatic ? 0 : after_.size(), &parameters);
  if (programmatic)
    vendor::add_programmatic_edge(id_, after_[0], added.node);
  return added;
}

StreamGraph::Recorded StreamGraph::add_launch(const Launch& launch,
                                              std::span<Kernel* const> kernels) {
  // Edges cannot change, so a node waits by itself only if all that it could become does.
  const bool dependent = (!builtins_ || builtins_->idle_is_dependent()) &&
                         std::ranges::all_of(kernels, [this](Kernel* kernel) {
                           return StreamKernel::of(*kernel).code(device_index_).is_dependent();
                         });
  if (launch.range.empty())
    return add_kernel(builtins_->idle(dependent), dependent);
  return add_kernel(EncodedLaunch(launch, state_, device_index_, dependent).shape(), dependent);
}

BuiltinKernels::Sink StreamGraph::chain_into(Recorded& last) {
  return [this, &last](const Entry& entry, vendor::LaunchShape shape) {
    shape.function = entry.dependent ? entry.dependent : entry.plain;
    const bool is_only = !last.node;
    last = add_kernel(shape, entry.dependent != nullptr);
    last.shape = is_only ? Shape::kernel : Shape::other;
    after_ = {last.node};
    after_dependent_ = last.dependent;
  };
}

StreamGraph::Recorded StreamGraph::add_transfer(const Transfer& transfer) {
  Recorded added{.shape = transfer.is_linear() ? Shape::copy : Shape::other};
  const auto bits = reinterpret_cast<uintptr_t>(transfer.to.start) |
                    reinterpret_cast<uintptr_t>(transfer.from.start) | transfer.region[0];
  // A kernel reaches another device's memory only with peer access, which a copy does not need.
  if (transfer.between_devices && transfer.is_linear() && bits % 16 == 0 &&
      vendor::prefers_builtin_kernels() &&
      vendor::describe_pointer(transfer.to.start).ordinal == state_.ordinal() &&
      vendor::describe_pointer(transfer.from.start).ordinal == state_.ordinal())
    state_.builtins().copy(transfer.to.start, transfer.from.start, transfer.region[0],
                           chain_into(added));
  else
    check(state_.call([&] {
      return vendor::add_copy_node(state_, &added.node, target_, after_, transfer.describe());
    }),
          "adding a copy node");
  return added;
}

StreamGraph::Recorded StreamGraph::add_fill(const Fill& fill) {
  Recorded added;
  if constexpr (vendor::has_memset_nodes) {
    const std::optional<Memset> memset = as_memset(fill);
    // A body's memset nodes cannot reach managed memory.
    if (memset && !vendor::prefers_builtin_kernels() && target_ == id_) {
      added.shape = Shape::memset;
      check(state_.call([&] {
        return vendor::add_memset_node(state_, &added.node, target_, after_, *memset);
      }),
            "adding a memset node");
      return added;
    }
  }
  state_.builtins().fill(StreamBuffer::address(fill.to), fill, chain_into(added));
  return added;
}

StreamGraph::Recorded StreamGraph::add_host(const Host& host) {
  Recorded added;
  const vendor::HostNodeParameters parameters{HostTickets::fire,
                                              context_.host_tickets().ticket_for(*host.call)};
  DEVICE_CALL(state_, add_host_node, &added.node, target_, after_.data(), after_.size(),
              &parameters);
  return added;
}

StreamGraph::Recorded StreamGraph::add_child(StreamGraph& child) {
  if (!child.owner_)
    fail(UR_RESULT_ERROR_INVALID_OPERATION,
         "a native command's memory nodes went into a graph that failed; record the buffer again");
  state_.bind();
  vendor::Node node = nullptr;
  if constexpr (vendor::has_child_nodes)
    node = vendor::add_child_graph(id_, after_, child.id_, child.embedding_);
  if (child.embedding_ == vendor::Embedding::move)
    std::ignore = child.owner_.release();
  return {node};
}

StreamGraph::Recorded StreamGraph::add_join() {
  Recorded added;
  DEVICE_CALL(state_, add_empty_node, &added.node, target_, after_.data(), after_.size());
  return added;
}

/// With no child buffer, the application adds nodes to this graph, and they are tied in afterwards.
void StreamGraph::add_foreign(const std::function<void()>& record, std::span<const Slot> after) {
  follow(after);
  const vendor::Node head = add_join().node;
  const std::vector<vendor::Node> ours = list_nodes(id_);
  record();
  const std::unordered_set<vendor::Node> known(ours.begin(), ours.end());
  after_ = list_nodes(id_);
  std::erase_if(after_, [&](vendor::Node node) { return known.contains(node); });
  for (const vendor::Node node : after_)
    DRIVER_CALL(add_edges, id_, &head, &node, 1);
  recorded_.push_back(after_.empty() ? Recorded{head} : add_join());
}

void StreamGraph::add_decider(Branch& branch) {
  void* parameter = &branch.decision;
  branch.deciders.push_back(add_kernel(one_thread(state_.decider(), &parameter), false));
  branch.deciders.back().in_body = target_ != id_;
}

void StreamGraph::begin_body(const Condition& conditional, std::span<const Slot> after) {
  if constexpr (vendor::has_conditional_nodes) {
    follow(after);
    // A first fill would load them, which waits for a loop that the caller may have to end.
    state_.builtins();
    state_.bind();
    const auto slot = static_cast<Slot>(recorded_.size());
    Branch& branch =
        branches_[slot] = {decision_for(vendor::create_condition(state_, target_), conditional),
                           target_, conditional.repeats()};
    add_decider(branch);
    const auto [node, body] = vendor::add_conditional_node(
        state_, target_, branch.deciders[0].node, branch.decision.condition, branch.repeats);
    recorded_.push_back({node});
    open_branches_.push_back(slot);
    target_ = body;
  }
}

void StreamGraph::end_body() {
  is_open_ended_ = true;
  Branch& branch = branches_.at(open_branches_.back());
  after_.clear();
  // Marking them also hides this body's ends from the body around it.
  for (Recorded& member : std::span(recorded_).subspan(open_branches_.back() + 1))
    if (!std::exchange(member.followed, true))
      after_.push_back(member.node);
  if (branch.repeats)
    add_decider(branch);
  else if (after_.empty())
    add_join();
  target_ = branch.parent;
  open_branches_.pop_back();
}

void StreamGraph::seal() {
  vendor::finish_graph(id_);
  if constexpr (vendor::has_child_nodes)
    if (exposed_)
      embedding_ = vendor::check_child_graph(id_);
}

void StreamGraph::instantiate() {
  if (executable_)
    return;
  state_.bind();
  vendor::Executable executable = nullptr;
  DRIVER_CALL(instantiate, &executable, id_, 0);
  Owned<vendor::Executable> owner(executable);
  // Otherwise the first submission pays for it.
  DRIVER_CALL(exec_upload, executable, state_.stream());
  executable_ = std::move(owner);
}

bool StreamGraph::can_take(std::span<const Patch> patches) const {
  const auto needs_idle_kernel = [this](const Patch& patch) {
    return patch.launch->range.empty() || recorded_[patch.slot].shape != Shape::kernel;
  };
  if (!builtins_ && std::ranges::any_of(patches, needs_idle_kernel))
    return false;
  // A large graph gets a larger budget, so that building it anew stays a small share of the cost.
  const vendor::GraphTraits& traits = vendor::graph_traits;
  if (patched_nodes_ + patches.size() > std::max(traits.patch_budget, 8 * recorded_.size()))
    return false;
  return traits.patches_spare_launches || !is_running();
}

bool StreamGraph::patch(std::span<const Patch> patches) {
  if (!can_take(patches))
    return false;
  patched_nodes_ += patches.size();
  for (const Patch& patch : patches) {
    const Recorded& target = recorded_[patch.slot];
    if (patch.launch->range.empty())
      set_kernel(target, builtins_->idle(target.dependent));
    else
      set_kernel(target,
                 EncodedLaunch(*patch.launch, state_, device_index_, target.dependent).shape());
  }
  return update_bodies();
}

/// A body changes only when the executable takes the whole graph, so a graph that has one must
/// learn of every patch.
template <class Patcher, class Storer>
bool StreamGraph::set_node(const Recorded& target, Patcher patch_executable,
                           Storer store_in_graph) {
  if (!target.in_body && !patch_executable())
    return false;
  bodies_changed_ |= target.in_body;
  if (branches_.empty())
    return true;
  state_.bind();
  return store_in_graph();
}

bool StreamGraph::update_bodies() {
  if constexpr (vendor::has_conditional_nodes)
    bodies_changed_ = bodies_changed_ && !vendor::update_executable(executable_.get(), id_);
  return !bodies_changed_;
}

inline void StreamGraph::set_kernel(const Recorded& target, const vendor::LaunchShape& shape) {
  const vendor::KernelNodeParameters parameters = vendor::describe_launch(shape);
  set_node(
      target,
      [&] {
        DEVICE_CALL(state_, exec_set_kernel, executable_.get(), target.node, &parameters);
        return true;
      },
      [&] {
        if constexpr (vendor::has_conditional_nodes)
          vendor::store_kernel_node(target.node, parameters);
        return true;
      });
}

bool StreamGraph::patch_transfer(const Recorded& target, const Command& command) {
  if constexpr (vendor::patches_transfers) {
    const auto* copy = std::get_if<Copy>(&command);
    const auto* fill = std::get_if<Fill>(&command);
    if (copy && target.shape == Shape::copy) {
      const vendor::Copy3D described = Transfer(context_, *copy).describe();
      return set_node(
          target,
          [&] {
            return vendor::patch_copy_node(state_, executable_.get(), target.node, described);
          },
          [&] { return vendor::store_copy_node(target.node, described); });
    }
    if (const auto memset = fill && target.shape == Shape::memset ? as_memset(*fill) : std::nullopt)
      return set_node(
          target,
          [&] {
            return vendor::patch_memset_node(state_, executable_.get(), target.node, *memset);
          },
          [&] { return vendor::store_memset_node(target.node, *memset); });
    if (fill && target.shape == Shape::kernel && fill->pattern.size() <= narrow_fill_pattern) {
      bool fits = true;
      builtins_->fill(StreamBuffer::address(fill->to), *fill,
                      [&](const Entry& entry, vendor::LaunchShape shape) {
                        shape.function = target.dependent ? entry.dependent : entry.plain;
                        if ((fits = shape.function != nullptr))
                          set_kernel(target, shape);
                      });
      return fits;
    }
  }
  return false;
}

bool StreamGraph::patch_command(Slot slot, const Command& command) {
  return patch_other(slot, command) && update_bodies();
}

bool StreamGraph::patch_condition(Slot slot, const Condition& condition) {
  Branch& branch = branches_.at(slot);
  branch.decision = decision_for(branch.decision.condition, condition);
  void* parameter = &branch.decision;
  for (const Recorded& decider : branch.deciders)
    set_kernel(decider, one_thread(state_.decider(), &parameter));
  return update_bodies();
}

bool StreamGraph::patch_other(Slot slot, const Command& command) {
  if constexpr (vendor::patches_transfers) {
    state_.bind();
    Recorded& target = recorded_[slot];
    const bool off = std::holds_alternative<Marker>(command) || is_empty(command);
    if (target.shape == Shape::other || (!off && !patch_transfer(target, command)))
      return false;
    if (target.shape != Shape::kernel)
      return std::exchange(target.disabled, off) == off ||
             (!target.in_body && vendor::enable_node(executable_.get(), target.node, !off));
    // A kernel may have programmatic edges, which only another kernel can keep.
    const vendor::LaunchShape idle = builtins_->idle(target.dependent);
    if (off && idle.function)
      set_kernel(target, idle);
    return idle.function != nullptr;
  }
  return false;
}

void StreamGraph::launch(Queue& queue, const Sync& sync) {
  if (is_open_ended_ | exposed_ | needs_event_)
    return launch_with_care(queue, sync);
  StreamQueue::of(queue).run(
      sync, [this](vendor::Stream stream) __attribute__((always_inline)) {
        DEVICE_CALL(state_, exec_launch, executable_.get(), stream);
      });
}

[[gnu::noinline]] void StreamGraph::launch_with_care(Queue& queue, const Sync& sync) {
  std::shared_lock<std::shared_mutex> open_ended;
  if (is_open_ended_ || exposed_)
    open_ended = StreamQueue::of(queue).progress().begin_open_ended_work();
  const auto work = [this](vendor::Stream stream) {
    DEVICE_CALL(state_, exec_launch, executable_.get(), stream);
  };
  if (!needs_event_)
    return StreamQueue::of(queue).run(sync, work);
  Ref<Event> end = sync.signal ? Ref<Event>(sync.signal)
                               : queue.new_event(UR_COMMAND_ENQUEUE_COMMAND_BUFFER_EXP);
  bool launched = false;
  try {
    StreamQueue::of(queue).run({sync.waits, end.get()}, [&](vendor::Stream stream) {
      work(stream);
      launched = true;
    });
  } catch (...) {
    // No event would show when the graph may be patched, launched again or destroyed.
    if (launched)
      queue.finish();
    throw;
  }
  last_launch_ = std::move(end);
}

} // namespace

/// What a graph cannot hold runs on a stream, between two graphs.
bool StreamContext::can_record(const Device& device, const Command& command) const {
  return match(
      command, [](const Launch& launch) { return !launch.is_special(); },
      [&](const OneOf<Copy, RectCopy> auto& copy) {
        return !vendor::stages_pageable_copies || is_empty(command) ||
               !Transfer(*this, copy).is_pageable();
      },
      [&](const Fill& fill) {
        return vendor::has_memset_nodes ||
               states_[index_of(device)].device().properties().builtin_kernels || !as_memset(fill);
      },
      [](const Native&) { return vendor::has_child_nodes; }, [](const Hint&) { return false; },
      [](const OneOf<Marker, Host> auto&) { return true; });
}

/// A body's copies reach only the device's own memory and pinned memory.
bool StreamContext::can_repeat(const Device& device, const Command& command) const {
  const auto reaches = [&](const Memory& memory) {
    const auto own = memory.buffer ? std::nullopt : allocations().find(memory.pointer());
    return memory.buffer ? devices().size() == 1
                         : own && (own->type == UR_USM_TYPE_HOST ||
                                   (own->type == UR_USM_TYPE_DEVICE && own->device == &device));
  };
  return match(
      command, [&](const Copy& copy) { return reaches(copy.to) && reaches(copy.from); },
      [&](const RectCopy& copy) { return reaches(copy.to.start) && reaches(copy.from.start); },
      [](const OneOf<Marker, Launch, Fill> auto&) { return true; },
      [](const OneOf<Hint, Native, Host> auto&) { return false; });
}

std::unique_ptr<Graph> StreamContext::create_graph(Device& device, bool updatable) {
  return std::make_unique<StreamGraph>(*this, device, updatable);
}

} // namespace reprise::stream
