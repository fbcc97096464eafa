#pragma once

#include "adapters/level_zero/driver.hpp"
#include "hal/virtual_memory.hpp"

#include <map>

namespace reprise::level_zero {

/// A context's mapped ranges. Intel's driver keeps one access for a whole reservation, unmaps only
/// the mapping at a range's start, and forgets a mapping's offset when its access changes. So each
/// mapping is handled by itself, from this record.
struct MappedRanges {
  struct Mapping {
    size_t size;
    /// The driver would destroy the physical memory under a mapping, so that shares its ownership.
    std::shared_ptr<_ze_physical_mem_handle_t> pages;
    size_t offset;
    ze_memory_access_attribute_t access;
    /// The call that made it has yet to set its access, so no work can have used it.
    bool is_new = true;
  };
  using Table = std::map<const std::byte*, Mapping>;

  /// The first mapping in a range, and the first past it. Refuses a range that cuts one.
  std::pair<Table::iterator, Table::iterator> within(const void* start, size_t size);
  /// The one that holds `address`, or the end.
  Table::iterator around(const std::byte* address);

  std::mutex mutex;
  Table by_start;
  /// The driver has been seen to heed an offset into physical memory.
  bool takes_offsets = false;
};

class ZeVirtualMemory final : public VirtualMemory {
public:
  explicit ZeVirtualMemory(Device& device) : device_(device) {}

  /// The kind of file by which the device can export and import physical memory, or 0.
  [[nodiscard]] ze_external_memory_type_flags_t file_type() const;

  size_t granularity(Context& context, bool recommended) override;
  Ref<PhysicalMemory> create_physical(Context& context, size_t size) override;
  Ref<PhysicalMemory> create_shared(Context& context, size_t size) override;
  Ref<PhysicalMemory> open_shared(Context& context, Descriptor file, size_t size) override;
  void* reserve(Context& context, const void* hint, size_t size) override;
  void free(Context& context, const void* start, size_t size) override;
  void map(Context& context, const void* start, size_t size, PhysicalMemory& memory,
           size_t offset) override;
  void unmap(Context& context, const void* start, size_t size) override;
  void set_access(Context& context, const void* start, size_t size,
                  ur_virtual_mem_access_flags_t access) override;
  ur_virtual_mem_access_flags_t access(Context& context, const void* start) override;

private:
  Device& device_;
};

} // namespace reprise::level_zero
