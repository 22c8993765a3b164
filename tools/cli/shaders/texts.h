/* What our headers need from a compile that is to be checked. gputoken/checks/statements.hlsli is the
 * other half. */
#ifndef GPUTOKEN_CLI_SHADERS_TEXTS_H
#define GPUTOKEN_CLI_SHADERS_TEXTS_H

#include "compile.h"

/* The text of each GPUTOKEN_ASSERT and printf in a syntax tree, under its number. */
json_t *gt_texts_from_tree(const char *tree);

/* Whether the shader is to be instrumented. `heap_layout` is NULL if it has no types. */
bool gt_wants_check_buffer(const gt_shader_job *job, const json_t *heap_layout,
                           const json_t *texts);

/* Makes our headers record in the check buffer. Call it after the syntax tree has been dumped. */
void gt_define_check_options(gt_shader_job *job);

#endif
