#include "runner.hpp"

namespace decode {
namespace {

class EagerRunner final : public Runner {
public:
  explicit EagerRunner(Session& session) : session_(session), scratch_(session) {}

  float* allocate(size_t floats) override { return scratch_.allocate(floats); }
  void free(float* memory) override { scratch_.free(memory); }
  void add(const Launch& launch) override { launches_.push_back(launch); }

  void update(std::span<const Change> changes) override {
    for (const Change& change : changes)
      launches_[change.index] = change.launch;
  }

  void start() override {
    for (const Launch& launch : launches_)
      if (launch.enabled)
        session_.queue.launch_list(session_.kernel(launch.kernel), range_of(launch),
                                   {arguments_of(launch).data(), launch.count});
    session_.queue.flush();
  }

  void wait() override { session_.queue.finish(); }

private:
  Session& session_;
  Scratch scratch_;
  std::vector<Launch> launches_;
};

} // namespace

float* Scratch::allocate(size_t floats) {
  if (const auto unused = unused_.extract(floats))
    return unused.mapped();
  return sizes_.emplace(session_.on_device<float>(padded(floats)), floats).first->first;
}

std::unique_ptr<Runner> make_eager_runner(Session& session) {
  return std::make_unique<EagerRunner>(session);
}

} // namespace decode
