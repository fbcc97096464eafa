// Times the decode example's loop with each runner, interleaved, on the same weights and tiles.
// On CUDA, replay is compiled only with --compiled.
#include "decoder.hpp"
#include "generated_model.hpp"
#include "graph_runner.hpp"
#include "harness.hpp"
#include "summary.hpp"

#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <ur_ext.h>

#include <chrono>

namespace reprise::bench {
namespace {

#ifdef WITH_CUDA_GRAPH
constexpr bool with_cuda_graph = true;
#else
constexpr bool with_cuda_graph = false;
#endif

using Choices = std::vector<decode::Choice>;

/// Gives the seconds for each token.
double generate(decode::Decoder& decoder, std::span<const uint32_t> prompt, Choices& choices) {
  // Another runner ran last, so reading the prompt also warms the caches.
  decoder.read(prompt);
  const auto start = std::chrono::steady_clock::now();
  for (decode::Choice& choice : choices)
    choice = decoder.next();
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  return time.count() / static_cast<double>(choices.size());
}

uint32_t tokens_for(ur_device_handle_t device, bool smoke) {
  ur_device_type_t type{};
  check(urDeviceGetInfo(device, UR_DEVICE_INFO_TYPE, sizeof type, &type, nullptr));
  return smoke ? 4 : type == UR_DEVICE_TYPE_CPU ? 16 : 128;
}

/// Gives whether every runner was right.
bool report(ur_device_handle_t device, const Results& results, bool is_compiled) {
  ur_bool_t dependent = false;
  check(urxDeviceGetInfo(device, URX_DEVICE_INFO_DEPENDENT_LAUNCH, sizeof dependent, &dependent,
                         nullptr));
  fmt::print("Dependent launch: {}\n", dependent ? "on" : "off");
  // The ratios are of times, so these are 1.5 and 1.1 times the tokens a second, on NVIDIA's GPUs.
  // With the compiler, the second is 1.2.
  const double graph_goal = is_compiled ? 0.833 : 0.909;
  const std::optional<double> eager_goal = with_cuda_graph ? std::optional(0.666) : std::nullopt;
  print_summary(
      std::array<Comparison, 2>{{
          {"A token by replay, to eager", "decode/replay", "decode/eager", eager_goal},
          {"A token by replay, to a plain graph", "decode/replay", "decode/graph", graph_goal},
      }},
      results);
  bool right = true;
  for (const auto& [name, series] : results) {
    right = right && series.failure.empty();
    if (series.failure.empty())
      fmt::print("{}: {:.1f} tokens a second\n", name, 1 / median(series));
  }
  return right;
}

int run(bool smoke, bool is_compiled) {
  decode::Session session(with_cuda_graph ? "cuda:" : "");
  const decode::Model model(session, smoke ? smoke_shape : real_shape, generate_tensor);
  const uint32_t count = tokens_for(session.context.device(), smoke);
  const decode::Options options{.capacity = count + 2, .tiling = sweep_tiles(session, model)};

  std::map<std::string, decode::Decoder> decoders;
  decoders.try_emplace("decode/eager", session, model, options, make_eager_runner(session));
  decoders.try_emplace("decode/replay", session, model, options, make_replay_runner(session));
  if constexpr (with_cuda_graph)
    decoders.try_emplace("decode/graph", session, model, options, make_graph_runner(session));

  // A longer prompt turns the last launches off for a step, which undoes the joins that hold them.
  const auto prompt = is_compiled ? std::vector<uint32_t>{1} : std::vector<uint32_t>{1, 2};
  // The kernels are the same, so a lost or stale update shows in the bits of a logit.
  Choices expected(count), actual(count);
  generate(decoders.at("decode/eager"), prompt, expected);
  if (is_compiled) {
    // The compiler first sees what the steps change.
    generate(decoders.at("decode/replay"), prompt, actual);
    decoders.at("decode/replay").optimize();
  }
  Results results;
  for (auto& [name, decoder] : decoders) {
    const auto repeat = [&, name = name, decoder = &decoder](benchmark::State& state) {
      for ([[maybe_unused]] auto iteration : state) {
        state.SetIterationTime(
            results[name].seconds.emplace_back(generate(*decoder, prompt, actual)));
        if (actual != expected)
          results[name].failure = "its tokens or logits differ from those of the first eager run";
      }
    };
    benchmark::RegisterBenchmark(name.c_str(), repeat)
        ->UseManualTime()
        ->Iterations(1)
        ->Unit(benchmark::kMillisecond);
  }
  if (run_benchmarks() == 0)
    return 2;

  const bool right = report(session.context.device(), results, is_compiled);
  fmt::print("{} tokens a sample, {} launches a token. Tile widths: {}\n", count,
             decoders.begin()->second.launch_count(), describe(options.tiling));
  if (smoke)
    fmt::print("This smoke run checks results. Its model is tiny, so ignore its times.\n");
  return right ? 0 : 1;
}

} // namespace
} // namespace reprise::bench

int main(int argc, char** argv) try {
  using namespace reprise::bench;
  const bool is_compiled = with_cuda_graph && choose_compiler(argc, argv);
  const auto options = start_benchmarks(argc, argv, 21);
  return options ? run(options->smoke, is_compiled) : 2;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
