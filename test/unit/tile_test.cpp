#include "ir/effects/tile.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

namespace reprise {
namespace {

/// The work-items that touch each byte. Only the first three digits are used.
std::map<Wide, std::set<Wide>> owners_in(const Tile& tile) {
  std::map<Wide, std::set<Wide>> owners;
  for (Wide item = 0; item < tile.digits[0].count * tile.digits[1].count * tile.digits[2].count;
       ++item) {
    Wide start = 0, rest = item;
    for (const auto [stride, count] : tile.digits) {
      start += stride * (rest % count);
      rest /= count;
    }
    for (Wide turn = tile.steps.low; turn <= tile.steps.high; ++turn)
      for (Wide byte = tile.window.low; byte <= tile.window.high; ++byte)
        owners[start + turn * tile.step + byte].insert(item);
  }
  return owners;
}

bool share_a_byte(const Tile& one, const Tile& other) {
  const auto others = owners_in(other);
  return std::ranges::any_of(owners_in(one), [&](const auto& entry) {
    const auto found = others.find(entry.first);
    return found != others.end() && (entry.second.size() > 1 || entry.second != found->second);
  });
}

TEST(Tiles, AreApartOnlyIfNoTwoWorkItemsShareAByte) {
  std::mt19937 random;
  const auto among = [&](std::initializer_list<int> choices) {
    return choices.begin()[random() % choices.size()];
  };
  size_t apart = 0, shared = 0;
  for (int turn = 0; turn < 3000; ++turn) {
    std::array<Tile, 2> both;
    for (size_t index = 0; index < 3; ++index)
      both[0].digits[index] =
          both[1].digits[index] = {among({0, 2, -2, 8, 16, 24, -64, 128}), among({1, 2, 4})};
    for (Tile& tile : both) {
      const int start = among({0, 0, 1, 2, 8, -8, 16});
      tile.window = {start, start + among({0, 1, 1, 3})};
      tile.step = among({0, 2, 8, 8, -8, 32});
      tile.steps = {among({0, 0, 1}), among({1, 1, 3})};
    }
    const bool shares = share_a_byte(both[0], both[1]);
    const bool is_apart = keep_to_own_bytes(both[0], both[1]);
    ASSERT_FALSE(shares && is_apart) << "turn " << turn;
    // With one step, nothing is rounded up.
    ASSERT_TRUE(shares || is_apart || both[0].step != both[1].step) << "turn " << turn;
    apart += is_apart;
    shared += shares;
  }
  EXPECT_GT(std::min(apart, shared), 300U);
}

TEST(Tiles, WithTooManyChoicesAreInDoubt) {
  Tile one{{{{4, 1 << 20}}}, {0, 0}, 8, {0, 1 << 20}}, other = one;
  other.window = {1, 1};
  EXPECT_FALSE(keep_to_own_bytes(one, other));
}

} // namespace
} // namespace reprise
