/* A code object, loaded on one simulated device. */
#ifndef GPUTOKEN_SIMULATOR_CODE_H
#define GPUTOKEN_SIMULATOR_CODE_H

#include "retarget.h"

#include <llvm-c/LLJIT.h>

typedef struct gt_code {
  LLVMOrcLLJITRef jit;
  gt_contents contents;
} gt_code;

/* `image` is a code object or Clang's bundle of them; `size` is SIZE_MAX if it is not known. On
 * failure *problem says why, for g_free. */
gt_code *gt_load_code(const char *image, size_t size, char **problem);
void gt_unload_code(gt_code *code);
/* Whether it was built for the simulator. */
bool gt_has_ir(const char *image);

/* The first of these calls compiles the code. NULL if there is no such name. */
gt_kernel *gt_find_kernel(gt_code *code, const char *name);
gt_variable *gt_find_variable(gt_code *code, const char *name);

#endif
