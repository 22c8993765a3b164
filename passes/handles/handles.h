/* gputoken-handles. A shader's back end must see which resource each access goes to. So a handle,
 * or a pointer made from one, may not pass through a select, a phi, a call or variable memory.
 *
 * Each file uses only those above it in this list:
 *
 *   values.c         says which values are handles, and which are made from them
 *   lanes.c          says which calls depend on other lanes, and copies those that do not
 *   user_lines.c     finds an instruction's line in the user's own source
 *   fixed_handles.c  finds the globals that only ever hold one handle
 *   rules.c          finds where a handle breaks the rule; verify.c reports that
 *   globals.c        turns handles in globals into locals, or makes them again
 *   places.c         finds where a pointer into a variable that holds handles may point
 *   copies.c         turns a copy of their bytes into loads and stores of handles
 *   memory.c         turns handles in memory into handles in selects and phis
 *   shapes.c         works out which resources each choice can be, and carries an integer for it
 *   accesses.c       branches on that integer at each access, and makes the handle again there
 *   constructors.c   removes a library's constructors once they have nothing to do
 *   unassigned.c     finds the accesses through a variable that may hold no resource
 *   legalize.c       removes calls, then memory, then choices */
#ifndef GPUTOKEN_PASSES_HANDLES_H
#define GPUTOKEN_PASSES_HANDLES_H

#include "passes.h"

#include <assert.h>

/* values.c */

bool gt_is_handle(const gt_target *target, LLVMTypeRef type);
bool gt_holds_handle(const gt_target *target, LLVMTypeRef type);
bool gt_is_intrinsic_call(LLVMValueRef value);
/* The handle or pointer from which this instruction or constant makes another, or NULL. */
LLVMValueRef gt_derived_from(const gt_target *target, LLVMValueRef value);
/* The pointers that may point into a resource. */
GHashTable *gt_resource_pointers(const gt_pass *pass);

/* lanes.c */

bool gt_is_token(LLVMValueRef value);
/* Whether it is a call that only works out an address or a handle. */
bool gt_only_locates(const gt_target *target, LLVMValueRef value);
bool gt_takes_derivatives(const gt_target *target, LLVMValueRef value);
/* Whether its result would change under a new branch. */
bool gt_needs_other_lanes(const gt_target *target, LLVMValueRef value);
LLVMValueRef gt_insert_clone(const gt_pass *pass, LLVMValueRef model, LLVMValueRef before);
/* Moves the convergence token of the function and of each loop to the start of its block. It must
 * stay in that block, and before any new convergent call. */
void gt_raise_tokens(const gt_pass *pass, LLVMValueRef function);

/* fixed_handles.c */

/* What a global always holds at this address, if that is a handle made from constants; or NULL.
 * `answers` remembers, since finding out takes a look at every use of the global. */
LLVMValueRef gt_fixed_handle(const gt_pass *pass, LLVMValueRef address, GHashTable *answers);

/* rules.c */

typedef struct gt_violation {
  enum { GT_CHOSEN, GT_PARAMETER, GT_PASSED, GT_IN_MEMORY } kind;
  LLVMValueRef at; /* an instruction, or for GT_PARAMETER a function */
} gt_violation;

GArray *gt_find_violations(const gt_pass *pass);
/* Just the selects and phis among them, in one function. */
GPtrArray *gt_find_choices(const gt_pass *pass, LLVMValueRef function, GHashTable *pointers);

/* user_lines.c. As gt_locate, but at the call if the instruction was inlined from HLSL's library. */
gputoken_diagnostic gt_locate_in_shader(LLVMModuleRef module, LLVMValueRef instruction,
                                        const char *rule);

/* verify.c. `tried` says that these are what the pass could not remove. */
void gt_report_violations(gt_pass *pass, const GArray *violations, bool tried);

/* globals.c */

void gt_localize_globals(gt_pass *pass, LLVMValueRef function);
void gt_forward_globals(gt_pass *pass, LLVMValueRef function);
void gt_drop_unread_globals(gt_pass *pass);

/* places.c */

typedef struct gt_place {
  LLVMValueRef object; /* a local or a global variable */
  uint64_t offset;
} gt_place;

/* A part of a variable that is neither a struct nor an array. */
typedef struct gt_member {
  uint64_t offset;
  LLVMTypeRef type;
} gt_member;

/* NULL if it is not a variable. */
LLVMTypeRef gt_type_of_object(LLVMValueRef value);
/* The places of an access to memory that holds handles; NULL for any other. */
GArray *gt_places_of(const gt_pass *pass, LLVMValueRef pointer, uint64_t size);
/* The members in `size` bytes from a place, with their offsets from it. */
GArray *gt_members_at(const gt_pass *pass, gt_place place, uint64_t size);
LLVMValueRef gt_build_place(const gt_pass *pass, LLVMValueRef base, uint64_t offset);

/* copies.c */

void gt_split_copies(const gt_pass *pass, LLVMValueRef function);

/* memory.c */

/* Leaves the handles of a function's own variables in selects and phis. */
void gt_expose_memory(gt_pass *pass, LLVMValueRef function);

/* shapes.c */

/* One way to make a handle or a pointer: `model` applied to what `parent` makes. Instructions have
 * one shape if they differ only in operands that a choice can carry, its holes. */
typedef struct gt_shape {
  const struct gt_shape *parent;
  LLVMValueRef model;
  unsigned number, depth;
} gt_shape;

typedef struct gt_shapes {
  gt_pass *pass;
  GHashTable *interned, *of_value, *carried, *frozen;
  GPtrArray *chosen; /* the choices and all that derives from them */
  bool known;        /* every one of them comes from something that can be made again */
} gt_shapes;

gt_shapes gt_find_shapes(gt_pass *pass, const GPtrArray *choices);
void gt_clear_shapes(gt_shapes *shapes);
const GPtrArray *gt_shapes_of(const gt_shapes *shapes, LLVMValueRef value);
/* The number of the shape that a value has at run time. It is never poison. */
LLVMValueRef gt_selector(gt_shapes *shapes, LLVMValueRef value);
/* Makes `value` again before an instruction, given that it has this shape. If `has_it` is not NULL,
 * it tells the lanes in which that is so, and the others get index 0. */
LLVMValueRef gt_remake(gt_shapes *shapes, LLVMValueRef value, const gt_shape *shape,
                       LLVMValueRef has_it, LLVMValueRef before);

/* accesses.c */

void gt_unsink_accesses(gt_pass *pass, const GPtrArray *choices);
/* Changes nothing unless it can remove every one of a function's choices. */
void gt_branch_at_accesses(gt_pass *pass, LLVMValueRef function, const GPtrArray *choices);

/* constructors.c */

void gt_drop_idle_constructors(LLVMModuleRef module);

#endif
