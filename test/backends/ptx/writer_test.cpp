// What a joined kernel's PTX must keep of its stages.
#include "small_kernels.hpp"

namespace reprise {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using testing::Not;

/// No other pointer reaches what `out` does.
std::string fused(const std::vector<ir::Stage>& stages, bool is_open = false) {
  const ir::Phase phase{.shape = stages[0].analysis->situation.shape,
                        .stages = stages,
                        .is_launch = true,
                        .is_open = is_open,
                        .lone_pointers = {0}};
  return ptx::language(90, true).write(
      {.rounds = {{{phase}}}, .pointers = {{}, {}}, .data_words = 1});
}

/// One that waits in a register is stored under a guard.
bool stores_at_once(const std::string& text) {
  return testing::Value(text, testing::ContainsRegex("\n\\s*st\\.global")) &&
         !testing::Value(text, testing::ContainsRegex("@\\S+ st\\.global"));
}

const std::string store = "st.global.u32 [at], 1;";

TEST(Writer, KeepsInARegisterOnlyAnElementThatIsAThreadsOwn) {
  EXPECT_FALSE(stores_at_once(fused({stage(store)})));
  EXPECT_TRUE(stores_at_once(fused({stage(store)}, true)));
  for (const std::string& code :
       {"mad.wide.u32 x, i, 32, out; st.global.v4.u64 [x], {y, y, y, y};"s,
        "st.global.v2.u16 [at], {s, s};"s, store + "st.global.u32 [at+4], 2;",
        store + "ld.global.u8 a, [at+1];",
        store + "setp.eq.u32 p, i, 0; selp.b64 x, out, in, p; ld.global.u32 a, [x];",
        store + "ld.global.u32 a, [in]; mad.wide.u32 x, a, 4, out; ld.global.u32 a, [x];",
        "mad.wide.u32 x, i, 8, out; mad.wide.u32 y, i, 12, out;"
        "st.global.u32 [x], 1; st.global.u32 [y+4], 2;"s})
    EXPECT_TRUE(stores_at_once(fused({stage(code)}))) << code;
  const Situation rows = launch_with([](Situation& each) {
    each.shape = {2, {64, 4, 1}, {64, 2, 1}};
  });
  const std::string load = "mad.wide.u32 x, %ctaid.y, 256, at; ld.global.u32 a, [x];";
  EXPECT_THAT(fused({stage(load + load, rows)}), Not(testing::ContainsRegex("@\\S+ ld\\.global")));
}

TEST(Writer, KeepsATemporaryInMemoryIfItFitsNoRegister) {
  ir::Stage halves = stage("st.global.v2.u16 [at], {s, s};");
  halves.kept[out_word] = 0;
  EXPECT_TRUE(stores_at_once(fused({halves})));
}

TEST(Writer, StoresWhatWaitsBeforeAFence) {
  const std::string text = fused({stage(store + "membar.sys;")});
  EXPECT_LT(text.find("st.global"), text.find("membar.sys"));
}

TEST(Writer, ReadsNothingThroughTheCacheThatMayBeWritten) {
  EXPECT_THAT(fused({stage("ld.global.nc.u32 a, [at]; ld.global.nc.u32 a, [in];"), stage(store)}),
              Not(HasSubstr(".nc")));
}

TEST(Writer, HidesWhatAnEarlierStageMayHaveMultiplied) {
  const auto adding = [](const std::string& load) {
    return stage(load + "mul.f32 g, e, e; add.f32 h, f, g;");
  };
  ir::Stage apart = adding("ld.global.f32 f, [in];");
  EXPECT_THAT(fused({apart}), Not(HasSubstr("xor")));
  apart.fenced.set(in_word);
  EXPECT_THAT(fused({apart}), HasSubstr("xor"));
  EXPECT_THAT(fused({adding("ld.global.f32 f, [x];")}), HasSubstr("xor"));
  EXPECT_THAT(fused({stage(store), adding("ld.global.f32 f, [at];")}), HasSubstr("xor"));
}

TEST(Writer, LeavesToTheDeviceADivisionThatHasNoShortCut) {
  EXPECT_THAT(fused({stage("div.u32 a, b, 7;")}), Not(HasSubstr("div.")));
  for (const char* code : {"div.s32 a, b, -7;", "div.u16 s, s, 7;"})
    EXPECT_THAT(fused({stage(code)}), HasSubstr("div.")) << code;
  // A shift or a mask would round a negative number down.
  for (const char* code : {"div.s32 a, b, 8;", "rem.s32 a, b, 8;"})
    EXPECT_THAT(fused({stage(code)}), HasSubstr("mul.hi.s32")) << code;
}

TEST(Writer, DeclaresWhatItsStagesAndItsBlocksNeed) {
  const std::string text = fused({stage(store)});
  for (const char* line : {".version 8.3", ".target sm_90", ".maxntid 64, 1, 1"})
    EXPECT_THAT(text, HasSubstr(line));
  EXPECT_EQ(ptx::language(80, false).cluster_size, 1);
  EXPECT_FALSE(ptx::language(60, false).writes_epilogues);
}

} // namespace
} // namespace reprise
