// Gives kernels a variant that may start before its predecessors have finished.
// docs/dependent-launch.md says why that cannot change a result.
// A variant shares the module's globals with its original. Where they are lower, the module's
// .version and .target are raised to 7.8 and sm_90.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace reprise::ptx {

/// How a variant begins. Every placement waits before anything touches memory.
enum class Placement {
  wait_first,    ///< Wait, then let the next kernel start: one kernel runs ahead.
  trigger_first, ///< Let the next kernel start, then wait: several may run ahead.
  wait_only,     ///< The next kernel starts when this one's blocks exit.
};

struct LeftAlone {
  std::string kernel; ///< Empty where the reason holds for the whole module.
  std::string reason;
};

struct Edited {
  /// The module with the variants after its own functions. Empty where `kernels` is.
  std::string text;
  /// The original names of the kernels that have a variant, in the module's order.
  std::vector<std::string> kernels;
  std::vector<LeftAlone> left_alone;
};

/// Edits a whole module, one that is not linked with others afterwards, for a device (`sm` is 90
/// for compute capability 9.0). Takes time linear in the text, and accepts any bytes.
///
/// A variant is a function of its own to the driver: it has its own attributes, and may use more
/// registers than its original, and so allow a smaller block.
[[nodiscard]] Edited add_dependent_variants(std::string_view ptx, unsigned sm, Placement placement);

[[nodiscard]] std::string variant_name(std::string_view kernel);

} // namespace reprise::ptx
