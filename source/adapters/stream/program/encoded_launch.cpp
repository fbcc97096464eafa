#include "adapters/stream/program/encoded_launch.hpp"

#include "adapters/stream/memory/buffer.hpp"
#include "runtime/program/launch_rules.hpp"
#include "runtime/program/local_memory.hpp"

namespace reprise::stream {

void EncodedLaunch::encode(const Launch& launch, const DeviceFacts& facts, uint32_t device,
                           bool dependent) {
  const Range& range = launch.range;
  const Extent group = range.has_local() ? range.local
                                         : choose_group(range.global, usual_group_size,
                                                        launch.kernel->limits(device), facts);
  for (size_t axis = 0; axis < 3; ++axis) {
    shape_.groups[axis] = group[axis] == 1 ? range.global[axis] : range.global[axis] / group[axis];
    shape_.group[axis] = group[axis];
    offset_[axis] = range.offset[axis];
  }

  const Arguments& arguments = *launch.arguments;
  parameters_.resize(arguments.size() + 1, boost::container::default_init);
  derived_.resize(arguments.size(), boost::container::default_init);
  LocalLayout layout(launch.options ? launch.options->work_group_memory : 0);
  for (uint32_t index = 0; index < arguments.size(); ++index) {
    const Argument argument = arguments[index];
    parameters_[index] = argument.data ? const_cast<void*>(argument.data) : &derived_[index];
    if (argument.kind == Argument::Kind::local)
      derived_[index] = layout.place(argument.size);
    else if (argument.kind == Argument::Kind::buffer)
      derived_[index] = reinterpret_cast<uintptr_t>(StreamBuffer::address({argument.buffer, 0}));
    else if (!argument.data)
      derived_[index] = 0;
  }
  parameters_[arguments.size()] = offset_.data();
  shape_.parameters = parameters_.data();
  shape_.local_memory = layout.total();

  const StreamKernel::Code& code = StreamKernel::of(*launch.kernel).code(device);
  const bool shifted = code.with_offset.plain && (offset_[0] | offset_[1] | offset_[2]);
  const Entry& entry = shifted ? code.with_offset : code.usual;
  shape_.function = dependent ? entry.dependent : entry.plain;
}

} // namespace reprise::stream
