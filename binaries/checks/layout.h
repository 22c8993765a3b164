/* The layout of a checked shader, from which the host library names what the shader records.
 * docs/shader-checks.md gives its format. */
#ifndef GPUTOKEN_BINARIES_CHECKS_LAYOUT_H
#define GPUTOKEN_BINARIES_CHECKS_LAYOUT_H

#include "sites.h"

/* It has the heap's layout too, if `checks` was given one. It belongs in OUTPUT.gputoken.json. */
json_t *gt_layout_with_checks(const gt_shader_checks *checks);

#endif
