// Addresses in rows or in groups, of which each work-item may have several elements.
#pragma once

#include "ir/effects/interval.hpp"

#include <array>

namespace reprise {

/// A work-item may touch the bytes `window + step * n`, for any n in `steps`, plus each of its
/// digits times that digit's stride.
struct Tile {
  struct Digit {
    Wide stride = 0;
    /// The digit is below this.
    Wide count = 1;

    bool operator==(const Digit&) const = default;
  };

  /// For each axis: the local id, and the group's id.
  std::array<Digit, 6> digits;
  Interval window;
  int64_t step = 0;
  Interval steps;

  bool operator==(const Tile&) const = default;
};

/// Whether two work-items never touch the same byte through these two, whose windows count from the
/// same place. It may say no in doubt.
bool keep_to_own_bytes(Tile one, Tile other);

} // namespace reprise
