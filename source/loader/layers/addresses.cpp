// The part of UR_LAYER_PARAMETER_VALIDATION that catches a USM pointer where the host is to read an
// argument from memory. An update takes a pointer's address, and most other calls the pointer.
#include "loader/layers/layer.hpp"
#include "loader/layers/walk.hpp"

#include <algorithm>
#include <map>
#include <mutex>

namespace reprise::loader {
namespace {

constexpr std::string_view address_of_pointer = "pNewPointerArg";
constexpr std::string_view addresses[] = {address_of_pointer, "pNewValueArg", "pArgValue", "pValue",
                                          "value"};

ur_usm_type_t type_of(ur_context_handle_t context, const void* address) {
  return ask<ur_usm_type_t>(tables_of(context).USM.pfnGetMemAllocInfo, context, address,
                            UR_USM_ALLOC_INFO_TYPE)
      .value_or(UR_USM_TYPE_UNKNOWN);
}

class AddressLayer final : public Layer {
public:
  ur_result_t run(Call& call) override {
    // That call has the name of an address for the pointer itself.
    if (call.is(UR_FUNCTION_KERNEL_SET_ARG_POINTER))
      return call.proceed();
    const Record arguments = call.record();
    for (const Member& member : arguments.members())
      check(call, {nullptr, arguments, member, -1});
    visit_inputs(arguments, [&](const Place& place) {
      if (!place.type)
        return;
      const Record fields(*place.type, place.address);
      for (const Member& field : fields.members())
        if (place.type->kind == Kind::structure || &field == place.owner.choice_in(place.member))
          check(call, {&place, fields, field, -1});
    });
    const ur_result_t result = call.proceed();
    if (call.is(UR_FUNCTION_COMMAND_BUFFER_CREATE_EXP) && result == UR_RESULT_SUCCESS) {
      const std::lock_guard lock(mutex_);
      contexts_[**call.find<ur_exp_command_buffer_handle_t*>("phCommandBuffer")] =
          *call.find<ur_context_handle_t>("hContext");
    }
    return result;
  }

private:
  /// Null if it is not known. No query gives that of a command buffer.
  ur_context_handle_t context_of(const Call& call) {
    if (const auto* buffer = call.find<ur_exp_command_buffer_handle_t>("hCommandBuffer")) {
      const std::lock_guard lock(mutex_);
      return contexts_[*buffer];
    }
    if (const auto* queue = call.find<ur_queue_handle_t>("hQueue"))
      return ask_context(*queue);
    const auto* kernel = call.find<ur_kernel_handle_t>("hKernel");
    return kernel ? ask<ur_context_handle_t>(tables_of(*kernel).Kernel.pfnGetInfo, *kernel,
                                             UR_KERNEL_INFO_CONTEXT)
                        .value_or(nullptr)
                  : nullptr;
  }

  void check(const Call& call, const Place& place) {
    const Member& member = place.member;
    if (member.depth != 1 || member.is_output || std::ranges::count(addresses, member.name) == 0)
      return;
    const auto* address = load<const void*>(place.owner.address_of(member));
    auto* context = address ? context_of(call) : nullptr;
    const ur_usm_type_t type = context ? type_of(context, address) : UR_USM_TYPE_UNKNOWN;
    // A value may lie in host or shared memory, and so may a table of pointers.
    if (type == UR_USM_TYPE_DEVICE ||
        (type != UR_USM_TYPE_UNKNOWN && member.name == address_of_pointer &&
         type_of(context, load<const void*>(address)) == UR_USM_TYPE_UNKNOWN))
      fail(UR_RESULT_ERROR_INVALID_VALUE,
           "{} is the USM pointer {}; it must be the address of a variable that holds the argument",
           place.path(), address);
  }

  std::mutex mutex_;
  std::map<ur_exp_command_buffer_handle_t, ur_context_handle_t> contexts_;
};

} // namespace

std::unique_ptr<Layer> make_address_layer() {
  return std::make_unique<AddressLayer>();
}

} // namespace reprise::loader
