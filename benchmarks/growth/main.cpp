// How cost grows with a buffer's size. Each size has a new process. A time is the processor time of
// all threads until they are idle again, so it includes what a call leaves to the driver's.
#include "cases.hpp"
#include "summary.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <csignal>
#include <cstring>
#include <ctime>
#include <thread>

namespace reprise::bench {
namespace {

using namespace std::chrono_literals;

constexpr double goal = 15;
constexpr unsigned max_repetitions = 101;
constexpr std::array phase_names{"record", "finalize", "run", "release"};

struct Options {
  std::vector<uint32_t> sizes{1'000, 10'000, 100'000};
  std::vector<std::string> cases;
  unsigned repetitions = 5;
  unsigned limit = 60;
};

/// Shared with the process that measures, which may be ended at any time.
struct Progress {
  Phase phase;
  unsigned count;
  std::array<double, max_repetitions> seconds;
};

double processor_seconds() {
  return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

/// The same once every thread is idle, so that work which a call leaves to another one counts.
double settled_processor_seconds() {
  for (;;) {
    const double before = processor_seconds();
    std::this_thread::sleep_for(10ms);
    if (processor_seconds() - before < 0.0005)
      return before;
  }
}

void measure(const GrowthCase& which, uint32_t size, const Options& options, Progress& progress) {
  Scene scene;
  scene.live(which.record, 10, [](Phase) {});
  alarm(options.limit);
  // No repetition starts in the last half of the time, so few are thrown away.
  const auto end = std::chrono::steady_clock::now() + options.limit * 500ms;
  while (progress.count < options.repetitions && std::chrono::steady_clock::now() < end) {
    double total = 0;
    std::optional<double> start;
    const auto stop = [&] { total += start ? settled_processor_seconds() - *start : 0; };
    scene.live(which.record, size, [&](Phase next) {
      stop();
      start.reset();
      if (next == which.phase || next == Phase::release)
        start = settled_processor_seconds();
      progress.phase = next;
    });
    stop();
    progress.seconds[progress.count] = total;
    ++progress.count;
  }
}

/// Gives the status of a process that measures.
int measure_apart(const GrowthCase& which, uint32_t size, const Options& options,
                  Progress& progress) {
  progress = {};
  std::ignore = std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    try {
      measure(which, size, options, progress);
      std::_Exit(EXIT_SUCCESS);
    } catch (const std::exception& error) {
      fmt::print(stderr, "{} of {}: {}\n", which.name, size, error.what());
      std::_Exit(EXIT_FAILURE);
    }
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0)
    throw std::system_error(errno, std::generic_category(), "cannot run a process");
  return status;
}

/// Prints a row for each size, up to the first that has no time. False if that one failed.
bool report(const GrowthCase& which, const Options& options, Progress& progress) {
  const std::string timed = which.phase == Phase::release
                                ? "release"
                                : fmt::format("{}, release", phase_names[size_t(which.phase)]);
  double last_time = 0, last_size = 0;
  for (const uint32_t size : options.sizes) {
    const int status = measure_apart(which, size, options, progress);
    const bool is_late = WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM;
    const char* phase = phase_names[size_t(progress.phase)];
    fmt::print("{:<14}{:<19}{:>8}", which.name, timed, size);
    if (status != 0 && !is_late) {
      fmt::print("  FAILED in its {}: {}\n", phase,
                 WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "see the error above");
      return false;
    }
    if (progress.count == 0) {
      fmt::print("  cut short after {} s, in its {}\n", options.limit, phase);
      return true;
    }
    const double time = median({{&progress.seconds[0], progress.seconds.data() + progress.count}});
    fmt::print("{:>12.2f}{:>6}", time * 1e3, progress.count);
    if (last_time > 0) {
      const double ratio = std::pow(time / last_time, 1 / std::log10(size / last_size));
      fmt::print("{:>9.1f}{:>6}{}", ratio, goal, ratio > goal ? "  MISSED" : "");
    }
    fmt::print("\n");
    last_time = time;
    last_size = size;
  }
  return true;
}

} // namespace
} // namespace reprise::bench

int main(int argc, char** argv) try {
  using namespace reprise::bench;
  std::vector<std::string> names;
  for (const GrowthCase& each : growth_cases())
    names.emplace_back(each.name);

  Options options;
  CLI::App app("Shows how the cost of a command buffer grows with its size.");
  app.add_option("--case", options.cases, "Only these cases")
      ->delimiter(',')
      ->transform(CLI::IsMember(names, CLI::ignore_case));
  app.add_option("--sizes", options.sizes, "Numbers of launches")
      ->delimiter(',')
      ->check(CLI::Range(1, 10'000'000))
      ->capture_default_str();
  app.add_option("--repetitions", options.repetitions, "The most for one size")
      ->check(CLI::Range(1U, max_repetitions))
      ->capture_default_str();
  app.add_option("--seconds", options.limit, "The limit for one size")
      ->check(CLI::Range(1, 86'400))
      ->capture_default_str();
  CLI11_PARSE(app, argc, argv);
  std::ranges::sort(options.sizes);
  options.sizes.erase(std::unique(options.sizes.begin(), options.sizes.end()), options.sizes.end());

  // These cases time replay, which the compiler would change in the middle of a run.
  setenv("REPRISE_COMPILE", "off", 0);
  setenv("UR_ADAPTERS_FORCE_LOAD", ADAPTER_PATH, 0);
  void* shared =
      mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED)
    throw std::system_error(errno, std::generic_category(), "cannot map a page");
  auto& progress = *new (shared) Progress;

  fmt::print("{:<14}{:<19}{:>8}{:>12}{:>6}{:>9}{:>6}\n", "Case", "Timed", "Size", "Median, ms",
             "Runs", "Tenfold", "Goal");
  bool is_right = true;
  for (const GrowthCase& each : growth_cases())
    if (options.cases.empty() || std::ranges::count(options.cases, each.name) != 0)
      is_right &= report(each, options, progress);
  return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return EXIT_FAILURE;
}
