#include "support/vendor.hpp"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <bit>
#include <memory>
#include <stdexcept>
#include <string_view>

namespace conformance {
namespace {

// A header declares one revision of cl_khr_command_buffer, and the drivers span several.
template <class... Properties>
using CommandCopyBuffer = cl_int (*)(void* command_buffer, cl_command_queue, Properties..., cl_mem,
                                     cl_mem, size_t, size_t, size_t, cl_uint, const cl_uint*,
                                     cl_uint*, void*);

cl_version command_buffer_revision(cl_device_id device) {
  size_t size = 0;
  check_vendor(
      OPENCL(clGetDeviceInfo)(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, 0, nullptr, &size));
  std::vector<cl_name_version> extensions(size / sizeof(cl_name_version));
  check_vendor(OPENCL(clGetDeviceInfo)(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, size,
                                       extensions.data(), nullptr));
  for (const cl_name_version& extension : extensions)
    if (std::string_view(extension.name) == "cl_khr_command_buffer")
      return extension.version;
  throw std::runtime_error("the driver has no cl_khr_command_buffer");
}

Latch close_latch(const Site& site) {
  cl_int result = CL_SUCCESS;
  const std::shared_ptr<_cl_event> user_event(
      OPENCL(clCreateUserEvent)(native_handle<cl_context>(urContextGetNativeHandle, site.context()),
                                &result),
      OPENCL(clReleaseEvent));
  check_vendor(result);
  Latch latch{.open = [user_event] {
    check_vendor(OPENCL(clSetUserEventStatus)(user_event.get(), CL_COMPLETE));
  }};
  const ur_event_native_properties_t borrowed{UR_STRUCTURE_TYPE_EVENT_NATIVE_PROPERTIES, nullptr,
                                              false};
  check(urEventCreateWithNativeHandle(std::bit_cast<ur_native_handle_t>(user_event.get()),
                                      site.context(), &borrowed, latch.event.out()));
  return latch;
}

void record_copy(const Site& site, ur_native_handle_t command_buffer, const NativeCopy& copy) {
  auto* platform =
      info<ur_platform_handle_t>(urDeviceGetInfo, site.device(), UR_DEVICE_INFO_PLATFORM);
  void* function = OPENCL(clGetExtensionFunctionAddressForPlatform)(
      native_handle<cl_platform_id>(urPlatformGetNativeHandle, platform), "clCommandCopyBufferKHR");
  const auto record = [&]<class... Properties>(Properties... properties) {
    check_vendor(reinterpret_cast<CommandCopyBuffer<Properties...>>(function)(
        std::bit_cast<void*>(command_buffer), nullptr, properties...,
        std::bit_cast<cl_mem>(copy.from), std::bit_cast<cl_mem>(copy.to), 0, 0, copy.size, 0,
        nullptr, nullptr, nullptr));
  };
  if (command_buffer_revision(native_handle<cl_device_id>(
          urDeviceGetNativeHandle, site.device())) >= CL_MAKE_VERSION(0, 9, 5))
    record(static_cast<const cl_properties*>(nullptr));
  else
    record();
}

void enqueue_copy(const Site& /*site*/, ur_native_handle_t queue, const NativeCopy& copy) {
  check_vendor(OPENCL(clEnqueueCopyBuffer)(
      std::bit_cast<cl_command_queue>(queue), std::bit_cast<cl_mem>(copy.from),
      std::bit_cast<cl_mem>(copy.to), 0, 0, copy.size, 0, nullptr, nullptr));
}

} // namespace

const Vendor opencl_vendor{close_latch, record_copy, enqueue_copy};

} // namespace conformance
