#include "graph/repeats/lone_launch.hpp"

#include "graph/inspect/report.hpp"
#include "runtime/lowering.hpp"
#include "runtime/repeats/keeper.hpp"

namespace reprise {

LoneLaunch::LoneLaunch(Queue& queue, const OwnedCommand& launch, bool is_timed)
    : queue_(queue),
      is_timed_(is_timed), recording_{nullptr, &queue.context(), queue.device_index(), true, true,
                                      false} {
  recording_.add(*launch, {});
}

bool LoneLaunch::is_usable() const {
  return keep_objects(**recording_.nodes[0].as<OwnedCommand>());
}

void LoneLaunch::follow(const OwnedCommand& launch) {
  Node& node = recording_.nodes[0];
  if (OwnedCommand& own = *node.edit<OwnedCommand>(); own != launch) {
    const bool is_reshaped = own.range() != launch.launch()->range;
    before_ = own.arguments();
    // The compiler must hear of the change even if the next two calls fail.
    compiler_.note_update(node, nullptr, is_reshaped);
    own.assign(*launch);
    compiler_.note_update(node, &before_, is_reshaped);
    before_.clear();
    keep_objects(*own);
  }
  if (compiling(queue_.device()) == Compiling::at_finalize) {
    compiler_.follow_updates();
    if (!compiler_.is_settled()) {
      auto [begun, survey] = compiler_.begin();
      Allowance allowance(false);
      compiler_.finish(compile(std::move(survey), allowance), begun);
    }
  }
  compiler_.advance();
  if (!is_timed_)
    compiler_.skip_race();
  compiler_.follow_updates();
}

bool LoneLaunch::submit(const OwnedCommand& launch, const Sync& sync, Watcher::Submit as_given) {
  ++launches_;
  const Clock::time_point called = compiler_.race() ? Clock::now() : Clock::time_point();
  if (!try_quietly([&] { follow(launch); })) {
    as_given(sync);
    return false;
  }
  Race* race = compiler_.race();
  Ref<Event> end = sync.signal;
  if (race && !try_quietly([&] {
        const Clock::duration preparation =
            called == Clock::time_point() ? Clock::duration() : Clock::now() - called;
        const Ref<Event> start = queue_.new_event(UR_COMMAND_EVENTS_WAIT);
        queue_.submit(Marker{}, {sync.waits, start.get()});
        race->start_lap(*start, preparation);
        if (!end)
          end = queue_.new_event(UR_COMMAND_KERNEL_LAUNCH);
      }))
    race = nullptr;
  const Sync own{sync.waits, end.get()};
  // The driver has nothing of a launch that it refuses.
  const bool is_specialized = !compiler_.joins().empty() && try_quietly([&] {
    hand_over(queue_, compiler_.joins()[0].launch(), own);
  });
  if (!is_specialized)
    as_given(own);
  if (race)
    try_quietly([&] { race->end_lap(*end); });
  specialized_ += is_specialized;
  return is_specialized;
}

std::string LoneLaunch::report() const {
  // Each launch since it was noticed has been part of a run.
  if (launches_ == 0)
    return "";
  std::string text = fmt::format("A launch of {} came {} times, and ran specialized {} times.\n",
                                 label_of(recording_.nodes[0]), launches_, specialized_);
  if (!compiler_.joins().empty())
    return text;
  Survey survey = compiler_.survey();
  survey.is_reported = true;
  return text + fmt::format("  not specialized: {}\n", design_joins(survey).all.empty()
                                                           ? why_not_specialized(survey.members[0])
                                                           : compiler_.excuse(0));
}

} // namespace reprise
