// The order of commands inside one submission.
#include "support/fixture.hpp"

namespace conformance {
namespace {

using CommandBufferOrder = DeviceTest;

// Rule U39
TEST_P(CommandBufferOrder, InOrderBuffersIgnoreSyncPointsValidOrNot) {
  for (const Options options : {in_order, updatable_in_order})
    for (const ur_queue_flags_t flags : {0U, out_of_order}) {
      const Memory& out = usm();
      Recording recording(site, options);
      const Node first = recording.add(slow_affine(out, out, 10, 1));
      recording.add(slow_affine(out, out, 10, 2));
      recording.add(push_digit(out, 3), {.after = {first}});
      recording.add(push_digit(out, 4), {.after = {4321, UINT32_MAX}});
      recording.finalize();
      recording.run(site.make_queue(flags));
      EXPECT_EQ(out.read(), row(1234)) << options;
    }
}

// Rule U40
TEST_P(CommandBufferOrder, EveryKindOfCommandFollowsItsProducerAndPrecedesItsConsumer) {
  const std::vector<Step> steps = every_step();
  const Memory& out = usm();
  const Queue unordered = site.make_queue(out_of_order);
  uint32_t value = 100;
  for (const Options options : every_kind_of_buffer)
    for (const Step& step : steps) {
      Recording recording(site, options);
      const Node producer = recording.add(slow_affine(step.source, step.source, 0, ++value));
      // An unrelated branch keeps the graph from being a plain chain.
      recording.add(push_digit(usm(), 1));
      const Node middle = recording.add(step.command, {.after = {producer}});
      recording.add(affine(out, step.destination, 1, 0), {.after = {middle}});
      recording.finalize();
      recording.run(unordered);
      EXPECT_EQ(out.read(), row(step.delivers(value))) << step.name << ", " << options;
    }
}

// Rule U40
TEST_P(CommandBufferOrder, ADiamondWithASlowProducerIsRightOnEveryRun) {
  const Memory& top = usm();
  const Memory& left = usm();
  const Memory& right = buffer();
  const Memory& bottom = usm();
  Recording recording(site);
  const Node source = recording.add(affine(top, top, 1, 1));
  const Node slow = recording.add(slow_affine(left, top, 2, 0), {.after = {source}});
  const Node fast = recording.add(affine(right, top, 3, 0), {.after = {source}});
  recording.add(launch(kernel("combine"), {{width}}, {bottom, left, right}),
                {.after = {slow, fast}});
  recording.finalize();
  const Queue unordered = site.make_queue(out_of_order);
  for (uint32_t run = 1; run <= 100; ++run) {
    recording.run(run % 2 == 0 ? queue : unordered);
    ASSERT_EQ(bottom.read(), row(2003 * run));
  }
}

// Rule R8
TEST_P(CommandBufferOrder, EdgesSurviveARunOfCommandsThatDoNothing) {
  const Memory& left = memory(Storage::shared, row(0));
  const Memory& right = usm();
  const Memory& staged = usm();
  const Memory& out = usm();
  const Command combine = launch(kernel("combine"), {{width}}, {out, left, right});
  Recording recording(site);
  const Node produce = recording.add(slow_affine(staged, staged, 0, 7));
  const Node copy = recording.add(usm_copy(left.at(), staged.at(), row_size), {.after = {produce}});
  const Node other = recording.add(slow_affine(right, right, 0, 8));
  Node last = recording.add(usm_prefetch(left.at(), row_size), {.after = {copy, other}});
  last = recording.add(launch(kernel("no_arguments"), {{0}}), {.after = {last}});
  last = recording.add(usm_advise(left.at(), row_size), {.after = {last}});
  recording.add(combine, {.after = {last}});
  recording.finalize();
  recording.run(site.make_queue(out_of_order));
  EXPECT_EQ(out.read(), row(7008));
}

// Rule U40
TEST_P(CommandBufferOrder, AFillOfAnyWidthIsOrderedAsAWhole) {
  for (const size_t pattern_size : {1, 2, 4, 8, 16, 32}) {
    const Memory& array = usm();
    const Memory& out = usm();
    Bytes pattern = bytes_of(noise(width));
    pattern.resize(pattern_size);
    Bytes expected;
    while (expected.size() < row_size)
      expected.insert(expected.end(), pattern.begin(), pattern.end());

    Recording recording(site);
    const Node producer = recording.add(slow_affine(array, array, 0, 1));
    const Node fill = recording.add(usm_fill(array.at(), pattern, row_size), {.after = {producer}});
    recording.add(usm_copy(out.at(), array.at(), row_size), {.after = {fill}});
    recording.finalize();
    recording.run(site.make_queue(out_of_order));
    EXPECT_EQ(out.read_bytes(), expected) << pattern_size << "-byte pattern";
  }
}

// Rule U40
TEST_P(CommandBufferOrder, RepeatedAndImpliedEdgesAreHarmless) {
  const Memory& out = usm();
  Recording recording(site);
  const Node a = recording.add(slow_affine(out, out, 10, 1));
  const Node b = recording.add(slow_affine(out, out, 10, 2), {.after = {a, a, a}});
  recording.add(push_digit(out, 3), {.after = {a, b, a, b}});
  recording.finalize();
  recording.run(site.make_queue(out_of_order));
  EXPECT_EQ(out.read(), row(123));
}

// Rule U41
TEST_P(CommandBufferOrder, ASubmissionEndsOnlyWhenEveryBranchHas) {
  std::vector<const Memory*> outs;
  Recording recording(site);
  for (uint32_t branch = 0; branch < 6; ++branch) {
    const Memory& out = *outs.emplace_back(&usm());
    recording.add(branch == 5 ? push_digit(out, 1) : slow_affine(out, out, 10, 1));
  }
  recording.finalize();
  const Queue unordered = site.make_queue(out_of_order);
  wait_for(recording.start(unordered));
  for (const Memory* out : outs)
    EXPECT_EQ(out->read(), row(1));
}

// Rule R18
TEST_P(CommandBufferOrder, DenseLayersRunLayerByLayer) {
  constexpr size_t lanes = 16;
  constexpr uint32_t layers = 20;
  const Memory* planes[] = {&usm(Words(lanes * width)), &usm(Words(lanes * width))};
  Recording recording(site);
  std::vector<SyncPoint> previous;
  for (uint32_t layer = 0; layer < layers; ++layer) {
    std::vector<SyncPoint> current;
    for (size_t lane = 0; lane < lanes; ++lane)
      current.push_back(
          recording.add(affine(planes[1 - layer % 2]->at(lane * row_size),
                               planes[layer % 2]->at((lane + 1) % lanes * row_size), 1, 1),
                        {.after = previous}));
    previous = current;
  }
  recording.finalize();
  recording.run(site.make_queue(out_of_order));
  EXPECT_EQ(planes[0]->read(), Words(lanes * width, layers));
}

// A pass that recurses along the chain, or is quadratic in it, does not get through this one.
// Rule R18
TEST_P(CommandBufferOrder, AChainOfAHundredThousandCommandsKeepsItsOrder) {
  const Memory& out = memory(Storage::shared, row(0));
  const Command hint = usm_prefetch(out.at(), row_size);
  const Command step = affine(out, out, 3, 1);
  Recording recording(site);
  Node last = recording.add(step);
  uint32_t expected = 1;
  for (uint32_t i = 1; i < 100000; ++i) {
    const bool computes = i % 100 == 0;
    last = recording.add(computes ? step : hint, {.after = {last}});
    expected = computes ? expected * 3 + 1 : expected;
  }
  recording.finalize();
  recording.run(queue);
  EXPECT_EQ(out.read(), row(expected));
}

// Rule U40
TEST_P(CommandBufferOrder, AnEdgeFromFarBackHidesNoNearOne) {
  const Command nothing = launch(kernel("no_arguments"), {{1}});
  // A pass may keep its knowledge of ancestors in a word.
  for (const int distance : {32, 63, 64, 65, 128}) {
    const Memory& out = usm();
    Recording recording(site);
    const Node far = recording.add(nothing, {.after = {recording.add(nothing)}});
    std::vector<SyncPoint> between;
    for (int i = 2; i < distance; ++i)
      between = {recording.add(nothing, {.after = between})};
    const Node near = recording.add(slow_affine(out, out, 10, 1), {.after = between});
    recording.add(push_digit(out, 2), {.after = {far, near}});
    recording.finalize();
    recording.run(queue);
    EXPECT_EQ(out.read(), row(12)) << "at a distance of " << distance;
  }
}

// Rule R8
TEST_P(CommandBufferOrder, ACopyOrFillOfNoBytesOnlyKeepsItsPlace) {
  const Memory& words = usm();
  Recording recording(site);
  Node last = recording.add(slow_affine(words, words, 10, 1));
  for (const Command& nothing : {usm_copy(words.at(), words.at(), 0), usm_copy(nullptr, nullptr, 0),
                                 usm_fill(words.at(row_size), {9}, 0), usm_fill(nullptr, {9}, 0)})
    last = recording.add(nothing, {.after = {last}});
  recording.add(push_digit(words, 2), {.after = {last}});
  recording.finalize();
  recording.run(queue);
  EXPECT_EQ(words.read(), row(12));
}

ON_EACH_DEVICE(CommandBufferOrder);

} // namespace
} // namespace conformance
