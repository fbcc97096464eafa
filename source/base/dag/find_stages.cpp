#include "base/dag/dag.hpp"

#include <algorithm>

namespace reprise {

/// Cut the graph before a vertex. A stage starts there if each sink of the first part has an edge
/// to each source of the second, which counting tells. A vertex or an edge counts for a run of
/// cuts, so only the ends of that run are noted.
std::vector<bool> find_stages(const Dag& dag) {
  struct Counts {
    int64_t sinks = 0, sources = 0, edges = 0;
  };
  std::vector<Counts> changes(dag.size() + 1);
  // Zero is free: vertex 0 is no child.
  std::vector<Vertex> first_child(dag.size(), 0);
  for (Vertex vertex = 0; vertex < dag.size(); ++vertex) {
    const Vertex source_from = dag[vertex].empty() ? 0 : std::ranges::max(dag[vertex]) + 1;
    ++changes[source_from].sources;
    --changes[vertex + 1].sources;
    ++changes[vertex + 1].sinks;
    for (const Vertex parent : dag[vertex]) {
      Vertex& sink_until = first_child[parent];
      if (sink_until == 0) {
        sink_until = vertex;
        --changes[vertex + 1].sinks;
      }
      if (source_from <= sink_until) {
        ++changes[source_from].edges;
        --changes[sink_until + 1].edges;
      }
    }
  }
  std::vector<bool> starts(dag.size());
  Counts at_cut;
  for (Vertex vertex = 0; vertex < dag.size(); ++vertex) {
    at_cut.sinks += changes[vertex].sinks;
    at_cut.sources += changes[vertex].sources;
    at_cut.edges += changes[vertex].edges;
    starts[vertex] = vertex != 0 && at_cut.edges == at_cut.sinks * at_cut.sources;
  }
  return starts;
}

} // namespace reprise
