#include "runner.hpp"

#include <utility>

namespace decode {
namespace {

class ReplayRunner final : public Runner {
public:
  explicit ReplayRunner(Session& session) : session_(session), buffer_(session.context) {}

  float* allocate(size_t floats) override { return buffer_.allocate<float>(padded(floats)).data(); }
  void free(float* memory) override { buffer_.free(memory); }

  void add(const Launch& launch) override {
    std::vector<ur_kernel_handle_t> alternatives;
    for (const Tile& tile : tiles)
      if (launch.kernel <= tiles.back().kernel && tile.kernel != launch.kernel)
        alternatives.push_back(session_.kernel(tile.kernel));
    commands_.emplace_back(
        launch, buffer_.launch_list(session_.kernel(launch.kernel), range_of(launch),
                                    {arguments_of(launch).data(), launch.count}, alternatives));
  }

  void finalize() override { buffer_.finalize(); }

  /// An update names only what differs. The command keeps the rest.
  void update(std::span<const Change> changes) override {
    for (const auto& [index, now] : changes) {
      auto& [recorded, command] = commands_[index];
      const Launch before = std::exchange(recorded, now);
      if (now.kernel != before.kernel)
        batch_.set_kernel(command, session_.kernel(now.kernel));
      if (now.global != before.global || now.local != before.local)
        batch_.set_range(command, range_of(now));
      for (uint32_t place = 0; place < now.count; ++place)
        if (now.slots[place] != before.slots[place])
          batch_.set(command, place, encode(now.slots[place]));
      if (now.enabled != before.enabled)
        command.enable(now.enabled);
    }
    batch_.apply(buffer_);
  }

  void optimize() override { buffer_.optimize(); }

  void start() override {
    session_.queue.submit(buffer_);
    session_.queue.flush();
  }

  void wait() override { session_.queue.finish(); }

private:
  Session& session_;
  reprise::CommandBuffer buffer_;
  std::vector<std::pair<Launch, reprise::Command>> commands_;
  reprise::Updates batch_;
};

} // namespace

std::unique_ptr<Runner> make_replay_runner(Session& session) {
  return std::make_unique<ReplayRunner>(session);
}

} // namespace decode
