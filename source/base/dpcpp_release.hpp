// Which DPC++ release a SYCL library belongs to. The ABI under it changes from one to the next.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace reprise {

/// reprise-run names here the library that it has checked, so that the loader does not warn again.
constexpr char checked_sycl_variable[] = "REPRISE_CHECKED_SYCL";

/// reprise-run gives this to SYCL_DEVICE_ALLOWLIST, in place of the list in DPC++'s sycl.conf.
constexpr char every_backend[] = "BackendName:opencl|BackendName:level_zero|BackendName:cuda|"
                                 "BackendName:hip|BackendName:native_cpu";

bool is_sycl_library(std::string_view path);

/// The path by which this process has loaded libsycl, if it has.
std::optional<std::string> loaded_sycl_library();

/// Whether reprise-run shows devices that the sycl.conf of this process's libsycl would hide.
bool shows_hidden_vendors();

/// Nothing if the SYCL library at `path` is from the release whose ABI we have.
std::optional<std::string> abi_warning(const std::string& path);

} // namespace reprise
