#pragma once

#include "../compiler/joins.hpp"
#include "cuda_test.hpp"

namespace conformance {

/// What nvcc has made of kernels.cu.
Program build_fat_binary(const Site& site);

/// Launches have blocks of 64 unless they say otherwise.
inline Range blocks(size_t items, size_t size = 64) {
  return {{items}, {size}};
}

class PtxJoinTest : public JoinTest {
protected:
  /// Optimizes the buffer. Gives how many modules of PTX that has built, and keeps the last.
  size_t write_modules();
  /// As expect_optimized, and keeps the PTX that is built meanwhile.
  void expect_written(const std::string& expected, Where where = Where::current());
  /// How often that has these characters.
  [[nodiscard]] size_t written(std::string_view part) const;
  [[nodiscard]] bool has_clusters() const;

  std::string code;
};

} // namespace conformance
