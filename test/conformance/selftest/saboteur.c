// Preloaded before the loader, it makes any adapter misbehave in the way that SABOTAGE names.
#define _GNU_SOURCE
#pragma GCC visibility push(default)
#include <ur_api.h>
#pragma GCC visibility pop

#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

static bool is_asked(const char* way) {
  const char* asked = getenv("SABOTAGE");
  return asked && strcmp(asked, way) == 0;
}

ur_result_t urEnqueueUSMPrefetch(ur_queue_handle_t queue, const void* start, size_t size,
                                 ur_usm_migration_flags_t flags, uint32_t count,
                                 const ur_event_handle_t* waits, ur_event_handle_t* event) {
  if (is_asked("crash"))
    raise(SIGKILL);
  if (is_asked("exit"))
    _exit(0);
  while (is_asked("hang"))
    pause();
  if (is_asked("silence") && (flags & UR_USM_MIGRATION_FLAGS_MASK))
    return UR_RESULT_ERROR_INVALID_ENUMERATION;
  return REAL(urEnqueueUSMPrefetch)(queue, start, size, flags, count, waits, event);
}

ur_result_t urCommandBufferCreateExp(ur_context_handle_t context, ur_device_handle_t device,
                                     const ur_exp_command_buffer_desc_t* descriptor,
                                     ur_exp_command_buffer_handle_t* buffer) {
  if (is_asked("refuse") || is_asked("disclaim"))
    return UR_RESULT_ERROR_UNSUPPORTED_FEATURE;
  return REAL(urCommandBufferCreateExp)(context, device, descriptor, buffer);
}

ur_result_t urDeviceGetInfo(ur_device_handle_t device, ur_device_info_t query, size_t size,
                            void* value, size_t* size_out) {
  static const char name[] = "<b>A|B</b> & \"]]>\xff";
  if (is_asked("name") && query == UR_DEVICE_INFO_NAME) {
    if (value)
      memcpy(value, name, sizeof name);
    if (size_out)
      *size_out = sizeof name;
    return UR_RESULT_SUCCESS;
  }
  const ur_result_t result = REAL(urDeviceGetInfo)(device, query, size, value, size_out);
  if (is_asked("disclaim") && query == UR_DEVICE_INFO_COMMAND_BUFFER_SUPPORT_EXP && value)
    *(ur_bool_t*)value = false;
  return result;
}

ur_result_t urLoaderTearDown(void) {
  if (is_asked("teardown"))
    _exit(3);
  return REAL(urLoaderTearDown)();
}
