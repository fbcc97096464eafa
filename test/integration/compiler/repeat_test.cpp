// Joins for work that is recorded again, or not recorded at all.
#include "joins.hpp"

namespace conformance {
namespace {

class Anew : public JoinTest {
protected:
  void record(const Memory& out, int64_t columns) {
    start_over();
    finish();
    add("broadcast", {{few}}, {out, a, wide(columns)});
    finalize();
  }

  const Memory &a = words(), &b = words(), &c = words();
};

TEST_P(Anew, ABufferHasTheJoinsOfAReleasedOne) {
  record(b, 32);
  expect_optimized("0 specialized");
  record(c, 32);
  expect_joins("0 specialized", "taken over the plan");
}

TEST_P(Anew, ABufferHasTheJoinsOfOneThatIsStillInUse) {
  record(b, 32);
  expect_optimized("0 specialized");
  const Recording first = std::move(recording.value());
  record(c, 32);
  expect_joins("0 specialized");
  const Recording second = std::move(recording.value());
  record(c, 16);
  expect_joins("");
}

TEST_P(Anew, AnotherIntegerUndoesAJoinUntilTheBufferIsOptimizedForItself) {
  record(b, 32);
  expect_optimized("0 specialized");
  record(b, 16);
  expect_joins("");
  expect_optimized("0 specialized", "as rows");
}

// Such a join rests on what other commands do with the temporary.
TEST_P(Anew, ABufferDoesNotHaveAnothersJoinsThatSpanATemporary) {
  std::vector<Recording> earlier;
  for (const bool is_first : {true, false}) {
    uint8_t* own = allocate();
    add("scale", {{few}}, {b, a, 1});
    add("scale", {{few}}, {c, b, 2});
    release(own);
    finalize();
    is_first ? expect_optimized("1-2 fused") : expect_joins("");
    earlier.push_back(std::move(recording.value()));
    start_over();
  }
}

ON_EACH_DEVICE(Anew);

/// It needs REPRISE_COMPILE=wait and REPRISE_REPEATS=always.
class Eager : public JoinTest {
protected:
  static constexpr size_t count = 8192;

  /// Gives how many launches of the queue have been specialized.
  uint64_t broadcast(ur_queue_handle_t on, const Memory& out, int64_t columns) {
    Event done;
    check(launch(named("broadcast"), {{count}}, {out, in, wide(columns)})
              .enqueue(on, {.event = done.out()}));
    wait_for(done);
    const Words given = in.read();
    Words expected(count);
    for (size_t index = 0; index < count; ++index)
      expected[index] = given[index % columns] + given[index / columns];
    EXPECT_EQ(out.read(), expected);
    out.write(Words(count));
    return info<uint64_t>(urxQueueGetInfo, on, URX_QUEUE_INFO_SPECIALIZED_LAUNCHES);
  }

  const Memory &in = words(count), &a = words(count), &b = words(count);
};

TEST_P(Eager, ALaunchIsSpecializedOnAnyQueueWhileItsIntegersStay) {
  for (const ur_queue_flags_t flags : {0U, out_of_order, profiling}) {
    const Queue own = site.make_queue(flags);
    EXPECT_EQ(broadcast(own, a, 64), 0);
    EXPECT_EQ(broadcast(own, a, 64), 0);
    EXPECT_EQ(broadcast(own, a, 64), 1);
    EXPECT_EQ(broadcast(own, b, 64), 2);
    EXPECT_EQ(broadcast(own, b, 32), 2);
    const std::string report = info_text(urxQueueGetInfo, own, URX_QUEUE_INFO_REPORT);
    EXPECT_NE(report.find("broadcast came 3 times, and ran specialized 2 times"), std::string::npos)
        << report;
  }
}

TEST_P(Eager, ARunIsJoined) {
  const auto is_replayed = [this] {
    check(launch(named("scale"), {{count}}, {a, in, 3}).enqueue(queue));
    check(launch(named("scale"), {{count}}, {b, a, 5}).enqueue(queue));
    finish();
    return info<uint64_t>(urxQueueGetInfo, queue, URX_QUEUE_INFO_REPLAYED_COMMANDS) != 0;
  };
  is_replayed();
  const Words expected = b.read();
  EXPECT_TRUE(eventually([&] {
    b.write(Words(count));
    return is_replayed();
  }));
  EXPECT_EQ(b.read(), expected);
  EXPECT_NE(info_text(urxQueueGetInfo, queue, URX_QUEUE_INFO_REPORT).find("0-1: fused"),
            std::string::npos);
}

TEST_P(Eager, OnlyAKernelThatCanWaitKeepsARunWithEventsFromReplay) {
  const auto turn = [this](const Command& second) {
    Event first;
    check(launch(named("scale"), {{64}}, {a, in, 3}).enqueue(queue, {.event = first.out()}));
    check(second.enqueue(queue));
    finish();
    return info<uint64_t>(urxQueueGetInfo, queue, URX_QUEUE_INFO_REPLAYED_COMMANDS);
  };
  const Memory& raised = holding(Words(4, 1));
  for (int count = 0; count < 20; ++count)
    EXPECT_EQ(turn(launch(named("wait_for_flag"), {{4}, {4}}, {raised})), 0);
  EXPECT_TRUE(eventually([&] {
    return turn(launch(named("mirror_often"), {{64}, {64}}, {b, a, 3})) != 0;
  }));
}

ON_EACH_DEVICE(Eager);

} // namespace
} // namespace conformance
