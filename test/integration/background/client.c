// background-client MODULE MODE: submits a buffer of two launches that fuse and a third that does
// not, with an update before each submission, and checks every result.
//
//   settle   goes on until the fused kernel runs, and prints the exports
//   once     submits once
//   exit     exits as soon as the driver is building a joined kernel
//   release  releases everything at that moment instead, and prints whether the context has gone
#include "../package/client/replay.h"

#include <ur_ext.h>

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Too many for a chain.
enum { count = 1 << 19 };

static atomic_bool is_building, is_context_gone;

static void watch_log(ur_logger_level_t level, const char* message, void* data) {
  (void)level, (void)data;
  if (strstr(message, "building a fused kernel"))
    is_building = true;
}

static void note_end(void* data) {
  (void)data;
  is_context_gone = true;
}

static ur_program_handle_t build(const session* s, const char* path) {
  static char module[1 << 16];
  FILE* file = fopen(path, "rb");
  const size_t size = file ? fread(module, 1, sizeof module, file) : 0;
  ur_program_handle_t program;
  CHECK(urProgramCreateWithIL(s->context, module, size, NULL, &program));
  CHECK(urProgramBuild(s->context, program, NULL));
  fclose(file);
  return program;
}

static ur_exp_command_buffer_command_handle_t append(ur_exp_command_buffer_handle_t buffer,
                                                     ur_kernel_handle_t kernel, const char* name) {
  const size_t offset = 0, size = count;
  ur_exp_command_buffer_command_handle_t command;
  CHECK(urCommandBufferAppendKernelLaunchExp(buffer, kernel, 1, &offset, &size, NULL, 0, NULL, 0,
                                             NULL, 0, NULL, NULL, NULL, &command));
  CHECK(urxCommandSetName(command, name));
  return command;
}

static void print_export(ur_exp_command_buffer_handle_t buffer, urx_graph_format_t format) {
  char text[4096];
  CHECK(urxCommandBufferExport(buffer, URX_GRAPH_STAGE_OPTIMIZED, format, sizeof text, text, NULL));
  printf("%s\f", text);
}

int main(int argc, char** argv) {
  if (argc != 3)
    return 2;
  const char* mode = argv[2];
  const session s = open_session();
  for (uint32_t index = 0; index < s.adapter_count; ++index)
    CHECK(urAdapterSetLoggerCallback(s.adapters[index], watch_log, NULL, UR_LOGGER_LEVEL_INFO));
  CHECK(urContextSetExtendedDeleter(s.context, note_end, NULL));
  ur_program_handle_t program = build(&s, argv[1]);
  ur_kernel_handle_t step, mirror;
  CHECK(urKernelCreate(program, "step", &step));
  CHECK(urKernelCreate(program, "mirror", &mirror));
  uint32_t *values, *mirrored;
  CHECK(urUSMHostAlloc(s.context, NULL, NULL, count * sizeof *values, (void**)&values));
  CHECK(urUSMHostAlloc(s.context, NULL, NULL, count * sizeof *values, (void**)&mirrored));
  for (uint32_t index = 0; index < count; ++index)
    values[index] = index;

  const ur_exp_command_buffer_desc_t description = {.isUpdatable = true, .isInOrder = true};
  const uint32_t factor = 3, one = 1, length = count;
  ur_exp_command_buffer_handle_t buffer;
  CHECK(urCommandBufferCreateExp(s.context, s.device, &description, &buffer));
  CHECK(urKernelSetArgPointer(step, 0, NULL, values));
  CHECK(urKernelSetArgValue(step, 1, sizeof factor, NULL, &factor));
  CHECK(urKernelSetArgValue(step, 2, sizeof one, NULL, &one));
  append(buffer, step, "first \"step\"\n");
  ur_exp_command_buffer_command_handle_t second = append(buffer, step, "second");
  CHECK(urKernelSetArgPointer(mirror, 0, NULL, values));
  CHECK(urKernelSetArgPointer(mirror, 1, NULL, mirrored));
  CHECK(urKernelSetArgValue(mirror, 2, sizeof length, NULL, &length));
  append(buffer, mirror, "mirror");
  CHECK(urCommandBufferFinalizeExp(buffer));

  // Element i is `slope * i + base`.
  uint32_t slope = 1, base = 0;
  for (uint32_t turn = 0;; ++turn) {
    const ur_exp_command_buffer_update_value_arg_desc_t value = {
        .argIndex = 2, .argSize = sizeof turn, .pNewValueArg = &turn};
    const ur_exp_command_buffer_update_kernel_launch_desc_t update = {
        .hCommand = second, .newWorkDim = 1, .numNewValueArgs = 1, .pNewValueArgList = &value};
    CHECK(urCommandBufferUpdateKernelLaunchExp(buffer, 1, &update));
    CHECK(urEnqueueCommandBufferExp(s.queue, buffer, 0, NULL, NULL));
    CHECK(urQueueFinish(s.queue));
    slope *= factor * factor;
    base = (base * factor + one) * factor + turn;
    for (uint32_t index = turn % 4099; index < count; index += 4099)
      if (mirrored[count - 1 - index] != slope * index + base)
        return fprintf(stderr, "element %u is wrong after submission %u\n", index, turn), 1;

    char joins[100];
    CHECK(
        urxCommandBufferGetInfo(buffer, URX_COMMAND_BUFFER_INFO_JOINS, sizeof joins, joins, NULL));
    if (strcmp(mode, "exit") == 0 && is_building)
      exit(0);
    if (strcmp(mode, "once") == 0 || (strcmp(mode, "release") == 0 && is_building))
      break;
    if (strcmp(mode, "settle") == 0 && joins[0]) {
      print_export(buffer, URX_GRAPH_FORMAT_JSON);
      print_export(buffer, URX_GRAPH_FORMAT_DOT);
      break;
    }
  }

  // As in most SYCL programs, the memory goes first. The report must not blame that.
  CHECK(urUSMFree(s.context, values));
  CHECK(urUSMFree(s.context, mirrored));
  CHECK(urCommandBufferReleaseExp(buffer));
  CHECK(urKernelRelease(step));
  CHECK(urKernelRelease(mirror));
  CHECK(urProgramRelease(program));
  close_session(&s);
  puts(is_context_gone ? "the context has gone" : "the context remains");
  return 0;
}
