// An exit waits up to five seconds for the step that is running. Where the driver would crash with
// work in flight, it skips the host work that holds a queue, and waits as long for the queues.
#include "runtime/exit.hpp"

#include "base/error.hpp"

#include <unistd.h>

#include <cstdlib>
#include <thread>

namespace reprise {

std::atomic<bool> is_paused_for_exit{false};

namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

std::atomic<pid_t> process{0}, exiting_thread{0};
std::atomic<bool> driver_is_ending{false};
std::atomic<int> working{0}, paused{0}, held_queues{0};
std::atomic<bool (*)()> is_device_idle{[] { return true; }};

/// Only the exiting thread uses it.
Clock::time_point deadline;

/// Gives false in a forked child, which inherits exit handlers but no thread.
bool begin_pause() {
  if (getpid() != process)
    return false;
  exiting_thread = gettid();
  if (!is_paused_for_exit.exchange(true))
    deadline = Clock::now() + 5s;
  return true;
}

template <class Condition>
void wait_a_while_for(Condition holds) {
  while (!holds() && Clock::now() < deadline)
    std::this_thread::sleep_for(100us);
}

/// A driver may load more libraries as it goes, whose handlers then run before the one below.
void before_all_handlers() {
  if (!begin_pause())
    return;
  wait_a_while_for([] {
    return working == 0 && ((paused != 0 && held_queues != 0) || is_device_idle.load()());
  });
}

void before_the_drivers_handlers() {
  if (!begin_pause())
    return;
  driver_is_ending = true;
  wait_a_while_for([] { return working == 0; });
}

} // namespace

void watch_for_exit() {
  process = getpid();
  std::atexit(before_the_drivers_handlers);
  // The main thread's objects are destroyed by exit() alone, and before it runs any handler.
  if (gettid() == process) {
    thread_local const struct Watch {
      ~Watch() { before_all_handlers(); }
    } watch;
  }
}

void end_pause() {
  if (gettid() == exiting_thread)
    is_paused_for_exit = false;
}

bool is_driver_ending() {
  return driver_is_ending;
}

void postpone_exit() {
  if (driver_is_ending && gettid() == exiting_thread) {
    driver_is_ending = false;
    std::atexit(before_the_drivers_handlers);
  }
}

BackgroundWork::BackgroundWork() {
  ++working;
}

BackgroundWork::~BackgroundWork() {
  --working;
}

void BackgroundWork::check_in() {
  while (is_paused_for_exit) {
    ++paused;
    --working;
    while (is_paused_for_exit)
      std::this_thread::sleep_for(1ms);
    ++working;
    --paused;
  }
  if (driver_is_ending)
    fail(UR_RESULT_ERROR_UNINITIALIZED,
         "the process began to exit, which ended this submission's work on the host");
}

void wait_at_exit(bool (*is_idle)()) {
  is_device_idle = is_idle;
}

void note_held_queue(int change) {
  held_queues += change;
}

} // namespace reprise
