/* Tests bounds, records those that fail, and skips an access that would be out of range. */
#ifndef GPUTOKEN_BINARIES_SPIRV_CHECKS_BOUNDS_H
#define GPUTOKEN_BINARIES_SPIRV_CHECKS_BOUNDS_H

#include "pass.h"

/* A path that lasts as long as the pass. It starts as a copy of `from`, or empty if that is NULL. */
gt_spirv_path *gt_spirv_new_path(gt_spirv_pass *pass, const gt_spirv_path *from);
void gt_spirv_path_free(void *path);
/* Adds a bound that is kept where the condition `holds` does. `bound->fails` is filled in. */
void gt_spirv_add_bound(gt_spirv_pass *pass, gt_spirv_path *path, gt_spirv_bound bound,
                        uint32_t holds);
/* The condition that an index, which is an old integer of any type, is below a word. */
uint32_t gt_spirv_is_below(gt_spirv_pass *pass, uint32_t index, uint32_t size);
/* Adds the bound of such an index, and gives that condition. */
uint32_t gt_spirv_bound_index(gt_spirv_pass *pass, gt_spirv_path *path, gt_check_site site,
                              uint32_t index, uint32_t size);
/* One of a path's indices, as a word. */
uint32_t gt_spirv_index_as_word(gt_spirv_pass *pass, const gt_spirv_path *path, unsigned number);

/* The key of a site at this instruction. */
uint32_t gt_spirv_add_site(gt_spirv_pass *pass, gt_check_site site, const gt_spirv_instruction *at);
/* Records each bound of the path that fails, if the condition `matters` holds. */
void gt_spirv_record_bounds(gt_spirv_pass *pass, const gt_spirv_path *path, gt_check_access access,
                            const gt_spirv_instruction *at, uint32_t matters);
/* Emits an old instruction so that it runs only if the condition holds. Else its result is zero. */
void gt_spirv_guard(gt_spirv_pass *pass, uint32_t condition, const gt_spirv_instruction *at);

/* Lists something as unchecked in the layout. `at` may be NULL, and its number is left out. */
G_GNUC_PRINTF(4, 5)
void gt_spirv_note(gt_spirv_pass *pass, const gt_spirv_instruction *at, const char *why,
                   const char *what, ...);

#endif
