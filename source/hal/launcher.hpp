// Launches that bring their arguments. They share nothing with a kernel's own arguments, nor with
// each other, so they need no lock on the kernel.
#pragma once

#include "hal/kernel.hpp"

namespace reprise {

class Queue;
struct Sync;

/// Builds such a launch over the last one that it built, so that only what differs is checked and
/// encoded. A kernel has as many as have been in use at once, and a Lease gives one to one thread.
///
/// A backend derives from it to keep driver state from one launch to the next.
class Launcher {
public:
  /// Holds a launcher for the length of a call.
  class Lease {
  public:
    /// Takes one that is free, or makes one. It never waits.
    explicit Lease(Kernel& kernel) : launcher_(kernel.launchers().load(std::memory_order_acquire)) {
      if (!launcher_ || !launcher_->try_take()) [[unlikely]]
        launcher_ = &take_another(kernel);
    }
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease() { launcher_->give_back(); }

    /// Trades it for the kernel's first, which a lone thread always gets. False if it is that one.
    bool wait_for_first();
    Launcher& operator*() const { return *launcher_; }
    Launcher* operator->() const { return launcher_; }

  private:
    static Launcher& take_another(Kernel& kernel);

    Launcher* launcher_;
  };

  explicit Launcher(Kernel& kernel);
  Launcher(const Launcher&) = delete;
  Launcher& operator=(const Launcher&) = delete;
  virtual ~Launcher() = default;

  /// Deletes `first` and those that were made after it.
  static void delete_all(Launcher* first) noexcept;

  [[nodiscard]] Kernel& kernel() const { return *launch_.kernel; }
  /// Good until the lease ends.
  [[nodiscard]] const Launch& launch() const { return launch_; }
  [[nodiscard]] LaunchOptions& options() { return options_; }
  /// The buffer arguments that the application has said the kernel only reads.
  [[nodiscard]] ArgumentMask read_only() const { return read_only_; }
  [[nodiscard]] uint32_t argument_count() const { return arguments_.size(); }

  /// Reads exactly `dimensions` values from each array. `offset` and `local` may be null.
  [[gnu::always_inline]] void set_range(uint32_t dimensions, const size_t* offset,
                                        const size_t* global, const size_t* local) {
    if (!has_range(dimensions, offset, global, local)) [[unlikely]]
      change_range(dimensions, offset, global, local);
  }

  /// For a value or a pointer.
  [[gnu::always_inline]] void give(uint32_t index, const Argument& argument) {
    const Arguments::Refreshed found = arguments_.refresh(index, argument);
    if (found == Arguments::Refreshed::changed)
      changed_ |= argument_bit(index);
    else if (found == Arguments::Refreshed::other_form)
      give_anew(index, argument);
  }
  /// As give(), for the pointers and numbers that a list begins with, while they have the form of
  /// the last launch's. Gives how many those are. `read` gets an entry, its index, and what to call
  /// with its Argument. The loop makes no call, and so stays in registers.
  template <class Entry, class Read>
  [[gnu::always_inline]] uint32_t give_words(std::span<const Entry> list, Read read) {
    if (list.size() < words_.size())
      return 0;
    const Entry* entry = list.data();
    uint32_t index = 0;
    for (const Word& word : words_) {
      const auto take = [&](const Argument& argument) __attribute__((always_inline)) {
        if (argument.kind == Argument::Kind::pointer)
          return word.value_size == 0 && set_word<uint64_t>(word, argument);
        return argument.size == word.value_size &&
               (argument.size == 4 ? set_word<uint32_t>(word, argument)
                                   : argument.size == 8 && set_word<uint64_t>(word, argument));
      };
      if (!read(*entry++, index, take))
        break;
      ++index;
    }
    return index;
  }
  /// Readies give_words() for lists like the one just given.
  void find_words();
  void give_local(uint32_t index, size_t size);
  void give_buffer(uint32_t index, Buffer* buffer, bool read_only);

  /// Takes all of a launch that was built elsewhere, and has been checked.
  void assign(const Launch& launch);
  /// For a kernel whose number of parameters is unknown, and that once had a longer list.
  void keep_only(uint32_t count);

  /// For a list that may be out of order, or leave arguments out: call this, mark_given() with each
  /// index, and then complete().
  void clear_marks() { given_.assign(arguments_.size(), false); }
  void mark_given(uint32_t index) {
    if (index < given_.size())
      given_[index] = true;
  }
  [[nodiscard]] bool lacks_marks() const { return std::ranges::count(given_, false) != 0; }
  /// Gives each unmarked argument what urKernelSetArg has set, if anything. Any other stays as it
  /// was in the last launch, or in an eager one, as the application may have left it in the driver.
  void complete(bool is_eager);

  /// As check_launch. It costs a few comparisons unless the launch differs in what the rules see.
  void check(const Context& context, uint32_t device) {
    if (&context != context_ || device != checked_device_ ||
        options_.work_group_memory != checked_memory_) [[unlikely]]
      check_anew(context, device);
  }

  /// Gives the driver launch(), which is checked and not empty. Call it within
  /// Queue::submit_or_defer.
  virtual void submit(Queue& queue, const Sync& sync);

protected:
  /// As Kernel::check_parameter, for an argument that is not of the form of the last one.
  virtual void check_parameter(uint32_t index, const Argument& argument) {
    kernel().check_parameter(index, argument);
  }

  /// Changes whenever more has changed than the bytes of values and pointers. While it stays, so do
  /// the range, the device, the buffers, and the place of each value.
  [[nodiscard]] uint64_t revision() const { return revision_; }
  /// The arguments that have changed since the last call.
  ArgumentMask take_changes() { return std::exchange(changed_, 0); }
  /// As take_changes(), for a driver that ties a pointer to the allocation that held it. It adds
  /// each pointer that may mean another allocation by now.
  ArgumentMask take_changes_and_doubts() {
    const ArgumentMask changed = take_changes();
    trusted_ &= ~changed;
    foreign_ &= ~changed;
    const ArgumentMask repeated = pointers_ & ~changed;
    if (repeated && ((repeated & ~trusted_) || removals_ != context_->allocations().removals()))
      return changed | find_doubts(repeated);
    return changed;
  }

private:
  static constexpr uint32_t unchecked = UINT32_MAX;

  /// Where `arguments_` keeps a pointer or a number.
  struct Word {
    void* place;
    /// 4 or 8, or 0 for a pointer.
    size_t value_size;
    ArgumentMask bit;
  };

  template <class Bits>
  [[gnu::always_inline]] bool set_word(const Word& word, const Argument& argument) {
    if (std::memcmp(word.place, argument.data, sizeof(Bits)) != 0) {
      std::memcpy(word.place, argument.data, sizeof(Bits));
      changed_ |= word.bit;
    }
    return true;
  }

  bool try_take() { return !is_taken_.exchange(true, std::memory_order_acquire); }
  void give_back() noexcept {
    if (needs_tidying_) [[unlikely]]
      tidy();
    is_taken_.store(false, std::memory_order_release);
  }
  void tidy() noexcept;

  [[nodiscard]] bool has_range(uint32_t dimensions, const size_t* offset, const size_t* global,
                               const size_t* local) const {
    const Range& range = launch_.range;
    if (dimensions != range.dimensions || (local != nullptr) != range.has_local())
      return false;
    const auto has_axis = [&](uint32_t axis) {
      return global[axis] == range.global[axis] &&
             (offset ? offset[axis] : 0) == range.offset[axis] &&
             (!local || local[axis] == range.local[axis]);
    };
    return has_axis(0) && (dimensions == 1 || (has_axis(1) && (dimensions == 2 || has_axis(2))));
  }
  void change_range(uint32_t dimensions, const size_t* offset, const size_t* global,
                    const size_t* local);
  void give_any(uint32_t index, const Argument& argument, bool read_only);
  void give_anew(uint32_t index, Argument argument);
  void check_anew(const Context& context, uint32_t device);
  ArgumentMask find_doubts(ArgumentMask repeated);

  std::atomic<bool> is_taken_{false};
  bool needs_tidying_ = false;
  std::atomic<Launcher*> next_{nullptr};
  const Context* context_;
  /// Between launches a buffer's slot is unset, so that a released buffer is freed.
  Arguments arguments_;
  /// For its first arguments. Whatever may move their bytes empties it.
  std::vector<Word> words_;
  LaunchOptions options_;
  Launch launch_;

  uint32_t checked_device_ = unchecked;
  size_t checked_memory_ = 0;
  uint64_t revision_ = 0;

  ArgumentMask changed_ = every_argument;
  ArgumentMask pointers_ = 0, buffers_ = 0, read_only_ = 0;
  /// For each argument, the serial of its last buffer, or 0 if it was last something else.
  std::vector<uint64_t> serials_;

  /// Pointers that were in the context's allocations, or in none, after `removals_` were freed.
  ArgumentMask trusted_ = 0, foreign_ = 0;
  uint64_t removals_ = 0;

  std::vector<bool> given_;
  /// The arguments of a launch that leaves some, which are unset here, to the driver's kernel.
  Arguments with_gaps_;
};

} // namespace reprise
