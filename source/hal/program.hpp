#pragma once

#include "hal/context.hpp"
#include "ir/program/program_image.hpp"

#include <algorithm>
#include <atomic>
#include <list>
#include <map>
#include <optional>

namespace reprise {

/// What a program is made from. The metadata lasts only for the call.
struct ProgramInput {
  enum class Form { source, il, binary };
  Form form;
  /// One image for source and IL; one for each device for binaries.
  std::vector<SharedImage> images;
  std::vector<Ref<Device>> devices;
  std::span<const ur_program_metadata_t> metadata;
};

/// The source that an application passes, with a length of 0 if it ends with a NUL. Refuses none.
SharedImage read_source(const char* source, size_t length, urx_source_language_t language);

class Program : public Object<Program, ur_program_handle_t_> {
public:
  struct Variable {
    void* address;
    size_t size;
  };

  [[nodiscard]] Context& context() const { return *context_; }
  /// Those of its input, or those of all that it was linked from. None for a native program.
  [[nodiscard]] const std::vector<SharedImage>& images() const { return images_; }
  /// False for a linked program and a native one.
  [[nodiscard]] bool is_from(ProgramInput::Form form) const { return origin_ == form; }
  /// From the first image that describes the kernel, or null.
  [[nodiscard]] const KernelSignature* signature_of(std::string_view kernel) const;
  /// Whether one of the kernel's work-groups may wait for another, so that they must run at once.
  [[nodiscard]] bool groups_may_wait(std::string_view kernel) const;

  /// As they are now. The list never changes, and lasts as long as the program.
  [[nodiscard]] const std::vector<Ref<Device>>& devices() const { return *devices_; }
  /// Thread-safe, as are the two below.
  void add_device(Device& device);

  void note_options(const std::vector<Ref<Device>>& devices, const std::string& options);
  /// Those of the device's last build, compile or link, if there was one through this object. A
  /// driver cannot be asked: it may have been given other options, or a binary from the cache.
  std::optional<std::string> options_for(const Device& device);
  /// The same, after those that its parts were compiled with. None if the parts' differ.
  std::optional<std::string> all_options(const Device& device);

  /// Compiles and links.
  virtual void build(const std::vector<Ref<Device>>& devices, const std::string& options) = 0;
  virtual void compile(const std::vector<Ref<Device>>& devices, const std::string& options) = 0;
  virtual Ref<Kernel> create_kernel(const char* name) = 0;

  /// What the compiler of command buffers is to read. Several if they were linked, and none for a
  /// native program.
  virtual std::vector<SharedImage> code_for(const Device& /*device*/) {
    return is_from(ProgramInput::Form::binary) ? std::vector{images_[0]} : images_;
  }
  /// Empty if the program was not made from IL.
  virtual std::vector<std::byte> il() {
    return is_from(ProgramInput::Form::il) ? images_[0]->copy() : std::vector<std::byte>();
  }
  /// One for each of devices(); empty where there is none.
  virtual std::vector<std::vector<std::byte>> binaries() = 0;
  virtual std::vector<std::string> kernel_names() = 0;
  virtual void query_build(Device& device, ur_program_build_info_t query, const Info& info) = 0;
  virtual Variable find_variable(Device& device, const char* name) = 0;
  virtual void* find_function(Device& device, const char* name) = 0;
  virtual ur_native_handle_t native_handle() = 0;

  virtual void specialize(const ur_specialization_constant_info_t& /*constant*/) {
    fail(UR_RESULT_ERROR_UNSUPPORTED_FEATURE, "this device has no specialization constants");
  }

protected:
  Program(Context& context, const ProgramInput& input);
  /// For a link of `parts`, or with none for a native program.
  Program(Context& context, std::vector<Ref<Device>> devices, std::span<Program* const> parts = {});

private:
  Ref<Context> context_;
  std::optional<ProgramInput::Form> origin_;
  std::vector<SharedImage> images_;
  /// It is all source in which no group waits, and no option so far could change that.
  std::atomic<bool> never_waits_;
  std::mutex record_mutex_;
  /// Every list that devices() has given, since another thread may still be reading one.
  std::list<std::vector<Ref<Device>>> device_lists_;
  std::atomic<const std::vector<Ref<Device>>*> devices_;
  /// By the device's index in the context.
  std::map<uint32_t, std::string> options_;
  /// For a linked program, likewise: those of its parts, unless they differ. It never changes.
  std::map<uint32_t, std::optional<std::string>> part_options_;
};

/// Programs that import from one another after they are built.
class DynamicLinker {
public:
  /// As Program::build and Context::link. The result may lack what it imports, and keeps what it
  /// exports.
  virtual void build_open(Program& program, const std::vector<Ref<Device>>& devices,
                          const std::string& options) = 0;
  virtual void link_open(std::span<Program* const> programs,
                         const std::vector<Ref<Device>>& devices, const std::string& options,
                         Ref<Program>& result) = 0;
  /// `programs` are distinct, and of one context. Each then keeps the others' code alive.
  virtual void resolve(std::span<Program* const> programs) = 0;

protected:
  ~DynamicLinker() = default;
};

} // namespace reprise
