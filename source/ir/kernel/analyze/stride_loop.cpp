#include "ir/kernel/analyze/analysis.hpp"

#include <span>
#include <utility>

namespace reprise::ir {
namespace {

using namespace spv;

/// The first is the kernel, and the second its first outer loop.
constexpr uint32_t loop = 1;

/// Whether the launch's ids and sizes lead only to the counter, whose next value leads only back to
/// it and to `tests`, and nothing is written outside the loop.
bool sees_launch_only_through(const Body& body, Id counter, Id next, std::array<Id, 2> tests) {
  std::vector<bool> is_of_launch(body.operations.size());
  for (uint32_t index = 0; index < body.blocks.size(); ++index)
    for (const Id id : body.blocks[index].operations) {
      const Operation& operation = body[id];
      if (id == counter || id == next || id == tests[0] || id == tests[1] ||
          operation.code == OpAssumeTrueKHR)
        continue;
      is_of_launch[id] =
          operation.code == OpBuiltIn ||
          std::ranges::any_of(operation.operands, [&](const Operation::Operand& each) {
            return each.is_id && (is_of_launch[each.word] || each.word == next);
          });
      const bool only_computes = operation.code == OpBuiltIn || operation.code == OpCopyObject ||
                                 operation.code == OpCompositeConstruct ||
                                 operation.code == OpOpaque ||
                                 (operation.code >= OpConvertFToU && operation.code <= OpNot);
      const bool is_harmless =
          only_computes || operation.code == OpLoad ||
          (operation.code >= OpAccessChain && operation.code <= OpInBoundsPtrAccessChain) ||
          operation.code == OpBranch || operation.code == OpReturn;
      if (is_of_launch[id] ? !only_computes : !is_harmless && !body.is_in(index, loop))
        return false;
    }
  // A phi of an inner loop comes before the value that it takes from the turn before.
  for (const Block& block : body.blocks)
    for (const Id id : block.operations)
      for (const Operation::Operand& each : body[id].operands)
        if (body[id].code == OpPhi && id != counter && each.is_id && is_of_launch[each.word])
          return false;
  return true;
}

std::optional<int64_t> constant_of(const Analysis& analysis, Id id) {
  return (*analysis.body)[id].is_global ? analysis.body->number(id) : analysis.facts[id].constant;
}

/// If a block takes that way just when `value` is below a constant: the constant.
std::optional<int64_t> bound_at(const Analysis& analysis, const Block& block, size_t way,
                                Id value) {
  const Body& body = *analysis.body;
  const Operation& branch = body[block.operations.back()];
  if (branch.code != OpBranchConditional)
    return std::nullopt;
  const Operation& test = body[branch.id(0)];
  const auto is = [&](Op one, Op other) { return test.code == one || test.code == other; };
  const bool is_first =
      way == 0 ? is(OpULessThan, OpSLessThan) : is(OpUGreaterThanEqual, OpSGreaterThanEqual);
  const bool is_second =
      way == 0 ? is(OpUGreaterThan, OpSGreaterThan) : is(OpULessThanEqual, OpSLessThanEqual);
  const Id tested = test.id(is_second);
  const bool is_value =
      tested == value || ((body[tested].code == OpSConvert || body[tested].code == OpUConvert) &&
                          body.bits_of(tested) >= 32 && body[tested].id(0) == value);
  return (is_first || is_second) && is_value ? constant_of(analysis, test.id(is_first))
                                             : std::nullopt;
}

/// For a loop whose test is at its end: the branch that makes the same test before the first turn.
Id guard_of(const Analysis& analysis, Id start, int64_t bound) {
  const Body& body = *analysis.body;
  for (uint32_t index = body.loops[loop].blocks[0];;) {
    const auto leads_here = [index](const Block& each) {
      return std::ranges::count(each.successors, index) != 0;
    };
    const auto before = std::span(body.blocks).first(index);
    const auto from = std::ranges::find_if(before, leads_here);
    if (std::ranges::count_if(before, leads_here) != 1)
      return 0;
    if (from->successors.size() > 1)
      return from->successors[0] != from->successors[1] &&
                     bound_at(analysis, *from, from->successors[0] != index, start) == bound
                 ? from->operations.back()
                 : 0;
    index = from - before.begin();
  }
}

} // namespace

std::optional<size_t> stride_loop_bound(const Analysis& analysis) {
  const Body& body = *analysis.body;
  const Situation& situation = analysis.situation;
  if (body.loops.size() <= loop || !body.variables.empty() || situation.is_open ||
      !situation.shape.is_flat() || analysis.effects.needs_group || analysis.effects.has_atomics)
    return std::nullopt;
  const uint32_t first = body.loops[loop].blocks[0];
  const Block& header = body.blocks[first];
  const Id counter = header.operations[0];
  if (body[counter].code != OpPhi || body[counter].operands.size() != 4 ||
      body[header.operations[1]].code == OpPhi || !analysis.facts[counter].starts_as_id ||
      body.bits_of(counter) < 32)
    return std::nullopt;
  // The one block with a way out, and its other way.
  const Block* last = nullptr;
  size_t way = 0;
  for (uint32_t index = 0; index < body.blocks.size(); ++index)
    for (size_t each = 0; each < body.blocks[index].successors.size(); ++each)
      if (body.is_in(index, loop) && !body.is_in(body.blocks[index].successors[each], loop)) {
        if (std::exchange(last, &body.blocks[index]))
          return std::nullopt;
        way = each == 0;
      }
  if (!last || last->successors.size() != 2)
    return std::nullopt;

  // A header that makes the test runs once more than the rest.
  const bool tests_last = last->successors[way] == first;
  if (!tests_last && (last != &header || std::ranges::any_of(header.operations, [&](Id id) {
                        return body[id].code == OpStore || body[id].code == OpExtInst ||
                               body[id].code == OpCopyMemory || body[id].code == OpCopyMemorySized;
                      })))
    return std::nullopt;
  for (const size_t place : {0, 2}) {
    const Id next = body[counter].id(place);
    const Operation& add = body[next];
    const std::optional<int64_t> bound =
        bound_at(analysis, *last, way, tests_last ? next : counter);
    if (add.code != OpIAdd || (add.id(0) != counter && add.id(1) != counter) ||
        constant_of(analysis, add.id(add.id(0) == counter)) !=
            static_cast<int64_t>(situation.shape.global[0]) ||
        !bound || *bound <= 0 || *bound >= static_cast<int64_t>(index_limit / 4))
      continue;
    const Id guard = tests_last ? guard_of(analysis, body[counter].id(2 - place), *bound) : 0;
    if ((guard || !tests_last) &&
        sees_launch_only_through(body, counter, next,
                                 {guard, tests_last ? last->operations.back() : 0}))
      return *bound;
  }
  return std::nullopt;
}

} // namespace reprise::ir
