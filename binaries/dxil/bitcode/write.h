/* Writes the bitcode of LLVM 3.7. LLVM's own writer of it is in its DirectX back end, which is in no
 * release of the library, and it guesses what pointers point to. */
#ifndef GPUTOKEN_BINARIES_DXIL_BITCODE_WRITE_H
#define GPUTOKEN_BINARIES_DXIL_BITCODE_WRITE_H

#include <glib.h>
#include <llvm-c/Types.h>

/* The module must have no debug information, and it gains casts. Gives NULL if it holds something
 * that DXIL lacks, which `problem` then names, for g_free. */
GString *gt_write_old_bitcode(LLVMModuleRef module, const char *data_layout, char **problem);

#endif
