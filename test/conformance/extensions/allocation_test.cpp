// Memory that a command buffer allocates and frees.
#include "extensions/helpers.hpp"

namespace conformance {
namespace {

using CommandBufferAllocation = DeviceTest;
constexpr size_t mebibyte = 1 << 20;

// Rule X3
TEST_P(CommandBufferAllocation, CarriesValuesBetweenCommandsOnEveryRun) {
  ASSERT_NE(info<urx_provider_t>(urxDeviceGetInfo, device, URX_DEVICE_INFO_MEMORY_COMMANDS),
            URX_PROVIDER_NONE);
  for (const Options options : every_kind_of_buffer) {
    SCOPED_TRACE(options);
    const Memory& out = usm();
    Recording recording(site, options);
    uint8_t* temporary = nullptr;
    const Node made = recording.add(allocation(temporary, row_size));
    EXPECT_EQ(reinterpret_cast<uintptr_t>(temporary) % 256, 0);
    const Node written = recording.add(slow_affine(temporary, out, 1, 3), {.after = {made}});
    const Node read = recording.add(usm_copy(out.at(), temporary, row_size), {.after = {written}});
    recording.add(free_of(temporary), {.after = {read}});
    recording.finalize();
    for (int run = 0; run < 5; ++run)
      recording.submit(queue);
    finish();
    EXPECT_EQ(out.read(), row(15));
  }
}

// Rule X3
TEST_P(CommandBufferAllocation, AHundredTemporariesInAChainHoldTheMemoryOfTwo) {
  constexpr size_t size = 64 * mebibyte, last_row = size - row_size;
  for (const Options options : {Options{}, in_order}) {
    const Memory& out = usm();
    Recording recording(site, options);
    uint8_t* previous = nullptr;
    Node last = recording.add(push_digit(out, 0));
    for (int step = 0; step < 100; ++step) {
      uint8_t* next = nullptr;
      last = recording.add(allocation(next, size), {.after = {last}});
      last = recording.add(affine(next + last_row, previous ? previous + last_row : out.at(), 1, 1),
                           {.after = {last}});
      if (previous)
        last = recording.add(free_of(previous), {.after = {last}});
      previous = next;
    }
    last = recording.add(affine(out, previous + last_row, 1, 0), {.after = {last}});
    recording.add(free_of(previous), {.after = {last}});
    recording.finalize();
    recording.run(queue);
    EXPECT_EQ(out.read(), row(100));
    const urx_memory_usage_t usage = usage_of(recording);
    EXPECT_EQ(usage.inUse, 0);
    EXPECT_EQ(usage.peak, 2 * size);
    EXPECT_EQ(usage.reserved, 2 * size);
  }
}

// Rule X3
TEST_P(CommandBufferAllocation, IsSharedOnlyWithWhatFollowsItsFree) {
  Recording recording(site);
  uint8_t *first = nullptr, *beside = nullptr, *later = nullptr;
  const Node made = recording.add(allocation(first, mebibyte));
  const Node freed = recording.add(free_of(first), {.after = {made}});
  recording.add(allocation(beside, mebibyte), {.after = {made}});
  const Node between = recording.add(push_digit(usm(), 1), {.after = {freed}});
  recording.add(allocation(later, mebibyte), {.after = {between}});
  EXPECT_NE(beside, first);
  EXPECT_EQ(later, first);
  EXPECT_EQ(usage_of(recording).inUse, 2 * mebibyte);
}

// Rule X3
TEST_P(CommandBufferAllocation, JoinsAndSplitsFreedMemory) {
  Recording recording(site, in_order);
  uint8_t *whole = nullptr, *left = nullptr, *right = nullptr;
  for (int round = 0; round < 300; ++round) {
    recording.add(allocation(whole, 4 * mebibyte));
    recording.add(free_of(whole));
    recording.add(allocation(left, mebibyte + round));
    recording.add(allocation(right, 2 * mebibyte));
    EXPECT_GE(right, left + mebibyte + round);
    recording.add(free_of(left));
    recording.add(free_of(right));
  }
  EXPECT_EQ(usage_of(recording).reserved, 4 * mebibyte);
}

// Rule X3
TEST_P(CommandBufferAllocation, EverLargerOnesWasteOnlyAConstantFactor) {
  Recording recording(site, in_order);
  for (size_t size = mebibyte; size <= 32 * mebibyte; size += mebibyte) {
    uint8_t* address = nullptr;
    recording.add(allocation(address, size));
    recording.add(free_of(address));
  }
  EXPECT_LE(usage_of(recording).reserved, 64 * mebibyte);
}

// Rule X3
TEST_P(CommandBufferAllocation, AUseOutsideItsLifetimeIsRefusedAtFinalize) {
  const Memory& out = usm();
  const auto finalize_with = [&](const std::function<void(Recording&, uint8_t*, Node)>& rest) {
    Recording recording(site);
    uint8_t* address = nullptr;
    const Node made = recording.add(allocation(address, 2 * row_size));
    rest(recording, address, made);
    return urCommandBufferFinalizeExp(recording);
  };
  EXPECT_REFUSED(finalize_with([&](Recording& recording, uint8_t* address, Node) {
                   recording.add(affine(out, address + row_size, 1, 0));
                 }),
                 INVALID_MEM_OBJECT, "command 1", "affine", "not ordered after");
  EXPECT_REFUSED(finalize_with([&](Recording& recording, uint8_t* address, Node made) {
                   recording.add(usm_fill(address, {1}, row_size), {.after = {made}});
                   recording.add(free_of(address), {.after = {made}});
                 }),
                 INVALID_MEM_OBJECT, "command 1", "before its free");
  EXPECT_REFUSED(finalize_with([&](Recording& recording, uint8_t* address, Node made) {
                   const Node freed = recording.add(free_of(address), {.after = {made}});
                   recording.add(usm_copy(out.at(), address, row_size), {.after = {freed}});
                 }),
                 INVALID_MEM_OBJECT, "command 2", "before its free");
  EXPECT_REFUSED(finalize_with([&](Recording& recording, uint8_t* address, Node) {
                   recording.add(free_of(address));
                 }),
                 INVALID_MEM_OBJECT, "not ordered after");
  EXPECT_REFUSED(finalize_with([&](Recording& recording, uint8_t* address, Node made) {
                   recording.add(usm_fill(address + row_size, {1}, 33), {.after = {made}});
                 }),
                 INVALID_MEM_OBJECT, "33 bytes", "64");
}

// Rule X3
TEST_P(CommandBufferAllocation, AnUpdateIsCheckedAsFinalizeWouldCheckIt) {
  const Memory& out = usm();
  Recording inner(site, in_order), recording(site, updatable);
  uint8_t *childs = nullptr, *own = nullptr, *neighbour = nullptr, *late = nullptr;
  inner.add(allocation(childs, row_size));
  inner.add(free_of(childs));
  inner.finalize();
  const Node stray = recording.add(push_digit(usm(), 1));
  Node last = recording.add(child(inner));
  last = recording.add(allocation(own, 2 * row_size), {.after = {last}});
  last = recording.add(allocation(neighbour, row_size), {.after = {last}});
  const Node fill = recording.add(usm_fill(own, bytes_of({7}), row_size), {.after = {last}});
  const Node copy = recording.add(usm_copy(out.at(), own, row_size), {.after = {fill}});
  const Node loose = recording.add(push_digit(usm(), 1), {.after = {last}});
  const Node beside = recording.add(push_digit(usm(), 1));
  last = recording.add(allocation(late, row_size), {.after = {copy}});
  last = recording.add(free_of(own), {.after = {last}});
  const Node after = recording.add(push_digit(usm(), 1), {.after = {last}});
  recording.finalize();

  const auto copy_from = [&](uint8_t* source) {
    const urx_copy_update_t update{.hCommand = copy.handle, .source = {.pMemory = source}};
    return urxCommandBufferUpdateCopies(recording, 1, &update);
  };
  const auto fill_bytes = [&](size_t size) {
    const urx_fill_update_t update{.hCommand = fill.handle, .size = size};
    return urxCommandBufferUpdateFills(recording, 1, &update);
  };
  const auto point = [&](Node launch) { return recording.try_update({{launch, {{1, own}}}}); };
  const urx_rebinding_t to_childs{out.at(), childs};
  EXPECT_REFUSED(copy_from(childs), INVALID_MEM_OBJECT, "before its free");
  EXPECT_REFUSED(copy_from(late), INVALID_MEM_OBJECT, "not ordered after");
  EXPECT_REFUSED(fill_bytes(512), INVALID_MEM_OBJECT, "512 bytes", "64");
  EXPECT_REFUSED(point(stray), INVALID_MEM_OBJECT, "command 0", "not ordered after");
  EXPECT_REFUSED(point(beside), INVALID_MEM_OBJECT, "not ordered after");
  EXPECT_REFUSED(point(loose), INVALID_MEM_OBJECT, "before its free");
  EXPECT_REFUSED(point(after), INVALID_MEM_OBJECT, "before its free");
  EXPECT_REFUSED(urxCommandBufferRebind(recording, 1, &to_childs, nullptr), INVALID_MEM_OBJECT,
                 "before its free");
  recording.run(queue);
  EXPECT_EQ(out.read(), row(7));

  out.write(row(0));
  check(fill_bytes(2 * row_size));
  check(copy_from(own + row_size));
  recording.run(queue);
  EXPECT_EQ(out.read(), row(7));
}

// Rule X3
TEST_P(CommandBufferAllocation, OnlyItsOwnBufferFreesItAndOnlyOnce) {
  Recording recording(site, in_order), other(site);
  uint8_t* address = nullptr;
  EXPECT_REFUSED(allocation(address, 0).append(recording), INVALID_USM_SIZE);
  EXPECT_REFUSED(allocation(address, SIZE_MAX).append(recording), INVALID_USM_SIZE, "at most");
  recording.add(allocation(address, row_size));
  EXPECT_REFUSED(urUSMFree(context, address), INVALID_MEM_OBJECT, "command buffer");
  EXPECT_REFUSED(free_of(address).append(other), INVALID_MEM_OBJECT);
  EXPECT_REFUSED(free_of(address + 4).append(recording), INVALID_MEM_OBJECT);
  recording.add(free_of(address));
  EXPECT_REFUSED(free_of(address).append(recording), INVALID_MEM_OBJECT);
  EXPECT_EQ(commands_of(recording).size(), 2);
}

// Rule X3
TEST_P(CommandBufferAllocation, OutlivesABufferThatIsReleasedInFlight) {
  const Memory& out = usm();
  Recording recording(site, in_order);
  uint8_t* address = nullptr;
  recording.add(allocation(address, 4 * mebibyte));
  recording.add(usm_fill(address, bytes_of({6}), 4 * mebibyte));
  recording.add(affine(out, address, 7, 0));
  recording.finalize();
  Gate gate(site);
  gate.hold(queue);
  recording.submit(queue);
  recording.release();
  gate.open();
  finish();
  EXPECT_EQ(out.read(), row(42));
}

// Rule X3
TEST_P(CommandBufferAllocation, GoesBackToTheDriverWithItsBuffer) {
  Recording recording(site, in_order);
  uint8_t* address = nullptr;
  recording.add(allocation(address, 4 * mebibyte));
  const auto type = [&] {
    return info<ur_usm_type_t>(urUSMGetMemAllocInfo, context, address, UR_USM_ALLOC_INFO_TYPE);
  };
  EXPECT_EQ(type(), UR_USM_TYPE_DEVICE);
  recording.release();
  EXPECT_EQ(type(), UR_USM_TYPE_UNKNOWN);
}

ON_EACH_DEVICE(CommandBufferAllocation);

} // namespace
} // namespace conformance
