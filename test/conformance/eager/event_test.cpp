// Waiting, callbacks and profiling.
#include "support/fixture.hpp"

#include <atomic>
#include <future>

namespace conformance {
namespace {

/// What a callback saw. Never freed, so that one that comes too late has somewhere to write.
struct Notice {
  std::atomic<int> calls = 0;
  std::promise<std::pair<ur_event_handle_t, ur_execution_info_t>> first;
  std::future<std::pair<ur_event_handle_t, ur_execution_info_t>> arrival = first.get_future();

  [[nodiscard]] bool arrives() const {
    return arrival.wait_for(std::chrono::seconds(30)) == std::future_status::ready;
  }
};

Notice& notice_of(ur_event_handle_t event, ur_execution_info_t status) {
  static std::deque<Notice> notices;
  Notice& notice = notices.emplace_back();
  const auto callback = [](ur_event_handle_t seen, ur_execution_info_t reached, void* data) {
    auto& target = *static_cast<Notice*>(data);
    if (target.calls++ == 0)
      target.first.set_value({seen, reached});
  };
  check(urEventSetCallback(event, status, callback, &notice));
  return notice;
}

uint64_t time_of(ur_event_handle_t event, ur_profiling_info_t name) {
  return info<uint64_t>(urEventGetProfilingInfo, event, name);
}

class EventTest : public DeviceTest {
protected:
  const Memory& out = usm();
};

// Rule U32
TEST_P(EventTest, AWaitCoversEveryEventInItsList) {
  const Memory& other = usm();
  const Queue second = site.make_queue();
  const Event fast = start(second, push_digit(other, 1));
  const Event slow = start(queue, slow_affine(out, out, 0, 2));
  const ur_event_handle_t events[] = {fast, slow, fast};
  check(urEventWait(3, events));
  EXPECT_EQ(status_of(slow), UR_EVENT_STATUS_COMPLETE);
  EXPECT_EQ(out.read(), row(2));
  EXPECT_EQ(other.read(), row(1));
}

// Rule U1
TEST_P(EventTest, AWaitRefusesAnEmptyOrNullList) {
  const Event event = start(queue, push_digit(out, 1));
  const ur_event_handle_t events[] = {event, nullptr};
  EXPECT_REFUSED(urEventWait(0, events), INVALID_VALUE, "0");
  EXPECT_REFUSED(urEventWait(1, nullptr), INVALID_NULL_POINTER);
  EXPECT_REFUSED(urEventWait(2, events), INVALID_EVENT_WAIT_LIST, "null");
}

// Rule R7
TEST_P(EventTest, ReleasedEarlyStillHoldsItsDependents) {
  const Queue second = site.make_queue();
  const Command first = push_digit(out, 1);
  const Command unrelated = push_digit(usm(), 1);
  Gate gate(site);
  const Event last = start(second, push_digit(out, 2), {start(queue, first, {gate})});
  // A pool may hand the released event to this command.
  const Event reused = start(site.make_queue(), unrelated);
  EXPECT_TRUE(stays_pending(last));
  gate.open();
  wait_for(last);
  wait_for(reused);
  EXPECT_EQ(out.read(), row(12));
}

// Rule U34
TEST_P(EventTest, ACallbackRunsOnceAndOnlyAfterCompletion) {
  const Command command = push_digit(out, 1);
  Gate gate(site);
  const Event event = start(queue, command, {gate});
  Notice& notice = notice_of(event, UR_EXECUTION_INFO_COMPLETE);
  let_stray_work_run();
  EXPECT_EQ(notice.calls, 0);
  gate.open();
  finish();
  ASSERT_TRUE(notice.arrives());
  EXPECT_EQ(notice.arrival.get(), std::pair(event.get(), UR_EXECUTION_INFO_COMPLETE));
  let_stray_work_run();
  EXPECT_EQ(notice.calls, 1);
}

// Rule U34
TEST_P(EventTest, ACallbackForAStatusThatHasPassedRunsAtOnce) {
  const Event event = start(queue, push_digit(out, 1));
  wait_for(event);
  for (const auto status :
       {UR_EXECUTION_INFO_SUBMITTED, UR_EXECUTION_INFO_RUNNING, UR_EXECUTION_INFO_COMPLETE})
    EXPECT_EQ(notice_of(event, status).calls, 1) << "status " << status;
}

// Rule U34
TEST_P(EventTest, ACallbackHasReturnedWhenAWaitForItsEventOrQueueDoes) {
  static std::atomic<int> returned;
  returned = 0;
  const auto slow = [](ur_event_handle_t, ur_execution_info_t, void*) {
    let_stray_work_run();
    ++returned;
  };
  const Command command = push_digit(out, 1);
  for (int round = 1; round <= 4; ++round) {
    Gate gate(site);
    const Event event = start(queue, command, {gate});
    check(urEventSetCallback(event, UR_EXECUTION_INFO_COMPLETE, slow, nullptr));
    gate.open();
    round % 2 == 0 ? finish() : wait_for(event);
    EXPECT_EQ(returned, round);
  }
}

// Rule R22
TEST_P(EventTest, ACallbackMayWaitForItsOwnEventAndForALaterOne) {
  const Command command = push_digit(out, 1);
  Gate gate(site);
  const Event first = start(queue, command, {gate}), second = start(queue, command);
  const auto wait = [](ur_event_handle_t own, ur_execution_info_t, void* later) {
    const ur_event_handle_t both[] = {own, static_cast<ur_event_handle_t>(later)};
    expect_success(urEventWait(2, both));
  };
  check(urEventSetCallback(first, UR_EXECUTION_INFO_COMPLETE, wait, second.get()));
  const Notice& notice = notice_of(second, UR_EXECUTION_INFO_COMPLETE);
  gate.open();
  EXPECT_TRUE(notice.arrives());
  finish();
  EXPECT_EQ(notice.calls, 1);
}

// Rule U34
TEST_P(EventTest, ACallbackRunsAfterItsEventIsReleased) {
  const Command command = push_digit(out, 1);
  Gate gate(site);
  const Notice& notice = notice_of(start(queue, command, {gate}), UR_EXECUTION_INFO_COMPLETE);
  gate.open();
  finish();
  EXPECT_TRUE(notice.arrives());
}

// Rule U1
TEST_P(EventTest, ACallbackRefusesTheQueuedStatus) {
  const Event event = start(queue, push_digit(out, 1));
  const auto never = [](ur_event_handle_t, ur_execution_info_t, void*) { ADD_FAILURE(); };
  EXPECT_REFUSED(urEventSetCallback(event, UR_EXECUTION_INFO_QUEUED, never, nullptr),
                 UNSUPPORTED_ENUMERATION, "queued");
  EXPECT_REFUSED(urEventSetCallback(event, UR_EXECUTION_INFO_COMPLETE, nullptr, nullptr),
                 INVALID_NULL_POINTER, "pfnNotify");
}

// Rule U35
TEST_P(EventTest, ProfilingTimesEveryKindOfCommandInOrder) {
  const Queue timed = site.make_queue(profiling);
  for (const Step& step : every_step()) {
    SCOPED_TRACE(step.name);
    const Event slow = start(timed, slow_affine(out, out, 1, 1));
    const Event event = start(timed, step.command);
    check(urQueueFinish(timed));
    EXPECT_LT(time_of(slow, UR_PROFILING_INFO_COMMAND_START),
              time_of(slow, UR_PROFILING_INFO_COMMAND_END));
    uint64_t earlier = 0;
    for (const auto name : {UR_PROFILING_INFO_COMMAND_QUEUED, UR_PROFILING_INFO_COMMAND_SUBMIT,
                            UR_PROFILING_INFO_COMMAND_START, UR_PROFILING_INFO_COMMAND_END}) {
      EXPECT_LE(earlier, time_of(event, name)) << "point " << name;
      earlier = time_of(event, name);
    }
    EXPECT_LE(time_of(slow, UR_PROFILING_INFO_COMMAND_END), earlier);
  }
}

// Rule U35
TEST_P(EventTest, ProfilingNeedsAProfilingQueue) {
  const Event event = start(queue, push_digit(out, 1));
  wait_for(event);
  uint64_t time = 0;
  EXPECT_REFUSED(
      urEventGetProfilingInfo(event, UR_PROFILING_INFO_COMMAND_END, sizeof time, &time, nullptr),
      PROFILING_INFO_NOT_AVAILABLE, "profiling");
}

// Rule U35
TEST_P(EventTest, TimestampsBracketTheWorkBetweenThem) {
  Event before;
  Event after;
  require(UR_DEVICE_INFO_TIMESTAMP_RECORDING_SUPPORT_EXP);
  check(urEnqueueTimestampRecordingExp(queue, false, 0, nullptr, before.out()));
  check(slow_affine(out, out, 0, 3).enqueue(queue));
  check(urEnqueueTimestampRecordingExp(queue, true, 0, nullptr, after.out()));
  EXPECT_EQ(out.read(), row(3));
  EXPECT_LT(time_of(before, UR_PROFILING_INFO_COMMAND_END),
            time_of(after, UR_PROFILING_INFO_COMMAND_END));
}

// Rule U35
TEST_P(EventTest, TimestampIsACommandOfItsQueue) {
  require(UR_DEVICE_INFO_TIMESTAMP_RECORDING_SUPPORT_EXP);
  for (const ur_queue_flags_t flags : {0U, out_of_order, profiling}) {
    SCOPED_TRACE(flags);
    const Queue own = site.make_queue(flags);
    const Command command = affine(out, out, 0, flags);
    Gate gate(site);
    ur_event_handle_t wait = gate;
    Event stamp;
    check(urEnqueueTimestampRecordingExp(own, false, 1, &wait, stamp.out()));
    const Event later = start(queue, command, {stamp});
    EXPECT_TRUE(stays_pending(later));
    EXPECT_NE(status_of(stamp), UR_EVENT_STATUS_COMPLETE);
    EXPECT_EQ(info<ur_queue_handle_t>(urEventGetInfo, stamp, UR_EVENT_INFO_COMMAND_QUEUE), own);
    EXPECT_EQ(info<ur_command_t>(urEventGetInfo, stamp, UR_EVENT_INFO_COMMAND_TYPE),
              UR_COMMAND_TIMESTAMP_RECORDING_EXP);
    gate.open();
    wait_for(later);
    wait_for(stamp);
    EXPECT_LE(time_of(stamp, UR_PROFILING_INFO_COMMAND_SUBMIT),
              time_of(stamp, UR_PROFILING_INFO_COMMAND_START));
    EXPECT_EQ(time_of(stamp, UR_PROFILING_INFO_COMMAND_START),
              time_of(stamp, UR_PROFILING_INFO_COMMAND_END));
  }
}

ON_EACH_DEVICE(EventTest);

} // namespace
} // namespace conformance
