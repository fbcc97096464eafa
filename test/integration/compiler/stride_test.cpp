// Loops over the range whose turns become work-items.
#include "joins.hpp"

namespace conformance {
namespace {

constexpr size_t length = 20 * few - 3;
constexpr const char* is_spread = "with a work-item for each turn of a loop";

class Strides : public JoinTest {
protected:
  void expect_own_loop(const char* name, const Argument& in) {
    start_over();
    add(name, {{few}, {64}}, {b, in, wide(length)});
    expect_optimized("");
    EXPECT_EQ(report().find(is_spread), std::string::npos) << report();
  }

  const Memory &a = words(21 * few), &b = words(21 * few);
};

TEST_P(Strides, ALoopFusesWithAKernelThatHasAWorkItemForEachElement) {
  add("each_element", {{few}, {64}}, {b, a, wide(length)});
  add("mix_in", {{length}}, {a, b, 1});
  expect_optimized("0-1 fused", is_spread);
}

TEST_P(Strides, ALoopStaysIfItsKernelSeesMoreThanItsCounter) {
  for (const char* name :
       {"each_with_id", "each_with_next", "each_with_total", "each_until_odd", "each_after_a_store",
        "each_other", "each_from_the_middle", "each_256th"}) {
    SCOPED_TRACE(name);
    expect_own_loop(name, a);
  }
}

TEST_P(Strides, ALoopStaysIfATurnWritesWhatTheLastHasRead) {
  expect_own_loop("each_element", b.at(4 * few));
}

TEST_P(Strides, AnUpdateThatMakesTheTurnsDependGivesTheLoopBack) {
  add("each_element", {{few}, {64}}, {b, b, wide(length)});
  expect_optimized("0 specialized", is_spread);
  set(0, 1, b.at(4 * few));
  expect_joins("");
}

TEST_P(Strides, AnUpdateOfTheRangeGivesTheLoopBack) {
  add("each_element", {{few}, {64}}, {b, a, wide(length)});
  expect_optimized("0 specialized", is_spread);
  resize(0, {{2 * few}, {64}});
  expect_joins("");
}

ON_EACH_DEVICE(Strides);

} // namespace
} // namespace conformance
