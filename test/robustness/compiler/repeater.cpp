#include "repeater.hpp"

#include "recording.hpp"

#include <algorithm>
#include <future>
#include <thread>

namespace compiler_test {
namespace {

using namespace std::chrono_literals;

template <class Value, class Query, class Handle, class Name>
Value ask(Query query, Handle handle, Name name) {
  Value value{};
  check(query(handle, name, sizeof(Value), static_cast<void*>(&value), nullptr), "a query");
  return value;
}

ur_event_status_t status_of(ur_event_handle_t event) {
  return ask<ur_event_status_t>(urEventGetInfo, event, UR_EVENT_INFO_COMMAND_EXECUTION_STATUS);
}

} // namespace

Repeater::Repeater(Device& device, Side& subject, Side& reference, const Member& member, Dice& dice,
                   RepeatTotals& totals)
    : member_(member), dice_(dice), totals_(totals), layout_seed_(dice.next()),
      layout_(device, subject, layout_seed_),
      reference_(layout_, {device, reference, layout_seed_}, member.stages), queue_(subject.queue),
      event_chance_(dice.one_of({0, 30, 100})) {
  const ur_queue_properties_t properties{
      UR_STRUCTURE_TYPE_QUEUE_PROPERTIES, nullptr,
      dice.percent(50) ? ur_queue_flags_t{UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE} : 0};
  ur_queue_handle_t other = nullptr;
  CHECK(urQueueCreate, device.context, device.handle, &properties, &other);
  other_queue_.reset(other);
}

void Repeater::enqueue(const Command& command, bool has_event) {
  ur_event_handle_t event = nullptr;
  layout_.enqueue(command, queue_, after_, has_event ? &event : nullptr);
  // The SYCL runtime may name the command before, as well.
  after_ = dice_.percent(20) ? event : nullptr;
  if (event)
    events_.emplace_back(event);
}

/// The last of the events is that of the command before.
void Repeater::enqueue_elsewhere(const Command& command) {
  ur_event_handle_t before = events_.back().get();
  layout_.enqueue(command, other_queue_.get(), before, &after_);
  events_.emplace_back(after_);
}

/// It makes no call while it waits.
void Repeater::poll_memory() {
  uint32_t* const flag = layout_.side.flag;
  const uint32_t next = *flag + 1;
  CHECK(urEnqueueUSMFill, queue_, flag, sizeof next, &next, sizeof next, after_ != nullptr,
        after_ ? &after_ : nullptr, nullptr);
  while (std::atomic_ref(*flag).load() != next)
    std::this_thread::yield();
}

void Repeater::upset(Upset kind) {
  ur_event_handle_t last = events_.empty() ? nullptr : events_.back().get();
  if (kind == Upset::wait) {
    CHECK(urEventWait, 1, &last);
    check_events(true);
  } else if (kind == Upset::status) {
    while (status_of(last) != UR_EVENT_STATUS_COMPLETE)
      check_events(false);
  } else if (kind == Upset::flush) {
    CHECK(urQueueFlush, queue_);
  } else if (kind == Upset::free) {
    void* memory = nullptr;
    CHECK(urUSMDeviceAlloc, layout_.device.context, layout_.device.handle, nullptr, nullptr, 64,
          &memory);
    CHECK(urUSMFree, layout_.device.context, memory);
  } else if (kind == Upset::sleep) {
    std::this_thread::sleep_for(std::chrono::microseconds(dice_.between(600, 900)));
  } else if (kind == Upset::callback) {
    const auto call = [](ur_event_handle_t, ur_execution_info_t, void* data) {
      std::unique_ptr<std::promise<void>>(static_cast<std::promise<void>*>(data))->set_value();
    };
    auto called = std::make_unique<std::promise<void>>();
    const std::future<void> future = called->get_future();
    CHECK(urEventSetCallback, last, UR_EXECUTION_INFO_COMPLETE, call, called.release());
    future.wait();
  } else if (kind == Upset::polling) {
    poll_memory();
  }
}

/// The commands run one after another, so none may be complete before an earlier one is.
void Repeater::check_events(bool are_done) {
  for (size_t index = events_.size(); index-- > 0;) {
    const ur_event_status_t status = status_of(events_[index].get());
    if (status == UR_EVENT_STATUS_ERROR || (are_done && status != UR_EVENT_STATUS_COMPLETE))
      throw std::runtime_error("event " + std::to_string(index) + " of " +
                               std::to_string(events_.size()) + " has status " +
                               std::to_string(status) + ", and should be complete");
    are_done = status == UR_EVENT_STATUS_COMPLETE;
  }
}

void Repeater::take_turn(const Program& program) {
  constexpr const char* names[] = {"none",          "an omission", "a wait",  "a status",
                                   "a flush",       "a free",      "a sleep", "a callback",
                                   "another queue", "polling"};
  Program done = program;
  std::erase_if(done.commands, [](const Command& command) { return !does_work(command); });
  const auto kind = dice_.percent(30) ? Upset(dice_.between(1, std::size(names) - 1)) : Upset::none;
  const size_t place = dice_.below(std::max<size_t>(done.commands.size(), 1));
  // A temporary starts with no particular contents, so its writer must stay.
  const bool has_temporaries = std::ranges::any_of(program.commands, [](const Command& each) {
    return std::holds_alternative<Lifetime>(each.work);
  });
  if (kind == Upset::omission && !done.commands.empty() && !has_temporaries)
    done.commands.erase(done.commands.begin() + static_cast<ptrdiff_t>(place));
  log_ += std::string("Turn, with ") + names[static_cast<size_t>(kind)] + " at " +
          std::to_string(place) + '\n';
  for (size_t index = 0; index < done.commands.size(); ++index) {
    if (kind == Upset::other_queue && index == place + 1)
      enqueue_elsewhere(done.commands[index]);
    else
      enqueue(done.commands[index],
              (index == place && kind != Upset::none) || dice_.percent(event_chance_));
    if (index == place)
      upset(kind);
  }
  // The next command may be the comparison's.
  if (after_ && kind == Upset::other_queue)
    CHECK(urEnqueueEventsWait, queue_, 1, &after_, nullptr);
  reference_.enqueue(done);
  ++totals_.turns;
  totals_.commands += done.commands.size();
}

void Repeater::record_anew(const Program& program) {
  log_ += "Record anew\n";
  // A recording gives the temporaries its own memory.
  Layout layout = layout_;
  const Recording recording(layout, program,
                            !std::ranges::all_of(program.commands, &Command::is_enabled));
  CHECK(urEnqueueCommandBufferExp, queue_, recording.handle(), 0, nullptr, nullptr);
  reference_.enqueue(program);
  ++totals_.recordings;
  totals_.took_over += ask<ur_bool_t>(urxCommandBufferGetInfo, recording.handle(),
                                      URX_COMMAND_BUFFER_INFO_TOOK_OVER);
}

void Repeater::compare() {
  log_ += "Compare\n";
  if (dice_.percent(30))
    check_events(false);
  reference_.compare();
  check_events(true);
  after_ = nullptr;
  events_.clear();
  reference_.reset(dice_);
}

void Repeater::play() {
  const auto count = [this](urx_queue_info_t name) {
    return ask<uint64_t>(urxQueueGetInfo, queue_, name);
  };
  const uint64_t replayed = count(URX_QUEUE_INFO_REPLAYED_COMMANDS);
  const uint64_t specialized = count(URX_QUEUE_INFO_SPECIALIZED_LAUNCHES);
  const bool records = dice_.percent(25), loops = dice_.percent(2);
  reference_.reset(dice_);
  const Program* before = nullptr;
  for (const Stage& stage : member_.stages) {
    log_ += before ? describe(stage.program, *before) : describe(stage.program);
    before = &stage.program;
    // Floats overflow in a long loop, but its integers and its events still tell.
    for (int64_t left = records ? 2 : loops ? 150 : dice_.between(2, 5); left > 0; --left) {
      records ? record_anew(stage.program) : take_turn(stage.program);
      if (left == 1 || (!loops && dice_.percent(70)))
        compare();
    }
  }
  totals_.replayed += count(URX_QUEUE_INFO_REPLAYED_COMMANDS) - replayed;
  totals_.specialized += count(URX_QUEUE_INFO_SPECIALIZED_LAUNCHES) - specialized;
}

std::string Repeater::account() {
  std::string report(1 << 20, '\0');
  urxQueueGetInfo(queue_, URX_QUEUE_INFO_REPORT, report.size(), report.data(), nullptr);
  report.resize(report.find('\0'));
  return log_ + "Report:\n" + report;
}

} // namespace compiler_test
