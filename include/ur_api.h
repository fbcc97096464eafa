// Generated from scripts/spec by scripts/generate.py. Do not edit.
// clang-format off

/// @file ur_api.h
/// The C API of Reprise: Unified Runtime 0.12 as shipped in DPC++ 2025.3, and all that later
/// releases have added to it. Where a release changed a function and kept its name, the name means
/// the form of 2025.3, and the newer form has a 2 after it. An enumerator that has moved has its
/// newest value. A note says which releases have an item; on Reprise's own adapters, a program may
/// use them all.
///
/// Every function returns UR_RESULT_SUCCESS or an error. Each lists its own errors, without the
/// UR_RESULT_ERROR_ prefix. Any function may also return UNINITIALIZED, UNSUPPORTED_FEATURE,
/// DEVICE_LOST, OUT_OF_HOST_MEMORY, OUT_OF_DEVICE_MEMORY, OUT_OF_RESOURCES or ADAPTER_SPECIFIC.
/// After a failure, urAdapterGetLastError gives a sentence that names the cause.
///
/// A parameter is an input and must not be null, unless it is marked otherwise. [N] after a name is
/// the length of the array. Sizes, offsets and pitches are in bytes unless stated otherwise. A
/// function that creates an object gives the caller one reference to it.

#ifndef UR_API_H_INCLUDED
#define UR_API_H_INCLUDED

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef UR_APICALL
#define UR_APICALL
#endif
#ifndef UR_APIEXPORT
#define UR_APIEXPORT __attribute__((visibility("default")))
#endif
#ifndef UR_DLLEXPORT
#define UR_DLLEXPORT __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/// Packs two 16-bit numbers into a version.
#define UR_MAKE_VERSION(major, minor) (((major) << 16) | ((minor) & 0xffff))

/// The first number of a version.
#define UR_MAJOR_VERSION(version) ((version) >> 16)

/// The second number of a version.
#define UR_MINOR_VERSION(version) ((version) & 0xffff)

/// A mask with one bit set.
#define UR_BIT(position) (1 << (position))

/// One byte; anything but 0 is true.
typedef uint8_t ur_bool_t;

/// A driver's own handle, such as a cl_mem or a CUstream, as an integer.
typedef uintptr_t ur_native_handle_t;

/// Options for urLoaderInit.
typedef struct ur_loader_config_handle_t_* ur_loader_config_handle_t;

/// The implementation of this API for one backend.
typedef struct ur_adapter_handle_t_* ur_adapter_handle_t;

/// One driver, with its devices.
typedef struct ur_platform_handle_t_* ur_platform_handle_t;

/// A device, or a part of one.
typedef struct ur_device_handle_t_* ur_device_handle_t;

/// Devices that share memory, programs and events.
typedef struct ur_context_handle_t_* ur_context_handle_t;

/// The progress of one command.
typedef struct ur_event_handle_t_* ur_event_handle_t;

/// Device code: source, intermediate or executable.
typedef struct ur_program_handle_t_* ur_program_handle_t;

/// An entry point of a built program, with its current arguments.
typedef struct ur_kernel_handle_t_* ur_kernel_handle_t;

/// A stream of commands for one device.
typedef struct ur_queue_handle_t_* ur_queue_handle_t;

/// Rules for reading an image between and beyond its pixels.
typedef struct ur_sampler_handle_t_* ur_sampler_handle_t;

/// A buffer or an image: memory known by handle, not by address.
typedef struct ur_mem_handle_t_* ur_mem_handle_t;

/// Device memory that has no address until it is mapped.
typedef struct ur_physical_mem_handle_t_* ur_physical_mem_handle_t;

/// A binary for no stated target.
#define UR_DEVICE_BINARY_TARGET_UNKNOWN "<unknown>"

/// SPIR-V with 32-bit addresses.
#define UR_DEVICE_BINARY_TARGET_SPIRV32 "spir"

/// SPIR-V with 64-bit addresses.
#define UR_DEVICE_BINARY_TARGET_SPIRV64 "spir64"

/// Compiled ahead of time for an x86-64 CPU.
#define UR_DEVICE_BINARY_TARGET_SPIRV64_X86_64 "spir64_x86_64"

/// Compiled ahead of time for an Intel GPU.
#define UR_DEVICE_BINARY_TARGET_SPIRV64_GEN "spir64_gen"

/// Compiled ahead of time for an FPGA.
#define UR_DEVICE_BINARY_TARGET_SPIRV64_FPGA "spir64_fpga"

/// For an NVIDIA GPU.
#define UR_DEVICE_BINARY_TARGET_NVPTX64 "nvptx64"

/// For an AMD GPU.
#define UR_DEVICE_BINARY_TARGET_AMDGCN "amdgcn"

/// Host code for the Native CPU backend.
#define UR_DEVICE_BINARY_TARGET_NATIVE_CPU "native_cpu"

/// A source of USM allocations.
typedef struct ur_usm_pool_handle_t_* ur_usm_pool_handle_t;

/// Names a command, for ordering within its own command buffer.
typedef uint32_t ur_exp_command_buffer_sync_point_t;

/// Commands that are recorded once and submitted many times.
typedef struct ur_exp_command_buffer_handle_t_* ur_exp_command_buffer_handle_t;

/// One recorded command. Its command buffer owns it.
typedef struct ur_exp_command_buffer_command_handle_t_* ur_exp_command_buffer_command_handle_t;

/// Commands that queues have captured.
typedef struct ur_exp_graph_handle_t_* ur_exp_graph_handle_t;

/// A graph as it was at one time, ready to enqueue.
typedef struct ur_exp_executable_graph_handle_t_* ur_exp_executable_graph_handle_t;

/// What a kernel receives to access a bindless image.
typedef uintptr_t ur_exp_image_native_handle_t;

/// The storage behind a bindless image.
typedef uintptr_t ur_exp_image_mem_native_handle_t;

/// Memory imported from another API.
typedef struct ur_exp_external_mem_handle_t_* ur_exp_external_mem_handle_t;

/// A semaphore imported from another API.
typedef struct ur_exp_external_semaphore_handle_t_* ur_exp_external_semaphore_handle_t;

// ---- Common types -------------------------------------------------------------------------------

/// Tags for the stype field. Each is named after its struct.
typedef enum ur_structure_type_t {
  UR_STRUCTURE_TYPE_CONTEXT_PROPERTIES = 0,
  UR_STRUCTURE_TYPE_IMAGE_DESC = 1,
  UR_STRUCTURE_TYPE_BUFFER_PROPERTIES = 2,
  UR_STRUCTURE_TYPE_BUFFER_REGION = 3,
  UR_STRUCTURE_TYPE_BUFFER_CHANNEL_PROPERTIES = 4,
  UR_STRUCTURE_TYPE_BUFFER_ALLOC_LOCATION_PROPERTIES = 5,
  UR_STRUCTURE_TYPE_PROGRAM_PROPERTIES = 6,
  UR_STRUCTURE_TYPE_USM_DESC = 7,
  UR_STRUCTURE_TYPE_USM_HOST_DESC = 8,
  UR_STRUCTURE_TYPE_USM_DEVICE_DESC = 9,
  UR_STRUCTURE_TYPE_USM_POOL_DESC = 10,
  UR_STRUCTURE_TYPE_USM_POOL_LIMITS_DESC = 11,
  UR_STRUCTURE_TYPE_DEVICE_BINARY = 12,
  UR_STRUCTURE_TYPE_SAMPLER_DESC = 13,
  UR_STRUCTURE_TYPE_QUEUE_PROPERTIES = 14,
  UR_STRUCTURE_TYPE_QUEUE_INDEX_PROPERTIES = 15,
  UR_STRUCTURE_TYPE_CONTEXT_NATIVE_PROPERTIES = 16,
  UR_STRUCTURE_TYPE_KERNEL_NATIVE_PROPERTIES = 17,
  UR_STRUCTURE_TYPE_QUEUE_NATIVE_PROPERTIES = 18,
  UR_STRUCTURE_TYPE_MEM_NATIVE_PROPERTIES = 19,
  UR_STRUCTURE_TYPE_EVENT_NATIVE_PROPERTIES = 20,
  UR_STRUCTURE_TYPE_PLATFORM_NATIVE_PROPERTIES = 21,
  UR_STRUCTURE_TYPE_DEVICE_NATIVE_PROPERTIES = 22,
  UR_STRUCTURE_TYPE_PROGRAM_NATIVE_PROPERTIES = 23,
  UR_STRUCTURE_TYPE_SAMPLER_NATIVE_PROPERTIES = 24,
  UR_STRUCTURE_TYPE_QUEUE_NATIVE_DESC = 25,
  UR_STRUCTURE_TYPE_DEVICE_PARTITION_PROPERTIES = 26,
  UR_STRUCTURE_TYPE_KERNEL_ARG_MEM_OBJ_PROPERTIES = 27,
  UR_STRUCTURE_TYPE_KERNEL_ARG_POINTER_PROPERTIES = 29,
  UR_STRUCTURE_TYPE_KERNEL_ARG_SAMPLER_PROPERTIES = 30,
  UR_STRUCTURE_TYPE_KERNEL_EXEC_INFO_PROPERTIES = 31,
  UR_STRUCTURE_TYPE_KERNEL_ARG_VALUE_PROPERTIES = 32,
  UR_STRUCTURE_TYPE_KERNEL_ARG_LOCAL_PROPERTIES = 33,
  UR_STRUCTURE_TYPE_USM_ALLOC_LOCATION_DESC = 35,
  UR_STRUCTURE_TYPE_USM_POOL_BUFFER_DESC = 36,
  UR_STRUCTURE_TYPE_PHYSICAL_MEM_PROPERTIES = 37,
  /// In DPC++ from 2026.0.
  UR_STRUCTURE_TYPE_KERNEL_LAUNCH_EXT_PROPERTIES = 38,
  /// In DPC++ from 2026.0.
  UR_STRUCTURE_TYPE_KERNEL_LAUNCH_CLUSTER_PROPERTY = 40,
  /// In DPC++ from 2026.0.
  UR_STRUCTURE_TYPE_KERNEL_LAUNCH_WORKGROUP_PROPERTY = 41,
  UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_DESC = 0x1000,
  UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_UPDATE_KERNEL_LAUNCH_DESC = 0x1001,
  UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_UPDATE_MEMOBJ_ARG_DESC = 0x1002,
  UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_UPDATE_POINTER_ARG_DESC = 0x1003,
  UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_UPDATE_VALUE_ARG_DESC = 0x1004,
  UR_STRUCTURE_TYPE_EXP_SAMPLER_MIP_PROPERTIES = 0x2000,
  UR_STRUCTURE_TYPE_EXP_EXTERNAL_MEM_DESC = 0x2001,
  UR_STRUCTURE_TYPE_EXP_EXTERNAL_SEMAPHORE_DESC = 0x2002,
  UR_STRUCTURE_TYPE_EXP_FILE_DESCRIPTOR = 0x2003,
  UR_STRUCTURE_TYPE_EXP_WIN32_HANDLE = 0x2004,
  UR_STRUCTURE_TYPE_EXP_SAMPLER_ADDR_MODES = 0x2005,
  UR_STRUCTURE_TYPE_EXP_SAMPLER_CUBEMAP_PROPERTIES = 0x2006,
  UR_STRUCTURE_TYPE_EXP_IMAGE_COPY_REGION = 0x2007,
  /// In DPC++ from 2026.2.
  UR_STRUCTURE_TYPE_EXP_WIN32_NAME = 0x2008,
  UR_STRUCTURE_TYPE_EXP_ASYNC_USM_ALLOC_PROPERTIES = 0x2050,
  UR_STRUCTURE_TYPE_EXP_ENQUEUE_NATIVE_COMMAND_PROPERTIES = 0x3000,
  UR_STRUCTURE_TYPE_EXP_ENQUEUE_EXT_PROPERTIES = 0x4000,
  /// In DPC++ from 2026.0.
  UR_STRUCTURE_TYPE_EXP_KERNEL_ARG_PROPERTIES = 0x5000,
  /// In DPC++ from 2026.0.
  UR_STRUCTURE_TYPE_EXP_HOST_TASK_PROPERTIES = 0x6000,
  /// In DPC++ from 2026.2.
  UR_STRUCTURE_TYPE_EXP_USM_HOST_ALLOC_REGISTER_PROPERTIES = 0x7000,
  /// In DPC++ from 2026.2.
  UR_STRUCTURE_TYPE_EXP_EVENT_DESC = 0x8000,
  UR_STRUCTURE_TYPE_FORCE_UINT32 = 0x7fffffff
} ur_structure_type_t;

/// What a call returns.
typedef enum ur_result_t {
  UR_RESULT_SUCCESS = 0,
  /// The object's state does not allow the call.
  UR_RESULT_ERROR_INVALID_OPERATION = 1,
  /// The queue flags conflict, or the device lacks one of them.
  UR_RESULT_ERROR_INVALID_QUEUE_PROPERTIES = 2,
  UR_RESULT_ERROR_INVALID_QUEUE = 3,
  /// An argument is wrong in a way that has no code of its own.
  UR_RESULT_ERROR_INVALID_VALUE = 4,
  UR_RESULT_ERROR_INVALID_CONTEXT = 5,
  UR_RESULT_ERROR_INVALID_PLATFORM = 6,
  /// The binary or the intermediate code cannot be read.
  UR_RESULT_ERROR_INVALID_BINARY = 7,
  UR_RESULT_ERROR_INVALID_PROGRAM = 8,
  UR_RESULT_ERROR_INVALID_SAMPLER = 9,
  UR_RESULT_ERROR_INVALID_BUFFER_SIZE = 10,
  UR_RESULT_ERROR_INVALID_MEM_OBJECT = 11,
  UR_RESULT_ERROR_INVALID_EVENT = 12,
  UR_RESULT_ERROR_INVALID_EVENT_WAIT_LIST = 13,
  /// See UR_DEVICE_INFO_MEM_BASE_ADDR_ALIGN.
  UR_RESULT_ERROR_MISALIGNED_SUB_BUFFER_OFFSET = 14,
  /// The local size does not suit the global size, the kernel or the device.
  UR_RESULT_ERROR_INVALID_WORK_GROUP_SIZE = 15,
  UR_RESULT_ERROR_COMPILER_NOT_AVAILABLE = 16,
  /// Profiling was off, or the command has not got that far.
  UR_RESULT_ERROR_PROFILING_INFO_NOT_AVAILABLE = 17,
  UR_RESULT_ERROR_DEVICE_NOT_FOUND = 18,
  UR_RESULT_ERROR_INVALID_DEVICE = 19,
  /// The device has failed, and its objects can only be released.
  UR_RESULT_ERROR_DEVICE_LOST = 20,
  UR_RESULT_ERROR_DEVICE_REQUIRES_RESET = 21,
  UR_RESULT_ERROR_DEVICE_IN_LOW_POWER_STATE = 22,
  UR_RESULT_ERROR_DEVICE_PARTITION_FAILED = 23,
  UR_RESULT_ERROR_INVALID_DEVICE_PARTITION_COUNT = 24,
  /// One dimension of the local size is too large.
  UR_RESULT_ERROR_INVALID_WORK_ITEM_SIZE = 25,
  UR_RESULT_ERROR_INVALID_WORK_DIMENSION = 26,
  /// Deprecated. A kernel argument was not set.
  UR_RESULT_ERROR_INVALID_KERNEL_ARGS = 27,
  UR_RESULT_ERROR_INVALID_KERNEL = 28,
  /// The program has no such kernel.
  UR_RESULT_ERROR_INVALID_KERNEL_NAME = 29,
  UR_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX = 30,
  UR_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE = 31,
  UR_RESULT_ERROR_INVALID_KERNEL_ATTRIBUTE_VALUE = 32,
  UR_RESULT_ERROR_INVALID_IMAGE_SIZE = 33,
  UR_RESULT_ERROR_INVALID_IMAGE_FORMAT_DESCRIPTOR = 34,
  UR_RESULT_ERROR_MEM_OBJECT_ALLOCATION_FAILURE = 35,
  /// The program has not been built for the device.
  UR_RESULT_ERROR_INVALID_PROGRAM_EXECUTABLE = 36,
  /// The loader or the driver is not ready for use.
  UR_RESULT_ERROR_UNINITIALIZED = 37,
  UR_RESULT_ERROR_OUT_OF_HOST_MEMORY = 38,
  UR_RESULT_ERROR_OUT_OF_DEVICE_MEMORY = 39,
  /// Something other than memory has run out.
  UR_RESULT_ERROR_OUT_OF_RESOURCES = 40,
  /// UR_PROGRAM_BUILD_INFO_LOG has the compiler's messages.
  UR_RESULT_ERROR_PROGRAM_BUILD_FAILURE = 41,
  UR_RESULT_ERROR_PROGRAM_LINK_FAILURE = 42,
  UR_RESULT_ERROR_UNSUPPORTED_VERSION = 43,
  /// The call is valid, but this adapter or device cannot do it.
  UR_RESULT_ERROR_UNSUPPORTED_FEATURE = 44,
  UR_RESULT_ERROR_INVALID_ARGUMENT = 45,
  UR_RESULT_ERROR_INVALID_NULL_HANDLE = 46,
  UR_RESULT_ERROR_HANDLE_OBJECT_IN_USE = 47,
  UR_RESULT_ERROR_INVALID_NULL_POINTER = 48,
  UR_RESULT_ERROR_INVALID_SIZE = 49,
  UR_RESULT_ERROR_UNSUPPORTED_SIZE = 50,
  UR_RESULT_ERROR_UNSUPPORTED_ALIGNMENT = 51,
  UR_RESULT_ERROR_INVALID_SYNCHRONIZATION_OBJECT = 52,
  /// The API defines no such value or flag.
  UR_RESULT_ERROR_INVALID_ENUMERATION = 53,
  /// The API defines the value, but this adapter does not handle it.
  UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION = 54,
  UR_RESULT_ERROR_UNSUPPORTED_IMAGE_FORMAT = 55,
  /// The binary is not one that the device can run.
  UR_RESULT_ERROR_INVALID_NATIVE_BINARY = 56,
  /// The program has no such global variable.
  UR_RESULT_ERROR_INVALID_GLOBAL_NAME = 57,
  UR_RESULT_ERROR_FUNCTION_ADDRESS_NOT_AVAILABLE = 58,
  UR_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION = 59,
  UR_RESULT_ERROR_INVALID_GLOBAL_WIDTH_DIMENSION = 60,
  /// The program still has unresolved symbols.
  UR_RESULT_ERROR_PROGRAM_UNLINKED = 61,
  /// A copy's source and destination overlap.
  UR_RESULT_ERROR_OVERLAPPING_REGIONS = 62,
  /// The host pointer and the memory flags disagree.
  UR_RESULT_ERROR_INVALID_HOST_PTR = 63,
  UR_RESULT_ERROR_INVALID_USM_SIZE = 64,
  UR_RESULT_ERROR_OBJECT_ALLOCATION_FAILURE = 65,
  /// A driver error that has no code here. urAdapterGetLastError has the driver's code.
  UR_RESULT_ERROR_ADAPTER_SPECIFIC = 66,
  UR_RESULT_ERROR_LAYER_NOT_PRESENT = 67,
  /// A command that was waited for has failed.
  UR_RESULT_ERROR_IN_EVENT_LIST_EXEC_STATUS = 68,
  UR_RESULT_ERROR_DEVICE_NOT_AVAILABLE = 69,
  /// The program has no specialization constant with that number.
  UR_RESULT_ERROR_INVALID_SPEC_ID = 70,
  /// In DPC++ from 2026.0.
  UR_RESULT_ERROR_INVALID_GRAPH = 71,
  /// A capturing queue cannot take the call. In DPC++ from 2026.2.
  UR_RESULT_ERROR_GRAPH_CAPTURE_UNSUPPORTED = 72,
  /// An earlier failure has spoilt the capture. In DPC++ from 2026.2.
  UR_RESULT_ERROR_GRAPH_CAPTURE_INVALIDATED = 73,
  /// The call would tie two captures together. In DPC++ from 2026.2.
  UR_RESULT_ERROR_GRAPH_CAPTURE_MERGE_ATTEMPT = 74,
  /// The queue is not capturing. In DPC++ from 2026.2.
  UR_RESULT_ERROR_COMMAND_LIST_NOT_CAPTURING = 75,
  /// Another queue took part in the capture, and nothing waits for its last command. In DPC++ from
  /// 2026.2.
  UR_RESULT_ERROR_GRAPH_UNJOINED_FORKS = 76,
  /// The event of a captured command was used outside its graph. In DPC++ from 2026.2.
  UR_RESULT_ERROR_GRAPH_INTERNAL_EVENT = 77,
  UR_RESULT_ERROR_INVALID_COMMAND_BUFFER_EXP = 0x1000,
  /// The sync point names no earlier command of this command buffer.
  UR_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_EXP = 0x1001,
  UR_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP = 0x1002,
  UR_RESULT_ERROR_INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP = 0x1003,
  UR_RESULT_ERROR_UNKNOWN = 0x7ffffffe,
  UR_RESULT_FORCE_UINT32 = 0x7fffffff
} ur_result_t;

/// The driver API beneath an adapter.
typedef enum ur_backend_t {
  UR_BACKEND_UNKNOWN = 0,
  UR_BACKEND_LEVEL_ZERO = 1,
  UR_BACKEND_OPENCL = 2,
  UR_BACKEND_CUDA = 3,
  UR_BACKEND_HIP = 4,
  /// Kernels compiled as host code.
  UR_BACKEND_NATIVE_CPU = 5,
  /// LLVM's offload library.
  UR_BACKEND_OFFLOAD = 0x100,
  UR_BACKEND_FORCE_UINT32 = 0x7fffffff
} ur_backend_t;

/// How every properties struct begins, for walking a chain.
typedef struct ur_base_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
} ur_base_properties_t;

/// How every descriptor struct begins, for walking a chain.
typedef struct ur_base_desc_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (optional) The next struct in a chain of extensions.
  const void* pNext;
} ur_base_desc_t;

/// A corner of a box.
typedef struct ur_rect_offset_t {
  /// Along a row: bytes in a buffer, pixels in an image.
  uint64_t x;
  /// In rows.
  uint64_t y;
  /// In slices.
  uint64_t z;
} ur_rect_offset_t;

/// The extent of a box.
typedef struct ur_rect_region_t {
  /// Along a row: bytes in a buffer, pixels in an image.
  uint64_t width;
  /// The number of rows.
  uint64_t height;
  /// The number of slices.
  uint64_t depth;
} ur_rect_region_t;

// ---- Loader -------------------------------------------------------------------------------------

/// Queries for urLoaderConfigGetInfo.
typedef enum ur_loader_config_info_t {
  /// [char[]] Layer names, separated by semicolons.
  UR_LOADER_CONFIG_INFO_AVAILABLE_LAYERS = 0,
  /// [uint32_t]
  UR_LOADER_CONFIG_INFO_REFERENCE_COUNT = 1,
  UR_LOADER_CONFIG_INFO_FORCE_UINT32 = 0x7fffffff
} ur_loader_config_info_t;

/// Kinds of device that a client means to use.
typedef enum ur_device_init_flag_t {
  UR_DEVICE_INIT_FLAG_GPU = UR_BIT(0),
  UR_DEVICE_INIT_FLAG_CPU = UR_BIT(1),
  UR_DEVICE_INIT_FLAG_FPGA = UR_BIT(2),
  /// Memory-copy accelerators.
  UR_DEVICE_INIT_FLAG_MCA = UR_BIT(3),
  /// Vision processors.
  UR_DEVICE_INIT_FLAG_VPU = UR_BIT(4),
  UR_DEVICE_INIT_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_device_init_flag_t;
/// Any combination of ur_device_init_flag_t.
typedef uint32_t ur_device_init_flags_t;
/// The bits that must be clear.
#define UR_DEVICE_INIT_FLAGS_MASK 0xffffffe0

/// A place in the client's source.
typedef struct ur_code_location_t {
  /// (inout) The enclosing function.
  const char* functionName;
  /// (inout) The file's name.
  const char* sourceFile;
  /// (inout) The line.
  uint32_t lineNumber;
  /// (inout) The column.
  uint32_t columnNumber;
} ur_code_location_t;

/// Tells the loader which client code is making the current call.
/// @param pUserData (optional) Handed to the callback unchanged.
typedef ur_code_location_t (*ur_code_location_callback_t)(void* pUserData);

/// Creates a configuration with no layers enabled.
/// @param phLoaderConfig (out) Receives the configuration.
/// @return Errors: INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urLoaderConfigCreate(
    ur_loader_config_handle_t* phLoaderConfig);

/// Adds a reference to a configuration.
/// @param hLoaderConfig The configuration.
/// @return Errors: INVALID_NULL_HANDLE.
UR_APIEXPORT ur_result_t UR_APICALL urLoaderConfigRetain(ur_loader_config_handle_t hLoaderConfig);

/// Drops a reference to a configuration. urLoaderInit keeps a copy of what it needs.
/// @param hLoaderConfig The configuration.
/// @return Errors: INVALID_NULL_HANDLE.
UR_APIEXPORT ur_result_t UR_APICALL urLoaderConfigRelease(ur_loader_config_handle_t hLoaderConfig);

/// Asks about a configuration and the layers on offer.
/// @param hLoaderConfig The configuration.
/// @param propName The query. Its description gives the type of the answer in brackets.
/// @param propSize The room at pPropValue.
/// @param pPropValue (out, optional) Receives the answer.
/// @param pPropSizeRet (out, optional) Receives the size of the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION, INVALID_SIZE, INVALID_NULL_POINTER,
///   UNSUPPORTED_ENUMERATION, INVALID_DEVICE.
UR_APIEXPORT ur_result_t UR_APICALL urLoaderConfigGetInfo(
    ur_loader_config_handle_t hLoaderConfig,
    ur_loader_config_info_t propName,
    size_t propSize,
    void* pPropValue,
    size_t* pPropSizeRet);

/// Adds a layer to a configuration.
/// @param hLoaderConfig The configuration.
/// @param pLayerName A name from UR_LOADER_CONFIG_INFO_AVAILABLE_LAYERS.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, LAYER_NOT_PRESENT.
UR_APIEXPORT ur_result_t UR_APICALL urLoaderConfigEnableLayer(
    ur_loader_config_handle_t hLoaderConfig,
    const char* pLayerName);

/// Lets traces name the client code behind each call.
/// @param hLoaderConfig The configuration.
/// @param pfnCodeloc Called on the traced thread.
/// @param pUserData (inout, optional) Handed to the callback unchanged.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urLoaderConfigSetCodeLocationCallback(
    ur_loader_config_handle_t hLoaderConfig,
    ur_code_location_callback_t pfnCodeloc,
    void* pUserData);

/// Asks for a mock in place of the adapters. Reprise has none, and accepts only false.
/// @param hLoaderConfig The configuration.
/// @param enable Whether to use the mock.
/// @return Errors: INVALID_NULL_HANDLE.
UR_APIEXPORT ur_result_t UR_APICALL urLoaderConfigSetMockingEnabled(
    ur_loader_config_handle_t hLoaderConfig,
    ur_bool_t enable);

/// Finds and loads the adapters. Calls are counted: each needs one urLoaderTearDown, and only the
/// first one's configuration has effect.
/// @param device_flags A hint, which Reprise ignores; 0 means every kind.
/// @param hLoaderConfig (optional) The configuration.
/// @return Errors: INVALID_ENUMERATION.
UR_APIEXPORT ur_result_t UR_APICALL urLoaderInit(
    ur_device_init_flags_t device_flags,
    ur_loader_config_handle_t hLoaderConfig);

/// Undoes one urLoaderInit. The last call drops the loader's references to the adapters.
UR_APIEXPORT ur_result_t UR_APICALL urLoaderTearDown(void);

// ---- Adapters -----------------------------------------------------------------------------------

/// Queries for urAdapterGetInfo.
typedef enum ur_adapter_info_t {
  /// [ur_backend_t]
  UR_ADAPTER_INFO_BACKEND = 0,
  /// [uint32_t]
  UR_ADAPTER_INFO_REFERENCE_COUNT = 1,
  /// [uint32_t] Tells apart adapters of the same backend; it starts at 1.
  UR_ADAPTER_INFO_VERSION = 2,
  UR_ADAPTER_INFO_FORCE_UINT32 = 0x7fffffff
} ur_adapter_info_t;

/// How severe a message is. As a threshold, a level admits itself and those after it.
typedef enum ur_logger_level_t {
  UR_LOGGER_LEVEL_DEBUG = 0,
  UR_LOGGER_LEVEL_INFO = 1,
  UR_LOGGER_LEVEL_WARN = 2,
  UR_LOGGER_LEVEL_ERROR = 3,
  /// Admits nothing.
  UR_LOGGER_LEVEL_QUIET = 4,
  UR_LOGGER_LEVEL_FORCE_UINT32 = 0x7fffffff
} ur_logger_level_t;

/// Receives a log message, on the thread that produced it.
/// @param level The message's level.
/// @param pLoggerMsg The text, which is valid only during the callback.
/// @param pUserData (optional) Handed to the callback unchanged.
typedef void (*ur_logger_callback_t)(
    ur_logger_level_t level,
    const char* pLoggerMsg,
    void* pUserData);

/// Lists the loaded adapters. Each handle written carries a reference for the caller. If there are
/// none because a library is broken, the call fails and urxLoaderGetLastError says why.
/// @param NumEntries The room in the array, in elements; 0 when asking for the number alone.
/// @param phAdapters [NumEntries] (out, optional) Receives the adapters.
/// @param pNumAdapters (out, optional) Receives how many there are.
/// @return Errors: INVALID_SIZE.
UR_APIEXPORT ur_result_t UR_APICALL urAdapterGet(
    uint32_t NumEntries,
    ur_adapter_handle_t* phAdapters,
    uint32_t* pNumAdapters);

/// Drops a reference to an adapter.
/// @param hAdapter The adapter.
/// @return Errors: INVALID_NULL_HANDLE.
UR_APIEXPORT ur_result_t UR_APICALL urAdapterRelease(ur_adapter_handle_t hAdapter);

/// Adds a reference to an adapter.
/// @param hAdapter The adapter.
/// @return Errors: INVALID_NULL_HANDLE.
UR_APIEXPORT ur_result_t UR_APICALL urAdapterRetain(ur_adapter_handle_t hAdapter);

/// Explains the calling thread's last failure, whatever its result code. A call that succeeds
/// leaves the explanation in place.
/// @param hAdapter The adapter.
/// @param ppMessage (out) Receives a sentence, which lasts until this thread's next failure.
/// @param pError (out) Receives the driver's own code, or 0 if no driver call failed.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urAdapterGetLastError(
    ur_adapter_handle_t hAdapter,
    const char** ppMessage,
    int32_t* pError);

/// Asks about an adapter.
/// @param hAdapter The adapter.
/// @param propName The query. Its description gives the type of the answer in brackets.
/// @param propSize The room at pPropValue.
/// @param pPropValue (out, optional) Receives the answer.
/// @param pPropSizeRet (out, optional) Receives the size of the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION, INVALID_SIZE, INVALID_NULL_POINTER,
///   UNSUPPORTED_ENUMERATION.
UR_APIEXPORT ur_result_t UR_APICALL urAdapterGetInfo(
    ur_adapter_handle_t hAdapter,
    ur_adapter_info_t propName,
    size_t propSize,
    void* pPropValue,
    size_t* pPropSizeRet);

/// Sends an adapter's log to a callback, besides any output set in the environment.
/// @param hAdapter The adapter.
/// @param pfnLoggerCallback Replaces the previous callback.
/// @param pUserData (inout, optional) Handed to the callback unchanged.
/// @param level The least severe level to deliver.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_ENUMERATION.
UR_APIEXPORT ur_result_t UR_APICALL urAdapterSetLoggerCallback(
    ur_adapter_handle_t hAdapter,
    ur_logger_callback_t pfnLoggerCallback,
    void* pUserData,
    ur_logger_level_t level);

/// Changes which messages reach the log callback.
/// @param hAdapter The adapter.
/// @param level The least severe level to deliver.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION.
UR_APIEXPORT ur_result_t UR_APICALL urAdapterSetLoggerCallbackLevel(
    ur_adapter_handle_t hAdapter,
    ur_logger_level_t level);

// ---- Platforms ----------------------------------------------------------------------------------

/// Queries for urPlatformGetInfo.
typedef enum ur_platform_info_t {
  /// [char[]]
  UR_PLATFORM_INFO_NAME = 1,
  /// [char[]]
  UR_PLATFORM_INFO_VENDOR_NAME = 2,
  /// [char[]]
  UR_PLATFORM_INFO_VERSION = 3,
  /// [char[]] Names, separated by spaces.
  UR_PLATFORM_INFO_EXTENSIONS = 4,
  /// [char[]] OpenCL's profile name, such as FULL_PROFILE.
  UR_PLATFORM_INFO_PROFILE = 5,
  /// [ur_backend_t]
  UR_PLATFORM_INFO_BACKEND = 6,
  /// [ur_adapter_handle_t]
  UR_PLATFORM_INFO_ADAPTER = 7,
  UR_PLATFORM_INFO_FORCE_UINT32 = 0x7fffffff
} ur_platform_info_t;

/// Versions of this API. One number has covered several binary interfaces.
typedef enum ur_api_version_t {
  UR_API_VERSION_0_6 = UR_MAKE_VERSION(0, 6),
  UR_API_VERSION_0_7 = UR_MAKE_VERSION(0, 7),
  UR_API_VERSION_0_8 = UR_MAKE_VERSION(0, 8),
  UR_API_VERSION_0_9 = UR_MAKE_VERSION(0, 9),
  UR_API_VERSION_0_10 = UR_MAKE_VERSION(0, 10),
  UR_API_VERSION_0_11 = UR_MAKE_VERSION(0, 11),
  UR_API_VERSION_0_12 = UR_MAKE_VERSION(0, 12),
  UR_API_VERSION_CURRENT = UR_MAKE_VERSION(0, 12),
  UR_API_VERSION_FORCE_UINT32 = 0x7fffffff
} ur_api_version_t;

/// Options for urPlatformCreateWithNativeHandle.
typedef struct ur_platform_native_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// Whether releasing the new object also releases the driver's.
  bool isNativeHandleOwned;
} ur_platform_native_properties_t;

/// Lists an adapter's platforms. There are none where its driver is absent.
/// @param hAdapter The adapter.
/// @param NumEntries The room in the array, in elements; 0 when asking for the number alone.
/// @param phPlatforms [NumEntries] (out, optional) Receives the platforms, which the adapter owns.
/// @param pNumPlatforms (out, optional) Receives how many there are.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_SIZE, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urPlatformGet(
    ur_adapter_handle_t hAdapter,
    uint32_t NumEntries,
    ur_platform_handle_t* phPlatforms,
    uint32_t* pNumPlatforms);

/// Asks about a platform.
/// @param hPlatform The platform.
/// @param propName The query. Its description gives the type of the answer in brackets.
/// @param propSize The room at pPropValue.
/// @param pPropValue (out, optional) Receives the answer.
/// @param pPropSizeRet (out, optional) Receives the size of the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION, INVALID_SIZE, INVALID_NULL_POINTER,
///   UNSUPPORTED_ENUMERATION, INVALID_PLATFORM.
UR_APIEXPORT ur_result_t UR_APICALL urPlatformGetInfo(
    ur_platform_handle_t hPlatform,
    ur_platform_info_t propName,
    size_t propSize,
    void* pPropValue,
    size_t* pPropSizeRet);

/// Gives the version of this API that a platform implements.
/// @param hPlatform The platform.
/// @param pVersion (out) Receives the version.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urPlatformGetApiVersion(
    ur_platform_handle_t hPlatform,
    ur_api_version_t* pVersion);

/// Gives the driver's object for a platform. The caller does not own it.
/// @param hPlatform The platform.
/// @param phNativePlatform (out) Receives the driver's handle.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urPlatformGetNativeHandle(
    ur_platform_handle_t hPlatform,
    ur_native_handle_t* phNativePlatform);

/// Wraps a platform that the driver made.
/// @param hNativePlatform The driver's handle.
/// @param hAdapter The adapter.
/// @param pProperties (optional) Further options.
/// @param phPlatform (out) Receives the platform.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urPlatformCreateWithNativeHandle(
    ur_native_handle_t hNativePlatform,
    ur_adapter_handle_t hAdapter,
    const ur_platform_native_properties_t* pProperties,
    ur_platform_handle_t* phPlatform);

/// Translates a compiler option into the one that this platform's compiler takes.
/// @param hPlatform The platform.
/// @param pFrontendOption An option such as "-O2".
/// @param ppPlatformOption (out) Receives the translation, which may be empty. The adapter owns it.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urPlatformGetBackendOption(
    ur_platform_handle_t hPlatform,
    const char* pFrontendOption,
    const char** ppPlatformOption);

// ---- Devices ------------------------------------------------------------------------------------

/// Kinds of device.
typedef enum ur_device_type_t {
  /// In a search: whatever the platform prefers.
  UR_DEVICE_TYPE_DEFAULT = 1,
  /// In a search: every kind.
  UR_DEVICE_TYPE_ALL = 2,
  UR_DEVICE_TYPE_GPU = 3,
  UR_DEVICE_TYPE_CPU = 4,
  UR_DEVICE_TYPE_FPGA = 5,
  /// A memory-copy accelerator.
  UR_DEVICE_TYPE_MCA = 6,
  /// A vision processor.
  UR_DEVICE_TYPE_VPU = 7,
  /// A device that runs only its built-in kernels. In DPC++ from 2026.0.
  UR_DEVICE_TYPE_CUSTOM = 8,
  UR_DEVICE_TYPE_FORCE_UINT32 = 0x7fffffff
} ur_device_type_t;

/// Ways to split a device.
typedef enum ur_device_partition_t {
  /// Into as many parts of one size as fit.
  UR_DEVICE_PARTITION_EQUALLY = 0x1086,
  /// Into parts of given sizes, with one property for each part.
  UR_DEVICE_PARTITION_BY_COUNTS = 0x1087,
  /// Along a level of the memory hierarchy.
  UR_DEVICE_PARTITION_BY_AFFINITY_DOMAIN = 0x1088,
  /// Into the compute slices of an Intel GPU.
  UR_DEVICE_PARTITION_BY_CSLICE = 0x1089,
  UR_DEVICE_PARTITION_FORCE_UINT32 = 0x7fffffff
} ur_device_partition_t;

/// The cache in front of global memory.
typedef enum ur_device_mem_cache_type_t {
  UR_DEVICE_MEM_CACHE_TYPE_NONE = 0,
  UR_DEVICE_MEM_CACHE_TYPE_READ_ONLY_CACHE = 1,
  UR_DEVICE_MEM_CACHE_TYPE_READ_WRITE_CACHE = 2,
  UR_DEVICE_MEM_CACHE_TYPE_FORCE_UINT32 = 0x7fffffff
} ur_device_mem_cache_type_t;

/// Where local memory lives.
typedef enum ur_device_local_mem_type_t {
  UR_DEVICE_LOCAL_MEM_TYPE_NONE = 0,
  /// In storage of its own.
  UR_DEVICE_LOCAL_MEM_TYPE_LOCAL = 1,
  /// In global memory.
  UR_DEVICE_LOCAL_MEM_TYPE_GLOBAL = 2,
  UR_DEVICE_LOCAL_MEM_TYPE_FORCE_UINT32 = 0x7fffffff
} ur_device_local_mem_type_t;

/// What the compute units of one sub-device have in common.
typedef enum ur_device_affinity_domain_flag_t {
  UR_DEVICE_AFFINITY_DOMAIN_FLAG_NUMA = UR_BIT(0),
  UR_DEVICE_AFFINITY_DOMAIN_FLAG_L4_CACHE = UR_BIT(1),
  UR_DEVICE_AFFINITY_DOMAIN_FLAG_L3_CACHE = UR_BIT(2),
  UR_DEVICE_AFFINITY_DOMAIN_FLAG_L2_CACHE = UR_BIT(3),
  UR_DEVICE_AFFINITY_DOMAIN_FLAG_L1_CACHE = UR_BIT(4),
  /// The coarsest of the above that divides the device.
  UR_DEVICE_AFFINITY_DOMAIN_FLAG_NEXT_PARTITIONABLE = UR_BIT(5),
  UR_DEVICE_AFFINITY_DOMAIN_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_device_affinity_domain_flag_t;
/// Any combination of ur_device_affinity_domain_flag_t.
typedef uint32_t ur_device_affinity_domain_flags_t;
/// The bits that must be clear.
#define UR_DEVICE_AFFINITY_DOMAIN_FLAGS_MASK 0xffffffc0

/// What a device's arithmetic offers for one floating-point type.
typedef enum ur_device_fp_capability_flag_t {
  UR_DEVICE_FP_CAPABILITY_FLAG_CORRECTLY_ROUNDED_DIVIDE_SQRT = UR_BIT(0),
  UR_DEVICE_FP_CAPABILITY_FLAG_ROUND_TO_NEAREST = UR_BIT(1),
  UR_DEVICE_FP_CAPABILITY_FLAG_ROUND_TO_ZERO = UR_BIT(2),
  /// Rounding up and down.
  UR_DEVICE_FP_CAPABILITY_FLAG_ROUND_TO_INF = UR_BIT(3),
  UR_DEVICE_FP_CAPABILITY_FLAG_INF_NAN = UR_BIT(4),
  /// Subnormal numbers.
  UR_DEVICE_FP_CAPABILITY_FLAG_DENORM = UR_BIT(5),
  /// Multiply-add with one rounding.
  UR_DEVICE_FP_CAPABILITY_FLAG_FMA = UR_BIT(6),
  /// The basic operations are emulated.
  UR_DEVICE_FP_CAPABILITY_FLAG_SOFT_FLOAT = UR_BIT(7),
  UR_DEVICE_FP_CAPABILITY_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_device_fp_capability_flag_t;
/// Any combination of ur_device_fp_capability_flag_t.
typedef uint32_t ur_device_fp_capability_flags_t;
/// The bits that must be clear.
#define UR_DEVICE_FP_CAPABILITY_FLAGS_MASK 0xffffff00

/// What a device can run.
typedef enum ur_device_exec_capability_flag_t {
  UR_DEVICE_EXEC_CAPABILITY_FLAG_KERNEL = UR_BIT(0),
  /// Host functions.
  UR_DEVICE_EXEC_CAPABILITY_FLAG_NATIVE_KERNEL = UR_BIT(1),
  UR_DEVICE_EXEC_CAPABILITY_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_device_exec_capability_flag_t;
/// Any combination of ur_device_exec_capability_flag_t.
typedef uint32_t ur_device_exec_capability_flags_t;
/// The bits that must be clear.
#define UR_DEVICE_EXEC_CAPABILITY_FLAGS_MASK 0xfffffffc

/// The C++ memory orders that atomics or fences accept.
typedef enum ur_memory_order_capability_flag_t {
  UR_MEMORY_ORDER_CAPABILITY_FLAG_RELAXED = UR_BIT(0),
  UR_MEMORY_ORDER_CAPABILITY_FLAG_ACQUIRE = UR_BIT(1),
  UR_MEMORY_ORDER_CAPABILITY_FLAG_RELEASE = UR_BIT(2),
  UR_MEMORY_ORDER_CAPABILITY_FLAG_ACQ_REL = UR_BIT(3),
  UR_MEMORY_ORDER_CAPABILITY_FLAG_SEQ_CST = UR_BIT(4),
  UR_MEMORY_ORDER_CAPABILITY_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_memory_order_capability_flag_t;
/// Any combination of ur_memory_order_capability_flag_t.
typedef uint32_t ur_memory_order_capability_flags_t;
/// The bits that must be clear.
#define UR_MEMORY_ORDER_CAPABILITY_FLAGS_MASK 0xffffffe0

/// How widely atomics or fences can synchronize.
typedef enum ur_memory_scope_capability_flag_t {
  UR_MEMORY_SCOPE_CAPABILITY_FLAG_WORK_ITEM = UR_BIT(0),
  UR_MEMORY_SCOPE_CAPABILITY_FLAG_SUB_GROUP = UR_BIT(1),
  UR_MEMORY_SCOPE_CAPABILITY_FLAG_WORK_GROUP = UR_BIT(2),
  UR_MEMORY_SCOPE_CAPABILITY_FLAG_DEVICE = UR_BIT(3),
  /// With the host and other devices.
  UR_MEMORY_SCOPE_CAPABILITY_FLAG_SYSTEM = UR_BIT(4),
  UR_MEMORY_SCOPE_CAPABILITY_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_memory_scope_capability_flag_t;
/// Any combination of ur_memory_scope_capability_flag_t.
typedef uint32_t ur_memory_scope_capability_flags_t;
/// The bits that must be clear.
#define UR_MEMORY_SCOPE_CAPABILITY_FLAGS_MASK 0xffffffe0

/// What a device can do with one kind of USM.
typedef enum ur_device_usm_access_capability_flag_t {
  UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_ACCESS = UR_BIT(0),
  UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_ATOMIC_ACCESS = UR_BIT(1),
  /// Use it while the host or another device does.
  UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_CONCURRENT_ACCESS = UR_BIT(2),
  UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_ATOMIC_CONCURRENT_ACCESS = UR_BIT(3),
  UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_device_usm_access_capability_flag_t;
/// Any combination of ur_device_usm_access_capability_flag_t.
typedef uint32_t ur_device_usm_access_capability_flags_t;
/// The bits that must be clear.
#define UR_DEVICE_USM_ACCESS_CAPABILITY_FLAGS_MASK 0xfffffff0

/// Why a device's clock is being held down.
typedef enum ur_device_throttle_reasons_flag_t {
  UR_DEVICE_THROTTLE_REASONS_FLAG_POWER_CAP = UR_BIT(0),
  UR_DEVICE_THROTTLE_REASONS_FLAG_CURRENT_LIMIT = UR_BIT(1),
  UR_DEVICE_THROTTLE_REASONS_FLAG_THERMAL_LIMIT = UR_BIT(2),
  /// The power supply asked for it.
  UR_DEVICE_THROTTLE_REASONS_FLAG_PSU_ALERT = UR_BIT(3),
  /// Software set a frequency range.
  UR_DEVICE_THROTTLE_REASONS_FLAG_SW_RANGE = UR_BIT(4),
  /// Another part of the chip limits the frequency.
  UR_DEVICE_THROTTLE_REASONS_FLAG_HW_RANGE = UR_BIT(5),
  UR_DEVICE_THROTTLE_REASONS_FLAG_OTHER = UR_BIT(6),
  UR_DEVICE_THROTTLE_REASONS_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_device_throttle_reasons_flag_t;
/// Any combination of ur_device_throttle_reasons_flag_t.
typedef uint32_t ur_device_throttle_reasons_flags_t;
/// The bits that must be clear.
#define UR_DEVICE_THROTTLE_REASONS_FLAGS_MASK 0xffffff80

/// One bit for each ur_kernel_launch_property_id_t.
typedef enum ur_kernel_launch_properties_flag_t {
  UR_KERNEL_LAUNCH_PROPERTIES_FLAG_COOPERATIVE = UR_BIT(0),
  UR_KERNEL_LAUNCH_PROPERTIES_FLAG_CLUSTER_DIMENSION = UR_BIT(1),
  UR_KERNEL_LAUNCH_PROPERTIES_FLAG_WORK_GROUP_MEMORY = UR_BIT(2),
  UR_KERNEL_LAUNCH_PROPERTIES_FLAG_OPPORTUNISTIC_QUEUE_SERIALIZE = UR_BIT(3),
  UR_KERNEL_LAUNCH_PROPERTIES_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_kernel_launch_properties_flag_t;
/// Any combination of ur_kernel_launch_properties_flag_t.
typedef uint32_t ur_kernel_launch_properties_flags_t;
/// The bits that must be clear.
#define UR_KERNEL_LAUNCH_PROPERTIES_FLAGS_MASK 0xfffffff0

/// The two-dimensional block operations that kernels on an Intel GPU have.
typedef enum ur_exp_device_2d_block_array_capability_flag_t {
  UR_EXP_DEVICE_2D_BLOCK_ARRAY_CAPABILITY_FLAG_LOAD = UR_BIT(0),
  UR_EXP_DEVICE_2D_BLOCK_ARRAY_CAPABILITY_FLAG_STORE = UR_BIT(1),
  UR_EXP_DEVICE_2D_BLOCK_ARRAY_CAPABILITY_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_exp_device_2d_block_array_capability_flag_t;
/// Any combination of ur_exp_device_2d_block_array_capability_flag_t.
typedef uint32_t ur_exp_device_2d_block_array_capability_flags_t;
/// The bits that must be clear.
#define UR_EXP_DEVICE_2D_BLOCK_ARRAY_CAPABILITY_FLAGS_MASK 0xfffffffc

/// The amount that goes with a ur_device_partition_t.
typedef union ur_device_partition_value_t {
  /// Compute units in every part.
  uint32_t equally;
  /// Compute units in this part.
  uint32_t count;
  /// The level to split along.
  ur_device_affinity_domain_flags_t affinity_domain;
} ur_device_partition_value_t;

/// One candidate for urDeviceSelectBinary.
typedef struct ur_device_binary_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (optional) The next struct in a chain of extensions.
  const void* pNext;
  /// A UR_DEVICE_BINARY_TARGET_ string.
  const char* pDeviceTargetSpec;
} ur_device_binary_t;

/// One instruction for splitting a device.
typedef struct ur_device_partition_property_t {
  /// The way to split.
  ur_device_partition_t type;
  /// The member that type selects.
  ur_device_partition_value_t value;
} ur_device_partition_property_t;

/// How urDevicePartition splits a device.
typedef struct ur_device_partition_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// [PropCount] The instructions, all of one type.
  const ur_device_partition_property_t* pProperties;
  /// How many there are.
  size_t PropCount;
} ur_device_partition_properties_t;

/// Options for urDeviceCreateWithNativeHandle.
typedef struct ur_device_native_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// Whether releasing the new object also releases the driver's.
  bool isNativeHandleOwned;
} ur_device_native_properties_t;

/// Lists a platform's devices of one kind, whatever ONEAPI_DEVICE_SELECTOR says.
/// @param hPlatform The platform.
/// @param DeviceType The kind to list.
/// @param NumEntries The room in the array, in elements; 0 when asking for the number alone.
/// @param phDevices [NumEntries] (out, optional) Receives the devices.
/// @param pNumDevices (out, optional) Receives how many there are.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION, INVALID_SIZE, INVALID_NULL_POINTER,
///   INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urDeviceGet(
    ur_platform_handle_t hPlatform,
    ur_device_type_t DeviceType,
    uint32_t NumEntries,
    ur_device_handle_t* phDevices,
    uint32_t* pNumDevices);

/// Lists those devices and sub-devices of a platform that ONEAPI_DEVICE_SELECTOR selects. The
/// caller gets no references: the handles last until the final urLoaderTearDown. A selector that
/// cannot be read gives INVALID_VALUE.
/// @param hPlatform The platform.
/// @param DeviceType The kind to list.
/// @param NumEntries The room in the array, in elements; 0 when asking for the number alone.
/// @param phDevices [NumEntries] (out, optional) Receives the devices.
/// @param pNumDevices (out, optional) Receives how many there are.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION, INVALID_SIZE, INVALID_NULL_POINTER,
///   INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urDeviceGetSelected(
    ur_platform_handle_t hPlatform,
    ur_device_type_t DeviceType,
    uint32_t NumEntries,
    ur_device_handle_t* phDevices,
    uint32_t* pNumDevices);

/// Queries for urDeviceGetInfo. An adapter that has no answer to one returns
/// UNSUPPORTED_ENUMERATION.
typedef enum ur_device_info_t {
  /// [ur_device_type_t]
  UR_DEVICE_INFO_TYPE = 0,
  /// [uint32_t] The PCI vendor number, where there is one.
  UR_DEVICE_INFO_VENDOR_ID = 1,
  /// [uint32_t] The PCI device number.
  UR_DEVICE_INFO_DEVICE_ID = 2,
  /// [uint32_t] A unit runs whole work-groups.
  UR_DEVICE_INFO_MAX_COMPUTE_UNITS = 3,
  /// [uint32_t]
  UR_DEVICE_INFO_MAX_WORK_ITEM_DIMENSIONS = 4,
  /// [size_t[]] The largest local size in each dimension.
  UR_DEVICE_INFO_MAX_WORK_ITEM_SIZES = 5,
  /// [size_t] The largest product of the local sizes.
  UR_DEVICE_INFO_MAX_WORK_GROUP_SIZE = 6,
  /// [ur_device_fp_capability_flags_t]
  UR_DEVICE_INFO_SINGLE_FP_CONFIG = 7,
  /// [ur_device_fp_capability_flags_t] Empty if the type is absent.
  UR_DEVICE_INFO_HALF_FP_CONFIG = 8,
  /// [ur_device_fp_capability_flags_t] Empty if the type is absent.
  UR_DEVICE_INFO_DOUBLE_FP_CONFIG = 9,
  /// [ur_queue_flags_t] The flags that urQueueCreate accepts.
  UR_DEVICE_INFO_QUEUE_PROPERTIES = 10,
  /// [uint32_t] This and the widths after it are in elements; 0 if the type is absent.
  UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_CHAR = 11,
  /// [uint32_t]
  UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_SHORT = 12,
  /// [uint32_t]
  UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_INT = 13,
  /// [uint32_t]
  UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_LONG = 14,
  /// [uint32_t]
  UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_FLOAT = 15,
  /// [uint32_t]
  UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_DOUBLE = 16,
  /// [uint32_t]
  UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_HALF = 17,
  /// [uint32_t]
  UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_CHAR = 18,
  /// [uint32_t]
  UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_SHORT = 19,
  /// [uint32_t]
  UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_INT = 20,
  /// [uint32_t]
  UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_LONG = 21,
  /// [uint32_t]
  UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_FLOAT = 22,
  /// [uint32_t]
  UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_DOUBLE = 23,
  /// [uint32_t]
  UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_HALF = 24,
  /// [uint32_t] In MHz.
  UR_DEVICE_INFO_MAX_CLOCK_FREQUENCY = 25,
  /// [uint32_t] In MHz.
  UR_DEVICE_INFO_MEMORY_CLOCK_RATE = 26,
  /// [uint32_t]
  UR_DEVICE_INFO_ADDRESS_BITS = 27,
  /// [uint64_t] The largest single allocation.
  UR_DEVICE_INFO_MAX_MEM_ALLOC_SIZE = 28,
  /// [ur_bool_t]
  UR_DEVICE_INFO_IMAGE_SUPPORT = 29,
  /// [uint32_t]
  UR_DEVICE_INFO_MAX_READ_IMAGE_ARGS = 30,
  /// [uint32_t]
  UR_DEVICE_INFO_MAX_WRITE_IMAGE_ARGS = 31,
  /// [uint32_t]
  UR_DEVICE_INFO_MAX_READ_WRITE_IMAGE_ARGS = 32,
  /// [size_t] This and the extents after it are in pixels.
  UR_DEVICE_INFO_IMAGE2D_MAX_WIDTH = 33,
  /// [size_t]
  UR_DEVICE_INFO_IMAGE2D_MAX_HEIGHT = 34,
  /// [size_t]
  UR_DEVICE_INFO_IMAGE3D_MAX_WIDTH = 35,
  /// [size_t]
  UR_DEVICE_INFO_IMAGE3D_MAX_HEIGHT = 36,
  /// [size_t]
  UR_DEVICE_INFO_IMAGE3D_MAX_DEPTH = 37,
  /// [size_t] Pixels in an image that views a buffer.
  UR_DEVICE_INFO_IMAGE_MAX_BUFFER_SIZE = 38,
  /// [size_t] Layers in an image array.
  UR_DEVICE_INFO_IMAGE_MAX_ARRAY_SIZE = 39,
  /// [uint32_t] For one kernel.
  UR_DEVICE_INFO_MAX_SAMPLERS = 40,
  /// [size_t] The total for all of a kernel's arguments.
  UR_DEVICE_INFO_MAX_PARAMETER_SIZE = 41,
  /// [uint32_t] The alignment of a sub-buffer's origin, in bits.
  UR_DEVICE_INFO_MEM_BASE_ADDR_ALIGN = 42,
  /// [ur_device_mem_cache_type_t]
  UR_DEVICE_INFO_GLOBAL_MEM_CACHE_TYPE = 43,
  /// [uint32_t]
  UR_DEVICE_INFO_GLOBAL_MEM_CACHELINE_SIZE = 44,
  /// [uint64_t]
  UR_DEVICE_INFO_GLOBAL_MEM_CACHE_SIZE = 45,
  /// [uint64_t]
  UR_DEVICE_INFO_GLOBAL_MEM_SIZE = 46,
  /// [uint64_t] What is unallocated now.
  UR_DEVICE_INFO_GLOBAL_MEM_FREE = 47,
  /// [uint64_t]
  UR_DEVICE_INFO_MAX_CONSTANT_BUFFER_SIZE = 48,
  /// [uint32_t] For one kernel.
  UR_DEVICE_INFO_MAX_CONSTANT_ARGS = 49,
  /// [ur_device_local_mem_type_t]
  UR_DEVICE_INFO_LOCAL_MEM_TYPE = 50,
  /// [uint64_t] For one work-group.
  UR_DEVICE_INFO_LOCAL_MEM_SIZE = 51,
  /// [ur_bool_t]
  UR_DEVICE_INFO_ERROR_CORRECTION_SUPPORT = 52,
  /// [ur_bool_t] Whether host and device use the same physical memory.
  UR_DEVICE_INFO_HOST_UNIFIED_MEMORY = 53,
  /// [size_t] In nanoseconds.
  UR_DEVICE_INFO_PROFILING_TIMER_RESOLUTION = 54,
  /// [ur_bool_t]
  UR_DEVICE_INFO_ENDIAN_LITTLE = 55,
  /// [ur_bool_t]
  UR_DEVICE_INFO_AVAILABLE = 56,
  /// [ur_bool_t]
  UR_DEVICE_INFO_COMPILER_AVAILABLE = 57,
  /// [ur_bool_t]
  UR_DEVICE_INFO_LINKER_AVAILABLE = 58,
  /// [ur_device_exec_capability_flags_t]
  UR_DEVICE_INFO_EXECUTION_CAPABILITIES = 59,
  /// [ur_queue_flags_t]
  UR_DEVICE_INFO_QUEUE_ON_DEVICE_PROPERTIES = 60,
  /// [ur_queue_flags_t]
  UR_DEVICE_INFO_QUEUE_ON_HOST_PROPERTIES = 61,
  /// [char[]] Names, separated by semicolons.
  UR_DEVICE_INFO_BUILT_IN_KERNELS = 62,
  /// [ur_platform_handle_t]
  UR_DEVICE_INFO_PLATFORM = 63,
  /// [uint32_t]
  UR_DEVICE_INFO_REFERENCE_COUNT = 64,
  /// [char[]] What urProgramCreateWithIL accepts, such as SPIR-V_1.2.
  UR_DEVICE_INFO_IL_VERSION = 65,
  /// [char[]]
  UR_DEVICE_INFO_NAME = 66,
  /// [char[]]
  UR_DEVICE_INFO_VENDOR = 67,
  /// [char[]]
  UR_DEVICE_INFO_DRIVER_VERSION = 68,
  /// [char[]] OpenCL's profile name, such as FULL_PROFILE.
  UR_DEVICE_INFO_PROFILE = 69,
  /// [char[]]
  UR_DEVICE_INFO_VERSION = 70,
  /// [char[]] The version of the driver API, in the backend's own terms.
  UR_DEVICE_INFO_BACKEND_RUNTIME_VERSION = 71,
  /// [char[]] Names, separated by spaces.
  UR_DEVICE_INFO_EXTENSIONS = 72,
  /// [size_t]
  UR_DEVICE_INFO_PRINTF_BUFFER_SIZE = 73,
  /// [ur_bool_t] Whether the client should itself order access to memory shared with other APIs.
  UR_DEVICE_INFO_PREFERRED_INTEROP_USER_SYNC = 74,
  /// [ur_device_handle_t] Null for a root device.
  UR_DEVICE_INFO_PARENT_DEVICE = 75,
  /// [ur_device_partition_t[]]
  UR_DEVICE_INFO_SUPPORTED_PARTITIONS = 76,
  /// [uint32_t]
  UR_DEVICE_INFO_PARTITION_MAX_SUB_DEVICES = 77,
  /// [ur_device_affinity_domain_flags_t] The domains along which the device can be split.
  UR_DEVICE_INFO_PARTITION_AFFINITY_DOMAIN = 78,
  /// [ur_device_partition_property_t[]] How this sub-device was made; empty for a root device.
  UR_DEVICE_INFO_PARTITION_TYPE = 79,
  /// [uint32_t] In one work-group.
  UR_DEVICE_INFO_MAX_NUM_SUB_GROUPS = 80,
  /// [ur_bool_t] Whether one sub-group can safely wait for another.
  UR_DEVICE_INFO_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS = 81,
  /// [uint32_t[]] The sub-group sizes on offer, whoever the vendor is.
  UR_DEVICE_INFO_SUB_GROUP_SIZES_INTEL = 82,
  /// [ur_device_usm_access_capability_flags_t]
  UR_DEVICE_INFO_USM_HOST_SUPPORT = 83,
  /// [ur_device_usm_access_capability_flags_t]
  UR_DEVICE_INFO_USM_DEVICE_SUPPORT = 84,
  /// [ur_device_usm_access_capability_flags_t] For shared allocations made for this device.
  UR_DEVICE_INFO_USM_SINGLE_SHARED_SUPPORT = 85,
  /// [ur_device_usm_access_capability_flags_t] For shared allocations made for another device.
  UR_DEVICE_INFO_USM_CROSS_SHARED_SUPPORT = 86,
  /// [ur_device_usm_access_capability_flags_t] For ordinary host memory, such as malloc's.
  UR_DEVICE_INFO_USM_SYSTEM_SHARED_SUPPORT = 87,
  /// [uint8_t[]]
  UR_DEVICE_INFO_UUID = 88,
  /// [char[]] As domain:bus:device.function.
  UR_DEVICE_INFO_PCI_ADDRESS = 89,
  /// [uint32_t] Execution units. This and the GPU_ queries after it describe Intel GPUs.
  UR_DEVICE_INFO_GPU_EU_COUNT = 90,
  /// [uint32_t]
  UR_DEVICE_INFO_GPU_EU_SIMD_WIDTH = 91,
  /// [uint32_t]
  UR_DEVICE_INFO_GPU_EU_SLICES = 92,
  /// [uint32_t]
  UR_DEVICE_INFO_GPU_EU_COUNT_PER_SUBSLICE = 93,
  /// [uint32_t]
  UR_DEVICE_INFO_GPU_SUBSLICES_PER_SLICE = 94,
  /// [uint32_t]
  UR_DEVICE_INFO_GPU_HW_THREADS_PER_EU = 95,
  /// [uint64_t] In bytes a second.
  UR_DEVICE_INFO_MAX_MEMORY_BANDWIDTH = 96,
  /// [ur_bool_t]
  UR_DEVICE_INFO_IMAGE_SRGB = 97,
  /// [ur_bool_t] Whether a sub-device needs its own build, and cannot use its parent's.
  UR_DEVICE_INFO_BUILD_ON_SUBDEVICE = 98,
  /// [ur_bool_t] Whether atomics work on 64-bit values.
  UR_DEVICE_INFO_ATOMIC_64 = 99,
  /// [ur_memory_order_capability_flags_t]
  UR_DEVICE_INFO_ATOMIC_MEMORY_ORDER_CAPABILITIES = 100,
  /// [ur_memory_scope_capability_flags_t]
  UR_DEVICE_INFO_ATOMIC_MEMORY_SCOPE_CAPABILITIES = 101,
  /// [ur_memory_order_capability_flags_t]
  UR_DEVICE_INFO_ATOMIC_FENCE_ORDER_CAPABILITIES = 102,
  /// [ur_memory_scope_capability_flags_t]
  UR_DEVICE_INFO_ATOMIC_FENCE_SCOPE_CAPABILITIES = 103,
  /// [ur_bool_t] Deprecated; see BFLOAT16_CONVERSIONS_NATIVE.
  UR_DEVICE_INFO_BFLOAT16 = 104,
  /// [uint32_t] The bound on ur_queue_index_properties_t::computeIndex.
  UR_DEVICE_INFO_MAX_COMPUTE_QUEUE_INDICES = 105,
  /// [ur_bool_t] Whether urKernelSetSpecializationConstants works.
  UR_DEVICE_INFO_KERNEL_SET_SPECIALIZATION_CONSTANTS = 106,
  /// [uint32_t] In bits.
  UR_DEVICE_INFO_MEMORY_BUS_WIDTH = 107,
  /// [size_t[3]] The most work-groups in each dimension of a launch.
  UR_DEVICE_INFO_MAX_WORK_GROUPS_3D = 108,
  /// [ur_bool_t] Whether kernels can arrive at a barrier and wait for it in separate steps.
  UR_DEVICE_INFO_ASYNC_BARRIER = 109,
  /// [ur_bool_t] Whether ur_buffer_channel_properties_t has effect.
  UR_DEVICE_INFO_MEM_CHANNEL_SUPPORT = 110,
  /// [ur_bool_t]
  UR_DEVICE_INFO_HOST_PIPE_READ_WRITE_SUPPORT = 111,
  /// [uint32_t]
  UR_DEVICE_INFO_MAX_REGISTERS_PER_WORK_GROUP = 112,
  /// [uint32_t] The vendor's number for the architecture.
  UR_DEVICE_INFO_IP_VERSION = 113,
  /// [ur_bool_t]
  UR_DEVICE_INFO_VIRTUAL_MEMORY_SUPPORT = 114,
  /// [ur_bool_t] Whether Intel's explicit-SIMD kernels run.
  UR_DEVICE_INFO_ESIMD_SUPPORT = 115,
  /// [ur_device_handle_t[]] The devices that this composite device consists of.
  UR_DEVICE_INFO_COMPONENT_DEVICES = 116,
  /// [ur_device_handle_t] The composite device that this one belongs to, or null.
  UR_DEVICE_INFO_COMPOSITE_DEVICE = 117,
  /// [ur_bool_t] Whether the host can read and write a program's global variables.
  UR_DEVICE_INFO_GLOBAL_VARIABLE_SUPPORT = 118,
  /// [ur_bool_t]
  UR_DEVICE_INFO_USM_POOL_SUPPORT = 119,
  /// [uint32_t] The units present, in the hardware's own terms, such as multiprocessors.
  UR_DEVICE_INFO_NUM_COMPUTE_UNITS = 120,
  /// [ur_bool_t] Whether urProgramSetSpecializationConstants works.
  UR_DEVICE_INFO_PROGRAM_SET_SPECIALIZATION_CONSTANTS = 121,
  /// [ur_bool_t] Whether the driver itself reports a failed assert in a kernel.
  UR_DEVICE_INFO_USE_NATIVE_ASSERT = 122,
  /// [ur_device_throttle_reasons_flags_t]
  UR_DEVICE_INFO_CURRENT_CLOCK_THROTTLE_REASONS = 123,
  /// [int32_t] As a percentage of the maximum; negative if unknown.
  UR_DEVICE_INFO_FAN_SPEED = 124,
  /// [int32_t] In milliwatts; negative if unknown.
  UR_DEVICE_INFO_MIN_POWER_LIMIT = 125,
  /// [int32_t] In milliwatts; negative if unknown.
  UR_DEVICE_INFO_MAX_POWER_LIMIT = 126,
  /// [ur_bool_t]
  UR_DEVICE_INFO_BFLOAT16_CONVERSIONS_NATIVE = 127,
  /// [ur_kernel_launch_properties_flags_t] The launch properties that the device honours.
  UR_DEVICE_INFO_KERNEL_LAUNCH_CAPABILITIES = 128,
  /// [uint8_t[]] The Windows identifier of the display adapter.
  UR_DEVICE_INFO_LUID = 129,
  /// [uint32_t] The device's bit among the nodes that share its LUID.
  UR_DEVICE_INFO_NODE_MASK = 130,
  /// [uint32_t] In DPC++ from 2026.2.
  UR_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_LONG_LONG = 131,
  /// [uint32_t] In DPC++ from 2026.2.
  UR_DEVICE_INFO_NATIVE_VECTOR_WIDTH_LONG_LONG = 132,
  /// [size_t] The most work-groups in one launch. In DPC++ from 2026.2.
  UR_DEVICE_INFO_MAX_WORK_GROUPS = 133,
  /// [uint32_t] The tiles of an Intel GPU. This and the next five describe its layout. In DPC++
  /// from 2026.2.
  UR_DEVICE_INFO_XE_STACK_COUNT = 134,
  /// [uint32_t] In DPC++ from 2026.2.
  UR_DEVICE_INFO_XE_REGIONS_PER_STACK = 135,
  /// [uint32_t] In DPC++ from 2026.2.
  UR_DEVICE_INFO_XE_CLUSTERS_PER_REGION = 136,
  /// [uint32_t] In DPC++ from 2026.2.
  UR_DEVICE_INFO_XE_CORES_PER_CLUSTER = 137,
  /// [uint32_t] In DPC++ from 2026.2.
  UR_DEVICE_INFO_EUS_PER_XE_CORE = 138,
  /// [uint32_t] In DPC++ from 2026.2.
  UR_DEVICE_INFO_MAX_LANES_PER_HW_THREAD = 139,
  /// [ur_bool_t]
  UR_DEVICE_INFO_COMMAND_BUFFER_SUPPORT_EXP = 0x1000,
  /// [ur_device_command_buffer_update_capability_flags_t] What an update may change; empty if
  /// nothing.
  UR_DEVICE_INFO_COMMAND_BUFFER_UPDATE_CAPABILITIES_EXP = 0x1001,
  /// [ur_bool_t] Whether a recorded command can wait for and signal events.
  UR_DEVICE_INFO_COMMAND_BUFFER_EVENT_SUPPORT_EXP = 0x1002,
  /// [ur_bool_t] Whether a native command is recorded into a child command buffer.
  UR_DEVICE_INFO_COMMAND_BUFFER_SUBGRAPH_SUPPORT_EXP = 0x1003,
  /// [ur_bool_t]
  UR_DEVICE_INFO_BINDLESS_IMAGES_SUPPORT_EXP = 0x2000,
  /// [ur_bool_t]
  UR_DEVICE_INFO_BINDLESS_IMAGES_SHARED_USM_SUPPORT_EXP = 0x2001,
  /// [ur_bool_t]
  UR_DEVICE_INFO_BINDLESS_IMAGES_1D_USM_SUPPORT_EXP = 0x2002,
  /// [ur_bool_t]
  UR_DEVICE_INFO_BINDLESS_IMAGES_2D_USM_SUPPORT_EXP = 0x2003,
  /// [uint32_t] The alignment of rows in an image that lives in USM.
  UR_DEVICE_INFO_IMAGE_PITCH_ALIGN_EXP = 0x2004,
  /// [size_t] This and the next two bound an image that lives in USM.
  UR_DEVICE_INFO_MAX_IMAGE_LINEAR_WIDTH_EXP = 0x2005,
  /// [size_t]
  UR_DEVICE_INFO_MAX_IMAGE_LINEAR_HEIGHT_EXP = 0x2006,
  /// [size_t]
  UR_DEVICE_INFO_MAX_IMAGE_LINEAR_PITCH_EXP = 0x2007,
  /// [ur_bool_t]
  UR_DEVICE_INFO_MIPMAP_SUPPORT_EXP = 0x2008,
  /// [ur_bool_t]
  UR_DEVICE_INFO_MIPMAP_ANISOTROPY_SUPPORT_EXP = 0x2009,
  /// [uint32_t]
  UR_DEVICE_INFO_MIPMAP_MAX_ANISOTROPY_EXP = 0x200A,
  /// [ur_bool_t] Whether one level of a mipmap can serve as an image.
  UR_DEVICE_INFO_MIPMAP_LEVEL_REFERENCE_SUPPORT_EXP = 0x200B,
  /// [ur_bool_t]
  UR_DEVICE_INFO_EXTERNAL_MEMORY_IMPORT_SUPPORT_EXP = 0x200C,
  /// [ur_bool_t]
  UR_DEVICE_INFO_EXTERNAL_SEMAPHORE_IMPORT_SUPPORT_EXP = 0x200E,
  /// [ur_bool_t]
  UR_DEVICE_INFO_CUBEMAP_SUPPORT_EXP = 0x2010,
  /// [ur_bool_t]
  UR_DEVICE_INFO_CUBEMAP_SEAMLESS_FILTERING_SUPPORT_EXP = 0x2011,
  /// [ur_bool_t]
  UR_DEVICE_INFO_BINDLESS_SAMPLED_IMAGE_FETCH_1D_USM_SUPPORT_EXP = 0x2012,
  /// [ur_bool_t]
  UR_DEVICE_INFO_BINDLESS_SAMPLED_IMAGE_FETCH_1D_SUPPORT_EXP = 0x2013,
  /// [ur_bool_t]
  UR_DEVICE_INFO_BINDLESS_SAMPLED_IMAGE_FETCH_2D_USM_SUPPORT_EXP = 0x2014,
  /// [ur_bool_t]
  UR_DEVICE_INFO_BINDLESS_SAMPLED_IMAGE_FETCH_2D_SUPPORT_EXP = 0x2015,
  /// [ur_bool_t]
  UR_DEVICE_INFO_BINDLESS_SAMPLED_IMAGE_FETCH_3D_SUPPORT_EXP = 0x2017,
  /// [ur_bool_t] Whether urEnqueueTimestampRecordingExp works.
  UR_DEVICE_INFO_TIMESTAMP_RECORDING_SUPPORT_EXP = 0x2018,
  /// [ur_bool_t]
  UR_DEVICE_INFO_IMAGE_ARRAY_SUPPORT_EXP = 0x2019,
  /// [ur_bool_t] Whether ur_exp_sampler_addr_modes_t has effect.
  UR_DEVICE_INFO_BINDLESS_UNIQUE_ADDRESSING_PER_DIM_SUPPORT_EXP = 0x201A,
  /// [ur_bool_t]
  UR_DEVICE_INFO_BINDLESS_SAMPLE_1D_USM_SUPPORT_EXP = 0x201B,
  /// [ur_bool_t]
  UR_DEVICE_INFO_BINDLESS_SAMPLE_2D_USM_SUPPORT_EXP = 0x201C,
  /// [ur_bool_t]
  UR_DEVICE_INFO_BINDLESS_IMAGES_GATHER_SUPPORT_EXP = 0x201D,
  /// [ur_bool_t]
  UR_DEVICE_INFO_ENQUEUE_NATIVE_COMMAND_SUPPORT_EXP = 0x2020,
  /// [ur_bool_t]
  UR_DEVICE_INFO_LOW_POWER_EVENTS_SUPPORT_EXP = 0x2021,
  /// [ur_exp_device_2d_block_array_capability_flags_t]
  UR_DEVICE_INFO_2D_BLOCK_ARRAY_CAPABILITIES_EXP = 0x2022,
  /// [ur_bool_t] Whether urIPCGetMemHandleExp works. In DPC++ from 2026.0.
  UR_DEVICE_INFO_IPC_MEMORY_SUPPORT_EXP = 0x2023,
  /// [ur_bool_t] Whether urIPCGetPhysMemHandleExp works. In DPC++ from 2026.2.
  UR_DEVICE_INFO_IPC_PHYSICAL_MEMORY_SUPPORT_EXP = 0x2024,
  /// [ur_bool_t] Whether urEventCreateExp works. In DPC++ from 2026.2.
  UR_DEVICE_INFO_REUSABLE_EVENTS_SUPPORT_EXP = 0x2025,
  /// [ur_bool_t] Whether urIPCGetEventHandleExp works. In DPC++ from 2026.2.
  UR_DEVICE_INFO_IPC_EVENT_SUPPORT_EXP = 0x2026,
  /// [ur_bool_t] Whether allocating and freeing can be enqueued.
  UR_DEVICE_INFO_ASYNC_USM_ALLOCATIONS_SUPPORT_EXP = 0x2050,
  /// [ur_bool_t] Whether a kernel can read a clock that its sub-group shares. The next two have
  /// wider scopes. In DPC++ from 2026.0.
  UR_DEVICE_INFO_CLOCK_SUB_GROUP_SUPPORT_EXP = 0x2060,
  /// [ur_bool_t] In DPC++ from 2026.0.
  UR_DEVICE_INFO_CLOCK_WORK_GROUP_SUPPORT_EXP = 0x2061,
  /// [ur_bool_t] In DPC++ from 2026.0.
  UR_DEVICE_INFO_CLOCK_DEVICE_SUPPORT_EXP = 0x2062,
  /// [ur_bool_t] Whether it is a GPU in the host's package. In DPC++ from 2026.0.
  UR_DEVICE_INFO_IS_INTEGRATED_GPU = 0x2070,
  /// [ur_bool_t] Whether urGraphCreateExp and its kin work. In DPC++ from 2026.0.
  UR_DEVICE_INFO_GRAPH_RECORD_AND_REPLAY_SUPPORT_EXP = 0x2080,
  /// [ur_bool_t] Whether urUSMHostAllocRegisterExp works. In DPC++ from 2026.2.
  UR_DEVICE_INFO_USM_HOST_ALLOC_REGISTER_SUPPORT_EXP = 0x2090,
  /// [ur_bool_t] Whether urEventCreateExp takes UR_EXP_EVENT_FLAG_ENABLE_PROFILING. In DPC++ from
  /// 2026.2.
  UR_DEVICE_INFO_PER_EVENT_PROFILING_SUPPORT_EXP = 0x20A0,
  /// [ur_bool_t]
  UR_DEVICE_INFO_USM_P2P_SUPPORT_EXP = 0x4000,
  /// [ur_bool_t] Whether urProgramBuildExp and its kin work.
  UR_DEVICE_INFO_MULTI_DEVICE_COMPILE_SUPPORT_EXP = 0x6000,
  /// [ur_bool_t] Whether urDeviceWaitExp works. In DPC++ from 2026.0.
  UR_DEVICE_INFO_DEVICE_WAIT_SUPPORT_EXP = 0x6002,
  /// [ur_bool_t] Whether urProgramDynamicLinkExp works. In DPC++ from 2026.0.
  UR_DEVICE_INFO_DYNAMIC_LINK_SUPPORT_EXP = 0x6003,
  /// [ur_bool_t]
  UR_DEVICE_INFO_USM_CONTEXT_MEMCPY_SUPPORT_EXP = 0x7000,
  /// [ur_bool_t]
  UR_DEVICE_INFO_MEMORY_EXPORT_EXPORTABLE_DEVICE_MEM_EXP = 0x8000,
  /// [ur_bool_t] Whether urEnqueueHostTaskExp works. In DPC++ from 2026.0.
  UR_DEVICE_INFO_ENQUEUE_HOST_TASK_SUPPORT_EXP = 0x9000,
  UR_DEVICE_INFO_FORCE_UINT32 = 0x7fffffff
} ur_device_info_t;

/// Asks about a device.
/// @param hDevice The device.
/// @param propName The query. Its description gives the type of the answer in brackets.
/// @param propSize The room at pPropValue.
/// @param pPropValue (out, optional) Receives the answer.
/// @param pPropSizeRet (out, optional) Receives the size of the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION, INVALID_SIZE, INVALID_NULL_POINTER,
///   UNSUPPORTED_ENUMERATION, INVALID_DEVICE.
UR_APIEXPORT ur_result_t UR_APICALL urDeviceGetInfo(
    ur_device_handle_t hDevice,
    ur_device_info_t propName,
    size_t propSize,
    void* pPropValue,
    size_t* pPropSizeRet);

/// Adds a reference to a sub-device. A root device needs none.
/// @param hDevice The device.
/// @return Errors: INVALID_NULL_HANDLE.
UR_APIEXPORT ur_result_t UR_APICALL urDeviceRetain(ur_device_handle_t hDevice);

/// Drops a reference to a sub-device. A root device is unaffected.
/// @param hDevice The device.
/// @return Errors: INVALID_NULL_HANDLE.
UR_APIEXPORT ur_result_t UR_APICALL urDeviceRelease(ur_device_handle_t hDevice);

/// Splits a device into sub-devices.
/// @param hDevice The device.
/// @param pProperties How to split it.
/// @param NumDevices The room in phSubDevices; 0 when asking for the number alone.
/// @param phSubDevices [NumDevices] (out, optional) Receives the sub-devices.
/// @param pNumDevicesRet (out, optional) Receives how many the split gives.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, DEVICE_PARTITION_FAILED,
///   INVALID_DEVICE_PARTITION_COUNT.
UR_APIEXPORT ur_result_t UR_APICALL urDevicePartition(
    ur_device_handle_t hDevice,
    const ur_device_partition_properties_t* pProperties,
    uint32_t NumDevices,
    ur_device_handle_t* phSubDevices,
    uint32_t* pNumDevicesRet);

/// Picks the binary that suits a device best. It fails if none suits.
/// @param hDevice The device.
/// @param pBinaries [NumBinaries] The candidates.
/// @param NumBinaries How many there are.
/// @param pSelectedBinary (out) Receives the index of the choice.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_SIZE.
UR_APIEXPORT ur_result_t UR_APICALL urDeviceSelectBinary(
    ur_device_handle_t hDevice,
    const ur_device_binary_t* pBinaries,
    uint32_t NumBinaries,
    uint32_t* pSelectedBinary);

/// Gives the driver's object for a device. The caller does not own it.
/// @param hDevice The device.
/// @param phNativeDevice (out) Receives the driver's handle.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urDeviceGetNativeHandle(
    ur_device_handle_t hDevice,
    ur_native_handle_t* phNativeDevice);

/// Wraps a device that the driver made.
/// @param hNativeDevice The driver's handle.
/// @param hAdapter The adapter.
/// @param pProperties (optional) Further options.
/// @param phDevice (out) Receives the device.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urDeviceCreateWithNativeHandle(
    ur_native_handle_t hNativeDevice,
    ur_adapter_handle_t hAdapter,
    const ur_device_native_properties_t* pProperties,
    ur_device_handle_t* phDevice);

/// Reads the device's clock and the host's at about the same moment.
/// @param hDevice The device.
/// @param pDeviceTimestamp (out, optional) Receives nanoseconds on the clock that profiling uses.
/// @param pHostTimestamp (out, optional) Receives nanoseconds on the host's clock.
/// @return Errors: INVALID_NULL_HANDLE.
UR_APIEXPORT ur_result_t UR_APICALL urDeviceGetGlobalTimestamps(
    ur_device_handle_t hDevice,
    uint64_t* pDeviceTimestamp,
    uint64_t* pHostTimestamp);

/// Waits for all the work that has been enqueued on a device, in any queue and context. In DPC++
/// from 2026.0.
/// @param hDevice The device.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_DEVICE.
UR_APIEXPORT ur_result_t UR_APICALL urDeviceWaitExp(ur_device_handle_t hDevice);

// ---- Device queries -----------------------------------------------------------------------------

// ---- Contexts -----------------------------------------------------------------------------------

/// Queries for urContextGetInfo.
typedef enum ur_context_info_t {
  /// [uint32_t]
  UR_CONTEXT_INFO_NUM_DEVICES = 0,
  /// [ur_device_handle_t[]]
  UR_CONTEXT_INFO_DEVICES = 1,
  /// [uint32_t]
  UR_CONTEXT_INFO_REFERENCE_COUNT = 2,
  /// [ur_bool_t] Whether urEnqueueUSMMemcpy2D works.
  UR_CONTEXT_INFO_USM_MEMCPY2D_SUPPORT = 3,
  /// [ur_bool_t] Whether urEnqueueUSMFill2D works.
  UR_CONTEXT_INFO_USM_FILL2D_SUPPORT = 4,
  UR_CONTEXT_INFO_FORCE_UINT32 = 0x7fffffff
} ur_context_info_t;

/// Options for a context. There are none yet.
typedef enum ur_context_flag_t {
  /// Reserved.
  UR_CONTEXT_FLAG_TBD = UR_BIT(0),
  UR_CONTEXT_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_context_flag_t;
/// Any combination of ur_context_flag_t.
typedef uint32_t ur_context_flags_t;
/// The bits that must be clear.
#define UR_CONTEXT_FLAGS_MASK 0xfffffffe

/// Options for urContextCreate.
typedef struct ur_context_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// Options, as a set of bits.
  ur_context_flags_t flags;
} ur_context_properties_t;

/// Options for urContextCreateWithNativeHandle.
typedef struct ur_context_native_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// Whether releasing the new object also releases the driver's.
  bool isNativeHandleOwned;
} ur_context_native_properties_t;

/// Runs when a context is destroyed.
/// @param pUserData (optional) Handed to the callback unchanged.
typedef void (*ur_context_extended_deleter_t)(void* pUserData);

/// Creates a context.
/// @param DeviceCount The length of phDevices.
/// @param phDevices [DeviceCount] Devices of one platform.
/// @param pProperties (optional) Further options.
/// @param phContext (out) Receives the context.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_POINTER, INVALID_SIZE, INVALID_NULL_HANDLE.
UR_APIEXPORT ur_result_t UR_APICALL urContextCreate(
    uint32_t DeviceCount,
    const ur_device_handle_t* phDevices,
    const ur_context_properties_t* pProperties,
    ur_context_handle_t* phContext);

/// Adds a reference to a context.
/// @param hContext The context.
/// @return Errors: INVALID_NULL_HANDLE.
UR_APIEXPORT ur_result_t UR_APICALL urContextRetain(ur_context_handle_t hContext);

/// Drops a reference to a context. Objects made in it stay valid until their own release.
/// @param hContext The context.
/// @return Errors: INVALID_NULL_HANDLE.
UR_APIEXPORT ur_result_t UR_APICALL urContextRelease(ur_context_handle_t hContext);

/// Asks about a context.
/// @param hContext The context.
/// @param propName The query. Its description gives the type of the answer in brackets.
/// @param propSize The room at pPropValue.
/// @param pPropValue (out, optional) Receives the answer.
/// @param pPropSizeRet (out, optional) Receives the size of the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION, INVALID_SIZE, INVALID_NULL_POINTER,
///   UNSUPPORTED_ENUMERATION, INVALID_CONTEXT.
UR_APIEXPORT ur_result_t UR_APICALL urContextGetInfo(
    ur_context_handle_t hContext,
    ur_context_info_t propName,
    size_t propSize,
    void* pPropValue,
    size_t* pPropSizeRet);

/// Gives the driver's object for a context. The caller does not own it.
/// @param hContext The context.
/// @param phNativeContext (out) Receives the driver's handle.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urContextGetNativeHandle(
    ur_context_handle_t hContext,
    ur_native_handle_t* phNativeContext);

/// Wraps a context that the driver made.
/// @param hNativeContext The driver's handle.
/// @param hAdapter The adapter.
/// @param numDevices The length of phDevices.
/// @param phDevices [numDevices] (optional) The devices, which belong to the context.
/// @param pProperties (optional) Further options.
/// @param phContext (out) Receives the context.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urContextCreateWithNativeHandle(
    ur_native_handle_t hNativeContext,
    ur_adapter_handle_t hAdapter,
    uint32_t numDevices,
    const ur_device_handle_t* phDevices,
    const ur_context_native_properties_t* pProperties,
    ur_context_handle_t* phContext);

/// Adds a callback that runs when the context is destroyed.
/// @param hContext The context.
/// @param pfnDeleter The callback.
/// @param pUserData (inout, optional) Handed to the callback unchanged.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urContextSetExtendedDeleter(
    ur_context_handle_t hContext,
    ur_context_extended_deleter_t pfnDeleter,
    void* pUserData);

// ---- Buffers and images -------------------------------------------------------------------------

/// Kinds of image.
typedef enum ur_mem_type_t {
  UR_MEM_TYPE_IMAGE2D = 0,
  UR_MEM_TYPE_IMAGE3D = 1,
  UR_MEM_TYPE_IMAGE2D_ARRAY = 2,
  UR_MEM_TYPE_IMAGE1D = 3,
  UR_MEM_TYPE_IMAGE1D_ARRAY = 4,
  /// Six square faces.
  UR_MEM_TYPE_IMAGE_CUBEMAP_EXP = 0x2000,
  /// Two-dimensional, and able to return the four pixels around a point.
  UR_MEM_TYPE_IMAGE_GATHER_EXP = 0x2001,
  UR_MEM_TYPE_FORCE_UINT32 = 0x7fffffff
} ur_mem_type_t;

/// Queries for urMemGetInfo.
typedef enum ur_mem_info_t {
  /// [size_t]
  UR_MEM_INFO_SIZE = 0,
  /// [ur_context_handle_t]
  UR_MEM_INFO_CONTEXT = 1,
  /// [uint32_t]
  UR_MEM_INFO_REFERENCE_COUNT = 2,
  UR_MEM_INFO_FORCE_UINT32 = 0x7fffffff
} ur_mem_info_t;

/// The channels of a pixel, in memory order. X is padding.
typedef enum ur_image_channel_order_t {
  UR_IMAGE_CHANNEL_ORDER_A = 0,
  UR_IMAGE_CHANNEL_ORDER_R = 1,
  UR_IMAGE_CHANNEL_ORDER_RG = 2,
  UR_IMAGE_CHANNEL_ORDER_RA = 3,
  UR_IMAGE_CHANNEL_ORDER_RGB = 4,
  UR_IMAGE_CHANNEL_ORDER_RGBA = 5,
  UR_IMAGE_CHANNEL_ORDER_BGRA = 6,
  UR_IMAGE_CHANNEL_ORDER_ARGB = 7,
  UR_IMAGE_CHANNEL_ORDER_ABGR = 8,
  /// One value, read as all four channels.
  UR_IMAGE_CHANNEL_ORDER_INTENSITY = 9,
  /// One value, read as red, green and blue.
  UR_IMAGE_CHANNEL_ORDER_LUMINANCE = 10,
  UR_IMAGE_CHANNEL_ORDER_RX = 11,
  UR_IMAGE_CHANNEL_ORDER_RGX = 12,
  UR_IMAGE_CHANNEL_ORDER_RGBX = 13,
  /// RGBA with the sRGB transfer curve.
  UR_IMAGE_CHANNEL_ORDER_SRGBA = 14,
  UR_IMAGE_CHANNEL_ORDER_FORCE_UINT32 = 0x7fffffff
} ur_image_channel_order_t;

/// How a channel is stored. SNORM reads as -1 to 1, and UNORM as 0 to 1.
typedef enum ur_image_channel_type_t {
  UR_IMAGE_CHANNEL_TYPE_SNORM_INT8 = 0,
  UR_IMAGE_CHANNEL_TYPE_SNORM_INT16 = 1,
  UR_IMAGE_CHANNEL_TYPE_UNORM_INT8 = 2,
  UR_IMAGE_CHANNEL_TYPE_UNORM_INT16 = 3,
  /// Three channels packed into 16 bits.
  UR_IMAGE_CHANNEL_TYPE_UNORM_SHORT_565 = 4,
  /// Three channels packed into 16 bits.
  UR_IMAGE_CHANNEL_TYPE_UNORM_SHORT_555 = 5,
  /// Three channels packed into 32 bits.
  UR_IMAGE_CHANNEL_TYPE_INT_101010 = 6,
  UR_IMAGE_CHANNEL_TYPE_SIGNED_INT8 = 7,
  UR_IMAGE_CHANNEL_TYPE_SIGNED_INT16 = 8,
  UR_IMAGE_CHANNEL_TYPE_SIGNED_INT32 = 9,
  UR_IMAGE_CHANNEL_TYPE_UNSIGNED_INT8 = 10,
  UR_IMAGE_CHANNEL_TYPE_UNSIGNED_INT16 = 11,
  UR_IMAGE_CHANNEL_TYPE_UNSIGNED_INT32 = 12,
  UR_IMAGE_CHANNEL_TYPE_HALF_FLOAT = 13,
  UR_IMAGE_CHANNEL_TYPE_FLOAT = 14,
  UR_IMAGE_CHANNEL_TYPE_FORCE_UINT32 = 0x7fffffff
} ur_image_channel_type_t;

/// Queries about an image. Its extents are in pixels.
typedef enum ur_image_info_t {
  /// [ur_image_format_t]
  UR_IMAGE_INFO_FORMAT = 0,
  /// [size_t] Bytes in a pixel.
  UR_IMAGE_INFO_ELEMENT_SIZE = 1,
  /// [size_t]
  UR_IMAGE_INFO_ROW_PITCH = 2,
  /// [size_t]
  UR_IMAGE_INFO_SLICE_PITCH = 3,
  /// [size_t]
  UR_IMAGE_INFO_WIDTH = 4,
  /// [size_t]
  UR_IMAGE_INFO_HEIGHT = 5,
  /// [size_t]
  UR_IMAGE_INFO_DEPTH = 6,
  /// [size_t] The number of layers.
  UR_IMAGE_INFO_ARRAY_SIZE = 7,
  /// [uint32_t]
  UR_IMAGE_INFO_NUM_MIP_LEVELS = 8,
  /// [uint32_t]
  UR_IMAGE_INFO_NUM_SAMPLES = 9,
  UR_IMAGE_INFO_FORCE_UINT32 = 0x7fffffff
} ur_image_info_t;

/// Ways to describe a sub-buffer.
typedef enum ur_buffer_create_type_t {
  /// By a ur_buffer_region_t.
  UR_BUFFER_CREATE_TYPE_REGION = 0,
  UR_BUFFER_CREATE_TYPE_FORCE_UINT32 = 0x7fffffff
} ur_buffer_create_type_t;

/// How kernels use a buffer or image, and where its contents start out.
typedef enum ur_mem_flag_t {
  UR_MEM_FLAG_READ_WRITE = UR_BIT(0),
  UR_MEM_FLAG_WRITE_ONLY = UR_BIT(1),
  UR_MEM_FLAG_READ_ONLY = UR_BIT(2),
  /// The given host memory is the storage, and must outlive the object.
  UR_MEM_FLAG_USE_HOST_POINTER = UR_BIT(3),
  /// The storage is memory that the host can reach.
  UR_MEM_FLAG_ALLOC_HOST_POINTER = UR_BIT(4),
  /// The storage is new, and starts as a copy of the given host memory.
  UR_MEM_FLAG_ALLOC_COPY_HOST_POINTER = UR_BIT(5),
  UR_MEM_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_mem_flag_t;
/// Any combination of ur_mem_flag_t.
typedef uint32_t ur_mem_flags_t;
/// The bits that must be clear.
#define UR_MEM_FLAGS_MASK 0xffffffc0

/// The layout of a pixel.
typedef struct ur_image_format_t {
  /// Which channels it has.
  ur_image_channel_order_t channelOrder;
  /// How each is stored.
  ur_image_channel_type_t channelType;
} ur_image_format_t;

/// The shape of an image.
typedef struct ur_image_desc_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (optional) The next struct in a chain of extensions.
  const void* pNext;
  /// Its kind.
  ur_mem_type_t type;
  /// Pixels in a row.
  size_t width;
  /// The number of rows.
  size_t height;
  /// The number of slices.
  size_t depth;
  /// The number of layers, for an array.
  size_t arraySize;
  /// The distance between rows in host memory; 0 means packed.
  size_t rowPitch;
  /// The distance between slices in host memory; 0 means packed.
  size_t slicePitch;
  /// The number of mipmap levels; 0 unless the image is bindless.
  uint32_t numMipLevel;
  /// Must be 0.
  uint32_t numSamples;
} ur_image_desc_t;

/// Options for urMemBufferCreate.
typedef struct ur_buffer_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// (optional) The host memory that the flags use or copy.
  void* pHost;
} ur_buffer_properties_t;

/// In the chain of ur_buffer_properties_t: asks for one memory channel of an FPGA.
typedef struct ur_buffer_channel_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// The channel's number.
  uint32_t channel;
} ur_buffer_channel_properties_t;

/// In the chain of ur_buffer_properties_t: asks for one of the device's memories.
typedef struct ur_buffer_alloc_location_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// The number of a memory, as the device counts them.
  uint32_t location;
} ur_buffer_alloc_location_properties_t;

/// A range within a buffer.
typedef struct ur_buffer_region_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (optional) The next struct in a chain of extensions.
  const void* pNext;
  /// Its first byte.
  size_t origin;
  /// The number of bytes.
  size_t size;
} ur_buffer_region_t;

/// Options for wrapping a driver's buffer or image.
typedef struct ur_mem_native_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// Whether releasing the new object also releases the driver's.
  bool isNativeHandleOwned;
} ur_mem_native_properties_t;

/// Creates an image.
/// @param hContext The context.
/// @param flags Options, as a set of bits.
/// @param pImageFormat The channels of a pixel, and their type.
/// @param pImageDesc The image's kind and extent.
/// @param pHost (optional) The host memory that the flags use or copy.
/// @param phMem (out) Receives the memory object.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_NULL_POINTER,
///   INVALID_IMAGE_FORMAT_DESCRIPTOR, INVALID_HOST_PTR, INVALID_CONTEXT, INVALID_VALUE,
///   INVALID_IMAGE_SIZE, INVALID_OPERATION, UNSUPPORTED_IMAGE_FORMAT.
UR_APIEXPORT ur_result_t UR_APICALL urMemImageCreate(
    ur_context_handle_t hContext,
    ur_mem_flags_t flags,
    const ur_image_format_t* pImageFormat,
    const ur_image_desc_t* pImageDesc,
    void* pHost,
    ur_mem_handle_t* phMem);

/// Creates a buffer, which every device of the context can use.
/// @param hContext The context.
/// @param flags Options, as a set of bits.
/// @param size The number of bytes.
/// @param pProperties (optional) Further options.
/// @param phBuffer (out) Receives the buffer.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_NULL_POINTER,
///   INVALID_BUFFER_SIZE, INVALID_HOST_PTR, INVALID_CONTEXT, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urMemBufferCreate(
    ur_context_handle_t hContext,
    ur_mem_flags_t flags,
    size_t size,
    const ur_buffer_properties_t* pProperties,
    ur_mem_handle_t* phBuffer);

/// Adds a reference to a buffer or image.
/// @param hMem The buffer or image.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_MEM_OBJECT.
UR_APIEXPORT ur_result_t UR_APICALL urMemRetain(ur_mem_handle_t hMem);

/// Drops a reference to a buffer or image. Commands that use it still complete.
/// @param hMem The buffer or image.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_MEM_OBJECT.
UR_APIEXPORT ur_result_t UR_APICALL urMemRelease(ur_mem_handle_t hMem);

/// Creates a sub-buffer: a view of part of a buffer, which keeps that buffer alive.
/// @param hBuffer The buffer.
/// @param flags Access that the parent allows, or 0 to inherit it.
/// @param bufferCreateType How pRegion is to be read.
/// @param pRegion The part to view.
/// @param phMem (out) Receives the memory object.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_NULL_POINTER,
///   INVALID_BUFFER_SIZE, INVALID_MEM_OBJECT, OBJECT_ALLOCATION_FAILURE, INVALID_VALUE,
///   INVALID_HOST_PTR.
UR_APIEXPORT ur_result_t UR_APICALL urMemBufferPartition(
    ur_mem_handle_t hBuffer,
    ur_mem_flags_t flags,
    ur_buffer_create_type_t bufferCreateType,
    const ur_buffer_region_t* pRegion,
    ur_mem_handle_t* phMem);

/// Gives the driver's object for a buffer or image. The caller does not own it.
/// @param hMem The buffer or image.
/// @param hDevice (optional) Whose copy to give, on backends that keep one for each device.
/// @param phNativeMem (out) Receives the driver's handle.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urMemGetNativeHandle(
    ur_mem_handle_t hMem,
    ur_device_handle_t hDevice,
    ur_native_handle_t* phNativeMem);

/// Wraps a buffer that the driver made.
/// @param hNativeMem The driver's handle.
/// @param hContext The context.
/// @param pProperties (optional) Further options.
/// @param phMem (out) Receives the memory object.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urMemBufferCreateWithNativeHandle(
    ur_native_handle_t hNativeMem,
    ur_context_handle_t hContext,
    const ur_mem_native_properties_t* pProperties,
    ur_mem_handle_t* phMem);

/// Wraps an image that the driver made.
/// @param hNativeMem The driver's handle.
/// @param hContext The context.
/// @param pImageFormat The channels of a pixel, and their type.
/// @param pImageDesc The image's kind and extent.
/// @param pProperties (optional) Further options.
/// @param phMem (out) Receives the memory object.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_ENUMERATION.
UR_APIEXPORT ur_result_t UR_APICALL urMemImageCreateWithNativeHandle(
    ur_native_handle_t hNativeMem,
    ur_context_handle_t hContext,
    const ur_image_format_t* pImageFormat,
    const ur_image_desc_t* pImageDesc,
    const ur_mem_native_properties_t* pProperties,
    ur_mem_handle_t* phMem);

/// Asks about a buffer or image.
/// @param hMemory The buffer or image.
/// @param propName The query. Its description gives the type of the answer in brackets.
/// @param propSize The room at pPropValue.
/// @param pPropValue (out, optional) Receives the answer.
/// @param pPropSizeRet (out, optional) Receives the size of the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION, INVALID_SIZE, INVALID_NULL_POINTER,
///   UNSUPPORTED_ENUMERATION, INVALID_MEM_OBJECT.
UR_APIEXPORT ur_result_t UR_APICALL urMemGetInfo(
    ur_mem_handle_t hMemory,
    ur_mem_info_t propName,
    size_t propSize,
    void* pPropValue,
    size_t* pPropSizeRet);

/// Asks about an image's format and shape.
/// @param hMemory The image.
/// @param propName The query. Its description gives the type of the answer in brackets.
/// @param propSize The room at pPropValue.
/// @param pPropValue (out, optional) Receives the answer.
/// @param pPropSizeRet (out, optional) Receives the size of the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION, INVALID_SIZE, INVALID_NULL_POINTER,
///   UNSUPPORTED_ENUMERATION, INVALID_MEM_OBJECT.
UR_APIEXPORT ur_result_t UR_APICALL urMemImageGetInfo(
    ur_mem_handle_t hMemory,
    ur_image_info_t propName,
    size_t propSize,
    void* pPropValue,
    size_t* pPropSizeRet);

// ---- Samplers -----------------------------------------------------------------------------------

/// How to read between pixels.
typedef enum ur_sampler_filter_mode_t {
  UR_SAMPLER_FILTER_MODE_NEAREST = 0,
  UR_SAMPLER_FILTER_MODE_LINEAR = 1,
  UR_SAMPLER_FILTER_MODE_FORCE_UINT32 = 0x7fffffff
} ur_sampler_filter_mode_t;

/// What a coordinate outside the image reads.
typedef enum ur_sampler_addressing_mode_t {
  /// Undefined: the kernel stays inside.
  UR_SAMPLER_ADDRESSING_MODE_NONE = 0,
  /// The nearest pixel.
  UR_SAMPLER_ADDRESSING_MODE_CLAMP_TO_EDGE = 1,
  /// The border colour.
  UR_SAMPLER_ADDRESSING_MODE_CLAMP = 2,
  /// The image, tiled.
  UR_SAMPLER_ADDRESSING_MODE_REPEAT = 3,
  /// The image, tiled with every other copy flipped.
  UR_SAMPLER_ADDRESSING_MODE_MIRRORED_REPEAT = 4,
  UR_SAMPLER_ADDRESSING_MODE_FORCE_UINT32 = 0x7fffffff
} ur_sampler_addressing_mode_t;

/// Queries for urSamplerGetInfo.
typedef enum ur_sampler_info_t {
  /// [uint32_t]
  UR_SAMPLER_INFO_REFERENCE_COUNT = 0,
  /// [ur_context_handle_t]
  UR_SAMPLER_INFO_CONTEXT = 1,
  /// [ur_bool_t]
  UR_SAMPLER_INFO_NORMALIZED_COORDS = 2,
  /// [ur_sampler_addressing_mode_t]
  UR_SAMPLER_INFO_ADDRESSING_MODE = 3,
  /// [ur_sampler_filter_mode_t]
  UR_SAMPLER_INFO_FILTER_MODE = 4,
  UR_SAMPLER_INFO_FORCE_UINT32 = 0x7fffffff
} ur_sampler_info_t;

/// How a sampler reads.
typedef struct ur_sampler_desc_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (optional) The next struct in a chain of extensions.
  const void* pNext;
  /// Whether coordinates run from 0 to 1, instead of counting pixels.
  bool normalizedCoords;
  /// What lies outside the image.
  ur_sampler_addressing_mode_t addressingMode;
  /// What lies between pixels.
  ur_sampler_filter_mode_t filterMode;
} ur_sampler_desc_t;

/// Options for urSamplerCreateWithNativeHandle.
typedef struct ur_sampler_native_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// Whether releasing the new object also releases the driver's.
  bool isNativeHandleOwned;
} ur_sampler_native_properties_t;

/// Creates a sampler.
/// @param hContext The context.
/// @param pDesc How it reads.
/// @param phSampler (out) Receives the sampler.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_ENUMERATION, INVALID_CONTEXT,
///   INVALID_VALUE, INVALID_OPERATION.
UR_APIEXPORT ur_result_t UR_APICALL urSamplerCreate(
    ur_context_handle_t hContext,
    const ur_sampler_desc_t* pDesc,
    ur_sampler_handle_t* phSampler);

/// Adds a reference to a sampler.
/// @param hSampler The sampler.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_SAMPLER.
UR_APIEXPORT ur_result_t UR_APICALL urSamplerRetain(ur_sampler_handle_t hSampler);

/// Drops a reference to a sampler.
/// @param hSampler The sampler.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_SAMPLER.
UR_APIEXPORT ur_result_t UR_APICALL urSamplerRelease(ur_sampler_handle_t hSampler);

/// Asks about a sampler.
/// @param hSampler The sampler.
/// @param propName The query. Its description gives the type of the answer in brackets.
/// @param propSize The room at pPropValue.
/// @param pPropValue (out, optional) Receives the answer.
/// @param pPropSizeRet (out, optional) Receives the size of the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION, INVALID_SIZE, INVALID_NULL_POINTER,
///   UNSUPPORTED_ENUMERATION, INVALID_SAMPLER.
UR_APIEXPORT ur_result_t UR_APICALL urSamplerGetInfo(
    ur_sampler_handle_t hSampler,
    ur_sampler_info_t propName,
    size_t propSize,
    void* pPropValue,
    size_t* pPropSizeRet);

/// Gives the driver's object for a sampler. The caller does not own it.
/// @param hSampler The sampler.
/// @param phNativeSampler (out) Receives the driver's handle.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urSamplerGetNativeHandle(
    ur_sampler_handle_t hSampler,
    ur_native_handle_t* phNativeSampler);

/// Wraps a sampler that the driver made.
/// @param hNativeSampler The driver's handle.
/// @param hContext The context.
/// @param pProperties (optional) Further options.
/// @param phSampler (out) Receives the sampler.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urSamplerCreateWithNativeHandle(
    ur_native_handle_t hNativeSampler,
    ur_context_handle_t hContext,
    const ur_sampler_native_properties_t* pProperties,
    ur_sampler_handle_t* phSampler);

// ---- Unified shared memory (USM) ----------------------------------------------------------------

/// Kinds of USM.
typedef enum ur_usm_type_t {
  /// Not USM of this context.
  UR_USM_TYPE_UNKNOWN = 0,
  /// Stays on the host, and devices can reach it.
  UR_USM_TYPE_HOST = 1,
  /// Stays on one device, and the host cannot dereference it.
  UR_USM_TYPE_DEVICE = 2,
  /// Moves to whoever uses it.
  UR_USM_TYPE_SHARED = 3,
  UR_USM_TYPE_FORCE_UINT32 = 0x7fffffff
} ur_usm_type_t;

/// Queries for urUSMGetMemAllocInfo.
typedef enum ur_usm_alloc_info_t {
  /// [ur_usm_type_t]
  UR_USM_ALLOC_INFO_TYPE = 0,
  /// [void*] Where the allocation starts.
  UR_USM_ALLOC_INFO_BASE_PTR = 1,
  /// [size_t]
  UR_USM_ALLOC_INFO_SIZE = 2,
  /// [ur_device_handle_t] Null for host memory.
  UR_USM_ALLOC_INFO_DEVICE = 3,
  /// [ur_usm_pool_handle_t]
  UR_USM_ALLOC_INFO_POOL = 4,
  UR_USM_ALLOC_INFO_FORCE_UINT32 = 0x7fffffff
} ur_usm_alloc_info_t;

/// Hints for the host's side of an allocation.
typedef enum ur_usm_host_mem_flag_t {
  /// A shared allocation should start on the host.
  UR_USM_HOST_MEM_FLAG_INITIAL_PLACEMENT = UR_BIT(0),
  UR_USM_HOST_MEM_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_usm_host_mem_flag_t;
/// Any combination of ur_usm_host_mem_flag_t.
typedef uint32_t ur_usm_host_mem_flags_t;
/// The bits that must be clear.
#define UR_USM_HOST_MEM_FLAGS_MASK 0xfffffffe

/// Hints for the device's side of an allocation.
typedef enum ur_usm_device_mem_flag_t {
  /// Favour streaming writes over reads.
  UR_USM_DEVICE_MEM_FLAG_WRITE_COMBINED = UR_BIT(0),
  /// A shared allocation should start on the device.
  UR_USM_DEVICE_MEM_FLAG_INITIAL_PLACEMENT = UR_BIT(1),
  /// Kernels never write it.
  UR_USM_DEVICE_MEM_FLAG_DEVICE_READ_ONLY = UR_BIT(2),
  UR_USM_DEVICE_MEM_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_usm_device_mem_flag_t;
/// Any combination of ur_usm_device_mem_flag_t.
typedef uint32_t ur_usm_device_mem_flags_t;
/// The bits that must be clear.
#define UR_USM_DEVICE_MEM_FLAGS_MASK 0xfffffff8

/// Hints about how memory is used. Each CLEAR_ flag withdraws its SET_ flag.
typedef enum ur_usm_advice_flag_t {
  /// No particular advice.
  UR_USM_ADVICE_FLAG_DEFAULT = UR_BIT(0),
  /// Readers may each keep a copy.
  UR_USM_ADVICE_FLAG_SET_READ_MOSTLY = UR_BIT(1),
  UR_USM_ADVICE_FLAG_CLEAR_READ_MOSTLY = UR_BIT(2),
  /// Keep it on the queue's device.
  UR_USM_ADVICE_FLAG_SET_PREFERRED_LOCATION = UR_BIT(3),
  UR_USM_ADVICE_FLAG_CLEAR_PREFERRED_LOCATION = UR_BIT(4),
  /// Atomic accesses are rare.
  UR_USM_ADVICE_FLAG_SET_NON_ATOMIC_MOSTLY = UR_BIT(5),
  UR_USM_ADVICE_FLAG_CLEAR_NON_ATOMIC_MOSTLY = UR_BIT(6),
  UR_USM_ADVICE_FLAG_BIAS_CACHED = UR_BIT(7),
  UR_USM_ADVICE_FLAG_BIAS_UNCACHED = UR_BIT(8),
  /// Keep it mapped for the queue's device, wherever it lives.
  UR_USM_ADVICE_FLAG_SET_ACCESSED_BY_DEVICE = UR_BIT(9),
  UR_USM_ADVICE_FLAG_CLEAR_ACCESSED_BY_DEVICE = UR_BIT(10),
  /// Keep it mapped for the host, wherever it lives.
  UR_USM_ADVICE_FLAG_SET_ACCESSED_BY_HOST = UR_BIT(11),
  UR_USM_ADVICE_FLAG_CLEAR_ACCESSED_BY_HOST = UR_BIT(12),
  UR_USM_ADVICE_FLAG_SET_PREFERRED_LOCATION_HOST = UR_BIT(13),
  UR_USM_ADVICE_FLAG_CLEAR_PREFERRED_LOCATION_HOST = UR_BIT(14),
  /// Host and device need to agree on it only between commands.
  UR_USM_ADVICE_FLAG_SET_NON_COHERENT_MEMORY = UR_BIT(15),
  UR_USM_ADVICE_FLAG_CLEAR_NON_COHERENT_MEMORY = UR_BIT(16),
  UR_USM_ADVICE_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_usm_advice_flag_t;
/// Any combination of ur_usm_advice_flag_t.
typedef uint32_t ur_usm_advice_flags_t;
/// The bits that must be clear.
#define UR_USM_ADVICE_FLAGS_MASK 0xfffe0000

/// Options for registered host memory. In DPC++ from 2026.2.
typedef enum ur_exp_usm_host_alloc_register_flag_t {
  /// Devices only read it, so its pages need not be writable.
  UR_EXP_USM_HOST_ALLOC_REGISTER_FLAG_READ_ONLY = UR_BIT(0),
  UR_EXP_USM_HOST_ALLOC_REGISTER_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_exp_usm_host_alloc_register_flag_t;
/// Any combination of ur_exp_usm_host_alloc_register_flag_t.
typedef uint32_t ur_exp_usm_host_alloc_register_flags_t;
/// The bits that must be clear.
#define UR_EXP_USM_HOST_ALLOC_REGISTER_FLAGS_MASK 0xfffffffe

/// Options for a USM allocation.
typedef struct ur_usm_desc_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (optional) The next struct in a chain of extensions.
  const void* pNext;
  /// How the memory will be used.
  ur_usm_advice_flags_t hints;
  /// A power of two, or 0 for the default.
  uint32_t align;
} ur_usm_desc_t;

/// In the chain of ur_usm_desc_t: hints for host and shared memory.
typedef struct ur_usm_host_desc_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (optional) The next struct in a chain of extensions.
  const void* pNext;
  /// Options, as a set of bits.
  ur_usm_host_mem_flags_t flags;
} ur_usm_host_desc_t;

/// In the chain of ur_usm_desc_t: hints for device and shared memory.
typedef struct ur_usm_device_desc_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (optional) The next struct in a chain of extensions.
  const void* pNext;
  /// Options, as a set of bits.
  ur_usm_device_mem_flags_t flags;
} ur_usm_device_desc_t;

/// In the chain of ur_usm_desc_t: asks for one of the device's memories.
typedef struct ur_usm_alloc_location_desc_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (optional) The next struct in a chain of extensions.
  const void* pNext;
  /// The number of a memory, as the device counts them.
  uint32_t location;
} ur_usm_alloc_location_desc_t;

/// Options for urUSMHostAllocRegisterExp. In DPC++ from 2026.2.
typedef struct ur_exp_usm_host_alloc_register_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// Options, as a set of bits.
  ur_exp_usm_host_alloc_register_flags_t flags;
} ur_exp_usm_host_alloc_register_properties_t;

/// Allocates host memory that the context's devices can reach at the same address.
/// @param hContext The context.
/// @param pUSMDesc (optional) Alignment and hints. Host, device and location descriptors can follow
///   in its chain.
/// @param pool (optional) The pool to allocate from, or null for the default.
/// @param size The number of bytes.
/// @param ppMem (out) Receives the address of the allocation.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_NULL_POINTER,
///   INVALID_USM_SIZE, INVALID_VALUE, INVALID_CONTEXT, INVALID_OPERATION.
UR_APIEXPORT ur_result_t UR_APICALL urUSMHostAlloc(
    ur_context_handle_t hContext,
    const ur_usm_desc_t* pUSMDesc,
    ur_usm_pool_handle_t pool,
    size_t size,
    void** ppMem);

/// Allocates memory on a device. The host reaches it only through copies.
/// @param hContext The context.
/// @param hDevice The device.
/// @param pUSMDesc (optional) Alignment and hints. Host, device and location descriptors can follow
///   in its chain.
/// @param pool (optional) The pool to allocate from, or null for the default.
/// @param size The number of bytes.
/// @param ppMem (out) Receives the address of the allocation.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_NULL_POINTER,
///   INVALID_USM_SIZE, INVALID_VALUE, INVALID_CONTEXT, INVALID_OPERATION.
UR_APIEXPORT ur_result_t UR_APICALL urUSMDeviceAlloc(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    const ur_usm_desc_t* pUSMDesc,
    ur_usm_pool_handle_t pool,
    size_t size,
    void** ppMem);

/// Allocates memory that moves between the host and a device as they use it.
/// @param hContext The context.
/// @param hDevice The device.
/// @param pUSMDesc (optional) Alignment and hints. Host, device and location descriptors can follow
///   in its chain.
/// @param pool (optional) The pool to allocate from, or null for the default.
/// @param size The number of bytes.
/// @param ppMem (out) Receives the address of the allocation.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_NULL_POINTER,
///   INVALID_USM_SIZE, INVALID_VALUE, INVALID_CONTEXT, INVALID_OPERATION.
UR_APIEXPORT ur_result_t UR_APICALL urUSMSharedAlloc(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    const ur_usm_desc_t* pUSMDesc,
    ur_usm_pool_handle_t pool,
    size_t size,
    void** ppMem);

/// Frees a USM allocation. Commands that are already enqueued may still use it; later ones may not.
/// @param hContext The context.
/// @param pMem The address that the allocating call returned.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_MEM_OBJECT.
UR_APIEXPORT ur_result_t UR_APICALL urUSMFree(ur_context_handle_t hContext, void* pMem);

/// Asks about the allocation that holds an address.
/// @param hContext The context.
/// @param pMem Any address within the allocation.
/// @param propName The query. Its description gives the type of the answer in brackets.
/// @param propSize The room at pPropValue.
/// @param pPropValue (out, optional) Receives the answer.
/// @param pPropSizeRet (out, optional) Receives the size of the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_ENUMERATION, INVALID_CONTEXT,
///   INVALID_VALUE, INVALID_MEM_OBJECT.
UR_APIEXPORT ur_result_t UR_APICALL urUSMGetMemAllocInfo(
    ur_context_handle_t hContext,
    const void* pMem,
    ur_usm_alloc_info_t propName,
    size_t propSize,
    void* pPropValue,
    size_t* pPropSizeRet);

/// Allocates device USM for a two-dimensional image, with rows padded as the device needs.
/// @param hContext The context.
/// @param hDevice The device.
/// @param pUSMDesc (optional) Alignment and hints. Host, device and location descriptors can follow
///   in its chain.
/// @param pool (optional) The pool to allocate from, or null for the default.
/// @param widthInBytes The size of a row, without padding.
/// @param height The number of rows.
/// @param elementSizeBytes The size of a pixel.
/// @param ppMem (out) Receives the address of the allocation.
/// @param pResultPitch (out) Receives the distance between rows.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_NULL_POINTER,
///   INVALID_USM_SIZE, INVALID_VALUE, INVALID_CONTEXT, INVALID_OPERATION.
UR_APIEXPORT ur_result_t UR_APICALL urUSMPitchedAllocExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    const ur_usm_desc_t* pUSMDesc,
    ur_usm_pool_handle_t pool,
    size_t widthInBytes,
    size_t height,
    size_t elementSizeBytes,
    void** ppMem,
    size_t* pResultPitch);

/// Copies between addresses without a queue, and waits for the copy.
/// @param hContext The context.
/// @param pDst Where the data goes.
/// @param pSrc Where the data comes from.
/// @param size The number of bytes.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_SIZE.
UR_APIEXPORT ur_result_t UR_APICALL urUSMContextMemcpyExp(
    ur_context_handle_t hContext,
    void* pDst,
    const void* pSrc,
    size_t size);

/// Hints that ordinary host memory will be copied often. Reprise ignores the hint.
/// @param hContext The context.
/// @param pMem (optional) The start of the host memory.
/// @param size The number of bytes.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_CONTEXT.
UR_APIEXPORT ur_result_t UR_APICALL urUSMImportExp(
    ur_context_handle_t hContext,
    void* pMem,
    size_t size);

/// Undoes urUSMImportExp.
/// @param hContext The context.
/// @param pMem (optional) The address that was imported.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_CONTEXT.
UR_APIEXPORT ur_result_t UR_APICALL urUSMReleaseExp(ur_context_handle_t hContext, void* pMem);

/// Lets the context's devices use memory that the application allocated, as host USM. In DPC++ from
/// 2026.2.
/// @param hContext The context.
/// @param pHostMem The start of a page. The memory must last until it is unregistered.
/// @param size A whole number of pages.
/// @param pProperties (optional) Further options.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urUSMHostAllocRegisterExp(
    ur_context_handle_t hContext,
    void* pHostMem,
    size_t size,
    const ur_exp_usm_host_alloc_register_properties_t* pProperties);

/// Waits for the work in flight, and undoes urUSMHostAllocRegisterExp. In DPC++ from 2026.2.
/// @param hContext The context.
/// @param pHostMem The address that was registered.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urUSMHostAllocUnregisterExp(
    ur_context_handle_t hContext,
    void* pHostMem);

// ---- USM pools ----------------------------------------------------------------------------------

/// Properties of a pool.
typedef enum ur_usm_pool_info_t {
  /// [uint32_t]
  UR_USM_POOL_INFO_REFERENCE_COUNT = 0,
  /// [ur_context_handle_t]
  UR_USM_POOL_INFO_CONTEXT = 1,
  /// [size_t] How much the pool may hold before it returns unused memory to the driver.
  UR_USM_POOL_INFO_RELEASE_THRESHOLD_EXP = 0x2050,
  /// [size_t] The most that the pool may hold.
  UR_USM_POOL_INFO_MAXIMUM_SIZE_EXP = 0x2051,
  /// [size_t] What the pool holds now.
  UR_USM_POOL_INFO_RESERVED_CURRENT_EXP = 0x2052,
  /// [size_t] The most that it has held.
  UR_USM_POOL_INFO_RESERVED_HIGH_EXP = 0x2053,
  /// [size_t] What is allocated from the pool now.
  UR_USM_POOL_INFO_USED_CURRENT_EXP = 0x2054,
  /// [size_t] The most that has been allocated at once.
  UR_USM_POOL_INFO_USED_HIGH_EXP = 0x2055,
  UR_USM_POOL_INFO_FORCE_UINT32 = 0x7fffffff
} ur_usm_pool_info_t;

/// Options for a pool.
typedef enum ur_usm_pool_flag_t {
  /// Clear memory when the pool takes it from the driver.
  UR_USM_POOL_FLAG_ZERO_INITIALIZE_BLOCK = UR_BIT(0),
  /// Use the driver's own pool, as enqueued allocation does.
  UR_USM_POOL_FLAG_USE_NATIVE_MEMORY_POOL_EXP = UR_BIT(1),
  /// Kernels never write its allocations.
  UR_USM_POOL_FLAG_READ_ONLY_EXP = UR_BIT(2),
  UR_USM_POOL_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_usm_pool_flag_t;
/// Any combination of ur_usm_pool_flag_t.
typedef uint32_t ur_usm_pool_flags_t;
/// The bits that must be clear.
#define UR_USM_POOL_FLAGS_MASK 0xfffffff8

/// Options for an enqueued allocation. There are none yet.
typedef enum ur_exp_async_usm_alloc_flag_t {
  /// Reserved.
  UR_EXP_ASYNC_USM_ALLOC_FLAG_TBD = UR_BIT(0),
  UR_EXP_ASYNC_USM_ALLOC_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_exp_async_usm_alloc_flag_t;
/// Any combination of ur_exp_async_usm_alloc_flag_t.
typedef uint32_t ur_exp_async_usm_alloc_flags_t;
/// The bits that must be clear.
#define UR_EXP_ASYNC_USM_ALLOC_FLAGS_MASK 0xfffffffe

/// Options for a new pool.
typedef struct ur_usm_pool_desc_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (optional) The next struct in a chain of extensions.
  const void* pNext;
  /// Options, as a set of bits.
  ur_usm_pool_flags_t flags;
} ur_usm_pool_desc_t;

/// In the chain of ur_usm_pool_desc_t: sizes that tune the pool.
typedef struct ur_usm_pool_limits_desc_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (optional) The next struct in a chain of extensions.
  const void* pNext;
  /// Larger requests go straight to the driver.
  size_t maxPoolableSize;
  /// The least that the pool takes from the driver at once.
  size_t minDriverAllocSize;
} ur_usm_pool_limits_desc_t;

/// Options for an enqueued allocation.
typedef struct ur_exp_async_usm_alloc_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// Options, as a set of bits.
  ur_exp_async_usm_alloc_flags_t flags;
} ur_exp_async_usm_alloc_properties_t;

/// In the chain of ur_usm_pool_desc_t: gives a pool existing memory to hand out.
typedef struct ur_usm_pool_buffer_desc_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (optional) The next struct in a chain of extensions.
  const void* pNext;
  /// A USM address.
  void* pMem;
  /// The number of bytes.
  size_t size;
  /// The kind of that memory.
  ur_usm_type_t memType;
  /// (optional) Its device, unless it is host memory.
  ur_device_handle_t device;
} ur_usm_pool_buffer_desc_t;

/// Creates a pool that serves every kind of USM in a context.
/// @param hContext The context.
/// @param pPoolDesc Options. Limits can follow in its chain.
/// @param ppPool (out) Receives the pool.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urUSMPoolCreate(
    ur_context_handle_t hContext,
    ur_usm_pool_desc_t* pPoolDesc,
    ur_usm_pool_handle_t* ppPool);

/// Adds a reference to a pool.
/// @param pPool The pool.
/// @return Errors: INVALID_NULL_HANDLE.
UR_APIEXPORT ur_result_t UR_APICALL urUSMPoolRetain(ur_usm_pool_handle_t pPool);

/// Drops a reference to a pool. Free its allocations before the last one.
/// @param pPool The pool.
/// @return Errors: INVALID_NULL_HANDLE.
UR_APIEXPORT ur_result_t UR_APICALL urUSMPoolRelease(ur_usm_pool_handle_t pPool);

/// Asks about a pool.
/// @param hPool The pool.
/// @param propName The query. Its description gives the type of the answer in brackets.
/// @param propSize The room at pPropValue.
/// @param pPropValue (out, optional) Receives the answer.
/// @param pPropSizeRet (out, optional) Receives the size of the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION, INVALID_SIZE, INVALID_NULL_POINTER,
///   UNSUPPORTED_ENUMERATION.
UR_APIEXPORT ur_result_t UR_APICALL urUSMPoolGetInfo(
    ur_usm_pool_handle_t hPool,
    ur_usm_pool_info_t propName,
    size_t propSize,
    void* pPropValue,
    size_t* pPropSizeRet);

/// Enqueues an allocation of device USM. The address is known at once, and usable once the command
/// completes.
/// @param hQueue The queue.
/// @param pPool (optional) The pool, or null for the device's current one.
/// @param size The number of bytes.
/// @param pProperties (optional) Further options.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param ppMem (out) Receives the address of the allocation.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_NULL_POINTER,
///   INVALID_EVENT_WAIT_LIST.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueUSMDeviceAllocExp(
    ur_queue_handle_t hQueue,
    ur_usm_pool_handle_t pPool,
    const size_t size,
    const ur_exp_async_usm_alloc_properties_t* pProperties,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    void** ppMem,
    ur_event_handle_t* phEvent);

/// Like urEnqueueUSMDeviceAllocExp, for shared USM.
/// @param hQueue The queue.
/// @param pPool (optional) The pool, or null for the default.
/// @param size The number of bytes.
/// @param pProperties (optional) Further options.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param ppMem (out) Receives the address of the allocation.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_NULL_POINTER,
///   INVALID_EVENT_WAIT_LIST.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueUSMSharedAllocExp(
    ur_queue_handle_t hQueue,
    ur_usm_pool_handle_t pPool,
    const size_t size,
    const ur_exp_async_usm_alloc_properties_t* pProperties,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    void** ppMem,
    ur_event_handle_t* phEvent);

/// Like urEnqueueUSMDeviceAllocExp, for host USM.
/// @param hQueue The queue.
/// @param pPool (optional) The pool, or null for the default.
/// @param size The number of bytes.
/// @param pProperties (optional) Further options.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param ppMem (out) Receives the address of the allocation.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_NULL_POINTER,
///   INVALID_EVENT_WAIT_LIST.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueUSMHostAllocExp(
    ur_queue_handle_t hQueue,
    ur_usm_pool_handle_t pPool,
    const size_t size,
    const ur_exp_async_usm_alloc_properties_t* pProperties,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    void** ppMem,
    ur_event_handle_t* phEvent);

/// Enqueues the freeing of an enqueued allocation.
/// @param hQueue The queue.
/// @param pPool (optional) The pool that it came from.
/// @param pMem A USM address.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_EVENT_WAIT_LIST.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueUSMFreeExp(
    ur_queue_handle_t hQueue,
    ur_usm_pool_handle_t pPool,
    void* pMem,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Creates a pool for enqueued allocations on one device.
/// @param hContext The context.
/// @param hDevice The device.
/// @param pPoolDesc Options. Limits can follow in its chain.
/// @param pPool (out) Receives the pool.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urUSMPoolCreateExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    ur_usm_pool_desc_t* pPoolDesc,
    ur_usm_pool_handle_t* pPool);

/// Destroys a pool made by urUSMPoolCreateExp.
/// @param hContext The context.
/// @param hDevice The device.
/// @param hPool The pool.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urUSMPoolDestroyExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    ur_usm_pool_handle_t hPool);

/// Gives the pool that a device starts with.
/// @param hContext The context.
/// @param hDevice The device.
/// @param pPool (out) Receives the pool.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urUSMPoolGetDefaultDevicePoolExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    ur_usm_pool_handle_t* pPool);

/// Asks about a pool's limits and usage.
/// @param hPool The pool.
/// @param propName The query. Its description gives the type of the answer in brackets.
/// @param pPropValue (out, optional) Receives the answer.
/// @param pPropSizeRet (out, optional) Receives the size of the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION, UNSUPPORTED_ENUMERATION.
UR_APIEXPORT ur_result_t UR_APICALL urUSMPoolGetInfoExp(
    ur_usm_pool_handle_t hPool,
    ur_usm_pool_info_t propName,
    void* pPropValue,
    size_t* pPropSizeRet);

/// Changes a pool's release threshold, or resets one of its high-water marks.
/// @param hPool The pool.
/// @param propName The property to change.
/// @param pPropValue The new value.
/// @param propSize Its size.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_ENUMERATION,
///   UNSUPPORTED_ENUMERATION, INVALID_DEVICE.
UR_APIEXPORT ur_result_t UR_APICALL urUSMPoolSetInfoExp(
    ur_usm_pool_handle_t hPool,
    ur_usm_pool_info_t propName,
    void* pPropValue,
    size_t propSize);

/// Chooses the pool for a device's enqueued allocations that name none.
/// @param hContext The context.
/// @param hDevice The device.
/// @param hPool The pool.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urUSMPoolSetDevicePoolExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    ur_usm_pool_handle_t hPool);

/// Gives the pool for a device's enqueued allocations that name none.
/// @param hContext The context.
/// @param hDevice The device.
/// @param pPool (out) Receives the pool.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urUSMPoolGetDevicePoolExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    ur_usm_pool_handle_t* pPool);

/// Returns a pool's unused memory to the driver.
/// @param hContext The context.
/// @param hDevice The device.
/// @param hPool The pool.
/// @param minBytesToKeep How much the pool should still hold.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urUSMPoolTrimToExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    ur_usm_pool_handle_t hPool,
    size_t minBytesToKeep);

// ---- Virtual memory -----------------------------------------------------------------------------

/// Queries for urVirtualMemGranularityGetInfo.
typedef enum ur_virtual_mem_granularity_info_t {
  /// [size_t] Addresses, sizes and offsets must be multiples of this.
  UR_VIRTUAL_MEM_GRANULARITY_INFO_MINIMUM = 0x30100,
  /// [size_t] Multiples of this perform best.
  UR_VIRTUAL_MEM_GRANULARITY_INFO_RECOMMENDED = 0x30101,
  UR_VIRTUAL_MEM_GRANULARITY_INFO_FORCE_UINT32 = 0x7fffffff
} ur_virtual_mem_granularity_info_t;

/// Queries for urVirtualMemGetInfo.
typedef enum ur_virtual_mem_info_t {
  /// [ur_virtual_mem_access_flags_t]
  UR_VIRTUAL_MEM_INFO_ACCESS_MODE = 0,
  UR_VIRTUAL_MEM_INFO_FORCE_UINT32 = 0x7fffffff
} ur_virtual_mem_info_t;

/// Queries for urPhysicalMemGetInfo.
typedef enum ur_physical_mem_info_t {
  /// [ur_context_handle_t]
  UR_PHYSICAL_MEM_INFO_CONTEXT = 0,
  /// [ur_device_handle_t]
  UR_PHYSICAL_MEM_INFO_DEVICE = 1,
  /// [size_t]
  UR_PHYSICAL_MEM_INFO_SIZE = 2,
  /// [ur_physical_mem_properties_t]
  UR_PHYSICAL_MEM_INFO_PROPERTIES = 3,
  /// [uint32_t]
  UR_PHYSICAL_MEM_INFO_REFERENCE_COUNT = 4,
  UR_PHYSICAL_MEM_INFO_FORCE_UINT32 = 0x7fffffff
} ur_physical_mem_info_t;

/// What devices may do with a mapped range.
typedef enum ur_virtual_mem_access_flag_t {
  UR_VIRTUAL_MEM_ACCESS_FLAG_NONE = UR_BIT(0),
  UR_VIRTUAL_MEM_ACCESS_FLAG_READ_WRITE = UR_BIT(1),
  UR_VIRTUAL_MEM_ACCESS_FLAG_READ_ONLY = UR_BIT(2),
  UR_VIRTUAL_MEM_ACCESS_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_virtual_mem_access_flag_t;
/// Any combination of ur_virtual_mem_access_flag_t.
typedef uint32_t ur_virtual_mem_access_flags_t;
/// The bits that must be clear.
#define UR_VIRTUAL_MEM_ACCESS_FLAGS_MASK 0xfffffff8

/// Options for physical memory.
typedef enum ur_physical_mem_flag_t {
  /// Reserved. In DPC++ before 2026.2.
  UR_PHYSICAL_MEM_FLAG_TBD = UR_BIT(0),
  /// Lets urIPCGetPhysMemHandleExp share it with other processes. In DPC++ from 2026.2.
  UR_PHYSICAL_MEM_FLAG_ENABLE_IPC = UR_BIT(1),
  UR_PHYSICAL_MEM_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_physical_mem_flag_t;
/// Any combination of ur_physical_mem_flag_t.
typedef uint32_t ur_physical_mem_flags_t;
/// The bits that must be clear.
#define UR_PHYSICAL_MEM_FLAGS_MASK 0xfffffffc

/// Options for urPhysicalMemCreate.
typedef struct ur_physical_mem_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// Options, as a set of bits.
  ur_physical_mem_flags_t flags;
} ur_physical_mem_properties_t;

/// Gives the unit in which virtual memory is reserved and mapped.
/// @param hContext The context.
/// @param hDevice (optional) The device, or null for a unit that suits the whole context.
/// @param allocationSize The size in mind, on which the unit may depend.
/// @param propName The query. Its description gives the type of the answer in brackets.
/// @param propSize The room at pPropValue.
/// @param pPropValue (out, optional) Receives the answer.
/// @param pPropSizeRet (out, optional) Receives the size of the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION, INVALID_SIZE, INVALID_NULL_POINTER,
///   UNSUPPORTED_ENUMERATION, INVALID_DEVICE, INVALID_CONTEXT.
UR_APIEXPORT ur_result_t UR_APICALL urVirtualMemGranularityGetInfo(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    size_t allocationSize,
    ur_virtual_mem_granularity_info_t propName,
    size_t propSize,
    void* pPropValue,
    size_t* pPropSizeRet);

/// Reserves a range of addresses, with no memory behind it.
/// @param hContext The context.
/// @param pStart (optional) A preferred first address, which the driver may ignore.
/// @param size The number of bytes.
/// @param ppStart (out) Receives the first address.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urVirtualMemReserve(
    ur_context_handle_t hContext,
    const void* pStart,
    size_t size,
    void** ppStart);

/// Gives back a whole reservation. Unmap it first.
/// @param hContext The context.
/// @param pStart The first address of the range.
/// @param size The number of bytes.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urVirtualMemFree(
    ur_context_handle_t hContext,
    const void* pStart,
    size_t size);

/// Puts physical memory behind a reserved range.
/// @param hContext The context.
/// @param pStart The first address of the range.
/// @param size The number of bytes.
/// @param hPhysicalMem The physical memory.
/// @param offset Where the range starts within the physical memory.
/// @param flags The access to allow.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urVirtualMemMap(
    ur_context_handle_t hContext,
    const void* pStart,
    size_t size,
    ur_physical_mem_handle_t hPhysicalMem,
    size_t offset,
    ur_virtual_mem_access_flags_t flags);

/// Takes the memory away from a range, which stays reserved.
/// @param hContext The context.
/// @param pStart The first address of the range.
/// @param size The number of bytes.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urVirtualMemUnmap(
    ur_context_handle_t hContext,
    const void* pStart,
    size_t size);

/// Changes what devices may do with a mapped range.
/// @param hContext The context.
/// @param pStart The first address of the range.
/// @param size The number of bytes.
/// @param flags The access to allow.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urVirtualMemSetAccess(
    ur_context_handle_t hContext,
    const void* pStart,
    size_t size,
    ur_virtual_mem_access_flags_t flags);

/// Asks about a mapped range.
/// @param hContext The context.
/// @param pStart The first address of the range.
/// @param size The number of bytes.
/// @param propName The query. Its description gives the type of the answer in brackets.
/// @param propSize The room at pPropValue.
/// @param pPropValue (out, optional) Receives the answer.
/// @param pPropSizeRet (out, optional) Receives the size of the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_ENUMERATION.
UR_APIEXPORT ur_result_t UR_APICALL urVirtualMemGetInfo(
    ur_context_handle_t hContext,
    const void* pStart,
    size_t size,
    ur_virtual_mem_info_t propName,
    size_t propSize,
    void* pPropValue,
    size_t* pPropSizeRet);

/// Allocates device memory for urVirtualMemMap.
/// @param hContext The context.
/// @param hDevice The device.
/// @param size A multiple of the granularity.
/// @param pProperties (optional) Further options.
/// @param phPhysicalMem (out) Receives the memory.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_SIZE.
UR_APIEXPORT ur_result_t UR_APICALL urPhysicalMemCreate(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    size_t size,
    const ur_physical_mem_properties_t* pProperties,
    ur_physical_mem_handle_t* phPhysicalMem);

/// Adds a reference to physical memory.
/// @param hPhysicalMem The physical memory.
/// @return Errors: INVALID_NULL_HANDLE.
UR_APIEXPORT ur_result_t UR_APICALL urPhysicalMemRetain(ur_physical_mem_handle_t hPhysicalMem);

/// Drops a reference to physical memory.
/// @param hPhysicalMem The physical memory.
/// @return Errors: INVALID_NULL_HANDLE.
UR_APIEXPORT ur_result_t UR_APICALL urPhysicalMemRelease(ur_physical_mem_handle_t hPhysicalMem);

/// Asks about physical memory.
/// @param hPhysicalMem The physical memory.
/// @param propName The query. Its description gives the type of the answer in brackets.
/// @param propSize The room at pPropValue.
/// @param pPropValue (out, optional) Receives the answer.
/// @param pPropSizeRet (out, optional) Receives the size of the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION.
UR_APIEXPORT ur_result_t UR_APICALL urPhysicalMemGetInfo(
    ur_physical_mem_handle_t hPhysicalMem,
    ur_physical_mem_info_t propName,
    size_t propSize,
    void* pPropValue,
    size_t* pPropSizeRet);

// ---- Peer access --------------------------------------------------------------------------------

/// Queries for urUsmP2PPeerAccessGetInfoExp. Each answer is 1 or 0.
typedef enum ur_exp_peer_info_t {
  /// [int]
  UR_EXP_PEER_INFO_UR_PEER_ACCESS_SUPPORT = 0,
  /// [int]
  UR_EXP_PEER_INFO_UR_PEER_ATOMICS_SUPPORT = 1,
  UR_EXP_PEER_INFO_FORCE_UINT32 = 0x7fffffff
} ur_exp_peer_info_t;

/// Lets one device's kernels reach another's device USM. It works in one direction.
/// @param commandDevice The device that makes the accesses.
/// @param peerDevice The device that owns the memory.
/// @return Errors: INVALID_NULL_HANDLE.
UR_APIEXPORT ur_result_t UR_APICALL urUsmP2PEnablePeerAccessExp(
    ur_device_handle_t commandDevice,
    ur_device_handle_t peerDevice);

/// Undoes urUsmP2PEnablePeerAccessExp.
/// @param commandDevice The device that makes the accesses.
/// @param peerDevice The device that owns the memory.
/// @return Errors: INVALID_NULL_HANDLE.
UR_APIEXPORT ur_result_t UR_APICALL urUsmP2PDisablePeerAccessExp(
    ur_device_handle_t commandDevice,
    ur_device_handle_t peerDevice);

/// Asks what one device can do with another's memory.
/// @param commandDevice The device that makes the accesses.
/// @param peerDevice The device that owns the memory.
/// @param propName The query. Its description gives the type of the answer in brackets.
/// @param propSize The room at pPropValue.
/// @param pPropValue (out, optional) Receives the answer.
/// @param pPropSizeRet (out, optional) Receives the size of the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION, INVALID_SIZE, INVALID_NULL_POINTER,
///   UNSUPPORTED_ENUMERATION.
UR_APIEXPORT ur_result_t UR_APICALL urUsmP2PPeerAccessGetInfoExp(
    ur_device_handle_t commandDevice,
    ur_device_handle_t peerDevice,
    ur_exp_peer_info_t propName,
    size_t propSize,
    void* pPropValue,
    size_t* pPropSizeRet);

// ---- Programs -----------------------------------------------------------------------------------

/// Which member of ur_program_metadata_value_t holds the value.
typedef enum ur_program_metadata_type_t {
  UR_PROGRAM_METADATA_TYPE_UINT32 = 0,
  UR_PROGRAM_METADATA_TYPE_UINT64 = 1,
  UR_PROGRAM_METADATA_TYPE_BYTE_ARRAY = 2,
  UR_PROGRAM_METADATA_TYPE_STRING = 3,
  UR_PROGRAM_METADATA_TYPE_FORCE_UINT32 = 0x7fffffff
} ur_program_metadata_type_t;

/// Queries for urProgramGetInfo.
typedef enum ur_program_info_t {
  /// [uint32_t]
  UR_PROGRAM_INFO_REFERENCE_COUNT = 0,
  /// [ur_context_handle_t]
  UR_PROGRAM_INFO_CONTEXT = 1,
  /// [uint32_t]
  UR_PROGRAM_INFO_NUM_DEVICES = 2,
  /// [ur_device_handle_t[]]
  UR_PROGRAM_INFO_DEVICES = 3,
  /// [char[]] The intermediate code that the program was created from.
  UR_PROGRAM_INFO_IL = 4,
  /// [size_t[]] One size for each device.
  UR_PROGRAM_INFO_BINARY_SIZES = 5,
  /// [unsigned char*[]] The caller supplies one pointer for each device, to storage that receives
  /// its binary.
  UR_PROGRAM_INFO_BINARIES = 6,
  /// [size_t]
  UR_PROGRAM_INFO_NUM_KERNELS = 7,
  /// [char[]] Names, separated by semicolons.
  UR_PROGRAM_INFO_KERNEL_NAMES = 8,
  UR_PROGRAM_INFO_FORCE_UINT32 = 0x7fffffff
} ur_program_info_t;

/// The outcome of the last build, compile or link.
typedef enum ur_program_build_status_t {
  /// There has been none.
  UR_PROGRAM_BUILD_STATUS_NONE = 0,
  UR_PROGRAM_BUILD_STATUS_ERROR = 1,
  UR_PROGRAM_BUILD_STATUS_SUCCESS = 2,
  UR_PROGRAM_BUILD_STATUS_IN_PROGRESS = 3,
  UR_PROGRAM_BUILD_STATUS_FORCE_UINT32 = 0x7fffffff
} ur_program_build_status_t;

/// How far a program has got towards running.
typedef enum ur_program_binary_type_t {
  UR_PROGRAM_BINARY_TYPE_NONE = 0,
  /// An input for linking.
  UR_PROGRAM_BINARY_TYPE_COMPILED_OBJECT = 1,
  /// An input for linking.
  UR_PROGRAM_BINARY_TYPE_LIBRARY = 2,
  /// Kernels can be created from it.
  UR_PROGRAM_BINARY_TYPE_EXECUTABLE = 3,
  UR_PROGRAM_BINARY_TYPE_FORCE_UINT32 = 0x7fffffff
} ur_program_binary_type_t;

/// Queries for urProgramGetBuildInfo.
typedef enum ur_program_build_info_t {
  /// [ur_program_build_status_t]
  UR_PROGRAM_BUILD_INFO_STATUS = 0,
  /// [char[]]
  UR_PROGRAM_BUILD_INFO_OPTIONS = 1,
  /// [char[]] The compiler's and the linker's messages.
  UR_PROGRAM_BUILD_INFO_LOG = 2,
  /// [ur_program_binary_type_t]
  UR_PROGRAM_BUILD_INFO_BINARY_TYPE = 3,
  UR_PROGRAM_BUILD_INFO_FORCE_UINT32 = 0x7fffffff
} ur_program_build_info_t;

/// Options for building, compiling and linking. In DPC++ from 2026.0.
typedef enum ur_exp_program_flag_t {
  /// The result may import what urProgramDynamicLinkExp will supply.
  UR_EXP_PROGRAM_FLAG_ALLOW_UNRESOLVED_SYMBOLS = UR_BIT(0),
  UR_EXP_PROGRAM_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_exp_program_flag_t;
/// Any combination of ur_exp_program_flag_t.
typedef uint32_t ur_exp_program_flags_t;
/// The bits that must be clear.
#define UR_EXP_PROGRAM_FLAGS_MASK 0xfffffffe

/// The value of a piece of metadata.
typedef union ur_program_metadata_value_t {
  /// For UINT32.
  uint32_t data32;
  /// For UINT64.
  uint64_t data64;
  /// For STRING.
  char* pString;
  /// For BYTE_ARRAY.
  void* pData;
} ur_program_metadata_value_t;

/// A fact from the compiler that the binary itself does not carry.
typedef struct ur_program_metadata_t {
  /// A key such as "<kernel>@reqd_work_group_size".
  const char* pName;
  /// The value's type.
  ur_program_metadata_type_t type;
  /// The value's size.
  size_t size;
  /// The member that type selects.
  ur_program_metadata_value_t value;
} ur_program_metadata_t;

/// Options for a new program.
typedef struct ur_program_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// The length of pMetadatas.
  uint32_t count;
  /// [count] (optional) The metadata.
  const ur_program_metadata_t* pMetadatas;
} ur_program_properties_t;

/// A value for one SPIR-V specialization constant.
typedef struct ur_specialization_constant_info_t {
  /// The constant's number in the module.
  uint32_t id;
  /// The constant's size.
  size_t size;
  /// The value.
  const void* pValue;
} ur_specialization_constant_info_t;

/// Options for urProgramCreateWithNativeHandle.
typedef struct ur_program_native_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// Whether releasing the new object also releases the driver's.
  bool isNativeHandleOwned;
} ur_program_native_properties_t;

/// Creates a program from intermediate code, such as SPIR-V.
/// @param hContext The context.
/// @param pIL The code.
/// @param length Its size.
/// @param pProperties (optional) Metadata that the compiler emitted.
/// @param phProgram (out) Receives the program.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_SIZE, INVALID_BINARY,
///   COMPILER_NOT_AVAILABLE.
UR_APIEXPORT ur_result_t UR_APICALL urProgramCreateWithIL(
    ur_context_handle_t hContext,
    const void* pIL,
    size_t length,
    const ur_program_properties_t* pProperties,
    ur_program_handle_t* phProgram);

/// Creates a program from one binary for each device. It still needs a build.
/// @param hContext The context.
/// @param numDevices The length of phDevices.
/// @param phDevices [numDevices] The devices, which belong to the context.
/// @param pLengths [numDevices] The size of each binary.
/// @param ppBinaries [numDevices] The binaries, in the order of the devices.
/// @param pProperties (optional) Metadata that the compiler emitted.
/// @param phProgram (out) Receives the program.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_SIZE, INVALID_BINARY.
UR_APIEXPORT ur_result_t UR_APICALL urProgramCreateWithBinary(
    ur_context_handle_t hContext,
    uint32_t numDevices,
    ur_device_handle_t* phDevices,
    size_t* pLengths,
    const uint8_t** ppBinaries,
    const ur_program_properties_t* pProperties,
    ur_program_handle_t* phProgram);

/// Compiles and links a program for its devices, so that kernels can be created.
/// @param hContext The context.
/// @param hProgram The program.
/// @param pOptions (optional) Options for the driver's compiler or linker.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_PROGRAM, PROGRAM_BUILD_FAILURE.
UR_APIEXPORT ur_result_t UR_APICALL urProgramBuild(
    ur_context_handle_t hContext,
    ur_program_handle_t hProgram,
    const char* pOptions);

/// Compiles a program into an input for urProgramLink.
/// @param hContext The context.
/// @param hProgram (inout) The program.
/// @param pOptions (optional) Options for the driver's compiler or linker.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_PROGRAM, PROGRAM_BUILD_FAILURE.
UR_APIEXPORT ur_result_t UR_APICALL urProgramCompile(
    ur_context_handle_t hContext,
    ur_program_handle_t hProgram,
    const char* pOptions);

/// Links compiled programs into a new one. After a failure, *phProgram is null, or a program that
/// holds the log and must be released.
/// @param hContext The context.
/// @param count The length of phPrograms.
/// @param phPrograms [count] Compiled programs.
/// @param pOptions (optional) Options for the driver's compiler or linker.
/// @param phProgram (out) Receives the program.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_SIZE, INVALID_PROGRAM,
///   PROGRAM_LINK_FAILURE.
UR_APIEXPORT ur_result_t UR_APICALL urProgramLink(
    ur_context_handle_t hContext,
    uint32_t count,
    const ur_program_handle_t* phPrograms,
    const char* pOptions,
    ur_program_handle_t* phProgram);

/// Adds a reference to a program.
/// @param hProgram The program.
/// @return Errors: INVALID_NULL_HANDLE.
UR_APIEXPORT ur_result_t UR_APICALL urProgramRetain(ur_program_handle_t hProgram);

/// Drops a reference to a program. Its kernels stay valid.
/// @param hProgram The program.
/// @return Errors: INVALID_NULL_HANDLE.
UR_APIEXPORT ur_result_t UR_APICALL urProgramRelease(ur_program_handle_t hProgram);

/// Gives the device address of a function, for indirect calls in kernels.
/// @param hDevice The device.
/// @param hProgram The program.
/// @param pFunctionName The function's symbol.
/// @param ppFunctionPointer (out) Receives the address.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_KERNEL_NAME,
///   FUNCTION_ADDRESS_NOT_AVAILABLE.
UR_APIEXPORT ur_result_t UR_APICALL urProgramGetFunctionPointer(
    ur_device_handle_t hDevice,
    ur_program_handle_t hProgram,
    const char* pFunctionName,
    void** ppFunctionPointer);

/// Gives the device address of a global variable.
/// @param hDevice The device.
/// @param hProgram The program.
/// @param pGlobalVariableName The variable's name.
/// @param pGlobalVariableSizeRet (out, optional) Receives its size.
/// @param ppGlobalVariablePointerRet (out) Receives the address.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urProgramGetGlobalVariablePointer(
    ur_device_handle_t hDevice,
    ur_program_handle_t hProgram,
    const char* pGlobalVariableName,
    size_t* pGlobalVariableSizeRet,
    void** ppGlobalVariablePointerRet);

/// Asks about a program.
/// @param hProgram The program.
/// @param propName The query. Its description gives the type of the answer in brackets.
/// @param propSize The room at pPropValue.
/// @param pPropValue (out, optional) Receives the answer.
/// @param pPropSizeRet (out, optional) Receives the size of the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION, INVALID_SIZE, INVALID_NULL_POINTER,
///   UNSUPPORTED_ENUMERATION, INVALID_PROGRAM.
UR_APIEXPORT ur_result_t UR_APICALL urProgramGetInfo(
    ur_program_handle_t hProgram,
    ur_program_info_t propName,
    size_t propSize,
    void* pPropValue,
    size_t* pPropSizeRet);

/// Asks about a program's last build for one device.
/// @param hProgram The program.
/// @param hDevice The device.
/// @param propName The query. Its description gives the type of the answer in brackets.
/// @param propSize The room at pPropValue.
/// @param pPropValue (out, optional) Receives the answer.
/// @param pPropSizeRet (out, optional) Receives the size of the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION.
UR_APIEXPORT ur_result_t UR_APICALL urProgramGetBuildInfo(
    ur_program_handle_t hProgram,
    ur_device_handle_t hDevice,
    ur_program_build_info_t propName,
    size_t propSize,
    void* pPropValue,
    size_t* pPropSizeRet);

/// Sets specialization constants for the program's next build.
/// @param hProgram The program.
/// @param count The length of pSpecConstants.
/// @param pSpecConstants [count] The constants and their values.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_SIZE, INVALID_VALUE,
///   INVALID_SPEC_ID.
UR_APIEXPORT ur_result_t UR_APICALL urProgramSetSpecializationConstants(
    ur_program_handle_t hProgram,
    uint32_t count,
    const ur_specialization_constant_info_t* pSpecConstants);

/// Gives the driver's object for a program. The caller does not own it.
/// @param hProgram The program.
/// @param phNativeProgram (out) Receives the driver's handle.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urProgramGetNativeHandle(
    ur_program_handle_t hProgram,
    ur_native_handle_t* phNativeProgram);

/// Wraps a program that the driver made.
/// @param hNativeProgram The driver's handle.
/// @param hContext The context.
/// @param pProperties (optional) Further options.
/// @param phProgram (out) Receives the program.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urProgramCreateWithNativeHandle(
    ur_native_handle_t hNativeProgram,
    ur_context_handle_t hContext,
    const ur_program_native_properties_t* pProperties,
    ur_program_handle_t* phProgram);

/// Like urProgramBuild, for the given devices only. In DPC++ before 2026.0.
/// @param hProgram The program.
/// @param numDevices The length of phDevices.
/// @param phDevices [numDevices] The devices, which belong to the context.
/// @param pOptions (optional) Options for the driver's compiler or linker.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_PROGRAM,
///   PROGRAM_BUILD_FAILURE.
UR_APIEXPORT ur_result_t UR_APICALL urProgramBuildExp(
    ur_program_handle_t hProgram,
    uint32_t numDevices,
    ur_device_handle_t* phDevices,
    const char* pOptions);

/// Like urProgramCompile, for the given devices only. In DPC++ before 2026.0.
/// @param hProgram (inout) The program.
/// @param numDevices The length of phDevices.
/// @param phDevices [numDevices] The devices, which belong to the context.
/// @param pOptions (optional) Options for the driver's compiler or linker.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_PROGRAM,
///   PROGRAM_BUILD_FAILURE.
UR_APIEXPORT ur_result_t UR_APICALL urProgramCompileExp(
    ur_program_handle_t hProgram,
    uint32_t numDevices,
    ur_device_handle_t* phDevices,
    const char* pOptions);

/// Like urProgramLink, for the given devices only. In DPC++ before 2026.0.
/// @param hContext The context.
/// @param numDevices The length of phDevices.
/// @param phDevices [numDevices] The devices, which belong to the context.
/// @param count The length of phPrograms.
/// @param phPrograms [count] Compiled programs.
/// @param pOptions (optional) Options for the driver's compiler or linker.
/// @param phProgram (out) Receives the program.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_SIZE, INVALID_PROGRAM,
///   PROGRAM_LINK_FAILURE.
UR_APIEXPORT ur_result_t UR_APICALL urProgramLinkExp(
    ur_context_handle_t hContext,
    uint32_t numDevices,
    ur_device_handle_t* phDevices,
    uint32_t count,
    const ur_program_handle_t* phPrograms,
    const char* pOptions,
    ur_program_handle_t* phProgram);

/// Like urProgramBuildExp, with flags. In DPC++ from 2026.0, as urProgramBuildExp.
/// @param hProgram The program.
/// @param numDevices The length of phDevices.
/// @param phDevices [numDevices] The devices, which belong to the context.
/// @param flags Options, as a set of bits.
/// @param pOptions (optional) Options for the driver's compiler or linker.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_PROGRAM,
///   PROGRAM_BUILD_FAILURE.
UR_APIEXPORT ur_result_t UR_APICALL urProgramBuildExp2(
    ur_program_handle_t hProgram,
    uint32_t numDevices,
    ur_device_handle_t* phDevices,
    ur_exp_program_flags_t flags,
    const char* pOptions);

/// Like urProgramCompileExp, with flags. In DPC++ from 2026.0, as urProgramCompileExp.
/// @param hProgram (inout) The program.
/// @param numDevices The length of phDevices.
/// @param phDevices [numDevices] The devices, which belong to the context.
/// @param flags Options, as a set of bits.
/// @param pOptions (optional) Options for the driver's compiler or linker.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_PROGRAM,
///   PROGRAM_BUILD_FAILURE.
UR_APIEXPORT ur_result_t UR_APICALL urProgramCompileExp2(
    ur_program_handle_t hProgram,
    uint32_t numDevices,
    ur_device_handle_t* phDevices,
    ur_exp_program_flags_t flags,
    const char* pOptions);

/// Like urProgramLinkExp, with flags. In DPC++ from 2026.0, as urProgramLinkExp.
/// @param hContext The context.
/// @param numDevices The length of phDevices.
/// @param phDevices [numDevices] The devices, which belong to the context.
/// @param flags Options, as a set of bits.
/// @param count The length of phPrograms.
/// @param phPrograms [count] Compiled programs.
/// @param pOptions (optional) Options for the driver's compiler or linker.
/// @param phProgram (out) Receives the program.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_SIZE,
///   INVALID_PROGRAM, PROGRAM_LINK_FAILURE.
UR_APIEXPORT ur_result_t UR_APICALL urProgramLinkExp2(
    ur_context_handle_t hContext,
    uint32_t numDevices,
    ur_device_handle_t* phDevices,
    ur_exp_program_flags_t flags,
    uint32_t count,
    const ur_program_handle_t* phPrograms,
    const char* pOptions,
    ur_program_handle_t* phProgram);

/// Resolves what built programs import from what the others export. Their kernels can then be
/// created. In DPC++ from 2026.0.
/// @param hContext The context.
/// @param count The length of phPrograms.
/// @param phPrograms [count] Built programs.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_SIZE, INVALID_PROGRAM,
///   PROGRAM_LINK_FAILURE.
UR_APIEXPORT ur_result_t UR_APICALL urProgramDynamicLinkExp(
    ur_context_handle_t hContext,
    uint32_t count,
    const ur_program_handle_t* phPrograms);

// ---- Kernels ------------------------------------------------------------------------------------

/// Queries for urKernelGetInfo.
typedef enum ur_kernel_info_t {
  /// [char[]]
  UR_KERNEL_INFO_FUNCTION_NAME = 0,
  /// [uint32_t]
  UR_KERNEL_INFO_NUM_ARGS = 1,
  /// [uint32_t]
  UR_KERNEL_INFO_REFERENCE_COUNT = 2,
  /// [ur_context_handle_t]
  UR_KERNEL_INFO_CONTEXT = 3,
  /// [ur_program_handle_t]
  UR_KERNEL_INFO_PROGRAM = 4,
  /// [char[]] Those in the kernel's source, separated by spaces.
  UR_KERNEL_INFO_ATTRIBUTES = 5,
  /// [uint32_t] Registers that one work-item uses.
  UR_KERNEL_INFO_NUM_REGS = 6,
  /// [uint32_t[]] Memory for values that did not fit in registers, for each device.
  UR_KERNEL_INFO_SPILL_MEM_SIZE = 7,
  UR_KERNEL_INFO_FORCE_UINT32 = 0x7fffffff
} ur_kernel_info_t;

/// Queries for urKernelGetGroupInfo.
typedef enum ur_kernel_group_info_t {
  /// [size_t[3]] The largest global size in each dimension.
  UR_KERNEL_GROUP_INFO_GLOBAL_WORK_SIZE = 0,
  /// [size_t] The most work-items in a group of this kernel.
  UR_KERNEL_GROUP_INFO_WORK_GROUP_SIZE = 1,
  /// [size_t[3]] The local size that the source requires, or zeros.
  UR_KERNEL_GROUP_INFO_COMPILE_WORK_GROUP_SIZE = 2,
  /// [size_t] What one work-group uses.
  UR_KERNEL_GROUP_INFO_LOCAL_MEM_SIZE = 3,
  /// [size_t]
  UR_KERNEL_GROUP_INFO_PREFERRED_WORK_GROUP_SIZE_MULTIPLE = 4,
  /// [size_t] What one work-item uses.
  UR_KERNEL_GROUP_INFO_PRIVATE_MEM_SIZE = 5,
  /// [size_t[3]] The source's bound on each dimension of the local size, or zeros.
  UR_KERNEL_GROUP_INFO_COMPILE_MAX_WORK_GROUP_SIZE = 6,
  /// [size_t] The source's bound on the product of the local sizes, or 0.
  UR_KERNEL_GROUP_INFO_COMPILE_MAX_LINEAR_WORK_GROUP_SIZE = 7,
  UR_KERNEL_GROUP_INFO_FORCE_UINT32 = 0x7fffffff
} ur_kernel_group_info_t;

/// Queries for urKernelGetSubGroupInfo.
typedef enum ur_kernel_sub_group_info_t {
  /// [uint32_t]
  UR_KERNEL_SUB_GROUP_INFO_MAX_SUB_GROUP_SIZE = 0,
  /// [uint32_t] In one work-group.
  UR_KERNEL_SUB_GROUP_INFO_MAX_NUM_SUB_GROUPS = 1,
  /// [uint32_t] The number that the source requires, or 0.
  UR_KERNEL_SUB_GROUP_INFO_COMPILE_NUM_SUB_GROUPS = 2,
  /// [uint32_t] The size that the source requires, or 0.
  UR_KERNEL_SUB_GROUP_INFO_SUB_GROUP_SIZE_INTEL = 3,
  UR_KERNEL_SUB_GROUP_INFO_FORCE_UINT32 = 0x7fffffff
} ur_kernel_sub_group_info_t;

/// How to divide on-chip storage that serves as both cache and local memory.
typedef enum ur_kernel_cache_config_t {
  UR_KERNEL_CACHE_CONFIG_DEFAULT = 0,
  /// Favour local memory.
  UR_KERNEL_CACHE_CONFIG_LARGE_SLM = 1,
  /// Favour the cache.
  UR_KERNEL_CACHE_CONFIG_LARGE_DATA = 2,
  UR_KERNEL_CACHE_CONFIG_FORCE_UINT32 = 0x7fffffff
} ur_kernel_cache_config_t;

/// Settings for urKernelSetExecInfo.
typedef enum ur_kernel_exec_info_t {
  /// [ur_bool_t] Whether the kernel may reach any USM allocation, not only its arguments.
  UR_KERNEL_EXEC_INFO_USM_INDIRECT_ACCESS = 0,
  /// [void*[]] Allocations that the kernel reaches through stored pointers.
  UR_KERNEL_EXEC_INFO_USM_PTRS = 1,
  /// [ur_kernel_cache_config_t]
  UR_KERNEL_EXEC_INFO_CACHE_CONFIG = 2,
  UR_KERNEL_EXEC_INFO_FORCE_UINT32 = 0x7fffffff
} ur_kernel_exec_info_t;

/// Options for a value argument. There are none yet.
typedef struct ur_kernel_arg_value_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
} ur_kernel_arg_value_properties_t;

/// Options for a local-memory argument. There are none yet.
typedef struct ur_kernel_arg_local_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
} ur_kernel_arg_local_properties_t;

/// Options for a pointer argument. There are none yet.
typedef struct ur_kernel_arg_pointer_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
} ur_kernel_arg_pointer_properties_t;

/// Options for urKernelSetExecInfo. There are none yet.
typedef struct ur_kernel_exec_info_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
} ur_kernel_exec_info_properties_t;

/// Options for a sampler argument. There are none yet.
typedef struct ur_kernel_arg_sampler_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
} ur_kernel_arg_sampler_properties_t;

/// Options for a buffer or image argument.
typedef struct ur_kernel_arg_mem_obj_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// Whether the kernel reads it, writes it, or both.
  ur_mem_flags_t memoryAccess;
} ur_kernel_arg_mem_obj_properties_t;

/// Options for urKernelCreateWithNativeHandle.
typedef struct ur_kernel_native_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// Whether releasing the new object also releases the driver's.
  bool isNativeHandleOwned;
} ur_kernel_native_properties_t;

/// Creates a kernel from a built program, with no arguments set.
/// @param hProgram The program.
/// @param pKernelName The entry point's symbol.
/// @param phKernel (out) Receives the kernel.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_KERNEL_NAME.
UR_APIEXPORT ur_result_t UR_APICALL urKernelCreate(
    ur_program_handle_t hProgram,
    const char* pKernelName,
    ur_kernel_handle_t* phKernel);

/// Sets an argument to a copy of some bytes. Like the other setters, it affects only launches that
/// are enqueued or recorded afterwards. In DPC++ before 2026.2.
/// @param hKernel The kernel.
/// @param argIndex The argument's position, from 0.
/// @param argSize The size of the kernel's parameter.
/// @param pProperties (optional) Further options.
/// @param pArgValue The bytes.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_KERNEL_ARGUMENT_INDEX,
///   INVALID_KERNEL_ARGUMENT_SIZE.
UR_APIEXPORT ur_result_t UR_APICALL urKernelSetArgValue(
    ur_kernel_handle_t hKernel,
    uint32_t argIndex,
    size_t argSize,
    const ur_kernel_arg_value_properties_t* pProperties,
    const void* pArgValue);

/// Sets an argument to a block of local memory, of which each work-group gets its own. In DPC++
/// before 2026.2.
/// @param hKernel The kernel.
/// @param argIndex The argument's position, from 0.
/// @param argSize The block's size.
/// @param pProperties (optional) Further options.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_KERNEL_ARGUMENT_INDEX,
///   INVALID_KERNEL_ARGUMENT_SIZE.
UR_APIEXPORT ur_result_t UR_APICALL urKernelSetArgLocal(
    ur_kernel_handle_t hKernel,
    uint32_t argIndex,
    size_t argSize,
    const ur_kernel_arg_local_properties_t* pProperties);

/// Asks about a kernel.
/// @param hKernel The kernel.
/// @param propName The query. Its description gives the type of the answer in brackets.
/// @param propSize The room at pPropValue.
/// @param pPropValue (out, optional) Receives the answer.
/// @param pPropSizeRet (out, optional) Receives the size of the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION, INVALID_SIZE, INVALID_NULL_POINTER,
///   UNSUPPORTED_ENUMERATION, INVALID_KERNEL.
UR_APIEXPORT ur_result_t UR_APICALL urKernelGetInfo(
    ur_kernel_handle_t hKernel,
    ur_kernel_info_t propName,
    size_t propSize,
    void* pPropValue,
    size_t* pPropSizeRet);

/// Asks about a kernel's work-groups on one device.
/// @param hKernel The kernel.
/// @param hDevice The device.
/// @param propName The query. Its description gives the type of the answer in brackets.
/// @param propSize The room at pPropValue.
/// @param pPropValue (out, optional) Receives the answer.
/// @param pPropSizeRet (out, optional) Receives the size of the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION.
UR_APIEXPORT ur_result_t UR_APICALL urKernelGetGroupInfo(
    ur_kernel_handle_t hKernel,
    ur_device_handle_t hDevice,
    ur_kernel_group_info_t propName,
    size_t propSize,
    void* pPropValue,
    size_t* pPropSizeRet);

/// Asks about a kernel's sub-groups on one device.
/// @param hKernel The kernel.
/// @param hDevice The device.
/// @param propName The query. Its description gives the type of the answer in brackets.
/// @param propSize The room at pPropValue.
/// @param pPropValue (out, optional) Receives the answer.
/// @param pPropSizeRet (out, optional) Receives the size of the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION.
UR_APIEXPORT ur_result_t UR_APICALL urKernelGetSubGroupInfo(
    ur_kernel_handle_t hKernel,
    ur_device_handle_t hDevice,
    ur_kernel_sub_group_info_t propName,
    size_t propSize,
    void* pPropValue,
    size_t* pPropSizeRet);

/// Adds a reference to a kernel.
/// @param hKernel The kernel.
/// @return Errors: INVALID_NULL_HANDLE.
UR_APIEXPORT ur_result_t UR_APICALL urKernelRetain(ur_kernel_handle_t hKernel);

/// Drops a reference to a kernel. Enqueued and recorded launches stay valid.
/// @param hKernel The kernel.
/// @return Errors: INVALID_NULL_HANDLE.
UR_APIEXPORT ur_result_t UR_APICALL urKernelRelease(ur_kernel_handle_t hKernel);

/// Sets an argument to a USM address. In DPC++ before 2026.2.
/// @param hKernel The kernel.
/// @param argIndex The argument's position, from 0.
/// @param pProperties (optional) Further options.
/// @param pArgValue (optional) The address itself, not a pointer to it.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_KERNEL_ARGUMENT_INDEX.
UR_APIEXPORT ur_result_t UR_APICALL urKernelSetArgPointer(
    ur_kernel_handle_t hKernel,
    uint32_t argIndex,
    const ur_kernel_arg_pointer_properties_t* pProperties,
    const void* pArgValue);

/// Tells the runtime something about a kernel that its arguments do not show.
/// @param hKernel The kernel.
/// @param propName The setting. Its description gives the type of the value in brackets.
/// @param propSize The value's size.
/// @param pProperties (optional) Further options.
/// @param pPropValue The value.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_ENUMERATION.
UR_APIEXPORT ur_result_t UR_APICALL urKernelSetExecInfo(
    ur_kernel_handle_t hKernel,
    ur_kernel_exec_info_t propName,
    size_t propSize,
    const ur_kernel_exec_info_properties_t* pProperties,
    const void* pPropValue);

/// Sets an argument to a sampler. In DPC++ before 2026.2.
/// @param hKernel The kernel.
/// @param argIndex The argument's position, from 0.
/// @param pProperties (optional) Further options.
/// @param hArgValue The sampler.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_KERNEL_ARGUMENT_INDEX.
UR_APIEXPORT ur_result_t UR_APICALL urKernelSetArgSampler(
    ur_kernel_handle_t hKernel,
    uint32_t argIndex,
    const ur_kernel_arg_sampler_properties_t* pProperties,
    ur_sampler_handle_t hArgValue);

/// Sets an argument to a buffer or image. In DPC++ before 2026.2.
/// @param hKernel The kernel.
/// @param argIndex The argument's position, from 0.
/// @param pProperties (optional) Further options.
/// @param hArgValue (optional) The memory object; null gives the kernel a null pointer.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_KERNEL_ARGUMENT_INDEX.
UR_APIEXPORT ur_result_t UR_APICALL urKernelSetArgMemObj(
    ur_kernel_handle_t hKernel,
    uint32_t argIndex,
    const ur_kernel_arg_mem_obj_properties_t* pProperties,
    ur_mem_handle_t hArgValue);

/// Sets specialization constants for one kernel, after its program is built.
/// @param hKernel The kernel.
/// @param count The length of pSpecConstants.
/// @param pSpecConstants The constants and their values.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_SIZE, INVALID_VALUE,
///   INVALID_SPEC_ID.
UR_APIEXPORT ur_result_t UR_APICALL urKernelSetSpecializationConstants(
    ur_kernel_handle_t hKernel,
    uint32_t count,
    const ur_specialization_constant_info_t* pSpecConstants);

/// Gives the driver's object for a kernel. The caller does not own it.
/// @param hKernel The kernel.
/// @param phNativeKernel (out) Receives the driver's handle.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urKernelGetNativeHandle(
    ur_kernel_handle_t hKernel,
    ur_native_handle_t* phNativeKernel);

/// Wraps a kernel that the driver made.
/// @param hNativeKernel The driver's handle.
/// @param hContext The context.
/// @param hProgram (optional) Its program, which some backends cannot find for themselves.
/// @param pProperties (optional) Further options.
/// @param phKernel (out) Receives the kernel.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urKernelCreateWithNativeHandle(
    ur_native_handle_t hNativeKernel,
    ur_context_handle_t hContext,
    ur_program_handle_t hProgram,
    const ur_kernel_native_properties_t* pProperties,
    ur_kernel_handle_t* phKernel);

/// Proposes a local size for a launch on a queue's device.
/// @param hKernel The kernel.
/// @param hQueue The queue.
/// @param numWorkDim The number of dimensions: 1, 2 or 3.
/// @param pGlobalWorkOffset The first global ID in each dimension.
/// @param pGlobalWorkSize The number of work-items in each dimension.
/// @param pSuggestedLocalWorkSize (out) Receives one size for each dimension.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urKernelGetSuggestedLocalWorkSize(
    ur_kernel_handle_t hKernel,
    ur_queue_handle_t hQueue,
    uint32_t numWorkDim,
    const size_t* pGlobalWorkOffset,
    const size_t* pGlobalWorkSize,
    size_t* pSuggestedLocalWorkSize);

/// Gives the most work-groups that a cooperative launch can have: those that fit on the device at
/// once.
/// @param hKernel The kernel.
/// @param hDevice The device.
/// @param workDim The number of dimensions: 1, 2 or 3.
/// @param pLocalWorkSize The work-group size in each dimension.
/// @param dynamicSharedMemorySize The local memory that each group will get at launch.
/// @param pGroupCountRet (out) Receives the number.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_WORK_DIMENSION,
///   INVALID_KERNEL.
UR_APIEXPORT ur_result_t UR_APICALL urKernelSuggestMaxCooperativeGroupCount(
    ur_kernel_handle_t hKernel,
    ur_device_handle_t hDevice,
    uint32_t workDim,
    const size_t* pLocalWorkSize,
    size_t dynamicSharedMemorySize,
    uint32_t* pGroupCountRet);

// ---- Queues -------------------------------------------------------------------------------------

/// Queries for urQueueGetInfo.
typedef enum ur_queue_info_t {
  /// [ur_context_handle_t]
  UR_QUEUE_INFO_CONTEXT = 0,
  /// [ur_device_handle_t]
  UR_QUEUE_INFO_DEVICE = 1,
  /// [ur_queue_handle_t] The device's default on-device queue.
  UR_QUEUE_INFO_DEVICE_DEFAULT = 2,
  /// [ur_queue_flags_t]
  UR_QUEUE_INFO_FLAGS = 3,
  /// [uint32_t]
  UR_QUEUE_INFO_REFERENCE_COUNT = 4,
  /// [uint32_t] The capacity of an on-device queue.
  UR_QUEUE_INFO_SIZE = 5,
  /// [ur_bool_t] Whether everything enqueued has completed.
  UR_QUEUE_INFO_EMPTY = 6,
  UR_QUEUE_INFO_FORCE_UINT32 = 0x7fffffff
} ur_queue_info_t;

/// Options for a queue.
typedef enum ur_queue_flag_t {
  /// Only events and barriers order the commands.
  UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE = UR_BIT(0),
  /// Events carry timestamps.
  UR_QUEUE_FLAG_PROFILING_ENABLE = UR_BIT(1),
  /// Kernels, not the host, enqueue to it.
  UR_QUEUE_FLAG_ON_DEVICE = UR_BIT(2),
  /// With ON_DEVICE: it becomes the device's default.
  UR_QUEUE_FLAG_ON_DEVICE_DEFAULT = UR_BIT(3),
  /// A hint that the client does not use this queue's events.
  UR_QUEUE_FLAG_DISCARD_EVENTS = UR_BIT(4),
  UR_QUEUE_FLAG_PRIORITY_LOW = UR_BIT(5),
  UR_QUEUE_FLAG_PRIORITY_HIGH = UR_BIT(6),
  /// A hint to gather commands before sending them.
  UR_QUEUE_FLAG_SUBMISSION_BATCHED = UR_BIT(7),
  /// A hint to send each command at once.
  UR_QUEUE_FLAG_SUBMISSION_IMMEDIATE = UR_BIT(8),
  /// On CUDA and HIP: it is the default stream.
  UR_QUEUE_FLAG_USE_DEFAULT_STREAM = UR_BIT(9),
  /// On CUDA and HIP: it is ordered with the default stream.
  UR_QUEUE_FLAG_SYNC_WITH_DEFAULT_STREAM = UR_BIT(10),
  /// A hint to sleep, not spin, when waiting for its events.
  UR_QUEUE_FLAG_LOW_POWER_EVENTS_SUPPORT_EXP = UR_BIT(11),
  UR_QUEUE_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_queue_flag_t;
/// Any combination of ur_queue_flag_t.
typedef uint32_t ur_queue_flags_t;
/// The bits that must be clear.
#define UR_QUEUE_FLAGS_MASK 0xfffff000

/// Options for urQueueCreate.
typedef struct ur_queue_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// Options, as a set of bits.
  ur_queue_flags_t flags;
} ur_queue_properties_t;

/// In the chain of ur_queue_properties_t: picks a hardware queue.
typedef struct ur_queue_index_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// Below UR_DEVICE_INFO_MAX_COMPUTE_QUEUE_INDICES.
  uint32_t computeIndex;
} ur_queue_index_properties_t;

/// Extra data that goes with a driver's queue handle.
typedef struct ur_queue_native_desc_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (optional) The next struct in a chain of extensions.
  const void* pNext;
  /// (optional) Its meaning depends on the backend.
  void* pNativeData;
} ur_queue_native_desc_t;

/// Options for urQueueCreateWithNativeHandle.
typedef struct ur_queue_native_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// Whether releasing the new object also releases the driver's.
  bool isNativeHandleOwned;
} ur_queue_native_properties_t;

/// Asks about a queue.
/// @param hQueue The queue.
/// @param propName The query. Its description gives the type of the answer in brackets.
/// @param propSize The room at pPropValue.
/// @param pPropValue (out, optional) Receives the answer.
/// @param pPropSizeRet (out, optional) Receives the size of the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION, INVALID_SIZE, INVALID_NULL_POINTER,
///   UNSUPPORTED_ENUMERATION, INVALID_QUEUE.
UR_APIEXPORT ur_result_t UR_APICALL urQueueGetInfo(
    ur_queue_handle_t hQueue,
    ur_queue_info_t propName,
    size_t propSize,
    void* pPropValue,
    size_t* pPropSizeRet);

/// Creates a queue. It runs commands in order unless its flags say otherwise.
/// @param hContext The context.
/// @param hDevice The device.
/// @param pProperties (optional) Further options.
/// @param phQueue (out) Receives the queue.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_NULL_POINTER,
///   INVALID_QUEUE_PROPERTIES, INVALID_CONTEXT, INVALID_DEVICE.
UR_APIEXPORT ur_result_t UR_APICALL urQueueCreate(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    const ur_queue_properties_t* pProperties,
    ur_queue_handle_t* phQueue);

/// Adds a reference to a queue.
/// @param hQueue The queue.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_QUEUE.
UR_APIEXPORT ur_result_t UR_APICALL urQueueRetain(ur_queue_handle_t hQueue);

/// Drops a reference to a queue. Its commands still complete.
/// @param hQueue The queue.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_QUEUE.
UR_APIEXPORT ur_result_t UR_APICALL urQueueRelease(ur_queue_handle_t hQueue);

/// Gives the driver's object for a queue. The caller does not own it.
/// @param hQueue The queue.
/// @param pDesc (optional) Room for backend-specific details.
/// @param phNativeQueue (out) Receives the driver's handle.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urQueueGetNativeHandle(
    ur_queue_handle_t hQueue,
    ur_queue_native_desc_t* pDesc,
    ur_native_handle_t* phNativeQueue);

/// Wraps a queue that the driver made.
/// @param hNativeQueue The driver's handle.
/// @param hContext The context.
/// @param hDevice (optional) The device.
/// @param pProperties (optional) Further options.
/// @param phQueue (out) Receives the queue.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urQueueCreateWithNativeHandle(
    ur_native_handle_t hNativeQueue,
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    const ur_queue_native_properties_t* pProperties,
    ur_queue_handle_t* phQueue);

/// Waits until everything enqueued so far has completed.
/// @param hQueue The queue.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_QUEUE.
UR_APIEXPORT ur_result_t UR_APICALL urQueueFinish(ur_queue_handle_t hQueue);

/// Makes sure that everything enqueued so far will run, without waiting for it.
/// @param hQueue The queue.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_QUEUE.
UR_APIEXPORT ur_result_t UR_APICALL urQueueFlush(ur_queue_handle_t hQueue);

// ---- Events -------------------------------------------------------------------------------------

/// The kind of command behind an event. Each is named after the call that enqueues it.
typedef enum ur_command_t {
  UR_COMMAND_KERNEL_LAUNCH = 0,
  UR_COMMAND_EVENTS_WAIT = 1,
  UR_COMMAND_EVENTS_WAIT_WITH_BARRIER = 2,
  UR_COMMAND_MEM_BUFFER_READ = 3,
  UR_COMMAND_MEM_BUFFER_WRITE = 4,
  UR_COMMAND_MEM_BUFFER_READ_RECT = 5,
  UR_COMMAND_MEM_BUFFER_WRITE_RECT = 6,
  UR_COMMAND_MEM_BUFFER_COPY = 7,
  UR_COMMAND_MEM_BUFFER_COPY_RECT = 8,
  UR_COMMAND_MEM_BUFFER_FILL = 9,
  UR_COMMAND_MEM_IMAGE_READ = 10,
  UR_COMMAND_MEM_IMAGE_WRITE = 11,
  UR_COMMAND_MEM_IMAGE_COPY = 12,
  UR_COMMAND_MEM_BUFFER_MAP = 14,
  UR_COMMAND_MEM_UNMAP = 16,
  UR_COMMAND_USM_FILL = 17,
  UR_COMMAND_USM_MEMCPY = 18,
  UR_COMMAND_USM_PREFETCH = 19,
  UR_COMMAND_USM_ADVISE = 20,
  UR_COMMAND_USM_FILL_2D = 21,
  UR_COMMAND_USM_MEMCPY_2D = 22,
  UR_COMMAND_DEVICE_GLOBAL_VARIABLE_WRITE = 23,
  UR_COMMAND_DEVICE_GLOBAL_VARIABLE_READ = 24,
  UR_COMMAND_READ_HOST_PIPE = 25,
  UR_COMMAND_WRITE_HOST_PIPE = 26,
  UR_COMMAND_ENQUEUE_COMMAND_BUFFER_EXP = 0x1000,
  UR_COMMAND_EXTERNAL_SEMAPHORE_WAIT_EXP = 0x2000,
  UR_COMMAND_EXTERNAL_SEMAPHORE_SIGNAL_EXP = 0x2001,
  UR_COMMAND_TIMESTAMP_RECORDING_EXP = 0x2002,
  UR_COMMAND_ENQUEUE_NATIVE_EXP = 0x2004,
  UR_COMMAND_ENQUEUE_USM_DEVICE_ALLOC_EXP = 0x2050,
  UR_COMMAND_ENQUEUE_USM_SHARED_ALLOC_EXP = 0x2051,
  UR_COMMAND_ENQUEUE_USM_HOST_ALLOC_EXP = 0x2052,
  UR_COMMAND_ENQUEUE_USM_FREE_EXP = 0x2053,
  /// In DPC++ from 2026.0.
  UR_COMMAND_ENQUEUE_GRAPH_EXP = 0x2100,
  /// In DPC++ from 2026.0.
  UR_COMMAND_HOST_TASK_EXP = 0x2200,
  UR_COMMAND_FORCE_UINT32 = 0x7fffffff
} ur_command_t;

/// How far a command has got. It goes from QUEUED down to COMPLETE.
typedef enum ur_event_status_t {
  UR_EVENT_STATUS_COMPLETE = 0,
  UR_EVENT_STATUS_RUNNING = 1,
  /// Sent to the device.
  UR_EVENT_STATUS_SUBMITTED = 2,
  /// Still on the host.
  UR_EVENT_STATUS_QUEUED = 3,
  /// It ended in failure.
  UR_EVENT_STATUS_ERROR = 4,
  UR_EVENT_STATUS_FORCE_UINT32 = 0x7fffffff
} ur_event_status_t;

/// Queries for urEventGetInfo.
typedef enum ur_event_info_t {
  /// [ur_queue_handle_t]
  UR_EVENT_INFO_COMMAND_QUEUE = 0,
  /// [ur_context_handle_t]
  UR_EVENT_INFO_CONTEXT = 1,
  /// [ur_command_t]
  UR_EVENT_INFO_COMMAND_TYPE = 2,
  /// [ur_event_status_t]
  UR_EVENT_INFO_COMMAND_EXECUTION_STATUS = 3,
  /// [uint32_t]
  UR_EVENT_INFO_REFERENCE_COUNT = 4,
  UR_EVENT_INFO_FORCE_UINT32 = 0x7fffffff
} ur_event_info_t;

/// Moments in a command's life, in nanoseconds on the device's clock.
typedef enum ur_profiling_info_t {
  /// [uint64_t]
  UR_PROFILING_INFO_COMMAND_QUEUED = 0,
  /// [uint64_t] When it was sent to the device.
  UR_PROFILING_INFO_COMMAND_SUBMIT = 1,
  /// [uint64_t]
  UR_PROFILING_INFO_COMMAND_START = 2,
  /// [uint64_t]
  UR_PROFILING_INFO_COMMAND_END = 3,
  /// [uint64_t] When it and any work that it launched had ended.
  UR_PROFILING_INFO_COMMAND_COMPLETE = 4,
  UR_PROFILING_INFO_FORCE_UINT32 = 0x7fffffff
} ur_profiling_info_t;

/// The states at which an event callback can run. They mirror ur_event_status_t.
typedef enum ur_execution_info_t {
  UR_EXECUTION_INFO_COMPLETE = 0,
  UR_EXECUTION_INFO_RUNNING = 1,
  UR_EXECUTION_INFO_SUBMITTED = 2,
  UR_EXECUTION_INFO_QUEUED = 3,
  UR_EXECUTION_INFO_FORCE_UINT32 = 0x7fffffff
} ur_execution_info_t;

/// Options for a reusable event. The two cannot be combined. In DPC++ from 2026.2.
typedef enum ur_exp_event_flag_t {
  /// It carries timestamps, even on a queue without profiling.
  UR_EXP_EVENT_FLAG_ENABLE_PROFILING = UR_BIT(0),
  /// Lets urIPCGetEventHandleExp share it with other processes.
  UR_EXP_EVENT_FLAG_IPC_EXP = UR_BIT(1),
  UR_EXP_EVENT_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_exp_event_flag_t;
/// Any combination of ur_exp_event_flag_t.
typedef uint32_t ur_exp_event_flags_t;
/// The bits that must be clear.
#define UR_EXP_EVENT_FLAGS_MASK 0xfffffffc

/// Options for urEventCreateWithNativeHandle.
typedef struct ur_event_native_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// Whether releasing the new object also releases the driver's.
  bool isNativeHandleOwned;
} ur_event_native_properties_t;

/// Describes a reusable event. In DPC++ from 2026.2.
typedef struct ur_exp_event_desc_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (optional) The next struct in a chain of extensions.
  const void* pNext;
  /// Options, as a set of bits.
  ur_exp_event_flags_t flags;
} ur_exp_event_desc_t;

/// Runs when a command reaches a state, possibly on a driver's thread. It must not block.
/// @param hEvent The event.
/// @param execStatus The state reached.
/// @param pUserData (optional) Handed to the callback unchanged.
typedef void (*ur_event_callback_t)(
    ur_event_handle_t hEvent,
    ur_execution_info_t execStatus,
    void* pUserData);

/// Asks about an event.
/// @param hEvent The event.
/// @param propName The query. Its description gives the type of the answer in brackets.
/// @param propSize The room at pPropValue.
/// @param pPropValue (out, optional) Receives the answer.
/// @param pPropSizeRet (out, optional) Receives the size of the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION, INVALID_SIZE, INVALID_NULL_POINTER,
///   UNSUPPORTED_ENUMERATION, INVALID_EVENT.
UR_APIEXPORT ur_result_t UR_APICALL urEventGetInfo(
    ur_event_handle_t hEvent,
    ur_event_info_t propName,
    size_t propSize,
    void* pPropValue,
    size_t* pPropSizeRet);

/// Gives a timestamp of a command whose queue has profiling enabled.
/// @param hEvent The event.
/// @param propName The query. Its description gives the type of the answer in brackets.
/// @param propSize The room at pPropValue.
/// @param pPropValue (out, optional) Receives the answer.
/// @param pPropSizeRet (out, optional) Receives the size of the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION, INVALID_VALUE,
///   PROFILING_INFO_NOT_AVAILABLE, INVALID_EVENT, UNSUPPORTED_ENUMERATION.
UR_APIEXPORT ur_result_t UR_APICALL urEventGetProfilingInfo(
    ur_event_handle_t hEvent,
    ur_profiling_info_t propName,
    size_t propSize,
    void* pPropValue,
    size_t* pPropSizeRet);

/// Waits until some commands have completed.
/// @param numEvents The length of phEventWaitList.
/// @param phEventWaitList [numEvents] Their events, all from one adapter.
/// @return Errors: INVALID_NULL_POINTER, INVALID_VALUE, INVALID_EVENT_WAIT_LIST,
///   IN_EVENT_LIST_EXEC_STATUS, INVALID_EVENT, INVALID_CONTEXT.
UR_APIEXPORT ur_result_t UR_APICALL urEventWait(
    uint32_t numEvents,
    const ur_event_handle_t* phEventWaitList);

/// Adds a reference to an event.
/// @param hEvent The event.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_EVENT.
UR_APIEXPORT ur_result_t UR_APICALL urEventRetain(ur_event_handle_t hEvent);

/// Drops a reference to an event. Its command is unaffected.
/// @param hEvent The event.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_EVENT.
UR_APIEXPORT ur_result_t UR_APICALL urEventRelease(ur_event_handle_t hEvent);

/// Gives the driver's object for an event. The caller does not own it.
/// @param hEvent The event.
/// @param phNativeEvent (out) Receives the driver's handle.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urEventGetNativeHandle(
    ur_event_handle_t hEvent,
    ur_native_handle_t* phNativeEvent);

/// Wraps an event that the driver made.
/// @param hNativeEvent The driver's handle.
/// @param hContext The context.
/// @param pProperties (optional) Further options.
/// @param phEvent (out) Receives the event.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urEventCreateWithNativeHandle(
    ur_native_handle_t hNativeEvent,
    ur_context_handle_t hContext,
    const ur_event_native_properties_t* pProperties,
    ur_event_handle_t* phEvent);

/// Adds a callback that runs once, when the command has reached a state: within this call if it
/// already has, and at the latest before a wait for the event or its queue returns.
/// @param hEvent The event.
/// @param execStatus SUBMITTED, RUNNING or COMPLETE.
/// @param pfnNotify The callback.
/// @param pUserData (inout, optional) Handed to the callback unchanged.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_ENUMERATION,
///   UNSUPPORTED_ENUMERATION.
UR_APIEXPORT ur_result_t UR_APICALL urEventSetCallback(
    ur_event_handle_t hEvent,
    ur_execution_info_t execStatus,
    ur_event_callback_t pfnNotify,
    void* pUserData);

/// Creates a reusable event. It stands for the latest urEnqueueEventsWaitWithBarrierExt2 that was
/// given it, and is complete until the first. In DPC++ from 2026.2.
/// @param hContext The context.
/// @param hDevice The device.
/// @param pEventDesc Its options.
/// @param phEvent (out) Receives the event.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_CONTEXT,
///   INVALID_DEVICE, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urEventCreateExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    const ur_exp_event_desc_t* pEventDesc,
    ur_event_handle_t* phEvent);

// ---- Enqueueing kernels and ordering ------------------------------------------------------------

/// Kinds of launch property. In DPC++ before 2026.0.
typedef enum ur_kernel_launch_property_id_t {
  /// An entry with no effect.
  UR_KERNEL_LAUNCH_PROPERTY_ID_IGNORE = 0,
  /// All work-groups run at once, so they may wait for each other.
  UR_KERNEL_LAUNCH_PROPERTY_ID_COOPERATIVE = 1,
  /// Work-groups are scheduled together in clusters.
  UR_KERNEL_LAUNCH_PROPERTY_ID_CLUSTER_DIMENSION = 2,
  /// Each work-group gets local memory that no argument names.
  UR_KERNEL_LAUNCH_PROPERTY_ID_WORK_GROUP_MEMORY = 3,
  /// The kernel may start before the one ahead of it has ended.
  UR_KERNEL_LAUNCH_PROPERTY_ID_OPPORTUNISTIC_QUEUE_SERIALIZE = 4,
  UR_KERNEL_LAUNCH_PROPERTY_ID_FORCE_UINT32 = 0x7fffffff
} ur_kernel_launch_property_id_t;

/// Options for urEnqueueEventsWaitWithBarrierExt.
typedef enum ur_exp_enqueue_ext_flag_t {
  /// A hint to sleep, not spin, when waiting for the event.
  UR_EXP_ENQUEUE_EXT_FLAG_LOW_POWER_EVENTS_SUPPORT = UR_BIT(11),
  UR_EXP_ENQUEUE_EXT_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_exp_enqueue_ext_flag_t;
/// Any combination of ur_exp_enqueue_ext_flag_t.
typedef uint32_t ur_exp_enqueue_ext_flags_t;
/// The bits that must be clear.
#define UR_EXP_ENQUEUE_EXT_FLAGS_MASK 0xfffff7ff

/// Options for an enqueued native command. There are none yet.
typedef enum ur_exp_enqueue_native_command_flag_t {
  /// Reserved.
  UR_EXP_ENQUEUE_NATIVE_COMMAND_FLAG_TBD = UR_BIT(0),
  UR_EXP_ENQUEUE_NATIVE_COMMAND_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_exp_enqueue_native_command_flag_t;
/// Any combination of ur_exp_enqueue_native_command_flag_t.
typedef uint32_t ur_exp_enqueue_native_command_flags_t;
/// The bits that must be clear.
#define UR_EXP_ENQUEUE_NATIVE_COMMAND_FLAGS_MASK 0xfffffffe

/// Options for a host task. There are none yet. In DPC++ from 2026.0.
typedef enum ur_exp_host_task_flag_t {
  /// Reserved.
  UR_EXP_HOST_TASK_FLAG_TBD = UR_BIT(0),
  UR_EXP_HOST_TASK_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_exp_host_task_flag_t;
/// Any combination of ur_exp_host_task_flag_t.
typedef uint32_t ur_exp_host_task_flags_t;
/// The bits that must be clear.
#define UR_EXP_HOST_TASK_FLAGS_MASK 0xfffffffe

/// The value of a launch property. In DPC++ before 2026.0.
typedef union ur_kernel_launch_property_value_t {
  /// The cluster's extent in groups, in SYCL's order: the launch's last dimension comes first.
  uint32_t clusterDim[3];
  /// Anything but 0 turns it on.
  int cooperative;
  /// The amount of local memory.
  size_t workgroup_mem_size;
  /// Anything but 0 turns it on.
  int opportunistic_queue_serialize;
} ur_kernel_launch_property_value_t;

/// One option for a launch. In DPC++ before 2026.0.
typedef struct ur_kernel_launch_property_t {
  /// Which option.
  ur_kernel_launch_property_id_t id;
  /// The member that id selects.
  ur_kernel_launch_property_value_t value;
} ur_kernel_launch_property_t;

/// Carries the options of urEnqueueEventsWaitWithBarrierExt.
typedef struct ur_exp_enqueue_ext_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// Options, as a set of bits.
  ur_exp_enqueue_ext_flags_t flags;
} ur_exp_enqueue_ext_properties_t;

/// Options for urEnqueueNativeCommandExp.
typedef struct ur_exp_enqueue_native_command_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// Options, as a set of bits.
  ur_exp_enqueue_native_command_flags_t flags;
} ur_exp_enqueue_native_command_properties_t;

/// Options for urEnqueueHostTaskExp. In DPC++ from 2026.0.
typedef struct ur_exp_host_task_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// Options, as a set of bits.
  ur_exp_host_task_flags_t flags;
} ur_exp_host_task_properties_t;

/// Enqueues work through the driver's own API, on the queue's native handle.
/// @param hQueue The queue.
/// @param pUserData (optional) Handed to the callback unchanged.
typedef void (*ur_exp_enqueue_native_command_function_t)(
    ur_queue_handle_t hQueue,
    void* pUserData);

/// The work of a host task. It runs on another thread, and may not call this API. In DPC++ from
/// 2026.0.
/// @param pUserData (optional) Handed to the callback unchanged.
typedef void (*ur_exp_host_task_function_t)(void* pUserData);

/// Enqueues a kernel with the arguments that it has now. In DPC++ before 2026.0.
/// @param hQueue The queue.
/// @param hKernel The kernel.
/// @param workDim The number of dimensions: 1, 2 or 3.
/// @param pGlobalWorkOffset (optional) The first global ID in each dimension.
/// @param pGlobalWorkSize The number of work-items in each dimension.
/// @param pLocalWorkSize (optional) The work-group size in each dimension, or null to let the
///   runtime choose.
/// @param numPropsInLaunchPropList The length of launchPropList.
/// @param launchPropList [numPropsInLaunchPropList] (optional) Options for this launch.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_EVENT_WAIT_LIST,
///   INVALID_QUEUE, INVALID_KERNEL, INVALID_EVENT, IN_EVENT_LIST_EXEC_STATUS,
///   INVALID_WORK_DIMENSION, INVALID_WORK_GROUP_SIZE, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueKernelLaunch(
    ur_queue_handle_t hQueue,
    ur_kernel_handle_t hKernel,
    uint32_t workDim,
    const size_t* pGlobalWorkOffset,
    const size_t* pGlobalWorkSize,
    const size_t* pLocalWorkSize,
    uint32_t numPropsInLaunchPropList,
    const ur_kernel_launch_property_t* launchPropList,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Enqueues a marker that completes after the listed events or, with none, after every earlier
/// command of the queue.
/// @param hQueue The queue.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_EVENT_WAIT_LIST, INVALID_QUEUE, INVALID_EVENT,
///   IN_EVENT_LIST_EXEC_STATUS, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueEventsWait(
    ur_queue_handle_t hQueue,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Like urEnqueueEventsWait, and later commands of the queue also wait for it.
/// @param hQueue The queue.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_EVENT_WAIT_LIST, INVALID_QUEUE, INVALID_EVENT,
///   IN_EVENT_LIST_EXEC_STATUS, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueEventsWaitWithBarrier(
    ur_queue_handle_t hQueue,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Enqueues a marker whose event carries timestamps, even on a queue without profiling.
/// @param hQueue The queue.
/// @param blocking Whether the call waits for the command to complete.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (inout) Receives an event that completes when this command does.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_EVENT_WAIT_LIST.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueTimestampRecordingExp(
    ur_queue_handle_t hQueue,
    bool blocking,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Like urEnqueueEventsWaitWithBarrier, with options. In DPC++ before 2026.2.
/// @param hQueue The queue.
/// @param pProperties (optional) Further options.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_EVENT_WAIT_LIST,
///   INVALID_QUEUE, INVALID_EVENT, IN_EVENT_LIST_EXEC_STATUS, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueEventsWaitWithBarrierExt(
    ur_queue_handle_t hQueue,
    const ur_exp_enqueue_ext_properties_t* pProperties,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Enqueues work that a callback submits through the driver's own API, ordered like any other
/// command. The callback runs during this call.
/// @param hQueue The queue.
/// @param pfnNativeEnqueue The callback.
/// @param data (optional) Handed to the callback unchanged.
/// @param numMemsInMemList The length of phMemList.
/// @param phMemList [numMemsInMemList] (optional) Memory objects that the work uses, to be made
///   present on the device first.
/// @param pProperties (optional) Further options.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_NULL_POINTER,
///   INVALID_EVENT_WAIT_LIST.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueNativeCommandExp(
    ur_queue_handle_t hQueue,
    ur_exp_enqueue_native_command_function_t pfnNativeEnqueue,
    void* data,
    uint32_t numMemsInMemList,
    const ur_mem_handle_t* phMemList,
    const ur_exp_enqueue_native_command_properties_t* pProperties,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Enqueues a call of a host function, ordered like any other command. In DPC++ from 2026.0.
/// @param hQueue The queue.
/// @param pfnHostTask The function.
/// @param data (optional) Handed to the function unchanged.
/// @param pProperties (optional) Further options.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_NULL_POINTER,
///   INVALID_EVENT_WAIT_LIST.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueHostTaskExp(
    ur_queue_handle_t hQueue,
    ur_exp_host_task_function_t pfnHostTask,
    void* data,
    const ur_exp_host_task_properties_t* pProperties,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Like urEnqueueEventsWaitWithBarrierExt, and can signal an event from urEventCreateExp. In DPC++
/// from 2026.2, as urEnqueueEventsWaitWithBarrierExt.
/// @param hQueue The queue.
/// @param pProperties (optional) Further options.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (inout, optional) Holds the reusable event to signal. If it holds anything else,
///   it receives a new event.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_EVENT_WAIT_LIST,
///   INVALID_QUEUE, INVALID_EVENT, IN_EVENT_LIST_EXEC_STATUS, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueEventsWaitWithBarrierExt2(
    ur_queue_handle_t hQueue,
    const ur_exp_enqueue_ext_properties_t* pProperties,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

// ---- Enqueueing memory commands -----------------------------------------------------------------

/// What the host will do with a mapping.
typedef enum ur_map_flag_t {
  UR_MAP_FLAG_READ = UR_BIT(0),
  UR_MAP_FLAG_WRITE = UR_BIT(1),
  /// Overwrite all of it, so that the old contents need not be fetched.
  UR_MAP_FLAG_WRITE_INVALIDATE_REGION = UR_BIT(2),
  UR_MAP_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_map_flag_t;
/// Any combination of ur_map_flag_t.
typedef uint32_t ur_map_flags_t;
/// The bits that must be clear.
#define UR_MAP_FLAGS_MASK 0xfffffff8

/// Options for a prefetch.
typedef enum ur_usm_migration_flag_t {
  /// Move the memory to the device. In DPC++ before 2026.0.
  UR_USM_MIGRATION_FLAG_DEFAULT = UR_BIT(0),
  /// The same. In DPC++ from 2026.0.
  UR_USM_MIGRATION_FLAG_HOST_TO_DEVICE = UR_BIT(0),
  /// Move the memory to the host. In DPC++ from 2026.0.
  UR_USM_MIGRATION_FLAG_DEVICE_TO_HOST = UR_BIT(1),
  UR_USM_MIGRATION_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_usm_migration_flag_t;
/// Any combination of ur_usm_migration_flag_t.
typedef uint32_t ur_usm_migration_flags_t;
/// The bits that must be clear.
#define UR_USM_MIGRATION_FLAGS_MASK 0xfffffffc

/// Enqueues a copy from a buffer to host memory.
/// @param hQueue The queue.
/// @param hBuffer The buffer.
/// @param blockingRead Whether the call waits until the data has arrived.
/// @param offset Where the range starts within the buffer.
/// @param size The number of bytes.
/// @param pDst Where the data goes.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_EVENT_WAIT_LIST,
///   INVALID_QUEUE, INVALID_EVENT, IN_EVENT_LIST_EXEC_STATUS, INVALID_MEM_OBJECT, INVALID_SIZE.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueMemBufferRead(
    ur_queue_handle_t hQueue,
    ur_mem_handle_t hBuffer,
    bool blockingRead,
    size_t offset,
    size_t size,
    void* pDst,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Enqueues a copy from host memory to a buffer.
/// @param hQueue The queue.
/// @param hBuffer The buffer.
/// @param blockingWrite Whether the call waits until the source may be reused.
/// @param offset Where the range starts within the buffer.
/// @param size The number of bytes.
/// @param pSrc Where the data comes from.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_EVENT_WAIT_LIST,
///   INVALID_QUEUE, INVALID_EVENT, IN_EVENT_LIST_EXEC_STATUS, INVALID_MEM_OBJECT, INVALID_SIZE.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueMemBufferWrite(
    ur_queue_handle_t hQueue,
    ur_mem_handle_t hBuffer,
    bool blockingWrite,
    size_t offset,
    size_t size,
    const void* pSrc,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Enqueues a copy of a box from a buffer to host memory.
/// @param hQueue The queue.
/// @param hBuffer The buffer.
/// @param blockingRead Whether the call waits until the data has arrived.
/// @param bufferOrigin The corner within the buffer: a byte, a row and a slice.
/// @param hostOrigin The corner within the host memory.
/// @param region The extent: bytes in a row, rows, and slices.
/// @param bufferRowPitch The distance between the buffer's rows; 0 means region.width.
/// @param bufferSlicePitch The distance between the buffer's slices; 0 means region.height rows.
/// @param hostRowPitch The distance between the host's rows; 0 means region.width.
/// @param hostSlicePitch The distance between the host's slices; 0 means region.height rows.
/// @param pDst Where the data goes.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_EVENT_WAIT_LIST,
///   INVALID_QUEUE, INVALID_EVENT, IN_EVENT_LIST_EXEC_STATUS, INVALID_MEM_OBJECT, INVALID_SIZE.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueMemBufferReadRect(
    ur_queue_handle_t hQueue,
    ur_mem_handle_t hBuffer,
    bool blockingRead,
    ur_rect_offset_t bufferOrigin,
    ur_rect_offset_t hostOrigin,
    ur_rect_region_t region,
    size_t bufferRowPitch,
    size_t bufferSlicePitch,
    size_t hostRowPitch,
    size_t hostSlicePitch,
    void* pDst,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Enqueues a copy of a box from host memory to a buffer.
/// @param hQueue The queue.
/// @param hBuffer The buffer.
/// @param blockingWrite Whether the call waits until the source may be reused.
/// @param bufferOrigin The corner within the buffer: a byte, a row and a slice.
/// @param hostOrigin The corner within the host memory.
/// @param region The extent: bytes in a row, rows, and slices.
/// @param bufferRowPitch The distance between the buffer's rows; 0 means region.width.
/// @param bufferSlicePitch The distance between the buffer's slices; 0 means region.height rows.
/// @param hostRowPitch The distance between the host's rows; 0 means region.width.
/// @param hostSlicePitch The distance between the host's slices; 0 means region.height rows.
/// @param pSrc Where the data comes from.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_EVENT_WAIT_LIST,
///   INVALID_QUEUE, INVALID_EVENT, IN_EVENT_LIST_EXEC_STATUS, INVALID_MEM_OBJECT, INVALID_SIZE.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueMemBufferWriteRect(
    ur_queue_handle_t hQueue,
    ur_mem_handle_t hBuffer,
    bool blockingWrite,
    ur_rect_offset_t bufferOrigin,
    ur_rect_offset_t hostOrigin,
    ur_rect_region_t region,
    size_t bufferRowPitch,
    size_t bufferSlicePitch,
    size_t hostRowPitch,
    size_t hostSlicePitch,
    void* pSrc,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Enqueues a copy between buffers.
/// @param hQueue The queue.
/// @param hBufferSrc The buffer to read.
/// @param hBufferDst The buffer to write.
/// @param srcOffset Where the range starts within the source.
/// @param dstOffset Where the range starts within the destination.
/// @param size The number of bytes.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_EVENT_WAIT_LIST, INVALID_QUEUE, INVALID_EVENT,
///   IN_EVENT_LIST_EXEC_STATUS, INVALID_MEM_OBJECT, INVALID_SIZE.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueMemBufferCopy(
    ur_queue_handle_t hQueue,
    ur_mem_handle_t hBufferSrc,
    ur_mem_handle_t hBufferDst,
    size_t srcOffset,
    size_t dstOffset,
    size_t size,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Enqueues a copy of a box between buffers.
/// @param hQueue The queue.
/// @param hBufferSrc The buffer to read.
/// @param hBufferDst The buffer to write.
/// @param srcOrigin The corner within the source.
/// @param dstOrigin The corner within the destination.
/// @param region The extent: bytes in a row, rows, and slices.
/// @param srcRowPitch The distance between the source's rows; 0 means region.width.
/// @param srcSlicePitch The distance between the source's slices; 0 means region.height rows.
/// @param dstRowPitch The distance between the destination's rows; 0 means region.width.
/// @param dstSlicePitch The distance between the destination's slices; 0 means region.height rows.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_EVENT_WAIT_LIST, INVALID_QUEUE, INVALID_EVENT,
///   IN_EVENT_LIST_EXEC_STATUS, INVALID_MEM_OBJECT, INVALID_SIZE.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueMemBufferCopyRect(
    ur_queue_handle_t hQueue,
    ur_mem_handle_t hBufferSrc,
    ur_mem_handle_t hBufferDst,
    ur_rect_offset_t srcOrigin,
    ur_rect_offset_t dstOrigin,
    ur_rect_region_t region,
    size_t srcRowPitch,
    size_t srcSlicePitch,
    size_t dstRowPitch,
    size_t dstSlicePitch,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Enqueues the filling of part of a buffer with a pattern.
/// @param hQueue The queue.
/// @param hBuffer The buffer.
/// @param pPattern The bytes to repeat. They are copied during the call.
/// @param patternSize A power of two that divides offset and size.
/// @param offset Where the range starts within the buffer.
/// @param size The number of bytes.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_EVENT_WAIT_LIST,
///   INVALID_QUEUE, INVALID_EVENT, IN_EVENT_LIST_EXEC_STATUS, INVALID_MEM_OBJECT, INVALID_SIZE.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueMemBufferFill(
    ur_queue_handle_t hQueue,
    ur_mem_handle_t hBuffer,
    const void* pPattern,
    size_t patternSize,
    size_t offset,
    size_t size,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Enqueues a copy from an image to host memory.
/// @param hQueue The queue.
/// @param hImage The image.
/// @param blockingRead Whether the call waits until the data has arrived.
/// @param origin The first pixel.
/// @param region The extent, in pixels.
/// @param rowPitch The distance between rows in host memory; 0 means packed.
/// @param slicePitch The distance between slices in host memory; 0 means packed.
/// @param pDst Where the data goes.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_EVENT_WAIT_LIST,
///   INVALID_QUEUE, INVALID_EVENT, IN_EVENT_LIST_EXEC_STATUS, INVALID_MEM_OBJECT, INVALID_SIZE.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueMemImageRead(
    ur_queue_handle_t hQueue,
    ur_mem_handle_t hImage,
    bool blockingRead,
    ur_rect_offset_t origin,
    ur_rect_region_t region,
    size_t rowPitch,
    size_t slicePitch,
    void* pDst,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Enqueues a copy from host memory to an image.
/// @param hQueue The queue.
/// @param hImage The image.
/// @param blockingWrite Whether the call waits until the source may be reused.
/// @param origin The first pixel.
/// @param region The extent, in pixels.
/// @param rowPitch The distance between rows in host memory; 0 means packed.
/// @param slicePitch The distance between slices in host memory; 0 means packed.
/// @param pSrc Where the data comes from.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_EVENT_WAIT_LIST,
///   INVALID_QUEUE, INVALID_EVENT, IN_EVENT_LIST_EXEC_STATUS, INVALID_MEM_OBJECT, INVALID_SIZE.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueMemImageWrite(
    ur_queue_handle_t hQueue,
    ur_mem_handle_t hImage,
    bool blockingWrite,
    ur_rect_offset_t origin,
    ur_rect_region_t region,
    size_t rowPitch,
    size_t slicePitch,
    void* pSrc,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Enqueues a copy between images of the same format.
/// @param hQueue The queue.
/// @param hImageSrc The image to read.
/// @param hImageDst The image to write.
/// @param srcOrigin The corner within the source.
/// @param dstOrigin The corner within the destination.
/// @param region The extent, in pixels.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_EVENT_WAIT_LIST, INVALID_QUEUE, INVALID_EVENT,
///   IN_EVENT_LIST_EXEC_STATUS, INVALID_MEM_OBJECT, INVALID_SIZE.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueMemImageCopy(
    ur_queue_handle_t hQueue,
    ur_mem_handle_t hImageSrc,
    ur_mem_handle_t hImageDst,
    ur_rect_offset_t srcOrigin,
    ur_rect_offset_t dstOrigin,
    ur_rect_region_t region,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Enqueues the mapping of part of a buffer into host memory.
/// @param hQueue The queue.
/// @param hBuffer The buffer.
/// @param blockingMap Whether the call waits until the mapping is usable.
/// @param mapFlags What the host will do with it.
/// @param offset Where the range starts within the buffer.
/// @param size The number of bytes.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @param ppRetMap (out) Receives the address, which is usable once the command completes.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_NULL_POINTER,
///   INVALID_EVENT_WAIT_LIST, INVALID_QUEUE, INVALID_EVENT, IN_EVENT_LIST_EXEC_STATUS,
///   INVALID_MEM_OBJECT, INVALID_SIZE.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueMemBufferMap(
    ur_queue_handle_t hQueue,
    ur_mem_handle_t hBuffer,
    bool blockingMap,
    ur_map_flags_t mapFlags,
    size_t offset,
    size_t size,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent,
    void** ppRetMap);

/// Enqueues the end of a mapping, after which devices see what the host wrote.
/// @param hQueue The queue.
/// @param hMem The buffer or image.
/// @param pMappedPtr The address that the mapping call gave.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_EVENT_WAIT_LIST,
///   INVALID_QUEUE, INVALID_EVENT, IN_EVENT_LIST_EXEC_STATUS, INVALID_MEM_OBJECT.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueMemUnmap(
    ur_queue_handle_t hQueue,
    ur_mem_handle_t hMem,
    void* pMappedPtr,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Enqueues the filling of USM with a pattern.
/// @param hQueue The queue.
/// @param pMem A USM address.
/// @param patternSize The size of the pattern, which divides the size to fill.
/// @param pPattern The bytes to repeat. They are copied during the call.
/// @param size The number of bytes.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_EVENT_WAIT_LIST,
///   INVALID_QUEUE, INVALID_EVENT, INVALID_SIZE, IN_EVENT_LIST_EXEC_STATUS, INVALID_MEM_OBJECT.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueUSMFill(
    ur_queue_handle_t hQueue,
    void* pMem,
    size_t patternSize,
    const void* pPattern,
    size_t size,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Enqueues a copy between addresses, each in USM or in ordinary host memory.
/// @param hQueue The queue.
/// @param blocking Whether the call waits for the command to complete.
/// @param pDst Where the data goes.
/// @param pSrc Where the data comes from.
/// @param size The number of bytes.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_EVENT_WAIT_LIST,
///   INVALID_QUEUE, INVALID_EVENT, INVALID_SIZE, IN_EVENT_LIST_EXEC_STATUS, INVALID_MEM_OBJECT.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueUSMMemcpy(
    ur_queue_handle_t hQueue,
    bool blocking,
    void* pDst,
    const void* pSrc,
    size_t size,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Enqueues a hint to move shared USM to the queue's device.
/// @param hQueue The queue.
/// @param pMem (optional) The start of the range. With null, the command only keeps its order.
/// @param size Its bytes, which are cut at the end of the allocation. It may be 0.
/// @param flags Options, as a set of bits.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_EVENT_WAIT_LIST,
///   INVALID_QUEUE, INVALID_EVENT, IN_EVENT_LIST_EXEC_STATUS, INVALID_MEM_OBJECT.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueUSMPrefetch(
    ur_queue_handle_t hQueue,
    const void* pMem,
    size_t size,
    ur_usm_migration_flags_t flags,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Enqueues a hint about how shared USM will be used.
/// @param hQueue The queue.
/// @param pMem (optional) The start of the range. With null, the command only keeps its order.
/// @param size Its bytes, which are cut at the end of the allocation. It may be 0.
/// @param advice The advice. Unknown bits are ignored.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_QUEUE, INVALID_EVENT, INVALID_MEM_OBJECT.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueUSMAdvise(
    ur_queue_handle_t hQueue,
    const void* pMem,
    size_t size,
    ur_usm_advice_flags_t advice,
    ur_event_handle_t* phEvent);

/// Enqueues the filling of a rectangle of USM with a pattern.
/// @param hQueue The queue.
/// @param pMem A USM address.
/// @param pitch The distance between rows.
/// @param patternSize A power of two that divides width times height.
/// @param pPattern The bytes to repeat. They are copied during the call.
/// @param width The number of bytes in a row.
/// @param height The number of rows.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_EVENT_WAIT_LIST,
///   INVALID_SIZE, IN_EVENT_LIST_EXEC_STATUS, INVALID_MEM_OBJECT.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueUSMFill2D(
    ur_queue_handle_t hQueue,
    void* pMem,
    size_t pitch,
    size_t patternSize,
    const void* pPattern,
    size_t width,
    size_t height,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Enqueues a copy of a rectangle between addresses.
/// @param hQueue The queue.
/// @param blocking Whether the call waits for the command to complete.
/// @param pDst Where the data goes.
/// @param dstPitch The distance between the destination's rows.
/// @param pSrc Where the data comes from.
/// @param srcPitch The distance between the source's rows.
/// @param width The number of bytes in a row.
/// @param height The number of rows.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_EVENT_WAIT_LIST,
///   INVALID_SIZE, IN_EVENT_LIST_EXEC_STATUS, INVALID_MEM_OBJECT.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueUSMMemcpy2D(
    ur_queue_handle_t hQueue,
    bool blocking,
    void* pDst,
    size_t dstPitch,
    const void* pSrc,
    size_t srcPitch,
    size_t width,
    size_t height,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Enqueues a copy from host memory to a program's global variable.
/// @param hQueue The queue.
/// @param hProgram The program.
/// @param name The variable's name.
/// @param blockingWrite Whether the call waits until the source may be reused.
/// @param count The number of bytes.
/// @param offset Where the range starts within the variable.
/// @param pSrc Where the data comes from.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_EVENT_WAIT_LIST,
///   IN_EVENT_LIST_EXEC_STATUS.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueDeviceGlobalVariableWrite(
    ur_queue_handle_t hQueue,
    ur_program_handle_t hProgram,
    const char* name,
    bool blockingWrite,
    size_t count,
    size_t offset,
    const void* pSrc,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Enqueues a copy from a program's global variable to host memory.
/// @param hQueue The queue.
/// @param hProgram The program.
/// @param name The variable's name.
/// @param blockingRead Whether the call waits until the data has arrived.
/// @param count The number of bytes.
/// @param offset Where the range starts within the variable.
/// @param pDst Where the data goes.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_EVENT_WAIT_LIST,
///   IN_EVENT_LIST_EXEC_STATUS.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueDeviceGlobalVariableRead(
    ur_queue_handle_t hQueue,
    ur_program_handle_t hProgram,
    const char* name,
    bool blockingRead,
    size_t count,
    size_t offset,
    void* pDst,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Enqueues a read from a pipe that an FPGA kernel writes.
/// @param hQueue The queue.
/// @param hProgram The program.
/// @param pipe_symbol The pipe's name in the program.
/// @param blocking Whether the call waits for the command to complete.
/// @param pDst Where the data goes.
/// @param size The number of bytes.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_EVENT_WAIT_LIST,
///   IN_EVENT_LIST_EXEC_STATUS.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueReadHostPipe(
    ur_queue_handle_t hQueue,
    ur_program_handle_t hProgram,
    const char* pipe_symbol,
    bool blocking,
    void* pDst,
    size_t size,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Enqueues a write to a pipe that an FPGA kernel reads.
/// @param hQueue The queue.
/// @param hProgram The program.
/// @param pipe_symbol The pipe's name in the program.
/// @param blocking Whether the call waits for the command to complete.
/// @param pSrc Where the data comes from.
/// @param size The number of bytes.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_EVENT_WAIT_LIST,
///   IN_EVENT_LIST_EXEC_STATUS.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueWriteHostPipe(
    ur_queue_handle_t hQueue,
    ur_program_handle_t hProgram,
    const char* pipe_symbol,
    bool blocking,
    void* pSrc,
    size_t size,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

// ---- Launches with their arguments --------------------------------------------------------------

/// Kinds of kernel argument. In DPC++ from 2026.0.
typedef enum ur_exp_kernel_arg_type_t {
  UR_EXP_KERNEL_ARG_TYPE_VALUE = 0,
  UR_EXP_KERNEL_ARG_TYPE_POINTER = 1,
  UR_EXP_KERNEL_ARG_TYPE_MEM_OBJ = 2,
  /// Local memory, of which each work-group gets its own. Only its size is given.
  UR_EXP_KERNEL_ARG_TYPE_LOCAL = 3,
  UR_EXP_KERNEL_ARG_TYPE_SAMPLER = 4,
  UR_EXP_KERNEL_ARG_TYPE_FORCE_UINT32 = 0x7fffffff
} ur_exp_kernel_arg_type_t;

/// Options for a launch. In DPC++ from 2026.0.
typedef enum ur_kernel_launch_flag_t {
  /// All work-groups run at once, so they may wait for each other.
  UR_KERNEL_LAUNCH_FLAG_COOPERATIVE = UR_BIT(0),
  /// The kernel may start before the one ahead of it has ended.
  UR_KERNEL_LAUNCH_FLAG_OPPORTUNISTIC_QUEUE_SERIALIZE = UR_BIT(1),
  UR_KERNEL_LAUNCH_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_kernel_launch_flag_t;
/// Any combination of ur_kernel_launch_flag_t.
typedef uint32_t ur_kernel_launch_flags_t;
/// The bits that must be clear.
#define UR_KERNEL_LAUNCH_FLAGS_MASK 0xfffffffc

/// A buffer or image as an argument. In DPC++ from 2026.0.
typedef struct ur_exp_kernel_arg_mem_obj_tuple_t {
  /// (optional) The buffer or image.
  ur_mem_handle_t hMem;
  /// Whether the kernel reads it, writes it, or both.
  ur_mem_flags_t flags;
} ur_exp_kernel_arg_mem_obj_tuple_t;

/// What a kernel argument holds. In DPC++ from 2026.0.
typedef union ur_exp_kernel_arg_value_t {
  /// The address of the bytes.
  const void* value;
  /// The USM address itself.
  const void* pointer;
  /// A buffer or image.
  ur_exp_kernel_arg_mem_obj_tuple_t memObjTuple;
  /// A sampler.
  ur_sampler_handle_t sampler;
} ur_exp_kernel_arg_value_t;

/// One argument of a launch. In DPC++ from 2026.0.
typedef struct ur_exp_kernel_arg_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// Its kind.
  ur_exp_kernel_arg_type_t type;
  /// Its position, from 0.
  uint32_t index;
  /// The bytes of a value, or of local memory.
  size_t size;
  /// The member that type selects.
  ur_exp_kernel_arg_value_t value;
} ur_exp_kernel_arg_properties_t;

/// Options for a launch. In DPC++ from 2026.0.
typedef struct ur_kernel_launch_ext_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// Options, as a set of bits.
  ur_kernel_launch_flags_t flags;
} ur_kernel_launch_ext_properties_t;

/// In the chain of a launch's options: work-groups are scheduled together in clusters. In DPC++
/// from 2026.0.
typedef struct ur_kernel_launch_cluster_property_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// The cluster's extent in groups, in SYCL's order: the launch's last dimension comes first.
  uint32_t clusterDim[3];
} ur_kernel_launch_cluster_property_t;

/// In the chain of a launch's options: local memory that no argument names. In DPC++ from 2026.0.
typedef struct ur_kernel_launch_workgroup_property_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// The amount for each work-group.
  size_t workgroup_mem_size;
} ur_kernel_launch_workgroup_property_t;

/// Enqueues a kernel with the given arguments. Any number of threads may launch one kernel in this
/// way at once. An argument that the list leaves out is the one set on the kernel, or else that of
/// its last such launch, unless that was a buffer. In DPC++ from 2026.0.
/// @param hQueue The queue.
/// @param hKernel The kernel.
/// @param workDim The number of dimensions: 1, 2 or 3.
/// @param pGlobalWorkOffset (optional) The first global ID in each dimension.
/// @param pGlobalWorkSize The number of work-items in each dimension.
/// @param pLocalWorkSize (optional) The work-group size in each dimension, or null to let the
///   runtime choose.
/// @param numArgs The length of pArgs.
/// @param pArgs [numArgs] (optional) The kernel's arguments, in any order. They are copied during
///   the call.
/// @param launchPropList (optional) Options for this launch. A cluster and work-group memory can
///   follow in its chain.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_NULL_POINTER,
///   INVALID_EVENT_WAIT_LIST, INVALID_QUEUE, INVALID_KERNEL, INVALID_EVENT,
///   IN_EVENT_LIST_EXEC_STATUS, INVALID_WORK_DIMENSION, INVALID_WORK_GROUP_SIZE, INVALID_VALUE,
///   INVALID_KERNEL_ARGS, INVALID_KERNEL_ARGUMENT_INDEX, INVALID_KERNEL_ARGUMENT_SIZE,
///   INVALID_MEM_OBJECT, INVALID_OPERATION.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueKernelLaunchWithArgsExp(
    ur_queue_handle_t hQueue,
    ur_kernel_handle_t hKernel,
    uint32_t workDim,
    const size_t* pGlobalWorkOffset,
    const size_t* pGlobalWorkSize,
    const size_t* pLocalWorkSize,
    uint32_t numArgs,
    const ur_exp_kernel_arg_properties_t* pArgs,
    const ur_kernel_launch_ext_properties_t* launchPropList,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Records a launch with the given arguments, which are as for urEnqueueKernelLaunchWithArgsExp. In
/// DPC++ from 2026.2.
/// @param hCommandBuffer The command buffer.
/// @param hKernel The kernel.
/// @param workDim The number of dimensions: 1, 2 or 3.
/// @param pGlobalWorkOffset (optional) The first global ID in each dimension.
/// @param pGlobalWorkSize The number of work-items in each dimension.
/// @param pLocalWorkSize (optional) The work-group size in each dimension, or null to let the
///   runtime choose.
/// @param numArgs The length of pArgs.
/// @param pArgs [numArgs] (optional) The kernel's arguments, in any order. They are copied during
///   the call.
/// @param numKernelAlternatives The length of phKernelAlternatives.
/// @param phKernelAlternatives [numKernelAlternatives] (optional) Other kernels that an update may
///   switch to; the launch's own is not among them.
/// @param numSyncPointsInWaitList The length of pSyncPointWaitList.
/// @param pSyncPointWaitList [numSyncPointsInWaitList] (optional) Earlier commands that must
///   complete first. Null exactly when the length is 0. An in-order command buffer ignores the
///   values.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param pSyncPoint (out, optional) Receives the sync point by which later commands wait for this
///   one.
/// @param phEvent (out, optional) Receives an event that this command signals each time it runs.
/// @param phCommand (out, optional) Receives the handle for updates, which lasts as long as the
///   command buffer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_VALUE,
///   INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP, INVALID_EVENT_WAIT_LIST,
///   INVALID_COMMAND_BUFFER_EXP, INVALID_KERNEL, INVALID_WORK_DIMENSION, INVALID_WORK_GROUP_SIZE,
///   INVALID_COMMAND_BUFFER_SYNC_POINT_EXP, INVALID_EVENT, INVALID_OPERATION, INVALID_KERNEL_ARGS,
///   INVALID_KERNEL_ARGUMENT_INDEX, INVALID_KERNEL_ARGUMENT_SIZE, INVALID_MEM_OBJECT.
UR_APIEXPORT ur_result_t UR_APICALL urCommandBufferAppendKernelLaunchWithArgsExp(
    ur_exp_command_buffer_handle_t hCommandBuffer,
    ur_kernel_handle_t hKernel,
    uint32_t workDim,
    const size_t* pGlobalWorkOffset,
    const size_t* pGlobalWorkSize,
    const size_t* pLocalWorkSize,
    uint32_t numArgs,
    const ur_exp_kernel_arg_properties_t* pArgs,
    uint32_t numKernelAlternatives,
    ur_kernel_handle_t* phKernelAlternatives,
    uint32_t numSyncPointsInWaitList,
    const ur_exp_command_buffer_sync_point_t* pSyncPointWaitList,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_exp_command_buffer_sync_point_t* pSyncPoint,
    ur_event_handle_t* phEvent,
    ur_exp_command_buffer_command_handle_t* phCommand);

/// Proposes a local size for a launch with the given arguments. In DPC++ from 2026.2.
/// @param hKernel The kernel.
/// @param hQueue The queue.
/// @param numWorkDim The number of dimensions: 1, 2 or 3.
/// @param pGlobalWorkOffset The first global ID in each dimension.
/// @param pGlobalWorkSize The number of work-items in each dimension.
/// @param numArgs The length of pArgs.
/// @param pArgs [numArgs] (optional) The kernel's arguments, in any order. They are copied during
///   the call.
/// @param pSuggestedLocalWorkSize (out) Receives one size for each dimension.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_KERNEL_ARGUMENT_INDEX.
UR_APIEXPORT ur_result_t UR_APICALL urKernelGetSuggestedLocalWorkSizeWithArgs(
    ur_kernel_handle_t hKernel,
    ur_queue_handle_t hQueue,
    uint32_t numWorkDim,
    const size_t* pGlobalWorkOffset,
    const size_t* pGlobalWorkSize,
    uint32_t numArgs,
    const ur_exp_kernel_arg_properties_t* pArgs,
    size_t* pSuggestedLocalWorkSize);

/// Like urEnqueueKernelLaunch, with its options in a chain. In DPC++ from 2026.0 and before 2026.2,
/// as urEnqueueKernelLaunch.
/// @param hQueue The queue.
/// @param hKernel The kernel.
/// @param workDim The number of dimensions: 1, 2 or 3.
/// @param pGlobalWorkOffset (optional) The first global ID in each dimension.
/// @param pGlobalWorkSize The number of work-items in each dimension.
/// @param pLocalWorkSize (optional) The work-group size in each dimension, or null to let the
///   runtime choose.
/// @param launchPropList (optional) Options for this launch. A cluster and work-group memory can
///   follow in its chain.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_NULL_POINTER,
///   INVALID_EVENT_WAIT_LIST, INVALID_QUEUE, INVALID_KERNEL, INVALID_EVENT,
///   IN_EVENT_LIST_EXEC_STATUS, INVALID_WORK_DIMENSION, INVALID_WORK_GROUP_SIZE, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueKernelLaunch2(
    ur_queue_handle_t hQueue,
    ur_kernel_handle_t hKernel,
    uint32_t workDim,
    const size_t* pGlobalWorkOffset,
    const size_t* pGlobalWorkSize,
    const size_t* pLocalWorkSize,
    const ur_kernel_launch_ext_properties_t* launchPropList,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

// ---- Command buffers ----------------------------------------------------------------------------

/// Queries for urCommandBufferGetInfoExp.
typedef enum ur_exp_command_buffer_info_t {
  /// [uint32_t]
  UR_EXP_COMMAND_BUFFER_INFO_REFERENCE_COUNT = 0,
  /// [ur_exp_command_buffer_desc_t] The options that it was created with.
  UR_EXP_COMMAND_BUFFER_INFO_DESCRIPTOR = 1,
  UR_EXP_COMMAND_BUFFER_INFO_FORCE_UINT32 = 0x7fffffff
} ur_exp_command_buffer_info_t;

/// Queries about a command. No function takes them.
typedef enum ur_exp_command_buffer_command_info_t {
  /// [uint32_t]
  UR_EXP_COMMAND_BUFFER_COMMAND_INFO_REFERENCE_COUNT = 0,
  UR_EXP_COMMAND_BUFFER_COMMAND_INFO_FORCE_UINT32 = 0x7fffffff
} ur_exp_command_buffer_command_info_t;

/// What an update can change in a recorded command.
typedef enum ur_device_command_buffer_update_capability_flag_t {
  UR_DEVICE_COMMAND_BUFFER_UPDATE_CAPABILITY_FLAG_KERNEL_ARGUMENTS = UR_BIT(0),
  UR_DEVICE_COMMAND_BUFFER_UPDATE_CAPABILITY_FLAG_LOCAL_WORK_SIZE = UR_BIT(1),
  UR_DEVICE_COMMAND_BUFFER_UPDATE_CAPABILITY_FLAG_GLOBAL_WORK_SIZE = UR_BIT(2),
  UR_DEVICE_COMMAND_BUFFER_UPDATE_CAPABILITY_FLAG_GLOBAL_WORK_OFFSET = UR_BIT(3),
  /// The kernel, among the alternatives declared when it was recorded.
  UR_DEVICE_COMMAND_BUFFER_UPDATE_CAPABILITY_FLAG_KERNEL_HANDLE = UR_BIT(4),
  /// The events that it waits for and signals.
  UR_DEVICE_COMMAND_BUFFER_UPDATE_CAPABILITY_FLAG_EVENTS = UR_BIT(5),
  UR_DEVICE_COMMAND_BUFFER_UPDATE_CAPABILITY_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_device_command_buffer_update_capability_flag_t;
/// Any combination of ur_device_command_buffer_update_capability_flag_t.
typedef uint32_t ur_device_command_buffer_update_capability_flags_t;
/// The bits that must be clear.
#define UR_DEVICE_COMMAND_BUFFER_UPDATE_CAPABILITY_FLAGS_MASK 0xffffffc0

/// Options for a new command buffer.
typedef struct ur_exp_command_buffer_desc_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (optional) The next struct in a chain of extensions.
  const void* pNext;
  /// Whether commands can be changed after finalizing.
  ur_bool_t isUpdatable;
  /// Whether commands run in the order recorded, with sync points ignored.
  ur_bool_t isInOrder;
  /// Whether the event of a submission is to carry timestamps.
  ur_bool_t enableProfiling;
} ur_exp_command_buffer_desc_t;

/// A new buffer for one argument of a recorded launch.
typedef struct ur_exp_command_buffer_update_memobj_arg_desc_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (optional) The next struct in a chain of extensions.
  const void* pNext;
  /// The argument's position, from 0.
  uint32_t argIndex;
  /// (optional) Further options.
  const ur_kernel_arg_mem_obj_properties_t* pProperties;
  /// (optional) The buffer; null gives the kernel a null pointer.
  ur_mem_handle_t hNewMemObjArg;
} ur_exp_command_buffer_update_memobj_arg_desc_t;

/// A new USM address for one argument of a recorded launch.
typedef struct ur_exp_command_buffer_update_pointer_arg_desc_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (optional) The next struct in a chain of extensions.
  const void* pNext;
  /// The argument's position, from 0.
  uint32_t argIndex;
  /// (optional) Further options.
  const ur_kernel_arg_pointer_properties_t* pProperties;
  /// (optional) Points at the new address, unlike the argument of urKernelSetArgPointer.
  const void* pNewPointerArg;
} ur_exp_command_buffer_update_pointer_arg_desc_t;

/// A new value or local-memory size for one argument of a recorded launch.
typedef struct ur_exp_command_buffer_update_value_arg_desc_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (optional) The next struct in a chain of extensions.
  const void* pNext;
  /// The argument's position, from 0.
  uint32_t argIndex;
  /// The size of the value, or of the local memory.
  size_t argSize;
  /// (optional) Further options.
  const ur_kernel_arg_value_properties_t* pProperties;
  /// (optional) The bytes to copy, or null for local memory.
  const void* pNewValueArg;
} ur_exp_command_buffer_update_value_arg_desc_t;

/// Changes to one recorded launch. A null pointer or an empty list leaves that part as it is.
typedef struct ur_exp_command_buffer_update_kernel_launch_desc_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (optional) The next struct in a chain of extensions.
  const void* pNext;
  /// A command, as its append call returned it.
  ur_exp_command_buffer_command_handle_t hCommand;
  /// (optional) The kernel that was recorded, or one of its alternatives.
  ur_kernel_handle_t hNewKernel;
  /// The length of pNewMemObjArgList.
  uint32_t numNewMemObjArgs;
  /// The length of pNewPointerArgList.
  uint32_t numNewPointerArgs;
  /// The length of pNewValueArgList.
  uint32_t numNewValueArgs;
  /// The number of dimensions, or 0 if no offset or size is given. Changing it needs a new offset
  /// and global size.
  uint32_t newWorkDim;
  /// [numNewMemObjArgs] (optional) Buffer arguments to change.
  const ur_exp_command_buffer_update_memobj_arg_desc_t* pNewMemObjArgList;
  /// [numNewPointerArgs] (optional) Pointer arguments to change.
  const ur_exp_command_buffer_update_pointer_arg_desc_t* pNewPointerArgList;
  /// [numNewValueArgs] (optional) Value and local-memory arguments to change.
  const ur_exp_command_buffer_update_value_arg_desc_t* pNewValueArgList;
  /// [newWorkDim] (optional) The first global ID in each dimension.
  size_t* pNewGlobalWorkOffset;
  /// [newWorkDim] (optional) The number of work-items in each dimension.
  size_t* pNewGlobalWorkSize;
  /// [newWorkDim] (optional) The work-group size. If it is null and the global size is given, the
  /// runtime chooses afresh.
  size_t* pNewLocalWorkSize;
} ur_exp_command_buffer_update_kernel_launch_desc_t;

/// Records work through the driver's own API. It runs once, during the append.
/// @param pUserData (optional) Handed to the callback unchanged.
typedef void (*ur_exp_command_buffer_native_command_function_t)(void* pUserData);

/// Creates an empty command buffer for one device, ready for recording.
/// @param hContext The context.
/// @param hDevice The device.
/// @param pCommandBufferDesc Its options.
/// @param phCommandBuffer (out) Receives the command buffer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_CONTEXT, INVALID_DEVICE.
UR_APIEXPORT ur_result_t UR_APICALL urCommandBufferCreateExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    const ur_exp_command_buffer_desc_t* pCommandBufferDesc,
    ur_exp_command_buffer_handle_t* phCommandBuffer);

/// Adds a reference to a command buffer.
/// @param hCommandBuffer The command buffer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_COMMAND_BUFFER_EXP.
UR_APIEXPORT ur_result_t UR_APICALL urCommandBufferRetainExp(
    ur_exp_command_buffer_handle_t hCommandBuffer);

/// Drops a reference to a command buffer, in any state. Submissions already made still complete.
/// @param hCommandBuffer The command buffer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_COMMAND_BUFFER_EXP.
UR_APIEXPORT ur_result_t UR_APICALL urCommandBufferReleaseExp(
    ur_exp_command_buffer_handle_t hCommandBuffer);

/// Ends recording, and prepares the commands for submission. It can be called once.
/// @param hCommandBuffer The command buffer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_COMMAND_BUFFER_EXP, INVALID_OPERATION.
UR_APIEXPORT ur_result_t UR_APICALL urCommandBufferFinalizeExp(
    ur_exp_command_buffer_handle_t hCommandBuffer);

/// Submits a finalized command buffer. Submissions of one command buffer run one after another,
/// across queues and threads, without blocking the host.
/// @param hQueue The queue.
/// @param hCommandBuffer The command buffer.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_EVENT_WAIT_LIST, INVALID_COMMAND_BUFFER_EXP,
///   INVALID_QUEUE, INVALID_EVENT.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueCommandBufferExp(
    ur_queue_handle_t hQueue,
    ur_exp_command_buffer_handle_t hCommandBuffer,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Changes launches in a finalized, updatable command buffer. Either the whole batch applies or
/// none of it does. Submissions already made keep their old values.
/// @param hCommandBuffer The command buffer.
/// @param numKernelUpdates The length of pUpdateKernelLaunch.
/// @param pUpdateKernelLaunch [numKernelUpdates] The changes. Nothing that they point to is needed
///   after the call.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_SIZE,
///   INVALID_COMMAND_BUFFER_EXP, INVALID_OPERATION, INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP,
///   INVALID_MEM_OBJECT, INVALID_KERNEL_ARGUMENT_INDEX, INVALID_KERNEL_ARGUMENT_SIZE,
///   INVALID_WORK_DIMENSION, INVALID_WORK_GROUP_SIZE, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urCommandBufferUpdateKernelLaunchExp(
    ur_exp_command_buffer_handle_t hCommandBuffer,
    uint32_t numKernelUpdates,
    const ur_exp_command_buffer_update_kernel_launch_desc_t* pUpdateKernelLaunch);

/// Gives a command that was recorded with an event a new one, which later submissions signal.
/// @param hCommand A command, as its append call returned it.
/// @param phSignalEvent (out) Receives the new event.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_OPERATION,
///   INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urCommandBufferUpdateSignalEventExp(
    ur_exp_command_buffer_command_handle_t hCommand,
    ur_event_handle_t* phSignalEvent);

/// Replaces the events that a command waits for in later submissions. The list keeps the length
/// that it was recorded with.
/// @param hCommand A command, as its append call returned it.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_EVENT_WAIT_LIST, INVALID_OPERATION,
///   INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP.
UR_APIEXPORT ur_result_t UR_APICALL urCommandBufferUpdateWaitEventsExp(
    ur_exp_command_buffer_command_handle_t hCommand,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList);

/// Asks about a command buffer.
/// @param hCommandBuffer The command buffer.
/// @param propName The query. Its description gives the type of the answer in brackets.
/// @param propSize The room at pPropValue.
/// @param pPropValue (out, optional) Receives the answer.
/// @param pPropSizeRet (out, optional) Receives the size of the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION, INVALID_SIZE, INVALID_NULL_POINTER,
///   UNSUPPORTED_ENUMERATION, INVALID_COMMAND_BUFFER_EXP.
UR_APIEXPORT ur_result_t UR_APICALL urCommandBufferGetInfoExp(
    ur_exp_command_buffer_handle_t hCommandBuffer,
    ur_exp_command_buffer_info_t propName,
    size_t propSize,
    void* pPropValue,
    size_t* pPropSizeRet);

/// Gives the driver's graph or command buffer, which the caller does not own. This commits the
/// command buffer to the native lowering.
/// @param hCommandBuffer The command buffer.
/// @param phNativeCommandBuffer (out) Receives the driver's handle.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urCommandBufferGetNativeHandleExp(
    ur_exp_command_buffer_handle_t hCommandBuffer,
    ur_native_handle_t* phNativeCommandBuffer);

// ---- Recording commands -------------------------------------------------------------------------

/// Records a launch. The command takes a copy of the kernel's present arguments, so later calls on
/// the kernel do not reach it.
/// @param hCommandBuffer The command buffer.
/// @param hKernel The kernel.
/// @param workDim The number of dimensions: 1, 2 or 3.
/// @param pGlobalWorkOffset (optional) The first global ID in each dimension.
/// @param pGlobalWorkSize The number of work-items in each dimension.
/// @param pLocalWorkSize (optional) The work-group size in each dimension, or null to let the
///   runtime choose.
/// @param numKernelAlternatives The length of phKernelAlternatives.
/// @param phKernelAlternatives [numKernelAlternatives] (optional) Other kernels that an update may
///   switch to; the launch's own is not among them.
/// @param numSyncPointsInWaitList The length of pSyncPointWaitList.
/// @param pSyncPointWaitList [numSyncPointsInWaitList] (optional) Earlier commands that must
///   complete first. Null exactly when the length is 0. An in-order command buffer ignores the
///   values.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param pSyncPoint (out, optional) Receives the sync point by which later commands wait for this
///   one.
/// @param phEvent (out, optional) Receives an event that this command signals each time it runs.
/// @param phCommand (out, optional) Receives the handle for updates, which lasts as long as the
///   command buffer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_VALUE,
///   INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP, INVALID_EVENT_WAIT_LIST,
///   INVALID_COMMAND_BUFFER_EXP, INVALID_KERNEL, INVALID_WORK_DIMENSION, INVALID_WORK_GROUP_SIZE,
///   INVALID_COMMAND_BUFFER_SYNC_POINT_EXP, INVALID_EVENT, INVALID_OPERATION.
UR_APIEXPORT ur_result_t UR_APICALL urCommandBufferAppendKernelLaunchExp(
    ur_exp_command_buffer_handle_t hCommandBuffer,
    ur_kernel_handle_t hKernel,
    uint32_t workDim,
    const size_t* pGlobalWorkOffset,
    const size_t* pGlobalWorkSize,
    const size_t* pLocalWorkSize,
    uint32_t numKernelAlternatives,
    ur_kernel_handle_t* phKernelAlternatives,
    uint32_t numSyncPointsInWaitList,
    const ur_exp_command_buffer_sync_point_t* pSyncPointWaitList,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_exp_command_buffer_sync_point_t* pSyncPoint,
    ur_event_handle_t* phEvent,
    ur_exp_command_buffer_command_handle_t* phCommand);

/// Records a copy between addresses. The source is read at each execution.
/// @param hCommandBuffer The command buffer.
/// @param pDst (optional) Where the data goes.
/// @param pSrc (optional) Where the data comes from.
/// @param size The bytes to copy. With 0, the command only keeps its order.
/// @param numSyncPointsInWaitList The length of pSyncPointWaitList.
/// @param pSyncPointWaitList [numSyncPointsInWaitList] (optional) Earlier commands that must
///   complete first. Null exactly when the length is 0. An in-order command buffer ignores the
///   values.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param pSyncPoint (out, optional) Receives the sync point by which later commands wait for this
///   one.
/// @param phEvent (out, optional) Receives an event that this command signals each time it runs.
/// @param phCommand (out, optional) Receives the handle for updates, which lasts as long as the
///   command buffer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER,
///   INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP, INVALID_EVENT_WAIT_LIST,
///   INVALID_COMMAND_BUFFER_EXP, INVALID_SIZE, INVALID_MEM_OBJECT,
///   INVALID_COMMAND_BUFFER_SYNC_POINT_EXP, INVALID_EVENT.
UR_APIEXPORT ur_result_t UR_APICALL urCommandBufferAppendUSMMemcpyExp(
    ur_exp_command_buffer_handle_t hCommandBuffer,
    void* pDst,
    const void* pSrc,
    size_t size,
    uint32_t numSyncPointsInWaitList,
    const ur_exp_command_buffer_sync_point_t* pSyncPointWaitList,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_exp_command_buffer_sync_point_t* pSyncPoint,
    ur_event_handle_t* phEvent,
    ur_exp_command_buffer_command_handle_t* phCommand);

/// Records the filling of USM with a pattern.
/// @param hCommandBuffer The command buffer.
/// @param pMemory (optional) A USM address.
/// @param pPattern The bytes to repeat. They are copied during the call.
/// @param patternSize The size of the pattern, which divides the size to fill.
/// @param size The bytes to fill. With 0, the command only keeps its order.
/// @param numSyncPointsInWaitList The length of pSyncPointWaitList.
/// @param pSyncPointWaitList [numSyncPointsInWaitList] (optional) Earlier commands that must
///   complete first. Null exactly when the length is 0. An in-order command buffer ignores the
///   values.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param pSyncPoint (out, optional) Receives the sync point by which later commands wait for this
///   one.
/// @param phEvent (out, optional) Receives an event that this command signals each time it runs.
/// @param phCommand (out, optional) Receives the handle for updates, which lasts as long as the
///   command buffer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER,
///   INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP, INVALID_EVENT_WAIT_LIST,
///   INVALID_COMMAND_BUFFER_EXP, INVALID_SIZE, INVALID_MEM_OBJECT,
///   INVALID_COMMAND_BUFFER_SYNC_POINT_EXP, INVALID_EVENT.
UR_APIEXPORT ur_result_t UR_APICALL urCommandBufferAppendUSMFillExp(
    ur_exp_command_buffer_handle_t hCommandBuffer,
    void* pMemory,
    const void* pPattern,
    size_t patternSize,
    size_t size,
    uint32_t numSyncPointsInWaitList,
    const ur_exp_command_buffer_sync_point_t* pSyncPointWaitList,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_exp_command_buffer_sync_point_t* pSyncPoint,
    ur_event_handle_t* phEvent,
    ur_exp_command_buffer_command_handle_t* phCommand);

/// Records a copy between buffers.
/// @param hCommandBuffer The command buffer.
/// @param hSrcMem The buffer to read.
/// @param hDstMem The buffer to write.
/// @param srcOffset Where the range starts within the source.
/// @param dstOffset Where the range starts within the destination.
/// @param size The number of bytes.
/// @param numSyncPointsInWaitList The length of pSyncPointWaitList.
/// @param pSyncPointWaitList [numSyncPointsInWaitList] (optional) Earlier commands that must
///   complete first. Null exactly when the length is 0. An in-order command buffer ignores the
///   values.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param pSyncPoint (out, optional) Receives the sync point by which later commands wait for this
///   one.
/// @param phEvent (out, optional) Receives an event that this command signals each time it runs.
/// @param phCommand (out, optional) Receives the handle for updates, which lasts as long as the
///   command buffer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP,
///   INVALID_EVENT_WAIT_LIST, INVALID_COMMAND_BUFFER_EXP, INVALID_COMMAND_BUFFER_SYNC_POINT_EXP,
///   INVALID_MEM_OBJECT, INVALID_EVENT.
UR_APIEXPORT ur_result_t UR_APICALL urCommandBufferAppendMemBufferCopyExp(
    ur_exp_command_buffer_handle_t hCommandBuffer,
    ur_mem_handle_t hSrcMem,
    ur_mem_handle_t hDstMem,
    size_t srcOffset,
    size_t dstOffset,
    size_t size,
    uint32_t numSyncPointsInWaitList,
    const ur_exp_command_buffer_sync_point_t* pSyncPointWaitList,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_exp_command_buffer_sync_point_t* pSyncPoint,
    ur_event_handle_t* phEvent,
    ur_exp_command_buffer_command_handle_t* phCommand);

/// Records a copy from host memory, which is read at each execution, to a buffer.
/// @param hCommandBuffer The command buffer.
/// @param hBuffer The buffer.
/// @param offset Where the range starts within the buffer.
/// @param size The number of bytes.
/// @param pSrc Where the data comes from.
/// @param numSyncPointsInWaitList The length of pSyncPointWaitList.
/// @param pSyncPointWaitList [numSyncPointsInWaitList] (optional) Earlier commands that must
///   complete first. Null exactly when the length is 0. An in-order command buffer ignores the
///   values.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param pSyncPoint (out, optional) Receives the sync point by which later commands wait for this
///   one.
/// @param phEvent (out, optional) Receives an event that this command signals each time it runs.
/// @param phCommand (out, optional) Receives the handle for updates, which lasts as long as the
///   command buffer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER,
///   INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP, INVALID_EVENT_WAIT_LIST,
///   INVALID_COMMAND_BUFFER_EXP, INVALID_COMMAND_BUFFER_SYNC_POINT_EXP, INVALID_MEM_OBJECT,
///   INVALID_EVENT.
UR_APIEXPORT ur_result_t UR_APICALL urCommandBufferAppendMemBufferWriteExp(
    ur_exp_command_buffer_handle_t hCommandBuffer,
    ur_mem_handle_t hBuffer,
    size_t offset,
    size_t size,
    const void* pSrc,
    uint32_t numSyncPointsInWaitList,
    const ur_exp_command_buffer_sync_point_t* pSyncPointWaitList,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_exp_command_buffer_sync_point_t* pSyncPoint,
    ur_event_handle_t* phEvent,
    ur_exp_command_buffer_command_handle_t* phCommand);

/// Records a copy from a buffer to host memory, which is written at each execution.
/// @param hCommandBuffer The command buffer.
/// @param hBuffer The buffer.
/// @param offset Where the range starts within the buffer.
/// @param size The number of bytes.
/// @param pDst Where the data goes.
/// @param numSyncPointsInWaitList The length of pSyncPointWaitList.
/// @param pSyncPointWaitList [numSyncPointsInWaitList] (optional) Earlier commands that must
///   complete first. Null exactly when the length is 0. An in-order command buffer ignores the
///   values.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param pSyncPoint (out, optional) Receives the sync point by which later commands wait for this
///   one.
/// @param phEvent (out, optional) Receives an event that this command signals each time it runs.
/// @param phCommand (out, optional) Receives the handle for updates, which lasts as long as the
///   command buffer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER,
///   INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP, INVALID_EVENT_WAIT_LIST,
///   INVALID_COMMAND_BUFFER_EXP, INVALID_COMMAND_BUFFER_SYNC_POINT_EXP, INVALID_MEM_OBJECT,
///   INVALID_EVENT.
UR_APIEXPORT ur_result_t UR_APICALL urCommandBufferAppendMemBufferReadExp(
    ur_exp_command_buffer_handle_t hCommandBuffer,
    ur_mem_handle_t hBuffer,
    size_t offset,
    size_t size,
    void* pDst,
    uint32_t numSyncPointsInWaitList,
    const ur_exp_command_buffer_sync_point_t* pSyncPointWaitList,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_exp_command_buffer_sync_point_t* pSyncPoint,
    ur_event_handle_t* phEvent,
    ur_exp_command_buffer_command_handle_t* phCommand);

/// Records a copy of a box between buffers.
/// @param hCommandBuffer The command buffer.
/// @param hSrcMem The buffer to read.
/// @param hDstMem The buffer to write.
/// @param srcOrigin The corner within the source.
/// @param dstOrigin The corner within the destination.
/// @param region The extent: bytes in a row, rows, and slices.
/// @param srcRowPitch The distance between the source's rows; 0 means region.width.
/// @param srcSlicePitch The distance between the source's slices; 0 means region.height rows.
/// @param dstRowPitch The distance between the destination's rows; 0 means region.width.
/// @param dstSlicePitch The distance between the destination's slices; 0 means region.height rows.
/// @param numSyncPointsInWaitList The length of pSyncPointWaitList.
/// @param pSyncPointWaitList [numSyncPointsInWaitList] (optional) Earlier commands that must
///   complete first. Null exactly when the length is 0. An in-order command buffer ignores the
///   values.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param pSyncPoint (out, optional) Receives the sync point by which later commands wait for this
///   one.
/// @param phEvent (out, optional) Receives an event that this command signals each time it runs.
/// @param phCommand (out, optional) Receives the handle for updates, which lasts as long as the
///   command buffer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP,
///   INVALID_EVENT_WAIT_LIST, INVALID_COMMAND_BUFFER_EXP, INVALID_COMMAND_BUFFER_SYNC_POINT_EXP,
///   INVALID_MEM_OBJECT, INVALID_EVENT.
UR_APIEXPORT ur_result_t UR_APICALL urCommandBufferAppendMemBufferCopyRectExp(
    ur_exp_command_buffer_handle_t hCommandBuffer,
    ur_mem_handle_t hSrcMem,
    ur_mem_handle_t hDstMem,
    ur_rect_offset_t srcOrigin,
    ur_rect_offset_t dstOrigin,
    ur_rect_region_t region,
    size_t srcRowPitch,
    size_t srcSlicePitch,
    size_t dstRowPitch,
    size_t dstSlicePitch,
    uint32_t numSyncPointsInWaitList,
    const ur_exp_command_buffer_sync_point_t* pSyncPointWaitList,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_exp_command_buffer_sync_point_t* pSyncPoint,
    ur_event_handle_t* phEvent,
    ur_exp_command_buffer_command_handle_t* phCommand);

/// Records a copy of a box from host memory, which is read at each execution, to a buffer.
/// @param hCommandBuffer The command buffer.
/// @param hBuffer The buffer.
/// @param bufferOffset The corner within the buffer: a byte, a row and a slice.
/// @param hostOffset The corner within the host memory.
/// @param region The extent: bytes in a row, rows, and slices.
/// @param bufferRowPitch The distance between the buffer's rows; 0 means region.width.
/// @param bufferSlicePitch The distance between the buffer's slices; 0 means region.height rows.
/// @param hostRowPitch The distance between the host's rows; 0 means region.width.
/// @param hostSlicePitch The distance between the host's slices; 0 means region.height rows.
/// @param pSrc Where the data comes from.
/// @param numSyncPointsInWaitList The length of pSyncPointWaitList.
/// @param pSyncPointWaitList [numSyncPointsInWaitList] (optional) Earlier commands that must
///   complete first. Null exactly when the length is 0. An in-order command buffer ignores the
///   values.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param pSyncPoint (out, optional) Receives the sync point by which later commands wait for this
///   one.
/// @param phEvent (out, optional) Receives an event that this command signals each time it runs.
/// @param phCommand (out, optional) Receives the handle for updates, which lasts as long as the
///   command buffer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER,
///   INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP, INVALID_EVENT_WAIT_LIST,
///   INVALID_COMMAND_BUFFER_EXP, INVALID_COMMAND_BUFFER_SYNC_POINT_EXP, INVALID_MEM_OBJECT,
///   INVALID_EVENT.
UR_APIEXPORT ur_result_t UR_APICALL urCommandBufferAppendMemBufferWriteRectExp(
    ur_exp_command_buffer_handle_t hCommandBuffer,
    ur_mem_handle_t hBuffer,
    ur_rect_offset_t bufferOffset,
    ur_rect_offset_t hostOffset,
    ur_rect_region_t region,
    size_t bufferRowPitch,
    size_t bufferSlicePitch,
    size_t hostRowPitch,
    size_t hostSlicePitch,
    void* pSrc,
    uint32_t numSyncPointsInWaitList,
    const ur_exp_command_buffer_sync_point_t* pSyncPointWaitList,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_exp_command_buffer_sync_point_t* pSyncPoint,
    ur_event_handle_t* phEvent,
    ur_exp_command_buffer_command_handle_t* phCommand);

/// Records a copy of a box from a buffer to host memory, which is written at each execution.
/// @param hCommandBuffer The command buffer.
/// @param hBuffer The buffer.
/// @param bufferOffset The corner within the buffer: a byte, a row and a slice.
/// @param hostOffset The corner within the host memory.
/// @param region The extent: bytes in a row, rows, and slices.
/// @param bufferRowPitch The distance between the buffer's rows; 0 means region.width.
/// @param bufferSlicePitch The distance between the buffer's slices; 0 means region.height rows.
/// @param hostRowPitch The distance between the host's rows; 0 means region.width.
/// @param hostSlicePitch The distance between the host's slices; 0 means region.height rows.
/// @param pDst Where the data goes.
/// @param numSyncPointsInWaitList The length of pSyncPointWaitList.
/// @param pSyncPointWaitList [numSyncPointsInWaitList] (optional) Earlier commands that must
///   complete first. Null exactly when the length is 0. An in-order command buffer ignores the
///   values.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param pSyncPoint (out, optional) Receives the sync point by which later commands wait for this
///   one.
/// @param phEvent (out, optional) Receives an event that this command signals each time it runs.
/// @param phCommand (out, optional) Receives the handle for updates, which lasts as long as the
///   command buffer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER,
///   INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP, INVALID_EVENT_WAIT_LIST,
///   INVALID_COMMAND_BUFFER_EXP, INVALID_COMMAND_BUFFER_SYNC_POINT_EXP, INVALID_MEM_OBJECT,
///   INVALID_EVENT.
UR_APIEXPORT ur_result_t UR_APICALL urCommandBufferAppendMemBufferReadRectExp(
    ur_exp_command_buffer_handle_t hCommandBuffer,
    ur_mem_handle_t hBuffer,
    ur_rect_offset_t bufferOffset,
    ur_rect_offset_t hostOffset,
    ur_rect_region_t region,
    size_t bufferRowPitch,
    size_t bufferSlicePitch,
    size_t hostRowPitch,
    size_t hostSlicePitch,
    void* pDst,
    uint32_t numSyncPointsInWaitList,
    const ur_exp_command_buffer_sync_point_t* pSyncPointWaitList,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_exp_command_buffer_sync_point_t* pSyncPoint,
    ur_event_handle_t* phEvent,
    ur_exp_command_buffer_command_handle_t* phCommand);

/// Records the filling of part of a buffer with a pattern.
/// @param hCommandBuffer The command buffer.
/// @param hBuffer The buffer.
/// @param pPattern The bytes to repeat. They are copied during the call.
/// @param patternSize The size of the pattern, which divides the size to fill.
/// @param offset Where the range starts within the buffer.
/// @param size The number of bytes.
/// @param numSyncPointsInWaitList The length of pSyncPointWaitList.
/// @param pSyncPointWaitList [numSyncPointsInWaitList] (optional) Earlier commands that must
///   complete first. Null exactly when the length is 0. An in-order command buffer ignores the
///   values.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param pSyncPoint (out, optional) Receives the sync point by which later commands wait for this
///   one.
/// @param phEvent (out, optional) Receives an event that this command signals each time it runs.
/// @param phCommand (out, optional) Receives the handle for updates, which lasts as long as the
///   command buffer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER,
///   INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP, INVALID_EVENT_WAIT_LIST,
///   INVALID_COMMAND_BUFFER_EXP, INVALID_COMMAND_BUFFER_SYNC_POINT_EXP, INVALID_MEM_OBJECT,
///   INVALID_SIZE, INVALID_EVENT.
UR_APIEXPORT ur_result_t UR_APICALL urCommandBufferAppendMemBufferFillExp(
    ur_exp_command_buffer_handle_t hCommandBuffer,
    ur_mem_handle_t hBuffer,
    const void* pPattern,
    size_t patternSize,
    size_t offset,
    size_t size,
    uint32_t numSyncPointsInWaitList,
    const ur_exp_command_buffer_sync_point_t* pSyncPointWaitList,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_exp_command_buffer_sync_point_t* pSyncPoint,
    ur_event_handle_t* phEvent,
    ur_exp_command_buffer_command_handle_t* phCommand);

/// Records a hint to move shared USM to the device. It orders other commands even where the hint is
/// ignored.
/// @param hCommandBuffer The command buffer.
/// @param pMemory (optional) The start of the range. With null, the command only keeps its order.
/// @param size Its bytes, which are cut at the end of the allocation. It may be 0.
/// @param flags Options, as a set of bits.
/// @param numSyncPointsInWaitList The length of pSyncPointWaitList.
/// @param pSyncPointWaitList [numSyncPointsInWaitList] (optional) Earlier commands that must
///   complete first. Null exactly when the length is 0. An in-order command buffer ignores the
///   values.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param pSyncPoint (out, optional) Receives the sync point by which later commands wait for this
///   one.
/// @param phEvent (out, optional) Receives an event that this command signals each time it runs.
/// @param phCommand (out, optional) Receives the handle for updates, which lasts as long as the
///   command buffer.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE,
///   INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP, INVALID_EVENT_WAIT_LIST,
///   INVALID_COMMAND_BUFFER_EXP, INVALID_COMMAND_BUFFER_SYNC_POINT_EXP, INVALID_MEM_OBJECT,
///   INVALID_EVENT.
UR_APIEXPORT ur_result_t UR_APICALL urCommandBufferAppendUSMPrefetchExp(
    ur_exp_command_buffer_handle_t hCommandBuffer,
    const void* pMemory,
    size_t size,
    ur_usm_migration_flags_t flags,
    uint32_t numSyncPointsInWaitList,
    const ur_exp_command_buffer_sync_point_t* pSyncPointWaitList,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_exp_command_buffer_sync_point_t* pSyncPoint,
    ur_event_handle_t* phEvent,
    ur_exp_command_buffer_command_handle_t* phCommand);

/// Records a hint about how shared USM will be used. It orders other commands even where the hint
/// is ignored.
/// @param hCommandBuffer The command buffer.
/// @param pMemory (optional) The start of the range. With null, the command only keeps its order.
/// @param size Its bytes, which are cut at the end of the allocation. It may be 0.
/// @param advice The advice. Unknown bits are ignored.
/// @param numSyncPointsInWaitList The length of pSyncPointWaitList.
/// @param pSyncPointWaitList [numSyncPointsInWaitList] (optional) Earlier commands that must
///   complete first. Null exactly when the length is 0. An in-order command buffer ignores the
///   values.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param pSyncPoint (out, optional) Receives the sync point by which later commands wait for this
///   one.
/// @param phEvent (out, optional) Receives an event that this command signals each time it runs.
/// @param phCommand (out, optional) Receives the handle for updates, which lasts as long as the
///   command buffer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP,
///   INVALID_EVENT_WAIT_LIST, INVALID_COMMAND_BUFFER_EXP, INVALID_COMMAND_BUFFER_SYNC_POINT_EXP,
///   INVALID_MEM_OBJECT, INVALID_EVENT.
UR_APIEXPORT ur_result_t UR_APICALL urCommandBufferAppendUSMAdviseExp(
    ur_exp_command_buffer_handle_t hCommandBuffer,
    const void* pMemory,
    size_t size,
    ur_usm_advice_flags_t advice,
    uint32_t numSyncPointsInWaitList,
    const ur_exp_command_buffer_sync_point_t* pSyncPointWaitList,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_exp_command_buffer_sync_point_t* pSyncPoint,
    ur_event_handle_t* phEvent,
    ur_exp_command_buffer_command_handle_t* phCommand);

/// Records work that a callback adds through the driver's own API. This commits the command buffer
/// to the native lowering.
/// @param hCommandBuffer The command buffer.
/// @param pfnNativeCommand The callback. It finds the driver's object with
///   urCommandBufferGetNativeHandleExp.
/// @param pData (optional) Handed to the callback unchanged.
/// @param hChildCommandBuffer (optional) What the callback records into, on a device with
///   UR_DEVICE_INFO_COMMAND_BUFFER_SUBGRAPH_SUPPORT_EXP. Elsewhere it records into hCommandBuffer.
/// @param numSyncPointsInWaitList The length of pSyncPointWaitList.
/// @param pSyncPointWaitList [numSyncPointsInWaitList] (optional) Earlier commands that must
///   complete first. Null exactly when the length is 0. An in-order command buffer ignores the
///   values.
/// @param pSyncPoint (out, optional) Receives the sync point by which later commands wait for this
///   one.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER,
///   INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP, INVALID_COMMAND_BUFFER_EXP,
///   INVALID_COMMAND_BUFFER_SYNC_POINT_EXP, INVALID_MEM_OBJECT.
UR_APIEXPORT ur_result_t UR_APICALL urCommandBufferAppendNativeCommandExp(
    ur_exp_command_buffer_handle_t hCommandBuffer,
    ur_exp_command_buffer_native_command_function_t pfnNativeCommand,
    void* pData,
    ur_exp_command_buffer_handle_t hChildCommandBuffer,
    uint32_t numSyncPointsInWaitList,
    const ur_exp_command_buffer_sync_point_t* pSyncPointWaitList,
    ur_exp_command_buffer_sync_point_t* pSyncPoint);

// ---- Graphs recorded from queues ----------------------------------------------------------------

/// Runs when a graph is destroyed. It may not use the graph. In DPC++ from 2026.1.1.
/// @param pUserData (optional) Handed to the callback unchanged.
typedef void (*ur_exp_graph_destruction_callback_t)(void* pUserData);

/// Creates an empty graph. In DPC++ from 2026.0.
/// @param hContext The context.
/// @param phGraph (out) Receives the graph.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urGraphCreateExp(
    ur_context_handle_t hContext,
    ur_exp_graph_handle_t* phGraph);

/// Starts to capture what is enqueued on a queue into a new graph, instead of running it. In DPC++
/// from 2026.0.
/// @param hQueue The queue.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_OPERATION.
UR_APIEXPORT ur_result_t UR_APICALL urQueueBeginGraphCaptureExp(ur_queue_handle_t hQueue);

/// Like urQueueBeginGraphCaptureExp, into a graph that exists. In DPC++ from 2026.0.
/// @param hQueue The queue.
/// @param hGraph The graph.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_OPERATION, INVALID_QUEUE.
UR_APIEXPORT ur_result_t UR_APICALL urQueueBeginCaptureIntoGraphExp(
    ur_queue_handle_t hQueue,
    ur_exp_graph_handle_t hGraph);

/// Ends a capture, on the queue that began it and on those that joined it through events. In DPC++
/// from 2026.0.
/// @param hQueue The queue.
/// @param phGraph (out) Receives the graph: the new one, or the one that the capture was begun
///   into.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, COMMAND_LIST_NOT_CAPTURING,
///   GRAPH_UNJOINED_FORKS, INVALID_OPERATION.
UR_APIEXPORT ur_result_t UR_APICALL urQueueEndGraphCaptureExp(
    ur_queue_handle_t hQueue,
    ur_exp_graph_handle_t* phGraph);

/// Tells whether a queue is capturing into a graph. In DPC++ from 2026.0.
/// @param hQueue The queue.
/// @param pResult (out) Receives the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urQueueIsGraphCaptureEnabledExp(
    ur_queue_handle_t hQueue,
    bool* pResult);

/// Gives the graph that a queue is capturing into. In DPC++ from 2026.1.1.
/// @param hQueue The queue.
/// @param phGraph (out) Receives the graph.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_OPERATION.
UR_APIEXPORT ur_result_t UR_APICALL urQueueGetGraphExp(
    ur_queue_handle_t hQueue,
    ur_exp_graph_handle_t* phGraph);

/// Makes an executable graph from the commands that a graph has now. In DPC++ from 2026.0.
/// @param hGraph The graph.
/// @param phExecGraph (out) Receives the executable graph.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urGraphInstantiateGraphExp(
    ur_exp_graph_handle_t hGraph,
    ur_exp_executable_graph_handle_t* phExecGraph);

/// Enqueues one execution of a graph. In DPC++ from 2026.0.
/// @param hQueue The queue.
/// @param hGraph The executable graph.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_EVENT_WAIT_LIST, INVALID_QUEUE,
///   GRAPH_CAPTURE_MERGE_ATTEMPT, GRAPH_INTERNAL_EVENT.
UR_APIEXPORT ur_result_t UR_APICALL urEnqueueGraphExp(
    ur_queue_handle_t hQueue,
    ur_exp_executable_graph_handle_t hGraph,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Tells whether a graph has no commands. In DPC++ from 2026.0.
/// @param hGraph The graph.
/// @param pResult (out) Receives the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_GRAPH.
UR_APIEXPORT ur_result_t UR_APICALL urGraphIsEmptyExp(ur_exp_graph_handle_t hGraph, bool* pResult);

/// Gives a number that no other graph of the process has. Later graphs have higher ones. In DPC++
/// from 2026.1.1.
/// @param hGraph The graph.
/// @param pGraphId (out) Receives the number.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urGraphGetIdExp(
    ur_exp_graph_handle_t hGraph,
    uint64_t* pGraphId);

/// Writes a graph to a file, for Graphviz. In DPC++ from 2026.0.
/// @param hGraph The graph.
/// @param filePath The file, which is replaced.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urGraphDumpContentsExp(
    ur_exp_graph_handle_t hGraph,
    const char* filePath);

/// Adds a function to call when a graph is destroyed. In DPC++ from 2026.1.1.
/// @param hGraph The graph.
/// @param pfnCallback The function.
/// @param pUserData (optional) Handed to the callback unchanged.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urGraphSetDestructionCallbackExp(
    ur_exp_graph_handle_t hGraph,
    ur_exp_graph_destruction_callback_t pfnCallback,
    void* pUserData);

/// Gives the driver's graph, where there is one. In DPC++ from 2026.1.1.
/// @param hGraph The graph.
/// @param phNativeGraph (out) Receives the driver's handle.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, UNSUPPORTED_FEATURE.
UR_APIEXPORT ur_result_t UR_APICALL urGraphGetNativeHandleExp(
    ur_exp_graph_handle_t hGraph,
    ur_native_handle_t* phNativeGraph);

/// Gives the driver's executable graph, where there is one. In DPC++ from 2026.1.1.
/// @param hExecutableGraph The executable graph.
/// @param phNativeExecutableGraph (out) Receives the driver's handle.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, UNSUPPORTED_FEATURE.
UR_APIEXPORT ur_result_t UR_APICALL urGraphExecutableGraphGetNativeHandleExp(
    ur_exp_executable_graph_handle_t hExecutableGraph,
    ur_native_handle_t* phNativeExecutableGraph);

/// Destroys an executable graph. If it has host tasks, this waits for its executions. In DPC++ from
/// 2026.0.
/// @param hExecutableGraph The executable graph.
/// @return Errors: INVALID_NULL_HANDLE.
UR_APIEXPORT ur_result_t UR_APICALL urGraphExecutableGraphDestroyExp(
    ur_exp_executable_graph_handle_t hExecutableGraph);

/// Destroys a graph, and ends any capture into it. In DPC++ from 2026.0.
/// @param hGraph The graph.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_GRAPH.
UR_APIEXPORT ur_result_t UR_APICALL urGraphDestroyExp(ur_exp_graph_handle_t hGraph);

// ---- Sharing with other processes ---------------------------------------------------------------

/// Gives bytes by which another process on this machine can open a device allocation. In DPC++ from
/// 2026.0.
/// @param hContext The context.
/// @param pMem An address in a device allocation. The handle opens to the same place.
/// @param ppIPCMemHandleData (out, optional) Receives the bytes, which last until they are put
///   back.
/// @param pIPCMemHandleDataSizeRet (out, optional) Receives their number.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_CONTEXT, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urIPCGetMemHandleExp(
    ur_context_handle_t hContext,
    void* pMem,
    void** ppIPCMemHandleData,
    size_t* pIPCMemHandleDataSizeRet);

/// Puts back what urIPCGetMemHandleExp gave, before or after the memory is freed. In DPC++ from
/// 2026.0.
/// @param hContext The context.
/// @param pIPCMemHandleData The address that it gave.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_CONTEXT, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urIPCPutMemHandleExp(
    ur_context_handle_t hContext,
    void* pIPCMemHandleData);

/// Maps another process's device allocation. In DPC++ from 2026.0.
/// @param hContext The context.
/// @param hDevice The device that holds the allocation.
/// @param pIPCMemHandleData A copy of the bytes from urIPCGetMemHandleExp.
/// @param ipcMemHandleDataSize Their number.
/// @param ppMem (out) Receives the address of the allocation.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_CONTEXT, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urIPCOpenMemHandleExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    void* pIPCMemHandleData,
    size_t ipcMemHandleDataSize,
    void** ppMem);

/// Waits for the work in flight, and unmaps what urIPCOpenMemHandleExp mapped. In DPC++ from
/// 2026.0.
/// @param hContext The context.
/// @param pMem The address that it gave.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_CONTEXT, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urIPCCloseMemHandleExp(
    ur_context_handle_t hContext,
    void* pMem);

/// Gives bytes by which another process on this machine can open physical memory. In DPC++ from
/// 2026.2.
/// @param hContext The context.
/// @param hPhysMem Memory created with UR_PHYSICAL_MEM_FLAG_ENABLE_IPC.
/// @param ppIPCPhysMemHandleData (out) Receives the bytes, which last until they are put back.
/// @param pIPCPhysMemHandleDataSizeRet (out) Receives their number.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_CONTEXT, INVALID_ARGUMENT.
UR_APIEXPORT ur_result_t UR_APICALL urIPCGetPhysMemHandleExp(
    ur_context_handle_t hContext,
    ur_physical_mem_handle_t hPhysMem,
    void** ppIPCPhysMemHandleData,
    size_t* pIPCPhysMemHandleDataSizeRet);

/// Puts back what urIPCGetPhysMemHandleExp gave. In DPC++ from 2026.2.
/// @param hContext The context.
/// @param pIPCPhysMemHandleData The address that it gave.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_CONTEXT, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urIPCPutPhysMemHandleExp(
    ur_context_handle_t hContext,
    const void* pIPCPhysMemHandleData);

/// Opens another process's physical memory. In DPC++ from 2026.2.
/// @param hContext The context.
/// @param hDevice The device that holds the memory.
/// @param pIPCPhysMemHandleData A copy of the bytes from urIPCGetPhysMemHandleExp.
/// @param ipcPhysMemHandleDataSize Their number.
/// @param phPhysMem (out) Receives the physical memory.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_CONTEXT, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urIPCOpenPhysMemHandleExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    const void* pIPCPhysMemHandleData,
    size_t ipcPhysMemHandleDataSize,
    ur_physical_mem_handle_t* phPhysMem);

/// Releases what urIPCOpenPhysMemHandleExp gave. In DPC++ from 2026.2.
/// @param hContext The context.
/// @param hPhysMem The physical memory.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_CONTEXT, INVALID_ARGUMENT.
UR_APIEXPORT ur_result_t UR_APICALL urIPCClosePhysMemHandleExp(
    ur_context_handle_t hContext,
    ur_physical_mem_handle_t hPhysMem);

/// Gives bytes by which another process on this machine can open a reusable event. In DPC++ from
/// 2026.2.
/// @param hEvent An event that urEventCreateExp made with UR_EXP_EVENT_FLAG_IPC_EXP.
/// @param ppIPCEventHandleData (out) Receives the bytes, which last until they are put back.
/// @param pIPCEventHandleDataSizeRet (out) Receives their number.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_EVENT.
UR_APIEXPORT ur_result_t UR_APICALL urIPCGetEventHandleExp(
    ur_event_handle_t hEvent,
    void** ppIPCEventHandleData,
    size_t* pIPCEventHandleDataSizeRet);

/// Puts back what urIPCGetEventHandleExp gave. The event, and those opened, go on working. In DPC++
/// from 2026.2.
/// @param hContext The context.
/// @param pIPCEventHandleData The address that it gave.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_CONTEXT, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urIPCPutEventHandleExp(
    ur_context_handle_t hContext,
    void* pIPCEventHandleData);

/// Opens another process's reusable event. Either process may signal it or wait for it. In DPC++
/// from 2026.2.
/// @param hContext The context.
/// @param pIPCEventHandleData A copy of the bytes from urIPCGetEventHandleExp.
/// @param ipcEventHandleDataSize Their number.
/// @param phEvent (out) Receives the event.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_CONTEXT, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urIPCOpenEventHandleExp(
    ur_context_handle_t hContext,
    const void* pIPCEventHandleData,
    size_t ipcEventHandleDataSize,
    ur_event_handle_t* phEvent);

// ---- Bindless images ----------------------------------------------------------------------------

/// How to filter at the edges of a cube's faces.
typedef enum ur_exp_sampler_cubemap_filter_mode_t {
  /// Within one face.
  UR_EXP_SAMPLER_CUBEMAP_FILTER_MODE_DISJOINTED = 0,
  /// Across neighbouring faces.
  UR_EXP_SAMPLER_CUBEMAP_FILTER_MODE_SEAMLESS = 1,
  UR_EXP_SAMPLER_CUBEMAP_FILTER_MODE_FORCE_UINT32 = 0x7fffffff
} ur_exp_sampler_cubemap_filter_mode_t;

/// Kinds of storage for a bindless image.
typedef enum ur_exp_image_mem_type_t {
  /// Rows in USM.
  UR_EXP_IMAGE_MEM_TYPE_USM_POINTER = 0,
  /// The driver's own layout, from urBindlessImagesImageAllocateExp.
  UR_EXP_IMAGE_MEM_TYPE_OPAQUE_HANDLE = 1,
  UR_EXP_IMAGE_MEM_TYPE_FORCE_UINT32 = 0x7fffffff
} ur_exp_image_mem_type_t;

/// Which ends of a copy are image storage, and which are plain memory. In DPC++ from 2026.0.
typedef enum ur_exp_image_copy_input_types_t {
  UR_EXP_IMAGE_COPY_INPUT_TYPES_MEM_TO_IMAGE = 0,
  UR_EXP_IMAGE_COPY_INPUT_TYPES_IMAGE_TO_MEM = 1,
  UR_EXP_IMAGE_COPY_INPUT_TYPES_MEM_TO_MEM = 2,
  UR_EXP_IMAGE_COPY_INPUT_TYPES_IMAGE_TO_IMAGE = 3,
  UR_EXP_IMAGE_COPY_INPUT_TYPES_FORCE_UINT32 = 0x7fffffff
} ur_exp_image_copy_input_types_t;

/// The direction of urBindlessImagesImageCopyExp.
typedef enum ur_exp_image_copy_flag_t {
  UR_EXP_IMAGE_COPY_FLAG_HOST_TO_DEVICE = UR_BIT(0),
  UR_EXP_IMAGE_COPY_FLAG_DEVICE_TO_HOST = UR_BIT(1),
  UR_EXP_IMAGE_COPY_FLAG_DEVICE_TO_DEVICE = UR_BIT(2),
  UR_EXP_IMAGE_COPY_FLAG_HOST_TO_HOST = UR_BIT(3),
  UR_EXP_IMAGE_COPY_FLAG_FORCE_UINT32 = 0x7fffffff
} ur_exp_image_copy_flag_t;
/// Any combination of ur_exp_image_copy_flag_t.
typedef uint32_t ur_exp_image_copy_flags_t;
/// The bits that must be clear.
#define UR_EXP_IMAGE_COPY_FLAGS_MASK 0xfffffff0

/// In the chain of ur_sampler_desc_t: how to sample a mipmap.
typedef struct ur_exp_sampler_mip_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// The finest level to use.
  float minMipmapLevelClamp;
  /// The coarsest level to use.
  float maxMipmapLevelClamp;
  /// The limit on anisotropic filtering.
  float maxAnisotropy;
  /// How to read between levels.
  ur_sampler_filter_mode_t mipFilterMode;
} ur_exp_sampler_mip_properties_t;

/// In the chain of ur_sampler_desc_t: an addressing mode for each dimension.
typedef struct ur_exp_sampler_addr_modes_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// For x, y and z.
  ur_sampler_addressing_mode_t addrModes[3];
} ur_exp_sampler_addr_modes_t;

/// In the chain of ur_sampler_desc_t: how to sample a cube map.
typedef struct ur_exp_sampler_cubemap_properties_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (inout, optional) The next struct in a chain of extensions.
  void* pNext;
  /// What happens at the edges of faces.
  ur_exp_sampler_cubemap_filter_mode_t cubemapFilterMode;
} ur_exp_sampler_cubemap_properties_t;

/// The box that an image copy moves.
typedef struct ur_exp_image_copy_region_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (optional) The next struct in a chain of extensions.
  const void* pNext;
  /// Its corner within the source.
  ur_rect_offset_t srcOffset;
  /// Its corner within the destination.
  ur_rect_offset_t dstOffset;
  /// Its extent.
  ur_rect_region_t copyExtent;
} ur_exp_image_copy_region_t;

/// Destroys an unsampled image's handle, and leaves its storage.
/// @param hContext The context.
/// @param hDevice The device.
/// @param hImage The image.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_CONTEXT, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urBindlessImagesUnsampledImageHandleDestroyExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    ur_exp_image_native_handle_t hImage);

/// Destroys a sampled image's handle, and leaves its storage.
/// @param hContext The context.
/// @param hDevice The device.
/// @param hImage The image.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_CONTEXT, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urBindlessImagesSampledImageHandleDestroyExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    ur_exp_image_native_handle_t hImage);

/// Allocates storage for an image, in the driver's own layout.
/// @param hContext The context.
/// @param hDevice The device.
/// @param pImageFormat The channels of a pixel, and their type.
/// @param pImageDesc The image's kind and extent.
/// @param phImageMem (out) Receives the storage.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_IMAGE_FORMAT_DESCRIPTOR,
///   INVALID_ENUMERATION, INVALID_CONTEXT, INVALID_VALUE, INVALID_IMAGE_SIZE, INVALID_OPERATION.
UR_APIEXPORT ur_result_t UR_APICALL urBindlessImagesImageAllocateExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    const ur_image_format_t* pImageFormat,
    const ur_image_desc_t* pImageDesc,
    ur_exp_image_mem_native_handle_t* phImageMem);

/// Frees an image's storage.
/// @param hContext The context.
/// @param hDevice The device.
/// @param hImageMem The image's storage.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_CONTEXT, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urBindlessImagesImageFreeExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    ur_exp_image_mem_native_handle_t hImageMem);

/// Creates a handle through which kernels read and write single pixels.
/// @param hContext The context.
/// @param hDevice The device.
/// @param hImageMem The image's storage.
/// @param pImageFormat The channels of a pixel, and their type.
/// @param pImageDesc The image's kind and extent.
/// @param phImage (out) Receives the handle that kernels use.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_IMAGE_FORMAT_DESCRIPTOR,
///   INVALID_ENUMERATION, INVALID_CONTEXT, INVALID_VALUE, INVALID_IMAGE_SIZE, INVALID_OPERATION.
UR_APIEXPORT ur_result_t UR_APICALL urBindlessImagesUnsampledImageCreateExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    ur_exp_image_mem_native_handle_t hImageMem,
    const ur_image_format_t* pImageFormat,
    const ur_image_desc_t* pImageDesc,
    ur_exp_image_native_handle_t* phImage);

/// Creates a handle through which kernels sample an image.
/// @param hContext The context.
/// @param hDevice The device.
/// @param hImageMem The image's storage.
/// @param pImageFormat The channels of a pixel, and their type.
/// @param pImageDesc The image's kind and extent.
/// @param pSamplerDesc How to sample it.
/// @param phImage (out) Receives the handle that kernels use.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_IMAGE_FORMAT_DESCRIPTOR,
///   INVALID_ENUMERATION, INVALID_CONTEXT, INVALID_VALUE, INVALID_IMAGE_SIZE, INVALID_SAMPLER,
///   INVALID_OPERATION.
UR_APIEXPORT ur_result_t UR_APICALL urBindlessImagesSampledImageCreateExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    ur_exp_image_mem_native_handle_t hImageMem,
    const ur_image_format_t* pImageFormat,
    const ur_image_desc_t* pImageDesc,
    const ur_sampler_desc_t* pSamplerDesc,
    ur_exp_image_native_handle_t* phImage);

/// Enqueues a copy of pixels, with image storage, USM or host memory on either side. In DPC++
/// before 2026.0.
/// @param hQueue The queue.
/// @param pSrc Where the data comes from.
/// @param pDst Where the data goes.
/// @param pSrcImageDesc The source's shape.
/// @param pDstImageDesc The destination's shape.
/// @param pSrcImageFormat The source's pixel layout.
/// @param pDstImageFormat The destination's pixel layout.
/// @param pCopyRegion The box to copy.
/// @param imageCopyFlags Which sides are on the device.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_NULL_POINTER,
///   INVALID_IMAGE_FORMAT_DESCRIPTOR, INVALID_EVENT_WAIT_LIST, INVALID_QUEUE, INVALID_VALUE,
///   INVALID_IMAGE_SIZE, INVALID_OPERATION.
UR_APIEXPORT ur_result_t UR_APICALL urBindlessImagesImageCopyExp(
    ur_queue_handle_t hQueue,
    const void* pSrc,
    void* pDst,
    const ur_image_desc_t* pSrcImageDesc,
    const ur_image_desc_t* pDstImageDesc,
    const ur_image_format_t* pSrcImageFormat,
    const ur_image_format_t* pDstImageFormat,
    ur_exp_image_copy_region_t* pCopyRegion,
    ur_exp_image_copy_flags_t imageCopyFlags,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Asks about an image's storage.
/// @param hContext The context.
/// @param hImageMem The image's storage.
/// @param propName The query. Its description gives the type of the answer in brackets.
/// @param pPropValue (out, optional) Receives the answer.
/// @param pPropSizeRet (out, optional) Receives the size of the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION, UNSUPPORTED_ENUMERATION, INVALID_SIZE,
///   INVALID_DEVICE.
UR_APIEXPORT ur_result_t UR_APICALL urBindlessImagesImageGetInfoExp(
    ur_context_handle_t hContext,
    ur_exp_image_mem_native_handle_t hImageMem,
    ur_image_info_t propName,
    void* pPropValue,
    size_t* pPropSizeRet);

/// Asks whether a device can hold such an image in one kind of storage.
/// @param hContext The context.
/// @param hDevice The device.
/// @param pImageDesc The image's kind and extent.
/// @param pImageFormat The channels of a pixel, and their type.
/// @param imageMemHandleType How the image's storage is given.
/// @param pSupportedRet (out) Receives the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_ENUMERATION, INVALID_DEVICE,
///   INVALID_CONTEXT.
UR_APIEXPORT ur_result_t UR_APICALL urBindlessImagesGetImageMemoryHandleTypeSupportExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    const ur_image_desc_t* pImageDesc,
    const ur_image_format_t* pImageFormat,
    ur_exp_image_mem_type_t imageMemHandleType,
    ur_bool_t* pSupportedRet);

/// Asks whether such an image can have an unsampled handle.
/// @param hContext The context.
/// @param hDevice The device.
/// @param pImageDesc The image's kind and extent.
/// @param pImageFormat The channels of a pixel, and their type.
/// @param imageMemHandleType How the image's storage is given.
/// @param pSupportedRet (out) Receives the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_ENUMERATION, INVALID_DEVICE,
///   INVALID_CONTEXT.
UR_APIEXPORT ur_result_t UR_APICALL urBindlessImagesGetImageUnsampledHandleSupportExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    const ur_image_desc_t* pImageDesc,
    const ur_image_format_t* pImageFormat,
    ur_exp_image_mem_type_t imageMemHandleType,
    ur_bool_t* pSupportedRet);

/// Asks whether such an image can have a sampled handle.
/// @param hContext The context.
/// @param hDevice The device.
/// @param pImageDesc The image's kind and extent.
/// @param pImageFormat The channels of a pixel, and their type.
/// @param imageMemHandleType How the image's storage is given.
/// @param pSupportedRet (out) Receives the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_ENUMERATION, INVALID_DEVICE,
///   INVALID_CONTEXT.
UR_APIEXPORT ur_result_t UR_APICALL urBindlessImagesGetImageSampledHandleSupportExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    const ur_image_desc_t* pImageDesc,
    const ur_image_format_t* pImageFormat,
    ur_exp_image_mem_type_t imageMemHandleType,
    ur_bool_t* pSupportedRet);

/// Gives the storage of one level of a mipmap.
/// @param hContext The context.
/// @param hDevice The device.
/// @param hImageMem The image's storage.
/// @param mipmapLevel The level; 0 is the finest.
/// @param phImageMem (out) Receives the storage.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_CONTEXT, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urBindlessImagesMipmapGetLevelExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    ur_exp_image_mem_native_handle_t hImageMem,
    uint32_t mipmapLevel,
    ur_exp_image_mem_native_handle_t* phImageMem);

/// Frees a mipmap's storage, with all its levels.
/// @param hContext The context.
/// @param hDevice The device.
/// @param hMem The mipmap's storage.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_CONTEXT, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urBindlessImagesMipmapFreeExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    ur_exp_image_mem_native_handle_t hMem);

/// Like urBindlessImagesImageCopyExp, and is told what each end is. In DPC++ from 2026.0, as
/// urBindlessImagesImageCopyExp.
/// @param hQueue The queue.
/// @param pSrc Where the data comes from.
/// @param pDst Where the data goes.
/// @param pSrcImageDesc The source's shape.
/// @param pDstImageDesc The destination's shape.
/// @param pSrcImageFormat The source's pixel layout.
/// @param pDstImageFormat The destination's pixel layout.
/// @param pCopyRegion The box to copy.
/// @param imageCopyFlags Which sides are on the device.
/// @param imageCopyInputTypes Which sides are image storage.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_ENUMERATION, INVALID_NULL_HANDLE, INVALID_NULL_POINTER,
///   INVALID_EVENT_WAIT_LIST.
UR_APIEXPORT ur_result_t UR_APICALL urBindlessImagesImageCopyExp2(
    ur_queue_handle_t hQueue,
    const void* pSrc,
    void* pDst,
    const ur_image_desc_t* pSrcImageDesc,
    const ur_image_desc_t* pDstImageDesc,
    const ur_image_format_t* pSrcImageFormat,
    const ur_image_format_t* pDstImageFormat,
    ur_exp_image_copy_region_t* pCopyRegion,
    ur_exp_image_copy_flags_t imageCopyFlags,
    ur_exp_image_copy_input_types_t imageCopyInputTypes,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

// ---- External memory and semaphores -------------------------------------------------------------

/// Kinds of operating-system handle to memory.
typedef enum ur_exp_external_mem_type_t {
  /// A file descriptor that only a compatible driver understands.
  UR_EXP_EXTERNAL_MEM_TYPE_OPAQUE_FD = 0,
  /// The same, as a Windows handle.
  UR_EXP_EXTERNAL_MEM_TYPE_WIN32_NT = 1,
  UR_EXP_EXTERNAL_MEM_TYPE_WIN32_NT_DX12_RESOURCE = 2,
  /// A Linux dma-buf file descriptor.
  UR_EXP_EXTERNAL_MEM_TYPE_DMA_BUF = 3,
  UR_EXP_EXTERNAL_MEM_TYPE_WIN32_NT_DX11_RESOURCE = 4,
  UR_EXP_EXTERNAL_MEM_TYPE_FORCE_UINT32 = 0x7fffffff
} ur_exp_external_mem_type_t;

/// Kinds of operating-system handle to a semaphore. A fence or a timeline holds a counter; the
/// others are binary.
typedef enum ur_exp_external_semaphore_type_t {
  UR_EXP_EXTERNAL_SEMAPHORE_TYPE_OPAQUE_FD = 0,
  UR_EXP_EXTERNAL_SEMAPHORE_TYPE_WIN32_NT = 1,
  UR_EXP_EXTERNAL_SEMAPHORE_TYPE_WIN32_NT_DX12_FENCE = 2,
  UR_EXP_EXTERNAL_SEMAPHORE_TYPE_TIMELINE_FD = 3,
  UR_EXP_EXTERNAL_SEMAPHORE_TYPE_TIMELINE_WIN32_NT = 4,
  /// In DPC++ from 2026.2.
  UR_EXP_EXTERNAL_SEMAPHORE_TYPE_WIN32_NT_DX11_FENCE = 5,
  UR_EXP_EXTERNAL_SEMAPHORE_TYPE_FORCE_UINT32 = 0x7fffffff
} ur_exp_external_semaphore_type_t;

/// In the chain of an import's descriptor: the handle, on Linux.
typedef struct ur_exp_file_descriptor_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (optional) The next struct in a chain of extensions.
  const void* pNext;
  /// The file descriptor.
  int fd;
} ur_exp_file_descriptor_t;

/// In the chain of an import's descriptor: the handle, on Windows.
typedef struct ur_exp_win32_handle_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (optional) The next struct in a chain of extensions.
  const void* pNext;
  /// The HANDLE.
  void* handle;
} ur_exp_win32_handle_t;

/// In the chain of an import's descriptor: the object's name, on Windows. In DPC++ from 2026.2.
typedef struct ur_exp_win32_name_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (optional) The next struct in a chain of extensions.
  const void* pNext;
  /// Wide characters, ending in a NUL.
  const void* name;
} ur_exp_win32_name_t;

/// Heads the chain that holds a handle to memory.
typedef struct ur_exp_external_mem_desc_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (optional) The next struct in a chain of extensions.
  const void* pNext;
} ur_exp_external_mem_desc_t;

/// Heads the chain that holds a handle to a semaphore.
typedef struct ur_exp_external_semaphore_desc_t {
  /// Which struct this is. A struct in a pNext chain needs it; elsewhere it may be zero.
  ur_structure_type_t stype;
  /// (optional) The next struct in a chain of extensions.
  const void* pNext;
} ur_exp_external_semaphore_desc_t;

/// Imports memory that another API, such as Vulkan, has exported.
/// @param hContext The context.
/// @param hDevice The device.
/// @param size The number of bytes.
/// @param memHandleType The kind of operating-system handle.
/// @param pExternalMemDesc The chain that holds the handle.
/// @param phExternalMem (out) Receives the imported memory.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_ENUMERATION, INVALID_CONTEXT,
///   INVALID_VALUE, INVALID_MEM_OBJECT.
UR_APIEXPORT ur_result_t UR_APICALL urBindlessImagesImportExternalMemoryExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    size_t size,
    ur_exp_external_mem_type_t memHandleType,
    ur_exp_external_mem_desc_t* pExternalMemDesc,
    ur_exp_external_mem_handle_t* phExternalMem);

/// Views imported memory as an image's storage.
/// @param hContext The context.
/// @param hDevice The device.
/// @param pImageFormat The channels of a pixel, and their type.
/// @param pImageDesc The image's kind and extent.
/// @param hExternalMem The imported memory.
/// @param phImageMem (out) Receives the storage.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_IMAGE_FORMAT_DESCRIPTOR,
///   INVALID_ENUMERATION, INVALID_CONTEXT, INVALID_VALUE, INVALID_IMAGE_SIZE, INVALID_OPERATION.
UR_APIEXPORT ur_result_t UR_APICALL urBindlessImagesMapExternalArrayExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    const ur_image_format_t* pImageFormat,
    const ur_image_desc_t* pImageDesc,
    ur_exp_external_mem_handle_t hExternalMem,
    ur_exp_image_mem_native_handle_t* phImageMem);

/// Gives a range of imported memory a device address.
/// @param hContext The context.
/// @param hDevice The device.
/// @param offset Where the range starts within that memory.
/// @param size The number of bytes.
/// @param hExternalMem The imported memory.
/// @param ppRetMem (out) Receives the address.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_CONTEXT, INVALID_VALUE,
///   INVALID_IMAGE_SIZE, INVALID_OPERATION.
UR_APIEXPORT ur_result_t UR_APICALL urBindlessImagesMapExternalLinearMemoryExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    uint64_t offset,
    uint64_t size,
    ur_exp_external_mem_handle_t hExternalMem,
    void** ppRetMem);

/// Ends an import of memory.
/// @param hContext The context.
/// @param hDevice The device.
/// @param hExternalMem The imported memory.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_CONTEXT, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urBindlessImagesReleaseExternalMemoryExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    ur_exp_external_mem_handle_t hExternalMem);

/// Gives up an address from urBindlessImagesMapExternalLinearMemoryExp.
/// @param hContext The context.
/// @param hDevice The device.
/// @param pMem That address.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_CONTEXT.
UR_APIEXPORT ur_result_t UR_APICALL urBindlessImagesFreeMappedLinearMemoryExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    void* pMem);

/// Asks whether a device can import memory through one kind of handle.
/// @param hDevice The device.
/// @param memHandleType The kind of operating-system handle.
/// @param pSupportedRet (out) Receives the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_ENUMERATION, INVALID_DEVICE,
///   INVALID_CONTEXT.
UR_APIEXPORT ur_result_t UR_APICALL urBindlessImagesSupportsImportingHandleTypeExp(
    ur_device_handle_t hDevice,
    ur_exp_external_mem_type_t memHandleType,
    ur_bool_t* pSupportedRet);

/// Imports a semaphore that another API has exported.
/// @param hContext The context.
/// @param hDevice The device.
/// @param semHandleType The kind of operating-system handle.
/// @param pExternalSemaphoreDesc The chain that holds the handle.
/// @param phExternalSemaphore (out) Receives the imported semaphore.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_ENUMERATION, INVALID_CONTEXT,
///   INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urBindlessImagesImportExternalSemaphoreExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    ur_exp_external_semaphore_type_t semHandleType,
    ur_exp_external_semaphore_desc_t* pExternalSemaphoreDesc,
    ur_exp_external_semaphore_handle_t* phExternalSemaphore);

/// Ends an import of a semaphore.
/// @param hContext The context.
/// @param hDevice The device.
/// @param hExternalSemaphore The imported semaphore.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_CONTEXT, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urBindlessImagesReleaseExternalSemaphoreExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    ur_exp_external_semaphore_handle_t hExternalSemaphore);

/// Enqueues a wait for an imported semaphore.
/// @param hQueue The queue.
/// @param hSemaphore The imported semaphore.
/// @param hasWaitValue Whether the semaphore holds a counter.
/// @param waitValue The count to wait for.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_EVENT_WAIT_LIST, INVALID_QUEUE, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urBindlessImagesWaitExternalSemaphoreExp(
    ur_queue_handle_t hQueue,
    ur_exp_external_semaphore_handle_t hSemaphore,
    bool hasWaitValue,
    uint64_t waitValue,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Enqueues the signalling of an imported semaphore.
/// @param hQueue The queue.
/// @param hSemaphore The imported semaphore.
/// @param hasSignalValue Whether the semaphore holds a counter.
/// @param signalValue The count to set.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_EVENT_WAIT_LIST, INVALID_QUEUE, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urBindlessImagesSignalExternalSemaphoreExp(
    ur_queue_handle_t hQueue,
    ur_exp_external_semaphore_handle_t hSemaphore,
    bool hasSignalValue,
    uint64_t signalValue,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Allocates device memory that can be shared with another API or process.
/// @param hContext The context.
/// @param hDevice The device.
/// @param alignment A power of two, or 0 for the default.
/// @param size The number of bytes.
/// @param handleTypeToExport The kind of operating-system handle.
/// @param ppMem (out) Receives the address of the allocation.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_ENUMERATION,
///   INVALID_USM_SIZE, UNSUPPORTED_ALIGNMENT, INVALID_CONTEXT, INVALID_DEVICE, INVALID_VALUE,
///   UNSUPPORTED_SIZE.
UR_APIEXPORT ur_result_t UR_APICALL urMemoryExportAllocExportableMemoryExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    size_t alignment,
    size_t size,
    ur_exp_external_mem_type_t handleTypeToExport,
    void** ppMem);

/// Frees exportable memory.
/// @param hContext The context.
/// @param hDevice The device.
/// @param pMem The address that the allocating call returned.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_CONTEXT, INVALID_DEVICE,
///   INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urMemoryExportFreeExportableMemoryExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    void* pMem);

/// Gives an operating-system handle to exportable memory.
/// @param hContext The context.
/// @param hDevice The device.
/// @param handleTypeToExport The kind of operating-system handle.
/// @param pMem The address that the allocating call returned.
/// @param pMemHandleRet (out) Receives a file descriptor or a HANDLE, according to the kind.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_ENUMERATION, INVALID_CONTEXT,
///   INVALID_DEVICE.
UR_APIEXPORT ur_result_t UR_APICALL urMemoryExportExportMemoryHandleExp(
    ur_context_handle_t hContext,
    ur_device_handle_t hDevice,
    ur_exp_external_mem_type_t handleTypeToExport,
    void* pMem,
    void* pMemHandleRet);

// ---- Function numbers ---------------------------------------------------------------------------

/// A stable number for each function.
typedef enum ur_function_t {
  UR_FUNCTION_CONTEXT_CREATE = 1,
  UR_FUNCTION_CONTEXT_RETAIN = 2,
  UR_FUNCTION_CONTEXT_RELEASE = 3,
  UR_FUNCTION_CONTEXT_GET_INFO = 4,
  UR_FUNCTION_CONTEXT_GET_NATIVE_HANDLE = 5,
  UR_FUNCTION_CONTEXT_CREATE_WITH_NATIVE_HANDLE = 6,
  UR_FUNCTION_CONTEXT_SET_EXTENDED_DELETER = 7,
  UR_FUNCTION_DEVICE_GET = 8,
  UR_FUNCTION_DEVICE_GET_INFO = 9,
  UR_FUNCTION_DEVICE_RETAIN = 10,
  UR_FUNCTION_DEVICE_RELEASE = 11,
  UR_FUNCTION_DEVICE_PARTITION = 12,
  UR_FUNCTION_DEVICE_SELECT_BINARY = 13,
  UR_FUNCTION_DEVICE_GET_NATIVE_HANDLE = 14,
  UR_FUNCTION_DEVICE_CREATE_WITH_NATIVE_HANDLE = 15,
  UR_FUNCTION_DEVICE_GET_GLOBAL_TIMESTAMPS = 16,
  UR_FUNCTION_ENQUEUE_KERNEL_LAUNCH = 17,
  UR_FUNCTION_ENQUEUE_EVENTS_WAIT = 18,
  UR_FUNCTION_ENQUEUE_EVENTS_WAIT_WITH_BARRIER = 19,
  UR_FUNCTION_ENQUEUE_MEM_BUFFER_READ = 20,
  UR_FUNCTION_ENQUEUE_MEM_BUFFER_WRITE = 21,
  UR_FUNCTION_ENQUEUE_MEM_BUFFER_READ_RECT = 22,
  UR_FUNCTION_ENQUEUE_MEM_BUFFER_WRITE_RECT = 23,
  UR_FUNCTION_ENQUEUE_MEM_BUFFER_COPY = 24,
  UR_FUNCTION_ENQUEUE_MEM_BUFFER_COPY_RECT = 25,
  UR_FUNCTION_ENQUEUE_MEM_BUFFER_FILL = 26,
  UR_FUNCTION_ENQUEUE_MEM_IMAGE_READ = 27,
  UR_FUNCTION_ENQUEUE_MEM_IMAGE_WRITE = 28,
  UR_FUNCTION_ENQUEUE_MEM_IMAGE_COPY = 29,
  UR_FUNCTION_ENQUEUE_MEM_BUFFER_MAP = 30,
  UR_FUNCTION_ENQUEUE_MEM_UNMAP = 31,
  UR_FUNCTION_ENQUEUE_USM_FILL = 32,
  UR_FUNCTION_ENQUEUE_USM_MEMCPY = 33,
  UR_FUNCTION_ENQUEUE_USM_PREFETCH = 34,
  UR_FUNCTION_ENQUEUE_USM_ADVISE = 35,
  UR_FUNCTION_ENQUEUE_DEVICE_GLOBAL_VARIABLE_WRITE = 38,
  UR_FUNCTION_ENQUEUE_DEVICE_GLOBAL_VARIABLE_READ = 39,
  UR_FUNCTION_EVENT_GET_INFO = 40,
  UR_FUNCTION_EVENT_GET_PROFILING_INFO = 41,
  UR_FUNCTION_EVENT_WAIT = 42,
  UR_FUNCTION_EVENT_RETAIN = 43,
  UR_FUNCTION_EVENT_RELEASE = 44,
  UR_FUNCTION_EVENT_GET_NATIVE_HANDLE = 45,
  UR_FUNCTION_EVENT_CREATE_WITH_NATIVE_HANDLE = 46,
  UR_FUNCTION_EVENT_SET_CALLBACK = 47,
  UR_FUNCTION_KERNEL_CREATE = 48,
  UR_FUNCTION_KERNEL_SET_ARG_VALUE = 49,
  UR_FUNCTION_KERNEL_SET_ARG_LOCAL = 50,
  UR_FUNCTION_KERNEL_GET_INFO = 51,
  UR_FUNCTION_KERNEL_GET_GROUP_INFO = 52,
  UR_FUNCTION_KERNEL_GET_SUB_GROUP_INFO = 53,
  UR_FUNCTION_KERNEL_RETAIN = 54,
  UR_FUNCTION_KERNEL_RELEASE = 55,
  UR_FUNCTION_KERNEL_SET_ARG_POINTER = 56,
  UR_FUNCTION_KERNEL_SET_EXEC_INFO = 57,
  UR_FUNCTION_KERNEL_SET_ARG_SAMPLER = 58,
  UR_FUNCTION_KERNEL_SET_ARG_MEM_OBJ = 59,
  UR_FUNCTION_KERNEL_SET_SPECIALIZATION_CONSTANTS = 60,
  UR_FUNCTION_KERNEL_GET_NATIVE_HANDLE = 61,
  UR_FUNCTION_KERNEL_CREATE_WITH_NATIVE_HANDLE = 62,
  UR_FUNCTION_MEM_IMAGE_CREATE = 63,
  UR_FUNCTION_MEM_BUFFER_CREATE = 64,
  UR_FUNCTION_MEM_RETAIN = 65,
  UR_FUNCTION_MEM_RELEASE = 66,
  UR_FUNCTION_MEM_BUFFER_PARTITION = 67,
  UR_FUNCTION_MEM_GET_NATIVE_HANDLE = 68,
  UR_FUNCTION_ENQUEUE_READ_HOST_PIPE = 69,
  UR_FUNCTION_MEM_GET_INFO = 70,
  UR_FUNCTION_MEM_IMAGE_GET_INFO = 71,
  UR_FUNCTION_PLATFORM_GET = 72,
  UR_FUNCTION_PLATFORM_GET_INFO = 73,
  UR_FUNCTION_PLATFORM_GET_API_VERSION = 74,
  UR_FUNCTION_PLATFORM_GET_NATIVE_HANDLE = 75,
  UR_FUNCTION_PLATFORM_CREATE_WITH_NATIVE_HANDLE = 76,
  UR_FUNCTION_PROGRAM_CREATE_WITH_IL = 78,
  UR_FUNCTION_PROGRAM_CREATE_WITH_BINARY = 79,
  UR_FUNCTION_PROGRAM_BUILD = 80,
  UR_FUNCTION_PROGRAM_COMPILE = 81,
  UR_FUNCTION_PROGRAM_LINK = 82,
  UR_FUNCTION_PROGRAM_RETAIN = 83,
  UR_FUNCTION_PROGRAM_RELEASE = 84,
  UR_FUNCTION_PROGRAM_GET_FUNCTION_POINTER = 85,
  UR_FUNCTION_PROGRAM_GET_INFO = 86,
  UR_FUNCTION_PROGRAM_GET_BUILD_INFO = 87,
  UR_FUNCTION_PROGRAM_SET_SPECIALIZATION_CONSTANTS = 88,
  UR_FUNCTION_PROGRAM_GET_NATIVE_HANDLE = 89,
  UR_FUNCTION_PROGRAM_CREATE_WITH_NATIVE_HANDLE = 90,
  UR_FUNCTION_QUEUE_GET_INFO = 91,
  UR_FUNCTION_QUEUE_CREATE = 92,
  UR_FUNCTION_QUEUE_RETAIN = 93,
  UR_FUNCTION_QUEUE_RELEASE = 94,
  UR_FUNCTION_QUEUE_GET_NATIVE_HANDLE = 95,
  UR_FUNCTION_QUEUE_CREATE_WITH_NATIVE_HANDLE = 96,
  UR_FUNCTION_QUEUE_FINISH = 97,
  UR_FUNCTION_QUEUE_FLUSH = 98,
  UR_FUNCTION_SAMPLER_CREATE = 101,
  UR_FUNCTION_SAMPLER_RETAIN = 102,
  UR_FUNCTION_SAMPLER_RELEASE = 103,
  UR_FUNCTION_SAMPLER_GET_INFO = 104,
  UR_FUNCTION_SAMPLER_GET_NATIVE_HANDLE = 105,
  UR_FUNCTION_SAMPLER_CREATE_WITH_NATIVE_HANDLE = 106,
  UR_FUNCTION_USM_HOST_ALLOC = 107,
  UR_FUNCTION_USM_DEVICE_ALLOC = 108,
  UR_FUNCTION_USM_SHARED_ALLOC = 109,
  UR_FUNCTION_USM_FREE = 110,
  UR_FUNCTION_USM_GET_MEM_ALLOC_INFO = 111,
  UR_FUNCTION_USM_POOL_CREATE = 112,
  UR_FUNCTION_COMMAND_BUFFER_CREATE_EXP = 113,
  UR_FUNCTION_PLATFORM_GET_BACKEND_OPTION = 114,
  UR_FUNCTION_MEM_BUFFER_CREATE_WITH_NATIVE_HANDLE = 115,
  UR_FUNCTION_MEM_IMAGE_CREATE_WITH_NATIVE_HANDLE = 116,
  UR_FUNCTION_ENQUEUE_WRITE_HOST_PIPE = 117,
  UR_FUNCTION_USM_POOL_RETAIN = 118,
  UR_FUNCTION_USM_POOL_RELEASE = 119,
  UR_FUNCTION_USM_POOL_GET_INFO = 120,
  UR_FUNCTION_COMMAND_BUFFER_RETAIN_EXP = 121,
  UR_FUNCTION_COMMAND_BUFFER_RELEASE_EXP = 122,
  UR_FUNCTION_COMMAND_BUFFER_FINALIZE_EXP = 123,
  UR_FUNCTION_COMMAND_BUFFER_APPEND_KERNEL_LAUNCH_EXP = 125,
  UR_FUNCTION_USM_PITCHED_ALLOC_EXP = 132,
  UR_FUNCTION_BINDLESS_IMAGES_UNSAMPLED_IMAGE_HANDLE_DESTROY_EXP = 133,
  UR_FUNCTION_BINDLESS_IMAGES_SAMPLED_IMAGE_HANDLE_DESTROY_EXP = 134,
  UR_FUNCTION_BINDLESS_IMAGES_IMAGE_ALLOCATE_EXP = 135,
  UR_FUNCTION_BINDLESS_IMAGES_IMAGE_FREE_EXP = 136,
  UR_FUNCTION_BINDLESS_IMAGES_UNSAMPLED_IMAGE_CREATE_EXP = 137,
  UR_FUNCTION_BINDLESS_IMAGES_SAMPLED_IMAGE_CREATE_EXP = 138,
  UR_FUNCTION_BINDLESS_IMAGES_IMAGE_COPY_EXP = 139,
  UR_FUNCTION_BINDLESS_IMAGES_IMAGE_GET_INFO_EXP = 140,
  UR_FUNCTION_BINDLESS_IMAGES_MIPMAP_GET_LEVEL_EXP = 141,
  UR_FUNCTION_BINDLESS_IMAGES_MIPMAP_FREE_EXP = 142,
  UR_FUNCTION_BINDLESS_IMAGES_MAP_EXTERNAL_ARRAY_EXP = 144,
  UR_FUNCTION_BINDLESS_IMAGES_RELEASE_EXTERNAL_SEMAPHORE_EXP = 147,
  UR_FUNCTION_BINDLESS_IMAGES_WAIT_EXTERNAL_SEMAPHORE_EXP = 148,
  UR_FUNCTION_BINDLESS_IMAGES_SIGNAL_EXTERNAL_SEMAPHORE_EXP = 149,
  UR_FUNCTION_ENQUEUE_USM_FILL_2D = 151,
  UR_FUNCTION_ENQUEUE_USM_MEMCPY_2D = 152,
  UR_FUNCTION_VIRTUAL_MEM_GRANULARITY_GET_INFO = 153,
  UR_FUNCTION_VIRTUAL_MEM_RESERVE = 154,
  UR_FUNCTION_VIRTUAL_MEM_FREE = 155,
  UR_FUNCTION_VIRTUAL_MEM_MAP = 156,
  UR_FUNCTION_VIRTUAL_MEM_UNMAP = 157,
  UR_FUNCTION_VIRTUAL_MEM_SET_ACCESS = 158,
  UR_FUNCTION_VIRTUAL_MEM_GET_INFO = 159,
  UR_FUNCTION_PHYSICAL_MEM_CREATE = 160,
  UR_FUNCTION_PHYSICAL_MEM_RETAIN = 161,
  UR_FUNCTION_PHYSICAL_MEM_RELEASE = 162,
  UR_FUNCTION_USM_IMPORT_EXP = 163,
  UR_FUNCTION_USM_RELEASE_EXP = 164,
  UR_FUNCTION_USM_P2P_ENABLE_PEER_ACCESS_EXP = 165,
  UR_FUNCTION_USM_P2P_DISABLE_PEER_ACCESS_EXP = 166,
  UR_FUNCTION_USM_P2P_PEER_ACCESS_GET_INFO_EXP = 167,
  UR_FUNCTION_LOADER_CONFIG_CREATE = 172,
  UR_FUNCTION_LOADER_CONFIG_RELEASE = 173,
  UR_FUNCTION_LOADER_CONFIG_RETAIN = 174,
  UR_FUNCTION_LOADER_CONFIG_GET_INFO = 175,
  UR_FUNCTION_LOADER_CONFIG_ENABLE_LAYER = 176,
  UR_FUNCTION_ADAPTER_RELEASE = 177,
  UR_FUNCTION_ADAPTER_GET = 178,
  UR_FUNCTION_ADAPTER_RETAIN = 179,
  UR_FUNCTION_ADAPTER_GET_LAST_ERROR = 180,
  UR_FUNCTION_ADAPTER_GET_INFO = 181,
  UR_FUNCTION_PROGRAM_BUILD_EXP = 197,
  UR_FUNCTION_PROGRAM_COMPILE_EXP = 198,
  UR_FUNCTION_PROGRAM_LINK_EXP = 199,
  UR_FUNCTION_LOADER_CONFIG_SET_CODE_LOCATION_CALLBACK = 200,
  UR_FUNCTION_LOADER_INIT = 201,
  UR_FUNCTION_LOADER_TEAR_DOWN = 202,
  UR_FUNCTION_PROGRAM_GET_GLOBAL_VARIABLE_POINTER = 216,
  UR_FUNCTION_DEVICE_GET_SELECTED = 217,
  UR_FUNCTION_COMMAND_BUFFER_UPDATE_KERNEL_LAUNCH_EXP = 220,
  UR_FUNCTION_COMMAND_BUFFER_GET_INFO_EXP = 221,
  UR_FUNCTION_ENQUEUE_TIMESTAMP_RECORDING_EXP = 223,
  UR_FUNCTION_KERNEL_GET_SUGGESTED_LOCAL_WORK_SIZE = 225,
  UR_FUNCTION_BINDLESS_IMAGES_IMPORT_EXTERNAL_MEMORY_EXP = 226,
  UR_FUNCTION_BINDLESS_IMAGES_IMPORT_EXTERNAL_SEMAPHORE_EXP = 227,
  UR_FUNCTION_ENQUEUE_NATIVE_COMMAND_EXP = 228,
  UR_FUNCTION_LOADER_CONFIG_SET_MOCKING_ENABLED = 229,
  UR_FUNCTION_BINDLESS_IMAGES_RELEASE_EXTERNAL_MEMORY_EXP = 230,
  UR_FUNCTION_COMMAND_BUFFER_APPEND_USM_MEMCPY_EXP = 231,
  UR_FUNCTION_COMMAND_BUFFER_APPEND_USM_FILL_EXP = 232,
  UR_FUNCTION_COMMAND_BUFFER_APPEND_MEM_BUFFER_COPY_EXP = 233,
  UR_FUNCTION_COMMAND_BUFFER_APPEND_MEM_BUFFER_WRITE_EXP = 234,
  UR_FUNCTION_COMMAND_BUFFER_APPEND_MEM_BUFFER_READ_EXP = 235,
  UR_FUNCTION_COMMAND_BUFFER_APPEND_MEM_BUFFER_COPY_RECT_EXP = 236,
  UR_FUNCTION_COMMAND_BUFFER_APPEND_MEM_BUFFER_WRITE_RECT_EXP = 237,
  UR_FUNCTION_COMMAND_BUFFER_APPEND_MEM_BUFFER_READ_RECT_EXP = 238,
  UR_FUNCTION_COMMAND_BUFFER_APPEND_MEM_BUFFER_FILL_EXP = 239,
  UR_FUNCTION_COMMAND_BUFFER_APPEND_USM_PREFETCH_EXP = 240,
  UR_FUNCTION_COMMAND_BUFFER_APPEND_USM_ADVISE_EXP = 241,
  UR_FUNCTION_ENQUEUE_COMMAND_BUFFER_EXP = 242,
  UR_FUNCTION_COMMAND_BUFFER_UPDATE_SIGNAL_EVENT_EXP = 243,
  UR_FUNCTION_COMMAND_BUFFER_UPDATE_WAIT_EVENTS_EXP = 244,
  UR_FUNCTION_BINDLESS_IMAGES_MAP_EXTERNAL_LINEAR_MEMORY_EXP = 245,
  UR_FUNCTION_ENQUEUE_EVENTS_WAIT_WITH_BARRIER_EXT = 246,
  UR_FUNCTION_PHYSICAL_MEM_GET_INFO = 249,
  UR_FUNCTION_ENQUEUE_USM_DEVICE_ALLOC_EXP = 250,
  UR_FUNCTION_ENQUEUE_USM_SHARED_ALLOC_EXP = 251,
  UR_FUNCTION_ENQUEUE_USM_HOST_ALLOC_EXP = 252,
  UR_FUNCTION_ENQUEUE_USM_FREE_EXP = 253,
  UR_FUNCTION_USM_POOL_CREATE_EXP = 254,
  UR_FUNCTION_USM_POOL_DESTROY_EXP = 255,
  UR_FUNCTION_USM_POOL_GET_DEFAULT_DEVICE_POOL_EXP = 257,
  UR_FUNCTION_USM_POOL_SET_DEVICE_POOL_EXP = 259,
  UR_FUNCTION_USM_POOL_GET_DEVICE_POOL_EXP = 260,
  UR_FUNCTION_USM_POOL_TRIM_TO_EXP = 261,
  UR_FUNCTION_USM_POOL_GET_INFO_EXP = 262,
  UR_FUNCTION_COMMAND_BUFFER_APPEND_NATIVE_COMMAND_EXP = 263,
  UR_FUNCTION_COMMAND_BUFFER_GET_NATIVE_HANDLE_EXP = 264,
  UR_FUNCTION_USM_POOL_SET_INFO_EXP = 265,
  UR_FUNCTION_ADAPTER_SET_LOGGER_CALLBACK = 266,
  UR_FUNCTION_ADAPTER_SET_LOGGER_CALLBACK_LEVEL = 267,
  UR_FUNCTION_BINDLESS_IMAGES_GET_IMAGE_UNSAMPLED_HANDLE_SUPPORT_EXP = 268,
  UR_FUNCTION_BINDLESS_IMAGES_GET_IMAGE_SAMPLED_HANDLE_SUPPORT_EXP = 269,
  UR_FUNCTION_BINDLESS_IMAGES_GET_IMAGE_MEMORY_HANDLE_TYPE_SUPPORT_EXP = 270,
  UR_FUNCTION_BINDLESS_IMAGES_FREE_MAPPED_LINEAR_MEMORY_EXP = 271,
  UR_FUNCTION_KERNEL_SUGGEST_MAX_COOPERATIVE_GROUP_COUNT = 272,
  UR_FUNCTION_USM_CONTEXT_MEMCPY_EXP = 273,
  UR_FUNCTION_MEMORY_EXPORT_ALLOC_EXPORTABLE_MEMORY_EXP = 285,
  UR_FUNCTION_MEMORY_EXPORT_FREE_EXPORTABLE_MEMORY_EXP = 286,
  UR_FUNCTION_MEMORY_EXPORT_EXPORT_MEMORY_HANDLE_EXP = 287,
  UR_FUNCTION_BINDLESS_IMAGES_SUPPORTS_IMPORTING_HANDLE_TYPE_EXP = 288,
  UR_FUNCTION_IPC_GET_MEM_HANDLE_EXP = 289,
  UR_FUNCTION_IPC_PUT_MEM_HANDLE_EXP = 290,
  UR_FUNCTION_IPC_OPEN_MEM_HANDLE_EXP = 291,
  UR_FUNCTION_IPC_CLOSE_MEM_HANDLE_EXP = 292,
  UR_FUNCTION_DEVICE_WAIT_EXP = 293,
  UR_FUNCTION_PROGRAM_DYNAMIC_LINK_EXP = 294,
  UR_FUNCTION_ENQUEUE_KERNEL_LAUNCH_WITH_ARGS_EXP = 295,
  UR_FUNCTION_GRAPH_CREATE_EXP = 296,
  UR_FUNCTION_QUEUE_BEGIN_GRAPH_CAPTURE_EXP = 297,
  UR_FUNCTION_QUEUE_BEGIN_CAPTURE_INTO_GRAPH_EXP = 298,
  UR_FUNCTION_QUEUE_END_GRAPH_CAPTURE_EXP = 299,
  UR_FUNCTION_GRAPH_DESTROY_EXP = 302,
  UR_FUNCTION_GRAPH_EXECUTABLE_GRAPH_DESTROY_EXP = 303,
  UR_FUNCTION_QUEUE_IS_GRAPH_CAPTURE_ENABLED_EXP = 304,
  UR_FUNCTION_GRAPH_IS_EMPTY_EXP = 305,
  UR_FUNCTION_GRAPH_DUMP_CONTENTS_EXP = 306,
  UR_FUNCTION_GRAPH_INSTANTIATE_GRAPH_EXP = 307,
  UR_FUNCTION_ENQUEUE_GRAPH_EXP = 308,
  UR_FUNCTION_ENQUEUE_HOST_TASK_EXP = 309,
  UR_FUNCTION_COMMAND_BUFFER_APPEND_KERNEL_LAUNCH_WITH_ARGS_EXP = 310,
  UR_FUNCTION_KERNEL_GET_SUGGESTED_LOCAL_WORK_SIZE_WITH_ARGS = 311,
  UR_FUNCTION_USM_HOST_ALLOC_REGISTER_EXP = 312,
  UR_FUNCTION_USM_HOST_ALLOC_UNREGISTER_EXP = 313,
  UR_FUNCTION_QUEUE_GET_GRAPH_EXP = 314,
  UR_FUNCTION_GRAPH_SET_DESTRUCTION_CALLBACK_EXP = 315,
  UR_FUNCTION_IPC_GET_PHYS_MEM_HANDLE_EXP = 316,
  UR_FUNCTION_IPC_PUT_PHYS_MEM_HANDLE_EXP = 317,
  UR_FUNCTION_IPC_OPEN_PHYS_MEM_HANDLE_EXP = 318,
  UR_FUNCTION_IPC_CLOSE_PHYS_MEM_HANDLE_EXP = 319,
  UR_FUNCTION_GRAPH_GET_NATIVE_HANDLE_EXP = 320,
  UR_FUNCTION_GRAPH_EXECUTABLE_GRAPH_GET_NATIVE_HANDLE_EXP = 321,
  UR_FUNCTION_EVENT_CREATE_EXP = 322,
  UR_FUNCTION_IPC_GET_EVENT_HANDLE_EXP = 323,
  UR_FUNCTION_IPC_PUT_EVENT_HANDLE_EXP = 324,
  UR_FUNCTION_IPC_OPEN_EVENT_HANDLE_EXP = 325,
  UR_FUNCTION_GRAPH_GET_ID_EXP = 326,
  UR_FUNCTION_FORCE_UINT32 = 0x7fffffff
} ur_function_t;

// ---- Arguments as structs, for tools ------------------------------------------------------------

/// The address of each argument of urLoaderConfigCreate.
typedef struct ur_loader_config_create_params_t {
  ur_loader_config_handle_t** pphLoaderConfig;
} ur_loader_config_create_params_t;

/// The address of each argument of urLoaderConfigRetain.
typedef struct ur_loader_config_retain_params_t {
  ur_loader_config_handle_t* phLoaderConfig;
} ur_loader_config_retain_params_t;

/// The address of each argument of urLoaderConfigRelease.
typedef struct ur_loader_config_release_params_t {
  ur_loader_config_handle_t* phLoaderConfig;
} ur_loader_config_release_params_t;

/// The address of each argument of urLoaderConfigGetInfo.
typedef struct ur_loader_config_get_info_params_t {
  ur_loader_config_handle_t* phLoaderConfig;
  ur_loader_config_info_t* ppropName;
  size_t* ppropSize;
  void** ppPropValue;
  size_t** ppPropSizeRet;
} ur_loader_config_get_info_params_t;

/// The address of each argument of urLoaderConfigEnableLayer.
typedef struct ur_loader_config_enable_layer_params_t {
  ur_loader_config_handle_t* phLoaderConfig;
  const char** ppLayerName;
} ur_loader_config_enable_layer_params_t;

/// The address of each argument of urLoaderConfigSetCodeLocationCallback.
typedef struct ur_loader_config_set_code_location_callback_params_t {
  ur_loader_config_handle_t* phLoaderConfig;
  ur_code_location_callback_t* ppfnCodeloc;
  void** ppUserData;
} ur_loader_config_set_code_location_callback_params_t;

/// The address of each argument of urLoaderConfigSetMockingEnabled.
typedef struct ur_loader_config_set_mocking_enabled_params_t {
  ur_loader_config_handle_t* phLoaderConfig;
  ur_bool_t* penable;
} ur_loader_config_set_mocking_enabled_params_t;

/// The address of each argument of urLoaderInit.
typedef struct ur_loader_init_params_t {
  ur_device_init_flags_t* pdevice_flags;
  ur_loader_config_handle_t* phLoaderConfig;
} ur_loader_init_params_t;

/// The address of each argument of urAdapterGet.
typedef struct ur_adapter_get_params_t {
  uint32_t* pNumEntries;
  ur_adapter_handle_t** pphAdapters;
  uint32_t** ppNumAdapters;
} ur_adapter_get_params_t;

/// The address of each argument of urAdapterRelease.
typedef struct ur_adapter_release_params_t {
  ur_adapter_handle_t* phAdapter;
} ur_adapter_release_params_t;

/// The address of each argument of urAdapterRetain.
typedef struct ur_adapter_retain_params_t {
  ur_adapter_handle_t* phAdapter;
} ur_adapter_retain_params_t;

/// The address of each argument of urAdapterGetLastError.
typedef struct ur_adapter_get_last_error_params_t {
  ur_adapter_handle_t* phAdapter;
  const char*** pppMessage;
  int32_t** ppError;
} ur_adapter_get_last_error_params_t;

/// The address of each argument of urAdapterGetInfo.
typedef struct ur_adapter_get_info_params_t {
  ur_adapter_handle_t* phAdapter;
  ur_adapter_info_t* ppropName;
  size_t* ppropSize;
  void** ppPropValue;
  size_t** ppPropSizeRet;
} ur_adapter_get_info_params_t;

/// The address of each argument of urAdapterSetLoggerCallback.
typedef struct ur_adapter_set_logger_callback_params_t {
  ur_adapter_handle_t* phAdapter;
  ur_logger_callback_t* ppfnLoggerCallback;
  void** ppUserData;
  ur_logger_level_t* plevel;
} ur_adapter_set_logger_callback_params_t;

/// The address of each argument of urAdapterSetLoggerCallbackLevel.
typedef struct ur_adapter_set_logger_callback_level_params_t {
  ur_adapter_handle_t* phAdapter;
  ur_logger_level_t* plevel;
} ur_adapter_set_logger_callback_level_params_t;

/// The address of each argument of urPlatformGet.
typedef struct ur_platform_get_params_t {
  ur_adapter_handle_t* phAdapter;
  uint32_t* pNumEntries;
  ur_platform_handle_t** pphPlatforms;
  uint32_t** ppNumPlatforms;
} ur_platform_get_params_t;

/// The address of each argument of urPlatformGetInfo.
typedef struct ur_platform_get_info_params_t {
  ur_platform_handle_t* phPlatform;
  ur_platform_info_t* ppropName;
  size_t* ppropSize;
  void** ppPropValue;
  size_t** ppPropSizeRet;
} ur_platform_get_info_params_t;

/// The address of each argument of urPlatformGetApiVersion.
typedef struct ur_platform_get_api_version_params_t {
  ur_platform_handle_t* phPlatform;
  ur_api_version_t** ppVersion;
} ur_platform_get_api_version_params_t;

/// The address of each argument of urPlatformGetNativeHandle.
typedef struct ur_platform_get_native_handle_params_t {
  ur_platform_handle_t* phPlatform;
  ur_native_handle_t** pphNativePlatform;
} ur_platform_get_native_handle_params_t;

/// The address of each argument of urPlatformCreateWithNativeHandle.
typedef struct ur_platform_create_with_native_handle_params_t {
  ur_native_handle_t* phNativePlatform;
  ur_adapter_handle_t* phAdapter;
  const ur_platform_native_properties_t** ppProperties;
  ur_platform_handle_t** pphPlatform;
} ur_platform_create_with_native_handle_params_t;

/// The address of each argument of urPlatformGetBackendOption.
typedef struct ur_platform_get_backend_option_params_t {
  ur_platform_handle_t* phPlatform;
  const char** ppFrontendOption;
  const char*** pppPlatformOption;
} ur_platform_get_backend_option_params_t;

/// The address of each argument of urDeviceGet.
typedef struct ur_device_get_params_t {
  ur_platform_handle_t* phPlatform;
  ur_device_type_t* pDeviceType;
  uint32_t* pNumEntries;
  ur_device_handle_t** pphDevices;
  uint32_t** ppNumDevices;
} ur_device_get_params_t;

/// The address of each argument of urDeviceGetSelected.
typedef struct ur_device_get_selected_params_t {
  ur_platform_handle_t* phPlatform;
  ur_device_type_t* pDeviceType;
  uint32_t* pNumEntries;
  ur_device_handle_t** pphDevices;
  uint32_t** ppNumDevices;
} ur_device_get_selected_params_t;

/// The address of each argument of urDeviceGetInfo.
typedef struct ur_device_get_info_params_t {
  ur_device_handle_t* phDevice;
  ur_device_info_t* ppropName;
  size_t* ppropSize;
  void** ppPropValue;
  size_t** ppPropSizeRet;
} ur_device_get_info_params_t;

/// The address of each argument of urDeviceRetain.
typedef struct ur_device_retain_params_t {
  ur_device_handle_t* phDevice;
} ur_device_retain_params_t;

/// The address of each argument of urDeviceRelease.
typedef struct ur_device_release_params_t {
  ur_device_handle_t* phDevice;
} ur_device_release_params_t;

/// The address of each argument of urDevicePartition.
typedef struct ur_device_partition_params_t {
  ur_device_handle_t* phDevice;
  const ur_device_partition_properties_t** ppProperties;
  uint32_t* pNumDevices;
  ur_device_handle_t** pphSubDevices;
  uint32_t** ppNumDevicesRet;
} ur_device_partition_params_t;

/// The address of each argument of urDeviceSelectBinary.
typedef struct ur_device_select_binary_params_t {
  ur_device_handle_t* phDevice;
  const ur_device_binary_t** ppBinaries;
  uint32_t* pNumBinaries;
  uint32_t** ppSelectedBinary;
} ur_device_select_binary_params_t;

/// The address of each argument of urDeviceGetNativeHandle.
typedef struct ur_device_get_native_handle_params_t {
  ur_device_handle_t* phDevice;
  ur_native_handle_t** pphNativeDevice;
} ur_device_get_native_handle_params_t;

/// The address of each argument of urDeviceCreateWithNativeHandle.
typedef struct ur_device_create_with_native_handle_params_t {
  ur_native_handle_t* phNativeDevice;
  ur_adapter_handle_t* phAdapter;
  const ur_device_native_properties_t** ppProperties;
  ur_device_handle_t** pphDevice;
} ur_device_create_with_native_handle_params_t;

/// The address of each argument of urDeviceGetGlobalTimestamps.
typedef struct ur_device_get_global_timestamps_params_t {
  ur_device_handle_t* phDevice;
  uint64_t** ppDeviceTimestamp;
  uint64_t** ppHostTimestamp;
} ur_device_get_global_timestamps_params_t;

/// The address of each argument of urDeviceWaitExp.
typedef struct ur_device_wait_exp_params_t {
  ur_device_handle_t* phDevice;
} ur_device_wait_exp_params_t;

/// The address of each argument of urContextCreate.
typedef struct ur_context_create_params_t {
  uint32_t* pDeviceCount;
  const ur_device_handle_t** pphDevices;
  const ur_context_properties_t** ppProperties;
  ur_context_handle_t** pphContext;
} ur_context_create_params_t;

/// The address of each argument of urContextRetain.
typedef struct ur_context_retain_params_t {
  ur_context_handle_t* phContext;
} ur_context_retain_params_t;

/// The address of each argument of urContextRelease.
typedef struct ur_context_release_params_t {
  ur_context_handle_t* phContext;
} ur_context_release_params_t;

/// The address of each argument of urContextGetInfo.
typedef struct ur_context_get_info_params_t {
  ur_context_handle_t* phContext;
  ur_context_info_t* ppropName;
  size_t* ppropSize;
  void** ppPropValue;
  size_t** ppPropSizeRet;
} ur_context_get_info_params_t;

/// The address of each argument of urContextGetNativeHandle.
typedef struct ur_context_get_native_handle_params_t {
  ur_context_handle_t* phContext;
  ur_native_handle_t** pphNativeContext;
} ur_context_get_native_handle_params_t;

/// The address of each argument of urContextCreateWithNativeHandle.
typedef struct ur_context_create_with_native_handle_params_t {
  ur_native_handle_t* phNativeContext;
  ur_adapter_handle_t* phAdapter;
  uint32_t* pnumDevices;
  const ur_device_handle_t** pphDevices;
  const ur_context_native_properties_t** ppProperties;
  ur_context_handle_t** pphContext;
} ur_context_create_with_native_handle_params_t;

/// The address of each argument of urContextSetExtendedDeleter.
typedef struct ur_context_set_extended_deleter_params_t {
  ur_context_handle_t* phContext;
  ur_context_extended_deleter_t* ppfnDeleter;
  void** ppUserData;
} ur_context_set_extended_deleter_params_t;

/// The address of each argument of urMemImageCreate.
typedef struct ur_mem_image_create_params_t {
  ur_context_handle_t* phContext;
  ur_mem_flags_t* pflags;
  const ur_image_format_t** ppImageFormat;
  const ur_image_desc_t** ppImageDesc;
  void** ppHost;
  ur_mem_handle_t** pphMem;
} ur_mem_image_create_params_t;

/// The address of each argument of urMemBufferCreate.
typedef struct ur_mem_buffer_create_params_t {
  ur_context_handle_t* phContext;
  ur_mem_flags_t* pflags;
  size_t* psize;
  const ur_buffer_properties_t** ppProperties;
  ur_mem_handle_t** pphBuffer;
} ur_mem_buffer_create_params_t;

/// The address of each argument of urMemRetain.
typedef struct ur_mem_retain_params_t {
  ur_mem_handle_t* phMem;
} ur_mem_retain_params_t;

/// The address of each argument of urMemRelease.
typedef struct ur_mem_release_params_t {
  ur_mem_handle_t* phMem;
} ur_mem_release_params_t;

/// The address of each argument of urMemBufferPartition.
typedef struct ur_mem_buffer_partition_params_t {
  ur_mem_handle_t* phBuffer;
  ur_mem_flags_t* pflags;
  ur_buffer_create_type_t* pbufferCreateType;
  const ur_buffer_region_t** ppRegion;
  ur_mem_handle_t** pphMem;
} ur_mem_buffer_partition_params_t;

/// The address of each argument of urMemGetNativeHandle.
typedef struct ur_mem_get_native_handle_params_t {
  ur_mem_handle_t* phMem;
  ur_device_handle_t* phDevice;
  ur_native_handle_t** pphNativeMem;
} ur_mem_get_native_handle_params_t;

/// The address of each argument of urMemBufferCreateWithNativeHandle.
typedef struct ur_mem_buffer_create_with_native_handle_params_t {
  ur_native_handle_t* phNativeMem;
  ur_context_handle_t* phContext;
  const ur_mem_native_properties_t** ppProperties;
  ur_mem_handle_t** pphMem;
} ur_mem_buffer_create_with_native_handle_params_t;

/// The address of each argument of urMemImageCreateWithNativeHandle.
typedef struct ur_mem_image_create_with_native_handle_params_t {
  ur_native_handle_t* phNativeMem;
  ur_context_handle_t* phContext;
  const ur_image_format_t** ppImageFormat;
  const ur_image_desc_t** ppImageDesc;
  const ur_mem_native_properties_t** ppProperties;
  ur_mem_handle_t** pphMem;
} ur_mem_image_create_with_native_handle_params_t;

/// The address of each argument of urMemGetInfo.
typedef struct ur_mem_get_info_params_t {
  ur_mem_handle_t* phMemory;
  ur_mem_info_t* ppropName;
  size_t* ppropSize;
  void** ppPropValue;
  size_t** ppPropSizeRet;
} ur_mem_get_info_params_t;

/// The address of each argument of urMemImageGetInfo.
typedef struct ur_mem_image_get_info_params_t {
  ur_mem_handle_t* phMemory;
  ur_image_info_t* ppropName;
  size_t* ppropSize;
  void** ppPropValue;
  size_t** ppPropSizeRet;
} ur_mem_image_get_info_params_t;

/// The address of each argument of urSamplerCreate.
typedef struct ur_sampler_create_params_t {
  ur_context_handle_t* phContext;
  const ur_sampler_desc_t** ppDesc;
  ur_sampler_handle_t** pphSampler;
} ur_sampler_create_params_t;

/// The address of each argument of urSamplerRetain.
typedef struct ur_sampler_retain_params_t {
  ur_sampler_handle_t* phSampler;
} ur_sampler_retain_params_t;

/// The address of each argument of urSamplerRelease.
typedef struct ur_sampler_release_params_t {
  ur_sampler_handle_t* phSampler;
} ur_sampler_release_params_t;

/// The address of each argument of urSamplerGetInfo.
typedef struct ur_sampler_get_info_params_t {
  ur_sampler_handle_t* phSampler;
  ur_sampler_info_t* ppropName;
  size_t* ppropSize;
  void** ppPropValue;
  size_t** ppPropSizeRet;
} ur_sampler_get_info_params_t;

/// The address of each argument of urSamplerGetNativeHandle.
typedef struct ur_sampler_get_native_handle_params_t {
  ur_sampler_handle_t* phSampler;
  ur_native_handle_t** pphNativeSampler;
} ur_sampler_get_native_handle_params_t;

/// The address of each argument of urSamplerCreateWithNativeHandle.
typedef struct ur_sampler_create_with_native_handle_params_t {
  ur_native_handle_t* phNativeSampler;
  ur_context_handle_t* phContext;
  const ur_sampler_native_properties_t** ppProperties;
  ur_sampler_handle_t** pphSampler;
} ur_sampler_create_with_native_handle_params_t;

/// The address of each argument of urUSMHostAlloc.
typedef struct ur_usm_host_alloc_params_t {
  ur_context_handle_t* phContext;
  const ur_usm_desc_t** ppUSMDesc;
  ur_usm_pool_handle_t* ppool;
  size_t* psize;
  void*** pppMem;
} ur_usm_host_alloc_params_t;

/// The address of each argument of urUSMDeviceAlloc.
typedef struct ur_usm_device_alloc_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  const ur_usm_desc_t** ppUSMDesc;
  ur_usm_pool_handle_t* ppool;
  size_t* psize;
  void*** pppMem;
} ur_usm_device_alloc_params_t;

/// The address of each argument of urUSMSharedAlloc.
typedef struct ur_usm_shared_alloc_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  const ur_usm_desc_t** ppUSMDesc;
  ur_usm_pool_handle_t* ppool;
  size_t* psize;
  void*** pppMem;
} ur_usm_shared_alloc_params_t;

/// The address of each argument of urUSMFree.
typedef struct ur_usm_free_params_t {
  ur_context_handle_t* phContext;
  void** ppMem;
} ur_usm_free_params_t;

/// The address of each argument of urUSMGetMemAllocInfo.
typedef struct ur_usm_get_mem_alloc_info_params_t {
  ur_context_handle_t* phContext;
  const void** ppMem;
  ur_usm_alloc_info_t* ppropName;
  size_t* ppropSize;
  void** ppPropValue;
  size_t** ppPropSizeRet;
} ur_usm_get_mem_alloc_info_params_t;

/// The address of each argument of urUSMPitchedAllocExp.
typedef struct ur_usm_pitched_alloc_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  const ur_usm_desc_t** ppUSMDesc;
  ur_usm_pool_handle_t* ppool;
  size_t* pwidthInBytes;
  size_t* pheight;
  size_t* pelementSizeBytes;
  void*** pppMem;
  size_t** ppResultPitch;
} ur_usm_pitched_alloc_exp_params_t;

/// The address of each argument of urUSMContextMemcpyExp.
typedef struct ur_usm_context_memcpy_exp_params_t {
  ur_context_handle_t* phContext;
  void** ppDst;
  const void** ppSrc;
  size_t* psize;
} ur_usm_context_memcpy_exp_params_t;

/// The address of each argument of urUSMImportExp.
typedef struct ur_usm_import_exp_params_t {
  ur_context_handle_t* phContext;
  void** ppMem;
  size_t* psize;
} ur_usm_import_exp_params_t;

/// The address of each argument of urUSMReleaseExp.
typedef struct ur_usm_release_exp_params_t {
  ur_context_handle_t* phContext;
  void** ppMem;
} ur_usm_release_exp_params_t;

/// The address of each argument of urUSMHostAllocRegisterExp.
typedef struct ur_usm_host_alloc_register_exp_params_t {
  ur_context_handle_t* phContext;
  void** ppHostMem;
  size_t* psize;
  const ur_exp_usm_host_alloc_register_properties_t** ppProperties;
} ur_usm_host_alloc_register_exp_params_t;

/// The address of each argument of urUSMHostAllocUnregisterExp.
typedef struct ur_usm_host_alloc_unregister_exp_params_t {
  ur_context_handle_t* phContext;
  void** ppHostMem;
} ur_usm_host_alloc_unregister_exp_params_t;

/// The address of each argument of urUSMPoolCreate.
typedef struct ur_usm_pool_create_params_t {
  ur_context_handle_t* phContext;
  ur_usm_pool_desc_t** ppPoolDesc;
  ur_usm_pool_handle_t** pppPool;
} ur_usm_pool_create_params_t;

/// The address of each argument of urUSMPoolRetain.
typedef struct ur_usm_pool_retain_params_t {
  ur_usm_pool_handle_t* ppPool;
} ur_usm_pool_retain_params_t;

/// The address of each argument of urUSMPoolRelease.
typedef struct ur_usm_pool_release_params_t {
  ur_usm_pool_handle_t* ppPool;
} ur_usm_pool_release_params_t;

/// The address of each argument of urUSMPoolGetInfo.
typedef struct ur_usm_pool_get_info_params_t {
  ur_usm_pool_handle_t* phPool;
  ur_usm_pool_info_t* ppropName;
  size_t* ppropSize;
  void** ppPropValue;
  size_t** ppPropSizeRet;
} ur_usm_pool_get_info_params_t;

/// The address of each argument of urEnqueueUSMDeviceAllocExp.
typedef struct ur_enqueue_usm_device_alloc_exp_params_t {
  ur_queue_handle_t* phQueue;
  ur_usm_pool_handle_t* ppPool;
  const size_t* psize;
  const ur_exp_async_usm_alloc_properties_t** ppProperties;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  void*** pppMem;
  ur_event_handle_t** pphEvent;
} ur_enqueue_usm_device_alloc_exp_params_t;

/// The address of each argument of urEnqueueUSMSharedAllocExp.
typedef struct ur_enqueue_usm_shared_alloc_exp_params_t {
  ur_queue_handle_t* phQueue;
  ur_usm_pool_handle_t* ppPool;
  const size_t* psize;
  const ur_exp_async_usm_alloc_properties_t** ppProperties;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  void*** pppMem;
  ur_event_handle_t** pphEvent;
} ur_enqueue_usm_shared_alloc_exp_params_t;

/// The address of each argument of urEnqueueUSMHostAllocExp.
typedef struct ur_enqueue_usm_host_alloc_exp_params_t {
  ur_queue_handle_t* phQueue;
  ur_usm_pool_handle_t* ppPool;
  const size_t* psize;
  const ur_exp_async_usm_alloc_properties_t** ppProperties;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  void*** pppMem;
  ur_event_handle_t** pphEvent;
} ur_enqueue_usm_host_alloc_exp_params_t;

/// The address of each argument of urEnqueueUSMFreeExp.
typedef struct ur_enqueue_usm_free_exp_params_t {
  ur_queue_handle_t* phQueue;
  ur_usm_pool_handle_t* ppPool;
  void** ppMem;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_usm_free_exp_params_t;

/// The address of each argument of urUSMPoolCreateExp.
typedef struct ur_usm_pool_create_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  ur_usm_pool_desc_t** ppPoolDesc;
  ur_usm_pool_handle_t** ppPool;
} ur_usm_pool_create_exp_params_t;

/// The address of each argument of urUSMPoolDestroyExp.
typedef struct ur_usm_pool_destroy_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  ur_usm_pool_handle_t* phPool;
} ur_usm_pool_destroy_exp_params_t;

/// The address of each argument of urUSMPoolGetDefaultDevicePoolExp.
typedef struct ur_usm_pool_get_default_device_pool_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  ur_usm_pool_handle_t** ppPool;
} ur_usm_pool_get_default_device_pool_exp_params_t;

/// The address of each argument of urUSMPoolGetInfoExp.
typedef struct ur_usm_pool_get_info_exp_params_t {
  ur_usm_pool_handle_t* phPool;
  ur_usm_pool_info_t* ppropName;
  void** ppPropValue;
  size_t** ppPropSizeRet;
} ur_usm_pool_get_info_exp_params_t;

/// The address of each argument of urUSMPoolSetInfoExp.
typedef struct ur_usm_pool_set_info_exp_params_t {
  ur_usm_pool_handle_t* phPool;
  ur_usm_pool_info_t* ppropName;
  void** ppPropValue;
  size_t* ppropSize;
} ur_usm_pool_set_info_exp_params_t;

/// The address of each argument of urUSMPoolSetDevicePoolExp.
typedef struct ur_usm_pool_set_device_pool_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  ur_usm_pool_handle_t* phPool;
} ur_usm_pool_set_device_pool_exp_params_t;

/// The address of each argument of urUSMPoolGetDevicePoolExp.
typedef struct ur_usm_pool_get_device_pool_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  ur_usm_pool_handle_t** ppPool;
} ur_usm_pool_get_device_pool_exp_params_t;

/// The address of each argument of urUSMPoolTrimToExp.
typedef struct ur_usm_pool_trim_to_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  ur_usm_pool_handle_t* phPool;
  size_t* pminBytesToKeep;
} ur_usm_pool_trim_to_exp_params_t;

/// The address of each argument of urVirtualMemGranularityGetInfo.
typedef struct ur_virtual_mem_granularity_get_info_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  size_t* pallocationSize;
  ur_virtual_mem_granularity_info_t* ppropName;
  size_t* ppropSize;
  void** ppPropValue;
  size_t** ppPropSizeRet;
} ur_virtual_mem_granularity_get_info_params_t;

/// The address of each argument of urVirtualMemReserve.
typedef struct ur_virtual_mem_reserve_params_t {
  ur_context_handle_t* phContext;
  const void** ppStart;
  size_t* psize;
  void*** pppStart;
} ur_virtual_mem_reserve_params_t;

/// The address of each argument of urVirtualMemFree.
typedef struct ur_virtual_mem_free_params_t {
  ur_context_handle_t* phContext;
  const void** ppStart;
  size_t* psize;
} ur_virtual_mem_free_params_t;

/// The address of each argument of urVirtualMemMap.
typedef struct ur_virtual_mem_map_params_t {
  ur_context_handle_t* phContext;
  const void** ppStart;
  size_t* psize;
  ur_physical_mem_handle_t* phPhysicalMem;
  size_t* poffset;
  ur_virtual_mem_access_flags_t* pflags;
} ur_virtual_mem_map_params_t;

/// The address of each argument of urVirtualMemUnmap.
typedef struct ur_virtual_mem_unmap_params_t {
  ur_context_handle_t* phContext;
  const void** ppStart;
  size_t* psize;
} ur_virtual_mem_unmap_params_t;

/// The address of each argument of urVirtualMemSetAccess.
typedef struct ur_virtual_mem_set_access_params_t {
  ur_context_handle_t* phContext;
  const void** ppStart;
  size_t* psize;
  ur_virtual_mem_access_flags_t* pflags;
} ur_virtual_mem_set_access_params_t;

/// The address of each argument of urVirtualMemGetInfo.
typedef struct ur_virtual_mem_get_info_params_t {
  ur_context_handle_t* phContext;
  const void** ppStart;
  size_t* psize;
  ur_virtual_mem_info_t* ppropName;
  size_t* ppropSize;
  void** ppPropValue;
  size_t** ppPropSizeRet;
} ur_virtual_mem_get_info_params_t;

/// The address of each argument of urPhysicalMemCreate.
typedef struct ur_physical_mem_create_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  size_t* psize;
  const ur_physical_mem_properties_t** ppProperties;
  ur_physical_mem_handle_t** pphPhysicalMem;
} ur_physical_mem_create_params_t;

/// The address of each argument of urPhysicalMemRetain.
typedef struct ur_physical_mem_retain_params_t {
  ur_physical_mem_handle_t* phPhysicalMem;
} ur_physical_mem_retain_params_t;

/// The address of each argument of urPhysicalMemRelease.
typedef struct ur_physical_mem_release_params_t {
  ur_physical_mem_handle_t* phPhysicalMem;
} ur_physical_mem_release_params_t;

/// The address of each argument of urPhysicalMemGetInfo.
typedef struct ur_physical_mem_get_info_params_t {
  ur_physical_mem_handle_t* phPhysicalMem;
  ur_physical_mem_info_t* ppropName;
  size_t* ppropSize;
  void** ppPropValue;
  size_t** ppPropSizeRet;
} ur_physical_mem_get_info_params_t;

/// The address of each argument of urUsmP2PEnablePeerAccessExp.
typedef struct ur_usm_p2p_enable_peer_access_exp_params_t {
  ur_device_handle_t* pcommandDevice;
  ur_device_handle_t* ppeerDevice;
} ur_usm_p2p_enable_peer_access_exp_params_t;

/// The address of each argument of urUsmP2PDisablePeerAccessExp.
typedef struct ur_usm_p2p_disable_peer_access_exp_params_t {
  ur_device_handle_t* pcommandDevice;
  ur_device_handle_t* ppeerDevice;
} ur_usm_p2p_disable_peer_access_exp_params_t;

/// The address of each argument of urUsmP2PPeerAccessGetInfoExp.
typedef struct ur_usm_p2p_peer_access_get_info_exp_params_t {
  ur_device_handle_t* pcommandDevice;
  ur_device_handle_t* ppeerDevice;
  ur_exp_peer_info_t* ppropName;
  size_t* ppropSize;
  void** ppPropValue;
  size_t** ppPropSizeRet;
} ur_usm_p2p_peer_access_get_info_exp_params_t;

/// The address of each argument of urProgramCreateWithIL.
typedef struct ur_program_create_with_il_params_t {
  ur_context_handle_t* phContext;
  const void** ppIL;
  size_t* plength;
  const ur_program_properties_t** ppProperties;
  ur_program_handle_t** pphProgram;
} ur_program_create_with_il_params_t;

/// The address of each argument of urProgramCreateWithBinary.
typedef struct ur_program_create_with_binary_params_t {
  ur_context_handle_t* phContext;
  uint32_t* pnumDevices;
  ur_device_handle_t** pphDevices;
  size_t** ppLengths;
  const uint8_t*** pppBinaries;
  const ur_program_properties_t** ppProperties;
  ur_program_handle_t** pphProgram;
} ur_program_create_with_binary_params_t;

/// The address of each argument of urProgramBuild.
typedef struct ur_program_build_params_t {
  ur_context_handle_t* phContext;
  ur_program_handle_t* phProgram;
  const char** ppOptions;
} ur_program_build_params_t;

/// The address of each argument of urProgramCompile.
typedef struct ur_program_compile_params_t {
  ur_context_handle_t* phContext;
  ur_program_handle_t* phProgram;
  const char** ppOptions;
} ur_program_compile_params_t;

/// The address of each argument of urProgramLink.
typedef struct ur_program_link_params_t {
  ur_context_handle_t* phContext;
  uint32_t* pcount;
  const ur_program_handle_t** pphPrograms;
  const char** ppOptions;
  ur_program_handle_t** pphProgram;
} ur_program_link_params_t;

/// The address of each argument of urProgramRetain.
typedef struct ur_program_retain_params_t {
  ur_program_handle_t* phProgram;
} ur_program_retain_params_t;

/// The address of each argument of urProgramRelease.
typedef struct ur_program_release_params_t {
  ur_program_handle_t* phProgram;
} ur_program_release_params_t;

/// The address of each argument of urProgramGetFunctionPointer.
typedef struct ur_program_get_function_pointer_params_t {
  ur_device_handle_t* phDevice;
  ur_program_handle_t* phProgram;
  const char** ppFunctionName;
  void*** pppFunctionPointer;
} ur_program_get_function_pointer_params_t;

/// The address of each argument of urProgramGetGlobalVariablePointer.
typedef struct ur_program_get_global_variable_pointer_params_t {
  ur_device_handle_t* phDevice;
  ur_program_handle_t* phProgram;
  const char** ppGlobalVariableName;
  size_t** ppGlobalVariableSizeRet;
  void*** pppGlobalVariablePointerRet;
} ur_program_get_global_variable_pointer_params_t;

/// The address of each argument of urProgramGetInfo.
typedef struct ur_program_get_info_params_t {
  ur_program_handle_t* phProgram;
  ur_program_info_t* ppropName;
  size_t* ppropSize;
  void** ppPropValue;
  size_t** ppPropSizeRet;
} ur_program_get_info_params_t;

/// The address of each argument of urProgramGetBuildInfo.
typedef struct ur_program_get_build_info_params_t {
  ur_program_handle_t* phProgram;
  ur_device_handle_t* phDevice;
  ur_program_build_info_t* ppropName;
  size_t* ppropSize;
  void** ppPropValue;
  size_t** ppPropSizeRet;
} ur_program_get_build_info_params_t;

/// The address of each argument of urProgramSetSpecializationConstants.
typedef struct ur_program_set_specialization_constants_params_t {
  ur_program_handle_t* phProgram;
  uint32_t* pcount;
  const ur_specialization_constant_info_t** ppSpecConstants;
} ur_program_set_specialization_constants_params_t;

/// The address of each argument of urProgramGetNativeHandle.
typedef struct ur_program_get_native_handle_params_t {
  ur_program_handle_t* phProgram;
  ur_native_handle_t** pphNativeProgram;
} ur_program_get_native_handle_params_t;

/// The address of each argument of urProgramCreateWithNativeHandle.
typedef struct ur_program_create_with_native_handle_params_t {
  ur_native_handle_t* phNativeProgram;
  ur_context_handle_t* phContext;
  const ur_program_native_properties_t** ppProperties;
  ur_program_handle_t** pphProgram;
} ur_program_create_with_native_handle_params_t;

/// The address of each argument of urProgramBuildExp.
typedef struct ur_program_build_exp_params_t {
  ur_program_handle_t* phProgram;
  uint32_t* pnumDevices;
  ur_device_handle_t** pphDevices;
  const char** ppOptions;
} ur_program_build_exp_params_t;

/// The address of each argument of urProgramCompileExp.
typedef struct ur_program_compile_exp_params_t {
  ur_program_handle_t* phProgram;
  uint32_t* pnumDevices;
  ur_device_handle_t** pphDevices;
  const char** ppOptions;
} ur_program_compile_exp_params_t;

/// The address of each argument of urProgramLinkExp.
typedef struct ur_program_link_exp_params_t {
  ur_context_handle_t* phContext;
  uint32_t* pnumDevices;
  ur_device_handle_t** pphDevices;
  uint32_t* pcount;
  const ur_program_handle_t** pphPrograms;
  const char** ppOptions;
  ur_program_handle_t** pphProgram;
} ur_program_link_exp_params_t;

/// The address of each argument of urProgramDynamicLinkExp.
typedef struct ur_program_dynamic_link_exp_params_t {
  ur_context_handle_t* phContext;
  uint32_t* pcount;
  const ur_program_handle_t** pphPrograms;
} ur_program_dynamic_link_exp_params_t;

/// The address of each argument of urKernelCreate.
typedef struct ur_kernel_create_params_t {
  ur_program_handle_t* phProgram;
  const char** ppKernelName;
  ur_kernel_handle_t** pphKernel;
} ur_kernel_create_params_t;

/// The address of each argument of urKernelSetArgValue.
typedef struct ur_kernel_set_arg_value_params_t {
  ur_kernel_handle_t* phKernel;
  uint32_t* pargIndex;
  size_t* pargSize;
  const ur_kernel_arg_value_properties_t** ppProperties;
  const void** ppArgValue;
} ur_kernel_set_arg_value_params_t;

/// The address of each argument of urKernelSetArgLocal.
typedef struct ur_kernel_set_arg_local_params_t {
  ur_kernel_handle_t* phKernel;
  uint32_t* pargIndex;
  size_t* pargSize;
  const ur_kernel_arg_local_properties_t** ppProperties;
} ur_kernel_set_arg_local_params_t;

/// The address of each argument of urKernelGetInfo.
typedef struct ur_kernel_get_info_params_t {
  ur_kernel_handle_t* phKernel;
  ur_kernel_info_t* ppropName;
  size_t* ppropSize;
  void** ppPropValue;
  size_t** ppPropSizeRet;
} ur_kernel_get_info_params_t;

/// The address of each argument of urKernelGetGroupInfo.
typedef struct ur_kernel_get_group_info_params_t {
  ur_kernel_handle_t* phKernel;
  ur_device_handle_t* phDevice;
  ur_kernel_group_info_t* ppropName;
  size_t* ppropSize;
  void** ppPropValue;
  size_t** ppPropSizeRet;
} ur_kernel_get_group_info_params_t;

/// The address of each argument of urKernelGetSubGroupInfo.
typedef struct ur_kernel_get_sub_group_info_params_t {
  ur_kernel_handle_t* phKernel;
  ur_device_handle_t* phDevice;
  ur_kernel_sub_group_info_t* ppropName;
  size_t* ppropSize;
  void** ppPropValue;
  size_t** ppPropSizeRet;
} ur_kernel_get_sub_group_info_params_t;

/// The address of each argument of urKernelRetain.
typedef struct ur_kernel_retain_params_t {
  ur_kernel_handle_t* phKernel;
} ur_kernel_retain_params_t;

/// The address of each argument of urKernelRelease.
typedef struct ur_kernel_release_params_t {
  ur_kernel_handle_t* phKernel;
} ur_kernel_release_params_t;

/// The address of each argument of urKernelSetArgPointer.
typedef struct ur_kernel_set_arg_pointer_params_t {
  ur_kernel_handle_t* phKernel;
  uint32_t* pargIndex;
  const ur_kernel_arg_pointer_properties_t** ppProperties;
  const void** ppArgValue;
} ur_kernel_set_arg_pointer_params_t;

/// The address of each argument of urKernelSetExecInfo.
typedef struct ur_kernel_set_exec_info_params_t {
  ur_kernel_handle_t* phKernel;
  ur_kernel_exec_info_t* ppropName;
  size_t* ppropSize;
  const ur_kernel_exec_info_properties_t** ppProperties;
  const void** ppPropValue;
} ur_kernel_set_exec_info_params_t;

/// The address of each argument of urKernelSetArgSampler.
typedef struct ur_kernel_set_arg_sampler_params_t {
  ur_kernel_handle_t* phKernel;
  uint32_t* pargIndex;
  const ur_kernel_arg_sampler_properties_t** ppProperties;
  ur_sampler_handle_t* phArgValue;
} ur_kernel_set_arg_sampler_params_t;

/// The address of each argument of urKernelSetArgMemObj.
typedef struct ur_kernel_set_arg_mem_obj_params_t {
  ur_kernel_handle_t* phKernel;
  uint32_t* pargIndex;
  const ur_kernel_arg_mem_obj_properties_t** ppProperties;
  ur_mem_handle_t* phArgValue;
} ur_kernel_set_arg_mem_obj_params_t;

/// The address of each argument of urKernelSetSpecializationConstants.
typedef struct ur_kernel_set_specialization_constants_params_t {
  ur_kernel_handle_t* phKernel;
  uint32_t* pcount;
  const ur_specialization_constant_info_t** ppSpecConstants;
} ur_kernel_set_specialization_constants_params_t;

/// The address of each argument of urKernelGetNativeHandle.
typedef struct ur_kernel_get_native_handle_params_t {
  ur_kernel_handle_t* phKernel;
  ur_native_handle_t** pphNativeKernel;
} ur_kernel_get_native_handle_params_t;

/// The address of each argument of urKernelCreateWithNativeHandle.
typedef struct ur_kernel_create_with_native_handle_params_t {
  ur_native_handle_t* phNativeKernel;
  ur_context_handle_t* phContext;
  ur_program_handle_t* phProgram;
  const ur_kernel_native_properties_t** ppProperties;
  ur_kernel_handle_t** pphKernel;
} ur_kernel_create_with_native_handle_params_t;

/// The address of each argument of urKernelGetSuggestedLocalWorkSize.
typedef struct ur_kernel_get_suggested_local_work_size_params_t {
  ur_kernel_handle_t* phKernel;
  ur_queue_handle_t* phQueue;
  uint32_t* pnumWorkDim;
  const size_t** ppGlobalWorkOffset;
  const size_t** ppGlobalWorkSize;
  size_t** ppSuggestedLocalWorkSize;
} ur_kernel_get_suggested_local_work_size_params_t;

/// The address of each argument of urKernelSuggestMaxCooperativeGroupCount.
typedef struct ur_kernel_suggest_max_cooperative_group_count_params_t {
  ur_kernel_handle_t* phKernel;
  ur_device_handle_t* phDevice;
  uint32_t* pworkDim;
  const size_t** ppLocalWorkSize;
  size_t* pdynamicSharedMemorySize;
  uint32_t** ppGroupCountRet;
} ur_kernel_suggest_max_cooperative_group_count_params_t;

/// The address of each argument of urQueueGetInfo.
typedef struct ur_queue_get_info_params_t {
  ur_queue_handle_t* phQueue;
  ur_queue_info_t* ppropName;
  size_t* ppropSize;
  void** ppPropValue;
  size_t** ppPropSizeRet;
} ur_queue_get_info_params_t;

/// The address of each argument of urQueueCreate.
typedef struct ur_queue_create_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  const ur_queue_properties_t** ppProperties;
  ur_queue_handle_t** pphQueue;
} ur_queue_create_params_t;

/// The address of each argument of urQueueRetain.
typedef struct ur_queue_retain_params_t {
  ur_queue_handle_t* phQueue;
} ur_queue_retain_params_t;

/// The address of each argument of urQueueRelease.
typedef struct ur_queue_release_params_t {
  ur_queue_handle_t* phQueue;
} ur_queue_release_params_t;

/// The address of each argument of urQueueGetNativeHandle.
typedef struct ur_queue_get_native_handle_params_t {
  ur_queue_handle_t* phQueue;
  ur_queue_native_desc_t** ppDesc;
  ur_native_handle_t** pphNativeQueue;
} ur_queue_get_native_handle_params_t;

/// The address of each argument of urQueueCreateWithNativeHandle.
typedef struct ur_queue_create_with_native_handle_params_t {
  ur_native_handle_t* phNativeQueue;
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  const ur_queue_native_properties_t** ppProperties;
  ur_queue_handle_t** pphQueue;
} ur_queue_create_with_native_handle_params_t;

/// The address of each argument of urQueueFinish.
typedef struct ur_queue_finish_params_t {
  ur_queue_handle_t* phQueue;
} ur_queue_finish_params_t;

/// The address of each argument of urQueueFlush.
typedef struct ur_queue_flush_params_t {
  ur_queue_handle_t* phQueue;
} ur_queue_flush_params_t;

/// The address of each argument of urEventGetInfo.
typedef struct ur_event_get_info_params_t {
  ur_event_handle_t* phEvent;
  ur_event_info_t* ppropName;
  size_t* ppropSize;
  void** ppPropValue;
  size_t** ppPropSizeRet;
} ur_event_get_info_params_t;

/// The address of each argument of urEventGetProfilingInfo.
typedef struct ur_event_get_profiling_info_params_t {
  ur_event_handle_t* phEvent;
  ur_profiling_info_t* ppropName;
  size_t* ppropSize;
  void** ppPropValue;
  size_t** ppPropSizeRet;
} ur_event_get_profiling_info_params_t;

/// The address of each argument of urEventWait.
typedef struct ur_event_wait_params_t {
  uint32_t* pnumEvents;
  const ur_event_handle_t** pphEventWaitList;
} ur_event_wait_params_t;

/// The address of each argument of urEventRetain.
typedef struct ur_event_retain_params_t {
  ur_event_handle_t* phEvent;
} ur_event_retain_params_t;

/// The address of each argument of urEventRelease.
typedef struct ur_event_release_params_t {
  ur_event_handle_t* phEvent;
} ur_event_release_params_t;

/// The address of each argument of urEventGetNativeHandle.
typedef struct ur_event_get_native_handle_params_t {
  ur_event_handle_t* phEvent;
  ur_native_handle_t** pphNativeEvent;
} ur_event_get_native_handle_params_t;

/// The address of each argument of urEventCreateWithNativeHandle.
typedef struct ur_event_create_with_native_handle_params_t {
  ur_native_handle_t* phNativeEvent;
  ur_context_handle_t* phContext;
  const ur_event_native_properties_t** ppProperties;
  ur_event_handle_t** pphEvent;
} ur_event_create_with_native_handle_params_t;

/// The address of each argument of urEventSetCallback.
typedef struct ur_event_set_callback_params_t {
  ur_event_handle_t* phEvent;
  ur_execution_info_t* pexecStatus;
  ur_event_callback_t* ppfnNotify;
  void** ppUserData;
} ur_event_set_callback_params_t;

/// The address of each argument of urEventCreateExp.
typedef struct ur_event_create_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  const ur_exp_event_desc_t** ppEventDesc;
  ur_event_handle_t** pphEvent;
} ur_event_create_exp_params_t;

/// The address of each argument of urEnqueueKernelLaunch.
typedef struct ur_enqueue_kernel_launch_params_t {
  ur_queue_handle_t* phQueue;
  ur_kernel_handle_t* phKernel;
  uint32_t* pworkDim;
  const size_t** ppGlobalWorkOffset;
  const size_t** ppGlobalWorkSize;
  const size_t** ppLocalWorkSize;
  uint32_t* pnumPropsInLaunchPropList;
  const ur_kernel_launch_property_t** plaunchPropList;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_kernel_launch_params_t;

/// The address of each argument of urEnqueueEventsWait.
typedef struct ur_enqueue_events_wait_params_t {
  ur_queue_handle_t* phQueue;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_events_wait_params_t;

/// The address of each argument of urEnqueueEventsWaitWithBarrier.
typedef struct ur_enqueue_events_wait_with_barrier_params_t {
  ur_queue_handle_t* phQueue;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_events_wait_with_barrier_params_t;

/// The address of each argument of urEnqueueTimestampRecordingExp.
typedef struct ur_enqueue_timestamp_recording_exp_params_t {
  ur_queue_handle_t* phQueue;
  bool* pblocking;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_timestamp_recording_exp_params_t;

/// The address of each argument of urEnqueueEventsWaitWithBarrierExt.
typedef struct ur_enqueue_events_wait_with_barrier_ext_params_t {
  ur_queue_handle_t* phQueue;
  const ur_exp_enqueue_ext_properties_t** ppProperties;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_events_wait_with_barrier_ext_params_t;

/// The address of each argument of urEnqueueNativeCommandExp.
typedef struct ur_enqueue_native_command_exp_params_t {
  ur_queue_handle_t* phQueue;
  ur_exp_enqueue_native_command_function_t* ppfnNativeEnqueue;
  void** pdata;
  uint32_t* pnumMemsInMemList;
  const ur_mem_handle_t** pphMemList;
  const ur_exp_enqueue_native_command_properties_t** ppProperties;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_native_command_exp_params_t;

/// The address of each argument of urEnqueueHostTaskExp.
typedef struct ur_enqueue_host_task_exp_params_t {
  ur_queue_handle_t* phQueue;
  ur_exp_host_task_function_t* ppfnHostTask;
  void** pdata;
  const ur_exp_host_task_properties_t** ppProperties;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_host_task_exp_params_t;

/// The address of each argument of urEnqueueMemBufferRead.
typedef struct ur_enqueue_mem_buffer_read_params_t {
  ur_queue_handle_t* phQueue;
  ur_mem_handle_t* phBuffer;
  bool* pblockingRead;
  size_t* poffset;
  size_t* psize;
  void** ppDst;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_mem_buffer_read_params_t;

/// The address of each argument of urEnqueueMemBufferWrite.
typedef struct ur_enqueue_mem_buffer_write_params_t {
  ur_queue_handle_t* phQueue;
  ur_mem_handle_t* phBuffer;
  bool* pblockingWrite;
  size_t* poffset;
  size_t* psize;
  const void** ppSrc;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_mem_buffer_write_params_t;

/// The address of each argument of urEnqueueMemBufferReadRect.
typedef struct ur_enqueue_mem_buffer_read_rect_params_t {
  ur_queue_handle_t* phQueue;
  ur_mem_handle_t* phBuffer;
  bool* pblockingRead;
  ur_rect_offset_t* pbufferOrigin;
  ur_rect_offset_t* phostOrigin;
  ur_rect_region_t* pregion;
  size_t* pbufferRowPitch;
  size_t* pbufferSlicePitch;
  size_t* phostRowPitch;
  size_t* phostSlicePitch;
  void** ppDst;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_mem_buffer_read_rect_params_t;

/// The address of each argument of urEnqueueMemBufferWriteRect.
typedef struct ur_enqueue_mem_buffer_write_rect_params_t {
  ur_queue_handle_t* phQueue;
  ur_mem_handle_t* phBuffer;
  bool* pblockingWrite;
  ur_rect_offset_t* pbufferOrigin;
  ur_rect_offset_t* phostOrigin;
  ur_rect_region_t* pregion;
  size_t* pbufferRowPitch;
  size_t* pbufferSlicePitch;
  size_t* phostRowPitch;
  size_t* phostSlicePitch;
  void** ppSrc;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_mem_buffer_write_rect_params_t;

/// The address of each argument of urEnqueueMemBufferCopy.
typedef struct ur_enqueue_mem_buffer_copy_params_t {
  ur_queue_handle_t* phQueue;
  ur_mem_handle_t* phBufferSrc;
  ur_mem_handle_t* phBufferDst;
  size_t* psrcOffset;
  size_t* pdstOffset;
  size_t* psize;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_mem_buffer_copy_params_t;

/// The address of each argument of urEnqueueMemBufferCopyRect.
typedef struct ur_enqueue_mem_buffer_copy_rect_params_t {
  ur_queue_handle_t* phQueue;
  ur_mem_handle_t* phBufferSrc;
  ur_mem_handle_t* phBufferDst;
  ur_rect_offset_t* psrcOrigin;
  ur_rect_offset_t* pdstOrigin;
  ur_rect_region_t* pregion;
  size_t* psrcRowPitch;
  size_t* psrcSlicePitch;
  size_t* pdstRowPitch;
  size_t* pdstSlicePitch;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_mem_buffer_copy_rect_params_t;

/// The address of each argument of urEnqueueMemBufferFill.
typedef struct ur_enqueue_mem_buffer_fill_params_t {
  ur_queue_handle_t* phQueue;
  ur_mem_handle_t* phBuffer;
  const void** ppPattern;
  size_t* ppatternSize;
  size_t* poffset;
  size_t* psize;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_mem_buffer_fill_params_t;

/// The address of each argument of urEnqueueMemImageRead.
typedef struct ur_enqueue_mem_image_read_params_t {
  ur_queue_handle_t* phQueue;
  ur_mem_handle_t* phImage;
  bool* pblockingRead;
  ur_rect_offset_t* porigin;
  ur_rect_region_t* pregion;
  size_t* prowPitch;
  size_t* pslicePitch;
  void** ppDst;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_mem_image_read_params_t;

/// The address of each argument of urEnqueueMemImageWrite.
typedef struct ur_enqueue_mem_image_write_params_t {
  ur_queue_handle_t* phQueue;
  ur_mem_handle_t* phImage;
  bool* pblockingWrite;
  ur_rect_offset_t* porigin;
  ur_rect_region_t* pregion;
  size_t* prowPitch;
  size_t* pslicePitch;
  void** ppSrc;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_mem_image_write_params_t;

/// The address of each argument of urEnqueueMemImageCopy.
typedef struct ur_enqueue_mem_image_copy_params_t {
  ur_queue_handle_t* phQueue;
  ur_mem_handle_t* phImageSrc;
  ur_mem_handle_t* phImageDst;
  ur_rect_offset_t* psrcOrigin;
  ur_rect_offset_t* pdstOrigin;
  ur_rect_region_t* pregion;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_mem_image_copy_params_t;

/// The address of each argument of urEnqueueMemBufferMap.
typedef struct ur_enqueue_mem_buffer_map_params_t {
  ur_queue_handle_t* phQueue;
  ur_mem_handle_t* phBuffer;
  bool* pblockingMap;
  ur_map_flags_t* pmapFlags;
  size_t* poffset;
  size_t* psize;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
  void*** pppRetMap;
} ur_enqueue_mem_buffer_map_params_t;

/// The address of each argument of urEnqueueMemUnmap.
typedef struct ur_enqueue_mem_unmap_params_t {
  ur_queue_handle_t* phQueue;
  ur_mem_handle_t* phMem;
  void** ppMappedPtr;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_mem_unmap_params_t;

/// The address of each argument of urEnqueueUSMFill.
typedef struct ur_enqueue_usm_fill_params_t {
  ur_queue_handle_t* phQueue;
  void** ppMem;
  size_t* ppatternSize;
  const void** ppPattern;
  size_t* psize;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_usm_fill_params_t;

/// The address of each argument of urEnqueueUSMMemcpy.
typedef struct ur_enqueue_usm_memcpy_params_t {
  ur_queue_handle_t* phQueue;
  bool* pblocking;
  void** ppDst;
  const void** ppSrc;
  size_t* psize;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_usm_memcpy_params_t;

/// The address of each argument of urEnqueueUSMPrefetch.
typedef struct ur_enqueue_usm_prefetch_params_t {
  ur_queue_handle_t* phQueue;
  const void** ppMem;
  size_t* psize;
  ur_usm_migration_flags_t* pflags;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_usm_prefetch_params_t;

/// The address of each argument of urEnqueueUSMAdvise.
typedef struct ur_enqueue_usm_advise_params_t {
  ur_queue_handle_t* phQueue;
  const void** ppMem;
  size_t* psize;
  ur_usm_advice_flags_t* padvice;
  ur_event_handle_t** pphEvent;
} ur_enqueue_usm_advise_params_t;

/// The address of each argument of urEnqueueUSMFill2D.
typedef struct ur_enqueue_usm_fill_2d_params_t {
  ur_queue_handle_t* phQueue;
  void** ppMem;
  size_t* ppitch;
  size_t* ppatternSize;
  const void** ppPattern;
  size_t* pwidth;
  size_t* pheight;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_usm_fill_2d_params_t;

/// The address of each argument of urEnqueueUSMMemcpy2D.
typedef struct ur_enqueue_usm_memcpy_2d_params_t {
  ur_queue_handle_t* phQueue;
  bool* pblocking;
  void** ppDst;
  size_t* pdstPitch;
  const void** ppSrc;
  size_t* psrcPitch;
  size_t* pwidth;
  size_t* pheight;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_usm_memcpy_2d_params_t;

/// The address of each argument of urEnqueueDeviceGlobalVariableWrite.
typedef struct ur_enqueue_device_global_variable_write_params_t {
  ur_queue_handle_t* phQueue;
  ur_program_handle_t* phProgram;
  const char** pname;
  bool* pblockingWrite;
  size_t* pcount;
  size_t* poffset;
  const void** ppSrc;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_device_global_variable_write_params_t;

/// The address of each argument of urEnqueueDeviceGlobalVariableRead.
typedef struct ur_enqueue_device_global_variable_read_params_t {
  ur_queue_handle_t* phQueue;
  ur_program_handle_t* phProgram;
  const char** pname;
  bool* pblockingRead;
  size_t* pcount;
  size_t* poffset;
  void** ppDst;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_device_global_variable_read_params_t;

/// The address of each argument of urEnqueueReadHostPipe.
typedef struct ur_enqueue_read_host_pipe_params_t {
  ur_queue_handle_t* phQueue;
  ur_program_handle_t* phProgram;
  const char** ppipe_symbol;
  bool* pblocking;
  void** ppDst;
  size_t* psize;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_read_host_pipe_params_t;

/// The address of each argument of urEnqueueWriteHostPipe.
typedef struct ur_enqueue_write_host_pipe_params_t {
  ur_queue_handle_t* phQueue;
  ur_program_handle_t* phProgram;
  const char** ppipe_symbol;
  bool* pblocking;
  void** ppSrc;
  size_t* psize;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_write_host_pipe_params_t;

/// The address of each argument of urEnqueueKernelLaunchWithArgsExp.
typedef struct ur_enqueue_kernel_launch_with_args_exp_params_t {
  ur_queue_handle_t* phQueue;
  ur_kernel_handle_t* phKernel;
  uint32_t* pworkDim;
  const size_t** ppGlobalWorkOffset;
  const size_t** ppGlobalWorkSize;
  const size_t** ppLocalWorkSize;
  uint32_t* pnumArgs;
  const ur_exp_kernel_arg_properties_t** ppArgs;
  const ur_kernel_launch_ext_properties_t** plaunchPropList;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_kernel_launch_with_args_exp_params_t;

/// The address of each argument of urCommandBufferAppendKernelLaunchWithArgsExp.
typedef struct ur_command_buffer_append_kernel_launch_with_args_exp_params_t {
  ur_exp_command_buffer_handle_t* phCommandBuffer;
  ur_kernel_handle_t* phKernel;
  uint32_t* pworkDim;
  const size_t** ppGlobalWorkOffset;
  const size_t** ppGlobalWorkSize;
  const size_t** ppLocalWorkSize;
  uint32_t* pnumArgs;
  const ur_exp_kernel_arg_properties_t** ppArgs;
  uint32_t* pnumKernelAlternatives;
  ur_kernel_handle_t** pphKernelAlternatives;
  uint32_t* pnumSyncPointsInWaitList;
  const ur_exp_command_buffer_sync_point_t** ppSyncPointWaitList;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_exp_command_buffer_sync_point_t** ppSyncPoint;
  ur_event_handle_t** pphEvent;
  ur_exp_command_buffer_command_handle_t** pphCommand;
} ur_command_buffer_append_kernel_launch_with_args_exp_params_t;

/// The address of each argument of urKernelGetSuggestedLocalWorkSizeWithArgs.
typedef struct ur_kernel_get_suggested_local_work_size_with_args_params_t {
  ur_kernel_handle_t* phKernel;
  ur_queue_handle_t* phQueue;
  uint32_t* pnumWorkDim;
  const size_t** ppGlobalWorkOffset;
  const size_t** ppGlobalWorkSize;
  uint32_t* pnumArgs;
  const ur_exp_kernel_arg_properties_t** ppArgs;
  size_t** ppSuggestedLocalWorkSize;
} ur_kernel_get_suggested_local_work_size_with_args_params_t;

/// The address of each argument of urCommandBufferCreateExp.
typedef struct ur_command_buffer_create_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  const ur_exp_command_buffer_desc_t** ppCommandBufferDesc;
  ur_exp_command_buffer_handle_t** pphCommandBuffer;
} ur_command_buffer_create_exp_params_t;

/// The address of each argument of urCommandBufferRetainExp.
typedef struct ur_command_buffer_retain_exp_params_t {
  ur_exp_command_buffer_handle_t* phCommandBuffer;
} ur_command_buffer_retain_exp_params_t;

/// The address of each argument of urCommandBufferReleaseExp.
typedef struct ur_command_buffer_release_exp_params_t {
  ur_exp_command_buffer_handle_t* phCommandBuffer;
} ur_command_buffer_release_exp_params_t;

/// The address of each argument of urCommandBufferFinalizeExp.
typedef struct ur_command_buffer_finalize_exp_params_t {
  ur_exp_command_buffer_handle_t* phCommandBuffer;
} ur_command_buffer_finalize_exp_params_t;

/// The address of each argument of urEnqueueCommandBufferExp.
typedef struct ur_enqueue_command_buffer_exp_params_t {
  ur_queue_handle_t* phQueue;
  ur_exp_command_buffer_handle_t* phCommandBuffer;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_command_buffer_exp_params_t;

/// The address of each argument of urCommandBufferUpdateKernelLaunchExp.
typedef struct ur_command_buffer_update_kernel_launch_exp_params_t {
  ur_exp_command_buffer_handle_t* phCommandBuffer;
  uint32_t* pnumKernelUpdates;
  const ur_exp_command_buffer_update_kernel_launch_desc_t** ppUpdateKernelLaunch;
} ur_command_buffer_update_kernel_launch_exp_params_t;

/// The address of each argument of urCommandBufferUpdateSignalEventExp.
typedef struct ur_command_buffer_update_signal_event_exp_params_t {
  ur_exp_command_buffer_command_handle_t* phCommand;
  ur_event_handle_t** pphSignalEvent;
} ur_command_buffer_update_signal_event_exp_params_t;

/// The address of each argument of urCommandBufferUpdateWaitEventsExp.
typedef struct ur_command_buffer_update_wait_events_exp_params_t {
  ur_exp_command_buffer_command_handle_t* phCommand;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
} ur_command_buffer_update_wait_events_exp_params_t;

/// The address of each argument of urCommandBufferGetInfoExp.
typedef struct ur_command_buffer_get_info_exp_params_t {
  ur_exp_command_buffer_handle_t* phCommandBuffer;
  ur_exp_command_buffer_info_t* ppropName;
  size_t* ppropSize;
  void** ppPropValue;
  size_t** ppPropSizeRet;
} ur_command_buffer_get_info_exp_params_t;

/// The address of each argument of urCommandBufferGetNativeHandleExp.
typedef struct ur_command_buffer_get_native_handle_exp_params_t {
  ur_exp_command_buffer_handle_t* phCommandBuffer;
  ur_native_handle_t** pphNativeCommandBuffer;
} ur_command_buffer_get_native_handle_exp_params_t;

/// The address of each argument of urCommandBufferAppendKernelLaunchExp.
typedef struct ur_command_buffer_append_kernel_launch_exp_params_t {
  ur_exp_command_buffer_handle_t* phCommandBuffer;
  ur_kernel_handle_t* phKernel;
  uint32_t* pworkDim;
  const size_t** ppGlobalWorkOffset;
  const size_t** ppGlobalWorkSize;
  const size_t** ppLocalWorkSize;
  uint32_t* pnumKernelAlternatives;
  ur_kernel_handle_t** pphKernelAlternatives;
  uint32_t* pnumSyncPointsInWaitList;
  const ur_exp_command_buffer_sync_point_t** ppSyncPointWaitList;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_exp_command_buffer_sync_point_t** ppSyncPoint;
  ur_event_handle_t** pphEvent;
  ur_exp_command_buffer_command_handle_t** pphCommand;
} ur_command_buffer_append_kernel_launch_exp_params_t;

/// The address of each argument of urCommandBufferAppendUSMMemcpyExp.
typedef struct ur_command_buffer_append_usm_memcpy_exp_params_t {
  ur_exp_command_buffer_handle_t* phCommandBuffer;
  void** ppDst;
  const void** ppSrc;
  size_t* psize;
  uint32_t* pnumSyncPointsInWaitList;
  const ur_exp_command_buffer_sync_point_t** ppSyncPointWaitList;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_exp_command_buffer_sync_point_t** ppSyncPoint;
  ur_event_handle_t** pphEvent;
  ur_exp_command_buffer_command_handle_t** pphCommand;
} ur_command_buffer_append_usm_memcpy_exp_params_t;

/// The address of each argument of urCommandBufferAppendUSMFillExp.
typedef struct ur_command_buffer_append_usm_fill_exp_params_t {
  ur_exp_command_buffer_handle_t* phCommandBuffer;
  void** ppMemory;
  const void** ppPattern;
  size_t* ppatternSize;
  size_t* psize;
  uint32_t* pnumSyncPointsInWaitList;
  const ur_exp_command_buffer_sync_point_t** ppSyncPointWaitList;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_exp_command_buffer_sync_point_t** ppSyncPoint;
  ur_event_handle_t** pphEvent;
  ur_exp_command_buffer_command_handle_t** pphCommand;
} ur_command_buffer_append_usm_fill_exp_params_t;

/// The address of each argument of urCommandBufferAppendMemBufferCopyExp.
typedef struct ur_command_buffer_append_mem_buffer_copy_exp_params_t {
  ur_exp_command_buffer_handle_t* phCommandBuffer;
  ur_mem_handle_t* phSrcMem;
  ur_mem_handle_t* phDstMem;
  size_t* psrcOffset;
  size_t* pdstOffset;
  size_t* psize;
  uint32_t* pnumSyncPointsInWaitList;
  const ur_exp_command_buffer_sync_point_t** ppSyncPointWaitList;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_exp_command_buffer_sync_point_t** ppSyncPoint;
  ur_event_handle_t** pphEvent;
  ur_exp_command_buffer_command_handle_t** pphCommand;
} ur_command_buffer_append_mem_buffer_copy_exp_params_t;

/// The address of each argument of urCommandBufferAppendMemBufferWriteExp.
typedef struct ur_command_buffer_append_mem_buffer_write_exp_params_t {
  ur_exp_command_buffer_handle_t* phCommandBuffer;
  ur_mem_handle_t* phBuffer;
  size_t* poffset;
  size_t* psize;
  const void** ppSrc;
  uint32_t* pnumSyncPointsInWaitList;
  const ur_exp_command_buffer_sync_point_t** ppSyncPointWaitList;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_exp_command_buffer_sync_point_t** ppSyncPoint;
  ur_event_handle_t** pphEvent;
  ur_exp_command_buffer_command_handle_t** pphCommand;
} ur_command_buffer_append_mem_buffer_write_exp_params_t;

/// The address of each argument of urCommandBufferAppendMemBufferReadExp.
typedef struct ur_command_buffer_append_mem_buffer_read_exp_params_t {
  ur_exp_command_buffer_handle_t* phCommandBuffer;
  ur_mem_handle_t* phBuffer;
  size_t* poffset;
  size_t* psize;
  void** ppDst;
  uint32_t* pnumSyncPointsInWaitList;
  const ur_exp_command_buffer_sync_point_t** ppSyncPointWaitList;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_exp_command_buffer_sync_point_t** ppSyncPoint;
  ur_event_handle_t** pphEvent;
  ur_exp_command_buffer_command_handle_t** pphCommand;
} ur_command_buffer_append_mem_buffer_read_exp_params_t;

/// The address of each argument of urCommandBufferAppendMemBufferCopyRectExp.
typedef struct ur_command_buffer_append_mem_buffer_copy_rect_exp_params_t {
  ur_exp_command_buffer_handle_t* phCommandBuffer;
  ur_mem_handle_t* phSrcMem;
  ur_mem_handle_t* phDstMem;
  ur_rect_offset_t* psrcOrigin;
  ur_rect_offset_t* pdstOrigin;
  ur_rect_region_t* pregion;
  size_t* psrcRowPitch;
  size_t* psrcSlicePitch;
  size_t* pdstRowPitch;
  size_t* pdstSlicePitch;
  uint32_t* pnumSyncPointsInWaitList;
  const ur_exp_command_buffer_sync_point_t** ppSyncPointWaitList;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_exp_command_buffer_sync_point_t** ppSyncPoint;
  ur_event_handle_t** pphEvent;
  ur_exp_command_buffer_command_handle_t** pphCommand;
} ur_command_buffer_append_mem_buffer_copy_rect_exp_params_t;

/// The address of each argument of urCommandBufferAppendMemBufferWriteRectExp.
typedef struct ur_command_buffer_append_mem_buffer_write_rect_exp_params_t {
  ur_exp_command_buffer_handle_t* phCommandBuffer;
  ur_mem_handle_t* phBuffer;
  ur_rect_offset_t* pbufferOffset;
  ur_rect_offset_t* phostOffset;
  ur_rect_region_t* pregion;
  size_t* pbufferRowPitch;
  size_t* pbufferSlicePitch;
  size_t* phostRowPitch;
  size_t* phostSlicePitch;
  void** ppSrc;
  uint32_t* pnumSyncPointsInWaitList;
  const ur_exp_command_buffer_sync_point_t** ppSyncPointWaitList;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_exp_command_buffer_sync_point_t** ppSyncPoint;
  ur_event_handle_t** pphEvent;
  ur_exp_command_buffer_command_handle_t** pphCommand;
} ur_command_buffer_append_mem_buffer_write_rect_exp_params_t;

/// The address of each argument of urCommandBufferAppendMemBufferReadRectExp.
typedef struct ur_command_buffer_append_mem_buffer_read_rect_exp_params_t {
  ur_exp_command_buffer_handle_t* phCommandBuffer;
  ur_mem_handle_t* phBuffer;
  ur_rect_offset_t* pbufferOffset;
  ur_rect_offset_t* phostOffset;
  ur_rect_region_t* pregion;
  size_t* pbufferRowPitch;
  size_t* pbufferSlicePitch;
  size_t* phostRowPitch;
  size_t* phostSlicePitch;
  void** ppDst;
  uint32_t* pnumSyncPointsInWaitList;
  const ur_exp_command_buffer_sync_point_t** ppSyncPointWaitList;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_exp_command_buffer_sync_point_t** ppSyncPoint;
  ur_event_handle_t** pphEvent;
  ur_exp_command_buffer_command_handle_t** pphCommand;
} ur_command_buffer_append_mem_buffer_read_rect_exp_params_t;

/// The address of each argument of urCommandBufferAppendMemBufferFillExp.
typedef struct ur_command_buffer_append_mem_buffer_fill_exp_params_t {
  ur_exp_command_buffer_handle_t* phCommandBuffer;
  ur_mem_handle_t* phBuffer;
  const void** ppPattern;
  size_t* ppatternSize;
  size_t* poffset;
  size_t* psize;
  uint32_t* pnumSyncPointsInWaitList;
  const ur_exp_command_buffer_sync_point_t** ppSyncPointWaitList;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_exp_command_buffer_sync_point_t** ppSyncPoint;
  ur_event_handle_t** pphEvent;
  ur_exp_command_buffer_command_handle_t** pphCommand;
} ur_command_buffer_append_mem_buffer_fill_exp_params_t;

/// The address of each argument of urCommandBufferAppendUSMPrefetchExp.
typedef struct ur_command_buffer_append_usm_prefetch_exp_params_t {
  ur_exp_command_buffer_handle_t* phCommandBuffer;
  const void** ppMemory;
  size_t* psize;
  ur_usm_migration_flags_t* pflags;
  uint32_t* pnumSyncPointsInWaitList;
  const ur_exp_command_buffer_sync_point_t** ppSyncPointWaitList;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_exp_command_buffer_sync_point_t** ppSyncPoint;
  ur_event_handle_t** pphEvent;
  ur_exp_command_buffer_command_handle_t** pphCommand;
} ur_command_buffer_append_usm_prefetch_exp_params_t;

/// The address of each argument of urCommandBufferAppendUSMAdviseExp.
typedef struct ur_command_buffer_append_usm_advise_exp_params_t {
  ur_exp_command_buffer_handle_t* phCommandBuffer;
  const void** ppMemory;
  size_t* psize;
  ur_usm_advice_flags_t* padvice;
  uint32_t* pnumSyncPointsInWaitList;
  const ur_exp_command_buffer_sync_point_t** ppSyncPointWaitList;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_exp_command_buffer_sync_point_t** ppSyncPoint;
  ur_event_handle_t** pphEvent;
  ur_exp_command_buffer_command_handle_t** pphCommand;
} ur_command_buffer_append_usm_advise_exp_params_t;

/// The address of each argument of urCommandBufferAppendNativeCommandExp.
typedef struct ur_command_buffer_append_native_command_exp_params_t {
  ur_exp_command_buffer_handle_t* phCommandBuffer;
  ur_exp_command_buffer_native_command_function_t* ppfnNativeCommand;
  void** ppData;
  ur_exp_command_buffer_handle_t* phChildCommandBuffer;
  uint32_t* pnumSyncPointsInWaitList;
  const ur_exp_command_buffer_sync_point_t** ppSyncPointWaitList;
  ur_exp_command_buffer_sync_point_t** ppSyncPoint;
} ur_command_buffer_append_native_command_exp_params_t;

/// The address of each argument of urGraphCreateExp.
typedef struct ur_graph_create_exp_params_t {
  ur_context_handle_t* phContext;
  ur_exp_graph_handle_t** pphGraph;
} ur_graph_create_exp_params_t;

/// The address of each argument of urQueueBeginGraphCaptureExp.
typedef struct ur_queue_begin_graph_capture_exp_params_t {
  ur_queue_handle_t* phQueue;
} ur_queue_begin_graph_capture_exp_params_t;

/// The address of each argument of urQueueBeginCaptureIntoGraphExp.
typedef struct ur_queue_begin_capture_into_graph_exp_params_t {
  ur_queue_handle_t* phQueue;
  ur_exp_graph_handle_t* phGraph;
} ur_queue_begin_capture_into_graph_exp_params_t;

/// The address of each argument of urQueueEndGraphCaptureExp.
typedef struct ur_queue_end_graph_capture_exp_params_t {
  ur_queue_handle_t* phQueue;
  ur_exp_graph_handle_t** pphGraph;
} ur_queue_end_graph_capture_exp_params_t;

/// The address of each argument of urQueueIsGraphCaptureEnabledExp.
typedef struct ur_queue_is_graph_capture_enabled_exp_params_t {
  ur_queue_handle_t* phQueue;
  bool** ppResult;
} ur_queue_is_graph_capture_enabled_exp_params_t;

/// The address of each argument of urQueueGetGraphExp.
typedef struct ur_queue_get_graph_exp_params_t {
  ur_queue_handle_t* phQueue;
  ur_exp_graph_handle_t** pphGraph;
} ur_queue_get_graph_exp_params_t;

/// The address of each argument of urGraphInstantiateGraphExp.
typedef struct ur_graph_instantiate_graph_exp_params_t {
  ur_exp_graph_handle_t* phGraph;
  ur_exp_executable_graph_handle_t** pphExecGraph;
} ur_graph_instantiate_graph_exp_params_t;

/// The address of each argument of urEnqueueGraphExp.
typedef struct ur_enqueue_graph_exp_params_t {
  ur_queue_handle_t* phQueue;
  ur_exp_executable_graph_handle_t* phGraph;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_enqueue_graph_exp_params_t;

/// The address of each argument of urGraphIsEmptyExp.
typedef struct ur_graph_is_empty_exp_params_t {
  ur_exp_graph_handle_t* phGraph;
  bool** ppResult;
} ur_graph_is_empty_exp_params_t;

/// The address of each argument of urGraphGetIdExp.
typedef struct ur_graph_get_id_exp_params_t {
  ur_exp_graph_handle_t* phGraph;
  uint64_t** ppGraphId;
} ur_graph_get_id_exp_params_t;

/// The address of each argument of urGraphDumpContentsExp.
typedef struct ur_graph_dump_contents_exp_params_t {
  ur_exp_graph_handle_t* phGraph;
  const char** pfilePath;
} ur_graph_dump_contents_exp_params_t;

/// The address of each argument of urGraphSetDestructionCallbackExp.
typedef struct ur_graph_set_destruction_callback_exp_params_t {
  ur_exp_graph_handle_t* phGraph;
  ur_exp_graph_destruction_callback_t* ppfnCallback;
  void** ppUserData;
} ur_graph_set_destruction_callback_exp_params_t;

/// The address of each argument of urGraphGetNativeHandleExp.
typedef struct ur_graph_get_native_handle_exp_params_t {
  ur_exp_graph_handle_t* phGraph;
  ur_native_handle_t** pphNativeGraph;
} ur_graph_get_native_handle_exp_params_t;

/// The address of each argument of urGraphExecutableGraphGetNativeHandleExp.
typedef struct ur_graph_executable_graph_get_native_handle_exp_params_t {
  ur_exp_executable_graph_handle_t* phExecutableGraph;
  ur_native_handle_t** pphNativeExecutableGraph;
} ur_graph_executable_graph_get_native_handle_exp_params_t;

/// The address of each argument of urGraphExecutableGraphDestroyExp.
typedef struct ur_graph_executable_graph_destroy_exp_params_t {
  ur_exp_executable_graph_handle_t* phExecutableGraph;
} ur_graph_executable_graph_destroy_exp_params_t;

/// The address of each argument of urGraphDestroyExp.
typedef struct ur_graph_destroy_exp_params_t {
  ur_exp_graph_handle_t* phGraph;
} ur_graph_destroy_exp_params_t;

/// The address of each argument of urIPCGetMemHandleExp.
typedef struct ur_ipc_get_mem_handle_exp_params_t {
  ur_context_handle_t* phContext;
  void** ppMem;
  void*** pppIPCMemHandleData;
  size_t** ppIPCMemHandleDataSizeRet;
} ur_ipc_get_mem_handle_exp_params_t;

/// The address of each argument of urIPCPutMemHandleExp.
typedef struct ur_ipc_put_mem_handle_exp_params_t {
  ur_context_handle_t* phContext;
  void** ppIPCMemHandleData;
} ur_ipc_put_mem_handle_exp_params_t;

/// The address of each argument of urIPCOpenMemHandleExp.
typedef struct ur_ipc_open_mem_handle_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  void** ppIPCMemHandleData;
  size_t* pipcMemHandleDataSize;
  void*** pppMem;
} ur_ipc_open_mem_handle_exp_params_t;

/// The address of each argument of urIPCCloseMemHandleExp.
typedef struct ur_ipc_close_mem_handle_exp_params_t {
  ur_context_handle_t* phContext;
  void** ppMem;
} ur_ipc_close_mem_handle_exp_params_t;

/// The address of each argument of urIPCGetPhysMemHandleExp.
typedef struct ur_ipc_get_phys_mem_handle_exp_params_t {
  ur_context_handle_t* phContext;
  ur_physical_mem_handle_t* phPhysMem;
  void*** pppIPCPhysMemHandleData;
  size_t** ppIPCPhysMemHandleDataSizeRet;
} ur_ipc_get_phys_mem_handle_exp_params_t;

/// The address of each argument of urIPCPutPhysMemHandleExp.
typedef struct ur_ipc_put_phys_mem_handle_exp_params_t {
  ur_context_handle_t* phContext;
  const void** ppIPCPhysMemHandleData;
} ur_ipc_put_phys_mem_handle_exp_params_t;

/// The address of each argument of urIPCOpenPhysMemHandleExp.
typedef struct ur_ipc_open_phys_mem_handle_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  const void** ppIPCPhysMemHandleData;
  size_t* pipcPhysMemHandleDataSize;
  ur_physical_mem_handle_t** pphPhysMem;
} ur_ipc_open_phys_mem_handle_exp_params_t;

/// The address of each argument of urIPCClosePhysMemHandleExp.
typedef struct ur_ipc_close_phys_mem_handle_exp_params_t {
  ur_context_handle_t* phContext;
  ur_physical_mem_handle_t* phPhysMem;
} ur_ipc_close_phys_mem_handle_exp_params_t;

/// The address of each argument of urIPCGetEventHandleExp.
typedef struct ur_ipc_get_event_handle_exp_params_t {
  ur_event_handle_t* phEvent;
  void*** pppIPCEventHandleData;
  size_t** ppIPCEventHandleDataSizeRet;
} ur_ipc_get_event_handle_exp_params_t;

/// The address of each argument of urIPCPutEventHandleExp.
typedef struct ur_ipc_put_event_handle_exp_params_t {
  ur_context_handle_t* phContext;
  void** ppIPCEventHandleData;
} ur_ipc_put_event_handle_exp_params_t;

/// The address of each argument of urIPCOpenEventHandleExp.
typedef struct ur_ipc_open_event_handle_exp_params_t {
  ur_context_handle_t* phContext;
  const void** ppIPCEventHandleData;
  size_t* pipcEventHandleDataSize;
  ur_event_handle_t** pphEvent;
} ur_ipc_open_event_handle_exp_params_t;

/// The address of each argument of urBindlessImagesUnsampledImageHandleDestroyExp.
typedef struct ur_bindless_images_unsampled_image_handle_destroy_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  ur_exp_image_native_handle_t* phImage;
} ur_bindless_images_unsampled_image_handle_destroy_exp_params_t;

/// The address of each argument of urBindlessImagesSampledImageHandleDestroyExp.
typedef struct ur_bindless_images_sampled_image_handle_destroy_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  ur_exp_image_native_handle_t* phImage;
} ur_bindless_images_sampled_image_handle_destroy_exp_params_t;

/// The address of each argument of urBindlessImagesImageAllocateExp.
typedef struct ur_bindless_images_image_allocate_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  const ur_image_format_t** ppImageFormat;
  const ur_image_desc_t** ppImageDesc;
  ur_exp_image_mem_native_handle_t** pphImageMem;
} ur_bindless_images_image_allocate_exp_params_t;

/// The address of each argument of urBindlessImagesImageFreeExp.
typedef struct ur_bindless_images_image_free_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  ur_exp_image_mem_native_handle_t* phImageMem;
} ur_bindless_images_image_free_exp_params_t;

/// The address of each argument of urBindlessImagesUnsampledImageCreateExp.
typedef struct ur_bindless_images_unsampled_image_create_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  ur_exp_image_mem_native_handle_t* phImageMem;
  const ur_image_format_t** ppImageFormat;
  const ur_image_desc_t** ppImageDesc;
  ur_exp_image_native_handle_t** pphImage;
} ur_bindless_images_unsampled_image_create_exp_params_t;

/// The address of each argument of urBindlessImagesSampledImageCreateExp.
typedef struct ur_bindless_images_sampled_image_create_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  ur_exp_image_mem_native_handle_t* phImageMem;
  const ur_image_format_t** ppImageFormat;
  const ur_image_desc_t** ppImageDesc;
  const ur_sampler_desc_t** ppSamplerDesc;
  ur_exp_image_native_handle_t** pphImage;
} ur_bindless_images_sampled_image_create_exp_params_t;

/// The address of each argument of urBindlessImagesImageCopyExp.
typedef struct ur_bindless_images_image_copy_exp_params_t {
  ur_queue_handle_t* phQueue;
  const void** ppSrc;
  void** ppDst;
  const ur_image_desc_t** ppSrcImageDesc;
  const ur_image_desc_t** ppDstImageDesc;
  const ur_image_format_t** ppSrcImageFormat;
  const ur_image_format_t** ppDstImageFormat;
  ur_exp_image_copy_region_t** ppCopyRegion;
  ur_exp_image_copy_flags_t* pimageCopyFlags;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_bindless_images_image_copy_exp_params_t;

/// The address of each argument of urBindlessImagesImageGetInfoExp.
typedef struct ur_bindless_images_image_get_info_exp_params_t {
  ur_context_handle_t* phContext;
  ur_exp_image_mem_native_handle_t* phImageMem;
  ur_image_info_t* ppropName;
  void** ppPropValue;
  size_t** ppPropSizeRet;
} ur_bindless_images_image_get_info_exp_params_t;

/// The address of each argument of urBindlessImagesGetImageMemoryHandleTypeSupportExp.
typedef struct ur_bindless_images_get_image_memory_handle_type_support_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  const ur_image_desc_t** ppImageDesc;
  const ur_image_format_t** ppImageFormat;
  ur_exp_image_mem_type_t* pimageMemHandleType;
  ur_bool_t** ppSupportedRet;
} ur_bindless_images_get_image_memory_handle_type_support_exp_params_t;

/// The address of each argument of urBindlessImagesGetImageUnsampledHandleSupportExp.
typedef struct ur_bindless_images_get_image_unsampled_handle_support_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  const ur_image_desc_t** ppImageDesc;
  const ur_image_format_t** ppImageFormat;
  ur_exp_image_mem_type_t* pimageMemHandleType;
  ur_bool_t** ppSupportedRet;
} ur_bindless_images_get_image_unsampled_handle_support_exp_params_t;

/// The address of each argument of urBindlessImagesGetImageSampledHandleSupportExp.
typedef struct ur_bindless_images_get_image_sampled_handle_support_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  const ur_image_desc_t** ppImageDesc;
  const ur_image_format_t** ppImageFormat;
  ur_exp_image_mem_type_t* pimageMemHandleType;
  ur_bool_t** ppSupportedRet;
} ur_bindless_images_get_image_sampled_handle_support_exp_params_t;

/// The address of each argument of urBindlessImagesMipmapGetLevelExp.
typedef struct ur_bindless_images_mipmap_get_level_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  ur_exp_image_mem_native_handle_t* phImageMem;
  uint32_t* pmipmapLevel;
  ur_exp_image_mem_native_handle_t** pphImageMem;
} ur_bindless_images_mipmap_get_level_exp_params_t;

/// The address of each argument of urBindlessImagesMipmapFreeExp.
typedef struct ur_bindless_images_mipmap_free_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  ur_exp_image_mem_native_handle_t* phMem;
} ur_bindless_images_mipmap_free_exp_params_t;

/// The address of each argument of urBindlessImagesImportExternalMemoryExp.
typedef struct ur_bindless_images_import_external_memory_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  size_t* psize;
  ur_exp_external_mem_type_t* pmemHandleType;
  ur_exp_external_mem_desc_t** ppExternalMemDesc;
  ur_exp_external_mem_handle_t** pphExternalMem;
} ur_bindless_images_import_external_memory_exp_params_t;

/// The address of each argument of urBindlessImagesMapExternalArrayExp.
typedef struct ur_bindless_images_map_external_array_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  const ur_image_format_t** ppImageFormat;
  const ur_image_desc_t** ppImageDesc;
  ur_exp_external_mem_handle_t* phExternalMem;
  ur_exp_image_mem_native_handle_t** pphImageMem;
} ur_bindless_images_map_external_array_exp_params_t;

/// The address of each argument of urBindlessImagesMapExternalLinearMemoryExp.
typedef struct ur_bindless_images_map_external_linear_memory_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  uint64_t* poffset;
  uint64_t* psize;
  ur_exp_external_mem_handle_t* phExternalMem;
  void*** pppRetMem;
} ur_bindless_images_map_external_linear_memory_exp_params_t;

/// The address of each argument of urBindlessImagesReleaseExternalMemoryExp.
typedef struct ur_bindless_images_release_external_memory_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  ur_exp_external_mem_handle_t* phExternalMem;
} ur_bindless_images_release_external_memory_exp_params_t;

/// The address of each argument of urBindlessImagesFreeMappedLinearMemoryExp.
typedef struct ur_bindless_images_free_mapped_linear_memory_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  void** ppMem;
} ur_bindless_images_free_mapped_linear_memory_exp_params_t;

/// The address of each argument of urBindlessImagesSupportsImportingHandleTypeExp.
typedef struct ur_bindless_images_supports_importing_handle_type_exp_params_t {
  ur_device_handle_t* phDevice;
  ur_exp_external_mem_type_t* pmemHandleType;
  ur_bool_t** ppSupportedRet;
} ur_bindless_images_supports_importing_handle_type_exp_params_t;

/// The address of each argument of urBindlessImagesImportExternalSemaphoreExp.
typedef struct ur_bindless_images_import_external_semaphore_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  ur_exp_external_semaphore_type_t* psemHandleType;
  ur_exp_external_semaphore_desc_t** ppExternalSemaphoreDesc;
  ur_exp_external_semaphore_handle_t** pphExternalSemaphore;
} ur_bindless_images_import_external_semaphore_exp_params_t;

/// The address of each argument of urBindlessImagesReleaseExternalSemaphoreExp.
typedef struct ur_bindless_images_release_external_semaphore_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  ur_exp_external_semaphore_handle_t* phExternalSemaphore;
} ur_bindless_images_release_external_semaphore_exp_params_t;

/// The address of each argument of urBindlessImagesWaitExternalSemaphoreExp.
typedef struct ur_bindless_images_wait_external_semaphore_exp_params_t {
  ur_queue_handle_t* phQueue;
  ur_exp_external_semaphore_handle_t* phSemaphore;
  bool* phasWaitValue;
  uint64_t* pwaitValue;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_bindless_images_wait_external_semaphore_exp_params_t;

/// The address of each argument of urBindlessImagesSignalExternalSemaphoreExp.
typedef struct ur_bindless_images_signal_external_semaphore_exp_params_t {
  ur_queue_handle_t* phQueue;
  ur_exp_external_semaphore_handle_t* phSemaphore;
  bool* phasSignalValue;
  uint64_t* psignalValue;
  uint32_t* pnumEventsInWaitList;
  const ur_event_handle_t** pphEventWaitList;
  ur_event_handle_t** pphEvent;
} ur_bindless_images_signal_external_semaphore_exp_params_t;

/// The address of each argument of urMemoryExportAllocExportableMemoryExp.
typedef struct ur_memory_export_alloc_exportable_memory_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  size_t* palignment;
  size_t* psize;
  ur_exp_external_mem_type_t* phandleTypeToExport;
  void*** pppMem;
} ur_memory_export_alloc_exportable_memory_exp_params_t;

/// The address of each argument of urMemoryExportFreeExportableMemoryExp.
typedef struct ur_memory_export_free_exportable_memory_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  void** ppMem;
} ur_memory_export_free_exportable_memory_exp_params_t;

/// The address of each argument of urMemoryExportExportMemoryHandleExp.
typedef struct ur_memory_export_export_memory_handle_exp_params_t {
  ur_context_handle_t* phContext;
  ur_device_handle_t* phDevice;
  ur_exp_external_mem_type_t* phandleTypeToExport;
  void** ppMem;
  void** ppMemHandleRet;
} ur_memory_export_export_memory_handle_exp_params_t;

#ifdef __cplusplus
}
#endif

#endif
