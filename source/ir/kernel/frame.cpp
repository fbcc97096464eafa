#include "ir/kernel/frame.hpp"

namespace reprise::ir {
namespace {

using Number = Frame::Number;
using Numbers = Frame::Numbers;

Numbers constants(const Shape::Sizes& sizes) {
  return {{{sizes[0]}, {sizes[1]}, {sizes[2]}}};
}

} // namespace

Number Frame::compute(const Number& left, char sign, const Number& right) {
  if (sign == '+' ? right.is(0) : left.is(0) || (right.is(1) && sign != '%'))
    return left;
  if (sign == '+' ? left.is(0) : sign == '*' && (left.is(1) || right.is(0)))
    return right;
  if (sign == '%' && right.is(1))
    return {};
  if (!left.name.empty() || !right.name.empty())
    return {0, write_operation(left, sign, right)};
  const size_t one = left.value, other = right.value;
  return {sign == '+'   ? one + other
          : sign == '*' ? one * other
          : sign == '/' ? one / other
                        : one % other};
}

Number Frame::word_of(const Source& source) {
  using Kind = Source::Kind;
  if (source.kind == Kind::data || source.kind == Kind::table)
    return {0, write_datum(source.value, source.kind == Kind::table ? turn_ : Number{})};
  return {source.kind == Kind::constant ? source.value : 0};
}

const Number& Frame::id_of(uint32_t axis, const Stage& stage, const Place& place) {
  static const Number zero;
  return !place.phase.flattens(stage) ? place.ids[axis] : axis == 0 ? place.linear : zero;
}

Number Frame::answer(Query query, uint32_t axis, const Stage& stage, const Place& place) {
  const Situation& situation = stage.analysis->situation;
  const Phase& phase = place.phase;
  if (situation.is_open && phase.is_launch)
    return own(query, axis);
  const Shape::Sizes& local = (situation.is_open ? phase.shape : situation.shape).local;
  const Number threads{local[axis]};
  const Number blocks = compute(
      situation.is_open ? place.sizes[axis] : Number{situation.shape.global[axis]}, '/', threads);
  if (query == Query::threads || query == Query::blocks)
    return query == Query::threads ? threads : blocks;
  const bool is_thread = query == Query::thread;
  // A stage runs only in the work-items that its own launch has.
  if ((is_thread ? threads : blocks).is(1))
    return {};
  if (phase.flattens(stage) || local != phase.shape.local ||
      !(phase.is_launch || phase.needs_group))
    return compute(id_of(axis, stage, place), is_thread ? '%' : '/', threads);
  return phase.is_launch ? own(query, axis) : (is_thread ? place.threads : place.blocks)[axis];
}

Number Frame::flatten(const Numbers& ids, const Numbers& sizes) {
  const Number row = compute(compute(ids[2], '*', sizes[1]), '+', ids[1]);
  return compute(compute(row, '*', sizes[0]), '+', ids[0]);
}

Numbers Frame::unflatten(Number linear, const Numbers& sizes) {
  Numbers ids;
  for (size_t axis = 0; axis < 3; ++axis) {
    const bool is_last = std::all_of(sizes.begin() + axis + 1, sizes.end(),
                                     [](const Number& size) { return size.is(1); });
    ids[axis] = is_last && !sizes[axis].is(1) ? linear : compute(linear, '%', sizes[axis]);
    linear = is_last ? Number{} : compute(linear, '/', sizes[axis]);
  }
  return ids;
}

Numbers Frame::sizes_of(const Phase& phase) {
  Numbers sizes = constants(phase.shape.global);
  for (uint32_t axis = 0; phase.is_open && axis < phase.shape.dimensions; ++axis)
    sizes[axis] = {0, write_datum(phase.sizes + axis, {})};
  return sizes;
}

void Frame::share(const Number& first, size_t takers, const Number& count,
                  const std::function<void(const Number&, bool)>& body) {
  if (!count.name.empty() || count.value > takers)
    write_loop(first, count, takers, [&](const Number& each) { body(each, false); });
  else
    write_guard(count.is(takers) ? Bounds() : Bounds{{first, count}}, [&] { body(first, true); });
}

void Frame::write_stages(const Place& place) {
  const Phase& phase = place.phase;
  for (std::span rest(phase.stages); !rest.empty(); note_guard_ended()) {
    const Phase::Bounds shared = phase.bounds_of(rest.front());
    Bounds bounds;
    for (const auto& [axis, bound] : shared)
      bounds.emplace_back(axis == Phase::linear ? place.linear : place.ids[axis], Number{bound});
    write_guard(bounds, [&] {
      for (; !rest.empty() && phase.bounds_of(rest.front()) == shared; rest = rest.subspan(1)) {
        if (rest.front().waits)
          write_group_barrier(place);
        write_stage(rest.front(), place);
      }
    });
  }
}

void Frame::write_fused(const Phase& phase) {
  const Shape& shape = phase.shape;
  Place place{phase};
  for (uint32_t axis = 0; axis < shape.dimensions; ++axis) {
    if (!phase.is_open && shape.global[axis] == 1)
      continue;
    const Number threads =
        shape.has_local() ? Number{shape.local[axis]} : own(Query::threads, axis);
    const Number start = compute(own(Query::block, axis), '*', threads);
    place.ids[axis] = compute(start, '+', own(Query::thread, axis));
  }
  if (!phase.is_open)
    place.linear = flatten(place.ids, constants(shape.global));
  if (recipe_.chain_group[0] > shape.local[0])
    write_guard({{own(Query::thread, 0), {shape.local[0]}}}, [&] { write_stages(place); });
  else
    write_stages(place);
}

void Frame::write_items(const Phase& phase) {
  const size_t size = recipe_.chain_group[0], groups = recipe_.chain_groups;
  const Numbers sizes = sizes_of(phase);
  const Number start = groups == 1 ? Number{} : compute(own(Query::block, 0), '*', {size});
  share(compute(start, '+', own(Query::thread, 0)), size * groups,
        compute(compute(sizes[0], '*', sizes[1]), '*', sizes[2]),
        [&](const Number& linear, bool /*is_only*/) {
          write_stages({phase, unflatten(linear, sizes), linear, sizes});
        });
}

/// Each slot stands for some of the phase's groups in turn. Neighbouring groups go to different
/// groups of a cluster.
void Frame::write_groups(const Phase& phase) {
  const Numbers local = constants(phase.shape.local);
  const size_t size = local[0].value * local[1].value * local[2].value,
               groups = recipe_.chain_groups;
  const Numbers sizes = sizes_of(phase);
  Place place{phase};
  place.sizes = sizes;
  Numbers counts;
  for (size_t axis = 0; axis < 3; ++axis)
    counts[axis] = compute(place.sizes[axis], '/', local[axis]);
  const size_t width = phase.has_warp_slots ? warp : size;
  const Number thread = own(Query::thread, 0), used{width * phase.slots};
  const Number lane = phase.slots == 1 ? thread : compute(thread, '%', {width});
  Bounds bounds;
  if (!used.is(recipe_.chain_group[0]))
    bounds.emplace_back(thread, used);
  if (size < width)
    bounds.emplace_back(lane, Number{size});
  write_guard(bounds, [&] {
    place.slot = phase.slots == 1 ? Number{} : compute(thread, '/', {width});
    place.threads = unflatten(lane, local);
    const Number start = compute(place.slot, '*', {groups});
    share(compute(start, '+', groups == 1 ? Number{} : own(Query::block, 0)), groups * phase.slots,
          compute(compute(counts[0], '*', counts[1]), '*', counts[2]),
          [&](const Number& group, bool is_only) {
            place.blocks = unflatten(group, counts);
            for (size_t axis = 0; axis < 3; ++axis)
              place.ids[axis] =
                  compute(compute(place.blocks[axis], '*', local[axis]), '+', place.threads[axis]);
            place.linear = flatten(place.ids, place.sizes);
            write_stages(place);
            // The next group has the same local memory.
            if (!is_only)
              write_group_barrier(place);
          });
  });
}

void Frame::write_rounds() {
  if (!recipe_.is_chain())
    return write_fused(recipe_.rounds[0].phases[0]);
  const Phase& last = recipe_.rounds.back().phases.back();
  for (const Round& round : recipe_.rounds)
    share({}, 1, {round.repeats}, [&](const Number& turn, bool is_only) {
      turn_ = turn;
      for (const Phase& phase : round.phases) {
        phase.is_launch     ? write_fused(phase)
        : phase.needs_group ? write_groups(phase)
                            : write_items(phase);
        if (!is_only || &phase != &last)
          write_chain_barrier();
        if (phase.is_launch && recipe_.has_epilogue)
          write_count_off(phase.shape.items() / phase.shape.local[0]);
      }
    });
}

} // namespace reprise::ir
