// Neighbours fuse into phases for as long as they can, and then small phases are chained.
#include "graph/passes/design.hpp"

#include "graph/passes/chain.hpp"
#include "graph/passes/fusion.hpp"

#include <bit>
#include <numeric>

namespace reprise {
namespace {

using Refusal = std::optional<std::string>;

/// These bound the driver's time for one build, and ours for one check.
constexpr size_t max_fused = 256, max_chained = 4096, max_instructions = 8000, max_steps = 24;

/// What the members of one kernel must agree on.
class Company {
public:
  Refusal admit(const Member& member) {
    Company next = *this;
    if (member.command->launch() && std::exchange(next.built_, &member) &&
        built_->options != member.options)
      return fmt::format(
          R"(the program of command {} was built with "{}", and that of command {} with "{}")",
          built_->vertex, built_->options, member.vertex, member.options);
    if (member.code->effects.uses_sub_groups && std::exchange(next.in_sub_groups_, &member) &&
        in_sub_groups_->code->body->sub_group_size != member.code->body->sub_group_size)
      return fmt::format("commands {} and {} require different sub-group sizes",
                         in_sub_groups_->vertex, member.vertex);
    next.inexact_ = member.arithmetic == Arithmetic::exact ? inexact_ : &member;
    next.untriable_ = member.trial ? untriable_ : &member;
    if (next.inexact_ && next.untriable_)
      return fmt::format(
          "the floating-point operations of command {} need a trial on random data, which command "
          "{} cannot have, because its addresses or loops depend on its data or have no known "
          "bound",
          next.inexact_->vertex, next.untriable_->vertex);
    *this = next;
    return std::nullopt;
  }

private:
  const Member *built_ = nullptr, *in_sub_groups_ = nullptr, *inexact_ = nullptr,
               *untriable_ = nullptr;
};

struct Phase {
  size_t begin, end;
  Step step;
};

/// Phases that are to be one kernel.
struct Run {
  std::span<const Phase> phases;
  bool has_prologue = false, has_epilogue = false;
};

class Designer {
public:
  explicit Designer(Survey& survey) : survey_(survey), members_(survey.members) {
    result_.gaps.resize(members_.size());
  }

  Designs run() && {
    examine();
    for (size_t begin = 0; begin < members_.size();)
      begin = members_[begin].obstacle.empty() ? fuse_from(begin) : begin + 1;
    for (size_t begin = 0; begin < phases_.size();)
      begin = chain_from(begin);
    for (size_t index = 0; index < runs_.size(); ++index) {
      Run& run = runs_[index];
      index += index + 1 < runs_.size() && try_epilogue(run, runs_[index + 1]);
      std::vector<size_t> ends;
      for (const Phase& phase : run.phases)
        ends.push_back(phase.end);
      settle(run.phases[0].begin, ends, run.has_prologue, run.has_epilogue);
    }
    return std::move(result_);
  }

private:
  [[nodiscard]] const DeviceFacts& device() const {
    return survey_.context->devices()[survey_.device_index]->facts();
  }

  /// A fill or a copy takes its elements as a neighbour does, so that each work-item has the same.
  [[nodiscard]] uint32_t width_for(size_t index) const {
    constexpr size_t neighbours = 8;
    const Command& command = **members_[index].command;
    size_t fitting = 16, least = 1;
    if (const auto* fill = std::get_if<Fill>(&command))
      least = fill->pattern.size();
    for_each_operand(command, [&](const Operand& operand) {
      fitting = std::gcd(fitting, operand.extent | operand.start.position);
    });
    std::optional<size_t> width;
    for (size_t step = 2; step < 2 * neighbours && !width; ++step) {
      const size_t other = step % 2 ? index - step / 2 : index + step / 2;
      if (other >= members_.size() || !members_[other].obstacle.empty() ||
          !members_[other].command->launch())
        continue;
      members_[other].for_each_access([&](const Access& access, const Root* root) {
        for_each_operand(command, [&](const Operand& operand) {
          const Memory& start = operand.start;
          const Wide position = start.position + (start.buffer ? start.buffer->origin() : 0);
          if (const size_t stride = access.strides[0];
              root && root->space == (start.buffer ? &start.buffer->root() : nullptr) &&
              !((access.reach + root->position) & Interval{position, position + operand.extent - 1})
                   .empty() &&
              stride >= least && fitting % stride == 0)
            width = stride;
        });
      });
    }
    return width.value_or(std::min(std::max<size_t>(std::bit_ceil(least), 4), fitting));
  }

  /// Looks among small launches for a kernel that runs many times with one range.
  void find_stepping() {
    constexpr size_t least_launches = 16, most_items = 16384;
    std::map<std::pair<const Kernel*, Extent>, std::vector<Member*>> runs;
    for (Member& member : members_)
      if (const Launch* launch = member.obstacle.empty() ? member.command->launch() : nullptr)
        if (const Extent& global = launch->range.global;
            global[0] * global[1] * global[2] <= most_items)
          runs[{launch->kernel, global}].push_back(&member);
    for (const auto& [key, run] : runs) {
      // A word that only alternates, as a pointer's parity does, makes a longer round instead.
      WordSet stepping;
      for (size_t index = 0; run.size() >= least_launches && index < 4; ++index) {
        WordSet differing = WordSet().set();
        for (size_t other = index + 1; other < least_launches; ++other)
          differing &= changed_words(*run[index]->command->launch()->arguments,
                                     *run[other]->command->launch()->arguments);
        stepping |= differing;
      }
      for (Member* member : run)
        member->stepping = stepping & ~member->history.changed;
    }
  }

  void examine() {
    find_stepping();
    Examiner examiner(*survey_.context, survey_.device_index, survey_.is_reported);
    for (const bool launches : {true, false})
      for (size_t index = 0; index < members_.size(); ++index)
        if (Member& member = members_[index];
            member.obstacle.empty() && launches == (member.command->launch() != nullptr)) {
          member.width = launches ? 0 : width_for(index);
          examiner.examine(member);
        }
    for (size_t index = members_.size(); index-- > 0;)
      if (const Member& member = members_[index]; !member.obstacle.empty()) {
        first_unknown_ = index;
        for (size_t gap = index; gap <= index + 1 && gap < members_.size(); ++gap)
          result_.gaps[gap] = fmt::format("command {} {}", member.vertex, member.obstacle);
      }
  }

  /// An operation that has not been examined may be waiting for the application, and that for a
  /// member of a run. So no member may come to wait for one.
  [[nodiscard]] Refusal check_order(size_t first, size_t index) const {
    const auto check = [&](size_t waiting, size_t other) -> Refusal {
      for (const Vertex parent : survey_.dag[waiting])
        if (parent < first && parent >= first_unknown_ &&
            std::ranges::count(survey_.dag[other], parent) == 0)
          return fmt::format("command {} would have to wait for command {}, as command {} does",
                             members_[other].vertex, members_[parent].vertex,
                             members_[waiting].vertex);
      return std::nullopt;
    };
    const bool follows_run =
        std::ranges::any_of(survey_.dag[index], [&](Vertex parent) { return parent >= first; });
    const Refusal refusal = check(index, first);
    return refusal || follows_run ? refusal : check(first, index);
  }

  size_t fuse_from(size_t begin) {
    Company company;
    Fusion fusion;
    size_t end = begin;
    for (; end < members_.size() && members_[end].obstacle.empty(); ++end) {
      Refusal refusal = end - begin == max_fused
                            ? fmt::format("at most {} commands fuse", max_fused)
                            : check_order(begin, end);
      if (refusal || (refusal = company.admit(members_[end])) ||
          (refusal = fusion.add(members_[end]))) {
        result_.gaps[end] = *refusal;
        break;
      }
    }
    if (end == begin)
      return begin + 1;
    phases_.push_back({begin,
                       end,
                       {members_.subspan(begin, end - begin), fusion.shape(), fusion.needs_group(),
                        fusion.is_open()}});
    return end;
  }

  /// `company` has the first.
  bool try_prologue(const Phase& small, const Phase& large, Company company) {
    if (!can_be_prologue(small.step, large.step, device()) ||
        !std::ranges::all_of(members_.subspan(small.begin, large.end - small.begin),
                             &Member::is_trusted))
      return false;
    for (size_t index = large.begin; index < large.end; ++index)
      if (check_order(small.begin, index) || company.admit(members_[index]))
        return false;
    result_.gaps[large.begin].clear();
    runs_.push_back({{&small, 2}, true});
    return true;
  }

  /// A chain's barrier and a prologue cost less, so this is for a phase that has got neither.
  bool try_epilogue(Run& run, const Run& next) {
    const Phase &large = run.phases.back(), &small = next.phases[0];
    if (run.phases.size() > 1U + run.has_prologue || next.phases.size() > 1 ||
        large.end != small.begin ||
        !can_be_epilogue(large.step, small.step, *survey_.context->devices()[survey_.device_index]))
      return false;
    Company company;
    const size_t first = run.phases[0].begin;
    for (size_t index = first; index < small.end; ++index)
      if (check_order(first, index) || company.admit(members_[index]))
        return false;
    result_.gaps[small.begin].clear();
    run = {{run.phases.data(), run.phases.size() + 1}, run.has_prologue, true};
    return true;
  }

  size_t chain_from(size_t begin) {
    Company company;
    const Phase* setter = nullptr;
    const size_t first = phases_[begin].begin;
    const auto admit = [&](const Phase& phase) -> Refusal {
      if (phase.end - first > max_chained)
        return fmt::format("a chain has at most {} commands", max_chained);
      const Phase* unchecked = &phase;
      if (!setter && sets_size(phase.step, device())) {
        setter = &phase;
        unchecked = &phases_[begin];
      }
      for (; setter && unchecked <= &phase; ++unchecked)
        if (!can_share_chain(setter->step, unchecked->step, device()))
          return fmt::format("commands {} and {} work as groups of different sizes",
                             members_[std::min(setter, unchecked)->begin].vertex,
                             members_[phase.begin].vertex);
      Refusal refusal = check_small(phase.step, device());
      for (size_t index = phase.begin; index < phase.end && !refusal; ++index)
        if (!(refusal = check_order(first, index)))
          refusal = company.admit(members_[index]);
      return refusal;
    };
    Refusal refusal = admit(phases_[begin]);
    size_t end = begin + 1;
    for (; end < phases_.size() && phases_[end].begin == phases_[end - 1].end; ++end) {
      std::string& gap = result_.gaps[phases_[end].begin];
      const bool follows_one = !refusal && end == begin + 1;
      if (refusal || (refusal = admit(phases_[end]))) {
        if (follows_one && try_prologue(phases_[begin], phases_[end], company))
          return end + 1;
        gap += *refusal == gap
                   ? ""
                   : ", so they are not fused; and " + *refusal + ", so they are not chained";
        break;
      }
      gap.clear();
    }
    runs_.push_back({std::span(phases_).first(end).subspan(begin)});
    return end;
  }

  /// Makes loops of phases that come again with the same pointers.
  static void find_rounds(Design& design) {
    const size_t count = design.phase_ends.size();
    const bool may_loop = std::ranges::all_of(design.members, &Member::is_trusted);
    for (size_t first = 0; first < count;) {
      Design::Round best{1, 1};
      for (uint32_t period = 1;
           may_loop && period <= max_steps && first + 2 * size_t{period} <= count &&
           first + size_t{best.period} * best.repeats < count;
           ++period) {
        size_t end = first + period;
        while (end < count &&
               std::ranges::equal(design.phase(end - period), design.phase(end), repeats))
          ++end;
        if (const uint32_t times = (end - first) / period;
            times > 1 && period * times > best.period * best.repeats)
          best = {period, times};
      }
      design.rounds.push_back(best);
      const size_t begin = first ? design.phase_ends[first - 1] : 0,
                   length = design.phase_ends[first + best.period - 1] - begin;
      for (size_t index = length; index < length * best.repeats; ++index) {
        Member& model = design.members[begin + index % length];
        for (size_t word = 0; word < model.situation.words.size(); ++word)
          if (model.situation.words[word] != design.members[begin + index].situation.words[word])
            model.tabled.set(word);
      }
      first += size_t{best.period} * best.repeats;
    }
  }

  static bool is_worth_a_build(const Design& design, const Layout& layout) {
    if (std::ranges::none_of(design.members,
                             [](const Member& each) { return each.command->launch(); }))
      return false;
    const ir::Stage& stage = layout.stage_of(0);
    return design.members.size() > 1 || stage.analysis->effects.gains_from_constants ||
           design.members[0].spread || stage.dropped.any();
  }

  /// Makes a design of the members from `begin` on, or several if they are too much for one kernel.
  void settle(size_t begin, std::span<const size_t> ends, bool has_prologue = false,
              bool has_epilogue = false) {
    const size_t end = ends.back();
    Design design{survey_.context, survey_.device_index, {&members_[begin], members_.data() + end}};
    for (const size_t each : ends)
      design.phase_ends.push_back(each - begin);
    design.has_prologue = has_prologue;
    design.has_epilogue = has_epilogue;
    find_rounds(design);
    // With the indices of a trial, a scatter would race with itself.
    design.is_tried = design.arithmetic() != Arithmetic::exact ||
                      std::ranges::all_of(design.members, [](const Member& each) {
                        return each.trial && each.trial->situation.small.none();
                      });
    if (design.language().drops_stores)
      design.temporaries = find_spare(survey_, begin, end);
    std::string refusal;
    try {
      const Layout layout = lay_out(design);
      if (end - begin > 1 && layout.recipe.instructions() > max_instructions)
        ir::refuse("one kernel would have more than {} instructions", max_instructions);
      if (layout.recipe.phases() > max_steps)
        ir::refuse("one chain would have more than {} different steps", max_steps);
      if (is_worth_a_build(design, layout))
        return result_.all.push_back(std::move(design));
      return std::fill(&result_.gaps[begin] + 1, result_.gaps.data() + end,
                       "fills and copies are joined only to a launch");
    } catch (const Error& error) {
      refusal = error.what();
    }
    if (end - begin == 1)
      return;
    const std::array half{(begin + end) / 2};
    // The large phase is no step of an ordinary chain.
    const size_t cut = has_epilogue ? ends.size() - 1 : ends.size() / 2;
    const std::span left = ends.size() > 1 ? ends.first(cut) : half;
    result_.gaps[left.back()] = refusal;
    settle(begin, left, has_prologue && has_epilogue);
    settle(left.back(), ends.subspan(cut));
  }

  Survey& survey_;
  std::span<Member> members_;
  size_t first_unknown_ = SIZE_MAX;
  std::vector<Phase> phases_;
  std::vector<Run> runs_;
  Designs result_;
};

} // namespace

Designs design_joins(Survey& survey) {
  return Designer(survey).run();
}

} // namespace reprise
