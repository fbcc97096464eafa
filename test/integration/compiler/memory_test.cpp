// Fills, copies, buffers, and memory that may have two names.
#include "joins.hpp"

#include <set>

namespace conformance {
namespace {

class Transfers : public JoinTest {
protected:
  Buffer part_of(const Memory& whole, size_t origin, size_t size) {
    const ur_buffer_region_t region{UR_STRUCTURE_TYPE_BUFFER_REGION, nullptr, origin, size};
    Buffer part;
    check(urMemBufferPartition(whole.buffer(), UR_MEM_FLAG_READ_WRITE, UR_BUFFER_CREATE_TYPE_REGION,
                               &region, part.out()));
    return part;
  }

  /// Command buffers have this only through capture.
  Command fill_rows(void* to, size_t pitch, size_t bytes, size_t rows) {
    const auto enqueue = [=](ur_queue_handle_t target, const RawLinks&) {
      const uint32_t pattern = 9;
      return urEnqueueUSMFill2D(target, to, pitch, 4, &pattern, bytes, rows, 0, nullptr, nullptr);
    };
    return {enqueue, [=, this](ur_exp_command_buffer_handle_t target, const RawLinks& links) {
              check(urxQueueBeginCapture(queue, target));
              check(enqueue(queue, links));
              return urxQueueEndCapture(queue);
            }};
  }
};

TEST_P(Transfers, FillsAndCopiesFuseWithLaunches) {
  const Memory &a = words(), &b = words(), &c = words();
  add(usm_fill(a.at(), {1, 2}, 4 * few));
  add("mix_in", {{few}}, {b, a, 1});
  add(usm_copy(c.at(), b.at(), 4 * few));
  expect_optimized("0-2 fused");
}

TEST_P(Transfers, FillsAndCopiesOfBuffersKeepTheirOffsets) {
  const Memory &a = words(2 * few, Storage::buffer), &b = words(2 * few, Storage::buffer);
  add(buffer_fill(a.buffer(), 4 * few, bytes_of({3}), 4 * few));
  add("scale", {{few}}, {b, a, 1});
  add(buffer_copy(b.buffer(), 4 * few, a.buffer(), 4 * few, 4 * few));
  expect_optimized("0-2 fused");
}

TEST_P(Transfers, TransfersAloneAreLeftToTheDriver) {
  const Memory &a = words(), &b = words();
  add(usm_fill(a.at(), {1}, 4 * few));
  add(usm_copy(b.at(), a.at(), 4 * few));
  expect_optimized("", "joined only to a launch");
}

TEST_P(Transfers, OnlyRectanglesWithoutGapsFuse) {
  const Memory &a = words(2 * few, Storage::buffer), &b = words(2 * few, Storage::buffer);
  const RectSide dense{{}, 64, 256}, rows_apart{{}, 128, 512}, slices_apart{{}, 64, 512};
  const auto try_copy = [&](const Rect& rect, const char* expected, const char* reason) {
    start_over();
    add("scale", {{rect.region.depth * 64}}, {a, a, 1});
    add(buffer_copy_rect(b.buffer(), a.buffer(), rect));
    expect_optimized(expected, reason);
  };
  try_copy({dense, dense, {64, 4, 4}}, "0-1 fused", "");
  try_copy({rows_apart, dense, {64, 4, 1}}, "", "copies rows that have gaps between them");
  try_copy({dense, slices_apart, {64, 4, 4}}, "", "copies rows that have gaps between them");
}

TEST_P(Transfers, OnlyFillsOfRowsWithoutGapsFuse) {
  const Memory &a = words(2 * few), &b = words();
  for (const size_t pitch : {64, 128}) {
    start_over();
    add(fill_rows(a.at(), pitch, 64, few / 16));
    add("scale", {{few}}, {b, a, 1});
    expect_optimized(pitch == 64 ? "0-1 fused" : "", pitch == 64 ? "" : "has several rows");
  }
}

TEST_P(Transfers, ALongPatternIsLeftToTheDriver) {
  const Memory &a = words(), &b = words();
  add(usm_fill(a.at(), bytes_of(noise(8)), 4 * few));
  add("scale", {{few}}, {b, a, 1});
  expect_optimized("", "a pattern whose size is no power of two up to 16");
}

TEST_P(Transfers, ACopyFromPageableMemoryIsLeftToTheDriver) {
  const Memory &a = words(), &b = words();
  const Words source = noise(few);
  add(usm_copy(a.at(), source.data(), 4 * few));
  add("scale", {{few}}, {b, a, 2});
  expect_optimized("", "not in one of the context's own allocations");
}

TEST_P(Transfers, AFillIsNoKernelsWriteToAReadOnlyBuffer) {
  Buffer input;
  check(urMemBufferCreate(context, UR_MEM_FLAG_READ_ONLY, 4 * few, nullptr, input.out()));
  add(buffer_fill(input, 0, bytes_of({3}), 4 * few));
  add("scale", {{few}}, {words(), input.get(), 1});
  expect_optimized("", "its flags forbid to a kernel");
}

TEST_P(Transfers, ACopyIsNoKernelsReadOfAWriteOnlyBuffer) {
  const Memory& to = words(few, Storage::buffer);
  Buffer output;
  check(urMemBufferCreate(context, UR_MEM_FLAG_WRITE_ONLY, 4 * few, nullptr, output.out()));
  add("scale", {{few}}, {output.get(), words(), 1});
  add(buffer_copy(to.buffer(), 0, output, 0, 4 * few));
  expect_optimized("", "its flags forbid to a kernel");
}

TEST_P(Transfers, AFillTakesNoWidthFromANeighbourThatItCannotHave) {
  const Memory &a = words(3 * few), &b = words(3 * few);
  add(usm_fill(a.at(), bytes_of({1}), 12 * few));
  add("thirds", {{few}}, {b, a});
  expect_optimized("0-1 chained");
  start_over();
  add(usm_fill(a.at(), bytes_of({1}), 4 * few));
  add("first_row", {{1, few}}, {b, a});
  expect_optimized("0-1 chained");
}

TEST_P(Transfers, AFillFollowsItsPattern) {
  const Memory &a = words(), &b = words();
  add(usm_fill(a.at(), bytes_of({1}), 4 * few));
  add("scale", {{few}}, {b, a, 1});
  expect_optimized("0-1 fused");
  const uint32_t pattern = 8;
  const urx_fill_update_t update{node(0).handle, {.pMemory = a.at()}, 4 * few, &pattern, 4};
  check(urxCommandBufferUpdateFills(*recording, 1, &update));
  note_update(0, usm_fill(a.at(), bytes_of({pattern}), 4 * few));
  expect_joins("0-1 fused");
}

TEST_P(Transfers, ACopyThatMovesOrGrowsByAByteLeavesItsJoin) {
  const Memory &a = words(few + 1), &b = words(few + 1);
  for (const size_t moved : {0, 1}) {
    start_over();
    add("scale", {{few}}, {a, a, 1});
    add(usm_copy(b.at(), a.at(), 4 * few));
    expect_optimized("0-1 fused");
    const size_t size = 4 * few + 1 - moved;
    const urx_copy_update_t update{
        node(1).handle, {.pMemory = b.at(moved)}, {.pMemory = a.at()}, size};
    check(urxCommandBufferUpdateCopies(*recording, 1, &update));
    note_update(1, usm_copy(b.at(moved), a.at(), size));
    expect_joins("");
  }
}

TEST_P(Transfers, SubBuffersFuseWhereTheyLineUp) {
  const Memory &whole = words(2 * few, Storage::buffer), &a = words(), &b = words();
  const Buffer one = part_of(whole, 4 * few, 4 * few), same = part_of(whole, 4 * few, 4 * few);
  add("scale", {{few}}, {one.get(), a, 1});
  add("scale", {{few}}, {b, same.get(), 1});
  expect_optimized("0-1 fused");
}

TEST_P(Transfers, ASubBufferOverlapsItsParent) {
  const Memory &whole = words(many + few, Storage::buffer), &a = words(many), &b = words(many);
  const Buffer part = part_of(whole, 4 * few, 4 * many);
  add("scale", {{many}}, {whole, a, 1});
  add("scale", {{many}}, {b, part.get(), 1});
  expect_optimized("", shares);
}

TEST_P(Transfers, ABufferFromANativeHandleMayBeAnother) {
  const Memory &own = words(many + 1, Storage::buffer), &a = words(many), &b = words(many);
  ur_native_handle_t native = 0;
  check(urMemGetNativeHandle(own.buffer(), device, &native));
  Buffer twin;
  check(urMemBufferCreateWithNativeHandle(native, context, nullptr, twin.out()));
  add("scale", {{many}}, {own, a, 1});
  add("shifted", {{many}}, {b, twin.get(), wide(1)});
  expect_optimized("", "made from a native handle");
}

/// Two pages of memory, and addresses to map them at.
class VirtualMemory : public JoinTest {
protected:
  void SetUp() override {
    require(UR_DEVICE_INFO_VIRTUAL_MEMORY_SUPPORT);
    page = info<size_t>(urVirtualMemGranularityGetInfo, context, device, 1,
                        UR_VIRTUAL_MEM_GRANULARITY_INFO_MINIMUM);
    check(urVirtualMemReserve(context, nullptr, far + page, &range_));
    for (PhysicalMemory& each : physical_)
      check(urPhysicalMemCreate(context, device, page, nullptr, each.out()));
  }
  void TearDown() override {
    while (!mapped_.empty())
      unmap(*mapped_.begin());
    if (range_ != nullptr)
      check(urVirtualMemFree(context, range_, far + page));
  }

  uint8_t* map(size_t place, size_t memory) {
    uint8_t* start = static_cast<uint8_t*>(range_) + place * page;
    check(urVirtualMemMap(context, start, page, physical_[memory], 0,
                          UR_VIRTUAL_MEM_ACCESS_FLAG_READ_WRITE));
    mapped_.insert(start);
    return start;
  }
  void unmap(uint8_t* start) {
    mapped_.erase(start);
    check(urVirtualMemUnmap(context, start, page));
  }

  static constexpr size_t far = size_t{1} << 32;
  size_t page = 0;
  const Memory &a = words(), &b = words();

private:
  void* range_ = nullptr;
  PhysicalMemory physical_[2];
  std::set<uint8_t*> mapped_;
};

TEST_P(VirtualMemory, KernelsFuseAcrossNeighbouringMappings) {
  map(0, 0);
  uint8_t *second = map(1, 1), *across = second - 2 * few;
  watch(across, few);
  add("scale", {{few}}, {across, a, 1});
  add("scale", {{few}}, {b, across, 1});
  expect_optimized("0-1 fused");
  unmap(second);
  EXPECT_EQ(joins(), "");
}

TEST_P(VirtualMemory, KernelsDoNotFuseOnMemoryWithTwoAddresses) {
  uint8_t *first = map(0, 0), *second = map(2, 0);
  watch(first, few + 1);
  add("scale", {{few}}, {first, a, 1});
  add("scale", {{few}}, {b, second + 4, 1});
  expect_optimized("0-1 chained");
}

TEST_P(VirtualMemory, ASecondAddressUndoesAFusion) {
  uint8_t *first = map(0, 0), *second = map(2, 1);
  watch(first, few + 1);
  add("scale", {{few}}, {first, a, 1});
  add("scale", {{few}}, {b, second + 4, 1});
  expect_optimized("0-1 fused");
  unmap(second);
  map(2, 0);
  expect_joins("");
}

TEST_P(VirtualMemory, AJoinFollowsAPointerThatChangesOnlyInItsUpperHalf) {
  uint8_t *first = map(0, 0), *second = map(far / page, 1);
  watch(first, few);
  watch(second, few);
  add("in_struct", {{few}}, {Argument::of(Captures{1, first, a.at()})});
  add("scale", {{few}}, {b, a, 1});
  expect_optimized("0-1 fused");
  set(0, 0, Argument::of(Captures{1, second, a.at()}));
  expect_joins("0-1 fused");
}

TEST_P(VirtualMemory, AnIndexMayStepOverAGap) {
  uint8_t *first = map(0, 0), *second = map(2, 1);
  watch(second, few);
  add("scale", {{few}}, {second, a, 1});
  add("gather", {{few}}, {b, first, holding(Words(few, 2 * page / 4 + few - 1))});
  expect_optimized("0-1 chained");
}

TEST_P(VirtualMemory, KernelsDoNotFuseOnMemoryThatTheApplicationHasRegistered) {
  require(UR_DEVICE_INFO_USM_HOST_ALLOC_REGISTER_SUPPORT_EXP);
  struct alignas(4096) Page {
    uint8_t bytes[4096];
  };
  const auto own = std::make_unique<Page>();
  check(urUSMHostAllocRegisterExp(context, own->bytes, sizeof(Page), nullptr));
  watch(own->bytes, few);
  add("scale", {{few}}, {own->bytes, a, 1});
  add("scale", {{few}}, {b, own->bytes, 1});
  expect_optimized("0-1 chained");
  check(urUSMHostAllocUnregisterExp(context, own->bytes));
}

ON_EACH_DEVICE(Transfers);
ON_EACH_DEVICE(VirtualMemory);

} // namespace
} // namespace conformance
