// A command buffer beside the same commands on a queue.
#pragma once

#include "modules.hpp"

#include <algorithm>

namespace conformance {

/// So few work-items are chained if they cannot fuse, and so many are not.
constexpr size_t few = 256, many = 1 << 17;

/// What the report says of two commands whose work-items share memory.
constexpr const char* shares = "what another work-item of command";

/// The argument of the kernel `in_struct`, which takes the low byte of `k`.
struct Captures {
  uint64_t k;
  const void *out, *in;
};

inline Argument wide(int64_t number) {
  return Argument::of(number);
}
inline Argument real(float number) {
  return Argument::of(number);
}

/// A place for a program that is built once, and released when all tests have run.
Program& kept_program(const Site& site, uintptr_t key);

/// Commands are known by their numbers, as in the report. The buffer can be updated.
class JoinTest : public DeviceTest {
protected:
  JoinTest() { start_over(); }

  void start_over(Options options = updatable_in_order);

  // Memory that every comparison covers.
  const Memory& holding(const Words& contents, Storage storage = Storage::device);
  const Memory& words(size_t count = few, Storage storage = Storage::device);
  /// Between 1 and 2.
  const Memory& floats(size_t count = few);
  /// Has one address.
  const Memory& table_of(const void* address);
  /// Fills other USM with noise. If it `is_compared`, every comparison covers it.
  void watch(uint8_t* start, size_t count, bool is_compared = true);

  ur_kernel_handle_t named(const std::string& name);
  void add(ur_kernel_handle_t kernel, const Range& range, const Arguments& arguments,
           const std::vector<ur_kernel_handle_t>& alternatives = {}, const Links& links = {});
  void add(const std::string& name, const Range& range, const Arguments& arguments,
           const Links& links = {}) {
    add(named(name), range, arguments, {}, links);
  }
  void add(const Command& command, const Links& links = {});
  /// For a command that the queue leaves out.
  void record_only(const Command& command, const Links& links = {});
  /// An allocation of the buffer's own, which no comparison covers.
  uint8_t* allocate(size_t count = few);
  void release(uint8_t* temporary) { record_only(free_of(temporary)); }

  void set(size_t command, uint32_t index, const Argument& argument);
  void resize(size_t command, const Range& range);
  void swap(size_t command, ur_kernel_handle_t kernel);
  void enable(size_t command, bool enabled);
  /// Tells the queue of an update that the test has made itself.
  void note_update(size_t index, const Command& command) { steps_[index].command = command; }
  [[nodiscard]] Node node(size_t command) const { return steps_[command].node; }

  void finalize();
  /// A trial that fails leads to another build, and so could hide a fault of the first kernel.
  /// Unless `trials_may_fail`, this checks that there was none.
  void optimize();
  [[nodiscard]] std::string joins() const;
  [[nodiscard]] std::string report() const;
  /// Checks what is joined, that the report has `reason`, and that a submission leaves memory as
  /// the queue does. Then puts memory back.
  void expect_joins(const std::string& expected, const std::string& reason = "",
                    Where where = Where::current());
  void expect_optimized(const std::string& expected, const std::string& reason = "",
                        Where where = Where::current()) {
    optimize();
    expect_joins(expected, reason, where);
  }
  /// Whether the last submission that was compared wrote to it.
  [[nodiscard]] bool was_written(const uint8_t* temporary) const;

  std::optional<Recording> recording;
  bool trials_may_fail = false;

private:
  struct Step {
    Node node;
    /// Without one, it is the launch that follows, or nothing if that has no kernel.
    std::optional<Command> command;
    ur_kernel_handle_t kernel = nullptr;
    Range range;
    Arguments arguments;
    bool enabled = true;
  };
  struct Stretch {
    uint8_t* start;
    Words contents;
    bool is_compared, was_written = false;
  };

  std::vector<Words> read_and_restore();

  std::vector<Step> steps_;
  bool is_finalized_ = false;
  std::map<std::string, Kernel> named_;
  std::vector<std::pair<const Memory*, Words>> arrays_;
  std::vector<Stretch> stretches_;
  uint32_t seed_ = 0;
};

} // namespace conformance
