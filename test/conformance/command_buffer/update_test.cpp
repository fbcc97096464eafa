// Every kind of update to a launch.
#include "support/fixture.hpp"

#include <malloc.h>

#include <thread>

namespace conformance {
namespace {

class CommandBufferUpdate : public DeviceTest {
protected:
  /// Makes `command` the whole buffer.
  Node record(const Command& command) {
    const Node node = recording.add(command);
    recording.finalize();
    return node;
  }

  Words run(const Memory& array) {
    recording.run(queue);
    return array.read();
  }

  /// Updates the range of a `probe` launch, and checks the one that then runs.
  void expect_range(const Update& update, const Range& range, Where where = Where::current()) {
    probed.write(blank_probe());
    recording.update({update}, where);
    recording.run(queue, where);
    expect_probed(probed, range, where);
  }

  const Memory& out = usm();
  const Memory& probed = usm(blank_probe());
  Recording recording{site, updatable};
};

// Rule U45
TEST_P(CommandBufferUpdate, TakesEffectBeforeTheFirstSubmissionAndLasts) {
  recording.set(record(push_digit(out, 1)), 3, 2);
  EXPECT_EQ(run(out), row(2));
  EXPECT_EQ(run(out), row(22));
}

// Rule U45
TEST_P(CommandBufferUpdate, AddsToEarlierUpdates) {
  const Node node = record(affine(out, usm(row(1)), 10, 1));
  EXPECT_EQ(run(out), row(11));
  recording.set(node, 2, 20);
  recording.set(node, 3, 2);
  EXPECT_EQ(run(out), row(22));
  recording.set(node, 2, 10);
  EXPECT_EQ(run(out), row(12));
  recording.update({{.node = node}});
  EXPECT_EQ(run(out), row(12));
}

// Rule U45
TEST_P(CommandBufferUpdate, ChangesValuesOfEverySize) {
  const Memory& values = usm(Words(7));
  Update update{record(launch(kernel("values"), {{1}}, MixedValues{1}.arguments(values)))};
  EXPECT_EQ(run(values), MixedValues{1}.written());
  for (const Argument& argument : MixedValues{200}.arguments(values))
    update.arguments.push_back({static_cast<uint32_t>(update.arguments.size()), argument});
  recording.update({update});
  EXPECT_EQ(run(values), MixedValues{200}.written());
}

// Rule R15
TEST_P(CommandBufferUpdate, ChangesAMemoryArgumentToAnyKindOrToNull) {
  const Memory& word = usm({0});
  const Node node = record(launch(kernel("read_or_default"), {{1}}, {word, usm({1}), 99}));
  uint32_t value = 1;
  EXPECT_EQ(run(word), Words{value});
  for (const Storage storage : {Storage::host, Storage::buffer, Storage::buffer, Storage::shared}) {
    recording.set(node, 1, memory(storage, {++value}));
    EXPECT_EQ(run(word), Words{value}) << storage;
  }
  recording.set(node, 1, Argument::null_pointer());
  EXPECT_EQ(run(word), Words{99});
  recording.set(node, 1, usm({6, 7}).at(4));
  EXPECT_EQ(run(word), Words{7});
  recording.set(node, 1, Argument::null_buffer());
  EXPECT_EQ(run(word), Words{99});
}

// Rule R15
TEST_P(CommandBufferUpdate, TakesANullAddressOfAPointerAsANullPointer) {
  const Memory& word = usm({0});
  const Node node = record(launch(kernel("read_or_default"), {{1}}, {word, usm({1}), 99}));
  const ur_exp_command_buffer_update_pointer_arg_desc_t pointer{.argIndex = 1};
  const ur_exp_command_buffer_update_kernel_launch_desc_t update{.hCommand = node.handle,
                                                                 .numNewPointerArgs = 1,
                                                                 .newWorkDim = 1,
                                                                 .pNewPointerArgList = &pointer};
  check(urCommandBufferUpdateKernelLaunchExp(recording, 1, &update));
  EXPECT_EQ(run(word), Words{99});
}

// Rule R15
TEST_P(CommandBufferUpdate, NeedsNoDimensionWhereItGivesNoRange) {
  const Range range{{8, 4}, {4, 2}};
  const Node node = record(launch(kernel("probe"), range, {usm(blank_probe())}));
  expect_range({.node = node, .arguments = {{0, probed}}, .dimensions = 0}, range);
}

// Rule R16
TEST_P(CommandBufferUpdate, LaysLocalMemoryOutAfreshEachTime) {
  const Memory& intact = usm(Words(4));
  const Node node =
      record(launch(kernel("locals"), one_group, LocalCounts{1, 9, 11}.arguments(intact)));
  // So near the limit, a total that crept by even a byte each time would be refused.
  const auto large = device_info<uint64_t>(UR_DEVICE_INFO_LOCAL_MEM_SIZE) - 1024;
  for (uint32_t i = 1; i <= 10000; ++i) {
    const uint32_t used = 1 + i % 61;
    recording.update({{node, {{1, Local{i % 2 == 0 ? large : used}}, {2, used}}}});
    if (i % 501 == 0) {
      ASSERT_EQ(run(intact), (LocalCounts{used, 9, 11}.intact())) << "after " << i << " updates";
    }
  }
}

// Rule U45
TEST_P(CommandBufferUpdate, ResizesAnyLocalArgumentAlone) {
  const Memory& intact = usm(Words(4));
  const Node node =
      record(launch(kernel("locals"), one_group, LocalCounts{3, 2, 2}.arguments(intact)));
  recording.update({{node, {{3, Local{8 * 70}}, {4, 70}}}});
  EXPECT_EQ(run(intact), (LocalCounts{3, 70, 2}.intact()));
  recording.update({{node, {{5, Local{4 * 90}}, {6, 90}}}});
  EXPECT_EQ(run(intact), (LocalCounts{3, 70, 90}.intact()));
  recording.update({{node, {{1, Local{333}}, {2, 333}}}});
  EXPECT_EQ(run(intact), (LocalCounts{333, 70, 90}.intact()));
}

// Rule U46
TEST_P(CommandBufferUpdate, ANewLocalSizeAloneKeepsTheGlobalSize) {
  const Node node = record(launch(kernel("probe"), {{64}, {8}}, {probed}));
  expect_range({.node = node, .local = {16}}, {{64}, {16}});
  expect_range({.node = node, .local = {8}}, {{64}, {8}});
}

// Rule U46
TEST_P(CommandBufferUpdate, ANewGlobalSizeAloneLetsTheRuntimeChooseAgain) {
  const Node node = record(launch(kernel("probe"), {{64}, {8}}, {probed}));
  expect_range({.node = node, .global = {61}}, {{61}});
  expect_range({.node = node, .global = {128}, .local = {16}}, {{128}, {16}});
  expect_range({.node = node, .global = {1}}, {{1}});
}

// Rule U46
TEST_P(CommandBufferUpdate, MovesTheOffsetFromZeroAndBack) {
  const Node node = record(launch(kernel("probe"), {{64}, {8}}, {probed}));
  expect_range({.node = node, .offset = {5}}, {{64}, {8}, {5}});
  expect_range({.node = node, .global = {32}, .local = {8}}, {{32}, {8}, {5}});
  expect_range({.node = node, .offset = {9}}, {{32}, {8}, {9}});
  expect_range({.node = node, .offset = {0}}, {{32}, {8}});
}

// Rule U46
TEST_P(CommandBufferUpdate, ChangesTheNumberOfDimensions) {
  const Node node = record(launch(kernel("probe"), {{64}, {8}}, {probed}));
  for (const Range& range : {Range{{4, 6, 4}, {2, 3, 2}, {1, 2, 3}}, Range{{8, 6}, {4, 2}, {0, 3}},
                             Range{{5, 3, 7}, {}, {0, 0, 0}}, Range{{64}, {8}, {0}}})
    expect_range({.node = node,
                  .dimensions = static_cast<uint32_t>(range.global.size()),
                  .global = range.global,
                  .local = range.local,
                  .offset = range.offset},
                 range);
}

// Rule R8
TEST_P(CommandBufferUpdate, TurnsALaunchOffAndOnWithoutLosingItsEdges) {
  const Node first = recording.add(slow_affine(out, out, 10, 1));
  const Node middle =
      recording.add(launch(kernel("affine"), {{0}}, {out, out, 10, 2}), {.after = {first}});
  recording.add(push_digit(out, 3), {.after = {middle}});
  recording.finalize();
  EXPECT_EQ(run(out), row(13));
  recording.update({{.node = middle, .global = {width}}});
  EXPECT_EQ(run(out), row(13123));
  recording.update({{.node = middle, .global = {0}}});
  EXPECT_EQ(run(out), row(1312313));
}

// Rule R15
TEST_P(CommandBufferUpdate, SwapsTheKernelAndKeepsTheArgumentsAndRange) {
  const Node node = record(launch(kernel("affine"), {{4}, {}, {2}}, {out, usm(row(3)), 2, 3},
                                  {kernel("scramble"), kernel("invert")}));
  const auto middle = [](uint32_t value) { return Words{0, 0, value, value, value, value, 0, 0}; };
  EXPECT_EQ(run(out), middle(9));
  recording.update({{.node = node, .kernel = kernel("scramble")}});
  EXPECT_EQ(run(out), middle(6 ^ 3));
  recording.set(node, 3, 12);
  EXPECT_EQ(run(out), middle(6 ^ 12));
  recording.update({{.node = node, .kernel = kernel("affine")}});
  EXPECT_EQ(run(out), middle(18));
  recording.update({{.node = node, .kernel = kernel("invert")}});
  EXPECT_EQ(run(out), middle(~3U));
}

// Rule U47
TEST_P(CommandBufferUpdate, SwapsToAKernelWithOtherParametersAndBack) {
  const Memory& intact = usm(Words(4));
  const Memory& in = buffer(row(3));
  const LocalCounts counts{5, 6, 7};
  const Node node = record(launch(kernel("invert"), {{width}}, {out, in}, {kernel("locals")}));
  Update swap{.node = node, .kernel = kernel("locals"), .global = {4}, .local = {4}};
  for (const Argument& argument : counts.arguments(intact))
    swap.arguments.push_back({static_cast<uint32_t>(swap.arguments.size()), argument});
  recording.update({swap});
  EXPECT_EQ(run(intact), counts.intact());
  EXPECT_EQ(out.read(), row(0));
  recording.update({{.node = node,
                     .arguments = {{0, out}, {1, in}},
                     .kernel = kernel("invert"),
                     .global = {width}}});
  EXPECT_EQ(run(out), row(~3U));
}

// Rule R15
TEST_P(CommandBufferUpdate, SwapsToAKernelOfAnotherProgram) {
  const Program program = site.make_program(
      "KERNEL(halve, GLOBAL u32* out, GLOBAL const u32* in) { out[GLOBAL_ID(0)] = in[0] / 2; }");
  check(urProgramBuild(context, program, nullptr));
  const Kernel halve = kernel_of(program, "halve");
  const Memory& middle = usm();
  const Node first = recording.add(slow_affine(middle, middle, 1, 8));
  const Node node = recording.add(launch(kernel("invert"), {{width}}, {out, middle}, {halve}),
                                  {.after = {first}});
  recording.add(push_digit(out, 1), {.after = {node}});
  recording.finalize();
  recording.update({{.node = node, .kernel = halve}});
  EXPECT_EQ(run(out), row(41));
}

// Rule R14
TEST_P(CommandBufferUpdate, AppliesABatchInOrderWhenItNamesACommandTwice) {
  const Node node =
      record(launch(kernel("affine"), {{width}}, {out, usm(row(1)), 1, 1}, {kernel("scramble")}));
  recording.update({{node, {{2, 50}, {3, 2}}}, {node, {{3, 3}}}});
  EXPECT_EQ(run(out), row(53));
  recording.update({{.node = node, .kernel = kernel("scramble")}, {node, {{3, 2}}}});
  EXPECT_EQ(run(out), row(50 ^ 2));
  recording.update({{node, {{3, 7}}}, {node, {{3, 2}}}});
  EXPECT_EQ(run(out), row(50 ^ 2));
}

// Rule R14
TEST_P(CommandBufferUpdate, LeavesSubmissionsInFlightWithTheirOwnValues) {
  const Queue second = site.make_queue();
  const Queue unordered = site.make_queue(out_of_order);
  const Memory& elsewhere = usm();
  const Node node =
      record(launch(kernel("affine"), {{width}}, {out, out, 10, 1}, {kernel("invert")}));
  Gate gate(site);
  gate.hold(queue);
  recording.submit(queue);
  recording.set(node, 3, 2);
  recording.submit(second);
  recording.update({{.node = node, .arguments = {{3, 3}}, .global = {2}}});
  recording.submit(unordered);
  recording.update(
      {{.node = node, .arguments = {{0, elsewhere}}, .kernel = kernel("invert"), .global = {3}}});
  const Event last = recording.start(queue);
  recording.set(node, 0, out);
  EXPECT_TRUE(stays_pending(last));
  gate.open();
  wait_for(last);
  EXPECT_EQ(out.read(), (Words{123, 123, 12, 12, 12, 12, 12, 12}));
  EXPECT_EQ(elsewhere.read(), (Words{~123U, ~123U, ~12U, 0, 0, 0, 0, 0}));
}

// Rule R14
TEST_P(CommandBufferUpdate, KeepsUpWithSubmissionsThatAreNeverWaitedFor) {
  const Node node = record(affine(out, out, 3, 0));
  uint32_t expected = 0;
  for (uint32_t i = 0; i < 300; ++i) {
    recording.set(node, 3, i);
    recording.submit(queue);
    expected = expected * 3 + i;
  }
  finish();
  EXPECT_EQ(out.read(), row(expected));
}

// Rule R14
TEST_P(CommandBufferUpdate, IsAtomicForASubmissionOnAnotherThread) {
  const Node add = recording.add(affine(out, out, 1, 1));
  const Node subtract = recording.add(affine(out, out, 1, 0), {.after = {add}});
  recording.finalize();
  {
    const std::jthread updater([&] {
      for (uint32_t i = 1; i <= 300; ++i) {
        expect_success(recording.try_update({{add, {{3, i + 1}}}, {subtract, {{3, 0 - i}}}}));
        std::this_thread::yield();
      }
    });
    for (int i = 0; i < 300; ++i)
      recording.submit(queue);
  }
  finish();
  EXPECT_EQ(out.read(), row(300));
}

// Rule R20
TEST_P(CommandBufferUpdate, AHundredThousandLeaveTheHeapLevel) {
  const Memory* inputs[] = {&buffer(row(1)), &usm(row(2))};
  const Node node = record(affine(out, *inputs[0], 1, 0));
  const auto heap_after = [&](uint32_t updates) {
    for (uint32_t i = 1; i <= updates; ++i) {
      recording.update({{node, {{1, *inputs[i % 2]}, {3, i}}}});
      if (i % 5000 == 0) {
        EXPECT_EQ(run(out), row(1 + i));
      }
    }
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
  };
  const size_t warm = heap_after(20000);
  // No allocation is smaller than 16 bytes.
  EXPECT_LT(heap_after(80000), warm + 80000 * 8);
}

// Rule U46
TEST_P(CommandBufferUpdate, ChangesEachAxisOfTheRangeAlone) {
  Range range{{2, 2, 2}, {1, 1, 1}, {0, 0, 0}};
  const Node node = record(launch(kernel("probe"), range, {probed}));
  for (Sizes* part : {&range.global, &range.local, &range.offset})
    for (size_t& axis : *part) {
      axis += part == &range.global ? 2 : 1;
      expect_range({.node = node,
                    .dimensions = 3,
                    .global = range.global,
                    .local = range.local,
                    .offset = range.offset},
                   range);
    }
}

ON_EACH_DEVICE(CommandBufferUpdate);

} // namespace
} // namespace conformance
