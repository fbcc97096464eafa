/// @file command_buffer.hpp
/// Work that is recorded once, and then changed and submitted many times.
#pragma once

#include "updates.hpp"

#include <functional>

namespace reprise {
inline namespace v1 {

class Event : public Handle<ur_event_handle_t, urEventRetain, urEventRelease> {
public:
  using Handle::Handle;

  void wait() const {
    const ur_event_handle_t events[] = {get()};
    check(urEventWait(1, events));
  }
  /// Whether its work has ended, with a failure or not.
  [[nodiscard]] bool is_done() const {
    const auto status =
        ask<ur_event_status_t>(urEventGetInfo, get(), UR_EVENT_INFO_COMMAND_EXECUTION_STATUS);
    return status == UR_EVENT_STATUS_COMPLETE || status == UR_EVENT_STATUS_ERROR;
  }
};

namespace detail {

struct HostFunction {
  std::function<void()> function;
  std::shared_ptr<Mailbox> mailbox;

  static ur_result_t run(void* data) noexcept {
    auto& self = *static_cast<HostFunction*>(data);
    try {
      self.function();
      return UR_RESULT_SUCCESS;
    } catch (...) {
      self.mailbox->put(std::current_exception());
      return UR_RESULT_ERROR_UNKNOWN;
    }
  }
};

/// Those of one buffer. They must last until its last submission has ended.
struct HostFunctions {
  ~HostFunctions() {
    if (const ur_event_handle_t events[] = {last}; events[0])
      urEventWait(1, events);
  }

  std::vector<std::shared_ptr<HostFunction>> all;
  std::mutex mutex;
  Event last;
};

} // namespace detail

/// Commands that run in the order in which they were recorded. One thread at a time may record.
class CommandBuffer : public Handle<ur_exp_command_buffer_handle_t, urCommandBufferRetainExp,
                                    urCommandBufferReleaseExp> {
public:
  explicit CommandBuffer(const Context& context) : mailbox_(context.mailbox_) {
    const ur_exp_command_buffer_desc_t description{UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_DESC,
                                                   nullptr, true, true, false};
    check(urCommandBufferCreateExp(context, context.device(), &description, place()));
  }
  CommandBuffer(CommandBuffer&&) noexcept = default;
  CommandBuffer& operator=(CommandBuffer&&) noexcept = default;

  /// Each argument must have the size that the kernel declares: `1.0F` for a float.
  template <class... Values>
  Launch<detail::StoredType<Values>...> launch(ur_kernel_handle_t kernel, const Range& range,
                                               const Values&... values) {
    const std::array<Argument, sizeof...(Values)> arguments{argument(values)...};
    return {get(), launch_list(kernel, range, arguments)};
  }
  /// An update may later switch to one of the `alternatives`.
  Launch<> launch_list(ur_kernel_handle_t kernel, const Range& range,
                       std::span<const Argument> arguments,
                       std::span<ur_kernel_handle_t> alternatives = {}) {
    const urx_launch_t launch = detail::describe(kernel, range, arguments);
    return append<Launch<>>(urxCommandBufferAppendKernelLaunch, &launch,
                            static_cast<uint32_t>(alternatives.size()),
                            alternatives.empty() ? nullptr : alternatives.data());
  }

  /// Each side is an Array, a span or a container, of any kind of memory.
  template <detail::Lasting To, detail::Lasting From>
  Copy copy(To&& to, From&& from) {
    return append<Copy>(urCommandBufferAppendUSMMemcpyExp, std::data(to), std::data(from),
                        detail::bytes_to_copy(to, from));
  }
  template <detail::Lasting To>
  Fill fill(To&& to, const detail::Element<To>& value) {
    return append<Fill>(urCommandBufferAppendUSMFillExp, std::data(to), &value, sizeof value,
                        std::size(to) * sizeof value);
  }

  /// Device memory for the commands from here to its `free`, or to the buffer's end.
  template <class T>
  std::span<T> allocate(size_t size) {
    void* memory = nullptr;
    append(urxCommandBufferAppendAlloc,
           std::min(size, std::numeric_limits<size_t>::max() / sizeof(T)) * sizeof(T), &memory);
    return {static_cast<T*>(memory), size};
  }
  void free(void* memory) { append(urxCommandBufferAppendFree, memory); }

  /// The function runs on another thread, and may not call this API. `Queue::finish` throws what it
  /// throws. The buffer's destructor then waits for the buffer's last submission.
  Command host(std::function<void()> function) {
    const auto& held = host_functions().all.emplace_back(std::make_shared<detail::HostFunction>(
        detail::HostFunction{std::move(function), mailbox_}));
    return append(urxCommandBufferAppendHost, detail::HostFunction::run, held.get());
  }

  /// A copy of a finalized buffer's commands.
  Command child(const CommandBuffer& child) {
    share_host_functions(child);
    return append(urxCommandBufferAppendChild, child.get());
  }
  /// The same, to run if or while a flag in USM is not zero, or if it is.
  Command conditional(urx_condition_t condition, const uint32_t* flag, const CommandBuffer& body) {
    share_host_functions(body);
    return append(urxCommandBufferAppendConditional, condition, flag, body.get());
  }

  /// Records with a C function, given its arguments between the buffer and the sync points.
  template <class Kind = Command, class Function, class... Arguments>
  Kind append(Function function, Arguments... arguments) {
    ur_exp_command_buffer_command_handle_t command = nullptr;
    check(function(get(), arguments..., 0, nullptr, 0, nullptr, nullptr, nullptr, &command));
    return {get(), command};
  }

  /// Ends the recording. Updates and submissions may follow.
  void finalize() { check(urCommandBufferFinalizeExp(get())); }
  /// Returns when the next submission will run the compiler's best plan.
  void optimize() { check(urxCommandBufferOptimize(get())); }
  /// For people: what the compiler has joined, and why not the rest.
  [[nodiscard]] std::string report() const {
    return ask_text(urxCommandBufferGetInfo, get(), URX_COMMAND_BUFFER_INFO_REPORT);
  }
  [[nodiscard]] std::string graph(urx_graph_format_t format,
                                  urx_graph_stage_t stage = URX_GRAPH_STAGE_RECORDED) const {
    return ask_text(urxCommandBufferExport, get(), stage, format);
  }

private:
  friend class Queue;

  detail::HostFunctions& host_functions() {
    if (!host_functions_)
      host_functions_ = std::make_unique<detail::HostFunctions>();
    return *host_functions_;
  }
  void share_host_functions(const CommandBuffer& other) {
    if (other.host_functions_ && &other != this)
      std::ranges::copy(other.host_functions_->all, std::back_inserter(host_functions().all));
  }

  std::shared_ptr<detail::Mailbox> mailbox_;
  std::unique_ptr<detail::HostFunctions> host_functions_;
};

} // namespace v1
} // namespace reprise
