// The two ends of a finalized buffer's life: getting a plan, and leaving it to the next.
#include "graph/buffer/command_buffer.hpp"
#include "graph/buffer/exit_report.hpp"
#include "runtime/exit.hpp"
#include "runtime/lowering.hpp"

namespace reprise {

void CommandBuffer::check_memory() {
  if (recording().has_memory()) {
    auto lifetimes = std::make_unique<Lifetimes>(recording());
    transaction_->set_lifetimes(recording().updatable ? std::move(lifetimes) : nullptr);
  }
  operands_.emplace(recording()).check([] {});
}

void CommandBuffer::finalize() {
  const std::lock_guard lock(mutex_);
  check_recording();
  const Compiling when = compiling(device());
  const bool is_reported = is_reporting() && !is_own_;
  check_memory();
  takes_turns_ = !recording().borrowed.empty() ||
                 (recording().temporaries && recording().temporaries->in_graphs());
  player_->native_graphs.seal();
  recording().dag.shrink_to_fit();
  const bool is_native = !player_->native_graphs.runs().empty();
  // A failure here costs only the gain.
  if (Shelf* shelf = Shelf::of(context());
      shelf && !is_native && !takes_turns_ && lowering_ == default_lowering(device()))
    try_quietly([&] {
      shape_ = shelf->shape_of(recording());
      if (Ref<Player> spare = shape_ && !is_own_ ? shelf->take(*shape_, recording()) : nullptr)
        take_over(std::move(spare));
    });
  if (!took_over()) {
    recording().may_change = recording().updatable || shape_;
    const bool compiles =
        when != Compiling::never && !is_native && recording().dag.size() <= Survey::max_commands;
    player_->compiler = compiles ? std::make_unique<Compiler>(recording(), shape_) : nullptr;
  }
  bool has_adopted = false;
  if (player_->compiler)
    try_quietly([&] { has_adopted = player_->compiler->adopt_findings(); });
  if (!took_over())
    undo_on_failure([this] { player_->build(lowering_); }, [this] { player_->compiler = nullptr; });
  else if (has_adopted)
    player_->executable()->outdate();
  if (player_->compiler && (took_over() || has_adopted))
    inherited_at_ = Clock::now();
  // The buffer is finalized, whatever becomes of these.
  if (when == Compiling::at_finalize)
    try_quietly([this] {
      player_->catch_up();
      if (is_compiling())
        compile_now();
    });
  if (is_reported)
    try_quietly([this] {
      report_at_exit({ReportSubject::command_buffer, serial_}, [this] { return report(true); });
    });
}

/// If it fails, the buffer is as it was, and the spare is lost.
void CommandBuffer::take_over(Ref<Player> spare) {
  Recording &given = recording(), &kept = spare->recording;
  kept.owner = this;
  Transaction(*spare).run([&](Transaction& transaction) {
    for (Node& node : kept.nodes) {
      const Node& model = given.nodes[node.vertex];
      node.owner = this;
      node.extras = model.extras ? std::make_unique<Node::Extras>(*model.extras) : nullptr;
      if (const auto* command = model.as<OwnedCommand>()) {
        transaction.assign(node, *command, model.enabled);
      } else if (const auto* free = model.as<Free>()) {
        *node.edit<Free>() = *free;
      } else if (const auto* alloc = model.as<Alloc>()) {
        const std::span before = std::exchange(node.edit<Alloc>()->memory, alloc->memory);
        if (spare->compiler &&
            (before.data() != alloc->memory.data() || before.size() != alloc->memory.size()))
          spare->compiler->note_update(node, nullptr, false);
      }
    }
  });
  kept.temporaries = given.temporaries;
  kept.companions = given.companions;
  OperandWatch operands(kept);
  auto lifetimes =
      kept.updatable && kept.has_memory() ? std::make_unique<Lifetimes>(kept) : nullptr;

  // Nothing fails from here on.
  operands_.emplace(std::move(operands));
  transaction_.emplace(*spare).set_lifetimes(std::move(lifetimes));
  player_ = std::move(spare);
  given.temporaries.reset();
  given.companions.clear();
  for (Node& node : given.nodes)
    if (auto* command = node.edit<OwnedCommand>())
      command->clear();
}

void CommandBuffer::review_inheritance(bool is_asked) {
  constexpr uint64_t least_submissions = 8;
  if (!is_asked && (submissions_ % least_submissions != least_submissions - 1 ||
                    Clock::now() - *inherited_at_ < player_->patience))
    return;
  // A join that is undone would teach the changes again.
  player_->catch_up();
  inherited_at_.reset();
  // A program that records again after that long would otherwise never settle.
  if (player_->compiler && player_->compiler->forget_changes())
    player_->patience *= 4;
}

/// The allocations outlive the work that uses them, and the release does not wait for that.
void CommandBuffer::leave_memory_to_work() {
  const Ref<Event> end = end_of_work();
  if (!end || end->status() == UR_EVENT_STATUS_COMPLETE)
    return;
  using Memories = std::pair<decltype(Recording::temporaries), decltype(Recording::borrowed)>;
  undo_on_failure(
      [&] {
        context().retire_after(*end, std::make_shared<Memories>(std::move(recording().temporaries),
                                                                std::move(recording().borrowed)));
      },
      [&] { end->wait(); });
}

void CommandBuffer::shelve() {
  const Ref<Event> end = end_of_work();
  recording().temporaries.reset();
  recording().companions.clear();
  Shelf::of(context())->put(shape_, player_, end);
}

CommandBuffer::~CommandBuffer() {
  // One of our own goes under its queue's lock, which a report takes after the lock of reports.
  if (player_->executable() && !is_own_ && is_reporting())
    try_quietly([this] { report_now({ReportSubject::command_buffer, serial_}); });
  if (!recording().companions.empty())
    try_quietly([this] { leave_companions_to_work(); });
  const bool is_safe = !recording().has_memory() || try_quietly([this] { leave_memory_to_work(); });
  const bool is_spare =
      is_safe && shape_ && player_->executable() && !is_own_ && !is_driver_ending();
  // The player may last longer, in a backlog.
  if (!is_spare || !try_quietly([this] { shelve(); }))
    player_->compiler = nullptr;
}

} // namespace reprise
