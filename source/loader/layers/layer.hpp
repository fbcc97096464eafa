// A layer stands between the client and the adapter, and sees every call as data.
#pragma once

#include "loader/catalog.hpp"
#include "loader/config.hpp"
#include "loader/dispatch.hpp"

#include <array>
#include <memory>
#include <optional>

namespace reprise::loader {

struct LayerStack;

/// One call on its way through the layers.
class Call {
public:
  Call(LayerStack& stack, const Function& function, void* const* arguments,
       ur_result_t (*body)(void*), void* closure)
      : function(function), arguments(arguments), stack_(stack), body_(body), closure_(closure) {}

  /// Runs the layers that remain, and then the function.
  ur_result_t proceed() noexcept;

  [[nodiscard]] bool is(ur_function_t id) const { return function.id == static_cast<int32_t>(id); }
  [[nodiscard]] Record record() const { return {function, arguments}; }

  /// The argument of that name, or null. What a layer stores there goes on to the adapter.
  template <class T>
  [[nodiscard]] T* find(std::string_view name) const {
    return static_cast<T*>(find(name, sizeof(std::array<T, 1>)));
  }

  /// Whether the call puts work on a queue, which is then its first argument.
  [[nodiscard]] bool is_submission() const;
  /// Whether it ends the USM allocation in its argument pMem.
  [[nodiscard]] bool frees_memory() const {
    return is(UR_FUNCTION_USM_FREE) || is(UR_FUNCTION_ENQUEUE_USM_FREE_EXP) ||
           is(UR_FUNCTION_IPC_CLOSE_MEM_HANDLE_EXP);
  }

  struct Launch {
    ur_kernel_handle_t kernel = nullptr;
    std::span<const size_t> range;
  };
  /// Whatever the call has of these, as arguments or in a urx_launch_t.
  [[nodiscard]] Launch launch() const;

  /// What the client has put in the place for an event, where the call may signal that one. Ask
  /// before `proceed`.
  [[nodiscard]] ur_event_handle_t offered_event() const;

  const Function& function;
  void* const* const arguments;

private:
  [[nodiscard]] void* find(std::string_view name, size_t size) const;

  LayerStack& stack_;
  ur_result_t (*body_)(void*);
  void* closure_;
  size_t next_layer_ = 0;
  std::optional<ur_result_t> result_;
};

/// Calls arrive from any thread.
class Layer {
public:
  virtual ~Layer() = default;

  /// Calls `call.proceed()`, or throws an Error to refuse. An exception after `proceed` does not
  /// change the result: the call has happened.
  virtual ur_result_t run(Call& call) = 0;

  /// At the last urLoaderTearDown, while the adapters are still there.
  virtual void finish() {}

  /// When the process ends with no tear-down. The drivers may be gone.
  virtual void at_exit() {}
};

/// Puts another value in an argument for the layers below, until the end of the scope.
template <class T>
class Substitute {
public:
  /// With a null `argument` it does nothing.
  Substitute(T* argument, T value) : argument_(argument), original_(argument ? *argument : value) {
    if (argument)
      *argument = value;
  }
  Substitute(const Substitute&) = delete;
  Substitute& operator=(const Substitute&) = delete;
  ~Substitute() {
    if (argument_)
      *argument_ = original_;
  }

private:
  T* argument_;
  T original_;
};

/// A layer's own query, which goes straight to the adapter. Gives nothing if that fails.
template <class Value, class Slot, class... Arguments>
std::optional<Value> ask(Slot slot, Arguments... arguments) {
  std::array<Value, 1> value = {};
  if (!slot || slot(arguments..., sizeof value, value.data(), nullptr) != UR_RESULT_SUCCESS)
    return std::nullopt;
  return value[0];
}

/// Null if `queue` is, or if the adapter does not say.
inline ur_context_handle_t ask_context(ur_queue_handle_t queue) {
  if (!queue)
    return nullptr;
  return ask<ur_context_handle_t>(tables_of(queue).Queue.pfnGetInfo, queue, UR_QUEUE_INFO_CONTEXT)
      .value_or(nullptr);
}

template <class Slot, class... Arguments>
std::string ask_text(Slot slot, Arguments... arguments) {
  size_t size = 0;
  if (!slot || slot(arguments..., 0, nullptr, &size) != UR_RESULT_SUCCESS || size == 0)
    return {};
  std::string text(size, '\0');
  if (slot(arguments..., size, text.data(), nullptr) != UR_RESULT_SUCCESS)
    return {};
  text.resize(std::strlen(text.c_str()));
  return text;
}

/// " at FILE:LINE" if the client's callback knows which of its lines is calling, and else "".
std::string call_site(const Options& options);

// From the client's side to the adapter's. `log` outlives the layer.
std::unique_ptr<Layer> make_tracing_layer(const Options& options, Logger& log);
std::unique_ptr<Layer> make_reference_layer(const Options& options, Logger& log);
std::unique_ptr<Layer> make_parameter_layer(Logger& log);
std::unique_ptr<Layer> make_address_layer();
std::unique_ptr<Layer> make_freed_memory_layer(Logger& log);
std::unique_ptr<Layer> make_bounds_layer();
std::unique_ptr<Layer> make_timeline_layer(const std::string& path);
std::unique_ptr<Layer> make_nvtx_layer();

} // namespace reprise::loader
