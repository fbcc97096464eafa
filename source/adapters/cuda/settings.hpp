#pragma once

#include "ir/ptx/dependent_launch.hpp"

namespace reprise::vendor {

/// The REPRISE_CUDA_ environment variables.
struct Settings {
  bool dependent_launch;
  ptx::Placement placement;
  /// Graphs copy and fill with our kernels, and not with the driver's nodes.
  bool builtin_kernels;
};

/// Read once. Refuses a value that is not understood.
const Settings& settings();

} // namespace reprise::vendor
