// Runs the manual's C++, and checks what its comments say.
#include <reprise.hpp>

#include <cstdio>

int main() try {
#include "README_1.inc"
  const int sum = sums[63];
#include "cpp_1.inc"
#include "cpp_2.inc"
  std::printf("%d %d %d %d\n", sum, sums[63], other[7], turns);
  return sum == 5050 && sums[63] == sum && other[7] == 7 && turns == 3 ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
