// Dependencies between commands, and the passes over them. Each pass is a pure function that
// takes time linear in vertices and edges.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace reprise {

using Vertex = uint32_t;

/// A graph whose edges point only at earlier vertices, so index order is an execution order.
class Dag {
public:
  [[nodiscard]] Vertex size() const { return static_cast<Vertex>(ends_.size()); }
  /// The vertices that `vertex` waits for.
  std::span<const Vertex> operator[](Vertex vertex) const {
    const size_t begin = vertex ? ends_[vertex - 1] : 0;
    return {edges_.data() + begin, ends_[vertex] - begin};
  }

  void add(std::span<const Vertex> after) {
    truncate(size());
    edges_.insert(edges_.end(), after.begin(), after.end());
    ends_.push_back(edges_.size());
  }
  void shrink_to_fit() {
    ends_.shrink_to_fit();
    edges_.shrink_to_fit();
  }
  /// Keeps the first `count` vertices.
  void truncate(Vertex count) {
    ends_.resize(count);
    edges_.resize(count ? ends_.back() : 0);
  }

private:
  std::vector<size_t> ends_;
  std::vector<Vertex> edges_;
};

/// Drops duplicate edges, and the implied ones that a linear scan can find. Any graph with one
/// possible order becomes a plain chain.
Dag reduce_edges(const Dag& dag);

struct Spliced {
  Dag dag;
  /// The old index of each vertex that is left.
  std::vector<Vertex> kept;
};

/// Removes idle vertices and keeps the order that they imposed. One that joins several edges for
/// a successor stays, because removing it could square the number of edges.
Spliced splice_idle(const Dag& dag, const std::vector<bool>& idle);

/// Makes one vertex of each run of neighbours. `starts` holds the first vertex of every run,
/// ascending from 0. The result may have duplicate edges.
Dag merge_runs(const Dag& dag, std::span<const Vertex> starts);

/// For each vertex, whether it starts a stage: it and all later vertices follow all earlier ones,
/// of which there are some. `dag` has no duplicate edges.
std::vector<bool> find_stages(const Dag& dag);

/// Proves in constant time that one vertex precedes another, for the shapes that programs usually
/// have. It never claims too much.
class QuickOrder {
public:
  explicit QuickOrder(const Dag& dag);
  [[nodiscard]] bool proves(Vertex earlier, Vertex later) const;

private:
  const Dag& dag_;
  /// For each vertex: one below which all are its ancestors, and the start of a path to it. No
  /// vertex is on two such paths.
  std::vector<Vertex> prefix_, path_;
};

struct Lanes {
  uint32_t count = 0;
  std::vector<uint8_t> of_vertex;
  /// The edges that order within a lane does not already imply.
  Dag crossings;
};

/// Spreads vertices over at most `limit` in-order lanes. A chain takes one, with no crossings.
Lanes assign_lanes(const Dag& dag, uint32_t limit);

} // namespace reprise
