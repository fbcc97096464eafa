#include "ir/ptx/language.hpp"

#include "ir/ptx/image.hpp"
#include "ir/ptx/lexer.hpp"
#include "ir/ptx/write/stage.hpp"

#include <mutex>

namespace reprise::ptx {
namespace {

using ir::refuse;

template <class Step>
auto understood(Step step) try {
  return step();
} catch (const NotUnderstood& error) {
  refuse("has PTX that the compiler cannot read: {}", error.what());
}

class PtxReader final : public ir::Reader {
public:
  explicit PtxReader(std::string_view text) : index_(text) {}
  explicit PtxReader(std::string&& text) : own_text_(std::move(text)), index_(own_text_) {}

  /// DPC++ gives a kernel that reads its offset a twin, which takes it.
  [[nodiscard]] ir::Body read(std::string_view kernel, bool is_shifted) const override {
    const auto none = index_.functions.end();
    const auto twin =
        is_shifted ? index_.functions.find(std::string(kernel).append(offset_suffix)) : none;
    const auto found = twin != none ? twin : index_.functions.find(kernel);
    if (found == none || !found->second->kernel)
      refuse("is not in its program's PTX");
    Listing listing = understood([&] { return list_kernel(index_, *found->second); });
    listing.takes_offset = twin != none;
    resolve_arguments(listing);
    find_roundings(listing);
    return make_body(std::move(listing));
  }

private:
  std::string own_text_;
  Index index_;
};

class Ptx final : public ir::Language {
public:
  Ptx(unsigned sm, bool has_clusters) : sm_(sm) {
    // Larger clusters are not promised on every device, or in every part of one.
    constexpr uint32_t portable_cluster = 8;
    form = ProgramImage::Form::ptx;
    forwards_values = divides_groups = true;
    // Older devices have no atomic that acquires and releases.
    writes_epilogues = sm >= 70;
    cluster_size = has_clusters ? portable_cluster : 1;
  }

  [[nodiscard]] std::unique_ptr<ir::Reader> open(const ProgramImage& image) const override {
    std::optional<std::string> inner = embedded_ptx(image.bytes(), sm_);
    if (!inner && image.form() != form)
      refuse("is machine code with no PTX for this device; build it with some");
    if ((inner ? inner->size() : image.bytes().size()) > max_module_size)
      refuse("is in a module of more than {} MiB", max_module_size >> 20);
    return understood([&] {
      return inner ? std::make_unique<PtxReader>(std::move(*inner))
                   : std::make_unique<PtxReader>(image.text());
    });
  }

  [[nodiscard]] ir::Body transfer(bool copies, uint32_t width) const override {
    const std::string type = width == 16 ? "v2.b64" : fmt::format("b{}", 8 * width);
    const std::string_view value = width == 16 ? "{value, high}" : "value";
    const auto address = [width](std::string_view name) {
      return fmt::format("ld.param.u64 {0}, [{0}_start]; ld.param.u64 offset, [{0}_offset];"
                         "add.u64 offset, offset, id; mad.lo.u64 {0}, offset, {1}, {0};",
                         name, width);
    };
    return PtxReader(
               fmt::format(
                   ".version 6.0 .target sm_50 .address_size 64 "
                   ".entry transfer(.param .u64 to_start, .param .u64 to_offset, {}) {{"
                   ".reg .b64 to, from, offset, id, high; .reg .b{} value;"
                   "cvt.u64.u32 id, %reprise_id; {} {}.{} {}, [{}]; st.global.{} [to], {}; }}",
                   copies ? ".param .u64 from_start, .param .u64 from_offset"
                          : fmt::format(".param .b8 pattern[{}]", width),
                   std::clamp(8 * width, 32U, 64U), address("to"),
                   copies ? address("from") + "ld.global" : "ld.param", type, value,
                   copies ? "from" : "pattern", type, value))
        .read("transfer", false);
  }

  [[nodiscard]] std::string write(const ir::Recipe& recipe) const override {
    return write_kernel(recipe);
  }

private:
  unsigned sm_;
};

} // namespace

const ir::Language& language(unsigned sm, bool has_clusters) {
  static std::mutex mutex;
  static auto& all = *new std::map<std::pair<unsigned, bool>, Ptx>;
  const std::lock_guard lock(mutex);
  return all.try_emplace({sm, has_clusters}, sm, has_clusters).first->second;
}

} // namespace reprise::ptx
