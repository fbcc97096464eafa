// How threads pass between the interpreter and the runtime.
//
// Every call of the runtime gives up the interpreter's lock. Any of them may wait for a driver that
// is waiting for a host function, and that needs the lock.
#pragma once

#include <nanobind/nanobind.h>
#include <ur_api.h>

#include <memory>

namespace reprise::python {

/// False in a host function, and in a child of the process that has used a device.
bool may_call() noexcept;

/// Without the interpreter's lock for as long as it lasts.
class Unlocked {
public:
  /// Throws unless this thread may call the runtime.
  Unlocked();
  Unlocked(const Unlocked&) = delete;
  ~Unlocked();

private:
  PyThreadState* state_;
};

/// A host function whose data is a Python callable. It fails if that returns False.
ur_result_t run_host_function(void* callable) noexcept;

/// Call it as the interpreter begins to exit. Python ends any other thread that asks for the lock
/// after that, in a way that C++ frames do not survive. So no host function runs from then on, and
/// no other thread comes back from the runtime.
void close_gate();

/// An object of the runtime's that Python owns.
template <class T>
class Owned {
public:
  template <class... Arguments>
  explicit Owned(Arguments&&... arguments)
      : object_(std::make_unique<T>(std::forward<Arguments>(arguments)...)) {}
  Owned(Owned&&) noexcept = default;
  ~Owned() {
    if (!object_)
      return;
    if (!may_call()) {
      std::ignore = object_.release();
      return;
    }
    const Unlocked unlocked;
    object_.reset();
  }

  T& operator*() const { return *object_; }
  T* operator->() const { return object_.get(); }

private:
  std::unique_ptr<T> object_;
};

} // namespace reprise::python
