// A chain of launches that is described once, and then changed and run many times.
#pragma once

#include "session.hpp"

#include <map>
#include <memory>

namespace decode {

class Runner {
public:
  struct Change {
    size_t index;
    Launch launch;
  };

  virtual ~Runner() = default;

  /// Memory for the launches that are added from now until it is freed.
  virtual float* allocate(size_t floats) = 0;
  virtual void free(float* memory) = 0;
  /// Launches are numbered from 0. Each starts enabled.
  virtual void add(const Launch& launch) = 0;
  virtual void finalize() {}

  /// Does not reach a run that has started. Only a matrix multiply may change its kernel.
  virtual void update(std::span<const Change> changes) = 0;
  /// Waits for the best plan, given the updates so far.
  virtual void optimize() {}
  virtual void start() = 0;
  virtual void wait() = 0;
};

/// Temporaries for a runner with no memory commands. It reuses memory as they do, so that both
/// find the caches equally warm.
class Scratch {
public:
  explicit Scratch(Session& session) : session_(session) {}

  float* allocate(size_t floats);
  void free(float* memory) { unused_.emplace(sizes_.at(memory), memory); }

private:
  Session& session_;
  std::map<float*, size_t> sizes_;
  std::multimap<size_t, float*> unused_;
};

/// Launches each kernel at every run.
std::unique_ptr<Runner> make_eager_runner(Session& session);
/// Records one command buffer, and updates and replays it.
std::unique_ptr<Runner> make_replay_runner(Session& session);

} // namespace decode
