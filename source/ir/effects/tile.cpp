#include "ir/effects/tile.hpp"

#include <functional>
#include <span>

namespace reprise {
namespace {

/// By how much a number may differ between two accesses, and how far that moves them apart.
struct Difference {
  Wide stride;
  Interval range;
  bool is_digit;
};

/// Whether some choice of differences adds up to one of `target`, with a digit that differs. The
/// widest stride is first. If each steps over the rest, few choices are left for it.
bool may_meet(std::span<const Difference> all, const Interval& target, bool differs, int& tries) {
  if (all.empty())
    return differs && target.holds(0);
  Interval left = target;
  for (const Difference& each : all.subspan(1))
    left = left + each.range * -each.stride;
  auto [stride, range, is_digit] = all[0];
  if (stride != 0)
    range = range & Interval{-floor_divide(-left.low, stride), floor_divide(left.high, stride)};
  for (Wide choice = range.low; choice <= range.high; ++choice)
    if (--tries < 0 || may_meet(all.subspan(1), target + -choice * stride,
                                differs || (is_digit && choice != 0), tries))
      return true;
  return false;
}

} // namespace

bool keep_to_own_bytes(Tile one, Tile other) {
  if (one.digits != other.digits)
    return false;
  if (one.step != other.step) {
    Tile& narrower = magnitude(one.step) < magnitude(other.step) ? one : other;
    narrower.window = narrower.window + narrower.steps * narrower.step;
    narrower.steps = {};
    narrower.step = (&narrower == &one ? other : one).step;
  }
  std::array<Difference, 7> all{
      {{magnitude(one.step), (one.steps + other.steps * -1) * (one.step < 0 ? -1 : 1), false}}};
  for (size_t index = 0; const auto [stride, count] : one.digits)
    all[++index] = {magnitude(stride), {1 - count, count - 1}, true};
  std::ranges::sort(all, std::greater(), &Difference::stride);
  int tries = 256;
  return !may_meet(all, other.window + one.window * -1, false, tries);
}

} // namespace reprise
