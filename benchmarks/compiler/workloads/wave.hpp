#pragma once

// A step of the wave equation inside a grid of 1,000 by 1,000. The driver adds the five terms of
// the first kernel in an order that the compiler has to find.

#include "../scene.hpp"

namespace reprise::bench::wave {

inline int inner_point(sycl::id<2> id, int side) {
  return static_cast<int>((id[0] + 1) * side + id[1] + 1);
}

inline void record(Scene& scene) {
  constexpr int side = 1000;
  const size_t rows = scene.part_of(side - 2), count = (rows + 2) * side;
  const sycl::range<2> inside(rows, side - 2);
  sycl::queue& queue = scene.queue;
  const float* height = scene.array(count, scene.noise(1, 2));
  float* speed = scene.array(count, scene.noise(-1, 1));
  float *curvature = scene.zeros(count), *next = scene.zeros(count);

  const auto plain = [=, &queue, n = side, stiffness = 0.3F, dt = 0.01F] {
    queue.parallel_for(inside, [=](sycl::id<2> id) {
      const int i = inner_point(id, n);
      curvature[i] = height[i - 1] + height[i + 1] + height[i - n] + height[i + n] - 4 * height[i];
    });
    queue.parallel_for(inside, [=](sycl::id<2> id) {
      const int i = inner_point(id, n);
      speed[i] += stiffness * curvature[i];
    });
    queue.parallel_for(inside, [=](sycl::id<2> id) {
      const int i = inner_point(id, n);
      next[i] = height[i] + dt * speed[i];
    });
  };
  const auto by_hand = [&, stiffness = 0.3F, dt = 0.01F] {
    queue.parallel_for(inside, [=](sycl::id<2> id) {
      const size_t i = (id[0] + 1) * side + id[1] + 1;
      const float own = height[i];
      const float bend =
          height[i - 1] + height[i + 1] + height[i - side] + height[i + side] - 4 * own;
      const float now = speed[i] + stiffness * bend;
      curvature[i] = bend;
      speed[i] = now;
      next[i] = own + dt * now;
    });
  };
  scene.record(plain, by_hand);
}

} // namespace reprise::bench::wave
