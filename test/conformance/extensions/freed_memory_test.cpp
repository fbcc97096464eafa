// USM that is freed while a command buffer still names it.
#include "extensions/helpers.hpp"

namespace conformance {
namespace {

class CommandBufferFreedMemory : public DeviceTest {
protected:
  ur_result_t submit(const Recording& recording) {
    return urEnqueueCommandBufferExp(queue, recording, 0, nullptr, nullptr);
  }
  std::optional<Memory> make_doomed() {
    return std::make_optional<Memory>(site, Storage::device, row(1));
  }

  const Memory& out = usm();
};

// Rule R21
TEST_P(CommandBufferFreedMemory, ACopyOrFillOfItIsRefusedAndNothingRuns) {
  for (const Options options : every_kind_of_buffer)
    for (int kind = 0; kind < 4; ++kind) {
      SCOPED_TRACE(testing::Message() << options << ", kind " << kind);
      const Memory& other = buffer();
      std::optional<Memory> doomed = make_doomed();
      const Command commands[] = {
          usm_copy(doomed->at(), out.at(), row_size), usm_copy(out.at(), doomed->at(4), 4),
          usm_fill(doomed->at(), {1}, row_size),
          buffer_read_rect(doomed->at(), other.buffer(), {.region = {4, 2, 1}})};
      Recording early(site, options), recording(site, options), parent(site, options);
      early.add(commands[kind]);
      recording.add(commands[kind], {.after = {recording.add(push_digit(out, 1))}});
      recording.finalize();
      parent.add(child(recording));
      parent.finalize();
      doomed.reset();
      EXPECT_REFUSED(urCommandBufferFinalizeExp(early), INVALID_MEM_OBJECT, "command 0", "freed");
      EXPECT_REFUSED(urEnqueueCommandBufferExp(queue, recording, 0, nullptr, nullptr),
                     INVALID_MEM_OBJECT, "command 1", "freed");
      EXPECT_EQ(submit(recording), UR_RESULT_ERROR_INVALID_MEM_OBJECT);
      EXPECT_EQ(submit(parent), UR_RESULT_ERROR_INVALID_MEM_OBJECT);
      EXPECT_EQ(urxCommandBufferProfile(recording, queue), UR_RESULT_ERROR_INVALID_MEM_OBJECT);
      finish();
      EXPECT_EQ(out.read(), row(0));
    }
}

// Rule R21
TEST_P(CommandBufferFreedMemory, AFlagInItIsRefused) {
  std::optional<Memory> doomed = make_doomed();
  Recording body(site), recording(site);
  body.add(push_digit(out, 1));
  body.finalize();
  recording.add(conditional(URX_CONDITION_IF_NONZERO, doomed->at(), body));
  recording.finalize();
  recording.run(queue);
  doomed.reset();
  EXPECT_EQ(submit(recording), UR_RESULT_ERROR_INVALID_MEM_OBJECT);
  finish();
  EXPECT_EQ(out.read(), row(1));
}

// Rule R21
TEST_P(CommandBufferFreedMemory, TheBufferRunsOnceTheCommandIsOffOrUpdated) {
  const Memory& next = usm(row(5));
  std::optional<Memory> doomed = make_doomed();
  Recording recording(site, updatable_in_order);
  const Node copy = recording.add(usm_copy(out.at(), doomed->at(), row_size));
  recording.add(push_digit(out, 2));
  recording.finalize();
  recording.run(queue);
  doomed.reset();
  check(set_enabled(recording, copy.handle, false));
  recording.run(queue);
  EXPECT_EQ(out.read(), row(122));
  check(set_enabled(recording, copy.handle, true));
  EXPECT_EQ(submit(recording), UR_RESULT_ERROR_INVALID_MEM_OBJECT);
  const urx_copy_update_t update{.hCommand = copy.handle, .source = {.pMemory = next.at()}};
  check(urxCommandBufferUpdateCopies(recording, 1, &update));
  recording.run(queue);
  EXPECT_EQ(out.read(), row(52));
}

// Rule R21
TEST_P(CommandBufferFreedMemory, AnotherAllocationAtItsAddressServesIfItIsLargeEnough) {
  require(UR_DEVICE_INFO_ASYNC_USM_ALLOCATIONS_SUPPORT_EXP);
  uint8_t *first = nullptr, *again = nullptr;
  check(allocation(first, row_size).enqueue(queue));
  Recording recording(site, in_order);
  recording.add(usm_fill(first, bytes_of({3}), row_size));
  recording.add(usm_copy(out.at(), first, row_size));
  recording.finalize();
  recording.submit(queue);
  for (const size_t size : {row_size - 4, row_size}) {
    check(free_of(first).enqueue(queue));
    check(allocation(again, size).enqueue(queue));
    ASSERT_EQ(again, first);
    finish();
    out.write(row(0));
    EXPECT_EQ(submit(recording),
              size == row_size ? UR_RESULT_SUCCESS : UR_RESULT_ERROR_INVALID_MEM_OBJECT);
  }
  check(free_of(first).enqueue(queue));
  finish();
  EXPECT_EQ(out.read(), row(3));
}

ON_EACH_DEVICE(CommandBufferFreedMemory);

} // namespace
} // namespace conformance
