// Measures Reprise beside hand-written code for one driver, in one process and in a random order.
//
// On CUDA and HIP that code is a plain uploaded graph, and on Level Zero a mutable command list. On
// OpenCL it enqueues kernels in order, which on CPU drivers beats events and cl_khr_command_buffer.
// With several threads, each has its own queue and memory, and the slowest sets the time.
#include "harness.hpp"
#include "plans.hpp"

#include <fmt/core.h>

#include <chrono>
#include <filesystem>
#include <utility>

namespace reprise::bench::floor {
namespace {

constexpr const char* kernels =
#include "kernels.inc"
    ;

int print_start_time(std::string_view side) {
  const auto start = std::chrono::steady_clock::now();
  const auto opened = side == side_names[0] ? open_reprise() : open_driver();
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  fmt::print("{}\n", time.count());
  return 0;
}

Sides open_sides() {
  Sides sides{open_reprise(), open_driver()};
  for (const auto& side : sides)
    side->build(fmt::format("{}#define BRANCHES {}\n{}", dialect, branches, kernels).c_str());
  return sides;
}

int run(int argc, char** argv) {
  // The floor starts one driver, so Reprise does too.
  const auto folder = std::filesystem::read_symlink("/proc/self/exe").parent_path() / "../lib";
  // These cases time launches and replay, which the compiler would change in the middle of a run.
  setenv("REPRISE_COMPILE", "off", 0);
  setenv("REPRISE_REPEATS", "off", 0);
  setenv("UR_ADAPTERS_FORCE_LOAD", (folder / fmt::format("libur_adapter_{}.so.0", backend)).c_str(),
         1);

  const std::string_view first = argc > 1 ? argv[1] : "";
  if (first == "--start" && argc == 3)
    return print_start_time(argv[2]);
  if (first == "--count")
    return count_plans(open_sides());
  const char* table = nullptr;
  if (first == "--table" && argc > 2) {
    table = std::exchange(argv[2], argv[0]);
    argc -= 2;
    argv += 2;
  }
  const auto options = start_benchmarks(argc, argv, 21);
  return options ? time_plans(open_sides(), options->smoke, table) : 2;
}

} // namespace
} // namespace reprise::bench::floor

int main(int argc, char** argv) try {
  return reprise::bench::floor::run(argc, argv);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
