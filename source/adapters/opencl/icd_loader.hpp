// The ICD loader, which is opened at run time: a process holds only one, and which one that is
// decides which drivers it sees.
#pragma once

#include <CL/cl.h>

#include <string>

namespace reprise::opencl {

#define REPRISE_OPENCL_FUNCTIONS(X)                                                                \
  X(clBuildProgram)                                                                                \
  X(clCloneKernel)                                                                                 \
  X(clCompileProgram)                                                                              \
  X(clCreateBuffer)                                                                                \
  X(clCreateCommandQueue)                                                                          \
  X(clCreateContext)                                                                               \
  X(clCreateImage)                                                                                 \
  X(clCreateKernel)                                                                                \
  X(clCreateProgramWithBinary)                                                                     \
  X(clCreateProgramWithIL)                                                                         \
  X(clCreateProgramWithSource)                                                                     \
  X(clCreateSampler)                                                                               \
  X(clCreateSubBuffer)                                                                             \
  X(clCreateSubDevices)                                                                            \
  X(clCreateUserEvent)                                                                             \
  X(clEnqueueBarrierWithWaitList)                                                                  \
  X(clEnqueueCopyBuffer)                                                                           \
  X(clEnqueueCopyBufferRect)                                                                       \
  X(clEnqueueCopyImage)                                                                            \
  X(clEnqueueFillBuffer)                                                                           \
  X(clEnqueueMapBuffer)                                                                            \
  X(clEnqueueMarkerWithWaitList)                                                                   \
  X(clEnqueueNDRangeKernel)                                                                        \
  X(clEnqueueNativeKernel)                                                                         \
  X(clEnqueueReadBuffer)                                                                           \
  X(clEnqueueReadBufferRect)                                                                       \
  X(clEnqueueReadImage)                                                                            \
  X(clEnqueueSVMMemFill)                                                                           \
  X(clEnqueueSVMMemcpy)                                                                            \
  X(clEnqueueTask)                                                                                 \
  X(clEnqueueUnmapMemObject)                                                                       \
  X(clEnqueueWriteBuffer)                                                                          \
  X(clEnqueueWriteBufferRect)                                                                      \
  X(clEnqueueWriteImage)                                                                           \
  X(clFinish)                                                                                      \
  X(clFlush)                                                                                       \
  X(clGetCommandQueueInfo)                                                                         \
  X(clGetContextInfo)                                                                              \
  X(clGetDeviceAndHostTimer)                                                                       \
  X(clGetDeviceIDs)                                                                                \
  X(clGetDeviceInfo)                                                                               \
  X(clGetEventInfo)                                                                                \
  X(clGetEventProfilingInfo)                                                                       \
  X(clGetExtensionFunctionAddressForPlatform)                                                      \
  X(clGetImageInfo)                                                                                \
  X(clGetKernelArgInfo)                                                                            \
  X(clGetKernelInfo)                                                                               \
  X(clGetKernelSubGroupInfo)                                                                       \
  X(clGetKernelWorkGroupInfo)                                                                      \
  X(clGetMemObjectInfo)                                                                            \
  X(clGetPlatformIDs)                                                                              \
  X(clGetPlatformInfo)                                                                             \
  X(clGetProgramBuildInfo)                                                                         \
  X(clGetProgramInfo)                                                                              \
  X(clGetSamplerInfo)                                                                              \
  X(clGetSupportedImageFormats)                                                                    \
  X(clLinkProgram)                                                                                 \
  X(clReleaseCommandQueue)                                                                         \
  X(clReleaseContext)                                                                              \
  X(clReleaseDevice)                                                                               \
  X(clReleaseEvent)                                                                                \
  X(clReleaseKernel)                                                                               \
  X(clReleaseMemObject)                                                                            \
  X(clReleaseProgram)                                                                              \
  X(clReleaseSampler)                                                                              \
  X(clRetainCommandQueue)                                                                          \
  X(clRetainContext)                                                                               \
  X(clRetainDevice)                                                                                \
  X(clRetainEvent)                                                                                 \
  X(clRetainKernel)                                                                                \
  X(clRetainMemObject)                                                                             \
  X(clRetainProgram)                                                                               \
  X(clRetainSampler)                                                                               \
  X(clSVMAlloc)                                                                                    \
  X(clSVMFree)                                                                                     \
  X(clSetEventCallback)                                                                            \
  X(clSetKernelArg)                                                                                \
  X(clSetKernelArgSVMPointer)                                                                      \
  X(clSetKernelExecInfo)                                                                           \
  X(clSetProgramSpecializationConstant)                                                            \
  X(clSetUserEventStatus)                                                                          \
  X(clWaitForEvents)

// In this namespace, each of those names is a pointer that hides the header's function.
#define REPRISE_DECLARE(name) extern decltype(&::name) name;
REPRISE_OPENCL_FUNCTIONS(REPRISE_DECLARE)
#undef REPRISE_DECLARE

/// Sets the pointers, and gives the ICD loader's path. Throws if there is none.
std::string open_icd_loader();

} // namespace reprise::opencl
