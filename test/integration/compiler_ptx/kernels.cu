#define KERNEL extern "C" __global__ void
#define I (blockIdx.x * blockDim.x + threadIdx.x)
typedef unsigned int u32;
typedef unsigned long long u64;

// Each thread by itself

KERNEL scale(u32* out, const u32* in, u32 k) {
  out[I] = in[I] * 3 + k;
}
KERNEL mix_in(u32* out, const u32* in, u32 k) {
  out[I] = (out[I] ^ in[I]) + k;
}
KERNEL cached(u32* __restrict__ out, const u32* __restrict__ in, const u32* __restrict__ other) {
  out[I] = in[I] + other[I];
}
KERNEL smooth(u32* out, const u32* in, u32 k) {
  out[I + 1] = in[I] + in[I + 2] + k;
}
KERNEL cached_smooth(u32* __restrict__ out, const u32* __restrict__ in) {
  out[I + 1] = in[I] + in[I + 2];
}
KERNEL guarded(u32* out, const u32* in, int n) {
  if (static_cast<int>(I) < n)
    out[I] = in[I] + 7;
}
KERNEL sliding(u32* out, const u32* in, long long to, long long from) {
  out[I + to] = in[I + from] + 1;
}
KERNEL sliding_within(u32* own, u32 from) {
  own[I] = own[I + from] + 1;
}
KERNEL spaced(u32* out, u32 stride) {
  out[I * stride] = I;
}
KERNEL if_odd(u32* out, const u32* in) {
  if (in[I] % 2)
    out[I] = in[I] / 2;
}
KERNEL striding(u32* out, const u32* in, int n) {
  for (int i = I; i < n; i += gridDim.x * blockDim.x)
    out[i] = in[i] * 5 + 1;
}
KERNEL striding_once(u32* out, const u32* in, int n) {
  int i = I;
  do {
    out[i] = in[i] * 5 + 1;
    i += gridDim.x * blockDim.x;
  } while (i < n);
}
KERNEL striding_in_part(u32* out, const u32* in, int n) {
  int i = I;
  if (i < 100)
    do {
      out[i] = in[i] * 5 + 1;
      i += gridDim.x * blockDim.x;
    } while (i < n);
}
KERNEL striding_pairs(uint2* out, const u32* in, int n) {
  for (int i = I; i < n; i += gridDim.x * blockDim.x)
    out[i] = {in[i], blockIdx.x};
}
KERNEL plane(u32* out, const u32* in) {
  const u32 i = (blockIdx.y * blockDim.y + threadIdx.y) * gridDim.x * blockDim.x + I;
  out[i] = in[i] + threadIdx.x + 100 * threadIdx.y + 10000 * blockIdx.y;
}
KERNEL places(u32* out) {
  out[I] += threadIdx.x + 1000 * blockIdx.x + 1000000 * (blockDim.x + gridDim.x);
}
KERNEL bytes(signed char* out, const signed char* in) {
  out[I] = in[I] / 3 - out[I];
}
KERNEL shorts(unsigned short* out, const unsigned short* in) {
  out[I] = in[I] / 3 + out[I];
}
KERNEL longs(u64* out, const u64* in, u64 k) {
  out[I] = in[I] * k + out[I] / 7;
}
KERNEL quads(uint4* out, const uint4* in) {
  const uint4 value = in[I];
  out[I] = {value.y, value.z + 1, value.w, value.x};
}
KERNEL upper_half(u32* out, const unsigned short* in) {
  out[I] = in[2 * I + 1];
}
KERNEL either_width(u32* out, const u32* in, u32 is_wide) {
  out[I] = is_wide ? reinterpret_cast<const u64*>(in)[I] >> 7 : in[I];
}
KERNEL tally(u32* counts, const u32* in) {
  atomicAdd(&counts[in[I] % 4], 1);
}

struct Captures {
  u64 k;
  u32* out;
  const u32* in;
};
KERNEL in_struct(Captures captures) {
  captures.out[I] = captures.in[I] + static_cast<unsigned char>(captures.k);
}
struct Table {
  u32 terms[8];
};
KERNEL from_table(u32* out, const __grid_constant__ Table table) {
  out[I] += table.terms[out[I] % 8];
}
static __device__ __noinline__ u32 twist(const u32* place, u32 k) {
  return k > 5 ? *place * k : *place ^ k;
}
KERNEL calling(u32* out, const u32* in, u32 k) {
  u32 own[4] = {in[I], k, 3, 9};
  out[I] = twist(&in[I], k) + own[in[I] % 4];
}
KERNEL large_array(u32* out, const u32* in) {
  u32 own[384];
  own[in[I] % 384] = in[I];
  out[I] = own[in[I] % 384] + own[(in[I] + out[I] * 384ULL) % 384];
}

__device__ u32 notes[256];
KERNEL add_to_notes(const u32* in) {
  notes[I] += in[I];
}
KERNEL read_notes(u32* out) {
  out[I] = notes[I] + 1;
}
KERNEL read_notes_backwards(u32* out) {
  out[I] = notes[255 - I];
}

// Floating point

KERNEL multiply(float* out, const float* a, const float* b) {
  out[I] = a[I] * b[I];
}
KERNEL add(float* out, const float* a, const float* b) {
  out[I] = a[I] + b[I];
}
KERNEL cross(float* out, const float* a, const float* b, float k) {
  out[I] = a[I] * b[I] - out[I] * k;
}
KERNEL mean(float* out, const float* in, int n) {
  if (static_cast<int>(I) < n)
    out[I] = __fdividef(in[I], static_cast<float>(n));
}

// Groups

KERNEL reverse_tile(u32* out, const u32* in) {
  __shared__ u32 tile[256];
  tile[threadIdx.x] = in[I];
  __syncthreads();
  out[I] = tile[blockDim.x - 1 - threadIdx.x] + blockIdx.x;
}
extern __shared__ __align__(16) unsigned char local_memory[];
KERNEL two_tiles(u32* out, const u32* in, u32 first_offset, u32 second_offset) {
  __shared__ u32 leader;
  u32* first = reinterpret_cast<u32*>(local_memory + first_offset);
  u32* second = reinterpret_cast<u32*>(local_memory + second_offset);
  first[threadIdx.x] = in[I];
  second[threadIdx.x] = ~in[I] * 3;
  if (threadIdx.x == 0)
    leader = in[I];
  const u32 odd = __syncthreads_count(in[I] % 2);
  out[I] = first[blockDim.x - 1 - threadIdx.x] + second[threadIdx.x / 2] + leader + odd;
}
static __device__ u32 warp_sum(u32 value) {
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_down_sync(~0U, value, distance);
  return value;
}
KERNEL block_sum(u32* out, const u32* in) {
  __shared__ u32 sums[32];
  const u32 own = warp_sum(in[I]);
  if (threadIdx.x % 32 == 0)
    sums[threadIdx.x / 32] = own;
  __syncthreads();
  if (threadIdx.x < 32) {
    const u32 sum = warp_sum(threadIdx.x < blockDim.x / 32 ? sums[threadIdx.x] : 0);
    if (threadIdx.x == 0)
      out[blockIdx.x] = sum;
  }
}

KERNEL votes(u32* out, const u32* in) {
  const u32 own = in[I];
  __syncwarp();
  out[I] = __ballot_sync(~0U, own % 2) * 4 + (__syncthreads_and(own % 8 != 0) ? 2 : 0) +
           (__syncthreads_or(own % 8 == 1) ? 1 : 0);
}

KERNEL add_sum(u32* out, const u32* sums) {
  __shared__ u32 sum;
  if (threadIdx.x == blockDim.x - 1)
    sum = sums[blockIdx.x];
  __syncthreads();
  out[I] += sum;
}
KERNEL rotate(u32* out, const u32* in, u32 distance) {
  __shared__ u32 tile[128];
  tile[threadIdx.x] = in[(threadIdx.x + distance) % 128];
  __syncthreads();
  out[threadIdx.x] = tile[127 - threadIdx.x];
}
KERNEL by_row(u32* out, const u32* row) {
  out[I] += row[(threadIdx.x + 1) % 64];
}
KERNEL maybe_barrier(u32* out, const u32* in, u32 waits) {
  const u32 value = in[I + 1];
  if (waits)
    __syncthreads();
  out[I] = value;
}
KERNEL twice(u32* out, u32* same, const u32* in) {
  out[I] = 0;
  same[I] = in[I];
}
// An optimizer may walk two arrays with one pointer, and the way between them.
KERNEL across(u32* near, u32* far) {
  u32* place;
  asm("{ .reg .b64 gap; sub.s64 gap, %2, %1; add.s64 %0, %1, gap; }"
      : "=l"(place)
      : "l"(near), "l"(far));
  place[I] += 1;
}
KERNEL to_either(u32* first, u32* second, const u32* in) {
  (in[I] % 2 ? first : second)[I] = in[I];
}

// These fault on random data.

KERNEL insists(u32* out, const u32* in) {
  if (in[I] != 8)
    __trap();
  out[I] = in[I];
}
KERNEL by_byte_offsets(u32* out, const u32* offsets, const char* table) {
  out[I] = *reinterpret_cast<const u32*>(table + offsets[I]);
}
KERNEL by_masks(u32* out, const u32* masks) {
  out[I] = __shfl_sync(masks[I / 32], I, 3);
}

// Left alone

KERNEL leaves_before_vote(u32* out, const u32* in, u32 n) {
  if (I >= n)
    return;
  out[I] = __ballot_sync(~0U, in[I] % 2);
}
KERNEL leaves_before_barrier(u32* out, const u32* in, u32 n) {
  if (I >= n)
    return;
  out[I] = in[I];
  __syncthreads();
  out[I] += 1;
}
KERNEL second_barrier(u32* out, const u32* in, u32 k) {
  asm volatile("bar.sync 1;");
  out[I] = in[I] + k;
}
KERNEL is_volatile(u32* out, const volatile u32* in, u32 k) {
  out[I] = in[I] + k;
}
__constant__ u32 constants[4] = {1, 2, 3, 4};
KERNEL from_constants(u32* out, const u32* in, u32 k) {
  out[I] = constants[in[I] % 4] + k;
}
KERNEL asks_for_size(u32* out, const u32* in, u32 k) {
  u32 size;
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(size));
  out[I] = in[I] + k + size;
}
KERNEL sleeps(u32* out, const u32* in, u32 k) {
  __nanosleep(1);
  out[I] = in[I] + k;
}
KERNEL adds_floats(float* out, const u32* in, u32 k) {
  atomicAdd(&out[I], static_cast<float>(in[I] % k));
}

// As DPC++ writes a kernel that reads its offset.

KERNEL own_ids(u32* out) {
  out[I] += I;
}
KERNEL own_ids_with_offset(u32* out, uint3 offset) {
  out[I + offset.x] += I + offset.x;
}
