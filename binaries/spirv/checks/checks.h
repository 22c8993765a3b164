/* Adds the checks of docs/shader-checks.md to a finished SPIR-V module, from any compiler.
 *
 *   survey, source, entries     what the module says of its ids, its lines and its entry points
 *   dominators, ranges, choices, idioms, intent    what can be told from its code
 *   additions, builder          how it is written again
 *   emitter, failures, bounds   the check buffer, and how an access is tested, recorded and skipped
 *   pointers, images, nan, cells, shared, early_tests    the checks
 *   accesses                    goes through the instructions, and calls those */
#ifndef GPUTOKEN_BINARIES_SPIRV_CHECKS_CHECKS_H
#define GPUTOKEN_BINARIES_SPIRV_CHECKS_CHECKS_H

#include "binaries/checks/sites.h"

/* Replaces the module with a checked one that the validator accepts, and lists its sites in
 * `checks`. After an error, in which `name` stands for the module, it is left as it was. */
bool gt_add_spirv_checks(GString *module, gt_shader_checks *checks, const char *name,
                         gt_diagnostics *diagnostics);

#endif
