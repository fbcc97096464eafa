/// @file device.hpp
/// Devices, and the contexts, memory and programs on them.
#pragma once

#include "handle.hpp"

#include <algorithm>
#include <cctype>
#include <exception>
#include <limits>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>

namespace reprise {
inline namespace v1 {
namespace detail {

/// The loader then stays started, because a handle may be released at any time up to the exit.
inline std::vector<urx_library_report_t> libraries() {
  [[maybe_unused]] static const bool is_started = (check(urLoaderInit(0, nullptr)), true);
  return list<urx_library_report_t>(urxLoaderGetLibraries);
}

/// Without capitals and white space.
inline std::string folded(std::string_view text) {
  std::string result;
  for (const char each : text)
    if (const auto letter = static_cast<unsigned char>(each); !std::isspace(letter))
      result += static_cast<char>(std::tolower(letter));
  return result;
}

/// Carries what a host function throws to the thread that waits for it.
class Mailbox {
public:
  void put(std::exception_ptr exception) {
    const std::lock_guard lock(mutex_);
    first_ = first_ ? first_ : std::move(exception);
  }
  void check_wait(ur_result_t result) {
    if (result == UR_RESULT_SUCCESS) [[likely]]
      return;
    if (const std::lock_guard lock(mutex_); first_)
      std::rethrow_exception(std::exchange(first_, nullptr));
    throw_last_error(result);
  }

private:
  std::mutex mutex_;
  std::exception_ptr first_;
};

} // namespace detail

class Device : public Handle<ur_device_handle_t, urDeviceRetain, urDeviceRelease> {
public:
  /// Takes over the caller's reference.
  explicit Device(ur_device_handle_t native) noexcept : Handle(native) {}
  /// The first whose description has `wanted` in it, whatever the case and the spaces.
  explicit Device(std::string_view wanted = "") : Device(find(wanted)) {}

  /// Those that ONEAPI_DEVICE_SELECTOR allows.
  static std::vector<Device> all() {
    std::vector<Device> devices;
    for (const urx_library_report_t& library : detail::libraries())
      if (library.hAdapter)
        for (auto* platform : detail::list<ur_platform_handle_t>(urPlatformGet, library.hAdapter))
          for (auto* device :
               detail::list<ur_device_handle_t>(urDeviceGetSelected, platform, UR_DEVICE_TYPE_ALL))
            devices.emplace_back(device);
    return devices;
  }

  template <class Answer>
  [[nodiscard]] Answer info(ur_device_info_t query) const {
    return ask<Answer>(urDeviceGetInfo, get(), query);
  }
  template <class Answer>
  [[nodiscard]] Answer info(urx_device_info_t query) const {
    return ask<Answer>(urxDeviceGetInfo, get(), query);
  }
  [[nodiscard]] std::string name() const {
    return ask_text(urDeviceGetInfo, get(), UR_DEVICE_INFO_NAME);
  }
  [[nodiscard]] ur_platform_handle_t platform() const {
    return info<ur_platform_handle_t>(UR_DEVICE_INFO_PLATFORM);
  }
  /// "cuda", "hip", "level_zero", "opencl" or "other".
  [[nodiscard]] std::string backend() const {
    switch (ask<ur_backend_t>(urPlatformGetInfo, platform(), UR_PLATFORM_INFO_BACKEND)) {
    case UR_BACKEND_CUDA:
      return "cuda";
    case UR_BACKEND_HIP:
      return "hip";
    case UR_BACKEND_LEVEL_ZERO:
      return "level_zero";
    case UR_BACKEND_OPENCL:
      return "opencl";
    default:
      return "other";
    }
  }
  /// "cpu", "gpu" or "other".
  [[nodiscard]] std::string type() const {
    const auto type = info<ur_device_type_t>(UR_DEVICE_INFO_TYPE);
    return type == UR_DEVICE_TYPE_CPU ? "cpu" : type == UR_DEVICE_TYPE_GPU ? "gpu" : "other";
  }
  /// Such as "[cuda:gpu] NVIDIA H100 (NVIDIA CUDA, CUDA 13.0)".
  [[nodiscard]] std::string description() const {
    const std::string version = ask_text(urPlatformGetInfo, platform(), UR_PLATFORM_INFO_VERSION);
    // PoCL follows its version with a list of build options, such as "CUDA", which must not match.
    return std::string("[").append(backend()) + ":" + type() + "] " + name() + " (" +
           ask_text(urPlatformGetInfo, platform(), UR_PLATFORM_INFO_NAME) + ", " +
           version.substr(0, version.find("  ")) + ")";
  }
  /// That in which a Program's source must be.
  [[nodiscard]] urx_source_language_t language() const {
    return info<urx_source_language_t>(URX_DEVICE_INFO_SOURCE_LANGUAGE);
  }

private:
  static Device find(std::string_view wanted) {
    std::string others;
    for (Device& device : all()) {
      const std::string description = device.description();
      if (detail::folded(description).find(detail::folded(wanted)) != std::string::npos)
        return std::move(device);
      others += "\n  Available: " + description;
    }
    throw Error(UR_RESULT_ERROR_DEVICE_NOT_FOUND,
                (wanted.empty() ? "No device is available"
                                : "No device matches \"" + std::string(wanted) + '"') +
                    "; urinfo says why one is missing." + others);
  }
};

/// One device, opened. Memory, programs, queues and command buffers belong to a context.
class Context : public Handle<ur_context_handle_t, urContextRetain, urContextRelease> {
public:
  explicit Context(Device device = Device()) : device_(std::move(device)) {
    const ur_device_handle_t devices[] = {device_};
    check(urContextCreate(1, devices, nullptr, place()));
  }
  /// Takes over the caller's reference.
  Context(ur_context_handle_t native, Device device) : Handle(native), device_(std::move(device)) {}

  [[nodiscard]] const Device& device() const noexcept { return device_; }

private:
  friend class CommandBuffer;
  friend class Queue;

  Device device_;
  std::shared_ptr<detail::Mailbox> mailbox_ = std::make_shared<detail::Mailbox>();
};

/// Where an array lies. The host can read and write all but `device`.
enum class Memory : uint8_t { device, shared, host };

/// Elements in USM, which start with no particular values. It may be destroyed while work that uses
/// it is in flight, but a command buffer does not keep it alive for later submissions.
template <class T>
requires std::is_trivially_copyable_v<T>
class Array {
public:
  Array(Context context, size_t size, Memory memory = Memory::shared)
      : context_(std::move(context)), size_(size) {
    if (size > std::numeric_limits<size_t>::max() / sizeof(T))
      throw Error(UR_RESULT_ERROR_INVALID_USM_SIZE,
                  "an array of " + std::to_string(size) + " elements is too large");
    const ur_usm_desc_t description{UR_STRUCTURE_TYPE_USM_DESC, nullptr, 0, alignof(T)};
    const size_t bytes = std::max<size_t>(size, 1) * sizeof(T);
    check(memory == Memory::host
              ? urUSMHostAlloc(context_, &description, nullptr, bytes, &data_)
              : (memory == Memory::device ? urUSMDeviceAlloc : urUSMSharedAlloc)(
                    context_, context_.device(), &description, nullptr, bytes, &data_));
  }
  Array(Array&& other) noexcept
      : context_(std::move(other.context_)), size_(std::exchange(other.size_, 0)),
        data_(std::exchange(other.data_, nullptr)) {}
  Array& operator=(Array other) noexcept {
    std::swap(context_, other.context_);
    std::swap(size_, other.size_);
    std::swap(data_, other.data_);
    return *this;
  }
  ~Array() {
    if (data_)
      urUSMFree(context_, data_);
  }

  [[nodiscard]] T* data() const noexcept { return static_cast<T*>(data_); }
  [[nodiscard]] size_t size() const noexcept { return size_; }
  [[nodiscard]] T* begin() const noexcept { return data(); }
  [[nodiscard]] T* end() const noexcept { return data() + size_; }
  T& operator[](size_t index) const noexcept { return data()[index]; }

private:
  Context context_;
  size_t size_;
  void* data_ = nullptr;
};

/// It keeps its program alive.
class Kernel : public Handle<ur_kernel_handle_t, urKernelRetain, urKernelRelease> {
public:
  using Handle::Handle;
};

class Program : public Handle<ur_program_handle_t, urProgramRetain, urProgramRelease> {
public:
  using Handle::Handle;
  /// Builds source in the device's language. The error for bad source has the compiler's log.
  Program(const Context& context, const std::string& source, const std::string& options = "") {
    check(urxProgramCreateWithSource(context, source.c_str(), source.size(), nullptr, place()));
    check(urProgramBuild(context, get(), options.c_str()));
  }
  /// Builds SPIR-V, or loads a binary of the device's own such as PTX.
  Program(const Context& context, std::span<const std::byte> image,
          const std::string& options = "") {
    const auto* bytes = reinterpret_cast<const uint8_t*>(image.data());
    size_t size = image.size();
    ur_device_handle_t device = context.device();
    constexpr uint8_t spirv[] = {0x03, 0x02, 0x23, 0x07};
    check(size >= sizeof spirv && std::equal(spirv, spirv + sizeof spirv, bytes)
              ? urProgramCreateWithIL(context, bytes, size, nullptr, place())
              : urProgramCreateWithBinary(context, 1, &device, &size, &bytes, nullptr, place()));
    check(urProgramBuild(context, get(), options.c_str()));
  }

  [[nodiscard]] Kernel kernel(const std::string& name) const {
    ur_kernel_handle_t kernel = nullptr;
    check(urKernelCreate(get(), name.c_str(), &kernel));
    return Kernel(kernel);
  }
};

} // namespace v1
} // namespace reprise
