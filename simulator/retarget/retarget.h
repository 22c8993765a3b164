/* Turns amdgcn IR into IR that the host can run. Nothing is optimized, and the heap is treated like
 * any other code. Address spaces stay: on the host they are all the same memory. */
#ifndef GPUTOKEN_SIMULATOR_RETARGET_H
#define GPUTOKEN_SIMULATOR_RETARGET_H

#include "passes/support/ir.h"
#include "simulator/waves/wave.h"

typedef struct gt_parameter {
  uint32_t offset, size;
} gt_parameter;

typedef struct gt_kernel {
  struct gt_code *code;
  char *name, *entry_name;
  GArray *parameters;
  uint32_t argument_bytes, max_group;
  gt_shared_layout shared;
  void (*entry)(const void *arguments); /* once it has been compiled */
} gt_kernel;

static inline bool gt_shared_fits(const gt_kernel *kernel, size_t dynamic_bytes) {
  return dynamic_bytes <= GT_MAX_SHARED &&
         kernel->shared.declared_bytes + dynamic_bytes <= GT_MAX_SHARED;
}

typedef struct gt_variable {
  size_t size;
  void *address; /* once it is known */
  bool exported;
  bool mapped; /* it is too large for the JIT, and has pages of its own */
} gt_variable;

/* What the HIP calls need to know of a module. */
typedef struct gt_contents {
  GHashTable *kernels, *variables; /* by name */
  char *processor;
  uint32_t wave_size;
} gt_contents;

static inline uint32_t gt_align_up(uint32_t offset, unsigned alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

/* retarget.c. Returns NULL, or what is wrong, for g_free. */
char *gt_retarget(LLVMModuleRef module, const char *triple, const char *layout,
                  gt_contents *contents);
void gt_clear_contents(gt_contents *contents);

/* lower_intrinsics.c */
void gt_lower_intrinsics(LLVMModuleRef module);
LLVMValueRef gt_host_address(LLVMContextRef context, uintptr_t address, unsigned address_space);
LLVMValueRef gt_build_host_call(LLVMBuilderRef builder, gt_function *function, LLVMTypeRef result,
                                LLVMValueRef *arguments, unsigned count);
/* A call of gt_sim_wave whose point is yet to be numbered, and the test for one. */
LLVMValueRef gt_build_wave_call(LLVMBuilderRef builder, gt_wave_operation operation,
                                LLVMValueRef value, LLVMValueRef selector);
bool gt_is_wave_call(LLVMValueRef instruction);

/* shared_memory.c. A variable's number is its place in the list. Replacing them deletes them. */
GPtrArray *gt_list_shared_variables(LLVMModuleRef module);
gt_shared_layout gt_lay_out_shared(LLVMValueRef kernel, const GPtrArray *variables);
void gt_replace_shared_variables(LLVMModuleRef module, const GPtrArray *variables);

/* counting.c */
void gt_add_counting(LLVMModuleRef module);
bool gt_is_counting_call(LLVMValueRef instruction);

/* timing.c */
void gt_add_timing(LLVMModuleRef module);
/* Of a load, a store or an atomic. */
LLVMValueRef gt_accessed_address(LLVMValueRef access);
bool gt_may_be_global(LLVMValueRef address);

/* convergence.c */
void gt_number_points(LLVMModuleRef module);

#endif
