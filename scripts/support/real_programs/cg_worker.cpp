// Conjugate gradient for Poisson's equation on a square, with eight kernels in a step.
//
//   cg eager|graph
#include "solver.hpp"

constexpr size_t side = 64;

inline double laplacian(const double* u, size_t i) {
  const size_t column = i % side, row = i / side;
  return 4 * u[i] - (column > 0 ? u[i - 1] : 0) - (column + 1 < side ? u[i + 1] : 0) -
         (row > 0 ? u[i - side] : 0) - (row + 1 < side ? u[i + side] : 0);
}

// A dot product takes two kernels, whose order of additions is fixed.
inline double total(const double* sums) {
  double sum = 0;
  for (size_t row = 0; row < side; ++row)
    sum += sums[row];
  return sum;
}

int main(int, char** argv) {
  Solver solver(side * side);
  sycl::queue& queue = solver.queue;
  double *x = solver.x, *r = solver.r, *p = solver.p, *q = solver.q, *rr = solver.rr;
  double *sums = solver.allocate(side), *factor = solver.allocate(1);
  const auto sum_rows = [&](const double* u, const double* v) {
    queue.parallel_for(side, [=](size_t row) {
      double sum = 0;
      for (size_t i = row * side; i < (row + 1) * side; ++i)
        sum += u[i] * v[i];
      sums[row] = sum;
    });
  };
  const auto step = [&] {
    queue.parallel_for(solver.size, [=](size_t i) { q[i] = laplacian(p, i); });
    sum_rows(p, q);
    queue.single_task([=] { *factor = *rr / total(sums); });
    queue.parallel_for(solver.size, [=](size_t i) { x[i] += *factor * p[i]; });
    queue.parallel_for(solver.size, [=](size_t i) { r[i] -= *factor * q[i]; });
    sum_rows(r, r);
    queue.single_task([=] {
      const double next = total(sums);
      *factor = next / *rr;
      *rr = next;
    });
    queue.parallel_for(solver.size, [=](size_t i) { p[i] = r[i] + *factor * p[i]; });
  };
  solver.serve(argv[1] == std::string("graph"), 300, step,
               [&](size_t i) { return laplacian(x, i); });
}
