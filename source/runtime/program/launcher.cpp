#include "hal/launcher.hpp"

#include "hal/queue.hpp"
#include "runtime/program/launch_rules.hpp"

#include <thread>

namespace reprise {
namespace {

/// No buffer has it.
constexpr uint64_t null_buffer_serial = UINT64_MAX;

} // namespace

Launcher& Launcher::Lease::take_another(Kernel& kernel) {
  std::unique_ptr<Launcher> made;
  for (std::atomic<Launcher*>* link = &kernel.launchers();;) {
    Launcher* launcher = link->load(std::memory_order_acquire);
    if (!launcher) {
      if (!made) {
        made = kernel.create_launcher();
        made->try_take();
      }
      if (link->compare_exchange_strong(launcher, made.get()))
        return *made.release();
    }
    if (launcher->try_take())
      return *launcher;
    link = &launcher->next_;
  }
}

bool Launcher::Lease::wait_for_first() {
  Launcher* first = launcher_->kernel().launchers();
  if (launcher_ == first)
    return false;
  launcher_->give_back();
  launcher_ = first;
  while (!first->try_take())
    std::this_thread::yield();
  return true;
}

Launcher::Launcher(Kernel& kernel)
    : context_(&kernel.program().context()), launch_{&kernel, &arguments_, {}, &options_} {
  arguments_.resize(kernel.parameter_count().value_or(0));
}

void Launcher::delete_all(Launcher* first) noexcept {
  while (first)
    delete std::exchange(first, first->next_);
}

void Launcher::tidy() noexcept {
  for_each_argument(buffers_, arguments_.size(), [&](uint32_t index) {
    if (arguments_[index].kind == Argument::Kind::buffer)
      arguments_.set(index, {});
  });
  with_gaps_.clear();
  launch_.arguments = &arguments_;
  buffers_ = read_only_ = 0;
  needs_tidying_ = false;
}

void Launcher::change_range(uint32_t dimensions, const size_t* offset, const size_t* global,
                            const size_t* local) {
  launch_.range = make_range(dimensions, offset, global, local);
  checked_device_ = unchecked;
}

void Launcher::give_anew(uint32_t index, Argument argument) {
  kernel().check_form(index, argument);
  check_parameter(index, argument);
  checked_device_ = unchecked;
  words_.clear();
  arguments_.set(index, argument);
  if (index < serials_.size())
    serials_[index] = 0;
  const ArgumentMask bit = argument_bit(index);
  changed_ |= bit;
  if (argument.kind == Argument::Kind::pointer)
    pointers_ |= bit;
  else if (index < last_argument_bit)
    pointers_ &= ~bit;
}

void Launcher::keep_only(uint32_t count) {
  checked_device_ = unchecked;
  words_.clear();
  arguments_.resize(count);
  serials_.clear();
}

void Launcher::find_words() {
  for (uint32_t index = words_.size(); index < arguments_.size(); ++index) {
    const Argument argument = arguments_[index];
    if (!argument.data || (argument.size != 4 && argument.size != 8))
      return;
    words_.push_back({const_cast<void*>(argument.data),
                      argument.kind == Argument::Kind::pointer ? 0 : argument.size,
                      argument_bit(index)});
  }
}

void Launcher::give_local(uint32_t index, size_t size) {
  if (const Argument local = Argument::of_local(size);
      index >= arguments_.size() || arguments_[index] != local)
    give_anew(index, local);
}

void Launcher::give_buffer(uint32_t index, Buffer* buffer, bool read_only) {
  const uint64_t serial = buffer ? buffer->serial() : null_buffer_serial;
  const ArgumentMask bit = argument_bit(index);
  needs_tidying_ = true;
  buffers_ |= bit;
  read_only_ = read_only && index < last_argument_bit ? read_only_ | bit : read_only_ & ~bit;
  if (index < serials_.size() && serials_[index] == serial)
    return arguments_.set(index, Argument::of_buffer(buffer));
  give_anew(index, Argument::of_buffer(buffer));
  serials_.resize(arguments_.size());
  serials_[index] = serial;
}

void Launcher::give_any(uint32_t index, const Argument& argument, bool read_only) {
  if (argument.kind == Argument::Kind::buffer)
    give_buffer(index, argument.buffer, read_only);
  else if (argument.kind == Argument::Kind::local)
    give_local(index, argument.size);
  else
    give(index, argument);
}

void Launcher::assign(const Launch& launch) {
  if (launch.range != launch_.range)
    checked_device_ = unchecked;
  launch_.range = launch.range;
  options_ = launch.options ? *launch.options : LaunchOptions{};
  const Arguments& arguments = *launch.arguments;
  if (arguments.size() < arguments_.size())
    keep_only(arguments.size());
  for (uint32_t index = 0; index < arguments.size(); ++index) {
    if (arguments[index].kind != Argument::Kind::unset) {
      give_any(index, arguments[index], false);
    } else if (launch_.arguments != &with_gaps_) {
      needs_tidying_ = true;
      checked_device_ = unchecked;
      launch_.arguments = &(with_gaps_ = arguments);
    }
  }
}

void Launcher::complete(bool is_eager) {
  Kernel& owner = kernel();
  {
    const std::lock_guard lock(owner.mutex());
    with_gaps_ = owner.arguments();
    read_only_ |= owner.read_only_arguments() & ~buffers_;
  }
  needs_tidying_ = true;
  // A buffer that the list leaves out is gone, which only a check notices.
  checked_device_ = unchecked;
  given_.resize(std::max(arguments_.size(), with_gaps_.size()));
  for (uint32_t index = 0; index < with_gaps_.size(); ++index) {
    const Argument own = with_gaps_[index];
    if (given_[index] || own.kind == Argument::Kind::unset)
      continue;
    give_any(index, own, read_only_ & argument_bit(index));
    given_[index] = true;
  }
  if (!is_eager || !owner.shares_driver_arguments())
    return;
  with_gaps_ = arguments_;
  for (uint32_t index = 0; index < with_gaps_.size(); ++index)
    if (!given_[index])
      with_gaps_.set(index, {});
  launch_.arguments = &with_gaps_;
}

void Launcher::check_anew(const Context& context, uint32_t device) {
  const bool has_gaps = launch_.arguments == &with_gaps_;
  check_launch(launch_, context, device, has_gaps ? Unset::allowed : Unset::refused);
  checked_device_ = has_gaps ? unchecked : device;
  checked_memory_ = options_.work_group_memory;
  ++revision_;
}

ArgumentMask Launcher::find_doubts(ArgumentMask repeated) {
  const Allocations& allocations = context_->allocations();
  if (const uint64_t removals = allocations.removals(); removals != removals_) {
    removals_ = removals;
    trusted_ = foreign_ = 0;
  }
  const ArgumentMask doubts = repeated & ~trusted_;
  // The application frees its own allocations unseen, so a pointer into one is never trusted.
  for_each_argument(
      doubts & ~foreign_, std::min(arguments_.size(), last_argument_bit), [&](uint32_t index) {
        const void* pointer = arguments_[index].pointer();
        (!pointer || allocations.find(pointer) ? trusted_ : foreign_) |= argument_bit(index);
      });
  return doubts;
}

void Launcher::submit(Queue& queue, const Sync& sync) {
  queue.encode(Command(launch_), sync);
}

} // namespace reprise
