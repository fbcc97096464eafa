/// @file queue.hpp
/// Running work.
#pragma once

#include "command_buffer.hpp"

namespace reprise {
inline namespace v1 {

/// Runs work in order. Only `finish` waits. Any thread may use it.
class Queue : public Handle<ur_queue_handle_t, urQueueRetain, urQueueRelease> {
public:
  explicit Queue(const Context& context) : mailbox_(context.mailbox_) {
    check(urQueueCreate(context, context.device(), nullptr, place()));
  }

  void submit(const CommandBuffer& buffer) const {
    if (buffer.host_functions_) [[unlikely]]
      return submit_with_host_functions(buffer);
    check(urEnqueueCommandBufferExp(get(), buffer, 0, nullptr, nullptr));
  }

  // These run at once what the same functions of a CommandBuffer record.
  template <class... Values>
  void launch(ur_kernel_handle_t kernel, const Range& range, const Values&... values) const {
    const std::array<Argument, sizeof...(Values)> arguments{argument(values)...};
    launch_list(kernel, range, arguments);
  }
  void launch_list(ur_kernel_handle_t kernel, const Range& range,
                   std::span<const Argument> arguments) const {
    const urx_launch_t launch = detail::describe(kernel, range, arguments);
    check(urxEnqueueKernelLaunch(get(), &launch, 0, nullptr, nullptr));
  }
  /// Both sides must last until the copy is done.
  template <detail::Lasting To, detail::Lasting From>
  void copy(To&& to, From&& from) const {
    if (const size_t bytes = detail::bytes_to_copy(to, from))
      check(urEnqueueUSMMemcpy(get(), false, std::data(to), std::data(from), bytes, 0, nullptr,
                               nullptr));
  }
  template <detail::Lasting To>
  void fill(To&& to, const detail::Element<To>& value) const {
    if (std::size(to) > 0)
      check(urEnqueueUSMFill(get(), std::data(to), sizeof value, &value,
                             std::size(to) * sizeof value, 0, nullptr, nullptr));
  }

  /// An event that completes with the work so far.
  [[nodiscard]] Event mark() const {
    ur_event_handle_t event = nullptr;
    check(urEnqueueEventsWait(get(), 0, nullptr, &event));
    return Event(event);
  }
  /// Later work waits for an event of another queue.
  void wait_for(const Event& event) const {
    const ur_event_handle_t events[] = {event};
    check(urEnqueueEventsWait(get(), 1, events, nullptr));
  }
  /// Sends the work so far to the device.
  void flush() const { check(urQueueFlush(get())); }
  /// Waits for the work so far, and throws the first failure in it.
  void finish() const { mailbox_->check_wait(urQueueFinish(get())); }

private:
  /// With an event of its own, a submission's failure would not reach `finish`.
  [[gnu::noinline]] void submit_with_host_functions(const CommandBuffer& buffer) const {
    const std::lock_guard lock(buffer.host_functions_->mutex);
    check(urEnqueueCommandBufferExp(get(), buffer, 0, nullptr, nullptr));
    try {
      buffer.host_functions_->last = mark();
    } catch (const Error&) {
      finish();
    }
  }

  std::shared_ptr<detail::Mailbox> mailbox_;
};

} // namespace v1
} // namespace reprise
