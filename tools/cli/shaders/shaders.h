/* What the other commands use of this folder. */
#ifndef GPUTOKEN_CLI_SHADERS_H
#define GPUTOKEN_CLI_SHADERS_H

#include "tools/cli/cli.h"

/* check_shader.c. A DXIL container or a SPIR-V module, by its first bytes. */
bool gt_is_compiled_shader(const char *bytes, size_t size);
/* False if it cannot be read, which is said as an error of the invocation and not as a finding. */
bool gt_check_shader(gt_invocation *invocation, const char *path, const GString *bytes,
                     gt_diagnostics *findings);

/* checked.c. Gives an exit status. */
int gt_instrument_shader(gt_invocation *invocation, const char *path, GString *shader);

/* run_shader.c. By its name: HLSL, a container or SPIR-V. */
bool gt_is_shader_file(const char *path);
/* Gives an exit status, and the report if the shader ran. */
int gt_run_shader(gt_invocation *invocation, json_t **report);

#endif
