#include "workload.hpp"

#include <fmt/core.h>

#include <numeric>
#include <stdexcept>

namespace reprise::bench {

std::vector<Launch> chain(uint32_t length, uint32_t slice) {
  std::vector<Launch> launches;
  launches.reserve(length);
  for (uint32_t i = 0; i < length; ++i)
    launches.push_back({Kernel::advance, (i + 1) % 2 * slice, i % 2 * slice, i});
  return launches;
}

std::vector<Launch> fan(uint32_t stages) {
  constexpr uint32_t scratch = 2 * slice_size;
  std::vector<Launch> launches;
  for (uint32_t stage = 0; stage < stages; ++stage) {
    const auto first = static_cast<uint32_t>(launches.size());
    for (uint32_t branch = 0; branch < branches; ++branch) {
      Launch launch{Kernel::advance, scratch + branch * slice_size, 0, first + branch};
      if (stage > 0) {
        launch.first_dependency = first - 1;
        launch.dependency_count = 1;
      }
      launches.push_back(launch);
    }
    launches.push_back({Kernel::join, 0, scratch, stage, first, branches});
  }
  return launches;
}

std::vector<Launch> wide_fan(uint32_t length) {
  std::vector<Launch> launches{{Kernel::advance, slice_size, 0, 0}};
  for (uint32_t i = 1; i + 1 < length; ++i)
    launches.push_back({Kernel::advance, (i + 1) * slice_size, slice_size, i, 0, 1});
  launches.push_back({Kernel::join, 0, slice_size, length, 1, length - 2});
  return launches;
}

std::vector<Launch> layers(uint32_t length) {
  constexpr uint32_t bank = branches * slice_size;
  std::vector<Launch> launches;
  for (uint32_t i = 0; i < length; ++i) {
    const uint32_t layer = i / branches;
    launches.push_back({Kernel::join, (layer + 1) % 2 * bank + i % branches * slice_size,
                        layer % 2 * bank, i, layer > 0 ? (layer - 1) * branches : 0,
                        layer > 0 ? branches : 0});
  }
  return launches;
}

HostModel::HostModel(size_t size, uint32_t slice) : memory_(size), slice_(slice) {
  std::iota(memory_.begin(), memory_.end(), 1u);
}

// An odd number of odd weights keeps each stage invertible modulo 2^32, so no early error fades.
static_assert(branches % 2 == 1);

void HostModel::run(std::span<const Launch> launches, uint32_t shift) {
  const uint32_t n = slice_;
  for (const Launch& launch : launches) {
    uint32_t* out = &memory_[launch.out];
    const uint32_t* in = &memory_[launch.in];
    for (uint32_t i = 0; i < n; ++i) {
      out[i] = launch.k + shift;
      if (launch.kernel == Kernel::advance)
        out[i] += in[(i + n / 2 + 1) & (n - 1)] * 3u;
      else
        for (uint32_t branch = 0; branch < branches; ++branch)
          out[i] += in[branch * n + i] * (2u * branch + 1u);
    }
  }
}

void HostModel::expect(std::span<const uint32_t> actual) const {
  for (size_t i = 0; i < memory_.size(); ++i)
    if (actual[i] != memory_[i])
      throw std::runtime_error(
          fmt::format("wrong result: element {} is {}, not {}", i, actual[i], memory_[i]));
}

} // namespace reprise::bench
