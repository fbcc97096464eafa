// A program's bytes, copied once, with what has been read of them. SPIR-V, PTX, AMD's code objects
// and Intel's binaries give their kernels' parameters. Of a cubin, a fat binary or an offload
// bundle it is only checked that they are whole; a device's part is read when the program is built.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace reprise {

/// XXH3-128, the high half first. The program cache's files hold these.
using Digest = std::array<uint64_t, 2>;

Digest digest_of(std::span<const std::byte> bytes);

/// DPC++ gives a kernel that reads its global offset a twin with this suffix, which takes it.
constexpr std::string_view offset_suffix = "_with_offset";

struct KernelParameter {
  enum class Kind : uint8_t { unknown, value, pointer, local, image, sampler };

  Kind kind = Kind::unknown;
  /// In bytes. A value has one, and so has every parameter in PTX or an AMD code object.
  uint32_t size = 0;

  bool operator==(const KernelParameter&) const = default;
};

struct KernelSignature {
  std::vector<KernelParameter> parameters;
  /// Zeros where the kernel does not say.
  std::array<size_t, 3> required_group{};
  /// Whether one work-group may wait for another, through memory, so that they must run at once.
  bool groups_may_wait = true;
};

/// What has been read of an image. The defaults claim nothing.
struct ImageContents {
  /// One that the host can look up.
  struct Variable {
    std::string name;
    /// Zero if it is not known.
    uint32_t size;
    /// Its result id in SPIR-V.
    uint32_t id;
  };

  std::map<std::string, KernelSignature, std::less<>> kernels;
  bool lists_all_kernels = false;
  /// False for source in which no kernel's groups can, whatever the kernels are.
  bool groups_may_wait = true;
  /// The size of each specialization constant, by its id.
  std::map<uint32_t, uint32_t> constants;
  std::vector<Variable> variables;
  /// The processor that an AMD code object is for.
  std::string target;

  /// Null if the kernel is not described.
  [[nodiscard]] const KernelSignature* find(std::string_view kernel) const {
    const auto found = kernels.find(kernel);
    return found == kernels.end() ? nullptr : &found->second;
  }
};

/// The bytes of a program, and what they say. It never changes, so programs and threads share it.
class ProgramImage {
public:
  enum class Form : uint8_t {
    source,
    spirv,
    ptx,
    /// Machine code, or whatever else only a driver or its linker reads.
    binary,
    /// A fat binary or an offload bundle. What a device takes out of it is another image.
    bundle
  };

  ProgramImage(Form form, std::span<const std::byte> bytes, ImageContents contents);

  [[nodiscard]] Form form() const { return form_; }
  /// A NUL follows them, which is how compilers want source and PTX.
  [[nodiscard]] std::span<const std::byte> bytes() const {
    return {bytes_.data(), bytes_.size() - 1};
  }
  [[nodiscard]] std::string_view text() const { return {c_str(), bytes_.size() - 1}; }
  [[nodiscard]] const char* c_str() const { return reinterpret_cast<const char*>(bytes_.data()); }
  [[nodiscard]] std::vector<std::byte> copy() const { return {bytes_.begin(), bytes_.end() - 1}; }
  [[nodiscard]] const Digest& hash() const { return hash_; }
  [[nodiscard]] const ImageContents& contents() const { return contents_; }

  /// Refuses a specialization constant that the image lacks, or that has another size.
  void check_constant(uint32_t id, size_t size) const;

private:
  Form form_;
  Digest hash_;
  std::vector<std::byte> bytes_;
  ImageContents contents_;
};

using SharedImage = std::shared_ptr<const ProgramImage>;

inline SharedImage make_image(ProgramImage::Form form, std::span<const std::byte> bytes,
                              ImageContents contents = {}) {
  return std::make_shared<const ProgramImage>(form, bytes, std::move(contents));
}

} // namespace reprise
