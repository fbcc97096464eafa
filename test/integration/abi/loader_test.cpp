// What the loader does itself, through its C API, over the fake adapters.
#include <ur_ext.h>

#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

namespace {

constexpr ur_result_t success = UR_RESULT_SUCCESS;

std::string loader_error() {
  const char* message = nullptr;
  EXPECT_EQ(urxLoaderGetLastError(&message), success);
  return message;
}

template <class Handle, class Query>
uint32_t number(ur_result_t (*get_info)(Handle, Query, size_t, void*, size_t*), Handle handle,
                Query query) {
  uint32_t value = 0;
  EXPECT_EQ(get_info(handle, query, sizeof value, &value, nullptr), success);
  return value;
}

class Loader : public testing::Test {
protected:
  void SetUp() override {
    setenv("UR_ADAPTERS_FORCE_LOAD", FAKE_ADAPTERS, 1);
    for (const char* variable : {"ONEAPI_DEVICE_SELECTOR", "UR_ENABLE_LAYERS"})
      unsetenv(variable);
    ASSERT_EQ(urLoaderConfigCreate(&config), success);
  }
  void TearDown() override { EXPECT_EQ(urLoaderConfigRelease(config), success); }

  ur_loader_config_handle_t config = nullptr;
};

class RunningLoader : public Loader {
protected:
  void SetUp() override {
    Loader::SetUp();
    ASSERT_EQ(urLoaderInit(0, nullptr), success);
    ASSERT_EQ(urAdapterGet(2, adapters.data(), nullptr), success);
    ASSERT_EQ(urPlatformGet(adapters[0], 1, &platform, nullptr), success);
  }
  void TearDown() override {
    for (ur_adapter_handle_t adapter : adapters)
      EXPECT_EQ(urAdapterRelease(adapter), success);
    EXPECT_EQ(urLoaderTearDown(), success);
    Loader::TearDown();
  }

  std::string last_error() {
    const char* message = nullptr;
    int32_t code = 0;
    EXPECT_EQ(urAdapterGetLastError(adapters[0], &message, &code), success);
    return message;
  }
  ur_result_t fail_in_adapter() {
    return urPlatformGetInfo(platform, UR_PLATFORM_INFO_PROFILE, 0, nullptr, nullptr);
  }
  std::vector<ur_device_handle_t> selected(ur_device_type_t type) {
    std::vector<ur_device_handle_t> devices(8);
    uint32_t count = 0;
    EXPECT_EQ(urDeviceGetSelected(platform, type, 8, devices.data(), &count), success);
    devices.resize(count);
    return devices;
  }

  std::array<ur_adapter_handle_t, 2> adapters = {};
  ur_platform_handle_t platform = nullptr;
};

TEST_F(Loader, RefusesUseBeforeInit) {
  uint32_t count = 0;
  EXPECT_EQ(urAdapterGet(0, nullptr, &count), UR_RESULT_ERROR_UNINITIALIZED);
  EXPECT_EQ(loader_error(), "urAdapterGet: the loader is not initialized; call urLoaderInit first");
  EXPECT_EQ(urLoaderTearDown(), UR_RESULT_ERROR_UNINITIALIZED);
}

TEST_F(Loader, StaysUpUntilEveryInitIsUndoneAndCanStartAgain) {
  for (int round = 0; round < 2; ++round) {
    uint32_t count = 0;
    ASSERT_EQ(urLoaderInit(0, config), success);
    ASSERT_EQ(urLoaderInit(0, nullptr), success);
    EXPECT_EQ(urLoaderTearDown(), success);
    EXPECT_EQ(urAdapterGet(0, nullptr, &count), success);
    EXPECT_EQ(count, 2U);
    EXPECT_EQ(urLoaderTearDown(), success);
    EXPECT_EQ(urAdapterGet(0, nullptr, &count), UR_RESULT_ERROR_UNINITIALIZED);
  }
}

TEST_F(Loader, CountsInitsFromManyThreads) {
  std::array<std::thread, 4> threads;
  for (std::thread& thread : threads) {
    thread = std::thread([] {
      for (int i = 0; i < 100; ++i) {
        uint32_t count = 0;
        EXPECT_EQ(urLoaderInit(0, nullptr), success);
        EXPECT_EQ(urAdapterGet(0, nullptr, &count), success);
        EXPECT_EQ(urLoaderTearDown(), success);
      }
    });
  }
  for (std::thread& thread : threads)
    thread.join();
  EXPECT_EQ(urLoaderTearDown(), UR_RESULT_ERROR_UNINITIALIZED);
}

TEST_F(Loader, IsNotInitializedByARefusedInit) {
  EXPECT_EQ(urLoaderInit(1U << 9, nullptr), UR_RESULT_ERROR_INVALID_ENUMERATION);
  EXPECT_EQ(loader_error(),
            "urLoaderInit: device_flags is 0x200; ur_device_init_flags_t has only the bits 0x1f");
  setenv("UR_ENABLE_LAYERS", "UR_LAYER_OTHER", 1);
  EXPECT_EQ(urLoaderInit(0, nullptr), UR_RESULT_ERROR_LAYER_NOT_PRESENT);
  EXPECT_EQ(urLoaderTearDown(), UR_RESULT_ERROR_UNINITIALIZED);
}

TEST_F(Loader, ReleasesItsAdaptersAndSubDevicesAtTeardown) {
  setenv("ONEAPI_DEVICE_SELECTOR", "opencl:1.0", 1);
  ur_adapter_handle_t adapter = nullptr;
  ur_platform_handle_t platform = nullptr;
  ur_device_handle_t part = nullptr;
  ASSERT_EQ(urLoaderInit(0, nullptr), success);
  ASSERT_EQ(urAdapterGet(1, &adapter, nullptr), success);
  ASSERT_EQ(urPlatformGet(adapter, 1, &platform, nullptr), success);
  for (int i = 0; i < 2; ++i)
    ASSERT_EQ(urDeviceGetSelected(platform, UR_DEVICE_TYPE_ALL, 1, &part, nullptr), success);
  EXPECT_EQ(number(urDeviceGetInfo, part, UR_DEVICE_INFO_REFERENCE_COUNT), 1U);
  ASSERT_EQ(urLoaderTearDown(), success);

  // The fake's objects outlive their last reference.
  EXPECT_EQ(number(urDeviceGetInfo, part, UR_DEVICE_INFO_REFERENCE_COUNT), 0U);
  EXPECT_EQ(number(urAdapterGetInfo, adapter, UR_ADAPTER_INFO_REFERENCE_COUNT), 1U);
  EXPECT_EQ(urAdapterRelease(adapter), success);
}

TEST_F(Loader, ConfigCountsReferences) {
  EXPECT_EQ(urLoaderConfigRetain(config), success);
  EXPECT_EQ(number(urLoaderConfigGetInfo, config, UR_LOADER_CONFIG_INFO_REFERENCE_COUNT), 2U);
  EXPECT_EQ(urLoaderConfigRelease(config), success);
  EXPECT_EQ(number(urLoaderConfigGetInfo, config, UR_LOADER_CONFIG_INFO_REFERENCE_COUNT), 1U);
}

TEST_F(Loader, ConfigAcceptsOnlyTheLayersThatItLists) {
  constexpr auto query = UR_LOADER_CONFIG_INFO_AVAILABLE_LAYERS;
  std::array<char, 256> layers = {};
  EXPECT_EQ(urLoaderConfigGetInfo(config, query, 3, layers.data(), nullptr),
            UR_RESULT_ERROR_INVALID_SIZE);
  EXPECT_EQ(urLoaderConfigGetInfo(config, query, layers.size(), layers.data(), nullptr), success);
  EXPECT_STREQ(layers.data(), "UR_LAYER_PARAMETER_VALIDATION;UR_LAYER_BOUNDS_CHECKING;"
                              "UR_LAYER_LEAK_CHECKING;UR_LAYER_LIFETIME_VALIDATION;"
                              "UR_LAYER_FULL_VALIDATION;UR_LAYER_TRACING");
  std::istringstream names(layers.data());
  for (std::string name; std::getline(names, name, ';');)
    EXPECT_EQ(urLoaderConfigEnableLayer(config, name.c_str()), success) << name;
  EXPECT_EQ(urLoaderConfigEnableLayer(config, "UR_LAYER_ASAN"), UR_RESULT_ERROR_LAYER_NOT_PRESENT);
}

TEST_F(Loader, ConfigRefusesMocking) {
  EXPECT_EQ(urLoaderConfigSetMockingEnabled(config, false), success);
  EXPECT_EQ(urLoaderConfigSetMockingEnabled(config, true), UR_RESULT_ERROR_UNSUPPORTED_FEATURE);
}

TEST_F(Loader, TracesWithTheFirstConfigAndItsCodeLocation) {
  setenv("UR_LOG_TRACING", "level:info", 1);
  const auto locate = [](void* file) {
    return ur_code_location_t{"main", static_cast<const char*>(file), 12, 3};
  };
  std::string file = "app.cpp";
  ASSERT_EQ(urLoaderConfigSetCodeLocationCallback(config, locate, file.data()), success);
  ASSERT_EQ(urLoaderConfigEnableLayer(config, "UR_LAYER_TRACING"), success);
  ASSERT_EQ(urLoaderInit(0, config), success);
  testing::internal::CaptureStderr();
  EXPECT_EQ(urLoaderInit(0, nullptr), success);
  EXPECT_EQ(urLoaderTearDown(), success);
  EXPECT_EQ(urLoaderTearDown(), success);
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "   ---> urLoaderInit at app.cpp:12\n"
            "   <--- urLoaderInit(.device_flags = 0, .hLoaderConfig = nullptr) -> "
            "UR_RESULT_SUCCESS;\n"
            "   ---> urLoaderTearDown at app.cpp:12\n"
            "   <--- urLoaderTearDown() -> UR_RESULT_SUCCESS;\n"
            "   ---> urLoaderTearDown at app.cpp:12\n"
            "   <--- urLoaderTearDown() -> UR_RESULT_SUCCESS;\n");
}

TEST_F(RunningLoader, GivesNoMoreAdaptersThanThereIsRoomFor) {
  std::array<ur_adapter_handle_t, 2> given = {};
  uint32_t count = 0;
  ASSERT_EQ(urAdapterGet(1, given.data(), &count), success);
  EXPECT_EQ(count, 2U);
  EXPECT_EQ(given[0], adapters[0]);
  EXPECT_EQ(given[1], nullptr);
  EXPECT_EQ(urAdapterRelease(given[0]), success);
  EXPECT_EQ(urAdapterGet(0, given.data(), nullptr), UR_RESULT_ERROR_INVALID_SIZE);
}

TEST_F(RunningLoader, LastErrorIsTheNewerOfTheLoadersAndTheAdapters) {
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(fail_in_adapter(), UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION);
    EXPECT_EQ(last_error(), "urPlatformGetInfo: not faked");
    EXPECT_EQ(loader_error(), last_error());
    EXPECT_EQ(urQueueFinish(nullptr), UR_RESULT_ERROR_INVALID_NULL_HANDLE);
    EXPECT_EQ(last_error(), "urQueueFinish: hQueue is null; it must be a valid ur_queue_handle_t");
    EXPECT_EQ(loader_error(), last_error());
  }
}

TEST_F(RunningLoader, LastErrorBelongsToItsThread) {
  EXPECT_EQ(urQueueFinish(nullptr), UR_RESULT_ERROR_INVALID_NULL_HANDLE);
  const std::string mine = loader_error();
  std::thread([&] {
    EXPECT_EQ(loader_error(), "");
    EXPECT_EQ(fail_in_adapter(), UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION);
  }).join();
  EXPECT_EQ(last_error(), mine);
}

TEST_F(RunningLoader, RefusesAListThatHasNoHandleToDispatchOn) {
  ur_event_handle_t event = nullptr;
  EXPECT_EQ(urEventWait(0, &event), UR_RESULT_ERROR_INVALID_VALUE);
  EXPECT_EQ(urEventWait(1, &event), UR_RESULT_ERROR_INVALID_EVENT_WAIT_LIST);
  ur_device_handle_t device = nullptr;
  ur_context_handle_t context = nullptr;
  EXPECT_EQ(urContextCreate(0, &device, nullptr, &context), UR_RESULT_ERROR_INVALID_SIZE);
  EXPECT_EQ(urContextCreate(1, &device, nullptr, &context), UR_RESULT_ERROR_INVALID_NULL_HANDLE);
  EXPECT_EQ(last_error(),
            "urContextCreate: phDevices[0] is null; it must be a valid ur_device_handle_t");
}

TEST_F(RunningLoader, ExtensionsReachOnlyTheAdapterThatHasThem) {
  const char* notes = nullptr;
  EXPECT_EQ(urxAdapterGetNotes(adapters[0], &notes), success);
  EXPECT_EQ(urxAdapterGetNotes(adapters[1], &notes), UR_RESULT_ERROR_UNSUPPORTED_FEATURE);
}

TEST_F(RunningLoader, SelectionAlsoHonoursTheTypeAskedFor) {
  const std::vector<ur_device_handle_t> all = selected(UR_DEVICE_TYPE_ALL);
  ASSERT_EQ(all.size(), 2U);
  EXPECT_EQ(selected(UR_DEVICE_TYPE_GPU), std::vector{all[1]});
  setenv("ONEAPI_DEVICE_SELECTOR", "opencl:1", 1);
  EXPECT_EQ(selected(UR_DEVICE_TYPE_GPU), std::vector{all[1]});
  EXPECT_TRUE(selected(UR_DEVICE_TYPE_CPU).empty());
}

TEST_F(RunningLoader, ABadSelectorFailsSelectionButNotListing) {
  setenv("ONEAPI_DEVICE_SELECTOR", "gpu", 1);
  uint32_t count = 0;
  EXPECT_EQ(urDeviceGetSelected(platform, UR_DEVICE_TYPE_ALL, 0, nullptr, &count),
            UR_RESULT_ERROR_INVALID_VALUE);
  EXPECT_TRUE(last_error().starts_with("urDeviceGetSelected: cannot read 'gpu'")) << last_error();
  EXPECT_EQ(urDeviceGet(platform, UR_DEVICE_TYPE_ALL, 0, nullptr, &count), success);
  EXPECT_EQ(count, 2U);
}

} // namespace
