// Kernels whose work-items work together.
#define I get_global_id(0)
#define L get_local_id(0)
#define MIRROR (get_local_size(0) - 1 - L)
typedef global uint* Out;
typedef global const uint* In;

kernel void mirror(Out out, In in) {
  local uint tile[256];
  tile[L] = in[I];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[I] = tile[MIRROR];
}
kernel void mirror_in(Out out, In in, local uint* tile) {
  tile[L] = in[I];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[I] = tile[MIRROR];
}
kernel void mirror_below(Out out, In in, uint n) {
  local uint tile[256];
  tile[L] = in[I];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (I < n)
    out[I] = tile[MIRROR];
}
kernel void mirror_rows(Out out, In in, ulong columns) {
  local uint tile[256];
  tile[L] = in[I / columns] + in[I % columns];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[I] = tile[MIRROR];
}
kernel void leave_early(Out out, In in, uint n) {
  if (I >= n)
    return;
  out[I] = in[I];
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[I] += in[I];
}
kernel void maybe_leave(Out out, In in) {
  if (L == 3) {
    out[I] = 1;
    if (in[0] == 0)
      return;
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[I] += in[I];
}
kernel void maybe_barrier(Out out, In in, uint waits) {
  out[I] = in[I];
  if (waits)
    barrier(CLK_GLOBAL_MEM_FENCE);
  out[I] += in[I];
}
kernel void share_first(Out out, Out shared) {
  if (L == 0)
    shared[0] = out[0];
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[I] += shared[0];
}

kernel void sub_group_sums(Out out, In in) {
  out[I] = sub_group_reduce_add(in[I]);
}
__attribute__((intel_reqd_sub_group_size(4))) kernel void sums_of_4(Out out, In in) {
  out[I] = sub_group_reduce_add(in[I]);
}
__attribute__((intel_reqd_sub_group_size(8))) kernel void sums_of_8(Out out, In in) {
  out[I] = sub_group_reduce_add(in[I]);
}

kernel void mirror_often(Out out, In in, uint times) {
  local uint tile[256];
  for (uint turn = 0; turn < times; ++turn) {
    tile[L] = in[I] + turn;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[I] += tile[MIRROR];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
kernel void wait_for_flag(Out flag) {
  while (atomic_or(flag, 0) == 0) {
  }
}

kernel void square(Out out, In in) {
  const size_t i = I + get_global_size(0) * get_global_id(1);
  out[i] = in[i];
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[i] += in[i];
}
