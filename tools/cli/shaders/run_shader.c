/* gputoken run, on a compute shader. */
#include "binaries/spirv/check.h"
#include "compile.h"
#include "run_buffers.h"

#include <stdlib.h>

enum {
  MOST_GROUPS = 65535,
  BUFFER_BASE = 1 << 20,
  BUFFER_PER_GROUP = 4 << 10,
  BUFFER_LIMIT = 128 << 20
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gputoken_shader_heap, gputoken_shader_heap_dispose)

typedef struct request {
  gt_invocation *invocation;
  const char *name; /* as the user gave it */
  uint32_t groups[3];
  guint64 printed_words;
} request;

static bool has_suffix(const char *path, const char *pattern) {
  return g_regex_match_simple(pattern, path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

bool gt_is_shader_file(const char *path) { return has_suffix(path, "\\.(hlsl|spv|dxil|cso)$"); }

static int read_switches(request *to) {
  const char *groups = gt_switch_value(to->invocation, "groups");
  const char *print = gt_switch_value(to->invocation, "print");
  g_auto(GStrv) counts = g_strsplit_set(groups ? groups : "1", ",x", 3);
  for (unsigned i = 0; counts[i]; i++) {
    guint64 count = 0;
    if (!g_ascii_string_to_unsigned(g_strstrip(counts[i]), 10, 1, MOST_GROUPS, &count, NULL))
      return gt_usage_error(to->invocation, "--groups is N or X,Y,Z, each from 1 to %d; not '%s'",
                            MOST_GROUPS, groups);
    to->groups[i] = (uint32_t)count;
  }
  if (print && !g_ascii_string_to_unsigned(print, 10, 1, UINT32_MAX, &to->printed_words, NULL))
    return gt_usage_error(to->invocation, "--print is a number of words; not '%s'", print);
  if (to->invocation->operands->len != 1)
    return gt_usage_error(to->invocation, "a shader is run alone; DXC's arguments go after '--'");
  return GT_EXIT_OK;
}

/* Clang's SPIR-V can do more than its DXIL. DXC may lack SPIR-V, so its DXIL is translated. */
static bool compiles_to_spirv(const gt_invocation *invocation) {
  return !gt_switch_value(invocation, "dxil") &&
         (gt_wants_clang(invocation) || !gt_can_translate());
}

static int compile(const request *asked, const char *output) {
  gt_invocation *invocation = asked->invocation;
  g_autoptr(GPtrArray) words = gt_new_arguments();
  gt_add_arguments(words, "dxc", NULL);
  gt_add_all(words, (char **)invocation->forwarded->pdata);
  gt_add_all(words, invocation->rest);
  g_autoptr(GArray) given = gt_parse_dxc_options(invocation, words);
  if (!given)
    return GT_EXIT_USAGE;
  const char *profile = gt_dxc_value(given, "T");
  if (profile && !g_str_has_prefix(profile, "cs_"))
    return gt_usage_error(invocation,
                          "'run' takes a compute shader, and the profile '%s' is not "
                          "one; try -T cs_6_5",
                          profile);

  g_autoptr(GArray) options = gt_dxc_options_without(given, "Fo");
  if (!profile)
    gt_add_dxc_option(options, "T", "cs_6_5");
  if (!gt_dxc_value(options, "E"))
    gt_add_dxc_option(options, "E", "main");
  if (compiles_to_spirv(invocation) && !gt_dxc_value(options, "spirv"))
    gt_add_dxc_option(options, "spirv", NULL);
  if (gt_dxc_value(options, "spirv") && !gt_has_dxc_prefix(options, "fspv-target-env"))
    gt_add_dxc_option(options, "fspv-target-env=vulkan1.3", NULL);
  gt_add_dxc_option(options, "Fo", output);
  gt_add_dxc_option(options, "", asked->name);
  gt_set_option(invocation->options, "profile", NULL, &invocation->diagnostics);
  return gt_compile_shader(invocation, options);
}

static gt_spirv *load(const request *asked, const char *path, bool *from_dxil) {
  gt_diagnostics *diagnostics = &asked->invocation->diagnostics;
  gputoken_diagnostic where = {.file = asked->name, .rule = "input"};
  g_autoptr(GString) bytes = gt_read_file(path, GT_SHADER_SIZE_LIMIT, diagnostics);
  *from_dxil = bytes && !gt_is_spirv(bytes->str, bytes->len);
  g_autoptr(GString) spirv = *from_dxil ? gt_translate_dxil(asked->invocation, asked->name, bytes)
                                        : g_steal_pointer(&bytes);
  if (!spirv)
    return NULL;
  g_autofree char *problem = NULL;
  g_autoptr(gt_spirv) module = gt_read_stored_spirv(spirv->str, spirv->len, &problem);
  if (!module && *from_dxil)
    gt_report(diagnostics, where,
              "DXIL runs on Vulkan through vkd3d, which mistranslates this shader; compile it with "
              "-spirv instead. The fault is: %s",
              problem);
  else if (!module)
    gt_report(diagnostics, where, "its SPIR-V is not valid: %s", problem);
  else if (!module->entry || module->stage != SpvExecutionModelGLCompute)
    gt_report(diagnostics, where, "'run' takes a compute shader, and this is not one");
  else
    gt_report_clashes(module, asked->name, diagnostics);
  return diagnostics->errors ? NULL : g_steal_pointer(&module);
}

static bool prepare_heap(const request *asked, const char *path, gputoken_shader_heap *heap) {
  g_autofree char *layout = g_strconcat(path, GPUTOKEN_LAYOUT_SUFFIX, NULL);
  return ((!g_file_test(layout, G_FILE_TEST_EXISTS) ||
           gputoken_shader_heap_add_shader(heap, path) == 0) &&
          gputoken_shader_heap_resize(heap, asked->invocation->options->heap_size)) ||
         GT_SAY(asked->invocation, ERROR, "%s", gputoken_shader_heap_error(heap));
}

static uint64_t buffer_size(const request *asked) {
  uint64_t groups = (uint64_t)asked->groups[0] * asked->groups[1] * asked->groups[2];
  return MIN(BUFFER_BASE + groups * BUFFER_PER_GROUP, BUFFER_LIMIT);
}

/* tools/dev obtains a newer lavapipe where the system's is faulty. */
static const gt_device *open_device(const request *asked, gt_spirv *module) {
  g_autofree char *newer = gt_own_file("deps/lavapipe/icd.json");
  if (g_file_test(newer, G_FILE_TEST_EXISTS))
    g_setenv("VK_ADD_DRIVER_FILES", newer, false);
  atexit(gt_clean_up);
  const gt_device *on =
      gt_open_vulkan(asked->invocation->options->simulate, (gt_spirv *[]){module, NULL});
  fprintf(stderr, "gputoken: running %s on %s\n", asked->name, on->properties.deviceName);
  if (gt_is_old_lavapipe(&on->properties))
    GT_SAY(asked->invocation, NOTE,
           "this old lavapipe may miscompute a loop that a wave's lanes leave at different times");
  return on;
}

static void dispatch(const request *asked, gt_spirv *module, gputoken_shader_heap *heap,
                     gt_user_buffers *buffers) {
  const gt_device *on = open_device(asked, module);
  uint64_t most = on->properties.limits.maxStorageBufferRange;
  if (gputoken_shader_heap_buffer_size(heap) > most)
    gt_runner_fail("the heap and its bookkeeping must fit the %" G_GUINT64_FORMAT
                   " MiB that %s can bind; lower --heap-size",
                   most >> 20, on->properties.deviceName);
  gputoken_vulkan_heap *memory = NULL;
  GT_VK(gputoken_vulkan_create(heap, on->physical, on->device, &memory));
  gt_program *program = gt_create_program(on, module, NULL);
  gt_bind_heap(program, heap, 0, memory);
  gt_bind_buffers(buffers, on, program, buffer_size(asked));
  gputoken_vulkan_reset(memory, on->commands);
  gt_dispatch(program, asked->groups);
  gputoken_vulkan_copy_snapshot(memory, on->commands);
  gt_submit(on);
  gputoken_vulkan_read(memory);
  gputoken_vulkan_destroy(memory);
}

static int run_compiled(const request *asked, const char *path, json_t **report) {
  g_auto(gt_user_buffers) buffers = {asked->invocation};
  g_autoptr(gputoken_shader_heap) heap = gputoken_shader_heap_create();
  g_autoptr(gt_spirv) module = load(asked, path, &buffers.from_dxil);
  if (!module || !prepare_heap(asked, path, heap) || !gt_plan_buffers(&buffers, module, heap))
    return GT_EXIT_USAGE;
  dispatch(asked, module, heap, &buffers);
  if (asked->printed_words)
    gt_print_buffers(&buffers, asked->printed_words);
  fflush(stdout);
  g_autofree char *text = gputoken_shader_heap_report_json(heap);
  *report = json_loads(text, 0, NULL);
  return GT_EXIT_OK;
}

int gt_run_shader(gt_invocation *invocation, json_t **report) {
  request asked = {invocation, invocation->operands->pdata[0], {1, 1, 1}};
  int status = read_switches(&asked);
  if (status || !has_suffix(asked.name, "\\.hlsl$"))
    return status ? status : run_compiled(&asked, asked.name, report);
  g_autofree char *compiled = gt_scratch_file(invocation, "shader");
  gt_begin_progress("compiling %s", asked.name);
  status = compile(&asked, compiled);
  gt_end_progress();
  return status ? status : run_compiled(&asked, compiled, report);
}
