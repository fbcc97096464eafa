// UR_LAYER_BOUNDS_CHECKING: every range of a buffer, an image or a USM allocation must lie within
// it. The API names these arguments alike wherever they appear, so the rules go by name.
#include "loader/layers/layer.hpp"
#include "loader/layers/walk.hpp"

#include <algorithm>
#include <map>
#include <mutex>

namespace reprise::loader {
namespace {

constexpr ur_result_t out_of_bounds = UR_RESULT_ERROR_INVALID_SIZE;

uint64_t sum(uint64_t left, uint64_t right) {
  return left > UINT64_MAX - right ? UINT64_MAX : left + right;
}

uint64_t product(uint64_t left, uint64_t right) {
  return right && left > UINT64_MAX / right ? UINT64_MAX : left * right;
}

/// The names of the arguments that place a range in one operand. A function has some of them.
struct Operand {
  std::string_view memory, offset, origin, row_pitch, slice_pitch;
};

constexpr Operand buffers[] = {
    {"hBuffer", "offset", "bufferOrigin", "bufferRowPitch", "bufferSlicePitch"},
    {"hBuffer", "", "bufferOffset", "bufferRowPitch", "bufferSlicePitch"},
    {"hBufferSrc", "srcOffset", "srcOrigin", "srcRowPitch", "srcSlicePitch"},
    {"hBufferDst", "dstOffset", "dstOrigin", "dstRowPitch", "dstSlicePitch"},
    {"hSrcMem", "srcOffset", "srcOrigin", "srcRowPitch", "srcSlicePitch"},
    {"hDstMem", "dstOffset", "dstOrigin", "dstRowPitch", "dstSlicePitch"},
};
constexpr Operand images[] = {
    {"hImage", "", "origin"}, {"hImageSrc", "", "srcOrigin"}, {"hImageDst", "", "dstOrigin"}};
constexpr Operand addresses[] = {{"pMem", "", "", "pitch"},
                                 {"pMemory"},
                                 {"pSrc", "", "", "srcPitch"},
                                 {"pDst", "", "", "dstPitch"}};

size_t number(const Call& call, std::string_view name) {
  const auto* value = call.find<size_t>(name);
  return value ? *value : 0;
}

uint64_t end_of_box(ur_rect_offset_t origin, ur_rect_region_t region, size_t row, size_t slice) {
  if (!region.width || !region.height || !region.depth)
    return 0;
  row = row ? row : region.width;
  slice = slice ? slice : product(row, region.height);
  return sum(sum(product(sum(origin.z, region.depth - 1), slice),
                 product(sum(origin.y, region.height - 1), row)),
             sum(origin.x, region.width));
}

/// The byte after the last that the call touches in `operand`, or 0 if it names no range there.
uint64_t end_of_range(const Call& call, const Operand& operand) {
  const auto* origin = call.find<ur_rect_offset_t>(operand.origin);
  const auto* region = call.find<ur_rect_region_t>("region");
  const size_t row = number(call, operand.row_pitch);
  if (origin && region)
    return end_of_box(*origin, *region, row, number(call, operand.slice_pitch));
  if (row && !region)
    return end_of_box({}, {number(call, "width"), number(call, "height"), 1}, row, 0);
  return sum(number(call, operand.offset), number(call, "size"));
}

template <class Pointer>
Pointer pointer(const Call& call, std::string_view name) {
  const auto* argument = call.find<Pointer>(name);
  return argument ? *argument : nullptr;
}

void check_buffer(const Call& call, const Operand& operand) {
  const auto buffer = pointer<ur_mem_handle_t>(call, operand.memory);
  const uint64_t end = buffer ? end_of_range(call, operand) : 0;
  if (end == 0)
    return;
  const auto size = ask<size_t>(tables_of(buffer).Mem.pfnGetInfo, buffer, UR_MEM_INFO_SIZE);
  if (!size || end <= *size)
    return;
  const std::string range = call.find<size_t>("size")
                                ? fmt::format("range of {} bytes from {}", number(call, "size"),
                                              number(call, operand.offset))
                                : "box";
  fail(out_of_bounds, "the {} in {} ends at byte {}; the buffer has {}", range, operand.memory, end,
       *size);
}

void check_image(const Call& call, const Operand& operand) {
  const auto image = pointer<ur_mem_handle_t>(call, operand.memory);
  const auto* origin = call.find<ur_rect_offset_t>(operand.origin);
  const auto* region = call.find<ur_rect_region_t>("region");
  if (!image || !origin || !region)
    return;
  const auto extent = [&](ur_image_info_t query) {
    return ask<size_t>(tables_of(image).Mem.pfnImageGetInfo, image, query);
  };
  const auto width = extent(UR_IMAGE_INFO_WIDTH), height = extent(UR_IMAGE_INFO_HEIGHT),
             depth = extent(UR_IMAGE_INFO_DEPTH);
  if (!width || !height || !depth)
    return;
  // The layers of an array are its last dimension.
  const size_t layers = std::max<size_t>(extent(UR_IMAGE_INFO_ARRAY_SIZE).value_or(1), 1);
  const std::array<uint64_t, 3> limits = {*width, *height > 1 ? *height : layers,
                                          std::max(*depth, layers)};
  const std::array ends = {sum(origin->x, region->width), sum(origin->y, region->height),
                           sum(origin->z, region->depth)};
  for (size_t axis = 0; axis < 3; ++axis) {
    if (ends[axis] > limits[axis])
      fail(out_of_bounds, "the region in {} ends at {} = {}; the image ends at {}", operand.memory,
           "xyz"[axis], ends[axis], limits[axis]);
  }
}

struct Allocation {
  const char* base;
  size_t size;
};

std::optional<Allocation> allocation_at(const char* address, ur_context_handle_t context) {
  const auto slot = tables_of(context).USM.pfnGetMemAllocInfo;
  if (ask<ur_usm_type_t>(slot, context, address, UR_USM_ALLOC_INFO_TYPE)
          .value_or(UR_USM_TYPE_UNKNOWN) == UR_USM_TYPE_UNKNOWN)
    return std::nullopt;
  const auto base = ask<const char*>(slot, context, address, UR_USM_ALLOC_INFO_BASE_PTR);
  const auto size = ask<size_t>(slot, context, address, UR_USM_ALLOC_INFO_SIZE);
  return base && *base && size ? std::optional(Allocation{*base, *size}) : std::nullopt;
}

class BoundsLayer final : public Layer {
public:
  ur_result_t run(Call& call) override {
    for (const Operand& operand : buffers)
      check_buffer(call, operand);
    for (const Operand& operand : images)
      check_image(call, operand);
    for (const Operand& operand : addresses)
      check_address(call, operand);
    if (call.is(UR_FUNCTION_VIRTUAL_MEM_FREE)) {
      const std::lock_guard lock(mutex_);
      reservations_.erase(pointer<const char*>(call, "pStart"));
    }

    const ur_result_t result = call.proceed();
    if (result != UR_RESULT_SUCCESS)
      return result;
    if (call.is(UR_FUNCTION_COMMAND_BUFFER_CREATE_EXP)) {
      const std::lock_guard lock(mutex_);
      contexts_[*pointer<void**>(call, "phCommandBuffer")] =
          pointer<ur_context_handle_t>(call, "hContext");
    } else if (call.is(UR_FUNCTION_USM_POOL_CREATE) || call.is(UR_FUNCTION_USM_POOL_CREATE_EXP)) {
      note_pool(call);
    } else if (call.is(UR_FUNCTION_VIRTUAL_MEM_RESERVE)) {
      const std::lock_guard lock(mutex_);
      reservations_[*pointer<const char**>(call, "ppStart")] = number(call, "size");
    }
    return result;
  }

private:
  void check_address(const Call& call, const Operand& operand) {
    const auto* address = pointer<const char*>(call, operand.memory);
    const uint64_t length = address ? end_of_range(call, operand) : 0;
    ur_context_handle_t context = length ? context_of(call) : nullptr;
    if (!context)
      return;
    std::optional<Allocation> whole = reservation_at(address);
    whole = whole ? whole : enclosing_allocation(address, context);
    if (!whole)
      return;
    if (sum(address - whole->base, length) > whole->size)
      fail(out_of_bounds, "{} is {} bytes into an allocation of {}, and the range takes {} more",
           operand.memory, address - whole->base, whole->size, length);
    const size_t pitch = number(call, operand.row_pitch), height = number(call, "height");
    if (product(pitch, height) > whole->size)
      fail(out_of_bounds, "{} is {} and height is {}, but the allocation of {} has only {} bytes",
           operand.row_pitch, pitch, height, operand.memory, whole->size);
  }

  /// A block of a pool over the client's memory hides the allocation around it from queries.
  std::optional<Allocation> enclosing_allocation(const char* address, ur_context_handle_t context) {
    const std::optional<Allocation> own = allocation_at(address, context);
    std::unique_lock lock(mutex_);
    if (!own || around_pools_.empty())
      return own;
    lock.unlock();
    const auto pool = ask<void*>(tables_of(context).USM.pfnGetMemAllocInfo, context, address,
                                 UR_USM_ALLOC_INFO_POOL);
    lock.lock();
    const auto found = around_pools_.find(pool.value_or(nullptr));
    return found == around_pools_.end() ? own : found->second;
  }

  void note_pool(const Call& call) {
    std::optional<Allocation> around;
    visit_inputs(call.record(), [&](const Place& place) {
      if (place.type && place.type->tag == UR_STRUCTURE_TYPE_USM_POOL_BUFFER_DESC)
        around = enclosing_allocation(
            static_cast<const char*>(load<ur_usm_pool_buffer_desc_t>(place.address).pMem),
            context_of(call));
    });
    void* const pool = *load<void**>(call.arguments[call.function.parameters.size() - 1]);
    const std::lock_guard lock(mutex_);
    if (around)
      around_pools_[pool] = *around;
    else
      around_pools_.erase(pool);
  }

  std::optional<Allocation> reservation_at(const char* address) {
    const std::lock_guard lock(mutex_);
    const auto found = reservations_.lower_bound(address);
    if (found == reservations_.end() || address >= found->first + found->second)
      return std::nullopt;
    return Allocation{found->first, found->second};
  }

  ur_context_handle_t context_of(const Call& call) {
    if (const auto queue = pointer<ur_queue_handle_t>(call, "hQueue"))
      return ask_context(queue);
    if (void* buffer = pointer<void*>(call, "hCommandBuffer")) {
      const std::lock_guard lock(mutex_);
      return contexts_[buffer];
    }
    return pointer<ur_context_handle_t>(call, "hContext");
  }

  std::mutex mutex_;
  /// A command buffer has no query for its context.
  std::map<void*, ur_context_handle_t> contexts_;
  std::map<void*, Allocation> around_pools_;
  /// Drivers call each mapping of virtual memory an allocation, yet a range may span several.
  std::map<const char*, size_t, std::greater<>> reservations_;
};

} // namespace

std::unique_ptr<Layer> make_bounds_layer() {
  return std::make_unique<BoundsLayer>();
}

} // namespace reprise::loader
