#include "adapters/level_zero/queue/encoder.hpp"

#include "adapters/level_zero/memory/buffer.hpp"
#include "adapters/level_zero/program/kernel.hpp"

#include <algorithm>

namespace reprise::level_zero {
namespace {

/// Whether every number of the copy fits the 32 bits that the driver has for it.
bool fits_region(const RectCopy& copy) {
  const auto& [width, rows, slices] = copy.region;
  const size_t slice_pitch = slices > 1 ? std::max(copy.to.slice_pitch, copy.from.slice_pitch) : 0;
  return std::max({width, rows, slices, copy.to.row_pitch, copy.from.row_pitch, slice_pitch}) <=
         UINT32_MAX;
}

constexpr std::pair<ur_usm_advice_flags_t, ze_memory_advice_t> advices[] = {
    {UR_USM_ADVICE_FLAG_SET_READ_MOSTLY, ZE_MEMORY_ADVICE_SET_READ_MOSTLY},
    {UR_USM_ADVICE_FLAG_CLEAR_READ_MOSTLY, ZE_MEMORY_ADVICE_CLEAR_READ_MOSTLY},
    {UR_USM_ADVICE_FLAG_SET_PREFERRED_LOCATION, ZE_MEMORY_ADVICE_SET_PREFERRED_LOCATION},
    {UR_USM_ADVICE_FLAG_CLEAR_PREFERRED_LOCATION, ZE_MEMORY_ADVICE_CLEAR_PREFERRED_LOCATION},
    {UR_USM_ADVICE_FLAG_SET_NON_ATOMIC_MOSTLY, ZE_MEMORY_ADVICE_SET_NON_ATOMIC_MOSTLY},
    {UR_USM_ADVICE_FLAG_CLEAR_NON_ATOMIC_MOSTLY, ZE_MEMORY_ADVICE_CLEAR_NON_ATOMIC_MOSTLY},
    {UR_USM_ADVICE_FLAG_BIAS_CACHED, ZE_MEMORY_ADVICE_BIAS_CACHED},
    {UR_USM_ADVICE_FLAG_BIAS_UNCACHED, ZE_MEMORY_ADVICE_BIAS_UNCACHED},
    {UR_USM_ADVICE_FLAG_SET_PREFERRED_LOCATION_HOST,
     ZE_MEMORY_ADVICE_SET_SYSTEM_MEMORY_PREFERRED_LOCATION},
    {UR_USM_ADVICE_FLAG_CLEAR_PREFERRED_LOCATION_HOST,
     ZE_MEMORY_ADVICE_CLEAR_SYSTEM_MEMORY_PREFERRED_LOCATION}};

} // namespace

void Encoder::open(const Order& order) const {
  // Unlike a wait, a barrier is specified to hold back all that follows it.
  if (order.count)
    ZE_CALL(zeCommandListAppendBarrier, list_, nullptr, order.count, order.waits);
}

void Encoder::separate() const {
  if (!in_order_)
    ZE_CALL(zeCommandListAppendBarrier, list_, nullptr, 0, nullptr);
}

void Encoder::close(const Order& order) const {
  if (order.signal)
    ZE_CALL(zeCommandListAppendBarrier, list_, order.signal, 0, nullptr);
}

/// A barrier follows its wait events if it has any, and otherwise everything before it.
void Encoder::encode(const Marker& marker, const Order& order) const {
  if (marker.after_all && !in_order_) {
    open(order);
    ZE_CALL(zeCommandListAppendBarrier, list_, order.signal, 0, nullptr);
  } else if (order.count || (order.signal && in_order_)) {
    ZE_CALL(zeCommandListAppendBarrier, list_, order.signal, order.count, order.waits);
  } else if (order.signal) {
    ZE_CALL(zeCommandListAppendSignalEvent, list_, order.signal);
  }
}

void Encoder::encode(const Launch& launch, const Order& order) const {
  encode(ZeKernel::of(*launch.kernel).load(launch, device_index_), launch, order);
}

void Encoder::encode(const Copy& copy, const Order& order) const {
  ZE_CALL(zeCommandListAppendMemoryCopy, list_, address_of(copy.to), address_of(copy.from),
          copy.size, order.signal, order.count, order.waits);
}

void Encoder::encode(const RectCopy& copy, const Order& order) const {
  if (fits_region(copy))
    return copy_region(copy, order);
  open(order);
  copy_in_parts(copy, {nullptr, order.count, order.waits});
  close(order);
}

void Encoder::copy_region(const RectCopy& copy, const Order& order) const {
  const bool deep = copy.region[2] > 1;
  ze_copy_region_t region{};
  region.width = copy.region[0];
  region.height = copy.region[1];
  region.depth = deep ? copy.region[2] : 0;
  ZE_CALL(zeCommandListAppendMemoryCopyRegion, list_, address_of(copy.to.start), &region,
          copy.to.row_pitch, deep ? copy.to.slice_pitch : 0, address_of(copy.from.start), &region,
          copy.from.row_pitch, deep ? copy.from.slice_pitch : 0, order.signal, order.count,
          order.waits);
}

/// Halves the region until each part fits, or is one row. Each has the waits, without which the
/// driver may read a pageable source early.
void Encoder::copy_in_parts(const RectCopy& copy, const Order& waits) const {
  if (fits_region(copy))
    return copy_region(copy, waits);
  const size_t axis = copy.region[2] > 1 ? 2 : 1;
  if (copy.region[axis] == 1)
    return encode(Copy{copy.to.start, copy.from.start, copy.region[0]}, waits);
  const size_t half = copy.region[axis] / 2;
  RectCopy part = copy;
  part.region[axis] = half;
  copy_in_parts(part, waits);
  part.region[axis] = copy.region[axis] - half;
  for (Pitched* side : {&part.to, &part.from})
    side->start = side->start + half * (axis == 2 ? side->slice_pitch : side->row_pitch);
  copy_in_parts(part, waits);
}

void Encoder::encode(const Hint& hint, const Order& order) const {
  open(order);
  if (hint.prefetch)
    ZE_CALL(zeCommandListAppendMemoryPrefetch, list_, hint.start, hint.size);
  for (const auto& [flag, advice] : advices)
    if (hint.advice & flag)
      ZE_CALL(zeCommandListAppendMemAdvise, list_, device_.id(), hint.start, hint.size, advice);
  close(order);
}

} // namespace reprise::level_zero
