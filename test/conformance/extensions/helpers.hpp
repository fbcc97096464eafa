// Short forms of the extensions' calls.
#pragma once

#include "support/fixture.hpp"

namespace conformance {

inline ur_result_t set_enabled(const Recording& recording, CommandHandle command, bool enabled) {
  const urx_enable_update_t update{command, enabled};
  return urxCommandBufferUpdateEnabled(recording, 1, &update);
}

/// Gives how many uses it moved.
inline uint32_t rebind(const Recording& recording, const std::vector<urx_rebinding_t>& batch) {
  uint32_t moved = UINT32_MAX;
  check(urxCommandBufferRebind(recording, batch.size(), batch.data(), &moved));
  return moved;
}

inline Node copy_in(Node head, Node original) {
  Node copy;
  check(urxCommandGetCopy(head.handle, original, &copy.handle));
  return copy;
}

inline std::vector<CommandHandle> commands_of(const Recording& recording) {
  return info_list<CommandHandle>(urxCommandBufferGetInfo, recording,
                                  URX_COMMAND_BUFFER_INFO_COMMANDS);
}

inline urx_memory_usage_t usage_of(const Recording& recording) {
  return info<urx_memory_usage_t>(urxCommandBufferGetInfo, recording,
                                  URX_COMMAND_BUFFER_INFO_MEMORY_USAGE);
}

/// Lets a kernel reach memory that is not among its pointer arguments.
inline ur_kernel_handle_t following_pointers(ur_kernel_handle_t kernel) {
  const ur_bool_t on = 1;
  check(urKernelSetExecInfo(kernel, UR_KERNEL_EXEC_INFO_USM_INDIRECT_ACCESS, sizeof on, nullptr,
                            &on));
  return kernel;
}

/// The argument of the kernel add_through.
inline Argument captures(uint32_t amount, const uint8_t* address) {
  return Argument::of(std::array<uint64_t, 2>{amount, reinterpret_cast<uint64_t>(address)});
}

/// Adding it counts down by one.
constexpr uint32_t minus_one = UINT32_MAX;

} // namespace conformance
