#include "gate.hpp"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <stdexcept>
#include <thread>

namespace reprise::python {
namespace {

thread_local bool is_in_host_function = false, has_closed = false;
bool is_forked = false;
std::atomic<bool> is_closed{false};
/// The threads that have passed the gate, and may still ask for the lock.
std::atomic<int> passing{0};

bool pass() {
  ++passing;
  if (!is_closed || has_closed)
    return true;
  --passing;
  return false;
}

} // namespace

bool may_call() noexcept {
  return !is_in_host_function && !is_forked;
}

Unlocked::Unlocked() {
  [[maybe_unused]] static const int watching =
      pthread_atfork(nullptr, nullptr, [] { is_forked = true; });
  if (!may_call())
    throw std::runtime_error(
        is_forked ? "drivers do not work after a fork; start the process with the \"spawn\" method"
                  : "a host function may not use the device");
  state_ = PyEval_SaveThread();
}

Unlocked::~Unlocked() {
  while (!pass())
    pause();
  PyEval_RestoreThread(state_);
  --passing;
}

ur_result_t run_host_function(void* callable) noexcept {
  if (!pass())
    return UR_RESULT_ERROR_UNINITIALIZED;
  is_in_host_function = true;
  const PyGILState_STATE state = PyGILState_Ensure();
  PyObject* const result = PyObject_CallNoArgs(static_cast<PyObject*>(callable));
  const bool has_succeeded = result == Py_True;
  Py_XDECREF(result);
  PyErr_Clear();
  PyGILState_Release(state);
  is_in_host_function = false;
  --passing;
  return has_succeeded ? UR_RESULT_SUCCESS : UR_RESULT_ERROR_UNKNOWN;
}

void close_gate() {
  has_closed = true;
  is_closed = true;
  const nanobind::gil_scoped_release unlocked;
  while (passing != 0 && !is_forked)
    std::this_thread::sleep_for(std::chrono::microseconds(100));
}

} // namespace reprise::python
