// Floating-point kernels. Those that say FAST give the driver the licence that DPC++ gives it.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL FP_CONTRACT OFF
#define FAST _Pragma("clang fp reassociate(on) contract(fast) reciprocal(on)")
#define I get_global_id(0)
typedef global float* Out;
typedef global const float* In;
typedef global const uint* Indices;

float __attribute__((overloadable)) __spirv_Dot(float2, float2);

/// Those with this signature differ only in their arithmetic.
#define MAP(name) kernel void name(Out out, In in, float k)

MAP(times) {
  FAST out[I] = in[I] * k;
}
MAP(plus) {
  FAST out[I] = in[I] + k;
}

MAP(product_and_sum) {
  FAST out[I] = in[I] * k + out[I];
}
MAP(root) {
  out[I] = sqrt(in[I]);
}
MAP(half_product) {
  global const half* pair = (global const half*)(in + I);
  ((global half*)out)[2 * I] = pair[0] * pair[1];
}
MAP(through_memory) {
  FAST out[I] = in[I] * k;
  ((global float*)in)[I] += k;
}
MAP(products_in_loop) {
#pragma nounroll
  for (size_t j = 0; j < 2; ++j)
    out[I + 256 * j] = in[I + 256 * j] * k;
}
__attribute__((intel_reqd_sub_group_size(8))) MAP(group_sum) {
  out[I] = sub_group_reduce_add(in[I]);
}

MAP(exponential) {
  out[I] = exp(in[I]);
}
MAP(reciprocal) {
  FAST out[I] = k / in[I];
}
MAP(dot_product) {
  out[I] = __spirv_Dot((float2)(in[I], k), (float2)(out[I], in[I]));
}
MAP(three_terms) {
  FAST out[I] = in[I] + out[I] + k;
}
MAP(three_inputs) {
  FAST out[I] = in[I] + in[I + 256] + k;
}
MAP(three_terms_with_next) {
  FAST out[I] = out[I] + in[I + 1] + k;
}
MAP(three_factors) {
  FAST out[I] = in[I] * out[I] * k;
}
MAP(two_products) {
  FAST out[I] = in[I] * k + out[I] * out[I];
}
MAP(shared_product) {
  FAST const float product = in[I] * k;
  out[I] = copysign(product + out[I], product);
}
MAP(uniform_product) {
  FAST out[I] = k * k + in[I];
}
MAP(distant_product) {
#pragma clang fp contract(fast)
  const float product = in[I] * k;
#pragma nounroll
  for (size_t j = 0; j < 2; ++j)
    out[I + 256 * j] += product;
}

kernel void three_terms_below(Out out, In in, uint n) {
  FAST if (I < n) out[I] = in[I] + out[I] + 0.3f;
}
kernel void either_formula(Out out, In in, uint mode) {
  if (mode)
    out[I] = in[I] / out[I];
  else
    out[I] = sqrt(in[I]);
}
kernel void three_terms_by_rows(Out out, In in, ulong columns) {
  FAST out[I] = in[I % columns] * in[I / columns] * out[I] * rsqrt(out[I]);
}
kernel void over_size(Out out, In in) {
  out[I] = in[get_global_size(0) - 1 - I] / out[I];
}
kernel void lone_dot(Out out, In left, In right, uint n) {
  FAST float sum = 0;
  for (uint j = 0; j < n; ++j)
    sum += left[j] * right[j];
  out[0] = sum;
}
kernel void strict_dot(Out out, In left, In right, uint n) {
  float sum = 0;
  for (uint j = 0; j < n; ++j)
    sum += left[n * I + j] * right[j];
  out[I] = sum;
}
kernel void striding_sum(Out out, In in) {
  FAST float sum = 0;
  for (size_t j = I; j < 1024; j += get_global_size(0))
    sum += in[j];
  out[I] = sum;
}
kernel void lone_sums_in_memory(Out out, In in, uint n) {
  FAST for (uint j = 0; j < n; ++j) out[j & 3] += in[j];
}
kernel void blend(Out out, In in, float k) {
  FAST out[I + 1] = (in[I] + in[I + 1] + in[I + 2]) * k;
}

// What decides whether random data is safe.
kernel void gather_quotient(Out out, In in, Indices indices) {
  out[I] = in[indices[I]] / out[I];
}
kernel void gather_far(Out out, In in, Indices indices) {
  out[I] = in[(ulong)indices[I] << 24] / out[I];
}
kernel void gather_and_reset(Out out, In in, global uint* indices) {
  out[I] = in[indices[I]] / out[I];
  indices[I] = 0;
}
kernel void gather_beside_floats(Out out, In in, Indices indices) {
  out[I] = in[indices[I]] / ((In)indices)[I + 256];
}
kernel void gather_if_large(Out out, In in, Indices indices) {
  if (indices[I] > 1000)
    out[I] = in[indices[I]] / out[I];
}
kernel void gather_by_float(Out out, In in) {
  out[I] = in[(int)out[I]] / in[I];
}
kernel void gather_from_local(Out out, In in, local float* tile) {
  tile[get_local_id(0)] = in[I];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[I] = tile[(uchar)out[I]] / in[I];
}
kernel void chase_quotient(Out out, global const ulong* table) {
  out[I] /= ((In)table[0])[I];
}
kernel void halve_until_small(Out out, In in) {
  float value = in[I];
  while (value > 0.001f)
    value /= 3;
  out[I] = value;
}
kernel void iterate(Out out, Indices counts) {
  float value = out[I];
#pragma nounroll
  for (ulong j = 0; j < counts[I]; ++j)
    value = sqrt(value);
  out[I] = value;
}
kernel void only_if_marked(Out out, In in) {
  if (in[I] == 12345)
    out[I] = sqrt(out[I]);
}
kernel void only_if_marked_from(Out out, In in, uint n) {
  if (I >= n && in[I] == 12345)
    out[I] = sqrt(out[I]);
}
kernel void rare_branch(Out out, In in) {
  const float own = in[I];
  out[I] = own * 2;
  if (own > 1e20F)
    out[I] = sqrt(in[I + 1]);
}
kernel void usual_branch(Out out, In in) {
  const float own = in[I];
  out[I] = own * 2;
  if (own > 1)
    out[I] = sqrt(in[I + 1]);
}
kernel void rare_side(Out out, In in) {
  const float own = in[I], old = out[I], side = fma(own, own, old);
  out[I] = own > 1e20F ? side : own;
  out[I + 512] = own;
}
kernel void overflow(Out out, In in) {
  out[I] = exp(fabs(in[I]) + 1000);
}
kernel void shifted_quotient(Out out, In in, long shift) {
  out[I] = in[I + shift] / out[I];
}

kernel void late_root(Out out, In in) {
  if (I >= 200)
    out[I + 256] = sqrt(in[I]);
  out[I] = in[I];
}

kernel void usual_side(Out out, In in) {
  const float own = in[I], old = out[I], side = fma(own, own, old);
  out[I] = own > 1 ? side : own;
}

kernel void hidden_root(Out out, In in) {
  out[I] = fmin(out[I], sqrt(fabs(in[I])) + 1e6F);
}

MAP(plus_too) {
  FAST out[I] = in[I] + k;
}

MAP(first_quotient) {
  out[I] = in[0] / k;
}

kernel void overflow_from(Out out, In in, uint n) {
  if (I >= n)
    out[I] = exp(fabs(in[I]) + 1000);
}
