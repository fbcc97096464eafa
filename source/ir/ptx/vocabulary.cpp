#include "vocabulary.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>

namespace reprise::ptx {
namespace {

template <size_t count>
constexpr auto sorted(std::array<std::string_view, count> words) {
  std::sort(words.begin(), words.end());
  return words;
}

bool is_ordinary(std::string_view word) {
  // clang-format off
  static constexpr auto opcodes = sorted(std::to_array<std::string_view>({
      // Video
      "vabsdiff", "vabsdiff2", "vabsdiff4", "vadd", "vadd2", "vadd4", "vavrg2", "vavrg4", "vmad",
      "vmax", "vmax2", "vmax4", "vmin", "vmin2", "vmin4", "vset", "vset2", "vset4", "vshl", "vshr",
      "vsub", "vsub2", "vsub4",
      // Memory
      "alloca", "atom", "cp", "createpolicy", "cvta", "fence", "getctarank", "mapa", "membar",
      "prefetch", "red", "st", "stackrestore", "stacksave",
      // Control, and exchange within a block
      "activemask", "bar", "barrier", "bra", "brkpt", "brx", "elect", "exit", "match", "mbarrier",
      "nanosleep", "redux", "ret", "setmaxnreg", "shfl", "trap", "vote",
      // Matrices
      "ldmatrix", "mma", "movmatrix", "stmatrix", "wgmma", "wmma",
  }));
  // clang-format on
  return is_pure(word) || std::binary_search(opcodes.begin(), opcodes.end(), word);
}

} // namespace

bool is_pure(std::string_view opcode) {
  // clang-format off
  static constexpr auto opcodes = sorted(std::to_array<std::string_view>({
      // Arithmetic
      "abs", "add", "addc", "copysign", "cos", "div", "dp2a", "dp4a", "ex2", "fma", "lg2", "mad",
      "mad24", "madc", "max", "min", "mul", "mul24", "neg", "rcp", "rem", "rsqrt", "sad", "sin",
      "sqrt", "sub", "subc", "tanh", "testp",
      // Bits, comparison and conversion
      "and", "bfe", "bfi", "bfind", "bmsk", "brev", "clz", "cnot", "cvt", "fns", "isspacep", "lop3",
      "mov", "not", "or", "popc", "prmt", "selp", "set", "setp", "shf", "shl", "shr", "slct",
      "szext", "xor",
  }));
  // clang-format on
  return std::binary_search(opcodes.begin(), opcodes.end(), opcode);
}

Opcode classify_opcode(std::string_view word) {
  if (word == "ld" || word == "ldu")
    return Opcode::load;
  if (is_ordinary(word))
    return Opcode::ordinary;
  if (word == "call")
    return Opcode::call;
  if (word == "griddepcontrol")
    return Opcode::grid_dependency;
  if (among(word, {"tex", "tld4", "txq", "suld", "sust", "sured", "suq", "istypep"}))
    return Opcode::texture;
  return Opcode::unknown;
}

uint32_t type_size(std::string_view directive) {
  if (among(directive, {".b32", ".u32", ".s32", ".f32", ".f16x2"}))
    return 4;
  if (among(directive, {".b64", ".u64", ".s64", ".f64"}))
    return 8;
  if (among(directive, {".b16", ".u16", ".s16", ".f16"}))
    return 2;
  if (among(directive, {".b8", ".u8", ".s8"}))
    return 1;
  return directive == ".b128" ? 16 : 0;
}

bool is_coherent_load_qualifier(std::string_view directive) {
  return type_size(directive) != 0 || directive.starts_with(".L1::") ||
         directive.starts_with(".L2::") ||
         among(directive, {".global", ".param", ".param::entry", ".param::func", ".local",
                           ".shared", ".shared::cta", ".shared::cluster"}) ||
         among(directive, {".v2", ".v4", ".v8", ".ca", ".cg", ".cs", ".lu", ".cv"}) ||
         among(directive, {".weak", ".volatile", ".relaxed", ".acquire", ".mmio", ".cta",
                           ".cluster", ".gpu", ".sys"});
}

bool is_linkage(std::string_view directive) {
  return among(directive, {".visible", ".weak", ".extern", ".common"});
}

bool is_pointer_attribute(std::string_view directive) {
  return among(directive, {".ptr", ".global", ".shared", ".const", ".local"});
}

bool is_tuning_directive(std::string_view directive) {
  return among(directive, {".maxnreg", ".minnctapersm", ".maxnctapersm", ".reqnctapercluster",
                           ".explicitcluster", ".maxclusterrank"});
}

bool is_module_statement(std::string_view directive) {
  return among(directive, {".global", ".const", ".shared", ".pragma", ".alias"});
}

bool is_private_statement(std::string_view directive) {
  return among(directive, {".reg", ".param", ".local", ".shared", ".pragma", ".branchtargets",
                           ".callprototype", ".calltargets"});
}

bool is_system_call(std::string_view name) {
  return name == "vprintf" || name == "__assertfail";
}

} // namespace reprise::ptx
