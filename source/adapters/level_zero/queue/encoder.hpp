// Turning the core's commands into appends, for immediate and regular lists alike.
#pragma once

#include "adapters/level_zero/context.hpp"

namespace reprise::level_zero {

/// The three parameters that end every append.
struct Order {
  ze_event_handle_t signal = nullptr;
  uint32_t count = 0;
  ze_event_handle_t* waits = nullptr;
};

/// A driver kernel that holds a launch's arguments and group size.
struct LoadedKernel {
  ze_kernel_handle_t id;
  const ze_group_count_t* groups;
};

/// A fill's pattern, repeated in host memory that the device can read. It is empty for a fill that
/// the driver does itself, and is retired when destroyed.
class FillSeed {
public:
  FillSeed() = default;
  FillSeed(DriverContext& driver, const ZeDevice& device, const Fill& fill);

  [[nodiscard]] const std::byte* data() const { return bytes_.get(); }
  /// How many bytes, a multiple of the pattern's size, can be read from any place in the first
  /// repetition.
  [[nodiscard]] size_t length() const { return length_; }

private:
  struct Retire {
    DriverContext* driver;
    void operator()(std::byte* memory) const {
      driver->retire_memory(memory, RetireList::Urgency::on_demand);
    }
  };

  std::unique_ptr<std::byte, Retire> bytes_{nullptr, {}};
  size_t length_ = 0;
};

/// Holds no state of the list's. The caller serializes appends to it.
class Encoder {
public:
  Encoder(ze_command_list_handle_t list, const ZeDevice& device, uint32_t device_index,
          bool in_order)
      : list_(list), device_(device), device_index_(device_index), in_order_(in_order) {}

  void encode(const Marker& marker, const Order& order) const;
  /// The caller holds the kernel's mutex.
  void encode(const Launch& launch, const Order& order) const;
  [[gnu::always_inline]] void encode(const LoadedKernel& loaded, const Launch& launch,
                                     const Order& order) const {
    const auto [kernel, groups] = loaded;
    if (launch.needs_cooperation()) [[unlikely]]
      ZE_CALL(zeCommandListAppendLaunchCooperativeKernel, list_, kernel, groups, order.signal,
              order.count, order.waits);
    else
      ZE_CALL(zeCommandListAppendLaunchKernel, list_, kernel, groups, order.signal, order.count,
              order.waits);
  }
  void encode(const Copy& copy, const Order& order) const;
  void encode(const RectCopy& copy, const Order& order) const;
  void encode(const Fill& fill, const FillSeed& seed, const Order& order) const;
  void encode(const Hint& hint, const Order& order) const;

private:
  // A command that takes several appends opens with its waits, and closes with its signal.
  void open(const Order& order) const;
  void separate() const;
  void close(const Order& order) const;

  void copy_region(const RectCopy& copy, const Order& order) const;
  void copy_in_parts(const RectCopy& copy, const Order& waits = {}) const;
  void fill_row(const Fill& fill, const FillSeed& seed, size_t row) const;

  ze_command_list_handle_t list_;
  const ZeDevice& device_;
  uint32_t device_index_;
  bool in_order_;
};

} // namespace reprise::level_zero
