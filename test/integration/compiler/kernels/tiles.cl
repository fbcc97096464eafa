// Kernels that find their elements from their group's id and their local id.
typedef global uint* Out;
typedef global const uint* In;

/// Each group has `tile` elements, of which a work-item takes every 64th from its own on.
kernel void tile_in_turns(Out out, In in, uint tile, uint turns) {
  const size_t first = get_group_id(0) * tile + get_local_id(0);
#pragma nounroll
  for (uint turn = 0; turn < turns; ++turn)
    out[first + 64 * turn] = in[first + 64 * turn] * 3 + 1;
}

kernel void tile_of_two(Out out, In in, uint tile, uint apart) {
  const size_t first = get_group_id(0) * tile + get_local_id(0);
  out[first] = in[first] * 5 + 1;
  out[first + apart] = in[first + apart] * 7 + 1;
}

kernel void groups_in_a_row(Out out, In in) {
  const size_t group = get_group_id(1) * get_num_groups(0) + get_group_id(0);
  const size_t own = get_local_id(1) * get_local_size(0) + get_local_id(0);
  out[group * 64 + own] = in[group * 64 + own] * 9 + 1;
}

/// The selection hides the kind of memory from the kernel's own compiler.
kernel void cast_to_global(Out out, In in, local uint* own, uint is_local) {
  const size_t i = get_global_id(0);
  own[get_local_id(0)] = 0;
  const uint* any = is_local ? (const uint*)own : (const uint*)in;
  global const uint* found = to_global(any);
  out[i] = found ? found[is_local ? get_local_id(0) : i] * 3 : in[i ^ 1];
}
