#include "layer.hpp"

#include <CL/cl_ext.h>
#pragma GCC visibility push(default)
#include <CL/cl_layer.h>
#pragma GCC visibility pop

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <set>
#include <string_view>
#include <utility>

namespace layer {
namespace {

struct State {
  std::mutex mutex;
  Counts calls;
  Counts live;
  std::set<std::string> found;
  std::set<std::string> unwatched;
  Fault fault;
  std::string failed;
  std::vector<uint32_t> module;
};

/// Never destroyed: objects may be released while the process exits.
State& state() {
  static auto& instance = *new State;
  return instance;
}

template <class T>
constexpr const char* kind_of = nullptr;
#define KIND(type)                                                                                 \
  template <>                                                                                      \
  constexpr const char* kind_of<type> = #type
KIND(cl_context);
KIND(cl_command_queue);
KIND(cl_mem);
KIND(cl_sampler);
KIND(cl_program);
KIND(cl_kernel);
KIND(cl_event);
KIND(cl_command_buffer_khr);

bool has(std::string_view name, std::string_view part) {
  return name.find(part) != std::string_view::npos;
}

/// +1 for a call that retains its object or allocates, -1 for the reverse, and otherwise 0.
int ownership_change(std::string_view name) {
  if (has(name, "Retain") || (has(name, "Alloc") && !has(name, "Info")))
    return 1;
  return has(name, "Release") || has(name, "Free") ? -1 : 0;
}

/// Counts a call, and gives the error to inject into it, if any.
cl_int enter(std::string_view name) {
  State& shared = state();
  const std::lock_guard lock(shared.mutex);
  ++shared.calls[std::string(name)];
  Fault& fault = shared.fault;
  if (fault.code == CL_SUCCESS || has(name, "Retain") || ownership_change(name) < 0 ||
      !has(name, fault.name) || fault.after-- > 0)
    return CL_SUCCESS;
  if (shared.failed.empty())
    shared.failed = name;
  return fault.persists ? fault.code : std::exchange(fault.code, CL_SUCCESS);
}

void hold(const char* kind, int change) {
  const std::lock_guard lock(state().mutex);
  state().live[kind] += change;
}

/// The argument of type T, or null if the call has none.
template <class T, class... Args>
T argument_of_type(Args... args) {
  T found = nullptr;
  [[maybe_unused]] const auto consider = [&]<class Arg>(Arg arg) {
    if constexpr (std::is_same_v<Arg, T>)
      found = arg;
  };
  (consider(args), ...);
  return found;
}

template <size_t Size>
struct Name {
  constexpr Name(const char (&literal)[Size]) { std::copy_n(literal, Size, text); }
  char text[Size];
};

template <Name name, class Function>
struct Hook;

template <Name name, class Result, class First, class... Rest>
struct Hook<name, Result (*)(First, Rest...)> {
  static inline Result (*driver)(First, Rest...) = nullptr;

  static Result call(First first, Rest... rest) {
    if (const cl_int error = enter(name.text))
      return refuse(error, argument_of_type<cl_int*>(rest...));
    if constexpr (std::is_void_v<Result>) {
      driver(first, rest...);
      account();
    } else {
      const Result result = driver(first, rest...);
      if (std::is_pointer_v<Result> == static_cast<bool>(result))
        account(argument_of_type<cl_event*>(rest...));
      return result;
    }
  }

  static Result refuse(cl_int error, cl_int* error_out) {
    if (error_out != nullptr)
      *error_out = error;
    if constexpr (std::is_same_v<Result, cl_int>)
      return error;
    else
      return Result();
  }

  /// Notes the references that a successful call made or gave up.
  static void account(const cl_event* event_out = nullptr) {
    const int change = ownership_change(name.text);
    if (event_out != nullptr)
      hold(kind_of<cl_event>, 1);
    if (kind_of<Result> != nullptr)
      hold(kind_of<Result>, 1);
    else if (change != 0 && kind_of<First> != nullptr)
      hold(sizeof...(Rest) == 0 ? kind_of<First> : "allocation", change);
  }

  static auto around(Result (*function)(First, Rest...)) {
    driver = function;
    return function != nullptr ? call : nullptr;
  }
};

// Some extension functions changed their parameters between revisions, and some are not in the
// system's headers. All take only integers and pointers, at most sixteen, so on a 64-bit ABI this
// one type forwards any of them.
using Word = uintptr_t;
using AnyFunction = cl_int (*)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word,
                               Word, Word, Word, Word, Word);

/// Null for a function that has no hook. The tests run on one platform at a time.
void* hook_extension(std::string_view name, void* function) {
#define WRAP_AS(function_name, type)                                                               \
  if (name == #function_name)                                                                      \
  return reinterpret_cast<void*>(                                                                  \
      Hook<#function_name, type>::around(reinterpret_cast<type>(function)))
#define WRAP(function_name) WRAP_AS(function_name, function_name##_fn)
  WRAP(clCreateCommandBufferKHR);
  WRAP(clRetainCommandBufferKHR);
  WRAP(clReleaseCommandBufferKHR);
  WRAP(clFinalizeCommandBufferKHR);
  WRAP(clEnqueueCommandBufferKHR);
  WRAP(clGetCommandBufferInfoKHR);
  WRAP_AS(clCommandBarrierWithWaitListKHR, AnyFunction);
  WRAP_AS(clCommandCopyBufferKHR, AnyFunction);
  WRAP_AS(clCommandCopyBufferRectKHR, AnyFunction);
  WRAP_AS(clCommandFillBufferKHR, AnyFunction);
  WRAP_AS(clCommandNDRangeKernelKHR, AnyFunction);
  WRAP_AS(clCommandSVMMemcpyKHR, AnyFunction);
  WRAP_AS(clCommandSVMMemFillKHR, AnyFunction);
  WRAP_AS(clUpdateMutableCommandsKHR, AnyFunction);
  WRAP_AS(clGetDeviceFunctionPointerINTEL, AnyFunction);
  WRAP_AS(clGetDeviceGlobalVariablePointerINTEL, AnyFunction);
  WRAP_AS(clGetKernelSuggestedLocalWorkSizeKHR, AnyFunction);
  WRAP(clHostMemAllocINTEL);
  WRAP(clDeviceMemAllocINTEL);
  WRAP(clSharedMemAllocINTEL);
  WRAP(clMemFreeINTEL);
  WRAP(clMemBlockingFreeINTEL);
  WRAP(clGetMemAllocInfoINTEL);
  WRAP(clSetKernelArgMemPointerINTEL);
  WRAP(clEnqueueMemFillINTEL);
  WRAP(clEnqueueMemcpyINTEL);
  WRAP(clEnqueueMemAdviseINTEL);
  WRAP(clEnqueueMigrateMemINTEL);
#undef WRAP
#undef WRAP_AS
  return nullptr;
}

cl_api_clGetExtensionFunctionAddressForPlatform driver_look_up = nullptr;

void* look_up(cl_platform_id platform, const char* name) {
  const char* hidden = std::getenv(hide_setting);
  void* function = driver_look_up(platform, name);
  if (function == nullptr || (hidden != nullptr && std::string_view(hidden) == name))
    return nullptr;
  const std::lock_guard lock(state().mutex);
  state().found.insert(name);
  if (void* hook = hook_extension(name, function))
    return hook;
  state().unwatched.insert(name);
  return function;
}

cl_api_clSetKernelExecInfo next_set_exec_info = nullptr;
std::atomic<size_t> exec_info_bytes = 0;

cl_int set_exec_info(cl_kernel kernel, cl_kernel_exec_info name, size_t size, const void* value) {
  exec_info_bytes += size;
  return next_set_exec_info(kernel, name, size, value);
}

cl_api_clCreateProgramWithIL next_create_with_il = nullptr;

cl_program create_with_il(cl_context context, const void* il, size_t size, cl_int* status) {
  if (const std::lock_guard lock(state().mutex); il) {
    state().module.resize(size / 4);
    std::memcpy(state().module.data(), il, size / 4 * 4);
  }
  return next_create_with_il(context, il, size, status);
}

cl_api_clGetKernelWorkGroupInfo next_group_info = nullptr;
std::atomic<size_t> largest_group = SIZE_MAX;

cl_int group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                  size_t size, void* value, size_t* size_out) {
  const cl_int status = next_group_info(kernel, device, name, size, value, size_out);
  if (auto* own = static_cast<size_t*>(value);
      status == CL_SUCCESS && name == CL_KERNEL_WORK_GROUP_SIZE && own)
    *own = std::min(*own, largest_group.load());
  return status;
}

cl_api_clGetDeviceInfo next_device_info = nullptr;

cl_int device_info(cl_device_id device, cl_device_info name, size_t size, void* value,
                   size_t* size_out) {
  const cl_int status = next_device_info(device, name, size, value, size_out);
  if (status == CL_SUCCESS && name == CL_DEVICE_SVM_CAPABILITIES && value &&
      std::getenv(apart_setting))
    *static_cast<cl_device_svm_capabilities*>(value) &= ~CL_DEVICE_SVM_FINE_GRAIN_SYSTEM;
  return status;
}

void hook_core(cl_icd_dispatch& table) {
#define WRAP(name) table.name = Hook<#name, decltype(table.name)>::around(table.name);
#include "core_functions.inc"
#undef WRAP
  next_set_exec_info = std::exchange(table.clSetKernelExecInfo, set_exec_info);
  next_create_with_il = std::exchange(table.clCreateProgramWithIL, create_with_il);
  next_group_info = std::exchange(table.clGetKernelWorkGroupInfo, group_info);
  next_device_info = std::exchange(table.clGetDeviceInfo, device_info);
  driver_look_up = std::exchange(table.clGetExtensionFunctionAddressForPlatform, look_up);
}

} // namespace

Counts take_calls() {
  const std::lock_guard lock(state().mutex);
  return std::exchange(state().calls, {});
}

size_t take_exec_info_bytes() {
  return exec_info_bytes.exchange(0);
}

std::vector<uint32_t> last_module() {
  const std::lock_guard lock(state().mutex);
  return state().module;
}

void limit_groups(size_t size) {
  largest_group = size;
}

Counts live_objects() {
  const std::lock_guard lock(state().mutex);
  Counts live = state().live;
  std::erase_if(live, [](const auto& entry) { return entry.second == 0; });
  return live;
}

std::vector<std::string> extension_functions() {
  const std::lock_guard lock(state().mutex);
  return {state().found.begin(), state().found.end()};
}

std::vector<std::string> unwatched_functions() {
  const std::lock_guard lock(state().mutex);
  return {state().unwatched.begin(), state().unwatched.end()};
}

void inject(const Fault& fault) {
  const std::lock_guard lock(state().mutex);
  state().fault = fault;
}

std::string heal() {
  const std::lock_guard lock(state().mutex);
  state().fault = {};
  return std::exchange(state().failed, {});
}

} // namespace layer

cl_int clGetLayerInfo(cl_layer_info name, size_t size, void* value, size_t* size_out) {
  if (name != CL_LAYER_API_VERSION || (value != nullptr && size < sizeof(cl_layer_api_version)))
    return CL_INVALID_VALUE;
  if (value != nullptr)
    *static_cast<cl_layer_api_version*>(value) = CL_LAYER_API_VERSION_100;
  if (size_out != nullptr)
    *size_out = sizeof(cl_layer_api_version);
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target, cl_uint* num_entries_out,
                   const cl_icd_dispatch** table_out) {
  static cl_icd_dispatch table;
  constexpr cl_uint own_entries = sizeof table / sizeof(void*);
  if (num_entries < own_entries)
    return CL_INVALID_VALUE;
  table = *target;
  layer::hook_core(table);
  *num_entries_out = own_entries;
  *table_out = &table;
  return CL_SUCCESS;
}
