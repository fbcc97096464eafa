#include "hal/adapter.hpp"

#include "base/text.hpp"
#include "hal/program.hpp"
#include "runtime/exit.hpp"

namespace reprise {

const std::vector<std::unique_ptr<Platform>>& Adapter::platforms() {
  std::call_once(discovered_, [this] {
    try {
      platforms_ = discover();
      watch_for_exit();
    } catch (const Error& error) {
      note(error.what());
    }
  });
  return platforms_;
}

const std::string& Adapter::notes() {
  platforms();
  return notes_;
}

void Adapter::note(const std::string& line) {
  notes_ += line + '\n';
  log_.write(UR_LOGGER_LEVEL_INFO, line);
}

Ref<Device> Adapter::import_device(ur_native_handle_t native, bool /*owned*/) {
  for (const auto& platform : platforms())
    for (const Ref<Device>& device : platform->devices())
      if (device->native_handle() == native)
        return device;
  fail(UR_RESULT_ERROR_INVALID_DEVICE, "native handle {:#x} is none of this adapter's devices",
       native);
}

Device* Adapter::find_architecture(std::string_view architecture) {
  for (const auto& platform : platforms())
    for (const Ref<Device>& device : platform->devices())
      if (lowercase(trim(device->architecture())) == lowercase(architecture))
        return device.get();
  return nullptr;
}

Compiled Adapter::compile(const std::string& architecture, const SharedImage& source,
                          const std::string& options) {
  Device* device = find_architecture(architecture);
  if (!device || device->facts().source_language == URX_SOURCE_LANGUAGE_NONE) {
    std::string present;
    for (const auto& platform : platforms())
      for (const Ref<Device>& each : platform->devices())
        if (each->facts().source_language != URX_SOURCE_LANGUAGE_NONE)
          present += fmt::format("{}\"{}\"", present.empty() ? "" : ", ", each->architecture());
    fail(UR_RESULT_ERROR_COMPILER_NOT_AVAILABLE,
         "the architecture is \"{}\"; this adapter compiles only for a device that is present: {}",
         architecture, present.empty() ? "there is none" : present);
  }
  const Ref<Context> context = device->platform().create_context({device});
  const Ref<Program> program =
      context->create_program({ProgramInput::Form::source, {source}, {device}});
  program->build({device}, options);
  size_t size = 0;
  program->query_build(*device, UR_PROGRAM_BUILD_INFO_LOG, {0, nullptr, &size});
  std::string log(size, '\0');
  program->query_build(*device, UR_PROGRAM_BUILD_INFO_LOG, {size, log.data(), nullptr});
  return {program->binaries()[0],
          std::string(trim(std::string_view(log).substr(0, log.find('\0'))))};
}

} // namespace reprise
