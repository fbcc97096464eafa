#include "loader/clients.hpp"

#include "abi/dpcpp_release.hpp"
#include "abi/shared_library.hpp"
#include "loader/failure.hpp"

#include <ur_ddi.h>

#include <mutex>

namespace reprise::loader {
namespace {

// A stock loader passes on neither urLoaderInit nor urLoaderTearDown. Its references to adapters
// stand for them.
std::mutex guest_mutex;
bool is_started = false;
size_t adapter_references = 0;

ur_result_t get_adapters(uint32_t room, ur_adapter_handle_t* adapters, uint32_t* count_out) {
  const std::lock_guard lock(guest_mutex);
  if (!is_started) {
    if (const ur_result_t result = urLoaderInit(0, nullptr); result != UR_RESULT_SUCCESS)
      return result;
    is_started = true;
  }
  uint32_t count = 0;
  const ur_result_t result = urAdapterGet(room, adapters, &count);
  if (result == UR_RESULT_SUCCESS && adapters)
    adapter_references += std::min(room, count);
  if (count_out)
    *count_out = count;
  return result;
}

ur_result_t retain_adapter(ur_adapter_handle_t adapter) {
  const std::lock_guard lock(guest_mutex);
  const ur_result_t result = urAdapterRetain(adapter);
  adapter_references += result == UR_RESULT_SUCCESS;
  return result;
}

ur_result_t release_adapter(ur_adapter_handle_t adapter) {
  const std::lock_guard lock(guest_mutex);
  const ur_result_t result = urAdapterRelease(adapter);
  if (result != UR_RESULT_SUCCESS || adapter_references == 0 || --adapter_references != 0)
    return result;
  is_started = false;
  return urLoaderTearDown();
}

} // namespace

void meet_client(const void* caller) noexcept {
  const CodeSegment segment = segment_at(caller);
  if (later_client_at(caller) || !is_sycl_library(segment.file))
    return;
  const Identity identity = identify(segment.file);
  if (!identity.release)
    stop_for(identity.refusal);
  if (identity.release == releases.data())
    return;
  auto* const client = new LaterClient{segment.start, segment.size, identity.release, nullptr};
  while (!later_clients.compare_exchange_weak(client->next, client)) {
  }
}

ur_result_t give_table(const TableRequest& request) noexcept {
  return guarded(request.getter, [&] {
    const Release* const release = request.release();
    require_success(release ? request.answer(*release, tables_for(*release))
                            : UR_RESULT_ERROR_UNSUPPORTED_VERSION,
                    nullptr);
    if (std::string_view(request.getter) == "urGetAdapterProcAddrTable" &&
        request.is_from_stock_loader()) {
      auto& table = *static_cast<ur_adapter_dditable_t*>(request.table);
      table.pfnGet = get_adapters;
      table.pfnRetain = retain_adapter;
      table.pfnRelease = release_adapter;
    }
  });
}

} // namespace reprise::loader
