/* The part RDAT, which tells the runtime of a library's resources, functions and subobjects. */
#ifndef GPUTOKEN_BINARIES_DXIL_RUNTIME_DATA_H
#define GPUTOKEN_BINARIES_DXIL_RUNTIME_DATA_H

#include "root_signature.h"

/* What the checks have changed in a library. */
typedef struct gt_library_change {
  gt_check_binding buffer;
  bool adds_buffer; /* it may have had one, or may need none */
  uint32_t buffer_id;
  bool buffer_needs_6_6;                 /* a function that uses it needs that shader model */
  GHashTable *buffer_users, *wave_users; /* sets of functions' names */
} gt_library_change;

/* These give NULL, or else a clause that says what is wrong. */

/* As gt_list_root_descriptors, for the global and the local root signatures among the subobjects. */
const char *gt_list_subobjects_descriptors(const GString *part, GArray *bindings);
/* Each global root signature gains the buffer too. */
const char *gt_update_runtime_data(GString *part, const gt_library_change *change);

#endif
