// The kernels, in the dialect that opencl.cl and cuda.cu define. launches.hpp describes each one's
// operands. They work on chunks of 8 elements, so a row of floats is padded to a whole chunk. The
// padding may hold anything.
//
// Activations are FP32. matmul_* is (input * weights + bias) * silu(gate) + residual, on weights that
// are shuffled at load into one order that serves every tile. Tiles add in different orders, so
// logits repeat exactly only with a fixed --tile. Attention is cache_token, then attend over parts
// of the cache with an online softmax, then merge_parts.

#define LOWEST (-3.402823466e38f)

FUNCTION Floats splat(float x) {
  return FLOATS(x, x, x, x, x, x, x, x);
}

FUNCTION float add_up(Floats v) {
  return ((v.s0 + v.s4) + (v.s1 + v.s5)) + ((v.s2 + v.s6) + (v.s3 + v.s7));
}

FUNCTION u32 least(u32 a, u32 b) {
  return a < b ? a : b;
}

// A tree reduction. Leaves in sums[i], for i < width, the sum of items i, i + width, and so on.
FUNCTION void reduce(LOCAL float* sums, float own, u32 items, u32 width) {
  sums[ITEM] = own;
  BARRIER();
  for (u32 stride = items / 2; stride >= width; stride /= 2) {
    if (ITEM < stride)
      sums[ITEM] += sums[ITEM + stride];
    BARRIER();
  }
}

// ---- Weights in tile order ----------------------------------------------------------------------

// Four columns are interleaved chunk by chunk, so that neighbouring work-items read neighbouring
// memory whatever the tile's size.
FUNCTION size_t chunk_at(u32 column, u32 chunk, u32 chunks) {
  return (((size_t)(column / 4) * chunks + chunk) * 4 + column % 4) * 8;
}

KERNEL(64) embed(GLOBAL float* out, GLOBAL const u16* table, GLOBAL const u32* tokens, u32 position,
                 u32 size) {
  const u32 chunk = GROUP_X * 64 + ITEM, chunks = (size + 7) / 8;
  if (chunk < chunks)
    store_floats(out + chunk * 8, load_bf16(table + chunk_at(tokens[position], chunk, chunks)));
}

// A group computes `width` columns of one row. `slices` items share the depth of each column.
FUNCTION void multiply(GLOBAL float* out, GLOBAL const float* in, GLOBAL const u16* weights,
                       GLOBAL const float* bias, GLOBAL const float* gate,
                       GLOBAL const float* residual, u32 columns, u32 depth, LOCAL float* sums,
                       u32 width, u32 slices) {
  const u32 column = GROUP_X * width + ITEM % width, chunks = (depth + 7) / 8;
  const size_t at = (size_t)GROUP_Y * ((columns + 7) / 8 * 8) + column;
  in += (size_t)GROUP_Y * chunks * 8;

  // A GPU spends most of so short a kernel waiting for memory, so all loads start early: these, and
  // four chunks at a time below, with no branch between them.
  const bool writes = ITEM < width && column < columns;
  const float shift = writes && bias ? bias[column] : 0.0f;
  const float opening = writes && gate ? gate[at] : 0.0f;
  const float base = writes && residual ? residual[at] : 0.0f;

  Floats sum = splat(0.0f);
  weights += chunk_at(least(column, columns - 1), 0, chunks);
  for (u32 first = ITEM / width; first < chunks; first += 4 * slices) {
#pragma unroll
    for (u32 i = 0; i < 4; ++i) {
      const u32 wanted = first + i * slices, chunk = least(wanted, chunks - 1);
      const Floats inputs = keep_first(load_floats(in + chunk * 8), (int)depth - (int)wanted * 8);
      sum = sum + inputs * load_bf16(weights + chunk_at(0, chunk, chunks));
    }
  }
  reduce(sums, add_up(sum), width * slices, width);
  if (writes) {
    const float factor = gate ? opening / (1.0f + exp(-opening)) : 1.0f;
    out[at] = (sums[ITEM] + shift) * factor + base;
  }
}

#define MATMUL(width, slices)                                                                      \
  KERNEL(width * slices) matmul_##width(                                                           \
      GLOBAL float* out, GLOBAL const float* in, GLOBAL const u16* weights,                        \
      GLOBAL const float* bias, GLOBAL const float* gate, GLOBAL const float* residual,            \
      u32 columns, u32 depth) {                                                                    \
    LOCAL_ARRAY float sums[width * slices];                                                        \
    multiply(out, in, weights, bias, gate, residual, columns, depth, sums, width, slices);         \
  }
MATMUL(4, 64)
MATMUL(8, 32)
MATMUL(16, 8)
MATMUL(64, 1)

// ---- RMSNorm ------------------------------------------------------------------------------------

FUNCTION float nearest_bf16(float x) {
  const u32 bits = as_uint(x);
  return x == x ? as_float((bits + 0x7FFFu + (bits >> 16 & 1u)) & 0xFFFF0000u) : x;
}

FUNCTION Floats round_to_bf16(Floats v) {
  return FLOATS(nearest_bf16(v.s0), nearest_bf16(v.s1), nearest_bf16(v.s2), nearest_bf16(v.s3),
                nearest_bf16(v.s4), nearest_bf16(v.s5), nearest_bf16(v.s6), nearest_bf16(v.s7));
}

KERNEL(128) rms_norm(GLOBAL float* out, GLOBAL float* stream, GLOBAL const float* addend,
                     GLOBAL const float* weights, u32 size, float epsilon, u32 as_t5) {
  LOCAL_ARRAY float sums[128];
  const size_t row = (size_t)GROUP_X * ((size + 7) / 8 * 8);
  float squares = 0.0f;
  for (u32 i = ITEM * 8; i < size; i += 128 * 8) {
    Floats x = load_floats(stream + row + i);
    if (addend) {
      x = x + load_floats(addend + row + i);
      store_floats(stream + row + i, x);
    }
    x = keep_first(x, (int)(size - i));
    squares += add_up(x * x);
  }
  reduce(sums, squares, 128, 1);

  const Floats scale = splat(rsqrt(sums[0] / (float)size + epsilon));
  for (u32 i = ITEM * 8; i < size; i += 128 * 8) {
    const Floats normal = load_floats(stream + row + i) * scale, weight = load_floats(weights + i);
    if (as_t5)
      store_floats(out + row + i, round_to_bf16(round_to_bf16(normal) * weight));
    else
      store_floats(out + row + i, normal * weight);
  }
}

// ---- Attention ----------------------------------------------------------------------------------

FUNCTION u16 to_fp16(float value, u32 toward_zero) {
  const u16 nearest = nearest_fp16(value);
  return toward_zero && fabs(fp16_value(nearest)) > fabs(value) ? nearest - 1 : nearest;
}

// An item takes elements i and i + head_size / 2 of one head, which rotate together.
KERNEL(64) cache_token(GLOBAL float* qkv, GLOBAL u16* keys, GLOBAL u16* values,
                       GLOBAL const float* rotations, u32 heads, u32 cache_heads, u32 head_size,
                       u32 capacity, u32 position, u32 toward_zero) {
  const u32 pairs = head_size / 2, item = GROUP_X * 64 + ITEM;
  const u32 head = item / pairs, i = item % pairs;
  if (head >= heads + 2 * cache_heads)
    return;
  GLOBAL float* own = qkv + head * head_size + i;
  const bool is_value = head >= heads + cache_heads;
  const float cosine = rotations[(size_t)position * head_size + i];
  const float sine = rotations[(size_t)position * head_size + pairs + i];
  const float low = is_value ? own[0] : own[0] * cosine - own[pairs] * sine;
  const float high = is_value ? own[pairs] : own[pairs] * cosine + own[0] * sine;
  if (head < heads) {
    own[0] = low;
    own[pairs] = high;
  } else {
    const size_t slot = (size_t)((head - heads) % cache_heads) * capacity + position;
    GLOBAL u16* to = (is_value ? values : keys) + slot * head_size + i;
    to[0] = to_fp16(low, toward_zero);
    to[pairs] = to_fp16(high, toward_zero);
  }
}

// A group takes `span` keys for one head, `lanes` of them at a time, with an item for each chunk of
// a key. Each lane keeps an online softmax: its highest score so far, and its sums relative to that.
KERNEL(256) attend(GLOBAL float* parts, GLOBAL const float* queries, GLOBAL const u16* keys,
                   GLOBAL const u16* values, u32 heads, u32 cache_heads, u32 head_size,
                   u32 capacity, u32 length, u32 span, u32 lanes, LOCAL_PARAMETER(scratch)) {
  const u32 head = GROUP_X, chunks = head_size / 8, lane = ITEM / chunks, chunk = ITEM % chunks;
  LOCAL float* sums = LOCAL_POINTER(scratch);
  LOCAL float* products = sums + lanes * head_size;
  LOCAL float* highests = products + lanes * chunks;
  LOCAL float* totals = highests + lanes;

  const size_t cache = (size_t)(head / (heads / cache_heads)) * capacity * head_size + chunk * 8;
  const Floats query =
      load_floats(queries + head * head_size + chunk * 8) * splat(rsqrt((float)head_size));
  const u32 end = least(length, (GROUP_Y + 1) * span);
  float highest = LOWEST, total = 0.0f;
  Floats sum = splat(0.0f);
  for (u32 first = GROUP_Y * span; first < end; first += lanes) {
    const bool has_key = lane < lanes && first + lane < end;
    const size_t at = cache + (size_t)(first + lane) * head_size;
    Floats value = splat(0.0f);
    if (has_key) {
      value = load_fp16(values + at);
      products[ITEM] = add_up(query * load_fp16(keys + at));
    }
    BARRIER();
    if (has_key) {
      float score = 0.0f;
      for (u32 i = 0; i < chunks; ++i)
        score += products[lane * chunks + i];
      const float higher = fmax(highest, score);
      const float decay = exp(highest - higher), weight = exp(score - higher);
      total = total * decay + weight;
      sum = sum * splat(decay) + value * splat(weight);
      highest = higher;
    }
    BARRIER();
  }

  if (lane < lanes && chunk == 0)
    highests[lane] = highest;
  BARRIER();
  float overall = LOWEST;
  if (lane < lanes) {
    for (u32 i = 0; i < lanes; ++i)
      overall = fmax(overall, highests[i]);
    const float decay = exp(highest - overall);
    sum = sum * splat(decay);
    LOCAL float* to = sums + ITEM * 8;
    to[0] = sum.s0, to[1] = sum.s1, to[2] = sum.s2, to[3] = sum.s3;
    to[4] = sum.s4, to[5] = sum.s5, to[6] = sum.s6, to[7] = sum.s7;
    if (chunk == 0)
      totals[lane] = total * decay;
  }
  BARRIER();

  GLOBAL float* part = parts + (GROUP_Y * heads + head) * (head_size + 2);
  if (ITEM <= head_size) {
    float result = 0.0f;
    for (u32 i = 0; i < lanes; ++i)
      result += ITEM < head_size ? sums[i * head_size + ITEM] : totals[i];
    part[ITEM] = result;
  }
  if (ITEM == 0)
    part[head_size + 1] = overall;
}

KERNEL(64) merge_parts(GLOBAL float* out, GLOBAL const float* parts, u32 heads, u32 head_size,
                       u32 count) {
  const u32 item = GROUP_X * 64 + ITEM, head = item / head_size;
  if (head >= heads)
    return;
  float highest = LOWEST, total = 0.0f, sum = 0.0f;
  for (u32 i = 0; i < count; ++i) {
    GLOBAL const float* part = parts + (i * heads + head) * (head_size + 2);
    const float higher = fmax(highest, part[head_size + 1]);
    const float decay = exp(highest - higher), weight = exp(part[head_size + 1] - higher);
    total = total * decay + part[head_size] * weight;
    sum = sum * decay + part[item % head_size] * weight;
    highest = higher;
  }
  out[item] = sum / total;
}

// ---- The greedy choice --------------------------------------------------------------------------

// Group g takes the values from g * span on.
KERNEL(256) find_best(GLOBAL float* best_values, GLOBAL u32* best_names, GLOBAL const float* values,
                      GLOBAL const u32* names, u32 count, u32 span) {
  LOCAL_ARRAY float bests[256];
  LOCAL_ARRAY u32 places[256];
  const u32 begin = GROUP_X * span, end = least(count, begin + span);
  float best = LOWEST;
  u32 place = begin;
  for (u32 i = begin + ITEM; i < end; i += 256)
    if (values[i] > best) {
      best = values[i];
      place = i;
    }
  bests[ITEM] = best;
  places[ITEM] = place;
  BARRIER();
  for (u32 stride = 128; stride > 0; stride /= 2) {
    const u32 other = ITEM + stride;
    if (ITEM < stride && (bests[other] > bests[ITEM] ||
                          (bests[other] == bests[ITEM] && places[other] < places[ITEM]))) {
      bests[ITEM] = bests[other];
      places[ITEM] = places[other];
    }
    BARRIER();
  }
  if (ITEM == 0) {
    best_values[GROUP_X] = bests[0];
    best_names[GROUP_X] = names ? names[places[0]] : places[0];
  }
}
