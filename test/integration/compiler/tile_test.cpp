// Work-items that own several elements of their group's tile.
#include "joins.hpp"

namespace conformance {
namespace {

class Tiles : public JoinTest {
protected:
  const Range range{{many}, {64}};
  const Memory &a = words(4 * many + 512), &b = words(4 * many + 512), &c = words(4 * many + 512);
};

TEST_P(Tiles, FuseWhereEachWorkItemKeepsToItsOwn) {
  add("tile_in_turns", range, {b, a, 256, 4});
  add("tile_in_turns", range, {c, b, 256, 4});
  add("tile_of_two", range, {a, c, 256, 192});
  expect_optimized("0-2 fused");
}

TEST_P(Tiles, DoNotFuseWithAnotherWorkItemsElement) {
  add("tile_in_turns", range, {b, a, 256, 4});
  add("tile_of_two", range, {c, b, 256, 65});
  optimize();
  EXPECT_EQ(joins().find("fused"), std::string::npos);
  expect_joins(joins(), shares);
}

TEST_P(Tiles, DoNotFuseWithTheNextGroupsElement) {
  add("tile_of_two", range, {b, a, 256, 64});
  add("tile_in_turns", range, {c, b.at(4 * 64), 256, 4});
  optimize();
  EXPECT_EQ(joins().find("fused"), std::string::npos);
  expect_joins(joins(), shares);
}

TEST_P(Tiles, DoNotFuseWithTilesOfAnotherSize) {
  add("tile_of_two", range, {b, a, 256, 64});
  add("tile_of_two", range, {c, b, 128, 64});
  optimize();
  EXPECT_EQ(joins().find("fused"), std::string::npos);
  expect_joins(joins(), shares);
}

TEST_P(Tiles, AnUpdateThatShiftsOneUndoesTheFusion) {
  add("tile_of_two", range, {b, a, 256, 64});
  add("tile_of_two", range, {c, b, 256, 64});
  expect_optimized("0-1 fused");
  set(1, 1, b.at(4));
  expect_joins("");
}

TEST_P(Tiles, GroupsOfTwoDimensionsFuse) {
  add("groups_in_a_row", {{512, 256}, {16, 4}}, {b, a});
  add("groups_in_a_row", {{512, 256}, {16, 4}}, {c, b});
  expect_optimized("0-1 fused");
}

TEST_P(Tiles, ACastToGlobalMemoryKeepsAGlobalPointer) {
  add("cast_to_global", range, {b, a, Local{256}, 0});
  add("cast_to_global", range, {c, b, Local{256}, 0});
  expect_optimized("0-1 fused");
}

TEST_P(Tiles, ACastToGlobalMemoryLosesALocalPointer) {
  add("cast_to_global", range, {b, a, Local{256}, 0});
  add("cast_to_global", range, {c, b, Local{256}, 1});
  optimize();
  EXPECT_EQ(joins().find("fused"), std::string::npos);
  expect_joins(joins());
}

ON_EACH_DEVICE(Tiles);

} // namespace
} // namespace conformance
