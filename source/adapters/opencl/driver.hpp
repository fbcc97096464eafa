// Calling OpenCL: its errors, its objects and its queries.
#pragma once

#include "adapters/opencl/icd_loader.hpp"
#include "base/error.hpp"

#include <CL/cl_ext.h>

#include <memory>
#include <string>
#include <vector>

namespace reprise::opencl {

/// Throws the Error that matches `status`. `detail` is added to the sentence.
[[noreturn]] void fail_call(cl_int status, std::string_view function, std::string_view detail = {});

inline void check(cl_int status, const char* function) {
  if (status != CL_SUCCESS) [[unlikely]]
    fail_call(status, function);
}

/// Calls a function that gives its status through a last parameter.
template <class Function, class... Args>
auto create(const char* name, Function function, Args... args) {
  cl_int status = CL_SUCCESS;
  const auto result = function(args..., &status);
  check(status, name);
  return result;
}

#define CL_CALL(function, ...) ::reprise::opencl::check(function(__VA_ARGS__), #function)
#define CL_CREATE(function, ...) ::reprise::opencl::create(#function, function, __VA_ARGS__)

struct Release {
  void operator()(cl_device_id object) const { clReleaseDevice(object); }
  void operator()(cl_context object) const { clReleaseContext(object); }
  void operator()(cl_command_queue object) const { clReleaseCommandQueue(object); }
  void operator()(cl_mem object) const { clReleaseMemObject(object); }
  void operator()(cl_sampler object) const { clReleaseSampler(object); }
  void operator()(cl_program object) const { clReleaseProgram(object); }
  void operator()(cl_kernel object) const { clReleaseKernel(object); }
  void operator()(cl_event object) const { clReleaseEvent(object); }
};

template <class Object>
using Owned = std::unique_ptr<std::remove_pointer_t<Object>, Release>;

/// Takes a reference of our own to the application's object. The driver checks the handle.
template <class Object>
Owned<Object> share(ur_native_handle_t native, cl_int (*retain)(Object)) {
  check(retain(reinterpret_cast<Object>(native)), "retaining the native handle");
  return Owned<Object>(reinterpret_cast<Object>(native));
}

/// Drops the application's reference if it passed that to us. Call it once nothing can fail, so
/// that a refused handle stays the application's.
template <class Object>
void settle(ur_native_handle_t native, bool owned) {
  if (owned)
    Release{}(reinterpret_cast<Object>(native));
}

inline ur_native_handle_t to_native(const void* object) {
  return reinterpret_cast<ur_native_handle_t>(object);
}

// `keys` are all the parameters of a clGet*Info function before its size.

template <class T, class Function, class... Keys>
T read(Function function, Keys... keys) {
  T value{};
  check(function(keys..., sizeof(T), &value, nullptr), "an OpenCL query");
  return value;
}

/// For a query that a driver may refuse. A lack of memory is no refusal, and throws.
inline bool answered(cl_int status) {
  if (status == CL_OUT_OF_HOST_MEMORY || status == CL_OUT_OF_RESOURCES)
    fail_call(status, "a query");
  return status == CL_SUCCESS;
}

/// For a query that older drivers refuse. Gives zero then.
template <class T, class Function, class... Keys>
T read_or_zero(Function function, Keys... keys) {
  T value{};
  return answered(function(keys..., sizeof(T), &value, nullptr)) ? value : T{};
}

/// Empty if the driver refuses the query.
template <class T, class Function, class... Keys>
std::vector<T> read_array(Function function, Keys... keys) {
  size_t size = 0;
  if (!answered(function(keys..., 0, nullptr, &size)) || size == 0)
    return {};
  std::vector<T> values((size + sizeof(T) - 1) / sizeof(T));
  check(function(keys..., size, values.data(), nullptr), "an OpenCL query");
  return values;
}

template <class Function, class... Keys>
std::string read_text(Function function, Keys... keys) {
  std::vector<char> characters = read_array<char>(function, keys...);
  characters.push_back('\0');
  return characters.data();
}

} // namespace reprise::opencl
