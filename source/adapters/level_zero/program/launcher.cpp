// A launcher has driver kernels of its own, and sets only what they do not hold.
#include "hal/launcher.hpp"

#include "adapters/level_zero/program/kernel.hpp"
#include "adapters/level_zero/queue/queue.hpp"

namespace reprise::level_zero {

class ZeLauncher final : public Launcher {
public:
  explicit ZeLauncher(ZeKernel& kernel)
      : Launcher(kernel), kernel_(kernel), driver_(kernel.driver_),
        copies_(kernel.instances_.size()) {}
  ~ZeLauncher() override {
    for (const Copy& copy : copies_)
      if (copy.id)
        driver_.retire(copy.id, ze.zeKernelDestroy);
  }

  void submit(Queue& queue, const Sync& sync) override {
    if (kernel_.shares_driver_arguments()) [[unlikely]]
      return submit_shared(queue, sync);
    if (revision_ != revision() ||
        current_->cache_config != kernel_.cache_config_.load(std::memory_order_relaxed))
        [[unlikely]]
      revise(queue.device_index());
    Copy& copy = *current_;
    const ArgumentMask changed = take_changes_and_doubts();
    copy.unsent |= changed;
    unsent_elsewhere_ |= changed;
    if (copy.address_epoch != driver_.address_epoch()) [[unlikely]]
      kernel_.drop_vacated(copy, *launch().arguments);
    for_each_argument(copy.unsent, raw_.size(),
                      [&](uint32_t index) { kernel_.send(copy, index, raw_[index]); });
    copy.unsent = 0;
    ZeQueue::of(queue).launch({copy.id, &copy.shape.count}, launch(), sync);
  }

private:
  struct Copy : ZeKernel::Instance {
    ze_cache_config_flags_t cache_config = 0;
  };

  [[gnu::noinline]] void submit_shared(Queue& queue, const Sync& sync) {
    const std::lock_guard lock(kernel_.mutex());
    ZeQueue::of(queue).launch(kernel_.load(launch(), queue.device_index()), launch(), sync);
  }

  Copy& copy_on(uint32_t device) {
    Copy& copy = copies_[device];
    if (!copy.id) {
      copy.id = kernel_.make_unrelated(device);
      copy.address_epoch = driver_.address_epoch();
    }
    return copy;
  }

  [[gnu::noinline]] void revise(uint32_t device) {
    revision_ = 0;
    Copy& copy = copy_on(device);
    if (&copy != current_) {
      for (Copy& each : copies_)
        each.unsent |= &each == current_ ? 0 : unsent_elsewhere_;
      unsent_elsewhere_ = 0;
      current_ = &copy;
    }
    if (const ze_cache_config_flags_t config = kernel_.cache_config_; copy.cache_config != config) {
      ZeKernel::configure_cache(copy.id, config);
      copy.cache_config = config;
    }
    if (launch().range != copy.range)
      kernel_.load_range(copy, launch().range, device);
    raw_.clear();
    for (uint32_t index = 0; index < launch().arguments->size(); ++index)
      raw_.emplace_back((*launch().arguments)[index]);
    revision_ = revision();
  }

  void check_parameter(uint32_t index, const Argument& argument) override {
    if (kernel_.shares_driver_arguments())
      kernel_.check_parameter(index, argument);
    else if (!kernel_.has_accepted(index, argument))
      kernel_.try_argument(copy_on(&kernel_.first_instance() - kernel_.instances_.data()), index,
                           argument);
  }

  ZeKernel& kernel_;
  /// The kernel's own members are gone when this is destroyed.
  DriverContext& driver_;
  /// One for each device of the context, with a driver kernel once that is needed.
  std::vector<Copy> copies_;
  /// The one in use, and the arguments that have changed since it took over.
  Copy* current_ = copies_.data();
  ArgumentMask unsent_elsewhere_ = 0;
  /// That of the launch whose device, range and arguments `current_` and `raw_` have, or 0.
  uint64_t revision_ = 0;
  std::vector<RawArgument> raw_;
};

std::unique_ptr<Launcher> ZeKernel::create_launcher() {
  return std::make_unique<ZeLauncher>(*this);
}

} // namespace reprise::level_zero
