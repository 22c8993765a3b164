/* The checks of buffers, textures and arrays of resources. */
#ifndef GPUTOKEN_BINARIES_DXIL_CHECKS_RESOURCES_H
#define GPUTOKEN_BINARIES_DXIL_CHECKS_RESOURCES_H

#include "resource_arrays.h"

/* For one function. */
typedef struct gt_dx_resource_survey {
  gt_dx_pass *pass;
  const GArray *root_descriptors; /* may be NULL */
  gt_dx_queries *queries;
  gt_dx_picks *picks;
} gt_dx_resource_survey;

gt_dx_resource_survey gt_dx_start_resource_survey(gt_dx_pass *pass, const GArray *root_descriptors);
void gt_dx_clear_resource_survey(gt_dx_resource_survey *survey);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gt_dx_resource_survey, gt_dx_clear_resource_survey)

/* Checks an instruction if it uses a resource. */
void gt_dx_survey_resource(gt_dx_resource_survey *survey, LLVMValueRef instruction);

#endif
