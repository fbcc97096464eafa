#pragma once

#include "ir/kernel/body.hpp"
#include "ir/spirv/instruction.hpp"

#include <map>

namespace reprise::spirv {

using namespace ir;

/// An id of the module that is being written, or a literal.
using Word = uint32_t;
using Words = std::vector<Word>;

/// Writes a module with one kernel. Equal types and constants get one id.
class Builder {
public:
  Builder();

  Word fresh() { return bound_++; }
  void require(const Needs& needs) { needs_.add(needs); }
  void decorate(Word id, spv::Decoration kind, std::optional<Word> value = {});
  void add_mode(const Words& mode) { modes_.push_back(mode); }

  /// A type, or with a type a constant.
  Word declare(spv::Op code, Word type, const Words& operands, bool is_packed = false);
  Word integer(uint32_t bits);
  Word truth() { return declare(spv::OpTypeBool, 0, {}); }
  Word pointer(spv::StorageClass space, Word pointee) {
    return declare(spv::OpTypePointer, 0, {space, pointee});
  }
  Word array(Word element, uint64_t length) {
    return declare(spv::OpTypeArray, 0, {element, number(length)});
  }
  /// One bit makes a truth value.
  Word number(uint64_t value, uint32_t bits = 64);
  /// `operands` are its storage class and any initializer.
  Word variable(Word pointer_type, const Words& operands);
  Word parameter(Word type);

  void emit(spv::Op code, Word type, Word result, const Words& operands);
  Word value(spv::Op code, Word type, const Words& operands);
  void effect(spv::Op code, const Words& operands) { emit(code, 0, 0, operands); }
  /// Of two 64-bit integers.
  Word index(spv::Op code, Word left, Word right) {
    return value(code, integer(64), {left, right});
  }
  /// `left + factor * right`, which does not overflow. Either id may be none, for zero.
  Word add_multiple(Word left, int64_t factor, Word right);
  /// Tells the driver that an id is below 2^31, if the module may. With a closer bound, it would
  /// turn sums of ids into bitwise ors, and no longer see that neighbours touch neighbouring
  /// elements.
  void assume_index(Word id);
  /// As a 64-bit integer.
  Word built_in(spv::BuiltIn variable, uint32_t axis);
  void start_block(Word label);
  [[nodiscard]] Word block() const { return block_; }
  [[nodiscard]] Word library() const { return library_; }

  Words finish(std::string_view name) &&;

private:
  Word bound_ = 1;
  Word library_ = fresh(), function_ = fresh(), first_block_ = fresh(), block_ = first_block_;
  Needs needs_;
  std::map<Words, Word> declared_;
  std::map<spv::BuiltIn, Word> built_ins_;
  std::vector<Words> modes_;
  Words interface_, parameter_types_;
  Words decorations_, globals_, parameters_, variables_, code_;
};

} // namespace reprise::spirv
