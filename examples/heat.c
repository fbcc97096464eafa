// Heat spreading through a plate, by explicit finite differences.
//
// A round is 100 dependent kernel launches that pass the plate back and forth between two
// allocations. The heater's temperature changes between rounds. The program solves the problem
// twice: by launching each kernel, and by recording one round, then updating and replaying it.
//
// Usage: heat [part of a device's description]
#include "device.h"
#include "timing.h"

#include <ur_api.h>
#include <ur_ext.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// `steps` is even, so that a round ends in the allocation where it began.
enum { side = 32, cells = side * side, steps = 100, rounds = 21 };
enum { arg_next, arg_now, arg_side, arg_heater };

static const size_t no_offset[2] = {0, 0};
static const size_t interior[2] = {side - 2, side - 2};

// The heater runs along the top edge; the other edges stay at zero.
#define DIFFUSE_BODY                                                                               \
  "  unsigned i = y * side + x;\n"                                                                 \
  "  float above = y == 1 ? heater : now[i - side];\n"                                             \
  "  next[i] = 0.2f * (now[i] + above + now[i + side] + now[i - 1] + now[i + 1]);\n"

static const char opencl_source[] =
    "kernel void diffuse(global float* next, global const float* now, uint side, float heater) {\n"
    "  unsigned x = get_global_id(0) + 1, y = get_global_id(1) + 1;\n" DIFFUSE_BODY "}\n";

// This is HIP C++ too.
static const char cuda_source[] =
    "extern \"C\" __global__\n"
    "void diffuse(float* next, const float* now, unsigned side, float heater) {\n"
    "  unsigned x = blockIdx.x * blockDim.x + threadIdx.x + 1;\n"
    "  unsigned y = blockIdx.y * blockDim.y + threadIdx.y + 1;\n" DIFFUSE_BODY "}\n";

typedef struct {
  ur_context_handle_t context;
  ur_queue_handle_t queue;
  ur_program_handle_t program;
  ur_kernel_handle_t kernel;
  void* plates[2];
  ur_exp_command_buffer_handle_t recording;
  ur_exp_command_buffer_command_handle_t commands[steps];
} solver;

static float heater_in(int round) {
  return 20.0f + 4.0f * (float)round;
}

static void build_kernel(solver* s, ur_device_handle_t device) {
  urx_source_language_t language;
  CHECK(
      urxDeviceGetInfo(device, URX_DEVICE_INFO_SOURCE_LANGUAGE, sizeof language, &language, NULL));
  const char* source = language == URX_SOURCE_LANGUAGE_OPENCL_C ? opencl_source : cuda_source;
  CHECK(urxProgramCreateWithSource(s->context, source, 0, NULL, &s->program));
  CHECK(urProgramBuild(s->context, s->program, NULL));
  CHECK(urKernelCreate(s->program, "diffuse", &s->kernel));
  const uint32_t side_value = side;
  CHECK(urKernelSetArgValue(s->kernel, arg_side, sizeof side_value, NULL, &side_value));
}

static void set_plates(const solver* s, int step) {
  CHECK(urKernelSetArgPointer(s->kernel, arg_next, NULL, s->plates[(step + 1) % 2]));
  CHECK(urKernelSetArgPointer(s->kernel, arg_now, NULL, s->plates[step % 2]));
}

static void launch_round(const solver* s, float heater) {
  CHECK(urKernelSetArgValue(s->kernel, arg_heater, sizeof heater, NULL, &heater));
  for (int step = 0; step < steps; ++step) {
    set_plates(s, step);
    CHECK(urEnqueueKernelLaunch(s->queue, s->kernel, 2, no_offset, interior, NULL, 0, NULL, 0, NULL,
                                NULL));
  }
}

// Each command keeps the arguments that the kernel had when it was appended.
static void record_round(solver* s, ur_device_handle_t device) {
  const ur_exp_command_buffer_desc_t desc = {
      .stype = UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_DESC, .isUpdatable = true, .isInOrder = true};
  CHECK(urCommandBufferCreateExp(s->context, device, &desc, &s->recording));
  const float heater = 0.0f;
  CHECK(urKernelSetArgValue(s->kernel, arg_heater, sizeof heater, NULL, &heater));
  for (int step = 0; step < steps; ++step) {
    set_plates(s, step);
    CHECK(urCommandBufferAppendKernelLaunchExp(s->recording, s->kernel, 2, no_offset, interior,
                                               NULL, 0, NULL, 0, NULL, 0, NULL, NULL, NULL,
                                               &s->commands[step]));
  }
  CHECK(urCommandBufferFinalizeExp(s->recording));
}

// One call changes the heater in every command. Their other arguments stay as recorded.
static void replay_round(const solver* s, float heater) {
  const ur_exp_command_buffer_update_value_arg_desc_t new_heater = {
      .stype = UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_UPDATE_VALUE_ARG_DESC,
      .argIndex = arg_heater,
      .argSize = sizeof heater,
      .pNewValueArg = &heater};
  ur_exp_command_buffer_update_kernel_launch_desc_t updates[steps];
  for (int step = 0; step < steps; ++step)
    updates[step] = (ur_exp_command_buffer_update_kernel_launch_desc_t){
        .stype = UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_UPDATE_KERNEL_LAUNCH_DESC,
        .hCommand = s->commands[step],
        .numNewValueArgs = 1,
        .pNewValueArgList = &new_heater};
  CHECK(urCommandBufferUpdateKernelLaunchExp(s->recording, steps, updates));
  CHECK(urEnqueueCommandBufferExp(s->queue, s->recording, 0, NULL, NULL));
}

static void solve_on_host(float now[cells]) {
  float next[cells] = {0};
  memset(now, 0, sizeof next);
  for (int round = 0; round < rounds; ++round) {
    for (int step = 0; step < steps; ++step) {
      for (int y = 1; y < side - 1; ++y) {
        for (int x = 1; x < side - 1; ++x) {
          const int i = y * side + x;
          const float above = y == 1 ? heater_in(round) : now[i - side];
          next[i] = 0.2f * (now[i] + above + now[i + side] + now[i - 1] + now[i + 1]);
        }
      }
      memcpy(now, next, sizeof next);
    }
  }
}

// Solves from a cold plate, prints the median time of a round, and checks every cell.
static bool solve(const solver* s, const char* name, void (*submit_round)(const solver*, float),
                  const float expected[cells]) {
  float plate[cells] = {0};
  for (int p = 0; p < 2; ++p)
    CHECK(urEnqueueUSMMemcpy(s->queue, true, s->plates[p], plate, sizeof plate, 0, NULL, NULL));

  double times[rounds];
  for (int round = 0; round < rounds; ++round) {
    const double start = milliseconds();
    submit_round(s, heater_in(round));
    CHECK(urQueueFinish(s->queue));
    times[round] = milliseconds() - start;
  }

  CHECK(urEnqueueUSMMemcpy(s->queue, true, plate, s->plates[0], sizeof plate, 0, NULL, NULL));
  for (int i = 0; i < cells; ++i) {
    // Allows for rounding, and is false for a NaN.
    const bool matches = fabsf(plate[i] - expected[i]) <= 1e-3f;
    if (!matches) {
      fprintf(stderr, "%s: cell (%d, %d) is %f, but the host computes %f\n", name, i % side,
              i / side, plate[i], expected[i]);
      return false;
    }
  }
  printf("%-18s %8.3f ms a round; centre %.3f degrees; matches the host\n", name,
         median(times, rounds), plate[cells / 2 + side / 2]);
  return true;
}

int main(int argc, char** argv) {
  if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
    fprintf(stderr, "Usage: %s [part of a device's description, such as gpu]\n", argv[0]);
    return 2;
  }
  ur_device_handle_t device = open_device(argc == 2 ? argv[1] : "");

  solver s;
  CHECK(urContextCreate(1, &device, NULL, &s.context));
  CHECK(urQueueCreate(s.context, device, NULL, &s.queue));
  for (int p = 0; p < 2; ++p)
    CHECK(urUSMDeviceAlloc(s.context, device, NULL, NULL, cells * sizeof(float), &s.plates[p]));
  build_kernel(&s, device);
  record_round(&s, device);

  float expected[cells];
  solve_on_host(expected);
  printf("Heating a %d x %d plate for %d rounds of %d kernels each\n", side, side, rounds, steps);
  const bool eager_matches = solve(&s, "Eager launches:", launch_round, expected);
  const bool replay_matches = solve(&s, "Update and replay:", replay_round, expected);

  CHECK(urCommandBufferReleaseExp(s.recording));
  CHECK(urKernelRelease(s.kernel));
  CHECK(urProgramRelease(s.program));
  for (int p = 0; p < 2; ++p)
    CHECK(urUSMFree(s.context, s.plates[p]));
  CHECK(urQueueRelease(s.queue));
  CHECK(urContextRelease(s.context));
  close_device(device);
  return eager_matches && replay_matches ? EXIT_SUCCESS : EXIT_FAILURE;
}
