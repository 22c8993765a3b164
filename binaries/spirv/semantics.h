/* LLVM writes memory semantics that Vulkan forbids. LLVM 22 makes a barrier sequentially consistent, and
 * names no memory for it to order. LLVM 23 names memory for a relaxed atomic, which orders none. */
#ifndef GPUTOKEN_BINARIES_SPIRV_SEMANTICS_H
#define GPUTOKEN_BINARIES_SPIRV_SEMANTICS_H

#include <glib.h>

/* Makes each such barrier acquire and release workgroup memory, as HLSL's does, and each such atomic
 * plainly relaxed. What is not a whole module is left as it is. */
void gt_repair_semantics(GString *bytes);

#endif
