// What the two conjugate-gradient programs share.
#pragma once

#include "worker.hpp"

#include <sycl/sycl.hpp>

#include <cmath>
#include <optional>
#include <vector>

// Solves A x = b from x = 0, in a fixed number of steps.
struct Solver {
  explicit Solver(size_t unknowns) : size(unknowns), b(unknowns) {
    for (size_t i = 0; i < size; ++i)
      b[i] = static_cast<double>(i * 37 % 11) - 4;
  }

  double* allocate(size_t count) { return sycl::malloc_shared<double>(count, queue); }

  // `step` submits one step. `row` gives an element of A x on the host, to check the solution.
  void serve(bool as_graph, int steps, const std::function<void()>& step,
             const std::function<double(size_t)>& row) {
    namespace ext = sycl::ext::oneapi::experimental;
    std::optional<ext::command_graph<ext::graph_state::executable>> graph;
    if (as_graph) {
      ext::command_graph recording(queue);
      recording.begin_recording(queue);
      step();
      recording.end_recording();
      graph = recording.finalize();
    }
    ::serve([&](const std::string&) {
      *rr = 0;
      for (size_t i = 0; i < size; ++i) {
        x[i] = 0;
        r[i] = p[i] = b[i];
        *rr += b[i] * b[i];
      }
      const double seconds = seconds_of([&] {
        for (int i = 0; i < steps; ++i)
          graph ? (void)queue.ext_oneapi_graph(*graph) : step();
        queue.wait_and_throw();
      });
      for (size_t i = 0; i < size; ++i)
        require(std::abs(row(i) - b[i]) < 1e-6, "equation " + std::to_string(i) + " does not hold");
      return Round{seconds, digest(x, size)};
    });
  }

  sycl::queue queue{sycl::property::queue::in_order{}};
  size_t size;
  std::vector<double> b;
  // The solution, the residual, the direction, A p, and the residual's square.
  double *x = allocate(size), *r = allocate(size), *p = allocate(size), *q = allocate(size);
  double* rr = allocate(1);
};
