#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

namespace reprise {

/// Holds a mutex, unless this thread already does. It is taken in each launch: uncontended, that is
/// one inlined atomic operation each way.
class ReentrantLock {
public:
  /// The standard's locks take it too, as a recursive mutex.
  class Mutex {
  public:
    void lock() noexcept {
      if (!try_take() && !wait_for(*this)) [[unlikely]]
        ++depth_;
    }
    bool try_lock() noexcept {
      if (!is_mine())
        return try_take();
      ++depth_;
      return true;
    }
    void unlock() noexcept {
      if (depth_ == 0) [[likely]]
        return release();
      --depth_;
    }
    [[nodiscard]] bool is_mine() const {
      return (owner_.load(std::memory_order_relaxed) & ~contended) == self();
    }

  private:
    friend class ReentrantLock;

    bool try_take() noexcept {
      uintptr_t owner = 0;
      return owner_.compare_exchange_strong(owner, self(), std::memory_order_acquire);
    }
    void release() noexcept {
      if (owner_.exchange(0) & contended) [[unlikely]]
        wake(*this);
    }

    std::atomic<uintptr_t> owner_{0};
    /// How many of the owner's calls of lock() were nested.
    uint32_t depth_ = 0;
  };

  explicit ReentrantLock(Mutex& mutex) noexcept : mutex_(&mutex) {
    if (!mutex.try_take() && !wait_for(mutex)) [[unlikely]]
      mutex_ = nullptr;
  }
  ReentrantLock(const ReentrantLock&) = delete;
  ~ReentrantLock() {
    if (mutex_)
      mutex_->release();
  }

  [[nodiscard]] bool is_nested() const { return !mutex_; }

private:
  static constexpr uintptr_t contended = 1;

  static uintptr_t self() { return reinterpret_cast<uintptr_t>(__builtin_thread_pointer()); }

  [[gnu::noinline]] static bool wait_for(Mutex& mutex) noexcept {
    if (mutex.is_mine())
      return false;
    for (uintptr_t owner = mutex.owner_;;)
      if (mutex.owner_.compare_exchange_weak(owner, (owner ? owner : self()) | contended)) {
        if (!owner)
          return true;
        mutex.owner_.wait(owner | contended);
      }
  }
  // Addresses share the library's waiting rooms, so one wake-up could go to the wrong thread.
  [[gnu::noinline]] static void wake(Mutex& mutex) noexcept { mutex.owner_.notify_all(); }

  Mutex* mutex_;
};

} // namespace reprise
