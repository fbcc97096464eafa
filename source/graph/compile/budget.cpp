#include "graph/compile/budget.hpp"

#include "runtime/exit.hpp"

#include <sched.h>
#include <unistd.h>

#include <cstdlib>
#include <mutex>
#include <thread>
#include <utility>

namespace reprise {
namespace {

/// Of the time since the process started. A program that gains nothing should lose under 5%, and a
/// build can take longer than its estimate.
constexpr double share = 0.03;

const Clock::time_point process_start = Clock::now();
std::atomic<Clock::rep> spent{0};
std::atomic<bool> is_exiting{false};
/// Each step shares it.
std::shared_timed_mutex& steps = *new std::shared_timed_mutex;

/// A driver's compiler is loaded late, and so is torn down before the handler in exit.cpp runs.
/// This one is set later still.
void finish_steps_at_exit() {
  static const pid_t process = getpid();
  static const int result = std::atexit([] {
    is_exiting = true;
    if (getpid() == process && steps.try_lock_for(longest_step))
      steps.unlock();
  });
  std::ignore = result;
}

int core_count() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

} // namespace

Clock::time_point affordable_from(Seconds work) {
  return process_start +
         std::chrono::duration_cast<Clock::duration>((Clock::duration(spent) + work) / share);
}

void Allowance::ask(Seconds work) {
  if (const Clock::time_point due = affordable_from(work); limited_ && due > Clock::now()) {
    // The next job does some work of its own before it gets here.
    resume_at = due + (due - process_start) / 16;
    throw Denied{};
  }
}

void Allowance::check_in() const {
  if (is_cancelled_ || is_exiting || is_paused_for_exit || is_driver_ending())
    throw Denied{};
}

void Allowance::count_time() {
  const Clock::time_point since = std::exchange(counted_, Clock::now());
  spent += static_cast<Clock::rep>(((counted_ - since) * weight_).count());
}

void Allowance::keep_pace() {
  count_time();
  for (check_in(); limited_ && counted_ < affordable_from({}); check_in()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    counted_ = Clock::now();
  }
}

Allowance::Spending::Spending(Allowance& allowance, Takes takes)
    : exit_(steps), allowance_(allowance) {
  static const int cores = core_count();
  finish_steps_at_exit();
  allowance.check_in();
  allowance.weight_ = !allowance.limited_ ? 0 : takes == Takes::device ? 1 : 1.0 / cores;
  allowance.counted_ = Clock::now();
}

Allowance::Spending::~Spending() {
  allowance_.count_time();
}

} // namespace reprise
