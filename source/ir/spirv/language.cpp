#include "ir/spirv/language.hpp"

#include "ir/spirv/read/module.hpp"
#include "ir/spirv/write/stage.hpp"

namespace reprise::spirv {
namespace {

using namespace spv;

class SpirvReader final : public Reader {
public:
  explicit SpirvReader(std::span<const std::byte> bytes) : module_(bytes) {}

  [[nodiscard]] Body read(std::string_view kernel, bool /*is_shifted*/) const override {
    return read_body(module_, kernel);
  }
  [[nodiscard]] Body read_linked(std::string_view kernel,
                                 std::span<const Reader* const> libraries) const override {
    std::vector<const Module*> modules;
    for (const Reader* library : libraries)
      modules.push_back(&static_cast<const SpirvReader*>(library)->module_);
    return read_body(module_, kernel, modules);
  }

private:
  Module module_;
};

class Spirv final : public Language {
public:
  [[nodiscard]] std::unique_ptr<Reader> open(const ProgramImage& image) const override {
    if (image.form() == ProgramImage::Form::source)
      refuse("was built from source, and on this device the compiler reads only SPIR-V");
    if (image.form() != form)
      refuse("is in a program that was not built directly from SPIR-V");
    return std::make_unique<SpirvReader>(image.bytes());
  }

  [[nodiscard]] Body transfer(bool copies, uint32_t width) const override {
    Builder out;
    const Word element =
        width == 16 ? out.declare(OpTypeVector, 0, {out.integer(32), 4}) : out.integer(8 * width);
    const auto own_element = [&] {
      const Word type = out.pointer(StorageClassCrossWorkgroup, element);
      const Word start = out.parameter(type), offset = out.parameter(out.integer(64));
      return out.value(
          OpPtrAccessChain, type,
          {start, out.index(OpIAdd, offset, out.built_in(BuiltInGlobalInvocationId, 0))});
    };
    const Word to = own_element();
    const Word value =
        copies ? out.value(OpLoad, element, {own_element(), MemoryAccessAlignedMask, width})
               : out.parameter(element);
    out.effect(OpStore, {to, value, MemoryAccessAlignedMask, width});
    const Words words = std::move(out).finish("transfer");
    return read_body(Module(std::as_bytes(std::span(words))), "transfer");
  }

  [[nodiscard]] std::string write(const Recipe& recipe) const override {
    const Words words = write_kernel(recipe);
    return {reinterpret_cast<const char*>(words.data()), sizeof(Word) * words.size()};
  }
};

} // namespace

const Language& language() {
  static const Spirv instance;
  return instance;
}

} // namespace reprise::spirv
