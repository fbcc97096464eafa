#include "ir/spirv/write/builder.hpp"

#include "ir/effects/effects.hpp"

namespace reprise::spirv {
namespace {

using namespace spv;

void append(Words& to, Op code, std::initializer_list<Word> ids, const Words& operands = {}) {
  const size_t start = to.size();
  to.push_back(code);
  std::ranges::copy_if(ids, std::back_inserter(to), [](Word id) { return id != 0; });
  to.insert(to.end(), operands.begin(), operands.end());
  to[start] |= (to.size() - start) << WordCountShift;
}

Words text(std::string_view letters, Words before = {}, const Words& after = {}) {
  const size_t start = before.size();
  before.resize(start + letters.size() / 4 + 1);
  std::memcpy(&before[start], letters.data(), letters.size());
  before.insert(before.end(), after.begin(), after.end());
  return before;
}

} // namespace

Builder::Builder() {
  needs_.capabilities = {CapabilityAddresses, CapabilityKernel, CapabilityInt64};
}

void Builder::decorate(Word id, Decoration kind, std::optional<Word> value) {
  append(decorations_, OpDecorate, {id}, value ? Words{kind, *value} : Words{kind});
}

Word Builder::declare(Op code, Word type, const Words& operands, bool is_packed) {
  Words key{code, type, is_packed};
  key.insert(key.end(), operands.begin(), operands.end());
  Word& id = declared_[key];
  if (!id) {
    append(globals_, code, {type, id = fresh()}, operands);
    if (is_packed)
      decorate(id, DecorationCPacked);
  }
  return id;
}

Word Builder::integer(uint32_t bits) {
  if (bits < 32)
    needs_.capabilities.insert(bits == 8 ? CapabilityInt8 : CapabilityInt16);
  return declare(OpTypeInt, 0, {bits, 0});
}

Word Builder::number(uint64_t value, uint32_t bits) {
  if (bits == 1)
    return declare(value ? OpConstantTrue : OpConstantFalse, truth(), {});
  const auto low = static_cast<Word>(value & UINT64_MAX >> (64 - bits));
  return declare(OpConstant, integer(bits),
                 bits == 64 ? Words{low, static_cast<Word>(value >> 32)} : Words{low});
}

Word Builder::variable(Word pointer_type, const Words& operands) {
  const Word id = fresh();
  append(operands[0] == StorageClassFunction ? variables_ : globals_, OpVariable,
         {pointer_type, id}, operands);
  // From version 1.4 on, an entry point lists more than its inputs.
  if (operands[0] == StorageClassInput ||
      (operands[0] != StorageClassFunction && needs_.version >= 0x10400))
    interface_.push_back(id);
  return id;
}

Word Builder::parameter(Word type) {
  const Word id = fresh();
  append(parameters_, OpFunctionParameter, {type, id});
  parameter_types_.push_back(type);
  return id;
}

void Builder::emit(Op code, Word type, Word result, const Words& operands) {
  append(code_, code, {type, result}, operands);
}

Word Builder::value(Op code, Word type, const Words& operands) {
  const Word id = fresh();
  emit(code, type, id, operands);
  return id;
}

Word Builder::add_multiple(Word left, int64_t factor, Word right) {
  if (factor == 0 || !right)
    return left;
  const Word product = factor == 1 ? right : index(OpIMul, right, number(factor));
  return left ? index(OpIAdd, left, product) : product;
}

void Builder::assume_index(Word id) {
  if (needs_.capabilities.contains(CapabilityExpectAssumeKHR))
    effect(OpAssumeTrueKHR, {value(OpULessThan, truth(), {id, number(index_limit)})});
}

Word Builder::built_in(BuiltIn variable, uint32_t axis) {
  const bool is_vector = variable < BuiltInSubgroupSize;
  const Word type = is_vector ? declare(OpTypeVector, 0, {integer(64), 3}) : integer(32);
  Word& id = built_ins_[variable];
  if (!id) {
    id = this->variable(pointer(StorageClassInput, type), {StorageClassInput});
    decorate(id, DecorationBuiltIn, variable);
    decorate(id, DecorationConstant);
  }
  const Word loaded = value(OpLoad, type, {id});
  return is_vector ? value(OpCompositeExtract, integer(64), {loaded, axis})
                   : value(OpUConvert, integer(64), {loaded});
}

void Builder::start_block(Word label) {
  emit(OpLabel, 0, block_ = label, {});
}

Words Builder::finish(std::string_view name) && {
  const Word nothing = declare(OpTypeVoid, 0, {});
  parameter_types_.insert(parameter_types_.begin(), nothing);
  const Word signature = declare(OpTypeFunction, 0, parameter_types_);
  Words all{MagicNumber, needs_.version, 0, bound_, 0};
  const auto add = [&](const Words& part) { all.insert(all.end(), part.begin(), part.end()); };
  for (const Word capability : needs_.capabilities)
    append(all, OpCapability, {}, {capability});
  for (const std::string& extension : needs_.extensions)
    append(all, OpExtension, {}, text(extension));
  append(all, OpExtInstImport, {library_}, text("OpenCL.std"));
  append(all, OpMemoryModel, {}, {AddressingModelPhysical64, MemoryModelOpenCL});
  append(all, OpEntryPoint, {}, text(name, {ExecutionModelKernel, function_}, interface_));
  for (const Words& mode : modes_)
    append(all, OpExecutionMode, {function_}, mode);
  if (needs_.source.size() == 2)
    append(all, OpSource, {}, needs_.source);
  add(decorations_);
  add(globals_);
  append(all, OpFunction, {nothing, function_}, {FunctionControlMaskNone, signature});
  add(parameters_);
  append(all, OpLabel, {first_block_});
  add(variables_);
  add(code_);
  append(all, OpReturn, {});
  append(all, OpFunctionEnd, {});
  return all;
}

} // namespace reprise::spirv
