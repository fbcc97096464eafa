#include "adapters/cuda/settings.hpp"

#include "base/setting_choice.hpp"

namespace reprise::vendor {

const Settings& settings() {
  using ptx::Placement;
  static const Settings read{
      choose_setting<bool>("REPRISE_CUDA_DEPENDENT_LAUNCH", {{"off", false}, {"on", true}}),
      choose_setting<Placement>("REPRISE_CUDA_DEPENDENT_LAUNCH_PLACEMENT",
                                {{"wait-first", Placement::wait_first},
                                 {"trigger-first", Placement::trigger_first},
                                 {"wait-only", Placement::wait_only}}),
      choose_setting<bool>("REPRISE_CUDA_BUILTIN_KERNELS",
                           {{"auto", false}, {"on", true}, {"off", false}})};
  return read;
}

} // namespace reprise::vendor
