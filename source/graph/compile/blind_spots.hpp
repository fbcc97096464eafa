#pragma once

#include "graph/passes/design.hpp"

namespace reprise {

/// A trial sees only what is left in memory. So where a command's floating-point results are
/// written over, or are temporary, what it shows holds for one arrangement of the accesses alone.
/// This gives that arrangement, as numbers that are only good for comparing, or nothing if a trial
/// sees all such results.
std::vector<Wide> blind_spots(const Design& design);

} // namespace reprise
