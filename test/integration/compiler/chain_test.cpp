// Small neighbours that become steps of one work-group, and the order of a buffer's commands.
#include "joins.hpp"

#include "../../backends/opencl/layer.hpp"

namespace conformance {
namespace {

class Chain : public JoinTest {
protected:
  void add_steps(size_t count) {
    for (size_t step = 0; step < count; ++step)
      add("smooth", {{300}}, {step % 2 ? a : b, step % 2 ? b : a, 1});
  }

  const Memory &a = words(302), &b = words(302);
};

TEST_P(Chain, RunsStepsThatReadTheirNeighbours) {
  add_steps(3);
  expect_optimized("0-2 chained", "as 3 steps of one work-group");
}

TEST_P(Chain, MakesALoopOfStepsThatRepeat) {
  // Written out, they would have too many instructions.
  add_steps(1001);
  expect_optimized("0-1000 chained");
}

TEST_P(Chain, GivesEachTurnOfALoopItsOwnValue) {
  // Written out, they would be too many steps for one chain.
  for (uint32_t step = 0; step < 101; ++step)
    add("smooth", {{300}}, {step % 2 ? a : b, step % 2 ? b : a, step});
  expect_optimized("0-100 chained");
  set(57, 2, 1234);
  expect_joins("0-100 chained");
}

TEST_P(Chain, MakesALoopOfStepsThatEachMoveOn) {
  const Memory &c = words(400), &d = words(400);
  for (int64_t step = 0; step < 60; ++step)
    add("shifted", {{300}}, {step % 2 ? c : d, step % 2 ? d : c, wide(1 + step)});
  expect_optimized("0-59 chained");
  // A trial has seen only the old values.
  set(7, 2, wide(99));
  expect_joins("");
  expect_optimized("0-59 chained");
}

TEST_P(Chain, SplitsOneWithTooManyDifferentSteps) {
  const Memory* last = &a;
  for (size_t step = 0; step < 26; ++step) {
    const Memory& next = words(302);
    add("smooth", {{300}}, {next, *std::exchange(last, &next), 1});
  }
  expect_optimized("0-12 chained, 13-25 chained", "more than 24 different steps");
}

TEST_P(Chain, TakesRowsWithGapsOneAtATime) {
  const Memory &c = words(1024), &d = words(1024);
  for (size_t step = 0; step < 4; ++step)
    add("inner_points", {{30, 30}}, {step % 2 ? c : d, step % 2 ? d : c});
  expect_optimized("0-3 chained");
}

TEST_P(Chain, TakesNoRowsBesideAGroupOfTwoDimensions) {
  const Memory &c = words(1024), &d = words(1024);
  add("square", {{8, 8}, {4, 4}}, {c, d});
  add("count_rows", {{30, 30}}, {d, c});
  expect_optimized("0-1 chained");
}

TEST_P(Chain, EndsWhenMemoryIsFreedThatOnlyALaterTurnMightHaveLeft) {
  std::optional<Memory> in(std::in_place, site, Storage::device, noise(310));
  for (int64_t turn = 0; turn < 16; ++turn) {
    add("shifted", {{300}}, {a, *in, wide(turn)});
    add("smooth", {{300}}, {b, a, 1});
  }
  optimize();
  EXPECT_EQ(joins(), "0-31 chained");
  in.reset();
  EXPECT_EQ(joins(), "");
}

TEST_P(Chain, MakesNoLoopOfStepsWithOtherKernels) {
  add("scale", {{300}}, {a, b, 1});
  add("scale", {{300}}, {b.at(4), a.at(4), 1});
  add("mix_in", {{300}}, {a, b, 1});
  add("mix_in", {{300}}, {b.at(4), a.at(4), 1});
  expect_optimized("0-3 chained");
}

TEST_P(Chain, RunsEachGroupOfAKernelInTurn) {
  add("mirror", {{few}, {64}}, {b, a});
  add("smooth", {{300}}, {a, b, 1});
  add("sizes", {{few}, {32}}, {b.at(8)});
  add("mirror_in", {{128}, {64}}, {a, b, Local{256}});
  expect_optimized("0-3 chained");
}

TEST_P(Chain, HasNoMoreBarriersThanItsDriverCanBuild) {
  for (size_t step = 0; step < 16; ++step)
    add("mirror", {{64 * (1 + step % 4)}, {64}}, {(step % 2 ? a : b).at(step), step % 2 ? b : a});
  expect_optimized("0-7 chained, 8-15 chained", "barriers that its driver can build");
}

TEST_P(Chain, RunsStepsOfSeveralDimensions) {
  add("dense", {{20, 15}}, {b, a});
  add("transposed", {{15, 20}}, {a, b});
  add("dense", {{5, 6, 10}}, {b, a});
  expect_optimized("0-2 chained");
}

TEST_P(Chain, RunsAtomicsAndPointersFromMemory) {
  add("count", {{300}}, {b, a});
  add("chase", {{300}}, {a, table_of(b.at())});
  expect_optimized("0-1 chained");
}

TEST_P(Chain, HasNoSmallStepAfterOneLargeGroup) {
  constexpr size_t items = 8192;
  const Memory& large = words(items);
  add("winding", {{items}, {items}}, {large, words(items)});
  add("shifted", {{64}}, {a, large, wide(1)});
  expect_optimized("", "too much to do for one work-group");
}

TEST_P(Chain, EndsAtACommandThatCannotJoin) {
  add_steps(1);
  add("volatile_access", {{300}}, {a, b});
  add_steps(1);
  expect_optimized("", "command 1 has a volatile access");
}

TEST_P(Chain, LeavesOutALaunchWhoseRangeChanges) {
  add_steps(2);
  finalize();
  resize(1, {{200}});
  expect_optimized("", "updates change the range of command 1");
}

TEST_P(Chain, LeavesOutAKernelThatMayNeedGroupsAndHasNone) {
  add("maybe_barrier", {{few}}, {b, a, 1});
  add("smooth", {{300}}, {a, b, 1});
  finalize();
  set(0, 2, 0);
  expect_optimized("", "command 0 works as a group, whose size the launch leaves to the driver");
}

TEST_P(Chain, FollowsAnUpdateOfEveryTurnOfALoop) {
  add_steps(6);
  expect_optimized("0-5 chained");
  for (size_t step = 0; step < 6; ++step)
    set(step, 2, 5);
  expect_joins("0-5 chained");
}

TEST_P(Chain, GivesUpALoopWhenOneTurnGetsAnotherPointer) {
  add_steps(4);
  expect_optimized("0-3 chained");
  set(3, 0, words(302));
  expect_joins("");
}

TEST_P(Chain, GivesUpALoopForGoodWhenOneTurnChanges) {
  add_steps(4);
  expect_optimized("0-3 chained");
  set(3, 2, 5);
  expect_joins("");
  set(3, 2, 1);
  expect_optimized("0-3 chained");
  set(3, 2, 6);
  expect_joins("0-3 chained");
}

TEST_P(Chain, GivesUpALoopWhenTheCommandsOfALaterTurnNoLongerFuse) {
  const Memory& c = words(800);
  for (size_t turn = 0; turn < 3; ++turn) {
    add("scale", {{300}}, {c, a, 1});
    add("shifted", {{300}}, {b, c, wide(500)});
    add("smooth", {{300}}, {a, b, 1});
  }
  finalize();
  for (int64_t turn = 0; turn < 3; ++turn)
    set(3 * turn + 1, 2, wide(400 + turn));
  expect_optimized("0-8 chained", "as 6 steps");
  set(4, 2, wide(0));
  expect_joins("0-8 chained");
  set(4, 2, wide(70));
  expect_joins("");
}

/// The application may end a command's wait only once it has seen another command finish.
class Order : public JoinTest {
protected:
  Order() {
    start_over(updatable);
    add("volatile_access", {{few}}, {a, words()});
  }

  const Memory &a = words(few + 2), &b = words(few + 2), &c = words(few + 2), &d = words(few + 2);
};

TEST_P(Order, NoCommandComesToWaitAsALaterOneDoes) {
  add("scale", {{few}}, {c, d, 1});
  add("scale", {{few}}, {b, a, 1}, {.after = {0}});
  expect_optimized("", "command 1 would have to wait for command 0, as command 2 does");
}

TEST_P(Order, NoCommandComesToWaitAsAnEarlierOneDoes) {
  add("scale", {{few}}, {b, a, 1}, {.after = {0}});
  add("scale", {{few}}, {c, d, 1});
  expect_optimized("", "command 2 would have to wait for command 0, as command 1 does");
}

TEST_P(Order, CommandsThatWaitAlikeAreJoined) {
  add("scale", {{few}}, {b, a, 1}, {.after = {0}});
  add("scale", {{few}}, {c, a, 1}, {.after = {0}});
  add("scale", {{few}}, {d, b, 1}, {.after = {1}});
  expect_optimized("1-3 fused");
}

TEST_P(Order, ACommandWithAnEventStaysItsOwn) {
  Event signal;
  add("scale", {{few}}, {b, a, 1}, {.after = {0}, .event = signal.out()});
  add("scale", {{few}}, {c, b, 1}, {.after = {1}});
  expect_optimized("", "command 1 waits for an event or signals one");
}

TEST_P(Order, AHostFunctionStaysBetweenItsNeighbours) {
  const HostFunction nothing = [] { return UR_RESULT_SUCCESS; };
  add("scale", {{few}}, {b, a, 1}, {.after = {0}});
  record_only(host_call(nothing), {.after = {1}});
  add("scale", {{few}}, {c, b, 1}, {.after = {2}});
  expect_optimized("", "command 2 is no launch, fill or copy");
}

/// It needs layer::apart_setting. The driver must then be told of pointers that come from memory.
using Indirect = JoinTest;

TEST_P(Indirect, AJoinedKernelMayReachWhatItsCommandsMay) {
  const Memory &a = words(), &b = words();
  const ur_bool_t yes = true;
  check(urKernelSetExecInfo(named("chase"), UR_KERNEL_EXEC_INFO_USM_INDIRECT_ACCESS, sizeof yes,
                            nullptr, &yes));
  add("scale", {{few}}, {b, a, 1});
  add("chase", {{few}}, {a, table_of(b.at())});
  finalize();
  layer::take_exec_info_bytes();
  optimize();
  EXPECT_NE(layer::take_exec_info_bytes(), 0U);
  expect_joins("0-1 chained");
}

ON_EACH_DEVICE(Chain);
ON_EACH_DEVICE(Indirect);
ON_EACH_DEVICE(Order);

} // namespace
} // namespace conformance
