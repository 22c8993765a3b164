/* What a module tells of its source: the line of each instruction and the name of each variable.
 * They come from OpLine and OpName, or from NonSemantic.Shader.DebugInfo. */
#ifndef GPUTOKEN_BINARIES_SPIRV_CHECKS_SOURCE_H
#define GPUTOKEN_BINARIES_SPIRV_CHECKS_SOURCE_H

#include "binaries/checks/sites.h"
#include "survey.h"

typedef struct gt_spirv_source gt_spirv_source;

gt_spirv_source *gt_read_spirv_source(const gt_spirv_survey *survey);
void gt_spirv_source_free(gt_spirv_source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gt_spirv_source, gt_spirv_source_free)

gt_check_place gt_spirv_place(const gt_spirv_source *source, const gt_spirv_instruction *at);
/* What a report calls a variable or a parameter. GLSL's blocks need have no name of their own, so
 * `member` says which of a block's members is meant. With no names it is the binding or the id. */
const char *gt_spirv_variable_name(gt_spirv_source *source, uint32_t variable, uint32_t member);
/* What a report calls a vector that is a value: the variable that it was loaded from, if any. */
const char *gt_spirv_vector_name(gt_spirv_source *source, uint32_t value);
/* "whole.member", which lasts as long as `source`. */
const char *gt_spirv_member_name(gt_spirv_source *source, const char *whole, const char *member);

#endif
