/* The bits of a scalar, as words. */
#ifndef GPUTOKEN_BINARIES_DXIL_CHECKS_BITS_H
#define GPUTOKEN_BINARIES_DXIL_CHECKS_BITS_H

#include "emitter.h"

/* `low` is NULL for a scalar of at most 32 bits. A half has the bits of the equal float. */
typedef struct gt_dx_bits {
  LLVMValueRef high, low;
} gt_dx_bits;

gt_dx_bits gt_dx_build_bits(const gt_dx_emitter *emitter, LLVMValueRef scalar);

#endif
