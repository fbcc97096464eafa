// Buffers, sub-buffers and mapping.
#include "support/fixture.hpp"

#include <algorithm>

namespace conformance {
namespace {

class BufferTest : public DeviceTest {
protected:
  ur_result_t create(ur_mem_flags_t flags, size_t size, void* host = nullptr) {
    const ur_buffer_properties_t properties{UR_STRUCTURE_TYPE_BUFFER_PROPERTIES, nullptr, host};
    return urMemBufferCreate(context, flags, size, &properties, made.out());
  }

  ur_result_t partition(ur_mem_handle_t whole, size_t origin, size_t size,
                        ur_mem_flags_t flags = UR_MEM_FLAG_READ_WRITE) {
    const ur_buffer_region_t region{UR_STRUCTURE_TYPE_BUFFER_REGION, nullptr, origin, size};
    return urMemBufferPartition(whole, flags, UR_BUFFER_CREATE_TYPE_REGION, &region, part.out());
  }

  uint32_t* map(ur_mem_handle_t handle, ur_map_flags_t flags, size_t offset, size_t size) {
    void* pointer = nullptr;
    check(urEnqueueMemBufferMap(queue, handle, true, flags, offset, size, 0, nullptr, nullptr,
                                &pointer));
    return static_cast<uint32_t*>(pointer);
  }

  void unmap(ur_mem_handle_t handle, void* pointer) {
    check(urEnqueueMemUnmap(queue, handle, pointer, 0, nullptr, nullptr));
    finish();
  }

  /// The first row of a buffer, as a kernel sees it.
  Words seen_by_kernel(ur_mem_handle_t handle) {
    const Memory& out = usm();
    perform(affine(out, handle, 1, 0));
    return out.read();
  }

  const size_t alignment =
      std::max<size_t>(device_info<uint32_t>(UR_DEVICE_INFO_MEM_BASE_ADDR_ALIGN) / 8, row_size);
  Words host = noise(width);
  Buffer made;
  Buffer part;
};

// Rule U9
TEST_P(BufferTest, ReportsItsSizeAndContext) {
  check(urMemBufferCreate(context, 0, 13, nullptr, made.out()));
  EXPECT_EQ(info<size_t>(urMemGetInfo, made, UR_MEM_INFO_SIZE), 13);
  EXPECT_EQ(info<ur_context_handle_t>(urMemGetInfo, made, UR_MEM_INFO_CONTEXT), context);
}

// Rule U9
TEST_P(BufferTest, CopiesHostMemoryAtCreation) {
  check(create(UR_MEM_FLAG_READ_ONLY | UR_MEM_FLAG_ALLOC_COPY_HOST_POINTER, row_size, host.data()));
  std::fill(host.begin(), host.end(), 0);
  EXPECT_EQ(seen_by_kernel(made), noise(width));
}

// Rule U10
TEST_P(BufferTest, OverHostMemoryIsMappedThere) {
  check(create(UR_MEM_FLAG_USE_HOST_POINTER, row_size, host.data()));
  EXPECT_EQ(seen_by_kernel(made), noise(width));
  perform(affine(made.get(), made.get(), 0, 5));
  uint32_t* mapped = map(made, UR_MAP_FLAG_READ, 8, 8);
  EXPECT_EQ(mapped, &host[2]);
  EXPECT_EQ(host[3], 5);
  unmap(made, mapped);
}

// Rule U10
TEST_P(BufferTest, InHostMemoryOfTheRuntimeIsUsableByKernels) {
  check(create(UR_MEM_FLAG_ALLOC_HOST_POINTER, row_size));
  uint32_t* mapped = map(made, UR_MAP_FLAG_WRITE_INVALIDATE_REGION, 0, row_size);
  std::copy(host.begin(), host.end(), mapped);
  unmap(made, mapped);
  EXPECT_EQ(seen_by_kernel(made), host);
}

// Rule U13
TEST_P(BufferTest, CreationRefusesBadSizesFlagsAndHostPointers) {
  const auto too_big = device_info<uint64_t>(UR_DEVICE_INFO_MAX_MEM_ALLOC_SIZE) + 1;
  EXPECT_REFUSED(create(0, 0), INVALID_BUFFER_SIZE, "0");
  EXPECT_REFUSED(create(0, too_big), INVALID_BUFFER_SIZE, std::to_string(too_big));
  EXPECT_REFUSED(create(UR_MEM_FLAG_USE_HOST_POINTER, 4), INVALID_HOST_PTR);
  EXPECT_REFUSED(
      urMemBufferCreate(context, UR_MEM_FLAG_ALLOC_COPY_HOST_POINTER, 4, nullptr, made.out()),
      INVALID_HOST_PTR);
  EXPECT_REFUSED(create(UR_MEM_FLAG_READ_WRITE, 4, host.data()), INVALID_HOST_PTR);
  EXPECT_REFUSED(create(UR_MEM_FLAG_READ_ONLY | UR_MEM_FLAG_WRITE_ONLY, 4), INVALID_VALUE, "flags");
  EXPECT_REFUSED(create(1U << 30, 4), INVALID_ENUMERATION, "flags");
  EXPECT_EQ(made.get(), nullptr);
}

// Rule U10
TEST_P(BufferTest, MappedForWritingKeepsTheBytesNotWritten) {
  const Memory& array = buffer({0, 1, 2, 3, 4, 5, 6, 7});
  check(affine(array, array, 10, 0).enqueue(queue));
  uint32_t* mapped = map(array.buffer(), UR_MAP_FLAG_WRITE, 8, 16);
  mapped[1] = 99;
  unmap(array.buffer(), mapped);
  EXPECT_EQ(array.read(), (Words{0, 10, 20, 99, 40, 50, 60, 70}));
}

// Rule U10
TEST_P(BufferTest, MayHaveTwoRegionsMappedAtOnce) {
  const Memory& array = buffer({0, 1, 2, 3});
  uint32_t* low = map(array.buffer(), UR_MAP_FLAG_READ | UR_MAP_FLAG_WRITE, 0, 8);
  uint32_t* high = map(array.buffer(), UR_MAP_FLAG_READ | UR_MAP_FLAG_WRITE, 8, 8);
  std::swap(low[1], high[0]);
  unmap(array.buffer(), low);
  unmap(array.buffer(), high);
  EXPECT_EQ(array.read(), (Words{0, 2, 1, 3}));
}

// Rule U10
TEST_P(BufferTest, ANonBlockingMapIsReadyWhenItsEventIs) {
  const Memory& array = buffer();
  const Queue unordered = site.make_queue(out_of_order);
  const Event produced = start(queue, slow_affine(array, array, 0, 4));
  ur_event_handle_t wait = produced;
  Event event;
  void* mapped = nullptr;
  check(urEnqueueMemBufferMap(unordered, array.buffer(), false, UR_MAP_FLAG_READ, 0, row_size, 1,
                              &wait, event.out(), &mapped));
  wait_for(event);
  EXPECT_EQ(static_cast<uint32_t*>(mapped)[width - 1], 4);
  EXPECT_EQ(info<ur_command_t>(urEventGetInfo, event, UR_EVENT_INFO_COMMAND_TYPE),
            UR_COMMAND_MEM_BUFFER_MAP);
  check(urEnqueueMemUnmap(unordered, array.buffer(), mapped, 0, nullptr, event.out()));
  wait_for(event);
}

// Rule R3
TEST_P(BufferTest, MappingRefusesABadRegionOrPointer) {
  auto* handle = buffer().buffer();
  void* mapped = nullptr;
  EXPECT_REFUSED(urEnqueueMemBufferMap(queue, handle, true, UR_MAP_FLAG_READ, 16, 17, 0, nullptr,
                                       nullptr, &mapped),
                 INVALID_SIZE, "17", "32");
  EXPECT_REFUSED(
      urEnqueueMemBufferMap(queue, handle, true, 1U << 30, 0, 4, 0, nullptr, nullptr, &mapped),
      INVALID_ENUMERATION);
  EXPECT_REFUSED(urEnqueueMemUnmap(queue, handle, host.data(), 0, nullptr, nullptr), INVALID_VALUE);
  EXPECT_EQ(mapped, nullptr);
}

// Rule U11
TEST_P(BufferTest, ASubBufferOffTheDevicesAlignmentIsAWindowOrIsRefused) {
  Words words = noise(64);
  check(create(UR_MEM_FLAG_ALLOC_COPY_HOST_POINTER, 64 * sizeof(uint32_t), words.data()));
  auto* const platform = device_info<ur_platform_handle_t>(UR_DEVICE_INFO_PLATFORM);
  if (info<ur_backend_t>(urPlatformGetInfo, platform, UR_PLATFORM_INFO_BACKEND) ==
      UR_BACKEND_OPENCL) {
    EXPECT_REFUSED(partition(made, 12, row_size), MISALIGNED_SUB_BUFFER_OFFSET, "12");
  } else if (const ur_result_t result = partition(made, 12, row_size);
             result != UR_RESULT_ERROR_MISALIGNED_SUB_BUFFER_OFFSET) {
    check(result);
    EXPECT_EQ(seen_by_kernel(part), Words(&words[3], &words[3 + row_size / sizeof(uint32_t)]));
  }
}

// Rule U13
TEST_P(BufferTest, PartitioningRefusesABadRegionOrWiderAccess) {
  check(create(UR_MEM_FLAG_READ_ONLY, 2 * alignment));
  const auto read_only = UR_MEM_FLAG_READ_ONLY;
  EXPECT_REFUSED(partition(made, 0, 0, read_only), INVALID_BUFFER_SIZE, "0");
  EXPECT_REFUSED(partition(made, alignment, alignment + 1, read_only), INVALID_BUFFER_SIZE,
                 std::to_string(alignment + 1));
  EXPECT_REFUSED(partition(made, 0, 4, UR_MEM_FLAG_READ_WRITE), INVALID_VALUE, "flags");
  EXPECT_EQ(part.get(), nullptr);

  check(partition(made, 0, alignment, read_only));
  const Buffer first = std::move(part);
  EXPECT_REFUSED(partition(first, 0, 4, read_only), INVALID_MEM_OBJECT, "sub-buffer");
}

// Rule U1
TEST_P(BufferTest, UnknownFlagsAreJudgedBeforeAnyOtherArgument) {
  EXPECT_REFUSED(
      urEnqueueMemBufferMap(queue, nullptr, true, 1U << 30, 0, 0, 0, nullptr, nullptr, nullptr),
      INVALID_ENUMERATION, "mapFlags");
  EXPECT_REFUSED(urMemBufferCreate(context, 1U << 30, 0, nullptr, nullptr), INVALID_ENUMERATION,
                 "flags");
  const ur_usm_desc_t hints{UR_STRUCTURE_TYPE_USM_DESC, nullptr, 1U << 30, 3};
  EXPECT_REFUSED(urUSMDeviceAlloc(context, nullptr, &hints, nullptr, 0, nullptr),
                 INVALID_ENUMERATION, "hints");
}

ON_EACH_DEVICE(BufferTest);

class SubBuffer : public BufferTest {
protected:
  SubBuffer() { check(partition(whole->buffer(), alignment, row_size)); }

  /// The parent's words, with the sub-buffer's replaced.
  [[nodiscard]] Words with(const Words& words) const {
    Words result = background;
    std::copy(words.begin(), words.end(), &result[alignment / 4]);
    return result;
  }

  const Words background = noise(3 * alignment / 4);
  std::unique_ptr<Memory> whole = std::make_unique<Memory>(site, Storage::buffer, background);
};

// Rule U11
TEST_P(SubBuffer, IsAWindowOnItsParentForEveryCommand) {
  EXPECT_EQ(info<size_t>(urMemGetInfo, part, UR_MEM_INFO_SIZE), row_size);
  perform(affine(part.get(), part.get(), 0, 1));
  EXPECT_EQ(whole->read(), with(row(1)));
  perform(buffer_fill(part, 4, bytes_of({2}), 8));
  perform(buffer_write(part, 12, Words{3}.data(), 4));
  perform(buffer_copy(part, 16, buffer(row(4)).buffer(), 0, 4));
  perform(buffer_copy_rect(part, buffer(row(5)).buffer(), {{}, {{4, 2, 0}, 8, 0}, {4, 2, 1}}));
  EXPECT_EQ(whole->read(), with({1, 2, 2, 3, 4, 5, 1, 5}));
  perform(buffer_read(host.data(), part, 0, row_size));
  EXPECT_EQ(host, (Words{1, 2, 2, 3, 4, 5, 1, 5}));
}

// Rule U11
TEST_P(SubBuffer, OutlivesItsParentsRelease) {
  whole.reset();
  EXPECT_EQ(with(seen_by_kernel(part)), background);
}

// Rule R3
TEST_P(SubBuffer, HasItsOwnBoundsAndOverlapsItsParent) {
  EXPECT_REFUSED(attempt(buffer_fill(part, 0, {1}, row_size + 1)), INVALID_SIZE, "33", "32");
  EXPECT_REFUSED(attempt(buffer_copy(part, 0, whole->buffer(), alignment + 4, 8)),
                 OVERLAPPING_REGIONS);
  EXPECT_EQ(whole->read(), background);
}

ON_EACH_ROUTE(SubBuffer);

} // namespace
} // namespace conformance
