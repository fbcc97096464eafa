// Gives each fragment of C in the manual the variables that it uses, and checks what it does.
#include "getting-started_1.inc"
#include "getting-started_2.inc"
#include "getting-started_3.inc"

#include <ur_print.h>

#include <string.h>

static ur_device_handle_t device;
static ur_context_handle_t context;
static ur_queue_handle_t queue;
static ur_exp_command_buffer_handle_t buffer;

static void expect(bool holds, const char* claim) {
  if (holds)
    return;
  fprintf(stderr, "It is not true that %s.\n", claim);
  exit(1);
}

static void* new_sum(void) {
  const int zero = 0;
  void* sum;
  check(urUSMDeviceAlloc(context, device, NULL, NULL, sizeof zero, &sum));
  check(urEnqueueUSMMemcpy(queue, true, sum, &zero, sizeof zero, 0, NULL, NULL));
  return sum;
}

static int value_of(const void* sum) {
  int value;
  check(urEnqueueUSMMemcpy(queue, true, &value, sum, sizeof value, 0, NULL, NULL));
  return value;
}

/// Each submission adds 999.
static void record_addition(void* sum) {
  ur_kernel_handle_t kernel = build_kernel(context, device);
  const int amount = 999;
  check(urKernelSetArgPointer(kernel, 0, NULL, sum));
  check(urKernelSetArgValue(kernel, 1, sizeof amount, NULL, &amount));
  const size_t offset = 0, size = 1;
  const ur_exp_command_buffer_desc_t desc = {.isUpdatable = true, .isInOrder = true};
  check(urCommandBufferCreateExp(context, device, &desc, &buffer));
  check(urCommandBufferAppendKernelLaunchExp(buffer, kernel, 1, &offset, &size, NULL, 0, NULL, 0,
                                             NULL, 0, NULL, NULL, NULL, NULL));
  check(urCommandBufferFinalizeExp(buffer));
  check(urKernelRelease(kernel));
}

static void a_launch_brings_its_arguments(void) {
  ur_kernel_handle_t kernel = build_kernel(context, device);
  void* sum = new_sum();
#include "extensions_1.inc"
  expect(value_of(sum) == 5, "the launch adds its own amount");
  check(urUSMFree(context, sum));
  check(urKernelRelease(kernel));
}

static void rebinding_swaps(void* even, void* odd) {
  const int before = value_of(even);
#include "extensions_2.inc"
  check(urEnqueueCommandBufferExp(queue, buffer, 0, NULL, NULL));
  expect(value_of(even) == before && value_of(odd) == 999, "the rebinding moves the launch");
}

static void printing_names_a_result(ur_result_t result) {
#include "layers_1.inc"
  expect(strcmp(text, "UR_RESULT_ERROR_INVALID_SIZE") == 0, "the result is printed by name");
}

int main(void) {
  device = first_device();
  check(urContextCreate(1, &device, NULL, &context));
  check(urQueueCreate(context, device, NULL, &queue));
  void *even = new_sum(), *odd = new_sum();
  record_addition(even);
  a_launch_brings_its_arguments();
  rebinding_swaps(even, odd);
  printing_names_a_result(UR_RESULT_ERROR_INVALID_SIZE);
  check(urCommandBufferReleaseExp(buffer));
  check(urUSMFree(context, even));
  check(urUSMFree(context, odd));
  check(urQueueRelease(queue));
  check(urContextRelease(context));
  check(urLoaderTearDown());
}
