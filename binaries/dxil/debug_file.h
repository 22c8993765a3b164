/* With -Zi and -Fd, DXC puts the debug information in a PDB, and only that file's name in the
 * container. One stream of the PDB is another container, which has the part ILDB. */
#ifndef GPUTOKEN_BINARIES_DXIL_DEBUG_FILE_H
#define GPUTOKEN_BINARIES_DXIL_DEBUG_FILE_H

#include "container.h"

/* The PDB's name, for g_free; NULL if the container names none, or has no need of it. */
char *gt_name_of_debug_file(const gt_container *container);
/* Adds the PDB's debug information to the container's parts. Gives NULL, or else a clause that says
 * what is wrong. */
const char *gt_embed_debug_file(gt_container *container, const GString *pdb);

#endif
