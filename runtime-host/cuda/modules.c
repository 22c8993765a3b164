/* <gputoken/cuda.h>. */
#include "include/gputoken/cuda.h"

#include "report/string_tools.h"
#include "runtime-host/attach/election.h"

/* Another thread may be reading it when its module is detached, so it is never freed. */
typedef struct loaded_descriptor {
  void *address;
  gt_context context;
} loaded_descriptor;

/* A module belongs to one context, and does not outlast a reset of that. So it is found only once. */
static cudaError_t find_once(void **address, const void *symbol) {
  loaded_descriptor *descriptor = (loaded_descriptor *)symbol;
  gt_context current;
  GT_TRY(gt_current_context(&current, false));
  if (!descriptor->address || !gt_is_same_context(current, descriptor->context))
    return cudaErrorInvalidValue;
  *address = descriptor->address;
  descriptor->address = NULL;
  return cudaSuccess;
}

bool gputoken_attach_cuda(struct CUmod_st *module) {
  typedef int get_global(void **address, size_t *size, struct CUmod_st *module, const char *name);
  get_global *find = (get_global *)gt_driver_function("cuModuleGetGlobal_v2");
  loaded_descriptor found = {0};
  if (!module || !find || find(&found.address, &(size_t){0}, module, GT_DESCRIPTOR_NAME) != 0 ||
      gt_current_context(&found.context, true) != cudaSuccess) {
    fputs("gputoken: error: cannot find a heap in this module; it must come from 'gputoken "
          "instrument', and be loaded in the current context\n",
          stderr);
    return false;
  }
  const void *kept = memcpy(gt_allocate_array(1, sizeof found), &found, sizeof found);
  /* A module that was unloaded without a word may have had this handle. */
  gt_process()->remove_code(module);
  gt_process()->add_code(&(gt_code){module, kept, find_once, found.context.device});
  return gt_process()->attach(GT_CURRENT_DEVICE) == cudaSuccess;
}

void gputoken_detach_cuda(struct CUmod_st *module) { gt_process()->remove_code(module); }
