#include "graph/passes/fusion.hpp"

#include <fmt/format.h>

namespace reprise {
namespace {

using Touch = Fusion::Touch;
using Refusal = std::optional<std::string>;

std::string text_of(const Shape::Sizes& sizes, uint32_t dimensions) {
  return fmt::format("{}", fmt::join(sizes.begin(), sizes.begin() + dimensions, "x"));
}

bool divides(const Shape::Sizes& local, const Shape::Sizes& global) {
  return global[0] % local[0] == 0 && global[1] % local[1] == 0 && global[2] % local[2] == 0;
}

/// The local size that gives a member its own groups in a launch, or zeros. In text, the groups of
/// a flat member may be parts of a row or whole rows: each then has the same work-items in the same
/// order, and so the same warps. A driver of SPIR-V may cut sub-groups at the end of a row.
Shape::Sizes local_for(const Member& member, const Shape& whole) {
  // A grid's second and third dimension have 16 bits.
  constexpr size_t most_groups = 65535;
  const Shape& own = member.shape();
  if (!own.is_flat() || whole.is_flat())
    return own.local;
  if (!member.code->body->text || !member.code->effects.needs_group)
    return {};
  const size_t size = own.local[0], width = std::min(size, whole.global[0]);
  const Shape::Sizes local{width, size / width, 1};
  const bool fits =
      size % width == 0 && std::max(whole.global[1] / local[1], whole.global[2]) <= most_groups;
  return fits ? local : Shape::Sizes{};
}

/// The least launch that covers each member's.
Shape cover(std::span<const Member* const> members) {
  const bool is_flat =
      std::ranges::all_of(members, [](const Member* each) { return each->shape().is_flat(); });
  Shape whole;
  for (const Member* member : members)
    if (const Shape& own = member->shape(); is_flat || !own.is_flat()) {
      whole.dimensions = std::max(whole.dimensions, own.dimensions);
      for (size_t axis = 0; axis < 3; ++axis)
        whole.global[axis] = std::max(whole.global[axis], own.global[axis]);
    }
  for (const bool is_needed : {true, false})
    for (const Member* member : members)
      if (const Shape::Sizes local = local_for(*member, whole);
          !whole.has_local() && local[0] != 0 && member->code->effects.needs_group == is_needed &&
          divides(local, whole.global))
        whole.local = local;
  return whole;
}

Refusal check_shapes(std::span<const Member* const> members, const Shape& whole, bool is_open) {
  for (const Member* member : members) {
    const Shape& own = member->shape();
    const auto differs = [&](std::string_view rule) {
      const Member& other = member == members.back() ? *members.front() : *members.back();
      return fmt::format("command {} has {} work-items and command {} has {}; {}", other.vertex,
                         text_of(other.shape().global, other.shape().dimensions), member->vertex,
                         text_of(own.global, own.dimensions), rule);
    };
    if (is_open && own != whole)
      return differs("once an update has changed a range, only launches of just the same range and "
                     "local size fuse");
    if (own.items() > whole.items() || 2 * own.items() < whole.items())
      return differs("fused ranges must have a like shape, and differ by at most a factor of two");
    if (member->code->effects.needs_group && (own.items() != whole.items() || !whole.has_local() ||
                                              local_for(*member, whole) != whole.local))
      return differs("a kernel that works as a group fuses only at its own range and local size");
  }
  return std::nullopt;
}

std::string place_of(const Touch& touch) {
  if (!touch.member->command->launch())
    return touch.root->operand.index == 0 ? "its destination" : "its source";
  if (touch.root->is_variable)
    return "a variable of its program";
  const Operand& operand = touch.root->operand;
  return operand.place == Operand::Place::embedded
             ? fmt::format("the pointer at byte {} of argument {}", operand.byte, operand.index)
             : fmt::format("argument {}", operand.index);
}

Refusal conflict(const Touch& earlier, const Touch& later) {
  if (!earlier.access.writes && !later.access.writes)
    return std::nullopt;
  if (const Touch& lost = earlier.root ? later : earlier; !lost.root)
    return fmt::format("command {} follows a pointer that it loads, or that leads to no allocation "
                       "of the context's own, so it could touch anything",
                       lost.member->vertex);
  if (earlier.space != later.space || (earlier.access.reach & later.access.reach).empty() ||
      keep_to_own_bytes(earlier.access, later.access))
    return std::nullopt;
  // Equal digits make equal ranges, so both number their work-items alike.
  if (earlier.access.tile && later.access.tile &&
      keep_to_own_bytes(*earlier.access.tile, *later.access.tile))
    return std::nullopt;
  const auto verb = [](const Touch& touch) { return touch.access.writes ? "write" : "read"; };
  return fmt::format("a work-item of command {} may {}, through {}, what another work-item of "
                     "command {} {}s through {}",
                     later.member->vertex, verb(later), place_of(later), earlier.member->vertex,
                     verb(earlier), place_of(earlier));
}

/// Turns an access by one flat id into one by the ids of a space of these sizes.
void count_by_rows(Access& access, const Shape::Sizes& sizes) {
  for (size_t axis = 0; axis < 3; ++axis) {
    const Wide stride = axis ? Wide{access.strides[axis - 1]} * sizes[axis - 1] : access.strides[0];
    // A stride of zero is no work-item's own.
    access.strides[axis] = Interval::of_bits(58).holds(stride) ? static_cast<int64_t>(stride) : 0;
    access.ids[axis] = {0, Wide{sizes[axis]} - 1};
  }
}

/// Whether two groups never touch the same byte through these. Both members then have the launch's
/// own groups.
bool keep_to_own_group(const Touch& earlier, const Touch& later, const Shape& shape) {
  std::array<Access, 2> both;
  for (const Touch* touch : {&earlier, &later}) {
    const std::optional<Access::Part>& part = touch->access.of_group;
    if (!touch->root || !part)
      return false;
    Access& own = both[touch == &later] = {.strides = part->strides, .window = part->window};
    Shape::Sizes counts;
    for (size_t axis = 0; axis < 3; ++axis) {
      counts[axis] = shape.global[axis] / shape.local[axis];
      own.ids[axis] = {0, Wide{counts[axis]} - 1};
    }
    if (touch->member->shape().is_flat())
      count_by_rows(own, counts);
  }
  return keep_to_own_bytes(both[0], both[1]);
}

/// Checks a member against `touches`, and adds its own.
Refusal add_touches(const Member& member, const Shape& shape, std::vector<Touch>& touches,
                    std::set<const Member*>& waiting) {
  const size_t earlier = touches.size();
  Refusal refusal;
  Fusion::for_each_touch(member, shape, [&](const Touch& touch) {
    bool is_known = false;
    for (const Touch& other : std::span(touches).first(refusal ? 0 : earlier)) {
      if ((refusal = conflict(other, touch)) && !keep_to_own_group(other, touch, shape))
        return;
      if (std::exchange(refusal, std::nullopt))
        waiting.insert(&member);
      is_known = is_known || (other.space == touch.space && other.access == touch.access);
    }
    if (!is_known)
      touches.push_back(touch);
  });
  // Its work-items were the turns of one, which had an order.
  if (member.spread)
    Fusion::for_each_touch(member, shape, [&](const Touch& one) {
      Fusion::for_each_touch(member, shape, [&](const Touch& other) {
        refusal = refusal ? refusal : conflict(one, other);
      });
    });
  if (refusal)
    touches.resize(earlier);
  return refusal;
}

} // namespace

void Fusion::for_each_touch(const Member& member, const Shape& shape,
                            const std::function<void(const Touch&)>& visit) {
  member.for_each_access([&](Access access, const Root* root) {
    access.is_integer = false;
    if (!root)
      return visit({nullptr, access, &member, nullptr});
    access.root = 0;
    access.shift(root->position);
    access.reach = access.reach & root->object;
    if (member.shape().is_flat() && !shape.is_flat())
      count_by_rows(access, shape.global);
    visit({root->space, access, &member, root});
  });
}

Refusal Fusion::add(const Member& member) {
  for (const Member* each : {members_.empty() ? &member : members_.back(), &member})
    if (!members_.empty() && each->history.doubt >= History::Doubt::of_fusion)
      return fmt::format("updates of command {} have undone its fusion twice", each->vertex);
  members_.push_back(&member);
  const bool is_open = is_open_ || member.code->situation.is_open;
  const bool is_like_last = members_.size() > 1 && is_open == is_open_ &&
                            !member.code->effects.needs_group &&
                            member.shape() == members_[members_.size() - 2]->shape();
  const Shape shape = is_like_last ? shape_ : cover(members_);
  Refusal refusal = is_like_last ? std::nullopt : check_shapes(members_, shape, is_open);
  if (!refusal && shape.global == shape_.global) {
    refusal = add_touches(member, shape, touches_, waiting_);
  } else if (!refusal) {
    std::vector<Touch> touches;
    for (size_t index = 0; index < members_.size() && !refusal; ++index)
      refusal = add_touches(*members_[index], shape, touches, waiting_);
    if (!refusal)
      touches_ = std::move(touches);
  }
  if (refusal) {
    members_.pop_back();
    return refusal;
  }
  shape_ = shape;
  is_open_ = is_open;
  needs_group_ = needs_group_ || member.code->effects.needs_group;
  return std::nullopt;
}

} // namespace reprise
