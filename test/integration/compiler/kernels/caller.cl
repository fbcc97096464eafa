// It must be linked with library.cl.
uint scramble(uint value);
uint next_of(global const uint* place);

kernel void scrambles(global uint* out, global const uint* in) {
  out[get_global_id(0)] = scramble(in[get_global_id(0)]);
}

kernel void reads_the_next(global uint* out, global const uint* in) {
  out[get_global_id(0)] = next_of(in + get_global_id(0));
}

uint callers_offset(void) {
  return 40;
}
