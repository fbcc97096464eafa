// Kernel launches, on a queue and in a command buffer.
#include "generated/api.hpp"

#include "api/chain.hpp"
#include "graph/buffer/command_buffer.hpp"
#include "hal/launcher.hpp"
#include "runtime/program/launch_rules.hpp"
#include "runtime/queue/enqueue.hpp"

namespace reprise {
namespace {

using ListedArgument = ur_exp_kernel_arg_properties_t;

constexpr Sync no_sync;

LaunchOptions options_from(const ur_kernel_launch_ext_properties_t& properties,
                           const DeviceFacts& device, ur_result_t code) {
  LaunchOptions options{(properties.flags & UR_KERNEL_LAUNCH_FLAG_COOPERATIVE) != 0};
  if (const auto* cluster = find_in_chain<ur_kernel_launch_cluster_property_t>(
          properties.pNext, UR_STRUCTURE_TYPE_KERNEL_LAUNCH_CLUSTER_PROPERTY))
    options.cluster = std::to_array(cluster->clusterDim);
  if (const auto* memory = find_in_chain<ur_kernel_launch_workgroup_property_t>(
          properties.pNext, UR_STRUCTURE_TYPE_KERNEL_LAUNCH_WORKGROUP_PROPERTY))
    options.work_group_memory = memory->workgroup_mem_size;
  require(device, properties.flags & UR_KERNEL_LAUNCH_FLAG_OPPORTUNISTIC_QUEUE_SERIALIZE,
          UR_KERNEL_LAUNCH_PROPERTIES_FLAG_OPPORTUNISTIC_QUEUE_SERIALIZE, code);
  return options;
}

[[gnu::always_inline]] inline void give_value(Launcher& launcher, uint32_t index, const void* value,
                                              size_t size) {
  if (!value)
    fail(UR_RESULT_ERROR_INVALID_NULL_POINTER, "argument {} of kernel {} is a value at null", index,
         launcher.kernel().name());
  launcher.give(index, Argument::of_value(value, size));
}

void give_local(Launcher& launcher, uint32_t index, size_t size) {
  if (launcher.kernel().takes_scratch_at(index))
    launcher.options().work_group_memory = size;
  else
    launcher.give_local(index, size);
}

void give_sampler(Launcher& launcher, uint32_t index, ur_sampler_handle_t sampler) {
  if (!sampler)
    fail(UR_RESULT_ERROR_INVALID_NULL_HANDLE, "argument {} of kernel {} is a null sampler", index,
         launcher.kernel().name());
  launcher.give(index, sampler_argument(launcher.kernel(), sampler));
}

[[noreturn]] void refuse_kind(uint32_t index, int kind) {
  fail(UR_RESULT_ERROR_INVALID_ENUMERATION, "argument {} is of kind {}, which is unknown", index,
       kind);
}

[[gnu::always_inline]] inline void give(Launcher& launcher, uint32_t index,
                                        const ListedArgument& entry) {
  if (entry.type == UR_EXP_KERNEL_ARG_TYPE_POINTER)
    launcher.give(index, Argument::of_pointer(&entry.value.pointer));
  else if (entry.type == UR_EXP_KERNEL_ARG_TYPE_VALUE)
    give_value(launcher, index, entry.value.value, entry.size);
  else if (entry.type == UR_EXP_KERNEL_ARG_TYPE_MEM_OBJ)
    launcher.give_buffer(index, static_cast<Buffer*>(entry.value.memObjTuple.hMem),
                         entry.value.memObjTuple.flags == UR_MEM_FLAG_READ_ONLY);
  else if (entry.type == UR_EXP_KERNEL_ARG_TYPE_LOCAL)
    give_local(launcher, index, entry.size);
  else if (entry.type == UR_EXP_KERNEL_ARG_TYPE_SAMPLER)
    give_sampler(launcher, index, entry.value.sampler);
  else
    refuse_kind(index, entry.type);
}

[[gnu::always_inline]] inline void give(Launcher& launcher, uint32_t index,
                                        const urx_kernel_arg_t& entry) {
  if (entry.kind == URX_KERNEL_ARG_KIND_POINTER)
    launcher.give(index, Argument::of_pointer(&entry.data.pointer));
  else if (entry.kind == URX_KERNEL_ARG_KIND_VALUE)
    give_value(launcher, index, entry.data.pValue, entry.size);
  else if (entry.kind == URX_KERNEL_ARG_KIND_BUFFER)
    launcher.give_buffer(index, static_cast<Buffer*>(entry.data.hMem), false);
  else if (entry.kind == URX_KERNEL_ARG_KIND_LOCAL)
    give_local(launcher, index, entry.size);
  else if (entry.kind == URX_KERNEL_ARG_KIND_SAMPLER)
    give_sampler(launcher, index, entry.data.hSampler);
  else
    refuse_kind(index, entry.kind);
}

[[gnu::noinline]] void give_in_any_order(Launcher& launcher, std::span<const ListedArgument> list) {
  for (const ListedArgument& entry : list)
    give(launcher, entry.index, entry);
}

template <class Entry>
[[gnu::noinline]] bool give_rest(Launcher& launcher, std::span<const Entry> list,
                                 uint32_t position) {
  for (const Entry& entry : list.subspan(position)) {
    if constexpr (std::is_same_v<Entry, ListedArgument>)
      if (entry.index != position) [[unlikely]] {
        give_in_any_order(launcher, list.subspan(position));
        return false;
      }
    give(launcher, position++, entry);
  }
  launcher.find_words();
  return list.size() >= launcher.argument_count();
}

/// Passes a pointer or a value to `take`. Gives false for any other entry.
struct ReadWord {
  [[gnu::always_inline]] bool operator()(const ListedArgument& entry, uint32_t position,
                                         const auto& take) const {
    if (entry.index != position)
      return false;
    if (entry.type == UR_EXP_KERNEL_ARG_TYPE_POINTER)
      return take(Argument::of_pointer(&entry.value.pointer));
    return entry.type == UR_EXP_KERNEL_ARG_TYPE_VALUE && entry.value.value &&
           take(Argument::of_value(entry.value.value, entry.size));
  }
  [[gnu::always_inline]] bool operator()(const urx_kernel_arg_t& entry, uint32_t /*position*/,
                                         const auto& take) const {
    if (entry.kind == URX_KERNEL_ARG_KIND_POINTER)
      return take(Argument::of_pointer(&entry.data.pointer));
    return entry.kind == URX_KERNEL_ARG_KIND_VALUE && entry.data.pValue &&
           take(Argument::of_value(entry.data.pValue, entry.size));
  }
};

/// True if the list plainly has every argument.
template <class Entry>
[[gnu::always_inline]] inline bool give_all(Launcher& launcher, std::span<const Entry> list) {
  const uint32_t given = launcher.give_words(list, ReadWord());
  return (given == list.size() && given == launcher.argument_count()) ||
         give_rest(launcher, list, given);
}

/// SYCL leaves out local memory of no bytes, and whatever a command group does not set.
void fill_gaps(Launcher::Lease& launcher, std::span<const ListedArgument> list, bool is_eager) {
  const auto has_gaps = [&] {
    launcher->clear_marks();
    for (const ListedArgument& entry : list)
      launcher->mark_given(entry.index);
    return launcher->lacks_marks();
  };
  if (!has_gaps())
    return;
  const Range range = launcher->launch().range;
  const LaunchOptions options = launcher->options();
  if (launcher.wait_for_first()) {
    launcher->set_range(range.dimensions, range.offset.data(), range.global.data(),
                        range.has_local() ? range.local.data() : nullptr);
    launcher->options() = options;
    give_in_any_order(*launcher, list);
    has_gaps();
  }
  launcher->complete(is_eager);
}

Kernel& kernel_of(const urx_launch_t& launch) {
  if (!launch.hKernel)
    fail(UR_RESULT_ERROR_INVALID_NULL_HANDLE, "pLaunch->hKernel is null");
  return Kernel::from(launch.hKernel);
}

[[gnu::always_inline]] inline void load(Launcher& launcher, const urx_launch_t& launch) {
  if (!launch.pArgs && launch.numArgs != 0)
    fail(UR_RESULT_ERROR_INVALID_NULL_POINTER,
         "pLaunch->pArgs is null, but numArgs is {}; it must be 0", launch.numArgs);
  const bool has_local = launch.localSize[0] != 0 ||
                         (launch.workDim > 1 && launch.localSize[1] != 0) ||
                         (launch.workDim > 2 && launch.localSize[2] != 0);
  launcher.set_range(launch.workDim, launch.globalOffset, launch.globalSize,
                     has_local ? launch.localSize : nullptr);
  launcher.options() = {launch.isCooperative != 0, std::to_array(launch.clusterDim),
                        launch.workGroupMemory};
  if (give_all(launcher, std::span(launch.pArgs, launch.numArgs))) [[likely]]
    return;
  if (launcher.kernel().parameter_count())
    fail(UR_RESULT_ERROR_INVALID_KERNEL_ARGS, "numArgs is {}; kernel {} takes {} arguments",
         launch.numArgs, launcher.kernel().name(), launcher.argument_count());
  launcher.keep_only(launch.numArgs);
}

/// Whether a launch needs no event, no wait, and no look at its buffers.
bool stands_alone(const Queue& queue, const Ordering& ordering) {
  return ordering.count == 0 && !ordering.event_out && !queue.context().has_several_devices();
}

[[gnu::always_inline]] inline void submit(Queue& queue, Launcher& launcher, const Sync& sync) {
  if (launcher.launch().range.empty()) [[unlikely]]
    return queue.submit(Marker{}, sync);
  queue.submit_or_defer(
      sync, [&launcher, &queue](const Sync& order) { launcher.submit(queue, order); },
      [&launcher] { return defer(launcher.launch()); });
}

[[gnu::noinline]] void run_in_order(Queue& queue, Launcher& launcher, const Ordering& ordering) {
  BufferUses uses(queue);
  if (queue.context().has_several_devices())
    uses.add(launcher.launch(), launcher.read_only());
  enqueue_with(&queue, UR_COMMAND_KERNEL_LAUNCH, ordering, uses,
               [&](Queue&, const Sync& sync) { submit(queue, launcher, sync); });
}

[[gnu::always_inline]] inline void enqueue(Queue& queue, Launcher& launcher,
                                           const Ordering& ordering) {
  constexpr ur_command_t type = UR_COMMAND_KERNEL_LAUNCH;
  // The rare cases get copies of `ordering`, so that it can stay in registers.
  if (queue.may_capture(ordering.count != 0) &&
      is_captured(queue, type, launcher.launch(), Ordering(ordering)))
    return;
  launcher.check(queue.context(), queue.device_index());
  if (queue.is_due_an_offer() &&
      queue.offer(launcher.launch(), type, Ordering(ordering),
                  [&](const Sync& sync) { submit(queue, launcher, sync); })) [[unlikely]]
    return;
  stands_alone(queue, ordering) ? submit(queue, launcher, no_sync)
                                : run_in_order(queue, launcher, Ordering(ordering));
}

/// The kernel's own arguments may change at any time but under its mutex, which comes after the
/// queue's lock.
void submit_with_own_arguments(Queue& queue, const Command& command, const Sync& sync) {
  const Launch& launch = *std::get_if<Launch>(&command);
  const auto lock_and_check = [&] {
    std::unique_lock lock(launch.kernel->mutex());
    check_launch(launch, queue.context(), queue.device_index());
    return lock;
  };
  queue.submit_or_defer(
      sync,
      [&](const Sync& order) {
        const std::unique_lock lock = lock_and_check();
        queue.encode(command, order);
      },
      [&] {
        const std::unique_lock lock = lock_and_check();
        return defer(command);
      });
}

void run_with_own_arguments(Queue& queue, const Command& command, const Ordering& ordering) {
  if (stands_alone(queue, ordering))
    return submit_with_own_arguments(queue, command, {});
  BufferUses uses(queue);
  // Keeps the buffers that `uses` names.
  std::unique_ptr<OwnedCommand> kept;
  if (queue.context().has_several_devices()) {
    Kernel& kernel = *std::get<Launch>(command).kernel;
    const std::lock_guard lock(kernel.mutex());
    kept = std::make_unique<OwnedCommand>(command);
    uses.add(**kept, kernel.read_only_arguments());
  }
  enqueue_with(&queue, UR_COMMAND_KERNEL_LAUNCH, ordering, uses,
               [&](Queue&, const Sync& sync) { submit_with_own_arguments(queue, command, sync); });
}

void suggest_group(Kernel& kernel, const Queue& queue, const Range& range, size_t* local) {
  const Device& device = queue.device();
  const Extent group =
      choose_group(range.global, usual_group_size,
                   kernel.limits(kernel.program().context().index_of(device)), device.facts());
  std::copy_n(group.begin(), range.dimensions, local);
}

} // namespace

using Handle = ur_exp_command_buffer_handle_t;
using CommandHandle = ur_exp_command_buffer_command_handle_t;
using SyncPoint = ur_exp_command_buffer_sync_point_t;

void api::urEnqueueKernelLaunch2(ur_queue_handle_t handle, ur_kernel_handle_t kernel_handle,
                                 uint32_t dimensions, const size_t* offset, const size_t* global,
                                 const size_t* local,
                                 const ur_kernel_launch_ext_properties_t* properties,
                                 uint32_t count, const ur_event_handle_t* waits,
                                 ur_event_handle_t* event) {
  Queue& queue = Queue::from(handle);
  Kernel& kernel = Kernel::from(kernel_handle);
  LaunchOptions options;
  if (properties)
    options =
        options_from(*properties, queue.device().facts(), UR_RESULT_ERROR_UNSUPPORTED_FEATURE);
  const Command launch =
      Launch{&kernel, &kernel.arguments(), make_range(dimensions, offset, global, local), &options};
  if (properties)
    check_options(std::get<Launch>(launch), queue.context(), queue.device_index());
  if (options.work_group_memory == 0)
    options.work_group_memory = kernel.scratch_size().load(std::memory_order_relaxed);
  const Ordering ordering{count, waits, event};
  if (!is_captured(queue, UR_COMMAND_KERNEL_LAUNCH, launch, ordering) &&
      !is_watched(queue, UR_COMMAND_KERNEL_LAUNCH, launch, ordering,
                  [&](const Sync& sync) { submit_with_own_arguments(queue, launch, sync); }))
    run_with_own_arguments(queue, launch, ordering);
}

void api::urEnqueueKernelLaunchWithArgsExp(ur_queue_handle_t handle, ur_kernel_handle_t kernel,
                                           uint32_t dimensions, const size_t* offset,
                                           const size_t* global, const size_t* local,
                                           uint32_t argument_count, const ListedArgument* arguments,
                                           const ur_kernel_launch_ext_properties_t* properties,
                                           uint32_t count, const ur_event_handle_t* waits,
                                           ur_event_handle_t* event) {
  Queue& queue = Queue::from(handle);
  Launcher::Lease launcher(Kernel::from(kernel));
  launcher->set_range(dimensions, offset, global, local);
  launcher->options() = {};
  if (properties) [[unlikely]] {
    constexpr ur_result_t code = UR_RESULT_ERROR_INVALID_OPERATION;
    launcher->options() = options_from(*properties, queue.device().facts(), code);
    check_options(launcher->launch(), queue.context(), queue.device_index(), code);
  }
  if (const std::span list(arguments, argument_count); !give_all(*launcher, list)) [[unlikely]]
    fill_gaps(launcher, list, !queue.capture({waits, count}));
  enqueue(queue, *launcher, {count, waits, event});
}

void api::urxEnqueueKernelLaunch(ur_queue_handle_t handle, const urx_launch_t* launch,
                                 uint32_t count, const ur_event_handle_t* waits,
                                 ur_event_handle_t* event) {
  Queue& queue = Queue::from(handle);
  const Launcher::Lease launcher(kernel_of(*launch));
  load(*launcher, *launch);
  if (launcher->options().asks_anything()) [[unlikely]]
    check_options(launcher->launch(), queue.context(), queue.device_index());
  enqueue(queue, *launcher, {count, waits, event});
}

void api::urCommandBufferAppendKernelLaunchExp(
    Handle handle, ur_kernel_handle_t kernel_handle, uint32_t dimensions, const size_t* offset,
    const size_t* global, const size_t* local, uint32_t alternative_count,
    ur_kernel_handle_t* alternatives, uint32_t after_count, const SyncPoint* after, uint32_t count,
    const ur_event_handle_t* waits, SyncPoint* sync_point, ur_event_handle_t* event,
    CommandHandle* command) {
  Kernel& kernel = Kernel::from(kernel_handle);
  const LaunchOptions options{.work_group_memory = kernel.scratch_size()};
  CommandBuffer::from(handle).append_launch(
      {&kernel, &kernel.arguments(), make_range(dimensions, offset, global, local), &options},
      {alternatives, alternative_count},
      {after_count, after, count, waits, sync_point, event, command});
}

void api::urCommandBufferAppendKernelLaunchWithArgsExp(
    Handle handle, ur_kernel_handle_t kernel, uint32_t dimensions, const size_t* offset,
    const size_t* global, const size_t* local, uint32_t argument_count,
    const ListedArgument* arguments, uint32_t alternative_count, ur_kernel_handle_t* alternatives,
    uint32_t after_count, const SyncPoint* after, uint32_t count, const ur_event_handle_t* waits,
    SyncPoint* sync_point, ur_event_handle_t* event, CommandHandle* command) {
  Launcher::Lease launcher(Kernel::from(kernel));
  launcher->set_range(dimensions, offset, global, local);
  launcher->options() = {};
  if (const std::span list(arguments, argument_count); !give_all(*launcher, list)) [[unlikely]]
    fill_gaps(launcher, list, false);
  CommandBuffer::from(handle).append_launch(
      launcher->launch(), {alternatives, alternative_count},
      {after_count, after, count, waits, sync_point, event, command});
}

void api::urxCommandBufferAppendKernelLaunch(Handle handle, const urx_launch_t* launch,
                                             uint32_t alternative_count,
                                             ur_kernel_handle_t* alternatives, uint32_t after_count,
                                             const SyncPoint* after, uint32_t count,
                                             const ur_event_handle_t* waits, SyncPoint* sync_point,
                                             ur_event_handle_t* event, CommandHandle* command) {
  CommandBuffer& buffer = CommandBuffer::from(handle);
  const Launcher::Lease launcher(kernel_of(*launch));
  load(*launcher, *launch);
  if (launcher->options().asks_anything()) [[unlikely]]
    check_options(launcher->launch(), buffer.context(), buffer.context().index_of(buffer.device()));
  buffer.append_launch(launcher->launch(), {alternatives, alternative_count},
                       {after_count, after, count, waits, sync_point, event, command});
}

void api::urKernelGetSuggestedLocalWorkSize(ur_kernel_handle_t kernel, ur_queue_handle_t queue,
                                            uint32_t dimensions, const size_t* offset,
                                            const size_t* global, size_t* local) {
  suggest_group(Kernel::from(kernel), Queue::from(queue),
                make_range(dimensions, offset, global, nullptr), local);
}

void api::urKernelGetSuggestedLocalWorkSizeWithArgs(
    ur_kernel_handle_t kernel, ur_queue_handle_t queue, uint32_t dimensions, const size_t* offset,
    const size_t* global, uint32_t argument_count, const ListedArgument* arguments, size_t* local) {
  const Range range = make_range(dimensions, offset, global, nullptr);
  // The arguments are checked, but have no say: a launch's local memory is the same for any group.
  const Launcher::Lease launcher(Kernel::from(kernel));
  give_all(*launcher, std::span(arguments, argument_count));
  suggest_group(Kernel::from(kernel), Queue::from(queue), range, local);
}

} // namespace reprise
