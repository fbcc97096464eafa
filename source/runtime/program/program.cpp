#include "hal/program.hpp"

#include "hal/adapter.hpp"
#include "ir/spirv/contents.hpp"

namespace reprise {
namespace {

/// OpenCL C and its options are judged by their words: a group can wait for another only with
/// something that makes a read see that one's write. The last three could bring that in unseen.
bool speaks_of_waiting(std::string_view text) {
  constexpr std::string_view words[] = {"atomic",  "atom_", "volatile", "fence",
                                        "barrier", "asm",   "include",  "##"};
  return std::ranges::any_of(words,
                             [&](std::string_view word) { return text.find(word) != text.npos; });
}

} // namespace

SharedImage read_source(const char* source, size_t length, urx_source_language_t language) {
  std::string_view text(source, length ? strnlen(source, length) : std::strlen(source));
  // Editors on Windows save a byte-order mark.
  if (text.starts_with("\xEF\xBB\xBF"))
    text.remove_prefix(3);
  if (text.empty())
    fail(UR_RESULT_ERROR_INVALID_SIZE, "the source is empty");
  return make_image(
      ProgramImage::Form::source, std::as_bytes(std::span(text)),
      {.groups_may_wait = language != URX_SOURCE_LANGUAGE_OPENCL_C || speaks_of_waiting(text)});
}

SharedImage Adapter::read_il(const Context& context, std::span<const std::byte> bytes) {
  for (const Ref<Device>& device : context.devices()) {
    const auto& targets = device->facts().binary_targets;
    if (std::ranges::find(targets, UR_DEVICE_BINARY_TARGET_SPIRV64) == targets.end())
      fail(UR_RESULT_ERROR_COMPILER_NOT_AVAILABLE, "the driver of \"{}\" does not take SPIR-V",
           device->facts().name);
  }
  return make_image(ProgramImage::Form::spirv, bytes, spirv::read_contents(bytes));
}

Program::Program(Context& context, const ProgramInput& input) : Program(context, input.devices) {
  origin_ = input.form;
  images_ = input.images;
  never_waits_ = !images_[0]->contents().groups_may_wait;
}

Program::Program(Context& context, std::vector<Ref<Device>> devices,
                 std::span<Program* const> parts)
    : context_(&context), never_waits_(!parts.empty()),
      devices_(&device_lists_.emplace_back(std::move(devices))) {
  for (Program* part : parts) {
    for (const Ref<Device>& device : this->devices()) {
      const std::optional<std::string> own = part->all_options(*device);
      std::optional<std::string>& common =
          part_options_.try_emplace(context.index_of(*device), own).first->second;
      common = common == own ? own : std::nullopt;
    }
    images_.insert(images_.end(), part->images_.begin(), part->images_.end());
    never_waits_ = never_waits_ && part->never_waits_;
  }
}

const KernelSignature* Program::signature_of(std::string_view kernel) const {
  for (const SharedImage& image : images_)
    if (const KernelSignature* signature = image->contents().find(kernel))
      return signature;
  return nullptr;
}

bool Program::groups_may_wait(std::string_view kernel) const {
  if (never_waits_)
    return false;
  const KernelSignature* signature = signature_of(kernel);
  return !signature || signature->groups_may_wait;
}

void Program::add_device(Device& device) {
  const std::lock_guard lock(record_mutex_);
  if (std::ranges::find(devices(), &device, &Ref<Device>::get) != devices().end())
    return;
  std::vector<Ref<Device>> longer = devices();
  longer.emplace_back(&device);
  devices_ = &device_lists_.emplace_back(std::move(longer));
}

void Program::note_options(const std::vector<Ref<Device>>& devices, const std::string& options) {
  if (speaks_of_waiting(options))
    never_waits_ = false;
  const std::lock_guard lock(record_mutex_);
  for (const Ref<Device>& device : devices)
    options_[context_->index_of(*device)] = options;
}

std::optional<std::string> Program::all_options(const Device& device) {
  std::string own = options_for(device).value_or("");
  const auto found = part_options_.find(context_->index_of(device));
  if (found == part_options_.end() || found->second == "")
    return own;
  if (!found->second)
    return std::nullopt;
  return own.empty() ? *found->second : *found->second + " " + own;
}

std::optional<std::string> Program::options_for(const Device& device) {
  const std::lock_guard lock(record_mutex_);
  const auto found = options_.find(context_->index_of(device));
  return found == options_.end() ? std::nullopt : std::optional(found->second);
}

} // namespace reprise
