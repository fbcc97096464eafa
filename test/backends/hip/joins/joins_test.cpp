// What the compiler of command buffers makes of HIP source, on the simulated runtime.
#include "../../../integration/compiler/joins.hpp"
#include "sources.hpp"

#include <numeric>

namespace conformance {
ur_program_handle_t program_with(const Site& site, const std::string& kernel) {
  const bool is_refused = kernel == "plain" || kernel.starts_with("with_");
  Program& program = kept_program(site, is_refused);
  if (program == nullptr)
    program = site.build_source(read_kernels(is_refused ? "refused.hip" : "joined.hip").c_str());
  return program;
}

namespace {

class Source : public JoinTest {
protected:
  /// The kernel `k`, which lasts as long as the test.
  ur_kernel_handle_t built(const std::string& source, const char* options = nullptr) {
    Program program;
    check(urxProgramCreateWithSource(context, source.c_str(), 0, nullptr, program.out()));
    check(urProgramBuild(context, program, options));
    return kernels.emplace_back(kernel_of(program, "k"));
  }
  void add_twice(ur_kernel_handle_t kernel) {
    start_over();
    add(kernel, {{64}, {64}}, {a});
    add(kernel, {{64}, {64}}, {a});
  }

  static constexpr size_t large = 8192;
  const Range in_groups{{few}, {64}};
  const Memory &a = words(2 * few), &b = words(2 * few), &c = words(2 * few), &d = words(2 * few);
  std::deque<Kernel> kernels;
};

TEST_P(Source, FusesKernelsOfDifferentRangesAndGroups) {
  add("scale", {{few}}, {b, a, 1});
  add("guarded", {{few + 64}, {32}}, {c, b, 250});
  add("_Z7mangledPj", {{few - 10}}, {c});
  add("by_rows", {{32, 10}, {8, 2}}, {d, c, 32, 9});
  expect_optimized("0-3 fused");
}

TEST_P(Source, FusesAPlaneAndAFlatKernelThatWorksAsAGroup) {
  add("by_rows", {{32, 8}, {8, 2}}, {b, a, 32, 8});
  add("reversed", {{few}, {64}}, {c, b});
  expect_optimized("0-1 fused");
}

TEST_P(Source, LeavesApartLargeKernelsThatReadTheirNeighbours) {
  const Memory &one = words(large + 2), &other = words(large + 2);
  add("scale", {{large}}, {other, one, 1});
  add("smooth", {{large}}, {one, other, 1});
  expect_optimized("", shares);
}

TEST_P(Source, FusesFillsAndCopiesOfEachWidth) {
  for (const size_t bytes : {1, 2, 4, 8, 16}) {
    start_over();
    const Memory &one = words(4 * few), &other = words(4 * few);
    const std::string type = bytes == 16  ? "uint4"
                             : bytes == 8 ? "long"
                             : bytes == 4 ? "int"
                             : bytes == 2 ? "short"
                                          : "char";
    Bytes pattern(bytes);
    std::iota(pattern.begin(), pattern.end(), 0x7E);
    add(usm_fill(one.at(), pattern, bytes * few));
    add(built("typedef " + type + R"( T; extern "C" __global__ void k(T* out, T* in) {
                out[threadIdx.x] = in[threadIdx.x]; *(char*)(out + threadIdx.x) += threadIdx.x; })"),
        {{few}, {few}}, {other, one});
    add(usm_copy(one.at(), other.at(), bytes * few));
    expect_optimized("0-2 fused");
  }
}

TEST_P(Source, PassesAStructWithPointersAndSmallMembers) {
  struct Span {
    const void* start;
    int16_t step[2];
  };
  struct {
    bool doubles;
    int8_t shift;
    Span in;
    double weight;
    void* out;
  } job{true, -3, {b.at(), {-700, 1}}, -5.5, c.at()};
  add("scale", {{few}}, {b, a, 1});
  add("in_struct", {{few}}, {Argument::of(job), Argument::of(uint8_t{200})});
  expect_optimized("0-1 fused");
  job.weight = 77;
  set(1, 0, Argument::of(job));
  expect_joins("0-1 fused");
}

TEST_P(Source, FollowsLoopsReferencesAndVectors) {
  add("sorted", {{64}}, {b, a});
  add("sorted", {{64}}, {c, b});
  expect_optimized("0-1 fused");
}

TEST_P(Source, GivesEachTurnOfAStrideLoopAWorkItem) {
  add("strided", {{64}, {32}}, {b, a, 500});
  add("scale", {{500}}, {c, b, 1});
  expect_optimized("0-1 fused", "with a work-item for each turn of a loop");
}

TEST_P(Source, KeepsTheTurnsOfALoopWhoseBoundGrowsWithTheRange) {
  add(built(R"(extern "C" __global__ void k(int* out) {
    const int size = gridDim.x * blockDim.x;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < 2 * size)
      do {
        out[i] += 1;
        i += size;
      } while (i < 2 * size);
  })"),
      {{64}, {64}}, {a});
  add("scale", {{64}}, {b, c, 1});
  expect_optimized("0-1 fused");
}

TEST_P(Source, MakesAConstantOfADivisorUntilItChanges) {
  add("divided", {{few}}, {b, a, 7});
  expect_optimized("0 specialized");
  set(0, 2, 9);
  expect_joins("");
}

TEST_P(Source, FollowsTheTwinThatTakesAnOffset) {
  add("shifted", {{few}}, {b, a, wide(0)});
  add("moved", {{few}, {}, {5}}, {b});
  expect_optimized("0-1 chained");
}

TEST_P(Source, GivesEachFusedKernelItsOwnSharedMemory) {
  add("reversed", in_groups, {b, a});
  add("reversed", in_groups, {c, b});
  expect_optimized("0-1 fused");
}

TEST_P(Source, PutsABarrierBetweenFusedKernelsThatShareWithinAGroup) {
  add("reversed", in_groups, {b, a});
  add("mirrored", in_groups, {c, b});
  expect_optimized("0-1 fused");
}

TEST_P(Source, ChainsStepsAsALoopWithAValueForEachTurn) {
  for (uint32_t step = 0; step < 41; ++step)
    add("smooth", {{300}}, {step % 2 ? a : b, step % 2 ? b : a, step});
  expect_optimized("0-40 chained");
  set(17, 2, 1234);
  expect_joins("0-40 chained");
}

TEST_P(Source, ChainsKernelsWithBarriersAndAtomics) {
  add("smooth", {{few}}, {b, a, 1});
  add("group_sums", in_groups, {c, b});
  add("reversed", {{64}, {64}}, {d, c});
  add("tally", {{100}}, {a, d});
  expect_optimized("0-3 chained", "as 4 steps");
}

TEST_P(Source, GivesNoPartOfAGroupABarrierOfItsOwn) {
  add("reversed", {{64}, {64}}, {b, a});
  add("scale", {{large}, {128}}, {words(large), words(large), 1});
  expect_optimized("");
  start_over();
  add("group_sums", {{64}, {32}}, {b, a});
  add("reversed", in_groups, {c, b});
  expect_optimized("", "work as groups of different sizes");
}

TEST_P(Source, AnUpdateKeepsAJoinThatIsStillRight) {
  add("scale", {{few}}, {b, a, 1});
  add("scale", {{few}}, {c, b, 2});
  expect_optimized("0-1 fused");
  set(0, 2, 10);
  set(1, 0, d);
  expect_joins("0-1 fused");
}

TEST_P(Source, AnUpdateThatMakesWorkItemsShareUndoesAFusion) {
  add("scale", {{few}}, {b, a, 1});
  add("shifted", {{few}}, {c, b, wide(0)});
  expect_optimized("0-1 fused");
  set(1, 2, wide(1));
  expect_joins("");
  expect_optimized("0-1 chained");
  set(1, 2, wide(2));
  expect_joins("0-1 chained");
}

TEST_P(Source, ARangeThatHasChangedStaysFree) {
  add("scale", in_groups, {b, a, 1});
  add("scale", in_groups, {c, b, 2});
  finalize();
  for (const size_t items : {128, 320}) {
    resize(0, {{items}, {64}});
    resize(1, {{items}, {64}});
    items == 128 ? expect_optimized("0-1 fused") : expect_joins("0-1 fused");
  }
}

TEST_P(Source, RoundsAProductBeforeTheNextCommandAddsToIt) {
  const Memory &x = floats(), &y = floats();
  add("multiply", {{few}}, {y, x, real(1.1F)});
  add("add", {{few}}, {y, y, real(-1.3F)});
  expect_optimized("0-1 fused");
}

TEST_P(Source, JoinsBranchesWhoseArithmeticRandomDataReaches) {
  const Memory &x = floats(), &y = floats(), &z = floats();
  add("multiply", {{few}}, {y, x, real(0.7F)});
  add("activate", {{few}}, {z, y, Argument::of(0.3)});
  expect_optimized("0-1 fused");
}

TEST_P(Source, LeavesAloneACallThatRandomDataDoesNotReach) {
  const Memory &x = floats(), &y = floats(), &z = floats();
  add("multiply", {{few}}, {y, x, real(0.7F)});
  add("rarely", {{few}}, {z, y});
  expect_optimized("", "whose results random data does not bring out");
}

TEST_P(Source, LeavesAloneASumThatFastMathMayReorderByItsLength) {
  const std::string source = R"(extern "C" __global__ void k(float* out, float* in, int n) {
    float sum = 0;
    for (int i = 0; i < (n & 15); ++i)
      sum += in[16 * threadIdx.x + i];
    out[threadIdx.x] = sum;
  })";
  const Memory &x = floats(), &y = floats(), &z = floats();
  for (const bool is_fast : {false, true}) {
    start_over();
    ur_kernel_handle_t kernel = built(source, is_fast ? "-ffast-math" : "");
    add(kernel, {{16}, {16}}, {y, x, 8});
    add(kernel, {{16}, {16}}, {z, x, 8});
    finalize();
    set(1, 2, 9);
    is_fast ? expect_optimized("0 specialized", "in a loop whose length updates change")
            : expect_optimized("0-1 fused");
  }
}

TEST_P(Source, ReadsOneSourceAnewForOtherMacros) {
  const std::string source = R"(#include <hip/hip_runtime.h>
    #ifndef STEP
    #define STEP 0
    #endif
    extern "C" __global__ void k(int* out, int* in) { out[threadIdx.x] = in[threadIdx.x + STEP]; })";
  const std::pair<const char*, const char*> cases[] = {{"", "0-1 fused"},
                                                       {"-D STEP=(2-1) -O2", "0-1 chained"},
                                                       {"-DSTEP -USTEP -Ddata=1", "0-1 fused"}};
  for (const auto& [options, joins] : cases) {
    start_over();
    ur_kernel_handle_t kernel = built(source, options);
    add(kernel, {{64}, {64}}, {b, a});
    add(kernel, {{64}, {64}}, {c, b});
    expect_optimized(joins);
  }
}

TEST_P(Source, SaysWhatItCannotReadOfAKernel) {
  const std::pair<const char*, const char*> cases[] = {
      {"with_variable", "uses counter on line 14, which must be a constant"},
      {"with_template", "uses twice on line 15"},
      {"with_overload", "uses pick on line 16"},
      {"with_own_max", "calls max, which its program may declare again"},
      {"with_recursion", "uses factorial on line 9"},
      {"with_mixed_min", "calls min with integers that need a cast to one type"},
      {"with_volatile", "has \"volatile\" on line 20, which the compiler does not know"},
      {"with_assembly", "has \"asm\" on line 21"},
      {"with_wavefront", "joins no HIP kernel that works as a wavefront"},
      {"with_dynamic_shared", "give shared arrays a fixed size"},
      {"with_address", "takes the address of a scalar variable"},
      {"with_open_order", "changes a variable inside an expression that uses it again"},
      {"with_copy", "has a reference that may be to a copy"},
      {"with_packed", "has \"__attribute__\" on line 11"},
      {"with_float_atomic", "has an atomic operation on something other than an integer"},
      {"with_missed_barrier", "lets some work-items of a group miss a barrier"}};
  for (const auto& [kernel, reason] : cases) {
    add_twice(named("plain"));
    add(kernel, {{64}, {64}}, {a});
    expect_optimized("0-1 fused", reason);
  }
}

TEST_P(Source, SaysWhatItCannotReadOfAProgram) {
  const std::string kernel = R"(extern "C" __global__ void k(int* out) { out[threadIdx.x] += 1; })";
  const std::pair<const char*, const char*> cases[] = {
      {"\n#if 1 + 1\n#endif\n", "has #if 1 + 1 on line 2, which the compiler does not read"},
      {"#ifdef __gfx90a__\n#endif\n", "has a directive about __gfx90a__ on line 1"},
      {"#pragma pack(1)\n", "has #pragma pack(1) on line 1"},
      {"#define JOIN(a, b) a##b\ntypedef int JOIN(a, b);\n", "has the macro JOIN, with #, ## or"},
      {"namespace own {} using namespace own;\n", "has using namespace on line 1"},
      {"extern \"C\" __global__ void k(int* out);\n", "is not declared just once"}};
  for (const auto& [start, reason] : cases) {
    add_twice(built(start + kernel));
    expect_optimized("", reason);
  }
}

TEST_P(Source, DoesNotJoinWhatItHasReadWithAWrongIdeaOfTheHeader) {
  // The header defines this macro, and the reader takes it to be undefined.
  add_twice(built(R"(extern "C" __global__ void k(int* out) {
    #ifdef NULL
      out[threadIdx.x] += 1;
    #else
      out[threadIdx.x] += 2;
    #endif
    })"));
  expect_optimized("", "as if hipRTC did not define NULL");
  // The header's own function suits the arguments better.
  add_twice(built(R"(__device__ int llmin(char, char) { return 1; }
    extern "C" __global__ void k(int* out) { out[threadIdx.x] += llmin(5LL, 6LL); })"));
  expect_optimized("", "llmin");
}

TEST_P(Source, SaysThatMachineCodeIsNotJoined) {
  const Program program = site.make_program(binary_of(program_with(site, "plain")));
  check(urProgramBuild(context, program, nullptr));
  add_twice(kernels.emplace_back(kernel_of(program, "plain")));
  expect_optimized("",
                   "is machine code or bitcode; the compiler joins HIP kernels only from source");
}

ON_EACH_DEVICE(Source);

} // namespace
} // namespace conformance
