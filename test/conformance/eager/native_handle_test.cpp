// Objects passed to the vendor's API, and wrapped again.
#include "support/fixture.hpp"

namespace conformance {
namespace {

class NativeHandle : public DeviceTest {
protected:
  /// A backend whose API the suite knows must have handles.
  void SetUp() override {
    ur_native_handle_t handle = 0;
    if (vendor == nullptr && !is_supported(urContextGetNativeHandle(context, &handle)))
      skip_because("urContextGetNativeHandle has no handle to give");
  }

  const Vendor* vendor = find_vendor(device);
  const Memory& out = usm();
};

// Rule U8
TEST_P(NativeHandle, OfAPlatformOrDeviceLeadsBackToIt) {
  ur_device_handle_t same_device = nullptr;
  check(urDeviceCreateWithNativeHandle(native_handle(urDeviceGetNativeHandle, device),
                                       selected.adapter, nullptr, &same_device));
  EXPECT_EQ(Device(same_device).get(), device);

  ur_native_handle_t native = 0;
  ur_platform_handle_t same_platform = nullptr;
  if (is_supported(urPlatformGetNativeHandle(selected.platform, &native))) {
    check(urPlatformCreateWithNativeHandle(native, selected.adapter, nullptr, &same_platform));
    EXPECT_EQ(same_platform, selected.platform);
  }
}

// Rule U8
TEST_P(NativeHandle, OfAContextIsBorrowed) {
  const ur_native_handle_t native = native_handle(urContextGetNativeHandle, context);
  {
    Context wrapped;
    check(urContextCreateWithNativeHandle(native, selected.adapter, 1, &device, nullptr,
                                          wrapped.out()));
    EXPECT_EQ(native_handle(urContextGetNativeHandle, wrapped), native);
    const Site borrowed(std::move(wrapped), device);
    EXPECT_EQ(Memory(borrowed, Storage::buffer, row(3)).read(), row(3));
  }
  perform(push_digit(out, 1));
  EXPECT_EQ(out.read(), row(1));
}

// Rule U8
TEST_P(NativeHandle, OfAnInOrderQueueSharesItsOrder) {
  Queue wrapped;
  check(urQueueCreateWithNativeHandle(native_handle(urQueueGetNativeHandle, queue, nullptr),
                                      context, device, nullptr, wrapped.out()));
  check(slow_affine(out, out, 10, 1).enqueue(queue));
  check(slow_affine(out, out, 10, 2).enqueue(wrapped));
  wrapped.reset();
  perform(push_digit(out, 3));
  EXPECT_EQ(out.read(), row(123));
}

// Rule U8
TEST_P(NativeHandle, OfAnEventCompletesWithIt) {
  const Queue second = site.make_queue();
  const Command first = push_digit(out, 1);
  Gate gate(site);
  const Event event = start(queue, first, {gate});
  Event wrapped;
  check(urEventCreateWithNativeHandle(native_handle(urEventGetNativeHandle, event), context,
                                      nullptr, wrapped.out()));
  const Event last = start(second, push_digit(out, 2), {wrapped});
  EXPECT_TRUE(stays_pending(wrapped));
  gate.open();
  wait_for(last);
  wrapped.reset();
  EXPECT_EQ(status_of(event), UR_EVENT_STATUS_COMPLETE);
  EXPECT_EQ(out.read(), row(12));
}

// Rule U8
TEST_P(NativeHandle, OfAnEventTellsItsQueue) {
  const Event event = start(queue, push_digit(out, 1));
  Event wrapped;
  check(urEventCreateWithNativeHandle(native_handle(urEventGetNativeHandle, event), context,
                                      nullptr, wrapped.out()));
  EXPECT_EQ(info<ur_queue_handle_t>(urEventGetInfo, wrapped, UR_EVENT_INFO_COMMAND_QUEUE),
            queue.get());
  wait_for(wrapped);
}

// Rule U8
TEST_P(NativeHandle, OfABufferNamesTheSameMemory) {
  const Memory& array = buffer(row(4));
  Buffer wrapped;
  check(
      urMemBufferCreateWithNativeHandle(native_handle(urMemGetNativeHandle, array.buffer(), device),
                                        context, nullptr, wrapped.out()));
  EXPECT_EQ(info<size_t>(urMemGetInfo, wrapped, UR_MEM_INFO_SIZE), row_size);
  perform(affine(wrapped.get(), wrapped.get(), 10, 2));
  wrapped.reset();
  EXPECT_EQ(array.read(), row(42));
}

// Rule U8
TEST_P(NativeHandle, OfAProgramOrKernelRunsTheSameCode) {
  Program program;
  check(urProgramCreateWithNativeHandle(native_handle(urProgramGetNativeHandle, site.program()),
                                        context, nullptr, program.out()));
  perform(launch(kernel_of(program, "affine"), {{width}}, {out, out, 10, 1}));
  program.reset();

  Kernel wrapped;
  check(urKernelCreateWithNativeHandle(native_handle(urKernelGetNativeHandle, kernel("affine")),
                                       context, site.program(), nullptr, wrapped.out()));
  perform(launch(wrapped, {{width}}, {out, out, 10, 2}));
  wrapped.reset();
  perform(push_digit(out, 3));
  EXPECT_EQ(out.read(), row(123));
}

// Rule U8
TEST_P(NativeHandle, ACommandEnqueuedByTheApplicationWaitsAndSignals) {
  const Memory& from = buffer();
  const Memory& to = buffer();
  const Queue unordered = site.make_queue(out_of_order);
  std::function<void(ur_queue_handle_t)> copy = [&](ur_queue_handle_t target) {
    if (vendor == nullptr)
      return check(buffer_copy(to.buffer(), 0, from.buffer(), 0, row_size).enqueue(target));
    vendor->enqueue_copy(site, native_handle(urQueueGetNativeHandle, target, nullptr),
                         {native_handle(urMemGetNativeHandle, to.buffer(), device),
                          native_handle(urMemGetNativeHandle, from.buffer(), device), row_size});
  };
  const auto call = [](ur_queue_handle_t target, void* function) {
    EXPECT_NO_THROW((*static_cast<decltype(copy)*>(function))(target));
  };
  const Event produced = start(queue, slow_affine(from, from, 0, 5));
  const ur_event_handle_t waits[] = {produced};
  const ur_mem_handle_t buffers[] = {from.buffer(), to.buffer()};
  Event copied;
  const auto enqueue = [&] {
    return urEnqueueNativeCommandExp(unordered, call, &copy, 2, buffers, nullptr, 1, waits,
                                     copied.out());
  };
  if (!supports(UR_DEVICE_INFO_ENQUEUE_NATIVE_COMMAND_SUPPORT_EXP)) {
    EXPECT_REFUSED(enqueue(), UNSUPPORTED_FEATURE);
    require(UR_DEVICE_INFO_ENQUEUE_NATIVE_COMMAND_SUPPORT_EXP);
  }
  check(enqueue());
  wait_for(start(queue, affine(out, to, 1, 0), {copied}));
  EXPECT_EQ(out.read(), row(5));
}

ON_EACH_DEVICE(NativeHandle);

} // namespace
} // namespace conformance
