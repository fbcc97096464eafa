// Generated from scripts/spec by scripts/generate.py. Do not edit.
// clang-format off

/// @file ur_ext.h
/// Reprise's additions to the API. The conventions of ur_api.h apply. On an adapter without them,
/// these functions return UR_RESULT_ERROR_UNSUPPORTED_FEATURE.

#ifndef UR_EXT_H_INCLUDED
#define UR_EXT_H_INCLUDED

#include "ur_api.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- Extensions ---------------------------------------------------------------------------------

/// The language that urxProgramCreateWithSource takes on a device.
typedef enum urx_source_language_t {
  /// The device has no compiler at run time.
  URX_SOURCE_LANGUAGE_NONE = 0,
  URX_SOURCE_LANGUAGE_OPENCL_C = 1,
  URX_SOURCE_LANGUAGE_CUDA_CPP = 2,
  URX_SOURCE_LANGUAGE_HIP_CPP = 3,
  URX_SOURCE_LANGUAGE_FORCE_UINT32 = 0x7fffffff
} urx_source_language_t;

/// How a command buffer reaches the driver.
typedef enum urx_lowering_t {
  /// Each submission sends prepared commands to a queue.
  URX_LOWERING_REPLAY = 0,
  /// The driver holds the commands as its own graph or command buffer.
  URX_LOWERING_NATIVE = 1,
  URX_LOWERING_FORCE_UINT32 = 0x7fffffff
} urx_lowering_t;

/// Who carries out a feature. Its results are the same either way.
typedef enum urx_provider_t {
  /// The device lacks it, and its calls are refused.
  URX_PROVIDER_NONE = 0,
  /// Reprise supplies it.
  URX_PROVIDER_CORE = 1,
  /// The driver does; for a command, wherever its graphs can hold it.
  URX_PROVIDER_DRIVER = 2,
  URX_PROVIDER_FORCE_UINT32 = 0x7fffffff
} urx_provider_t;

/// Queries for urxDeviceGetInfo.
typedef enum urx_device_info_t {
  /// [urx_source_language_t]
  URX_DEVICE_INFO_SOURCE_LANGUAGE = 0,
  /// [ur_bool_t] Whether the native lowering, native commands and native command-buffer handles are
  /// available.
  URX_DEVICE_INFO_NATIVE_LOWERING_SUPPORT = 1,
  /// [urx_lowering_t] What a new command buffer uses, given REPRISE_LOWERING.
  URX_DEVICE_INFO_DEFAULT_LOWERING = 2,
  /// [ur_bool_t] Whether chained kernels use programmatic dependent launch.
  URX_DEVICE_INFO_DEPENDENT_LAUNCH = 3,
  /// [urx_provider_t] For urxCommandBufferAppendAlloc.
  URX_DEVICE_INFO_MEMORY_COMMANDS = 4,
  /// [urx_provider_t] For urxCommandBufferAppendHost.
  URX_DEVICE_INFO_HOST_COMMANDS = 5,
  /// [urx_provider_t] For urxCommandBufferAppendConditional.
  URX_DEVICE_INFO_CONDITIONAL_COMMANDS = 6,
  /// [char[]] The name under which urxAdapterCompile builds for this device.
  URX_DEVICE_INFO_ARCHITECTURE = 7,
  /// [urx_provider_t] Whose on-disk cache its builds use, given REPRISE_CACHE.
  URX_DEVICE_INFO_PROGRAM_CACHE = 8,
  /// [char[]] The driver's quirks that Reprise works around, a line each: a name, a colon, and the
  /// reason.
  URX_DEVICE_INFO_QUIRKS = 9,
  /// [ur_bool_t] Whether the kernels of its command buffers are specialized, fused and chained,
  /// given REPRISE_COMPILE.
  URX_DEVICE_INFO_COMPILES_BUFFERS = 10,
  /// [ur_bool_t] Whether work that is enqueued or recorded again and again is replayed, given
  /// REPRISE_REPEATS.
  URX_DEVICE_INFO_SPEEDS_UP_REPEATS = 11,
  URX_DEVICE_INFO_FORCE_UINT32 = 0x7fffffff
} urx_device_info_t;

/// Queries for urxQueueGetInfo.
typedef enum urx_queue_info_t {
  /// [uint64_t] How many enqueued commands have run as part of a replayed run.
  URX_QUEUE_INFO_REPLAYED_COMMANDS = 0,
  /// [uint64_t] How many other launches have run as a specialized kernel.
  URX_QUEUE_INFO_SPECIALIZED_LAUNCHES = 1,
  /// [char[]] For people: what is replayed, what is not, and why.
  URX_QUEUE_INFO_REPORT = 2,
  URX_QUEUE_INFO_FORCE_UINT32 = 0x7fffffff
} urx_queue_info_t;

/// Queries for urxCommandBufferGetInfo.
typedef enum urx_command_buffer_info_t {
  /// [urx_lowering_t] The lowering that this command buffer uses.
  URX_COMMAND_BUFFER_INFO_LOWERING = 0,
  /// [ur_exp_command_buffer_command_handle_t[]] All its commands in recording order, those copied
  /// from children too. They need no release.
  URX_COMMAND_BUFFER_INFO_COMMANDS = 1,
  /// [urx_memory_usage_t] Of its allocations, taken in recording order, plus that of each child and
  /// body.
  URX_COMMAND_BUFFER_INFO_MEMORY_USAGE = 2,
  /// [urx_kernel_address_t[]] The addresses that its enabled launches are given.
  URX_COMMAND_BUFFER_INFO_KERNEL_ADDRESSES = 3,
  /// [char[]] What the next submission runs as compiled kernels, such as "0-7 fused, 9
  /// specialized". May be "".
  URX_COMMAND_BUFFER_INFO_JOINS = 4,
  /// [char[]] For people: what the compiler joins, and for all other neighbours why not. It needs a
  /// finalized buffer.
  URX_COMMAND_BUFFER_INFO_REPORT = 5,
  /// [ur_bool_t] Whether its finalize took over the plan of a released buffer of the same shape.
  URX_COMMAND_BUFFER_INFO_TOOK_OVER = 6,
  URX_COMMAND_BUFFER_INFO_FORCE_UINT32 = 0x7fffffff
} urx_command_buffer_info_t;

/// What became of an adapter library that the loader looked for.
typedef enum urx_library_state_t {
  URX_LIBRARY_STATE_LOADED = 0,
  /// No such file is in any place that the loader searches.
  URX_LIBRARY_STATE_NOT_FOUND = 1,
  /// The file exists, but does not load, is not an adapter, or fails to start.
  URX_LIBRARY_STATE_BROKEN = 2,
  URX_LIBRARY_STATE_FORCE_UINT32 = 0x7fffffff
} urx_library_state_t;

/// An allocator's bytes.
typedef struct urx_memory_usage_t {
  /// What is allocated now.
  size_t inUse;
  /// The most that was ever allocated at once.
  size_t peak;
  /// What the allocator holds of the driver's memory.
  size_t reserved;
} urx_memory_usage_t;

/// A pointer argument of a recorded launch, or a word in a value argument that could be one.
typedef struct urx_kernel_address_t {
  /// The launch's place in URX_COMMAND_BUFFER_INFO_COMMANDS.
  uint32_t commandIndex;
  /// The argument.
  uint32_t argIndex;
  /// What it holds.
  const void* pAddress;
} urx_kernel_address_t;

/// One adapter library. The strings last until the final urLoaderTearDown.
typedef struct urx_library_report_t {
  /// The backend that the file name gives, such as "opencl"; else the file name.
  const char* pName;
  /// The file that was opened, or "" if none was found.
  const char* pPath;
  /// The outcome.
  urx_library_state_t state;
  /// Why the library is not in use, or "".
  const char* pReason;
  /// (optional) The adapter, if loaded. No reference comes with it.
  ur_adapter_handle_t hAdapter;
} urx_library_report_t;

/// Creates a program from source text in the language of the context's devices
/// (URX_DEVICE_INFO_SOURCE_LANGUAGE). urProgramBuild compiles it.
/// @param hContext The context.
/// @param pSource The text, which is copied.
/// @param length Its length, or 0 if it ends with a NUL.
/// @param pProperties (optional) Metadata that the compiler emitted.
/// @param phProgram (out) Receives the program.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_SIZE, COMPILER_NOT_AVAILABLE.
UR_APIEXPORT ur_result_t UR_APICALL urxProgramCreateWithSource(
    ur_context_handle_t hContext,
    const char* pSource,
    size_t length,
    const ur_program_properties_t* pProperties,
    ur_program_handle_t* phProgram);

/// Asks a device about Reprise's own features.
/// @param hDevice The device.
/// @param propName The query. Its description gives the type of the answer in brackets.
/// @param propSize The room at pPropValue.
/// @param pPropValue (out, optional) Receives the answer.
/// @param pPropSizeRet (out, optional) Receives the size of the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION, INVALID_SIZE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urxDeviceGetInfo(
    ur_device_handle_t hDevice,
    urx_device_info_t propName,
    size_t propSize,
    void* pPropValue,
    size_t* pPropSizeRet);

/// Asks how Reprise runs a command buffer.
/// @param hCommandBuffer The command buffer.
/// @param propName The query. Its description gives the type of the answer in brackets.
/// @param propSize The room at pPropValue.
/// @param pPropValue (out, optional) Receives the answer.
/// @param pPropSizeRet (out, optional) Receives the size of the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION, INVALID_SIZE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urxCommandBufferGetInfo(
    ur_exp_command_buffer_handle_t hCommandBuffer,
    urx_command_buffer_info_t propName,
    size_t propSize,
    void* pPropValue,
    size_t* pPropSizeRet);

/// Asks what Reprise has done about the repeats in a queue's commands.
/// @param hQueue The queue.
/// @param propName The query. Its description gives the type of the answer in brackets.
/// @param propSize The room at pPropValue.
/// @param pPropValue (out, optional) Receives the answer.
/// @param pPropSizeRet (out, optional) Receives the size of the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION, INVALID_SIZE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urxQueueGetInfo(
    ur_queue_handle_t hQueue,
    urx_queue_info_t propName,
    size_t propSize,
    void* pPropValue,
    size_t* pPropSizeRet);

/// Says why a driver, a device or a feature is missing. An adapter that finds no driver still
/// loads, reports no platforms, and explains itself here.
/// @param hAdapter The adapter.
/// @param ppNotes (out) Receives one line for each reason, or "". The adapter owns the text.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urxAdapterGetNotes(
    ur_adapter_handle_t hAdapter,
    const char** ppNotes);

/// Lists every adapter library that urLoaderInit looked for, with the outcome.
/// @param NumEntries The room in the array, in elements; 0 when asking for the number alone.
/// @param pReports [NumEntries] (out, optional) Receives the reports.
/// @param pNumReports (out, optional) Receives how many there are.
/// @return Errors: INVALID_SIZE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urxLoaderGetLibraries(
    uint32_t NumEntries,
    urx_library_report_t* pReports,
    uint32_t* pNumReports);

/// Gives the sentence for the calling thread's last failure, whether the loader or an adapter
/// refused the call. It needs no urLoaderInit.
/// @param ppMessage (out) Receives the text, which lasts until this thread's next failure.
/// @return Errors: INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urxLoaderGetLastError(const char** ppMessage);

/// Names the DPC++ release whose tables the loader calls an adapter through.
/// @param hAdapter The adapter.
/// @param ppRelease (out) Receives a name such as "2026.2". The loader owns the text.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urxLoaderGetAdapterRelease(
    ur_adapter_handle_t hAdapter,
    const char** ppRelease);

// ---- Launches in one struct ---------------------------------------------------------------------

/// Kinds of kernel argument.
typedef enum urx_kernel_arg_kind_t {
  URX_KERNEL_ARG_KIND_VALUE = 0,
  URX_KERNEL_ARG_KIND_POINTER = 1,
  /// A buffer or an image.
  URX_KERNEL_ARG_KIND_BUFFER = 2,
  /// Local memory, of which each work-group gets its own. Only its size is given.
  URX_KERNEL_ARG_KIND_LOCAL = 3,
  URX_KERNEL_ARG_KIND_SAMPLER = 4,
  URX_KERNEL_ARG_KIND_FORCE_UINT32 = 0x7fffffff
} urx_kernel_arg_kind_t;

/// What a kernel argument holds.
typedef union urx_kernel_arg_data_t {
  /// The address of the bytes.
  const void* pValue;
  /// The USM address itself.
  const void* pointer;
  /// (optional) The buffer or image.
  ur_mem_handle_t hMem;
  /// The sampler.
  ur_sampler_handle_t hSampler;
} urx_kernel_arg_data_t;

/// One argument of a launch. Its place in the list is its position.
typedef struct urx_kernel_arg_t {
  /// Its kind.
  urx_kernel_arg_kind_t kind;
  /// The bytes of a value, or of local memory.
  size_t size;
  /// The member that kind selects.
  urx_kernel_arg_data_t data;
} urx_kernel_arg_t;

/// A launch, whole. Every field after pArgs may be zero.
typedef struct urx_launch_t {
  /// The kernel.
  ur_kernel_handle_t hKernel;
  /// The number of dimensions: 1, 2 or 3.
  uint32_t workDim;
  /// The number of work-items in each dimension.
  size_t globalSize[3];
  /// The length of pArgs.
  uint32_t numArgs;
  /// [numArgs] (optional) All of the kernel's arguments, in order. They are copied during the call.
  const urx_kernel_arg_t* pArgs;
  /// The work-group size in each dimension, or zeros to let the runtime choose.
  size_t localSize[3];
  /// The first global ID in each dimension.
  size_t globalOffset[3];
  /// Local memory for each work-group that no argument names.
  size_t workGroupMemory;
  /// A cluster's extent in groups, the launch's last dimension first.
  uint32_t clusterDim[3];
  /// Whether all work-groups run at once, so they may wait for each other.
  ur_bool_t isCooperative;
} urx_launch_t;

/// Enqueues a kernel with the given arguments. It is the cheapest launch, and any number of threads
/// may launch one kernel in this way at once.
/// @param hQueue The queue.
/// @param pLaunch The launch.
/// @param numEventsInWaitList The length of phEventWaitList.
/// @param phEventWaitList [numEventsInWaitList] (optional) Events that must complete first. Null
///   exactly when the length is 0.
/// @param phEvent (out, optional) Receives an event that completes when this command does.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_EVENT_WAIT_LIST,
///   INVALID_KERNEL, INVALID_EVENT, INVALID_WORK_DIMENSION, INVALID_WORK_GROUP_SIZE,
///   INVALID_KERNEL_ARGS, INVALID_KERNEL_ARGUMENT_INDEX, INVALID_KERNEL_ARGUMENT_SIZE,
///   INVALID_ENUMERATION, UNSUPPORTED_FEATURE.
UR_APIEXPORT ur_result_t UR_APICALL urxEnqueueKernelLaunch(
    ur_queue_handle_t hQueue,
    const urx_launch_t* pLaunch,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_event_handle_t* phEvent);

/// Records a launch with the given arguments.
/// @param hCommandBuffer The command buffer.
/// @param pLaunch The launch.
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
///   INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP, INVALID_EVENT_WAIT_LIST, INVALID_KERNEL,
///   INVALID_WORK_DIMENSION, INVALID_WORK_GROUP_SIZE, INVALID_COMMAND_BUFFER_SYNC_POINT_EXP,
///   INVALID_EVENT, INVALID_OPERATION, INVALID_KERNEL_ARGS, INVALID_KERNEL_ARGUMENT_INDEX,
///   INVALID_KERNEL_ARGUMENT_SIZE, INVALID_ENUMERATION, UNSUPPORTED_FEATURE.
UR_APIEXPORT ur_result_t UR_APICALL urxCommandBufferAppendKernelLaunch(
    ur_exp_command_buffer_handle_t hCommandBuffer,
    const urx_launch_t* pLaunch,
    uint32_t numKernelAlternatives,
    ur_kernel_handle_t* phKernelAlternatives,
    uint32_t numSyncPointsInWaitList,
    const ur_exp_command_buffer_sync_point_t* pSyncPointWaitList,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_exp_command_buffer_sync_point_t* pSyncPoint,
    ur_event_handle_t* phEvent,
    ur_exp_command_buffer_command_handle_t* phCommand);

// ---- More kinds of command ----------------------------------------------------------------------

/// When a conditional command runs its body, by a 32-bit flag in device memory.
typedef enum urx_condition_t {
  /// Once, if the flag is not zero.
  URX_CONDITION_IF_NONZERO = 0,
  /// Once, if the flag is zero.
  URX_CONDITION_IF_ZERO = 1,
  /// Until the flag is zero. It is read before each run of the body.
  URX_CONDITION_WHILE_NONZERO = 2,
  URX_CONDITION_FORCE_UINT32 = 0x7fffffff
} urx_condition_t;

/// The work of a host command. It runs on another thread, and may block. It may call neither this
/// API nor the device's driver. Any result but UR_RESULT_SUCCESS fails the submission.
/// @param pUserData (optional) Handed to the callback unchanged.
typedef ur_result_t (*urx_host_function_t)(void* pUserData);

/// Records the allocation of device memory, at an address that every execution shares. It is
/// aligned to 256 bytes, and starts with no particular contents. Only commands that follow this one
/// and precede its free may use it. With no free, it lasts to the end of the buffer.
/// @param hCommandBuffer The command buffer.
/// @param size The number of bytes.
/// @param ppMemory (out) Receives the address.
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
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_USM_SIZE,
///   INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP, INVALID_EVENT_WAIT_LIST, INVALID_OPERATION,
///   OUT_OF_DEVICE_MEMORY, INVALID_COMMAND_BUFFER_SYNC_POINT_EXP.
UR_APIEXPORT ur_result_t UR_APICALL urxCommandBufferAppendAlloc(
    ur_exp_command_buffer_handle_t hCommandBuffer,
    size_t size,
    void** ppMemory,
    uint32_t numSyncPointsInWaitList,
    const ur_exp_command_buffer_sync_point_t* pSyncPointWaitList,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_exp_command_buffer_sync_point_t* pSyncPoint,
    ur_event_handle_t* phEvent,
    ur_exp_command_buffer_command_handle_t* phCommand);

/// Records the end of an allocation. One that follows this command may take its memory.
/// @param hCommandBuffer The command buffer.
/// @param pMemory What urxCommandBufferAppendAlloc gave for this buffer.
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
///   INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP, INVALID_EVENT_WAIT_LIST, INVALID_OPERATION,
///   INVALID_MEM_OBJECT, INVALID_COMMAND_BUFFER_SYNC_POINT_EXP.
UR_APIEXPORT ur_result_t UR_APICALL urxCommandBufferAppendFree(
    ur_exp_command_buffer_handle_t hCommandBuffer,
    void* pMemory,
    uint32_t numSyncPointsInWaitList,
    const ur_exp_command_buffer_sync_point_t* pSyncPointWaitList,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_exp_command_buffer_sync_point_t* pSyncPoint,
    ur_event_handle_t* phEvent,
    ur_exp_command_buffer_command_handle_t* phCommand);

/// Records a call of a host function. If it fails, later commands still run, and the submission's
/// event reports the result; with no event, the queue's next urQueueFinish does.
/// @param hCommandBuffer The command buffer.
/// @param pfnFunction The function.
/// @param pUserData (optional) Handed to the callback unchanged.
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
///   INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP, INVALID_EVENT_WAIT_LIST, INVALID_OPERATION,
///   UNSUPPORTED_FEATURE, INVALID_COMMAND_BUFFER_SYNC_POINT_EXP.
UR_APIEXPORT ur_result_t UR_APICALL urxCommandBufferAppendHost(
    ur_exp_command_buffer_handle_t hCommandBuffer,
    urx_host_function_t pfnFunction,
    void* pUserData,
    uint32_t numSyncPointsInWaitList,
    const ur_exp_command_buffer_sync_point_t* pSyncPointWaitList,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_exp_command_buffer_sync_point_t* pSyncPoint,
    ur_event_handle_t* phEvent,
    ur_exp_command_buffer_command_handle_t* phCommand);

/// Records a copy of a finalized buffer's commands, with their present values. The child may then
/// be updated, submitted or released without effect on the copy. Its allocations keep their
/// addresses, so the buffers and copies that share them run one after another.
/// @param hCommandBuffer The command buffer.
/// @param hChild Of the same context and device, with no native command.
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
///   INVALID_EVENT_WAIT_LIST, INVALID_OPERATION, INVALID_COMMAND_BUFFER_EXP,
///   INVALID_COMMAND_BUFFER_SYNC_POINT_EXP.
UR_APIEXPORT ur_result_t UR_APICALL urxCommandBufferAppendChild(
    ur_exp_command_buffer_handle_t hCommandBuffer,
    ur_exp_command_buffer_handle_t hChild,
    uint32_t numSyncPointsInWaitList,
    const ur_exp_command_buffer_sync_point_t* pSyncPointWaitList,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_exp_command_buffer_sync_point_t* pSyncPoint,
    ur_event_handle_t* phEvent,
    ur_exp_command_buffer_command_handle_t* phCommand);

/// Records a condition or a loop. The body is copied as by urxCommandBufferAppendChild.
/// @param hCommandBuffer The command buffer.
/// @param condition What the flag decides.
/// @param pFlag A uint32_t in USM, or in an allocation of this buffer.
/// @param hBody As a child, and none of its commands has events.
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
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_ENUMERATION,
///   INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP, INVALID_EVENT_WAIT_LIST, INVALID_OPERATION,
///   INVALID_COMMAND_BUFFER_EXP, INVALID_MEM_OBJECT, UNSUPPORTED_FEATURE,
///   INVALID_COMMAND_BUFFER_SYNC_POINT_EXP.
UR_APIEXPORT ur_result_t UR_APICALL urxCommandBufferAppendConditional(
    ur_exp_command_buffer_handle_t hCommandBuffer,
    urx_condition_t condition,
    const void* pFlag,
    ur_exp_command_buffer_handle_t hBody,
    uint32_t numSyncPointsInWaitList,
    const ur_exp_command_buffer_sync_point_t* pSyncPointWaitList,
    uint32_t numEventsInWaitList,
    const ur_event_handle_t* phEventWaitList,
    ur_exp_command_buffer_sync_point_t* pSyncPoint,
    ur_event_handle_t* phEvent,
    ur_exp_command_buffer_command_handle_t* phCommand);

/// Finds the copy that a child or conditional command holds of one of its source's commands.
/// @param hCommand The child or conditional command.
/// @param original The command's sync point in the source.
/// @param phCopy (out) Receives the copy.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER,
///   INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP, INVALID_COMMAND_BUFFER_SYNC_POINT_EXP.
UR_APIEXPORT ur_result_t UR_APICALL urxCommandGetCopy(
    ur_exp_command_buffer_command_handle_t hCommand,
    ur_exp_command_buffer_sync_point_t original,
    ur_exp_command_buffer_command_handle_t* phCopy);

/// From now on, what is enqueued on the queue is appended to a command buffer and does not run.
/// Several queues may capture into one buffer, and their events then become its edges. Such an
/// event serves only in the wait lists of those queues.
/// @param hQueue The queue.
/// @param hCommandBuffer Of the queue's context and device, and not finalized.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_OPERATION, INVALID_QUEUE.
UR_APIEXPORT ur_result_t UR_APICALL urxQueueBeginCapture(
    ur_queue_handle_t hQueue,
    ur_exp_command_buffer_handle_t hCommandBuffer);

/// Makes the queue run its commands again. The buffer stays open to more, until it is finalized.
/// @param hQueue The queue.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_OPERATION.
UR_APIEXPORT ur_result_t UR_APICALL urxQueueEndCapture(ur_queue_handle_t hQueue);

/// Gives the command that a capturing queue appended last.
/// @param hQueue The queue.
/// @param phCommand (out) Receives the command.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_OPERATION.
UR_APIEXPORT ur_result_t UR_APICALL urxQueueGetCapturedCommand(
    ur_queue_handle_t hQueue,
    ur_exp_command_buffer_command_handle_t* phCommand);

// ---- More updates -------------------------------------------------------------------------------

/// Memory that a copy or a fill names: a buffer or an address, and not both.
typedef struct urx_operand_t {
  /// (optional) The buffer, or null.
  ur_mem_handle_t hBuffer;
  /// (optional) The address, or null.
  void* pMemory;
  /// Bytes from there to the first byte used.
  size_t offset;
  /// For a copy of several rows. 0 means that they are packed.
  size_t rowPitch;
  /// For a copy of several slices. 0 means that they are packed.
  size_t slicePitch;
} urx_operand_t;

/// A change to a copy of any kind. An operand with no memory, and a size of 0, stay as they are.
typedef struct urx_copy_update_t {
  /// A command, as its append call returned it.
  ur_exp_command_buffer_command_handle_t hCommand;
  /// What is written.
  urx_operand_t destination;
  /// What is read.
  urx_operand_t source;
  /// The bytes of each row. A new one replaces the rows and slices too.
  size_t size;
  /// 0 counts as 1.
  size_t rows;
  /// 0 counts as 1.
  size_t slices;
} urx_copy_update_t;

/// A change to a fill. An operand with no memory, a size of 0 and a null pattern stay as they are.
typedef struct urx_fill_update_t {
  /// A command, as its append call returned it.
  ur_exp_command_buffer_command_handle_t hCommand;
  /// What is written. Its pitches are not read.
  urx_operand_t destination;
  /// The bytes to fill.
  size_t size;
  /// (optional) The pattern, which is copied.
  const void* pPattern;
  /// Its size.
  size_t patternSize;
} urx_fill_update_t;

/// Turns a command off or on. One that is off keeps its place in the order, and its events.
typedef struct urx_enable_update_t {
  /// For a child, every command in it is set.
  ur_exp_command_buffer_command_handle_t hCommand;
  /// Whether it runs.
  ur_bool_t enabled;
} urx_enable_update_t;

/// Moves every use of some memory to other memory. Give two addresses, or two buffers.
typedef struct urx_rebinding_t {
  /// (optional) The start of the range whose uses move.
  const void* pOld;
  /// (optional) Where that start moves to. Pointers into the range keep their offsets.
  void* pNew;
  /// The range's size. 0 means the rest of the live allocation that holds pOld.
  size_t size;
  /// (optional) The buffer whose uses move. Those of its sub-buffers do not.
  ur_mem_handle_t hOldBuffer;
  /// (optional) The buffer that they move to.
  ur_mem_handle_t hNewBuffer;
} urx_rebinding_t;

/// Changes copies, all of the batch or none. Submissions already made keep their values.
/// @param hCommandBuffer The command buffer.
/// @param numUpdates The length of pUpdates.
/// @param pUpdates [numUpdates] The batch.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_OPERATION,
///   INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP, INVALID_VALUE, INVALID_SIZE, INVALID_MEM_OBJECT,
///   OVERLAPPING_REGIONS.
UR_APIEXPORT ur_result_t UR_APICALL urxCommandBufferUpdateCopies(
    ur_exp_command_buffer_handle_t hCommandBuffer,
    uint32_t numUpdates,
    const urx_copy_update_t* pUpdates);

/// Changes fills, all of the batch or none. Submissions already made keep their values.
/// @param hCommandBuffer The command buffer.
/// @param numUpdates The length of pUpdates.
/// @param pUpdates [numUpdates] The batch.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_OPERATION,
///   INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP, INVALID_VALUE, INVALID_SIZE, INVALID_MEM_OBJECT.
UR_APIEXPORT ur_result_t UR_APICALL urxCommandBufferUpdateFills(
    ur_exp_command_buffer_handle_t hCommandBuffer,
    uint32_t numUpdates,
    const urx_fill_update_t* pUpdates);

/// Turns launches, copies, fills, host commands and conditionals off or on, all of the batch or
/// none.
/// @param hCommandBuffer The command buffer.
/// @param numUpdates The length of pUpdates.
/// @param pUpdates [numUpdates] The batch.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_OPERATION,
///   INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP.
UR_APIEXPORT ur_result_t UR_APICALL urxCommandBufferUpdateEnabled(
    ur_exp_command_buffer_handle_t hCommandBuffer,
    uint32_t numUpdates,
    const urx_enable_update_t* pUpdates);

/// Moves the uses of memory: pointer and buffer arguments, the operands of copies and fills, and
/// the flags of conditionals. The batch applies at once, so two allocations can change places. Each
/// aligned word of a value argument that is an address in an old range moves too.
/// @param hCommandBuffer The command buffer.
/// @param numRebindings The length of pRebindings.
/// @param pRebindings [numRebindings] The batch. Its old ranges do not overlap.
/// @param pNumMoved (out, optional) Receives how many uses were moved.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_OPERATION, INVALID_VALUE,
///   INVALID_SIZE, INVALID_MEM_OBJECT, OVERLAPPING_REGIONS.
UR_APIEXPORT ur_result_t UR_APICALL urxCommandBufferRebind(
    ur_exp_command_buffer_handle_t hCommandBuffer,
    uint32_t numRebindings,
    const urx_rebinding_t* pRebindings,
    uint32_t* pNumMoved);

// ---- Looking into a command buffer --------------------------------------------------------------

/// What a recorded command does.
typedef enum urx_command_kind_t {
  /// Only orders others: a hint, a captured barrier, or the end of a child or a body.
  URX_COMMAND_KIND_MARKER = 0,
  URX_COMMAND_KIND_LAUNCH = 1,
  URX_COMMAND_KIND_COPY = 2,
  URX_COMMAND_KIND_FILL = 3,
  URX_COMMAND_KIND_NATIVE = 4,
  URX_COMMAND_KIND_ALLOC = 5,
  URX_COMMAND_KIND_FREE = 6,
  URX_COMMAND_KIND_HOST = 7,
  URX_COMMAND_KIND_CHILD = 8,
  URX_COMMAND_KIND_CONDITIONAL = 9,
  URX_COMMAND_KIND_FORCE_UINT32 = 0x7fffffff
} urx_command_kind_t;

/// Queries for urxCommandGetInfo.
typedef enum urx_command_info_t {
  /// [urx_command_kind_t]
  URX_COMMAND_INFO_KIND = 0,
  /// [char[]] The name that was set; else a launch's kernel, or the kind.
  URX_COMMAND_INFO_NAME = 1,
  /// [uint32_t] Its place in URX_COMMAND_BUFFER_INFO_COMMANDS.
  URX_COMMAND_INFO_INDEX = 2,
  /// [ur_bool_t]
  URX_COMMAND_INFO_ENABLED = 3,
  /// [ur_kernel_handle_t] A launch's present kernel, or null.
  URX_COMMAND_INFO_KERNEL = 4,
  /// [uint64_t] Its nanoseconds in the last urxCommandBufferProfile, over all runs of a loop. A
  /// child or a conditional has the sum of its commands.
  URX_COMMAND_INFO_DEVICE_TIME = 5,
  URX_COMMAND_INFO_FORCE_UINT32 = 0x7fffffff
} urx_command_info_t;

/// Which graph urxCommandBufferExport writes.
typedef enum urx_graph_stage_t {
  /// Every command and edge, as they were appended.
  URX_GRAPH_STAGE_RECORDED = 0,
  /// What is left to run after the passes.
  URX_GRAPH_STAGE_OPTIMIZED = 1,
  URX_GRAPH_STAGE_FORCE_UINT32 = 0x7fffffff
} urx_graph_stage_t;

/// How urxCommandBufferExport writes a graph.
typedef enum urx_graph_format_t {
  /// For Graphviz.
  URX_GRAPH_FORMAT_DOT = 0,
  URX_GRAPH_FORMAT_JSON = 1,
  URX_GRAPH_FORMAT_FORCE_UINT32 = 0x7fffffff
} urx_graph_format_t;

/// Names a command, for exported graphs.
/// @param hCommand A command, as its append call returned it.
/// @param pName Any text of at most 4,096 bytes, which is copied.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_SIZE.
UR_APIEXPORT ur_result_t UR_APICALL urxCommandSetName(
    ur_exp_command_buffer_command_handle_t hCommand,
    const char* pName);

/// Asks about a recorded command.
/// @param hCommand A command, as its append call returned it.
/// @param propName The query. Its description gives the type of the answer in brackets.
/// @param propSize The room at pPropValue.
/// @param pPropValue (out, optional) Receives the answer.
/// @param pPropSizeRet (out, optional) Receives the size of the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION, INVALID_SIZE, INVALID_NULL_POINTER,
///   PROFILING_INFO_NOT_AVAILABLE.
UR_APIEXPORT ur_result_t UR_APICALL urxCommandGetInfo(
    ur_exp_command_buffer_command_handle_t hCommand,
    urx_command_info_t propName,
    size_t propSize,
    void* pPropValue,
    size_t* pPropSizeRet);

/// Writes a command buffer's graph as text that ends with a NUL.
/// @param hCommandBuffer The command buffer.
/// @param stage OPTIMIZED needs a finalized buffer.
/// @param format The notation.
/// @param propSize The room at pPropValue.
/// @param pPropValue (out, optional) Receives the answer.
/// @param pPropSizeRet (out, optional) Receives the size of the answer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_ENUMERATION, INVALID_SIZE, INVALID_NULL_POINTER,
///   INVALID_OPERATION.
UR_APIEXPORT ur_result_t UR_APICALL urxCommandBufferExport(
    ur_exp_command_buffer_handle_t hCommandBuffer,
    urx_graph_stage_t stage,
    urx_graph_format_t format,
    size_t propSize,
    void* pPropValue,
    size_t* pPropSizeRet);

/// Compiles a finalized buffer now, and returns when its next submission will run the best plan.
/// Other threads may submit and update the buffer meanwhile. Where URX_DEVICE_INFO_COMPILES_BUFFERS
/// is false, it does nothing.
/// @param hCommandBuffer The command buffer.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_OPERATION.
UR_APIEXPORT ur_result_t UR_APICALL urxCommandBufferOptimize(
    ur_exp_command_buffer_handle_t hCommandBuffer);

/// Runs a finalized buffer once, a command at a time, and keeps each one's time for
/// URX_COMMAND_INFO_DEVICE_TIME. It returns when the run has ended.
/// @param hCommandBuffer The command buffer.
/// @param hQueue The run follows all of this queue's work.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_OPERATION, INVALID_QUEUE.
UR_APIEXPORT ur_result_t UR_APICALL urxCommandBufferProfile(
    ur_exp_command_buffer_handle_t hCommandBuffer,
    ur_queue_handle_t hQueue);

// ---- Compiling ahead, the program cache, and what kernels and allocators use --------------------

/// The result of urxAdapterCompile. It lasts until the calling thread's next such call.
typedef struct urx_compiled_t {
  /// For urProgramCreateWithBinary, in this process or a later one.
  const void* pBinary;
  /// Its bytes.
  size_t size;
  /// The compiler's warnings, or "".
  const char* pLog;
} urx_compiled_t;

/// What one adapter has asked of the program cache, in this process.
typedef struct urx_cache_statistics_t {
  /// Builds that the cache served.
  uint64_t hits;
  /// Builds that it could have served, and that ran the compiler.
  uint64_t misses;
  /// Entries written.
  uint64_t stores;
} urx_cache_statistics_t;

/// What a kernel uses on one device. A figure that the driver does not tell is UINT64_MAX.
typedef struct urx_kernel_resources_t {
  /// For each work-item.
  uint64_t registers;
  /// Bytes of each work-group's shared memory, without local arguments.
  uint64_t localMemory;
  /// Bytes for each work-item.
  uint64_t privateMemory;
  /// Bytes of spilled registers. CUDA and HIP tell only the private memory that holds them, so
  /// there it is an upper bound.
  uint64_t spillMemory;
} urx_kernel_resources_t;

/// Compiles source for a named architecture, and loads nothing. It needs no device where the vendor
/// has a compiler that runs without one.
/// @param hAdapter The adapter.
/// @param pArchitecture Such as "sm_90", "compute_90" or "gfx90a", or the
///   URX_DEVICE_INFO_ARCHITECTURE of a device.
/// @param pSource Text in the language of the adapter's devices.
/// @param length Its length, or 0 if it ends with a NUL.
/// @param pOptions (optional) As for urProgramBuild.
/// @param pResult (out) Receives the binary.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, COMPILER_NOT_AVAILABLE,
///   INVALID_VALUE, INVALID_SIZE, PROGRAM_BUILD_FAILURE.
UR_APIEXPORT ur_result_t UR_APICALL urxAdapterCompile(
    ur_adapter_handle_t hAdapter,
    const char* pArchitecture,
    const char* pSource,
    size_t length,
    const char* pOptions,
    urx_compiled_t* pResult);

/// Counts an adapter's use of the on-disk program cache.
/// @param hAdapter The adapter.
/// @param pStatistics (out) Receives the counts.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER.
UR_APIEXPORT ur_result_t UR_APICALL urxAdapterGetCacheStatistics(
    ur_adapter_handle_t hAdapter,
    urx_cache_statistics_t* pStatistics);

/// Tells a kernel's registers, shared memory and spills.
/// @param hKernel The kernel.
/// @param hDevice One that its program is built for.
/// @param pResources (out) Receives the figures.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_DEVICE,
///   INVALID_PROGRAM_EXECUTABLE.
UR_APIEXPORT ur_result_t UR_APICALL urxKernelGetResources(
    ur_kernel_handle_t hKernel,
    ur_device_handle_t hDevice,
    urx_kernel_resources_t* pResources);

/// Tells the bytes of USM in use, at the peak, and reserved.
/// @param hContext The context.
/// @param hPool (optional) One of its pools, or null for all its USM: with or without a pool, and
///   of command buffers.
/// @param pUsage (out) Receives the figures.
/// @return Errors: INVALID_NULL_HANDLE, INVALID_NULL_POINTER, INVALID_VALUE.
UR_APIEXPORT ur_result_t UR_APICALL urxUSMGetUsage(
    ur_context_handle_t hContext,
    ur_usm_pool_handle_t hPool,
    urx_memory_usage_t* pUsage);

#ifdef __cplusplus
}
#endif

#endif
