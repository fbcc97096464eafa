#include "support/site.hpp"

#include "support/features.hpp"
#include "support/kernel_text.hpp"

#include <stdexcept>

namespace conformance {
namespace {

Context context_of(const std::vector<ur_device_handle_t>& devices) {
  Context context;
  check(urContextCreate(devices.size(), devices.data(), nullptr, context.out()));
  return context;
}

urx_source_language_t language_of(ur_device_handle_t device) {
  if (!has_extensions(device))
    return URX_SOURCE_LANGUAGE_NONE;
  return info<urx_source_language_t>(urxDeviceGetInfo, device, URX_DEVICE_INFO_SOURCE_LANGUAGE);
}

const char* dialect_of(ur_device_handle_t device) {
  switch (language_of(device)) {
  case URX_SOURCE_LANGUAGE_NONE:
    skip_because("URX_DEVICE_INFO_SOURCE_LANGUAGE names none");
  case URX_SOURCE_LANGUAGE_OPENCL_C:
    return opencl_dialect;
  case URX_SOURCE_LANGUAGE_CUDA_CPP:
  case URX_SOURCE_LANGUAGE_HIP_CPP:
    return cuda_dialect;
  default:
    throw std::runtime_error("the device builds no source language that the test kernels have");
  }
}

bool is_spirv(std::string_view image) {
  return image.starts_with("\x03\x02\x23\x07");
}

bool takes_spirv(ur_device_handle_t device) {
  return info_text(urDeviceGetInfo, device, UR_DEVICE_INFO_IL_VERSION).find("SPIR-V") !=
         std::string::npos;
}

/// The test kernels as SPIR-V or a native binary, or nothing where they are built from source.
std::string_view image_for(ur_device_handle_t device) {
  if (!settings().kernels.empty())
    return settings().kernels;
  if (language_of(device) == URX_SOURCE_LANGUAGE_NONE) {
    if (!takes_spirv(device))
      throw std::runtime_error("the device takes neither source nor SPIR-V, so give --kernels a "
                               "binary of the test kernels");
    return spirv_for(device);
  }
  // Level Zero's specification has no source format, and its validation layer refuses Intel's.
  auto* platform = info<ur_platform_handle_t>(urDeviceGetInfo, device, UR_DEVICE_INFO_PLATFORM);
  const auto backend = info<ur_backend_t>(urPlatformGetInfo, platform, UR_PLATFORM_INFO_BACKEND);
  return backend == UR_BACKEND_LEVEL_ZERO ? test_kernels_spirv() : std::string_view();
}

} // namespace

Site::Site(const std::vector<ur_device_handle_t>& devices)
    : Site(context_of(devices), devices.back()) {}

Site::Site(Context context, ur_device_handle_t device)
    : context_(std::move(context)), device_(device), transfer_queue_(make_queue()) {}

ur_program_handle_t Site::program() const {
  if (program_ != nullptr)
    return program_;
  // DPC++'s form: the size of the values in bits, as 8 bytes, and then the values.
  uint32_t group[] = {96, 0, 4, 1, 1};
  const ur_program_metadata_t metadata{"group_of_four@reqd_work_group_size",
                                       UR_PROGRAM_METADATA_TYPE_BYTE_ARRAY,
                                       sizeof group,
                                       {.pData = group}};
  const ur_program_properties_t properties{UR_STRUCTURE_TYPE_PROGRAM_PROPERTIES, nullptr, 1,
                                           &metadata};
  Program program;
  const std::string_view image = image_for(device_);
  ur_device_handle_t device = device_;
  size_t size = image.size();
  const auto* bytes = reinterpret_cast<const uint8_t*>(image.data());
  if (image.empty())
    program = make_program(test_kernels, &properties);
  else if (is_spirv(image))
    check(urProgramCreateWithIL(context_, bytes, size, &properties, program.out()));
  else
    check(
        urProgramCreateWithBinary(context_, 1, &device, &size, &bytes, &properties, program.out()));
  check(urProgramBuild(context_, program, nullptr));
  program_ = std::move(program);
  return program_;
}

Queue Site::make_queue(ur_queue_flags_t flags) const {
  const ur_queue_properties_t properties{UR_STRUCTURE_TYPE_QUEUE_PROPERTIES, nullptr, flags};
  Queue queue;
  check(urQueueCreate(context_, device_, &properties, queue.out()));
  return queue;
}

Kernel Site::make_kernel(const char* name) const {
  return kernel_of(program(), name);
}

Program Site::make_program(const std::string& text,
                           const ur_program_properties_t* properties) const {
  Program program;
  check(
      urxProgramCreateWithSource(context_, source_of(text).c_str(), 0, properties, program.out()));
  return program;
}

Program Site::make_program(const Bytes& binary) const {
  ur_device_handle_t device = device_;
  size_t size = binary.size();
  const uint8_t* data = binary.data();
  Program program;
  check(urProgramCreateWithBinary(context_, 1, &device, &size, &data, nullptr, program.out()));
  return program;
}

Program Site::build_source(const char* source) const {
  Program program;
  check(urxProgramCreateWithSource(context_, source, 0, nullptr, program.out()));
  check(urProgramBuild(context_, program, nullptr));
  return program;
}

std::string Site::source_of(const std::string& text) const {
  const std::string marker = "#include \"kernels.inc\"";
  std::string source = dialect_of(device_);
  for (size_t at = source.find(marker); at != std::string::npos; at = source.find(marker, at))
    source.replace(at, marker.size(), text);
  return source;
}

std::string_view spirv_for(ur_device_handle_t device) {
  if (!takes_spirv(device))
    skip_because("UR_DEVICE_INFO_IL_VERSION names no SPIR-V");
  if (is_spirv(settings().kernels))
    return settings().kernels;
  if (test_kernels_spirv().empty())
    throw std::runtime_error("this build found no DPC++ to make SPIR-V with, so give --kernels the "
                             "test kernels as SPIR-V");
  return test_kernels_spirv();
}

Kernel kernel_of(ur_program_handle_t program, const char* name) {
  Kernel kernel;
  check(urKernelCreate(program, name, kernel.out()));
  return kernel;
}

Bytes binary_of(ur_program_handle_t program) {
  Bytes binary(info<size_t>(urProgramGetInfo, program, UR_PROGRAM_INFO_BINARY_SIZES));
  uint8_t* destination = binary.data();
  check(urProgramGetInfo(program, UR_PROGRAM_INFO_BINARIES, sizeof destination, &destination,
                         nullptr));
  return binary;
}

} // namespace conformance
