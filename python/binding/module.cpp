// reprise._core: the C++ header, with addresses as integers. python/reprise builds the API on it,
// and keeps alive whatever an address points into. _core.pyi has the types.
#include "gate.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>
#include <reprise.hpp>
#include <ur_print.h>

namespace nb = nanobind;

namespace reprise::python {
namespace {

using Sizes = std::vector<size_t>;
using Bytes = Owned<Array<std::byte>>;
/// For a function that touches no Python object.
const nb::call_guard<Unlocked> unlocked;

std::span<std::byte> memory_at(uintptr_t address, size_t size) {
  return {reinterpret_cast<std::byte*>(address), size};
}

/// A compiler's log need not be UTF-8.
nb::object text_of(std::string_view text) {
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

/// bytes are a value, an int is a pointer, and a tuple holds the size of local memory.
Argument argument_of(nb::handle value) {
  if (nb::isinstance<nb::bytes>(value)) {
    const auto bytes = nb::borrow<nb::bytes>(value);
    return {URX_KERNEL_ARG_KIND_VALUE, bytes.size(), {.pValue = bytes.data()}};
  }
  return nb::isinstance<nb::tuple>(value)
             ? argument(Local{nb::cast<size_t>(value[0])})
             : argument(reinterpret_cast<const void*>(nb::cast<uintptr_t>(value)));
}

std::vector<Argument> arguments_of(const nb::list& values) {
  std::vector<Argument> arguments;
  for (const nb::handle value : values)
    arguments.push_back(argument_of(value));
  return arguments;
}

/// It knows when nothing has been enqueued since its last wait. The interpreter's lock guards that.
class CountingQueue {
public:
  explicit CountingQueue(const Context& context) : queue_(context) {}

  template <class Work>
  void enqueue(Work work) {
    ++begun_;
    const auto count = [](uint64_t* ended) { ++*ended; };
    const std::unique_ptr<uint64_t, decltype(count)> counting(&ended_, count);
    const Unlocked unlocked;
    work(*queue_);
  }
  void finish() {
    const uint64_t ended = ended_;
    Unlocked(), queue_->finish();
    finished_ = std::max(finished_, ended);
  }
  [[nodiscard]] bool is_idle() const { return finished_ == begun_; }
  const Queue& operator*() const { return *queue_; }

private:
  Owned<Queue> queue_;
  uint64_t begun_ = 0, ended_ = 0, finished_ = 0;
};

Context adopt(const std::string& backend, ur_native_handle_t native_device,
              ur_native_handle_t native_context) {
  for (Device& device : Device::all()) {
    ur_native_handle_t own = 0;
    if (device.backend() != backend)
      continue;
    check(urDeviceGetNativeHandle(device, &own));
    if (own != native_device)
      continue;
    const ur_device_handle_t devices[] = {device};
    ur_context_handle_t context = nullptr;
    check(urContextCreateWithNativeHandle(
        native_context,
        ask<ur_adapter_handle_t>(urPlatformGetInfo, device.platform(), UR_PLATFORM_INFO_ADAPTER), 1,
        devices, nullptr, &context));
    return {context, std::move(device)};
  }
  throw Error(UR_RESULT_ERROR_DEVICE_NOT_FOUND,
              "SYCL's device is none of the " + backend + " devices that reprise.devices() lists");
}

/// 0 and 1 name the default stream.
void wait_for_stream(const Context& context, ur_native_handle_t stream) {
  const ur_queue_properties_t on_default{UR_STRUCTURE_TYPE_QUEUE_PROPERTIES, nullptr,
                                         UR_QUEUE_FLAG_USE_DEFAULT_STREAM};
  ur_queue_handle_t queue = nullptr;
  check(stream <= 1
            ? urQueueCreate(context, context.device(), &on_default, &queue)
            : urQueueCreateWithNativeHandle(stream, context, context.device(), nullptr, &queue));
  check(urQueueFinish(Handle<ur_queue_handle_t, urQueueRetain, urQueueRelease>(queue)));
}

/// The kind of USM at an address, or "", and whether the context's device can use it.
std::pair<std::string, bool> locate(const Context& context, uintptr_t address) {
  const void* pointer = memory_at(address, 0).data();
  switch (ask<ur_usm_type_t>(urUSMGetMemAllocInfo, context, pointer, UR_USM_ALLOC_INFO_TYPE)) {
  case UR_USM_TYPE_HOST:
    return {"host", true};
  case UR_USM_TYPE_SHARED:
    return {"shared", true};
  case UR_USM_TYPE_DEVICE:
    return {"device", ask<ur_device_handle_t>(urUSMGetMemAllocInfo, context, pointer,
                                              UR_USM_ALLOC_INFO_DEVICE) == context.device()};
  default:
    return {"", context.device().type() == "cpu" ||
                    context.device().info<ur_device_usm_access_capability_flags_t>(
                        UR_DEVICE_INFO_USM_SYSTEM_SHARED_SUPPORT) != 0};
  }
}

void bind_devices(nb::module_& module) {
  nb::class_<Device>(module, "Device")
      .def("name", &Device::name, unlocked)
      .def("backend", &Device::backend, unlocked)
      .def("type", &Device::type, unlocked)
      .def("description", &Device::description, unlocked)
      .def(
          "language", [](const Device& self) { return int{self.language()}; }, unlocked)
      .def("identity", [](const Device& self) { return reinterpret_cast<uintptr_t>(self.get()); })
      .def(
          "native",
          [](const Device& self) {
            ur_native_handle_t native = 0;
            check(urDeviceGetNativeHandle(self, &native));
            return native;
          },
          unlocked);
  module.def("all_devices", &Device::all, unlocked);
  module.def(
      "find_device", [](const std::string& wanted) { return Device(wanted); }, unlocked);

  using Self = const Owned<Context>&;
  nb::class_<Owned<Context>>(module, "Context")
      .def(nb::init<const Device&>(), unlocked)
      .def_static(
          "adopt",
          [](const std::string& backend, uintptr_t device, uintptr_t context) {
            return Owned<Context>(adopt(backend, device, context));
          },
          unlocked)
      .def(
          "device", [](Self self) { return self->device(); }, unlocked)
      .def(
          "allocate",
          [](Self self, size_t size, uint8_t memory) { return Bytes(*self, size, Memory(memory)); },
          unlocked)
      .def(
          "locate", [](Self self, uintptr_t address) { return locate(*self, address); }, unlocked)
      .def(
          "wait_for_stream", [](Self self, uintptr_t stream) { wait_for_stream(*self, stream); },
          unlocked)
      .def(
          "bytes_in_use",
          [](Self self) {
            urx_memory_usage_t usage{};
            check(urxUSMGetUsage(*self, nullptr, &usage));
            return usage.inUse;
          },
          unlocked)
      .def(
          "build",
          [](Self self, const std::string& source, const std::string& options) {
            return Owned<Program>(*self, source, options);
          },
          unlocked)
      .def("load", [](Self self, const nb::bytes& image, const std::string& options) {
        const std::span bytes(static_cast<const std::byte*>(image.data()), image.size());
        const Unlocked unlocked;
        return Owned<Program>(*self, bytes, options);
      });
  nb::class_<Bytes>(module, "Allocation").def("address", [](const Bytes& self) {
    return reinterpret_cast<uintptr_t>(self->data());
  });
  nb::class_<Owned<Program>>(module, "Program")
      .def(
          "kernel",
          [](const Owned<Program>& self, const std::string& name) {
            return Owned<Kernel>(self->kernel(name));
          },
          unlocked);
  [[maybe_unused]] const nb::class_<Owned<Kernel>> kernel(module, "Kernel");
}

void bind_commands(nb::module_& module) {
  nb::class_<Range>(module, "Range")
      .def("__init__",
           [](Range* self, const Sizes& global, const Sizes& local, const Sizes& offset) {
             new (self) Range(0);
             self->dimensions = global.size();
             for (const auto& [from, to] :
                  {std::pair(&global, &self->global), std::pair(&local, &self->local),
                   std::pair(&offset, &self->offset)})
               std::copy_n(from->begin(), std::min(from->size(), to->size()), to->begin());
           });
  using Self = const Command&;
  nb::class_<Command>(module, "Command")
      .def("index", &Command::index, unlocked)
      .def("enable", &Command::enable, unlocked)
      .def("set_name", &Command::set_name, unlocked)
      .def("copy_of", &Command::copy_of<Command>, unlocked)
      .def("set",
           [](Self self, uint32_t index, nb::handle value) {
             const Argument encoded = argument_of(value);
             const Unlocked unlocked;
             Launch<>(self.buffer(), self).set(index, encoded);
           })
      .def(
          "update",
          [](Self self, const nb::dict& values, const std::optional<Range>& range) {
            Updates batch;
            for (const auto [index, value] : values)
              batch.set(self, nb::cast<uint32_t>(index), argument_of(value));
            if (range)
              batch.set_range(self, *range);
            const Unlocked unlocked;
            batch.apply(self.buffer());
          },
          nb::arg(), nb::arg().none())
      .def(
          "set_copy",
          [](Self self, uintptr_t to, uintptr_t from, size_t size) {
            Copy(self.buffer(), self).set(memory_at(to, size), memory_at(from, size));
          },
          unlocked)
      .def("set_fill", [](Self self, uintptr_t to, size_t size, const nb::bytes& pattern) {
        const urx_fill_update_t update{
            self, {.pMemory = memory_at(to, size).data()}, size, pattern.data(), pattern.size()};
        const Unlocked unlocked;
        check(urxCommandBufferUpdateFills(self.buffer(), 1, &update));
      });
}

void bind_buffers(nb::module_& module) {
  using Self = const Owned<CommandBuffer>&;
  nb::class_<Owned<CommandBuffer>>(module, "Buffer")
      .def(
          "__init__",
          [](Owned<CommandBuffer>* self, const Owned<Context>& context) {
            new (self) Owned<CommandBuffer>(*context);
          },
          unlocked)
      .def("launch",
           [](Self self, const Owned<Kernel>& kernel, const Range& range,
              const nb::list& values) -> Command {
             const std::vector<Argument> arguments = arguments_of(values);
             const Unlocked unlocked;
             return self->launch_list(*kernel, range, arguments);
           })
      .def(
          "copy",
          [](Self self, uintptr_t to, uintptr_t from, size_t size) -> Command {
            return self->copy(memory_at(to, size), memory_at(from, size));
          },
          unlocked)
      .def("fill",
           [](Self self, uintptr_t to, size_t size, const nb::bytes& pattern) {
             const void* data = pattern.data();
             const size_t length = pattern.size();
             const Unlocked unlocked;
             return self->append(urCommandBufferAppendUSMFillExp, memory_at(to, size).data(), data,
                                 length, size);
           })
      .def(
          "allocate",
          [](Self self, size_t size) {
            return reinterpret_cast<uintptr_t>(self->allocate<std::byte>(size).data());
          },
          unlocked)
      .def(
          "free", [](Self self, uintptr_t address) { self->free(memory_at(address, 0).data()); },
          unlocked)
      .def("host",
           [](Self self, nb::handle callable) {
             const Unlocked unlocked;
             return self->append(urxCommandBufferAppendHost, run_host_function, callable.ptr());
           })
      .def(
          "child", [](Self self, Self child) { return self->child(*child); }, unlocked)
      .def(
          "conditional",
          [](Self self, uint32_t condition, uintptr_t flag, Self body) {
            return self->conditional(urx_condition_t(condition), reinterpret_cast<uint32_t*>(flag),
                                     *body);
          },
          unlocked)
      .def(
          "finalize", [](Self self) { self->finalize(); }, unlocked)
      .def(
          "optimize", [](Self self) { self->optimize(); }, unlocked)
      .def("report", [](Self self) { return text_of((Unlocked(), self->report())); })
      .def(
          "graph",
          [](Self self, bool as_json, bool is_optimized) {
            return self->graph(as_json ? URX_GRAPH_FORMAT_JSON : URX_GRAPH_FORMAT_DOT,
                               is_optimized ? URX_GRAPH_STAGE_OPTIMIZED : URX_GRAPH_STAGE_RECORDED);
          },
          unlocked);
}

void bind_queues(nb::module_& module) {
  nb::class_<Owned<Event>>(module, "Event")
      .def(
          "is_done", [](const Owned<Event>& self) { return self->is_done(); }, unlocked);
  using Self = CountingQueue&;
  nb::class_<CountingQueue>(module, "Queue")
      .def(
          "__init__",
          [](CountingQueue* self, const Owned<Context>& context) {
            new (self) CountingQueue(*context);
          },
          unlocked)
      .def("launch",
           [](Self self, const Owned<Kernel>& kernel, const Range& range, const nb::list& values) {
             const std::vector<Argument> arguments = arguments_of(values);
             self.enqueue(
                 [&](const Queue& queue) { queue.launch_list(*kernel, range, arguments); });
           })
      .def("copy",
           [](Self self, uintptr_t to, uintptr_t from, size_t size) {
             self.enqueue([&](const Queue& queue) {
               queue.copy(memory_at(to, size), memory_at(from, size));
             });
           })
      .def("fill",
           [](Self self, uintptr_t to, size_t size, const nb::bytes& pattern) {
             self.enqueue([&, data = pattern.data(), length = pattern.size()](const Queue& queue) {
               if (size > 0)
                 check(urEnqueueUSMFill(queue, memory_at(to, size).data(), length, data, size, 0,
                                        nullptr, nullptr));
             });
           })
      .def("submit",
           [](Self self, const Owned<CommandBuffer>& buffer) {
             self.enqueue([&](const Queue& queue) {
               queue.submit(*buffer);
               // A program that goes on in Python expects the device to start.
               queue.flush();
             });
           })
      .def("profile",
           [](Self self, const Owned<CommandBuffer>& buffer) {
             self.enqueue(
                 [&](const Queue& queue) { check(urxCommandBufferProfile(*buffer, queue)); });
           })
      .def(
          "mark", [](Self self) { return Owned<Event>((*self).mark()); }, unlocked)
      .def("finish", &CountingQueue::finish)
      .def("is_idle", &CountingQueue::is_idle);
}

void bind_dlpack(nb::module_& module) {
  // It owns what a capsule held.
  struct Tensor {
    nb::ndarray<nb::ro> array;
    bool is_writable;
  };
  nb::class_<Tensor>(module, "Tensor")
      .def("__init__",
           [](Tensor* self, nb::handle capsule) {
             nb::ndarray<> writable;
             new (self) Tensor(nb::try_cast(capsule, writable, false)
                                   ? Tensor{nb::ndarray<nb::ro>(writable), true}
                                   : Tensor{nb::cast<nb::ndarray<nb::ro>>(capsule, false), false});
           })
      .def("describe", [](const Tensor& self) {
        const auto& array = self.array;
        const auto list = [&](const int64_t* first) {
          return std::vector(first, first + array.ndim());
        };
        return std::tuple(reinterpret_cast<uintptr_t>(array.data()), list(array.shape_ptr()),
                          list(array.stride_ptr()), int{array.dtype().code},
                          array.dtype().bits * array.dtype().lanes, self.is_writable);
      });
  module.def("export_tensor",
             [](nb::handle owner, uintptr_t address, const Sizes& shape, uint8_t code, uint8_t bits,
                std::pair<int, int> device, bool is_writable) {
               const nb::ndarray<nb::array_api> array(memory_at(address, 0).data(), shape.size(),
                                                      shape.data(), owner, nullptr, {code, bits, 1},
                                                      device.first, device.second);
               return is_writable ? nb::cast(array)
                                  : nb::cast(nb::ndarray<nb::array_api, nb::ro>(
                                        array.data(), shape.size(), shape.data(), owner, nullptr,
                                        array.dtype(), device.first, device.second));
             });
}

void translate(const std::exception_ptr& exception, void* /*payload*/) {
  try {
    std::rethrow_exception(exception);
  } catch (const Error& error) {
    std::array<char, 128> code{};
    urPrintResult(error.code(), code.data(), code.size(), nullptr);
    const nb::object raised = nb::module_::import_("reprise._errors")
                                  .attr("error_for")(code.data(), text_of(error.what()));
    PyErr_SetObject(raised.type().ptr(), raised.ptr());
  }
}

} // namespace
} // namespace reprise::python

// NOLINTNEXTLINE(performance-unnecessary-value-param)
NB_MODULE(_core, module) {
  using namespace reprise::python;
  // What a daemon thread holds is never released.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  bind_devices(module);
  bind_commands(module);
  bind_buffers(module);
  bind_queues(module);
  bind_dlpack(module);
  module.def("may_call", may_call);
  module.def("close_gate", close_gate);
  module.attr("version") = REPRISE_VERSION;
}
