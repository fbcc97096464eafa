// The part of UR_LAYER_LIFETIME_VALIDATION that names a recorded launch whose argument points into
// freed USM. That is a warning and no refusal, because the kernel may never use the pointer.
#include "loader/layers/layer.hpp"

#include <map>
#include <mutex>
#include <set>
#include <vector>

namespace reprise::loader {
namespace {

ur_context_handle_t context_of(const Call& call) {
  if (const auto* context = call.find<ur_context_handle_t>("hContext"))
    return *context;
  return ask_context(*call.find<ur_queue_handle_t>("hQueue"));
}

template <class Value>
Value describe(ur_context_handle_t context, const void* address, ur_usm_alloc_info_t query) {
  return ask<Value>(tables_of(context).USM.pfnGetMemAllocInfo, context, address, query)
      .value_or(Value{});
}

/// Empty if the adapter lacks the extension.
std::vector<urx_kernel_address_t> addresses_in(ur_exp_command_buffer_handle_t buffer) {
  constexpr auto query = URX_COMMAND_BUFFER_INFO_KERNEL_ADDRESSES;
  const auto slot = extensions_of(buffer).pfnCommandBufferGetInfo;
  size_t size = 0;
  if (!slot || slot(buffer, query, 0, nullptr, &size) != UR_RESULT_SUCCESS || size == 0)
    return {};
  std::vector<urx_kernel_address_t> all(size / sizeof(urx_kernel_address_t));
  if (slot(buffer, query, size, all.data(), &size) != UR_RESULT_SUCCESS)
    return {};
  all.resize(size / sizeof(urx_kernel_address_t));
  return all;
}

class FreedMemoryLayer final : public Layer {
public:
  explicit FreedMemoryLayer(Logger& log) : log_(log) {}

  ur_result_t run(Call& call) override {
    if (call.frees_memory())
      return free(call);
    if (call.is(UR_FUNCTION_ENQUEUE_COMMAND_BUFFER_EXP))
      check(call);
    const ur_result_t result = call.proceed();
    if (call.is(UR_FUNCTION_COMMAND_BUFFER_CREATE_EXP) && result == UR_RESULT_SUCCESS) {
      const std::lock_guard lock(mutex_);
      named_.erase(**call.find<ur_exp_command_buffer_handle_t*>("phCommandBuffer"));
    }
    return result;
  }

private:
  ur_result_t free(Call& call) {
    const char* memory = *call.find<const char*>("pMem");
    auto* context = context_of(call);
    const size_t size =
        context && memory ? describe<size_t>(context, memory, UR_USM_ALLOC_INFO_SIZE) : 0;
    const ur_result_t result = call.proceed();
    if (result == UR_RESULT_SUCCESS && size) {
      const std::lock_guard lock(mutex_);
      freed_.erase(freed_.lower_bound(memory), freed_.lower_bound(memory + size));
      freed_.emplace(memory, size);
    }
    return result;
  }

  void check(const Call& call) {
    auto* buffer = *call.find<ur_exp_command_buffer_handle_t>("hCommandBuffer");
    auto* context = context_of(call);
    if (!buffer || !context)
      return;
    const std::vector<urx_kernel_address_t> addresses = addresses_in(buffer);
    const std::lock_guard lock(mutex_);
    for (const auto& [command, argument, address] : addresses) {
      const auto above = freed_.upper_bound(static_cast<const char*>(address));
      if (above == freed_.begin())
        continue;
      const auto& [base, size] = *std::prev(above);
      if (address < base + size &&
          describe<ur_usm_type_t>(context, address, UR_USM_ALLOC_INFO_TYPE) ==
              UR_USM_TYPE_UNKNOWN &&
          named_[buffer].emplace(command, argument).second)
        log_.write(UR_LOGGER_LEVEL_WARN,
                   fmt::format("{}: argument {} of command {} holds {}, in an allocation of {} "
                               "bytes that has been freed; the kernel must not use it",
                               call.function.name, argument, command, address, size));
    }
  }

  Logger& log_;
  std::mutex mutex_;
  /// Sizes by base. Another allocation may have taken the addresses since.
  std::map<const char*, size_t> freed_;
  /// The commands and arguments that have had their warning.
  std::map<ur_exp_command_buffer_handle_t, std::set<std::pair<uint32_t, uint32_t>>> named_;
};

} // namespace

std::unique_ptr<Layer> make_freed_memory_layer(Logger& log) {
  return std::make_unique<FreedMemoryLayer>(log);
}

} // namespace reprise::loader
