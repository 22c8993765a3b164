/* Adds checks to a container's program, and makes its other parts agree. */
#ifndef GPUTOKEN_BINARIES_DXIL_INSTRUMENT_H
#define GPUTOKEN_BINARIES_DXIL_INSTRUMENT_H

#include "binaries/checks/sites.h"

/* Replaces the bytes on success. `name` stands for the container in errors. */
bool gt_instrument_container(GString *bytes, gt_shader_checks *checks, const char *name,
                             gt_diagnostics *diagnostics);

#endif
