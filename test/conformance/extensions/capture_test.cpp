// Recording what is enqueued.
#include "extensions/helpers.hpp"

namespace conformance {
namespace {

using CommandBufferCapture = DeviceTest;

// Rule X7
TEST_P(CommandBufferCapture, RecordsEveryKindOfCommandInOrderAndRunsNone) {
  for (const Step& step : every_step()) {
    SCOPED_TRACE(step.name);
    step.source.write(row(0));
    const Recording recording(site);
    check(urxQueueBeginCapture(queue, recording));
    check(slow_affine(step.source, step.source, 0, 5).enqueue(queue));
    check(step.command.enqueue(queue));
    check(urxQueueEndCapture(queue));
    finish();
    EXPECT_EQ(step.source.read(), row(0));
    recording.finalize();
    recording.run(queue);
    EXPECT_EQ(step.destination.read(), row(step.delivers(5)));
  }
}

// Rule X7
TEST_P(CommandBufferCapture, EventsAndBarriersOrderSeveralQueues) {
  const Memory &top = usm(), &left = usm(), &right = usm(), &bottom = usm();
  const Queue unordered = site.make_queue(out_of_order);
  const Recording recording(site);
  check(urxQueueBeginCapture(queue, recording));
  check(urxQueueBeginCapture(unordered, recording));
  const Event source = start(queue, slow_affine(top, top, 1, 1));
  check(slow_affine(left, top, 2, 0).enqueue(unordered, {.waits = {source}}));
  check(affine(right, top, 3, 0).enqueue(unordered, {.waits = {source}}));
  check(urEnqueueEventsWaitWithBarrier(unordered, 0, nullptr, nullptr));
  const Event joined =
      start(unordered, launch(kernel("combine"), {{width}}, {bottom, left, right}));
  check(push_digit(bottom, 7).enqueue(queue, {.waits = {joined}}));
  check(urxQueueEndCapture(queue));
  check(urxQueueEndCapture(unordered));
  recording.finalize();
  for (uint32_t run = 1; run <= 20; ++run) {
    recording.run(unordered);
    ASSERT_EQ(bottom.read(), row(20030 * run + 7));
  }
}

// Rule X7
TEST_P(CommandBufferCapture, GivesHandlesThatUpdatesTake) {
  const Memory& out = usm();
  Recording inner(site), recording(site, updatable);
  inner.add(push_digit(out, 3));
  inner.finalize();
  Node first, submission;
  check(urxQueueBeginCapture(queue, recording));
  EXPECT_REFUSED(urxQueueGetCapturedCommand(queue, &first.handle), INVALID_OPERATION, "no command");
  check(push_digit(out, 1).enqueue(queue));
  check(urxQueueGetCapturedCommand(queue, &first.handle));
  check(push_digit(out, 2).enqueue(queue));
  inner.submit(queue);
  check(urxQueueGetCapturedCommand(queue, &submission.handle));
  check(urxQueueEndCapture(queue));
  recording.finalize();
  EXPECT_EQ(commands_of(recording)[0], first.handle);
  recording.run(queue);
  recording.update({{first, {{3, 4}}}, {copy_in(submission, {0}), {{3, 6}}}});
  recording.run(queue);
  EXPECT_EQ(out.read(), row(123426));
}

// Rule X7
TEST_P(CommandBufferCapture, AnEnqueuedAllocationBecomesTheBuffersOwn) {
  const Memory& out = usm();
  const Recording recording(site);
  uint8_t* temporary = nullptr;
  check(urxQueueBeginCapture(queue, recording));
  check(allocation(temporary, row_size).enqueue(queue));
  check(affine(temporary, out, 10, 1).enqueue(queue));
  check(affine(out, temporary, 10, 2).enqueue(queue));
  check(free_of(temporary).enqueue(queue));
  check(urxQueueEndCapture(queue));
  recording.finalize();
  recording.submit(queue);
  recording.run(queue);
  EXPECT_EQ(out.read(), row(1212));
  EXPECT_EQ(usage_of(recording).peak, row_size);
}

// Rule X7
TEST_P(CommandBufferCapture, AnEventFromOutsideBecomesAWait) {
  const Memory& out = usm();
  const Command push = push_digit(out, 1);
  const Recording recording(site);
  Gate gate(site);
  check(urxQueueBeginCapture(queue, recording));
  check(push.enqueue(queue, {.waits = {gate}}));
  check(urxQueueEndCapture(queue));
  recording.finalize();
  const Event end = recording.start(queue);
  EXPECT_TRUE(stays_pending(end));
  gate.open();
  wait_for(end);
  EXPECT_EQ(out.read(), row(1));
}

// Rule X7
TEST_P(CommandBufferCapture, ACallThatCannotBeCapturedIsNamedAndTheCaptureGoesOn) {
  const Memory& out = buffer();
  const Recording recording(site);
  const Queue other = site.make_queue();
  EXPECT_REFUSED(urxQueueEndCapture(queue), INVALID_OPERATION, "not capturing");
  EXPECT_REFUSED(urxQueueBeginCapture(foreign_site().make_queue(), recording), INVALID_QUEUE);
  check(urxQueueBeginCapture(queue, recording));
  const Event captured = start(queue, push_digit(out, 1));
  ur_event_handle_t handle = captured;
  Words host = row(0);
  void* mapped = nullptr;
  EXPECT_REFUSED(urxQueueBeginCapture(queue, recording), INVALID_OPERATION, "already");
  EXPECT_REFUSED(urQueueFinish(queue), INVALID_OPERATION, "captur");
  EXPECT_REFUSED(urEnqueueMemBufferRead(queue, out.buffer(), true, 0, row_size, host.data(), 0,
                                        nullptr, nullptr),
                 INVALID_OPERATION, "blocking");
  EXPECT_REFUSED(urEnqueueMemBufferMap(queue, out.buffer(), false, UR_MAP_FLAG_READ, 0, row_size, 0,
                                       nullptr, nullptr, &mapped),
                 INVALID_OPERATION, "captur");
  EXPECT_REFUSED(urEventWait(1, &handle), INVALID_EVENT, "captured");
  EXPECT_REFUSED(urEnqueueEventsWait(other, 1, &handle, nullptr), INVALID_EVENT, "captured");
  EXPECT_REFUSED(push_digit(out, 9).append(Recording(site), {.waits = {captured}}), INVALID_EVENT,
                 "captured");
  check(push_digit(out, 2).enqueue(queue));
  check(urxQueueEndCapture(queue));
  recording.finalize();
  EXPECT_REFUSED(urxQueueBeginCapture(queue, recording), INVALID_OPERATION, "finalized");
  recording.run(queue);
  EXPECT_EQ(out.read(), row(12));
}

// Rule R11
TEST_P(CommandBufferCapture, ALaunchKeepsItsWorkGroupMemory) {
  require(UR_DEVICE_INFO_KERNEL_LAUNCH_CAPABILITIES,
          UR_KERNEL_LAUNCH_PROPERTIES_FLAG_WORK_GROUP_MEMORY);
  // With a name like DPC++'s, it also takes the size as one argument more.
  const Program program = site.make_program(R"(
    KERNEL(_ZTS7scratch, GLOBAL u32* out, u32 start) {
      LOCAL(u32, start)[1023] = out[0] + 1;
      BARRIER();
      out[0] = LOCAL(u32, start)[1023];
    })");
  check(urProgramBuild(context, program, nullptr));
  const Kernel scratch = kernel_of(program, "_ZTS7scratch");
  const Memory &out = usm({0}), &other = usm({10});
  Recording inner(site, in_order), recording(site, updatable);
  set_arguments(scratch, {out, 0});
  const ur_kernel_launch_property_t property{UR_KERNEL_LAUNCH_PROPERTY_ID_WORK_GROUP_MEMORY,
                                             {.workgroup_mem_size = 4096}};
  const size_t origin = 0, one = 1;
  check(urxQueueBeginCapture(queue, inner));
  check(urEnqueueKernelLaunch(queue, scratch, 1, &origin, &one, &one, 1, &property, 0, nullptr,
                              nullptr));
  check(urxQueueEndCapture(queue));
  inner.add(launch(scratch, {{1}}, {out, 0, Local{4096}}));
  inner.finalize();
  recording.add(child(inner));
  recording.finalize();
  recording.run(queue);
  EXPECT_EQ(out.read(), Words{2});
  rebind(recording, {{out.at(), other.at()}});
  recording.run(queue);
  EXPECT_EQ(other.read(), Words{12});
}

ON_EACH_DEVICE(CommandBufferCapture);

} // namespace
} // namespace conformance
