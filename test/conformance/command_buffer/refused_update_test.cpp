// A batch with one bad element changes nothing.
#include "support/fixture.hpp"

namespace conformance {
namespace {

class CommandBufferRefusedUpdate : public DeviceTest {
protected:
  CommandBufferRefusedUpdate()
      : good(recording.add(push_digit(out, 1))),
        target(recording.add(launch(kernel("affine"), {{width}, {4}}, {out, out, 10, 2},
                                    {kernel("slow_affine"), kernel("locals")}))),
        fill(recording.add(usm_fill(usm().at(), {1}, row_size))),
        locals(recording.add(
            launch(kernel("locals"), one_group, LocalCounts{1, 2, 3}.arguments(intact)))) {
    recording.finalize();
  }

  /// Puts `bad` after valid changes, one of them to the command that it names.
  ur_result_t update_with(const Update& bad) {
    return recording.try_update({{good, {{3, 7}}}, {target, {{3, 8}}}, bad});
  }

  void TearDown() override {
    recording.run(queue);
    EXPECT_EQ(out.read(), row(12));
    EXPECT_EQ(intact.read(), (LocalCounts{1, 2, 3}.intact()));
    // Nothing staged by a refused batch may ride along with the next one.
    recording.set(target, 2, 100);
    recording.run(queue);
    EXPECT_EQ(out.read(), row(12102));
  }

  const Memory& out = usm();
  const Memory& intact = usm(Words(4));
  Recording recording{site, updatable_in_order};
  Node good;
  Node target;
  Node fill;
  Node locals;
};

// Rule R13
TEST_P(CommandBufferRefusedUpdate, AnIndexPastTheLastArgument) {
  for (const Argument& argument : Arguments{1, out, buffer(), Local{4}})
    EXPECT_REFUSED(update_with({target, {{17, argument}}}), INVALID_KERNEL_ARGUMENT_INDEX, "17",
                   "4");
  EXPECT_REFUSED(update_with({target, {{4, 1}}}), INVALID_KERNEL_ARGUMENT_INDEX);
}

// Rule R13
TEST_P(CommandBufferRefusedUpdate, AValueOfTheWrongSize) {
  EXPECT_REFUSED(update_with({target, {{2, Argument::of(uint64_t{1})}}}),
                 INVALID_KERNEL_ARGUMENT_SIZE, "8");
  EXPECT_REFUSED(update_with({target, {{2, Argument::of(uint16_t{1})}}}),
                 INVALID_KERNEL_ARGUMENT_SIZE, "2");
  EXPECT_REFUSED(update_with({locals, {{1, Local{0}}}}), INVALID_KERNEL_ARGUMENT_SIZE, "0");
}

// Rule R13
TEST_P(CommandBufferRefusedUpdate, ABufferOfAnotherContext) {
  const Memory foreign(foreign_site(), Storage::buffer, row(0));
  EXPECT_REFUSED(update_with({target, {{1, foreign}}}), INVALID_MEM_OBJECT, "context");
}

// Rule R13
TEST_P(CommandBufferRefusedUpdate, TooMuchLocalMemory) {
  const auto limit = device_info<uint64_t>(UR_DEVICE_INFO_LOCAL_MEM_SIZE);
  EXPECT_REFUSED(update_with({locals, {{1, Local{limit}}}}), OUT_OF_RESOURCES,
                 std::to_string(limit));
  EXPECT_REFUSED(update_with({locals, {{1, Local{SIZE_MAX - 8}}}}), OUT_OF_RESOURCES);
}

// Rule R13
TEST_P(CommandBufferRefusedUpdate, ADimensionOutsideOneToThree) {
  EXPECT_REFUSED(update_with({.node = target, .dimensions = 0, .global = {4}}),
                 INVALID_WORK_DIMENSION, "0");
  EXPECT_REFUSED(update_with({.node = target, .dimensions = 4}), INVALID_WORK_DIMENSION, "4");
}

// Rule R13
TEST_P(CommandBufferRefusedUpdate, ANewDimensionWithoutBothSizeAndOffset) {
  EXPECT_REFUSED(update_with({.node = target, .dimensions = 2, .global = {4, 2}}), INVALID_VALUE,
                 "newWorkDim");
  EXPECT_REFUSED(update_with({.node = target, .dimensions = 2, .offset = {0, 0}}), INVALID_VALUE,
                 "newWorkDim");
}

// Rule R13
TEST_P(CommandBufferRefusedUpdate, ALocalSizeThatCannotRun) {
  const size_t huge = 2 * device_info<size_t>(UR_DEVICE_INFO_MAX_WORK_GROUP_SIZE);
  EXPECT_REFUSED(update_with({.node = target, .local = {0}}), INVALID_WORK_GROUP_SIZE, "0");
  EXPECT_REFUSED(update_with({.node = target, .local = {3}}), INVALID_WORK_GROUP_SIZE, "3", "8");
  EXPECT_REFUSED(update_with({.node = target, .global = {huge}, .local = {huge}}),
                 INVALID_WORK_GROUP_SIZE, std::to_string(huge));
}

// Rule R13
TEST_P(CommandBufferRefusedUpdate, AKernelThatWasNotDeclared) {
  EXPECT_REFUSED(update_with({.node = target, .kernel = kernel("scramble")}), INVALID_VALUE,
                 "alternative");
  EXPECT_REFUSED(update_with({.node = good, .kernel = kernel("slow_affine")}), INVALID_VALUE,
                 "alternative");
}

// Rule R13
TEST_P(CommandBufferRefusedUpdate, ASwapThatLeavesAnArgumentUnset) {
  // What the kernel object holds is not the command's to use.
  set_arguments(kernel("slow_affine"), {out, out, 1, 1, 1});
  EXPECT_REFUSED(update_with({.node = target, .kernel = kernel("slow_affine")}),
                 INVALID_KERNEL_ARGS, "4");
}

// Rule R13
TEST_P(CommandBufferRefusedUpdate, ACommandThatIsNotALaunchOfThisBuffer) {
  Recording other(site, updatable);
  const Node stranger = other.add(push_digit(out, 5));
  other.finalize();
  EXPECT_REFUSED(update_with({.node = fill}), INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP, "launch");
  EXPECT_REFUSED(update_with({.node = stranger}), INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP,
                 "buffer");
  EXPECT_REFUSED(update_with({}), INVALID_NULL_HANDLE, "hCommand");
}

// Rule R13
TEST_P(CommandBufferRefusedUpdate, ABufferThatIsNotUpdatable) {
  const Recording fixed(site);
  fixed.finalize();
  EXPECT_REFUSED(fixed.try_update({{target, {{3, 9}}}}), INVALID_OPERATION, "updatable");
}

// Rule R13
TEST_P(CommandBufferRefusedUpdate, AnEmptyBatchOrAMissingList) {
  using Descriptor = ur_exp_command_buffer_update_kernel_launch_desc_t;
  const Descriptor nothing{.hCommand = target.handle, .newWorkDim = 1};
  EXPECT_REFUSED(urCommandBufferUpdateKernelLaunchExp(recording, 0, &nothing), INVALID_SIZE, "0");
  EXPECT_REFUSED(urCommandBufferUpdateKernelLaunchExp(recording, 1, nullptr), INVALID_NULL_POINTER);
  for (const auto count : {&Descriptor::numNewMemObjArgs, &Descriptor::numNewPointerArgs,
                           &Descriptor::numNewValueArgs}) {
    Descriptor missing = nothing;
    missing.*count = 1;
    EXPECT_REFUSED(urCommandBufferUpdateKernelLaunchExp(recording, 1, &missing),
                   INVALID_NULL_POINTER, "null");
  }
}

ON_EACH_DEVICE(CommandBufferRefusedUpdate);

} // namespace
} // namespace conformance
