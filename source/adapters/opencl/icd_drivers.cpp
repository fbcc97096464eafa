#include "adapters/opencl/icd_drivers.hpp"

#include "base/printable.hpp"
#include "base/text.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace reprise::opencl {
namespace {

namespace fs = std::filesystem;

constexpr char list_variable[] = "OCL_ICD_FILENAMES";

struct Registration {
  std::string library;
  /// The .icd file or the setting that names it.
  std::string source;
};

Registration read_icd_file(const fs::path& file) {
  std::ifstream text(file);
  std::string line;
  std::getline(text, line);
  return {std::string(trim(line)), file};
}

std::vector<Registration> registered_drivers(const std::string& icd_loader) {
  std::vector<Registration> drivers;
  const std::string list = setting(list_variable).value_or("");
  for (const std::string_view library : split(list, ':'))
    if (!library.empty())
      drivers.push_back({std::string(library), list_variable});

  const fs::path folder =
      setting("OPENCL_VENDOR_PATH").value_or(default_vendors_folder(icd_loader));
  const fs::path vendors = setting("OCL_ICD_VENDORS").value_or(folder);
  std::error_code error;
  // ocl-icd also takes one .icd file there, or the driver itself.
  if (vendors.extension() == ".icd")
    drivers.push_back(read_icd_file(fs::exists(vendors, error) ? vendors : folder / vendors));
  else if (vendors != folder && !fs::is_directory(vendors, error))
    drivers.push_back({vendors, "OCL_ICD_VENDORS"});
  for (const fs::directory_entry& entry : fs::directory_iterator(vendors, error))
    if (entry.path().extension() == ".icd")
      drivers.push_back(read_icd_file(entry));
  std::ranges::stable_sort(drivers, {}, &Registration::source);
  return drivers;
}

/// Empty if the ICD loader has the driver.
std::string fault_of(const Registration& driver, const std::string& icd_loader) {
  if (driver.library.empty())
    return "the file is absent or empty";
  void* const loaded = dlopen(driver.library.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  void* const library = loaded ? loaded : dlopen(driver.library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library)
    return dlerror();
  const bool is_driver = dlsym(library, "clGetExtensionFunctionAddress") != nullptr;
  dlclose(library);
  if (!is_driver)
    return driver.library + " has no clGetExtensionFunctionAddress, so it is no OpenCL driver";
  if (loaded)
    return {};
  if (driver.source == list_variable)
    return fmt::format("it has no platform, or {} does not read that variable, as ocl-icd does not",
                       icd_loader);
  return "it loads, and has no platform";
}

} // namespace

std::string default_vendors_folder(const std::string& icd_loader) {
  // A conda environment's ICD loader has a folder in that environment.
  const fs::path prefix = fs::path(icd_loader).lexically_normal().parent_path().parent_path();
  std::error_code error;
  return fs::exists(prefix / "conda-meta", error) ? prefix / "etc/OpenCL/vendors"
                                                  : "/etc/OpenCL/vendors";
}

std::vector<std::string> explain_missing_drivers(const std::string& icd_loader) {
  std::vector<std::string> sentences;
  for (const Registration& driver : registered_drivers(icd_loader))
    if (const std::string fault = fault_of(driver, icd_loader); !fault.empty())
      sentences.push_back(fmt::format("the OpenCL driver in {} is left out: {}",
                                      printable(driver.source), printable(fault)));
  return sentences;
}

} // namespace reprise::opencl
