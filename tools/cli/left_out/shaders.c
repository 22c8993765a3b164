/* What stands in for shaders/ in a build with GPUTOKEN_SHADERS off. It still knows a shader when it
 * is given one, so that it can say why nothing is done with it. */
#include "tools/cli/shaders/compile.h"

static int refuse(gt_invocation *invocation) {
  GT_SAY(invocation, ERROR,
         "this gputoken was built without shaders; build it again with -DGPUTOKEN_SHADERS=ON");
  return GT_EXIT_USAGE;
}

bool gt_is_compiled_shader(const char *bytes, size_t size) {
  static const char spirv[] = {0x03, 0x02, 0x23, 0x07};
  return size >= 4 && (memcmp(bytes, "DXBC", 4) == 0 || memcmp(bytes, spirv, 4) == 0);
}

bool gt_is_shader_file(const char *path) {
  return g_regex_match_simple("\\.(hlsl|spv|dxil|cso)$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

bool gt_check_shader(gt_invocation *invocation, G_GNUC_UNUSED const char *path,
                     G_GNUC_UNUSED const GString *bytes, G_GNUC_UNUSED gt_diagnostics *findings) {
  refuse(invocation);
  return false;
}

int gt_instrument_shader(gt_invocation *invocation, G_GNUC_UNUSED const char *path,
                         G_GNUC_UNUSED GString *shader) {
  return refuse(invocation);
}

int gt_run_shader(gt_invocation *invocation, G_GNUC_UNUSED json_t **report) {
  return refuse(invocation);
}

char *gt_find_shader_tool(G_GNUC_UNUSED const char *name) { return NULL; }

const gt_command gt_command_dxc = {
    .name = "dxc",
    .summary = "Compile HLSL (left out of this build by GPUTOKEN_SHADERS=OFF)",
    .usage = "...",
    .example = "...",
    .run = refuse,
    .is_left_out = true,
};
