// What the compiler refuses of PTX, and what it finds ptxas free to do with the rest.
#include "small_kernels.hpp"

#include "ir/ptx/read/listing.hpp"

namespace reprise {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

std::string refusal_for(const std::string& module) {
  return refusal_of([&] { read_ptx(module); });
}

TEST(Reader, RefusesInstructionsThatAJoinedKernelWouldChange) {
  constexpr const char *unknown = "which the compiler does not know", *barrier = "a barrier other";
  const std::pair<const char*, const char*> cases[] = {
      {"ld.global.u32 a, [at]; bar.sync 0;", "none"},
      {"ld.const.u32 a, [x];", "constant memory"},
      {"ld.shared::cluster.u32 a, [x];", "clusters"},
      {"barrier.cluster.arrive;", "clusters"},
      {"ld.volatile.global.u32 a, [at];", "volatile"},
      {"ld.mmio.relaxed.sys.global.u32 a, [at];", "volatile"},
      {"ld.global.cv.u32 a, [at];", "volatile"},
      {"ld.global.b128 _, [at];", unknown},
      {"red.async.relaxed.cluster.add.u32 [at], 1;", unknown},
      {"ld.u32 a, [own];", unknown},
      {"ld.global.u32 a, [WARP_SZ];", unknown},
      {"ld.global.unified.u32 a, [at];", unknown},
      {"cvta.global.u32 a, b;", unknown},
      {"vote.all.pred p, q;", unknown},
      {"activemask.b32 a;", unknown},
      {"bar.arrive 0;", barrier},
      {"bar.sync 0, 32;", barrier},
      {"bar.sync a;", barrier},
      {"bar.sync 1;", barrier},
      {"st.param.u32 [n_], 1;", "writes to one of its parameters"},
      {"ld.param.u32 a, [n_+4];", "reads past"},
      {"ld.param.u32 a, [out_+2];", "reads past"},
      {".local .align 256 .b8 wide[256];", "aligned to more"},
      {".reg .b128 wide;", "more than 64 bits"},
      {".global .u32 inner;", "the directive .global"},
      {"mov.u64 x, k;", "takes the address of k"},
      {"call elsewhere;", "its module does not define"},
      {"ld.shared.u32 a, [b];", "shared memory that has no name"},
      {"@p bra two; one: add.u32 a, a, 1; two: @q bra one;", "jumps into a loop"}};
  for (const auto& [code, reason] : cases)
    EXPECT_THAT(refusal_for(module_with(code)), HasSubstr(reason)) << code;
}

TEST(Reader, RefusesModulesThatAJoinedKernelWouldChange) {
  const std::pair<std::string, const char*> cases[] = {
      {module_with("mov.u64 x, table;", ".const .u32 table[4];"), "constant memory"},
      {module_with("call f;", ".func f(.reg .u32 a) { ret; }"), "takes registers"},
      {module_with("call f;", ".func f() { call f; ret; }"), "calls more than 16 deep"},
      {module_with("", "", ".reqnctapercluster 2"), "clusters"},
      {module_with("", "", ".novel"), "the directive .novel"}};
  for (const auto& [module, reason] : cases)
    EXPECT_THAT(refusal_for(module), HasSubstr(reason)) << module;
  const std::pair<const char*, const char*> targets[] = {
      {"sm_90 .address_size 32", "32-bit"},
      {"sm_35 .address_size 64", "sm_50"},
      {"sm_90, debug .address_size 64", "debug"}};
  for (const auto& [target, reason] : targets)
    EXPECT_THAT(refusal_for(".version 7.0 .target "s + target + " .entry k() { ret; }"),
                HasSubstr(reason));
  const std::string text = module_with("");
  const SharedImage image = make_image(ProgramImage::Form::ptx, std::as_bytes(std::span(text)));
  EXPECT_THAT(
      refusal_of([&] { std::ignore = ptx::language(90, true).open(*image)->read_linked("k", {}); }),
      HasSubstr("linked from several"));
  const SharedImage machine_code = make_image(ProgramImage::Form::source, {});
  EXPECT_THAT(refusal_of([&] { std::ignore = ptx::language(90, true).open(*machine_code); }),
              HasSubstr("no PTX for this device"));
}

/// `f` and `g` have been loaded.
ptx::Statement last_of(const std::string& code) {
  const auto body = read_ptx(module_with("ld.global.f32 f, [in]; ld.global.f32 g, [in+4];" + code));
  return ptx::Listing::of(*body).statements.end()[-2];
}

TEST(Roundings, AProductMayReachAnAddByManyWays) {
  const std::string sum = "add.f32 g, g, h;", product = "mul.f32 e, f, f;";
  EXPECT_FALSE(last_of("mul.rn.f32 h, f, f;" + sum).may_contract);
  for (const char* code : {"mul.f32 h, f, f;", "ex2.approx.f32 h, f;", "div.full.f32 h, f, f;",
                           "div.approx.ftz.f32 h, f, f;"})
    EXPECT_TRUE(last_of(code + sum).may_contract) << code;
  for (const char* way :
       {"mov.f32 h, e;", "neg.f32 h, e;", "abs.f32 h, e;", "selp.f32 h, e, f, p;",
        "cvt.f32.f32 h, e;", "st.global.f32 [at], e; st.global.f32 [in], f; ld.global.f32 h, [at];",
        "st.f32 [at], e; ld.f32 h, [at];", "st.f32 [x], e; ld.local.f32 h, [own];",
        "st.local.f32 [own], e; ld.f32 h, [x];", "st.f32 [at], e; ld.global.f32 h, [at];",
        "st.global.f32 [at], e; ld.f32 h, [at];"})
    EXPECT_TRUE(last_of(product + way + sum).may_contract) << way;
  EXPECT_NE(analyze_ptx(product + "add.f32 g, e, f;").effects.arithmetic, Arithmetic::exact);
}

TEST(Roundings, AProductThatIsNeededElsewhereIsNotExpectedToContract) {
  EXPECT_TRUE(last_of("mul.f32 h, f, f; add.f32 g, g, h;").will_contract);
  EXPECT_FALSE(last_of("mul.f32 h, f, f; st.global.f32 [at], h; add.f32 g, g, h;").will_contract);
}

TEST(Roundings, AnApproximationHidesEachOperandThatWasUnknown) {
  const std::string root = "sqrt.approx.f32 e, h;";
  EXPECT_EQ(last_of("mov.f32 h, 0f40000000;" + root).unknown_fields, 0);
  for (const char* code :
       {"mov.f32 h, f;", "@p mov.f32 h, 0f40000000;", "cvt.rn.f32.u32 h, %ntid.x;",
        "mov.f32 h, f; @p bra on; mov.f32 h, 0f40000000; on:"})
    EXPECT_NE(last_of(code + root).unknown_fields, 0) << code;
  EXPECT_TRUE(last_of("rcp.approx.f32 h, f;" + root).may_contract);
}

} // namespace
} // namespace reprise
