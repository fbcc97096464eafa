// Times one client on each runtime. cases.cpp and sycl_worker.cpp have the cases.
//
// The two loaders share a soname, so each runtime has a worker process, and one runs at a time. A
// worker stops unless all its UR libraries come from its runtime's folder. All repetitions run in
// one random order, so that a change in the machine's speed reaches both sides of a ratio. After
// each, the worker compares the device's memory with a model on the host.
#include "harness.hpp"
#include "summary.hpp"
#include "sycl_workers.hpp"

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace reprise::bench {
namespace {

struct Plan {
  const char* name;
  unsigned iterations; ///< In one repetition. Few, so that the runtimes alternate quickly.
  std::vector<const char*> runtimes;
};

std::vector<Plan> plans() {
  const std::vector all = {"reprise", "stock", "replay", "native"};
  return {
      {"replay", 4, {"reprise", "stock", "replay", "native", "no_batches"}},
      {"replay_large", 1, {"reprise", "stock"}},
      {"update", 4, all},
      {"record_1000", 2, all},
      {"first_run", 1, {"reprise", "stock"}},
      {"replay_fan", 4, all},
      {"replay_out_of_order", 4, all},
      {"eager", 4, {"reprise", "stock"}},
      // Raw OpenCL runs in Reprise's process, and so on the same driver threads as its rival.
      {"eager_opencl", 4, {"reprise"}},
      {"record_10000", 1, {"reprise"}},
      {"record_100000", 1, {"reprise"}},
      {"sycl_eager", 2, {"reprise", "stock"}},
      {"sycl_graph", 2, {"reprise", "stock", "no_batches"}},
      {"sycl_buffers", 2, {"reprise", "stock"}},
      {"sycl_transfers", 2, {"reprise", "stock"}},
  };
}

std::vector<Comparison> comparisons() {
  return {
      {"Replay 100, to stock UR", "replay/reprise", "replay/stock", 0.6},
      {"Replay 100 with batches off, to stock UR", "replay/no_batches", "replay/stock"},
      {"Replay 100 large kernels, to stock UR", "replay_large/reprise", "replay_large/stock"},
      {"Update 100 and replay, to stock UR", "update/reprise", "update/stock", 0.6},
      {"Record and finalize 1,000, to stock UR", "record_1000/reprise", "record_1000/stock", 0.5},
      {"Launch 100 eagerly, to raw OpenCL", "eager/reprise", "eager_opencl/reprise", 1.05},
      {"Record and finalize 100,000, to 10,000", "record_100000/reprise", "record_10000/reprise",
       12},
      {"Record, run once and release 1,000, to stock UR", "first_run/reprise", "first_run/stock"},
      {"Launch 100 eagerly, to stock UR", "eager/reprise", "eager/stock"},
      {"Replay 100, to raw OpenCL launches", "replay/reprise", "eager_opencl/reprise"},
      {"Replay a fan of 100, to stock UR", "replay_fan/reprise", "replay_fan/stock"},
      {"Replay 100 out of order, to stock UR", "replay_out_of_order/reprise",
       "replay_out_of_order/stock"},
      {"SYCL: 100 launches, to stock 2026.2", "sycl_eager/reprise", "sycl_eager/stock", 0.9},
      {"SYCL: a graph of 100, to stock 2026.2", "sycl_graph/reprise", "sycl_graph/stock", 0.4},
      {"SYCL: the same with batches off", "sycl_graph/no_batches", "sycl_graph/stock"},
      {"SYCL: 100 with accessors, to stock 2026.2", "sycl_buffers/reprise", "sycl_buffers/stock",
       1},
      {"SYCL: 100 round trips, to stock 2026.2", "sycl_transfers/reprise", "sycl_transfers/stock",
       1},
      {"Replay 100, replay to native", "replay/replay", "replay/native"},
      {"Update 100 and replay, replay to native", "update/replay", "update/native"},
      {"Record and finalize 1,000, replay to native", "record_1000/replay", "record_1000/native"},
      {"Replay a fan of 100, replay to native", "replay_fan/replay", "replay_fan/native"},
      {"Replay 100 out of order, replay to native", "replay_out_of_order/replay",
       "replay_out_of_order/native"},
  };
}

void repeat_once(benchmark::State& state, Worker& worker, const char* name, Series& series) {
  if (!series.failure.empty())
    return state.SkipWithError(series.failure.c_str());
  const auto iterations = static_cast<unsigned>(state.max_iterations);
  while (state.KeepRunningBatch(iterations)) {
    try {
      const double seconds = worker.measure(name, iterations);
      state.SetIterationTime(seconds);
      series.seconds.push_back(seconds / iterations);
    } catch (const std::exception& error) {
      series.failure = error.what();
      state.SkipWithError(error.what());
    }
  }
}

/// A smoke run makes one iteration of everything, and lets nothing fail. In a full run only the
/// default configuration must work: a driver may lack what the others need.
int run(bool smoke) {
  // These cases time launches and replay, which the compiler would change in the middle of a run.
  setenv("REPRISE_COMPILE", "off", 0);
  setenv("REPRISE_REPEATS", "off", 0);
  std::map<std::string, Worker> workers;
  const auto add_client = [&](const char* name, const std::string& folder,
                              std::vector<std::string> settings = {}) {
    // With the stock folder second, every runtime gets the same ICD loader and C++ library.
    settings.push_back("LD_LIBRARY_PATH=" + folder + ":" STOCK_LIBRARY_DIR);
    settings.push_back("UR_ADAPTERS_FORCE_LOAD=" + folder + "/libur_adapter_opencl.so.0");
    settings.emplace_back("LD_PRELOAD=libur_loader.so.0");
    workers.try_emplace(name, std::vector<std::string>{WORKER_PATH, folder}, std::move(settings));
  };
  add_client("reprise", REPRISE_LIBRARY_DIR);
  add_client("replay", REPRISE_LIBRARY_DIR, {"REPRISE_LOWERING=replay"});
  add_client("native", REPRISE_LIBRARY_DIR, {"REPRISE_LOWERING=native"});
  add_client("no_batches", REPRISE_LIBRARY_DIR, {"REPRISE_OPENCL_BATCHES=off"});
  add_client("stock", STOCK_LIBRARY_DIR);

  workers.emplace("sycl_stock", sycl_on_stock(SYCL_WORKER_PATH));
  workers.emplace("sycl_reprise", sycl_on_reprise(SYCL_WORKER_PATH));
  workers.emplace("sycl_no_batches",
                  sycl_on_reprise(SYCL_WORKER_PATH, {"REPRISE_OPENCL_BATCHES=off"}));

  Results results;
  for (const Plan& plan : plans()) {
    for (const char* runtime : plan.runtimes) {
      const std::string name = fmt::format("{}/{}", plan.name, runtime);
      Worker& worker =
          workers.at(fmt::format("{}{}", name.starts_with("sycl_") ? "sycl_" : "", runtime));
      auto body = [&, name, case_name = plan.name](benchmark::State& state) {
        repeat_once(state, worker, case_name, results[name]);
      };
      benchmark::RegisterBenchmark(name.c_str(), body)
          ->UseManualTime()
          ->Iterations(smoke ? 1 : plan.iterations)
          ->Unit(benchmark::kMillisecond);
    }
  }
  if (run_benchmarks() == 0)
    return 2;

  std::set<std::string> devices;
  for (const auto& [runtime, worker] : workers)
    if (!worker.device().empty() && devices.insert(worker.device()).second)
      fmt::print("Device: {}\n", worker.device());
  print_summary(comparisons(), results);

  const bool failed = std::any_of(results.begin(), results.end(), [&](const auto& entry) {
    return !entry.second.failure.empty() && (smoke || entry.first.ends_with("/reprise"));
  });
  return failed ? 1 : 0;
}

} // namespace
} // namespace reprise::bench

int main(int argc, char** argv) {
  const auto options = reprise::bench::start_benchmarks(argc, argv, /*repetitions=*/201);
  return options ? reprise::bench::run(options->smoke) : 2;
}
