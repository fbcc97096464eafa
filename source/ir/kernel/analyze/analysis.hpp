#pragma once

#include "ir/effects/values.hpp"
#include "ir/kernel/body.hpp"

#include <memory>

namespace reprise::ir {

/// What is true of an operation each time that it runs, in any work-item.
struct Fact {
  bool is_reached = false, repeats = false;
  /// How often a work-item runs it, before the later turns of its loop and in them. It is an
  /// estimate.
  uint32_t early_runs = 0, later_runs = 0;
  /// Whether it may differ between the work-items of a group.
  bool varies = false;
  /// For a branch of a kernel of text: whether the work-items of one sub-group may part there.
  bool parts_sub_group = false;
  /// For a phi of a loop: whether it starts as the first id, counted from zero.
  bool starts_as_id = false;
  /// For a branch or a select: whether data decides it.
  bool is_chosen_by_data = false;
  /// Its result; for a branch, the one successor that it takes.
  std::optional<int64_t> constant;
  /// For a load or a store.
  uint16_t root = Access::anywhere;
  /// Its distance from there, if that is made of the ids and of the analysis's quotients alone.
  std::optional<Form> address;
  /// For an add or a subtraction: a multiply that the driver will fuse with it.
  Id contracts = 0;
};

/// A loop in which a lone work-item adds floating-point terms up, in an order that the driver may
/// change.
struct Sum {
  Id phi, add, start;
  /// What is added. If the add contracts, that is a product.
  Id term;
  uint32_t count, loop;
  /// The labels of the loop's one way out.
  Id last_block, next_block;
};

/// Adds or multiplies two values of a tree. Its leaves are numbered first, and then its pairings.
struct Pairing {
  uint8_t left, right;
  /// Whether the left one is a product that is added before it is rounded.
  bool contracts = false;

  bool operator==(const Pairing&) const = default;
};
/// The pairings of one tree, or of each in turn.
using Order = std::vector<Pairing>;

/// A sum or a product of several scalars, which the driver may take in any order.
struct Tree {
  static constexpr size_t max_leaves = 32;
  struct Leaf {
    Id value;
    bool is_negated, may_contract;
  };

  Id root;
  std::vector<Leaf> leaves;
  /// As the kernel has it.
  Order order;
};

/// A place that random data may never get to, and whose floating-point results a trial must see:
/// an operation, or one side of a select.
struct Site {
  Id operation;
  std::optional<bool> side;
};

struct Analysis {
  std::shared_ptr<const Body> body;
  Situation situation;
  Effects effects;
  /// By id.
  std::vector<Fact> facts;
  /// Those that addresses have. Each is the same for a whole row of work-items.
  std::map<Atom, Atoms::Division> quotients;
  std::vector<Sum> sums;
  /// Only for SPIR-V whose arithmetic is loose. Their roots ascend.
  std::vector<Tree> trees;
  std::vector<Site> sites;
};

/// Follows a kernel for all work-items at once. Its steps are limited to a multiple of the kernel's
/// size, and it refuses one that needs more.
Analysis analyze(std::shared_ptr<const Body> body, const Situation& situation);

/// For a kernel that is one loop `for (i = id; i < n; i += global size)`, and sees its launch in no
/// other way: gives n. With that many work-items it does the same, if its turns do not depend on
/// each other through memory.
std::optional<size_t> stride_loop_bound(const Analysis& analysis);

/// For a load or a store whose address is made of the ids alone: what it touches in each work-item.
std::optional<Access> exact_access(const Analysis& analysis, Id id);

// The last steps of analyze(), which look at the facts alone.
void classify_arithmetic(Analysis& analysis);
void check_barriers(Analysis& analysis);
/// Whether all work-items of a sub-group agree on a truth value.
bool is_same_in_sub_group(const Value& truth, const Atoms& atoms, const Analysis& analysis);

} // namespace reprise::ir
