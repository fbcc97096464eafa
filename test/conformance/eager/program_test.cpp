// Programs from source and binaries, compiling and linking, and device variables.
#include "support/fixture.hpp"

namespace conformance {
namespace {

constexpr const char* answer_source = "KERNEL(answer, GLOBAL u32* out) { out[0] = ANSWER; }";
constexpr const char* caller_source = "FUNCTION u32 helper(u32);\n"
                                      "KERNEL(answer, GLOBAL u32* out) { out[0] = helper(6); }";
constexpr const char* helper_source = "#ifndef SECOND_PASS\n"
                                      "FUNCTION u32 helper(u32 value) { return value * 7; }\n"
                                      "#endif\n";
constexpr const char* variable_source = "#ifndef SECOND_PASS\n"
                                        "VARIABLE u32 table[4];\n"
                                        "#endif\n"
                                        "KERNEL(answer, GLOBAL u32* out) { out[0] = table[1]++; }";

class ProgramTest : public DeviceTest {
protected:
  uint32_t answer_of(ur_program_handle_t program) {
    const Memory& out = usm({0});
    perform(launch(kernel_of(program, "answer"), {{1}}, {out}));
    return out.read()[0];
  }

  template <class T>
  T build_info(ur_program_handle_t program, ur_program_build_info_t name) {
    return info<T>(urProgramGetBuildInfo, program, device, name);
  }

  ur_program_build_status_t build_status(ur_program_handle_t program) {
    return build_info<ur_program_build_status_t>(program, UR_PROGRAM_BUILD_INFO_STATUS);
  }

  std::string options_of(ur_program_handle_t program) {
    return info_text(urProgramGetBuildInfo, program, device, UR_PROGRAM_BUILD_INFO_OPTIONS);
  }

  Program compiled(const char* source) {
    Program program = site.make_program(source);
    check(urProgramCompile(context, program, nullptr));
    return program;
  }
};

// Rule U17
TEST_P(ProgramTest, IsBuiltWithItsOptionsAndSaysSo) {
  const Program program = site.make_program(answer_source);
  EXPECT_EQ(build_status(program), UR_PROGRAM_BUILD_STATUS_NONE);
  check(urProgramBuild(context, program, "-DANSWER=42"));
  EXPECT_EQ(answer_of(program), 42);
  EXPECT_EQ(build_status(program), UR_PROGRAM_BUILD_STATUS_SUCCESS);
  EXPECT_EQ(build_info<ur_program_binary_type_t>(program, UR_PROGRAM_BUILD_INFO_BINARY_TYPE),
            UR_PROGRAM_BINARY_TYPE_EXECUTABLE);
  EXPECT_NE(info_text(urProgramGetBuildInfo, program, device, UR_PROGRAM_BUILD_INFO_OPTIONS)
                .find("-DANSWER=42"),
            std::string::npos);
}

// Rule U17
TEST_P(ProgramTest, GivesTheOptionsOfItsLastStepAsTheyWereWritten) {
  const Program program = site.make_program(answer_source);
  EXPECT_EQ(options_of(program), "");
  EXPECT_REFUSED(urProgramBuild(context, program, "-DOTHER=1"), PROGRAM_BUILD_FAILURE);
  EXPECT_EQ(options_of(program), "-DOTHER=1");
  check(urProgramBuild(context, program, " -D ANSWER=42  -DOTHER=2"));
  EXPECT_EQ(options_of(program), " -D ANSWER=42  -DOTHER=2");

  const Program part = site.make_program(answer_source);
  check(urProgramCompile(context, part, "-DANSWER=7"));
  EXPECT_EQ(options_of(part), "-DANSWER=7");
  const ur_program_handle_t parts[] = {part};
  Program linked;
  check(urProgramLink(context, 1, parts, nullptr, linked.out()));
  EXPECT_EQ(options_of(linked), "");

  const Program loaded = site.make_program(binary_of(program));
  check(urProgramBuild(context, loaded, "-DUNUSED"));
  EXPECT_EQ(options_of(loaded), "-DUNUSED");
}

// Rule X2
TEST_P(ProgramTest, TakesOnlyTheGivenLengthOfItsSourceAndCopiesIt) {
  std::string source = site.source_of(answer_source);
  const size_t length = source.size();
  source += "this is not code";
  Program program;
  check(urxProgramCreateWithSource(context, source.c_str(), length, nullptr, program.out()));
  source.assign(source.size(), '!');
  check(urProgramBuildExp(program, 1, &device, "-DANSWER=7"));
  EXPECT_EQ(answer_of(program), 7);
}

// Rule U17
TEST_P(ProgramTest, DescribesItself) {
  auto* program = site.program();
  EXPECT_EQ(info<ur_context_handle_t>(urProgramGetInfo, program, UR_PROGRAM_INFO_CONTEXT), context);
  EXPECT_EQ(info<uint32_t>(urProgramGetInfo, program, UR_PROGRAM_INFO_NUM_DEVICES), 1);
  EXPECT_EQ(info<ur_device_handle_t>(urProgramGetInfo, program, UR_PROGRAM_INFO_DEVICES), device);
  const std::string names =
      ";" + info_text(urProgramGetInfo, program, UR_PROGRAM_INFO_KERNEL_NAMES) + ";";
  EXPECT_NE(names.find(";scramble;"), std::string::npos) << names;
  EXPECT_EQ(info<size_t>(urProgramGetInfo, program, UR_PROGRAM_INFO_NUM_KERNELS),
            std::count(names.begin(), names.end(), ';') - 1);
}

// Rule U18
TEST_P(ProgramTest, ACompileErrorComesWithTheCompilersLog) {
  const Program program = site.make_program(answer_source);
  Kernel kernel;
  EXPECT_REFUSED(urKernelCreate(program, "answer", kernel.out()), INVALID_PROGRAM_EXECUTABLE);
  EXPECT_REFUSED(urProgramBuild(context, program, nullptr), PROGRAM_BUILD_FAILURE, "ANSWER");
  EXPECT_EQ(build_status(program), UR_PROGRAM_BUILD_STATUS_ERROR);
  EXPECT_NE(
      info_text(urProgramGetBuildInfo, program, device, UR_PROGRAM_BUILD_INFO_LOG).find("ANSWER"),
      std::string::npos);
  EXPECT_REFUSED(urKernelCreate(program, "answer", kernel.out()), INVALID_PROGRAM_EXECUTABLE);
  EXPECT_REFUSED(urProgramCompile(context, site.make_program(answer_source), nullptr),
                 PROGRAM_BUILD_FAILURE, "ANSWER");

  EXPECT_REFUSED(urProgramCompileExp(site.make_program(answer_source), 1, &device, nullptr),
                 PROGRAM_BUILD_FAILURE, "ANSWER");
  EXPECT_REFUSED(urProgramBuildExp(program, 1, &device, nullptr), PROGRAM_BUILD_FAILURE, "ANSWER");
  check(urProgramBuild(context, program, "-DANSWER=42"));
  EXPECT_EQ(answer_of(program), 42);
}

// Rule U17
TEST_P(ProgramTest, IsRebuiltFromItsBinary) {
  Bytes binary = binary_of(site.program());
  const Program program = site.make_program(binary);
  std::fill(binary.begin(), binary.end(), 0);
  check(urProgramBuild(context, program, nullptr));
  const Memory& out = usm(row(3));
  perform(launch(kernel_of(program, "affine"), {{width}}, {out, out, 10, 4}));
  EXPECT_EQ(out.read(), row(34));
}

// Rule U17
TEST_P(ProgramTest, IsLinkedFromCompiledParts) {
  const Program caller = compiled(caller_source);
  const Program helper = site.make_program(helper_source);
  check(urProgramCompileExp(helper, 1, &device, nullptr));
  EXPECT_EQ(build_info<ur_program_binary_type_t>(caller, UR_PROGRAM_BUILD_INFO_BINARY_TYPE),
            UR_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
  const ur_program_handle_t parts[] = {caller, helper};
  Program linked;
  check(urProgramLink(context, 2, parts, nullptr, linked.out()));
  EXPECT_EQ(answer_of(linked), 42);
  check(urProgramLinkExp(context, 1, &device, 2, parts, nullptr, linked.out()));
  EXPECT_EQ(answer_of(linked), 42);
}

// Rule U18
TEST_P(ProgramTest, ALinkWithAMissingFunctionFails) {
  const Program caller = compiled(caller_source);
  const ur_program_handle_t parts[] = {caller};
  Program linked;
  EXPECT_REFUSED(urProgramLink(context, 1, parts, nullptr, linked.out()), PROGRAM_LINK_FAILURE);
  EXPECT_REFUSED(urProgramLinkExp(context, 1, &device, 1, parts, nullptr, linked.out()),
                 PROGRAM_LINK_FAILURE);
  EXPECT_REFUSED(urProgramLink(context, 0, parts, nullptr, linked.out()), INVALID_SIZE);
}

// Rule U18
TEST_P(ProgramTest, AFailedLinkAlwaysSetsItsOutput) {
  const Program caller = compiled(caller_source);
  const ur_program_handle_t parts[] = {caller, nullptr};
  const auto expect_set = [&](const char* cause, auto link, auto... arguments) {
    int marker = 0;
    auto* const stale = reinterpret_cast<ur_program_handle_t>(&marker);
    ur_program_handle_t output = stale;
    EXPECT_NE(link(arguments..., nullptr, &output), UR_RESULT_SUCCESS) << cause;
    ASSERT_NE(output, stale) << cause;
    const Program holds_log(output);
    if (output != nullptr) {
      EXPECT_EQ(build_status(output), UR_PROGRAM_BUILD_STATUS_ERROR) << cause;
    }
  };
  expect_set("a missing function", urProgramLink, context, 1, parts);
  expect_set("no part", urProgramLink, context, 0, parts);
  expect_set("no list", urProgramLink, context, 1, nullptr);
  expect_set("a null part", urProgramLink, context, 2, parts);
  expect_set("no context", urProgramLink, nullptr, 1, parts);
  expect_set("a missing function", urProgramLinkExp, context, 1, &device, 1, parts);
  expect_set("no part", urProgramLinkExp, context, 1, &device, 0, parts);
  expect_set("no device", urProgramLinkExp, context, 0, &device, 1, parts);
  expect_set("no context", urProgramLinkExp, nullptr, 1, &device, 1, parts);
}

// Rule U17
TEST_P(ProgramTest, ABinaryMayBeBuiltTwice) {
  const Program program = site.make_program(binary_of(site.program()));
  check(urProgramBuild(context, program, nullptr));
  check(urProgramBuild(context, program, nullptr));
  const Memory& out = usm();
  perform(launch(kernel_of(program, "invert"), {{width}}, {out, out}));
  EXPECT_EQ(out.read(), row(~0U));
}

// Rule U18
TEST_P(ProgramTest, ABinaryThatIsCutShortIsInvalid) {
  const Program whole = site.make_program(answer_source);
  check(urProgramBuild(context, whole, "-DANSWER=42"));
  const Bytes binary = binary_of(whole);
  for (size_t size : {size_t{3}, binary.size() / 2, binary.size() * 7 / 8}) {
    const Bytes start(binary.data(), binary.data() + size);
    const uint8_t* data = start.data();
    Program program;
    ur_result_t result =
        urProgramCreateWithBinary(context, 1, &device, &size, &data, nullptr, program.out());
    // A driver may look at it only now.
    if (result == UR_RESULT_SUCCESS)
      result = urProgramBuild(context, program, nullptr);
    EXPECT_EQ(result, UR_RESULT_ERROR_INVALID_BINARY) << size << " of " << binary.size();
  }
}

// Rule U18
TEST_P(ProgramTest, CreationRefusesWhatIsNotAProgram) {
  const Bytes junk = bytes_of(noise(64));
  const uint8_t* data = junk.data();
  size_t size = junk.size();
  const ur_program_properties_t missing{UR_STRUCTURE_TYPE_PROGRAM_PROPERTIES, nullptr, 1, nullptr};
  Program program;
  EXPECT_REFUSED(
      urProgramCreateWithBinary(context, 1, &device, &size, &data, nullptr, program.out()),
      INVALID_BINARY);
  size_t none = 0;
  EXPECT_REFUSED(
      urProgramCreateWithBinary(context, 1, &device, &none, &data, nullptr, program.out()),
      INVALID_BINARY);
  EXPECT_REFUSED(
      urProgramCreateWithBinary(context, 0, &device, &size, &data, nullptr, program.out()),
      INVALID_SIZE);
  EXPECT_REFUSED(urProgramCreateWithIL(context, data, 0, nullptr, program.out()), INVALID_SIZE);
  EXPECT_REFUSED(urProgramCreateWithIL(context, data, size, &missing, program.out()),
                 INVALID_NULL_POINTER, "pMetadatas");
  if (info_text(urDeviceGetInfo, device, UR_DEVICE_INFO_IL_VERSION).empty())
    EXPECT_REFUSED(urProgramCreateWithIL(context, data, size, nullptr, program.out()),
                   COMPILER_NOT_AVAILABLE);
  else
    EXPECT_REFUSED(urProgramCreateWithIL(context, data, size, nullptr, program.out()),
                   INVALID_BINARY);
  EXPECT_EQ(program.get(), nullptr);
}

// Rule X2
TEST_P(ProgramTest, CreationRefusesNoSourceAndSourceWithNoCompiler) {
  Program program;
  if (info<urx_source_language_t>(urxDeviceGetInfo, device, URX_DEVICE_INFO_SOURCE_LANGUAGE) ==
      URX_SOURCE_LANGUAGE_NONE)
    EXPECT_REFUSED(urxProgramCreateWithSource(context, ";", 0, nullptr, program.out()),
                   COMPILER_NOT_AVAILABLE);
  else
    EXPECT_REFUSED(urxProgramCreateWithSource(context, "", 0, nullptr, program.out()),
                   INVALID_SIZE);
  EXPECT_EQ(program.get(), nullptr);
}

// Rule U17
TEST_P(ProgramTest, KnowsItsFunctionsWhetherOrNotItHasTheirAddresses) {
  void* address = nullptr;
  const ur_result_t result =
      urProgramGetFunctionPointer(device, site.program(), "affine", &address);
  if (result != UR_RESULT_ERROR_FUNCTION_ADDRESS_NOT_AVAILABLE) {
    check(result);
    EXPECT_NE(address, nullptr);
  }
  EXPECT_REFUSED(urProgramGetFunctionPointer(device, site.program(), "absent", &address),
                 INVALID_KERNEL_NAME, "absent");
}

// Rule R2
TEST_P(ProgramTest, IsNotBuiltInAnotherContext) {
  const Program foreign = foreign_site().make_program(answer_source);
  EXPECT_REFUSED(urProgramBuild(context, foreign, "-DANSWER=1"), INVALID_PROGRAM, "context");
  EXPECT_REFUSED(urProgramCompile(context, foreign, "-DANSWER=1"), INVALID_PROGRAM, "context");
  const ur_program_handle_t parts[] = {foreign};
  Program linked;
  EXPECT_REFUSED(urProgramLink(context, 1, parts, nullptr, linked.out()), INVALID_PROGRAM,
                 "context");
  EXPECT_REFUSED(urProgramLinkExp(context, 1, &device, 1, parts, nullptr, linked.out()),
                 INVALID_PROGRAM, "context");
}

// Rule U19
TEST_P(ProgramTest, HasDeviceVariablesThatKernelsAndTheHostShare) {
  uint32_t word = 41;
  if (!supports(UR_DEVICE_INFO_GLOBAL_VARIABLE_SUPPORT)) {
    EXPECT_REFUSED(urEnqueueDeviceGlobalVariableWrite(queue, site.program(), "table", true, 4, 4,
                                                      &word, 0, nullptr, nullptr),
                   UNSUPPORTED_FEATURE);
    require(UR_DEVICE_INFO_GLOBAL_VARIABLE_SUPPORT);
  }
  const Program program = site.make_program(variable_source);
  const bool is_opencl_c =
      info<urx_source_language_t>(urxDeviceGetInfo, device, URX_DEVICE_INFO_SOURCE_LANGUAGE) ==
      URX_SOURCE_LANGUAGE_OPENCL_C;
  check(urProgramBuild(context, program, is_opencl_c ? "-cl-std=CL2.0" : nullptr));
  const auto read = [&](const char* name, size_t offset) {
    return urEnqueueDeviceGlobalVariableRead(queue, program, name, true, 4, offset, &word, 0,
                                             nullptr, nullptr);
  };
  check(urEnqueueDeviceGlobalVariableWrite(queue, program, "table", true, 4, 4, &word, 0, nullptr,
                                           nullptr));
  EXPECT_EQ(answer_of(program), 41);
  check(read("table", 4));
  EXPECT_EQ(word, 42);

  size_t size = 0;
  void* address = nullptr;
  check(urProgramGetGlobalVariablePointer(device, program, "table", &size, &address));
  EXPECT_EQ(size, 16);
  EXPECT_NE(address, nullptr);
  EXPECT_REFUSED(read("table", 13), INVALID_VALUE, "13", "16");
  EXPECT_REFUSED(read("absent", 0), INVALID_VALUE, "absent");
  EXPECT_REFUSED(urProgramGetGlobalVariablePointer(device, program, "absent", &size, &address),
                 INVALID_VALUE, "absent");
}

ON_EACH_DEVICE(ProgramTest);

class Spirv : public DeviceTest {
protected:
  Spirv() { check(urProgramCreateWithIL(context, il.data(), il.size(), nullptr, program.out())); }

  uint32_t constant_of(ur_program_handle_t built) {
    const Memory& out = usm({0});
    perform(launch(kernel_of(built, "read_constant"), {{1}}, {out}));
    return out.read()[0];
  }

  const std::string_view il = spirv_for(device);
  Program program;
};

// Rule U17
TEST_P(Spirv, IsCompiledAndLinkedAndGivesItsIlBack) {
  const auto copy = info_list<char>(urProgramGetInfo, program, UR_PROGRAM_INFO_IL);
  EXPECT_TRUE(std::string_view(copy.data(), copy.size()) == il);
  check(urProgramCompile(context, program, nullptr));
  const ur_program_handle_t parts[] = {program};
  Program linked;
  check(urProgramLink(context, 1, parts, nullptr, linked.out()));
  EXPECT_EQ(constant_of(linked), 5);
}

// Rule U53
TEST_P(Spirv, IsBuiltWithTheLastValueOfASpecializationConstant) {
  require(UR_DEVICE_INFO_PROGRAM_SET_SPECIALIZATION_CONSTANTS);
  const auto specialize = [&](uint32_t id, const uint32_t* value) {
    const ur_specialization_constant_info_t constant{id, sizeof *value, value};
    return urProgramSetSpecializationConstants(program, 1, &constant);
  };
  uint32_t value = 41;
  check(specialize(7, &value));
  check(specialize(7, &++value));
  value = 0;
  EXPECT_REFUSED(specialize(99, &value), INVALID_SPEC_ID, "99");
  EXPECT_REFUSED(specialize(7, nullptr), INVALID_VALUE);
  check(urProgramBuild(context, program, nullptr));
  EXPECT_EQ(constant_of(program), 42);
}

ON_EACH_DEVICE(Spirv);

} // namespace
} // namespace conformance
