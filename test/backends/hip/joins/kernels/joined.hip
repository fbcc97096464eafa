// Kernels that the compiler reads. Between them they have each form in ir/source/language.hpp.
#pragma once

#ifndef GROUP
#define GROUP 64
#endif
#define KERNEL extern "C" __global__ void
#define AT(row, column) \
  ((row) * width + (column))

typedef unsigned int word;
using real = float;
constexpr int tile = GROUP / 2 * 2;
static const real third = 1.0f / 3;

struct Span {
  const word* start;
  short step[2];
};
typedef struct {
  bool doubles;
  signed char shift;
  Span in;
  double weight;
  word* __restrict__ out;
} Job;

static __device__ __forceinline__ int own_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__device__ inline void order(word& low, word& high) {
  if (low <= high)
    return;
  const word other = low;
  low = high, high = other;
}

__device__ word read_at(Span span, size_t index) { return span.start[index * span.step[1]]; }

__host__ __device__ real blend(real a, const real& b) { return a * third + b; }

KERNEL scale(word* __restrict__ out, const word* __restrict__ in, word k) {
  const int i = own_index();
  out[i] = in[i] * 3u + k;
}

KERNEL guarded(word* out, const word* in, int n) {
  auto i = own_index();
  if (i >= n || n < 0)
    return;
  *(out + i) ^= in[i] >> 1;
}

KERNEL shifted(word* out, const word* in, long by) { out[own_index()] = in[own_index() + by] + 1; }

KERNEL smooth(word* out, const word* in, word k) {
  const size_t i = size_t(own_index()) + 1;
  out[i] = in[i - 1] + 2 * in[i] + in[i + 1] + k;
}

KERNEL strided(word* out, const word* in, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    out[i] = ~in[i];
}

KERNEL by_rows(word* out, const word* in, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height)
    out[AT(y, x)] = in[AT(y, x)] + 100 * blockIdx.y + threadIdx.x;
}

KERNEL divided(word* out, const word* in, unsigned width) {
  const unsigned i = own_index();
  out[i] = in[i / width] + i % width;
}

KERNEL in_struct(Job job, unsigned char extra) {
  const int i = own_index();
  job.out[i] = (read_at(job.in, i) << job.doubles) + job.shift + extra + job.in.step[0] +
               static_cast<int>(job.weight);
}

KERNEL sorted(uint4* out, const word* in) {
  const uint4 four = reinterpret_cast<const uint4*>(in)[own_index()];
  word parts[4] = {four.x, four.y, four.z, four.w};
  int turn = 0;
  do {
#pragma unroll 3
    for (int k = 0; k < 3; ++k) {
      if (parts[k] == parts[k + 1])
        continue;
      order(parts[k], parts[k + 1]);
    }
  } while (++turn < 3);
  while (true) {
    if (turn-- == 0)
      break;
    parts[turn] += min(turn, 1);
  }
  out[own_index()] = make_uint4(parts[0], parts[1], parts[2], parts[3]);
}

extern "C" {
__global__ void __launch_bounds__(GROUP) reversed(word* out, const word* in) {
  __shared__ word own[tile];
  own[threadIdx.x] = in[own_index()];
  __syncthreads();
  out[own_index()] = own[tile - 1 - threadIdx.x] + blockIdx.x;
}

__global__ void mirrored(word* out, const word* in) {
  __shared__ word start;
  if (threadIdx.x == 0)
    start = 7;
  const word other = in[blockIdx.x * GROUP + (GROUP - 1 - threadIdx.x)];
  __syncthreads();
  out[own_index()] = start + other;
}

__global__ void group_sums(word* out, const word* in) {
  __shared__ word sums[GROUP];
  const unsigned t = threadIdx.x;
  sums[t] = in[own_index()];
  __syncthreads();
  for (unsigned half = blockDim.x / 2; half > 0; half >>= 1) {
    if (t < half)
      sums[t] += sums[t + half];
    __syncthreads();
  }
  if (!t)
    out[blockIdx.x] = *sums;
}
}

KERNEL tally(word* counts, const word* in) { atomicAdd(&counts[in[own_index()] & 7], 1u); }

KERNEL multiply(float* out, const float* in, float k) { out[own_index()] = in[own_index()] * k; }
KERNEL add(float* out, const float* in, float k) { out[own_index()] = in[own_index()] + k; }

KERNEL activate(float* out, const float* in, double k) {
  const real x = in[own_index()];
  out[own_index()] = x > 1.0f ? blend(x, blend(x, (float)k)) : fmaxf(sqrtf(x), -x) / 0x1p2f;
}

// Random data is near 1, so it gets to the first call and never to the second.
KERNEL rarely(float* out, const float* in) {
  real x = blend(in[own_index()], 1);
  if (x > 1e30f)
    x = blend(x, 2);
  out[own_index()] = x;
}

__global__ void mangled(word* out) { out[own_index()] += 5; }

struct Offset {
  unsigned x, y, z;
};
KERNEL moved(word* out) { out[own_index()] *= 7; }
KERNEL moved_with_offset(word* out, Offset offset) { out[own_index() + offset.x] *= 7; }
