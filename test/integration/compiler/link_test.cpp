// Programs that are linked from several modules, as SYCL's are if any kernel needs a device
// library.
#include "joins.hpp"

#include <deque>

namespace conformance {
namespace {

class Linked : public JoinTest {
protected:
  /// Each part is a kernel of its module, and the options that it is compiled with.
  void link(std::initializer_list<std::pair<const char*, const char*>> parts) {
    std::vector<Program> compiled;
    std::vector<ur_program_handle_t> handles;
    for (const auto& [kernel, options] : parts) {
      const Words& module = module_with(kernel);
      check(urProgramCreateWithIL(context, module.data(), 4 * module.size(), nullptr,
                                  compiled.emplace_back().out()));
      check(urProgramCompile(context, handles.emplace_back(compiled.back()), options));
    }
    check(urProgramLink(context, handles.size(), handles.data(), nullptr, program.out()));
  }
  ur_kernel_handle_t linked(const char* name) {
    check(urKernelCreate(program, name, kernels.emplace_back().out()));
    return kernels.back();
  }

  Program program;
  std::deque<Kernel> kernels;
  const Memory &a = words(2 * few), &b = words(2 * few), &c = words(2 * few);
};

TEST_P(Linked, KernelsOfEitherModuleFuseWithWhatTheyCall) {
  link({{"in_library", ""}, {"scrambles", ""}});
  add(linked("scrambles"), {{few}}, {b, a});
  add(linked("in_library"), {{few}}, {c, b});
  expect_optimized("0-1 fused");
}

TEST_P(Linked, WhatALibraryReadsCounts) {
  link({{"scrambles", ""}, {"in_library", ""}});
  add(linked("scrambles"), {{few}}, {b, a});
  add(linked("reads_the_next"), {{few}}, {c, b});
  expect_optimized("0-1 chained");
}

TEST_P(Linked, ModulesWithDifferentOptionsAreLeftAlone) {
  link({{"scrambles", ""}, {"in_library", "-cl-denorms-are-zero"}});
  add(linked("scrambles"), {{few}}, {b, a});
  add(linked("in_library"), {{few}}, {c, b});
  expect_optimized("", "whose modules were compiled with different options");
}

TEST_P(Linked, TheOptionsOfItsCompileCount) {
  link({{"lone", "-cl-denorms-are-zero"}});
  add(linked("lone_product"), {{few}}, {b, floats(), real(1.5F)});
  add("lone_product", {{few}}, {c, b, real(1.5F)});
  expect_optimized("", R"(was built with "-cl-denorms-are-zero", and that of command 1 with "")");
}

ON_EACH_DEVICE(Linked);

} // namespace
} // namespace conformance
