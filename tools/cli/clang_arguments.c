#include "clang_arguments.h"

#include "passes/bridge/bridge.h"
#include "targets/target.h"

static void add_word(const char *word, void *arguments) {
  g_ptr_array_add(arguments, g_strdup(word));
}

GPtrArray *gt_expand_arguments(const GPtrArray *command) {
  GPtrArray *arguments = g_ptr_array_new_with_free_func(g_free);
  for (unsigned i = 1; i < command->len; i++) {
    const char *word = command->pdata[i];
    /* A pipe can be read only once, and that must be by the compiler. */
    if (*word != '@' || !g_file_test(word + 1, G_FILE_TEST_IS_REGULAR) ||
        !gt_read_response_file(word, add_word, arguments))
      add_word(word, arguments);
  }
  return arguments;
}

bool gt_has_argument(const GPtrArray *arguments, const char *patterns) {
  for (unsigned i = 0; i < arguments->len; i++)
    if (gt_matches_any(patterns, arguments->pdata[i]))
      return true;
  return false;
}

const char *gt_argument_value(const GPtrArray *arguments, const char *option, const char *joined) {
  const char *value = NULL;
  for (unsigned i = 0; i < arguments->len; i++) {
    const char *word = arguments->pdata[i];
    if (strcmp(word, option) == 0 && i + 1 < arguments->len)
      value = arguments->pdata[++i];
    else if (strncmp(word, joined, strlen(joined)) == 0)
      value = word + strlen(joined);
  }
  return value;
}

bool gt_asks_for_lines(const GPtrArray *arguments) {
  for (unsigned i = arguments->len; i--;)
    if (gt_matches_any("-g -g0 -g1 -g2 -g3 -ggdb* -gdwarf -gdwarf-? -gline-* -gmlt",
                       arguments->pdata[i]))
      return !gt_matches_any("-g0 -ggdb0", arguments->pdata[i]);
  return false;
}

void gt_add_options(GPtrArray *command, const GPtrArray *options) {
  /* A launcher may have a "--" too, but options follow that one. */
  unsigned at = command->len;
  for (unsigned i = command->len - 1; i && !gt_matches_any("-c -o --?*", command->pdata[i]); i--)
    if (g_str_equal(command->pdata[i], "--"))
      at = i;
  for (unsigned i = 0; i < options->len; i++)
    g_ptr_array_insert(command, (int)(at + i), g_strdup(options->pdata[i]));
}

bool gt_is_device_compile(const GPtrArray *step) {
  const char *triple = gt_argument_value(step, "-triple", "-triple=");
  if (!triple || !gt_has_argument(step, "-cc1 -fc1"))
    return false;
  return gt_find_target(triple)->is_device ||
         gt_matches_any("amd*-amdhsa* amdgpu* r600*", triple) ||
         gt_has_argument(step, "-fcuda-is-device -fopenmp-is-*device -fsycl-is-device");
}

static bool has_input(const GPtrArray *arguments) {
  for (unsigned i = 0; i < arguments->len; i++)
    if (!g_pattern_match_simple("-?*", arguments->pdata[i]))
      return true;
  return false;
}

gt_job gt_job_of(const GPtrArray *arguments) {
  const char *triple = gt_argument_value(arguments, "-target", "--target=");
  gt_job job = {
      .hip = gt_has_argument(arguments, "*.hip *.hipi hip -xhip --hip-link"),
      .device_only = (triple && gt_find_target(triple)->is_device) ||
                     gt_has_argument(arguments, "--offload-device-only --cuda-device-only"),
      .relocatable = gt_has_argument(arguments, "-fgpu-rdc -fcuda-rdc"),
      .textual = gt_has_argument(arguments, "-S -emit-llvm"),
  };
  job.cuda = !job.hip && gt_has_argument(arguments, "*.cu *.cui cuda -xcuda");
  job.host_only = !job.hip && !job.cuda && !job.device_only &&
                  !gt_has_argument(arguments, "--offload-* -fopenmp-targets=* -fsycl *.cl cl -xcl");
  job.links_host =
      !job.device_only && has_input(arguments) &&
      !gt_has_argument(arguments,
                       "-c -S -E -M -MM -r -fsyntax-only --precompile --emit-static-lib");
  return job;
}
