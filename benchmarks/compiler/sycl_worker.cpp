// The SYCL program that ur-bench-compiler starts on each runtime. Its workloads are headers,
// because DPC++ takes many seconds for each file.
#include "../serve.hpp"
#include "scene.hpp"
#include "workloads.hpp"
#include "workloads/accessors.hpp"
#include "workloads/broadcast.hpp"
#include "workloads/cg.hpp"
#include "workloads/filter.hpp"
#include "workloads/guarded.hpp"
#include "workloads/matrix_product.hpp"
#include "workloads/optimizer.hpp"
#include "workloads/small_launches.hpp"
#include "workloads/stencil.hpp"
#include "workloads/temporaries.hpp"
#include "workloads/wave.hpp"

#include <cinttypes>
#include <map>

namespace reprise::bench {
namespace {

/// In the order of `workload_names`.
constexpr std::array recorders{small_launches::record,
                               small_launches::record_rounded,
                               optimizer::record,
                               broadcast::record,
                               broadcast::record_rows,
                               filter::record,
                               matrix_product::record,
                               stencil::record,
                               cg::record,
                               cg::record_rewritten,
                               accessors::record,
                               guarded::record,
                               temporaries::record,
                               wave::record};
static_assert(recorders.size() == workload_names.size());

/// In the order of `Version`.
constexpr std::array version_names{"plain", "for_stock", "by_hand", "eager", "anew"};

size_t position(std::span<const char* const> names, const std::string& name) {
  const auto found = std::ranges::find(names, name);
  if (found != names.end())
    return found - names.begin();
  std::string message = '"' + name + "\" is none of";
  for (const char* each : names)
    message += std::string(" ") + each;
  throw std::runtime_error(message);
}

/// A case's name is WORKLOAD/VERSION.
class Client {
public:
  explicit Client(size_t divisor = 1) : divisor_(divisor) {}

  [[nodiscard]] std::string describe_device() const {
    const sycl::device device = queue_.get_device();
    return device.get_info<sycl::info::device::name>() + ", driver " +
           device.get_info<sycl::info::device::driver_version>();
  }

  double measure(const std::string& name, unsigned steps) {
    Scene& scene = find(name);
    // The first step is not timed: it wakes the driver's threads.
    scene.run(1);
    return scene.run(steps);
  }

  /// The checksum after that many steps from the start. A version by hand is also compared with
  /// the plain one.
  uint64_t check(const std::string& name, unsigned steps) {
    Scene& scene = find(name);
    // This throws if the steps that were timed have left a denormal, an infinity or a NaN.
    if (scene.has_run())
      std::ignore = scene.checksum();
    scene.restart();
    scene.run(steps);
    if (scene.version == Version::by_hand) {
      Scene& plain = find(Version::plain);
      plain.restart();
      plain.run(steps);
      scene.expect_close_to(plain);
    }
    return scene.checksum();
  }

private:
  Scene& find(const std::string& name) {
    const size_t slash = name.find('/');
    const size_t workload = position(workload_names, name.substr(0, slash));
    // Some workloads are large, so only the latest is kept.
    if (std::exchange(workload_, workload) != workload)
      scenes_.clear();
    return find(static_cast<Version>(position(version_names, name.substr(slash + 1))));
  }

  Scene& find(Version version) {
    const auto [entry, is_new] = scenes_.try_emplace(version, queue_, version, divisor_);
    if (is_new)
      recorders[workload_](entry->second);
    return entry->second;
  }

  sycl::queue queue_{sycl::property::queue::in_order{}};
  size_t divisor_, workload_ = 0;
  std::map<Version, Scene> scenes_;
};

int positive(const char* name, const char* text) {
  const int number = std::atoi(text);
  if (number < 1)
    throw std::runtime_error(std::string(name) + " is \"" + text + "\"; it must be at least 1");
  return number;
}

void time_alone(const std::string& name, int steps) {
  Client client;
  const double seconds = client.measure(name, steps);
  std::printf("%s: %.1f µs a step, checksum %016" PRIx64 " after %u steps\n", name.c_str(),
              seconds / steps * 1e6, client.check(name, checked_steps), checked_steps);
}

int run(int argc, char** argv) try {
  const std::string first = argc > 1 ? argv[1] : "";
  if (argc == 2 && first == "--list") {
    std::ranges::for_each(workload_names, std::puts);
  } else if (argc == 2) {
    return serve<Client>(argc, argv);
  } else if (argc == 4) {
    time_alone(first + '/' + argv[2], positive("STEPS", argv[3]));
  } else if (argc == 6 && first == "--check") {
    Client client(positive("DIVISOR", argv[5]));
    std::printf("checksum %016" PRIx64 "\n",
                client.check(std::string(argv[2]) + '/' + argv[3], positive("STEPS", argv[4])));
  } else {
    std::fprintf(stderr,
                 "Usage: %1$s WORKLOAD VERSION STEPS\n"
                 "       %1$s --check WORKLOAD VERSION STEPS DIVISOR\n"
                 "       %1$s --list\n"
                 "VERSION is plain, for_stock, by_hand, eager or anew. --check times nothing, and\n"
                 "divides the sizes of the large workloads.\n",
                 argv[0]);
    return 2;
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

} // namespace
} // namespace reprise::bench

int main(int argc, char** argv) {
  return reprise::bench::run(argc, argv);
}
