/* Gives a call that nvcc compiled its type, from what runtime-gpu/abi/described_calls.h describes. The
 * caller holds the library's lock. */
#ifndef GPUTOKEN_ATTACH_BUFFERS_DESCRIBED_H
#define GPUTOKEN_ATTACH_BUFFERS_DESCRIBED_H

#include <jansson.h>

/* The bytes are copied, since their library may be unloaded. */
void gt_add_description(unsigned format, size_t size, const char *bytes);
/* Updates a site from the described call that fits it. `places` has the "function", "file" and "line" of
 * the user's frames on its stack, from the innermost out. */
void gt_apply_description(json_t *site, const json_t *places);

#endif
