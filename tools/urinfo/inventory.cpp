#include "inventory.hpp"

#include "answer.hpp"
#include "capabilities.hpp"
#include "mig.hpp"

#include <map>
#include <optional>
#include <vector>

namespace reprise::urinfo {
namespace {

using Devices = std::vector<ur_device_handle_t>;

template <class Handle, class Query>
using GetInfo = ur_result_t (*)(Handle, Query, size_t, void*, size_t*);

class Inventory {
public:
  explicit Inventory(Detail detail) : detail_(detail) {}

  Json take() {
    Json adapters = Json::array();
    if (succeeded(urLoaderInit(0, nullptr))) {
      // This fails, with the reasons, if a fault has left no adapter.
      uint32_t count = 0;
      succeeded(urAdapterGet(0, nullptr, &count));
      for (const urx_library_report_t& report : list<urx_library_report_t>(urxLoaderGetLibraries))
        adapters.push_back(describe_library(report));
      succeeded(urLoaderTearDown());
    }
    const std::optional<std::string> selector = setting("ONEAPI_DEVICE_SELECTOR");
    return {{"selector", selector ? Json(*selector) : Json()},
            {"adapters", adapters},
            {"mig", detail_.capabilities ? describe_mig(adapters) : Json()},
            {"errors", errors_}};
  }

private:
  /// Records the sentence for a failure, once however many devices repeat it.
  bool succeeded(ur_result_t result) {
    if (result == UR_RESULT_SUCCESS)
      return true;
    const char* message = nullptr;
    urxLoaderGetLastError(&message);
    const std::string sentence =
        fmt::format("{} ({})", message && *message ? message : "a call failed", name_of(result));
    if (std::find(errors_.begin(), errors_.end(), sentence) == errors_.end())
      errors_.push_back(sentence);
    return false;
  }

  template <class Item, class Function, class... Leading>
  std::vector<Item> list(Function function, Leading... leading) {
    uint32_t count = 0;
    if (!succeeded(function(leading..., 0, nullptr, &count)) || count == 0)
      return {};
    std::vector<Item> items(count);
    if (!succeeded(function(leading..., count, items.data(), nullptr)))
      return {};
    return items;
  }

  template <class Handle, class Query>
  static ur_result_t read(GetInfo<Handle, Query> get_info, Handle handle, Query query,
                          std::vector<char>& bytes) {
    size_t size = 0;
    const ur_result_t result = get_info(handle, query, 0, nullptr, &size);
    if (result != UR_RESULT_SUCCESS || size == 0)
      return result;
    bytes.resize(size);
    return get_info(handle, query, size, bytes.data(), nullptr);
  }

  /// Null if the adapter does not know the query.
  template <class T, class Handle, class Query>
  Json ask(GetInfo<Handle, Query> get_info, Handle handle, Query query) {
    std::vector<char> bytes;
    const ur_result_t result = read(get_info, handle, query, bytes);
    if (result == UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION ||
        result == UR_RESULT_ERROR_UNSUPPORTED_FEATURE || !succeeded(result))
      return {};
    return decode<T>(bytes);
  }

  /// Drivers refuse optional queries with all sorts of codes, so here any failure means "absent".
  template <class Handle, class Query>
  static Json every_answer(GetInfo<Handle, Query> get_info, Handle handle) {
    Json answers = Json::object();
    for_each_query(std::type_identity<Query>(), [&](Query query, auto type) {
      std::vector<char> bytes;
      if (read(get_info, handle, query, bytes) == UR_RESULT_SUCCESS)
        answers[short_name(query, "INFO_")] = decode<typename decltype(type)::type>(bytes);
    });
    return answers;
  }

  Json describe_command_buffers(ur_device_handle_t device) {
    using Updates = Flags<ur_device_command_buffer_update_capability_flag_t>;
    if (ask<bool>(urDeviceGetInfo, device, UR_DEVICE_INFO_COMMAND_BUFFER_SUPPORT_EXP) != true)
      return {};
    return {
        {"updates", ask<Updates>(urDeviceGetInfo, device,
                                 UR_DEVICE_INFO_COMMAND_BUFFER_UPDATE_CAPABILITIES_EXP)},
        {"command_events",
         ask<bool>(urDeviceGetInfo, device, UR_DEVICE_INFO_COMMAND_BUFFER_EVENT_SUPPORT_EXP)},
        {"lowering",
         ask<urx_lowering_t>(urxDeviceGetInfo, device, URX_DEVICE_INFO_DEFAULT_LOWERING)},
        {"native_lowering",
         ask<bool>(urxDeviceGetInfo, device, URX_DEVICE_INFO_NATIVE_LOWERING_SUPPORT)},
        {"dependent_launch", ask<bool>(urxDeviceGetInfo, device, URX_DEVICE_INFO_DEPENDENT_LAUNCH)},
        {"compiler", ask<bool>(urxDeviceGetInfo, device, URX_DEVICE_INFO_COMPILES_BUFFERS)},
        {"repeats", ask<bool>(urxDeviceGetInfo, device, URX_DEVICE_INFO_SPEEDS_UP_REPEATS)},
    };
  }

  /// Each name with its reason; null if the adapter cannot say.
  Json describe_quirks(ur_device_handle_t device) {
    const Json lines = ask<char[]>(urxDeviceGetInfo, device, URX_DEVICE_INFO_QUIRKS);
    if (lines.is_null())
      return {};
    Json quirks = Json::object();
    for (const std::string_view line : split(lines.get_ref<const std::string&>(), '\n')) {
      if (const size_t colon = line.find(':'); colon != line.npos)
        quirks[std::string(line.substr(0, colon))] = trim(line.substr(colon + 1));
    }
    return quirks;
  }

  Json describe_device(ur_device_handle_t device, const std::string& selector, bool selected) {
    Json result = {
        {"selector", selector},
        {"selected", selected},
        {"name", ask<char[]>(urDeviceGetInfo, device, UR_DEVICE_INFO_NAME)},
        {"type", ask<ur_device_type_t>(urDeviceGetInfo, device, UR_DEVICE_INFO_TYPE)},
        {"driver_version", ask<char[]>(urDeviceGetInfo, device, UR_DEVICE_INFO_DRIVER_VERSION)},
        {"source_language",
         ask<urx_source_language_t>(urxDeviceGetInfo, device, URX_DEVICE_INFO_SOURCE_LANGUAGE)},
        {"command_buffers", describe_command_buffers(device)},
        {"quirks", describe_quirks(device)},
    };
    if (detail_.capabilities) {
      Json answers = every_answer(urDeviceGetInfo, device);
      result.update(summarize(answers));
      result["peers"] = nullptr;
      if (detail_.every_query)
        result["info"] = std::move(answers);
    }
    return result;
  }

  /// ".*" for each level that `device` lies below `root`; nothing if it is not a part of it.
  static std::string levels_below(ur_device_handle_t device, ur_device_handle_t root) {
    std::string levels;
    for (; device && device != root; levels += ".*") {
      if (urDeviceGetInfo(device, UR_DEVICE_INFO_PARENT_DEVICE, sizeof(ur_device_handle_t), &device,
                          nullptr) != UR_RESULT_SUCCESS)
        return {};
    }
    return device ? levels : "";
  }

  /// What `device` can do with the memory of each other device of its platform; null if the
  /// adapter cannot say.
  static Json describe_peers(ur_device_handle_t device, const Devices& all,
                             const std::vector<std::string>& selectors) {
    Json peers = Json::array();
    for (size_t i = 0; i < all.size(); ++i) {
      const auto can = [&](ur_exp_peer_info_t query) {
        int answer = 0;
        const ur_result_t result =
            urUsmP2PPeerAccessGetInfoExp(device, all[i], query, sizeof answer, &answer, nullptr);
        return result == UR_RESULT_SUCCESS ? Json(answer != 0) : Json();
      };
      if (all[i] == device)
        continue;
      peers.push_back({{"selector", selectors[i]},
                       {"access", can(UR_EXP_PEER_INFO_UR_PEER_ACCESS_SUPPORT)},
                       {"atomics", can(UR_EXP_PEER_INFO_UR_PEER_ATOMICS_SUPPORT)}});
      if (peers.back()["access"].is_null())
        return {};
    }
    return peers;
  }

  Json describe_devices(ur_platform_handle_t platform, const std::string& backend) {
    const Devices roots = list<ur_device_handle_t>(urDeviceGet, platform, UR_DEVICE_TYPE_ALL);
    const Devices selected =
        list<ur_device_handle_t>(urDeviceGetSelected, platform, UR_DEVICE_TYPE_ALL);
    Json devices = Json::array();
    std::vector<std::string> selectors;
    for (size_t i = 0; i < roots.size(); ++i)
      selectors.push_back(fmt::format("{}:{}", backend, devices_seen_[backend]++));
    for (size_t i = 0; i < roots.size(); ++i) {
      ur_device_handle_t root = roots[i];
      const std::string& selector = selectors[i];
      const bool is_selected = std::find(selected.begin(), selected.end(), root) != selected.end();
      devices.push_back(describe_device(root, selector, is_selected));
      if (detail_.capabilities)
        devices.back()["peers"] = describe_peers(root, roots, selectors);
      for (ur_device_handle_t part : selected) {
        if (const std::string levels = levels_below(part, root); !levels.empty())
          devices.push_back(describe_device(part, selector + levels, true));
      }
    }
    return devices;
  }

  Json describe_platform(ur_platform_handle_t platform) {
    const Json backend = ask<ur_backend_t>(urPlatformGetInfo, platform, UR_PLATFORM_INFO_BACKEND);
    Json result = {
        {"name", ask<char[]>(urPlatformGetInfo, platform, UR_PLATFORM_INFO_NAME)},
        {"version", ask<char[]>(urPlatformGetInfo, platform, UR_PLATFORM_INFO_VERSION)},
        {"devices", describe_devices(platform, backend.is_null() ? "unknown" : backend)},
    };
    if (detail_.every_query)
      result["info"] = every_answer(urPlatformGetInfo, platform);
    return result;
  }

  Json notes() {
    Json lines = Json::array();
    const char* text = nullptr;
    if (urxAdapterGetNotes(adapter_, &text) != UR_RESULT_SUCCESS)
      return lines;
    for (const std::string_view line : split(text, '\n')) {
      if (!trim(line).empty())
        lines.push_back(trim(line));
    }
    return lines;
  }

  Json describe_library(const urx_library_report_t& report) {
    adapter_ = report.hAdapter;
    Json platforms = Json::array();
    if (adapter_) {
      for (ur_platform_handle_t platform : list<ur_platform_handle_t>(urPlatformGet, adapter_))
        platforms.push_back(describe_platform(platform));
    }
    return {{"name", report.pName},
            {"state", short_name(report.state, "STATE_")},
            {"path", report.pPath},
            {"notes", adapter_ ? notes() : Json::array({report.pReason})},
            {"platforms", platforms}};
  }

  Detail detail_;
  /// The adapter being walked, which holds the last error.
  ur_adapter_handle_t adapter_ = nullptr;
  std::map<std::string, uint32_t> devices_seen_;
  std::vector<std::string> errors_;
};

} // namespace

Json take_inventory(Detail detail) {
  return Inventory(detail).take();
}

} // namespace reprise::urinfo
