/* A variant is a copy of a function with one more parameter, its context:
 *
 *   | the caller's site | where its result's origin goes | an origin for each pointer parameter |
 *
 * Direct calls go to the variant. The function itself stays for other files and for function
 * pointers, if they need it, so no signature changes. */
#ifndef GPUTOKEN_PASSES_CHECKS_VARIANTS_H
#define GPUTOKEN_PASSES_CHECKS_VARIANTS_H

#include "provenance.h"

/* Each call of a variant is left with a blank context, for gt_pass_context to fill in. */
void gt_make_variants(const gt_checker *c);
bool gt_calls_variant(const gt_checker *c, LLVMValueRef value);
void gt_pass_context(gt_tracer *t, LLVMValueRef call);
/* For a variant's return of a pointer. */
void gt_return_provenance(gt_tracer *t, LLVMValueRef ret);

gt_provenance gt_provenance_of_parameter(gt_tracer *t, LLVMValueRef parameter);
gt_provenance gt_provenance_of_result(gt_tracer *t, LLVMValueRef call);
/* The site that an instruction's errors are charged to. In a library that is the caller's. */
LLVMValueRef gt_build_site(const gt_tracer *t, LLVMValueRef instruction);

#endif
