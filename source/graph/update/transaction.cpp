#include "graph/update/transaction.hpp"

#include "runtime/program/launch_rules.hpp"

namespace reprise {
namespace {

template <class Entry>
std::span<const Entry> list_of(const Entry* entries, uint32_t count, std::string_view name) {
  if (count && !entries)
    fail(UR_RESULT_ERROR_INVALID_NULL_POINTER, "{} is null, but its count is {}", name, count);
  return {entries, count};
}

void swap_kernel(Node& node, Kernel& kernel) {
  if (!node.extras || std::ranges::count(node.extras->kernels, &kernel, &Ref<Kernel>::get) == 0)
    fail(UR_RESULT_ERROR_INVALID_VALUE,
         "hNewKernel is {}, which is neither the recorded kernel nor one of its alternatives",
         kernel.name());
  OwnedCommand& launch = *node.edit<OwnedCommand>();
  launch.set_kernel(kernel);
  launch.arguments().resize(kernel.parameter_count().value_or(launch.arguments().size()));
}

bool names_range(const Range& range, const LaunchUpdate& update) {
  return (update.newWorkDim != range.dimensions && update.newWorkDim != 0) ||
         update.pNewGlobalWorkOffset || update.pNewGlobalWorkSize || update.pNewLocalWorkSize;
}

void change_range(Range& range, const LaunchUpdate& update) {
  const size_t* offset = update.pNewGlobalWorkOffset;
  const size_t* global = update.pNewGlobalWorkSize;
  const size_t* local = update.pNewLocalWorkSize;
  if (update.newWorkDim != range.dimensions && (!offset || !global) && update.newWorkDim >= 1 &&
      update.newWorkDim <= 3)
    fail(UR_RESULT_ERROR_INVALID_VALUE,
         "newWorkDim is {}, and was {}; such a change needs a new global size and offset",
         update.newWorkDim, range.dimensions);
  if (!local && !global && range.has_local())
    local = range.local.data();
  range = make_range(update.newWorkDim, offset ? offset : range.offset.data(),
                     global ? global : range.global.data(), local);
}

/// Looks only at those `named`.
ArgumentMask differences(const Arguments& now, const Arguments& before, ArgumentMask named) {
  if (now.size() != before.size())
    return every_argument;
  ArgumentMask different = 0;
  for_each_argument(named, now.size(), [&](uint32_t index) {
    if (now[index] != before[index])
      different |= argument_bit(index);
  });
  return different;
}

} // namespace

inline void Transaction::change_arguments(Saved& saved, OwnedCommand& launch,
                                          const LaunchUpdate& update) {
  const Kernel& kernel = *launch.launch()->kernel;
  const auto set = [&](uint32_t index, const Argument& argument) {
    kernel.check_argument(index, argument);
    saved.named |= argument_bit(index);
    if (argument.kind == Argument::Kind::local || index >= launch.arguments().size())
      saved.need_recheck();
    launch.arguments().set(index, argument);
  };
  for (const auto& entry :
       list_of(update.pNewMemObjArgList, update.numNewMemObjArgs, "pNewMemObjArgList"))
    set(entry.argIndex, Argument::of_buffer(entry.hNewMemObjArg));
  static constexpr const void* null = nullptr;
  for (const auto& entry :
       list_of(update.pNewPointerArgList, update.numNewPointerArgs, "pNewPointerArgList"))
    set(entry.argIndex, Argument::of_pointer(entry.pNewPointerArg ? entry.pNewPointerArg : &null));
  for (const auto& entry :
       list_of(update.pNewValueArgList, update.numNewValueArgs, "pNewValueArgList"))
    set(entry.argIndex, entry.pNewValueArg ? Argument::of_value(entry.pNewValueArg, entry.argSize)
                                           : Argument::of_local(entry.argSize));
}

void Transaction::change_launches(std::span<const LaunchUpdate> batch) {
  for_each_update(batch, [this](const LaunchUpdate& update) { change_launch(update); });
}

Node& Transaction::node_of(ur_exp_command_buffer_command_handle_t handle) const {
  if (!handle)
    fail(UR_RESULT_ERROR_INVALID_NULL_HANDLE, "hCommand is null");
  if (Node::from(handle).owner != recording_.owner)
    fail(UR_RESULT_ERROR_INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP,
         "hCommand belongs to another command buffer");
  return recording_.nodes[Node::from(handle).vertex];
}

/// The entry is in use only once the caller has counted it.
inline Transaction::Saved& Transaction::add_saved(Node& node) {
  if (staged_ == saved_.size())
    saved_.emplace_back();
  Saved& saved = saved_[staged_];
  saved.node = &node;
  saved.named = 0;
  saved.recheck = saved.whole = false;
  return saved;
}

Node& Transaction::open(Node& node) {
  if (!is_open(node)) {
    Saved& saved = add_saved(node);
    saved.whole = true;
    node.save(saved.state);
    saved_at_[node.vertex] = ++staged_;
  }
  return node;
}

void Transaction::assign(Node& node, const OwnedCommand& command, bool enabled) {
  if (node.enabled == enabled && *node.as<OwnedCommand>() == command)
    return;
  open(node).edit<OwnedCommand>()->assign(*command);
  node.enabled = enabled;
}

std::span<Node* const> Transaction::users_of(const Memory& start, size_t size) {
  if (!index_)
    index_ = std::make_unique<UseIndex>(recording_);
  users_.clear();
  index_->find(start, size, users_);
  return users_;
}

inline void Transaction::change_launch(const LaunchUpdate& update) {
  Node& node = node_of(update.hCommand);
  OwnedCommand* command = node.edit<OwnedCommand>();
  const Launch* launch = command ? command->launch() : nullptr;
  if (!launch)
    fail(UR_RESULT_ERROR_INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP,
         "hCommand is not a kernel launch");
  uint32_t& entry = saved_at_[node.vertex];
  if (!entry) {
    add_saved(node).state.command.arguments() = command->arguments();
    entry = ++staged_;
  }
  Saved& saved = saved_[entry - 1];
  if (update.hNewKernel && update.hNewKernel != launch->kernel) {
    saved.named = every_argument;
    saved.need_recheck();
    swap_kernel(node, Kernel::from(update.hNewKernel));
  }
  if (names_range(launch->range, update)) {
    saved.need_recheck();
    change_range(command->range(), update);
  }
  change_arguments(saved, *command, update);
}

void Transaction::find_whole_change(Saved& saved) {
  const Node& node = *saved.node;
  if (node.matches(saved.state))
    return;
  const Launch *now = node.as<Launch>(), *was = saved.state.command.launch();
  if (!now || was->kernel != now->kernel)
    return changes_.push_back({&node, nullptr});
  const Altered altered{differences(*now->arguments, *was->arguments, every_argument),
                        was->range != now->range};
  changes_.push_back(
      {&node, was->arguments, node.enabled == saved.state.enabled ? altered : Altered{}});
}

/// Checks each staged launch as a whole, and lists those that differ from what they were.
void Transaction::find_changes() {
  changes_.clear();
  for (Saved& saved : std::span(saved_).first(staged_)) {
    if (saved.whole) {
      find_whole_change(saved);
      continue;
    }
    const Launch& launch = *saved.node->as<Launch>();
    const Arguments &arguments = *launch.arguments, &before = saved.state.command.arguments();
    const ArgumentMask different = differences(arguments, before, saved.named);
    if (!saved.recheck) {
      if (different)
        changes_.push_back({saved.node, &before, {different, false}});
      continue;
    }
    const bool swapped = launch.kernel != saved.kernel;
    const Altered altered = swapped ? Altered{} : Altered{different, launch.range != saved.range};
    if (!altered.arguments && !altered.shape)
      continue;
    check_launch(launch, *recording_.context, recording_.device_index);
    if (launch.is_special())
      check_options(launch, *recording_.context, recording_.device_index);
    for (uint32_t index = 0; swapped && index < arguments.size(); ++index)
      launch.kernel->check_argument(index, arguments[index]);
    changes_.push_back({saved.node, swapped ? nullptr : &before, altered});
  }
}

void Transaction::update_index() noexcept {
  try {
    for (Saved& saved : std::span(saved_).first(staged_)) {
      OwnedCommand& before = saved.state.command;
      index_->follow_change(*saved.node,
                            saved.whole ? *before : Launch{nullptr, &before.arguments()},
                            saved.state.condition);
    }
  } catch (const std::bad_alloc&) {
    index_.reset();
  }
}

void Transaction::undo() noexcept {
  for (Saved& saved : std::span(saved_).first(staged_)) {
    if (saved.whole) {
      saved.node->restore(saved.state);
      continue;
    }
    OwnedCommand& launch = *saved.node->edit<OwnedCommand>();
    launch.arguments() = saved.state.command.arguments(); // It has had room for these.
    if (saved.recheck) {
      launch.set_kernel(*saved.kernel);
      launch.range() = saved.range;
    }
  }
  // If this fails too, the next submission or update tries again before it does anything.
  try_quietly([this] { player_.repair(); });
}

void Transaction::forget() noexcept {
  for (Saved& saved : std::span(saved_).first(staged_)) {
    saved_at_[saved.node->vertex] = 0;
    if (saved.whole)
      saved.state.command.clear();
    else
      saved.state.command.arguments().clear();
  }
  staged_ = 0;
}

} // namespace reprise
