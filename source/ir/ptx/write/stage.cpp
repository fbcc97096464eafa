// A kernel's own instructions, with new names, and with other sources for what it sees of its
// launch.
#include "ir/ptx/write/stage.hpp"

#include "ir/ptx/vocabulary.hpp"
#include "ir/ptx/write/division.hpp"

namespace reprise::ptx {
namespace {

using Kind = Operand::Kind;
using Role = Statement::Role;
using Style = ir::Way::Style;

class StageWriter {
public:
  StageWriter(Surroundings& around, Cells& cells, const ir::Stage& stage,
              const ir::Frame::Place& place)
      : around_(around), code_(around.code), frame_(around.frame), cells_(cells), stage_(stage),
        place_(place), listing_(Listing::of(*stage.analysis->body)),
        starts_(stage.analysis->situation.starts), registers_(listing_.registers.size()) {
    can_contract_ = std::ranges::any_of(listing_.statements,
                                        [this](const Statement& each) { return is_free(each); });
  }

  void write() {
    while (labels_.size() <= listing_.labels)
      labels_.push_back(code_.label());
    for (const Variable& variable : listing_.memory)
      names_.push_back(
          variable.space == Space::local || variable.is_in_memory ? code_.memory(variable) : "");
    for (uint32_t index = 0; index < listing_.arguments; ++index)
      if (listing_.memory[index].is_in_memory)
        for (uint32_t word = 0; 4 * word < listing_.memory[index].size; ++word)
          code_.line("st.local.b32 [{}+{}], {}", names_[index], 4 * word,
                     word_at(starts_[index] + word));
    if (listing_.local_memory)
      find_shared_memory();
    for (const Statement& statement : listing_.statements)
      write_guarded(statement);
    code_.place(labels_.back());
  }

private:
  [[nodiscard]] const ir::Fact& fact(ir::Id id) const {
    static const ir::Fact nothing;
    return stage_.way.style == Style::verbatim ? nothing : stage_.analysis->facts[id];
  }
  /// Whether it is written with no rounding mode.
  [[nodiscard]] bool is_free(const Statement& statement) const {
    return statement.lacks_rounding() &&
           (stage_.way.style == Style::pinned ? statement.will_contract : statement.may_contract);
  }

  // Operands

  [[nodiscard]] const std::string* pointer_at(size_t word) const {
    const auto [kind, index] = stage_.sources[word];
    return kind == ir::Source::Kind::pointer ? &around_.pointers[index] : nullptr;
  }

  /// A register with a word of the arguments.
  std::string word_at(size_t word) {
    if (const std::string* pointer = pointer_at(word))
      return code_.value(32, "cvt.u32.u64", *pointer);
    if (const std::string* pointer = word ? pointer_at(word - 1) : nullptr)
      return code_.value(32, "cvt.u32.u64", code_.value(64, "shr.u64", *pointer, 32));
    return held(frame_.word_of(stage_.sources[word]));
  }
  std::string held(const ir::Frame::Number& number) {
    return number.name.empty() ? code_.value(32, "mov.b32", number.value) : number.name;
  }

  void find_shared_memory() {
    const auto [kind, index] = stage_.sources[starts_[listing_.arguments]];
    ir::Frame::Number start{0, around_.locals[index]};
    if (place_.phase.slots > 1)
      start = frame_.compute(
          start, '+',
          frame_.compute(place_.slot, '*', {0, frame_.write_datum(stage_.slot_size, {})}));
    shared_ = {start.name, code_.value(64, "cvt.u64.u32", start.name)};
  }

  std::string special(const Operand& operand) {
    const auto which = Special(operand.index);
    if (which == Special::lane)
      return "%laneid";
    return held(which == Special::id
                    ? ir::Frame::id_of(0, stage_, place_)
                    : frame_.answer(ir::Frame::Query(which), operand.number, stage_, place_));
  }

  /// An address in shared memory counts from the stage's own.
  std::string address_of(const Operand& operand, uint32_t bits) {
    const Variable& variable = listing_.memory[operand.index];
    if (variable.space == Space::shared)
      return code_.value(bits, fmt::format("mov.b{}", bits), variable.place + operand.number);
    std::string start = names_[operand.index];
    if (variable.space == Space::global)
      if (const std::string* pointer = pointer_at(
              starts_[listing_.arguments + listing_.local_memory.has_value() + variable.place]))
        start = code_.value(64, "cvta.to.global.u64", *pointer);
    const std::string whole = code_.value(
        64, "add.s64", code_.value(64, "mov.u64", start.empty() ? "0" : start), operand.number);
    return bits == 64 ? whole : code_.value(bits, fmt::format("cvt.u{}.u64", bits), whole);
  }

  /// `bits` are those of the instruction's type.
  std::string text_of(const Operand& operand, uint32_t bits = 64) {
    switch (operand.kind) {
    case Kind::sink:
      break;
    case Kind::reg:
      if (registers_[operand.index].empty())
        registers_[operand.index] = code_.reg(bits_of(operand));
      return fmt::format("{}{}", operand.is_negated ? "!" : "", registers_[operand.index]);
    case Kind::number:
      return operand.text.empty() ? std::to_string(operand.number) : operand.text;
    case Kind::special:
      return bits == 16 ? code_.value(16, "cvt.u16.u32", special(operand)) : special(operand);
    case Kind::variable:
      return address_of(operand, bits == 32 ? 32 : 64);
    case Kind::label:
      return labels_[operand.index];
    }
    return "_";
  }
  [[nodiscard]] uint32_t bits_of(const Operand& operand) const {
    return operand.is_register() ? listing_.registers[operand.index].bits : 64;
  }

  std::string text_of(const Statement& statement, const Field& field) {
    std::vector<std::string> parts;
    for (const Operand& operand : field.operands)
      parts.push_back(
          text_of(operand, field.form == Field::Form::address ? 64 : statement.last_type.bits));
    if (field.form != Field::Form::address)
      return field.form == Field::Form::vector ? fmt::format("{{{}}}", fmt::join(parts, ", "))
                                               : fmt::format("{}", fmt::join(parts, "|"));
    if (const bool is_wide = bits_of(field.operands[0]) == 64; statement.space == Space::shared)
      parts[0] = code_.value(is_wide ? 64 : 32, is_wide ? "add.s64" : "add.s32", parts[0],
                             shared_[is_wide]);
    return fmt::format("[{}+{}]", parts[0], field.offset);
  }

  /// Mixes a register with a zero that ptxas cannot see.
  void hide(const std::string& result, const std::string& value, uint32_t bits) {
    const std::string zero = frame_.write_datum(stage_.zero, {});
    if (bits >= 16)
      code_.line("xor.b{} {}, {}, {}", bits, result, value,
                 bits == 32 ? zero : code_.value(bits, fmt::format("cvt.u{}.u32", bits), zero));
  }

  // Statements

  /// `.nc` promises that nothing writes there while the kernel runs.
  [[nodiscard]] bool may_be_stale(const Statement& statement) const {
    const uint16_t root = fact(statement.operation).root;
    return root != Access::anywhere && pointer_at(root) &&
           frame_.recipe().pointers[stage_.sources[root].value].is_constant;
  }

  void write_as_it_is(const Statement& statement) {
    std::string instruction =
        statement.opcode + (statement.lacks_rounding() && !is_free(statement) ? ".rn" : "");
    for (const std::string& word : statement.qualifiers)
      if (word != ".nc" || may_be_stale(statement))
        instruction += word;
    std::vector<std::string> fields;
    for (const Field& field : statement.fields) {
      std::string text = text_of(statement, field);
      if (const uint32_t bits = bits_of(field.operands[0]);
          statement.unknown_fields >> fields.size() & 1 && field.form == Field::Form::plain &&
          bits >= 16) {
        const std::string value = std::exchange(text, code_.reg(bits));
        hide(text, value, bits);
      }
      fields.push_back(std::move(text));
    }
    if (statement.role == Role::barrier)
      fields[statement.has_result] = barrier_of(frame_, place_);
    // A mask may name lanes that the kernel's own block lacks. Here they exist, and never come.
    if (statement.role == Role::exchange && place_.phase.has_warp_slots)
      fields.back() = code_.value(32, "and.b32", fields.back(), lanes_of(place_.phase));
    code_.line("{} {}", instruction, fmt::join(fields, ", "));
  }

  /// A block's barriers count whole warps, so a group within one waits and votes as a warp does.
  void write_barrier(const Statement& statement) {
    if (!place_.phase.has_warp_slots)
      return write_as_it_is(statement);
    frame_.write_group_barrier(place_);
    if (!statement.has_result)
      return;
    const std::string result = text_of(statement, statement.fields[0]),
                      vote = text_of(statement, statement.fields[2]);
    const uint32_t lanes = lanes_of(place_.phase);
    if (statement.has(".popc"))
      code_.line("popc.b32 {}, {}", result, code_.value(32, "vote.sync.ballot.b32", vote, lanes));
    else
      code_.line("vote.sync.{}.pred {}, {}, {}", statement.has(".and") ? "all" : "any", result,
                 vote, lanes);
  }

  /// Goes to shared memory for an array that the chain keeps there.
  void write_access(const Statement& statement) {
    const uint16_t root = fact(statement.operation).root;
    const std::string* pointer = root == Access::anywhere ? nullptr : pointer_at(root);
    const auto resident =
        pointer ? frame_.recipe().pointers[stage_.sources[root].value].resident : std::nullopt;
    if (!resident)
      return write_as_it_is(statement);
    const std::string base = statement.space == Space::global
                                 ? code_.value(64, "cvta.to.global.u64", *pointer)
                                 : *pointer;
    const std::string distance = code_.value(
        64, "add.s64", code_.value(64, "sub.s64", text_of(statement.address().operands[0]), base),
        statement.address().offset - static_cast<int64_t>(resident->bytes.low));
    const std::string address = code_.value(32, "add.u32", around_.locals[resident->local],
                                            code_.value(32, "cvt.u32.u64", distance));
    std::string instruction = statement.opcode + ".shared";
    for (const std::string& word : statement.qualifiers)
      if (among(word, {".v2", ".v4", ".v8"}) || Type::of(word).bits != 0)
        instruction += word;
    const std::string values = text_of(statement, statement.values());
    statement.has_result ? code_.line("{} {}, [{}]", instruction, values, address)
                         : code_.line("{} [{}], {}", instruction, address, values);
  }

  std::vector<Element> elements_of(const Statement& statement) {
    const Type type = statement.last_type;
    std::vector<Element> elements;
    for (const Operand& operand : statement.values().operands)
      if (const uint32_t bits = std::max(type.bits, 16U); operand.kind == Kind::number)
        elements.push_back(
            {code_.value(bits, fmt::format("mov.{}{}", type.is_real() ? 'f' : 'b', bits),
                         text_of(operand)),
             bits});
      else
        elements.push_back({operand.is_register() ? text_of(operand) : "", bits_of(operand)});
    return elements;
  }

  void write_argument(const Statement& statement) {
    const Type type = statement.last_type;
    size_t byte = 4 * starts_[statement.address().operands[0].index] + statement.address().offset;
    for (const Element& element : elements_of(statement)) {
      if (const std::string* pointer = pointer_at(byte / 4);
          pointer && type.bits == 64 && !element.text.empty())
        code_.line("mov.b64 {}, {}", element.text, *pointer);
      else
        unpack(code_, std::array{word_at(byte / 4), type.bits == 64 ? word_at(byte / 4 + 1) : ""},
               byte % 4, type, {&element, 1});
      byte += type.bits / 8;
    }
  }

  /// A product of an earlier stage must not meet an add of this one.
  void write_load(const Statement& statement) {
    if (statement.space == Space::argument)
      return write_argument(statement);
    const std::vector<Element> elements = elements_of(statement);
    if (!cells_.load(stage_, statement, elements))
      write_access(statement);
    const uint16_t root = fact(statement.operation).root;
    if (can_contract_ && statement.space <= Space::global &&
        (root == Access::anywhere || stage_.fenced[root] || cells_.forwards(stage_, statement)))
      for (const auto& [result, bits] : elements)
        if (!result.empty())
          hide(result, result, bits);
  }

  void write_store(const Statement& statement) {
    const uint16_t root = fact(statement.operation).root;
    if ((root == Access::anywhere || !stage_.dropped[root]) &&
        !cells_.store(stage_, statement, elements_of(statement)))
      write_access(statement);
  }

  void write_cast(const Statement& statement) {
    if (statement.space != Space::shared)
      return write_as_it_is(statement);
    const std::string result = text_of(statement.fields[0].operands[0]),
                      value = text_of(statement.fields[1].operands[0]);
    if (statement.has(".to"))
      code_.line("sub.s64 {}, {}, {}", result, code_.value(64, "cvta.to.shared.u64", value),
                 shared_[1]);
    else
      code_.line("cvta.shared.u64 {}, {}", result, code_.value(64, "add.s64", value, shared_[1]));
  }

  void write_computation(const Statement& statement) {
    const std::optional<int64_t> divisor = fact(statement.divisor).constant;
    if (!statement.divisor || !divisor || !has_fast_division(statement.type, *divisor))
      return write_as_it_is(statement);
    const std::string result =
        divide(code_, statement.type, text_of(statement, statement.fields[1]), *divisor,
               statement.opcode == "rem");
    code_.line("mov.b{} {}, {}", statement.type.bits, text_of(statement, statement.fields[0]),
               result);
  }

  void mark_sites(const Statement& statement) {
    constexpr uint32_t each = ir::Recipe::marks_of_site;
    const std::vector<ir::Site>& sites = stage_.analysis->sites;
    for (size_t index = 0; index < sites.size(); ++index) {
      if (sites[index].operation != statement.operation)
        continue;
      const ir::Frame::Number own =
          frame_.compute(place_.phase.is_open ? place_.ids[0] : place_.linear, '%', {each});
      const std::string offset =
          held(frame_.compute(own, '+', {(1 + around_.sites + index) * each}));
      const std::string address =
          code_.value(64, "add.s64", around_.marks, code_.value(64, "cvt.u64.u32", offset));
      std::string guard;
      if (const std::optional<bool> side = sites[index].side) {
        Operand condition = statement.fields[3].operands[0];
        condition.is_negated = condition.is_negated == *side;
        guard = condition.is_register() ? fmt::format("@{} ", text_of(condition)) : "";
      }
      code_.line("{}st.u8 [{}], {}", guard, address, code_.value(16, "mov.b16", 1));
    }
  }

  void write_statement(const Statement& statement) {
    if (!around_.marks.empty() && statement.operation)
      mark_sites(statement);
    switch (statement.role) {
    case Role::cast:
      return write_cast(statement);
    case Role::load:
      return write_load(statement);
    case Role::store:
      return write_store(statement);
    case Role::atomic:
    case Role::fence:
      // The host may take it as a sign that earlier stores have been made.
      cells_.store_all();
      return write_as_it_is(statement);
    case Role::label:
      return code_.place(text_of(statement.fields[0].operands[0]));
    case Role::leave:
      return code_.line("bra {}", labels_.back());
    case Role::compute:
      return write_computation(statement);
    case Role::barrier:
      return write_barrier(statement);
    case Role::exchange:
    case Role::branch:
    case Role::trap:
      return write_as_it_is(statement);
    }
  }

  /// A guard that the analysis has worked out is left out.
  void write_guarded(const Statement& statement) {
    if (const std::optional<int64_t> way = statement.guard ? fact(statement.test).constant : 0) {
      if (*way == 0)
        write_statement(statement);
      return;
    }
    Operand guard = *statement.guard;
    if (statement.role == Role::branch)
      return code_.line("@{} bra {}", text_of(guard), text_of(statement.fields[0].operands[0]));
    guard.is_negated = !guard.is_negated;
    const std::string after = code_.label();
    code_.line("@{} bra {}", text_of(guard), after);
    write_statement(statement);
    code_.place(after);
  }

  Surroundings& around_;
  Code& code_;
  ir::Frame& frame_;
  Cells& cells_;
  const ir::Stage& stage_;
  const ir::Frame::Place& place_;
  const Listing& listing_;
  const std::vector<uint16_t>& starts_;
  /// By the listing's indices. The stage's end is one more label.
  std::vector<std::string> registers_, labels_, names_;
  /// Where its shared memory starts, in 32 bits and in 64.
  std::array<std::string, 2> shared_;
  bool can_contract_;
};

} // namespace

std::string barrier_of(ir::Frame& frame, const ir::Frame::Place& place) {
  const auto [x, y, z] = place.phase.shape.local;
  if (!frame.recipe().is_chain() || !place.phase.needs_group ||
      x * y * z == frame.recipe().chain_group[0])
    return "0";
  return fmt::format("{}, {}", frame.compute(place.slot, '+', {1}).text(), x * y * z);
}

uint32_t lanes_of(const ir::Phase& phase) {
  const auto [x, y, z] = phase.shape.local;
  return (1U << x * y * z) - 1;
}

void write_stage(Surroundings& around, Cells& cells, const ir::Stage& stage,
                 const ir::Frame::Place& place) {
  StageWriter(around, cells, stage, place).write();
  around.sites += stage.analysis->sites.size();
}

} // namespace reprise::ptx
