// A command owns its state, and keeps alive whatever it uses.
#include "support/fixture.hpp"

#include <atomic>

#include <algorithm>

namespace conformance {
namespace {

using CommandBufferOwnership = DeviceTest;

// Rule U23
TEST_P(CommandBufferOwnership, LaterCallsOnTheKernelDoNotReachACommand) {
  for (const Options options : every_kind_of_buffer) {
    const Memory& first = usm(row(1));
    const Memory& second = buffer(row(2));
    const Memory& bystander = usm(row(3));
    Recording recording(site, options);
    recording.add(affine(first, first, 10, 4));
    recording.add(affine(second, second, 100, 5));
    set_arguments(kernel("affine"), {bystander, bystander, 0U, 0});
    recording.finalize();
    perform(affine(bystander, bystander, 2, 0));
    recording.run(queue);
    EXPECT_EQ(first.read(), row(14)) << options;
    EXPECT_EQ(second.read(), row(205)) << options;
    EXPECT_EQ(bystander.read(), row(6)) << options;
  }
}

// Rule U23
TEST_P(CommandBufferOwnership, EachCommandKeepsItsOwnLocalSizes) {
  const LocalCounts counts[] = {{300, 40, 9}, {1, 1, 1}, {7, 100, 2}};
  const Memory* outs[] = {&usm(Words(4)), &usm(Words(4)), &usm(Words(4))};
  Recording recording(site);
  for (size_t i = 0; i < 3; ++i)
    recording.add(launch(kernel("locals"), one_group, counts[i].arguments(*outs[i])));
  recording.finalize();
  recording.run(queue);
  for (size_t i = 0; i < 3; ++i)
    EXPECT_EQ(outs[i]->read(), counts[i].intact());
}

// Rule R11
TEST_P(CommandBufferOwnership, NeitherAnUpdateNorASubmissionReachesTheKernel) {
  const Memory& recorded = usm();
  const Memory& direct = usm(row(1));
  Recording recording(site, updatable);
  const Node node = recording.add(push_digit(usm(), 1));
  set_arguments(kernel("affine"), {direct, direct, 10, 7});
  recording.finalize();
  recording.update({{node, {{0, recorded}, {3, 9}}}});
  recording.run(queue);
  perform(launch(kernel("affine"), {{width}}));
  EXPECT_EQ(recorded.read(), row(9));
  EXPECT_EQ(direct.read(), row(17));
}

// Rule U45
TEST_P(CommandBufferOwnership, CommandsThatShareAKernelAreUpdatedApart) {
  const Memory* outs[] = {&usm(), &usm(), &usm(), &usm()};
  const Memory& moved = usm();
  Recording recording(site, updatable);
  std::vector<Node> nodes;
  for (uint32_t i = 0; i < 4; ++i)
    nodes.push_back(recording.add(affine(*outs[i], usm(row(i + 1)), 10 * (i + 1), i + 1)));
  recording.finalize();
  recording.update({{nodes[0], {{0, moved}}},
                    {nodes[1], {{1, usm(row(5))}}},
                    {nodes[2], {{2, 100}}},
                    {nodes[3], {{3, 9}}}});
  recording.run(queue);
  EXPECT_EQ(outs[0]->read(), row(0));
  EXPECT_EQ(moved.read(), row(11));
  EXPECT_EQ(outs[1]->read(), row(102));
  EXPECT_EQ(outs[2]->read(), row(303));
  EXPECT_EQ(outs[3]->read(), row(169));
}

// Rule R11
TEST_P(CommandBufferOwnership, TheCallersArraysAreCopiedAtOnce) {
  const Memory& out = usm(blank_probe());
  const Memory& filled = buffer();
  Recording recording(site, updatable);
  // These helpers overwrite and free every array as soon as the call returns.
  const Node fill = recording.add(buffer_fill(filled.buffer(), 0, bytes_of({5, 6}), row_size));
  const Node node = recording.add(launch(kernel("probe"), {{64}, {8}, {5}}, {usm(blank_probe())}),
                                  {.after = {fill}});
  recording.finalize();
  recording.update({{.node = node, .arguments = {{0, out}}, .global = {32}, .local = {8}}});
  recording.run(queue);
  expect_probed(out, {{32}, {8}, {5}});
  EXPECT_EQ(filled.read(), (Words{5, 6, 5, 6, 5, 6, 5, 6}));
}

// Rule U44
TEST_P(CommandBufferOwnership, HostMemoryIsReadAndWrittenAtEachExecution) {
  Words in = row(0);
  Words results[] = {row(0), row(0), row(0)};
  auto* linear = buffer().buffer();
  auto* rectangular = buffer().buffer();
  auto* pointer = usm().at();
  const Rect rect{.region = {row_size / 2, 2, 1}};
  Recording recording(site, in_order);
  recording.add(buffer_write(linear, 0, in.data(), row_size));
  recording.add(buffer_read(results[0].data(), linear, 0, row_size));
  recording.add(buffer_write_rect(rectangular, in.data(), rect));
  recording.add(buffer_read_rect(results[1].data(), rectangular, rect));
  recording.add(usm_copy(pointer, in.data(), row_size));
  recording.add(usm_copy(results[2].data(), pointer, row_size));
  recording.finalize();
  for (uint32_t value = 1; value <= 3; ++value) {
    std::fill(in.begin(), in.end(), value);
    recording.run(queue);
    for (const Words& result : results)
      EXPECT_EQ(result, row(value));
  }
}

// Rule R7
TEST_P(CommandBufferOwnership, KernelsAlternativesAndBuffersOutliveTheirRelease) {
  const Memory& out = usm();
  Recording recording(site, updatable_in_order);
  Node node;
  ur_kernel_handle_t alternative = nullptr;
  {
    const Kernel first = site.make_kernel("affine");
    const Kernel second = site.make_kernel("scramble");
    const Memory source(site, Storage::buffer, row(3));
    const Memory staged(site, Storage::buffer, row(0));
    recording.add(buffer_copy(staged.buffer(), 0, source.buffer(), 0, row_size));
    node = recording.add(launch(first, {{width}}, {out, staged, 2, 3}, {second}));
    alternative = second;
  }
  recording.finalize();
  recording.run(queue);
  EXPECT_EQ(out.read(), row(9));

  recording.update({{node, {{1, Memory(site, Storage::buffer, row(5))}}}});
  recording.update({{.node = node, .kernel = alternative}});
  recording.run(queue);
  EXPECT_EQ(out.read(), row(10 ^ 3));
}

// Rule R7
TEST_P(CommandBufferOwnership, ABufferReplacedInFlightLivesUntilItsSubmissionEnds) {
  const Memory& out = usm();
  const Memory& next = buffer(row(2));
  auto old = std::make_unique<Memory>(site, Storage::buffer, row(1));
  Recording recording(site, updatable);
  const Node node = recording.add(launch(kernel("combine"), {{width}}, {out, out, *old}));
  recording.finalize();
  old.reset();
  Gate gate(site);
  gate.hold(queue);
  recording.submit(queue);
  gate.open_soon();
  recording.set(node, 2, next);
  recording.run(queue);
  EXPECT_EQ(out.read(), row(1002));
}

// Rule R7
TEST_P(CommandBufferOwnership, ReleaseNeedsNoFinalizeOrSubmission) {
  const std::vector<Step> steps = every_step();
  for (const bool finalize : {false, true}) {
    Recording recording(site, updatable);
    Event signal;
    for (const Step& step : steps)
      recording.add(step.command, {.event = signal.out()});
    if (finalize)
      recording.finalize();
    recording.release();
    EXPECT_EQ(status_of(signal), UR_EVENT_STATUS_QUEUED);
  }
}

// Rule R7
TEST_P(CommandBufferOwnership, ReleaseInFlightNeitherWaitsNorCancels) {
  for (const Options options : every_kind_of_buffer) {
    const Memory& out = usm();
    Kernel own = site.make_kernel("affine");
    Queue passing = site.make_queue();
    Recording recording(site, options);
    recording.add(launch(own, {{width}}, {out, out, 10, 1}));
    recording.finalize();
    Gate gate(site);
    gate.hold(passing);
    recording.submit(passing);
    const Event last = recording.start(passing);
    recording.release();
    own.reset();
    passing.reset();
    EXPECT_TRUE(stays_pending(last));
    gate.open();
    wait_for(last);
    EXPECT_EQ(out.read(), row(11)) << options;
  }
}

// Rule R7
TEST_P(CommandBufferOwnership, WorkCompletesWhateverIsReleasedFirst) {
  const Bytes binary = binary_of(site.program());
  // Each of the six objects goes first once, and the rest follow in one direction or the other.
  for (size_t order = 0; order < 6; ++order) {
    Words result = row(0);
    auto own = std::make_unique<Site>(std::vector{device});
    Program program = own->make_program(binary);
    check(urProgramBuild(own->context(), program, nullptr));
    Kernel affine = kernel_of(program, "affine");
    Queue passing = own->make_queue();
    auto array = std::make_unique<Memory>(*own, Storage::buffer, row(4));
    Recording recording(*own, in_order);
    recording.add(launch(affine, {{width}}, {*array, *array, 10, 2}));
    recording.add(buffer_read(result.data(), array->buffer(), 0, row_size));
    recording.finalize();

    Gate gate(*own);
    gate.open_soon();
    const Event done = recording.start(passing, {gate});
    const std::function<void()> releases[] = {
        [&] { own.reset(); },   [&] { program.reset(); }, [&] { affine.reset(); },
        [&] { array.reset(); }, [&] { passing.reset(); }, [&] { recording.release(); }};
    for (size_t i = 0; i < 6; ++i)
      releases[(order + (order % 2 == 0 ? i : 6 - i)) % 6]();
    wait_for(done);
    EXPECT_EQ(result, row(42)) << "order " << order;
  }
}

// Rule R7
TEST_P(CommandBufferOwnership, WorkCompletesThoughItsWholeContextIsDestroyed) {
  const Bytes binary = binary_of(site.program());
  static std::atomic<uint32_t> destroyed;
  destroyed = 0;
  // They outlive the test, in case it fails while work is still writing them.
  static Words results[2] = {row(0), row(0)};
  for (const bool recorded : {true, false}) {
    Words& result = results[recorded] = row(0);
    {
      const Site own({device});
      check(urContextSetExtendedDeleter(
          own.context(), [](void*) { ++destroyed; }, nullptr));
      const Program program = own.make_program(binary);
      check(urProgramBuild(own.context(), program, nullptr));
      const Kernel slow = kernel_of(program, "slow_affine");
      const Queue passing = own.make_queue();
      const Memory array(own, Storage::buffer, row(2));
      Recording recording(own, in_order);
      const auto add = [&](const Command& command) {
        recorded ? (void)recording.add(command) : check(command.enqueue(passing));
      };
      for (int step = 0; step < 40; ++step)
        add(launch(slow, {{width}}, {array, array, 1, 1, 2000}));
      add(buffer_read(result.data(), array.buffer(), 0, row_size));
      recording.finalize();
      recording.submit(passing);
    }
    // No event, queue or gate is left to keep the context alive.
    EXPECT_TRUE(eventually([&] { return destroyed == 2U - recorded; }));
    ASSERT_TRUE(eventually([&] { return std::atomic_ref(result.back()) == 42; })) << recorded;
  }
}

ON_EACH_DEVICE(CommandBufferOwnership);

} // namespace
} // namespace conformance
