#include "adapters/hip/image.hpp"
#include "adapters/hip/runtime.hpp"

#include <algorithm>

namespace reprise::vendor {

void check_image(std::span<const std::byte> image, bool is_il) {
  if (is_il && !why_no_compiler().empty())
    fail(UR_RESULT_ERROR_COMPILER_NOT_AVAILABLE, "a program from IL needs hipRTC: {}",
         why_no_compiler());
  if (!amd::is_image(image))
    fail(UR_RESULT_ERROR_INVALID_BINARY,
         "the {} bytes are not an AMD code object, an offload bundle or LLVM bitcode",
         image.size());
  amd::check(image);
}

/// The runtime takes an image with no size, so it only ever sees one code object, already checked.
LoadedModule load_module(int ordinal, std::span<const Bytes> images, const std::string&) {
  const std::string target = target_of(ordinal);
  std::vector<Bytes> parts;
  for (const Bytes& image : images)
    parts.push_back(amd::select(image, target));
  const bool all_bitcode = std::ranges::all_of(parts, amd::is_bitcode);
  if (!all_bitcode && parts.size() > 1)
    fail(UR_RESULT_ERROR_PROGRAM_BUILD_FAILURE,
         "a code object cannot be linked again; compile each part to bitcode, with -fgpu-rdc");

  LoadedModule loaded{.binary = all_bitcode ? link_bitcode(target, parts) : std::move(parts[0]),
                      .describes_all = true};
  for (amd::Kernel& kernel : amd::read_code_object(loaded.binary).kernels)
    loaded.kernels[kernel.name] = {std::move(kernel.parameter_sizes), kernel.required_group};
  DRIVER_CALL(module_load, &loaded.module, loaded.binary.data());
  return loaded;
}

std::optional<std::vector<uint32_t>> parameter_sizes_of(Function /*function*/) {
  return std::nullopt;
}

std::vector<std::string> kernel_names_of(Module /*module*/) {
  fail(UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION,
       "HIP cannot list the kernels of a native module; create the program from its binary");
}

// No device has clusters.
void allow_large_clusters(Function /*function*/) {}

// Local memory is hardware of its own, apart from the cache, and any kernel may have all of it.
void allow_local_memory(Function /*function*/, size_t /*bytes*/) {}
void set_cache_config(Function /*function*/, ur_kernel_cache_config_t /*config*/) {}

} // namespace reprise::vendor
