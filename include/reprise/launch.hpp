/// @file launch.hpp
/// A launch's range and arguments.
#pragma once

#include "device.hpp"

#include <array>
#include <concepts>
#include <ranges>

namespace reprise {
inline namespace v1 {

/// The work-items of a launch, as in `1024`, `{width, height}` or `Range(1024).grouped(64)`.
struct Range {
  template <std::integral... Sizes>
  requires(sizeof...(Sizes) >= 1 && sizeof...(Sizes) <= 3) constexpr Range(Sizes... sizes)
      : dimensions(sizeof...(Sizes)), global{static_cast<size_t>(sizes)...} {}

  /// With work-groups of this size. Otherwise the runtime chooses one.
  [[nodiscard]] constexpr Range grouped(size_t x, size_t y = 1, size_t z = 1) const {
    Range range = *this;
    range.local = {x, y, z};
    return range;
  }
  /// With ids that start here.
  [[nodiscard]] constexpr Range from(size_t x, size_t y = 0, size_t z = 0) const {
    Range range = *this;
    range.offset = {x, y, z};
    return range;
  }
  bool operator==(const Range&) const = default;

  uint32_t dimensions;
  std::array<size_t, 3> global, local{}, offset{};
};

/// An argument that gives each work-group so many bytes of local memory.
struct Local {
  size_t bytes;
};

/// A kernel's argument. That of a value refers to the value, and does not copy it.
using Argument = urx_kernel_arg_t;

namespace detail {

template <class T>
struct Stored {
  static_assert(std::is_trivially_copyable_v<T>,
                "a kernel takes a pointer, an Array, a span, Local or a trivially copyable value");
  using Type = T;
};
template <class T>
struct Stored<Array<T>> {
  using Type = T*;
};
template <class T, size_t Extent>
struct Stored<std::span<T, Extent>> {
  using Type = T*;
};

/// What a command holds of an argument: arrays and spans become pointers.
template <class T>
using StoredType = typename Stored<std::decay_t<const T>>::Type;

template <class T>
constexpr decltype(auto) stored(const T& value) {
  if constexpr (std::is_class_v<T> && std::is_pointer_v<StoredType<T>>)
    return value.data();
  else
    return (value);
}

template <class Range>
using Element = std::remove_reference_t<std::ranges::range_reference_t<Range>>;

/// A side of a copy or a fill. A temporary container would be gone before the work ran.
template <class Range>
concept Lasting = std::ranges::contiguous_range<Range> && std::ranges::borrowed_range<Range> &&
    std::is_trivially_copyable_v<std::ranges::range_value_t<Range>>;

template <class To, class From>
size_t bytes_to_copy(const To& to, const From& from) {
  static_assert(std::same_as<std::ranges::range_value_t<To>, std::ranges::range_value_t<From>>,
                "a copy needs elements of one type");
  if (std::size(to) != std::size(from))
    throw Error(UR_RESULT_ERROR_INVALID_SIZE,
                "a copy's destination has " + std::to_string(std::size(to)) +
                    " elements, and its source " + std::to_string(std::size(from)));
  return std::size(to) * sizeof(*std::data(to));
}

inline urx_launch_t describe(ur_kernel_handle_t kernel, const Range& range,
                             std::span<const Argument> arguments) {
  const auto& [dimensions, global, local, offset] = range;
  return {kernel,
          dimensions,
          {global[0], global[1], global[2]},
          static_cast<uint32_t>(arguments.size()),
          arguments.empty() ? nullptr : arguments.data(),
          {local[0], local[1], local[2]},
          {offset[0], offset[1], offset[2]},
          0,
          {},
          false};
}

} // namespace detail

/// For lists of arguments whose types are known only at run time.
template <class T>
Argument argument(const T& value) {
  using Type = detail::StoredType<T>;
  if constexpr (std::same_as<Type, Local>)
    return {URX_KERNEL_ARG_KIND_LOCAL, value.bytes, {}};
  else if constexpr (std::same_as<Type, ur_mem_handle_t>)
    return {URX_KERNEL_ARG_KIND_BUFFER, 0, {.hMem = value}};
  else if constexpr (std::same_as<Type, ur_sampler_handle_t>)
    return {URX_KERNEL_ARG_KIND_SAMPLER, 0, {.hSampler = value}};
  else if constexpr (std::is_pointer_v<Type> || std::is_null_pointer_v<Type>)
    return {URX_KERNEL_ARG_KIND_POINTER, 0, {.pointer = detail::stored(value)}};
  else
    return {URX_KERNEL_ARG_KIND_VALUE, sizeof value, {.pValue = &value}};
}

} // namespace v1
} // namespace reprise
