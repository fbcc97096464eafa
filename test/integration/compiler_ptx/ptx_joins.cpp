#include "ptx_joins.hpp"

#include <span>

#include "join_fatbin.inc"
#include "join_kernels.inc"
#include "join_ptx.inc"

namespace conformance {
namespace {

Program build_image(const Site& site, std::span<const unsigned char> image) {
  Program program;
  check(urProgramCreateWithIL(site.context(), image.data(), image.size() - 1, nullptr,
                              program.out()));
  check(urProgramBuild(site.context(), program, nullptr));
  return program;
}

} // namespace

Program build_fat_binary(const Site& site) {
  return build_image(site, join_fatbin);
}

ur_program_handle_t program_with(const Site& site, const std::string& kernel) {
  const std::string_view ptx = reinterpret_cast<const char*>(join_ptx);
  const bool is_ptx = ptx.find(".entry " + kernel + "(") != ptx.npos;
  Program& program = kept_program(site, is_ptx);
  if (program == nullptr)
    program = is_ptx ? build_image(site, join_ptx)
                     : build_source(site, reinterpret_cast<const char*>(join_kernels));
  return program;
}

size_t PtxJoinTest::write_modules() {
  finalize();
  static std::vector<std::string> modules;
  const auto keep = [](ur_logger_level_t, const char* message, void*) {
    if (std::string_view(message).find(".entry") != std::string_view::npos)
      modules.emplace_back(message);
  };
  const auto adapter = info<ur_adapter_handle_t>(
      urPlatformGetInfo,
      info<ur_platform_handle_t>(urDeviceGetInfo, device, UR_DEVICE_INFO_PLATFORM),
      UR_PLATFORM_INFO_ADAPTER);
  check(urAdapterSetLoggerCallback(adapter, keep, nullptr, UR_LOGGER_LEVEL_DEBUG));
  modules.clear();
  check(urxCommandBufferOptimize(*recording));
  code = modules.empty() ? "" : modules.back();
  return modules.size();
}

void PtxJoinTest::expect_written(const std::string& expected, Where where) {
  EXPECT_NE(write_modules(), 0U) << "nothing was built";
  expect_joins(expected, "", where);
}

size_t PtxJoinTest::written(std::string_view part) const {
  size_t count = 0;
  for (size_t at = code.find(part); at != code.npos; at = code.find(part, at + 1))
    ++count;
  return count;
}

bool PtxJoinTest::has_clusters() const {
  return device_info<ur_kernel_launch_properties_flags_t>(
             UR_DEVICE_INFO_KERNEL_LAUNCH_CAPABILITIES) &
         UR_KERNEL_LAUNCH_PROPERTIES_FLAG_CLUSTER_DIMENSION;
}

} // namespace conformance
