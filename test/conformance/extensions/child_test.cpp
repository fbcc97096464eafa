// Command buffers within command buffers.
#include "extensions/helpers.hpp"

namespace conformance {
namespace {

using CommandBufferChild = DeviceTest;

// Rule X6
TEST_P(CommandBufferChild, RunsWholeBetweenItsNeighboursEachTimeItIsAppended) {
  for (const Options options : every_kind_of_buffer) {
    SCOPED_TRACE(options);
    const Memory &top = usm(), &left = usm(), &right = buffer();
    Recording branches(site), empty(site), recording(site, options);
    branches.add(slow_affine(left, top, 1, 1));
    branches.add(affine(right, top, 1, 2));
    branches.finalize();
    empty.finalize();
    Node last = recording.add(slow_affine(top, top, 0, 1));
    for (int round = 0; round < 2; ++round) {
      last = recording.add(child(branches), {.after = {last}});
      last = recording.add(child(empty), {.after = {last}});
      last = recording.add(launch(kernel("combine"), {{width}}, {top, left, right}),
                           {.after = {last}});
    }
    branches.release();
    recording.finalize();
    recording.run(queue);
    EXPECT_EQ(top.read(), row(2004 * 1000 + 2005));
  }
}

// Rule X6
TEST_P(CommandBufferChild, IsACopyThatIsUpdatedApart) {
  const Memory& out = usm();
  Recording inner(site, updatable), middle(site), outer(site, updatable);
  const Node push =
      inner.add(launch(kernel("scramble"), {{width}}, {out, out, 10, 1}, {kernel("affine")}));
  inner.finalize();
  inner.update({{push, {{3, 2}}, kernel("affine")}});
  const Node in_middle = middle.add(child(inner));
  middle.finalize();
  const Node in_outer = outer.add(child(middle));
  outer.finalize();
  const Node copy = copy_in(copy_in(in_outer, in_middle), push);

  inner.set(push, 3, 3);
  outer.run(queue);
  outer.set(copy, 3, 4);
  outer.run(queue);
  inner.run(queue);
  middle.run(queue);
  EXPECT_EQ(out.read(), row(2432));
  outer.update({{copy, {{2, 1}, {3, 2432}}, kernel("scramble")}});
  outer.run(queue);
  EXPECT_EQ(out.read(), row(0));
  EXPECT_REFUSED(inner.try_update({{copy, {{3, 5}}}}), INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP);
}

// Rule X6
TEST_P(CommandBufferChild, ThatIsFixedKeepsItsAlternativesForAnUpdatableParent) {
  const Memory& out = usm(row(3));
  Recording inner(site), outer(site, updatable);
  const Node step =
      inner.add(launch(kernel("affine"), {{width}}, {out, out, 2, 3}, {kernel("scramble")}));
  inner.finalize();
  const Node in_outer = outer.add(child(inner));
  outer.finalize();
  outer.update({{.node = copy_in(in_outer, step), .kernel = kernel("scramble")}});
  outer.run(queue);
  EXPECT_EQ(out.read(), row(6 ^ 3));
}

// Rule X6
TEST_P(CommandBufferChild, ItsAllocationsKeepTheirAddressesWhereverThoseWerePut) {
  const Memory &flag = usm({1}), &table = usm({0, 0});
  for (const std::string route : {"child", "body", "captured"})
    for (const bool released : {false, true}) {
      SCOPED_TRACE(route + (released ? ", released" : ""));
      const Memory& out = usm({0});
      Recording inner(site, in_order), outer(site);
      uint8_t* word = nullptr;
      inner.add(allocation(word, 4));
      const auto address = reinterpret_cast<uint64_t>(word);
      table.write({static_cast<uint32_t>(address), static_cast<uint32_t>(address >> 32)});
      inner.add(usm_fill(word, bytes_of({40}), 4));
      inner.add(launch(following_pointers(kernel("add_through")), {{1}}, {captures(2, word)}));
      inner.add(launch(following_pointers(kernel("read_indirectly")), {{1}}, {out, table}));
      inner.add(free_of(word));
      inner.finalize();
      if (route == "captured") {
        check(urxQueueBeginCapture(queue, outer));
        inner.submit(queue);
        check(urxQueueEndCapture(queue));
      } else {
        outer.add(route == "child" ? child(inner)
                                   : conditional(URX_CONDITION_IF_NONZERO, flag.at(), inner));
      }
      if (released)
        inner.release();
      outer.finalize();
      outer.run(queue);
      EXPECT_EQ(out.read(), Words{42});
    }
}

// Rule X6
TEST_P(CommandBufferChild, CopiesThatShareAnAllocationTakeTurns) {
  constexpr size_t size = 2 << 20;
  const Memory &left = usm(row(1)), &right = usm(row(2));
  Recording inner(site, updatable_in_order), beside(site), in_turn(site, in_order);
  uint8_t* temporary = nullptr;
  inner.add(allocation(temporary, size));
  inner.add(affine(temporary + row_size, left, 10, 0));
  inner.add(slow_affine(left, temporary + row_size, 1, 5));
  inner.finalize();
  beside.add(child(inner));
  rebind(inner, {{left.at(), right.at()}});
  beside.add(child(inner));
  for (int round = 0; round < 3; ++round)
    in_turn.add(child(inner));
  inner.release();
  EXPECT_EQ(usage_of(beside).reserved, size);
  EXPECT_EQ(usage_of(in_turn).reserved, size);
  beside.finalize();
  in_turn.finalize();
  beside.submit(queue);
  in_turn.run(queue);
  EXPECT_EQ(left.read(), row(15));
  EXPECT_EQ(right.read(), row(25555));
}

// Rule X6
TEST_P(CommandBufferChild, BuffersThatShareAnAllocationTakeTurns) {
  const Memory& out = usm();
  const Queue second = site.make_queue(), third = site.make_queue();
  Recording inner(site, in_order), outer(site);
  uint8_t* temporary = nullptr;
  inner.add(allocation(temporary, row_size));
  inner.add(affine(temporary, out, 10, 1));
  inner.add(affine(out, temporary, 1, 0));
  inner.finalize();
  outer.add(push_digit(out, 2), {.after = {outer.add(child(inner))}});
  outer.finalize();
  Gate gate(site);
  gate.hold(queue);
  inner.submit(queue);
  const Event parents = outer.start(second), childs = inner.start(third);
  inner.release();
  outer.release();
  EXPECT_TRUE(stays_pending(parents));
  EXPECT_TRUE(stays_pending(childs));
  gate.open();
  wait_for(childs);
  EXPECT_EQ(out.read(), row(1121));
}

// Rule X6
TEST_P(CommandBufferChild, WaitsSignalsAndIsTurnedOffAsAWhole) {
  const Memory& out = usm();
  Recording inner(site, in_order), recording(site, updatable);
  inner.add(push_digit(out, 1));
  inner.add(slow_affine(out, out, 10, 2));
  inner.finalize();
  Event signal;
  {
    Gate gate(site);
    const Node head = recording.add(child(inner), {.waits = {gate}, .event = signal.out()});
    recording.finalize();
    check(urCommandBufferUpdateSignalEventExp(head.handle, signal.out()));
    recording.submit(queue);
    EXPECT_TRUE(stays_pending(signal));
    gate.open();
    wait_for(signal);
    EXPECT_EQ(out.read(), row(12));
    check(set_enabled(recording, head.handle, false));
    recording.run(queue);
  }
  EXPECT_EQ(out.read(), row(12));
}

// Rule X6
TEST_P(CommandBufferChild, MustBeAnotherFinalizedBufferOfTheSameContext) {
  const Recording recording(site), open(site), foreign(foreign_site());
  foreign.finalize();
  EXPECT_REFUSED(child(open).append(recording), INVALID_OPERATION, "finalized");
  EXPECT_REFUSED(child(recording).append(recording), INVALID_COMMAND_BUFFER_EXP);
  EXPECT_REFUSED(child(foreign).append(recording), INVALID_COMMAND_BUFFER_EXP, "context");
  EXPECT_TRUE(commands_of(recording).empty());
}

ON_EACH_DEVICE(CommandBufferChild);

} // namespace
} // namespace conformance
