#include "graph/compile/join.hpp"

#include "graph/compile/blind_spots.hpp"
#include "graph/compile/trial.hpp"
#include "hal/adapter.hpp"
#include "runtime/cache/cached_build.hpp"
#include "runtime/program/launch_rules.hpp"

#include <fmt/format.h>

#include <cmath>

namespace reprise {
namespace {

using namespace std::chrono_literals;

/// After so many trials, the members that are still to blame get no other way.
constexpr uint32_t max_trials = 8;
constexpr size_t kept_verdicts = 65536;

/// What the process has built and tried.
struct Known {
  std::mutex mutex;
  /// An entry lasts only while a join uses it, because a kernel keeps its context alive.
  std::map<std::tuple<const Context*, uint32_t, Digest>, std::weak_ptr<const JoinedKernel>> kernels;
  /// What Trial::run gave.
  std::map<Digest, Verdict> verdicts;
  /// What Trial::find_orders gave.
  std::map<Digest, std::optional<ir::Orders>> orders;
  /// How much longer than estimated the driver's last few builds took.
  std::atomic<double> slowness{1};
  /// What the first build takes beside that, to start the driver's compiler.
  std::atomic<Seconds> start_up{60ms};
}& known = *new Known;

void log(const std::string& line) {
  adapter().log().write(UR_LOGGER_LEVEL_INFO, line);
}

Digest digest_of_text(const std::string& text) {
  return digest_of(std::as_bytes(std::span(text)));
}

/// A joined kernel, before the driver has it.
class Source {
public:
  Source(const Design& design, const Layout& layout)
      : design_(design), layout_(layout), code_(design.language().write(layout.recipe)) {
    for (const Member& member : design.members)
      options_ = member.command->launch() ? member.options : options_;
    digest_ = digest_of_text(fmt::format("{} {} {}", fmt::join(digest_of_text(code_), " "),
                                         design.device().facts().name, options_));
  }

  /// A kernel is built only if its `trial` can follow at once. It has served `launch`.
  std::shared_ptr<const JoinedKernel> kernel(Layout& launch, Allowance& allowance,
                                             Seconds trial) const {
    const std::tuple key{design_.context.get(), design_.device_index, digest_};
    std::unique_lock lock(known.mutex);
    if (const auto found = known.kernels.find(key); found != known.kernels.end())
      if (auto kernel = found->second.lock(); kernel && kernel->serve(launch)) {
        if (trial > 0s)
          allowance.ask(trial);
        return kernel;
      }
    lock.unlock();
    auto kernel = std::make_shared<JoinedKernel>();
    kernel->kernel = build(allowance, trial);
    std::ignore = kernel->serve(launch);
    lock.lock();
    std::erase_if(known.kernels, [](const auto& entry) { return entry.second.expired(); });
    known.kernels[key] = kernel;
    return kernel;
  }

  /// Of all that a trial's outcome depends on.
  [[nodiscard]] Digest trial_digest(std::span<const Wide> blind_spots) const {
    std::string text = fmt::format("{} {} {}", fmt::join(digest_, " "), fmt::ptr(&design_.device()),
                                   fmt::join(blind_spots, " "));
    for (const Member& member : design_.members) {
      if (const Launch* launch = member.command->launch())
        text += fmt::format("\n{} {}",
                            fmt::join(digest_of_all(launch->kernel->program().images()), " "),
                            launch->kernel->name() + std::to_string(launch->range.global[0]));
      text += fmt::format(" {} {}", fmt::join(member.situation.seen().global, "x"),
                          fmt::join(member.situation.seen().local, "x"));
      for (size_t word = 0; word < member.situation.words.size(); ++word)
        text +=
            member.effects().steering[word] ? fmt::format(" {}", member.situation.words[word]) : "";
    }
    return digest_of_text(text);
  }

private:
  [[nodiscard]] Ref<Kernel> load() const {
    Context& context = *design_.context;
    const std::vector<Ref<Device>> devices{&design_.device()};
    const bool is_source = design_.language().form == ProgramImage::Form::source;
    const Ref<Program> program = context.create_program(
        {is_source ? ProgramInput::Form::source : ProgramInput::Form::il,
         {is_source ? read_source(code_.c_str(), 0, design_.device().facts().source_language)
                    : adapter().read_il(context, std::as_bytes(std::span(code_)))},
         devices});
    program->build(devices, options_);
    program->note_options(devices, options_);
    return program->create_kernel(ir::Recipe::kernel_name);
  }

  Ref<Kernel> build(Allowance& allowance, Seconds trial) const {
    // The backend keeps the binary. This entry only says that it has been built before.
    CachedBuild note;
    const bool is_cached = note.add("joined").add_digest(digest_).load([](const Compiled&) {});
    const ir::Recipe& recipe = layout_.recipe;
    const Seconds usual = 25ms + (recipe.is_chain() ? 150us : 40us) * recipe.instructions() +
                          200us * recipe.phases() * recipe.phases();
    allowance.ask((is_cached ? 10ms : usual * known.slowness.load() + known.start_up.load()) +
                  trial);
    Ref<Kernel> kernel;
    const auto build_now = [&] {
      const Clock::time_point start = Clock::now();
      log(fmt::format("building a {} kernel of {} instructions, for commands {} to {}",
                      recipe.marks_sites    ? "marking"
                      : recipe.takes_orders ? "probing"
                                            : design_.kind(),
                      recipe.instructions(), design_.members.front().vertex,
                      design_.members.back().vertex));
      if (design_.language().is_text())
        adapter().log().write(UR_LOGGER_LEVEL_DEBUG, code_);
      kernel = load();
      const Seconds taken = Clock::now() - start;
      log(fmt::format("its build took {:.0f} ms", taken / 1ms));
      if (!is_cached) {
        const double ratio = taken / (usual + known.start_up.exchange(0s));
        known.slowness = std::max(std::sqrt(known.slowness * ratio), 1.0);
        note.store([] { return Compiled{{std::byte{1}}}; });
      }
    };
    if (design_.context->load_if_safe(design_.device(), allowance.is_limited(),
                                      [&] { allowance.spend(build_now); }))
      return kernel;
    if (!allowance.is_limited())
      ir::refuse("the driver would wait for a loop or a host function that has not ended");
    allowance.resume_at = Clock::now() + 1s;
    throw Allowance::Denied();
  }

  const Design& design_;
  const Layout& layout_;
  std::string code_;
  std::string options_;
  Digest digest_;
};

/// A backend may first see the arguments at a submission, too late for a refusal to cost nothing.
void check_with_driver(Join& join) {
  const Launch launch = join.launch();
  if (std::ranges::any_of(join.design.members,
                          [](const Member& each) { return each.code->effects.goes_anywhere(); }))
    launch.kernel->allow_indirect_access();
  for (uint32_t index = 0; index < join.arguments.size(); ++index)
    launch.kernel->check_argument(index, join.arguments[index]);
  check_launch(launch, *join.design.context, join.design.device_index);
  std::pmr::monotonic_buffer_resource storage;
  if (const PreparedLaunch::Owner prepared = launch.kernel->prepare(&storage))
    prepared->bind(join.arguments, nullptr);
}

/// Gives what `judge` gives, unless the process knows that already.
template <class Result, class Judge>
Result recall(std::map<Digest, Result>& results, const Digest& digest, Judge judge) {
  if (const std::lock_guard lock(known.mutex); results.contains(digest))
    return results[digest];
  const Result result = judge();
  const std::lock_guard lock(known.mutex);
  if (results.size() == kept_verdicts)
    results.clear();
  return results[digest] = result;
}

template <class Judge>
Verdict verdict_on(const Join& join, const Source& source, Judge judge) {
  return recall(known.verdicts, source.trial_digest(join.blind_spots), judge);
}

std::optional<ir::Orders> orders_of(const Design& whole, const Member& member,
                                    Allowance& allowance) try {
  Design design{whole.context, whole.device_index, {member}, {1}, {{1, 1}}};
  design.members[0].tabled.reset();
  Layout layout = lay_out(design);
  layout.recipe.takes_orders = true;
  const Trial trial(design, layout, false);
  const Source source(design, layout);
  return recall(known.orders, source.trial_digest({}), [&] {
    const auto probe = source.kernel(layout, allowance, trial.cost());
    const Clock::time_point start = Clock::now();
    auto orders = allowance.spend([&] { return trial.find_orders(*probe->kernel, allowance); },
                                  Allowance::Takes::device);
    log(fmt::format("its search took {:.0f} ms, and {} the driver's order",
                    Seconds(Clock::now() - start) / 1ms, orders ? "found" : "did not find"));
    return orders;
  });
} catch (const Error&) {
  return std::nullopt;
}

/// Gives the members whose ways need them their orders. If there are none, the next way follows.
void add_orders(Design& design, Allowance& allowance) {
  std::map<const ir::Analysis*, std::optional<ir::Orders>> found;
  for (Member& member : design.members) {
    std::optional<ir::Orders>& orders = member.ways[member.history.failures].orders;
    if (!orders || !orders->usual.empty())
      continue;
    const auto [entry, is_new] = found.try_emplace(member.code.get());
    if (is_new)
      entry->second = orders_of(design, member, allowance);
    if (entry->second)
      orders = entry->second;
    else
      ++member.history.failures;
  }
}

/// Whether a trial would show anything, however the members are written.
Verdict check_trial(Join& join, const Trial& trial, Allowance& allowance) {
  if (Verdict verdict = trial.check_indices(); !verdict.blamed.empty() || !trial.has_sites())
    return verdict;
  Layout layout = join.layout;
  layout.recipe.marks_sites = true;
  const Source source(join.design, layout);
  return verdict_on(join, source, [&] {
    const auto marker = source.kernel(join.layout, allowance, trial.cost());
    return allowance.spend([&] { return trial.check_sites(*marker->kernel, allowance); },
                           Allowance::Takes::device);
  });
}

/// Builds the join's kernel, unless that is known to be of no use.
Verdict build_and_try(Join& join, bool is_first, Allowance& allowance) {
  add_orders(join.design, allowance);
  join.layout = lay_out(join.design);
  std::optional<Trial> trial;
  try {
    if (join.design.is_tried)
      trial.emplace(join.design, join.layout, !join.blind_spots.empty());
  } catch (const Error&) {
    if (join.design.arithmetic() != Arithmetic::exact)
      throw;
    join.design.is_tried = false;
    join.layout = lay_out(join.design);
  }
  Verdict verdict = trial && is_first ? check_trial(join, *trial, allowance) : Verdict{};
  if (!verdict.blamed.empty())
    return verdict;
  const Source source(join.design, join.layout);
  const auto build = [&](Seconds trial_cost) {
    join.kernel = source.kernel(join.layout, allowance, trial_cost);
    // Those of an earlier way may be more.
    join.arguments.clear();
    join.write_arguments();
    allowance.spend([&] { check_with_driver(join); });
  };
  join.kernel = nullptr;
  if (trial)
    verdict = verdict_on(join, source, [&] {
      build(trial->cost());
      const Clock::time_point start = Clock::now();
      Verdict found = allowance.spend([&] { return trial->run(*join.kernel->kernel, allowance); },
                                      Allowance::Takes::device);
      log(fmt::format(
          "its trial took {:.0f} ms, and {}", Seconds(Clock::now() - start) / 1ms,
          found.blamed.empty()
              ? "passed"
              : fmt::format("blames command {}", join.design.members[found.blamed[0]].vertex)));
      return found;
    });
  if (verdict.blamed.empty() && !join.kernel)
    build(0s);
  return verdict;
}

/// Moves the blamed members, and those with the same code, on to their next ways. Gives false
/// if any has none left.
bool try_otherwise(Design& design, const Verdict& verdict, bool gives_up, Compilation& result) {
  std::set<const ir::Analysis*> codes;
  for (const uint32_t index : verdict.blamed)
    codes.insert(design.members[index].code.get());
  bool has_more = true;
  for (Member& member : design.members) {
    if (!codes.contains(member.code.get()))
      continue;
    History& history = member.history;
    if (verdict.reason || gives_up || ++history.failures == member.ways.size())
      history.verdict =
          verdict.reason ? verdict.reason
          : member.arithmetic == Arithmetic::exact
              ? "gave other results on random data when it was joined"
              : "has floating-point operations that the driver orders otherwise in a "
                "joined kernel; write its sums and products with fma, or build it with "
                "-fp-model=precise or its compiler's like";
    result.lessons[member.vertex] = {history.failures, history.verdict};
    has_more = has_more && !history.verdict;
  }
  return has_more;
}

/// Gives false if the design has lost a member.
bool add_join(Design design, Allowance& allowance, Compilation& result) {
  Join join{std::move(design)};
  try {
    // They are the same however the members are written.
    join.blind_spots = blind_spots(join.design);
    for (uint32_t trials = 1;; ++trials) {
      const Verdict verdict = build_and_try(join, trials == 1, allowance);
      if (verdict.blamed.empty())
        break;
      if (!try_otherwise(join.design, verdict, trials == max_trials, result))
        return false;
    }
    result.joins.push_back(std::move(join));
  } catch (const Error& error) {
    result.refusals[join.design.members[0].vertex] = error.what();
  }
  return true;
}

} // namespace

Compilation compile(Survey survey, Allowance& allowance) noexcept {
  Compilation result;
  try {
    for (bool is_settled = false; !is_settled;) {
      // They keep their kernels for the next turn.
      const std::vector<Join> earlier = std::exchange(result.joins, {});
      for (Member& member : survey.members)
        if (const auto found = result.lessons.find(member.vertex); found != result.lessons.end())
          std::tie(member.history.failures, member.history.verdict) = found->second;
      allowance.ask(50us * survey.members.size());
      Designs designs = allowance.spend([&] { return design_joins(survey); });
      is_settled = true;
      for (Design& design : designs.all)
        is_settled &= add_join(std::move(design), allowance, result);
    }
    result.is_complete = true;
  } catch (const Allowance::Denied&) {
  } catch (const std::exception& error) {
    try_quietly([&] { result.refusals[survey.members[0].vertex] = error.what(); });
    result.is_complete = true;
  }
  return result;
}

} // namespace reprise
