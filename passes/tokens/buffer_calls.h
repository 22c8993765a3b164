/* Under --profile, host code tells the host library the type and the line of each call that allocates,
 * frees, fills or copies a buffer. runtime-gpu/abi/buffers.h says how. */
#ifndef GPUTOKEN_PASSES_BUFFER_CALLS_H
#define GPUTOKEN_PASSES_BUFFER_CALLS_H

#include "hints.h"
#include "tokens.h"

/* This needs the hints, and so the calls as the front end wrote them. It notes types on the calls, and
 * gives the set of functions that wrap an allocation; or NULL if there is nothing to do. */
GHashTable *gt_type_buffer_calls(gt_tokens *tokens, const gt_hints *hints);
/* This copies functions, so it comes once the hints have served. */
void gt_redirect_buffer_calls(gt_tokens *tokens, GHashTable *wrappers);

#endif
