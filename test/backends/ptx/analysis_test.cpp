// What the analysis must not overlook in PTX.
#include "small_kernels.hpp"

#include "ir/kernel/residents.hpp"

namespace reprise {
namespace {

using namespace std::string_literals;

const Situation open = launch_with([](Situation& each) { each.is_open = true; });

/// The code, and then a store to byte `a` of `out`.
ir::Analysis with_store(const std::string& code) {
  return analyze_ptx(code + "cvt.s64.s32 x, a; add.s64 x, out, x; st.global.u8 [x], 1;");
}

void expect_possible(std::initializer_list<std::pair<std::string, int>> cases) {
  for (const auto& [code, value] : cases)
    EXPECT_TRUE(written(with_store(code)).holds(value)) << code;
}

TEST(Model, TakesNoInstructionForASimplerOne) {
  EXPECT_FALSE(written(with_store("add.s32 a, n, 1;")).holds(1000));
  expect_possible({{"setp.eq.u32 q, 0, 1; setp.eq.and.u32 p, n, n, q; selp.u32 a, 1, 2, p;", 2},
                   {"setp.eq.u32 q|p, n, n; selp.u32 a, 1, 2, p;", 2},
                   {"setp.eq.u32 p, n, n; setp.eq.u32 q|p, n, n; selp.u32 a, 1, 2, p;", 2},
                   {"mov.u32 b, 4; bfe.u32 a, 255, 0, b;", 15},
                   {"bfe.s32 a, 255, 0, 4;", -1},
                   {"cvt.sat.u8.u32 a, n;", 255},
                   {"mov.u32 b, 0x01010101; cvt.u32.u16x2 a, b;", 5},
                   {"mad.hi.sat.s32 a, 0x7FFFFFFF, 4, 0x7FFFFFFF;", INT32_MAX},
                   {"add.sat.s32 a, 0x7FFFFFFF, n;", INT32_MAX},
                   {"mov.b32 b, 0x3F800000; add.f32 a, b, b;", 0x40000000},
                   {"mov.b32 a, 0f3F800000;", 0x3F800000}});
}

TEST(Model, FollowsTheCarryAndTakesFloatsForData) {
  EXPECT_TRUE(with_store("add.cc.u32 b, n, n; addc.u32 a, 0, 0;").effects.steering[n_word]);
  EXPECT_TRUE(with_store("cvt.rzi.s32.f32 a, n;").effects.data_steers);
}

TEST(Model, TakesAnAccessWithAnOrderForAnAtomic) {
  EXPECT_TRUE(analyze_ptx("ld.acquire.gpu.global.u32 a, [in];").effects.has_atomics);
}

TEST(Model, ReadsTheArgumentThatAnAddressReallyHas) {
  for (const char* code : {"mov.u64 y, out_; @p mov.u64 y, n_;", "@p mov.u64 y, n_;",
                           "mov.u64 y, out_; @p bra on; mov.u64 y, n_; on:"})
    EXPECT_TRUE(written(with_store(code + "ld.param.u32 a, [y];"s)).holds(8)) << code;
}

TEST(Model, SeesWhatWorksAsAGroupOrAWarp) {
  EXPECT_TRUE(analyze_ptx(".shared .u32 slot; st.shared.u32 [slot], 1;").effects.needs_group);
  for (const char* code : {"mov.u32 a, %laneid;", "bar.warp.sync -1;"})
    EXPECT_TRUE(analyze_ptx(code).effects.uses_sub_groups) << code;
  EXPECT_TRUE(analyze_ptx("shfl.sync.idx.b32 a, i, 0, 31, -1; setp.eq.u32 p, a, 0; @p exit;"
                          "bar.sync 0;")
                  .effects.splits_at_barrier);
}

TEST(Model, ForgetsOwnMemoryThatMayHaveBeenWritten) {
  const std::string before = "st.local.u32 [own], 3; mov.u64 y, own;",
                    after = "ld.local.u32 a, [own];",
                    element = "and.b32 b, i, 4; cvt.u64.u32 x, b; add.s64 y, y, x;";
  const auto looping = [&](const std::string& turn) {
    return before + "mov.u32 c, 0; again: setp.gt.u32 q, c, 50;" + turn +
           "add.u32 c, c, 1; setp.lt.u32 p, c, 99; @p bra again;" + after;
  };
  EXPECT_FALSE(written(with_store(before + after)).holds(7));
  expect_possible(
      {{before + element + "st.local.u32 [y], 7;" + after, 7},
       {before + element + "st.local.u32 [y], 7;" + after, 3},
       {before + "ld.global.u64 y, [in]; st.u32 [y], 7;" + after, 7},
       {before + "setp.eq.u32 p, i, 0; @p st.local.u32 [own], 7;" + after, 7},
       {before + "setp.eq.u32 p, i, 0; @p st.local.u32 [own], 7;" + after, 3},
       {looping("ld.local.u32 a, [own]; @q add.u32 a, a, 1; st.local.u32 [own], a;"), 51}});
}

TEST(Model, SeesWhatOnlyLateTurnsOfALoopLeaveInOwnMemory) {
  // Each turn stores through a pointer, which is `first` until a late one has made it `later`.
  const auto looping = [](const std::string& first, const std::string& later) {
    return analyze_ptx(first + "st.local.u64 [own], x;" + later +
                       "mov.u32 c, 0; again: ld.local.u64 x, [own]; st.global.u8 [x], 1;"
                       "setp.gt.u32 q, c, 50; selp.b64 x, y, x, q; st.local.u64 [own], x;"
                       "add.u32 c, c, 1; setp.lt.u32 p, c, 99; @p bra again;")
        .effects;
  };
  EXPECT_FALSE(looping("mov.u64 x, out;", "mov.u64 y, out;").goes_anywhere());
  EXPECT_TRUE(looping("mov.u64 x, out;", "mov.u64 y, in;").goes_anywhere());
  EXPECT_TRUE(
      looping("mov.u64 x, at;", "sub.u32 a, 255, i; mad.wide.u32 y, a, 4, out;").goes_anywhere());
  EXPECT_TRUE(looping("mov.u64 x, out;", "mad.wide.u32 y, n, 0, out;").goes_anywhere());
}

TEST(Model, SeesWhichArgumentsChooseAPlaceInOwnMemory) {
  const std::string place = "and.b32 b, n, 4; cvt.u64.u32 x, b; mov.u64 y, own; add.s64 y, y, x;";
  for (const char* code : {"st.local.u32 [own], 3; ld.local.u32 a, [y];",
                           "st.local.u32 [y], 3; ld.local.u32 a, [own];"})
    EXPECT_TRUE(
        analyze_ptx(place + code + "setp.lt.u32 p, i, a; @p exit;").effects.branching[n_word])
        << code;
}

TEST(Model, FindsNoStrideLoopInOneThatWrapsOrStoresBeforeItsTest) {
  const auto is_stride_loop = [](const std::string& code, const Situation& situation) {
    return ir::stride_loop_bound(analyze_ptx(code + "bra again; done:", situation)).has_value();
  };
  const std::string store = "mad.wide.u32 x, i, 4, out; st.global.u32 [x], 1;",
                    test = "setp.ge.u32 p, i, n; @p bra done;", step = "add.u32 i, i, 256;";
  EXPECT_TRUE(is_stride_loop("again:" + test + store + step, usual_launch()));
  EXPECT_FALSE(is_stride_loop("again:" + test + store + step, open));
  for (const std::string& code :
       {"again:" + store + test + step, "again: setp.eq.u32 p, i, n; @p bra done;" + store + step,
        "again: setp.eq.u32 p, n, i; @p bra done;" + store + step,
        "again: cvt.u16.u32 s, i; setp.ge.u16 p, s, 1000; @p bra done;" + store + step,
        "cvt.u16.u32 s, i; again: setp.ge.u16 p, s, 1000; @p bra done; add.u16 s, s, 256;"s})
    EXPECT_FALSE(is_stride_loop(code, usual_launch())) << code;
}

TEST(Warps, StayTogetherOnlyAtATestThatAllTheirThreadsAgreeOn) {
  const auto splits = [](const std::string& test, const Situation& situation = usual_launch()) {
    return analyze_ptx(test + "@p exit; bar.warp.sync -1;", situation).effects.splits_at_exchange;
  };
  const std::string whole = "setp.lt.u32 p, i, 64;",
                    data = "ld.global.u32 b, [at]; and.b32 b, b, 1;";
  EXPECT_FALSE(splits(whole));
  EXPECT_TRUE(splits(whole, open));
  EXPECT_TRUE(splits(whole, launch_with([](auto& each) {
                       each.shape = {1, {192, 1, 1}, {48, 1, 1}};
                     })));
  for (const std::string& test :
       {"setp.lt.u32 p, i, 40;"s, "setp.eq.u32 p, i, 64;"s,
        "mul.lo.u32 a, i, 3; setp.lt.u32 p, a, 64;"s, "shr.u32 a, i, 3; setp.lt.u32 p, a, 1;"s,
        "add.u32 a, i, 8; shr.u32 a, a, 5; setp.lt.u32 p, a, 1;"s,
        "shr.u32 a, i, 6; mad.lo.u32 a, a, 8, i; setp.lt.u32 p, a, 96;"s,
        data + "setp.lt.u32 p, b, 1;", data + "mad.lo.u32 a, b, 32, i; setp.lt.u32 p, a, 64;"})
    EXPECT_TRUE(splits(test)) << test;
}

/// A chain that runs some stages three times.
class Residents : public testing::Test {
protected:
  static std::optional<ir::Recipe::Resident> resident_of(const std::vector<ir::Stage>& stages) {
    const auto all = ir::possible_residents({.rounds = {{{{.stages = stages}}, 3}}});
    return all.contains(0) ? std::optional(all.at(0)) : std::nullopt;
  }

  const std::string store = "st.global.u32 [at], 1;";
  const ir::Stage writer = stage(store), reader = stage("ld.global.u32 a, [at];");
};

TEST_F(Residents, NeedAStoreThatSurelyWritesThemWhole) {
  EXPECT_TRUE(resident_of({writer}));
  EXPECT_FALSE(resident_of({stage(store, open)}));
  for (const char* code : {"mad.wide.u32 x, i, 32, out; st.global.v4.u64 [x], {y, y, y, y};",
                           "mad.wide.u32 x, i, 2, out; st.global.u32 [x], 1;",
                           "ld.global.u32 a, [in]; setp.eq.u32 p, a, 0; @p st.global.u32 [at], 1;"})
    EXPECT_FALSE(resident_of({stage(code)})) << code;
}

TEST_F(Residents, NeedEveryOtherAccessToFit) {
  EXPECT_TRUE(resident_of({writer, reader}));
  for (const char* code :
       {"red.global.add.u32 [in], 1;", "membar.gl;", "ld.global.u64 x, [in]; ld.u32 a, [x];",
        "setp.eq.u32 p, i, 0; selp.b64 x, out, in, p; ld.global.u32 a, [x];",
        "ld.global.u64 x, [out];", "st.global.u32 [at+4], 1;",
        "ld.global.u32 a, [in]; mad.wide.u32 x, a, 4, out; ld.global.u32 a, [x];",
        "ld.global.u8 a, [out+-1]; ld.global.u8 a, [out+1026];", "ld.global.u8 a, [out+1024];"})
    EXPECT_FALSE(resident_of({writer, stage(code)})) << code;
  std::array others{reader, reader, reader};
  others[0].way.style = ir::Way::Style::verbatim;
  others[1].dropped.set(out_word);
  others[2].kept[out_word] = 0;
  for (const ir::Stage& other : others)
    EXPECT_FALSE(resident_of({writer, other}));
}

TEST_F(Residents, AreLoadedUnlessAllIsWrittenBeforeAnyIsRead) {
  EXPECT_TRUE(resident_of({writer, reader}).value().loaded.empty());
  EXPECT_FALSE(resident_of({reader, writer}).value().loaded.empty());
  EXPECT_FALSE(resident_of({writer, stage("ld.global.u32 a, [at+4];")}).value().loaded.empty());
  EXPECT_FALSE(resident_of({stage("ld.global.u32 a, [at];" + store)}).value().loaded.empty());
}

} // namespace
} // namespace reprise
