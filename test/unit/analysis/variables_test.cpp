// What the analysis remembers of a work-item's own memory.
#include "ir/effects/variables.hpp"

#include <gtest/gtest.h>

namespace reprise {
namespace {

/// Bytes 4 to 7 of object 0 hold word 3 of the arguments.
class OwnMemory : public testing::Test {
protected:
  OwnMemory() { memory.store(0, 4, {4, Value::of(0x04030201), WordSet().set(3)}, used); }

  Value load(const Interval& bytes, uint32_t size, uint32_t object = 0) {
    return memory.load(calculator, object, bytes, size, used);
  }
  std::optional<int64_t> constant(const Interval& bytes, uint32_t size, uint32_t object = 0) {
    const Value value = load(bytes, size, object);
    return value.is_constant() ? std::optional(value.constant()) : std::nullopt;
  }

  Atoms atoms;
  Knowledge known;
  Calculator calculator{atoms, known};
  Variables memory;
  WordSet used;
};

TEST_F(OwnMemory, GivesOnlyBytesThatItHasAtAPlaceThatIsKnown) {
  EXPECT_EQ(constant({4, 7}, 4), 0x04030201);
  EXPECT_TRUE(used[3]);
  EXPECT_EQ(constant({4, 5}, 2), 0x0201);
  EXPECT_EQ(constant({6, 9}, 4), std::nullopt);
  EXPECT_EQ(constant({4, 11}, 4), std::nullopt);
  EXPECT_FALSE(load({4, 5}, 2).origin.is_data);
  EXPECT_TRUE(load({6, 9}, 4).origin.is_data);
}

TEST_F(OwnMemory, KnowsNoPartOfAPointerOrOfAnUnknown) {
  memory.store(0, 8, {8, {{}, {}, 0}}, used);
  memory.store(0, 16, {4, calculator.unknown({0, 9}, {})}, used);
  EXPECT_TRUE(load({8, 11}, 4).origin.is_data);
  EXPECT_EQ(constant({16, 17}, 2), std::nullopt);
}

TEST_F(OwnMemory, ForgetsWhatIsWrittenOverButNotInItsCopies) {
  const Variables before = memory;
  memory.store(0, 4, {1, Value::of(9)}, used);
  EXPECT_EQ(constant({4, 7}, 4), std::nullopt);
  memory = before;
  EXPECT_EQ(constant({4, 7}, 4), 0x04030201);
}

TEST_F(OwnMemory, CopiesOnlyWholeValues) {
  memory.store(1, 0, {1, Value::of(9)}, used);
  memory.copy({1, 0}, {0, 4}, 2, used);
  EXPECT_EQ(constant({0, 0}, 1, 1), std::nullopt);
}

TEST_F(OwnMemory, IsAllUsedAndForgottenByAWriteThatMayGoAnywhere) {
  memory.expose(true, used);
  EXPECT_TRUE(used[3]);
  EXPECT_EQ(constant({4, 7}, 4), std::nullopt);
}

TEST_F(OwnMemory, ForgetsAValueThatHasAnotherSizeOnAnotherPath) {
  Variables other;
  other.store(0, 4, {2, Value::of(1)}, used);
  memory.merge(other, used, [](uint32_t, Value&, const Value&) { return true; });
  EXPECT_TRUE(used[3]);
  EXPECT_EQ(constant({4, 7}, 4), std::nullopt);
}

} // namespace
} // namespace reprise
