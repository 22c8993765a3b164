#include "run_device.h"

#include <stdlib.h>

/* tools/dev obtains a newer lavapipe where the system's is faulty. */
static const gt_device *open_device(gt_invocation *invocation, const char *name,
                                    gt_spirv *const *modules) {
  g_autofree char *newer = gt_own_file("deps/lavapipe/icd.json");
  if (g_file_test(newer, G_FILE_TEST_EXISTS))
    g_setenv("VK_ADD_DRIVER_FILES", newer, false);
  const gt_device *on = gt_open_vulkan(invocation->options->simulate, modules);
  fprintf(stderr, "gputoken: running %s on %s\n", name, on->properties.deviceName);
  if (gt_is_old_lavapipe(&on->properties))
    GT_SAY(invocation, NOTE,
           "this old lavapipe may miscompute a loop that a wave's lanes leave at different times");
  return on;
}

static gputoken_vulkan_heap *add_heap(const gt_device *on, gt_program *program,
                                      gputoken_shader_heap *heap) {
  uint64_t most = on->properties.limits.maxStorageBufferRange;
  if (gputoken_shader_heap_buffer_size(heap) > most)
    gt_runner_fail("the heap and its bookkeeping must fit the %" G_GUINT64_FORMAT
                   " MiB that %s can bind; lower --heap-size",
                   most >> 20, on->properties.deviceName);
  gputoken_vulkan_heap *memory = NULL;
  GT_VK(gputoken_vulkan_create(heap, on->physical, on->device, &memory));
  gt_bind_heap(program, heap, 0, memory);
  gputoken_vulkan_reset(memory, on->commands);
  return memory;
}

/* NULL if the shader has none. */
static gputoken_vulkan_checks *add_check_buffer(const gt_device *on, gt_program *program,
                                                gputoken_shader_checks *checks) {
  uint32_t set = 0;
  uint32_t binding = 0;
  if (!gputoken_shader_checks_binding(checks, &set, &binding))
    return NULL;
  gputoken_vulkan_checks *buffer = NULL;
  GT_VK(gputoken_vulkan_checks_create(checks, on->physical, on->device, &buffer));
  gt_bind(program, set, binding, 0, gputoken_vulkan_checks_buffer(buffer));
  gputoken_vulkan_checks_reset(buffer, on->commands);
  return buffer;
}

void gt_run_on_device(gt_invocation *invocation, const gt_shader_run *run) {
  atexit(gt_clean_up);
  bool draws = run->module->stage == SpvExecutionModelFragment;
  g_autoptr(gt_spirv) vertex = draws ? gt_full_screen_triangle(run->module) : NULL;
  const gt_device *on =
      open_device(invocation, run->name, (gt_spirv *[]){run->module, vertex, NULL});
  gt_texture targets[GT_MOST_TARGETS] = {0};
  gt_create_run_resources(run->resources, on, targets);
  gt_program *program = draws ? gt_create_drawing(on, vertex, run->module, targets)
                              : gt_create_program(on, run->module, NULL);
  gt_bind_run_resources(run->resources, on, program);
  gputoken_vulkan_heap *heap = add_heap(on, program, run->heap);
  gputoken_vulkan_checks *checks = add_check_buffer(on, program, run->checks);

  if (draws)
    gt_draw(program, run->resources->target_size, 3);
  else
    gt_dispatch(program, run->groups);
  gt_read_textures_back(run->resources, on);
  gputoken_vulkan_copy_snapshot(heap, on->commands);
  if (checks)
    gputoken_vulkan_checks_copy_snapshot(checks, on->commands);
  gt_submit(on);

  gputoken_vulkan_read(heap);
  if (checks)
    gputoken_vulkan_checks_read(checks);
  gputoken_vulkan_destroy(heap);
  gputoken_vulkan_checks_destroy(checks);
}
