// Kernels that run as they were recorded.
#include "joins.hpp"

#include "../../backends/opencl/layer.hpp"
#include "support/launches.hpp"

namespace conformance {
namespace {

constexpr uint16_t op_source = 3, op_source_extension = 4, op_function_parameter = 55,
                   op_decorate = 71, op_return = 253;
constexpr uint32_t is_volatile = 21;

class LeftAlone : public JoinTest {
protected:
  /// Puts `command` after one that it could otherwise join.
  void expect_refused(const Command& command, const std::string& reason,
                      Where where = Where::current()) {
    add("scale", {{few}}, {in, in, 1});
    add(command);
    expect_optimized("", "command 1 " + reason, where);
  }
  void expect_refused(const char* name, const std::string& reason, const Range& range = {{few}},
                      Where where = Where::current()) {
    expect_refused(launch(named(name), range, {out, in}), reason, where);
  }
  void expect_lone_refused(ur_program_handle_t program, const std::string& reason,
                           Where where = Where::current()) {
    const Kernel lone = kernel_of(program, "lone");
    expect_refused(launch(lone, {{few}}, {out, in, 1}), reason, where);
  }
  Program linked(const std::vector<Program>& parts) {
    std::vector<ur_program_handle_t> handles;
    for (const Program& part : parts)
      check(urProgramCompile(context, handles.emplace_back(part), nullptr));
    Program whole;
    check(urProgramLink(context, handles.size(), handles.data(), nullptr, whole.out()));
    return whole;
  }
  static Words module_with_decoration(uint32_t decoration) {
    const Words& plain = module_with("lone");
    const auto first = std::ranges::find(plain, instruction(op_function_parameter, 3));
    const Words added{instruction(op_decorate, 3), first[2], decoration};
    return module_with("lone", op_decorate, added);
  }
  Program with_decorated_parameter(uint32_t decoration) {
    return build_module(site, module_with_decoration(decoration));
  }

  const Memory &in = words(), &out = words();
};

TEST_P(LeftAlone, AVolatileAccess) {
  expect_refused("volatile_access", "has a volatile access");
}

TEST_P(LeftAlone, AVolatileParameter) {
  expect_lone_refused(with_decorated_parameter(is_volatile), "has a volatile variable");
}

TEST_P(LeftAlone, Printf) {
  expect_refused("prints", "calls printf");
}

TEST_P(LeftAlone, AVariableOfTheProgram) {
  // Each run then finds there what the one before has left, which is the same.
  perform(launch(named("program_variable"), {{few}}, {usm(Words(few)), in}));
  add("program_variable", {{few}}, {out, in});
  add("scale", {{few}}, {out, out, 1});
  expect_optimized("", "command 0 uses a variable of its program");
}

TEST_P(LeftAlone, ASpecializationConstant) {
  expect_refused("specialized", "has a specialization constant");
}

TEST_P(LeftAlone, AnImage) {
  const ur_image_format_t format{UR_IMAGE_CHANNEL_ORDER_RGBA, UR_IMAGE_CHANNEL_TYPE_UNORM_INT8};
  const ur_image_desc_t shape{UR_STRUCTURE_TYPE_IMAGE_DESC, nullptr, UR_MEM_TYPE_IMAGE2D, 8, 8};
  Buffer image;
  check(urMemImageCreate(context, UR_MEM_FLAG_READ_ONLY, &format, &shape, nullptr, image.out()));
  expect_refused(launch(named("takes_image"), {{few}}, {out, image.get()}), "uses an image");
}

TEST_P(LeftAlone, APointerToConstantMemory) {
  expect_refused("constant_pointer", "takes a pointer to constant memory");
}

TEST_P(LeftAlone, AnUnknownInstruction) {
  expect_refused("block_read", "has SPIR-V instruction 5575", {{few}, {64}});
}

TEST_P(LeftAlone, AnUnknownFunctionOfTheLibrary) {
  expect_refused("prefetches", "calls function 185 of OpenCL.std");
}

TEST_P(LeftAlone, AnUnknownBuiltInVariable) {
  expect_refused("linear_local_id", "reads SPIR-V built-in variable 29", {{few}, {64}});
}

TEST_P(LeftAlone, AnUnknownDecoration) {
  constexpr uint32_t aliased = 20;
  expect_lone_refused(with_decorated_parameter(aliased), "has SPIR-V decoration 20");
}

TEST_P(LeftAlone, AnUnknownExecutionMode) {
  constexpr uint16_t op_entry_point = 15, op_execution_mode = 16;
  constexpr uint32_t preserves_denormals = 4459;
  const Words& plain = module_with("lone");
  const auto entry = std::ranges::find(plain, instruction(op_entry_point, 6));
  const Words added{instruction(op_execution_mode, 4), entry[2], preserves_denormals, 32};
  expect_lone_refused(build_module(site, module_with("lone", op_source, added)),
                      "has SPIR-V execution mode 4459");
}

TEST_P(LeftAlone, AModuleThatIsTooLarge) {
  constexpr uint32_t longest = 65535;
  Words note(longest, 0x20202020), added;
  note.front() = instruction(op_source_extension, longest);
  note.back() = 0;
  while (4 * added.size() <= size_t{64} << 20)
    added.insert(added.end(), note.begin(), note.end());
  expect_lone_refused(build_module(site, module_with("lone", op_source, added)),
                      "is in a module of");
}

TEST_P(LeftAlone, AKernelThatIsTooLong) {
  constexpr uint16_t op_label = 248, op_branch = 249;
  constexpr uint32_t blocks = 10001, bound_word = 3;
  const uint32_t first = module_with("lone")[bound_word];
  Words added;
  for (uint32_t id = first; id < first + blocks; ++id)
    added.insert(added.end(), {instruction(op_branch, 2), id, instruction(op_label, 2), id});
  Words module = module_with("lone", op_return, added);
  module[bound_word] += blocks;
  expect_lone_refused(build_module(site, module), "has more than the 20000 instructions");
}

TEST_P(LeftAlone, AProgramFromSource) {
  expect_lone_refused(
      site.build_source("kernel void lone(global uint* out, global uint* in, uint k)"
                        "{ out[get_global_id(0)] = k; }"),
      "was built from source");
}

TEST_P(LeftAlone, AProgramFromABinary) {
  const Program program = site.make_program(binary_of(program_with(site, "lone")));
  check(urProgramBuild(context, program, nullptr));
  expect_lone_refused(program, "is in a program that was not built directly from SPIR-V");
}

TEST_P(LeftAlone, AProgramFromANativeHandle) {
  ur_native_handle_t native = 0;
  check(urProgramGetNativeHandle(program_with(site, "lone"), &native));
  Program program;
  check(urProgramCreateWithNativeHandle(native, context, nullptr, program.out()));
  expect_lone_refused(program, "is in a program that was made from a native handle");
}

TEST_P(LeftAlone, AProgramThatIsLinkedFromSources) {
  std::vector<Program> parts;
  for (const char* source :
       {"uint next(uint k) { return k + 1; }",
        "uint next(uint k); kernel void lone(global uint* out, global uint* in, uint k)"
        "{ out[get_global_id(0)] = next(k); }"})
    check(urxProgramCreateWithSource(context, source, 0, nullptr, parts.emplace_back().out()));
  expect_lone_refused(linked(parts), "is in a program that was linked from several modules");
}

TEST_P(LeftAlone, ALinkedKernelThatDiffersFromAnotherOnlyInItsSecondModule) {
  const auto after_another = [this](const Words& module) {
    std::vector<Program> parts;
    for (const Words* each : {&module_with("finite_product"), &module})
      check(urProgramCreateWithIL(context, each->data(), 4 * each->size(), nullptr,
                                  parts.emplace_back().out()));
    return linked(parts);
  };
  const Kernel plain = kernel_of(after_another(module_with("lone")), "lone");
  add("scale", {{few}}, {in, in, 1});
  add(plain, {{few}}, {out, in, 1});
  expect_optimized("0-1 fused");
  start_over();
  expect_lone_refused(after_another(module_with_decoration(is_volatile)),
                      "has a volatile variable");
}

TEST_P(LeftAlone, ArgumentsThatAreTooLarge) {
  expect_refused(launch(named("large_argument"), {{few}}, {out, {noise(300).data(), 1200}}),
                 "has more than the 1024 bytes of arguments");
}

TEST_P(LeftAlone, ALaunchWithProperties) {
  expect_refused(whole_launch(named("scale"), {{few}, {few}}, {out, in, 1}, {},
                              [](urx_launch_t& each) { each.isCooperative = true; }),
                 "is launched with properties");
}

TEST_P(LeftAlone, IndicesThatAreTooLarge) {
  expect_refused(launch(named("from_offset"), {{few}, {}, {(size_t{1} << 31) - 8}}, {out}),
                 "has indices from 2^31 on");
}

TEST_P(LeftAlone, ARangeThatIsTooLarge) {
  add("scale", {{size_t{1} << 32}}, {out, in, 1});
  optimize();
  EXPECT_NE(report().find("has indices from 2^31 on"), std::string::npos);
}

TEST_P(LeftAlone, ABarrierThatDataMayKeepOneWorkItemFrom) {
  expect_refused("maybe_leave", "lets some work-items of a group miss a barrier", {{few}, {64}});
}

TEST_P(LeftAlone, ALastGroupThatIsNotFull) {
  expect_refused(launch(named("sizes"), {{200}, {64}}, {out}),
                 "has a last work-group that is not full");
}

TEST_P(LeftAlone, AQuestionAboutGroupsThatTheDriverChooses) {
  expect_refused(launch(named("sizes"), {{1}}, {out}), "asks about its work-group");
}

TEST_P(LeftAlone, SubGroupsThatTheDriverChooses) {
  expect_refused("sub_group_sums", "uses sub-groups of a size that the driver chooses",
                 {{few}, {64}});
}

TEST_P(LeftAlone, ALoopThatMayWait) {
  expect_refused("waits", "may wait in a loop for another work-item");
}

TEST_P(LeftAlone, AtomicSumsOfFloats) {
  expect_refused("adds_floats", "adds floating-point numbers atomically");
}

TEST_P(LeftAlone, ADriverThatRefusesTheBuildCostsOnlyTheGain) {
  constexpr int build_failure = -11;
  add("scale", {{few}}, {in, in, 1});
  add("scale", {{few}}, {out, in, 1});
  finalize();
  trials_may_fail = true;
  layer::inject({build_failure, "clBuildProgram", 0, true});
  optimize();
  EXPECT_EQ(layer::heal(), "clBuildProgram");
  expect_joins("", "the kernel could not be built or tried");
}

TEST_P(LeftAlone, ADriverThatRefusesAnArgumentOfAKernelWithNoTrialCostsOnlyTheGain) {
  constexpr int invalid_size = -51;
  add("scale", {{few}}, {in, in, 1});
  add("chase", {{few}}, {out, table_of(in.at())});
  finalize();
  layer::inject({invalid_size, "clSetKernelArg"});
  optimize();
  EXPECT_NE(layer::heal(), "");
  expect_joins("", "the kernel could not be built or tried");
}

ON_EACH_DEVICE(LeftAlone);

} // namespace
} // namespace conformance
