// Some of Intel's GPUs address an argument with 32 bits, so their driver refuses an allocation of
// 4 GiB or more. It lifts that limit on request, and kernels must then be compiled for it.
#pragma once

#include "base/setting_choice.hpp"

namespace reprise::intel {

/// The name that programs for Intel's GPUs already tell their users to set.
constexpr const char* large_allocations_variable = "UR_L0_ENABLE_RELAXED_ALLOCATION_LIMITS";

inline bool wants_large_allocations() {
  return choose_setting<bool>(large_allocations_variable,
                              {{"off", false}, {"on", true}, {"false", false}, {"true", true}});
}

/// For DeviceFacts::allocation_advice.
inline std::string large_allocations_advice() {
  return fmt::format(", or all of its memory with {}=1", large_allocations_variable);
}

} // namespace reprise::intel
