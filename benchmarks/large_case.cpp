#include "cases.hpp"

namespace reprise::bench {
namespace {

constexpr uint32_t items = 1 << 18;

/// It has memory and a model of its own, and leaves the session's alone.
class LargeReplay final : public Case {
public:
  explicit LargeReplay(const Session& session)
      : session_(session), queue_(session.create_queue(0)) {
    const std::span words = model_.memory();
    UR_CHECK(urUSMDeviceAlloc, session.context(), session.device(), nullptr, nullptr,
             words.size_bytes(), reinterpret_cast<void**>(&memory_));
    UR_CHECK(urEnqueueUSMMemcpy, queue_.get(), true, memory_, words.data(), words.size_bytes(), 0,
             nullptr, nullptr);

    const ur_exp_command_buffer_desc_t desc{.stype = UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_DESC,
                                            .isInOrder = true};
    ur_exp_command_buffer_handle_t handle;
    UR_CHECK(urCommandBufferCreateExp, session.context(), session.device(), &desc, &handle);
    buffer_.reset(handle);
    constexpr size_t offset = 0, global = items, local = 256;
    for (const Launch& launch : launches_)
      UR_CHECK(urCommandBufferAppendKernelLaunchExp, handle,
               session.prepare(launch, memory_, items), 1, &offset, &global, &local, 0, nullptr, 0,
               nullptr, 0, nullptr, nullptr, nullptr, nullptr);
    UR_CHECK(urCommandBufferFinalizeExp, handle);
  }
  LargeReplay(const LargeReplay&) = delete;
  ~LargeReplay() override { urUSMFree(session_.context(), memory_); }

  void iterate() override {
    UR_CHECK(urEnqueueCommandBufferExp, queue_.get(), buffer_.get(), 0, nullptr, nullptr);
    UR_CHECK(urQueueFinish, queue_.get());
  }

  void predict(HostModel& /*model*/, unsigned iterations) override {
    while (iterations-- > 0)
      model_.run(launches_);
    std::vector<uint32_t> actual(model_.memory().size());
    UR_CHECK(urEnqueueUSMMemcpy, queue_.get(), true, actual.data(), memory_,
             model_.memory().size_bytes(), 0, nullptr, nullptr);
    model_.expect(actual);
  }

private:
  const Session& session_;
  const std::vector<Launch> launches_ = chain(chain_length, items);
  HostModel model_{size_t{2} * items, items};
  Queue queue_;
  uint32_t* memory_ = nullptr;
  CommandBuffer buffer_;
};

} // namespace

std::unique_ptr<Case> make_large_replay_case(const Session& session) {
  return std::make_unique<LargeReplay>(session);
}

} // namespace reprise::bench
