#include "device.h"

#include <ur_ext.h>

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { max_handles = 64, max_text = 1024 };

typedef struct {
  ur_device_handle_t handles[max_handles];
  uint32_t count;
} device_list;

static ur_adapter_handle_t adapters[max_handles];
static uint32_t adapter_count;

void check_result(ur_result_t result, const char* file, int line) {
  if (result == UR_RESULT_SUCCESS)
    return;
  const char* message = "";
  urxLoaderGetLastError(&message);
  fprintf(stderr, "%s:%d: error %d: %s\n", file, line, (int)result, message);
  exit(EXIT_FAILURE);
}

static uint32_t at_most(uint32_t count, uint32_t limit) {
  return count < limit ? count : limit;
}

static void add_selected_devices(ur_platform_handle_t platform, device_list* list) {
  uint32_t count = 0;
  CHECK(urDeviceGetSelected(platform, UR_DEVICE_TYPE_ALL, 0, NULL, &count));
  count = at_most(count, max_handles - list->count);
  if (count > 0)
    CHECK(urDeviceGetSelected(platform, UR_DEVICE_TYPE_ALL, count, list->handles + list->count,
                              NULL));
  list->count += count;
}

static device_list list_devices(void) {
  device_list list = {0};
  for (uint32_t a = 0; a < adapter_count; ++a) {
    ur_platform_handle_t platforms[max_handles];
    uint32_t count = 0;
    CHECK(urPlatformGet(adapters[a], max_handles, platforms, &count));
    for (uint32_t p = 0; p < at_most(count, max_handles); ++p)
      add_selected_devices(platforms[p], &list);
  }
  return list;
}

static ur_platform_handle_t platform_of(ur_device_handle_t device) {
  ur_platform_handle_t platform;
  CHECK(urDeviceGetInfo(device, UR_DEVICE_INFO_PLATFORM, sizeof platform, &platform, NULL));
  return platform;
}

static const char* backend_name(ur_backend_t backend) {
  switch (backend) {
  case UR_BACKEND_OPENCL:
    return "opencl";
  case UR_BACKEND_CUDA:
    return "cuda";
  case UR_BACKEND_HIP:
    return "hip";
  case UR_BACKEND_LEVEL_ZERO:
    return "level_zero";
  default:
    return "other";
  }
}

// Such as "[cuda:gpu] NVIDIA H100 (NVIDIA CUDA, CUDA 13.0)". The next call overwrites the text.
static const char* describe(ur_device_handle_t device) {
  ur_platform_handle_t platform = platform_of(device);
  char name[max_text], driver[max_text], version[max_text];
  ur_backend_t backend;
  ur_device_type_t type;
  CHECK(urDeviceGetInfo(device, UR_DEVICE_INFO_NAME, sizeof name, name, NULL));
  CHECK(urDeviceGetInfo(device, UR_DEVICE_INFO_TYPE, sizeof type, &type, NULL));
  CHECK(urPlatformGetInfo(platform, UR_PLATFORM_INFO_NAME, sizeof driver, driver, NULL));
  CHECK(urPlatformGetInfo(platform, UR_PLATFORM_INFO_VERSION, sizeof version, version, NULL));
  CHECK(urPlatformGetInfo(platform, UR_PLATFORM_INFO_BACKEND, sizeof backend, &backend, NULL));
  // PoCL follows its version with a list of build options, such as "CUDA", which must not match.
  char* build_options = strstr(version, "  ");
  if (build_options)
    *build_options = '\0';

  static char text[4 * max_text];
  snprintf(text, sizeof text, "[%s:%s] %s (%s, %s)", backend_name(backend),
           type == UR_DEVICE_TYPE_CPU ? "cpu" : (type == UR_DEVICE_TYPE_GPU ? "gpu" : "other"),
           name, driver, version);
  return text;
}

// Ignores case, and white space around `part`.
static bool contains(const char* text, const char* part) {
  while (isspace((unsigned char)*part))
    ++part;
  size_t length = strlen(part);
  while (length > 0 && isspace((unsigned char)part[length - 1]))
    --length;
  for (; *text; ++text) {
    size_t i = 0;
    while (i < length && tolower((unsigned char)text[i]) == tolower((unsigned char)part[i]))
      ++i;
    if (i == length)
      return true;
  }
  return false;
}

static void explain_no_match(const char* wanted, const device_list* list) {
  const char* selector = getenv("ONEAPI_DEVICE_SELECTOR");
  fprintf(stderr, *wanted ? "No device matches \"%s\"" : "No device is available%s", wanted);
  if (selector && *selector)
    fprintf(stderr, " under ONEAPI_DEVICE_SELECTOR=%s", selector);
  fprintf(stderr, ".\n");
  for (uint32_t d = 0; d < list->count; ++d)
    fprintf(stderr, "  Available: %s\n", describe(list->handles[d]));
  for (uint32_t a = 0; a < adapter_count; ++a) {
    const char* notes = "";
    if (urxAdapterGetNotes(adapters[a], &notes) == UR_RESULT_SUCCESS && *notes)
      fprintf(stderr, "  Note: %s\n", notes);
  }
  fprintf(stderr, "urinfo lists every adapter and device, and says why one is missing.\n");
}

ur_device_handle_t open_device(const char* wanted) {
  CHECK(urLoaderInit(0, NULL));
  CHECK(urAdapterGet(max_handles, adapters, &adapter_count));
  adapter_count = at_most(adapter_count, max_handles);

  const device_list list = list_devices();
  ur_device_handle_t chosen = NULL;
  for (uint32_t d = 0; d < list.count && !chosen; ++d)
    if (contains(describe(list.handles[d]), wanted))
      chosen = list.handles[d];
  if (!chosen) {
    explain_no_match(wanted, &list);
    exit(EXIT_FAILURE);
  }

  printf("Device: %s\n", describe(chosen));
  return chosen;
}

void close_device(ur_device_handle_t device) {
  CHECK(urDeviceRelease(device));
  for (uint32_t a = 0; a < adapter_count; ++a)
    CHECK(urAdapterRelease(adapters[a]));
  CHECK(urLoaderTearDown());
}
