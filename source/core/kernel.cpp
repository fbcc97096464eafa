#include "core/kernel.hpp"

namespace reprise {

void Kernel::describe(std::optional<uint32_t> parameter_count, std::vector<KernelLimits> limits) {
  parameter_count_ = parameter_count;
  limits_ = std::move(limits);
  arguments_.resize(parameter_count.value_or(0));
}

void Kernel::check_context(const Context& expected) const {
  if (&program_->context() != &expected)
    fail(UR_RESULT_ERROR_INVALID_KERNEL, "kernel {} belongs to another context", name_);
}

void Kernel::check_argument(uint32_t index, const Argument& argument) const {
  const uint32_t count = parameter_count_.value_or(Arguments::max_count);
  if (index >= count)
    fail(UR_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX,
         "argument index is {}; kernel {} takes {} arguments", index, name_, count);
  if (argument.kind == Argument::Kind::buffer) {
    if (argument.buffer)
      argument.buffer->check_context(program_->context());
  } else if (argument.size == 0) {
    fail(UR_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE,
         "argument {} of kernel {} has size 0; it needs at least 1", index, name_);
  } else if (argument.data && argument.size > Arguments::max_value_size) {
    fail(UR_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE,
         "argument {} of kernel {} has size {}; a value may have at most {}", index, name_,
         argument.size, Arguments::max_value_size);
  }
  check_parameter(index, argument);
}

void Kernel::set_argument(uint32_t index, const Argument& argument, bool read_only) {
  check_argument(index, argument);
  const std::lock_guard lock(mutex_);
  forward_argument(index, argument);
  arguments_.set(index, argument);
  if (argument.buffer && index < last_argument_bit)
    read_only_ = read_only ? read_only_ | argument_bit(index) : read_only_ & ~argument_bit(index);
}

} // namespace reprise
