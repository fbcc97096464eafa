// The validation layers, over a fake adapter that would accept every call.
#include <ur_ext.h>

#include <gtest/gtest.h>

#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>
#include <thread>

namespace {

#define OK(call) ASSERT_EQ(call, UR_RESULT_SUCCESS) << last_error()
#define EXPECT_HOLDS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)
#define EXPECT_REFUSED(call, code, words)                                                          \
  EXPECT_EQ(call, UR_RESULT_ERROR_##code);                                                         \
  EXPECT_HOLDS(last_error(), words)

std::string last_error() {
  const char* message = "";
  urxLoaderGetLastError(&message);
  return message;
}

class Layers : public testing::Test {
protected:
  void start(const char* layers) {
    setenv("UR_ADAPTERS_FORCE_LOAD", FAKE_ADAPTERS, 1);
    setenv("UR_ENABLE_LAYERS", layers, 1);
    testing::internal::CaptureStderr();
    is_running = true;
    OK(urLoaderInit(0, nullptr));
    // More room than devices, and no count, is valid.
    std::array<ur_device_handle_t, 8> devices = {};
    devices.fill(reinterpret_cast<ur_device_handle_t>(&devices));
    OK(urAdapterGet(1, &adapter, nullptr));
    OK(urPlatformGet(adapter, 1, &platform, nullptr));
    OK(urDeviceGet(platform, UR_DEVICE_TYPE_ALL, 8, devices.data(), nullptr));
    device = devices[0];
    never_returned = devices[7];
    OK(urContextCreate(1, &device, nullptr, &context));
    OK(urQueueCreate(context, device, nullptr, &queue));
    OK(urMemBufferCreate(context, 0, 64, nullptr, &buffer));
    OK(urUSMHostAlloc(context, nullptr, nullptr, 64, reinterpret_cast<void**>(&memory)));
    const ur_exp_command_buffer_desc_t description = {};
    OK(urCommandBufferCreateExp(context, device, &description, &commands));
    OK(urCommandBufferAppendUSMFillExp(commands, memory, "x", 1, 64, 0, nullptr, 0, nullptr,
                                       nullptr, nullptr, &update.hCommand));
  }

  /// Releases what `start` made, and gives all that the layers have said.
  std::string stop() {
    urCommandBufferReleaseExp(commands);
    urUSMFree(context, memory);
    urMemRelease(buffer);
    urQueueRelease(queue);
    urContextRelease(context);
    urDeviceRelease(device);
    urAdapterRelease(adapter);
    EXPECT_EQ(urLoaderTearDown(), UR_RESULT_SUCCESS);
    unsetenv("UR_ENABLE_LAYERS");
    is_running = false;
    return testing::internal::GetCapturedStderr();
  }

  void TearDown() override {
    if (is_running)
      stop();
  }

  ur_result_t read(size_t offset, size_t size) {
    return urEnqueueMemBufferRead(queue, buffer, true, offset, size, host.data(), 0, nullptr,
                                  nullptr);
  }

  bool is_running = false;
  ur_adapter_handle_t adapter = nullptr;
  ur_platform_handle_t platform = nullptr;
  ur_device_handle_t device = nullptr, never_returned = nullptr;
  ur_context_handle_t context = nullptr;
  ur_queue_handle_t queue = nullptr;
  ur_mem_handle_t buffer = nullptr;
  char* memory = nullptr;
  ur_exp_command_buffer_handle_t commands = nullptr;
  ur_exp_command_buffer_update_kernel_launch_desc_t update = {.newWorkDim = 1};
  std::array<char, 256> host = {};
};

TEST_F(Layers, EachFaultIsCaughtByItsOwnLayerAndByFullValidationAlone) {
  const std::array<std::string, 4> names = {
      "UR_LAYER_PARAMETER_VALIDATION", "UR_LAYER_BOUNDS_CHECKING", "UR_LAYER_LIFETIME_VALIDATION",
      "UR_LAYER_LEAK_CHECKING"};
  for (const std::string layer : {"", names[0].c_str(), names[1].c_str(), names[2].c_str(),
                                  names[3].c_str(), "UR_LAYER_FULL_VALIDATION"}) {
    start(layer.c_str());
    ur_queue_handle_t released = nullptr;
    OK(urQueueCreate(context, device, nullptr, &released));
    OK(urQueueRelease(released));
    OK(urContextRetain(context));
    const std::array caught = {urEnqueueEventsWait(queue, 2, nullptr, nullptr) != UR_RESULT_SUCCESS,
                               read(1, 64) != UR_RESULT_SUCCESS,
                               urQueueFinish(released) != UR_RESULT_SUCCESS,
                               stop().find("leak") != std::string::npos};
    for (size_t i = 0; i < names.size(); ++i)
      EXPECT_EQ(caught[i], layer == names[i] || layer == "UR_LAYER_FULL_VALIDATION") << layer << i;
  }
}

TEST_F(Layers, SayNothingAboutCorrectUseFromSeveralThreadsAndLoseNoWorkFromTheTimeline) {
  const std::string path = testing::TempDir() + "timeline" + std::to_string(getpid());
  setenv("REPRISE_TRACE", path.c_str(), 1);
  start("UR_LAYER_FULL_VALIDATION");
  unsetenv("REPRISE_TRACE");
  std::array<std::jthread, 4> threads;
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < 200; ++i) {
        ur_event_handle_t event = nullptr;
        OK(urQueueRetain(queue));
        OK(urEnqueueUSMMemcpy(queue, false, memory, host.data(), 64, 0, nullptr, &event));
        OK(urEnqueueEventsWait(queue, 1, &event, nullptr));
        OK(urEventRelease(event));
        OK(urQueueRelease(queue));
      }
    });
  }
  threads = {};
  EXPECT_EQ(stop(), "");

  std::ifstream timeline(path);
  int slices = 0;
  for (std::string line; std::getline(timeline, line);)
    slices += line.find(R"("cat":"device")") != std::string::npos;
  EXPECT_EQ(slices, 4 * 200 * 2);
  std::remove(path.c_str());
}

TEST_F(Layers, ParameterValidationGivesTheSpecsCodeAndLogsTheSentence) {
  start("UR_LAYER_PARAMETER_VALIDATION");
  EXPECT_REFUSED(urEnqueueEventsWait(queue, 2, nullptr, nullptr), INVALID_EVENT_WAIT_LIST,
                 "phEventWaitList is null, but numEventsInWaitList is 2");
  EXPECT_REFUSED(urQueueCreate(context, nullptr, nullptr, &queue), INVALID_NULL_HANDLE, "hDevice");
  EXPECT_HOLDS(stop(), "<VALIDATION>[ERROR]: urQueueCreate: hDevice is null");
}

TEST_F(Layers, ParameterValidationLooksInsideArraysAndChains) {
  start("UR_LAYER_PARAMETER_VALIDATION");
  std::array updates = {update, update};
  const auto apply = [&] {
    return urCommandBufferUpdateKernelLaunchExp(commands, 2, updates.data());
  };
  OK(apply());
  updates[1].numNewMemObjArgs = 1;
  EXPECT_REFUSED(apply(), INVALID_NULL_POINTER,
                 "pUpdateKernelLaunch[1].pNewMemObjArgList is null, but numNewMemObjArgs is 1");
  const ur_kernel_arg_mem_obj_properties_t access = {.memoryAccess = 1 << 20};
  const ur_exp_command_buffer_update_memobj_arg_desc_t argument = {.pProperties = &access};
  updates[1].pNewMemObjArgList = &argument;
  EXPECT_REFUSED(apply(), INVALID_ENUMERATION,
                 "[1].pNewMemObjArgList[0].pProperties->memoryAccess is 0x100000");
  updates[0].hCommand = nullptr;
  EXPECT_REFUSED(apply(), INVALID_NULL_HANDLE, "pUpdateKernelLaunch[0].hCommand is null");

  ur_queue_index_properties_t index = {UR_STRUCTURE_TYPE_QUEUE_INDEX_PROPERTIES, &index};
  const ur_queue_properties_t looping = {.pNext = &index};
  EXPECT_REFUSED(urQueueCreate(context, device, &looping, &queue), INVALID_VALUE,
                 "the pNext chain of pProperties has more than 64 structs");
}

TEST_F(Layers, ParameterValidationRefusesAPointerInPlaceOfItsAddress) {
  start("UR_LAYER_PARAMETER_VALIDATION");
  std::fill_n(memory, sizeof memory, 0);
  ur_exp_command_buffer_update_pointer_arg_desc_t pointer = {.pNewPointerArg = memory};
  update.numNewPointerArgs = 1;
  update.pNewPointerArgList = &pointer;
  EXPECT_REFUSED(urCommandBufferUpdateKernelLaunchExp(commands, 1, &update), INVALID_VALUE,
                 "pUpdateKernelLaunch[0].pNewPointerArgList[0].pNewPointerArg is the USM pointer");
  // The pointer may itself lie in host memory.
  std::memcpy(memory, static_cast<void*>(&memory), sizeof memory);
  OK(urCommandBufferUpdateKernelLaunchExp(commands, 1, &update));
  pointer.pNewPointerArg = static_cast<void*>(&memory);
  OK(urCommandBufferUpdateKernelLaunchExp(commands, 1, &update));
}

TEST_F(Layers, ParameterValidationWarnsOnceOfAWrongStype) {
  start("UR_LAYER_PARAMETER_VALIDATION");
  const ur_queue_properties_t properties = {UR_STRUCTURE_TYPE_IMAGE_DESC};
  for (int i = 0; i < 2; ++i)
    OK(urQueueCreate(context, device, &properties, &queue));
  EXPECT_EQ(stop(), "<VALIDATION>[WARNING]: urQueueCreate: the stype of pProperties is 1; it "
                    "should be UR_STRUCTURE_TYPE_QUEUE_PROPERTIES\n");
}

TEST_F(Layers, ParameterValidationRefusesTheOddCallsThatAdaptersAccept) {
  start("UR_LAYER_PARAMETER_VALIDATION");
  EXPECT_REFUSED(urEnqueueUSMPrefetch(queue, nullptr, 4, 0, 0, nullptr, nullptr),
                 INVALID_NULL_POINTER, "pMem");
  EXPECT_REFUSED(urEnqueueUSMAdvise(queue, memory, 0, 0, nullptr), INVALID_SIZE, "size is 0");
  EXPECT_REFUSED(urEnqueueUSMAdvise(queue, memory, 4, 1U << 30, nullptr), INVALID_ENUMERATION,
                 "advice");
  EXPECT_REFUSED(urCommandBufferAppendUSMFillExp(commands, memory, "x", 1, 0, 0, nullptr, 0,
                                                 nullptr, nullptr, nullptr, nullptr),
                 INVALID_SIZE, "size is 0");
}

TEST_F(Layers, BoundsCheckingHoldsBufferRangesToTheLastByte) {
  start("UR_LAYER_BOUNDS_CHECKING");
  OK(read(60, 4));
  EXPECT_REFUSED(read(61, 4), INVALID_SIZE, "in hBuffer ends at byte 65; the buffer has 64");
  EXPECT_REFUSED(read(SIZE_MAX, 2), INVALID_SIZE, "hBuffer");
  OK(urEnqueueMemBufferCopy(queue, buffer, buffer, 0, 32, 32, 0, nullptr, nullptr));
  EXPECT_REFUSED(urEnqueueMemBufferCopy(queue, buffer, buffer, 0, 33, 32, 0, nullptr, nullptr),
                 INVALID_SIZE, "hBufferDst");

  const auto read_box = [&](ur_rect_offset_t origin, size_t row_pitch) {
    return urEnqueueMemBufferReadRect(queue, buffer, true, origin, {}, {4, 2, 2}, row_pitch, 0, 0,
                                      0, host.data(), 0, nullptr, nullptr);
  };
  OK(read_box({12, 0, 0}, 16));
  EXPECT_REFUSED(read_box({13, 0, 0}, 16), INVALID_SIZE, "ends at byte 65");
  EXPECT_REFUSED(read_box({0, 0, 7}, 0), INVALID_SIZE, "ends at byte 72");
  EXPECT_REFUSED(read_box({0, uint64_t{1} << 60, 0}, 16), INVALID_SIZE, "hBuffer");
}

TEST_F(Layers, BoundsCheckingHoldsUsmRangesOnQueuesAndInCommandBuffers) {
  start("UR_LAYER_BOUNDS_CHECKING");
  OK(urEnqueueUSMMemcpy(queue, true, host.data(), memory + 8, 56, 0, nullptr, nullptr));
  EXPECT_REFUSED(urEnqueueUSMMemcpy(queue, true, host.data(), memory + 8, 57, 0, nullptr, nullptr),
                 INVALID_SIZE, "pSrc is 8 bytes into an allocation of 64, and the range takes 57");
  OK(urEnqueueUSMFill2D(queue, memory + 12, 16, 1, "x", 4, 4, 0, nullptr, nullptr));
  EXPECT_REFUSED(urEnqueueUSMFill2D(queue, memory + 12, 16, 1, "x", 5, 4, 0, nullptr, nullptr),
                 INVALID_SIZE, "pMem");
  // The last row ends in time, but its pitch does not.
  EXPECT_REFUSED(urEnqueueUSMFill2D(queue, memory, 20, 1, "x", 4, 4, 0, nullptr, nullptr),
                 INVALID_SIZE, "pitch is 20 and height is 4");
  EXPECT_REFUSED(
      urEnqueueUSMMemcpy2D(queue, true, host.data(), 4, memory, 20, 4, 4, 0, nullptr, nullptr),
      INVALID_SIZE, "srcPitch is 20 and height is 4");
  EXPECT_REFUSED(urCommandBufferAppendUSMFillExp(commands, memory, "x", 1, 65, 0, nullptr, 0,
                                                 nullptr, nullptr, nullptr, nullptr),
                 INVALID_SIZE, "pMemory");
}

TEST_F(Layers, BoundsCheckingLetsARangeSpanTheMappingsOfOneReservation) {
  start("UR_LAYER_BOUNDS_CHECKING");
  const auto fill = [&](size_t size) {
    return urEnqueueUSMFill2D(queue, memory + 8, size, 1, "x", size, 1, 0, nullptr, nullptr);
  };
  void* reserved = nullptr;
  OK(urVirtualMemReserve(context, memory, 128, &reserved));
  OK(fill(120));
  EXPECT_REFUSED(fill(121), INVALID_SIZE, "an allocation of 128");
  OK(urVirtualMemFree(context, reserved, 128));
  EXPECT_REFUSED(fill(120), INVALID_SIZE, "an allocation of 64");
}

TEST_F(Layers, BoundsCheckingHoldsImageRegions) {
  start("UR_LAYER_BOUNDS_CHECKING");
  ur_mem_handle_t image = nullptr;
  OK(urMemImageCreate(context, 0, nullptr, nullptr, nullptr, &image));
  const auto read_pixels = [&](ur_rect_offset_t origin) {
    return urEnqueueMemImageRead(queue, image, true, origin, {2, 2, 1}, 0, 0, host.data(), 0,
                                 nullptr, nullptr);
  };
  OK(read_pixels({6, 2, 0}));
  EXPECT_REFUSED(read_pixels({7, 2, 0}), INVALID_SIZE, "ends at x = 9; the image ends at 8");
  EXPECT_REFUSED(read_pixels({6, 3, 0}), INVALID_SIZE, "y = 5");
  EXPECT_REFUSED(read_pixels({0, 0, 1}), INVALID_SIZE, "z = 2");
}

TEST_F(Layers, LifetimeValidationRefusesAHandleAfterItsLastRelease) {
  start("UR_LAYER_LIFETIME_VALIDATION");
  ur_event_handle_t event = nullptr;
  OK(urEnqueueEventsWait(queue, 0, nullptr, &event));
  OK(urEventRetain(event));
  OK(urEventRelease(event));
  OK(urEnqueueEventsWait(queue, 1, &event, nullptr));
  OK(urEventRelease(event));
  EXPECT_REFUSED(urEnqueueEventsWait(queue, 1, &event, nullptr), INVALID_EVENT,
                 "which came from urEnqueueEventsWait, but its last reference has been released");
  EXPECT_HOLDS(last_error(), "phEventWaitList[0] is 0x");
  EXPECT_REFUSED(urEventRelease(event), INVALID_EVENT, "hEvent");
}

TEST_F(Layers, LifetimeValidationRefusesAnInventedHandleWithoutReadingThroughIt) {
  start("UR_LAYER_FULL_VALIDATION");
  EXPECT_REFUSED(urQueueFinish(reinterpret_cast<ur_queue_handle_t>(8)), INVALID_QUEUE,
                 "hQueue is 0x8, which no call has returned as a ur_queue_handle_t");
  EXPECT_REFUSED(urContextRetain(reinterpret_cast<ur_context_handle_t>(queue)), INVALID_CONTEXT,
                 "ur_context_handle_t");
  EXPECT_REFUSED(urDeviceRelease(never_returned), INVALID_DEVICE, "hDevice");
}

TEST_F(Layers, LifetimeValidationEndsACommandWithItsCommandBuffer) {
  start("UR_LAYER_LIFETIME_VALIDATION");
  OK(urCommandBufferUpdateKernelLaunchExp(commands, 1, &update));
  OK(urCommandBufferReleaseExp(commands));
  OK(urCommandBufferCreateExp(context, device, nullptr, &commands));
  EXPECT_REFUSED(urCommandBufferUpdateKernelLaunchExp(commands, 1, &update),
                 INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP, "its owner has been released");
}

TEST_F(Layers, LifetimeValidationLetsAnUpdateChooseAKernelThatOnlyItsCommandHolds) {
  start("UR_LAYER_LIFETIME_VALIDATION");
  ur_program_handle_t program = nullptr;
  OK(urProgramCreateWithIL(context, "IL", 2, nullptr, &program));
  OK(urKernelCreate(program, "k", &update.hNewKernel));
  OK(urKernelRelease(update.hNewKernel));
  OK(urCommandBufferUpdateKernelLaunchExp(commands, 1, &update));
  EXPECT_REFUSED(urKernelRelease(update.hNewKernel), INVALID_KERNEL, "has been released");
}

TEST_F(Layers, LifetimeValidationAllowsUseButNotReleaseOfAHandleThatAQueryLent) {
  start("UR_LAYER_LIFETIME_VALIDATION");
  OK(urContextRelease(context));
  OK(urQueueGetInfo(queue, UR_QUEUE_INFO_CONTEXT, sizeof(void*), &context, nullptr));
  EXPECT_REFUSED(urContextRelease(context), INVALID_CONTEXT, "the client holds no reference");
  OK(urContextRetain(context));
  OK(urContextRelease(context));
}

TEST_F(Layers, LeakCheckingListsEachLeakWithItsOriginInOrder) {
  start("UR_LAYER_LEAK_CHECKING");
  ur_event_handle_t event = nullptr;
  void* lost = nullptr;
  OK(urEnqueueEventsWait(queue, 0, nullptr, &event));
  OK(urEventRetain(event));
  OK(urUSMHostAlloc(context, nullptr, nullptr, 64, &lost));
  const std::string report = stop();
  const size_t first = report.find(" still has 2 references; it came from urEnqueueEventsWait\n");
  const size_t second = report.find(" was not freed; it came from urUSMHostAlloc\n");
  EXPECT_TRUE(first < second && second != std::string::npos) << report;
  EXPECT_HOLDS(report, "loader_test+0x");
  EXPECT_HOLDS(report, "objects leaked at urLoaderTearDown: 2\n");
}

TEST_F(Layers, LeakCheckingReportsOneReleaseTooMany) {
  start("UR_LAYER_LEAK_CHECKING");
  OK(urQueueRelease(queue));
  EXPECT_HOLDS(stop(), "to which the client holds no reference");
}

} // namespace
