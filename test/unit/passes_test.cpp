// Each pass is checked against plain reachability, on seeded random graphs.
#include "base/dag/dag.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bitset>
#include <numeric>
#include <random>

namespace reprise {
namespace {

constexpr Vertex most_vertices = 200;
using Set = std::bitset<most_vertices>;
using Lists = std::vector<std::vector<Vertex>>;

Dag dag_of(const Lists& lists) {
  Dag dag;
  for (const auto& after : lists)
    dag.add(after);
  return dag;
}

Lists lists_of(const Dag& dag) {
  Lists lists;
  for (Vertex vertex = 0; vertex < dag.size(); ++vertex)
    lists.emplace_back(dag[vertex].begin(), dag[vertex].end());
  return lists;
}

std::vector<Set> ancestors_in(const Dag& dag) {
  std::vector<Set> ancestors(dag.size());
  for (Vertex vertex = 0; vertex < dag.size(); ++vertex)
    for (const Vertex parent : dag[vertex])
      (ancestors[vertex] |= ancestors[parent]).set(parent);
  return ancestors;
}

/// Edges may repeat, and may reach past the window that reduce_edges looks at.
Dag random_dag(std::mt19937& random) {
  Lists lists(1 + random() % most_vertices);
  const Vertex reach = 1 + random() % most_vertices;
  for (Vertex vertex = 1; vertex < lists.size(); ++vertex)
    for (unsigned count = random() % 5; count > 0; --count)
      lists[vertex].push_back(vertex - 1 - random() % std::min(reach, vertex));
  return dag_of(lists);
}

class RandomDag : public testing::TestWithParam<unsigned> {
protected:
  std::mt19937 random{GetParam()};
  Dag dag = random_dag(random);
};
INSTANTIATE_TEST_SUITE_P(Seeds, RandomDag, testing::Range(0U, 50U));

TEST_P(RandomDag, ReducingKeepsTheOrderAndLeavesNoDuplicate) {
  const Dag reduced = reduce_edges(dag);
  EXPECT_EQ(ancestors_in(reduced), ancestors_in(dag));
  for (auto& after : lists_of(reduced)) {
    std::ranges::sort(after);
    EXPECT_EQ(std::ranges::adjacent_find(after), after.end());
  }
}

TEST_P(RandomDag, AGraphWithOneOrderReducesToAChain) {
  Lists lists = lists_of(dag), chain(lists.size());
  for (Vertex vertex = 1; vertex < lists.size(); ++vertex) {
    lists[vertex].push_back(vertex - 1);
    chain[vertex] = {vertex - 1};
  }
  EXPECT_EQ(lists_of(reduce_edges(dag_of(lists))), chain);
}

TEST_P(RandomDag, AStageStartsExactlyWhereAllThatFollowsWaitsForAllBefore) {
  // Short and dense, or few would have a stage.
  for (int round = 0; round < 40; ++round) {
    Lists lists(1 + random() % 12);
    for (Vertex vertex = 0; vertex < lists.size(); ++vertex)
      for (Vertex parent = 0; parent < vertex; ++parent)
        if (random() % 3 != 0)
          lists[vertex].push_back(parent);
    const std::vector<Set> ancestors = ancestors_in(dag_of(lists));
    std::vector<bool> expected(lists.size());
    Set before;
    for (Vertex cut = 1; cut < lists.size(); ++cut) {
      before.set(cut - 1);
      expected[cut] = std::all_of(ancestors.begin() + cut, ancestors.end(),
                                  [&](const Set& each) { return (each & before) == before; });
    }
    EXPECT_EQ(find_stages(dag_of(lists)), expected);
  }
}

TEST_P(RandomDag, SplicingKeepsAllWorkAndExactlyItsOrder) {
  std::vector<bool> idle;
  for (Vertex vertex = 0; vertex < dag.size(); ++vertex)
    idle.push_back(random() % 2);
  const Spliced spliced = splice_idle(dag, idle);
  EXPECT_EQ(std::ranges::count_if(spliced.kept, [&](Vertex old) { return !idle[old]; }),
            std::count(idle.begin(), idle.end(), false));
  const auto before = ancestors_in(dag), after = ancestors_in(spliced.dag);
  for (Vertex late = 0; late < spliced.dag.size(); ++late)
    for (Vertex early = 0; early < late; ++early)
      ASSERT_EQ(after[late][early], before[spliced.kept[late]][spliced.kept[early]]);
}

TEST_P(RandomDag, LanesAndCrossingsImplyEveryEdge) {
  for (const uint32_t limit : {1, 2, 4}) {
    const Lanes lanes = assign_lanes(dag, limit);
    ASSERT_LE(lanes.count, limit);
    Lists imposed = lists_of(lanes.crossings);
    std::vector<std::vector<Vertex>> members(lanes.count);
    for (Vertex vertex = 0; vertex < dag.size(); ++vertex) {
      auto& lane = members.at(lanes.of_vertex[vertex]);
      if (!lane.empty())
        imposed[vertex].push_back(lane.back());
      lane.push_back(vertex);
    }
    const auto ancestors = ancestors_in(dag_of(imposed));
    for (Vertex vertex = 0; vertex < dag.size(); ++vertex)
      for (const Vertex parent : dag[vertex])
        ASSERT_TRUE(ancestors[vertex][parent]) << parent << " -> " << vertex;
  }
}

TEST(Splice, RemovesAnIdleLinkAndKeepsAnIdleJoin) {
  const Spliced spliced = splice_idle(dag_of({{}, {0}, {}, {1, 2}, {3}, {3}, {5}}),
                                      {false, true, false, true, false, false, true});
  EXPECT_EQ(spliced.kept, (std::vector<Vertex>{0, 2, 3, 4, 5}));
  EXPECT_EQ(lists_of(spliced.dag), (Lists{{}, {}, {0, 1}, {2}, {2}}));
}

TEST(MergeRuns, KeepsOnlyTheEdgesBetweenRuns) {
  const std::vector<Vertex> starts{0, 2, 3};
  EXPECT_EQ(lists_of(merge_runs(dag_of({{}, {0}, {}, {1}, {2, 3}}), starts)),
            (Lists{{}, {}, {0, 1}}));
}

TEST(Lanes, AChainTakesOneAndADiamondTwo) {
  const Lanes chain = assign_lanes(dag_of({{}, {0}, {1}}), 4);
  EXPECT_EQ(chain.count, 1U);
  EXPECT_EQ(lists_of(chain.crossings), Lists(3));
  const Lanes diamond = assign_lanes(dag_of({{}, {0}, {0}, {1, 2}}), 4);
  EXPECT_EQ(diamond.count, 2U);
  EXPECT_EQ(lists_of(diamond.crossings), (Lists{{}, {}, {0}, {2}}));
}

} // namespace
} // namespace reprise
