#include <reprise.hpp>

#include <gtest/gtest.h>

#include <future>

namespace {

using namespace reprise;
using Ints = std::vector<int>;

constexpr char opencl_c[] = "#define KERNEL kernel\n#define GLOBAL global\n"
                            "#define ID get_global_id(0)\n";
constexpr char cuda_or_hip[] = "#define KERNEL extern \"C\" __global__\n#define GLOBAL\n"
                               "#define ID (blockIdx.x * blockDim.x + threadIdx.x)\n";
constexpr char kernels[] = R"(
KERNEL void add(GLOBAL int* sums, int n) { sums[ID] += n; }
KERNEL void subtract(GLOBAL int* sums, int n) { sums[ID] -= n; }
KERNEL void scale(GLOBAL int* out, GLOBAL const int* in, float factor) {
  out[ID] = in ? (int)(in[ID] * factor) : -1;
})";

template <size_t Index, class Recorded, class Value>
concept Takes = requires(Recorded launch, Value value) {
  launch.template set<Index>(value);
};

using Addition = decltype(std::declval<CommandBuffer>().launch(nullptr, 1, std::span<int>(), 1.0F));
static_assert(std::same_as<Addition, Launch<int*, float>>);
static_assert(Takes<0, Addition, Array<int>> && Takes<0, Addition, std::nullptr_t> &&
              Takes<1, Addition, int>);
static_assert(!Takes<0, Addition, Array<float>> && !Takes<0, Addition, const int*> &&
              !Takes<0, Addition, int> && !Takes<1, Addition, int*>);

template <class Target, class To, class From>
concept Copies = requires(Target target) {
  target.copy(std::declval<To>(), std::declval<From>());
};
template <class Target>
constexpr bool copies_only_lasting_bytes =
    Copies<Target, Array<int>&, const Ints&>&& Copies<Target, std::span<int>, std::span<int>> &&
    !Copies<Target, Array<int>&, Ints> && !Copies<Target, Ints, Array<int>&> &&
    !Copies<Target, std::span<std::string>, std::span<std::string>>;
static_assert(copies_only_lasting_bytes<Queue> && copies_only_lasting_bytes<CommandBuffer>);

template <class Call>
std::string refusal_of(Call call, ur_result_t expected) {
  try {
    call();
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), expected) << error.what();
    return error.what();
  }
  return "";
}

#define EXPECT_REFUSED(call, code, words)                                                          \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, words,                                                 \
                      refusal_of([&] { call; }, UR_RESULT_ERROR_##code))

class Header : public testing::Test {
protected:
  Array<int> array(const Ints& values, Memory memory = Memory::device) {
    Array<int> made(context, values.size(), memory);
    queue.copy(made, values);
    queue.finish();
    return made;
  }
  Ints read(const Array<int>& from) {
    Ints values(from.size());
    queue.copy(values, from);
    queue.finish();
    return values;
  }

  Context context;
  Queue queue{context};
  std::string dialect =
      context.device().language() == URX_SOURCE_LANGUAGE_OPENCL_C ? opencl_c : cuda_or_hip;
  Program program{context, dialect + kernels};
  Kernel add = program.kernel("add");
  CommandBuffer buffer{context};
};

TEST_F(Header, ADeviceIsChosenWhateverTheCaseAndTheSpaces) {
  std::string wanted = " " + context.device().backend() + " :\r\n";
  wanted[1] = static_cast<char>(std::toupper(wanted[1]));
  EXPECT_EQ(Device(wanted).get(), context.device().get());
  EXPECT_REFUSED(Device("abacus"), DEVICE_NOT_FOUND, context.device().description());
}

TEST_F(Header, AFailureHasItsSentence) {
  EXPECT_REFUSED(Program(context, dialect + "KERNEL void k() { misspelt; }"), PROGRAM_BUILD_FAILURE,
                 "misspelt");
  EXPECT_REFUSED(std::ignore = program.kernel("absent"), INVALID_KERNEL_NAME, "absent");
  EXPECT_REFUSED(Array<int>(context, SIZE_MAX / 2), INVALID_USM_SIZE, "too large");
  const Array<int> one = array({1});
  const Ints two(2);
  EXPECT_REFUSED(queue.copy(one, two), INVALID_SIZE, "1 elements, and its source 2");
}

TEST_F(Header, CopiesOfAHandleShareItsObject) {
  const auto references = [this] {
    return ask<uint32_t>(urKernelGetInfo, add, UR_KERNEL_INFO_REFERENCE_COUNT);
  };
  const uint32_t before = references();
  Kernel copy = add, moved = std::move(copy);
  EXPECT_EQ(references(), before + 1);
  moved = Kernel();
  EXPECT_EQ(references(), before);
}

TEST_F(Header, AnUpdateConvertsItsValueToTheRecordedType) {
  const Array<int> out = array({0, 0}), in = array({1, 2}, Memory::shared);
  const auto launch = buffer.launch(program.kernel("scale"), 2, out, in, 1.0F);
  buffer.finalize();
  launch.set<2>(3);
  queue.submit(buffer);
  EXPECT_EQ(read(out), (Ints{3, 6}));
  launch.set<1>(nullptr);
  launch.set_range(Range(1).grouped(1));
  queue.submit(buffer);
  EXPECT_EQ(read(out), (Ints{-1, 6}));
}

TEST_F(Header, ABatchCopiesItsValuesAndIsAllOrNothing) {
  const Array<int> first = array({0, 0}), second = array({0, 0});
  const Kernel subtract = program.kernel("subtract");
  ur_kernel_handle_t alternatives[] = {subtract};
  const int one = 1;
  const auto typed = buffer.launch(add, 2, first, 1);
  const auto listed =
      buffer.launch_list(add, 2, std::array{argument(first), argument(one)}, alternatives);
  buffer.finalize();

  Updates batch;
  batch.set<1>(typed, 1000);
  batch.set(listed, 9, argument(one));
  EXPECT_REFUSED(batch.apply(buffer), INVALID_KERNEL_ARGUMENT_INDEX, "9");
  queue.submit(buffer);
  for (int n = 0; n <= 100; ++n) {
    batch.set(listed, 1, argument(n));
    batch.set<0>(typed, second);
  }
  batch.set_kernel(listed, subtract);
  batch.set_range(listed, 1);
  batch.apply(buffer);
  queue.submit(buffer);
  EXPECT_EQ(read(first), (Ints{-98, 2}));
  EXPECT_EQ(read(second), (Ints{1, 1}));
}

TEST_F(Header, FillsCopiesAndTemporariesAreRecordedAndChanged) {
  const Array<int> first = array({0, 0}), second = array({0});
  const std::span<int> own = buffer.allocate<int>(2);
  const Fill fill = buffer.fill(own, 5);
  const auto launch = buffer.launch(add, 2, own, 1);
  const Copy copy = buffer.copy(first, own);
  buffer.free(own.data());
  buffer.finalize();
  queue.submit(buffer);
  fill.set(own, 7);
  launch.enable(false);
  copy.set(second, own.last(1));
  queue.submit(buffer);
  EXPECT_EQ(read(first), (Ints{6, 6}));
  EXPECT_EQ(read(second), Ints{7});
}

TEST_F(Header, AWaitThrowsWhatAHostFunctionThrewOnce) {
  buffer.host([] { throw std::domain_error("from the host"); });
  buffer.finalize();
  queue.submit(buffer);
  EXPECT_THROW(queue.finish(), std::domain_error);
  EXPECT_NO_THROW(queue.finish());
}

TEST_F(Header, AChildsHostFunctionLastsUntilItsParentsLastSubmissionHasEnded) {
  std::promise<void> gate;
  const auto calls = std::make_shared<int>(0);
  {
    CommandBuffer child(context);
    child.host([calls, opened = gate.get_future().share()] {
      opened.wait();
      ++*calls;
    });
    child.finalize();
    buffer.child(child);
  }
  buffer.finalize();
  queue.submit(buffer);
  queue.submit(buffer);
  EXPECT_FALSE(queue.mark().is_done());
  gate.set_value();
  buffer = CommandBuffer(context);
  EXPECT_EQ(*calls, 2);
  EXPECT_EQ(calls.use_count(), 1);
}

TEST_F(Header, AQueueWaitsForAnothersEvent) {
  const Array<int> sums = array({0});
  const Queue other(context);
  for (int turn = 0; turn < 20; ++turn)
    other.launch(add, 1, sums, 1);
  queue.wait_for(other.mark());
  EXPECT_EQ(read(sums), Ints{20});
}

} // namespace
