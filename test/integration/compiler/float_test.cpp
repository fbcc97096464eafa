// Floating-point results, and the trials that compare them.
#include "joins.hpp"

#include "../../backends/opencl/layer.hpp"

namespace conformance {
namespace {

constexpr const char* has_no_trial =
    "so no trial can show that a joined kernel gives the same bits";

class Floats : public JoinTest {
protected:
  /// Adds a neighbour that is not safe on random data, and so joins only what needs no trial.
  void expect_needs_trial(ur_kernel_handle_t kernel, bool needs, Where where = Where::current()) {
    start_over();
    add(kernel, {{few}, {64}}, {b, a, real(1.7F)});
    add("chase", {{few}}, {c, table_of(b.at())});
    expect_optimized(needs ? "" : "0-1 chained", needs ? "need a trial on random data" : "", where);
  }
  /// Puts a launch before one that it could otherwise join.
  void expect_beside_sum(const char* name, const Arguments& arguments, const std::string& expected,
                         const std::string& reason, Where where = Where::current()) {
    add(name, {{few}, {64}}, arguments);
    add("plus", {{few}}, {c, b, real(0.3F)});
    expect_optimized(expected, reason, where);
  }
  void expect_no_trial(const char* name, const Arguments& arguments,
                       Where where = Where::current()) {
    expect_beside_sum(name, arguments, "", has_no_trial, where);
  }

  const Memory &a = floats(1024), &b = floats(1024), &c = floats(1024);
  const Memory& zeros = holding(Words(2 * few));
};

TEST_P(Floats, AProductIsRoundedBeforeTheNextKernelAddsToIt) {
  add("times", {{few}}, {b, a, real(1.7F)});
  add("plus", {{few}}, {b, b, real(-1.9F)});
  expect_optimized("0-1 fused");
  set(0, 2, real(1.3F));
  expect_joins("0-1 fused");
}

// Intel's CPU driver contracts nothing that has no licence, but another driver may.
TEST_P(Floats, AJoinOfSingleOperationsForbidsContraction) {
  constexpr uint16_t op_execution_mode = 16;
  constexpr uint32_t contraction_off = 31;
  add("times", {{few}}, {b, a, real(1.7F)});
  add("plus", {{few}}, {c, b, real(-1.9F)});
  expect_optimized("0-1 fused");
  const Words module = layer::last_module();
  const auto mode = std::ranges::find(module, instruction(op_execution_mode, 3));
  ASSERT_NE(mode, module.end());
  EXPECT_EQ(mode[2], contraction_off);
}

TEST_P(Floats, TwoSumsAreNotReordered) {
  add("plus", {{few}}, {b, a, real(1000.7F)});
  add("plus", {{few}}, {b, b, real(-1000.3F)});
  expect_optimized("0-1 fused");
}

TEST_P(Floats, AKernelsOwnContractionStays) {
  add("product_and_sum", {{few}}, {b, a, real(1.7F)});
  add("product_and_sum", {{few}}, {c, b, real(-0.7F)});
  expect_optimized("0-1 fused");
}

TEST_P(Floats, TheDriverCannotReorderFromOneKernelIntoTheNext) {
  for (const float term : {1000.7F, -1000.3F, 0.1F})
    add("three_terms", {{few}}, {b, a, real(term)});
  expect_optimized("0-2 fused");
}

TEST_P(Floats, TheDriverCannotReorderThroughATemporary) {
  uint8_t* own = allocate(few + 1);
  add("three_inputs", {{few}}, {own + 4, a, real(1000.7F)});
  add("three_terms_with_next", {{few}}, {b, own, real(-1000.3F)});
  release(own);
  expect_optimized("1-2 fused", "without stores");
}

TEST_P(Floats, ResultsThatATrialHasNotSeenNeedAnother) {
  const Memory& out = floats(4 * few);
  add("three_terms", {{few}}, {out, a, real(1000.7F)});
  add("times", {{few}}, {out.at() + 4, b, real(1.7F)});
  expect_optimized("0-1 chained");
  set(1, 0, out.at() + 2 * few);
  expect_joins("");
  expect_optimized("0-1 chained");
}

TEST_P(Floats, ResultsThatATrialHasSeenMayMove) {
  const Memory& out = floats(4 * few);
  add("three_terms", {{few}}, {out, a, real(1000.7F)});
  add("times", {{few}}, {c, out.at() + 4, real(1.7F)});
  expect_optimized("0-1 chained");
  set(1, 1, out.at() + 8);
  expect_joins("0-1 chained");
}

TEST_P(Floats, AChainKeepsTheOrderOfEachStep) {
  for (int step = 0; step < 6; ++step)
    add("blend", {{250}}, {step % 2 ? a : b, step % 2 ? b : a, real(0.33F)});
  expect_optimized("0-5 chained");
}

TEST_P(Floats, ALoneSumKeepsTheDriversOrder) {
  trials_may_fail = true;
  for (const uint32_t length : {24, 100, 512}) {
    start_over();
    add("times", {{length}}, {b, a, real(1.7F)});
    add("lone_dot", {{1}}, {c, a, b, length});
    expect_optimized("0-1 chained");
  }
}

// Intel's CPU driver does not take these in the order that the compiler tries first.
TEST_P(Floats, ShortSumsKeepTheDriversOrder) {
  trials_may_fail = true;
  for (size_t place = 0; place < 16; ++place)
    add("lone_dot", {{1}}, {c.at(4 * place), a.at(48 * place), b, 12});
  expect_optimized("0-15 fused");
}

TEST_P(Floats, AJoinIsBuiltWithItsProgramsOptions) {
  std::vector<Recording> earlier;
  for (const char* options : {"", "-cl-denorms-are-zero"}) {
    const Kernel product =
        kernel_of(build_module(site, module_with("lone"), options), "lone_product");
    add(product, {{few}}, {b, a, real(1e-20F)});
    add(product, {{few}}, {c, b, real(1e-20F)});
    expect_optimized("0-1 fused");
    earlier.push_back(std::move(recording.value()));
    start_over();
  }
}

TEST_P(Floats, ASumInMemoryWhoseLengthChangesIsLeftAlone) {
  add("lone_sums_in_memory", {{1}}, {c, a, 64});
  finalize();
  set(0, 2, 100);
  expect_optimized("", "in a loop whose length updates change");
}

// Intel's CPU driver reorders a lone work-item's sum even with no licence.
TEST_P(Floats, ALoneStrictSumKeepsItsOrder) {
  add("times", {{1}}, {b, a, real(1.7F)});
  add("strict_dot", {{1}}, {c, a, b, 1000});
  expect_optimized("0-1 fused");
}

TEST_P(Floats, AStrictSumWhoseLengthChangesIsLeftAlone) {
  for (const uint32_t items : {1, 2, 5}) {
    start_over();
    add("times", {{items}}, {b.at(2048), a, real(1.7F)});
    add("strict_dot", {{items}}, {c, a, b, 3});
    finalize();
    set(1, 3, 2);
    optimize();
    set(1, 3, 200);
    expect_joins("", "in a loop whose length updates change");
  }
}

TEST_P(Floats, ASumWhoseLengthChangesIsLeftAlone) {
  add("lone_dot", {{1}}, {c, a, b, 64});
  finalize();
  set(0, 3, 100);
  expect_optimized("", "in a loop whose length updates change");
}

TEST_P(Floats, ASumThatStridesOverARangeThatChangesIsLeftAlone) {
  add("striding_sum", {{32}}, {b, a});
  finalize();
  resize(0, {{16}});
  expect_optimized("", "in a loop whose length updates change");
}

TEST_P(Floats, RowsKeepTheirBits) {
  trials_may_fail = true;
  for (const int64_t columns : {32, 20}) {
    start_over();
    add("three_terms_by_rows", {{640}, {64}}, {b, a, wide(columns)});
    expect_optimized("0 specialized");
  }
}

TEST_P(Floats, ASingleOperationNeedsNoTrial) {
  expect_needs_trial(named("times"), false);
}

TEST_P(Floats, WhatTheDriverMayRoundOtherwiseNeedsATrial) {
  for (const char* name : {"product_and_sum", "quotient", "root", "half_product", "through_memory",
                           "products_in_loop", "group_sum", "finite_product", "exponential"}) {
    SCOPED_TRACE(name);
    expect_needs_trial(named(name), true);
  }
}

TEST_P(Floats, ALicenceOnAnyOperationMakesATrialNecessary) {
  constexpr uint16_t op_decorate = 71, op_convert_to_float = 111;
  constexpr uint32_t fast_math_mode = 40, fast = 0x10;
  const auto conversion =
      std::ranges::find(module_with("lone"), instruction(op_convert_to_float, 4));
  const Words added{instruction(op_decorate, 4), conversion[2], fast_math_mode, fast};
  const Program program = build_module(site, module_with("lone", op_decorate, added));
  expect_needs_trial(kernel_of(program, "lone_conversion"), true);
}

TEST_P(Floats, AnOptionThatRelaxesArithmeticMakesATrialNecessary) {
  const Program relaxed = build_module(site, module_with("lone"), "-cl-fast-relaxed-math");
  const Kernel product = kernel_of(relaxed, "lone_product");
  add(product, {{128}}, {b, a, real(1.7F)});
  finalize();
  resize(0, {{100}});
  expect_optimized("", "no multiple of 16");
}

TEST_P(Floats, WhatTheDriverMayReorderNeedsWholeVectorsInARangeThatChanges) {
  for (const char* name :
       {"exponential", "reciprocal", "dot_product", "three_terms", "three_factors", "two_products",
        "shared_product", "uniform_product", "distant_product"}) {
    SCOPED_TRACE(name);
    start_over();
    add(name, {{128}}, {b, a, real(1.7F)});
    finalize();
    resize(0, {{100}});
    expect_optimized("", "a range that updates change to a size that is no multiple of 16");
  }
}

TEST_P(Floats, ARangeThatChangesKeepsTheJoinInGroupsOfTheSizeThatWasTried) {
  const auto resize_both = [&](const Range& range) {
    resize(0, range);
    resize(1, range);
  };
  add("three_terms", {{64}, {32}}, {b, a, real(0.7F)});
  add("times", {{64}, {32}}, {c, b, real(0.7F)});
  finalize();
  resize_both({{128}, {32}});
  expect_optimized("0-1 fused");
  resize_both({{512}, {32}});
  expect_joins("0-1 fused");
  resize_both({{512}, {16}});
  expect_joins("");
}

TEST_P(Floats, WhatTheDriverMayReorderIsLeftUnderABoundThatChanges) {
  add("three_terms_below", {{few}}, {b, a, 64});
  finalize();
  set(0, 2, 100);
  expect_optimized("", "under a condition that updates change");
}

TEST_P(Floats, WhatTheDriverMayReorderIsLeftUnderABoundInARangeThatChanges) {
  add("three_terms_below", {{128}}, {b, a, 100});
  finalize();
  resize(0, {{few}});
  expect_optimized("", "under a condition that updates change");
}

TEST_P(Floats, AFormulaThatUpdatesChooseCannotBeTried) {
  add("either_formula", {{few}}, {b, a, 0});
  finalize();
  set(0, 2, 1);
  expect_optimized("", "chooses among floating-point operations");
}

TEST_P(Floats, AFormulaThatTheRangeChoosesCannotBeTriedOnceThatChanges) {
  add("late_root", {{64}}, {b, a});
  finalize();
  resize(0, {{128}});
  expect_optimized("", "chooses among floating-point operations");
}

using Trials = Floats;

TEST_P(Trials, AGatherIsTriedWithSmallIndices) {
  expect_beside_sum("gather_quotient", {b, a, zeros}, "0-1 fused", "");
}

TEST_P(Trials, NoneForAGatherThatSmallIndicesTakeFarAway) {
  expect_no_trial("gather_far", {b, a, zeros});
}

TEST_P(Trials, NoneForAKernelThatWritesItsIndices) {
  expect_no_trial("gather_and_reset", {b, a, zeros});
}

TEST_P(Trials, NoneForIndicesThatShareAPointerWithFloats) {
  expect_no_trial("gather_beside_floats", {b, a, zeros});
}

TEST_P(Trials, NoneThatSmallIndicesWouldKeepFromTheArithmetic) {
  expect_no_trial("gather_if_large", {b, a, holding(Words(few, 1001))});
}

TEST_P(Trials, NoneForAnIndexThatIsAFloat) {
  expect_no_trial("gather_by_float", {b, a});
}

TEST_P(Trials, NoneForAnIndexThatMayLeaveLocalMemory) {
  expect_no_trial("gather_from_local", {b, a, Local{256}});
}

TEST_P(Trials, NoneForAPointerThatComesFromMemory) {
  expect_no_trial("chase_quotient", {b, table_of(a.at())});
}

TEST_P(Trials, NoneForALoopThatDataMayNotEnd) {
  expect_no_trial("halve_until_small", {b, a});
}

TEST_P(Trials, ALoopThatDataCountsIsTriedWithSmallCounts) {
  expect_beside_sum("iterate", {b, holding(Words(few, 3))}, "0-1 fused", "");
}

TEST_P(Trials, NoneIfANeighbourWritesTheIndices) {
  add(usm_fill(zeros.at(), bytes_of({1}), 4 * few));
  add("gather_quotient", {{few}}, {b, a, zeros});
  expect_optimized("", "writes the indices that another follows");
}

TEST_P(Trials, NoneIfALaterNeighbourWritesTheIndices) {
  add("gather_quotient", {{few}}, {b, a, zeros});
  add(usm_fill(zeros.at(), bytes_of({1}), 4 * few));
  expect_optimized("", "writes the indices that another follows");
}

TEST_P(Trials, OneThatChangesNothingDoesNotPass) {
  trials_may_fail = true;
  expect_beside_sum("hidden_root", {b, a}, "", "random data does not bring out");
}

TEST_P(Trials, AnArgumentThatSteersKeepsItsValue) {
  add("shifted_quotient", {{few}}, {b, a, wide(1)});
  add("quotient", {{few}}, {c, b, real(0.3F)});
  finalize();
  set(0, 2, wide(2));
  expect_optimized("0-1 fused");
}

TEST_P(Trials, AnArgumentThatHidesEveryResultGetsOtherValues) {
  expect_beside_sum("quotient", {b, a, real(0)}, "0-1 fused", "");
}

TEST_P(Trials, OneThatSeesOnlyInfinitiesDoesNotPass) {
  trials_may_fail = true;
  expect_beside_sum("overflow", {b, a}, "", "random data does not bring out");
}

TEST_P(Trials, OneThatSeesNoResultDoesNotPass) {
  trials_may_fail = true;
  expect_beside_sum("only_if_marked", {b, a}, "", "random data does not bring out");
}

TEST_P(Trials, OneThatNeverTakesABranchDoesNotPass) {
  expect_beside_sum("rare_branch", {b, a}, "", "random data does not bring out");
}

TEST_P(Trials, OneThatNeverSelectsASideDoesNotPass) {
  expect_beside_sum("rare_side", {b, a}, "", "random data does not bring out");
}

TEST_P(Trials, OneThatTakesEachBranchPasses) {
  expect_beside_sum("usual_branch", {b, a}, "0-1 fused", "");
}

TEST_P(Trials, ArgumentsThatAreNeverSubmittedDoNoHarm) {
  for (const size_t items : {1 << 16, 1 << 24}) {
    start_over();
    add("over_size", {{items}}, {b, a});
    add("plus", {{items}}, {c, b, real(0.3F)});
    optimize();
    EXPECT_EQ(joins(), items == 1 << 16 ? "0-1 fused" : "");
    resize(0, {{few}});
    resize(1, {{few}});
    expect_joins("");
  }
}

TEST_P(Trials, NoneThatCannotBeShortenedAndWouldNeedTooMuchMemory) {
  constexpr size_t items = size_t{136} << 20;
  void* huge = nullptr;
  check(urUSMDeviceAlloc(context, device, nullptr, nullptr, 4 * items, &huge));
  const auto* start = static_cast<const uint8_t*>(huge);
  // The last work-items of each are not like the first.
  for (const auto& [first, second] : {std::pair(items, items - 1024), {items - 1, items - 1}}) {
    start_over();
    add("quotient", {{first}}, {start, start, real(1.7F)});
    add("quotient", {{second}}, {start, start, real(1.7F)});
    optimize();
    EXPECT_EQ(joins(), "");
    EXPECT_NE(report().find("a trial would need more than 512 MiB"), std::string::npos);
  }
  check(urUSMFree(context, huge));
}

class LongTrials : public JoinTest {
protected:
  const Memory &a = floats(many), &b = floats(many), &c = floats(many);
};

TEST_P(LongTrials, AreShortened) {
  trials_may_fail = true;
  add("quotient", {{many}}, {b, a, real(1.7F)});
  add("three_terms", {{many}}, {c, b, real(0.7F)});
  expect_optimized("0-1 fused");
}

TEST_P(LongTrials, AreShortenedToWholeGroups) {
  constexpr size_t items = many / 48 * 48;
  const Kernel quotient =
      kernel_of(build_module(site, module_with("lone"), "-cl-uniform-work-group-size"), "quotient");
  add(quotient, {{items}, {48}}, {b, a, real(1.7F)});
  add(quotient, {{items}, {48}}, {c, b, real(1.7F)});
  expect_optimized("0-1 fused");
}

TEST_P(LongTrials, RunWholeIfALoopsTurnsHaveBecomeWorkItems) {
  add("each_quotient", {{few}}, {b, a, wide(many)});
  expect_optimized("0 specialized", "for each turn of a loop");
}

// Intel's CPU driver computes the first wrongly if it sees the second beside it.
TEST_P(LongTrials, DoNotPassIfOnlyAnExactResultDiffers) {
  trials_may_fail = true;
  add("multiples", {{many - 256}, {256}}, {words(many)});
  add("eighths", {{many - 256}, {256}}, {words(many)});
  add("quotient", {{many - 256}, {256}}, {b, a, real(1.7F)});
  optimize();
  expect_joins(joins());
}

TEST_P(LongTrials, RunWholeIfAKernelSeesItsRange) {
  add("over_size", {{many}}, {b, a});
  add("plus", {{many}}, {c, b, real(0.7F)});
  expect_optimized("0-1 fused");
}

TEST_P(LongTrials, SeeWhatOnlyTheLastItemsCompute) {
  trials_may_fail = true;
  add("overflow_from", {{many}}, {b, a, static_cast<uint32_t>(many - 1024)});
  add("plus", {{many}}, {c, a, real(0.7F)});
  expect_optimized("", "random data does not bring out");
}

TEST_P(LongTrials, RunWholeIfOnlyTheLastItemsMayCompute) {
  trials_may_fail = true;
  add("only_if_marked_from", {{many}}, {b, a, static_cast<uint32_t>(many - 1000)});
  add("plus", {{many}}, {c, a, real(0.7F)});
  expect_optimized("", "random data does not bring out");
}

ON_EACH_DEVICE(Floats);
ON_EACH_DEVICE(Trials);
ON_EACH_DEVICE(LongTrials);

} // namespace
} // namespace conformance
