// Each kernel of the decode example against a reference in double precision. Outputs and padding
// start as NaN, so a missed element, or a read of padding, shows.
#include "runner.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

namespace decode {
namespace {

using Floats = std::vector<float>;
using Halves = std::vector<uint16_t>;

Session* session;

void run(std::initializer_list<Launch> launches) {
  const auto runner = make_eager_runner(*session);
  for (const Launch& launch : launches)
    runner->add(launch);
  runner->start();
  runner->wait();
}

template <class T>
std::vector<T> download(const T* memory, size_t count) {
  std::vector<T> data(count);
  session->copy(data.data(), memory, count);
  return data;
}

float* unwritten(size_t count) {
  return session->upload(Floats(count, NAN));
}

Floats random_rows(size_t rows, size_t size) {
  static std::mt19937 engine;
  Floats values(rows * padded(size), NAN);
  for (size_t row = 0; row < rows; ++row)
    for (size_t i = 0; i < size; ++i)
      values[row * padded(size) + i] = std::uniform_real_distribution<float>(-2, 2)(engine);
  return values;
}

Halves random_bf16(size_t count) {
  Halves bits;
  for (const float value : random_rows(1, count))
    bits.push_back(std::bit_cast<uint32_t>(value) >> 16);
  bits.resize(count);
  return bits;
}

double bf16_value(uint16_t bits) {
  return std::bit_cast<float>(uint32_t{bits} << 16);
}

double fp16_value(uint16_t bits) {
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  const double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                      : exponent     ? std::ldexp(fraction + 1024, exponent - 25)
                                     : std::ldexp(fraction, -24);
  return bits >> 15 ? -size : size;
}

double round_to(double value, int bits, int least_exponent, Rounding rounding) {
  const double unit = std::ldexp(1, std::max(std::ilogb(value), least_exponent) - bits + 1);
  return (rounding == Rounding::nearest ? std::nearbyint(value / unit) : std::trunc(value / unit)) *
         unit;
}

double round_to_bf16(double value) {
  return round_to(value, 8, -126, Rounding::nearest);
}

double round_to_fp16(double value, Rounding rounding) {
  const double rounded = round_to(value, 11, -14, rounding);
  const double beyond = rounding == Rounding::nearest ? INFINITY : 65504;
  return std::abs(rounded) > 65504 ? std::copysign(beyond, value) : rounded;
}

struct Shape {
  uint32_t rows, columns, depth;
};

/// The bits of `extras` choose the bias, the gate, and the residual, which is the output itself.
void check_matmul(const Tile& tile, Shape shape, unsigned extras) {
  const auto [rows, columns, depth] = shape;
  SCOPED_TRACE(testing::Message() << "tile " << tile.width << ", " << rows << "x" << columns << "x"
                                  << depth << ", extras " << extras);
  const Halves weights = random_bf16(size_t{columns} * depth);
  const Floats in = random_rows(rows, depth), bias = random_rows(1, columns);
  const Floats gate = random_rows(rows, columns), residual = random_rows(rows, columns);
  float* out = extras & 4 ? session->upload(residual) : unwritten(residual.size());
  const Matrix matrix{session->upload(to_tile_order(weights, columns, depth)), columns, depth,
                      extras & 1 ? session->upload(bias) : nullptr};
  run({matmul(tile, out, session->upload(in), matrix,
              {extras & 2 ? session->upload(gate) : nullptr, extras & 4 ? out : nullptr}, rows)});

  const Floats actual = download(out, residual.size());
  for (size_t at = 0; at < actual.size(); ++at) {
    const size_t row = at / padded(columns), column = at % padded(columns);
    if (column >= columns) {
      ASSERT_TRUE(std::isnan(actual[at])) << "it wrote past the row's end";
      continue;
    }
    double sum = extras & 1 ? bias[column] : 0;
    for (size_t k = 0; k < depth; ++k)
      sum += in[row * padded(depth) + k] * bf16_value(weights[column * depth + k]);
    sum *= extras & 2 ? gate[at] / (1 + std::exp(-double{gate[at]})) : 1;
    ASSERT_NEAR(actual[at], sum + (extras & 4 ? residual[at] : 0), 2e-4) << "element " << at;
  }
}

TEST(Matmul, MatchesAtSizesThatNoTileDivides) {
  for (const Tile& tile : tiles)
    for (const Shape shape : {Shape{1, 1, 1}, {3, 67, 29}, {1, 5, 2051}, {2, 64, 512}})
      check_matmul(tile, shape, 0);
}

TEST(Matmul, TakesEverySetOfExtraTensors) {
  for (const Tile& tile : tiles)
    for (unsigned extras = 1; extras < 8; ++extras)
      check_matmul(tile, {2, 19, 13}, extras);
}

TEST(Embed, CopiesTheColumnOfATokenOutOfTileOrder) {
  constexpr uint32_t columns = 7, depth = 523;
  const Halves weights = random_bf16(size_t{columns} * depth);
  const Matrix table{session->upload(to_tile_order(weights, columns, depth)), columns, depth};
  const std::vector<uint32_t> tokens{6, 0, 3};
  for (uint32_t position = 0; position < tokens.size(); ++position) {
    float* out = unwritten(depth);
    run({embed(out, table, session->upload(tokens), position)});
    const Floats actual = download(out, depth);
    for (size_t i = 0; i < depth; ++i)
      ASSERT_EQ(actual[i], bf16_value(weights[size_t{tokens[position]} * depth + i]));
  }
}

void check_norm(uint32_t size, bool adds, NormRounding rounding) {
  SCOPED_TRACE(testing::Message() << "size " << size << (adds ? ", with an addend" : ""));
  constexpr uint32_t rows = 2;
  constexpr float epsilon = 0.125F;
  const Floats before = random_rows(rows, size), addend = random_rows(rows, size);
  Floats weights(size);
  std::ranges::transform(random_bf16(size), weights.begin(), bf16_value);
  float *stream = session->upload(before), *out = unwritten(before.size());
  run({rms_norm(out, stream, adds ? session->upload(addend) : nullptr,
                {session->upload(weights), size, epsilon, rounding}, rows)});

  const Floats sums = download(stream, before.size()), actual = download(out, before.size());
  for (size_t row = 0; row < before.size(); row += padded(size)) {
    double squares = 0;
    for (size_t at = row; at < row + size; ++at) {
      ASSERT_EQ(sums[at], before[at] + (adds ? addend[at] : 0));
      squares += double{sums[at]} * sums[at];
    }
    for (size_t i = 0; i < size; ++i) {
      const double normal = sums[row + i] / std::sqrt(squares / size + epsilon);
      // The device's scale has an error of its own, which may move a value across a boundary.
      const auto as_t5 = [&](double error) {
        return round_to_bf16(round_to_bf16(normal * (1 + error)) * weights[i]);
      };
      if (rounding == NormRounding::t5)
        ASSERT_TRUE(actual[row + i] == as_t5(2e-6) || actual[row + i] == as_t5(-2e-6))
            << "element " << i << " is " << actual[row + i] << ", and not " << as_t5(0);
      else
        ASSERT_NEAR(actual[row + i], normal * weights[i], 1e-5) << "element " << i;
    }
  }
}

TEST(RmsNorm, MatchesInEachOrderOfRounding) {
  for (const NormRounding rounding : {NormRounding::none, NormRounding::t5})
    for (const uint32_t size : {1, 13, 576, 1031})
      for (const bool adds : {false, true})
        check_norm(size, adds, rounding);
}

/// What was never stored is NaN.
Attention make_attention(uint32_t heads, uint32_t cache_heads, uint32_t head_size,
                         uint32_t capacity, Rounding rounding) {
  const Halves empty(size_t{cache_heads} * capacity * head_size, 0xFFFF);
  return {session->upload(empty),
          session->upload(empty),
          heads,
          cache_heads,
          head_size,
          capacity,
          rounding};
}

TEST(CacheToken, RotatesQueriesAndKeysAndRoundsInEachMode) {
  constexpr size_t heads = 4, cache_heads = 2, size = 24, pairs = size / 2;
  constexpr size_t capacity = 3, position = 1;
  const Floats rotations = random_rows(capacity, size);
  const Floats qkv = random_rows(heads + 2 * cache_heads, size);
  const auto rotated = [&](size_t head, size_t i) {
    const double cosine = rotations[position * size + i % pairs];
    const double sine = rotations[position * size + pairs + i % pairs];
    return qkv[head * size + i] * cosine +
           qkv[head * size + (i + pairs) % size] * (i < pairs ? -sine : sine);
  };
  for (const Rounding rounding : {Rounding::nearest, Rounding::toward_zero}) {
    const Attention attention = make_attention(heads, cache_heads, size, capacity, rounding);
    float* memory = session->upload(qkv);
    run({cache_token(memory, attention, session->upload(rotations), position)});

    const Floats queries = download(memory, heads * size);
    for (size_t at = 0; at < queries.size(); ++at)
      ASSERT_NEAR(queries[at], rotated(at / size, at % size), 1e-6);
    const Halves keys = download(attention.keys, cache_heads * capacity * size);
    const Halves values = download(attention.values, keys.size());
    for (size_t at = 0; at < keys.size(); ++at) {
      const size_t head = heads + at / size / capacity, i = at % size;
      if (at / size % capacity != position) {
        ASSERT_EQ(keys[at] & values[at], 0xFFFF) << "it wrote another position";
        continue;
      }
      ASSERT_GE(fp16_value(keys[at]), round_to_fp16(rotated(head, i) - 1e-6, rounding));
      ASSERT_LE(fp16_value(keys[at]), round_to_fp16(rotated(head, i) + 1e-6, rounding));
      ASSERT_EQ(fp16_value(values[at]),
                round_to_fp16(qkv[(head + cache_heads) * size + i], rounding));
    }
  }
}

TEST(CacheToken, RoundsTiesSubnormalsAndOverflowsInEachMode) {
  Floats hard{0x1.002p0F, 0x1.006p0F, 0x1.ffep0F, 65519, 65520, 1e9F, 0x1.8p-24F, 0x1.1p-25F};
  for (size_t i = 0; i < 8; ++i)
    hard.push_back(-hard[i]);
  Floats qkv(2 * hard.size());
  qkv.insert(qkv.end(), hard.begin(), hard.end());
  for (const Rounding rounding : {Rounding::nearest, Rounding::toward_zero}) {
    const Attention attention = make_attention(1, 1, hard.size(), 1, rounding);
    run({cache_token(session->upload(qkv), attention, session->upload(Floats(hard.size())), 0)});
    const Halves values = download(attention.values, hard.size());
    for (size_t i = 0; i < hard.size(); ++i)
      EXPECT_EQ(fp16_value(values[i]), round_to_fp16(hard[i], rounding)) << "of " << hard[i];
  }
}

void check_attention(uint32_t heads, uint32_t cache_heads, uint32_t size, uint32_t length,
                     float sharpness) {
  SCOPED_TRACE(testing::Message() << "heads of " << size << ", length " << length);
  const uint32_t capacity = length + 2;
  const Attention attention = make_attention(heads, cache_heads, size, capacity, Rounding::nearest);
  std::mt19937 engine(length);
  const auto fill = [&](uint16_t* cache) {
    Halves bits(size_t{cache_heads} * capacity * size, 0xFFFF);
    for (size_t at = 0; at < bits.size(); ++at)
      if (at / size % capacity < length)
        bits[at] = (engine() & 0x8FFF) | 0x3000;
    session->copy(cache, bits.data(), bits.size());
    return bits;
  };
  const Halves keys = fill(attention.keys), values = fill(attention.values);
  Floats queries = random_rows(heads, size);
  for (float& query : queries)
    query *= sharpness;
  float *parts = unwritten(attention.parts_size()), *out = unwritten(queries.size());
  run({attend(parts, session->upload(queries), attention, length),
       merge_parts(out, parts, attention, length)});

  const Floats actual = download(out, queries.size());
  for (size_t head = 0; head < heads; ++head) {
    const size_t cache = head / (heads / cache_heads) * capacity * size;
    std::vector<double> sums(size);
    double total = 0;
    for (size_t key = 0; key < length; ++key) {
      double score = 0;
      for (size_t i = 0; i < size; ++i)
        score += queries[head * size + i] * fp16_value(keys[cache + key * size + i]);
      const double weight = std::exp(score / std::sqrt(size));
      total += weight;
      for (size_t i = 0; i < size; ++i)
        sums[i] += weight * fp16_value(values[cache + key * size + i]);
    }
    for (size_t i = 0; i < size; ++i)
      ASSERT_NEAR(actual[head * size + i], sums[i] / total, 2e-6 * sharpness) << "head " << head;
  }
}

TEST(Attention, MatchesAtLengthsAroundEachSplit) {
  for (const uint32_t length : {1, 2, 31, 32, 33, 97})
    check_attention(4, 2, 64, length, 1);
  check_attention(3, 1, 8, 259, 1);
  check_attention(3, 3, 24, 87, 1);
}

// These have more keys than the groups have lanes, so each lane rescales what it holds.
TEST(Attention, MatchesOverSeveralRoundsOfKeys) {
  check_attention(1, 1, 128, 601, 1);
  check_attention(1, 1, 64, 517, 1);
}

TEST(Attention, SurvivesScoresWhoseExponentialOverflows) {
  check_attention(2, 1, 128, 300, 80);
}

std::pair<float, uint32_t> best_of(const Floats& values) {
  constexpr uint32_t span = 512;
  const uint32_t count = values.size(), groups = (count + span - 1) / span;
  float *bests = unwritten(groups), *best = unwritten(1);
  uint32_t *names = session->on_device<uint32_t>(groups), *name = session->on_device<uint32_t>(1);
  run({find_best(bests, names, session->upload(values), nullptr, count, span),
       find_best(best, name, bests, names, groups, groups)});
  return {download(best, 1)[0], download(name, 1)[0]};
}

TEST(FindBest, GivesTheFirstOfTheHighest) {
  for (const uint32_t place : {0, 255, 256, 513, 1300}) {
    Floats values(1301, -7);
    for (size_t at = place; at < values.size(); at += 129)
      values[at] = -3;
    EXPECT_EQ(best_of(values), std::pair(-3.0F, place));
  }
}

// The next step looks this token up.
TEST(FindBest, GivesARealTokenIfAllAreNaN) {
  EXPECT_EQ(best_of(Floats(700, NAN)).second, 0);
}

} // namespace
} // namespace decode

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  decode::Session session("");
  decode::session = &session;
  return RUN_ALL_TESTS();
}
