// An update and a submission, through the C API and through the C++ header.
#include <reprise.hpp>

namespace {

struct Work {
  Work(const char* source, size_t size) : program(context, source), sums(context, size) {
    buffer.finalize();
  }

  reprise::Context context{reprise::Device("opencl")};
  reprise::Queue queue{context};
  reprise::Program program;
  reprise::Array<int> sums;
  reprise::CommandBuffer buffer{context};
  reprise::Launch<int*, int> step = buffer.launch(program.kernel("add"), sums.size(), sums, 0);
};

Work* work;

} // namespace

#pragma GCC visibility push(default)
extern "C" {

void start(const char* source, size_t size) {
  work = new Work(source, size);
  work->queue.fill(work->sums, 0);
}

void update_in_c(int count) {
  for (int n = 0; n < count; ++n) {
    const ur_exp_command_buffer_update_value_arg_desc_t value{
        .argIndex = 1, .argSize = sizeof n, .pNewValueArg = &n};
    const ur_exp_command_buffer_update_kernel_launch_desc_t update{
        .hCommand = work->step, .numNewValueArgs = 1, .pNewValueArgList = &value};
    if (urCommandBufferUpdateKernelLaunchExp(work->buffer, 1, &update) != UR_RESULT_SUCCESS ||
        urEnqueueCommandBufferExp(work->queue, work->buffer, 0, nullptr, nullptr) !=
            UR_RESULT_SUCCESS)
      std::abort();
  }
}

void update_in_cpp(int count) {
  for (int n = 0; n < count; ++n) {
    work->step.set<1>(n);
    work->queue.submit(work->buffer);
  }
}

/// Gives the last sum.
int finish() {
  work->queue.finish();
  return work->sums[work->sums.size() - 1];
}
}
#pragma GCC visibility pop
