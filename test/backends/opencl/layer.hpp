// An OpenCL layer that watches and disturbs the calls that reach a real driver. OPENCL_LAYERS makes
// the ICD loader use it, and a test that links it gets these controls. All are thread-safe.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#pragma GCC visibility push(default)
namespace layer {

/// Names one extension function that the driver is to lack. Read when the adapter looks it up.
constexpr const char* hide_setting = "REPRISE_TEST_HIDE_FUNCTION";

/// If it is set, no device says that it reaches all of the host's memory.
constexpr const char* apart_setting = "REPRISE_TEST_NO_SYSTEM_SVM";

using Counts = std::map<std::string, long>;

/// Calls of each function since the last time that this was called.
Counts take_calls();
/// The bytes that clSetKernelExecInfo was given since the last time that this was called.
size_t take_exec_info_bytes();
/// The words of the SPIR-V that clCreateProgramWithIL was last given.
std::vector<uint32_t> last_module();
/// From now on, no kernel is said to take groups of more work-items.
void limit_groups(size_t size);
/// References held to each kind of driver object.
Counts live_objects();
/// The extension functions that were asked for, and that the driver has.
std::vector<std::string> extension_functions();
/// Those of them whose calls this layer cannot see.
std::vector<std::string> unwatched_functions();

/// Calls to fail without reaching the driver. Calls that retain or release never fail.
struct Fault {
  int code = 0;
  /// Only functions whose names hold this text.
  std::string name;
  /// How many such calls succeed first.
  long after = 0;
  /// Whether every later one fails too.
  bool persists = false;
};

void inject(const Fault& fault);
/// Ends the fault. Gives the first function that it failed, or nothing if there was none.
std::string heal();

} // namespace layer
#pragma GCC visibility pop
