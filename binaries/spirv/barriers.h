/* LLVM 22 makes a barrier sequentially consistent, which Vulkan forbids, and names no memory for it
 * to order, so that a driver need order none. */
#ifndef GPUTOKEN_BINARIES_SPIRV_BARRIERS_H
#define GPUTOKEN_BINARIES_SPIRV_BARRIERS_H

#include <glib.h>

/* Makes each such barrier acquire and release workgroup memory, as HLSL's does. What is not a whole
 * module is left as it is. */
void gt_repair_barriers(GString *bytes);

#endif
