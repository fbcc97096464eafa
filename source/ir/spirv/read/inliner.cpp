// Copies a kernel's function into a body, and in place of each call the function that it calls.
#include "ir/kernel/vocabulary.hpp"
#include "ir/spirv/read/globals.hpp"

namespace reprise::spirv {
namespace {

using namespace spv;

constexpr size_t max_call_depth = 16;
/// Hints and notes count too, since each call reads them again.
constexpr size_t max_instructions = 16 * Globals::max_operations;

/// A module, and what the body has taken from it.
struct Part {
  const Module& module;
  Globals globals;
};

/// One copy of a function.
struct Frame {
  Part* part;
  /// By the module's ids.
  std::unordered_map<uint32_t, Id> ids;
  /// A call splits a block. This has the label of each block's last part, by that of its first.
  std::unordered_map<Id, Id> ends;
  std::vector<Id> phis;
  /// For a called function: where it returns to, and the phi that has its result.
  Id next = 0, result = 0;
};

class Inliner {
public:
  Inliner(const Module& module, std::span<const Module* const> libraries) : module_(module) {
    for (const Module* library : libraries)
      libraries_.push_back({*library, {*library, body_}});
  }

  Body read(uint32_t kernel) && {
    read_modes(kernel);
    body_.needs = module_.needs;
    Frame frame{&own_};
    read_function(skip_wrapper(kernel), frame, {}, 0);
    for (const Block& block : body_.blocks)
      for (const Id id : block.operations)
        for (const Operation::Operand& operand : body_[id].operands)
          if (operand.is_id && (body_[operand.word].code == OpNop || built_in_at(operand.word)))
            refuse("takes the address of a built-in variable, or names what it does not define");
    find_flow(body_);
    return std::move(body_);
  }

private:
  struct BuiltInPlace {
    uint32_t variable;
    uint64_t offset;
  };

  void read_modes(uint32_t kernel) {
    const auto modes = module_.modes.find(kernel);
    for (const Instruction& mode :
         modes == module_.modes.end() ? std::span<const Instruction>() : modes->second) {
      if (mode[1] == ExecutionModeContractionOff)
        body_.forbids_contraction = true;
      else if (mode[1] == ExecutionModeSubgroupSize)
        body_.sub_group_size = mode[2];
      else if (mode[1] != ExecutionModeLocalSize && mode[1] != ExecutionModeLocalSizeHint &&
               mode[1] != ExecutionModeVecTypeHint && mode[1] != ExecutionModeMaxWorkgroupSizeINTEL)
        refuse("has SPIR-V execution mode {}, which the compiler does not know", mode[1]);
    }
  }

  static const std::vector<Instruction>& function(const Module& module, uint32_t word) {
    const auto found = module.functions.find(word);
    if (found == module.functions.end() ||
        std::ranges::none_of(found->second,
                             [](const Instruction& each) { return each.opcode() == OpLabel; }))
      refuse("calls a function that is not in its module");
    return found->second;
  }

  /// Where the function is that `caller` has as `word`.
  std::pair<Part*, uint32_t> resolve(Part& caller, uint32_t word) {
    const auto name = caller.module.imports.find(word);
    if (name == caller.module.imports.end())
      return {&caller, word};
    if (const auto own = module_.exports.find(name->second); own != module_.exports.end())
      return {&own_, own->second};
    for (Part& library : libraries_)
      if (const auto found = library.module.exports.find(name->second);
          found != library.module.exports.end()) {
        body_.needs.add(library.module.needs);
        return {&library, found->second};
      }
    return {&caller, word};
  }

  /// Compilers give a kernel an entry point that only passes its parameters on.
  [[nodiscard]] uint32_t skip_wrapper(uint32_t kernel) const {
    const std::vector<Instruction>& all = function(module_, kernel);
    if (all.size() < 4 || all.back().opcode() != OpReturn)
      return kernel;
    const Instruction& call = all[all.size() - 2];
    bool passes = call.opcode() == OpFunctionCall && call.size() == all.size() - 1;
    for (size_t place = 3; passes && place < call.size(); ++place)
      passes = all[place - 2].opcode() == OpFunctionParameter && all[place - 2][1] == call[place];
    return passes && !module_.imports.contains(call[2]) ? call[2] : kernel;
  }

  Id id_of(Frame& frame, uint32_t word) {
    if (frame.part->module.globals.contains(word))
      return frame.part->globals.import(word);
    Id& id = frame.ids[word];
    return id ? id : id = own_.globals.add({});
  }

  /// Puts an operation at `id`, which has been named before, or else at a new one.
  Id place(Operation operation, Id id = 0) {
    if (!id)
      return own_.globals.add(std::move(operation));
    if (body_[id].code != OpNop)
      refuse("defines one id twice");
    body_.operations[id] = std::move(operation);
    return id;
  }
  Id emit(Operation operation, Id id = 0) {
    if (body_.blocks.empty())
      refuse("has an instruction outside its blocks");
    return body_.blocks.back().operations.emplace_back(place(std::move(operation), id));
  }
  void branch(Id label) { emit({OpBranch, 0, {{label}}, {}, false}); }

  void read_function(uint32_t word, Frame& frame, std::span<const Id> arguments, size_t depth) {
    if (depth > max_call_depth)
      refuse("has calls more than {} deep", max_call_depth);
    Id label = 0;
    for (const Instruction& source : std::span(function(frame.part->module, word)).subspan(1)) {
      if (++instructions_ > max_instructions)
        refuse("has more instructions than the compiler reads");
      const Grammar grammar = grammar_of(source.opcode());
      if (grammar.role == Grammar::ignored ||
          (source.opcode() == OpExtInst && frame.part->module.note_sets.contains(source[2])))
        continue;
      if (source.opcode() == OpFunctionParameter) {
        read_parameter(source, frame, depth ? &arguments : nullptr);
      } else if (source.opcode() == OpLabel) {
        const Id next = place({OpLabel}, id_of(frame, source[0]));
        if (!label && depth)
          branch(next);
        body_.blocks.push_back({frame.ends[next] = label = next});
      } else if (source.opcode() == OpFunctionCall) {
        read_call(source, frame, depth);
        frame.ends[label] = body_.blocks.back().label;
      } else {
        const Id result = grammar.has_result ? id_of(frame, source[grammar.has_type]) : 0;
        add(translate(source, grammar, frame), result, frame);
      }
    }
    for (const Id phi : frame.phis)
      for (size_t index = 1; index < body_[phi].operands.size(); index += 2)
        body_.operations[phi].operands[index].word = frame.ends[body_[phi][index]];
  }

  /// `arguments` is null for the kernel's own.
  void read_parameter(const Instruction& source, Frame& frame, std::span<const Id>* arguments) {
    Globals& globals = frame.part->globals;
    Operation parameter{OpFunctionParameter, globals.import(source[0])};
    globals.decorate(parameter, source[1]);
    if (!arguments)
      return body_.parameters.push_back(place(std::move(parameter), id_of(frame, source[1])));
    if (arguments->empty())
      refuse("calls a function with too few arguments");
    Id argument = arguments->front();
    *arguments = arguments->subspan(1);
    if (globals.find_decoration(source[1], DecorationFuncParamAttr,
                                FunctionParameterAttributeByVal)) {
      const Id copy = body_.variables.emplace_back(
          place({OpVariable,
                 parameter.type,
                 {{StorageClassFunction, false}},
                 {{DecorationAlignment,
                   globals.find_decoration(source[1], DecorationAlignment).value_or(16)}}}));
      const Id size = own_.globals.add_number(body_.pointee_of(copy).size);
      emit({OpCopyMemorySized, 0, {{copy}, {argument}, {size}}, {}, false});
      argument = copy;
    }
    frame.ids[source[1]] = argument;
  }

  void read_call(const Instruction& source, Frame& caller, size_t depth) {
    std::vector<Id> arguments;
    for (size_t place = 3; place < source.size(); ++place)
      arguments.push_back(id_of(caller, source[place]));
    const auto [part, callee] = resolve(*caller.part, source[2]);
    Frame frame{.part = part, .next = place({OpLabel})};
    if (const Id type = caller.part->globals.import(source[0]); body_[type].code != OpTypeVoid)
      frame.result = place({OpPhi, type}, id_of(caller, source[1]));
    read_function(callee, frame, arguments, depth + 1);
    body_.blocks.push_back({frame.next});
    if (frame.result)
      body_.blocks.back().operations.push_back(frame.result);
  }

  Operation translate(const Instruction& source, const Grammar& grammar, Frame& frame) {
    Globals& globals = frame.part->globals;
    Operation operation{source.opcode(), grammar.has_type ? globals.import(source[0]) : 0};
    operation.has_result = grammar.has_result;
    if (grammar.has_result)
      globals.decorate(operation, source[grammar.has_type]);
    size_t first = grammar.has_type + grammar.has_result;
    uint32_t literals = grammar.literals;
    if (operation.code == OpExtInst) {
      if (source[first++] != frame.part->module.library)
        refuse("calls a library that the compiler does not know");
      const std::optional<LibraryAccess> access = library_access(source[first]);
      literals = 1 | (access && access->literal < 8 ? UINT32_MAX << (access->literal + 1) : 0);
    }
    for (size_t place = 0; first + place < source.size() && place < grammar.count; ++place) {
      bool is_id = !(literals >> std::min<size_t>(place, 31) & 1);
      // Each case is a number as wide as the selector, and then a label.
      if (operation.code == OpSwitch && place >= 2) {
        const size_t words = body_.bits_of(operation.id(0)) == 64 ? 3 : 2;
        is_id = (place - 2) % words == words - 1;
      }
      const uint32_t word = source[first + place];
      operation.operands.push_back({is_id ? id_of(frame, word) : word, is_id});
    }
    if (operation.code >= OpLoad && operation.code <= OpCopyMemorySized)
      keep_alignment(operation);
    return operation;
  }

  /// Drops an access's other memory operands. A copy may have a second set, for its source.
  static void keep_alignment(Operation& access) {
    auto& operands = access.operands;
    const size_t first =
        std::ranges::find(operands, false, &Operation::Operand::is_id) - operands.begin();
    const uint32_t mask = access[first];
    if (mask & MemoryAccessVolatileMask)
      refuse("has a volatile access");
    const bool is_copy = access.code == OpCopyMemory || access.code == OpCopyMemorySized;
    const bool is_aligned = (mask & MemoryAccessAlignedMask) && operands.size() >= first + 2 &&
                            (!is_copy || operands.size() == first + 2);
    operands.resize(is_aligned ? first + 2 : first);
    if (is_aligned)
      operands[first].word = MemoryAccessAlignedMask;
  }

  void add(Operation operation, Id result, Frame& frame) {
    if (operation.code == OpVariable) {
      const Id variable = body_.variables.emplace_back(place(
          {OpVariable, operation.type, {{StorageClassFunction, false}}, operation.decorations},
          result));
      if (const Id initial = operation.id(1))
        emit({OpStore, 0, {{variable}, {initial}}, {}, false});
    } else if (frame.next && (operation.code == OpReturn || operation.code == OpReturnValue)) {
      if (frame.result)
        for (const Id operand : {operation.id(0), body_.blocks.back().label})
          body_.operations[frame.result].operands.push_back({operand});
      branch(frame.next);
    } else if (const std::optional<BuiltInPlace> place = built_in_at(operation.id(0))) {
      follow_built_in(operation, result, *place);
    } else {
      if (operation.code == OpPhi)
        frame.phis.push_back(result);
      if (const Id element = element_taken_by(operation))
        operation = {OpCopyObject, operation.type, {{element}}};
      emit(std::move(operation), result);
    }
  }

  /// What an extraction gives, if the vector has just been put together.
  [[nodiscard]] Id element_taken_by(const Operation& operation) const {
    const std::optional<int64_t> index =
        operation.code == OpVectorExtractDynamic ? body_.number(operation.id(1))
        : operation.code == OpCompositeExtract && operation.operands.size() == 2
            ? std::optional<int64_t>(operation[1])
            : std::nullopt;
    const Operation& whole = body_[operation.id(0)];
    const bool is_of_scalars = whole.code == OpCompositeConstruct &&
                               body_[whole.type].code == OpTypeVector &&
                               body_[whole.type][1] == whole.operands.size();
    return index && is_of_scalars ? whole.id(*index) : 0;
  }

  [[nodiscard]] std::optional<BuiltInPlace> built_in_at(Id pointer) const {
    const Operation& operation = body_[pointer];
    if (const auto found = built_ins_.find(pointer); found != built_ins_.end())
      return found->second;
    const auto own =
        std::ranges::find(operation.decorations, DecorationBuiltIn, &Operation::Decoration::kind);
    return own == operation.decorations.end()
               ? std::nullopt
               : std::optional(BuiltInPlace{own->value.value_or(0), 0});
  }

  /// DPC++ reads one dimension through casts and a constant offset.
  void follow_built_in(const Operation& operation, Id result, BuiltInPlace at) {
    const Operation type = body_[operation.type];
    const auto load = [&](Id scalar, uint64_t dimension, Id id) {
      if (body_[scalar].code != OpTypeInt || at.offset % 8 != 0 || dimension > 2)
        refuse("reads a built-in variable in parts");
      return emit(
          {OpBuiltIn, scalar, {{at.variable, false}, {static_cast<uint32_t>(dimension), false}}},
          id);
    };
    if (operation.code == OpLoad && type.code == OpTypeVector && body_[type.id(0)].size == 8) {
      Operation whole{OpCompositeConstruct, operation.type};
      for (uint32_t index = 0; index < type[1]; ++index)
        whole.operands.push_back({load(type.id(0), at.offset / 8 + index, 0)});
      emit(std::move(whole), result);
    } else if (operation.code == OpLoad) {
      load(operation.type, at.offset / 8, result);
    } else {
      const bool is_cast = operation.code == OpBitcast || operation.code == OpPtrCastToGeneric;
      const bool is_chain =
          operation.code >= OpAccessChain && operation.code <= OpInBoundsPtrAccessChain;
      if (!is_cast && !is_chain)
        refuse("takes the address of a built-in variable");
      for (const auto [index, offset, stride] :
           is_chain ? body_.steps_of(operation) : decltype(body_.steps_of({})){}) {
        if (!body_.number(index))
          refuse("asks for an id or a size in a dimension that it computes");
        at.offset += offset + stride * *body_.number(index);
      }
      built_ins_[place(operation, result)] = at;
    }
  }

  const Module& module_;
  Body body_;
  Part own_{module_, {module_, body_}};
  std::vector<Part> libraries_;
  std::unordered_map<Id, BuiltInPlace> built_ins_;
  size_t instructions_ = 0;
};

} // namespace

Body read_body(const Module& module, std::string_view kernel,
               std::span<const Module* const> libraries) {
  const auto found = module.kernels.find(kernel);
  if (found == module.kernels.end())
    refuse("is not in its program's SPIR-V");
  return Inliner(module, libraries).read(found->second);
}

} // namespace reprise::spirv
