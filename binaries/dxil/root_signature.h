/* Serialized root signatures of versions 1.0 to 1.2, as the part RTS0 and subobjects hold them. */
#ifndef GPUTOKEN_BINARIES_DXIL_ROOT_SIGNATURE_H
#define GPUTOKEN_BINARIES_DXIL_ROOT_SIGNATURE_H

#include "binaries/checks/sites.h"
#include "words.h"

/* These give NULL, or else a clause that says what is wrong. */

/* Appends a gt_check_binding for each SRV and UAV that it binds by address, with no view. */
const char *gt_list_root_descriptors(const GString *signature, GArray *bindings);
/* Adds a root UAV as the last parameter, which every stage may use, unless the signature already
 * binds that register or is a local one. */
const char *gt_add_root_uav(GString *signature, gt_check_binding uav);

/* Whether the container has a root signature that binds this register as a root UAV. */
bool gt_is_root_uav(const char *bytes, size_t size, uint32_t register_number, uint32_t space);

#endif
