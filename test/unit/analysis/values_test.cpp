// Whatever the analysis claims of an integer must be true of every value that it really has.
#include "ir/effects/values.hpp"

#include <gtest/gtest.h>

#include <bitset>
#include <random>
#include <span>

namespace reprise {
namespace {

struct Operator {
  const char* name;
  Value (*claimed)(Calculator&, uint32_t bits, const Value&, const Value&);
  /// On eight bits. Where the result is not defined, it is `anything`.
  int (*real)(int8_t, int8_t);
  bool compares = false;
};

constexpr int anything = -77;

#define OPERATOR(call, result, ...)                                                                \
  Operator {                                                                                       \
#call,                                                                                         \
        [](Calculator& on, [[maybe_unused]] uint32_t bits, const Value& l, const Value& r) {       \
          return call;                                                                             \
        },                                                                                         \
        [](int8_t l, int8_t r) -> int {                                                            \
          [[maybe_unused]] const uint8_t ul = l, ur = r;                                           \
          return result;                                                                           \
        },                                                                                         \
        __VA_ARGS__   \
  }

const Operator operators[] = {
    OPERATOR(on.add(bits, l, r), l + r),
    OPERATOR(on.add(bits, l, r, -1), l - r),
    OPERATOR(on.multiply(bits, l, r), (l * r)),
    OPERATOR(on.divide(bits, l, r, true), r ? l / r : anything),
    OPERATOR(on.divide(bits, l, r, false), r ? ul / ur : anything),
    OPERATOR(on.remainder(bits, l, r, true), r ? l % r : anything),
    OPERATOR(on.remainder(bits, l, r, false), r ? ul % ur : anything),
    OPERATOR(on.shift_left(bits, l, r), ur < 8 ? ul << ur : anything),
    OPERATOR(on.shift_right(bits, l, r, true), ur < 8 ? l >> ur : anything),
    OPERATOR(on.shift_right(bits, l, r, false), ur < 8 ? ul >> ur : anything),
    OPERATOR(on.bitwise_and(bits, l, r), (l & r)),
    OPERATOR(on.bitwise_or(bits, l, r), l | r),
    OPERATOR(on.bitwise_xor(bits, l, r), l ^ r),
    OPERATOR(on.extreme(bits, l, r, true, true), std::max(l, r)),
    OPERATOR(on.extreme(bits, l, r, true, false), std::min(l, r)),
    OPERATOR(on.extreme(bits, l, r, false, true), std::max(ul, ur)),
    OPERATOR(on.extreme(bits, l, r, false, false), std::min(ul, ur)),
    OPERATOR(on.less(l, r, true), l < r, true),
    OPERATOR(on.less(l, r, false), ul < ur, true),
    OPERATOR(on.equal(l, r), l == r, true)};

/// Random operations on two ids, both as the analysis does them and for some real pairs of ids.
class Program {
public:
  explicit Program(uint32_t seed) : random_(seed) {
    for (Atom axis = 0; axis < 2; ++axis) {
      const int low = pick({0, 0, 0, 1, -3, -20, 100, -128}),
                high = std::min(low + pick({1, 3, 7, 7, 20, 60, 255}), 127);
      Term& id = terms_.emplace_back(Term{{Form::of(atoms_.add({low, high})), {low, high}}});
      for (size_t sample = 0; sample < samples; ++sample)
        id.real[sample] = sample < 4 ? (sample >> axis & 1 ? high : low)
                                     : low + static_cast<int>(random_() % (high - low + 1));
      solved_[axis] = id.real;
    }
    live_.set();
  }

  /// Gives whether all that the analysis says of the next operation is true.
  bool step() {
    const Operator& own = operators[random_() % std::size(operators)];
    const Term left = operand(), right = operand();
    Term result{own.claimed(calculator_, 8, left.value, right.value)};
    for (size_t sample = 0; sample < samples; ++sample)
      result.real[sample] = static_cast<int8_t>(own.real(static_cast<int8_t>(left.real[sample]),
                                                         static_cast<int8_t>(right.real[sample])));
    log += std::string(own.name) + '\n';
    return add(result) && (!own.compares || use(result));
  }

  std::string log;

private:
  static constexpr size_t samples = 32;
  using Real = std::array<Wide, samples>;
  struct Term {
    Value value;
    Real real{};
  };

  int pick(std::initializer_list<int> choices) {
    return std::data(choices)[random_() % choices.size()];
  }

  Term operand() {
    const int number = pick({0, 1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 100, -1, -2, -128});
    Term term{Value::of(number)};
    term.real.fill(number);
    if (random_() % 3 != 0)
      term = random_() % 2 ? terms_.back() : terms_[random_() % terms_.size()];
    term.value = calculator_.narrowed(term.value);
    return term;
  }

  /// Selects by a truth value, or goes on with the work-items that take one way of a branch.
  bool use(const Term& truth) {
    if (random_() % 2) {
      const Term yes = operand(), no = operand();
      Term result{calculator_.select(8, truth.value, yes.value, no.value)};
      for (size_t sample = 0; sample < samples; ++sample)
        result.real[sample] = (truth.real[sample] ? yes : no).real[sample];
      log += "select\n";
      return add(result);
    }
    size_t leader = random_() % samples;
    while (!live_[leader])
      leader = (leader + 1) % samples;
    for (size_t sample = 0; sample < samples; ++sample)
      live_[sample] = live_[sample] && truth.real[sample] == truth.real[leader];
    log += "branch\n";
    const auto learn = [this](const Claim& claim) { return known_.learn(atoms_, claim); };
    return (!truth.value.implies ||
            std::ranges::all_of((*truth.value.implies)[truth.real[leader] != 0], learn)) &&
           std::ranges::all_of(terms_, [this](const Term& each) { return is_true(each); });
  }

  /// Nothing if the form has an atom whose values are not known yet.
  std::optional<Wide> value_of(const Form& form, size_t sample) {
    Wide sum = form.constant;
    for (const auto [atom, factor] : form.terms) {
      std::optional<Wide> own;
      if (const auto found = atoms_.divisions().find(atom); found != atoms_.divisions().end()) {
        if ((own = value_of(found->second.first, sample)))
          own = floor_divide(*own, found->second.second);
      } else if (solved_.contains(atom)) {
        own = solved_[atom][sample];
      }
      if (!own)
        return std::nullopt;
      sum += *own * factor;
    }
    return sum;
  }

  /// A new atom gets the values that make the form right.
  bool add(const Term& term) {
    if (Form rest = term.value.form; !rest.terms.empty() && !value_of(rest, 0)) {
      const auto [atom, factor] = rest.terms.back();
      rest.terms.pop_back();
      if (factor == 1 && value_of(rest, 0))
        for (size_t sample = 0; sample < samples; ++sample)
          solved_[atom][sample] = term.real[sample] - value_of(rest, sample).value_or(0);
    }
    return is_true(terms_.emplace_back(term));
  }

  bool is_true(const Term& term) {
    const Value value = calculator_.narrowed(term.value);
    for (size_t sample = 0; sample < samples; ++sample) {
      const Wide real = term.real[sample];
      const auto holds = [&](const Claim& claim) {
        const std::optional<Wide> own = value_of(claim.form, sample);
        return !own || claim.range.holds(*own) != claim.is_denied;
      };
      if (live_[sample] &&
          (!value.range.holds(real) || !known_.range_of(atoms_, value.form).holds(real) ||
           value_of(value.form, sample).value_or(real) != real ||
           (value.implies && !std::ranges::all_of((*value.implies)[real != 0], holds))))
        return false;
    }
    return true;
  }

  std::mt19937 random_;
  Atoms atoms_;
  Knowledge known_;
  Calculator calculator_{atoms_, known_};
  std::vector<Term> terms_;
  std::map<Atom, Real> solved_;
  std::bitset<samples> live_;
};

TEST(Values, HoldWhatRandomOperationsReallyGive) {
  for (uint32_t seed = 0; seed < 4000; ++seed) {
    Program program(seed);
    for (int step = 0; step < 6; ++step)
      ASSERT_TRUE(program.step()) << "seed " << seed << ":\n" << program.log;
  }
}

class Claims : public testing::Test {
protected:
  static bool is_unknown(const Value& value, uint32_t bits = 64) {
    return !value.is_pointer() && value.range == Interval::of_bits(bits);
  }
  Value between(Wide low, Wide high) { return on.unknown({low, high}, {}); }
  static Value into(uint32_t object, Value offset = Value::of(0)) {
    offset.object = object;
    return offset;
  }

  Atoms atoms;
  Knowledge known;
  Calculator on{atoms, known};
};

TEST_F(Claims, SayNothingOfAPointersBits) {
  for (const Operator& own : std::span(operators).subspan(2, 11))
    for (const Value& pointer : {into(0), into(0, between(0, 7))})
      for (const Value& number : {Value::of(2), between(1, 2)}) {

        EXPECT_TRUE(is_unknown(own.claimed(on, 64, pointer, number))) << own.name;
        EXPECT_TRUE(is_unknown(own.claimed(on, 64, number, pointer))) << own.name;
        EXPECT_TRUE(own.claimed(on, 64, pointer, number).origin.is_data) << own.name;
      }
  EXPECT_TRUE(is_unknown(on.convert(32, into(0), 64, false), 32));
  EXPECT_TRUE(is_unknown(on.either(64, into(0), Value::of(0))));
  EXPECT_TRUE(is_unknown(on.extreme(64, into(0), Value::of(5), true, false)));
}

TEST_F(Claims, RelateOnlyPointersIntoOneObject) {
  const Value either = on.either(64, into(0), into(2));
  EXPECT_EQ(on.add(64, into(0, Value::of(8)), into(0), -1).range, (Interval{8, 8}));
  for (const auto& [one, other] : {std::pair(into(0), into(2)), {either, either}}) {
    EXPECT_TRUE(is_unknown(on.add(64, one, other, -1)));
    EXPECT_TRUE(is_unknown(on.less(one, other, false), 1));
    EXPECT_TRUE(is_unknown(on.equal(one, other), 1));
  }
  EXPECT_TRUE(is_unknown(on.add(64, into(0), into(0))));
  EXPECT_TRUE(is_unknown(on.add(64, Value::of(0), into(0), 2)));
  EXPECT_TRUE(is_unknown(on.add(64, into(0), on.add(64, into(2), into(0), -1))));
}

TEST_F(Claims, TakeOnlyAnArgumentItselfToBeNoNullPointer) {
  EXPECT_EQ(on.equal(into(0), Value::of(0)).range, Interval{});
  EXPECT_TRUE(is_unknown(on.equal(into(0, between(-8, 0)), Value::of(0)), 1));
}

TEST_F(Claims, KeepTheWordsThatASelectDependsOn) {
  EXPECT_TRUE(on.select(8, Value::of(1, {WordSet(4)}), Value::of(1), Value::of(2)).origin.words[2]);
}

TEST_F(Claims, FollowAConversionThatChangesAValue) {
  EXPECT_TRUE(on.convert(16, between(-2, 2), 8, false).range.holds(255));
  EXPECT_TRUE(on.convert(8, between(100, 200), 16, true).range.holds(-56));
}

TEST_F(Claims, LearnNothingFromADenialOfWhatCannotBe) {
  const Atom atom = atoms.add({1, 9});
  known.learn(atoms, {{{{atom, 2}}}, {1, 1}, true});
  EXPECT_EQ(known.range_of(atoms, Form::of(atom)), (Interval{1, 9}));
}

TEST_F(Claims, HaveSomeValueEvenIfTheyContradictEachOther) {
  const Form form = between(0, 9).form;
  const Value low{form, {0, 3}}, high{{form.terms, -1}, {5, 8}};
  EXPECT_FALSE(on.extreme(8, low, high, true, true).range.empty());
}

TEST_F(Claims, KeepWhatBothPathsKnow) {
  const Form one = between(0, 100).form, other = between(0, 100).form;
  Knowledge second;
  known.learn(atoms, {one, {0, 9}});
  known.learn(atoms, {other, {0, 9}});
  second.learn(atoms, {one, {20, 29}});
  known.merge(second);
  EXPECT_EQ(known.range_of(atoms, one), (Interval{0, 29}));
  EXPECT_EQ(known.range_of(atoms, other), (Interval{0, 100}));
}

TEST_F(Claims, HaveNoFormThatOverflows) {
  const Form large{{}, INT64_MAX};
  EXPECT_FALSE(large.plus(large));
  EXPECT_FALSE(Form{}.plus(Form::of(0), Wide{1} << 64));
  EXPECT_FALSE((Form{{{0, 1}, {1, 1}, {2, 1}, {3, 1}, {4, 1}, {5, 1}}}.plus(Form::of(6))));
  const Value any = between(INT64_MIN, INT64_MAX), count = Value::of(40);
  on.shift_right(64, on.shift_right(64, any, count, true), count, true);
  on.shift_right(64, any, Value::of(63), true);
  for (const auto& [atom, division] : atoms.divisions())
    EXPECT_GT(division.second, 0);
}

} // namespace
} // namespace reprise
