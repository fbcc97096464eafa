// Getting joins. following.cpp keeps them right, and findings.cpp passes them on.
#include "graph/compile/compiler.hpp"

#include "runtime/sync/executor.hpp"

#include <thread>

namespace reprise {
namespace {

using namespace std::chrono_literals;

/// A buffer that is submitted less often, or for a shorter time, is not looked at. The same wait
/// follows a join that is undone, so that the updates of a step have all shown themselves.
constexpr uint32_t least_submissions = 3;
constexpr auto least_use = 50ms;

/// All of the process's jobs take turns.
const Strand& builds = *new Strand;
std::atomic<uint32_t> abandoned_jobs{0};

} // namespace

struct Compiler::Job {
  /// It is destroyed last.
  struct Abandoned {
    Abandoned() { ++abandoned_jobs; }
    Abandoned(const Abandoned&) = delete;
    ~Abandoned() { --abandoned_jobs; }
  };

  std::optional<Abandoned> abandoned;
  Allowance allowance{true};
  Moment begun;
  std::optional<Survey> survey;
  Compilation result;
  std::atomic<bool> is_done{false};
};

Survey Compiler::survey() const {
  return {recording_, plain_plan(recording_, {}), histories_};
}

void Compiler::cancel() {
  if (const std::shared_ptr<Job> job = std::exchange(job_, nullptr)) {
    job->abandoned.emplace();
    job->allowance.cancel();
  }
}

void Compiler::wait_for_abandoned_jobs() {
  for (const auto end = Clock::now() + longest_step; abandoned_jobs != 0 && Clock::now() < end;)
    std::this_thread::sleep_for(1ms);
}

void Compiler::start_job() {
  auto job = std::make_shared<Job>();
  job->begun = now();
  job->survey.emplace(survey());
  builds.post([job] {
    job->result = compile(*std::exchange(job->survey, std::nullopt), job->allowance);
    job->is_done = true;
  });
  job_ = std::move(job);
  needs_job_ = false;
}

void Compiler::take(Compilation& result, const Moment& begun) {
  if (!result.lessons.empty())
    histories_.resize(recording_.dag.size());
  for (const auto& [vertex, lesson] : result.lessons)
    std::tie(histories_[vertex].failures, histories_[vertex].verdict) = lesson;
  for (Join& join : result.joins)
    join.checked = begun;
  refusals_ = std::move(result.refusals);
  needs_job_ = needs_job_ || !result.is_complete;
}

bool Compiler::take_step() {
  if (race_)
    return run_race();
  if (job_ && job_->is_done) {
    const std::shared_ptr<Job> job = std::exchange(job_, nullptr);
    take(job->result, job->begun);
    not_before_ = job->allowance.resume_at.value_or(Clock::now() + least_use);
    const auto is_new = [this](const Join& join) {
      const auto first = [](const Join& each) { return each.design.members[0].vertex; };
      const auto old = std::ranges::lower_bound(joins_, first(join), {}, first);
      return old == joins_.end() || first(*old) != first(join) || old->kernel != join.kernel ||
             old->design.members.size() != join.design.members.size();
    };
    // A job that has been cut short may have fewer than there are.
    if (std::ranges::any_of(job->result.joins, is_new) &&
        (job->result.is_complete || job->result.joins.size() > joins_.size())) {
      rivals_ = std::move(job->result.joins);
      race_.emplace();
    }
  } else if (!job_ && needs_job_) {
    const Clock::time_point time = Clock::now();
    if (submissions_++ == 0)
      not_before_ = std::max({not_before_, time + least_use, affordable_from(10ms)});
    // A failure here costs only the gain.
    if (submissions_ >= least_submissions && time >= not_before_ &&
        !try_quietly([this] { start_job(); }))
      submissions_ = 0;
  }
  if (!(is_busy_ = needs_job_ || job_ || race_))
    share_findings();
  return false;
}

/// The rivals have not been checked against the latest updates.
void Compiler::swap_joins() {
  std::swap(joins_, rivals_);
  followed_.reset();
}

bool Compiler::run_race() {
  const Race::Turn turn = race_->next();
  const bool swaps = turn == Race::Turn::swap || turn == Race::Turn::go_back;
  if (swaps)
    swap_joins();
  if (turn == Race::Turn::keep || turn == Race::Turn::go_back) {
    lost_by_ = swaps ? std::optional(race_->ratio()) : std::nullopt;
    race_.reset();
    rivals_.clear();
  }
  return swaps;
}

bool Compiler::skip_race() {
  if (!race_)
    return false;
  if (!race_->has_swapped())
    swap_joins();
  race_.reset();
  rivals_.clear();
  return true;
}

void Compiler::finish(Compilation result, const Moment& begun) {
  cancel();
  race_.reset();
  rivals_.clear();
  lost_by_.reset();
  needs_job_ = false;
  take(result, begun);
  joins_ = std::move(result.joins);
  followed_.reset();
  if (!(is_busy_ = needs_job_))
    share_findings();
}

Plan Compiler::apply(Plan plain) const {
  std::vector<std::pair<const Design*, Launch>> launches;
  for (const Join& join : joins_)
    launches.emplace_back(&join.design, join.launch());
  return join_kernels(std::move(plain), launches);
}

std::string Compiler::excuse(Vertex first) const {
  if (const auto found = refusals_.find(first); found != refusals_.end())
    return "the kernel could not be built or tried: " + found->second;
  if (lost_by_)
    return fmt::format("with it, a submission took {:.2f} times as long", *lost_by_);
  if (!is_busy_)
    return "that has become possible through an update since the last build; "
           "urxCommandBufferOptimize builds it";
  return "the buffer has not run for long enough to earn a build; REPRISE_COMPILE=wait or "
         "urxCommandBufferOptimize builds it at once";
}

} // namespace reprise
