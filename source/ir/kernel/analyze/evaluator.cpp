// The values of operations. accesses.cpp has those that touch memory.
#include "ir/kernel/analyze/evaluator.hpp"

#include "ir/kernel/vocabulary.hpp"

#include <spirv/unified1/OpenCL.std.h>

namespace reprise::ir {
namespace {

using namespace spv;
using Spread = Origin::Spread;

constexpr Interval any_index{0, index_limit - 1};

} // namespace

Evaluator::Evaluator(Analysis& analysis)
    : values(analysis.body->operations.size()), body_(*analysis.body),
      situation_(analysis.situation), effects_(analysis.effects), facts_(analysis.facts),
      quotients_(analysis.quotients), has_accessed_(values.size()) {
  facts_.resize(values.size());
  for (Atom axis = 0; axis < id_atoms; ++axis)
    atoms.add(situation_.is_open && axis < situation_.shape.dimensions
                  ? any_index
                  : Interval{0, Wide{situation_.running()[axis]} - 1});
}

State Evaluator::enter() {
  if (body_.parameters.size() + 1 != situation_.starts.size())
    refuse("has {} parameters, and its launch {} arguments", body_.parameters.size(),
           situation_.starts.size() - 1);
  State state;
  for (size_t index = 0; index < body_.parameters.size(); ++index)
    enter_parameter(index, state);
  return state;
}

/// Each argument is put into a variable. Unless it is a struct, it is then loaded from there.
void Evaluator::enter_parameter(size_t index, State& state) {
  Calculator calculator(atoms, state.known);
  const Id id = body_.parameters[index];
  const uint32_t object = max_words + id, first = situation_.starts[index],
                 end = situation_.starts[index + 1];
  const bool is_pointer = body_.type_of(id).code == OpTypePointer;
  const bool is_struct = is_pointer && body_.space_of(id) == StorageClassFunction;
  const uint64_t size = is_struct ? body_.pointee_of(id).size : body_.type_of(id).size;
  // In text, the two words of a local argument hold an offset of one.
  if (size == 0 || (size + 3) / 4 > end - first || ((size + 3) / 4 < end - first && !body_.text))
    refuse("has {} bytes in parameter {}, which its argument does not match", size, index);
  if (is_pointer && !is_struct && body_.space_of(id) != StorageClassCrossWorkgroup &&
      body_.space_of(id) != StorageClassWorkgroup)
    refuse("takes a pointer to constant memory");
  local_roots_[first] = is_pointer && body_.space_of(id) == StorageClassWorkgroup;
  effects_.needs_group |= local_roots_[first];

  for (uint32_t word = first; word < end; ++word) {
    const WordSet own = WordSet().set(word);
    Variables::Cell cell{4, Value::of(static_cast<int32_t>(situation_.words[word]), {own}), own};
    if (situation_.roots[word])
      cell = {8, {{}, {}, word}, own};
    else if (situation_.hidden[word])
      cell.value = calculator.unknown(Interval::of_bits(32), {own});
    const uint32_t offset = 4 * (word - first);
    word += situation_.roots[word];
    state.variables.store(object, offset, std::move(cell), effects_.used);
  }
  if (is_struct)
    return set(id, {{}, {}, object});
  set(id, state.variables.load(calculator, object, {0, size - 1}, size, effects_.used));
  state.variables.forget(object, {0, size - 1}, effects_.used);
}

Value Evaluator::get(Id id, const State& state) {
  Calculator calculator(atoms, state.known);
  if (values[id])
    return calculator.narrowed(*values[id]);
  if (const std::optional<int64_t> number = body_.number(id))
    return Value::of(*number);
  if (body_[id].code != OpVariable)
    return calculator.unknown(Interval::of_bits(body_.bits_of(id) ? body_.bits_of(id) : 64),
                              {{}, true});
  effects_.needs_group |= body_[id][0] == StorageClassWorkgroup;
  return {{}, {}, static_cast<uint32_t>(max_words + id)};
}

Value Evaluator::steer(Id id, const State& state) {
  Value value = get(id, state);
  effects_.steering |= value.origin.words;
  effects_.data_steers |= value.origin.is_data;
  return value;
}

void Evaluator::note_types(Id id, const WordSet& words) {
  const Op code = body_[id].code;
  if (body_.is_float(id) && code != OpConvertSToF && code != OpConvertUToF && code != OpExtInst)
    effects_.reals |= words;
  if ((code == OpLoad || code == OpFunctionParameter) && body_.type_of(id).size == 8)
    effects_.upper_halves |= words & words << 1;
}

void Evaluator::set(Id id, Value value) {
  const uint32_t bits = body_.bits_of(id);
  note_types(id, value.origin.words);
  // Floating-point numbers and vectors are not followed.
  if (bits == 0 || !Interval::of_bits(bits).holds(value.range) ||
      (value.is_pointer() && bits != 64)) {
    const Interval range = Interval::of_bits(bits ? bits : 64);
    value = {Form::of(atoms.add(range)), range, Value::no_object, {{}, true, value.origin.spread}};
  }
  record(id, value.is_constant() ? std::optional(value.constant()) : std::nullopt, value.origin);
  values[id] = std::move(value);
}

void Evaluator::record(Id id, std::optional<int64_t> constant, const Origin& origin) {
  if (rehearsals)
    return;
  Fact& fact = facts_[id];
  fact.constant = !fact.is_reached || fact.constant == constant ? constant : std::nullopt;
  fact.is_chosen_by_data |= origin.is_data && !body_[id].has_result;
  fact.varies |= origin.spread == Spread::by_item;
  fact.repeats = std::exchange(fact.is_reached, true);
  // The model of a kernel of text has a conversion before each access.
  effects_.work +=
      constant || (body_.text && body_[id].code == OpConvertUToPtr) ? 0 : weight * share_;
}

void Evaluator::run(Id id, State& state) {
  const Operation& operation = body_[id];
  if (operation.code == OpFAdd && !rehearsals && !later_turn)
    ++facts_[id].early_runs;
  else if (operation.code == OpFAdd && !rehearsals)
    facts_[id].later_runs =
        std::min<Wide>(state.known.range_of(atoms, *later_turn).count(), INT32_MAX);
  if (operation.code == OpStore)
    store(id, state);
  else if (operation.code == OpCopyMemory || operation.code == OpCopyMemorySized)
    copy(id, state);
  else if (operation.has_result)
    return set(id, compute(id, state));
  else if (operation.code != OpAssumeTrueKHR)
    obscure(id, state);
  else if (body_.text)
    effects_.may_fault |= steer(operation.id(0), state).origin.is_data;
  record(id, std::nullopt, {});
}

Value Evaluator::built_in(const Operation& operation, Calculator& calculator) {
  const Shape& shape = situation_.seen();
  const uint32_t variable = operation[0], axis = operation[1];
  const bool is_open = situation_.is_open && axis < shape.dimensions;
  const auto open = [&](const Interval& range, Spread spread) {
    const auto [entry, is_new] = open_built_ins_.try_emplace({variable, axis});
    return is_new ? entry->second = calculator.unknown(range, {{}, false, spread}) : entry->second;
  };
  const auto size = [&](size_t number) {
    return is_open ? open({1, any_index.high}, Spread::uniform)
                   : Value::of(static_cast<int64_t>(number));
  };
  const auto own_id = [&](Atom atom) {
    return atoms.range_of(atom).is_point()
               ? Value::of(0)
               : calculator.narrowed(
                     {Form::of(atom), any_index, Value::no_object, {{}, false, Spread::by_item}});
  };
  const Value id = !situation_.flat ? own_id(axis)
                   : axis == 0
                       ? calculator.add(64, own_id(0), own_id(1), situation_.shape.global[0])
                       : Value::of(0);
  switch (variable) {
  case BuiltInWorkDim:
    return Value::of(shape.dimensions);
  case BuiltInGlobalOffset:
    return Value::of(static_cast<int64_t>(shape.offset[axis]));
  case BuiltInGlobalInvocationId:
    return calculator.add(64, id, Value::of(static_cast<int64_t>(shape.offset[axis])));
  case BuiltInGlobalSize:
    effects_.sees_global_size = true;
    return size(shape.global[axis]);
  case BuiltInSubgroupSize:
  case BuiltInSubgroupMaxSize:
  case BuiltInNumSubgroups:
  case BuiltInSubgroupId:
  case BuiltInSubgroupLocalInvocationId:
    effects_.needs_group = effects_.uses_sub_groups = true;
    return open({0, 1 << 16}, Spread::by_item);
  default:
    break;
  }
  if (!shape.has_local())
    refuse("asks about its work-group, whose size the launch leaves to the driver; give it a local "
           "size");
  const Value local = Value::of(static_cast<int64_t>(shape.local[axis]));
  switch (variable) {
  case BuiltInWorkgroupSize:
  case BuiltInEnqueuedWorkgroupSize:
    return size(shape.local[axis]);
  case BuiltInNumWorkgroups:
    effects_.sees_global_size = true;
    return size(shape.global[axis] / shape.local[axis]);
  case BuiltInLocalInvocationId:
    return is_open ? open(any_index, Spread::by_item) : calculator.remainder(64, id, local, false);
  case BuiltInWorkgroupId: {
    Value group =
        is_open ? open(any_index, Spread::by_group) : calculator.divide(64, id, local, false);
    group.origin.spread = Spread::by_group;
    return group;
  }
  default:
    refuse("reads SPIR-V built-in variable {}, which the compiler does not know", variable);
  }
}

void Evaluator::note_gain(const Value& operand, const Value& other) {
  effects_.gains_from_constants |=
      operand.is_constant() && operand.origin.words.any() && !other.is_constant();
}

void Evaluator::note_collective(const Operation& operation) {
  effects_.needs_group = true;
  effects_.uses_sub_groups |= grammar_of(operation.code).role == Grammar::sub_group ||
                              body_.number(operation.id(0)) != ScopeWorkgroup;
}

Value Evaluator::obscure(Id id, State& state) {
  const Operation& operation = body_[id];
  Calculator calculator(atoms, state.known);
  Origin origin;
  for (const Operation::Operand& operand : operation.operands)
    if (operand.is_id) {
      const Value value = get(operand.word, state);
      origin = origin | value.origin;
      origin.is_data |= value.is_pointer();
    }
  const Grammar::Role role = grammar_of(operation.code).role;
  synchronizes_ |= role == Grammar::atomic || operation.code == OpMemoryBarrier;
  if (role == Grammar::collective || role == Grammar::sub_group) {
    note_collective(operation);
    if (!rehearsals && role == Grammar::collective) {
      constexpr double most_unrolled = 8000, partly_unrolled = 4;
      const bool is_short = weight * static_cast<double>(facts_.size()) <= most_unrolled;
      effects_.barriers += (is_short ? weight : std::min(weight, partly_unrolled)) *
                           (operation.code == OpControlBarrier ? 1 : 3);
    }
    const bool is_shared =
        !effects_.uses_sub_groups && (operation.id(1) || operation[1] == GroupOperationReduce);
    origin.spread = is_shared ? Spread::by_group : Spread::by_item;
  } else if (role == Grammar::atomic) {
    const Id pointer = operation.id(0);
    effects_.has_atomics = true;
    effects_.has_float_atomics |= operation.code == OpAtomicFAddEXT;
    touch(id, pointer, steer(pointer, state), body_.pointee_of(pointer).size, Use::both, state);
    origin = origin | Origin{{}, true, Spread::by_item};
  }
  const uint32_t bits = body_.bits_of(id);
  return calculator.unknown(Interval::of_bits(bits ? bits : 64), origin);
}

std::optional<Value> Evaluator::compare(const Operation& operation, const State& state) {
  Calculator calculator(atoms, state.known);
  const Value left = get(operation.id(0), state), right = get(operation.id(1), state);
  const Value yes = Value::of(1), no = Value::of(0);
  switch (operation.code) {
  case OpLogicalNot:
    return calculator.negation(left);
  case OpLogicalAnd:
    return calculator.select(1, left, right, no);
  case OpLogicalOr:
    return calculator.select(1, left, yes, right);
  case OpIEqual:
  case OpPtrEqual:
  case OpLogicalEqual:
    return calculator.equal(left, right);
  case OpINotEqual:
  case OpPtrNotEqual:
  case OpLogicalNotEqual:
    return calculator.negation(calculator.equal(left, right));
  case OpULessThan:
  case OpSLessThan:
    return calculator.less(left, right, operation.code == OpSLessThan);
  case OpUGreaterThan:
  case OpSGreaterThan:
    return calculator.less(right, left, operation.code == OpSGreaterThan);
  case OpUGreaterThanEqual:
  case OpSGreaterThanEqual:
    return calculator.negation(calculator.less(left, right, operation.code == OpSGreaterThanEqual));
  case OpULessThanEqual:
  case OpSLessThanEqual:
    return calculator.negation(calculator.less(right, left, operation.code == OpSLessThanEqual));
  default:
    return std::nullopt;
  }
}

Value Evaluator::call_library(Id id, State& state) {
  using namespace OpenCLLIB;
  const Operation& call = body_[id];
  Calculator calculator(atoms, state.known);
  const uint32_t bits = body_.bits_of(id), function = call[0];
  const auto argument = [&](size_t place) { return get(call.id(place + 1), state); };
  if (const std::optional<LibraryAccess> access = library_access(function)) {
    const Id pointer = call.id(access->pointer + 1);
    const Operation& vector = access->writes ? body_.type_of(call.id(1)) : body_[call.type];
    const uint64_t size =
        body_.pointee_of(pointer).size *
        (access->index && vector.code == OpTypeVector ? std::min(vector[1], 16U) : 1);
    Value address = steer(pointer, state);
    if (access->index)
      address = calculator.add(64, address, steer(call.id(*access->index + 1), state), size);
    const Value loaded =
        touch(id, pointer, address, size, access->writes ? Use::write : Use::read, state);
    Value result = obscure(id, state);
    result.origin = result.origin | loaded.origin;
    return result;
  }
  if (bits > 1 && function >= SMax && function <= UMin)
    return calculator.extreme(bits, argument(0), argument(1), function == SMax || function == SMin,
                              function == SMax || function == UMax);
  if (bits > 1 && (function == SClamp || function == UClamp))
    return calculator.extreme(
        bits, calculator.extreme(bits, argument(0), argument(1), function == SClamp, true),
        argument(2), function == SClamp, false);
  return obscure(id, state);
}

Value Evaluator::compute(Id id, State& state) {
  const Operation& operation = body_[id];
  Calculator calculator(atoms, state.known);
  const uint32_t bits = body_.bits_of(id);
  const auto operand = [&](size_t place) { return get(operation.id(place), state); };
  if (operation.code == OpLoad)
    return touch(id, operation.id(0), steer(operation.id(0), state), body_.type_of(id).size,
                 Use::read, state);
  if (operation.code == OpExtInst)
    return call_library(id, state);
  if (operation.code == OpBuiltIn)
    return calculator.convert(bits, built_in(operation, calculator), 64, false);
  if (operation.code == OpSelect && body_.bits_of(operation.id(0)) == 1) {
    // A choice between floating-point numbers moves no address.
    Value condition = operand(0);
    effects_.steering |= condition.origin.words;
    facts_[id].is_chosen_by_data |= condition.origin.is_data;
    return calculator.select(bits ? bits : 64, condition, operand(1), operand(2));
  }
  if (bits == 0 || body_.bits_of(operation.id(0)) == 0 ||
      operation.decoration(DecorationSaturatedConversion))
    return obscure(id, state);
  if (bits == 1) {
    const std::optional<Value> truth =
        operation.code == OpCopyObject || operation.code == OpExpectKHR ? operand(0)
                                                                        : compare(operation, state);
    return truth ? *truth : obscure(id, state);
  }

  switch (operation.code) {
  case OpCopyObject:
  case OpExpectKHR:
  case OpBitcast:
  case OpPtrCastToGeneric:
  case OpGenericCastToPtr:
  case OpConvertPtrToU:
  case OpConvertUToPtr:
  case OpUConvert:
  case OpSConvert:
    return calculator.convert(bits, operand(0), body_.bits_of(operation.id(0)),
                              operation.code == OpSConvert);
  case OpGenericCastToPtrExplicit:
    // A pointer into another kind of memory becomes null.
    return is_in(operand(0), operation[1]) ? operand(0) : obscure(id, state);
  case OpAccessChain:
  case OpInBoundsAccessChain:
  case OpPtrAccessChain:
  case OpInBoundsPtrAccessChain: {
    Value address = operand(0);
    for (const auto [index, offset, stride] : body_.steps_of(operation))
      address = stride ? calculator.add(64, address, get(index, state), stride)
                       : calculator.add(64, address, Value::of(static_cast<int64_t>(offset)));
    return address;
  }
  case OpIAdd:
  case OpISub:
    return calculator.add(bits, operand(0), operand(1), operation.code == OpIAdd ? 1 : -1);
  case OpSNegate:
  case OpNot:
    return calculator.add(bits, Value::of(operation.code == OpNot ? -1 : 0), operand(0), -1);
  case OpIMul:
    note_gain(operand(0), operand(1));
    note_gain(operand(1), operand(0));
    return calculator.multiply(bits, operand(0), operand(1));
  case OpUDiv:
  case OpSDiv:
  case OpUMod:
  case OpSRem: {
    const Value divisor = operand(1);
    effects_.steering |= divisor.origin.words;
    note_gain(divisor, operand(0));
    const bool is_signed = operation.code == OpSDiv || operation.code == OpSRem;
    return operation.code == OpUDiv || operation.code == OpSDiv
               ? calculator.divide(bits, operand(0), divisor, is_signed)
               : calculator.remainder(bits, operand(0), divisor, is_signed);
  }
  case OpShiftLeftLogical:
    return calculator.shift_left(bits, operand(0), operand(1));
  case OpShiftRightLogical:
  case OpShiftRightArithmetic:
    return calculator.shift_right(bits, operand(0), operand(1),
                                  operation.code == OpShiftRightArithmetic);
  case OpBitwiseAnd:
    return calculator.bitwise_and(bits, operand(0), operand(1));
  case OpBitwiseOr:
    return calculator.bitwise_or(bits, operand(0), operand(1));
  case OpBitwiseXor:
    return calculator.bitwise_xor(bits, operand(0), operand(1));
  default:
    return obscure(id, state);
  }
}

void Evaluator::note_share(const State& state) {
  const auto size = static_cast<int64_t>(situation_.shape.local[0]);
  if (!body_.text || situation_.is_open || size == 0)
    return;
  const Value own = Calculator(atoms, state.known)
                        .remainder(64, {Form::of(0), atoms.range_of(0)}, Value::of(size), false);
  // A warp takes as long for one thread as for all.
  const Wide count = std::max<Wide>(own.range.count(), body_.sub_group_size);
  share_ = std::min(static_cast<double>(count) / static_cast<double>(size), 1.0);
}

void Evaluator::finish() {
  effects_.may_wait = synchronizes_ && data_steers_loop;
  if (!effects_.goes_anywhere())
    effects_.movable = situation_.roots & ~unmovable_;
}

} // namespace reprise::ir
