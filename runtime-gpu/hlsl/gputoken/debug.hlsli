// Assertions and printf, for DXC and HLSL 2017 or later. docs/shader-checks.md is the guide.
//
//   GPUTOKEN_ASSERT(index < count);
//   printf("particle %u is at %.2f", index, position);
//
// Without `gputoken dxc --checked` they are no code at all, and their arguments are not evaluated.
#ifndef GPUTOKEN_DEBUG_HLSLI
#define GPUTOKEN_DEBUG_HLSLI

#include "gputoken/checks/statements.hlsli"

#ifndef printf
#define printf GPUTOKEN_PRINTF
#endif

#endif
