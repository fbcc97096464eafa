#pragma once

#include "ir/kernel/language.hpp"
#include "ir/spirv/instruction.hpp"

#include <map>
#include <unordered_map>

namespace reprise::spirv {

using namespace ir;

/// Where each part of a module is. It points into the module's bytes.
struct Module {
  /// Takes linear time. Refuses a module that is damaged or too large.
  explicit Module(std::span<const std::byte> bytes);

  Needs needs;
  /// The id of OpenCL.std. Other sets are either in `note_sets` or not known.
  uint32_t library = 0;
  std::set<uint32_t> note_sets;
  std::map<std::string_view, uint32_t> kernels, exports;
  // Each by an id.
  std::unordered_map<uint32_t, std::string_view> imports;
  std::unordered_map<uint32_t, Instruction> globals;
  std::unordered_map<uint32_t, std::vector<Instruction>> decorations, modes;
  /// From OpFunction up to its end.
  std::unordered_map<uint32_t, std::vector<Instruction>> functions;
};

/// Refuses a kernel that has something which the compiler does not know, or too much. What it
/// imports is in the `libraries`.
Body read_body(const Module& module, std::string_view kernel,
               std::span<const Module* const> libraries = {});

} // namespace reprise::spirv
