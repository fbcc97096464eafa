// Which PTX kernels become one launch, and what that keeps in registers.
#include "ptx_joins.hpp"

namespace conformance {
namespace {

using Fusion = PtxJoinTest;
using Floats = PtxJoinTest;
using Refusals = PtxJoinTest;

/// Too many for a chain.
constexpr size_t lots = 1 << 16;

TEST_P(Fusion, StoresEachElementOnce) {
  const Memory &a = words(), &b = words();
  add("scale", blocks(few), {b, a, 1});
  for (uint32_t k = 0; k < 5; ++k)
    add("mix_in", blocks(few), {b, a, k});
  expect_written("0-5 fused");
  EXPECT_EQ(written("st.global"), 1U);
}

TEST_P(Fusion, JoinsNvrtcNvccAndPlainPtx) {
  const Memory &a = words(), &b = words(), &c = words();
  const Kernel from_nvcc = kernel_of(build_fat_binary(site), "mix_in");
  add("scale", blocks(few), {b, a, 1});
  add(from_nvcc, blocks(few), {c, b, 2});
  add("predicated", blocks(few), {a, c});
  expect_optimized("0-2 fused");
}

TEST_P(Fusion, ShowsEachKernelItsOwnBlocks) {
  const Memory& a = words(3000);
  add("places", blocks(3000, 60), {a});
  add("places", blocks(2048, 128), {a});
  add("places", {{2997}}, {a});
  expect_optimized("0-2 fused");
}

TEST_P(Fusion, JoinsRowsAndPlanes) {
  const Memory &a = words(1024), &b = words(1024);
  add("plane", {{64, 16}, {16, 4}}, {b, a});
  add("scale", blocks(1024), {a, b, 1});
  add("plane", {{64, 16}, {32, 2}}, {b, a});
  expect_optimized("0-2 fused");
}

TEST_P(Fusion, GivesAFlatKernelsGroupsWholeRowsOrPartsOfOne) {
  const Memory &a = words(1024), &b = words(1024), &sums = words(33);
  for (const size_t size : {32, 256}) {
    start_over();
    add("plane", {{64, 16}, {16, 4}}, {b, a});
    add("reverse_tile", blocks(1024, size), {a, b});
    add("block_sum", blocks(1024, size), {sums, a});
    add("add_sum", blocks(1024, size), {a, sums});
    expect_optimized("0-3 fused");
    set(3, 1, sums.at() + 4);
    expect_optimized("0-3 chained", "as 2 steps");
  }
}

TEST_P(Fusion, LeavesApartGroupsThatDoNotFitThePlanesRows) {
  const Memory &a = words(768), &b = words(768);
  for (const size_t width : {48, 96}) {
    start_over();
    add("plane", {{width, 768 / width}, {16, 4}}, {b, a});
    add("reverse_tile", blocks(768, 64), {a, b});
    expect_optimized("0-1 chained");
  }
  start_over();
  add("plane", {{64, 12}, {16, 4}}, {b, a});
  add("reverse_tile", blocks(768, 128), {a, b});
  add("reverse_tile", blocks(768, 64), {b, a});
  expect_optimized("0-2 chained", "as 2 steps");
}

TEST_P(Fusion, LeavesApartGroupsThatWouldBeMoreRowsThanAGridHas) {
  const Memory &a = words(2 * lots), &b = words(2 * lots);
  add("plane", {{2, lots}, {2, 64}}, {b, a});
  add("reverse_tile", blocks(2 * lots, 2), {a, b});
  expect_optimized("", "fuses only at its own range and local size");
}

TEST_P(Fusion, KeepsElementsOfEachWidth) {
  const Memory &a = words(4 * few), &b = words(4 * few);
  for (const char* name : {"bytes", "shorts", "longs", "quads"}) {
    SCOPED_TRACE(name);
    start_over();
    for (const auto& [out, in] : {std::pair(&a, &b), std::pair(&b, &a), std::pair(&a, &b)})
      add(name, blocks(few),
          name[0] == 'l' ? Arguments{*out, *in, wide(-77)} : Arguments{*out, *in});
    expect_written("0-2 fused");
    EXPECT_EQ(written("st.global"), 2U);
  }
}

TEST_P(Fusion, ReadsAPartOfAnElementFromMemory) {
  const Memory &a = words(), &b = words(), &c = words();
  add("scale", blocks(few), {b, a, 1});
  add("upper_half", blocks(few), {c, b});
  add("mix_in", blocks(few), {b, c, 1});
  expect_optimized("0-2 fused");
}

TEST_P(Fusion, KeepsInMemoryWhatTwoPointersReach) {
  const Memory &a = words(2 * few), &b = words();
  add("scale", blocks(few), {a.at() + 4 * few, b, 1});
  add("guarded", blocks(few), {b, a.at() + 4 * few, 200});
  add("mix_in", blocks(few), {a, b, 2});
  expect_optimized("0-2 fused");
  // Now both pointers lead to the same elements.
  set(2, 0, a.at() + 4 * few);
  expect_joins("");
  expect_optimized("0-2 fused");
}

TEST_P(Fusion, FollowsAnAccessThatSlidesUntilItMeetsAnother) {
  const Memory &a = words(4 * few), &b = words(3 * few), &c = words();
  const auto slide = [&](uint32_t index, int64_t to, const char* expected) {
    set(0, index, wide(to));
    expect_joins(expected);
  };
  for (const bool leaves_its_allocation : {false, true}) {
    start_over();
    add("sliding", blocks(few), {b, a, wide(1), wide(1)});
    add("mix_in", blocks(few), {c, b, 1});
    finalize();
    set(0, 2, wide(few));
    set(0, 3, wide(0));
    expect_optimized("0-1 fused");
    slide(3, 2 * few + 1, "0-1 fused");
    slide(2, 2 * few, "0-1 fused");
    leaves_its_allocation ? slide(3, (c.at() - a.at()) / 4, "") : slide(2, 1, "");
  }
}

TEST_P(Fusion, FollowsANewSizeOfBlocksThatTouchWhatTheyDid) {
  const Memory& a = words();
  add("places", blocks(few), {a});
  add("places", blocks(few), {words()});
  finalize();
  for (const size_t command : {0, 1})
    resize(command, blocks(few, 32));
  expect_optimized("0-1 fused");
  for (const size_t command : {0, 1})
    resize(command, blocks(few, 128));
  expect_joins("0-1 fused");
}

TEST_P(Fusion, EndsWhenAnAccessStartsWhereItDidButGrows) {
  const Memory &a = words(2 * lots), &b = words(lots);
  add("spaced", blocks(lots), {a, 2});
  add("scale", blocks(lots), {b, a, 1});
  finalize();
  set(0, 1, 1);
  expect_optimized("0-1 fused");
  set(0, 1, 2);
  expect_joins("");
}

TEST_P(Fusion, StoresOnlyWhereAKernelDoes) {
  const Memory &a = words(), &b = words(), &c = words();
  add("if_odd", blocks(few), {b, a});
  add("guarded", blocks(few), {c, b, 201});
  add("if_odd", blocks(few), {c, b});
  expect_optimized("0-2 fused");
}

TEST_P(Fusion, StoresEarlyWhenManyElementsAreDone) {
  const Memory& first = words();
  add("scale", blocks(few), {first, first, 0});
  for (uint32_t k = 0; k < 40; ++k)
    add("guarded", blocks(few), {k == 3 ? first : words(), k < 3 ? first : words(), 201});
  expect_optimized("0-40 fused");
}

TEST_P(Fusion, FollowsAChoiceBetweenTwoPointers) {
  const Memory &a = words(lots), &b = words(lots + 1), &c = words(lots + 1), &d = words(lots);
  add("to_either", blocks(lots), {b, c, a});
  add("mix_in", blocks(lots), {d, c, 1});
  expect_optimized("0-1 fused");
  for (const Memory* shifted : {&b, &c}) {
    set(1, 1, shifted->at() + 4);
    expect_optimized("", shares);
  }
}

TEST_P(Fusion, DoesNotFollowAPointerIntoAnotherAllocation) {
  const Memory &a = words(lots), &b = words(lots + 1), &c = words(lots);
  add("across", blocks(lots), {a, b});
  add("scale", blocks(lots), {c, b.at() + 4, 1});
  expect_optimized("", "could touch anything");
}

TEST_P(Fusion, PutsABarrierBetweenGroupsThatKeepToThemselves) {
  const Memory &a = words(lots), &sums = words(lots / 128 + 1);
  add("block_sum", blocks(lots, 128), {sums, a});
  add("add_sum", blocks(lots, 128), {a, sums});
  expect_optimized("0-1 fused");
  set(1, 1, sums.at() + 4);
  expect_optimized("", shares);
}

TEST_P(Fusion, FollowsLoopsOverTheGrid) {
  const Memory &a = words(lots), &b = words(lots), &c = words(lots);
  add("striding", blocks(1024), {b, a, uint32_t{lots - 5}});
  add("striding", blocks(1024), {c, b, uint32_t{lots - 5}});
  add("guarded", blocks(lots), {b, c, uint32_t{lots - 9}});
  expect_optimized("0-2 fused", "with a work-item for each turn");
}

TEST_P(Fusion, KeepsTheTurnsOfALoopThatNoTestOfItsBoundGuards) {
  const Memory &a = words(lots), &b = words(lots);
  for (const char* name : {"striding_once", "striding_in_part"}) {
    start_over();
    add(name, blocks(1024), {b, a, uint32_t{lots - 5}});
    add(name, blocks(1024), {a, b, uint32_t{lots - 5}});
    expect_optimized("0-1 fused");
    EXPECT_EQ(report().find("for each turn"), std::string::npos) << name;
  }
}

TEST_P(Fusion, KeepsTheTurnsOfALoopThatStoresItsBlockInAVector) {
  const Memory &a = words(lots), &b = words(2 * lots);
  for (int turn = 0; turn < 2; ++turn)
    add("striding_pairs", blocks(1024), {b, a, uint32_t{lots - 5}});
  expect_optimized("0-1 fused");
  EXPECT_EQ(report().find("for each turn"), std::string::npos);
}

TEST_P(Fusion, FollowsStructsCallsAndAThreadsOwnArrays) {
  const Memory &a = words(), &b = words(), &c = words();
  add("in_struct", blocks(few), {Argument::of(Captures{300, b.at(), a.at()})});
  add("calling", blocks(few), {c, b, 7});
  add("from_table", blocks(few),
      {c, Argument::of(std::array<uint32_t, 8>{1, 20, 300, 4, 50, 600, 7, 80})});
  expect_optimized("0-2 fused");
  set(2, 1, Argument::of(std::array<uint32_t, 8>{9, 8, 7, 6, 5, 4, 3, 2}));
  expect_joins("0-2 fused");
}

TEST_P(Fusion, TakesFillsCopiesAndAtomics) {
  const Memory &a = words(), &b = words(), &c = words(), &counts = words(4);
  add(usm_fill(a.at(), {1, 2, 3, 4}, 4 * few));
  add("mix_in", blocks(few), {a, b, 1});
  add(usm_copy(c.at(), a.at(), 4 * few));
  add("tally", blocks(few), {counts, c});
  add("scale", blocks(few), {a, c, 1});
  expect_optimized("0-4 fused");
}

TEST_P(Fusion, TakesFillsAndCopiesOfEachWidth) {
  const Memory &a = words(4 * few), &b = words(4 * few), &c = words(4 * few);
  for (const auto& [name, size] :
       {std::pair("bytes", 1), {"shorts", 2}, {"longs", 8}, {"quads", 16}}) {
    SCOPED_TRACE(name);
    start_over();
    add(usm_fill(a.at(), {200}, size * few));
    add(name, blocks(few), size == 8 ? Arguments{b, a, wide(3)} : Arguments{b, a});
    add(usm_copy(c.at(), b.at(), size * few));
    expect_optimized("0-2 fused");
  }
}

TEST_P(Fusion, LeavesOutTheStoresToATemporary) {
  const Memory &a = words(), &b = words();
  uint8_t* temporary = allocate();
  add("scale", blocks(few), {temporary, a, 1});
  add("mix_in", blocks(few), {b, temporary, 2});
  release(temporary);
  expect_optimized("1-2 fused", "without stores");
  EXPECT_FALSE(was_written(temporary));
}

TEST_P(Fusion, KeepsInMemoryATemporaryWhoseElementsAnUpdateMayWiden) {
  const Memory &a = words(), &b = words();
  uint8_t* temporary = allocate();
  add("scale", blocks(few), {temporary, a, 1});
  add("either_width", blocks(few), {b, temporary, 1});
  release(temporary);
  finalize();
  set(2, 2, 0);
  expect_optimized("1-2 fused");
  EXPECT_TRUE(was_written(temporary));
}

TEST_P(Fusion, ReadsThroughTheCacheOnlyWhatNothingWrites) {
  const Memory &a = words(few + 2), &b = words(few + 2), &c = words(few + 2);
  add("cached", blocks(few), {b, a, a});
  add("cached", blocks(few), {c, b, b});
  expect_written("0-1 fused");
  EXPECT_NE(written("ld.global.nc"), 0U);
  start_over();
  add("cached_smooth", blocks(few), {b, a});
  add("cached_smooth", blocks(few), {a, b});
  expect_written("0-1 chained");
  EXPECT_EQ(written(".nc"), 0U);
}

TEST_P(Fusion, SharesTheVariablesOfItsPrograms) {
  void* notes = nullptr;
  size_t size = 0;
  check(urProgramGetGlobalVariablePointer(device, program_with(site, "read_notes"), "notes", &size,
                                          &notes));
  const Memory &a = words(), &b = words(), &c = words();
  watch(static_cast<uint8_t*>(notes), size / 4);
  add("add_to_notes", blocks(few), {a});
  add("read_notes", blocks(few), {b});
  add("read_notes_backwards", blocks(few), {c});
  expect_optimized("0-2 chained", "as 2 steps");
}

TEST_P(Fusion, RunsTheTwinOfAKernelWithAnOffset) {
  const Memory &a = words(2 * few), &b = words(2 * few);
  add("own_ids", {{few}, {64}, {100}}, {a});
  add("mix_in", blocks(few), {b, a.at() + 400, 1});
  expect_optimized("0-1 fused");
  resize(0, {{few}, {64}, {0}});
  expect_joins("");
  expect_optimized("0-1 chained");
}

TEST_P(Fusion, KeepsToTheLimitOnParameters) {
  const Memory& all = words(3 * 256 * 64);
  for (size_t index = 0; index < 256; ++index) {
    const auto part = [&](size_t which) { return all.at() + (3 * index + which) * 256; };
    add("cached", blocks(64), {part(0), part(1), part(2)});
  }
  expect_optimized("0-127 fused, 128-255 fused", "the device takes 4096");
}

TEST_P(Fusion, KeepsToTheLimitOnSharedMemory) {
  const Memory &a = words(), &b = words();
  const size_t part = device_info<uint64_t>(UR_DEVICE_INFO_LOCAL_MEM_SIZE) / 5 / 16 * 16;
  for (int turn = 0; turn < 4; ++turn)
    add("two_tiles", blocks(few), {turn % 2 ? a : b, turn % 2 ? b : a, Local{part}, Local{part}});
  expect_optimized("0-1 fused, 2-3 fused", "bytes of local memory");
}

TEST_P(Fusion, AddsLittleToAThreadsOwnMemory) {
  const Memory &a = words(), &b = words();
  for (int turn = 0; turn < 4; ++turn)
    add("large_array", blocks(few), {turn % 2 ? a : b, turn % 2 ? b : a});
  expect_optimized("0-1 fused, 2-3 fused", "bytes of private memory");
}

TEST_P(Floats, AreRoundedBetweenAMultiplyAndTheNextCommandsAdd) {
  const Memory &a = floats(), &b = floats(), &c = floats();
  for (const char* producer : {"multiply", "divide"}) {
    start_over();
    add(producer, blocks(few), {c, a, b});
    add("add", blocks(few), {c, c, a});
    expect_written("0-1 fused");
    EXPECT_EQ(written("add.rn.f32"), 1U);
    EXPECT_EQ(written("add.f32") + written("mul.f32"), 0U);
  }
}

TEST_P(Floats, KeepTheContractionsOfOneCommand) {
  const Memory &a = floats(), &b = floats(), &c = floats();
  add("divide", blocks(few), {c, a, b});
  add("cross", blocks(few), {c, a, b, real(0.7F)});
  expect_written("0-1 fused");
  EXPECT_EQ(written("sub.f32"), 1U);
  EXPECT_NE(written("xor.b32"), 0U) << "the quotient is not hidden";
}

TEST_P(Floats, AreRoundedBeforeAnAddThatMayContract) {
  const Memory &a = floats(), &b = floats(), &c = floats();
  add("divide", blocks(few), {c, a, b});
  add("add_product", blocks(few), {c, a, b});
  expect_optimized("0-1 fused");
}

TEST_P(Floats, AreApproximatedByTheDeviceEvenIfTheyAreKnown) {
  const Memory &a = floats(), &b = floats();
  add("mean", blocks(few), {b, a, 201});
  add("add", blocks(few), {a, a, b});
  expect_written("0-1 fused");
  EXPECT_EQ(written("xor.b32"), 2U);
}

TEST_P(Floats, HaveNoTrialBesideAKernelThatRandomDataWouldFault) {
  const Memory &a = floats(), &b = floats(), &c = words(), &small = holding(Words(few, 8));
  for (const bool gathers : {false, true}) {
    start_over();
    add("cross", blocks(few), {a, b, b, real(0.7F)});
    gathers ? add("by_byte_offsets", blocks(few), {c, small, b})
            : add("insists", blocks(few), {c, small});
    expect_optimized("", "which command 1 cannot have");
  }
}

TEST_P(Floats, HaveNoTrialBesideAShuffleWhoseThreadsDataNames) {
  const Memory &a = floats(), &b = floats();
  add("cross", blocks(few), {a, b, b, real(0.7F)});
  add("by_masks", blocks(few), {words(), holding(Words(few, ~0U))});
  expect_optimized("", "which command 1 cannot have");
}

TEST_P(Refusals, SayWhatTheKernelHas) {
  const Memory &a = words(), &b = words(), &c = floats();
  const std::pair<const char*, const char*> cases[] = {
      {"leaves_before_vote", "miss a shuffle or a vote"},
      {"leaves_before_barrier", "miss a barrier"},
      {"leaves_by_flag", "miss a barrier"},
      {"leaves_by_turns", "miss a barrier"},
      {"second_barrier", "a barrier other than the first"},
      {"is_volatile", "has a volatile access"},
      {"from_constants", "reads constant memory"},
      {"asks_for_size", "reads %dynamic_smem_size"},
      {"sleeps", "has the instruction nanosleep.u32"},
      {"adds_floats", "adds floating-point numbers atomically"}};
  for (const auto& [name, reason] : cases) {
    start_over();
    add("scale", blocks(few), {b, a, 1});
    add(name, blocks(few), {c, b, 201});
    expect_optimized("", reason);
  }
}

TEST_P(Refusals, SpareAVoteThatWholeWarpsMiss) {
  const Memory &a = words(), &b = words(), &c = words();
  add("scale", blocks(few), {b, a, 1});
  add("leaves_before_vote", blocks(few), {c, b, 224});
  expect_optimized("0-1 fused");
  set(1, 2, 225);
  expect_optimized("", "miss a shuffle or a vote");
}

ON_EACH_DEVICE(Fusion);
ON_EACH_DEVICE(Floats);
ON_EACH_DEVICE(Refusals);

} // namespace
} // namespace conformance
