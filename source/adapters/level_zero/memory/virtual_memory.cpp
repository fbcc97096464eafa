#include "adapters/level_zero/context.hpp"
#include "base/cleanup.hpp"

#include <algorithm>

namespace reprise::level_zero {
namespace {

ze_context_handle_t id_of(Context& context) {
  return ZeContext::of(context).id();
}

class ZePhysicalMemory final : public PhysicalMemory {
public:
  /// `chain` is for the driver's description. `given` is a descriptor that it takes over.
  ZePhysicalMemory(Context& context, Device& device, size_t size, const void* chain = nullptr,
                   Descriptor given = {})
      : PhysicalMemory(context, device, size) {
    ze_physical_mem_desc_t description{ZE_STRUCTURE_TYPE_PHYSICAL_MEM_DESC, chain, 0, size};
    ze_physical_mem_handle_t id = nullptr;
    ZE_CALL(zePhysicalMemCreate, id_of(context), ZeDevice::of(device).id(), &description, &id);
    given.release();
    pages.reset(id, [owner = id_of(context), file = exported](ze_physical_mem_handle_t unused) {
      ze.zePhysicalMemDestroy(owner, unused);
    });
  }

  [[nodiscard]] int shared_file() const override { return exported->get(); }

  /// Intel's driver remembers this descriptor as long as the memory lasts, but never closes it.
  std::shared_ptr<Descriptor> exported = std::make_shared<Descriptor>();
  std::shared_ptr<std::remove_pointer_t<ze_physical_mem_handle_t>> pages;
};

ze_result_t map_in_driver(Context& context, const void* start,
                          const MappedRanges::Mapping& mapping) {
  const ze_result_t status = ze.zeVirtualMemMap(
      id_of(context), start, mapping.size, mapping.pages.get(), mapping.offset, mapping.access);
  // Intel's driver keeps a mapping that it failed to make resident.
  if (status != ZE_RESULT_SUCCESS)
    ze.zeVirtualMemUnmap(id_of(context), start, mapping.size);
  return status;
}

/// Older releases of Intel's driver ignore the offset, and so accept one that is past the memory.
bool takes_offsets(Context& context, const void* start, MappedRanges::Mapping mapping,
                   size_t past) {
  mapping.offset = past;
  const ze_result_t status = map_in_driver(context, start, mapping);
  if (status == ZE_RESULT_SUCCESS)
    ZE_CALL(zeVirtualMemUnmap, id_of(context), start, mapping.size);
  return status != ZE_RESULT_SUCCESS;
}

/// Refuses a range that is not reserved.
void check_reserved(Context& context, const void* start, size_t size) {
  ze_memory_access_attribute_t access{};
  size_t alike = 0;
  const ze_result_t status =
      ze.zeVirtualMemGetAccessAttribute(id_of(context), start, size, &access, &alike);
  if (status == ZE_RESULT_ERROR_INVALID_ARGUMENT)
    fail(UR_RESULT_ERROR_INVALID_VALUE, "the {} bytes at {} are not reserved", size, start);
  check(status, "zeVirtualMemGetAccessAttribute");
}

} // namespace

MappedRanges::Table::iterator MappedRanges::around(const std::byte* address) {
  auto next = by_start.upper_bound(address);
  if (next == by_start.begin())
    return by_start.end();
  --next;
  return AddressRange::of(next->first, next->second.size).holds(address) ? next : by_start.end();
}

std::pair<MappedRanges::Table::iterator, MappedRanges::Table::iterator>
MappedRanges::within(const void* start, size_t size) {
  const auto* first = static_cast<const std::byte*>(start);
  for (const std::byte* edge : {first, first + size})
    if (const auto cut = around(edge); cut != by_start.end() && cut->first != edge)
      fail(UR_RESULT_ERROR_INVALID_VALUE,
           "the {} bytes at {} hold only a part of the mapping of {} bytes at {}", size, start,
           cut->second.size, static_cast<const void*>(cut->first));
  return {by_start.lower_bound(first), by_start.lower_bound(first + size)};
}

size_t ZeVirtualMemory::granularity(Context& context, bool /*recommended*/) {
  // The driver's page grows with the allocation, and it asks for multiples of that page. The one
  // for a large allocation therefore suits every size.
  constexpr size_t large = size_t{1} << 30;
  size_t page = 0;
  ZE_CALL(zeVirtualMemQueryPageSize, id_of(context), ZeDevice::of(device_).id(), large, &page);
  return page;
}

Ref<PhysicalMemory> ZeVirtualMemory::create_physical(Context& context, size_t size) {
  return make_ref<ZePhysicalMemory>(context, device_, size);
}

ze_external_memory_type_flags_t ZeVirtualMemory::file_type() const {
  const ZeDevice& device = ZeDevice::of(device_);
  if (!device.extensions().physical_files)
    return 0;
  ze_device_external_memory_properties_t types{ZE_STRUCTURE_TYPE_DEVICE_EXTERNAL_MEMORY_PROPERTIES};
  ZE_CALL(zeDeviceGetExternalMemoryProperties, device.id(), &types);
  for (const auto type :
       {ZE_EXTERNAL_MEMORY_TYPE_FLAG_DMA_BUF, ZE_EXTERNAL_MEMORY_TYPE_FLAG_OPAQUE_FD})
    if (types.memoryAllocationExportTypes & types.memoryAllocationImportTypes & type)
      return type;
  return 0;
}

Ref<PhysicalMemory> ZeVirtualMemory::create_shared(Context& context, size_t size) {
  const ze_external_memory_export_desc_t exportable{ZE_STRUCTURE_TYPE_EXTERNAL_MEMORY_EXPORT_DESC,
                                                    nullptr, file_type()};
  const auto memory = make_ref<ZePhysicalMemory>(context, device_, size, &exportable);
  ze_external_memory_export_fd_t file{ZE_STRUCTURE_TYPE_EXTERNAL_MEMORY_EXPORT_FD, nullptr,
                                      exportable.flags, -1};
  PhysicalMemoryProperties properties{.next = &file};
  ZE_CALL(zePhysicalMemGetProperties, id_of(context), memory->pages.get(), &properties);
  if (file.fd < 0)
    fail(UR_RESULT_ERROR_OUT_OF_RESOURCES, "the driver gave no file descriptor for the memory");
  *memory->exported = Descriptor(file.fd);
  return memory;
}

Ref<PhysicalMemory> ZeVirtualMemory::open_shared(Context& context, Descriptor file, size_t size) {
  const ze_external_memory_import_fd_t source{ZE_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMPORT_FD, nullptr,
                                              file_type(), file.get()};
  return make_ref<ZePhysicalMemory>(context, device_, size, &source, std::move(file));
}

void* ZeVirtualMemory::reserve(Context& context, const void* hint, size_t size) {
  void* start = nullptr;
  ZE_CALL(zeVirtualMemReserve, id_of(context), hint, size, &start);
  return start;
}

void ZeVirtualMemory::free(Context& context, const void* start, size_t size) {
  unmap(context, start, size);
  ZE_CALL(zeVirtualMemFree, id_of(context), start, size);
}

void ZeVirtualMemory::map(Context& context, const void* start, size_t size, PhysicalMemory& memory,
                          size_t offset) {
  check_reserved(context, start, size);
  MappedRanges& mappings = ZeContext::of(context).mapped_ranges();
  const std::lock_guard lock(mappings.mutex);
  if (const auto [first, last] = mappings.within(start, size); first != last)
    fail(UR_RESULT_ERROR_INVALID_VALUE, "some of the {} bytes at {} are mapped already", size,
         start);
  const MappedRanges::Mapping mapping{size, static_cast<ZePhysicalMemory&>(memory).pages, offset,
                                      ZE_MEMORY_ACCESS_ATTRIBUTE_READWRITE};
  if (offset != 0 && !mappings.takes_offsets &&
      !takes_offsets(context, start, mapping, memory.size()))
    fail(UR_RESULT_ERROR_UNSUPPORTED_FEATURE,
         "the offset is {}; this release of the driver maps physical memory only from its start",
         offset);
  const auto entry = mappings.by_start.emplace(static_cast<const std::byte*>(start), mapping).first;
  undo_on_failure([&] { check(map_in_driver(context, start, mapping), "zeVirtualMemMap"); },
                  [&] { mappings.by_start.erase(entry); });
  mappings.takes_offsets = mappings.takes_offsets || offset != 0;
}

void ZeVirtualMemory::unmap(Context& context, const void* start, size_t size) {
  check_reserved(context, start, size);
  ZeContext& owner = ZeContext::of(context);
  MappedRanges& mappings = owner.mapped_ranges();
  std::unique_lock lock(mappings.mutex);
  if (const auto [first, last] = mappings.within(start, size); first == last)
    return;
  // The addresses may be mapped again at once, so this cannot be put off as a free is.
  lock.unlock();
  owner.wait_for_all_work();
  lock.lock();
  for (auto [next, last] = mappings.within(start, size); next != last;) {
    ZE_CALL(zeVirtualMemUnmap, owner.id(), next->first, next->second.size);
    owner.driver().note_unmapped(AddressRange::of(next->first, next->second.size));
    next = mappings.by_start.erase(next);
  }
}

void ZeVirtualMemory::set_access(Context& context, const void* start, size_t size,
                                 ur_virtual_mem_access_flags_t flags) {
  check_reserved(context, start, size);
  const ze_memory_access_attribute_t access =
      flags & UR_VIRTUAL_MEM_ACCESS_FLAG_READ_WRITE  ? ZE_MEMORY_ACCESS_ATTRIBUTE_READWRITE
      : flags & UR_VIRTUAL_MEM_ACCESS_FLAG_READ_ONLY ? ZE_MEMORY_ACCESS_ATTRIBUTE_READONLY
                                                     : ZE_MEMORY_ACCESS_ATTRIBUTE_NONE;
  ZeContext& owner = ZeContext::of(context);
  MappedRanges& mappings = owner.mapped_ranges();
  std::unique_lock lock(mappings.mutex);
  // For a moment the pages are not there.
  if (const auto [first, last] = mappings.within(start, size);
      std::any_of(first, last, [&](const auto& entry) {
        return entry.second.access != access && !entry.second.is_new;
      })) {
    lock.unlock();
    owner.wait_for_all_work();
    lock.lock();
  }
  for (auto [next, last] = mappings.within(start, size); next != last; ++next) {
    auto& [address, mapping] = *next;
    mapping.is_new = false;
    if (mapping.access == access)
      continue;
    ZE_CALL(zeVirtualMemUnmap, owner.id(), address, mapping.size);
    owner.driver().note_unmapped(AddressRange::of(address, mapping.size));
    const ze_memory_access_attribute_t old = std::exchange(mapping.access, access);
    if (const ze_result_t status = map_in_driver(context, address, mapping)) {
      mapping.access = old;
      if (map_in_driver(context, address, mapping) != ZE_RESULT_SUCCESS)
        mappings.by_start.erase(next);
      fail_call(status, "zeVirtualMemMap");
    }
  }
}

ur_virtual_mem_access_flags_t ZeVirtualMemory::access(Context& context, const void* start) {
  check_reserved(context, start, granularity(context, false));
  MappedRanges& mappings = ZeContext::of(context).mapped_ranges();
  const std::lock_guard lock(mappings.mutex);
  const auto found = mappings.around(static_cast<const std::byte*>(start));
  const ze_memory_access_attribute_t access =
      found == mappings.by_start.end() ? ZE_MEMORY_ACCESS_ATTRIBUTE_NONE : found->second.access;
  return access == ZE_MEMORY_ACCESS_ATTRIBUTE_READWRITE  ? UR_VIRTUAL_MEM_ACCESS_FLAG_READ_WRITE
         : access == ZE_MEMORY_ACCESS_ATTRIBUTE_READONLY ? UR_VIRTUAL_MEM_ACCESS_FLAG_READ_ONLY
                                                         : UR_VIRTUAL_MEM_ACCESS_FLAG_NONE;
}

} // namespace reprise::level_zero
