// Conjugate gradient for a dense matrix, with five calls of oneMKL and three kernels in a step.
//
//   cg-mkl eager|graph
#include "solver.hpp"

#include <oneapi/mkl/blas.hpp>

#include <numeric>

int main(int, char** argv) {
  namespace blas = oneapi::mkl::blas::column_major;
  constexpr auto transposed = oneapi::mkl::transpose::trans;
  constexpr int size = 256;
  Solver solver(size);
  sycl::queue& queue = solver.queue;
  double *x = solver.x, *r = solver.r, *p = solver.p, *q = solver.q, *rr = solver.rr;
  double *matrix = solver.allocate(size * size), *product = solver.allocate(1);
  double *alpha = solver.allocate(2), *beta = solver.allocate(1);
  for (int i = 0; i < size * size; ++i)
    matrix[i] = std::pow(0.8, std::abs(i / size - i % size));

  // On a CPU, oneMKL's dot runs at once and leaves no node in a graph. Its gemv is recorded.
  const auto dot = [&](const double* u, const double* v) {
    blas::gemv(queue, transposed, size, 1, 1.0, u, size, v, 1, 0.0, product, 1);
  };
  const auto step = [&] {
    blas::gemv(queue, transposed, size, size, 1.0, matrix, size, p, 1, 0.0, q, 1);
    dot(p, q);
    queue.single_task([=] {
      alpha[0] = *rr / *product;
      alpha[1] = -alpha[0];
    });
    blas::axpy(queue, size, &alpha[0], p, 1, x, 1);
    blas::axpy(queue, size, &alpha[1], q, 1, r, 1);
    dot(r, r);
    queue.single_task([=] {
      *beta = *product / *rr;
      *rr = *product;
    });
    queue.parallel_for(size, [=](size_t i) { p[i] = r[i] + *beta * p[i]; });
  };
  solver.serve(argv[1] == std::string("graph"), 100, step,
               [&](size_t i) { return std::inner_product(x, x + size, matrix + i * size, 0.0); });
}
