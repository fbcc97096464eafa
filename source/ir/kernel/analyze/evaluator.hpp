#pragma once

#include "ir/effects/variables.hpp"
#include "ir/kernel/analyze/analysis.hpp"

#include <utility>

namespace reprise::ir {

/// What is known at one point of one path.
struct State {
  Knowledge known;
  Variables variables;
  /// In a kernel of text, it changes wherever the work-items of a group may part, or meet again.
  uint32_t path = 0;
};

/// Works out one operation after another, and notes their effects.
class Evaluator {
public:
  explicit Evaluator(Analysis& analysis);

  /// The state at the kernel's start.
  State enter();
  /// Not for a phi or a branch.
  void run(Id id, State& state);
  /// A value, with what the path knows of it.
  Value get(Id id, const State& state);
  /// The same, for one that decides a branch or an address.
  Value steer(Id id, const State& state);
  void set(Id id, Value value);
  /// Notes what `id` is in the facts.
  void record(Id id, std::optional<int64_t> constant, const Origin& origin);
  /// Call it at the start of a block. On a GPU, what few work-items of a group do costs little.
  void note_share(const State& state);
  /// Works out what depends on all the accesses.
  void finish();

  Atoms atoms;
  /// By id, as each operation last gave it.
  std::vector<std::optional<Value>> values;
  /// While it is not zero, a loop is only being tried out, and nothing is noted.
  uint32_t rehearsals = 0;
  /// How many runs of an operation the present one stands for.
  double weight = 1;
  /// Counts the later turns of the innermost loop, while they are followed.
  std::optional<Form> later_turn;
  /// Whether memory has decided a branch in a loop.
  bool data_steers_loop = false;

private:
  enum class Use : uint8_t { read = 1, write = 2, both = 3 };

  void enter_parameter(size_t index, State& state);
  Value built_in(const Operation& operation, Calculator& calculator);
  Value compute(Id id, State& state);
  std::optional<Value> compare(const Operation& operation, const State& state);
  Value call_library(Id id, State& state);
  /// A result of which nothing is known but its origin.
  Value obscure(Id id, State& state);
  void note_collective(const Operation& operation);
  /// `words` are those of the arguments that the result of `id` comes from.
  void note_types(Id id, const WordSet& words);
  void note_gain(const Value& operand, const Value& other);

  /// `pointer` is the operand, and `address` its value or one further on. Gives what a read gets.
  Value touch(Id id, Id pointer, const Value& address, uint64_t size, Use use, State& state);
  void note_access(Id id, const Value& address, uint32_t size, Use use, const State& state);
  [[nodiscard]] std::optional<Access::Part> group_part(const Form& address, uint32_t size,
                                                       const State& state) const;
  [[nodiscard]] std::optional<Tile> tile_of(const Form& address, uint32_t size,
                                            const State& state) const;
  /// Whether a pointer is known to lead into that kind of memory.
  [[nodiscard]] bool is_in(const Value& address, uint32_t space) const;
  void note_target(Id id, uint16_t root, const std::optional<Form>& address);
  /// Whether a form can be written out. It then notes its quotients.
  bool is_spelled_out(const Form& form, bool may_vary_in_row);
  void store(Id id, State& state);
  void copy(Id id, State& state);
  /// Null unless the address is in a variable, or in a struct among the arguments.
  [[nodiscard]] const Operation* variable_at(const Value& address) const;
  [[nodiscard]] bool is_private(const Value& address) const;

  const Body& body_;
  const Situation& situation_;
  Effects& effects_;
  std::vector<Fact>& facts_;
  std::map<Atom, Atoms::Division>& quotients_;
  /// For a launch that is open: its sizes and group ids, by variable and dimension.
  std::map<std::pair<uint32_t, uint32_t>, Value> open_built_ins_;
  /// By id: whether an access has been noted.
  std::vector<bool> has_accessed_;
  WordSet unmovable_, local_roots_;
  bool synchronizes_ = false;
  /// The part of a group that may be in the present block.
  double share_ = 1;
};

} // namespace reprise::ir
