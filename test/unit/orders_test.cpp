// The search for a driver's order, with the host in the part of the driver.
#include "graph/compile/orders.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <random>

namespace reprise {
namespace {

/// A kernel that adds products, in rows of `width` work-items.
class OrderSearch : public testing::Test {
protected:
  static constexpr size_t items = 1200;

  void make_kernel(size_t leaves, size_t width) {
    auto code = std::make_shared<ir::Analysis>();
    ir::Tree& tree = code->trees.emplace_back(ir::Tree{1, {leaves, {2, false, true}}});
    for (size_t leaf = 1; leaf < leaves; ++leaf)
      tree.order.push_back(
          {static_cast<uint8_t>(leaf == 1 ? 0 : leaves + leaf - 2), static_cast<uint8_t>(leaf)});
    member.situation.shape = {2, {width, items / width, 1}};
    member.code = member.actual = code;
    factors.resize(2 * leaves * items);
    for (float& factor : factors)
      factor = std::uniform_real_distribution<float>(-2, 2)(random);
  }

  ir::Order random_order() {
    std::vector<uint8_t> open(leaves());
    std::iota(open.begin(), open.end(), 0);
    ir::Order order;
    while (open.size() > 1) {
      std::ranges::shuffle(open, random);
      const uint8_t left = open.back();
      open.pop_back();
      order.push_back({left, open.back(), left < leaves() && random() % 4 != 0});
      open.back() = leaves() + order.size() - 1;
    }
    return order;
  }

  [[nodiscard]] float result(const ir::Orders& orders, size_t item) const {
    const auto [group, lanes, first, end] = orders.vectors;
    const bool is_usual = item % member.shape().global[0] % group < size_t{group} / lanes * lanes;
    const float* const own = &factors[2 * leaves() * item];
    std::array<float, 2 * ir::Tree::max_leaves> values{};
    size_t count = 0;
    for (; count < leaves(); ++count)
      values[count] = own[2 * count] * own[2 * count + 1];
    for (const auto [left, right, contracts] : is_usual ? orders.usual : orders.leftover)
      values[count++] = contracts
                            ? std::fma(own[size_t{2} * left], own[2 * left + 1], values[right])
                            : values[left] + values[right];
    return values[count - 1];
  }

  [[nodiscard]] Probe probe_of(const ir::Orders& drivers) const {
    std::vector<float> expected;
    while (expected.size() < items)
      expected.push_back(result(drivers, expected.size()));
    return [this, expected](const ir::Orders& orders) {
      Misses misses;
      while (misses.size() < items)
        misses.push_back(result(orders, misses.size()) != expected[misses.size()]);
      return misses;
    };
  }

  void expect_found(const ir::Orders& drivers) const {
    const Probe probe = probe_of(drivers);
    const std::optional<ir::Orders> found = search_orders(member, probe);
    EXPECT_TRUE(found && probe(*found).none()) << leaves() << " leaves";
  }

  [[nodiscard]] size_t leaves() const { return member.code->trees[0].leaves.size(); }

  std::mt19937 random;
  Member member;
  std::vector<float> factors;
};

TEST_F(OrderSearch, FindsAnyOrderOfAFewTerms) {
  for (size_t leaves = 2; leaves <= 7; ++leaves)
    for (int turn = 0; turn < 3; ++turn) {
      make_kernel(leaves, 48);
      expect_found({random_order()});
    }
}

TEST_F(OrderSearch, FindsTheWorkItemsThatAreLeftOver) {
  for (const ir::Vectors& vectors : {ir::Vectors{60, 16}, {30, 16}, {20, 8}}) {
    make_kernel(4, 60);
    expect_found({random_order(), random_order(), vectors});
  }
}

TEST_F(OrderSearch, LeavesNoneOverInARangeThatATrialWouldShorten) {
  make_kernel(4, 48);
  const ir::Order pairs{{0, 1}, {2, 3}, {4, 5}};
  EXPECT_FALSE(search_orders(member, probe_of({pairs, member.code->trees[0].order, {24, 16}})));
}

TEST_F(OrderSearch, LeavesNoneOverInARangeThatUpdatesChange) {
  make_kernel(4, 60);
  auto open = std::make_shared<ir::Analysis>(*member.code);
  open->situation.is_open = true;
  member.code = open;
  const ir::Order pairs{{0, 1}, {2, 3}, {4, 5}};
  EXPECT_FALSE(search_orders(member, probe_of({pairs, open->trees[0].order, {60, 16}})));
}

TEST_F(OrderSearch, LeavesNoneOverAmongTheTurnsOfALoop) {
  make_kernel(4, 60);
  member.spread = 60;
  const ir::Order pairs{{0, 1}, {2, 3}, {4, 5}};
  EXPECT_FALSE(search_orders(member, probe_of({pairs, member.code->trees[0].order, {60, 16}})));
}

TEST_F(OrderSearch, GivesUpAfterALimitedNumberOfRuns) {
  make_kernel(ir::Tree::max_leaves, 48);
  size_t runs = 0;
  // Each guess seems a little better than the last.
  EXPECT_FALSE(
      search_orders(member, [&](const ir::Orders&) { return Misses(100000 - ++runs).set(); }));
  EXPECT_LT(runs, 5000U);
}

} // namespace
} // namespace reprise
