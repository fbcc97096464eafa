// All that decides the code of a joined kernel.
#pragma once

#include "ir/kernel/analyze/analysis.hpp"

#include <map>

namespace reprise::ir {

/// The work-items of a warp, for languages that Language::divides_groups.
constexpr size_t warp = 32;

/// Where a word of a command's arguments comes from in the joined kernel.
struct Source {
  /// A table is a row of data words, one for each turn of the stage's round.
  enum class Kind : uint8_t { unused, constant, data, table, pointer, local };

  Kind kind = Kind::unused;
  /// The constant, or an index among those of its kind.
  uint32_t value = 0;

  bool operator==(const Source&) const = default;
};

/// A CPU's driver runs a group's work-items along the first axis as vectors, and those that are
/// left over with other code.
struct Vectors {
  /// `lanes` is a power of two. One leaves none over.
  uint32_t group = 1, lanes = 1;
  /// It may leave out the work-items that a guard turns away, and count from the first of the rest.
  uint32_t first = 0, end = index_limit;

  bool operator==(const Vectors&) const = default;
};

/// How the driver takes a kernel's trees, in vectors and in the work-items that are left over.
struct Orders {
  Order usual, leftover;
  Vectors vectors;

  bool operator==(const Orders&) const = default;
};

/// How a stage's floating-point operations are written.
struct Way {
  enum class Style : uint8_t {
    /// Each floating-point operation is spelled out, and the driver may change none. PTX leaves it
    /// the multiplies that have no use but to be added.
    pinned,
    /// They keep their licence to be reordered and contracted, within the stage.
    relaxed,
    /// The same, and the analysis is not used to simplify anything.
    verbatim
  };

  /// What becomes of the terms of a sum that are too few for one more turn of the driver's loop.
  enum class Rest : uint8_t {
    one_by_one,
    /// They are added up in a vector of their own.
    last_vector,
    /// The loop's lanes are folded to four, which take them while there are that many.
    fours
  };

  Style style = Style::pinned;
  /// If not zero, its sums are taken as a CPU's driver takes them with vectors of so many bytes.
  uint32_t vector_bytes = 0;
  Rest rest = Rest::one_by_one;
  /// If set, its trees are taken in these. They are empty until a search has found them.
  std::optional<Orders> orders;

  bool operator==(const Way&) const = default;
};

/// One command's kernel.
struct Stage {
  std::shared_ptr<const Analysis> analysis;
  Way way;
  std::vector<Source> sources;
  /// What is loaded from these roots is mixed with data word `zero` where that matters, so that the
  /// driver cannot see how an earlier stage made it.
  WordSet fenced;
  uint32_t zero = 0;
  /// Whether that word is added to its ids too. Intel's CPU driver can get a 32-bit multiple of an
  /// id wrong, if it also meets the same id plus a constant as a 64-bit value.
  bool hides_ids = false;
  /// Roots whose stores are left out.
  WordSet dropped;
  /// Roots whose one element for each work-item stays in one of the phase's variables.
  std::map<uint16_t, uint32_t> kept;
  /// Whether it begins with a barrier of its group.
  bool waits = false;
  /// In a phase with several slots: the data word that has the local memory of each.
  uint32_t slot_size = 0;

  bool operator==(const Stage&) const = default;
};

/// Stages that each work-item runs one after another.
struct Phase {
  /// Without an offset. A stage with fewer work-items has the first ones. In a phase of several
  /// dimensions, a flat stage counts them row by row.
  Shape shape;
  bool needs_group = false;
  std::vector<Stage> stages;
  /// Whether a chain, whose group is then flat, takes it a row at a time.
  bool goes_by_rows = false;
  /// Whether its work-items are those of the joined kernel's launch.
  bool is_launch = false;
  /// Whether its range may change, and its stages' with it. `shape` then has no global size, and
  /// no local size either if it is the launch.
  bool is_open = false;
  /// If so, in a chain: the first of the three data words that have its global size.
  uint32_t sizes = 0;
  /// How many of its groups each of a chain's stands for at once.
  uint32_t slots = 1;
  /// Whether its groups are smaller than a warp, and each slot has the first lanes of one.
  bool has_warp_slots = false;
  /// The pointers to memory that nothing else in this phase reaches, or that it only reads. PTX
  /// forwards values through them, and SPIR-V holds their elements. Empty where neither is done.
  std::set<uint32_t> lone_pointers;

  /// Stands for a work-item's number, row by row, beside the axes of its ids.
  static constexpr uint32_t linear = 3;
  /// Axes, and what a work-item's id in each must be below.
  using Bounds = std::vector<std::pair<uint32_t, size_t>>;

  /// Whether the stage's one id is a work-item's number.
  [[nodiscard]] bool flattens(const Stage& stage) const {
    return stage.analysis->situation.shape.is_flat() && !shape.is_flat();
  }
  /// Which work-items run the stage.
  [[nodiscard]] Bounds bounds_of(const Stage& stage) const {
    const Situation& situation = stage.analysis->situation;
    const Shape::Sizes& own =
        stage.way.style == Way::Style::verbatim ? situation.shape.global : situation.running();
    Bounds bounds;
    if (flattens(stage) && own[0] < shape.items())
      bounds.emplace_back(linear, own[0]);
    // A phase that is open has no sizes, but a stage's limits hold there too.
    for (uint32_t axis = 0; axis < 3 && !flattens(stage); ++axis)
      if (own[axis] < std::max(shape.global[axis], situation.shape.global[axis]))
        bounds.emplace_back(axis, own[axis]);
    return bounds;
  }
  bool operator==(const Phase&) const = default;
};

struct Round {
  std::vector<Phase> phases;
  uint32_t repeats = 1;

  bool operator==(const Round&) const = default;
};

/// The kernel's parameters are its pointers, then its local memory, then any data words, as one
/// struct, and then the number of its counter if it has an epilogue.
struct Recipe {
  static constexpr const char* kernel_name = "reprise_joined";
  static constexpr uint32_t marks_of_site = 16;
  /// How many counters the program of a kernel with an epilogue has.
  static constexpr uint32_t counters = 4096;

  /// What a chain of one group touches through a pointer, and keeps in local memory until its end.
  struct Resident {
    /// Offsets from the pointer: all that is kept, what is loaded at the start, and what is stored
    /// at the end.
    Interval bytes, loaded, stored;
    /// They are moved in elements of this size.
    uint32_t size;
    /// Among the kernel's local memory.
    uint32_t local = 0;

    bool operator==(const Resident&) const = default;
  };

  struct Pointer {
    /// Whether no other reaches memory that is written through either.
    bool is_alone = false;
    /// For languages that Language::forwards_values: whether the kernel writes nothing of what it
    /// reaches.
    bool is_constant = false;
    /// For the same languages: set if the kernel works on a copy in local memory.
    std::optional<Resident> resident;

    bool operator==(const Pointer&) const = default;
  };

  /// A chain has groups of this size, with a barrier after each phase. Otherwise it is zeros, and
  /// there is one phase. If a phase of a chain is the launch, each group runs all of the one
  /// before it, and the launch's own work-items are the first of each group.
  Shape::Sizes chain_group{};
  /// More than one make a cluster.
  uint32_t chain_groups = 1;
  /// Whether a phase follows the launch. The groups count themselves off as they end, and the last
  /// runs it. That leaves the counter at zero. Launches that may overlap must not share one.
  bool has_epilogue = false;
  std::vector<Round> rounds;
  std::vector<Pointer> pointers;
  uint32_t locals = 0, data_words = 0;
  /// For a kernel that only finds out what a trial reaches. Its last parameter then points at
  /// `marks_of_site` bytes for nothing, and then for each site of each stage. A work-item that gets
  /// there sets one.
  bool marks_sites = false;
  /// For a *probe*, a kernel of one stage that tries orders out. Its last parameter then points at
  /// what words_of() gives.
  bool takes_orders = false;

  [[nodiscard]] bool is_chain() const { return chain_group[0] != 0; }
  /// Calls `visit` with each stage, once however often it runs.
  template <class Visit>
  void for_each_stage(Visit visit) const {
    for (const Round& round : rounds)
      for (const Phase& phase : round.phases)
        for (const Stage& stage : phase.stages)
          visit(stage);
  }
  [[nodiscard]] size_t phases() const {
    size_t count = 0;
    for (const Round& round : rounds)
      count += round.phases.size();
    return count;
  }
  [[nodiscard]] size_t instructions() const {
    size_t count = 0;
    for_each_stage([&](const Stage& stage) {
      for (const Block& block : stage.analysis->body->blocks)
        count += block.operations.size();
    });
    return count;
  }
  bool operator==(const Recipe&) const = default;
};

/// The four numbers of the vectors, and then two for each pairing of each order. A left value that
/// contracts is numbered from twice the most leaves.
inline std::vector<uint32_t> words_of(const Orders& orders) {
  const auto [group, lanes, first, end] = orders.vectors;
  std::vector<uint32_t> words{group, lanes, first, end};
  for (const Order* order : {&orders.usual, lanes > 1 ? &orders.leftover : &orders.usual})
    for (const auto [left, right, contracts] : *order)
      words.insert(words.end(), {left + (contracts ? 2 * uint32_t{Tree::max_leaves} : 0), right});
  return words;
}

} // namespace reprise::ir
