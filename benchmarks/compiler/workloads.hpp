#pragma once

// What ur-bench-compiler and its worker both know of the workloads.

#include <array>

namespace reprise::bench {

inline constexpr std::array workload_names{
    "small_launches", "rounded",        "optimizer",   "broadcast", "broadcast_rows",
    "filter",         "matrix_product", "stencil",     "cg",        "cg_rewritten",
    "accessors",      "guarded",        "temporaries", "wave"};

/// Those whose kernels take less time than their launches.
inline constexpr std::array small_workloads{"small_launches", "rounded", "stencil", "cg",
                                            "cg_rewritten"};

/// Enough for a step to read what another left, and too few for rounding errors to grow.
inline constexpr unsigned checked_steps = 3;

} // namespace reprise::bench
