// What the compiler needs of a device's kernel language: reading kernels, and writing joined ones.
#pragma once

#include "ir/kernel/recipe.hpp"
#include "ir/program/program_image.hpp"

namespace reprise::ir {

/// An image that has been looked through once. It may point into the image.
class Reader {
public:
  virtual ~Reader() = default;

  /// Gives the kernel that a launch runs, with an offset or with none. Refuses one that has
  /// something which the compiler does not know, or too much.
  [[nodiscard]] virtual Body read(std::string_view kernel, bool is_shifted) const = 0;
  /// The same, where the kernel may call into other images of its language.
  [[nodiscard]] virtual Body read_linked(std::string_view /*kernel*/,
                                         std::span<const Reader* const> /*libraries*/) const {
    refuse("is in a program that was linked from several modules");
  }
};

/// Each is never destroyed, because a build may still run while the process exits.
class Language {
public:
  static constexpr size_t max_module_size = size_t{64} << 20, max_instructions = 20000;

  /// Takes linear time. Refuses an image that is damaged, too large or in another language. In
  /// source, each build option follows the text, after a NUL.
  [[nodiscard]] virtual std::unique_ptr<Reader> open(const ProgramImage& image) const = 0;
  /// A kernel in which each work-item fills or copies `width` bytes, a power of two up to 16. Its
  /// arguments are a pointer and a 64-bit offset in elements, and then the same again or the value.
  [[nodiscard]] virtual Body transfer(bool copies, uint32_t width) const = 0;
  [[nodiscard]] virtual std::string write(const Recipe& recipe) const = 0;

  /// That of what it writes.
  ProgramImage::Form form = ProgramImage::Form::spirv;
  /// Whether what it writes can leave out stores to the buffer's own allocations.
  bool drops_stores = true;
  /// Whether it passes values on in registers by itself, since no driver can be told of aliases.
  bool forwards_values = false;
  /// Whether parts of a group can have barriers of their own.
  bool divides_groups = false;
  /// Whether it can write a kernel that Recipe::has_epilogue.
  bool writes_epilogues = false;
  /// The most groups that can share a barrier.
  uint32_t cluster_size = 1;

  /// Kernels of text see their launch as whole groups, and a local argument as an offset.
  [[nodiscard]] bool is_text() const { return form != ProgramImage::Form::spirv; }

protected:
  ~Language() = default;
};

} // namespace reprise::ir
