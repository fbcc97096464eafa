#pragma once

#include "graph/execute/player.hpp"
#include "runtime/repeats/keeper.hpp"

#include <list>

namespace reprise {

/// The players of a context's released command buffers, for new buffers of their shapes. A *shape*
/// is what recordings have in common if updates can turn one into another: their kinds of command,
/// kernels and edges. Each has one Findings, which stands for it here. Thread-safe.
///
/// While the old buffer is in use or its work runs, a new one gets only the joined kernels, and not
/// those that use buffers or temporaries. A difference between the two counts as an update, which
/// the new one forgets once it has been in use for a while.
class Shelf : public Keeper {
public:
  static constexpr size_t max_players = 256, max_commands = 65536;

  /// Null unless the context keeps plans.
  static Shelf* of(Context& context) { return static_cast<Shelf*>(context.keeper().get()); }

  /// Null for a recording that has events, alternatives, or work on the host.
  std::shared_ptr<Findings> shape_of(const Recording& recording);
  /// One whose work is done, or null. It prefers one that has the recording's pointers.
  Ref<Player> take(const Findings& shape, const Recording& recording);
  /// `end` is that of the player's work, or null. The oldest make room.
  void put(std::shared_ptr<Findings> shape, const Ref<Player>& player, Ref<Event> end);

  bool make_room() noexcept override;
  void drop_released() noexcept override;

private:
  struct Spare {
    Spare(std::shared_ptr<Findings> shape, Ref<Player> player, Ref<Event> end);
    Spare(const Spare&) = delete;
    ~Spare();

    [[nodiscard]] bool is_usable() const;

    std::shared_ptr<Findings> shape;
    Ref<Player> player;
    Ref<Event> end;
    size_t size, pointers;
  };

  /// Moves them to `dropped`, which goes after the mutex is released.
  template <class Predicate>
  void drop_if(std::list<Spare>& dropped, Predicate is_unwanted);

  std::mutex mutex_;
  /// The oldest first.
  std::list<Spare> spares_;
  size_t commands_ = 0;
  std::map<Digest, std::weak_ptr<Findings>> shapes_;
  size_t live_shapes_ = 0;
};

} // namespace reprise
