/* Follows each pointer of a function back to the object that it came from. */
#ifndef GPUTOKEN_PASSES_CHECKS_PROVENANCE_H
#define GPUTOKEN_PASSES_CHECKS_PROVENANCE_H

#include "variables.h"

/* A pointer's origin, as abi/checks.h defines it. */
typedef struct gt_provenance {
  LLVMValueRef anchor;   /* a pointer or a word; NULL for the memory of the GPU's runtime */
  LLVMValueRef tag;      /* a word; NULL if `variable` gives it */
  gt_variable *variable; /* if it is sure to be this one */
  LLVMValueRef phi;      /* if the anchor is a twin of this phi, with the anchors of its options */
} gt_provenance;

typedef struct gt_tracer {
  const gt_checker *checker;
  LLVMValueRef function;
  GHashTable *known;    /* from a pointer to its gt_provenance */
  LLVMValueRef context; /* a variant's last parameter, or NULL */
  LLVMValueRef results; /* where the variants that it calls leave the origins of their results */
} gt_tracer;

gt_tracer gt_start_tracer(const gt_checker *c, LLVMValueRef function);
void gt_finish_tracer(gt_tracer *t);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gt_tracer, gt_finish_tracer)

/* It may add instructions where the pointer and its sources are made, and it moves the builder. */
gt_provenance gt_provenance_of(gt_tracer *t, LLVMValueRef pointer);
/* The same, for code that must pass on some origin even for the runtime's memory. */
gt_provenance gt_passable_provenance_of(gt_tracer *t, LLVMValueRef pointer);
/* What an anchor says when nothing else is known of it. */
gt_provenance gt_loaded(const gt_checker *c, LLVMValueRef anchor);
LLVMValueRef gt_tag_in(const gt_checker *c, gt_provenance provenance);

/* The value from which a pointer is computed by offsets and casts alone. */
LLVMValueRef gt_strip_offsets(LLVMValueRef pointer);
/* Whether a pointer lies a constant number of bytes after gt_strip_offsets of it. */
bool gt_has_fixed_offset(const gt_checker *c, LLVMValueRef pointer, int64_t *offset);
/* Whether so many bytes at a pointer lie at a constant place within a variable. */
bool gt_lies_within(const gt_checker *c, LLVMValueRef pointer, uint64_t size,
                    const gt_variable *variable);

#endif
