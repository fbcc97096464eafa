// Loops that stride over their elements, and kernels that only look like them.
#define I get_global_id(0)
#define SIZE get_global_size(0)
#define EACH(i) for (size_t i = I; i < n; i += SIZE)
typedef global uint* Out;
typedef global const uint* In;

kernel void each_element(Out out, In in, ulong n) {
  EACH(i) out[i] = in[i] * 3 + (uint)i;
}
kernel void each_with_id(Out out, In in, ulong n) {
  EACH(i) out[i] = in[i] + (uint)I;
}
kernel void each_with_next(Out out, In in, ulong n) {
  EACH(i) out[i] = in[i] + (uint)((i + SIZE) >> 1);
}
kernel void each_with_total(Out out, In in, ulong n) {
  uint total = 0;
  EACH(i) out[i] = total += in[i];
}
kernel void each_until_odd(Out out, In in, ulong n) {
  EACH(i) {
    if (in[i] & 1)
      break;
    out[i] = 7;
  }
}
kernel void each_after_a_store(Out out, Out other, ulong n) {
  other[I] += 1;
  EACH(i) out[i] = 7;
}
kernel void each_other(Out out, In in, ulong n) {
  for (size_t i = I; i < n; i += 2 * SIZE)
    out[i] = in[i] + 1;
}
kernel void each_from_the_middle(Out out, In in, ulong n) {
  for (size_t i = I + SIZE; i < n; i += SIZE)
    out[i] = in[i] + 1;
}

kernel void each_256th(Out out, In in, ulong n) {
  for (size_t i = I; i < n; i += 256)
    out[i] += in[i];
}

kernel void each_quotient(global float* out, global const float* in, ulong n) {
  EACH(i) out[i] = in[i] / out[i];
}
