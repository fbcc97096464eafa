// What the compiler makes of the decode example, at the widths of SmolLM2-135M.
#include "../../../benchmarks/decode/generated_model.hpp"
#include "decoder.hpp"

#include <gtest/gtest.h>
#include <reprise_sim.h>

namespace decode {
namespace {

/// Compares a replayed decoder with an eager one, and compiles it after the step `settled`. Gives
/// the launches of a step as they were recorded.
size_t decode_both_ways(const Config& config, Tile tile, uint32_t steps, uint32_t settled) {
  Session session("cuda:");
  const Model model(session, config, reprise::bench::generate_tensor);
  const Options options{.capacity = steps + 2, .tiling = {tile, tile, tile, tile, tile}};
  Decoder eager(session, model, options, make_eager_runner(session));
  Decoder replay(session, model, options, make_replay_runner(session));
  for (Decoder* decoder : {&eager, &replay})
    decoder->read(std::array<uint32_t, 1>{1});
  for (uint32_t step = 0; step < steps; ++step) {
    EXPECT_EQ(replay.next(), eager.next());
    if (step == settled)
      replay.optimize();
  }
  return replay.launch_count();
}

TEST(DecodeJoins, SaveNearlyHalfOfTheLaunchesAndKeepEveryLogit) {
  Config config = reprise::bench::real_shape;
  config.layers = 2;
  config.vocabulary = 1024;
  const size_t recorded = decode_both_ways(config, tiles[1], 3, 0);
  EXPECT_EQ(recorded, 25U);
  EXPECT_LE(reprise_sim_last_graph().kernel_nodes, 13U);
}

TEST(DecodeJoins, LastAsTheAttentionGrows) {
  Config config = reprise::bench::smoke_shape;
  config.heads = 1;
  config.head_size = 128;
  // From 17 keys on, their range and their local memory change.
  const size_t recorded = decode_both_ways(config, tiles[3], 30, 20);
  EXPECT_LE(3 * reprise_sim_last_graph().kernel_nodes, recorded);
}

} // namespace
} // namespace decode
