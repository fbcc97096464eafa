#include "ir/source/language.hpp"

#include "ir/source/read/parser.hpp"

#include <charconv>

namespace reprise::source {
namespace {

using ir::refuse;

/// A kernel that is not `extern "C"` is known by a name that starts with `_Z`, the length of its
/// own name, and that.
std::string_view own_name_of(std::string_view kernel) {
  if (!kernel.starts_with("_Z"))
    return kernel;
  size_t length = 0;
  const char* start = std::from_chars(kernel.data() + 2, kernel.data() + kernel.size(), length).ptr;
  return length ? kernel.substr(start - kernel.data(), length) : kernel;
}

class SourceReader final : public ir::Reader {
public:
  explicit SourceReader(std::string_view text) : module_(text) {}

  /// With an offset, the adapter launches the kernel's twin, which takes it.
  [[nodiscard]] ir::Body read(std::string_view kernel, bool is_shifted) const override {
    const std::string name = std::string(kernel).append(is_shifted ? offset_suffix : "");
    return Parser(module_).read_kernel(module_.mentions(name) ? name : own_name_of(name),
                                       is_shifted);
  }

private:
  Module module_;
};

class Hip final : public ir::Language {
public:
  Hip() {
    form = ProgramImage::Form::source;
    drops_stores = false;
  }

  [[nodiscard]] std::unique_ptr<ir::Reader> open(const ProgramImage& image) const override {
    if (image.form() != form)
      refuse("is machine code or bitcode; the compiler joins HIP kernels only from source that is "
             "built in one step");
    if (image.bytes().size() > max_module_size)
      refuse("is in a module of more than {} MiB", max_module_size >> 20);
    return std::make_unique<SourceReader>(image.text());
  }

  [[nodiscard]] ir::Body transfer(bool copies, uint32_t width) const override {
    const char* type = width == 1   ? "unsigned char"
                       : width == 2 ? "unsigned short"
                       : width == 4 ? "unsigned"
                       : width == 8 ? "unsigned long"
                                    : "uint4";
    return SourceReader(
               fmt::format("__global__ void transfer({0}* to, size_t to_offset, {0}{1}) {{"
                           "  to[to_offset + {2}] = {3};"
                           "}}",
                           type, copies ? "* from, size_t from_offset" : " pattern", own_id,
                           copies ? fmt::format("from[from_offset + {}]", own_id) : "pattern"))
        .read("transfer", false);
  }

  [[nodiscard]] std::string write(const ir::Recipe& recipe) const override {
    return write_kernel(recipe);
  }
};

} // namespace

const ir::Language& language() {
  static const Hip& hip = *new Hip;
  return hip;
}

} // namespace reprise::source
