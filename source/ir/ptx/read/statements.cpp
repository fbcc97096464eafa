// The instructions that the compiler knows. A kernel with any other runs as it is.
#include "ir/ptx/read/listing.hpp"
#include "ir/ptx/vocabulary.hpp"

#include <fmt/format.h>

namespace reprise::ptx {
namespace {

using ir::refuse;
using Kind = Operand::Kind;
using Role = Statement::Role;

[[noreturn]] void refuse_unknown(const Statement& statement) {
  refuse("has the instruction {:.60}, which the compiler does not know",
         fmt::format("{}{}", statement.opcode, fmt::join(statement.qualifiers, "")));
}

void find_space(Statement& statement) {
  for (const std::string& word : statement.qualifiers)
    if (word == ".const")
      refuse("reads constant memory");
    else if (word == ".shared::cluster")
      refuse("runs in clusters");
    else if (word.starts_with(".param"))
      statement.space = Space::argument;
    else if (word.starts_with(".shared"))
      statement.space = Space::shared;
    else if (word == ".global" || word == ".local")
      statement.space = word == ".global" ? Space::global : Space::local;
}

bool classify_access(Statement& statement, const Listing& listing) {
  const bool is_plain = statement.opcode != "atom" && statement.opcode != "red";
  if (statement.has(".volatile") || statement.has(".mmio") || statement.has(".cv"))
    refuse("has a volatile access");
  if (statement.opcode == "ldu") {
    statement.opcode = "ld";
    statement.qualifiers.insert(statement.qualifiers.begin() + statement.has(".global"),
                                statement.has(".global"), ".nc");
  }
  find_space(statement);
  statement.has_result = statement.opcode == "ld" || statement.opcode == "atom";
  const bool is_ordered =
      statement.has(".relaxed") || statement.has(".acquire") || statement.has(".release");
  statement.role = !is_plain || is_ordered ? Role::atomic
                   : statement.has_result  ? Role::load
                                           : Role::store;
  if (statement.fields.size() < 2 || statement.address().form != Field::Form::address ||
      statement.last_type.bits < 8 || statement.last_type.bits > 64 || statement.has(".async"))
    return false;
  // A variable in an address says which memory it is, even where the instruction does not.
  const Operand& base = statement.address().operands[0];
  if (base.kind == Kind::variable) {
    const Space own = listing.memory[base.index].space;
    if (statement.space == Space::argument && own == Space::local)
      statement.space = own;
    if (statement.space != own && (statement.space != Space::generic || own != Space::global))
      return false;
  } else if (!base.is_register()) {
    return false;
  }
  const auto is_known = [](const std::string& word) {
    return is_coherent_load_qualifier(word) || among(word, {".nc", ".wb", ".wt", ".release"});
  };
  const auto is_usable = [&](const Operand& value) {
    return value.is_register() ? listing.registers[value.index].bits >= statement.last_type.bits
                               : value.kind == (statement.has_result ? Kind::sink : Kind::number);
  };
  return !is_plain ||
         (statement.fields.size() == 2 && std::ranges::all_of(statement.qualifiers, is_known) &&
          std::ranges::all_of(statement.values().operands, is_usable));
}

bool classify_barrier(Statement& statement) {
  if (statement.has(".warp")) {
    statement.role = Role::exchange;
    return statement.fields.size() == 1;
  }
  statement.role = Role::barrier;
  statement.has_result = statement.has(".red");
  if (statement.has(".cluster"))
    refuse("runs in clusters");
  if (!(statement.has_result || statement.has(".sync")) ||
      statement.fields.size() != (statement.has_result ? 3 : 1) ||
      statement.sources()[0].operands[0].kind != Kind::number ||
      statement.sources()[0].operands[0].number != 0)
    refuse("uses a barrier other than the first, or one for a part of its group");
  return true;
}

bool find_role(Statement& statement, const Listing& listing) {
  const std::string& opcode = statement.opcode;
  if (among(opcode, {"ld", "ldu", "st", "atom", "red"}))
    return classify_access(statement, listing);
  if (opcode == "bar" || opcode == "barrier")
    return classify_barrier(statement);
  statement.has_result = true;
  if (is_pure(opcode))
    return statement.fields.size() > 1;
  if (opcode == "cvta") {
    statement.role = Role::cast;
    find_space(statement);
    return statement.fields.size() == 2 && statement.type.bits == 64 &&
           statement.fields[0].operands[0].is_register();
  }
  if (among(opcode, {"shfl", "vote", "match", "redux"})) {
    statement.role = Role::exchange;
    return statement.has(".sync") && statement.fields.size() > 1;
  }
  statement.has_result = false;
  statement.role = opcode == "trap"                 ? Role::trap
                   : among(opcode, {"ret", "exit"}) ? Role::leave
                                                    : Role::fence;
  return statement.fields.empty() &&
         (statement.role != Role::fence || opcode == "membar" || opcode == "fence");
}

} // namespace

Type Type::of(std::string_view qualifier) {
  if (qualifier == ".pred")
    return {Kind::predicate, 1};
  if (among(qualifier, {".bf16", ".e4m3x2", ".e5m2x2"}))
    return {Kind::real, 16};
  if (among(qualifier, {".bf16x2", ".tf32", ".f32x2"}))
    return {Kind::real, qualifier == ".f32x2" ? 64U : 32U};
  if (among(qualifier, {".u16x2", ".s16x2"}))
    return {Kind::packed, 32};
  const uint32_t size = type_size(qualifier);
  const char letter = size ? qualifier[1] : 0;
  return {letter == 'b'   ? Kind::untyped
          : letter == 'u' ? Kind::unsigned_integer
          : letter == 's' ? Kind::signed_integer
          : letter == 'f' ? Kind::real
                          : Kind::none,
          8 * size};
}

bool Statement::lacks_rounding() const {
  return role == Role::compute && type.is_real() && among(opcode, {"add", "sub", "mul"}) &&
         !has(".rn") && !has(".rz") && !has(".rm") && !has(".rp");
}

void classify(Statement& statement, const Listing& listing) {
  for (const std::string& word : statement.qualifiers)
    if (const Type type = Type::of(word); type.kind != Type::Kind::none) {
      statement.type = statement.type.kind == Type::Kind::none ? type : statement.type;
      statement.last_type = type;
    }
  if (!find_role(statement, listing))
    refuse_unknown(statement);
  const bool is_access = statement.role >= Role::load && statement.role <= Role::atomic;
  for (const Field& field : statement.fields) {
    const bool is_result = statement.has_result && &field == statement.fields.data();
    if ((field.form == Field::Form::address) != (is_access && &field == &statement.address()) ||
        std::ranges::any_of(field.operands, [&](const Operand& operand) {
          return !operand.is_register() &&
                 (operand.is_negated || is_result != (operand.kind == Kind::sink));
        }))
      refuse_unknown(statement);
  }
}

void resolve_arguments(Listing& listing) {
  std::vector<uint32_t> writes(listing.registers.size());
  for (const Statement& statement : listing.statements)
    for (size_t place = 0; statement.has_result && place < statement.fields[0].operands.size();
         ++place)
      if (const Operand& result = statement.fields[0].operands[place]; result.is_register())
        ++writes[result.index];
  // For a register that only ever holds one address in an argument or a call's parameter.
  std::unordered_map<uint32_t, Operand> addresses;
  const auto address_in = [&](const Operand& operand) {
    const auto found = operand.is_register() ? addresses.find(operand.index) : addresses.end();
    return found != addresses.end() ? found->second : operand;
  };
  const auto is_argument = [&](const Operand& operand) {
    return operand.kind == Kind::variable && listing.memory[operand.index].space == Space::argument;
  };
  std::set<uint32_t> taken;
  bool has_moving_address = false;
  for (Statement& statement : listing.statements) {
    const std::span sources = statement.sources();
    for (const Field& field : sources)
      if (field.form != Field::Form::address && is_argument(field.operands[0]))
        taken.insert(field.operands[0].index);
    const bool adds = statement.opcode == "add" && sources.size() == 2 &&
                      sources[1].operands[0].kind == Kind::number;
    if ((adds || statement.opcode == "mov") && !statement.guard &&
        statement.qualifiers.size() == 1 && statement.type.is_integer() &&
        statement.fields[0].form == Field::Form::plain && sources[0].form == Field::Form::plain) {
      const Operand& result = statement.fields[0].operands[0];
      Operand address = address_in(sources[0].operands[0]);
      if (is_argument(address) && result.is_register() && writes[result.index] == 1 &&
          !__builtin_add_overflow(address.number, adds ? sources[1].operands[0].number : 0,
                                  &address.number) &&
          address.number == static_cast<int32_t>(address.number))
        addresses[result.index] = address;
    }
    if (statement.space != Space::argument)
      continue;
    if (statement.role == Role::load) {
      Field& field = statement.fields[1];
      const Operand address = address_in(field.operands[0]);
      const int64_t offset = address.number + field.offset;
      if (is_argument(address) && offset >= 0 && offset % (statement.last_type.bits / 8) == 0 &&
          offset + statement.size() <= listing.memory[address.index].size) {
        field = {Field::Form::address, {{Kind::variable, address.index}}, offset};
        continue;
      }
    }
    if (statement.role != Role::load && statement.role != Role::cast &&
        is_argument(statement.address().operands[0]))
      refuse("writes to one of its parameters");
    if (statement.role == Role::load && is_argument(statement.address().operands[0]))
      refuse("reads past one of its parameters");
    has_moving_address = true;
    statement.space = Space::local;
  }
  for (Statement& statement : listing.statements)
    for (std::string& word : statement.qualifiers)
      if (statement.space == Space::local && word.starts_with(".param"))
        word = ".local";
  for (const uint32_t index : taken)
    listing.memory[index].is_in_memory = has_moving_address;
}

} // namespace reprise::ptx
