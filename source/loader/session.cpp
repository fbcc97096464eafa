#include "loader/session.hpp"

#include "generated/loader_api.hpp"
#include "generated/names.hpp"
#include "loader/config.hpp"
#include "loader/dispatch.hpp"
#include "loader/layers/stack.hpp"

#include <algorithm>
#include <utility>

namespace reprise::loader {
namespace {

// Nothing here has a destructor: libsycl tears the loader down from its own exit handler, which may
// run after ours would have.

/// Guards the count, and is held while adapters start and stop, so that the two never overlap.
std::mutex lifetime_mutex;
uint64_t init_count = 0;

/// Guards the pointer alone, so that a callback from a starting adapter can call the API.
std::mutex state_mutex;
std::shared_ptr<Session>* active = nullptr;

/// The old session ends when the result is dropped, with the lock free.
std::unique_ptr<std::shared_ptr<Session>> replace_active(std::shared_ptr<Session>* session) {
  const std::lock_guard lock(state_mutex);
  return std::unique_ptr<std::shared_ptr<Session>>(std::exchange(active, session));
}

std::shared_ptr<Session> active_session() {
  const std::lock_guard lock(state_mutex);
  return active ? *active : nullptr;
}

std::vector<ur_device_handle_t> partition(ur_device_handle_t device) {
  const ur_device_partition_property_t property = {
      UR_DEVICE_PARTITION_BY_AFFINITY_DOMAIN,
      {.affinity_domain = UR_DEVICE_AFFINITY_DOMAIN_FLAG_NEXT_PARTITIONABLE}};
  const ur_device_partition_properties_t properties = {
      UR_STRUCTURE_TYPE_DEVICE_PARTITION_PROPERTIES, nullptr, &property, 1};
  const auto slot = tables_of(device).Device.pfnPartition;
  uint32_t count = 0;
  ur_result_t result =
      slot ? slot(device, &properties, 0, nullptr, &count) : UR_RESULT_ERROR_UNSUPPORTED_FEATURE;
  std::vector<ur_device_handle_t> parts(result == UR_RESULT_SUCCESS ? count : 0);
  // A driver may count the parts and then refuse to make them.
  if (!parts.empty())
    result = slot(device, &properties, count, parts.data(), nullptr);
  if (result == UR_RESULT_SUCCESS)
    return parts;
  loader_log().write(UR_LOGGER_LEVEL_WARN,
                     fmt::format("ONEAPI_DEVICE_SELECTOR asks for the sub-devices of a device that "
                                 "has none: urDevicePartition returned {}",
                                 name_of(result)));
  return {};
}

/// Keeps a broken installation from looking like a machine with no devices.
void fail_if_any_is_faulty(const Discovery& discovery) {
  std::string reasons;
  for (const AdapterLibrary& library : discovery.libraries) {
    if (discovery.forced || library.state == URX_LIBRARY_STATE_BROKEN)
      reasons += fmt::format("; {}: {}", library.name, library.reason);
  }
  if (!reasons.empty())
    fail(UR_RESULT_ERROR_UNINITIALIZED, "no adapter could be loaded{}", reasons);
}

} // namespace

Session::~Session() {
  for (const auto& [parent, parts] : sub_devices_) {
    for (ur_device_handle_t part : parts) {
      if (const auto release = tables_of(part).Device.pfnRelease)
        release(part);
    }
  }
  for (const AdapterLibrary& library : discovery_.libraries)
    release_adapter(library);
}

std::shared_ptr<Session> Session::current() {
  std::shared_ptr<Session> session = active_session();
  if (!session)
    fail(UR_RESULT_ERROR_UNINITIALIZED, "the loader is not initialized; call urLoaderInit first");
  return session;
}

std::vector<ur_adapter_handle_t> Session::adapters() const {
  std::vector<ur_adapter_handle_t> result;
  for (const AdapterLibrary& library : discovery_.libraries) {
    if (library.adapter)
      result.push_back(library.adapter);
  }
  return result;
}

std::vector<ur_device_handle_t> Session::sub_devices(ur_device_handle_t device) {
  const std::lock_guard lock(sub_devices_mutex_);
  auto found = sub_devices_.find(device);
  if (found == sub_devices_.end())
    found = sub_devices_.emplace(device, partition(device)).first;
  return found->second;
}

void api::urLoaderInit(ur_device_init_flags_t /*device_flags*/, ur_loader_config_handle_t config) {
  const std::lock_guard lock(lifetime_mutex);
  if (init_count == 0) {
    std::shared_ptr<LayerStack> layers = make_layers(effective_options(config));
    replace_active(new std::shared_ptr<Session>(std::make_shared<Session>()));
    replace_layers(std::move(layers));
  }
  ++init_count;
}

void api::urLoaderTearDown() {
  const std::lock_guard lock(lifetime_mutex);
  if (init_count == 0)
    fail(UR_RESULT_ERROR_UNINITIALIZED, "there is no urLoaderInit left for this call to undo");
  if (--init_count == 0) {
    replace_layers(nullptr);
    replace_active(nullptr);
  }
}

void api::urAdapterGet(uint32_t room, ur_adapter_handle_t* handles, uint32_t* count) {
  const std::shared_ptr<Session> session = Session::current();
  const std::vector<ur_adapter_handle_t> adapters = session->adapters();
  if (adapters.empty())
    fail_if_any_is_faulty(session->discovery());
  for (size_t i = 0; handles && i < std::min<size_t>(room, adapters.size()); ++i)
    require_success(tables_of(adapters[i]).Adapter.pfnGet(1, &handles[i], nullptr),
                    first_word(adapters[i]));
  if (count)
    *count = static_cast<uint32_t>(adapters.size());
}

void api::urAdapterGetLastError(ur_adapter_handle_t adapter, const char** message, int32_t* code) {
  if (*last_refusal()) {
    *message = last_refusal();
    *code = 0;
    return;
  }
  call_adapter("urAdapterGetLastError", tables_of(adapter).Adapter.pfnGetLastError, adapter,
               message, code);
}

void api::urxLoaderGetLastError(const char** message) {
  *message = last_refusal();
  const std::shared_ptr<Session> session = **message ? nullptr : active_session();
  if (!session)
    return;
  for (const AdapterLibrary& library : session->discovery().libraries) {
    if (!library.adapter || first_word(library.adapter) != last_failed_adapter())
      continue;
    const char* own = nullptr;
    int32_t code = 0;
    if (const auto slot = tables_of(library.adapter).Adapter.pfnGetLastError)
      slot(library.adapter, &own, &code);
    *message = own ? own : "";
  }
}

void api::urxLoaderGetAdapterRelease(ur_adapter_handle_t adapter, const char** name) {
  *name = release_of(adapter).name;
}

void api::urxLoaderGetLibraries(uint32_t room, urx_library_report_t* reports, uint32_t* count) {
  const std::shared_ptr<Session> session = Session::current();
  const std::vector<AdapterLibrary>& libraries = session->discovery().libraries;
  for (size_t i = 0; reports && i < std::min<size_t>(room, libraries.size()); ++i) {
    const AdapterLibrary& library = libraries[i];
    reports[i] = {library.name.c_str(), library.path.c_str(), library.state, library.reason.c_str(),
                  library.adapter};
  }
  if (count)
    *count = static_cast<uint32_t>(libraries.size());
}

} // namespace reprise::loader
