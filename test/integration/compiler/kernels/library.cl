// It must be linked with caller.cl.
uint callers_offset(void);

constant uint factors[] = {3, 5, 7, 11};

uint scramble(uint value) {
  return value * factors[value % 4] + callers_offset();
}

uint next_of(global const uint* place) {
  return place[1];
}

kernel void in_library(global uint* out, global const uint* in) {
  out[get_global_id(0)] += in[get_global_id(0)];
}
