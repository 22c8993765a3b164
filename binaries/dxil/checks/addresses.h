/* Where a load, a store or an atomic goes, among a shader's own variables. */
#ifndef GPUTOKEN_BINARIES_DXIL_CHECKS_ADDRESSES_H
#define GPUTOKEN_BINARIES_DXIL_CHECKS_ADDRESSES_H

#include "bounds.h"

/* NULL for an instruction that is none of those. */
LLVMValueRef gt_dx_address_of(LLVMValueRef instruction);
gt_check_access gt_dx_access_of(LLVMValueRef instruction);
/* The global, local, parameter or call from which an address is computed. */
LLVMValueRef gt_dx_variable_at(LLVMValueRef address);
/* Its indices into arrays, as the source wrote them, the outermost first. False if it has too many. */
bool gt_dx_indices_of(gt_dx_pass *pass, LLVMValueRef address, gt_dx_bounds *bounds);

uint64_t gt_dx_scalars_in(LLVMTypeRef type);
/* How many of its variable's scalars lie before an address. */
LLVMValueRef gt_dx_build_scalar_number(gt_dx_pass *pass, LLVMValueRef address);
/* Makes an access go to the first element of each array on its way. */
void gt_dx_access_first_element(gt_dx_pass *pass, LLVMValueRef access);

#endif
