/* A site is all the calls in a PTX module that the heap is to take as one: the copies that inlining
 * and unrolling have made of one call in the source. */
#ifndef GPUTOKEN_BINARIES_PTX_SITES_H
#define GPUTOKEN_BINARIES_PTX_SITES_H

#include "types.h"

typedef struct gt_ptx_site {
  const gt_ptx_use *use; /* the first of its calls */
  const char *function;  /* with the next three, where the call is written */
  const char *file;
  unsigned line, column;
  /* An allocation whose type is not known has one that is made up for it, such as
   * "grow at list.cu:12". A free has "". */
  gt_ptx_type type;
} gt_ptx_site;

typedef struct gt_ptx_sites {
  GArray *sites;
  unsigned *of_use; /* the index of each use's site */
  GStringChunk *texts;
} gt_ptx_sites;

/* A call that has no line information is placed at its own line of the PTX, which is called `name`.
 * If that PTX is temporary, `name` is its source, and such a call has no line. `types` may be NULL. */
gt_ptx_sites *gt_ptx_find_sites(const GArray *uses, const gt_ptx_type *types, const char *name,
                                bool is_temporary);
void gt_ptx_dispose_sites(gt_ptx_sites *sites);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gt_ptx_sites, gt_ptx_dispose_sites)

#endif
