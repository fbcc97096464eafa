// How much a chain can hold, and the groups that it runs in.
#pragma once

#include "graph/passes/member.hpp"

namespace reprise {

/// Members that are fused, as one step of a chain.
struct Step {
  std::span<const Member> members;
  Shape shape;
  bool needs_group, is_open;

  [[nodiscard]] size_t group_size() const {
    return shape.local[0] * shape.local[1] * shape.local[2];
  }
};

/// Why a step is no part of any chain. A chain gives up most of the device, so each step must take
/// about as long there as a launch does.
std::optional<std::string> check_small(const Step& step, const DeviceFacts& device);
/// Whether a chain's groups must have just the size of the step's.
bool sets_size(const Step& step, const DeviceFacts& device);
/// Whether a chain whose size one step sets can have the other.
bool can_share_chain(const Step& setter, const Step& other, const DeviceFacts& device);

/// Whether each group of a step that is too large for a chain may run all of a small step first.
/// That is right if the small one only ever stores the same values again.
bool can_be_prologue(const Step& small, const Step& large, const DeviceFacts& device);
/// Whether the last group of a step to end should run all of a small step. That is always right. It
/// is faster than a launch if the small step takes one turn, and the device has room for all the
/// groups at once, since each waits for a counter before it ends.
bool can_be_epilogue(const Step& large, const Step& small, Device& device);
/// The work-items of each group then.
size_t size_with_epilogue(const Step& large, const Step& small);

/// Sets the groups of a chain's recipe, and how each phase uses them. `steps` has one for each.
void size_chain(ir::Recipe& recipe, std::span<const Step> steps, const DeviceFacts& device);

} // namespace reprise
