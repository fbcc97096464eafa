#include "graph/execute/player.hpp"
#include "runtime/exit.hpp"

namespace reprise {

HostLoop::HostLoop(const Recording& recording, const Node& head, urx_lowering_t lowering)
    : head_(head.vertex),
      body_(make_ref<Player>(recording.owner, *recording.context, recording.device_index,
                             ur_exp_command_buffer_desc_t{.isUpdatable = recording.updatable})) {
  body_->recording.add_copies(recording, head.vertex + 1, head.tail(), nullptr);
  body_->build(lowering);
}

HostLoop::~HostLoop() = default;

Deferred HostLoop::next_run(const Recording& recording, Queue& queue,
                            const std::shared_ptr<Outcome>& outcome) {
  std::list<Edit> edits;
  for (const Vertex vertex : changed_)
    recording.nodes[vertex].save(edits.emplace_back(Edit{runs_ + 1, vertex - head_ - 1}).state);
  changed_.clear();
  const std::lock_guard lock(edits_mutex_);
  edits_.splice(edits_.end(), edits);
  const auto work = [self = Ref<HostLoop>(this), number = ++runs_, queue = Ref<Queue>(&queue),
                     outcome, condition = PreparedCommands::condition_of(recording.nodes[head_])] {
    // What follows goes on after a failure too, and must not meet a round that is still running.
    undo_on_failure([&] { self->run(number, *queue, condition, outcome); },
                    [&] { queue->finish(); });
  };
  return {.on_host = work, .outcome = outcome};
}

void HostLoop::apply_edits_up_to(uint64_t number) {
  body_->begin_update();
  // The lock is not held over the driver's calls. After a failure the edits stay for the next run.
  std::vector<const Edit*> due;
  std::unique_lock lock(edits_mutex_);
  for (auto edit = edits_.begin(); edit != edits_.end() && edit->run <= number; ++edit)
    due.push_back(&*edit);
  lock.unlock();
  std::vector<Change> changes;
  for (const Edit* edit : due) {
    Node& node = body_->recording.nodes[edit->vertex];
    changes.push_back({&node, nullptr});
    node.restore(edit->state);
  }
  body_->finish_update(changes);
  std::list<Edit> done;
  lock.lock();
  done.splice(done.end(), edits_, edits_.begin(), std::next(edits_.begin(), std::ssize(due)));
  lock.unlock();
}

void HostLoop::run(uint64_t number, Queue& queue, const Condition& condition,
                   const std::shared_ptr<Outcome>& outcome) {
  apply_edits_up_to(number);
  Context& context = queue.context();
  const std::optional<Allocation> home = context.allocations().find(condition.flag.pointer());
  const std::shared_ptr<uint32_t> copy =
      home && home->type == UR_USM_TYPE_HOST ? nullptr : context.take_host_word();
  uint32_t& flag = copy ? *copy : *static_cast<uint32_t*>(condition.flag.pointer());
  for (bool first = true; first || condition.repeats(); first = false) {
    if (copy)
      queue.submit(Copy{Memory::at(copy.get()), condition.flag, sizeof flag}, {});
    queue.finish();
    queue.report_failure();
    // A host command that failed may have been the one to end the loop.
    if (!condition.holds(std::atomic_ref(flag)) || (!first && outcome->failed()))
      return;
    BackgroundWork::check_in();
    body_->ready().submit(queue, {}, nullptr, false, outcome);
  }
  queue.finish();
  queue.report_failure();
}

} // namespace reprise
