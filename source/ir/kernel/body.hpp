// One kernel, apart from its module, with its calls inlined. Its operations are those of SPIR-V,
// whichever language it was read from.
#pragma once

#include "base/error.hpp"

#include <boost/container/small_vector.hpp>
#include <spirv/unified1/spirv.hpp>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <set>
#include <vector>

namespace reprise::ir {

/// An index into a body's operations. Zero is none.
using Id = uint32_t;

/// Says why a kernel is left alone, as words that can follow its name.
template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
  throw_formatted(UR_RESULT_ERROR_UNSUPPORTED_FEATURE, format, fmt::make_format_args(args...));
}

/// Ours, for a load of a built-in variable. Its literals are the variable and the dimension.
constexpr auto OpBuiltIn = spv::Op(0xFFFF);
/// Ours, for any function of its operands alone that the analysis does not follow.
constexpr auto OpOpaque = spv::Op(0xFFFE);

/// An instruction. A type, a constant or a variable of the module is one too.
struct Operation {
  struct Operand {
    uint32_t word;
    bool is_id = true;
  };
  struct Decoration {
    spv::Decoration kind;
    std::optional<uint32_t> value;
  };

  spv::Op code = spv::OpNop;
  Id type = 0;
  /// Those after the type and the result. OpExtInst, always of OpenCL.std, lacks its set.
  boost::container::small_vector<Operand, 4> operands;
  std::vector<Decoration> decorations;
  bool has_result = true, is_global = false;
  /// For a type, as OpenCL lays it out.
  uint64_t size = 0, alignment = 1;

  /// Zero past the end.
  uint32_t operator[](size_t place) const {
    return place < operands.size() ? operands[place].word : 0;
  }
  /// The operand if it is an id, and otherwise none.
  [[nodiscard]] Id id(size_t place) const {
    return place < operands.size() && operands[place].is_id ? operands[place].word : 0;
  }
  /// The decoration's value, or 1 if it has none, or 0 if it is absent.
  [[nodiscard]] uint32_t decoration(spv::Decoration kind) const {
    const auto found = std::ranges::find(decorations, kind, &Decoration::kind);
    return found == decorations.end() ? 0 : found->value.value_or(1);
  }
};

struct Block {
  Id label;
  /// Its phis come first, and the last one branches or returns.
  std::vector<Id> operations;
  /// Indices of blocks, one for each label in the last operation.
  std::vector<uint32_t> successors;
  /// The innermost one that holds it.
  uint32_t loop = 0;
};

struct Loop {
  uint32_t parent = 0, depth = 0;
  /// Its own blocks and the headers of the loops directly in it, ascending. Its header is first.
  std::vector<uint32_t> blocks;
  /// What it computes for later code.
  std::vector<Id> results;
  bool is_innermost = true;
};

/// What a module that holds a kernel must declare.
struct Needs {
  uint32_t version = 0x10000;
  /// The language and its version, by which a driver may choose how to compile.
  std::vector<uint32_t> source;
  std::set<uint32_t> capabilities;
  std::set<std::string> extensions;

  void add(const Needs& other) {
    version = std::max(version, other.version);
    source = std::max(source, other.source);
    capabilities.insert(other.capabilities.begin(), other.capabilities.end());
    extensions.insert(other.extensions.begin(), other.extensions.end());
  }
};

/// A kernel in a language of text, whose joined kernels are written from this. Its body is only a
/// model of it, for the analysis.
struct Text {
  virtual ~Text() = default;

  // These give the body parameters, in this order, after those that a launch has arguments for.
  /// Whether it takes its launch's offset, as three words.
  bool takes_offset = false;
  /// If set, it takes a pointer to local memory: so many bytes, and then those of its launch.
  std::optional<uint32_t> local_memory;
  /// It takes the address of each of these variables of its program.
  std::vector<std::string> variables;
};

struct Body {
  std::vector<Operation> operations{1};
  std::vector<Id> parameters;
  /// Those of the work-item, which are in no block.
  std::vector<Id> variables;
  /// Each comes before those that it branches to, unless that closes a loop.
  std::vector<Block> blocks;
  /// The first is the whole kernel.
  std::vector<Loop> loops;

  Needs needs;
  bool forbids_contraction = false;
  /// Zero where the kernel does not say.
  uint32_t sub_group_size = 0;
  /// Null for SPIR-V.
  std::shared_ptr<const Text> text;

  const Operation& operator[](Id id) const { return operations[id]; }
  [[nodiscard]] const Operation& type_of(Id id) const { return operations[operations[id].type]; }
  [[nodiscard]] const Operation& pointee_of(Id id) const { return operations[type_of(id).id(1)]; }
  [[nodiscard]] spv::StorageClass space_of(Id id) const {
    return spv::StorageClass(type_of(id)[0]);
  }
  /// The type itself, or that of a vector's elements.
  [[nodiscard]] const Operation& scalar_of(Id type) const {
    return operations[operations[type].code == spv::OpTypeVector ? operations[type].id(0) : type];
  }
  [[nodiscard]] bool is_float(Id id) const {
    return scalar_of(operations[id].type).code == spv::OpTypeFloat;
  }
  /// The width of an integer or a pointer, 1 for a truth value, and 0 for anything else.
  [[nodiscard]] uint32_t bits_of(Id id) const;
  /// The value of an integer constant, read as signed.
  [[nodiscard]] std::optional<int64_t> number(Id id) const;

  /// One index of an access chain moves a pointer by `offset`, and by `stride` for each unit.
  struct Step {
    Id index;
    uint64_t offset, stride;
  };
  [[nodiscard]] boost::container::small_vector<Step, 4> steps_of(const Operation& chain) const;
  /// Where a struct's member starts. The one after the last is the struct's end.
  [[nodiscard]] uint64_t offset_of(const Operation& type, size_t member) const;
  [[nodiscard]] bool is_in(uint32_t block, uint32_t loop) const;
};

/// Puts a body's blocks in order, drops those that nothing reaches, and finds its loops.
void find_flow(Body& body);

} // namespace reprise::ir
