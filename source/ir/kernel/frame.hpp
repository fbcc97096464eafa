// What lies around the stages of a joined kernel of text: its ids, and a chain's loops.
#pragma once

#include "ir/kernel/recipe.hpp"

#include <functional>
#include <span>

namespace reprise::ir {

/// A language derives from it, and says how each part is spelled.
class Frame {
public:
  /// An unsigned number of 32 bits: a constant, or else the name of what holds it.
  struct Number {
    size_t value = 0;
    std::string name;

    [[nodiscard]] bool is(size_t constant) const { return name.empty() && value == constant; }
    [[nodiscard]] std::string text() const { return name.empty() ? std::to_string(value) : name; }
  };
  using Numbers = std::array<Number, 3>;
  /// What a kernel can ask about its launch, in each axis.
  enum class Query : uint8_t { thread, block, threads, blocks };

  /// A work-item's place in a phase.
  struct Place {
    const Phase& phase;
    Numbers ids;
    /// Row by row. It is not set in a phase that is open.
    Number linear;
    /// In a chain: the phase's global size.
    Numbers sizes;
    /// Where a chain takes the phase by groups: the answers about those, and which of its slots the
    /// work-item is in.
    Numbers threads, blocks;
    Number slot;
  };

  /// What a stage sees of its own launch.
  Number answer(Query query, uint32_t axis, const Stage& stage, const Place& place);
  /// A stage's own id.
  static const Number& id_of(uint32_t axis, const Stage& stage, const Place& place);
  /// `sign` is one of + * / %. Constants are folded.
  Number compute(const Number& left, char sign, const Number& right);
  /// A word of a stage's arguments that is no pointer.
  Number word_of(const Source& source);
  [[nodiscard]] const Recipe& recipe() const { return recipe_; }

  /// Data word `index + turn`.
  virtual std::string write_datum(uint32_t index, const Number& turn) = 0;
  /// For the work-items that stand for one group of the phase.
  virtual void write_group_barrier(const Place& place) = 0;

protected:
  using Bounds = std::vector<std::pair<Number, Number>>;
  using Part = std::function<void()>;

  explicit Frame(const Recipe& recipe) : recipe_(recipe) {}
  ~Frame() = default;

  void write_rounds();
  /// Shares `count` things out among `takers`, of which this is number `first`.
  void share(const Number& first, size_t takers, const Number& count,
             const std::function<void(const Number&, bool is_only)>& body);
  /// Writes one work-item's run of a phase. Neighbours with the same guard share it.
  virtual void write_stages(const Place& place);

  /// Of the joined kernel's own launch.
  virtual std::string write_query(Query query, uint32_t axis) = 0;
  virtual std::string write_operation(const Number& left, char sign, const Number& right) = 0;
  /// Runs `body` if each first number is below its second.
  virtual void write_guard(const Bounds& bounds, const Part& body) = 0;
  virtual void write_loop(const Number& first, const Number& end, size_t step,
                          const std::function<void(const Number&)>& body) = 0;
  virtual void write_chain_barrier() = 0;
  /// Follows a chain's barrier, and ends each group but the last of the launch to get there. That
  /// one then sees what the others have written.
  virtual void write_count_off(size_t /*groups*/) { refuse("this language has no epilogues"); }
  virtual void write_stage(const Stage& stage, const Place& place) = 0;
  /// After neighbours that have shared a guard.
  virtual void note_guard_ended() {}

private:
  Number own(Query query, uint32_t axis) { return {0, write_query(query, axis)}; }
  Number flatten(const Numbers& ids, const Numbers& sizes);
  Numbers unflatten(Number linear, const Numbers& sizes);
  Numbers sizes_of(const Phase& phase);
  void write_fused(const Phase& phase);
  void write_items(const Phase& phase);
  void write_groups(const Phase& phase);

  const Recipe& recipe_;
  /// That of the present round.
  Number turn_;
};

} // namespace reprise::ir
