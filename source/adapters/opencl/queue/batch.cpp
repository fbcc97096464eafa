// A run of launches that one of the driver's threads can execute by itself.
//
// Intel's CPU driver spends more on handing a small kernel between threads than on running it. A
// queue with cl_intel_exec_by_local_thread runs a launch inside the call that enqueues it. So a
// submission is one native kernel, in which a driver thread makes those calls, and the host is
// free. Its work-groups then run in turn, so a launch whose groups may wait for each other is left
// to the driver.
#include "adapters/opencl/memory/buffer.hpp"
#include "adapters/opencl/program/kernel.hpp"
#include "adapters/opencl/queue/batch_tuner.hpp"
#include "adapters/opencl/queue/queue.hpp"
#include "hal/graph.hpp"
#include "runtime/exit.hpp"
#include "runtime/sync/retire_list.hpp"

#include <deque>

namespace reprise::opencl {
namespace {

using Clock = std::chrono::steady_clock;

/// A launch as a driver thread needs it. It holds no object of the core, whose release may wait.
struct Item {
  Owned<cl_kernel> kernel;
  Range range;
  /// A kernel does not keep its arguments alive.
  std::vector<Owned<cl_mem>> buffers;
};

/// What submissions share. They run one after another, and may outlive the batch.
struct Shared : PendingRuns {
  /// How many native kernels may still touch it.
  std::atomic<uint32_t> jobs{0};
  Owned<cl_command_queue> local_queue;
  std::shared_ptr<Outcome> failures;
  BatchTuner tuner;
  Clock::time_point started;
  /// The host may touch these only while no run is pending.
  std::vector<Item> items;
  /// Changes made meanwhile. A run applies those that were made before it was submitted.
  std::mutex log_mutex;
  std::deque<std::pair<Graph::Slot, Item>> log;
  uint64_t logged = 0;

  void apply_log(uint64_t end) {
    const std::lock_guard lock(log_mutex);
    for (; logged - log.size() < end; log.pop_front())
      items[log.front().first] = std::move(log.front().second);
  }
};

/// A native kernel's argument. It owns nothing: the driver keeps it where a leak checker cannot
/// look, and an exit may come before it runs.
struct Job {
  enum Purpose : uint8_t { run, timed_run, start_clock, stop_clock };
  Purpose purpose;
  /// The items to run.
  Graph::Slot begin = 0, end = 0;
  /// What a time that it takes is the time of.
  bool one_thread = true;
  Shared* shared = nullptr;
  uint64_t log_end = 0;
  size_t launches = 0;

  [[nodiscard]] bool runs() const { return begin != end; }
};

void CL_CALLBACK run_batch_job(void* argument) {
  const BackgroundWork background;
  if (is_driver_ending())
    return;
  const Job& job = *static_cast<Job*>(argument);
  Shared& shared = *job.shared;
  if (job.purpose == Job::timed_run || job.purpose == Job::start_clock)
    shared.started = Clock::now();
  if (job.runs()) {
    shared.apply_log(job.log_end);
    shared.failures->guard([&] {
      for (Graph::Slot slot = job.begin; slot < job.end && !is_driver_ending(); ++slot)
        if (const auto& [kernel, range, buffers] = shared.items[slot]; !range.empty())
          CL_CALL(clEnqueueNDRangeKernel, shared.local_queue.get(), kernel.get(), range.dimensions,
                  range.offset.data(), range.global.data(), range.local.data(), 0, nullptr,
                  nullptr);
    });
    --shared.count;
  }
  if (job.purpose == Job::timed_run || job.purpose == Job::stop_clock)
    shared.tuner.note(job.one_thread, (Clock::now() - shared.started) / job.launches);
  --shared.jobs;
}

/// With no local size, the driver may make a group of each work-item.
uint64_t groups_of(const Range& range) {
  uint64_t groups = 1;
  for (uint32_t axis = 0; axis < range.dimensions; ++axis)
    if (const size_t items = range.global[axis])
      groups *=
          std::min<uint64_t>((items - 1) / std::max<size_t>(range.local[axis], 1) + 1, 1 << 20);
  return range.empty() ? 0 : groups;
}

bool needs_all_threads(const Launch& launch) {
  return groups_of(launch.range) > 1 &&
         launch.kernel->program().groups_may_wait(launch.kernel->name());
}

class ClBatch final : public Graph {
public:
  ClBatch(ClContext& context, Device& device) : context_(context), device_(device) {
    shared_->failures = context.late_failures();
  }
  ~ClBatch() override {
    if (shared_->jobs == 0)
      return;
    shared_->add_reference();
    retired_->retire_handle([shared = shared_.get()] { shared->drop_reference(); });
  }

  void add(const Command& command, std::span<const Slot>, const LaunchState& state) override {
    launches_.push_back(&std::get<Launch>(command));
    prepared_.push_back(state.prepared);
    is_apart_.push_back(false);
    place(launches_.size() - 1);
  }
  void add_foreign(const std::function<void()>&, std::span<const Slot>) override {
    fail(UR_RESULT_ERROR_UNSUPPORTED_FEATURE, "a batch holds only launches");
  }
  void seal() override {
    launches_.shrink_to_fit();
    prepared_.shrink_to_fit();
  }
  void instantiate() override { is_stale_.assign(launches_.size(), true); }
  bool patch(std::span<const Patch> patches) override;
  void launch(Queue& queue, const Sync& sync) override;
  [[nodiscard]] bool serializes_launches() const override { return false; }
  ur_native_handle_t native_handle() override { return 0; }

private:
  Extent usual_group(const Item& item, Slot slot, ClQueue& queue);
  void fill(Item& item, Slot slot, ClQueue& queue);
  void refresh_items(ClQueue& queue);
  void place(Slot slot);
  void send(ClQueue& queue, Job job, const Sync& sync);
  void send_in_parts(ClQueue& queue, const Sync& sync, BatchTuner::Choice choice);

  ClContext& context_;
  Device& device_;
  std::shared_ptr<RetireList> retired_ = context_.retire_list().shared_from_this();
  Ref<Shared> shared_ = make_ref<Shared>();
  std::vector<const Launch*> launches_;
  std::vector<PreparedLaunch*> prepared_;
  /// Which launches never run on one thread, and how many.
  std::vector<bool> is_apart_;
  size_t apart_ = 0;
  /// The most that any other launch has had.
  uint64_t groups_ = 0;
  /// Which items are behind their launches.
  std::vector<bool> is_stale_;
  /// For launches with no local size: that which the driver chooses. Zeros until it is asked.
  std::vector<std::array<uint16_t, 3>> usual_groups_;
};

void ClBatch::place(Slot slot) {
  const bool apart = needs_all_threads(*launches_[slot]);
  apart_ = apart_ - is_apart_[slot] + apart;
  is_apart_[slot] = apart;
  if (const uint64_t groups = groups_of(launches_[slot]->range); !apart && groups > groups_) {
    groups_ = groups;
    shared_->tuner.forget();
  }
}

bool ClBatch::patch(std::span<const Patch> patches) {
  for (const Patch& patch : patches) {
    launches_[patch.slot] = patch.launch;
    prepared_[patch.slot] = patch.prepared;
    is_stale_[patch.slot] = true;
    if (patch.altered.shape)
      place(patch.slot);
    if (patch.altered.shape && !usual_groups_.empty())
      usual_groups_[patch.slot] = {};
  }
  return true;
}

/// A thread's own queue would choose other groups. Other work-items would then be left over after
/// the last whole vector, and the code for those may round differently.
Extent ClBatch::usual_group(const Item& item, Slot slot, ClQueue& queue) {
  std::array<uint16_t, 3>& known = usual_groups_[slot];
  if (known[0] == 0) {
    Extent group{1, 1, 1};
    CL_CALL(context_.extensions().clGetKernelSuggestedLocalWorkSizeKHR, queue.id(),
            item.kernel.get(), item.range.dimensions, item.range.offset.data(),
            item.range.global.data(), group.data());
    std::ranges::copy(group, known.begin());
  }
  return {known[0], known[1], known[2]};
}

void ClBatch::fill(Item& item, Slot slot, ClQueue& queue) {
  const Launch& launch = *launches_[slot];
  item.range = launch.range;
  item.buffers.clear();
  if (launch.range.empty())
    return;
  if (cl_kernel kernel = ClKernel::lend(launch, *prepared_[slot], *shared_);
      kernel != item.kernel.get())
    item.kernel = share(to_native(kernel), clRetainKernel);
  if (const size_t* local = ClKernel::local_size(launch, context_.index_of(device_)))
    std::copy_n(local, item.range.local.size(), item.range.local.begin());
  else
    item.range.local = usual_group(item, slot, queue);
  for (uint32_t index = 0; index < launch.arguments->size(); ++index)
    if (Buffer* buffer = (*launch.arguments)[index].buffer)
      item.buffers.push_back(share(to_native(ClBuffer::id_of(buffer)), clRetainMemObject));
}

void ClBatch::refresh_items(ClQueue& queue) {
  Shared& shared = *shared_;
  if (!shared.local_queue) {
    shared.items.resize(launches_.size());
    usual_groups_.resize(launches_.size());
    shared.local_queue = context_.make_queue(device_, CL_QUEUE_THREAD_LOCAL_EXEC_ENABLE_INTEL);
  }
  const bool idle = shared.count == 0;
  if (idle)
    shared.apply_log(shared.logged);
  for (Slot slot = 0; slot < launches_.size(); ++slot) {
    if (!is_stale_[slot] || is_apart_[slot])
      continue;
    if (idle) {
      fill(shared.items[slot], slot, queue);
    } else {
      Item item;
      fill(item, slot, queue);
      const std::lock_guard lock(shared.log_mutex);
      shared.log.emplace_back(slot, std::move(item));
      ++shared.logged;
    }
    is_stale_[slot] = false;
  }
}

void ClBatch::send(ClQueue& queue, Job job, const Sync& sync) {
  const bool runs = job.runs();
  job.shared = shared_.get();
  job.log_end = shared_->logged;
  job.launches = launches_.size();
  ++shared_->jobs;
  shared_->count += runs;
  try {
    queue.enqueue(sync, "clEnqueueNativeKernel", [&](auto... events) {
      return clEnqueueNativeKernel(queue.id(), run_batch_job, &job, sizeof job, 0, nullptr, nullptr,
                                   events...);
    });
  } catch (...) {
    shared_->count -= runs;
    --shared_->jobs;
    throw;
  }
}

void ClBatch::send_in_parts(ClQueue& queue, const Sync& sync, BatchTuner::Choice choice) try {
  if (choice.timed)
    send(queue, {Job::start_clock}, {sync.waits});
  for (Slot begin = 0, end = 1; begin < launches_.size(); begin = end++) {
    while (choice.one_thread && !is_apart_[begin] && end < launches_.size() && !is_apart_[end])
      ++end;
    const bool first = !choice.timed && begin == 0, last = !choice.timed && end == launches_.size();
    const Sync own{sync.waits.first(first ? sync.waits.size() : 0), last ? sync.signal : nullptr};
    if (end - begin > 1)
      send(queue, {Job::run, begin, end}, own);
    else if (launches_[begin]->range.empty())
      queue.submit(Marker{}, own);
    else
      prepared_[begin]->submit(queue, *launches_[begin], own);
  }
  if (choice.timed)
    send(queue, {.purpose = Job::stop_clock, .one_thread = choice.one_thread}, {{}, sync.signal});
} catch (...) {
  // No event stands for the part that was submitted, and the next submission must not overlap it.
  queue.finish();
  throw;
}

void ClBatch::launch(Queue& queue, const Sync& sync) {
  const BatchTuner::Choice choice = apart_ == launches_.size() ? BatchTuner::Choice{false, false}
                                                               : shared_->tuner.choose(groups_);
  if (choice.one_thread)
    refresh_items(ClQueue::of(queue));
  if (!choice.one_thread || apart_ != 0)
    return send_in_parts(ClQueue::of(queue), sync, choice);
  send(ClQueue::of(queue),
       {choice.timed ? Job::timed_run : Job::run, 0, static_cast<Slot>(launches_.size())}, sync);
}

} // namespace

std::unique_ptr<Graph> ClContext::create_batch(Device& device) {
  return std::make_unique<ClBatch>(*this, device);
}

} // namespace reprise::opencl
