// PTX lets ptxas fuse a `mul` with an `add` or `sub` if they carry no rounding mode. This always
// does, if such sums are the product's only uses. `div.full` and `div.approx` count as a product
// with the reciprocal, and a sum of two products takes its first.
//
// Like ptxas, this first folds the branches on constants and leaves dead code out, and then looks
// through moves and negations. ptxas 13.0 stays within a basic block, but PTX does not promise
// that.
#include "ptx/decoder.hpp"
#include "ptx/operations.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace sim::ptx {
namespace {

using Index = uint32_t;
using Indices = std::vector<Index>;

/// Stands for the instruction that wrote a slot's first value.
constexpr Index entry = UINT32_MAX;

bool is_product(const Instruction& instruction) {
  return instruction.role == Role::product || instruction.role == Role::quotient;
}

bool is_sum(const Instruction& instruction) {
  return instruction.role == Role::sum || instruction.role == Role::difference;
}

bool passes_on(const Instruction& instruction) {
  return instruction.role >= Role::move && instruction.role <= Role::pair;
}

class Contractor {
public:
  explicit Contractor(Function& function)
      : function_(function), code_(function.code), writers_(function.initial_registers.size()),
        predecessors_(code_.size()), visits_(code_.size()), inputs_(code_.size()),
        users_(code_.size()), is_live_(code_.size()) {}

  void run() {
    find_flow();
    fold_branches();
    find_uses();
    std::vector<std::pair<Index, Instruction>> fused;
    for (Index at = 0; at < code_.size(); ++at)
      for (size_t side = 0; side < 2 && is_live_[at] && is_sum(code_[at]); ++side)
        if (const auto term = term_of(at, side); term && is_only_added(term->product)) {
          fused.emplace_back(at, fuse(code_[at], side, *term));
          break;
        }
    for (const auto& [at, instruction] : fused)
      code_[at] = instruction;
  }

private:
  /// A value that is a product, or a half of one.
  struct Term {
    Index product;
    bool is_negated = false, is_high_half = false;
    bool operator==(const Term&) const = default;
  };

  void find_flow() {
    for (Index at = 0; at < code_.size(); ++at) {
      const Instruction& instruction = code_[at];
      writers_[instruction.destination].push_back(at);
      if (instruction.op == Op::warp)
        writers_[instruction.immediate].push_back(at);
      if (instruction.op == Op::branch)
        predecessors_[instruction.immediate].push_back(at);
      for (int64_t more = 2; instruction.op == Op::skip && more <= instruction.immediate; ++more)
        predecessors_[at + more].push_back(at);
      if (instruction.op != Op::ret && instruction.op != Op::exit && instruction.op != Op::trap)
        predecessors_[at + 1].push_back(at);
    }
  }

  /// The instructions whose value of `slot` can get to `reader`.
  Indices definitions(Index reader, Slot slot) {
    const Indices& all = writers_[slot];
    if (all.empty())
      return {entry};
    if (all.size() == 1 && all[0] < reader)
      return all;
    Indices found, pending{reader};
    for (++visit_; !pending.empty();) {
      const Index at = pending.back();
      pending.pop_back();
      if (at == 0)
        found.push_back(entry);
      for (const Index before : predecessors_[at])
        if (std::exchange(visits_[before], visit_) != visit_)
          (std::ranges::binary_search(all, before) ? found : pending).push_back(before);
    }
    return found;
  }

  /// Whether a branch's predicate is that constant.
  bool is_always(Index branch, bool value) {
    return std::ranges::all_of(definitions(branch, code_[branch].sources[0]), [&](Index each) {
      const Slot slot = code_[each == entry ? branch : each].sources[0];
      return (each == entry || code_[each].role == Role::move) && writers_[slot].empty() &&
             (function_.initial_registers[slot] % 2 == 1) == value;
    });
  }

  [[nodiscard]] bool is_reached(Index at) const { return at == 0 || !predecessors_[at].empty(); }

  void fold_branches() {
    for (Index at = 0; at + 1 < code_.size(); ++at) {
      const Instruction& instruction = code_[at];
      const bool branches = instruction.op == Op::branch;
      const bool jumps_if = instruction.variant != 0;
      const auto cut = [&](Indices& edges) {
        if (const auto edge = std::ranges::find(edges, at); edge != edges.end())
          edges.erase(edge);
      };
      if (!is_reached(at) || (branches && is_always(at, jumps_if)))
        cut(predecessors_[at + 1]);
      if (branches && (!is_reached(at) || is_always(at, !jumps_if)))
        cut(predecessors_[instruction.immediate]);
    }
  }

  void find_uses() {
    Indices pending;
    for (Index at = 0; at < code_.size(); ++at)
      if (is_reached(at) && code_[at].op != Op::compute && code_[at].op != Op::compute_rounded)
        pending.push_back(at);
    while (!pending.empty()) {
      const Index at = pending.back();
      pending.pop_back();
      if (is_live_[at])
        continue;
      is_live_[at] = true;
      for (size_t place = 0; place < code_[at].sources.size(); ++place) {
        const Indices found = definitions(at, code_[at].sources[place]);
        inputs_[at][place] = found.size() == 1 ? found[0] : entry;
        for (const Index each : found)
          if (each != entry) {
            users_[each].emplace_back(at, place);
            pending.push_back(each);
          }
      }
    }
  }

  [[nodiscard]] std::optional<Term> result_of(Index at) const {
    const Instruction& instruction = code_[at];
    if (is_product(instruction))
      return Term{at};
    std::optional<Term> term = passes_on(instruction) ? source_of(at, 0) : std::nullopt;
    if (!term || instruction.role == Role::move)
      return term;
    const uint8_t bits = code_[term->product].type.bits;
    if (bits != instruction.type.bits || term->is_high_half != (instruction.role == Role::pair))
      return std::nullopt;
    (instruction.role == Role::negation ? term->is_negated : term->is_high_half) ^= true;
    return instruction.role != Role::pair || term == source_of(at, 1) ? term : std::nullopt;
  }

  [[nodiscard]] std::optional<Term> source_of(Index at, size_t place) const {
    return inputs_[at][place] == entry ? std::nullopt : result_of(inputs_[at][place]);
  }

  /// The product on one side of a sum, if one instruction could do both.
  [[nodiscard]] std::optional<Term> term_of(Index at, size_t side) const {
    const std::optional<Term> term = source_of(at, side);
    if (!term || term->is_high_half)
      return std::nullopt;
    const Instruction &sum = code_[at], &product = code_[term->product];
    const bool fits = sum.type.bits == product.type.bits && !product.saturate &&
                      sum.flush_subnormals == product.flush_subnormals;
    return fits ? term : std::nullopt;
  }

  [[nodiscard]] bool is_only_added(Index value) const {
    return std::ranges::all_of(users_[value], [this](const auto& use) {
      const auto [at, place] = use;
      return is_sum(code_[at]) ? term_of(at, place) && inputs_[at][0] != inputs_[at][1]
                               : passes_on(code_[at]) && result_of(at) && is_only_added(at);
    });
  }

  /// The factors' own registers may have changed by the time of the sum.
  Instruction fuse(Instruction sum, size_t side, const Term& term) {
    Instruction& product = code_[term.product];
    std::vector<uint64_t>& slots = function_.initial_registers;
    if (std::exchange(product.op, Op::keep_factors) != Op::keep_factors) {
      product.immediate = std::ssize(slots);
      slots.resize(slots.size() + 2);
    }
    const bool subtracts = sum.role == Role::difference;
    const auto factor = static_cast<Slot>(product.immediate);
    sum.sources = {factor, factor + 1, sum.sources[1 - side]};
    sum.variant = (term.is_negated != (subtracts && side == 1) ? negates_product : 0) |
                  (subtracts && side == 0 ? negates_term : 0) |
                  (product.role == Role::quotient ? divides : 0);
    sum.compute = multiply_and_add;
    return sum;
  }

  Function& function_;
  std::vector<Instruction>& code_;
  /// By slot, in order.
  std::vector<Indices> writers_;
  // The rest go by instruction.
  std::vector<Indices> predecessors_;
  std::vector<uint32_t> visits_;
  uint32_t visit_ = 0;
  /// For each source, the one instruction that can have written it, or else `entry`.
  std::vector<std::array<Index, 4>> inputs_;
  /// The live instructions that may read its result, and as which source.
  std::vector<std::vector<std::pair<Index, size_t>>> users_;
  std::vector<bool> is_live_;
};

} // namespace

void contract(Function& function) {
  if (std::ranges::any_of(function.code, is_product) && std::ranges::any_of(function.code, is_sum))
    Contractor(function).run();
}

} // namespace sim::ptx
