// The native lowering. A regular list may be neither submitted, changed nor destroyed while it
// runs, and the host must not wait. So a graph keeps its commands as data, and a few lists as
// caches of them: an update only notes what each list lacks, and a submission takes an idle list
// and brings it up to date.
#include "hal/graph.hpp"

#include "adapters/level_zero/queue/mutations.hpp"
#include "adapters/level_zero/queue/queue.hpp"
#include "base/cleanup.hpp"
#include "base/dag/dag.hpp"
#include "hal/adapter.hpp"
#include <boost/container/small_vector.hpp>

#include <algorithm>

namespace reprise::level_zero {
namespace {

/// With this many submissions in flight the host is well ahead of the device, so submitting the
/// commands one by one delays nothing.
constexpr size_t max_lists = 4;
constexpr ur_command_t event_type = UR_COMMAND_ENQUEUE_COMMAND_BUFFER_EXP;

/// A submission that the executor has yet to finish giving to the driver. As the one piece of work
/// of a closed queue, it holds back all that is retired meanwhile. The queue that waits for it
/// cannot, since that goes on when the device is lost, or before the driver's call has returned.
class Handover final : public Progress {
public:
  Handover(RetireList& list, Device& device) : Progress(list, &device) { count(); }

  void end() noexcept { advance(1); }
  uint64_t mark() override { return 1; }
  bool has_passed(uint64_t number) noexcept override { return is_known_done(number); }
  void finish() noexcept override { wait(1); }
};

class ZeGraph final : public Graph {
public:
  ZeGraph(ZeContext& context, Device& device, bool updatable)
      : context_(&context), device_index_(context.index_of(device)),
        device_(context.device(device_index_)), mutations_(updatable ? device_.mutations() : 0),
        address_epoch_(context.driver().address_epoch()) {
    lists_.reserve(max_lists);
  }
  ~ZeGraph() override;

  void add(const Command& command, std::span<const Slot> after, const LaunchState& state) override;
  void add_foreign(const std::function<void()>& record, std::span<const Slot> after) override;
  void seal() override;
  void instantiate() override;
  bool patch(std::span<const Patch> patches) override;
  void launch(Queue& queue, const Sync& sync) override;
  [[nodiscard]] bool serializes_launches() const override { return false; }
  ur_native_handle_t native_handle() override;

private:
  struct Step {
    /// Points into the core's node, which outlives the graph.
    Command command;
    Shape shape;
    FillSeed seed;
    /// A fill's own, because even an update that is refused may move the node's.
    std::vector<std::byte> pattern;
    /// All that the launch may run; empty if that is one kernel.
    std::vector<ze_kernel_handle_t> kernels;
    /// What its successors in the same stage wait for. Submissions never overlap, so the lists
    /// share these events.
    ze_event_handle_t signal = nullptr;
    /// The first step of its stage. A barrier precedes each stage but the first, unless the graph
    /// is a chain.
    Slot stage = 0;
  };

  struct List {
    struct Entry {
      uint64_t command = 0;
      Difference behind;
    };

    ze_command_list_handle_t id = nullptr;
    /// The end of its latest submission.
    Ref<ZeEvent> last;
    bool is_mutable = false;
    bool empty = true;
    /// It has to be recorded anew.
    bool stale = true;
    /// One for each step, in a mutable list.
    std::vector<Entry> entries;
    /// The steps whose entries are behind.
    std::vector<Slot> changed;
  };

  [[nodiscard]] List make_list() const;
  void append(List& list, Slot slot);
  void record(List& list);
  void record_as_the_driver_allows(List& list);
  void reshape(const Patch& patch);
  void note(Slot slot, Difference difference);
  [[nodiscard]] bool names_freed_memory(const Command& command) const;
  void note_freed_ranges();
  void bring_up_to_date(List& list);
  List* ready_list();
  void expose();
  void submit_one_by_one(Queue& queue, const Sync& sync);
  void relay(Queue& queue, const Sync& sync);

  Ref<ZeContext> context_;
  uint32_t device_index_;
  const ZeDevice& device_;
  ze_mutable_command_exp_flags_t mutations_;
  /// The lists know of every address that was freed before this epoch.
  uint64_t address_epoch_;
  std::vector<Step> steps_;
  Dag dag_;
  bool in_order_ = true;
  bool sealed_ = false;
  /// The application has recorded into the one list, which therefore cannot be made again.
  bool exposed_ = false;
  /// The latest used first.
  std::vector<List> lists_;
  Mutations batch_;
  Ref<Queue> relay_;
  /// The latest of the relay's, or null.
  Ref<Handover> handover_;
};

ZeGraph::~ZeGraph() {
  for (const List& list : lists_)
    context_->driver().retire(list.id, ze.zeCommandListDestroy);
  for (const Step& step : steps_)
    if (step.signal)
      context_->driver().retire_event(step.signal, EventKind::edge);
}

void ZeGraph::add(const Command& command, std::span<const Slot> after, const LaunchState& state) {
  Step step{command};
  if (const auto* launch = std::get_if<Launch>(&command); launch && !launch->range.empty())
    step.shape = ZeKernel::of(*launch->kernel).shape_of(launch->range, device_index_);
  if (auto* fill = std::get_if<Fill>(&step.command)) {
    step.pattern.assign(fill->pattern.begin(), fill->pattern.end());
    fill->pattern = step.pattern;
    step.seed = FillSeed(context_->driver(), device_, *fill);
  }
  if (state.kernels.size() > 1 && (mutations_ & ZE_MUTABLE_COMMAND_EXP_FLAG_KERNEL_INSTRUCTION))
    for (Kernel* kernel : state.kernels)
      if (ze_kernel_handle_t id = ZeKernel::of(*kernel).id(device_index_))
        step.kernels.push_back(id);

  const Slot slot = dag_.size();
  if (!exposed_ && slot != 0 && std::ranges::find(after, slot - 1) == after.end())
    in_order_ = false;
  steps_.push_back(std::move(step));
  dag_.add(after);
  if (exposed_)
    append(lists_[0], slot);
}

void ZeGraph::add_foreign(const std::function<void()>& record, std::span<const Slot> after) {
  expose();
  record();
  add(Marker{}, after, {});
}

/// The application's commands name none of our events, so its list runs in recording order.
void ZeGraph::expose() {
  if (exposed_)
    return;
  in_order_ = true;
  lists_.push_back(make_list());
  for (Slot slot = 0; slot < steps_.size(); ++slot)
    append(lists_[0], slot);
  exposed_ = true;
}

void ZeGraph::seal() {
  sealed_ = true;
  if (exposed_) {
    ZE_CALL(zeCommandListClose, lists_[0].id);
    lists_[0].stale = false;
  }
  if (in_order_)
    return;
  const std::vector<bool> starts_stage = find_stages(dag_);
  for (Slot slot = 1; slot < steps_.size(); ++slot) {
    const Slot stage = steps_[slot].stage = starts_stage[slot] ? slot : steps_[slot - 1].stage;
    for (const Slot parent : dag_[slot])
      if (parent >= stage && !steps_[parent].signal)
        steps_[parent].signal = context_->driver().take_event(EventKind::edge);
  }
}

void ZeGraph::instantiate() {
  if (lists_.empty())
    ready_list();
}

ZeGraph::List ZeGraph::make_list() const {
  const ze_mutable_command_list_exp_desc_t is_mutable{
      ZE_STRUCTURE_TYPE_MUTABLE_COMMAND_LIST_EXP_DESC};
  const ze_command_list_desc_t description{
      ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC, mutations_ ? &is_mutable : nullptr, device_.ordinal(),
      in_order_ ? ze_command_list_flags_t{ZE_COMMAND_LIST_FLAG_IN_ORDER} : 0};
  List list;
  list.is_mutable = mutations_ != 0;
  list.entries.resize(mutations_ ? steps_.size() : 0);
  list.changed.reserve(list.entries.size());
  ZE_CALL(zeCommandListCreate, context_->id(), device_.id(), &description, &list.id);
  return list;
}

void ZeGraph::append(List& list, Slot slot) {
  Step& step = steps_[slot];
  boost::container::small_vector<ze_event_handle_t, 16> waits;
  if (slot != 0 && step.stage == slot)
    ZE_CALL(zeCommandListAppendBarrier, list.id, nullptr, 0, nullptr);
  else if (!in_order_)
    for (const Slot parent : dag_[slot])
      if (parent >= step.stage)
        waits.push_back(steps_[parent].signal);
  const auto count = static_cast<uint32_t>(waits.size());
  const Order order{step.signal, count, count ? waits.data() : nullptr};
  const Encoder encoder(list.id, device_, device_index_, in_order_);
  if (is_empty(step.command))
    return encoder.encode(Marker{}, order);

  match(
      step.command,
      [&](const Launch& launch) {
        ze_mutable_command_id_exp_desc_t what{ZE_STRUCTURE_TYPE_MUTABLE_COMMAND_ID_EXP_DESC,
                                              nullptr, mutations_};
        const std::lock_guard lock(launch.kernel->mutex());
        if (!step.kernels.empty()) {
          ZE_CALL(zeCommandListGetNextCommandIdWithKernelsExp, list.id, &what, step.kernels.size(),
                  step.kernels.data(), &list.entries[slot].command);
        } else if (mutations_) {
          what.flags &= ~ZE_MUTABLE_COMMAND_EXP_FLAG_KERNEL_INSTRUCTION;
          ZE_CALL(zeCommandListGetNextCommandIdExp, list.id, &what, &list.entries[slot].command);
        }
        encoder.encode(launch, order);
      },
      [&](const Fill& fill) { encoder.encode(fill, step.seed, order); },
      [&](const OneOf<Marker, Copy, RectCopy> auto& work) { encoder.encode(work, order); },
      [&](const Hint& hint) {
        context_->heeds(device_, hint) ? encoder.encode(hint, order)
                                       : encoder.encode(Marker{}, order);
      },
      [](const OneOf<Native, Host> auto&) { refuse_unrecordable(); });
}

void ZeGraph::record(List& list) {
  if (list.is_mutable && !mutations_)
    context_->driver().retire(std::exchange(list, make_list()).id, ze.zeCommandListDestroy);
  if (!list.empty)
    ZE_CALL(zeCommandListReset, list.id);
  list.empty = false;
  std::ranges::fill(list.entries, List::Entry{});
  list.changed.clear();
  for (Slot slot = 0; slot < steps_.size(); ++slot)
    append(list, slot);
  if (!in_order_) {
    // Events stay signalled, so each run ends by resetting them for the next.
    ZE_CALL(zeCommandListAppendBarrier, list.id, nullptr, 0, nullptr);
    for (const Step& step : steps_)
      if (step.signal)
        ZE_CALL(zeCommandListAppendEventReset, list.id, step.signal);
  }
  ZE_CALL(zeCommandListClose, list.id);
  list.stale = false;
}

bool ZeGraph::patch(std::span<const Patch> patches) {
  for (const Patch& patch : patches) {
    if (patch.altered.shape)
      reshape(patch);
    else if (!patch.launch->range.empty())
      note(patch.slot, Difference::of(patch.altered.arguments));
  }
  return true;
}

void ZeGraph::reshape(const Patch& patch) {
  Step& step = steps_[patch.slot];
  auto& held = std::get<Launch>(step.command);
  const Launch& launch = *patch.launch;
  // A launch over nothing has no command in the list.
  const bool runs = !launch.range.empty(), ran = !held.range.empty();
  const Shape shape =
      runs ? ZeKernel::of(*launch.kernel).shape_of(launch.range, device_index_) : step.shape;
  if (runs && ran)
    note(patch.slot,
         Difference::between(held.kernel, step.shape, patch.altered.arguments, launch, shape));
  else if (runs != ran)
    for (List& list : lists_)
      list.stale = true;
  held = launch;
  step.shape = shape;
}

inline void ZeGraph::note(Slot slot, Difference difference) {
  for (List& list : lists_) {
    list.stale = list.stale || (difference.parts & ~mutations_);
    if (list.stale || !difference.parts)
      continue;
    Difference& behind = list.entries[slot].behind;
    if (!behind.parts)
      list.changed.push_back(slot);
    behind.add(difference);
  }
}

bool ZeGraph::names_freed_memory(const Command& command) const {
  const auto is_freed = [&](const Memory& memory) {
    return !memory.buffer && context_->driver().was_freed(memory.pointer(), address_epoch_);
  };
  return match(
      command,
      [&](const Launch& launch) {
        for (uint32_t index = 0; index < launch.arguments->size(); ++index)
          if (is_freed(Memory::at(
                  ZeKernel::of(*launch.kernel).address_in(index, (*launch.arguments)[index]))))
            return true;
        return false;
      },
      [&](const Copy& copy) { return is_freed(copy.to) || is_freed(copy.from); },
      [&](const RectCopy& copy) { return is_freed(copy.to.start) || is_freed(copy.from.start); },
      [&](const Fill& fill) { return is_freed(fill.to); },
      [&](const Hint& hint) { return is_freed(Memory::at(hint.start)); },
      [](const OneOf<Marker, Native, Host> auto&) { return false; });
}

/// A list keeps the allocations that its commands named, freed or not. No patch tells of a new one
/// at the same address, and a mutable list would skip that patch, so it is recorded anew.
void ZeGraph::note_freed_ranges() {
  const uint64_t epoch = context_->driver().address_epoch();
  const bool is_behind = std::ranges::any_of(
      steps_, [&](const Step& step) { return names_freed_memory(step.command); });
  // The first list is about to get its changes. Another may still hold a pointer that has since
  // been replaced and freed, and an update could bring that address back.
  for (List& list : lists_)
    list.stale = list.stale || is_behind || (&list != lists_.data() && !list.changed.empty());
  address_epoch_ = epoch;
}

/// A mutable list refuses some kernels that a plain one takes, such as those with a call stack. It
/// refuses more of them, such as those that print, in a launch that can change its kernel.
void ZeGraph::record_as_the_driver_allows(List& list) {
  for (;;) {
    try {
      return record(list);
    } catch (const Error& error) {
      const auto status = static_cast<ze_result_t>(error.driver_code());
      if (!mutations_ || status == ZE_RESULT_SUCCESS || lacks_memory(status) ||
          status == ZE_RESULT_ERROR_DEVICE_LOST)
        throw;
      const auto can_swap = [](const Step& step) { return !step.kernels.empty(); };
      mutations_ = std::ranges::any_of(steps_, can_swap)
                       ? mutations_ & ~ZE_MUTABLE_COMMAND_EXP_FLAG_KERNEL_INSTRUCTION
                       : 0;
      for (Step& step : steps_)
        step.kernels.clear();
      adapter().log().write(UR_LOGGER_LEVEL_INFO,
                            fmt::format("{} will record a list anew, because {}",
                                        mutations_ ? "a change of kernel" : "an update",
                                        error.what()));
    }
  }
}

void ZeGraph::bring_up_to_date(List& list) {
  if (!exposed_ && address_epoch_ != context_->driver().address_epoch())
    note_freed_ranges();
  if (!list.stale && !list.changed.empty()) {
    // Until the driver has taken every change, the list holds neither old values nor new.
    list.stale = true;
    batch_.clear();
    for (const Slot slot : list.changed) {
      List::Entry& entry = list.entries[slot];
      batch_.add(entry.command, std::exchange(entry.behind, {}),
                 std::get<Launch>(steps_[slot].command), steps_[slot].shape, device_,
                 device_index_);
    }
    list.changed.clear();
    try {
      batch_.apply(list.id);
      list.stale = false;
    } catch (const Error& error) {
      adapter().log().write(UR_LOGGER_LEVEL_WARN,
                            fmt::format("recording a list anew, because {}", error.what()));
    }
  }
  if (list.stale)
    record_as_the_driver_allows(list);
}

/// An idle list that is up to date, or null if all are running and there can be no more.
ZeGraph::List* ZeGraph::ready_list() {
  auto list = std::ranges::find_if(
      lists_, [](const List& each) { return !each.last || each.last->known_done(); });
  if (list == lists_.end()) {
    // Submissions end in order, so only the oldest is worth a question to the driver.
    if (lists_.empty() || !lists_.back().last->done()) {
      if (exposed_ || lists_.size() == max_lists)
        return nullptr;
      lists_.push_back(make_list());
    }
    list = lists_.end() - 1;
  }
  if (list != lists_.begin())
    std::rotate(lists_.begin(), list, list + 1);
  lists_[0].last = nullptr;
  bring_up_to_date(lists_[0]);
  return lists_.data();
}

void ZeGraph::launch(Queue& queue, const Sync& sync) {
  List* list = handover_ && handover_->may_have_work() ? nullptr : ready_list();
  // No event stands for a part that was submitted, and the next submission must not overlap it.
  if (!list && !exposed_)
    return undo_on_failure([&] { submit_one_by_one(queue, sync); }, [&] { queue.finish(); });
  Ref<ZeEvent> end = &ZeEvent::of(sync.signal ? *sync.signal : *queue.new_event(event_type));
  if (list)
    ZeQueue::of(queue).run(list->id, {sync.waits, end.get()});
  else
    relay(queue, {sync.waits, end.get()});
  lists_[0].last = std::move(end);
}

void ZeGraph::submit_one_by_one(Queue& queue, const Sync& sync) {
  for (const Step& step : steps_) {
    const bool first = &step == &steps_.front(), last = &step == &steps_.back();
    if (!first && !queue.in_order())
      queue.submit(Marker{true, true}, {});
    const Sync own{first ? sync.waits : std::span<Event* const>{}, last ? sync.signal : nullptr};
    queue.submit(step.command, own);
  }
}

/// Submits a list that is still running and has no twin. The queue signals when its turn has come,
/// which is after the earlier submission; the executor then runs the list on a second queue, for
/// which the first one waits.
void ZeGraph::relay(Queue& queue, const Sync& sync) {
  // Lists of one priority may share a hardware queue, where the wait would hold up the relay too.
  // An in-order one would tie the event to its counter, after the first queue has begun to wait.
  const ur_queue_flags_t flags =
      (~queue.flags() & UR_QUEUE_FLAG_PRIORITY_LOW) | UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  if (!relay_ || relay_->flags() != flags) {
    relay_ = context_->create_queue(queue.device(), flags);
    ZeQueue::of(*relay_).make_gates();
  }
  const Ref<Event> turn = queue.new_event(event_type), done = relay_->new_event(event_type);
  ZeEvent::of(*done).arm();
  queue.submit(Marker{}, {sync.waits, turn.get()});
  Event* const wait = done.get();
  queue.submit(Marker{}, {{&wait, 1}, sync.signal});
  Ref<Handover> handover;
  const auto post = [&] {
    handover = open_progress<Handover>(context_->retire_list(), queue.device()).get();
    poll_until([turn, done, handover, list = lists_[0].id] {
      if (!ZeEvent::of(*turn).done())
        return false;
      try {
        ZeQueue::of(*done->queue()).run(list, {{}, done.get()});
      } catch (const Error& error) {
        ZeQueue::of(*turn->queue())
            .stream()
            .defer_failure(static_cast<ze_result_t>(error.driver_code()));
        ze.zeEventHostSignal(ZeEvent::of(*done).share());
      }
      handover->end();
      return true;
    });
  };
  // Last, because the job cannot be taken back.
  undo_on_failure(post, [&] {
    ze.zeEventHostSignal(ZeEvent::of(*done).share());
    if (handover)
      handover->end();
  });
  handover_ = std::move(handover);
}

ur_native_handle_t ZeGraph::native_handle() {
  if (sealed_)
    ready_list();
  else
    expose();
  return to_native(lists_[0].id);
}

} // namespace

bool ZeContext::can_record(const Device& /*device*/, const Command& command) const {
  return match(
      command, [](const Launch& launch) { return !launch.is_special(); },
      [](const OneOf<Marker, Copy, RectCopy, Fill, Hint> auto&) { return true; },
      [](const OneOf<Native, Host> auto&) { return false; });
}

bool ZeContext::heeds(const Device& /*device*/, const Hint& hint) const {
  const auto allocation = allocations().find(hint.start);
  return allocation && allocation->type == UR_USM_TYPE_SHARED && (hint.prefetch || hint.advice);
}

std::unique_ptr<Graph> ZeContext::create_graph(Device& device, bool updatable) {
  return std::make_unique<ZeGraph>(*this, device, updatable);
}

} // namespace reprise::level_zero
