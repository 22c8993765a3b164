/* gputoken run, on a compute shader or a pixel shader. */
#include "binaries/checks/sites.h"
#include "binaries/spirv/check.h"
#include "checked.h"
#include "run_device.h"

enum {
  MOST_GROUPS = 65535,
  MOST_PIXELS = 4096, /* along a side, as any device allows */
  BUFFER_BASE = 1 << 20,
  BUFFER_PER_GROUP = 4 << 10,
  BUFFER_PER_PIXEL = 64,
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gputoken_shader_checks, gputoken_shader_checks_dispose)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gputoken_shader_heap, gputoken_shader_heap_dispose)

typedef struct request {
  gt_invocation *invocation;
  const char *name; /* as the user gave it */
  uint32_t groups[3], pixels[3];
  guint64 printed_words;
} request;

static bool has_suffix(const char *path, const char *pattern) {
  return g_regex_match_simple(pattern, path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

bool gt_is_shader_file(const char *path) { return has_suffix(path, "\\.(hlsl|spv|dxil|cso)$"); }

static int read_switches(request *to) {
  const char *groups = gt_switch_value(to->invocation, "groups");
  const char *print = gt_switch_value(to->invocation, "print");
  const char *pixels = gt_switch_value(to->invocation, "pixels");
  if (groups && !gt_read_counts(groups, MOST_GROUPS, to->groups))
    return gt_usage_error(to->invocation, "--groups is N or X,Y,Z, each from 1 to %d; not '%s'",
                          MOST_GROUPS, groups);
  if (pixels && gt_read_counts(pixels, MOST_PIXELS, to->pixels) != 2)
    return gt_usage_error(to->invocation, "--pixels is WIDTHxHEIGHT, each from 1 to %d; not '%s'",
                          MOST_PIXELS, pixels);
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
  if (profile && !g_str_has_prefix(profile, "cs_") && !g_str_has_prefix(profile, "ps_"))
    return gt_usage_error(invocation,
                          "'run' takes a compute shader or a pixel shader, and the profile '%s' is "
                          "neither; try -T cs_6_5 or -T ps_6_5",
                          profile);

  g_autoptr(GArray) options = gt_dxc_options_without(given, "Fo");
  if (!profile)
    gt_add_dxc_option(options, "T", gt_switch_value(invocation, "pixels") ? "ps_6_5" : "cs_6_5");
  if (!gt_dxc_value(options, "E"))
    gt_add_dxc_option(options, "E", "main");
  if (compiles_to_spirv(invocation) && !gt_dxc_value(options, "spirv"))
    gt_add_dxc_option(options, "spirv", NULL);
  if (gt_dxc_value(options, "spirv") && !gt_has_dxc_prefix(options, "fspv-target-env"))
    gt_add_dxc_option(options, "fspv-target-env=vulkan1.3", NULL);
  gt_add_dxc_option(options, "Fo", output);
  gt_add_dxc_option(options, "", asked->name);
  gt_set_option(invocation->options, "profile", NULL, &invocation->diagnostics);
  /* A shader with a heap gets the check buffer only if it asks, and this host always has one. */
  if (invocation->options->checked && !gt_option_given(invocation->options, "check-register"))
    gt_set_option(invocation->options, "check-register", "0", &invocation->diagnostics);
  return gt_compile_shader(invocation, options);
}

/* A shader that was compiled without checks gets them now, if they are asked for. */
static GString *read_shader(const request *asked, const char *path, json_t **layout) {
  gt_invocation *invocation = asked->invocation;
  g_autoptr(GString) bytes = gt_read_file(path, GT_SHADER_SIZE_LIMIT, &invocation->diagnostics);
  if (!bytes || !gt_read_layout_beside(invocation, path, layout))
    return NULL;
  const gputoken_options *options = invocation->options;
  bool has_checks = json_object_get(*layout, "checks");
  if (has_checks && strcmp(path, asked->name) == 0 && (options->checks || options->settings))
    GT_SAY(invocation, WARNING,
           "'%s' has its checks already, so --checks and --settings change nothing; give them to "
           "the command that made it",
           path);
  if (!options->checked || has_checks || !gt_is_compiled_shader(bytes->str, bytes->len))
    return g_steal_pointer(&bytes);
  if (!gt_take_lines_from_pdb(invocation, bytes, path, NULL))
    return NULL;
  g_autoptr(json_t) of_heap = *layout;
  *layout = gt_add_shader_checks(invocation, bytes, (gt_shader_origin){asked->name, of_heap});
  return *layout ? g_steal_pointer(&bytes) : NULL;
}

static gt_spirv *load(const request *asked, GString *bytes, bool *from_dxil) {
  gt_diagnostics *diagnostics = &asked->invocation->diagnostics;
  gputoken_diagnostic where = {.file = asked->name, .rule = "input"};
  *from_dxil = !gt_is_spirv(bytes->str, bytes->len);
  g_autoptr(GString) translated =
      *from_dxil ? gt_translate_dxil(asked->invocation, asked->name, bytes) : NULL;
  const GString *spirv = *from_dxil ? translated : bytes;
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
  else if (!module->entry || (module->stage != SpvExecutionModelGLCompute &&
                              module->stage != SpvExecutionModelFragment))
    gt_report(diagnostics, where,
              "'run' takes a compute shader or a pixel shader, and this is neither");
  else
    gt_report_clashes(module, asked->name, diagnostics);
  return diagnostics->errors ? NULL : g_steal_pointer(&module);
}

static bool has_check_buffer(const gt_spirv *module) {
  for (unsigned i = 0; i < module->resources->len; i++) {
    const gt_spirv_resource *resource = GT_SPIRV_RESOURCE(module, i);
    if (*resource->set == GTC_DEFAULT_SPACE || strcmp(resource->name, GT_CHECK_BUFFER_NAME) == 0)
      return true;
  }
  return false;
}

/* Tells the heap and the checks what the layout says, if there is one. */
static bool use_layout(const request *asked, const json_t *layout, const gt_shader_run *run) {
  gt_diagnostics *diagnostics = &asked->invocation->diagnostics;
  g_autofree char *path = g_strconcat(asked->name, GPUTOKEN_LAYOUT_SUFFIX, NULL);
  gputoken_diagnostic where = {.file = path, .rule = "layout"};
  g_autofree char *text = layout ? json_dumps(layout, JSON_COMPACT) : NULL;
  bool has_checks = layout && json_object_get(layout, "checks");
  bool has_heap = layout && (!has_checks || json_object_get(layout, "types"));
  if (!layout && has_check_buffer(run->module))
    return gt_report(diagnostics, where,
                     "this file is missing, and nothing that the shader's checks find can be read "
                     "without it");
  if (has_checks && !gputoken_shader_checks_add_layout(run->checks, text, strlen(text)))
    return gt_report(diagnostics, where, "%s", gputoken_shader_checks_error(run->checks));
  if (has_heap && gputoken_shader_heap_add_layout(run->heap, text, strlen(text)) != 0)
    return gt_report(diagnostics, where, "%s", gputoken_shader_heap_error(run->heap));
  if (has_heap)
    gputoken_shader_checks_include_heap(run->checks, run->heap);
  return gputoken_shader_heap_resize(run->heap, asked->invocation->options->heap_size) ||
         GT_SAY(asked->invocation, ERROR, "%s", gputoken_shader_heap_error(run->heap));
}

static bool list_resources(const request *asked, gt_shader_run *run) {
  bool draws = run->module->stage == SpvExecutionModelFragment;
  const char *unfit = draws ? "groups" : "pixels";
  if (gt_switch_value(asked->invocation, unfit))
    return GT_SAY(asked->invocation, ERROR, "--%s is for a %s shader", unfit,
                  draws ? "compute" : "pixel");
  uint64_t groups = (uint64_t)asked->groups[0] * asked->groups[1] * asked->groups[2];
  uint64_t pixels = (uint64_t)asked->pixels[0] * asked->pixels[1];
  gt_run_resources *resources = run->resources;
  resources->heap = run->heap;
  resources->checks = run->checks;
  resources->target_size = (VkExtent2D){asked->pixels[0], asked->pixels[1]};
  resources->default_buffer_size =
      MIN(BUFFER_BASE + (draws ? pixels * BUFFER_PER_PIXEL : groups * BUFFER_PER_GROUP),
          GT_MOST_BUFFER_BYTES);
  return gt_list_run_resources(resources, run->module) && gt_apply_resource_options(resources);
}

static int run_compiled(const request *asked, const char *path, json_t **report) {
  g_auto(gt_run_resources) resources = {asked->invocation};
  g_autoptr(gputoken_shader_heap) heap = gputoken_shader_heap_create();
  g_autoptr(gputoken_shader_checks) checks = gputoken_shader_checks_create();
  g_autoptr(json_t) layout = NULL;
  g_autoptr(GString) bytes = read_shader(asked, path, &layout);
  g_autoptr(gt_spirv) module = bytes ? load(asked, bytes, &resources.from_dxil) : NULL;
  gt_shader_run run = {asked->name, module, heap, checks, &resources, asked->groups};
  if (!module || !use_layout(asked, layout, &run) || !list_resources(asked, &run))
    return GT_EXIT_USAGE;
  gt_run_on_device(asked->invocation, &run);

  g_autofree char *printed = gputoken_shader_checks_printed(checks);
  fputs(printed, stdout);
  if (asked->printed_words)
    gt_print_run_resources(&resources, asked->printed_words);
  fflush(stdout);
  g_autofree char *text = json_object_get(layout, "checks")
                              ? gputoken_shader_checks_report_json(checks)
                              : gputoken_shader_heap_report_json(heap);
  *report = json_loads(text, 0, NULL);
  return gt_save_run_resources(&resources) ? GT_EXIT_OK : GT_EXIT_USAGE;
}

int gt_run_shader(gt_invocation *invocation, json_t **report) {
  request asked = {invocation, invocation->operands->pdata[0], {1, 1, 1}, {64, 64}};
  int status = read_switches(&asked);
  if (status || !has_suffix(asked.name, "\\.hlsl$"))
    return status ? status : run_compiled(&asked, asked.name, report);
  g_autofree char *compiled = gt_scratch_file(invocation, "shader");
  gt_begin_progress("compiling %s", asked.name);
  status = compile(&asked, compiled);
  gt_end_progress();
  return status ? status : run_compiled(&asked, compiled, report);
}
