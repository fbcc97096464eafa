#pragma once

#include "adapters/level_zero/device.hpp"
#include "adapters/level_zero/queue/stream.hpp"
#include "hal/context.hpp"

namespace reprise::level_zero {

class ZeContext final : public Context {
public:
  ZeContext(ze_context_handle_t id, bool owned, const std::vector<Ref<Device>>& devices);
  ~ZeContext() override;

  static ZeContext& of(Context& context) { return static_cast<ZeContext&>(context); }

  [[nodiscard]] ze_context_handle_t id() const { return driver_->id(); }
  [[nodiscard]] DriverContext& driver() const { return *driver_; }
  MappedRanges& mapped_ranges() { return *mapped_ranges_; }
  [[nodiscard]] const ZeDevice& device(uint32_t index) const {
    return ZeDevice::of(*devices()[index]);
  }
  OpenProgress<Stream> open_stream(Device& device, ur_queue_flags_t flags);
  /// Copies into memory that no command names yet, and waits for that alone.
  void upload(void* to, const void* from, size_t size);

  [[nodiscard]] ur_native_handle_t native_handle() const override { return to_native(id()); }
  void* allocate(ur_usm_type_t type, Device* device, size_t size, size_t alignment) override;
  /// Returns at once; the memory stays until the work in flight is done.
  void free(const Allocation& allocation) override;
  bool may_wait_for_host() override { return driver_->may_wait_for_host(); }
  Allocation find_foreign(const void* pointer) override;
  std::shared_ptr<void> register_host(std::span<std::byte> pages, bool read_only) override;
  std::shared_ptr<void> export_memory(const Allocation& allocation, Parcel& parcel) override;
  std::shared_ptr<void> open_memory(Device& device, Received& received) override;

  Ref<Buffer> create_buffer(ur_mem_flags_t flags, size_t size, void* host) override;
  Ref<Queue> create_queue(Device& device, ur_queue_flags_t flags) override;
  Ref<Program> create_program(const ProgramInput& input) override;
  void link(std::span<Program* const> programs, const std::vector<Ref<Device>>& devices,
            const std::string& options, Ref<Program>& result) override;

  Ref<Buffer> import_buffer(ur_native_handle_t native, bool owned) override;
  Ref<Queue> import_queue(ur_native_handle_t native, Device* device, bool owned) override;
  Ref<Event> import_event(ur_native_handle_t native, bool owned) override;
  Ref<Program> import_program(ur_native_handle_t native, bool owned) override;
  Ref<Kernel> import_kernel(ur_native_handle_t native, Program* program, bool owned) override;

  std::unique_ptr<Graph> create_graph(Device& device, bool updatable) override;
  [[nodiscard]] bool can_record(const Device& device, const Command& command) const override;
  [[nodiscard]] bool heeds(const Device& device, const Hint& hint) const override;

private:
  /// What the driver knows of the allocation around `pointer`.
  Allocation ask_driver(const void* pointer);

  std::shared_ptr<DriverContext> driver_;
  std::unique_ptr<MappedRanges> mapped_ranges_ = std::make_unique<MappedRanges>();
  std::mutex upload_mutex_;
  OpenProgress<Stream> upload_stream_;
};

} // namespace reprise::level_zero
