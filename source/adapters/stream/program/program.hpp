#pragma once

#include "adapters/stream/context.hpp"
#include "adapters/stream/program/metadata.hpp"
#include "hal/program.hpp"

namespace reprise::stream {

class StreamProgram final : public Program {
public:
  StreamProgram(StreamContext& context, const ProgramInput& input);
  /// Holds the objects of `parts`, for build() to link.
  StreamProgram(StreamContext& context, std::vector<Ref<Device>> devices,
                std::span<Program* const> parts);
  /// Wraps a module of the context's first device.
  StreamProgram(StreamContext& context, vendor::Module module, bool owned);
  ~StreamProgram() override;

  [[nodiscard]] const Metadata& metadata() const { return metadata_; }
  /// Null if the program is not built for that one of the context's devices. Once set, it stays.
  const Module* module(uint32_t device);

  void build(const std::vector<Ref<Device>>& devices, const std::string& options) override;
  void compile(const std::vector<Ref<Device>>& devices, const std::string& options) override;
  Ref<Kernel> create_kernel(const char* name) override;
  std::vector<SharedImage> code_for(const Device& device) override;
  std::vector<std::vector<std::byte>> binaries() override;
  std::vector<std::string> kernel_names() override;
  void query_build(Device& device, ur_program_build_info_t query, const Info& info) override;
  Variable find_variable(Device& device, const char* name) override;
  void* find_function(Device& device, const char* name) override;
  ur_native_handle_t native_handle() override;

private:
  /// The program on one of the context's devices.
  struct Build {
    /// What to load, or to link if there are several.
    std::vector<SharedImage> images;
    /// Source with its options, once the compiler of command buffers has asked for that.
    SharedImage readable;
    std::shared_ptr<Module> module;
    ur_program_build_status_t status = UR_PROGRAM_BUILD_STATUS_NONE;
    std::string options, log;
  };

  void run_step(const std::vector<Ref<Device>>& devices, const std::string& options, bool load);
  const Module& any_module();

  StreamContext& context_;
  Metadata metadata_;
  ur_result_t failure_code_ = UR_RESULT_ERROR_PROGRAM_BUILD_FAILURE;

  std::mutex mutex_;
  std::vector<Build> builds_;
};

} // namespace reprise::stream
