#include "ir/kernel/residents.hpp"

#include <bit>

namespace reprise::ir {
namespace {

using Resident = Recipe::Resident;

/// Moving an array in and out takes as long as two steps do.
constexpr size_t least_steps = 3;

bool is_pointer(const Stage& stage, size_t word, uint32_t pointer) {
  return word < stage.sources.size() &&
         stage.sources[word] == Source{Source::Kind::pointer, pointer};
}

/// A store that every work-item makes, and that leaves no gap. Its `reach` is set.
std::optional<Access> sure_store(const Stage& stage, uint32_t pointer) {
  const Analysis& analysis = *stage.analysis;
  const Body& body = *analysis.body;
  for (uint32_t block = 0; block < body.blocks.size() && !analysis.situation.is_open; ++block)
    for (const Id id : body.blocks[block].operations) {
      std::optional<Access> store =
          body[id].code == spv::OpStore ? exact_access(analysis, id) : std::nullopt;
      if (!store || !is_pointer(stage, store->root, pointer) || store->size > 16 ||
          !std::has_single_bit(store->size))
        continue;
      Wide bytes = store->size;
      bool is_dense = true;
      for (size_t axis = 0; axis < 3; bytes *= store->ids[axis++].count())
        is_dense &= store->ids[axis].is_point() || store->strides[axis] == bytes;
      store->reach = {store->window.low, store->window.low + bytes - 1};
      if (is_dense && always_runs(analysis, block))
        return store;
    }
  return std::nullopt;
}

/// After an atomic or a fence, other work may count on earlier stores.
bool orders_memory(const Analysis& analysis) {
  return analysis.effects.has_atomics ||
         std::ranges::count(analysis.body->operations, spv::OpMemoryBarrier, &Operation::code) != 0;
}

/// Nothing unless each access can go to the copy, and is aligned there as it was.
std::optional<Resident> around(const Access& store, std::span<const Stage* const> users,
                               uint32_t pointer) {
  Interval bytes = store.reach;
  for (const Stage* user : users)
    for (const Access& access : user->analysis->effects.accesses) {
      if (!is_pointer(*user, access.root, pointer))
        continue;
      if (!user->analysis->effects.movable[access.root] ||
          user->way.style == Way::Style::verbatim || user->dropped[access.root] ||
          user->kept.contains(access.root) || access.size > store.size ||
          (access.writes && !store.reach.holds(access.reach)))
        return std::nullopt;
      bytes = bytes | access.reach;
    }
  if (!Interval::of_bits(31).holds(bytes) || (store.reach.low - bytes.low) % store.size != 0 ||
      bytes.count() % store.size != 0)
    return std::nullopt;
  return Resident{bytes, bytes, store.reach, store.size};
}

bool has_access(const Stage& stage, uint32_t pointer, bool Access::*kind) {
  return std::ranges::any_of(stage.analysis->effects.accesses, [&](const Access& access) {
    return is_pointer(stage, access.root, pointer) && access.*kind;
  });
}

} // namespace

std::optional<Resident> as_resident(const Recipe& recipe, uint32_t pointer) {
  std::vector<const Stage*> users;
  size_t steps = 0;
  for (const Round& round : recipe.rounds)
    for (const Phase& phase : round.phases) {
      const size_t before = users.size();
      for (const Stage& stage : phase.stages) {
        if (orders_memory(*stage.analysis) || stage.analysis->effects.goes_anywhere())
          return std::nullopt;
        if (has_access(stage, pointer, &Access::reads) ||
            has_access(stage, pointer, &Access::writes))
          users.push_back(&stage);
      }
      steps += users.size() > before ? round.repeats : 0;
    }
  if (steps < least_steps)
    return std::nullopt;
  for (const Stage* writer : users) {
    const std::optional<Access> store = sure_store(*writer, pointer);
    std::optional<Resident> resident = store ? around(*store, users, pointer) : std::nullopt;
    if (!resident)
      continue;
    if (writer == users[0] && resident->bytes == resident->stored &&
        !has_access(*writer, pointer, &Access::reads))
      resident->loaded = {0, -1};
    return resident;
  }
  return std::nullopt;
}

} // namespace reprise::ir
