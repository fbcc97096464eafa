// HIP source that the reader might misunderstand, and so must refuse.
#include "kernels.hpp"

#include <gmock/gmock.h>

namespace reprise {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

struct Case {
  /// What comes before the kernel, what is in it, and what the refusal says.
  std::string before, statements, reason;
};

std::string program_of(const std::string& before, const std::string& statements) {
  return before + "\n__global__ void k(int* __restrict__ out) {" + statements + "}";
}

std::string refusal_for(const std::string& text) {
  return refusal_of([&] { read_kernel(source::language(), text); });
}

void expect_refused(std::initializer_list<Case> cases) {
  for (const auto& [before, statements, reason] : cases)
    EXPECT_THAT(refusal_for(program_of(before, statements)), HasSubstr(reason))
        << before << statements;
}

TEST(SourceReader, RefusesCallsWhoseMeaningItDoesNotKnow) {
  const std::string own = "__device__ int f(int a) { return a; }";
  EXPECT_EQ(refusal_for(program_of(own, "*out = f(min(1, 2));")), "none");
  expect_refused(
      {{"", "*out = isnan(out);", "something other than numbers"},
       {"", "*out = min((char)1, (char)2);", "need a cast"},
       {"", "*out = abs(1u);", "need a cast"},
       {"constexpr " + own, "constexpr int n = f(1);", "for a constant"},
       {own + "namespace { __device__ int f(long) { return 1; } }", "*out = f(1L);", "uses f"},
       {own + "template <class T> __device__ int f(T) { return 1; }", "*out = f(1L);", "uses f"},
       {own + "__device__ int f(long);", "*out = f(1L);", "uses f"},
       {"__device__ void f(int& a) {}", "int i; f(*out ? i : *out);", "may be to a copy"}});
}

TEST(SourceReader, RefusesVariablesThatItWouldLoseTrackOf) {
  expect_refused({{"", "static int n; *out = ++n;", "static variable"},
                  {"", "static const int* last; last = out;", "static variable"},
                  {"", "const long& copy = *out;", "may be to a copy"},
                  {"", "const int& copy = *out + 1;", "may be to a copy"},
                  {"", "int i = 1; const int& same = i;", "may be to a copy"},
                  {"", "int*& same = out;", "has \"same\""},
                  {"", "int n = 2; n = 3; int own[n];", "array whose length"},
                  {"", "int own[(unsigned char)257];", "array whose length"},
                  {"", "int i = 0; out[i] = i++;", "changes a variable inside"},
                  {"", "int2 a, b; int2 c = *out ? a : b;", "chooses between"},
                  {"", "int2 a; int2 b[1] = {a};", "a struct among the values"},
                  {"", "static const int first = threadIdx.x;", "has \"threadIdx\""},
                  {"", "long double wide = 1;", "a type that the compiler does not know"},
                  {"", "\n#pragma unroll *out\nfor (;;) {}", "unrolls a loop"},
                  {"int n = 1;", "*out = n;", "uses n"},
                  {"__device__ const int n = 1;", "*out = n;", "uses n"},
                  {"__device__ uint4 threadIdx;", "*out = threadIdx.x;", "uses threadIdx"},
                  {"struct S { int& n; };", "*out = sizeof(S);", "not plain"},
                  {"struct S { static int n; int m; };", "*out = sizeof(S);", "not plain"}});
  EXPECT_THAT(refusal_for("struct S { int n[2]; }; __global__ void k(S s) { int* at = s.n; }"),
              HasSubstr("takes an address in a struct"));
  EXPECT_THAT(refusal_for(program_of("", "*out = warpSize;") + "const int warpSize = 1;"),
              HasSubstr("uses warpSize"));
}

TEST(SourceReader, RefusesDirectivesAndMacrosThatItDoesNotWorkOut) {
  expect_refused({{"#if N\n#endif", "", "#if N"},
                  {"#if 0\n#elif 1\n#endif", "", "#elif 1"},
                  {"#undef __HIP__", "", "#undef __HIP__"},
                  {"#define F(...) 1", "*out = F(1);", "the macro F"},
                  {"#define F(a) 1", "int F;", "without its arguments"},
                  {"#define N N", "int N;", "nested too deeply"},
                  {"_Pragma(\"pack(1)\");", "", "the name _Pragma"},
                  {"", "int reprise_own;", "the name reprise_own"},
                  {"asm(\"\");", "", "assembly"},
                  {"int n = 1'0'0;", "", "a digit separator"},
                  {"auto text = R\"()\";", "", "a raw string"},
                  {"int a$;", "", "the byte 0x24"}});
  EXPECT_THAT(refusal_for(program_of("", "") + "\0-DN=1\nint n;"s), HasSubstr("the option"));
}

TEST(SourceReader, TakesAVariableForWhatItIsEvenIfATypeHasItsName) {
  EXPECT_TRUE(written(analyze_source("int uint = 9; out[(uint) + 1] = 1;")).holds(40));
}

TEST(SourceReader, DropsRestrictAndHasTheJoinedKernelCheckWhatItHasAssumed) {
  const auto body = read_kernel(source::language(), program_of("", "uint n = N;") + "\0-DN=1"s);
  const auto analysis = std::make_shared<ir::Analysis>(
      ir::analyze(body, {.shape = {1, {1, 1, 1}, {1, 1, 1}}, .words = {0, 0}, .starts = {0, 2}}));
  const ir::Phase phase{analysis->situation.shape, false, {{analysis, {}, {{}, {}}}}};
  const std::string text = source::language().write({.rounds = {{{phase}}}});
  EXPECT_THAT(text, testing::Not(HasSubstr("__restrict__")));
  EXPECT_THAT(text, HasSubstr("typedef unsigned int reprise_uint;"));
  EXPECT_THAT(text, HasSubstr("error \"-Wmacro-redefined\"\n#define N 1"));
}

} // namespace
} // namespace reprise
