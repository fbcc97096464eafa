#include "loader/layers/stack.hpp"

#include "base/text.hpp"
#include "loader/layers/entry.hpp"
#include "loader/layers/layer.hpp"

#include <mutex>
#include <vector>

namespace reprise::loader {

struct LayerStack {
  std::optional<Logger> trace_log, validation_log;
  std::vector<std::unique_ptr<Layer>> layers;
};

namespace {

// Never destroyed, since clients call us from exit handlers.
std::mutex stack_mutex;
std::shared_ptr<LayerStack>& active_stack() {
  static auto* const stack = new std::shared_ptr<LayerStack>;
  return *stack;
}

std::shared_ptr<LayerStack> current_stack() {
  const std::lock_guard lock(stack_mutex);
  return active_stack();
}

/// Whoever asks for a layer wants to hear from it, with no second setting.
void speak_unless_configured(Logger& log, const char* variable, ur_logger_level_t level) {
  const auto put = [](ur_logger_level_t, const char* line, void*) { std::fputs(line, stderr); };
  if (!setting(variable))
    log.set_callback(put, nullptr, level);
}

void tell_layers_of_exit(int /*status*/, void* /*data*/) {
  if (const std::shared_ptr<LayerStack> stack = has_layers() ? current_stack() : nullptr) {
    for (const std::unique_ptr<Layer>& layer : stack->layers)
      guarded("exit", [&] { layer->at_exit(); });
  }
}

/// A handler that is added now runs after every library's destructors. Those of a libsycl that does
/// not link us may come after ours, and release what would look like leaks.
[[gnu::destructor]] void await_other_libraries() {
  if (has_layers())
    on_exit(tell_layers_of_exit, nullptr);
}

} // namespace

std::shared_ptr<LayerStack> make_layers(const Options& options) {
  auto stack = std::make_shared<LayerStack>();
  if (options.layers & tracing) {
    Logger& log = stack->trace_log.emplace("tracing");
    // libsycl also turns this layer on for profilers, which want no text.
    if (options.layers_from_setting & tracing)
      speak_unless_configured(log, "UR_LOG_TRACING", UR_LOGGER_LEVEL_INFO);
    if (log.enabled(UR_LOGGER_LEVEL_INFO))
      stack->layers.push_back(make_tracing_layer(options, log));
  }
  if (options.layers & full_validation) {
    Logger& log = stack->validation_log.emplace("validation");
    speak_unless_configured(log, "UR_LOG_VALIDATION", UR_LOGGER_LEVEL_WARN);
    if (options.layers & parameter_validation)
      stack->layers.push_back(make_parameter_layer(log));
    // It comes before any layer that reads through a handle.
    if (options.layers & (leak_checking | lifetime_validation))
      stack->layers.push_back(make_reference_layer(options, log));
    if (options.layers & parameter_validation)
      stack->layers.push_back(make_address_layer());
    if (options.layers & lifetime_validation)
      stack->layers.push_back(make_freed_memory_layer(log));
    if (options.layers & bounds_checking)
      stack->layers.push_back(make_bounds_layer());
  }
  if (const std::optional<std::string> path = setting("REPRISE_TRACE"))
    stack->layers.push_back(make_timeline_layer(*path));
#ifdef REPRISE_HAS_NVTX
  // This is how a profiler attaches itself to NVTX.
  if (setting("NVTX_INJECTION64_PATH"))
    stack->layers.push_back(make_nvtx_layer());
#endif
  return stack->layers.empty() ? nullptr : stack;
}

void replace_layers(std::shared_ptr<LayerStack> layers) {
  {
    const std::lock_guard lock(stack_mutex);
    layers_are_on = layers != nullptr;
    active_stack().swap(layers);
  }
  for (size_t i = 0; layers && i < layers->layers.size(); ++i)
    guarded("urLoaderTearDown", [&] { layers->layers[i]->finish(); });
}

ur_result_t run_layers(size_t function, void* const* arguments, ur_result_t (*body)(void*),
                       void* closure) noexcept {
  const std::shared_ptr<LayerStack> stack = current_stack();
  if (!stack)
    return body(closure);
  return Call(*stack, functions[function], arguments, body, closure).proceed();
}

ur_result_t Call::proceed() noexcept {
  try {
    result_ = next_layer_ < stack_.layers.size() ? stack_.layers[next_layer_++]->run(*this)
                                                 : body_(closure_);
  } catch (...) {
    if (result_)
      return *result_;
    result_ = refuse_current_exception(function.name.data());
    if (auto& log = stack_.validation_log)
      guarded(function.name.data(), [&] { log->write(UR_LOGGER_LEVEL_ERROR, last_refusal()); });
  }
  return *result_;
}

void* Call::find(std::string_view name, size_t size) const {
  for (const Member& parameter : function.parameters) {
    if (parameter.name == name && size == (parameter.depth ? sizeof(void*) : parameter.type->size))
      return arguments[&parameter - function.parameters.data()];
  }
  return nullptr;
}

Call::Launch Call::launch() const {
  if (const auto* whole = find<const urx_launch_t*>("pLaunch"); whole && *whole)
    return {(*whole)->hKernel, {(*whole)->globalSize, std::min((*whole)->workDim, 3U)}};
  const auto* kernel = find<ur_kernel_handle_t>("hKernel");
  const auto* range = find<const size_t*>("pGlobalWorkSize");
  const auto* dimensions = find<uint32_t>("workDim");
  Launch result = {kernel ? *kernel : nullptr};
  if (range && *range && dimensions)
    result.range = {*range, std::min(*dimensions, 3U)};
  return result;
}

ur_event_handle_t Call::offered_event() const {
  if (function.name != "urEnqueueEventsWaitWithBarrierExt2")
    return nullptr;
  const ur_event_handle_t* place = *find<ur_event_handle_t*>("phEvent");
  return place ? *place : nullptr;
}

bool Call::is_submission() const {
  return find<void*>("phEvent") && function.parameters[0].name == "hQueue" &&
         load<void*>(arguments[0]);
}

} // namespace reprise::loader
