// Calling a stream-based driver. This folder is compiled once for each vendor, against the
// "binding.hpp" in that vendor's folder, which gives the driver's types, constants and functions
// under common names, and the few operations whose shape differs.
#pragma once

#include "binding.hpp"

#include "base/error.hpp"

#include <memory>

namespace reprise::stream {

using vendor::driver;

/// Throws the Error that matches `status`. `detail` is added to the sentence.
[[noreturn]] void fail_call(vendor::Status status, std::string_view function,
                            std::string_view detail = {});

inline void check(vendor::Status status, const char* function) {
  if (status != vendor::success) [[unlikely]]
    fail_call(status, function);
}

/// Whether a query of a stream or an event says that its work is done.
inline bool is_done(vendor::Status status, const char* function) {
  if (status != vendor::not_ready)
    check(status, function);
  return status == vendor::success;
}

/// For a caller that cannot fail. A query that found no memory says nothing of the work, and any
/// other failure has ended it.
inline bool may_be_running(vendor::Status status) {
  return status == vendor::not_ready || status == vendor::out_of_memory;
}

#define DRIVER_CALL(function, ...)                                                                 \
  ::reprise::stream::check(::reprise::vendor::driver.function(__VA_ARGS__),                        \
                           ::reprise::vendor::symbol_of::function)

/// As DRIVER_CALL, on a DeviceScope, for a call whose operands name their device.
#define DEVICE_CALL(scope, function, ...)                                                          \
  ::reprise::stream::check((scope).call([&] { return driver.function(__VA_ARGS__); }),             \
                           ::reprise::vendor::symbol_of::function)

struct Destroy {
  void operator()(vendor::Stream stream) const { std::ignore = driver.stream_destroy(stream); }
  void operator()(vendor::Event event) const { std::ignore = driver.event_destroy(event); }
  void operator()(vendor::Graph graph) const { std::ignore = driver.graph_destroy(graph); }
  void operator()(vendor::Executable graph) const { std::ignore = driver.exec_destroy(graph); }
};

template <class Object>
using Owned = std::unique_ptr<std::remove_pointer_t<Object>, Destroy>;

inline bool has_virtual_memory_functions() {
  return driver.granularity && driver.address_reserve && driver.address_free &&
         driver.physical_create && driver.physical_release && driver.map && driver.unmap &&
         driver.set_access && driver.get_access;
}

inline vendor::Address address_of(const void* pointer) {
  return reinterpret_cast<vendor::Address>(const_cast<void*>(pointer));
}

/// Keeps a device's state in the driver alive, as do its copies, and makes it current for the
/// calling thread. It stays current afterwards, as with the vendor's own runtime.
class DeviceScope {
public:
  explicit DeviceScope(int ordinal);

  [[nodiscard]] int ordinal() const { return ordinal_; }
  [[nodiscard]] vendor::Context context() const { return context_; }

  /// For a call that would succeed on whichever device is current, such as an allocation.
  [[gnu::noinline]] void bind() const {
    DRIVER_CALL(make_current, context_);
    current_ = ordinal_;
  }

  /// Makes no driver call of its own once warm. If the application has changed the current device
  /// since, the driver refuses the call, and it is made again.
  template <class Call>
  [[gnu::always_inline]] vendor::Status call(Call call) const {
    if (current_ != ordinal_) [[unlikely]]
      bind();
    const vendor::Status status = call();
    if (__builtin_expect(status == vendor::success, true) || !vendor::blames_current_device(status))
      return status;
    bind();
    return call();
  }

  [[nodiscard]] Owned<vendor::Stream> make_stream(unsigned flags = vendor::stream_non_blocking,
                                                  int priority = 0) const;
  [[nodiscard]] Owned<vendor::Event> make_event(bool timed) const;
  void synchronize() const;

private:
  /// The device that we last made current on this thread.
  static inline thread_local int current_ = -1;

  int ordinal_;
  vendor::Context context_;
  std::shared_ptr<void> closer_;
};

} // namespace reprise::stream
