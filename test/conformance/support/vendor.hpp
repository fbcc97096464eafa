// The few things that a test does with the vendor's own API, through native handles. Each vendor's
// library is opened on first use, so the program starts where it is absent.
#pragma once

#include "support/site.hpp"

#include <functional>

namespace conformance {

/// An event that stays incomplete until `open` is called, once, from any thread.
struct Latch {
  Event event;
  std::function<void()> open;
};

/// A copy between two buffers, given by their native handles.
struct NativeCopy {
  ur_native_handle_t to;
  ur_native_handle_t from;
  size_t size;
};

struct Vendor {
  Latch (*close_latch)(const Site& site);
  void (*record_copy)(const Site& site, ur_native_handle_t command_buffer, const NativeCopy& copy);
  void (*enqueue_copy)(const Site& site, ur_native_handle_t queue, const NativeCopy& copy);
};

/// Null if this build has no shim for the device's backend.
const Vendor* find_vendor(ur_device_handle_t device);
/// Ends the test if there is none.
const Vendor& vendor_of(ur_device_handle_t device);

extern const Vendor opencl_vendor;
extern const Vendor cuda_vendor;
extern const Vendor hip_vendor;
extern const Vendor level_zero_vendor;

/// Ends the test if the library or the symbol is missing.
void* vendor_symbol(const char* library, const char* name);
#define OPENCL(name) reinterpret_cast<decltype(&(name))>(vendor_symbol("libOpenCL.so.1", #name))
/// Ends the test unless a vendor's call returned zero.
void check_vendor(int result, Where where = Where::current());

/// What a function of the form (arguments..., ur_native_handle_t*) returns, as the vendor's type.
template <class Native = ur_native_handle_t, class Query, class... Args>
Native native_handle(Query query, const Args&... args) {
  ur_native_handle_t handle = 0;
  check(query(args..., &handle));
  return reinterpret_cast<Native>(handle);
}

} // namespace conformance
