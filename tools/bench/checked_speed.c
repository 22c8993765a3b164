/* checked-speed FILE.spv X Y [short]: dispatches X by Y groups of a shader from checked_shaders/, once
 * for each line of its input, and prints the time of each in microseconds. At the end it prints a hash
 * of what the shader left, how many errors and warnings its checks found, and the device. With
 * `short`, only each buffer's first half is bound. */
#include "gputoken/checks/abi.h"
#include "tools/shader-runner/reflection.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SIDE = 512, THREADS = SIDE * SIDE, BUFFER_BYTES = 32 * THREADS, RADIUS = 2 };

typedef struct resource {
  gt_vulkan_buffer memory;
  gt_texture texture;
} resource;

/* The same in every run. */
static gt_vulkan_buffer add_floats(const gt_device *on) {
  gt_vulkan_buffer buffer = gt_add_buffer(on, BUFFER_BYTES);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (size_t i = 0; i < BUFFER_BYTES / sizeof(float); i++)
    ((float *)buffer.bytes)[i] = (float)g_rand_double(random);
  return buffer;
}

static resource add_resource(const gt_device *on, gt_program *program, const gt_spirv *module,
                             const gt_spirv_resource *declared, bool is_short) {
  gt_description is = gt_describe_resource(module, declared);
  resource added = {add_floats(on)};
  VkDescriptorBufferInfo range = added.memory.whole;
  if (is.texture.usage) {
    is.texture.size = (VkExtent3D){SIDE, SIDE, 1};
    is.texture.layers = 1;
    added.texture = gt_add_texture(on, &is.texture, range.buffer);
    gt_bind_texture(program, *declared->set, *declared->binding, 0, added.texture.view, NULL);
    return added;
  }
  if (is.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER)
    memcpy(added.memory.bytes, (uint32_t[]){SIDE, SIDE, THREADS, RADIUS}, 4 * sizeof(uint32_t));
  else if (is_short)
    range.range /= 2;
  gt_bind(program, *declared->set, *declared->binding, 0, range);
  return added;
}

/* Lavapipe works in this process, whose CPU time other programs disturb less than the wall's. */
static double microseconds(const gt_device *on) {
  bool is_on_cpu = on->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  struct timespec now;
  clock_gettime(is_on_cpu ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void time_dispatches(const gt_device *on, const gt_program *program,
                            const uint32_t groups[3]) {
  for (char line[8]; fgets(line, sizeof line, stdin);) {
    gt_dispatch(program, groups);
    double start = microseconds(on);
    gt_submit(on);
    printf("time %.0f\n", microseconds(on) - start);
    fflush(stdout);
  }
}

/* It does not depend on the order of the resources. */
static unsigned hash_contents(const gt_device *on, const GArray *resources) {
  unsigned hash = 0;
  for (unsigned i = 0; i < resources->len; i++) {
    const resource *each = &g_array_index(resources, resource, i);
    if (each->texture.image)
      gt_copy_texels(on, &each->texture, each->memory.whole.buffer);
    gt_submit(on);
    g_autoptr(GBytes) bytes = g_bytes_new_static(each->memory.bytes, BUFFER_BYTES);
    hash += g_bytes_hash(bytes);
  }
  return hash;
}

static size_t count_findings(const gt_device *on, gputoken_vulkan_checks *buffer) {
  gputoken_vulkan_checks_copy_snapshot(buffer, on->commands);
  gt_submit(on);
  gputoken_vulkan_checks_read(buffer);
  g_autofree char *text =
      gputoken_shader_checks_report_json(gputoken_vulkan_checks_shaders(buffer));
  json_auto_t *report = json_loads(text, 0, NULL);
  return json_array_size(json_object_get(report, "errors"));
}

int main(int count, char **arguments) {
  if (count < 4)
    gt_runner_fail("usage: checked-speed FILE.spv X Y [short]");
  gt_spirv *module = gt_load_spirv(arguments[1]);
  const uint32_t groups[] = {strtoul(arguments[2], NULL, 10), strtoul(arguments[3], NULL, 10), 1};
  const gt_device *on = gt_open_vulkan_without_robustness((gt_spirv *[]){module, NULL});
  gt_program *program = gt_create_program(on, module, NULL);

  gputoken_shader_checks *checks = gputoken_shader_checks_create();
  if (!gputoken_shader_checks_add_shader(checks, arguments[1]))
    gt_runner_fail("%s", gputoken_shader_checks_error(checks));
  uint32_t check_set = GTC_DEFAULT_SET;
  uint32_t check_binding = GTC_DEFAULT_REGISTER;
  gputoken_shader_checks_binding(checks, &check_set, &check_binding);
  gputoken_vulkan_checks *buffer = NULL;
  GT_VK(gputoken_vulkan_checks_create(checks, on->physical, on->device, &buffer));
  gt_bind(program, check_set, check_binding, 0, gputoken_vulkan_checks_buffer(buffer));
  gputoken_vulkan_checks_reset(buffer, on->commands);

  g_autoptr(GArray) resources = g_array_new(false, false, sizeof(resource));
  for (unsigned i = 0; i < module->resources->len; i++) {
    const gt_spirv_resource *declared = GT_SPIRV_RESOURCE(module, i);
    if (*declared->set == check_set)
      continue;
    resource added = add_resource(on, program, module, declared, count > 4);
    g_array_append_val(resources, added);
  }
  gt_submit(on);

  time_dispatches(on, program, groups);
  printf("result %08x %zu %s\n", hash_contents(on, resources), count_findings(on, buffer),
         on->properties.deviceName);
}
