#include "ptx/decoder.hpp"
#include "ptx/operations.hpp"

#include <fmt/core.h>

#include <cfenv>
#include <utility>

namespace sim::ptx {
namespace {

Space take_space(Modifiers& modifiers) {
  if (modifiers.take_one_of({".global", ".const"}))
    return Space::global;
  if (modifiers.take_one_of({".shared", ".shared::cta"}))
    return Space::shared;
  if (modifiers.take_one_of({".param", ".param::entry", ".param::func"}))
    return Space::param;
  return modifiers.take(".local") ? Space::local : Space::generic;
}

uint8_t take_vector_length(Modifiers& modifiers) {
  const auto length = modifiers.take_one_of({".v2", ".v4", ".v8"});
  return length ? 2 << *length : 1;
}

Role role_of_real(std::string_view opcode, bool has_rounding) {
  if (opcode == "neg")
    return Role::negation;
  // A division with no rounding mode is an approximation, which ends in a multiplication.
  return has_rounding      ? Role::other
         : opcode == "mul" ? Role::product
         : opcode == "div" ? Role::quotient
         : opcode == "add" ? Role::sum
         : opcode == "sub" ? Role::difference
                           : Role::other;
}

} // namespace

void Decoder::instruction(std::string_view opcode) {
  Modifiers modifiers(cursor_);
  dispatch(opcode, modifiers);
  if (!modifiers.take_rest().empty())
    unknown();
  cursor_.expect(";");
}

void Decoder::dispatch(std::string_view opcode, Modifiers& modifiers) {
  if (opcode == "mov") {
    move(modifiers);
  } else if (opcode == "ld" || opcode == "ldu" || opcode == "st") {
    load_or_store(opcode == "st", modifiers);
  } else if (opcode == "suld" || opcode == "sust") {
    surface_access(opcode == "sust", modifiers);
  } else if (opcode == "suq") {
    surface_query(modifiers);
  } else if (opcode == "cvt") {
    conversion(modifiers);
  } else if (opcode == "cvta" || opcode == "isspacep") {
    address_conversion(opcode, modifiers);
  } else if (opcode == "setp" || opcode == "set") {
    compare(opcode, modifiers);
  } else if (opcode == "atom" || opcode == "red") {
    atomic(opcode == "atom", modifiers);
  } else if (opcode == "shfl" || opcode == "vote" || opcode == "redux" || opcode == "activemask" ||
             (opcode == "bar" && modifiers.take(".warp"))) {
    warp_operation(opcode, modifiers);
  } else if (opcode == "bar" || opcode == "barrier") {
    barrier(modifiers);
  } else if (opcode == "griddepcontrol") {
    grid_dependency(modifiers);
  } else if (opcode == "membar" || opcode == "fence") {
    modifiers.take_hints();
  } else if (opcode == "prefetch" || opcode == "prefetchu") {
    take_space(modifiers);
    modifiers.take_hints();
    Instruction unused;
    take_address(unused);
  } else if (opcode == "nanosleep") {
    take_source(take_type(modifiers));
    emit({.op = Op::yield});
  } else if (!control_flow(opcode, modifiers)) {
    arithmetic(opcode, modifiers);
  }
}

bool Decoder::control_flow(std::string_view opcode, Modifiers& modifiers) {
  if (opcode == "bra")
    emit_branch(cursor_.take(Token::Kind::name), zero_slot, false);
  else if (opcode == "brx" && modifiers.take(".idx"))
    indexed_branch();
  else if (opcode == "call")
    call();
  else if (opcode == "ret" || opcode == "exit")
    emit({.op = opcode == "ret" ? Op::ret : Op::exit});
  else if (opcode == "trap" || opcode == "brkpt")
    emit({.op = Op::trap, .variant = static_cast<uint8_t>(Trap::instruction)});
  else
    return false;
  modifiers.take(".uni");
  return true;
}

void Decoder::unknown() const {
  Cursor cursor = opcode_;
  const std::string_view opcode = cursor.take();
  opcode_.fail(fmt::format("the simulator does not know the instruction '{}{}'", opcode,
                           Modifiers(cursor).take_rest()));
}

Type Decoder::take_type(Modifiers& modifiers) const {
  const auto type = modifiers.take_type();
  if (!type)
    unknown();
  return *type;
}

Instruction Decoder::take_arithmetic(Modifiers& modifiers) const {
  Instruction instruction{.type = take_type(modifiers)};
  instruction.source_type = modifiers.take_type().value_or(instruction.type);
  if (!instruction.type.is_floating() && !instruction.source_type.is_floating())
    return instruction;
  instruction.flush_subnormals = modifiers.take(".ftz");
  instruction.saturate = modifiers.take(".sat");
  modifiers.take_one_of({".approx", ".full"});
  if (const auto mode =
          modifiers.take_one_of({".rn", ".rz", ".rm", ".rp", ".rni", ".rzi", ".rmi", ".rpi"})) {
    constexpr std::array host_modes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    instruction.round_to_integer = *mode >= host_modes.size();
    instruction.immediate = host_modes[*mode % host_modes.size()];
    if (instruction.immediate != FE_TONEAREST)
      instruction.op = Op::compute_rounded;
  }
  return instruction;
}

int Decoder::select_operation(Instruction& instruction, std::string_view name) const {
  const Operation* operation =
      instruction.type.is_floating() ? find_floating_operation(name) : find_integer_operation(name);
  if (!operation)
    unknown();
  instruction.compute = operation->compute;
  return operation->arity;
}

int Decoder::select_combining_operation(Instruction& instruction, Modifiers& modifiers) const {
  constexpr std::array<std::string_view, 10> names{
      "add", "min", "max", "and", "or", "xor", "atom:exch", "atom:cas", "atom:inc", "atom:dec"};
  const auto name = modifiers.take_one_of(
      {".add", ".min", ".max", ".and", ".or", ".xor", ".exch", ".cas", ".inc", ".dec"});
  return select_operation(instruction, name ? names[*name] : "");
}

void Decoder::arithmetic(std::string_view opcode, Modifiers& modifiers) {
  const bool carry_out = modifiers.take(".cc");
  if (carry_out || opcode == "addc" || opcode == "subc" || opcode == "madc")
    return carry_arithmetic(opcode, modifiers, carry_out);
  const bool has_rounding = modifiers.has_one_of({".rn", ".rz", ".rm", ".rp"});
  Instruction instruction = take_arithmetic(modifiers);
  if (instruction.type.is_floating())
    instruction.role = role_of_real(opcode, has_rounding);
  const int arity = select_operation(instruction, std::string(opcode) + modifiers.take_rest());
  instruction.destination = take_destination();
  for (int index = 0; index < arity; ++index)
    instruction.sources[index] = take_next_source(instruction.type);
  emit(instruction);
}

void Decoder::carry_arithmetic(std::string_view opcode, Modifiers& modifiers, bool carry_out) {
  const Type type = take_type(modifiers);
  const Slot destination = take_destination();
  Slot a = take_next_source(type);
  Slot b = take_next_source(type);
  if (opcode.starts_with("mad")) {
    a = emit("mul" + modifiers.take_rest(), type, {a, b});
    b = take_next_source(type);
  }
  const std::string name = opcode.starts_with("sub") ? "sub" : "add";
  const Slot carry_in = opcode.ends_with('c') ? carry_ : zero_slot;
  const Slot result = emit(name, type, {emit(name, type, {a, b}), carry_in});
  if (carry_out)
    emit("carry:" + name, type, {a, b, carry_in}, carry_);
  emit("mov", type, {result}, destination);
}

void Decoder::compare(std::string_view opcode, Modifiers& modifiers) {
  Instruction test = take_arithmetic(modifiers);
  const Type result_type = test.type;
  test.type = test.source_type;
  constexpr std::array<std::string_view, 3> combiners{"and", "or", "xor"};
  const auto combiner = modifiers.take_one_of({".and", ".or", ".xor"});
  select_operation(test, "setp" + modifiers.take_rest());

  const Slot first = take_destination();
  const Slot second = cursor_.accept("|") ? take_destination() : discard_slot;
  test.sources = {take_next_source(test.type), take_next_source(test.type)};
  const bool plain = opcode == "setp" && !combiner && second == discard_slot;
  test.destination = plain ? first : temporary();
  emit(test);
  if (plain)
    return;

  const Slot other = emit("mov", {}, {combiner ? take_next_source(predicate_type) : constant(1)});
  const std::string_view combine = combiners[combiner.value_or(0)];
  emit(combine, predicate_type, {emit("not", predicate_type, {test.destination}), other}, second);
  emit(combine, predicate_type, {test.destination, other}, first);
  if (opcode == "set") {
    const uint64_t one = result_type.bits == 16 ? 0x3C00 : 0x3F80'0000;
    const Slot yes = constant(result_type.is_floating() ? one : ~uint64_t{0});
    emit("selp", {}, {yes, zero_slot, first}, first);
  }
}

void Decoder::move(Modifiers& modifiers) {
  const Type type = take_type(modifiers);
  const std::vector<Slot> destinations = take_vector(type, true);
  cursor_.expect(",");
  const std::vector<Slot> sources = take_vector(type, false);

  Slot whole = sources[0];
  const uint64_t source_bits = type.bits / sources.size();
  for (size_t part = 1; part < sources.size(); ++part) {
    whole = emit("bfi", {},
                 {sources[part], whole, constant(part * source_bits), constant(source_bits)});
    function_.code.back().role = source_bits == 32 ? Role::pair : Role::other;
  }
  const uint64_t destination_bits = type.bits / destinations.size();
  for (size_t part = destinations.size(); part-- > 1;) {
    emit("shr", {}, {whole, constant(part * destination_bits)}, destinations[part]);
    function_.code.back().role = destination_bits == 32 ? Role::high_half : Role::other;
  }
  emit("mov", {}, {whole}, destinations[0]);
  function_.code.back().role = Role::move;
}

void Decoder::conversion(Modifiers& modifiers) {
  Instruction instruction = take_arithmetic(modifiers);
  instruction.saturate |= modifiers.take(".sat");
  if (!modifiers.take_rest().empty())
    unknown();
  instruction.compute = convert;
  instruction.destination = take_destination();
  instruction.sources[0] = take_next_source(instruction.source_type);
  emit(instruction);
}

void Decoder::address_conversion(std::string_view opcode, Modifiers& modifiers) {
  constexpr Type offset_type{Type::Kind::unsigned_integer, 32};
  const Space space = take_space(modifiers);
  const bool windowed = space == Space::shared || space == Space::local;
  const Type type = modifiers.take_type().value_or(Type{});
  const Slot destination = take_destination();
  const Slot address = take_next_source(type);
  if (opcode == "isspacep" && space == Space::global)
    emit("setp.lo", {}, {address, constant(window(Space::generic))}, destination);
  else if (opcode == "isspacep")
    emit("setp.eq", {}, {emit("shr", {}, {address, constant(32)}), constant(window(space) >> 32)},
         destination);
  else if (modifiers.take(".to") || !windowed)
    emit("mov", windowed ? offset_type : type, {address}, destination);
  else
    emit("or", {}, {emit("mov", offset_type, {address}), constant(window(space))}, destination);
}

void Decoder::load_or_store(bool store, Modifiers& modifiers) {
  Instruction access{.op = store ? Op::store : Op::load, .type = take_type(modifiers)};
  access.space = take_space(modifiers);
  access.non_coherent = !store && (modifiers.take(".nc") || opcode_.at("ldu"));
  access.is_volatile = modifiers.take(".volatile");
  modifiers.take_hints();
  const uint8_t length = take_vector_length(modifiers);
  if (access.type.bytes() == 0)
    unknown();

  std::vector<Slot> values;
  if (store) {
    take_address(access);
    cursor_.expect(",");
    values = take_vector(access.type, false);
  } else {
    values = take_vector(access.type, true);
    cursor_.expect(",");
    take_address(access);
  }
  if (values.size() != length)
    cursor_.fail(
        fmt::format("expected {} operands in the vector, found {}", length, values.size()));
  // One of the elements may overwrite the register that holds the address.
  if (!store && length > 1)
    access.sources[0] = emit("mov", {}, {access.sources[0]});

  access.alignment = access.type.bytes() * length;
  for (const Slot value : values) {
    (store ? access.sources[1] : access.destination) = value;
    emit(access);
    access.immediate += access.type.bytes();
    access.alignment = 1;
  }
}

void Decoder::atomic(bool returns, Modifiers& modifiers) {
  Instruction update{.op = Op::atomic, .type = take_type(modifiers)};
  update.space = take_space(modifiers);
  update.alignment = std::max(update.type.bytes(), 1U);
  modifiers.take_hints();
  modifiers.take(".noftz");
  const int arity = select_combining_operation(update, modifiers);
  if (returns) {
    update.destination = take_destination();
    cursor_.expect(",");
  }
  take_address(update);
  for (int index = 1; index < arity; ++index)
    update.sources[index] = take_next_source(update.type);
  emit(update);
}

void Decoder::indexed_branch() {
  const Slot index = take_source({});
  cursor_.expect(",");
  const std::string_view name = cursor_.take(Token::Kind::name);
  for (const Scope& scope : scopes_) {
    const auto table = scope.branch_tables.find(name);
    if (table == scope.branch_tables.end())
      continue;
    emit({.op = Op::skip,
          .sources = {index},
          .immediate = static_cast<int64_t>(table->second.size())});
    for (const std::string_view label : table->second)
      emit_branch(label, zero_slot, false);
    return;
  }
  cursor_.fail(fmt::format("'{}' is not a list of branch targets", name));
}

void Decoder::call() {
  Signature site;
  if (cursor_.at("(")) {
    site.results = take_call_operands();
    cursor_.expect(",");
  }
  const Slot callee = take_source({});
  while (cursor_.accept(",")) {
    if (cursor_.at("("))
      site.parameters = take_call_operands();
    else
      cursor_.take(Token::Kind::name); // The prototype of an indirect call.
  }
  emit({.op = Op::call,
        .sources = {callee},
        .immediate = static_cast<int64_t>(function_.call_sites.size())});
  function_.call_sites.push_back(std::move(site));
}

void Decoder::barrier(Modifiers& modifiers) {
  if (modifiers.take(".cluster"))
    return cluster_barrier(modifiers);
  Instruction instruction{.op = Op::barrier};
  modifiers.take(".cta");
  instruction.is_aligned = modifiers.take(".aligned") || opcode_.at("bar");
  const bool reduces = modifiers.take(".red");
  if (reduces) {
    const auto reduction = modifiers.take_one_of({".popc", ".and", ".or"});
    if (!reduction)
      unknown();
    instruction.variant = *reduction + 1;
    take_type(modifiers);
    instruction.destination = take_destination();
    cursor_.expect(",");
  } else if (!modifiers.take(".sync")) {
    unknown();
  }
  instruction.sources[0] = take_source({});
  if (cursor_.at(","))
    instruction.sources[1] = take_next_source({});
  if (reduces && cursor_.at(","))
    instruction.sources[2] = take_next_source({});
  else if (reduces)
    std::swap(instruction.sources[1], instruction.sources[2]);
  emit(instruction);
}

void Decoder::cluster_barrier(Modifiers& modifiers) {
  if (unit_.target < 90 || unit_.version < Version{7, 8})
    opcode_.fail("barrier.cluster needs .target sm_90 and .version 7.8, or later");
  const bool is_aligned = modifiers.take(".aligned");
  const bool waits = modifiers.take(".wait");
  if (!waits && !modifiers.take(".arrive"))
    unknown();
  modifiers.take(waits ? ".acquire" : ".release");
  if (std::exchange(has_arrived_, !waits) != waits)
    opcode_.fail("the simulator needs each barrier.cluster.arrive to be followed by its wait");
  if (waits)
    emit({.op = Op::cluster_barrier, .is_aligned = is_aligned});
}

void Decoder::warp_operation(std::string_view opcode, Modifiers& modifiers) {
  Instruction instruction{.op = Op::warp, .immediate = discard_slot};
  if (opcode != "activemask" && !modifiers.take(".sync"))
    unknown();
  if (opcode == "bar") {
    instruction.variant = static_cast<uint8_t>(WarpOp::sync);
    instruction.sources[3] = take_source({});
    return emit(instruction);
  }

  instruction.type = take_type(modifiers);
  instruction.destination = take_destination();
  if (opcode == "activemask") {
    instruction.variant = static_cast<uint8_t>(WarpOp::active);
    return emit(instruction);
  }
  const auto mode =
      modifiers.take_one_of({".up", ".down", ".bfly", ".idx", ".all", ".any", ".uni", ".ballot"});
  if (opcode == "redux")
    select_combining_operation(instruction, modifiers);
  else if (!mode)
    unknown();
  instruction.variant = mode.value_or(static_cast<size_t>(WarpOp::reduce));
  if (cursor_.accept("|"))
    instruction.immediate = take_destination();
  for (int index = 0; index < (opcode == "shfl" ? 3 : 1); ++index)
    instruction.sources[index] = take_next_source({Type::Kind::untyped, 32});
  instruction.sources[3] = take_next_source({});
  emit(instruction);
}

void Decoder::grid_dependency(Modifiers& modifiers) {
  if (unit_.target < 90 || unit_.version < Version{7, 8})
    opcode_.fail("griddepcontrol needs .target sm_90 and .version 7.8, or later");
  // A dependent may start as soon as its producer does, so the trigger has nothing left to do.
  if (modifiers.take(".wait"))
    emit({.op = Op::grid_wait});
  else if (!modifiers.take(".launch_dependents"))
    unknown();
}

} // namespace sim::ptx
