#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace reprise::bench {

inline constexpr uint32_t slice_size = 256;
inline constexpr size_t global_size = slice_size;
inline constexpr size_t local_size = 64;
inline constexpr uint32_t branches = BRANCHES;

/// What chain() and fan() need: two slices to pass data between, and one per branch.
inline constexpr size_t memory_size = size_t{2 + branches} * slice_size;

enum class Kernel { advance, join };

/// One kernel launch, described apart from any runtime.
struct Launch {
  Kernel kernel;
  uint32_t out, in; ///< Element offsets into the allocation.
  uint32_t k;
  uint32_t first_dependency = 0, dependency_count = 0; ///< A run of earlier launches.
};

/// Launches that each read the result of the one before. They rely on in-order execution.
std::vector<Launch> chain(uint32_t length, uint32_t slice = slice_size);

/// Stages of `branches` independent launches and one that joins them, with explicit dependencies.
std::vector<Launch> fan(uint32_t stages);

/// One launch, `length` - 2 that depend on it alone, and one that depends on all of those.
std::vector<Launch> wide_fan(uint32_t length);

/// Layers of `branches` launches, each of which depends on the whole layer before.
std::vector<Launch> layers(uint32_t length);

/// What the device's memory must hold.
class HostModel {
public:
  explicit HostModel(size_t size = memory_size, uint32_t slice = slice_size);
  std::span<const uint32_t> memory() const { return memory_; }

  /// Runs `launches` with `shift` added to each constant.
  void run(std::span<const Launch> launches, uint32_t shift = 0);

  /// Throws, naming the first difference.
  void expect(std::span<const uint32_t> actual) const;

private:
  std::vector<uint32_t> memory_;
  uint32_t slice_;
};

} // namespace reprise::bench
