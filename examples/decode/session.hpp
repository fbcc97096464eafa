// The device, with its queue, kernels and memory. A failed call throws reprise::Error.
#pragma once

#include "launches.hpp"

#include <reprise.hpp>

namespace decode {

class Session {
public:
  /// `wanted` is part of a device's description.
  explicit Session(const char* wanted);

  /// Memory lasts as long as the session.
  template <class T>
  T* on_device(size_t count) {
    return static_cast<T*>(allocate(count * sizeof(T), reprise::Memory::device));
  }
  /// Kernels reach this too, so a token needs no copy.
  template <class T>
  std::span<T> on_host(size_t count) {
    return {static_cast<T*>(allocate(count * sizeof(T), reprise::Memory::host)), count};
  }
  template <class T>
  T* upload(const std::vector<T>& data) {
    T* memory = on_device<T>(padded(data.size()));
    copy(memory, data.data(), data.size());
    return memory;
  }
  /// Returns when the elements have arrived.
  template <class T>
  void copy(T* to, const T* from, size_t count) const {
    queue.copy(std::span(to, count), std::span(from, count));
    queue.finish();
  }

  [[nodiscard]] const reprise::Kernel& kernel(Kernel which) const {
    return kernels_[static_cast<size_t>(which)];
  }

  reprise::Context context;
  reprise::Queue queue{context};

private:
  /// Kernels read rows as vectors of this size.
  struct alignas(32) Block {};

  void* allocate(size_t bytes, reprise::Memory memory);

  std::vector<reprise::Kernel> kernels_;
  std::vector<reprise::Array<Block>> memory_;
};

/// A launch's range and arguments as the runtime takes them. They refer to the launch.
reprise::Range range_of(const Launch& launch);
reprise::Argument encode(const Argument& argument);
std::array<reprise::Argument, Launch::max_arguments> arguments_of(const Launch& launch);

} // namespace decode
