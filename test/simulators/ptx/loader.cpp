// An instruction that is not known fails the load, and the error log names it. There are no
// textures, surfaces of other than two dimensions, tensor cores, packed or bf16 arithmetic, printf
// or device malloc. The blocks of a cluster can meet at barrier.cluster, if each `arrive` is
// followed by its `wait`, but cannot reach each other's shared memory.
#include "ptx/loader.hpp"

#include "ptx/decoder.hpp"

#include <fmt/core.h>

#include <bit>
#include <charconv>
#include <cstring>
#include <set>

namespace sim::ptx {
namespace {

enum class Linkage { internal, visible, weak, external };

Linkage take_linkage(Cursor& cursor) {
  if (cursor.accept(".visible"))
    return Linkage::visible;
  if (cursor.accept(".weak") || cursor.accept(".common"))
    return Linkage::weak;
  return cursor.accept(".extern") ? Linkage::external : Linkage::internal;
}

Dim3 take_dimensions(Cursor& cursor) {
  Dim3 size{1, 1, 1};
  size_t axis = 0;
  do {
    size[axis++] = cursor.take_integer();
  } while (axis < size.size() && cursor.accept(","));
  return size;
}

std::vector<Parameter> take_parameters(Cursor& cursor, Function& function, Symbols& symbols) {
  std::vector<Parameter> parameters;
  if (!cursor.accept("("))
    return parameters;
  while (!cursor.accept(")")) {
    cursor.expect(".param");
    const Variable variable = take_variables(cursor, true).front();
    const uint32_t offset =
        append(function.is_kernel ? function.parameter_size : function.frame_size, variable.size,
               variable.alignment);
    parameters.push_back({offset, static_cast<uint32_t>(variable.size)});
    symbols[std::string(variable.name)] =
        function.is_kernel ? Symbol{Symbol::Kind::address, window(Space::param) + offset}
                           : Symbol{Symbol::Kind::frame, offset, variable.size};
    if (!cursor.at(")"))
      cursor.expect(",");
  }
  return parameters;
}

void take_directives(Cursor& cursor, Function& function) {
  while (cursor.at(Token::Kind::directive)) {
    const std::string_view directive = cursor.take();
    if (directive == ".reqntid")
      function.required_threads = take_dimensions(cursor);
    else if (directive == ".maxntid")
      function.max_threads = take_dimensions(cursor);
    else if (directive == ".reqnctapercluster")
      function.required_cluster = take_dimensions(cursor);
    else if (directive == ".minnctapersm" || directive == ".maxnreg" ||
             directive == ".maxclusterrank")
      cursor.take_integer();
    else if (directive == ".pragma")
      cursor.skip_past(";");
    else if (directive != ".noreturn" && directive != ".explicitcluster")
      cursor.fail(fmt::format("the simulator does not know '{}' on a function", directive));
  }
}

/// The number of values in an initializer, whose nesting carries no information.
uint64_t count_values(Cursor cursor) {
  uint64_t count = 1;
  while (!cursor.at(";"))
    count += static_cast<uint64_t>(cursor.take() == ",");
  return count;
}

/// Looks at all that a kernel can call, and gives the shared variables there their offsets.
void complete_kernel(Program& program, size_t kernel_index, const std::vector<size_t>& in_tables) {
  Function& kernel = program.functions[kernel_index];
  std::set<size_t> reached;
  std::set<size_t> variables;
  std::vector<size_t> pending = in_tables;
  for (pending.push_back(kernel_index); !pending.empty();) {
    const size_t index = pending.back();
    pending.pop_back();
    if (!reached.insert(index).second)
      continue;
    const Function& function = program.functions[index];
    pending.insert(pending.end(), function.references.begin(), function.references.end());
    for (const Instruction& instruction : function.code) {
      kernel.reads_non_coherently |= instruction.non_coherent;
      if (instruction.op == Op::shared_address)
        variables.insert(instruction.immediate);
    }
  }

  kernel.shared_offsets.assign(program.shared_variables.size(), UINT32_MAX);
  uint32_t dynamic_alignment = 16;
  for (const size_t index : variables) {
    const auto [size, alignment] = program.shared_variables[index];
    if (size == 0)
      dynamic_alignment = std::max(dynamic_alignment, alignment);
    else
      kernel.shared_offsets[index] = append(kernel.static_shared_size, size, alignment);
  }
  append(kernel.dynamic_shared_offset = kernel.static_shared_size, 0, dynamic_alignment);
  for (const size_t index : variables)
    if (program.shared_variables[index].size == 0)
      kernel.shared_offsets[index] = kernel.dynamic_shared_offset;
}

/// Declares everything in every text first, so that bodies and initializers can refer to any of it.
class Loader {
public:
  explicit Loader(const LoadOptions& options) : options_(options) {}

  void declare(const std::string& text) {
    Source& source = sources_.emplace_back();
    source.tokens = tokenize(text);
    Cursor cursor(source.tokens);
    take_header(cursor, source.unit);
    while (!cursor.at(Token::Kind::end))
      take_declaration(cursor, source);
  }

  Program link() {
    for (Source& source : sources_) {
      for (const std::string& name : source.linked_names)
        source.unit.symbols[name] = resolve(name);
      for (Initializer& initializer : source.initializers)
        initialize(source.unit, initializer);
      for (Body& body : source.bodies)
        Decoder(program_, source.unit, program_.functions[body.function],
                std::move(body.parameters), body.cursor)
            .decode();
    }
    for (size_t index = 0; index < program_.functions.size(); ++index)
      if (program_.functions[index].is_kernel)
        complete_kernel(program_, index, functions_in_tables_);
    return std::move(program_);
  }

private:
  struct Body {
    size_t function;
    Symbols parameters;
    Cursor cursor;
  };
  struct Initializer {
    Type type;
    std::span<std::byte> bytes;
    Cursor cursor;
  };
  struct Source {
    std::vector<Token> tokens;
    Unit unit;
    std::vector<std::string> linked_names;
    std::vector<Body> bodies;
    std::vector<Initializer> initializers;
  };
  struct Export {
    Symbol symbol;
    bool weak;
  };

  void take_header(Cursor& cursor, Unit& unit) {
    cursor.expect(".version");
    const std::string_view version = cursor.take(Token::Kind::number);
    const char* dot = std::from_chars(version.begin(), version.end(), unit.version.major).ptr;
    std::from_chars(std::min(dot + 1, version.end()), version.end(), unit.version.minor);
    if (unit.version > options_.newest_version)
      throw LoadError(fmt::format("unsupported .version {}; this driver knows up to {}.{}", version,
                                  options_.newest_version.major, options_.newest_version.minor),
                      LoadError::Kind::too_new);

    cursor.expect(".target");
    const std::string_view target = cursor.take(Token::Kind::name);
    if (target.starts_with("sm_"))
      std::from_chars(target.begin() + 3, target.end(), unit.target);
    if (unit.target == 0 || unit.target > options_.architecture ||
        (target.ends_with('a') && unit.target != options_.architecture))
      cursor.fail(fmt::format(".target {} does not run on sm_{}", target, options_.architecture));
    if (unit.target >= 89 && unit.version < Version{7, 8})
      cursor.fail(fmt::format(".version {} does not support .target {}", version, target));
    program_.target = std::max(program_.target, unit.target);
    while (cursor.accept(","))
      cursor.take(Token::Kind::name);
    cursor.expect(".address_size");
    cursor.expect("64");
  }

  void take_declaration(Cursor& cursor, Source& source) {
    if (cursor.at(".file"))
      return cursor.skip_line();
    if (cursor.at(".pragma"))
      return cursor.skip_past(";");
    if (cursor.accept(".section")) {
      cursor.take();
      return cursor.skip_braces();
    }
    const Linkage linkage = take_linkage(cursor);
    const std::string_view kind = cursor.take(Token::Kind::directive);
    if (kind == ".entry" || kind == ".func")
      return take_function(cursor, source, linkage, kind == ".entry");
    if (kind != ".global" && kind != ".const" && kind != ".shared")
      cursor.fail(fmt::format("the simulator does not know '{}' outside a function", kind));
    for (const Variable& variable : take_variables(cursor, false)) {
      if (kind == ".shared")
        source.unit.symbols[std::string(variable.name)] = declare_shared(program_, variable);
      else if (linkage == Linkage::external)
        source.linked_names.emplace_back(variable.name);
      else
        take_global(cursor, source, linkage, variable);
    }
    cursor.expect(";");
  }

  void take_function(Cursor& cursor, Source& source, Linkage linkage, bool is_kernel) {
    Function function{.is_kernel = is_kernel};
    Symbols parameters;
    function.signature.results = take_parameters(cursor, function, parameters);
    function.name = cursor.take(Token::Kind::name);
    function.signature.parameters = take_parameters(cursor, function, parameters);
    take_directives(cursor, function);
    if (cursor.accept(";")) {
      if (linkage != Linkage::internal)
        source.linked_names.push_back(function.name);
      return;
    }
    const size_t index = program_.functions.size();
    define(cursor, source, linkage, function.name, {Symbol::Kind::function, index});
    program_.functions.push_back(std::move(function));
    source.bodies.push_back({index, std::move(parameters), cursor});
    cursor.skip_braces();
  }

  void take_global(Cursor& cursor, Source& source, Linkage linkage, const Variable& variable) {
    const bool initialized = cursor.accept("=");
    const size_t size = variable.size == 0 && initialized
                            ? count_values(cursor) * variable.type.bytes()
                            : variable.size;
    const Region& region =
        options_.allocate(std::max<size_t>(size, 1), variable.alignment, variable.managed);
    std::memset(region.bytes.get(), 0, region.size);
    const std::string name(variable.name);
    define(cursor, source, linkage, name, {Symbol::Kind::address, region.base, size});
    program_.globals.push_back({name, region.base, size});
    if (!initialized)
      return;
    source.initializers.push_back({variable.type, {region.bytes.get(), size}, cursor});
    while (!cursor.at(";"))
      cursor.take();
  }

  void define(const Cursor& cursor, Source& source, Linkage linkage, const std::string& name,
              Symbol symbol) {
    bool duplicate = !source.unit.symbols.emplace(name, symbol).second;
    if (linkage != Linkage::internal) {
      const Export definition{symbol, linkage == Linkage::weak};
      const auto [existing, first] = exports_.emplace(name, definition);
      if (!first && !definition.weak) {
        duplicate |= !existing->second.weak;
        existing->second = definition;
      }
      source.linked_names.push_back(name);
    }
    if (duplicate)
      cursor.fail(fmt::format("multiple definitions of '{}'", name));
  }

  Symbol resolve(const std::string& name) {
    if (const auto found = exports_.find(name); found != exports_.end())
      return found->second.symbol;
    if (name != "__assertfail" && name != "vprintf" && name != "malloc" && name != "free")
      return {};
    // The driver supplies these. A program that only refers to one must still load.
    const Trap trap = name == "__assertfail" ? Trap::assertion : Trap::system_call;
    program_.functions.push_back(
        {.name = name, .code = {{.op = Op::trap, .variant = static_cast<uint8_t>(trap)}}});
    const Symbol symbol{Symbol::Kind::function, program_.functions.size() - 1};
    return exports_.emplace(name, Export{symbol, true}).first->second.symbol;
  }

  /// A number, `name`, `generic(name)`, either plus an offset, or `0xFF00(value)` for one byte.
  uint64_t take_value(const Unit& unit, Cursor& cursor, Type type) {
    uint64_t value = 0;
    if (cursor.accept("generic")) {
      cursor.expect("(");
      value = take_value(unit, cursor, type);
      cursor.expect(")");
    } else if (cursor.at(Token::Kind::name)) {
      const std::string name(cursor.take());
      const auto found = unit.symbols.find(name);
      const Symbol symbol = found == unit.symbols.end() ? Symbol{} : found->second;
      if (symbol.kind == Symbol::Kind::function)
        value = window(Space::code) + functions_in_tables_.emplace_back(symbol.value);
      else if (symbol.kind == Symbol::Kind::address)
        value = symbol.value;
      else
        cursor.fail(fmt::format("'{}' has no address to initialize with", name));
    } else {
      value = take_literal(cursor, type);
      if (value != 0 && cursor.accept("(")) {
        value = (take_value(unit, cursor, type) & value) >> std::countr_zero(value);
        cursor.expect(")");
      }
    }
    return cursor.accept("+") ? value + cursor.take_integer() : value;
  }

  void initialize(const Unit& unit, Initializer& initializer) {
    auto& [type, bytes, cursor] = initializer;
    while (!cursor.at(";")) {
      if (cursor.accept("{") || cursor.accept("}") || cursor.accept(","))
        continue;
      const uint64_t value = take_value(unit, cursor, type);
      if (bytes.size() < type.bytes())
        cursor.fail("an initializer has too many values");
      std::memcpy(bytes.data(), &value, type.bytes());
      bytes = bytes.subspan(type.bytes());
    }
  }

  const LoadOptions& options_;
  Program program_;
  std::deque<Source> sources_;
  std::unordered_map<std::string, Export> exports_;
  /// Functions whose addresses are in variables, and that any kernel may therefore call.
  std::vector<size_t> functions_in_tables_;
};

} // namespace

Program load(std::span<const std::string> texts, const LoadOptions& options) {
  Loader loader(options);
  for (const std::string& text : texts)
    loader.declare(text);
  return loader.link();
}

} // namespace sim::ptx
