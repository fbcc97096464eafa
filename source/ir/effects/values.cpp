#include "ir/effects/values.hpp"

#include <bit>

namespace reprise {
namespace {

constexpr Wide far = Wide{1} << 66;
constexpr size_t most_claims = 12;

int64_t wrapped(uint32_t bits, Wide number) {
  const uint32_t spare = 64 - bits;
  return bits == 1 ? static_cast<int64_t>(number & 1)
                   : static_cast<int64_t>(static_cast<uint64_t>(number) << spare) >> spare;
}

Wide as_unsigned(uint32_t bits, const Value& value) {
  return value.range.low & ((Wide{1} << bits) - 1);
}

/// A value's form, without the atoms of one that this path knows to be a constant.
Form form_of(const Value& value) {
  return value.range.is_point() ? Form{{}, value.constant()} : value.form;
}

/// How many of its lowest bits are always zero.
int low_zeros(const Value& value) {
  const Form form = form_of(value);
  auto bits = static_cast<uint64_t>(form.constant);
  for (const Term& term : form.terms)
    bits |= static_cast<uint64_t>(term.factor);
  return std::countr_zero(bits);
}

void append(std::vector<Claim>& claims, const Value& value, int outcome) {
  if (value.implies && claims.size() + (*value.implies)[outcome].size() <= most_claims)
    claims.insert(claims.end(), (*value.implies)[outcome].begin(), (*value.implies)[outcome].end());
}

} // namespace

Value Calculator::narrowed(Value value) const {
  if (const Interval range = value.range & known_.range_of(atoms_, value.form); !range.empty())
    value.range = range;
  return value;
}

Value Calculator::unknown(const Interval& range, const Origin& origin) {
  return range.is_point() ? Value::of(static_cast<int64_t>(range.low), origin)
                          : Value{Form::of(atoms_.add(range)), range, Value::no_object, origin};
}

Value Calculator::unknown(uint32_t bits, const Value& left, const Value& right) {
  Origin origin = left.origin | right.origin;
  origin.is_data = origin.is_data || left.is_pointer() || right.is_pointer();
  return unknown(Interval::of_bits(bits), origin);
}

Value Calculator::fit(uint32_t bits, const std::optional<Form>& form, const Interval& range,
                      const Origin& origin) {
  Interval known = form ? range & known_.range_of(atoms_, *form) : range;
  if (const auto rest = form ? atoms_.range_as_remainder(*form) : std::nullopt)
    known = known & *rest;
  known = known.empty() ? range : known;
  if (!Interval::of_bits(bits).holds(known))
    return known.is_point() ? Value::of(wrapped(bits, known.low), origin)
                            : unknown(Interval::of_bits(bits), origin);
  return form ? Value{*form, known, Value::no_object, origin} : unknown(known, origin);
}

Value Calculator::add(uint32_t bits, const Value& left, const Value& right, Wide factor) {
  const bool is_distance = right.is_pointer() && left.counts_as(right) && factor == -1;
  if ((right.is_pointer() && !is_distance && (left.is_pointer() || factor != 1)) ||
      ((left.is_pointer() || right.is_pointer()) && (left.origin.is_gap || right.origin.is_gap))) {
    Value gap = unknown(bits, left, right);
    gap.origin.is_gap = true;
    return gap;
  }
  Value sum = fit(bits, left.form.plus(right.form, factor), left.range + right.range * factor,
                  left.origin | right.origin);
  sum.object = is_distance ? Value::no_object : left.is_pointer() ? left.object : right.object;
  return sum;
}

Value Calculator::multiply(uint32_t bits, const Value& left, const Value& right) {
  if (left.is_pointer() || right.is_pointer())
    return unknown(bits, left, right);
  if (left.is_constant() && !right.is_constant())
    return multiply(bits, right, left);
  return fit(bits, right.is_constant() ? Form{}.plus(left.form, right.range.low) : std::nullopt,
             left.range * right.range.low | left.range * right.range.high,
             left.origin | right.origin);
}

Value Calculator::rounded_down(uint32_t bits, const Value& value, Wide divisor,
                               const Origin& origin) {
  const Interval range{floor_divide(value.range.low, divisor),
                       floor_divide(value.range.high, divisor)};
  if (range.is_point() || divisor > INT64_MAX)
    return unknown(range, origin);
  return fit(bits, atoms_.quotient(value.form, static_cast<int64_t>(divisor)), range, origin);
}

Value Calculator::divide(uint32_t bits, const Value& left, const Value& right, bool is_signed) {
  const Origin origin = left.origin | right.origin;
  if (!right.is_natural() || right.range.low == 0)
    return unknown(bits, left, right);
  if (left.is_constant() && right.is_constant())
    return Value::of(
        wrapped(bits, (is_signed ? left.range.low : as_unsigned(bits, left)) / right.range.low),
        origin);
  if (!left.is_natural())
    return unknown(bits, left, right);
  return right.is_constant() ? rounded_down(bits, left, right.range.low, origin)
                             : unknown({0, left.range.high / right.range.low}, origin);
}

Value Calculator::remainder(uint32_t bits, const Value& left, const Value& right, bool is_signed) {
  const Origin origin = left.origin | right.origin;
  if (!right.is_natural() || right.range.low == 0 || left.is_pointer())
    return unknown(bits, left, right);
  const Interval range{is_signed && !left.is_natural() ? 1 - right.range.high : 0,
                       right.range.high - 1};
  if (!right.is_constant() || !(left.is_natural() || left.is_constant()))
    return unknown(range, origin);
  Value rest = add(bits, left, divide(bits, left, right, is_signed), -right.range.low);
  rest.range = (rest.range & range).empty() ? rest.range : rest.range & range;
  return rest;
}

Value Calculator::shift_left(uint32_t bits, const Value& left, const Value& right) {
  if (!right.is_constant() || !Interval{0, bits - 1}.holds(right.range) || left.is_pointer())
    return unknown(bits, left, right);
  const Wide factor = Wide{1} << right.constant();
  return fit(bits, Form{}.plus(left.form, factor), left.range * factor, left.origin | right.origin);
}

Value Calculator::shift_right(uint32_t bits, const Value& left, const Value& right,
                              bool is_signed) {
  const Origin origin = left.origin | right.origin;
  if (!right.is_constant() || !Interval{0, bits - 1}.holds(right.range) || left.is_pointer())
    return unknown(bits, left, right);
  const int64_t count = right.constant();
  if (is_signed || left.is_natural() || count == 0)
    return rounded_down(bits, left, Wide{1} << count, origin);
  return left.is_constant() ? Value::of(wrapped(bits, as_unsigned(bits, left) >> count), origin)
                            : unknown({0, (Wide{1} << (bits - count)) - 1}, origin);
}

Value Calculator::bitwise_and(uint32_t bits, const Value& left, const Value& right) {
  const Origin origin = left.origin | right.origin;
  if (left.is_pointer() || right.is_pointer())
    return unknown(bits, left, right);
  if (left.is_constant())
    return right.is_constant() ? Value::of(left.constant() & right.constant(), origin)
                               : bitwise_and(bits, right, left);
  if (right.is_constant() && left.is_natural() && right.constant() != 0) {
    // A run of ones keeps what lies between two remainders.
    const auto mask = static_cast<uint64_t>(right.constant()) & INT64_MAX;
    const int begin = std::countr_zero(mask), end = static_cast<int>(std::bit_width(mask));
    if (mask != 0 && std::popcount(mask) == end - begin) {
      const Wide top = Wide{1} << end, step = Wide{1} << begin;
      const Value low = left.range.high < top
                            ? left
                            : remainder(bits, left, Value::of(static_cast<int64_t>(top)), false);
      return add(bits, Value::of(0), rounded_down(bits, low, step, origin), step);
    }
  }
  if (!left.is_natural() && !right.is_natural())
    return unknown(bits, left, right);
  return unknown({0, std::min(left.is_natural() ? left.range.high : far,
                              right.is_natural() ? right.range.high : far)},
                 origin);
}

Value Calculator::bitwise_or(uint32_t bits, const Value& left, const Value& right) {
  if (left.is_constant() && right.is_constant())
    return Value::of(left.constant() | right.constant(), left.origin | right.origin);
  const auto fits_below = [](const Value& low, const Value& high) {
    return low.is_natural() && !high.is_pointer() && low.range.high < Wide{1} << low_zeros(high);
  };
  return fits_below(left, right) || fits_below(right, left) ? add(bits, left, right)
                                                            : any_bits_of(bits, left, right);
}

Value Calculator::bitwise_xor(uint32_t bits, const Value& left, const Value& right) {
  const Origin origin = left.origin | right.origin;
  if (left.is_constant() && right.is_constant())
    return Value::of(left.constant() ^ right.constant(), origin);
  if (right.is_constant() && right.constant() == -1)
    return add(bits, right, left, -1);
  return any_bits_of(bits, left, right);
}

Value Calculator::any_bits_of(uint32_t bits, const Value& left, const Value& right) {
  if (!left.is_natural() || !right.is_natural())
    return unknown(bits, left, right);
  const auto most = static_cast<uint64_t>(std::max(left.range.high, right.range.high));
  return unknown({0, (Wide{1} << std::bit_width(most)) - 1}, left.origin | right.origin);
}

Value Calculator::convert(uint32_t bits, const Value& value, uint32_t from_bits, bool is_signed) {
  if (bits == from_bits)
    return value;
  if (value.is_pointer())
    return unknown(bits, value);
  if (bits > from_bits && !is_signed && !value.is_natural())
    return value.is_constant()
               ? Value::of(static_cast<int64_t>(as_unsigned(from_bits, value)), value.origin)
               : unknown({0, (Wide{1} << from_bits) - 1}, value.origin);
  return Interval::of_bits(bits).holds(value.range)
             ? value
             : fit(bits, std::nullopt, value.range, value.origin);
}

Value Calculator::truth(bool can_fail, bool can_hold, Implications implies, const Origin& origin) {
  Value value = unknown({!can_fail && can_hold, can_hold}, origin);
  if (!value.is_constant())
    value.implies = std::make_shared<const Implications>(std::move(implies));
  return value;
}

Value Calculator::less(const Value& left, const Value& right, bool is_signed) {
  if (!left.counts_as(right))
    return unknown(1, left, right);
  const Origin origin = left.origin | right.origin;
  Interval gap = left.range + right.range * -1;
  Implications implies;
  if (const std::optional<Form> form = left.form.plus(right.form, -1)) {
    gap = gap & known_.range_of(atoms_, *form);
    implies = {{{{*form, {0, far}}}, {{*form, {-far, -1}}}}};
  }
  // Read as unsigned, a negative number is above all the others.
  const bool left_may_be_high = left.range.low < 0, right_may_be_high = right.range.low < 0;
  if (is_signed || left.is_pointer() || (!left_may_be_high && !right_may_be_high) ||
      (left.range.high < 0 && right.range.high < 0))
    return truth(gap.high >= 0, gap.low < 0, std::move(implies), origin);
  if (!right_may_be_high) {
    implies[0].clear();
    implies[1].push_back({left.form, {0, far}});
    return truth(true, gap.low < 0 && left.range.high >= 0, std::move(implies), origin);
  }
  if (left_may_be_high)
    return unknown(1, left, right);
  implies[1].clear();
  implies[0].push_back({right.form, {0, far}});
  return truth(gap.high >= 0 && right.range.high >= 0, true, std::move(implies), origin);
}

Value Calculator::equal(const Value& left, const Value& right) {
  const Origin origin = left.origin | right.origin;
  if (left.is_constant() && !right.is_constant())
    return equal(right, left);
  if (!left.counts_as(right))
    return left.range == Interval{} && right.is_constant() && right.constant() == 0
               ? Value::of(0, origin)
               : unknown(1, left, right);
  Interval gap = left.range + right.range * -1;
  Implications implies;
  if (const std::optional<Form> form = left.form.plus(right.form, -1)) {
    gap = gap & known_.range_of(atoms_, *form);
    implies = {{{{*form, {}, true}}, {{*form, {}}}}};
  }
  if (left.range == Interval{0, 1} && right.is_constant() && left.range.holds(right.range)) {
    append(implies[1], left, right.constant() == 1);
    append(implies[0], left, right.constant() == 0);
  }
  return truth(gap != Interval{}, gap.holds(0), std::move(implies), origin);
}

Value Calculator::negation(const Value& truth) {
  return equal(truth, Value::of(0));
}

Value Calculator::select(uint32_t bits, const Value& condition, const Value& yes, const Value& no) {
  // A minimum or a clamp is often written as a comparison and a select.
  const auto when = [&](bool outcome, const Value& value) {
    if (bits == 1 || !condition.implies || value.range.is_point())
      return value;
    Knowledge known = known_;
    for (const Claim& claim : (*condition.implies)[outcome])
      known.learn(atoms_, claim);
    return Calculator(atoms_, known).narrowed(value);
  };
  Value result = !condition.is_constant() ? either(bits, when(true, yes), when(false, no))
                 : condition.constant()   ? yes
                                          : no;
  result.origin = result.origin | condition.origin;
  if (condition.is_constant() || result.range != Interval{0, 1})
    return result;
  Implications implies = result.implies ? *result.implies : Implications{};
  for (const int outcome : {0, 1})
    if (yes.range.holds(outcome) != no.range.holds(outcome))
      append(implies[outcome], condition, yes.range.holds(outcome));
  result.implies = std::make_shared<const Implications>(std::move(implies));
  return result;
}

Value Calculator::extreme(uint32_t bits, const Value& left, const Value& right, bool is_signed,
                          bool greater) {
  Value result =
      select(bits, less(left, right, is_signed), greater ? right : left, greater ? left : right);
  if (left.is_pointer() || right.is_pointer())
    return result;
  const Interval &one = left.range, &other = right.range;
  Interval range = result.range;
  if (is_signed || (left.is_natural() && right.is_natural()))
    range = range & (greater ? Interval{std::max(one.low, other.low), far}
                             : Interval{-far, std::min(one.high, other.high)});
  else if (!greater && (left.is_natural() || right.is_natural()))
    range = range & Interval{0, left.is_natural() ? one.high : other.high};
  // What is known may contradict itself on a path that no work-item takes.
  if (!range.empty())
    result.range = range;
  return result;
}

Value Calculator::either(uint32_t bits, const Value& left, const Value& right) {
  const auto [first, second] = std::minmax(left.object, right.object);
  if (first != second && second >= max_words)
    return unknown(bits, left, right);
  Value result{left.form, left.range | right.range,
               first == second
                   ? first
                   : static_cast<uint32_t>(Value::first_pair + first * max_words + second),
               left.origin | right.origin};
  if (left.form != right.form) {
    // The terms that both have stay, so that `i` or `i - 1` is still near `i`.
    Form common, rests[2] = {{{}, left.form.constant}, right.form};
    for (const Term& term : left.form.terms)
      if (const auto twin = std::ranges::find(rests[1].terms, term); twin != rests[1].terms.end()) {
        common.terms.push_back(term);
        rests[1].terms.erase(twin);
      } else {
        rests[0].terms.push_back(term);
      }
    const Interval rest = atoms_.range_of(rests[0]) | atoms_.range_of(rests[1]);
    const std::optional<Form> form =
        rest.count() < result.range.count()
            ? common.plus(unknown(rest & Interval::of_bits(64), {}).form)
            : std::nullopt;
    result.form =
        form && Interval::of_bits(64).holds(rest) ? *form : unknown(result.range, {}).form;
  }
  if (left.implies == right.implies && left.range == right.range) {
    result.implies = left.implies;
  } else if (result.range == Interval{0, 1}) {
    Implications implies;
    for (const int outcome : {0, 1})
      if (left.range.holds(outcome) != right.range.holds(outcome))
        append(implies[outcome], left.range.holds(outcome) ? left : right, outcome);
    result.implies = std::make_shared<const Implications>(std::move(implies));
  }
  return result;
}

} // namespace reprise
