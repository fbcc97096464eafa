// Initialization, extensions and contexts.
//
// Beside what the specification forbids, this driver punishes what Intel's does:
// - An immediate list reads an upload's pageable source in the append, as on Xe2, unless the copy
//   has a wait event or a pending download has that address.
// - The host's write to shared memory is lost once a command that names it has been submitted.
// - Events inside a list that are not reset order only its first run.
// - The device is lost if pending work uses freed memory, if a pointer argument outlasts its
//   allocation, even if a new one has the address, or if an append meets another thread's
//   synchronize. After a free of up to 1 MiB, the next allocation of that size has its address.
// - An event that an in-order immediate list has used cannot be waited for before its next signal
//   is submitted.
// - A mutable list skips an update to an equal pointer. It refuses a kernel whose source has a
//   noinline function, and a swap among kernels whose source has printf.
// - A list that ran such a printf and is never synchronized leaks an object of the kind "output".
// - An argument of the wrong size is cut or padded.
// - A module that was made from OpenCL C exports no function.
// - A change of access maps again from offset 0, and an unmap takes only the first mapping of a
//   range.
// - Builds before 39122 ignore an offset into physical memory, and their IPC handles are bare file
//   descriptors. Before 33276, an appended list overtakes earlier commands.
// - Each queue group has a hardware queue for each index, and one for low priority.
//
// It does not notice an event whose scope flushes too little.
//
// The validation layer of loader 1.33.1 refuses OpenCL C, so tests under it use SPIR-V. Its
// ZE_ENABLE_HANDLE_LIFETIME check takes a new immediate list for a closed one and refuses every
// append, so that stays off, and this driver refuses destroyed handles itself.
#include "level_zero/driver.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>

namespace sim::level_zero {
namespace {

/// In the layout of Intel's GPU driver, whose clients compare the build number.
constexpr uint32_t driver_series = 1 << 24 | 6 << 16;

const Task::Clock::time_point power_on = Task::Clock::now();

std::vector<ze_driver_extension_properties_t> read_extensions() {
  std::vector<ze_driver_extension_properties_t> extensions{
      {ZE_EVENT_POOL_COUNTER_BASED_EXP_NAME, ZE_EVENT_POOL_COUNTER_BASED_EXP_VERSION_1_0},
      {ZE_GLOBAL_OFFSET_EXP_NAME, ZE_GLOBAL_OFFSET_EXP_VERSION_1_0},
      {ZE_IMMEDIATE_COMMAND_LIST_APPEND_EXP_NAME, ZE_IMMEDIATE_COMMAND_LIST_APPEND_EXP_VERSION_1_0},
      {ZE_MODULE_PROGRAM_EXP_NAME, ZE_MODULE_PROGRAM_EXP_VERSION_1_0},
      {ZE_MUTABLE_COMMAND_LIST_EXP_NAME, ZE_MUTABLE_COMMAND_LIST_EXP_VERSION_1_1},
      {ZE_RELAXED_ALLOCATION_LIMITS_EXP_NAME, ZE_RELAXED_ALLOCATION_LIMITS_EXP_VERSION_1_0},
      {"ZE_intel_experimental_xe_device_properties", ZE_MAKE_VERSION(1, 0)},
      {SYSTEM_MEMORY_EXTENSION, ZE_MAKE_VERSION(1, 0)},
      {ZE_PCI_PROPERTIES_EXT_NAME, ZE_PCI_PROPERTIES_EXT_VERSION_1_0}};
  for (const std::string& name : read_list("REPRISE_SIM_WITHOUT")) {
    const auto is_named = [&](const ze_driver_extension_properties_t& extension) {
      const std::string full_name = lower_case(extension.name);
      return full_name == name || full_name == "ze_experimental_" + name;
    };
    if (std::erase_if(extensions, is_named) == 0)
      throw std::invalid_argument(fmt::format(
          "REPRISE_SIM_WITHOUT has \"{}\" twice, or it is not an extension of this driver, such as "
          "mutable_command_list",
          name));
  }
  return extensions;
}

uint32_t read_build() {
  const std::vector<std::string> words = read_list("REPRISE_SIM_BUILD");
  if (words.empty())
    return latest_build;
  uint16_t build = 0;
  const char* end = words[0].data() + words[0].size();
  if (std::from_chars(words[0].data(), end, build).ptr != end || build == 0 || words.size() > 1)
    throw std::invalid_argument("REPRISE_SIM_BUILD must be a number from 1 to 65535");
  return build;
}

Version read_api() {
  const std::vector<std::string> words = read_list("REPRISE_SIM_API");
  for (int minor = 12; minor <= 15; ++minor)
    if (words.empty() || words == std::vector{fmt::format("1.{}", minor)})
      return {1, minor};
  throw std::invalid_argument("REPRISE_SIM_API must be a version from 1.12 to 1.15");
}

void initialize() {
  if (driver().handle)
    return;
  validate_settings();
  driver().extensions = read_extensions();
  driver().build = read_build();
  driver().api = read_api();
  require(settings().devices > 0, "REPRISE_SIM_DEVICES is 0", ZE_RESULT_ERROR_UNINITIALIZED);
  for (int root = 0; root < settings().devices; ++root)
    for (int sub_device = -1; sub_device < sub_devices_per_device; ++sub_device)
      driver().devices.push_back(
          {root, sub_device, std::bit_cast<ze_device_handle_t>(unique_handle())});
  driver().handle = std::bit_cast<ze_driver_handle_t>(unique_handle());
}

void create_context(ze_driver_handle_t owner, const ze_context_desc_t* description,
                    std::span<ze_device_handle_t> devices, ze_context_handle_t* handle) {
  check_driver(owner);
  deref(description, ZE_STRUCTURE_TYPE_CONTEXT_DESC);
  auto context = std::make_shared<Context>();
  if (!devices.empty())
    context->devices = 0;
  for (ze_device_handle_t device : devices)
    context->devices |= 1U << get_device(device).root;
  auto& result = deref(handle);
  result = context->handle = driver().contexts.add(context);
}

size_t count_allocations() {
  return std::count_if(
      driver().allocations.begin(), driver().allocations.end(), [](const auto& entry) {
        return engine().memory.find(entry.first)->kind != Region::Kind::module_global;
      });
}

[[gnu::constructor]] void take_census() {
  engine().census = {
      {"context", [] { return driver().contexts.size(); }},
      {"list", [] { return driver().lists.size(); }},
      {"queue", [] { return driver().queues.size(); }},
      {"fence", [] { return driver().fences.size(); }},
      {"event_pool", [] { return driver().event_pools.size(); }},
      {"event", [] { return driver().events.size(); }},
      {"module", [] { return driver().modules.size(); }},
      {"log", [] { return driver().logs.size(); }},
      {"kernel", [] { return driver().kernels.size(); }},
      {"allocation", count_allocations},
      {"image", [] { return driver().images.size(); }},
      {"sampler", [] { return driver().samplers.size(); }},
      {"output", [] { return driver().held_output; }},
      {"physical", [] { return driver().physical_memory.size(); }},
      {"reservation", [] { return driver().reservations.size(); }},
  };
}

} // namespace

Driver& driver() {
  static auto* instance = new Driver;
  return *instance;
}

uint64_t read_device_clock(uint32_t bits) {
  const std::chrono::nanoseconds elapsed = Task::Clock::now() - power_on;
  return elapsed.count() / nanoseconds_per_tick & ((uint64_t{1} << bits) - 1);
}

void Context::check_alive() const {
  if (!fault.empty())
    refuse(ZE_RESULT_ERROR_DEVICE_LOST, "earlier work faulted: " + fault);
}

void Object::require_idle(const char* kind) const {
  if (users > 0)
    refuse(ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE,
           fmt::format("submitted work still uses the {}", kind));
}

void Object::require_in(const std::shared_ptr<Context>& other, const char* kind) const {
  if (context != other)
    refuse(ZE_RESULT_ERROR_INVALID_ARGUMENT, fmt::format("the {} is of another context", kind));
}

void check_driver(ze_driver_handle_t handle) {
  require(handle && handle == driver().handle, "the driver is null or unknown",
          ZE_RESULT_ERROR_INVALID_NULL_HANDLE);
}

bool offers(std::string_view extension) {
  return std::any_of(driver().extensions.begin(), driver().extensions.end(),
                     [&](const auto& offered) { return offered.name == extension; });
}

void require_extension(const char* extension) {
  if (!offers(extension))
    refuse(ZE_RESULT_ERROR_UNSUPPORTED_FEATURE, fmt::format("{} is not offered", extension));
}

Task::Clock::time_point deadline_of(uint64_t timeout) {
  return timeout > INT64_MAX / 2 ? Task::Clock::time_point::max()
                                 : Task::Clock::now() + std::chrono::nanoseconds(timeout);
}

void synchronize(const std::shared_ptr<Context>& context, const TaskRef& task, uint64_t timeout) {
  if (timeout == 0)
    engine().scheduler.query(task);
  else
    engine().scheduler.wait(task, deadline_of(timeout));
  context->check_alive();
  if (!is_complete(task))
    set_not_ready();
}

TABLE_ENTRY(zeInit, Global.pfnInit, ze_init_flags_t flags) {
  require(flags != ZE_INIT_FLAG_VPU_ONLY, "this is a GPU driver", ZE_RESULT_ERROR_UNINITIALIZED);
  initialize();
}

TABLE_ENTRY(zeInitDrivers, Global.pfnInitDrivers, uint32_t* count, ze_driver_handle_t* drivers,
            ze_init_driver_type_desc_t* description) {
  const bool wanted = (deref(description).flags & ZE_INIT_DRIVER_TYPE_FLAG_GPU) != 0;
  initialize();
  for (ze_driver_handle_t& handle : answer_count(count, drivers, wanted ? 1 : 0))
    handle = driver().handle;
}

ENTRY(Driver, Get, uint32_t* count, ze_driver_handle_t* drivers) {
  require(driver().handle != nullptr, "zeInit has not succeeded", ZE_RESULT_ERROR_UNINITIALIZED);
  for (ze_driver_handle_t& handle : answer_count(count, drivers, 1))
    handle = driver().handle;
}

ENTRY(Driver, GetApiVersion, ze_driver_handle_t handle, ze_api_version_t* version) {
  check_driver(handle);
  deref(version) =
      static_cast<ze_api_version_t>(ZE_MAKE_VERSION(driver().api.major, driver().api.minor));
}

ENTRY(Driver, GetProperties, ze_driver_handle_t handle, ze_driver_properties_t* properties) {
  check_driver(handle);
  deref(properties).driverVersion = driver_series | driver().build;
  std::memcpy(properties->uuid.id, "simulated driver", sizeof properties->uuid.id);
}

ENTRY(Driver, GetExtensionProperties, ze_driver_handle_t handle, uint32_t* count,
      ze_driver_extension_properties_t* extensions) {
  check_driver(handle);
  const auto wanted = answer_count(count, extensions, driver().extensions.size());
  std::copy_n(driver().extensions.begin(), wanted.size(), wanted.begin());
}

ENTRY(Driver, GetExtensionFunctionAddress, ze_driver_handle_t handle, const char* name,
      void** address) {
  check_driver(handle);
  deref(address) = nullptr;
  refuse(ZE_RESULT_ERROR_INVALID_ARGUMENT,
         fmt::format("there is no extension function {}", &deref(name)));
}

ENTRY(Driver, GetLastErrorDescription, ze_driver_handle_t handle, const char** text) {
  check_driver(handle);
  deref(text) = last_error().c_str();
}

ENTRY(Context, Create, ze_driver_handle_t owner, const ze_context_desc_t* description,
      ze_context_handle_t* handle) {
  create_context(owner, description, {}, handle);
}

ENTRY(Context, CreateEx, ze_driver_handle_t owner, const ze_context_desc_t* description,
      uint32_t count, ze_device_handle_t* devices, ze_context_handle_t* handle) {
  create_context(owner, description, array_of(devices, count), handle);
}

ENTRY(Context, Destroy, ze_context_handle_t handle) {
  get_context(handle);
  driver().contexts.remove(handle);
}

ENTRY(Context, GetStatus, ze_context_handle_t handle) {
  get_context(handle)->check_alive();
}

} // namespace sim::level_zero
