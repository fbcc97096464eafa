#pragma once

#include "adapters/level_zero/driver_context.hpp"
#include "base/light_mutex.hpp"

#include <atomic>
#include <mutex>

namespace reprise::level_zero {

/// An immediate command list, and how far it has got. Commands are numbered from 1, so that
/// learning of one completion costs no driver call for the earlier ones. Thread-safe.
///
/// When Intel's driver finds the list idle in zeCommandListHostSynchronize, it prints what kernels
/// wrote and takes back the patterns of fills. It holds no lock against an append meanwhile. A wait
/// for an event prints only for the launch that signals it.
class Stream final : public Progress {
public:
  enum class Kind {
    in_order,
    out_of_order,
    /// The application's list. Its order is unknown, so a barrier precedes each command.
    foreign
  };

  /// If this fails, `list` stays the caller's.
  Stream(RetireList& retire_list, std::shared_ptr<DriverContext> driver, Device& device,
         ze_command_list_handle_t list, bool owned, Kind kind);
  /// The list must be idle.
  ~Stream() override;

  [[nodiscard]] ze_command_list_handle_t list() const { return list_; }

  /// Runs `command`, which appends to list(), and gives its number.
  template <class Command>
  [[gnu::always_inline]] uint64_t append(Command command) {
    const std::lock_guard lock(mutex_);
    // Counted afterwards, so that no wait can claim it early; and even if only a part went in.
    const Submission submission{*this};
    if (fence_wanted_ || kind_ == Kind::foreign) [[unlikely]]
      append_barrier();
    command();
    return submitted() + 1;
  }

  void note_completion(uint64_t number) {
    if (kind_ != Kind::out_of_order)
      advance(number);
  }

  /// For an event that this list was to signal. Its reset writes into the list.
  void retire_event(ze_event_handle_t event, EventKind kind) noexcept;
  /// Call it after the last of those. None is then reset once the list has gone.
  void outlast_events() noexcept;

  /// Call it inside append(), for a command that leaves more to do than a wait for its event does.
  void note_output() { holds_output_.store(true, std::memory_order_relaxed); }
  /// Lets the driver do that, if all commands are known to be complete.
  void flush_output() noexcept;
  /// Whether a wait would have nothing to ask of the driver.
  [[nodiscard]] bool is_settled() const { return !is_exposed() && synchronized_ == submitted(); }

  /// ZE_RESULT_NOT_READY unless the list is idle.
  ze_result_t query();
  /// For a list that others do not keep busy.
  ze_result_t wait_until_idle();
  struct Finished {
    ze_result_t status;
    bool used_event;
  };
  /// Waits for everything appended so far. A long wait is for `end`, an unsignalled event or null.
  Finished finish(ze_event_handle_t end);

  uint64_t mark() override;
  /// A list that is never idle gets a barrier before its next command, so that a later call can
  /// tell.
  bool has_passed(uint64_t number) noexcept override;
  void wait(uint64_t number) override;
  void finish() noexcept override { wait_until_idle(); }

  /// Keeps the failure of work that was submitted after its call had returned.
  void defer_failure(ze_result_t status) { failure_ = status; }
  void report_failure() {
    if (failure_.load(std::memory_order_relaxed) != ZE_RESULT_SUCCESS) [[unlikely]]
      check(failure_.exchange(ZE_RESULT_SUCCESS), "submitting a list with a native command");
  }

private:
  void append_barrier();
  ze_result_t synchronize_locked(uint64_t timeout);

  RetireList& retire_list_;
  std::shared_ptr<DriverContext> driver_;
  ze_command_list_handle_t list_;
  /// Null unless the list is the application's to destroy, which it may do once this is true.
  std::shared_ptr<std::atomic<bool>> is_given_back_;
  Kind kind_;
  ze_event_handle_t fence_;
  std::atomic<bool> holds_output_{false};
  /// The last command before the driver last found the list idle.
  std::atomic<uint64_t> synchronized_{0};
  std::atomic<ze_result_t> failure_{ZE_RESULT_SUCCESS};

  /// Commands are counted under it.
  LightMutex mutex_;
  bool fence_wanted_ = false;
  /// The last command before the fence; zero if the fence is not in the list.
  uint64_t fenced_ = 0;
};

} // namespace reprise::level_zero
