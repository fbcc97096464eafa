// Keeping joins right as the recording changes.
#include "graph/compile/compiler.hpp"

#include "graph/compile/blind_spots.hpp"
#include "hal/adapter.hpp"
#include "runtime/program/launch_rules.hpp"

namespace reprise {
namespace {

/// Whether no other root of the design points into its allocation.
bool is_sole(const Design& design, const Root& root) {
  return std::ranges::all_of(design.members, [&](const Member& member) {
    return std::ranges::all_of(member.roots, [&](const Root& other) {
      return &other == &root || other.is_local || other.space != root.space ||
             (other.object & root.object).empty();
    });
  });
}

/// Whether a member touches what it did `before`, but for a root whose accesses have all moved by
/// one distance within an allocation of its own. No layout depends on that distance. A position in
/// a cache changes so at each step, and a new layout would take longer than its join saves.
bool has_only_slid(const Design& design, const Member& member, const ir::Analysis& before) {
  // The time for all members stays linear.
  constexpr size_t most_members = 8;
  const Effects &was = before.effects, &now = member.effects();
  if (design.members.size() > most_members || before.situation.shape != member.shape() ||
      was.accesses.size() != now.accesses.size() || was.work != now.work)
    return false;
  std::map<uint16_t, Wide> distances;
  for (size_t index = 0; index < now.accesses.size(); ++index) {
    const Access &old = was.accesses.at(index), &own = now.accesses[index];
    const Wide distance = own.reach.low - old.reach.low;
    Access slid = old;
    slid.shift(distance);
    if (slid != own || distances.try_emplace(own.root, distance).first->second != distance)
      return false;
    if (distance == 0)
      continue;
    const Root& root = member.root(own.root);
    if (!root.object.holds((old.reach | own.reach) + root.position) || !is_sole(design, root))
      return false;
  }
  return true;
}

} // namespace

void Compiler::note_update(const Node& node, const Arguments* before, bool is_reshaped) {
  histories_.resize(recording_.dag.size());
  History& history = histories_[node.vertex];
  history.update = ++updates_;
  history.shape_changed |= is_reshaped;
  if (before)
    history.changed |= changed_words(*node.as<Launch>()->arguments, *before);
}

/// Sets `is_moved` if the layout may have changed in more than its data words.
bool Compiler::follow_members(Join& join, bool all, bool& is_moved) {
  const Examiner examiner(*recording_.context, recording_.device_index);
  const std::span members(join.design.members);
  const auto for_each_datum = [&](const Member& member, auto visit) {
    join.layout.for_each_datum(&member - members.data(), [&](size_t word, uint32_t datum) {
      visit(join.layout.data[datum], member.situation.words[word]);
    });
  };
  bool fits = true;
  for (Member& member : members) {
    if (!all && histories_[member.vertex].update <= join.checked.updates)
      continue;
    const Node& node = recording_.nodes[member.vertex];
    if (all || !node.enabled || !node.as<Launch>() || !follow_data(member, *node.as<Launch>())) {
      const auto actual = member.actual;
      const std::vector<Root> roots = member.roots;
      fits &= node.enabled && examiner.follow(member, **node.as<OwnedCommand>());
      is_moved = is_moved || !fits || !std::ranges::equal(member.roots, roots, &Root::is_at) ||
                 (member.actual != actual && !has_only_slid(join.design, member, *actual));
    }
    if (fits)
      for_each_datum(member, [](uint32_t& datum, uint32_t word) { datum = word; });
  }
  // The steps of a loop share those that are in no table.
  if (fits && std::ranges::any_of(join.design.rounds,
                                  [](const Design::Round& round) { return round.repeats > 1; }))
    for (const Member& member : members)
      for_each_datum(member, [&](uint32_t datum, uint32_t word) { fits &= datum == word; });
  return fits;
}

bool Compiler::refit(Join& join, bool all) {
  const auto lay_out_again = [&] {
    Layout layout = lay_out(join.design);
    if (layout.recipe != join.layout.recipe)
      ir::refuse("the code would differ");
    if (!join.blind_spots.empty() && blind_spots(join.design) != join.blind_spots)
      ir::refuse("results would show that its trial has not seen");
    layout.counter = join.layout.counter;
    join.layout = std::move(layout);
    join.write_arguments();
    check_launch(join.launch(), *recording_.context, recording_.device_index);
  };
  try {
    bool is_moved = false;
    if (!follow_members(join, all, is_moved))
      ir::refuse("one of them no longer fits its code");
    if (is_moved)
      lay_out_again();
  } catch (const Error& error) {
    adapter().log().write(UR_LOGGER_LEVEL_INFO,
                          fmt::format("an update undoes the join of commands {} to {}: {}",
                                      join.design.members.front().vertex,
                                      join.design.members.back().vertex, error.what()));
    return false;
  }
  join.write_arguments();
  return true;
}

bool Compiler::follow(Join& join, const Moment& moment) {
  const bool all = join.checked.mappings != moment.mappings ||
                   (join.checked.frees != moment.frees && join.layout.relies_on_bounds);
  const std::span members(join.design.members);
  const auto is_changed = [&](Vertex vertex) {
    return !histories_.empty() && histories_[vertex].update > join.checked.updates;
  };
  bool fits = true;
  for (const Temporary& temporary : join.design.temporaries)
    for (Vertex vertex = temporary.alloc; vertex < temporary.free; ++vertex)
      fits &=
          !is_changed(vertex) || std::ranges::binary_search(members, vertex, {}, &Member::vertex);
  const bool is_touched = all || std::ranges::any_of(members, is_changed, &Member::vertex);
  if (fits && is_touched) {
    if ((fits = refit(join, all)))
      changed_.push_back(&join);
    else
      learn_from(join);
  }
  join.checked = moment;
  return fits;
}

/// The next design keeps as arguments the words that have changed. If that is no news, it assumes
/// less of the commands that updates have changed.
void Compiler::learn_from(const Join& join) {
  histories_.resize(recording_.dag.size());
  bool is_explained = std::ranges::any_of(join.design.temporaries, [this](const Temporary& each) {
    return histories_[each.alloc].update != 0;
  });
  for (const Member& member : join.design.members) {
    History& history = histories_[member.vertex];
    history.changed |= member.history.changed;
    history.shape_changed |= member.history.shape_changed;
    const bool is_off = !recording_.nodes[member.vertex].enabled;
    history.times_off += is_off;
    const Situation& lasting = member.code->situation;
    is_explained |=
        (history.changed & ~(member.free_words() | lasting.roots | lasting.roots << 1)).any() ||
        history.shape_changed != lasting.is_open || is_off;
  }
  for (const Member& member : join.design.members)
    if (History& history = histories_[member.vertex]; !is_explained &&
                                                      history.update > join.checked.updates &&
                                                      history.doubt != History::Doubt::of_all)
      history.doubt = History::Doubt(static_cast<uint8_t>(history.doubt) + 1);
}

Compiler::News Compiler::check_joins() {
  const Moment moment = now();
  changed_.clear();
  // One that cannot be checked for lack of memory goes too.
  for (Join& join : joins_)
    if (bool fits = false; !try_quietly([&] { fits = follow(join, moment); }) || !fits)
      join.kernel = nullptr;
  const size_t undone = std::erase_if(joins_, [](const Join& join) { return !join.kernel; });
  followed_ = moment;
  if (undone == 0)
    return {false, changed_};
  is_busy_ = needs_job_ = true;
  submissions_ = 0;
  return {true};
}

} // namespace reprise
