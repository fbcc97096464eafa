// The compiler's workloads. The sides take turns in a random order, for samples of at least 4 ms.
// Three steps must give the same bits on each runtime, and be within 2e-5 of the version by hand.
#include "modes.hpp"
#include "workloads.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

int main(int argc, char** argv) try {
  using namespace reprise::bench;
  const std::vector<std::string> names(workload_names.begin(), workload_names.end());
  CompilerOptions options{.workloads = names};
  const CLI::Range seconds(0.001, 3600.0);

  CLI::App app("Compares compiled command buffers with plain ones, and with work fused by hand.");
  app.add_option("--workload,workload", options.workloads, "Only these workloads")
      ->delimiter(',')
      ->transform(CLI::IsMember(names, CLI::ignore_case));
  app.add_option("--repetitions", options.repetitions, "By default 41, or 5 with --from-start")
      ->check(CLI::Range(1, 100'000));
  app.add_flag("--repeats", options.repeats, "Launch the steps eagerly, and record them anew");
  CLI::Option* from_start = app.add_flag("--from-start");
  from_start->description("Time whole processes, each with an empty program cache");
  app.add_option("--lengths", options.lengths, "Seconds that such a process replays for")
      ->delimiter(',')
      ->check(seconds)
      ->capture_default_str()
      ->needs(from_start);
  app.add_option("--warm-up", options.warm_up,
                 "Replay for that many seconds under the default setting, instead of using "
                 "REPRISE_COMPILE=wait")
      ->check(seconds)
      ->excludes(from_start);
  app.add_flag("--smoke", options.smoke, "Check the results, and time nothing")
      ->excludes(from_start);
  CLI11_PARSE(app, argc, argv);

  const bool is_right = *from_start       ? compare_from_start(options)
                        : options.repeats ? compare_repeats(options)
                                          : compare_settled(options);
  return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return EXIT_FAILURE;
}
