#pragma once

#include "session.hpp"

#include <memory>
#include <string_view>

namespace reprise::bench {

/// One thing to time. Construction is the set-up. A case borrows its session.
class Case {
public:
  virtual ~Case() = default;

  /// The timed part. It returns with the device idle.
  virtual void iterate() = 0;

  /// Untimed work between two iterations.
  virtual void reset() {}

  /// Brings `model` to what the device holds after the last `iterations` calls of iterate().
  virtual void predict(HostModel& model, unsigned iterations) = 0;
};

/// Throws if `name` is unknown or the runtime refuses the set-up.
std::unique_ptr<Case> make_case(std::string_view name, const Session& session);

/// The "eager" case, written directly against OpenCL, on the session's device, program and memory.
std::unique_ptr<Case> make_opencl_eager_case(const Session& session);

/// The "replay" case with kernels so large that they, and not the runtime, set the time.
std::unique_ptr<Case> make_large_replay_case(const Session& session);

/// The number of launches in the cases that launch and replay.
inline constexpr uint32_t chain_length = 100;

/// A case whose every iteration runs the same launches.
class RepeatingCase : public Case {
public:
  explicit RepeatingCase(std::vector<Launch> launches) : launches_(std::move(launches)) {}

  void predict(HostModel& model, unsigned iterations) override {
    while (iterations-- > 0)
      model.run(launches_);
  }

protected:
  const std::vector<Launch> launches_;
};

} // namespace reprise::bench
