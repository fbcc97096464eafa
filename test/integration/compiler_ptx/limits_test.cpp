// Kernels that differ in one point from those that the compiler may join more closely.
#include "ptx_joins.hpp"

#include <reprise_sim.h>

#include <dlfcn.h>

#include <deque>

namespace conformance {
namespace {

class OwnKernels : public PtxJoinTest {
protected:
  /// A kernel with these statements, which lasts as long as the test.
  ur_kernel_handle_t built(const std::string& statements, const std::string& more_parameters = "") {
    const std::string source = R"(
#define I (blockIdx.x * blockDim.x + threadIdx.x)
__device__ unsigned table[256];
extern "C" __global__ void k(unsigned* out, unsigned* in, int n)" +
                               more_parameters + ") {" + statements + "}";
    return kernels_.emplace_back(kernel_of(build_source(site, source), "k"));
  }

  const Memory &a = words(2 * few), &b = words(2 * few), &c = words(2 * few);

private:
  std::deque<Kernel> kernels_;
};

/// A small command that writes `b`, and then one that reads it and is too large for a chain.
class Prologues : public OwnKernels {
protected:
  void add_small(const Range& range = blocks(64)) {
    start_over();
    add("reverse_tile", range, {b, a});
  }
  void add_large(const Range& range = blocks(items, 128)) { add("by_row", range, {large, b}); }

  bool is_repeated() {
    optimize();
    return report().find("run by each group") != std::string::npos;
  }

  static constexpr size_t items = 40960;
  const Memory& large = words(items);
};

TEST_P(Prologues, StoreEachValueOnceAndAlwaysTheSame) {
  const auto repeats = [this](const char* statements) {
    start_over();
    add(built(statements), blocks(64), {b, a, 2});
    add_large();
    return is_repeated();
  };
  EXPECT_TRUE(repeats("out[I] = in[I];"));
  for (const char* statements :
       {"\n#pragma unroll 1\nfor (int j = 0; j < n; ++j) { out[I] = j; __syncthreads(); }",
        "out[in[I] & 63] = I;", "out[I] = 1; __syncthreads(); out[I] = 2;",
        "out[I] = 1; __syncthreads(); out[I + 1] = 2;", "out[0] = I;", "(I < n ? out : in)[I] = 1;",
        "out[I] = in[I + n * 10000000];",
        "__shared__ unsigned next; out[I] = atomicAdd(&next, 1);"})
    EXPECT_FALSE(repeats(statements)) << statements;
}

TEST_P(Prologues, AreNotUndoneByTheLargeCommand) {
  for (const char* statements : {"if (I == 0) *out = 1;", "((unsigned**)in)[64][I] = 1;"}) {
    add_small();
    add(built(statements), blocks(items, 128), {b, c, 1});
    EXPECT_FALSE(is_repeated()) << statements;
  }
}

TEST_P(Prologues, FitIntoWholeWarpsOfOneFlatBlock) {
  const std::pair<Range, Range> cases[] = {{blocks(64), {{items / 2, 2}, {64, 2}}},
                                           {blocks(few, few), blocks(items, 128)},
                                           {blocks(64), blocks(items, 80)},
                                           {blocks(64, 32), blocks(items, 128)},
                                           {blocks(48, 48), blocks(items, 128)}};
  for (const auto& [small, big] : cases) {
    add_small(small);
    add_large(big);
    EXPECT_FALSE(is_repeated()) << report();
  }
}

TEST_P(Prologues, HaveRangesThatStay) {
  for (const size_t command : {0, 1}) {
    start_over();
    add(built("*out = *in;"), blocks(2 - command, 1), {b, a, 1});
    add_large();
    finalize();
    resize(command, command == 0 ? blocks(1, 1) : blocks(items - 128, 128));
    EXPECT_FALSE(is_repeated()) << report();
  }
}

TEST_P(Prologues, AreOneCommand) {
  for (const bool fuses : {true, false}) {
    add_small();
    add("smooth", blocks(64), {c, fuses ? a : b, 1});
    add_large();
    expect_optimized(fuses ? "0-1 fused" : "0-1 chained");
    EXPECT_FALSE(is_repeated());
  }
}

TEST_P(Prologues, EndWhenTheyComeToReadWhatTheyWrite) {
  // With a pointer from memory, the code depends on no pointer being apart.
  add_small();
  add(built("if (I == 0) *out = **(unsigned**)in;"), blocks(items, 128),
      {large, table_of(c.at()), 1});
  expect_optimized("0-1 chained", "run by each group");
  set(0, 1, b.at(4));
  expect_joins("");
}

TEST_P(Prologues, ComeToWaitForNothingMore) {
  start_over(updatable);
  add("is_volatile", blocks(64), {c, a, 1});
  add("reverse_tile", blocks(64), {b, a});
  add("by_row", blocks(items, 128), {large, b}, {.after = {0, 1}});
  EXPECT_FALSE(is_repeated());
}

TEST_P(Prologues, ThatNeedATrialStayApartFromACommandThatCanHaveNone) {
  const Memory& x = floats();
  add(built("((float*)out)[I] = ((float*)in)[I] * 3 - ((float*)in)[I + 1] * n;"), blocks(64),
      {b, x, 5});
  add("insists", blocks(items, 128), {large, holding(Words(items, 8))});
  expect_optimized("");
}

using Limits = OwnKernels;

TEST_P(Limits, NoTrialWritesOrOverrunsAVariableOrTakesIndicesFromWhatItCannotFill) {
  const Memory& x = floats();
  for (const char* statements :
       {"table[I] = in[I];", "out[I] = table[(int)__uint_as_float(in[I]) & 511];",
        "out[I] = in[table[I]];",
        "__shared__ unsigned own[64]; own[threadIdx.x] = in[I]; __syncthreads();"
        "out[I] = in[own[63 - threadIdx.x]];"}) {
    SCOPED_TRACE(statements);
    start_over();
    add("cross", blocks(few), {floats(), x, x, real(0.7F)});
    add(built(statements), blocks(few), {c, holding(Words(few)), 1});
    expect_optimized("", "which command 1 cannot have");
  }
}

TEST_P(Limits, NoTrialTakesIndicesFromSharedMemoryThatNothingHasWritten) {
  const Memory& x = floats();
  add("cross", blocks(few), {floats(), x, x, real(0.7F)});
  add(built("extern __shared__ unsigned own[]; out[I] = in[own[threadIdx.x]];"), blocks(few),
      {c, a, Local{256}});
  optimize();
  EXPECT_NE(report().find("which command 1 cannot have"), std::string::npos) << report();
}

TEST_P(Limits, AnOffsetEndsAJoinOfAKernelThatHasATwin) {
  add("own_ids", blocks(few), {a});
  add("scale", blocks(few), {b, c, 1});
  expect_optimized("0-1 fused");
  resize(0, {{few}, {64}, {100}});
  expect_joins("");
}

TEST_P(Limits, AFlatKernelSeesItsOwnBlocksAmongRows) {
  add("plane", {{64, 4}, {64, 1}}, {b, a});
  add("places", blocks(few), {b});
  expect_optimized("0-1 fused");
}

TEST_P(Limits, NothingIsReadThroughTheCacheThatAnotherPointerWrites) {
  add("cached_smooth", blocks(few), {b, a});
  add("cached_smooth", blocks(few), {a.at(4), b.at(4)});
  expect_written("0-1 chained");
  EXPECT_EQ(written(".nc"), 0U);
}

TEST_P(Limits, AJoinStaysWhenOneAccessBecomesTwo) {
  add(built("__syncthreads(); out[I] = 1; __syncthreads(); out[I + n] = 2;"), blocks(few),
      {b, a, 1});
  add("scale", blocks(few), {c, a, 1});
  finalize();
  set(0, 2, 0);
  expect_optimized("0-1 fused");
  set(0, 2, uint32_t{few});
  expect_joins("0-1 fused");
}

TEST_P(Limits, AChainTakesAsManyTurnsAsItsStepsNeed) {
  const size_t items = has_clusters() ? 16384 : 2048;
  const Memory &one = words(items + 2), &other = words(items + 2);
  add("reverse_tile", blocks(items, 256), {one, other});
  add("smooth", blocks(64), {other, one, 1});
  finalize();
  resize(1, blocks(items));
  expect_written("0-1 chained");
  EXPECT_EQ(written("barrier.cluster.wait"), has_clusters() ? 1U : 0U);
}

TEST_P(Limits, AChainStoresAnArrayBackOnlyOnceAllHaveWrittenIt) {
  for (size_t step = 0; step < 4; ++step)
    add("smooth", blocks(few), {step % 2 ? a : b, step % 2 ? b : a, 1});
  add(built("out[256 - I] = in[I];"), blocks(few), {b, a, 1});
  expect_optimized("0-4 chained");
}

TEST_P(Limits, ATrialHasMoreRoundsForAFewResultsThatAreWrittenOver) {
  const auto launches = reinterpret_cast<decltype(&reprise_sim_launch_count)>(
      dlsym(RTLD_DEFAULT, "reprise_sim_launch_count"));
  const Memory &x = floats(), &y = floats();
  add("cross", blocks(7, 7), {y, x, x, real(0.7F)});
  add("add", blocks(7, 7), {y, y, x});
  const int64_t before = launches ? launches("add") : 0;
  expect_optimized("0-1 fused");
  EXPECT_TRUE(!launches || launches("add") - before > 50);
}

TEST_P(Limits, ALaunchThatDividesItsIndexStaysFlat) {
  add(built("out[I] = in[I / n] + I % n;"), {{few}}, {b, a, 32});
  expect_optimized("0 specialized");
}

TEST_P(Limits, APointerMayComeAsAValue) {
  add("scale", blocks(few), {b, a, 1});
  add("scale", blocks(few), {c, a, 1});
  expect_optimized("0-1 fused");
  set(1, 1, Argument::of(a.at(4)));
  expect_joins("");
}

TEST_P(Limits, AnOffsetIntoLocalMemoryMayChangePlacesWithAValue) {
  add(built("out[I] = n + m;", ", int m"), blocks(few), {b, a, 0, Local{256}});
  add("scale", blocks(few), {c, b, 1});
  expect_optimized("0-1 fused");
  set(0, 2, Local{256});
  set(0, 3, 7);
  expect_joins("");
}

TEST_P(Limits, EachGroupOfAChainHasSharedMemoryThatIsAligned) {
  add(built("__shared__ struct { uint4 all[32]; } own; __shared__ unsigned last;"
            "own.all[threadIdx.x] = {in[I], 1, 2, 3}; __syncthreads();"
            "if (threadIdx.x == 0) last = in[I]; __syncthreads();"
            "out[I] = own.all[31 - threadIdx.x].x + last;"),
      blocks(few, 32), {b, a, Local{4}});
  add("smooth", blocks(few), {a, b, 1});
  expect_optimized("0-1 chained");
}

TEST_P(Limits, AnIndexIntoAnotherAllocationSeesWhatTheKernelHasStored) {
  const Memory& base = words(1);
  const auto address = [](const Memory& each) { return reinterpret_cast<intptr_t>(each.at()); };
  add(built("out[I] = 7 * I; __syncthreads(); out[I] += in[(long)I + n] / (unsigned)n + in[(long)I "
            "+ n];"),
      blocks(few), {b, base, static_cast<uint32_t>((address(b) - address(base)) / 4)});
  expect_optimized("0 specialized");
}

TEST_P(Limits, OnlyKernelsThatWorkAsGroupsShareThroughABarrier) {
  constexpr size_t items = 1 << 16;
  const Memory &one = words(items), &other = words(items);
  add("scale", blocks(items), {one, other, 1});
  add(built("out[I] = in[I ^ 1];"), blocks(items), {other, one, 1});
  expect_optimized("", shares);
}

TEST_P(Limits, AChainsBlockHoldsItsLargestGroupAndNoMoreGroupsThanItHasBarriers) {
  const Memory &one = words(8192), &other = words(8192);
  add(built("__shared__ unsigned own[1024]; own[threadIdx.x] = in[I]; __syncthreads();"
            "out[I] = own[1023 - threadIdx.x];"),
      blocks(1024, 1024), {one, other, 1});
  add("smooth", blocks(2048), {other, one, 1});
  expect_optimized("0-1 chained");
  if (!has_clusters())
    return;
  start_over();
  add("reverse_tile", blocks(8192, 32), {one, other});
  add("smooth", blocks(8128), {other, one, 1});
  expect_optimized("0-1 chained");
}

TEST_P(Limits, GroupsThatAreNoWholeWarpsShareNoChainWithOthersThatAreNot) {
  add("reverse_tile", blocks(200, 100), {b, a});
  add("reverse_tile", blocks(200, 50), {a, b});
  expect_optimized("", "work as groups of different sizes");
}

TEST_P(Limits, AChainHasNoEpilogue) {
  add("reverse_tile", blocks(50, 50), {b, a});
  add("smooth", blocks(128), {a, b, 1});
  add("reverse_tile", blocks(64), {b, a});
  expect_optimized("0-1 chained");
}

TEST_P(Limits, AKernelWithAnEpilogueKeepsNothingInSharedMemoryAndHasTheTargetOfItsAtomic) {
  const size_t items = 256 * device_info<uint32_t>(UR_DEVICE_INFO_MAX_COMPUTE_UNITS);
  const Memory &one = words(items), &other = words(items);
  add("scale", blocks(64), {b, a, 1});
  add("by_row", blocks(items, 256), {one, b});
  add("mix_in", blocks(64), {c, b, 1});
  expect_written("0-2 chained");
  // On a small device they are an ordinary chain.
  EXPECT_TRUE(written("atom.") == 0 || written(".shared") == 0) << code;
  start_over();
  add("predicated", blocks(items, 256), {one, other});
  add("predicated", blocks(64), {c, one.at(4)});
  expect_written("0-1 chained");
  EXPECT_TRUE(written("atom.") == 0 || written(".target sm_70") == 1) << code;
}

TEST_P(Limits, AChainKeepsInSharedMemoryNothingThatTwoPointersReach) {
  for (size_t step = 0; step < 4; ++step) {
    add("smooth", blocks(few), {b, a, 2});
    add("mix_in", blocks(few), {a, b.at(8), 2});
  }
  expect_optimized("0-7 chained");
}

TEST_P(Limits, ALoopEndsWhenOneTurnGetsAnotherRange) {
  for (size_t step = 0; step < 4; ++step)
    add("smooth", blocks(64), {step % 2 ? a : b, step % 2 ? b : a, 1});
  finalize();
  for (size_t step = 0; step < 4; ++step)
    resize(step, blocks(128));
  expect_optimized("0-3 chained");
  resize(3, blocks(192));
  expect_joins("");
}

TEST_P(Limits, AChainKeepsInSharedMemoryOnlyWhatItsPresentArgumentsReach) {
  ur_kernel_handle_t kernel = built("out[I + 1] = in[I + 2 * (n & 1)] + 1;");
  for (size_t step = 0; step < 6; ++step)
    add(kernel, blocks(few), {step % 2 ? a : b, step % 2 ? b : a, 1});
  finalize();
  for (size_t step = 0; step < 6; ++step)
    set(step, 2, 0);
  expect_written("0-5 chained");
  EXPECT_EQ(written(".shared"), 0U);
}

TEST_P(Limits, AChainThatIsTriedWithSmallIndicesKeepsNothingInSharedMemory) {
  for (size_t step = 0; step < 6; ++step)
    add("smooth", blocks(few), {step % 2 ? a : b, step % 2 ? b : a, 1});
  add(built("out[I] = in[in[I] + 1];"), blocks(64), {c, holding(Words(few)), 1});
  expect_written("0-6 chained");
  EXPECT_EQ(written(".shared"), 0U);
}

ON_EACH_DEVICE(Prologues);
ON_EACH_DEVICE(Limits);

} // namespace
} // namespace conformance
