// Held commands, kept plans and freed memory, when the driver refuses or memory is short. The first
// command of a known run is always held. The timer may send it before the next comes, so a test
// that needs more goes on until it has seen what it is about.
#include "fixture.hpp"

#include "graph/buffer/exit_report.hpp"
#include "graph/repeats/repeats.hpp"

namespace reprise::null {
namespace {

constexpr int refused = -1;
constexpr const char* refusal = "the test has refused a launch";

class Repeats : public NullTest {
protected:
  void SetUp() override {
    setenv("REPRISE_REPEATS", "always", 1);
    driver->on_launch = [](int number) {
      if (number == refused)
        fail(UR_RESULT_ERROR_OUT_OF_RESOURCES, refusal);
    };
    open();
  }
  void TearDown() override {
    driver->resume();
    close();
    NullTest::TearDown();
  }

  /// Holds the objects as an application does.
  void open() {
    context->retain();
    step->retain();
    queue->retain();
    keep_plans(*context);
    watch(*queue);
  }
  void close() {
    if (step->reference_count() != 0)
      api::urKernelRelease(step.get());
    api::urQueueRelease(queue.get());
    if (context->reference_count() != 0)
      api::urContextRelease(context.get());
  }
  /// One that knows no run.
  void renew_queue() {
    api::urQueueRelease(queue.get());
    queue = context->create_queue(*context->devices()[0], 0);
    queue->retain();
    watch(*queue);
  }

  static Ref<Event> adopt(ur_event_handle_t handle) {
    const Ref<Event> event = static_cast<Event*>(handle);
    if (event)
      event->release();
    return event;
  }
  Ref<Event> enqueue(int number, bool has_event = false) {
    const std::array<urx_kernel_arg_t, 2> arguments{
        {{URX_KERNEL_ARG_KIND_VALUE, sizeof number, {.pValue = &number}},
         {URX_KERNEL_ARG_KIND_POINTER}}};
    const urx_launch_t launch{step.get(), 1, {1}, arguments.size(), arguments.data()};
    ur_event_handle_t event = nullptr;
    api::urxEnqueueKernelLaunch(queue.get(), &launch, 0, nullptr, has_event ? &event : nullptr);
    return adopt(event);
  }
  Ref<Event> mark() {
    ur_event_handle_t event = nullptr;
    api::urEnqueueEventsWait(queue.get(), 0, nullptr, &event);
    return adopt(event);
  }
  std::string finish() {
    return refusal_of([this] { api::urQueueFinish(queue.get()); });
  }
  static std::string wait_for(const std::vector<ur_event_handle_t>& events) {
    return refusal_of([&] { api::urEventWait(events.size(), events.data()); });
  }
  void turn() {
    for (const int number : {1, 2, 3})
      enqueue(number);
    EXPECT_EQ(finish(), "it was accepted");
    EXPECT_THAT(commands(), ElementsAre("launch step(1)", "launch step(2)", "launch step(3)"));
  }
  [[nodiscard]] uint64_t replayed() const { return tally_of(*queue).replayed; }
  void learn() {
    const uint64_t before = replayed();
    ASSERT_TRUE(eventually([&] { return replayed() > before || (turn(), false); }));
  }
  /// Calls `attempt` on queues that have learnt the run, until it gives true.
  void until(const std::function<bool()>& attempt) {
    bool is_seen = false;
    for (int tries = 0; tries < 1000 && !is_seen; ++tries) {
      renew_queue();
      commands();
      learn();
      is_seen = attempt();
    }
    EXPECT_TRUE(is_seen) << report_on(*queue);
  }
  [[nodiscard]] bool reports(const std::string& words) const {
    return report_on(*queue).find(words) != std::string::npos;
  }
};

TEST_P(Repeats, ARefusedHeldCommandFailsItsEventAndTheQueue) {
  learn();
  const Ref<Event> event = enqueue(refused, true);
  EXPECT_THAT(wait_for({event.get()}), HasSubstr(refusal));
  EXPECT_EQ(event->status(), UR_EVENT_STATUS_ERROR);
  EXPECT_THAT(finish(), HasSubstr(refusal));
  EXPECT_THAT(commands(), IsEmpty());
  learn();
}

TEST_P(Repeats, OneWithNoEventFailsTheNextWaitOfAnyKind) {
  learn();
  enqueue(refused);
  EXPECT_THAT(wait_for({mark().get()}), HasSubstr(refusal));
  learn();
  enqueue(refused);
  int from = 1, to = 0;
  EXPECT_THAT(refusal_of([&] {
                api::urEnqueueUSMMemcpy(queue.get(), true, &to, &from, sizeof to, 0, nullptr,
                                        nullptr);
              }),
              HasSubstr(refusal));
  EXPECT_EQ(finish(), "it was accepted");
}

TEST_P(Repeats, TheHeldCommandsAfterItRunOnceAndFailWithIt) {
  until([this] {
    enqueue(refused);
    const Ref<Event> later = enqueue(2, true);
    EXPECT_THAT(finish(), HasSubstr(refusal));
    EXPECT_THAT(commands(), ElementsAre("launch step(2)"));
    return later->status() == UR_EVENT_STATUS_ERROR;
  });
}

TEST_P(Repeats, AReplayThatIsRefusedHalfwayIsReportedAndNotRepeated) {
  until([this] {
    Ref<Event> last;
    enqueue(1);
    if (!try_quietly([&] {
          enqueue(refused);
          last = enqueue(3, true);
        }))
      return false;
    EXPECT_THAT(finish(), HasSubstr(refusal));
    if (!reports("last because its plan was refused"))
      return false;
    EXPECT_THAT(commands(), ElementsAre("launch step(1)"));
    EXPECT_EQ(last->status(), UR_EVENT_STATUS_ERROR);
    return true;
  });
  learn();
}

TEST_P(Repeats, ARunWhosePatchIsRefusedGoesAsItCame) {
  until([this] {
    driver->fails_patch = true;
    for (const int number : {4, 5, 6})
      enqueue(number);
    EXPECT_EQ(finish(), "it was accepted");
    EXPECT_THAT(commands(), ElementsAre("launch step(4)", "launch step(5)", "launch step(6)"));
    return !driver->fails_patch.exchange(false) || !has_graphs();
  });
  learn();
}

TEST_P(Repeats, AWaitForSeveralEventsKeepsAFailureThatIsToldOnce) {
  until([this] {
    const uint64_t before = replayed();
    const Ref<Event> earlier = mark();
    enqueue(1);
    enqueue(2);
    const Ref<Event> last = enqueue(3, true);
    driver->fails_wait = true;
    EXPECT_THAT(wait_for({earlier.get(), last.get()}), HasSubstr("the test asked for a failure"));
    return replayed() > before;
  });
}

// This device has no language, so no look at the kernel can clear it.
TEST_P(Repeats, AKernelThatMayWaitIsNotReplayedBehindAnEventInUse) {
  until([this] {
    const uint64_t before = replayed();
    const Ref<Event> first = enqueue(1, true);
    enqueue(2);
    enqueue(3);
    EXPECT_EQ(finish(), "it was accepted");
    EXPECT_EQ(replayed(), before);
    return reports("a kernel may wait for other work");
  });
}

TEST_P(Repeats, HeldCommandsReachTheDriverBeforeTheirMemoryIsFreed) {
  for (const bool is_enqueued : {false, true}) {
    learn();
    void* const memory = usm();
    allocated.pop_back();
    std::atomic<bool> is_listed = false;
    driver->on_launch = [&](int) { is_listed = context->allocations().find(memory).has_value(); };
    enqueue(1);
    is_enqueued ? api::urEnqueueUSMFreeExp(queue.get(), nullptr, memory, 0, nullptr, nullptr)
                : api::urUSMFree(context.get(), memory);
    EXPECT_TRUE(is_listed);
    finish();
    commands();
    driver->on_launch = nullptr;
  }
}

TEST_P(Repeats, CommandsThatAreOnlyNotedDoNotKeepAReleasedKernel) {
  turn();
  turn();
  enqueue(1);
  finish();
  api::urKernelRelease(step.get());
  EXPECT_TRUE(eventually([this] { return step->is_sole(); }));
}

// A report may be waiting for the queue's lock. The setting is read once, so this needs a process.
TEST_P(Repeats, APlanGoesWhileAReportIsWritten) {
  const auto release_within_report = [this] {
    learn();
    constexpr ReportSubject subject{ReportSubject::queue, UINT64_MAX};
    report_at_exit(subject, [this]() -> std::string {
      api::urKernelRelease(step.get());
      std::_Exit(eventually([this] { return step->is_sole(); }) ? 0 : 1);
    });
    report_now(subject);
  };
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  setenv("REPRISE_REPORT", "on", 1);
  EXPECT_EXIT(release_within_report(), testing::ExitedWithCode(0), "");
  unsetenv("REPRISE_REPORT");
}

TEST_P(Repeats, AllThatIsKeptGoesWhenMemoryIsShort) {
  const auto record = [this] {
    buffer = make_buffer();
    launch(1);
    buffer->finalize();
    return buffer->took_over();
  };
  learn();
  record();
  ASSERT_TRUE(record());
  buffer = nullptr;
  free_usm(usm(1000));
  ASSERT_EQ(driver->live_allocations, 1);

  driver->most_allocations = 1;
  usm(2000);
  EXPECT_FALSE(record());
  EXPECT_TRUE(eventually([this] { return !reports("A run of"); }));
  void* memory = nullptr;
  EXPECT_THAT(
      refusal_of([&] { api::urUSMHostAlloc(context.get(), nullptr, nullptr, 64, &memory); }),
      HasSubstr("no memory"));
  learn();
}

TEST_P(Repeats, FreedMemoryThatIsInUseServesOnceItsWorkIsDone) {
  driver->most_allocations = 1;
  std::byte* const first = usm(1000);
  driver->pause();
  enqueue(1);
  free_usm(first);
  auto next = std::async(std::launch::async, [this] { return usm(2000); });
  EXPECT_EQ(next.wait_for(std::chrono::milliseconds(20)), std::future_status::timeout);
  driver->resume();
  EXPECT_NE(next.get(), nullptr);
}

TEST_P(Repeats, AnAllocationAfterLargeFreesWaitsOnlyForTheWorkBeforeThem) {
  std::byte* const large = usm((256 << 20) + 1);
  driver->pause();
  enqueue(1);
  free_usm(large);
  enqueue(2);
  auto next = std::async(std::launch::async, [this] { return usm(); });
  EXPECT_EQ(next.wait_for(std::chrono::milliseconds(20)), std::future_status::timeout);
  // Only the first launch ends.
  driver->pause_from(driver->clock);
  next.get();
  EXPECT_EQ(driver->live_allocations, 1);
}

TEST_P(Repeats, TheReleaseOfAContextDoesNotWaitForWorkThatWaitsForIt) {
  std::byte* const memory = usm();
  enqueue(1);
  free_usm(memory);
  driver->pause();
  enqueue(2);
  api::urContextRelease(context.get());
}

TEST_P(Repeats, TheLastReleaseDestroysTheContextInTheCall) {
  buffer = nullptr;
  for (int count = 0; count < 100; ++count) {
    std::atomic<bool> is_gone = false;
    context->add_deleter([](void* flag) { *static_cast<std::atomic<bool>*>(flag) = true; },
                         &is_gone);
    learn();
    enqueue(1);
    // Now and then the timer is at the queue.
    std::this_thread::sleep_for(std::chrono::microseconds(600 + 2 * count));
    close();
    step = nullptr;
    queue = nullptr;
    context = nullptr;
    EXPECT_TRUE(is_gone);
    ASSERT_TRUE(eventually([&] { return is_gone.load(); }));

    commands();
    context = make_context(driver, GetParam());
    queue = context->create_queue(*context->devices()[0], 0);
    step = make_kernel(*context, "step");
    open();
  }
}

UNDER_EACH_LOWERING(Repeats);

} // namespace
} // namespace reprise::null
