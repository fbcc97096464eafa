#include "backend.hpp"

#include "hal/adapter.hpp"
#include "hal/graph.hpp"
#include "runtime/queue/owned_command.hpp"
#include "runtime/sync/executor.hpp"
#include "runtime/sync/progress.hpp"

#include <deque>

namespace reprise::null {

Lines Driver::take_lines() {
  const std::lock_guard lock(mutex_);
  return std::exchange(lines_, {});
}

void Driver::note(std::string line) {
  const std::lock_guard lock(mutex_);
  lines_.push_back(std::move(line));
}

void Driver::pause_from(uint64_t time) {
  paused_at_ = time;
  paused_at_.notify_all();
}

void Driver::wait_for(uint64_t time) const {
  for (uint64_t paused_at = 0; time >= (paused_at = paused_at_);)
    paused_at_.wait(paused_at);
}

namespace {

using SharedDriver = std::shared_ptr<Driver>;

[[noreturn]] void lacks() {
  fail(UR_RESULT_ERROR_UNSUPPORTED_FEATURE, "the null backend cannot do this");
}

void fail_once_if(std::atomic<bool>& is_asked) {
  if (is_asked.exchange(false))
    fail(UR_RESULT_ERROR_OUT_OF_RESOURCES, "the test asked for a failure");
}

class NullEvent final : public Event {
public:
  explicit NullEvent(SharedDriver driver) : driver_(std::move(driver)) {}

  uint64_t time = 0;

private:
  void wait_impl() override {
    driver_->wait_for(time);
    fail_once_if(driver_->fails_wait);
  }
  ur_event_status_t status_impl() override {
    return driver_->has_passed(time) ? UR_EVENT_STATUS_COMPLETE : UR_EVENT_STATUS_SUBMITTED;
  }
  uint64_t timestamp_impl(ur_profiling_info_t) override { return time; }
  void notify_impl(ur_execution_info_t, std::function<void()> callback) override {
    poll_until([driver = driver_, time = time, callback] {
      return driver->has_passed(time) && (callback(), true);
    });
  }
  ur_native_handle_t native_handle_impl() override { return time; }

  SharedDriver driver_;
};

class NullProgress final : public Progress {
public:
  NullProgress(Queue& queue, SharedDriver driver)
      : Progress(queue.context().retire_list(), &queue.device()), driver_(std::move(driver)) {}

  /// Gives the submission's time.
  uint64_t submit() {
    std::unique_lock lock(mutex_);
    const uint64_t time = times_.emplace_back(++driver_->clock);
    lock.unlock();
    count();
    return time;
  }
  uint64_t mark() override { return submitted(); }
  bool has_passed(uint64_t number) noexcept override {
    const bool passed = driver_->has_passed(time_of(number));
    if (passed)
      advance(number);
    return passed;
  }
  void finish() noexcept override { driver_->wait_for(time_of(submitted())); }

private:
  uint64_t time_of(uint64_t number) {
    const std::lock_guard lock(mutex_);
    return times_[number];
  }

  SharedDriver driver_;
  std::mutex mutex_;
  std::vector<uint64_t> times_{0};
};

class NullQueue final : public Queue {
public:
  NullQueue(Context& context, ur_queue_flags_t flags, const SharedDriver& driver)
      : Queue(context, *context.devices()[0], flags), driver_(driver),
        progress_(open_progress<NullProgress>(*this, driver)) {}

  void* map(Buffer&, ur_map_flags_t, size_t, size_t, const Sync&) override { lacks(); }
  void unmap(Buffer&, void*, const Sync&) override { lacks(); }
  void flush() override {}

private:
  std::unique_ptr<Event> create_event() override { return std::make_unique<NullEvent>(driver_); }
  void encode(const Marker&, const Sync& sync) override {
    const uint64_t time = progress_->submit();
    if (sync.signal)
      static_cast<NullEvent*>(sync.signal)->time = time;
  }
  void note(std::string line, const Sync& sync) {
    driver_->note(std::move(line));
    encode(Marker{}, sync);
  }
  void encode(const Launch& launch, const Sync& sync) override {
    fail_once_if(driver_->fails_launch);
    const int number = *static_cast<const int*>((*launch.arguments)[0].data);
    if (driver_->on_launch)
      driver_->on_launch(number);
    note(fmt::format("launch {}({})", launch.kernel->name(), number), sync);
  }
  void encode(const Copy& copy, const Sync& sync) override {
    // As on a device, a copy whose sides overlap gives neither the old bytes nor the new.
    auto* to = static_cast<std::byte*>(copy.to.pointer());
    for (size_t index = copy.size; index-- > 0;)
      to[index] = static_cast<std::byte*>(copy.from.pointer())[index];
    note(fmt::format("copy {}", copy.size), sync);
  }
  void encode(const RectCopy&, const Sync&) override { lacks(); }
  void encode(const Fill& fill, const Sync& sync) override {
    for (size_t index = 0; index < fill.width; ++index)
      static_cast<std::byte*>(fill.to.pointer())[index] = fill.pattern[index % fill.pattern.size()];
    note(fmt::format("fill {}", fill.width), sync);
  }
  void encode(const Hint& hint, const Sync& sync) override {
    note(fmt::format("hint {}", hint.size), sync);
  }
  void finish_impl() override { progress_->finish(); }
  bool idle_impl() override { return progress_->has_passed(progress_->mark()); }
  ur_native_handle_t native_handle_impl() override { return 1; }

  SharedDriver driver_;
  OpenProgress<NullProgress> progress_;
};

/// It keeps copies, so a patch that never comes shows as an old value.
class NullGraph final : public Graph {
public:
  explicit NullGraph(SharedDriver driver) : driver_(std::move(driver)) {}

  void add(const Command& command, std::span<const Slot>, const LaunchState&) override {
    commands_.emplace_back(command);
  }
  void add_foreign(const std::function<void()>& record, std::span<const Slot>) override {
    record();
    commands_.emplace_back();
  }
  void seal() override { ++driver_->graphs_built; }
  void instantiate() override {}
  bool patch(std::span<const Patch> patches) override {
    for (const Patch& patch : patches)
      patch_command(patch.slot, *patch.launch);
    fail_once_if(driver_->fails_patch);
    return true;
  }
  bool patch_command(Slot slot, const Command& command) override {
    ++driver_->patches;
    commands_[slot].assign(command);
    return true;
  }
  void launch(Queue& queue, const Sync& sync) override {
    driver_->note(fmt::format("graph {}", commands_.size()));
    for (const OwnedCommand& command : commands_)
      queue.encode(*command, {});
    queue.encode(Command(), sync);
  }
  [[nodiscard]] bool serializes_launches() const override { return false; }
  ur_native_handle_t native_handle() override { return 1; }

private:
  SharedDriver driver_;
  std::deque<OwnedCommand> commands_;
};

class NullContext final : public Context {
public:
  NullContext(Device& device, SharedDriver driver)
      : Context({&device}), driver_(std::move(driver)) {}

  void* allocate(ur_usm_type_t, Device*, size_t size, size_t) override {
    if (driver_->live_allocations >= driver_->most_allocations)
      fail(UR_RESULT_ERROR_OUT_OF_DEVICE_MEMORY, "the test has left no memory");
    ++driver_->live_allocations;
    return std::memset(std::aligned_alloc(4096, (size + 4095) / 4096 * 4096), 0, size);
  }
  void free(const Allocation& allocation) override {
    wait_for_all_work();
    free_unused(allocation);
  }
  void free_unused(const Allocation& allocation) override {
    std::free(allocation.base);
    --driver_->live_allocations;
  }
  Ref<Queue> create_queue(Device&, ur_queue_flags_t flags) override {
    return make_ref<NullQueue>(*this, flags, driver_);
  }
  std::unique_ptr<Graph> create_graph(Device&, bool) override {
    return std::make_unique<NullGraph>(driver_);
  }
  [[nodiscard]] bool can_record(const Device&, const Command& command) const override {
    return !std::holds_alternative<Hint>(command) && !std::holds_alternative<Native>(command);
  }
  [[nodiscard]] bool heeds(const Device&, const Hint& hint) const override { return hint.prefetch; }

  [[nodiscard]] ur_native_handle_t native_handle() const override { lacks(); }
  Ref<Buffer> create_buffer(ur_mem_flags_t, size_t, void*) override { lacks(); }
  Ref<Program> create_program(const ProgramInput&) override { lacks(); }
  void link(std::span<Program* const>, const std::vector<Ref<Device>>&, const std::string&,
            Ref<Program>&) override {
    lacks();
  }
  Ref<Buffer> import_buffer(ur_native_handle_t, bool) override { lacks(); }
  Ref<Queue> import_queue(ur_native_handle_t, Device*, bool) override { lacks(); }
  Ref<Event> import_event(ur_native_handle_t, bool) override { lacks(); }
  Ref<Program> import_program(ur_native_handle_t, bool) override { lacks(); }
  Ref<Kernel> import_kernel(ur_native_handle_t, Program*, bool) override { lacks(); }

private:
  SharedDriver driver_;
};

class NullProgram final : public Program {
public:
  explicit NullProgram(Context& context) : Program(context, context.devices()) {}

  void build(const std::vector<Ref<Device>>&, const std::string&) override { lacks(); }
  void compile(const std::vector<Ref<Device>>&, const std::string&) override { lacks(); }
  Ref<Kernel> create_kernel(const char*) override { lacks(); }
  std::vector<SharedImage> code_for(const Device&) override {
    return {read_source("kernel void step() {}", 0, URX_SOURCE_LANGUAGE_OPENCL_C)};
  }
  std::vector<std::vector<std::byte>> binaries() override { lacks(); }
  std::vector<std::string> kernel_names() override { lacks(); }
  void query_build(Device&, ur_program_build_info_t, const Info&) override { lacks(); }
  Variable find_variable(Device&, const char*) override { lacks(); }
  void* find_function(Device&, const char*) override { lacks(); }
  ur_native_handle_t native_handle() override { lacks(); }
};

class NullKernel final : public Kernel {
public:
  NullKernel(Program& program, const std::string& name) : Kernel(program, name) {
    describe(2, {{.max_group_size = 64}});
  }

  bool query(ur_kernel_info_t, const Info&) override { return false; }
  bool query(Device&, ur_kernel_group_info_t, const Info&) override { return false; }
  bool query(Device&, ur_kernel_sub_group_info_t, const Info&) override { return false; }
  ur_native_handle_t native_handle() override { lacks(); }
};

class NullDevice final : public Device {
public:
  NullDevice(Platform& platform, urx_lowering_t lowering) : Device(platform) {
    facts_.name = "null";
    facts_.max_group_size = 64;
    facts_.max_group_extent = {64, 64, 64};
    facts_.max_group_counts = {UINT32_MAX, UINT32_MAX, UINT32_MAX};
    facts_.max_allocation = 1 << 30;
    facts_.host_usm = facts_.device_usm = facts_.shared_usm =
        UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_ACCESS;
    facts_.native_graphs = true;
    facts_.gains_from_lanes = false;
    facts_.fastest_lowering = lowering;
  }

  bool query(ur_device_info_t, const Info&) override { return false; }
  [[nodiscard]] ur_native_handle_t native_handle() const override { lacks(); }
  Clocks read_clocks() override { lacks(); }
};

class NullPlatform final : public Platform {
public:
  Ref<Context> create_context(std::vector<Ref<Device>>) override { lacks(); }
  Ref<Context> import_context(ur_native_handle_t, std::vector<Ref<Device>>, bool) override {
    lacks();
  }
};

class NullAdapter final : public Adapter {
public:
  NullAdapter() : Adapter(UR_BACKEND_UNKNOWN, "null") {}

  NullPlatform platform;

private:
  std::vector<std::unique_ptr<Platform>> discover() override { return {}; }
};

NullAdapter& null_adapter = *new NullAdapter;

} // namespace

Ref<Context> make_context(const std::shared_ptr<Driver>& driver, urx_lowering_t lowering) {
  return make_ref<NullContext>(*make_ref<NullDevice>(null_adapter.platform, lowering), driver);
}

Ref<Kernel> make_kernel(Context& context, const std::string& name) {
  return make_ref<NullKernel>(*make_ref<NullProgram>(context), name);
}

} // namespace reprise::null

reprise::Adapter& reprise::adapter() {
  return null::null_adapter;
}
