// Commands that the application records with the vendor's own API.
#include "support/fixture.hpp"

namespace conformance {
namespace {

class CommandBufferNative : public DeviceTest {
protected:
  struct Request {
    const Site& site;
    ur_exp_command_buffer_handle_t target;
    NativeCopy copy;
    int calls = 0;
  };

  static void record(void* data) {
    auto& request = *static_cast<Request*>(data);
    ++request.calls;
    if (const Vendor* vendor = find_vendor(request.site.device())) {
      EXPECT_NO_THROW(vendor->record_copy(
          request.site, native_handle(urCommandBufferGetNativeHandleExp, request.target),
          request.copy));
    }
  }

  /// Appends a native copy of one buffer to another. Its callback runs once, or not at all.
  ur_result_t append_copy(const Recording& recording, const Memory& to, const Memory& from,
                          const std::vector<SyncPoint>& after, SyncPoint* sync_point = nullptr) {
    std::optional<Recording> child;
    if (supports(UR_DEVICE_INFO_COMMAND_BUFFER_SUBGRAPH_SUPPORT_EXP))
      child.emplace(site);
    Request request{site,
                    child ? *child : recording,
                    {native_handle(urMemGetNativeHandle, to.buffer(), device),
                     native_handle(urMemGetNativeHandle, from.buffer(), device), row_size}};
    SyncPoint own = 0;
    const ur_result_t result = urCommandBufferAppendNativeCommandExp(
        recording, record, &request, child ? request.target : nullptr, after.size(),
        after.empty() ? nullptr : after.data(), &own);
    EXPECT_EQ(request.calls, result == UR_RESULT_SUCCESS ? 1 : 0);
    // With no shim for the vendor's API the native command is empty, and the copy depends on it.
    if (result == UR_RESULT_SUCCESS && find_vendor(device) == nullptr)
      return buffer_copy(to.buffer(), 0, from.buffer(), 0, row_size)
          .append(recording, {.after = {own}, .sync_point = sync_point});
    if (sync_point != nullptr)
      *sync_point = own;
    return result;
  }

  void SetUp() override {
    const Recording recording(site);
    ur_native_handle_t handle = 0;
    if (!has_extensions(device)) {
      if (!is_supported(urCommandBufferGetNativeHandleExp(recording, &handle)))
        skip_because("urCommandBufferGetNativeHandleExp has no handle to give");
    } else if (info<ur_bool_t>(urxDeviceGetInfo, device, URX_DEVICE_INFO_NATIVE_LOWERING_SUPPORT) ==
               0) {
      EXPECT_REFUSED(urCommandBufferAppendNativeCommandExp(recording, record, nullptr, nullptr, 0,
                                                           nullptr, nullptr),
                     UNSUPPORTED_FEATURE);
      EXPECT_REFUSED(urCommandBufferGetNativeHandleExp(recording, &handle), UNSUPPORTED_FEATURE);
      skip_because("URX_DEVICE_INFO_NATIVE_LOWERING_SUPPORT is 0");
    }
  }

  /// Records out = (out * 10 + 1) * 10 + 2, passing through a native copy half way.
  std::pair<Node, Node> record_sandwich(Recording& recording) {
    const Node first = recording.add(slow_affine(staged, out, 10, 1));
    SyncPoint middle = 0;
    check(append_copy(recording, copied, staged, {first}, &middle));
    const Node last = recording.add(
        launch(kernel("affine"), {{width}}, {out, copied, 10, 2}, {kernel("scramble")}),
        {.after = {middle}});
    recording.finalize();
    return {first, last};
  }

  const Memory& out = buffer();
  const Memory& staged = buffer();
  const Memory& copied = buffer();
};

// Rule U49
TEST_P(CommandBufferNative, RunsBetweenTwoKernelsOnEveryReplay) {
  for (const Options options : every_kind_of_buffer) {
    out.write(row(0));
    Recording recording(site, options);
    record_sandwich(recording);
    EXPECT_EQ(out.read(), row(0));
    recording.submit(queue);
    recording.submit(queue);
    recording.run(site.make_queue(out_of_order | profiling));
    EXPECT_EQ(out.read(), row(121212)) << options;
  }
}

// Rule R15
TEST_P(CommandBufferNative, SurvivesUpdatesOfItsNeighbours) {
  Recording recording(site, updatable);
  const auto [first, last] = record_sandwich(recording);
  recording.submit(queue);
  recording.update({{first, {{3, 3}}}, {last, {{3, 4}}}});
  recording.submit(queue);
  recording.update({{.node = last, .kernel = kernel("scramble")}});
  recording.run(queue);
  EXPECT_EQ(out.read(), row(123430 ^ 4));
}

// Rule U49
TEST_P(CommandBufferNative, MayBeTheOnlyCommandsOfABuffer) {
  staged.write(row(5));
  const Recording recording(site);
  SyncPoint first = 0;
  check(append_copy(recording, copied, staged, {}, &first));
  check(append_copy(recording, out, copied, {first}));
  recording.finalize();
  recording.run(queue);
  EXPECT_EQ(out.read(), row(5));
}

// Rule X1
TEST_P(CommandBufferNative, AHandleQueryCommitsTheBufferToTheNativeLowering) {
  Recording recording(site, in_order);
  recording.add(push_digit(out, 1));
  EXPECT_NE(native_handle(urCommandBufferGetNativeHandleExp, recording), 0);
  recording.add(push_digit(out, 2));
  recording.finalize();
  recording.run(queue);
  EXPECT_EQ(out.read(), row(12));
  EXPECT_EQ(
      info<urx_lowering_t>(urxCommandBufferGetInfo, recording, URX_COMMAND_BUFFER_INFO_LOWERING),
      URX_LOWERING_NATIVE);
}

// Rule X1
TEST_P(CommandBufferNative, ARefusedHandleQueryLeavesTheLoweringAsItWas) {
  Recording recording(site, in_order);
  Event signal;
  recording.add(push_digit(out, 1), {.event = signal.out()});
  recording.add(push_digit(out, 2));
  recording.finalize();
  const auto lowering = [&] {
    return info<urx_lowering_t>(urxCommandBufferGetInfo, recording,
                                URX_COMMAND_BUFFER_INFO_LOWERING);
  };
  const urx_lowering_t before = lowering();
  ur_native_handle_t handle = 0;
  EXPECT_REFUSED(urCommandBufferGetNativeHandleExp(recording, &handle), UNSUPPORTED_FEATURE,
                 "events");
  EXPECT_EQ(lowering(), before);
  recording.run(queue);
  EXPECT_EQ(out.read(), row(12));
}

// Rule R4
TEST_P(CommandBufferNative, IsRefusedWithoutRunningItsCallback) {
  staged.write(row(5));
  const Recording recording(site);
  EXPECT_REFUSED(append_copy(recording, out, staged, {4321}), INVALID_COMMAND_BUFFER_SYNC_POINT_EXP,
                 "4321");
  EXPECT_REFUSED(urCommandBufferAppendNativeCommandExp(recording, nullptr, nullptr, nullptr, 0,
                                                       nullptr, nullptr),
                 INVALID_NULL_POINTER, "pfnNativeCommand");
  EXPECT_REFUSED(urCommandBufferAppendNativeCommandExp(recording, record, nullptr, nullptr, 1,
                                                       nullptr, nullptr),
                 INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP);
  recording.finalize();
  EXPECT_REFUSED(append_copy(recording, out, staged, {}), INVALID_OPERATION, "finalize");
  recording.run(queue);
  EXPECT_EQ(out.read(), row(0));
}

ON_EACH_DEVICE(CommandBufferNative);

} // namespace
} // namespace conformance
