#pragma once

#include "graph/compile/join.hpp"
#include "graph/compile/race.hpp"
#include "runtime/memory/mappings.hpp"

namespace reprise {

/// What one compiler has settled on, for the others whose recordings have its shape.
struct Findings {
  std::mutex mutex;
  std::vector<History> histories;
  std::vector<Join> joins;
  std::optional<double> lost_by;
  /// Zero until there are any.
  uint64_t edition = 0;
};

/// One recording's joins: it has them built, races them, and keeps them in step with updates.
/// Its owner serializes calls on it.
///
/// An update is only noted. The next submission checks the joins that it bears on, so it does not
/// matter if they are wrong between two updates.
class Compiler {
public:
  /// What a submission must do first.
  struct News {
    bool needs_new_plan = false;
    /// Otherwise: the joins whose launches have changed.
    std::span<const Join* const> changed;
  };

  explicit Compiler(const Recording& recording, std::shared_ptr<Findings> findings = nullptr)
      : recording_(recording), findings_(std::move(findings)) {}
  Compiler(const Compiler&) = delete;
  ~Compiler() { cancel(); }

  /// Returns when the jobs that have been given up have let go of the objects that they held.
  static void wait_for_abandoned_jobs();

  /// `before` is a launch's arguments before the update, or null.
  void note_update(const Node& node, const Arguments* before, bool is_reshaped);
  /// Checks the joins against the updates so far.
  News follow_updates() { return joins_.empty() || followed_ == now() ? News{} : check_joins(); }
  /// Call it before each submission, and before follow_updates(). Gives whether the joins have
  /// changed.
  bool advance() { return is_busy_ && take_step(); }
  /// Null unless the next submission is to be timed.
  Race* race() { return race_ && race_->is_timing() ? &*race_ : nullptr; }

  /// For an owner that times the joins by itself: takes new ones with no race. Gives whether the
  /// joins have changed.
  bool skip_race();

  /// Takes another's findings in place of work of its own, if they fit. Gives whether it has.
  bool adopt_findings();
  /// Forgets which arguments have changed, and compiles again if any had.
  bool forget_changes();

  /// For a caller that compiles by itself. `finish` takes the result of `begin`'s survey, untimed.
  [[nodiscard]] std::pair<Moment, Survey> begin() const { return {now(), survey()}; }
  void finish(Compilation result, const Moment& begun);
  /// Whether it has done all that it can, until an update undoes something.
  [[nodiscard]] bool is_settled() const { return !is_busy_; }

  /// Gives `plain` with the joins in it. Call follow_updates() first.
  [[nodiscard]] Plan apply(Plan plain) const;
  [[nodiscard]] std::span<const Join> joins() const { return joins_; }
  [[nodiscard]] Survey survey() const;
  /// Why the design that starts at that command is not among the joins.
  [[nodiscard]] std::string excuse(Vertex first) const;

private:
  struct Job;

  [[nodiscard]] Moment now() const {
    const Context& context = *recording_.context;
    return {updates_, context.allocations().removals(), context.mappings().generation()};
  }
  bool take_step();
  void start_job();
  void take(Compilation& result, const Moment& begun);
  void swap_joins();
  bool run_race();
  void cancel();
  void share_findings() noexcept;
  News check_joins();
  /// Gives false if the join no longer fits the recording.
  bool follow(Join& join, const Moment& moment);
  /// The same, for its members alone: `all` of them, or those that updates have changed.
  bool refit(Join& join, bool all);
  bool follow_members(Join& join, bool all, bool& is_moved);
  void learn_from(const Join& join);

  const Recording& recording_;
  std::shared_ptr<Findings> findings_;
  /// The last of them that it has written or tried.
  uint64_t edition_ = 0;
  /// By vertex. Empty until there is something to keep.
  std::vector<History> histories_;
  /// How many commands updates have changed.
  uint64_t updates_ = 0;
  /// When the joins were last checked, unless they have been replaced since.
  std::optional<Moment> followed_;
  std::vector<Join> joins_;
  std::vector<const Join*> changed_;

  /// Whether there is a job or a race, or a reason for one.
  bool is_busy_ = true, needs_job_ = true;
  uint32_t submissions_ = 0;
  Clock::time_point not_before_;
  std::shared_ptr<Job> job_;
  std::optional<Race> race_;
  /// During a race, the joins that are not running.
  std::vector<Join> rivals_;
  std::map<Vertex, std::string> refusals_;
  /// Set once joins have lost a race.
  std::optional<double> lost_by_;
};

} // namespace reprise
