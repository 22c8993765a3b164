/* Changes to PTX. They are listed first and made together, since a module points into its text. */
#ifndef GPUTOKEN_BINARIES_PTX_EDITS_H
#define GPUTOKEN_BINARIES_PTX_EDITS_H

#include "module.h"

GArray *gt_ptx_new_edits(void);
/* Takes `text`, which is NULL to delete the span. Spans must not overlap. */
void gt_ptx_replace(GArray *edits, gt_ptx_span span, char *text);
void gt_ptx_insert(GArray *edits, const char *place, char *text);
/* The module that was read from `text` is then fit only to be disposed of. */
void gt_ptx_apply(GString *text, GArray *edits);

#endif
