// A set of a kernel's arguments that fits a register.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace reprise {

/// One bit for each argument. The last stands for all the later ones too.
using ArgumentMask = uint32_t;
constexpr ArgumentMask every_argument = UINT32_MAX;
constexpr uint32_t last_argument_bit = 31;

constexpr ArgumentMask argument_bit(uint32_t index) {
  return 1U << std::min(index, last_argument_bit);
}

/// Calls `visit` with each index below `count` that is in `mask`, in rising order.
template <class Visit>
[[gnu::always_inline]] inline void for_each_argument(ArgumentMask mask, uint32_t count,
                                                     Visit visit) {
  // A signed shift repeats the last bit.
  auto rest = static_cast<int32_t>(mask);
  for (uint32_t index = 0; rest != 0; ++index, rest >>= 1) {
    const int skipped = std::countr_zero(static_cast<ArgumentMask>(rest));
    rest >>= skipped;
    index += skipped;
    if (index >= count)
      return;
    visit(index);
  }
}

} // namespace reprise
