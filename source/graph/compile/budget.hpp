// What the process may spend on compiling, and how an exit meets a build.
#pragma once

#include <atomic>
#include <chrono>
#include <optional>
#include <shared_mutex>

namespace reprise {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// Nothing waits longer for a step, which may be stuck behind a kernel that never ends.
constexpr std::chrono::seconds longest_step{30};

/// From when on the process can afford more work, even if that gains nothing and an exit then has
/// to wait for it.
Clock::time_point affordable_from(Seconds work);

/// Lets the steps of one job go ahead, and counts their time.
class Allowance {
public:
  /// Thrown in place of a step.
  struct Denied {};

  /// One that is not `limited` is for a caller that has asked to wait.
  explicit Allowance(bool limited) : limited_(limited) {}

  /// Denies work that the budget has no room for yet.
  void ask(Seconds work);
  /// What a step takes from the application while it runs.
  enum class Takes : uint8_t { one_core, device };
  /// Runs `step`, and counts its time. An exit waits for it.
  template <class Step>
  decltype(auto) spend(Step step, Takes takes = Takes::one_core) {
    const Spending spending(*this, takes);
    return step();
  }
  /// Denies the rest of a step if the job has been given up, or the process is exiting.
  void check_in() const;
  /// The same, and waits for as long as the step has overspent. A trial's time is hard to foresee.
  void keep_pace();
  [[nodiscard]] bool is_limited() const { return limited_; }
  void cancel() { is_cancelled_ = true; }

  /// When the work that was denied for lack of room can go ahead.
  std::optional<Clock::time_point> resume_at;

private:
  class Spending {
  public:
    Spending(Allowance& allowance, Takes takes);
    Spending(const Spending&) = delete;
    ~Spending();

  private:
    std::shared_lock<std::shared_timed_mutex> exit_;
    Allowance& allowance_;
  };

  void count_time();

  bool limited_;
  /// For the present step: how much of its time counts, and up to when that has been counted.
  double weight_ = 0;
  Clock::time_point counted_;
  std::atomic<bool> is_cancelled_{false};
};

} // namespace reprise
