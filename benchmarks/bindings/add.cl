kernel void add(global int* sums, int n) {
  sums[get_global_id(0)] += n;
}
