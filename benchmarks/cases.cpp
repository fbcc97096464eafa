#include "cases.hpp"

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace reprise::bench {
namespace {

constexpr size_t no_offset = 0;

enum class Order { in_order, sync_points };

/// The buffer is updatable exactly if `commands`, which receives a handle per launch, is not empty.
CommandBuffer record(const Session& session, std::span<const Launch> launches, Order order,
                     std::span<ur_exp_command_buffer_command_handle_t> commands = {}) {
  const ur_exp_command_buffer_desc_t desc{.stype = UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_DESC,
                                          .isUpdatable = !commands.empty(),
                                          .isInOrder = order == Order::in_order};
  ur_exp_command_buffer_handle_t handle;
  UR_CHECK(urCommandBufferCreateExp, session.context(), session.device(), &desc, &handle);
  CommandBuffer buffer(handle);

  std::vector<ur_exp_command_buffer_sync_point_t> points(desc.isInOrder ? 0 : launches.size());
  for (size_t i = 0; i < launches.size(); ++i) {
    const Launch& launch = launches[i];
    UR_CHECK(urCommandBufferAppendKernelLaunchExp, handle, session.prepare(launch), 1, &no_offset,
             &global_size, &local_size, 0, nullptr, launch.dependency_count,
             launch.dependency_count > 0 ? &points[launch.first_dependency] : nullptr, 0, nullptr,
             points.empty() ? nullptr : &points[i], nullptr,
             commands.empty() ? nullptr : &commands[i]);
  }
  UR_CHECK(urCommandBufferFinalizeExp, handle);
  return buffer;
}

void submit_and_wait(const Queue& queue, const CommandBuffer& buffer) {
  UR_CHECK(urEnqueueCommandBufferExp, queue.get(), buffer.get(), 0, nullptr, nullptr);
  UR_CHECK(urQueueFinish, queue.get());
}

class Eager final : public RepeatingCase {
public:
  explicit Eager(const Session& session)
      : RepeatingCase(chain(chain_length)), session_(session), queue_(session.create_queue(0)) {}

  void iterate() override {
    for (const Launch& launch : launches_)
      UR_CHECK(urEnqueueKernelLaunch, queue_.get(), session_.prepare(launch), 1, &no_offset,
               &global_size, &local_size, 0, nullptr, 0, nullptr, nullptr);
    UR_CHECK(urQueueFinish, queue_.get());
  }

private:
  const Session& session_;
  Queue queue_;
};

class Replay final : public RepeatingCase {
public:
  Replay(const Session& session, std::vector<Launch> launches, Order order, ur_queue_flags_t flags)
      : RepeatingCase(std::move(launches)), queue_(session.create_queue(flags)),
        buffer_(record(session, launches_, order)) {}

  void iterate() override { submit_and_wait(queue_, buffer_); }

private:
  Queue queue_;
  CommandBuffer buffer_;
};

/// Gives every command a new constant in one call, then replays.
class Update final : public Case {
public:
  explicit Update(const Session& session) : queue_(session.create_queue(0)) {
    std::array<ur_exp_command_buffer_command_handle_t, chain_length> commands;
    buffer_ = record(session, launches_, Order::in_order, commands);
    for (uint32_t i = 0; i < chain_length; ++i) {
      arguments_[i] = {.stype = UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_UPDATE_VALUE_ARG_DESC,
                       .argIndex = 3,
                       .argSize = sizeof(uint32_t),
                       .pNewValueArg = &constants_[i]};
      updates_[i] = {.stype = UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_UPDATE_KERNEL_LAUNCH_DESC,
                     .hCommand = commands[i],
                     .numNewValueArgs = 1,
                     .newWorkDim = 1,
                     .pNewValueArgList = &arguments_[i]};
    }
  }

  void iterate() override {
    ++shift_;
    for (uint32_t i = 0; i < chain_length; ++i)
      constants_[i] = launches_[i].k + shift_;
    UR_CHECK(urCommandBufferUpdateKernelLaunchExp, buffer_.get(), chain_length, updates_.data());
    submit_and_wait(queue_, buffer_);
  }

  void predict(HostModel& model, unsigned iterations) override {
    while (iterations-- > 0)
      model.run(launches_, shift_ - iterations);
  }

private:
  const std::vector<Launch> launches_ = chain(chain_length);
  Queue queue_;
  CommandBuffer buffer_;
  uint32_t shift_ = 0;
  std::array<uint32_t, chain_length> constants_{};
  std::array<ur_exp_command_buffer_update_value_arg_desc_t, chain_length> arguments_{};
  std::array<ur_exp_command_buffer_update_kernel_launch_desc_t, chain_length> updates_{};
};

/// Creates, records and finalizes. Releasing is not timed.
class Record final : public Case {
public:
  Record(const Session& session, uint32_t length)
      : session_(session), launches_(chain(length)), queue_(session.create_queue(0)) {}

  void reset() override { buffer_.reset(); }
  void iterate() override { buffer_ = record(session_, launches_, Order::in_order); }

  // Running a recording takes far longer than making it, so only the first batch's last one runs.
  // The longest never does: Intel's CPU driver slows down as launches pile up on one USM
  // allocation, and can take over a minute to retire 100,000.
  void predict(HostModel& model, unsigned /*iterations*/) override {
    if (launches_.size() <= 10'000 && !std::exchange(has_run_, true)) {
      submit_and_wait(queue_, buffer_);
      model.run(launches_);
    }
    reset();
  }

private:
  const Session& session_;
  const std::vector<Launch> launches_;
  Queue queue_;
  CommandBuffer buffer_;
  bool has_run_ = false;
};

/// Records, submits once and waits, so that work put off until the first submission is counted.
class FirstRun final : public RepeatingCase {
public:
  explicit FirstRun(const Session& session)
      : RepeatingCase(chain(1'000)), session_(session), queue_(session.create_queue(0)) {}

  void iterate() override { submit_and_wait(queue_, record(session_, launches_, Order::in_order)); }

private:
  const Session& session_;
  Queue queue_;
};

} // namespace

std::unique_ptr<Case> make_case(std::string_view name, const Session& session) {
  constexpr ur_queue_flags_t out_of_order = UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  if (name == "eager")
    return std::make_unique<Eager>(session);
  if (name == "eager_opencl")
    return make_opencl_eager_case(session);
  if (name == "replay")
    return std::make_unique<Replay>(session, chain(chain_length), Order::in_order, 0);
  if (name == "replay_large")
    return make_large_replay_case(session);
  if (name == "replay_out_of_order")
    return std::make_unique<Replay>(session, chain(chain_length), Order::in_order, out_of_order);
  if (name == "replay_fan")
    return std::make_unique<Replay>(session, fan(chain_length / (branches + 1)), Order::sync_points,
                                    0);
  if (name == "update")
    return std::make_unique<Update>(session);
  if (name == "first_run")
    return std::make_unique<FirstRun>(session);
  for (uint32_t length : {1'000, 10'000, 100'000})
    if (name == fmt::format("record_{}", length))
      return std::make_unique<Record>(session, length);
  throw std::runtime_error(fmt::format("there is no case named '{}'", name));
}

} // namespace reprise::bench
