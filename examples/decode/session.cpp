#include "session.hpp"

#include "kernels/text.hpp"

#include <fmt/core.h>

namespace decode {

Session::Session(const char* wanted) : context(reprise::Device(wanted)) {
  const reprise::Device& device = context.device();
  fmt::print("Device: {}\n", device.description());
  const reprise::Program program(
      context, device.language() == URX_SOURCE_LANGUAGE_OPENCL_C ? opencl_kernels : cuda_kernels);
  for (const char* name : kernel_names)
    kernels_.push_back(program.kernel(name));
}

void* Session::allocate(size_t bytes, reprise::Memory memory) {
  return memory_.emplace_back(context, (bytes + sizeof(Block) - 1) / sizeof(Block), memory).data();
}

reprise::Range range_of(const Launch& launch) {
  return reprise::Range(launch.global[0], launch.global[1]).grouped(launch.local[0]);
}

reprise::Argument encode(const Argument& argument) {
  return argument.kind == Argument::Kind::pointer ? reprise::argument(argument.pointer)
         : argument.kind == Argument::Kind::local ? reprise::argument(reprise::Local{argument.word})
                                                  : reprise::argument(argument.word);
}

std::array<reprise::Argument, Launch::max_arguments> arguments_of(const Launch& launch) {
  std::array<reprise::Argument, Launch::max_arguments> arguments{};
  std::ranges::transform(launch.arguments(), arguments.begin(), encode);
  return arguments;
}

} // namespace decode
