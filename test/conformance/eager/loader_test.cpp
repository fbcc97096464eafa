// The calls that the loader answers itself.
#include "support/fixture.hpp"

#include <algorithm>
#include <sstream>

namespace conformance {
namespace {

using Loader = DeviceTest;
using Config = Owned<ur_loader_config_handle_t, urLoaderConfigRelease>;

// Rule U52
TEST_P(Loader, AConfigurationIsCountedAndTakesTheLayersThatItLists) {
  Config config;
  check(urLoaderConfigCreate(config.out()));
  check(urLoaderConfigRetain(config));
  EXPECT_EQ(info<uint32_t>(urLoaderConfigGetInfo, config, UR_LOADER_CONFIG_INFO_REFERENCE_COUNT),
            2);
  check(urLoaderConfigRelease(config));
  std::istringstream layers(
      info_text(urLoaderConfigGetInfo, config, UR_LOADER_CONFIG_INFO_AVAILABLE_LAYERS));
  EXPECT_NE(layers.str().find("UR_LAYER_PARAMETER_VALIDATION"), std::string::npos);
  for (std::string layer; std::getline(layers, layer, ';');)
    EXPECT_EQ(urLoaderConfigEnableLayer(config, layer.c_str()), UR_RESULT_SUCCESS) << layer;
  EXPECT_REFUSED(urLoaderConfigEnableLayer(config, "UR_LAYER_ABSENT"), LAYER_NOT_PRESENT,
                 "UR_LAYER_ABSENT");
}

// Rule U52
TEST_P(Loader, ASecondStartAndItsTearDownLeaveTheFirstAsItWas) {
  const Memory& out = usm();
  int locations = 0;
  const auto locate = [](void* count) {
    ++*static_cast<int*>(count);
    return ur_code_location_t{};
  };
  Config config;
  check(urLoaderConfigCreate(config.out()));
  check(urLoaderConfigEnableLayer(config, "UR_LAYER_TRACING"));
  check(urLoaderConfigSetCodeLocationCallback(config, locate, &locations));
  check(urLoaderConfigSetMockingEnabled(config, false));
  check(urLoaderInit(0, config));
  perform(push_digit(out, 1));
  check(urLoaderTearDown());
  perform(push_digit(out, 2));
  EXPECT_EQ(out.read(), row(12));
  EXPECT_EQ(locations, 0);
}

// Rule X11
TEST_P(Loader, ListsTheAdaptersLibraryOnce) {
  const auto libraries = enumerate<urx_library_report_t>(urxLoaderGetLibraries);
  ASSERT_EQ(std::ranges::count(libraries, selected.adapter, &urx_library_report_t::hAdapter), 1);
  const auto own = std::ranges::find(libraries, selected.adapter, &urx_library_report_t::hAdapter);
  EXPECT_EQ(own->state, URX_LIBRARY_STATE_LOADED);
  EXPECT_STRNE(own->pPath, "");
  EXPECT_STREQ(own->pReason, "");
}

// Rule X11
TEST_P(Loader, GivesTheLastRefusalWhetherItsOwnOrAnAdapters) {
  const char* sentence = nullptr;
  EXPECT_REFUSED(urQueueFinish(nullptr), INVALID_NULL_HANDLE);
  check(urxLoaderGetLastError(&sentence));
  EXPECT_NE(std::string(sentence).find("urQueueFinish"), std::string::npos) << sentence;
  displace_last_error();
  check(urxLoaderGetLastError(&sentence));
  EXPECT_EQ(std::string(sentence).find("urQueueFinish"), std::string::npos) << sentence;
  EXPECT_EQ(sentence, last_error());
}

ON_EACH_DEVICE(Loader);

} // namespace
} // namespace conformance
