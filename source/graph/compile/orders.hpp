// Finding the order in which a driver takes a kernel's sums and products, from its results alone.
#pragma once

#include "graph/passes/member.hpp"
#include <functional>

#include <boost/dynamic_bitset.hpp>

namespace reprise {

/// For each word that a probe writes: whether the kernel itself gives another.
using Misses = boost::dynamic_bitset<>;
using Probe = std::function<Misses(const ir::Orders&)>;

ir::Orders written_orders(const ir::Analysis& code);

/// Gives orders for the member's trees with which `run` has no misses, if it finds any in a limited
/// number of runs.
std::optional<ir::Orders> search_orders(const Member& member, const Probe& run);

} // namespace reprise
