// Which of a plan's operations become one kernel, and what that kernel is given.
#pragma once

#include "graph/passes/member.hpp"
#include "graph/passes/plan.hpp"
#include "ir/kernel/recipe.hpp"

namespace reprise {

/// An allocation of the command buffer that the buffer frees.
struct Temporary {
  Interval bytes;
  Vertex alloc, free;
  /// Whether no command outside a design touches it. Otherwise none reads it.
  bool is_private = false;

  [[nodiscard]] bool spans(Vertex vertex) const { return vertex > alloc && vertex < free; }
};

/// A copy of a plain plan, which any thread may work on.
struct Survey {
  /// A longer recording is not compiled.
  static constexpr size_t max_commands = 65536;

  /// `histories` is by vertex, or empty.
  Survey(const Recording& recording, const Plan& plain, std::span<const History> histories);

  Ref<Context> context;
  uint32_t device_index;
  /// One for each operation, not yet examined.
  std::vector<Member> members;
  Dag dag;
  std::vector<Temporary> temporaries;
  /// Whether it is for a report, and its designs are never built.
  bool is_reported = false;
};

struct Design {
  /// So many phases, so many times.
  struct Round {
    uint32_t period, repeats;
  };

  Ref<Context> context;
  uint32_t device_index;
  /// Neighbours in the plain plan.
  std::vector<Member> members;
  /// Where each phase's members end. More than one makes a chain.
  std::vector<uint32_t> phase_ends;
  std::vector<Round> rounds;
  /// Those whose stores may go, for as long as no other command that they span changes.
  std::vector<Temporary> temporaries;
  /// Whether its kernel has a trial. One that is exact needs none, but a driver may have a fault.
  bool is_tried = true;
  /// With either, it is a chain around one large phase. Each group of that runs the phase before
  /// it, and the last group to end runs the phase after it.
  bool has_prologue = false, has_epilogue = false;

  [[nodiscard]] Device& device() const { return *context->devices()[device_index]; }
  [[nodiscard]] const ir::Language& language() const { return *device().facts().language; }
  [[nodiscard]] std::span<const Member> phase(size_t index) const {
    return std::span(members).first(phase_ends[index]).subspan(index ? phase_ends[index - 1] : 0);
  }
  [[nodiscard]] Arithmetic arithmetic() const {
    return std::ranges::max_element(members, {}, &Member::arithmetic)->arithmetic;
  }
  /// The one that a member's root points into, or null.
  [[nodiscard]] const Temporary* temporary_at(const Member& member, const Root& root) const {
    const auto found = std::ranges::find_if(temporaries, [&](const Temporary& each) {
      return !root.space && each.spans(member.vertex) && each.bytes.holds(root.position);
    });
    return found == temporaries.end() ? nullptr : &*found;
  }
  /// "fused", "chained" or "specialized".
  [[nodiscard]] std::string_view kind() const {
    return phase_ends.size() > 1 ? "chained" : members.size() > 1 ? "fused" : "specialized";
  }
};

/// A design's kernel, and its launch for the members' present arguments.
struct Layout {
  ir::Recipe recipe;
  Range range;
  /// For each of the kernel's pointers: a member, by its index, and a root of it.
  std::vector<std::pair<uint32_t, uint16_t>> pointers;
  std::vector<size_t> locals;
  std::vector<uint32_t> data;
  /// For a kernel with an epilogue: which counter of its program the launch uses.
  uint32_t counter = 0;
  /// A member's stage, and which turn of its round it is.
  struct Place {
    uint32_t round, phase, stage, turn = 0;
  };
  std::vector<Place> places;
  /// Whether an access counts as harmless only because its allocation ends.
  bool relies_on_bounds = false;

  [[nodiscard]] const ir::Stage& stage_of(size_t member) const {
    const Place& place = places[member];
    return recipe.rounds[place.round].phases[place.phase].stages[place.stage];
  }
  /// Calls `visit` with each word of a member's that is in `data`, and its index there.
  template <class Visit>
  void for_each_datum(size_t member, Visit visit) const {
    using Kind = ir::Source::Kind;
    const std::vector<ir::Source>& sources = stage_of(member).sources;
    for (size_t word = 0; word < sources.size(); ++word)
      if (const auto [kind, first] = sources[word]; kind == Kind::data || kind == Kind::table)
        visit(word, first + (kind == Kind::table ? places[member].turn : 0));
  }
  /// `place_of` gives the memory that a root of a member stands for.
  void write_arguments(Arguments& arguments, const Design& design,
                       const std::function<Memory(const Root&)>& place_of) const;
};

/// Refuses, with the reason, members that cannot be joined as the design says.
Layout lay_out(const Design& design);
/// Whether two members' stages have the same code and the same pointers.
bool repeats(const Member& one, const Member& other);

struct Designs {
  std::vector<Design> all;
  /// For each operation: why it is not joined to the one before it. Empty if it is.
  std::vector<std::string> gaps;
};

/// Examines the survey's members. It takes linear time.
Designs design_joins(Survey& survey);
/// The temporaries whose stores the survey's members from `begin` up to `end` may not need.
std::vector<Temporary> find_spare(const Survey& survey, size_t begin, size_t end);

/// Makes one operation of each design's members: the launch beside it. They ascend.
Plan join_kernels(Plan plan, std::span<const std::pair<const Design*, Launch>> joins);

} // namespace reprise
