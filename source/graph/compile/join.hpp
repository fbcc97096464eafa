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

/// A design with its kernel, which has been built and found right.
struct Join {
  Design design;
  Layout layout;
  /// Joins of the same code share it.
  std::shared_ptr<const Ref<Kernel>> kernel;
  Arguments arguments;
  /// What blind_spots() gave for the arguments that it was tried with.
  std::vector<Wide> blind_spots;
  /// When it was last found to fit the recording.
  Moment checked;

  [[nodiscard]] Launch launch() const { return {kernel->get(), &arguments, layout.range}; }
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
