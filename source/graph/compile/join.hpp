#pragma once

#include "graph/compile/budget.hpp"
#include "graph/passes/design.hpp"

namespace reprise {

/// Counts of what can undo a join.
struct Moment {
  /// Of commands that updates have changed, of frees, and of changes to virtual memory.
  uint64_t updates = 0, frees = 0, mappings = 0;

  bool operator==(const Moment&) const = default;
};

/// Joins of the same code share it.
struct JoinedKernel {
  Ref<Kernel> kernel;
  /// How many have asked for a counter of its program. None is given out twice, since a launch may
  /// outlast its join.
  mutable std::atomic<uint64_t> askers{0};

  /// Gives a launch with an epilogue a counter of its own, or else false if none is left.
  [[nodiscard]] bool serve(Layout& layout) const {
    const uint64_t number = layout.recipe.has_epilogue ? askers++ : 0;
    layout.counter = number;
    return number < ir::Recipe::counters;
  }
};

/// A design with its kernel, which has been built and found right.
struct Join {
  Design design;
  Layout layout;
  std::shared_ptr<const JoinedKernel> kernel;
  Arguments arguments;
  /// What blind_spots() gave for the arguments that it was tried with.
  std::vector<Wide> blind_spots;
  /// When it was last found to fit the recording.
  Moment checked;

  [[nodiscard]] Launch launch() const { return {kernel->kernel.get(), &arguments, layout.range}; }
  void write_arguments() {
    layout.write_arguments(arguments, design, [](const Root& root) { return root.operand.start; });
  }
};

struct Compilation {
  /// Ascending.
  std::vector<Join> joins;
  /// History::failures and History::verdict, for the commands that trials have blamed.
  std::map<Vertex, std::pair<uint8_t, const char*>> lessons;
  /// For each design that the driver refused, by its first command: what it said.
  std::map<Vertex, std::string> refusals;
  /// Whether every design has had its turn.
  bool is_complete = false;
};

/// Designs, builds and tries as many of a survey's joins as `allowance` lets it. It throws nothing.
Compilation compile(Survey survey, Allowance& allowance) noexcept;

} // namespace reprise
