/* What a pass may know about a back end. Passes read these tables and never ask for a name. */
#ifndef GPUTOKEN_TARGETS_TARGET_H
#define GPUTOKEN_TARGETS_TARGET_H

#include "patterns.h"

#include <stdbool.h>
#include <stddef.h>

#define GT_SPAN(array) {array, sizeof(array) / sizeof *(array)}
#define GT_SPAN_OF(type)                                                                           \
  struct {                                                                                         \
    const type *rows;                                                                              \
    size_t count;                                                                                  \
  }
#define GT_FOR_ROWS(type, row, span)                                                               \
  for (const type *(row) = (span).rows; (row) && (row) != (span).rows + (span).count; (row)++)

/* The versions of LLVM for which a row holds. An end that is 0 is open, so most rows name neither. */
typedef struct gt_versions {
  unsigned first, last;
} gt_versions;

/* Whether they include the LLVM that this is built on. */
bool gt_holds_here(gt_versions versions);

typedef enum gt_operation {
  GT_ALLOCATE,
  GT_ALLOCATE_ZEROED,
  GT_ALLOCATE_INTO, /* through a pointer, with an error code */
  GT_REALLOCATE,
  GT_RELEASE,
  GT_FOREIGN, /* it takes a token, but only its own library can free what it returns */
} gt_operation;

/* A function that allocates or frees. Its parameters are a letter each:
 *
 *   s size   n count   a alignment   b block   o where the result goes   - of no concern */
typedef struct gt_allocator {
  const char *name;
  const char *parameters;
  gt_operation operation;
  const char *family;   /* as LLVM's "alloc-family"; none means malloc's */
  bool replaceable;     /* C++ lets a program define it, so LLVM may assume little */
  bool beneath_malloc;  /* a toolchain's own heap: taken over even where it is defined */
  bool after_optimizer; /* LLVM must see it under its own name to move it off the heap */
} gt_allocator;

/* How host code tells a GPU runtime of its device code. */
typedef struct gt_offload_abi {
  const char *prefix, *driver_prefix; /* how the names of its calls start */
  const char *register_kernel, *register_variable, *unregister_code, *find_symbol, *launch;
  unsigned entry_kind;                                                /* LLVM's OffloadKind */
  const char *add_code, *remove_code, *before_launch, *before_escape; /* our host library's */
} gt_offload_abi;

/* A call of a GPU's runtime that has to do with buffers. If it allocates, its first parameter is where
 * the address goes. */
typedef struct gt_buffer_call {
  const char *name;
  bool allocates;
} gt_buffer_call;

typedef const char *gt_name;

/* An intrinsic that takes an element's index. `count` is the operand that says how many resources
 * the binding has, or 0. */
typedef struct gt_indexed_call {
  const char *name; /* before its overloaded types */
  unsigned index, count;
} gt_indexed_call;

/* How a shader's back end sees resources. */
typedef struct gt_resource_rules {
  GT_SPAN_OF(gt_name) handle_types;
  GT_SPAN_OF(gt_indexed_call) indexed_calls;
  /* Patterns of intrinsics. The first only work out an address or a handle. From LLVM 23 on they are
   * convergent, to keep the optimizer from merging them, but they read no other lane. The second
   * read the coordinates of a pixel's neighbours, though they are not convergent. */
  const char *locating_calls, *derivative_calls;
  const char *non_uniform_index;
  unsigned constant_buffer_space; /* its globals are the members of constant buffers */
  unsigned shared_space;          /* its globals are groupshared */
  bool follows_globals;           /* it finds a handle that is loaded from where one was stored */
} gt_resource_rules;

/* A pass that rewrites valid IR which a back end would get wrong. passes/workarounds/ has each. */
typedef enum gt_workaround {
  GT_REMOVE_UNUSED_FUNCTIONS,
  GT_DROP_UNASSIGNED_ACCESSES,
  GT_ADDRESS_BY_WORDS,
  GT_EXPAND_SATURATION,
  GT_SPLIT_WIDE_INTEGERS,
  GT_WIDEN_ODD_INTEGERS,
  GT_NARROW_INDICES,
  GT_DROP_KERNEL_ATTRIBUTES,
  GT_UNDEFINE_SHARED_MEMORY,
  GT_DROP_IDLE_CONVERGENCE,
  GT_STRUCTURIZE,
} gt_workaround;

typedef struct gt_needed_workaround {
  gt_workaround workaround;
  gt_versions llvm;
} gt_needed_workaround;

/* A flag of Clang's front end, for what no pass can repair. */
typedef struct gt_clang_flag {
  const char *flag;
  bool is_for_llvm; /* it follows -mllvm, and llc takes it too */
  gt_versions llvm;
} gt_clang_flag;

#define GT_OPERAND(index) (1U << (index))
#define GT_ALL_OPERANDS (~0U)

/* A family of pure intrinsics. */
typedef struct gt_intrinsics {
  const char *names;   /* patterns with * and ?, between spaces, for what follows the prefix */
  bool defined;        /* defined operands give a defined result */
  unsigned propagates; /* the operands whose poison always reaches the result */
  gt_versions llvm;
} gt_intrinsics;

/* Intrinsics that give a lane another lane's value. */
typedef struct gt_shuffle {
  const char *names; /* as in gt_intrinsics, but matched with their overloaded types */
  unsigned value;    /* the operand that is passed between lanes */
} gt_shuffle;

/* What a back end knows and LLVM does not. */
typedef struct gt_facts {
  const char *intrinsic_prefix;
  GT_SPAN_OF(gt_intrinsics) intrinsics;
  GT_SPAN_OF(gt_shuffle) shuffles;
  bool tracks_divergence;            /* LLVM's uniformity analysis knows the target */
  GT_SPAN_OF(gt_name) uniform_calls; /* the same arguments give every lane the same result */
  GT_SPAN_OF(gt_name) host_calls;    /* patterns */
  const char *host_message;          /* the intrinsic that is left of one once it is inlined, */
  unsigned host_interrupt;           /* with this as its first operand */
} gt_facts;

extern const gt_facts gt_amdgpu_facts, gt_nvptx_facts, gt_spirv_facts, gt_directx_facts;

/* For a back end that does not fit a kernel's registers to the largest work-group by itself. */
typedef struct gt_register_rules {
  const char *attribute, *limit;     /* which do that */
  GT_SPAN_OF(gt_name) launch_bounds; /* the attributes by which a user has seen to it */
} gt_register_rules;

/* What --checked must know of a back end. The texts are patterns with *, between spaces. */
typedef struct gt_access_rules {
  unsigned shared_space, private_space;
  const char *barriers;         /* the intrinsics at which a whole work-group meets */
  const char *partial_barriers; /* those at which some of its waves do */
  const char *runtime_pointers; /* those that give memory of the GPU's runtime, which is trusted */
  const char *runtime_code;     /* the vendor's functions that use it */
  const char *runtime_barriers; /* those of them that wait for other threads */
  GT_SPAN_OF(gt_name) untrue_attributes; /* they deny what the checks need */
} gt_access_rules;

extern const gt_access_rules gt_amdgpu_checks, gt_nvptx_checks;

typedef struct gt_target {
  const char *name;
  GT_SPAN_OF(gt_name) architectures; /* patterns for the first part of a triple */
  bool is_device;
  unsigned token_bits;                 /* 0: as wide as a pointer */
  GT_SPAN_OF(gt_allocator) allocators; /* besides those of C and C++ */

  const char *heap;          /* names the heap's bitcode; without one, stubs forward the calls */
  const char *after_linking; /* LLVM passes that must see the module with its heap */
  GT_SPAN_OF(gt_name) untrue_with_heap; /* attributes that deny what the heap needs */
  gt_register_rules registers;
  unsigned global_space, constant_space;
  bool lacks_weak_linkage, lacks_comdat;
  bool simulated; /* the simulator can run its IR */

  const gt_facts *facts;         /* may be NULL */
  const gt_access_rules *checks; /* for each target that has a heap */
  const gt_resource_rules *resources;
  GT_SPAN_OF(gt_needed_workaround) workarounds; /* in the order in which they run */
  GT_SPAN_OF(gt_clang_flag) clang_flags;
  GT_SPAN_OF(gt_offload_abi) offloads;
  GT_SPAN_OF(gt_buffer_call) buffer_calls;
} gt_target;

extern const gt_target gt_target_amdgpu, gt_target_nvptx, gt_target_spirv, gt_target_spirv_shader,
    gt_target_directx, gt_target_host;

const gt_target *gt_find_target(const char *triple);
const gt_allocator *gt_find_allocator(const gt_target *target, const char *name);

/* By its name without the overloaded types; NULL if it has no row. */
const gt_intrinsics *gt_find_intrinsic(const gt_facts *facts, const char *name);
const gt_shuffle *gt_find_shuffle(const gt_facts *facts, const char *name);
bool gt_is_host_call(const gt_facts *facts, const char *name);

#endif
