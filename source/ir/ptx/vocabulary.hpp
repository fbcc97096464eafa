// The parts of PTX whose meaning we know. These are allow-lists: a word that a later PTX adds
// costs a kernel its variant, and never its result.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace reprise::ptx {

inline bool among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

enum class Opcode {
  unknown,
  ordinary, ///< Touches no memory, or touches it coherently and in program order.
  load,     ///< `ld` and `ldu`, which are ordinary or not by their qualifiers.
  call,
  texture,         ///< Goes through a cache that a wait is not documented to invalidate.
  grid_dependency, ///< `griddepcontrol`
};

[[nodiscard]] Opcode classify_opcode(std::string_view word);

/// Whether an instruction computes its first operand from the others, and from nothing else but
/// the carry.
[[nodiscard]] bool is_pure(std::string_view opcode);

/// In bytes; 0 for a directive that names no type.
[[nodiscard]] uint32_t type_size(std::string_view directive);

/// Whether `ld` with this qualifier still sees every write that precedes a wait.
[[nodiscard]] bool is_coherent_load_qualifier(std::string_view directive);

[[nodiscard]] bool is_linkage(std::string_view directive);
[[nodiscard]] bool is_pointer_attribute(std::string_view directive);
/// Whether a directive in a function's header only guides compilation or shapes the launch.
[[nodiscard]] bool is_tuning_directive(std::string_view directive);
/// Whether a directive starts a module-level statement that ends with a semicolon.
[[nodiscard]] bool is_module_statement(std::string_view directive);
/// Whether a directive in a body starts a statement that a copy of the function may repeat.
[[nodiscard]] bool is_private_statement(std::string_view directive);
/// Whether the driver supplies this function, and a variant may call it.
[[nodiscard]] bool is_system_call(std::string_view name);

} // namespace reprise::ptx
