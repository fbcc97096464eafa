// Steps in one block or one cluster, and how joined kernels get into a driver's graph.
#include "ptx_joins.hpp"
#include "support/gate.hpp"

#include <reprise_sim.h>

#include <dlfcn.h>

namespace conformance {
namespace {

using Chains = PtxJoinTest;
using Graphs = PtxJoinTest;

class Epilogues : public PtxJoinTest {
protected:
  void SetUp() override {
    PtxJoinTest::SetUp();
    units = device_info<uint32_t>(UR_DEVICE_INFO_MAX_COMPUTE_UNITS);
    if (256 * units <= (has_clusters() ? 32768 : 4096))
      GTEST_SKIP() << "a chain holds a block for each multiprocessor";
  }

  /// A sum in two steps, of which the second adds to what it has stored before.
  void add_sums(const Memory& total, const Memory& sums, const Memory& terms) {
    add("block_sum", blocks(256 * units, 256), {sums, terms});
    add("mix_in", blocks(units, 1), {total, sums, 1});
  }

  size_t units = 0;
};

TEST_P(Chains, LoopInOneBlock) {
  const Memory &a = words(few + 2), &b = words(few + 2);
  for (uint32_t step = 0; step < 40; ++step)
    add("smooth", blocks(few), {step % 2 ? a : b, step % 2 ? b : a, step});
  expect_written("0-39 chained");
  EXPECT_EQ(written("st.global"), 2U);
  EXPECT_EQ(written("cluster"), 0U);
}

TEST_P(Chains, KeepTheirArraysInSharedMemoryAndFollowThemWhenTheyMove) {
  const Memory &a = words(few + 2), &b = words(few + 2), &c = words(few + 3);
  for (uint32_t step = 0; step < 6; ++step)
    add("smooth", blocks(few), {step % 2 ? a : b, step % 2 ? b : a, 1});
  expect_written("0-5 chained");
  EXPECT_EQ(written("ld.global"), 2U);
  for (uint32_t step = 0; step < 6; ++step)
    set(step, step % 2, c.at(4));
  expect_joins("0-5 chained");
}

// A store of the whole at the end could undo what another queue has written meanwhile.
TEST_P(Chains, LeaveInGlobalMemoryWhatTheyMayNotWriteWhole) {
  const Memory &sums = words(few), &row = words(few);
  for (uint32_t step = 0; step < 4; ++step) {
    add("by_row", blocks(few), {sums, row});
    add("if_odd", blocks(few), {row, sums});
  }
  expect_written("0-7 chained");
  // One moves the sums in, and one is by_row's.
  EXPECT_EQ(written("st.shared"), 2U);
}

TEST_P(Chains, LeaveInGlobalMemoryWhatTwoPointersReach) {
  const Memory &a = words(few + 3), &b = words(few + 3);
  for (uint32_t step = 0; step < 4; ++step) {
    add("smooth", blocks(few), {b, a, 1});
    add("smooth", blocks(few), {a.at(4), b.at(4), 1});
  }
  expect_written("0-7 chained");
  EXPECT_EQ(written(".shared"), 0U);
}

TEST_P(Chains, HaveABarrierThatOnlyALaterTurnNeeds) {
  const Memory &a = words(130), &b = words(130), &c = words(130);
  for (uint32_t turn = 0; turn < 16; ++turn) {
    add("reverse_tile", blocks(128, 128), {b, a});
    add("rotate", blocks(128, 128), {c, b, 5 * turn});
    add("smooth", blocks(128), {a, c, 1});
  }
  expect_optimized("0-47 chained", "as 32 steps");
}

TEST_P(Chains, UseAClusterWhereThereAreAny) {
  constexpr size_t items = 4000;
  const Memory &a = words(items + 2), &b = words(items + 2);
  for (uint32_t step = 0; step < 3; ++step)
    add("smooth", blocks(items, 50), {step % 2 ? a : b, step % 2 ? b : a, 1});
  expect_optimized("0-2 chained",
                   has_clusters() ? "steps of a cluster of 8" : "steps of one work-group");
}

TEST_P(Chains, EndWhereAStepWouldTakeTooManyTurns) {
  const size_t items = has_clusters() ? 32768 : 4096;
  const Memory &a = words(items + 66), &b = words(items + 66);
  add("smooth", blocks(items), {b, a, 1});
  add("smooth", blocks(items), {a, b, 1});
  add("smooth", blocks(items + 64), {b, a, 1});
  expect_optimized("0-1 chained", "have too much to do for one");
}

TEST_P(Chains, HoldGroupsOfSeveralSizesAtOnce) {
  const Memory &a = words(3072), &b = words(3072), &sums = words(24);
  add("reverse_tile", blocks(3072, 256), {b, a});
  add("two_tiles", blocks(3072, 96), {a, b, Local{384}, Local{388}});
  add("block_sum", blocks(3072, 128), {sums, a});
  add("reverse_tile", blocks(1536, 32), {b, a});
  add("smooth", blocks(20, 4), {b, sums, 1});
  expect_optimized("0-4 chained");
}

TEST_P(Chains, HaveTheSizeOfGroupsThatAreNoWholeWarps) {
  const Memory &a = words(few + 2), &b = words(few + 2);
  add("reverse_tile", blocks(200, 50), {b, a});
  add("smooth", blocks(200, 8), {a, b, 1});
  add("reverse_tile", blocks(200, 50), {b, a});
  add("reverse_tile", blocks(few, 64), {a, b});
  expect_optimized("0-2 chained", "work as groups of different sizes");
}

TEST_P(Chains, HoldOnlySmallerGroupsBesideThoseThatAreNoWholeWarps) {
  const Memory &a = words(few), &b = words(few);
  add("reverse_tile", blocks(few, 128), {a, b});
  add("reverse_tile", blocks(few, 64), {b, a});
  add("reverse_tile", blocks(200, 100), {a, b});
  add("reverse_tile", blocks(few, 32), {b, a});
  add("reverse_tile", blocks(60, 6), {a, b});
  expect_optimized("0-1 chained, 2-4 chained", "commands 0 and 2 work as groups of different");
}

TEST_P(Chains, GiveAWarpToEachGroupThatIsSmallerThanOne) {
  const Memory &a = words(720), &b = words(720);
  add("two_tiles", blocks(360, 3), {b, a, Local{12}, Local{12}});
  add("votes", blocks(700, 7), {a, b});
  add("reverse_tile", blocks(120, 1), {b, a});
  add("reverse_tile", blocks(640, 64), {a, b});
  add("two_tiles", blocks(713, 31), {b, a, Local{124}, Local{124}});
  expect_optimized("0-4 chained");
}

// ptxas refuses a barrier for a part of a warp, even one that nothing reaches.
TEST_P(Chains, CountNoThreadsForABarrierThatIsNeverReached) {
  const Memory &a = words(), &b = words();
  add("maybe_barrier", blocks(200, 50), {b, a, 0});
  add("maybe_barrier", blocks(200, 50), {a, b, 0});
  expect_written("0-1 chained");
  EXPECT_EQ(written("bar.sync"), written("bar.sync 0;"));
}

TEST_P(Chains, FollowRangesAndLocalSizesThatUpdatesChange) {
  const Memory &a = words(1 << 16), &b = words(1 << 16);
  add("two_tiles", blocks(few), {b, a, Local{256}, Local{256}});
  add("smooth", blocks(100, 50), {a, b, 1});
  finalize();
  const auto change = [&](size_t groups) {
    resize(0, blocks(64 * groups));
    resize(1, blocks(50 * groups, 50));
    set(0, 2, Local{256 + 16 * groups});
  };
  change(3);
  expect_optimized("0-1 chained");
  change(4);
  expect_optimized("0-1 chained");
  for (const size_t groups : {2, 37, 9}) {
    change(groups);
    expect_joins("0-1 chained");
  }
  change(1000);
  expect_joins("");
}

TEST_P(Chains, RunASmallCommandInEachGroupOfALargeOneIfItCanBeRepeated) {
  constexpr size_t items = 40960;
  const Memory &a = words(64), &row = words(64), &out = words(items);
  const auto expect = [&](const char* name, const Arguments& arguments, bool is_chained) {
    SCOPED_TRACE(name);
    start_over();
    add(name, blocks(64), arguments);
    add("by_row", blocks(items, 128), {out, row});
    optimize();
    EXPECT_EQ(joins() == "0-1 chained", is_chained) << report();
  };
  expect("mix_in", {row, a, 1}, false);
  expect("twice", {row, row, a}, false);
  expect("tally", {row, a}, false);
  expect("reverse_tile", {row, out}, false);
  expect("reverse_tile", {row, a}, true);
  expect_joins("0-1 chained", "run by each group");
  set(0, 1, row);
  expect_joins("");
}

TEST_P(Chains, EndAPrologueWhoseReadsSlideOntoItsWrites) {
  constexpr size_t items = 40960;
  const Memory &own = words(192), &out = words(items);
  add("sliding_within", blocks(64), {own, 65});
  add("scale", blocks(items, 128), {out, out, 1});
  finalize();
  set(0, 1, 64);
  expect_optimized("0-1 chained", "run by each group");
  set(0, 1, 128);
  expect_joins("0-1 chained");
  set(0, 1, 0);
  expect_joins("");
}

TEST_P(Epilogues, RunOnceInEachSubmissionAfterAllGroups) {
  const Memory &terms = words(256 * units), &sums = words(units), &total = words(units);
  add_sums(total, sums, terms);
  expect_written("0-1 chained");
  EXPECT_EQ(written("atom.acq_rel.gpu"), 1U);
  expect_joins("0-1 chained", "run by the last group to end");
  set(1, 1, terms.at(1024 * units - 4 * units));
  set(1, 0, sums);
  expect_optimized("0-1 chained");
}

TEST_P(Epilogues, FollowAPrologueAndMayChangeWhatItReads) {
  const Memory &a = words(256 * units), &row = words(128), &seed = words(128);
  add("reverse_tile", blocks(64), {row, seed});
  add("by_row", blocks(256 * units, 256), {a, row});
  add("reverse_tile", blocks(128, 128), {seed, a.at(1024 * units - 512)});
  expect_optimized("0-2 chained", "by each group of the rest, with the last step run by");
}

TEST_P(Epilogues, WidenTheGroupsOnlyWhileAllFitOnTheDevice) {
  const Memory &a = words(512 * units + 256), &b = words(512 * units + 256);
  const auto expect = [&](size_t groups, size_t items, const char* expected) {
    SCOPED_TRACE(testing::Message() << groups << " groups, and then " << items << " work-items");
    start_over();
    add("reverse_tile", blocks(256 * groups, 256), {b, a});
    add("mix_in", blocks(items, 4), {a, b.at(1024 * groups - 4 * items), 1});
    expect_optimized(expected);
  };
  expect(units, 500, "0-1 chained");
  expect(units, 516, "");
  expect(units + 1, 500, "");
  expect(2 * units, 256, "0-1 chained");
  expect(2 * units + 1, 256, "");
}

TEST_P(Epilogues, HaveAtMostOneGroupOfWholeWarps) {
  const Memory &a = words(256 * units), &b = words(256 * units);
  for (const Range& range : {blocks(128, 64), blocks(50, 50)}) {
    start_over();
    add("reverse_tile", blocks(256 * units, 256), {b, a});
    add("reverse_tile", range, {a, b});
    expect_optimized("", "too much to do for one");
  }
}

TEST_P(Epilogues, HaveNoRangeThatUpdatesChange) {
  const Memory &terms = words(256 * units), &sums = words(units), &total = words(units);
  for (const size_t command : {0, 1}) {
    start_over();
    add_sums(total, sums, terms);
    finalize();
    resize(command, command ? blocks(units - 1, 1) : blocks(256 * (units - 1), 256));
    expect_optimized("", "too much to do for one");
  }
}

TEST_P(Epilogues, DoNotMakeTheLargeKernelWait) {
  const Memory &terms = words(256 * units), &sums = words(units), &total = words(units);
  start_over(updatable);
  add("is_volatile", blocks(units, 1), {total, words(units), 1});
  add("block_sum", blocks(256 * units, 256), {sums, terms});
  add("mix_in", blocks(units, 1), {total, sums, 1}, {.after = {0, 1}});
  expect_optimized("", "command 1 would have to wait for command 0");
}

TEST_P(Epilogues, HaveNoTrialThatRandomDataWouldFault) {
  const Memory &a = floats(256 * units), &b = floats(256 * units);
  add("cross", blocks(256 * units, 256), {a, b, b, real(0.7F)});
  add("insists", blocks(few), {words(), holding(Words(few, 8))});
  expect_optimized("", "which command 1 cannot have");
}

TEST_P(Epilogues, AreLeftOutOfAKernelThatWouldBeTooLarge) {
  const Memory &a = words(256 * units), &b = words(256 * units), &row = words(64);
  const size_t part = device_info<uint64_t>(UR_DEVICE_INFO_LOCAL_MEM_SIZE) / 3 / 16 * 16;
  add("scale", blocks(64), {row, words(64), 1});
  add("two_tiles", blocks(256 * units, 256), {b, a, Local{part}, Local{part}});
  add("two_tiles", blocks(64), {a, b, Local{part}, Local{part}});
  expect_optimized("0-1 chained", "bytes of local memory");
}

// With repeats on, the second buffer takes the join of the first.
TEST_P(Epilogues, OfBuffersThatRunAtOnceCountApart) {
  const Words ones(256 * units, 1), zeros(units);
  const Queue queues[] = {site.make_queue(), site.make_queue()};
  const Memory* totals[2];
  std::vector<Recording> both;
  for (const Memory*& total : totals) {
    start_over();
    add_sums(*(total = &usm(zeros)), usm(zeros), usm(ones));
    finalize();
    if (both.empty() || !std::getenv("REPRISE_REPEATS"))
      optimize();
    // The join is laid out again.
    set(0, 1, usm(ones));
    EXPECT_EQ(joins(), "0-1 chained");
    both.push_back(std::move(*recording));
  }
  constexpr uint32_t submissions = 6;
  uint32_t expected = 0;
  for (uint32_t turn = 0; turn < submissions; ++turn, expected = (expected ^ 256) + 1)
    for (const size_t index : {0, 1})
      both[index].submit(queues[index]);
  for (const size_t index : {0, 1}) {
    check(urQueueFinish(queues[index]));
    EXPECT_EQ(totals[index]->read(), Words(units, expected));
  }
}

TEST_P(Epilogues, GetAnotherProgramWhenTheCountersOfOneAreTaken) {
  const Memory &terms = words(256 * units), &sums = words(units), &total = words(units);
  for (size_t index = 0; index < 4097; ++index)
    add_sums(total, sums, terms);
  EXPECT_EQ(write_modules(), 2U);
}

TEST_P(Graphs, RunAJoinAndFollowItsUpdates) {
  const Memory &a = words(), &b = words(), &c = words(), &d = words();
  add("scale", blocks(few), {b, a, 1});
  add("mix_in", blocks(few), {c, b, 2});
  expect_optimized("0-1 fused");
  set(1, 2, 3);
  set(0, 1, d);
  expect_joins("0-1 fused");
  resize(0, blocks(few / 2));
  resize(1, blocks(few / 2));
  expect_optimized("0-1 fused");
  resize(0, blocks(192, 96));
  resize(1, blocks(192, 96));
  expect_joins("0-1 fused");
  enable(0, false);
  expect_joins("", "command 0 is turned off");
}

TEST_P(Graphs, KeepTheOrderOfSubmissionsAsThePlanChanges) {
  const Memory& a = usm(Words(few, 1));
  const Queue other = site.make_queue();
  add("scale", blocks(few), {a, a, 1});
  add("scale", blocks(few), {a, a, 2});
  finalize();
  const auto hold_back =
      reinterpret_cast<void (*)(int)>(dlsym(RTLD_DEFAULT, "reprise_sim_set_background_progress"));
  uint32_t expected = 1;
  const auto submit = [&](ur_queue_handle_t to, uint32_t k) {
    set(0, 2, k);
    recording->submit(to);
    expected = (expected * 3 + k) * 3 + 2;
  };
  // With the kernel built and tried, the second optimization waits for nothing.
  const Recording twin = std::move(*recording);
  check(urxCommandBufferOptimize(twin));
  start_over();
  add("scale", blocks(few), {a, a, 1});
  add("scale", blocks(few), {a, a, 2});
  finalize();
  if (hold_back)
    hold_back(0);
  submit(queue, 5);
  optimize();
  submit(other, 6);
  EXPECT_EQ(joins(), "0-1 fused");
  enable(1, false);
  recording->submit(queue);
  expected = expected * 3 + 6;
  check(urQueueFinish(queue));
  check(urQueueFinish(other));
  if (hold_back)
    hold_back(1);
  EXPECT_EQ(a.read(), Words(few, expected));
}

TEST_P(Graphs, LetJoinedAndOtherKernelsStartEarly) {
  const auto last_graph =
      reinterpret_cast<reprise_sim_graph_info (*)()>(dlsym(RTLD_DEFAULT, "reprise_sim_last_graph"));
  const Memory &a = words(), &b = words();
  for (const char* name : {"scale", "mix_in", "is_volatile", "scale", "mix_in"})
    add(name, blocks(few), {b, a, 1});
  expect_optimized("0-1 fused, 3-4 fused");
  if (!last_graph || std::getenv("REPRISE_LOWERING"))
    return;
  EXPECT_EQ(last_graph().kernel_nodes, 3);
  EXPECT_EQ(last_graph().programmatic_edges,
            info<ur_bool_t>(urxDeviceGetInfo, device, URX_DEVICE_INFO_DEPENDENT_LAUNCH) ? 2 : 0);
}

TEST_P(Graphs, AreNotBuiltBehindALoopThatWaitsForTheHost) {
  const Memory &a = words(), &b = words(), &flag = memory(Storage::host, {1});
  add("scale", blocks(few), {b, a, 1});
  add("if_odd", blocks(few), {a, b});
  finalize();
  const Queue other = site.make_queue();
  Recording body(site, in_order), loop(site, in_order);
  body.add(launch(named("scale"), blocks(64), {usm(Words(64)), usm(Words(64)), 1}));
  body.finalize();
  loop.add(conditional(URX_CONDITION_WHILE_NONZERO, flag.at(), body));
  loop.finalize();
  loop.submit(other);
  {
    Gate watch(
        Latch{.open = [&] { std::atomic_ref(*reinterpret_cast<uint32_t*>(flag.at())) = 0; }});
    optimize();
    watch.open();
  }
  check(urQueueFinish(other));
  expect_optimized("0-1 fused");
}

ON_EACH_DEVICE(Chains);
ON_EACH_DEVICE(Epilogues);
ON_EACH_DEVICE(Graphs);

} // namespace
} // namespace conformance
