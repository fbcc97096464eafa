// Launches of several dimensions beside flat ones that work as groups.
#include "joins.hpp"

namespace conformance {
namespace {

using Planes = JoinTest;

// A driver of SPIR-V may cut sub-groups, and order a group's sum, by the group's rows.
TEST_P(Planes, DoNotReshapeTheGroupsOfAFlatKernel) {
  const Memory &a = words(many), &b = words(many), &c = words(many);
  add("dense", {{32, many / 32}}, {b, a});
  add("mirror", {{many}, {64}}, {c, b});
  expect_optimized("", "fuses only at its own range and local size");
}

ON_EACH_DEVICE(Planes);

} // namespace
} // namespace conformance
