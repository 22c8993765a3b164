/* The checks of buffers, textures and arrays of resources. */
#ifndef GPUTOKEN_BINARIES_DXIL_CHECKS_RESOURCES_H
#define GPUTOKEN_BINARIES_DXIL_CHECKS_RESOURCES_H

#include "handles.h"

/* For one function. */
typedef struct gt_dx_resource_survey {
  gt_dx_pass *pass;
  const GArray *root_descriptors; /* may be NULL */
  gt_dx_queries *queries;
  GHashTable *bad_indices; /* from a handle's origin to the condition that its index was bad */
} gt_dx_resource_survey;

gt_dx_resource_survey gt_dx_start_resource_survey(gt_dx_pass *pass, const GArray *root_descriptors);
void gt_dx_clear_resource_survey(gt_dx_resource_survey *survey);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gt_dx_resource_survey, gt_dx_clear_resource_survey)

/* False if the instruction neither picks a resource nor accesses one. */
bool gt_dx_survey_resource(gt_dx_resource_survey *survey, LLVMValueRef instruction);

#endif
