#ifndef GPUTOKEN_RUNTIME_SHADER_CHECKS_ERRORS_H
#define GPUTOKEN_RUNTIME_SHADER_CHECKS_ERRORS_H

#include "checks.h"

/* The row of a report's "errors" for a site that failed. */
json_t *gt_error_at_site(const gputoken_shader_checks *checks, const json_t *site,
                         const json_t *failure);

#endif
