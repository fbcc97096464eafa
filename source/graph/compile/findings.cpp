// Passing joins on between recordings of one shape.
#include "graph/compile/compiler.hpp"

namespace reprise {

/// Joins with buffers would keep those alive, and those that spare stores rest on commands that no
/// check looks at.
void Compiler::share_findings() noexcept {
  const auto is_private = [](const Join& join) {
    return !join.design.temporaries.empty() ||
           std::ranges::any_of(join.design.members,
                               [](const Member& member) { return uses_buffers(**member.command); });
  };
  if (!findings_ || (joins_.empty() && !lost_by_) || std::ranges::any_of(joins_, is_private))
    return;
  try_quietly([this] {
    std::vector<History> histories = histories_;
    std::vector<Join> joins = joins_;
    for (History& history : histories)
      history.update = 0;
    const std::lock_guard lock(findings_->mutex);
    findings_->histories.swap(histories);
    findings_->joins.swap(joins);
    findings_->lost_by = lost_by_;
    edition_ = ++findings_->edition;
  });
}

bool Compiler::adopt_findings() {
  if (!findings_ || !is_busy_)
    return false;
  std::unique_lock lock(findings_->mutex);
  if (std::exchange(edition_, findings_->edition) == findings_->edition)
    return false;
  std::vector<History> histories = findings_->histories;
  std::vector<Join> joins = findings_->joins;
  const std::optional<double> lost_by = findings_->lost_by;
  lock.unlock();

  histories.resize(recording_.dag.size());
  for (Join& join : joins) {
    if (!join.kernel->serve(join.layout) || !refit(join, true))
      return false;
    join.checked = now();
  }
  for (size_t vertex = 0; vertex < histories_.size(); ++vertex)
    histories[vertex].update = histories_[vertex].update;
  cancel();
  race_.reset();
  rivals_.clear();
  histories_ = std::move(histories);
  joins_ = std::move(joins);
  lost_by_ = lost_by;
  followed_.reset();
  is_busy_ = needs_job_ = false;
  return true;
}

bool Compiler::forget_changes() {
  const auto has_changed = [](const History& history) {
    return history.changed.any() || history.shape_changed || history.doubt != History::Doubt::none;
  };
  if (!lost_by_ && std::ranges::none_of(histories_, has_changed))
    return false;
  for (History& history : histories_)
    history = {.update = history.update};
  is_busy_ = needs_job_ = true;
  return true;
}

} // namespace reprise
