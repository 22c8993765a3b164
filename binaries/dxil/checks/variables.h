/* A variable as its source declares it. DXC splits structs, and flattens arrays of arrays and of
 * vectors, but the names that it gives the results and the debug information say what they were. */
#ifndef GPUTOKEN_BINARIES_DXIL_CHECKS_VARIABLES_H
#define GPUTOKEN_BINARIES_DXIL_CHECKS_VARIABLES_H

#include "passes/support/ir.h"

enum { GT_DX_MOST_LEVELS = 6 };

/* `float2 grid[4][6]` has become 48 floats, and has the inner lengths 6 and 2. */
typedef struct gt_dx_flattening {
  uint32_t inner_lengths[GT_DX_MOST_LEVELS];
  unsigned count;
  bool ends_in_parts; /* the last length counts the scalars of a vector, a matrix or a member */
} gt_dx_flattening;

bool gt_dx_is_shared(LLVMValueRef pointer);
/* Of a global, a local or whatever else a pointer starts from. The text lives with the context. */
const char *gt_dx_variable_name(LLVMValueRef variable);
/* For a variable that is now an array of so many scalars. It has no lengths if the variable was not
 * flattened, or if it is not known how. */
gt_dx_flattening gt_dx_flattening_of(LLVMValueRef variable, uint64_t scalars);

#endif
