#include "generated/api.hpp"

#include "hal/images.hpp"
#include "hal/kernel.hpp"

namespace reprise {
namespace {

class Sampler final : public Object<Sampler, ur_sampler_handle_t_> {
public:
  Sampler(Context& owner, const SamplerMode& mode)
      : context(&owner), mode(mode), shared(owner.samplers().get(owner, mode)),
        native(shared.native) {}

  Ref<Context> context;
  SamplerMode mode;
  const DriverSampler& shared;
  /// The application's own, if this wraps one.
  ur_native_handle_t native;
  std::shared_ptr<void> native_owner;
};

} // namespace

void api::urSamplerCreate(ur_context_handle_t context, const ur_sampler_desc_t* description,
                          ur_sampler_handle_t* sampler) {
  const SamplerMode mode{description->normalizedCoords, description->addressingMode,
                         description->filterMode};
  *sampler = make_ref<Sampler>(Context::from(context), mode)->retain();
}

void api::urSamplerCreateWithNativeHandle(ur_native_handle_t native, ur_context_handle_t handle,
                                          const ur_sampler_native_properties_t* properties,
                                          ur_sampler_handle_t* sampler) {
  Context& context = Context::from(handle);
  Images& images = images_of(context);
  SamplerMode mode{};
  // Ownership passes only once nothing else can fail.
  images.import_sampler(context, native, false, mode);
  const auto wrapper = make_ref<Sampler>(context, mode);
  wrapper->native = native;
  wrapper->native_owner = images.import_sampler(context, native, takes_ownership(properties), mode);
  *sampler = wrapper->retain();
}

void api::urSamplerRetain(ur_sampler_handle_t handle) {
  Sampler::from(handle).retain();
}
void api::urSamplerRelease(ur_sampler_handle_t handle) {
  Sampler::from(handle).release();
}

void api::urSamplerGetNativeHandle(ur_sampler_handle_t handle, ur_native_handle_t* native) {
  *native = Sampler::from(handle).native;
}

void api::urSamplerGetInfo(ur_sampler_handle_t handle, ur_sampler_info_t query, size_t size,
                           void* value, size_t* size_out) {
  const Info info(size, value, size_out);
  const Sampler& sampler = Sampler::from(handle);
  switch (query) {
  case UR_SAMPLER_INFO_REFERENCE_COUNT:
    return info.value<uint32_t>(sampler.reference_count());
  case UR_SAMPLER_INFO_CONTEXT:
    return info.value<ur_context_handle_t>(sampler.context.get());
  case UR_SAMPLER_INFO_NORMALIZED_COORDS:
    return info.flag(sampler.mode.normalized);
  case UR_SAMPLER_INFO_ADDRESSING_MODE:
    return info.value<ur_sampler_addressing_mode_t>(sampler.mode.addressing);
  case UR_SAMPLER_INFO_FILTER_MODE:
    return info.value<ur_sampler_filter_mode_t>(sampler.mode.filter);
  default:
    unsupported_query(query);
  }
}

Argument sampler_argument(Kernel& kernel, ur_sampler_handle_t sampler) {
  const Sampler& own = Sampler::from(sampler);
  if (own.context.get() != &kernel.program().context())
    fail(UR_RESULT_ERROR_INVALID_SAMPLER, "the sampler belongs to another context");
  kernel.takes_sampler = true;
  return Argument::of_value(&own.shared.native, own.shared.size);
}

void api::urKernelSetArgSampler(ur_kernel_handle_t handle, uint32_t index,
                                const ur_kernel_arg_sampler_properties_t*,
                                ur_sampler_handle_t value) {
  Kernel& kernel = Kernel::from(handle);
  kernel.set_argument(index, sampler_argument(kernel, value));
}

} // namespace reprise
