// What an update does to a buffer's joins.
#include "joins.hpp"

#include "../../backends/opencl/layer.hpp"

namespace conformance {
namespace {

class Updates : public JoinTest {
protected:
  void add_pair(const Range& range = {{few}}) {
    add("scale", range, {b, a, 1});
    add("scale", range, {c, b, 2});
  }
  void resize_both(const Range& range) {
    resize(0, range);
    resize(1, range);
  }
  /// Joins the buffer's two commands after an update of their range.
  void join_resized(const Range& range) {
    finalize();
    resize_both(range);
    expect_optimized("0-1 fused");
  }

  const Memory &a = words(2 * few + 2), &b = words(2 * few + 2), &c = words(2 * few + 2),
               &d = words(2 * few + 2);
};

TEST_P(Updates, AValueThatSteersNothingKeepsTheJoin) {
  add_pair();
  expect_optimized("0-1 fused");
  set(0, 2, 10);
  set(1, 2, 20);
  expect_joins("0-1 fused");
}

TEST_P(Updates, SwappedPointersKeepTheJoin) {
  add_pair();
  expect_optimized("0-1 fused");
  set(0, 0, d);
  set(0, 1, c);
  set(1, 0, a);
  set(1, 1, d);
  expect_joins("0-1 fused");
}

TEST_P(Updates, ARebindingKeepsTheJoin) {
  add_pair();
  expect_optimized("0-1 fused");
  const urx_rebinding_t rebinding{b.at(), d.at(), b.size()};
  check(urxCommandBufferRebind(*recording, 1, &rebinding, nullptr));
  note_update(0, launch(named("scale"), {{few}}, {d, a, 1}));
  note_update(1, launch(named("scale"), {{few}}, {c, d, 2}));
  expect_joins("0-1 fused");
}

TEST_P(Updates, AConstantThatChangesStaysAnArgument) {
  add("scale", {{few}}, {b, a, 1});
  add("guarded", {{few}}, {c, b, 100});
  expect_optimized("0-1 fused");
  set(1, 2, 200);
  expect_joins("");
  expect_optimized("0-1 fused");
  for (const uint32_t bound : {0U, 100U, 256U}) {
    set(1, 2, bound);
    expect_joins("0-1 fused");
  }
}

TEST_P(Updates, AConstantThatNoLongerSteersStillUndoesTheJoin) {
  add("scale", {{few}}, {b, a, 1});
  add("maybe_shifted", {{few}}, {c, a, 0, 2});
  finalize();
  set(1, 2, 1);
  expect_optimized("0-1 fused");
  set(1, 2, 0);
  expect_joins("0-1 fused");
  set(1, 3, 5);
  expect_joins("");
}

TEST_P(Updates, AChangeBeforeTheFirstBuildCountsToo) {
  add("scale", {{few}}, {b, a, 1});
  add("guarded", {{few}}, {c, b, 100});
  finalize();
  set(1, 2, 200);
  expect_optimized("0-1 fused");
  set(1, 2, 50);
  expect_joins("0-1 fused");
}

TEST_P(Updates, AnIndexThatComesToReachANeighbourUndoesTheJoin) {
  add("scale", {{few}}, {b, a, 1});
  add("shifted", {{few}}, {c, b, wide(1)});
  finalize();
  set(1, 2, wide(0));
  expect_optimized("0-1 fused");
  set(1, 2, wide(1));
  expect_joins("");
}

TEST_P(Updates, APointerThatComesToReachANeighbourUndoesTheJoin) {
  add("scale", {{few}}, {b, a, 1});
  add("scale", {{few}}, {c, b.at(4 * few), 2});
  expect_optimized("0-1 fused");
  set(1, 1, b.at(4));
  expect_joins("");
}

TEST_P(Updates, PointersThatWereEqualComeApartAndTheBufferSettles) {
  add_pair();
  expect_optimized("0-1 fused");
  set(1, 1, d);
  expect_joins("");
  expect_optimized("0-1 fused");
  for (const Memory* input : {&b, &d, &c}) {
    set(1, 1, *input);
    expect_joins("0-1 fused");
  }
  set(1, 1, b.at(4));
  expect_joins("");
}

TEST_P(Updates, PointersThatComeToOverlapUndoAJoinThatTookThemToBeApart) {
  add("evens", {{few}}, {a, b});
  add("scale", {{few}}, {c, d, 2});
  expect_optimized("0-1 fused");
  set(0, 1, a.at(4));
  expect_joins("");
}

TEST_P(Updates, PointersAreNotTakenToBeApartWhereWorkItemsMeet) {
  const auto try_beside = [&](const char* name, const Range& range, const char* expected) {
    start_over();
    add("evens", {{few}}, {a, b});
    add(name, range, {c, d});
    expect_optimized(expected);
    set(0, 1, a.at(4));
    expect_joins(expected);
  };
  try_beside("mirror", {{few}, {64}}, "0-1 fused");
  try_beside("count", {{few}}, "0-1 fused");
  try_beside("evens", {{16}}, "0-1 chained");
}

TEST_P(Updates, APointerThatChangesToOrFromNullUndoesTheJoin) {
  add("scale", {{few}}, {b, a, 1});
  add("optional", {{few}}, {c, b, Argument::null_pointer()});
  expect_optimized("0-1 fused");
  set(1, 2, d);
  expect_joins("");
  expect_optimized("0-1 fused");
  set(1, 2, Argument::null_pointer());
  expect_joins("");
}

TEST_P(Updates, APointerThatChangesToNullUndoesTheJoinEvenIfItIsUnused) {
  add("scale", {{few}}, {b, a, 1});
  add("ignores_its_input", {{few}}, {Argument::of(Captures{1, d.at(), c.at()})});
  expect_optimized("0-1 fused");
  set(1, 0, Argument::of(Captures{1, d.at(), nullptr}));
  expect_joins("");
}

TEST_P(Updates, AnotherKernelUndoesTheJoin) {
  add("scale", {{few}}, {b, a, 1});
  add(named("scale"), {{few}}, {c, b, 2}, {named("mix_in")});
  expect_optimized("0-1 fused");
  swap(1, named("mix_in"));
  expect_joins("");
  expect_optimized("0-1 fused");
}

TEST_P(Updates, ARangeThatChangesStaysOpen) {
  add("scale", {{few}, {32}}, {b, a, 1});
  add("sizes", {{few}, {32}}, {b});
  expect_optimized("0-1 fused");
  resize_both({{128}, {32}});
  expect_joins("");
  expect_optimized("0-1 fused");
  resize_both({{2 * few}, {64}});
  expect_joins("0-1 fused");
  resize(1, {{few}, {64}});
  expect_joins("");
}

TEST_P(Updates, AShorterLaunchThatGrowsUndoesTheJoin) {
  add("scale", {{few}}, {b, a, 1});
  add("scale", {{192}}, {c, b, 1});
  expect_optimized("0-1 fused");
  resize(1, {{200}});
  expect_joins("");
}

TEST_P(Updates, ARangeThatIsOpenFusesOnlyWithTheSame) {
  add("scale", {{few}}, {b, a, 1});
  add("scale", {{200}}, {c, b, 1});
  add("scale", {{128}}, {d, c, 1});
  finalize();
  resize(2, {{200}});
  expect_optimized("0-1 fused", "only launches of just the same range and local size fuse");
}

TEST_P(Updates, ARangeThatIsOpenKeepsANeighboursCheckOfItsIndex) {
  add("guarded", {{few}}, {b, a, 100});
  add("scale", {{128}}, {c, b, 1});
  finalize();
  resize(1, {{few}});
  expect_optimized("0-1 fused");
}

TEST_P(Updates, ARangeWithAnOffsetIsNotLeftOpen) {
  add("from_offset", {{few}, {}, {8}}, {b});
  add("from_offset", {{128}, {}, {8}}, {c});
  finalize();
  resize(1, {{few}, {}, {8}});
  expect_optimized("", "command 1 has an offset, and a range that updates change");
}

TEST_P(Updates, ARangeThatIsOpenIsNotCutIntoRows) {
  add("broadcast", {{few}}, {b, a, wide(32)});
  finalize();
  resize(0, {{128}});
  expect_optimized("0 specialized");
  resize(0, {{300}});
  expect_joins("0 specialized");
}

TEST_P(Updates, ARangeThatGrowsIntoANeighboursMemoryUndoesTheJoin) {
  add("scale", {{64}}, {b, a, 1});
  add("scale", {{64}}, {c, b.at(4 * 128), 2});
  join_resized({{128}});
  resize_both({{few}});
  expect_joins("");
}

TEST_P(Updates, AnOffsetUndoesAnOpenJoin) {
  add("broadcast", {{64}}, {b, a, wide(7)});
  finalize();
  resize(0, {{128}});
  expect_optimized("0 specialized");
  resize(0, {{128}, {}, {8}});
  expect_joins("");
}

TEST_P(Updates, AnotherDimensionUndoesAnOpenJoin) {
  add("dimensions", {{64}}, {b});
  add("dimensions", {{64}}, {c});
  join_resized({{128}});
  resize_both({{128, 1}});
  expect_joins("");
}

TEST_P(Updates, LosingTheLocalSizeUndoesAnOpenJoinThatMayAskForIt) {
  add("maybe_sizes", {{64}, {32}}, {b, 1});
  add("maybe_sizes", {{64}, {32}}, {c, 1});
  finalize();
  set(0, 1, 0);
  set(1, 1, 0);
  join_resized({{128}, {32}});
  resize_both({{128}});
  expect_joins("");
}

TEST_P(Updates, AnEmptyRangeUndoesTheJoin) {
  add_pair();
  join_resized({{128}});
  resize(0, {{0}});
  expect_optimized("", "command 0 has nothing to do");
}

TEST_P(Updates, ABoundThatSplitsAGroupAtABarrierUndoesTheJoin) {
  add("scale", {{few}, {64}}, {b, a, 1});
  add("leave_early", {{few}, {64}}, {c, b, 1000});
  finalize();
  set(1, 2, 256);
  expect_optimized("0-1 fused");
  set(1, 2, 128);
  expect_joins("", "lets some work-items of a group miss a barrier");
}

TEST_P(Updates, LocalMemoryFollowsItsSize) {
  add("mirror_in", {{few}, {16}}, {b, a, Local{64}});
  add("scale", {{few}, {16}}, {c, b, 1});
  join_resized({{128}, {16}});
  resize_both({{few}, {few}});
  set(0, 2, Local{4 * few});
  expect_joins("0-1 fused");
}

TEST_P(Updates, LocalMemoryThatOutgrowsTheDeviceUndoesTheJoin) {
  const Local most{device_info<uint64_t>(UR_DEVICE_INFO_LOCAL_MEM_SIZE) / 4 * 3};
  add("mirror_in", {{few}, {64}}, {b, a, most});
  add("mirror_in", {{few}, {64}}, {c, b, Local{256}});
  expect_optimized("0-1 fused");
  set(1, 2, most);
  expect_joins("");
}

TEST_P(Updates, ACommandThatKeepsUndoingItsJoinIsLeftAlone) {
  add("scale", {{few}}, {b, a, 1});
  add(named("mix_in"), {{few}}, {c, b, 2}, {named("scale")});
  for (const char* expected : {"0-1 fused", "0-1 fused", "0-1 chained"}) {
    expect_optimized(expected);
    swap(1, named("scale"));
    EXPECT_EQ(joins(), "");
    swap(1, named("mix_in"));
  }
  expect_optimized("", "command 1 has been updated too often");
}

TEST_P(Updates, ACommandThatKeepsBeingTurnedOffCostsItsNeighboursNothing) {
  for (uint32_t k = 0; k < 3; ++k)
    add("mix_in", {{few}}, {b, a, k});
  for (uint32_t k = 5; k < 7; ++k) {
    expect_optimized("0-2 fused");
    set(0, 2, k);
    enable(2, false);
    EXPECT_EQ(joins(), "");
    enable(2, true);
  }
  expect_optimized("0-1 fused", "command 2 keeps being turned off and on");
}

TEST_P(Updates, OneThatIsRefusedChangesNothing) {
  add("scale", {{few}}, {b, a, 1});
  add("guarded", {{few}}, {c, b, 100});
  expect_optimized("0-1 fused");
  EXPECT_EQ(recording->try_update({{node(1), {{2, 200}}}, {node(0), {{9, 1}}}}),
            UR_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX);
  expect_joins("0-1 fused");
}

TEST_P(Updates, OneJoinThatIsUndoneLeavesTheOthers) {
  add_pair();
  add("volatile_access", {{few}}, {d, c});
  add_pair();
  expect_optimized("0-1 fused, 3-4 fused");
  set(1, 1, b.at(4));
  set(4, 2, 9);
  expect_joins("3-4 fused");
}

TEST_P(Updates, FreeingWhatBoundedAGatherUndoesTheJoin) {
  std::optional<Memory> table(std::in_place, site, Storage::device, noise(few));
  add("scale", {{few}}, {b, a, 1});
  add("gather", {{few}}, {c, *table, holding(Words(few, 3))});
  expect_optimized("0-1 fused");
  table.reset();
  EXPECT_EQ(joins(), "");
}

// A joined kernel may need more registers than any of its commands.
TEST_P(Updates, GroupsThatAreTooLargeForTheJoinedKernelUndoTheJoin) {
  add("mix_in", {{64}, {32}}, {b, a, 1});
  add("odds", {{64}, {32}}, {c, a});
  layer::limit_groups(32);
  join_resized({{128}, {32}});
  layer::limit_groups(SIZE_MAX);
  resize_both({{128}, {64}});
  expect_joins("");
}

/// It needs REPRISE_REPORT=on.
using Reported = Updates;

TEST_P(Reported, MemoryThatOnlyTheReportRemembersBoundsNoGather) {
  std::optional<Memory> table(std::in_place, site, Storage::device, noise(few));
  add("scale", {{few}}, {b, a, 1});
  add("gather", {{few}}, {c, *table, holding(Words(few, 3))});
  finalize();
  table.reset();
  optimize();
  EXPECT_NE(joins(), "0-1 fused");
}

ON_EACH_DEVICE(Updates);
ON_EACH_DEVICE(Reported);

} // namespace
} // namespace conformance
