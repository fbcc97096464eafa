#include "hal/images.hpp"

#include "hal/queue.hpp"

namespace reprise {

void Images::upload(Buffer& image, const HostPixels& initial) {
  if (!initial.start)
    return;
  const Ref<Queue> queue = image.context().create_queue(*image.context().devices()[0], 0);
  copy(*queue, {{&image}, {nullptr, {}, initial}, image.shape()->extent}, {});
  queue->finish();
}

Images& images_of(const Context& context) {
  for (const Ref<Device>& device : context.devices())
    if (!device->images())
      fail(UR_RESULT_ERROR_UNSUPPORTED_FEATURE, "device \"{}\" has no images or samplers",
           device->facts().name);
  return *context.devices()[0]->images();
}

const DriverSampler& Samplers::get(Context& context, const SamplerMode& mode) {
  const std::lock_guard lock(mutex_);
  if (const auto found = by_mode_.find(mode); found != by_mode_.end())
    return found->second;
  return by_mode_[mode] = images_of(context).create_sampler(context, mode);
}

} // namespace reprise
