// The calls about a command buffer's joins.
#include "graph/buffer/command_buffer.hpp"
#include "graph/inspect/report.hpp"

namespace reprise {

void CommandBuffer::optimize() {
  if (const std::lock_guard lock(mutex_); inherited_at_)
    review_inheritance(true);
  compile_now();
}

bool CommandBuffer::rehearse() {
  const std::lock_guard lock(mutex_);
  Compiler* const compiler = player_->compiler.get();
  if (!compiler)
    return false;
  // A race of its own would never end.
  bool has_changed = compiler->skip_race() || compiler->advance();
  if ((has_changed |= compiler->skip_race()))
    player_->executable()->outdate();
  player_->catch_up();
  return has_changed && !compiler->joins().empty();
}

void CommandBuffer::compile_now() {
  // Another thread's updates may undo what is being built.
  constexpr int attempts = 3;
  std::unique_lock lock(mutex_);
  check_finalized("optimized");
  for (int attempt = 0; attempt < attempts && player_->compiler; ++attempt) {
    player_->catch_up();
    auto [begun, survey] = player_->compiler->begin();
    lock.unlock();
    Allowance allowance(false);
    Compilation result = compile(std::move(survey), allowance);
    lock.lock();
    if (!player_->compiler)
      return;
    player_->executable()->outdate();
    player_->compiler->finish(std::move(result), begun);
    player_->catch_up();
    if (player_->compiler->is_settled())
      return;
  }
}

std::string CommandBuffer::joins() {
  const std::lock_guard lock(mutex_);
  if (!player_->compiler)
    return {};
  player_->catch_up();
  return list_joins(*player_->compiler);
}

std::string CommandBuffer::report(bool is_at_end) {
  const std::lock_guard lock(mutex_);
  check_finalized("reported on");
  if (!is_at_end)
    player_->catch_up();
  return write_report(*player_) +
         (took_over() ? "It has taken over the plan of a released buffer of its shape.\n" : "");
}

} // namespace reprise
