// How much a trial runs, and when its outcome, or a check of a join, no longer counts.
#include "joins.hpp"

#include "../../backends/opencl/layer.hpp"

#include <thread>

namespace conformance {
namespace {

/// The process remembers its trials, so each test here has ranges that no other has.
class Evidence : public JoinTest {
protected:
  /// Optimizes the buffer, and calls `action` for each line of the log that has `words`.
  void optimize_with(const std::string& words, const std::function<void()>& action) {
    finalize();
    std::function<void(std::string_view)> listen = [&](std::string_view line) {
      if (line.find(words) != line.npos)
        action();
    };
    const auto adapter = info<ur_adapter_handle_t>(
        urPlatformGetInfo,
        info<ur_platform_handle_t>(urDeviceGetInfo, device, UR_DEVICE_INFO_PLATFORM),
        UR_PLATFORM_INFO_ADAPTER);
    const auto pass_on = [](ur_logger_level_t, const char* line, void* to) {
      if (to != nullptr)
        (*static_cast<decltype(listen)*>(to))(line);
    };
    check(urAdapterSetLoggerCallback(adapter, pass_on, &listen, UR_LOGGER_LEVEL_INFO));
    EXPECT_EQ(urxCommandBufferOptimize(*recording), UR_RESULT_SUCCESS);
    check(urAdapterSetLoggerCallback(adapter, pass_on, nullptr, UR_LOGGER_LEVEL_QUIET));
  }

  /// Optimizes the buffer, and begins another.
  bool is_tried() {
    bool has_trial = false;
    optimize_with("its trial took", [&] { has_trial = true; });
    EXPECT_NE(joins(), "") << report();
    start_over();
    return has_trial;
  }

  /// The same, for two launches. Each round also has one of the joined kernel.
  long rounds() {
    finalize();
    layer::take_calls();
    is_tried();
    return layer::take_calls()["clEnqueueNDRangeKernel"] / 3;
  }

  const Memory &a = floats(2048), &b = floats(2048), &c = floats(2048), &d = floats(2048);
  const Argument k = real(1.7F);
};

TEST_P(Evidence, ATrialHasMoreRoundsWhereFewResultsShowAnOrder) {
  const auto rounds_beside = [this](const char* name, size_t items, const Arguments& arguments,
                                    const Memory& out) {
    add(name, {{items}}, arguments);
    add("plus", {{items}}, {out, b, k});
    return rounds();
  };
  EXPECT_EQ(rounds_beside("quotient", 272, {b, a, k}, c), 4);
  EXPECT_EQ(rounds_beside("exponential", 272, {b, a, k}, c), 5) << "one has mostly zeros";
  EXPECT_GT(rounds_beside("quotient", 273, {b, a, k}, c), 50) << "a last vector is not full";
  EXPECT_GT(rounds_beside("quotient", 272, {b, a, k}, b), 50) << "a result is written over";
  EXPECT_GT(rounds_beside("three_terms_below", 272, {b, a, 64}, c), 50) << "work-items part";
  EXPECT_GT(rounds_beside("usual_side", 272, {b, a}, c), 50) << "data chooses a result";
  EXPECT_GT(rounds_beside("first_quotient", 272, {b, a, k}, c), 20) << "all results are equal";
}

TEST_P(Evidence, ALongLaunchHasManyRoundsForItsLastVector) {
  constexpr size_t items = (1 << 20) + 1;
  const Memory& between = floats(items);
  add("quotient", {{items}}, {between, floats(items), k});
  add("plus", {{items}}, {floats(items), between, k});
  EXPECT_GT(rounds(), 30);
}

TEST_P(Evidence, AnotherTrialIsRunForTheSameCodeFromOtherKernels) {
  for (const auto& [name, is_new] :
       {std::pair("plus", true), {"plus", false}, {"plus_too", true}}) {
    add("quotient", {{288}}, {b, a, k});
    add(name, {{288}}, {c, b, k});
    EXPECT_EQ(is_tried(), is_new) << name;
  }
}

TEST_P(Evidence, AnotherTrialIsRunForOtherGroups) {
  for (const size_t group : {16, 32}) {
    add("quotient", {{64}, {group}}, {b, a, k});
    add("plus", {{64}, {group}}, {c, b, k});
    finalize();
    resize(0, {{352}, {group}});
    resize(1, {{352}, {group}});
    EXPECT_TRUE(is_tried());
  }
}

TEST_P(Evidence, AnotherTrialIsRunForOtherArgumentsThatSteer) {
  for (const int64_t shift : {1, 2}) {
    add("shifted_quotient", {{304}}, {b, a, wide(0)});
    add("plus", {{304}}, {c, b, k});
    // A buffer of another shape takes over nothing.
    if (shift == 2)
      add("volatile_access", {{few}}, {d, a});
    finalize();
    set(0, 2, wide(shift));
    EXPECT_TRUE(is_tried());
  }
}

TEST_P(Evidence, AnotherTrialIsRunIfOtherResultsAreWrittenOver) {
  for (const size_t shift : {4, 8}) {
    add("quotient", {{336}}, {b, a, k});
    add("plus", {{336}}, {b.at(shift), c, k});
    EXPECT_TRUE(is_tried());
  }
}

TEST_P(Evidence, AJoinEndsIfAnotherCommandsResultsAreWrittenOver) {
  add("quotient", {{few}}, {b, a, k});
  add("reciprocal", {{few}}, {c, a, k});
  add("plus", {{few}}, {b.at(4), d, k});
  add("times", {{few}}, {c.at(4), d, k});
  expect_optimized("0-3 chained");
  set(2, 0, c.at(4));
  set(3, 0, b.at(4));
  expect_joins("");
}

TEST_P(Evidence, AJoinEndsIfOtherResultsInATemporaryAreRead) {
  uint8_t* own = allocate(2 * few);
  add("quotient", {{few}}, {own, a, k});
  add("plus", {{128}}, {b, own + 4, k});
  release(own);
  expect_optimized("1-2 chained");
  set(2, 1, own + 8);
  expect_joins("");
}

/// Two joins, of which an update has undone the second.
class Building : public Evidence {
protected:
  void add_joins(size_t items) {
    add("scale", {{items}}, {b, a, 1});
    add("scale", {{items}}, {c, b, 1});
    add("volatile_access", {{items}}, {d, c});
    add("scale", {{items}}, {b, a, 1});
    add("guarded", {{items}}, {c, b, 100});
    expect_optimized("0-1 fused, 3-4 fused");
    set(4, 2, 200);
  }
};

TEST_P(Building, AnUpdateMeanwhileCountsForTheNewJoin) {
  add_joins(368);
  bool is_updated = false;
  optimize_with("building a", [&] {
    if (std::exchange(is_updated, true))
      return;
    set(3, 2, 9);
    EXPECT_EQ(joins(), "0-1 fused");
  });
  EXPECT_TRUE(is_updated);
  expect_joins("0-1 fused, 3-4 fused");
}

TEST_P(Building, InTheBackgroundMissesNoUpdate) {
  add_joins(384);
  // The process may first have to earn the build. CTest's limit ends a wait that is in vain.
  for (uint32_t term = 2; !HasFailure() && joins() == "0-1 fused"; ++term) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    set(3, 2, term);
    expect_joins(joins());
  }
  EXPECT_EQ(joins(), "0-1 fused, 3-4 fused");
}

ON_EACH_DEVICE(Evidence);
ON_EACH_DEVICE(Building);

} // namespace
} // namespace conformance
