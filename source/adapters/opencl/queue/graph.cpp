// The native lowering: cl_khr_command_buffer, updated through mutable dispatch where that works.
// Revision 0.9.0 records launches, and copies and fills of buffers, and 0.9.4 those of pointers.
// Any other command runs between the driver's buffers.
#include "hal/graph.hpp"

#include "adapters/opencl/memory/buffer.hpp"
#include "adapters/opencl/program/kernel.hpp"
#include "adapters/opencl/queue/queue.hpp"
#include "base/cleanup.hpp"

namespace reprise::opencl {
namespace {

class ClGraph final : public Graph {
public:
  ClGraph(ClContext& context, Device& device, bool updatable);
  ClGraph(const ClGraph&) = delete;
  ClGraph& operator=(const ClGraph&) = delete;
  ~ClGraph() override { functions_.clReleaseCommandBufferKHR(id_); }

  void add(const Command& command, std::span<const Slot> after, const LaunchState& state) override;
  void add_foreign(const std::function<void()>& record, std::span<const Slot> after) override;
  void seal() override {
    recorded_.shrink_to_fit();
    CL_CALL(functions_.clFinalizeCommandBufferKHR, id_);
  }
  void instantiate() override {}
  bool patch(std::span<const Patch> patches) override;
  void launch(Queue& queue, const Sync& sync) override;
  [[nodiscard]] bool serializes_launches() const override { return false; }
  ur_native_handle_t native_handle() override { return to_native(id_); }

private:
  struct Recorded {
    khr::SyncPoint sync_point = 0;
    /// The rest is set for a launch, and is what no patch can change.
    uint8_t dimensions = 0;
    bool has_local = false;
    const Kernel* kernel = nullptr;
    khr::MutableCommand command = nullptr;
  };

  template <class Record, class... Operands>
  khr::SyncPoint record(void* function, Operands... operands);
  khr::SyncPoint barrier() {
    return record<khr::Barrier>(functions_.clCommandBarrierWithWaitListKHR);
  }
  Recorded record_launch(const Launch& launch, PreparedLaunch* prepared);
  khr::SyncPoint record_transfer(const Copy& copy);
  khr::SyncPoint record_transfer(const RectCopy& copy);
  khr::SyncPoint record_transfer(const Fill& fill);
  [[nodiscard]] bool pending() const {
    return last_ && read<cl_int>(clGetEventInfo, last_.get(), CL_EVENT_COMMAND_EXECUTION_STATUS) >
                        CL_COMPLETE;
  }
  cl_int enqueue(cl_command_queue queue, cl_uint count, const cl_event* waits, cl_event* event);

  ClContext& context_;
  const Extensions& functions_;
  Device& device_;
  uint32_t device_index_;
  const CommandBufferSupport& support_;
  bool mutable_;
  khr::CommandBuffer id_;
  std::vector<Recorded> recorded_;
  /// What the command being recorded waits for.
  std::vector<khr::SyncPoint> after_;

  Owned<cl_event> last_;
  /// For submissions to a queue whose properties the driver would refuse.
  Ref<Queue> detour_;

  std::vector<khr::DispatchConfig> configs_;
  std::vector<khr::DispatchArgument> arguments_;
  std::vector<const void*> config_pointers_;
  std::vector<cl_uint> config_types_;
};

ClGraph::ClGraph(ClContext& context, Device& device, bool updatable)
    : context_(context), functions_(context.extensions()), device_(device),
      device_index_(context.index_of(device)), support_(ClDevice::of(device).command_buffers()),
      mutable_(updatable && support_.mutable_launches) {
  const cl_bitfield flags = support_.resubmission_flag | (mutable_ ? khr::flag_mutable : 0);
  const std::array<cl_properties, 3> properties{khr::property_flags, flags, 0};
  cl_command_queue queue = context.recording_queue(device);
  id_ = CL_CREATE(functions_.clCreateCommandBufferKHR, 1U, &queue,
                  flags ? properties.data() : nullptr);
}

template <class Record, class... Operands>
khr::SyncPoint ClGraph::record(void* function, Operands... operands) {
  khr::SyncPoint point = 0;
  const auto count = static_cast<cl_uint>(after_.size());
  const khr::SyncPoint* after = count ? after_.data() : nullptr;
  check(support_.revision >= khr::command_properties_revision
            ? reinterpret_cast<typename Record::WithProperties>(function)(
                  id_, nullptr, nullptr, operands..., count, after, &point, nullptr)
            : reinterpret_cast<typename Record::Bare>(function)(id_, nullptr, operands..., count,
                                                                after, &point, nullptr),
        "recording into the driver's command buffer");
  return point;
}

ClGraph::Recorded ClGraph::record_launch(const Launch& launch, PreparedLaunch* prepared) {
  const Range& range = launch.range;
  const size_t* local = ClKernel::local_size(launch, device_index_);
  const std::array<cl_properties, 3> fields{khr::property_updatable_fields, khr::launch_fields, 0};
  Recorded recorded{0, static_cast<uint8_t>(range.dimensions), local != nullptr, launch.kernel};
  CL_CALL(functions_.clCommandNDRangeKernelKHR, id_, nullptr, mutable_ ? fields.data() : nullptr,
          ClKernel::ready(launch, prepared), range.dimensions, range.offset.data(),
          range.global.data(), local, after_.size(), after_.empty() ? nullptr : after_.data(),
          &recorded.sync_point, mutable_ ? &recorded.command : nullptr);
  return recorded;
}

khr::SyncPoint ClGraph::record_transfer(const Copy& copy) {
  if (!copy.to.buffer)
    return record<khr::CopySvm>(functions_.clCommandSVMMemcpyKHR, copy.to.pointer(),
                                copy.from.pointer(), copy.size);
  return record<khr::CopyBuffer>(functions_.clCommandCopyBufferKHR,
                                 ClBuffer::id_of(copy.from.buffer), ClBuffer::id_of(copy.to.buffer),
                                 copy.from.position, copy.to.position, copy.size);
}

khr::SyncPoint ClGraph::record_transfer(const Fill& fill) {
  if (!fill.to.buffer)
    return record<khr::FillSvm>(functions_.clCommandSVMMemFillKHR, fill.to.pointer(),
                                fill.pattern.data(), fill.pattern.size(), fill.width);
  return record<khr::FillBuffer>(functions_.clCommandFillBufferKHR, ClBuffer::id_of(fill.to.buffer),
                                 fill.pattern.data(), fill.pattern.size(), fill.to.position,
                                 fill.width);
}

khr::SyncPoint ClGraph::record_transfer(const RectCopy& copy) {
  const auto& [to, from, region] = copy;
  const Extent to_origin = origin_of(to), from_origin = origin_of(from);
  return record<khr::CopyBufferRect>(functions_.clCommandCopyBufferRectKHR, root_of(from),
                                     root_of(to), from_origin.data(), to_origin.data(),
                                     region.data(), from.row_pitch, from.slice_pitch, to.row_pitch,
                                     to.slice_pitch);
}

void ClGraph::add(const Command& command, std::span<const Slot> after, const LaunchState& state) {
  after_.clear();
  for (const Slot slot : after)
    after_.push_back(recorded_[slot].sync_point);
  if (is_empty(command))
    return recorded_.push_back({barrier()});
  recorded_.push_back(match(
      command, [&](const Launch& launch) { return record_launch(launch, state.prepared); },
      [&](const OneOf<Copy, RectCopy, Fill> auto& transfer) {
        return Recorded{record_transfer(transfer)};
      },
      [&](const Marker&) { return Recorded{barrier()}; },
      [](const OneOf<Hint, Native, Host> auto&) { return refuse_unrecordable<Recorded>(); }));
}

void ClGraph::add_foreign(const std::function<void()>& record, std::span<const Slot>) {
  // The application has none of our sync points, so its commands go between two full barriers.
  after_.clear();
  barrier();
  record();
  recorded_.push_back({barrier()});
}

bool ClGraph::patch(std::span<const Patch> patches) {
  // Drivers refuse to update a pending buffer, or let the update reach the submission in flight.
  if (!mutable_ || pending())
    return false;
  size_t argument_count = 0;
  for (const auto& [slot, launch, altered, prepared] : patches) {
    const Recorded& was = recorded_[slot];
    if (was.kernel != launch->kernel || was.dimensions != launch->range.dimensions ||
        launch->range.empty() || (was.has_local && !ClKernel::local_size(*launch, device_index_)))
      return false;
    argument_count += launch->arguments->size();
  }

  configs_.clear();
  arguments_.clear();
  arguments_.reserve(argument_count);
  for (const Patch& patch : patches) {
    const Launch& launch = *patch.launch;
    const auto collect = [&](bool pointers) {
      const size_t first = arguments_.size();
      for (uint32_t index = 0; index < launch.arguments->size(); ++index) {
        const DriverArgument argument = driver_form(
            ClKernel::of(*launch.kernel).as_declared(index, (*launch.arguments)[index]));
        if (argument.is_pointer == pointers)
          arguments_.push_back({index, argument.size, argument.value});
      }
      const auto count = static_cast<cl_uint>(arguments_.size() - first);
      return std::pair(count, count ? arguments_.data() + first : nullptr);
    };
    const auto [value_count, values] = collect(false);
    const auto [pointer_count, pointers] = collect(true);
    const size_t* local = ClKernel::local_size(launch, device_index_);
    recorded_[patch.slot].has_local = local != nullptr;
    configs_.push_back({recorded_[patch.slot].command, value_count, pointer_count, 0,
                        launch.range.dimensions, values, pointers, nullptr,
                        launch.range.offset.data(), launch.range.global.data(), local});
  }
  config_pointers_.clear();
  for (const khr::DispatchConfig& config : configs_)
    config_pointers_.push_back(&config);
  config_types_.assign(configs_.size(), khr::update_type_dispatch);
  const cl_int status = functions_.clUpdateMutableCommandsKHR(
      id_, configs_.size(), config_types_.data(), config_pointers_.data());
  if (status == CL_OUT_OF_RESOURCES || status == CL_OUT_OF_HOST_MEMORY)
    fail_call(status, "clUpdateMutableCommandsKHR");
  // The launches are known to be valid, so any other refusal is a limit of this driver's updates.
  return status == CL_SUCCESS;
}

cl_int ClGraph::enqueue(cl_command_queue queue, cl_uint count, const cl_event* waits,
                        cl_event* event) {
  cl_event done = last_.get();
  if (!support_.resubmission && pending())
    CL_CALL(clWaitForEvents, 1, &done);
  const cl_int status = functions_.clEnqueueCommandBufferKHR(1, &queue, id_, count, waits, &done);
  if (status != CL_SUCCESS)
    return status;
  last_.reset(done);
  if (!event)
    return CL_SUCCESS;
  *event = done;
  return clRetainEvent(done);
}

void ClGraph::launch(Queue& queue, const Sync& sync) {
  const auto submit_to = [&](ClQueue& target, const Sync& own) {
    target.enqueue(own, "clEnqueueCommandBufferKHR",
                   [&](auto... events) { return enqueue(target.id(), events...); });
  };
  if (ClQueue::of(queue).properties() == support_.queue_properties)
    return submit_to(ClQueue::of(queue), sync);

  if (!detour_)
    detour_ = context_.create_queue(device_, support_.queue_properties);
  const Ref<Event> start = queue.new_event(UR_COMMAND_EVENTS_WAIT);
  const Ref<Event> end = detour_->new_event(UR_COMMAND_EVENTS_WAIT);
  const std::array events{start.get(), end.get()};
  queue.submit(Marker{}, {sync.waits, start.get()});
  submit_to(ClQueue::of(*detour_), {{&events[0], 1}, end.get()});
  undo_on_failure(
      [&] {
        queue.submit(Marker{}, {{&events[1], 1}, sync.signal});
      },
      [&] { detour_->finish(); });
}

} // namespace

std::unique_ptr<Graph> ClContext::create_graph(Device& device, bool updatable) {
  return std::make_unique<ClGraph>(*this, device, updatable);
}

bool ClContext::can_record(const Device& device, const Command& command) const {
  const bool svm = ClDevice::of(device).command_buffers().svm_commands;
  return match(
      command,
      [&](const Copy& copy) {
        return copy.to.buffer ? copy.from.buffer != nullptr : svm && !copy.from.buffer;
      },
      [](const RectCopy& copy) { return copy.to.start.buffer && copy.from.start.buffer; },
      [&](const Fill& fill) { return is_plain(fill) && (fill.to.buffer || svm); },
      [&](const Launch& launch) {
        return !quirks_.command_buffers_corrupt_samplers || !launch.kernel->takes_sampler;
      },
      [](const Marker&) { return true; },
      [](const OneOf<Hint, Native, Host> auto&) { return false; });
}

} // namespace reprise::opencl
