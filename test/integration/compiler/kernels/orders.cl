// Stencils whose sums Intel's CPU driver takes in one order in vectors, in another in the
// work-items that are left over, and in a third once their indices are simplified.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define INNER (int)((get_global_id(1) + 1) * pitch + get_global_id(0) + 1)

kernel void four_neighbours(global float* out, global const float* in, int pitch) {
  const int i = INNER;
  out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - pitch] + in[i + pitch]);
}

kernel void diffuse_doubles(global double* out, global const double* in, int pitch, double rate) {
  const int i = INNER;
  out[i] = in[i] + rate * (in[i - 1] + in[i + 1] + in[i - pitch] + in[i + pitch] - 4 * in[i]);
}

kernel void inside_the_border(global float* out, global const float* in, int pitch, int size) {
  const int x = get_global_id(0), y = get_global_id(1);
  const int i = INNER - pitch - 1;
  if (x > 0 && y > 0 && x < size - 1 && y < size - 1)
    out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - pitch] + in[i + pitch]);
}

kernel void react(global float* out, global const float* in, int pitch, float rate) {
  const int i = INNER;
  const float around = in[i - 1] + in[i + 1] + in[i - pitch] + in[i + pitch] - 4 * in[i];
  out[i] = in[i] + 0.16f * around - rate * in[i] * out[i] * out[i];
}
