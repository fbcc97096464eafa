// What a launch does, in terms that no kernel language is needed for.
#pragma once

#include "ir/effects/tile.hpp"

#include <array>
#include <bitset>
#include <optional>
#include <vector>

namespace reprise {

/// A launch's arguments are a row of 32-bit *words*, in which each argument starts a new one.
constexpr size_t max_words = 256;
using WordSet = std::bitset<max_words>;

/// An index space. Dimensions past the last have size 1.
struct Shape {
  using Sizes = std::array<size_t, 3>;

  uint32_t dimensions = 1;
  Sizes global{1, 1, 1};
  /// Zeros leave the choice to the driver.
  Sizes local{0, 0, 0};
  Sizes offset{0, 0, 0};

  [[nodiscard]] size_t items() const { return global[0] * global[1] * global[2]; }
  [[nodiscard]] bool has_local() const { return local[0] != 0; }
  [[nodiscard]] bool is_flat() const { return global[1] == 1 && global[2] == 1; }
  bool operator==(const Shape&) const = default;
};

/// No index of a launch that is analysed reaches this.
constexpr size_t index_limit = size_t{1} << 31;
/// What a trial puts into memory that holds indices is below this. A loop between two of them
/// may then be long enough for all the ways in which a driver unrolls it.
constexpr uint32_t small_index_limit = 128;

/// What an analysis may take for granted.
struct Situation {
  /// If it `is_open`, only the number of dimensions and whether it has a local size are certain,
  /// and that its offset is zero.
  Shape shape;
  bool is_open = false;
  /// If set, the kernel sees this flat shape, which `shape` has cut into rows.
  std::optional<Shape> flat;
  /// If set, only the work-items with ids below these run. The others would write nothing.
  std::optional<Shape::Sizes> limits;
  std::vector<uint32_t> words;
  /// The first word of each argument, and then the end.
  std::vector<uint16_t> starts{0};
  /// A *root* is the first word of a pointer into known memory, or of a size of local memory.
  WordSet roots;
  /// Words that may have any value.
  WordSet hidden;
  /// Roots from whose memory every integer is below small_index_limit.
  WordSet small;

  [[nodiscard]] const Shape::Sizes& running() const { return limits ? *limits : shape.global; }
  [[nodiscard]] const Shape& seen() const { return flat ? *flat : shape; }
  bool operator==(const Situation&) const = default;
};

/// Work-item `id` may touch the bytes `window + strides * id + period * n` from a root, for any n.
/// Its ids count from zero, whatever the launch's offset.
struct Access {
  /// The root of an address that comes from memory, or that has been lost track of.
  static constexpr uint16_t anywhere = UINT16_MAX;
  struct Part {
    std::array<int64_t, 3> strides{};
    Interval window;

    bool operator==(const Part&) const = default;
  };

  uint16_t root = anywhere;
  bool reads = false, writes = false;
  /// A load of one integer, at a multiple of its size.
  bool is_integer = false;
  /// Of one element.
  uint32_t size = 0;
  std::array<int64_t, 3> strides{};
  int64_t period = 0;
  Interval window;
  /// The work-items that may make it.
  std::array<Interval, 3> ids;
  /// Every byte that any of them may touch.
  Interval reach;
  /// For a kernel of text that works as a group: group `id` may touch `window + strides * id`.
  std::optional<Part> of_group;
  /// The same in more detail, where the rows or the groups may have gaps that other accesses fill.
  std::optional<Tile> tile;

  /// Moves all of it by so many bytes.
  void shift(Wide distance) {
    window = window + distance;
    reach = reach + distance;
    if (of_group)
      of_group->window = of_group->window + distance;
    if (tile)
      tile->window = tile->window + distance;
  }
  bool operator==(const Access&) const = default;
};

/// Whether two work-items with different ids never touch the same byte through these two, whose
/// windows count from the same place.
bool keep_to_own_bytes(Access one, Access other);

/// How far a kernel's floating-point results lie with the driver's compiler.
enum class Arithmetic : uint8_t {
  /// Single operations whose rounding the language defines.
  exact,
  /// Operations that it has one natural way to compile, such as a multiply and then an add.
  simple,
  /// Operations that it may reorder or approximate, as the code around them suggests.
  loose
};

struct Effects {
  std::vector<Access> accesses;
  /// The words that are read, and those that bear on an address, a division or a branch. A root
  /// among the latter means that what is loaded from its memory does.
  WordSet used, steering;
  /// Those of the latter on which it depends which work-items take a branch, and how a loop runs.
  WordSet branching, looping;
  /// The words whose bits it takes for a floating-point number, and the upper halves of those that
  /// it reads in pairs.
  WordSet reals, upper_halves;
  /// Roots that only plain loads and stores use, and those no other root.
  WordSet movable;
  bool sees_global_size = false;
  /// Whether it has barriers, local memory or functions of a group or sub-group.
  bool needs_group = false, uses_sub_groups = false;
  bool has_atomics = false, has_float_atomics = false;
  /// Whether memory or a floating-point argument decides an address or a branch.
  bool data_steers = false;
  /// Whether the work-items may take different branches.
  bool diverges = false;
  /// Whether each loop has a known bound, and each access to the kernel's own variables is in them.
  bool is_bounded = true;
  /// For a kernel of text: whether other data could make it fault within its bounds: at a trap, at
  /// an address that is not aligned, or at an exchange that names other work-items.
  bool may_fault = false;
  /// Whether a work-item may wait in a loop for what another writes.
  bool may_wait = false;
  /// Whether some work-items of a group may miss a barrier that others reach.
  bool splits_at_barrier = false;
  /// The same for a sub-group and an exchange, where that waits for those that have not ended.
  bool splits_at_exchange = false;
  /// Whether a known argument is a divisor, a stride or a loop's bound.
  bool gains_from_constants = false;
  /// The least number by which an address divides a work-item's first id, or zero.
  size_t row_length = 0;
  /// Whether a loop carries a floating-point number from one turn to the next, and may be
  /// reordered.
  bool accumulates = false;
  Arithmetic arithmetic = Arithmetic::exact;
  /// Which of its floating-point operations can run.
  std::vector<bool> coverage;
  /// Roughly, the instructions that one work-item runs.
  double work = 0;
  /// Roughly, the barriers in its code once a driver has unrolled its short loops.
  double barriers = 0;

  [[nodiscard]] bool goes_anywhere() const {
    return std::ranges::count(accesses, Access::anywhere, &Access::root) != 0;
  }
};

} // namespace reprise
