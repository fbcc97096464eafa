// oneDPL's inclusive scan and reduction of 65,536 integers. Its blocking calls cannot be recorded.
#include <oneapi/dpl/execution>
#include <oneapi/dpl/numeric>

#include "worker.hpp"

#include <numeric>
#include <vector>

int main() {
  constexpr size_t size = 1 << 16, repeats = 100;
  sycl::queue queue{sycl::property::queue::in_order{}};
  const auto policy = oneapi::dpl::execution::make_device_policy(queue);
  unsigned* input = sycl::malloc_shared<unsigned>(size, queue);
  unsigned* output = sycl::malloc_shared<unsigned>(size, queue);
  for (unsigned i = 0; i < size; ++i)
    input[i] = i * i % 1021;
  std::vector<unsigned> sums(size);
  std::partial_sum(input, input + size, sums.begin());

  serve([&](const std::string& workload) {
    const bool scans = workload == "scan";
    std::fill_n(output, size, 0);
    const double seconds = seconds_of([&] {
      for (size_t i = 0; i < repeats; ++i) {
        if (scans)
          oneapi::dpl::inclusive_scan(policy, input, input + size, output);
        else
          output[size - 1] = oneapi::dpl::reduce(policy, input, input + size);
      }
    });
    const size_t first = scans ? 0 : size - 1;
    require(std::equal(output + first, output + size, &sums[first]), "the host has other sums");
    return Round{seconds, digest(output, size)};
  });
}
