add_library(gputoken-targets STATIC allocators.c amdgpu.c directx.c host.c nvptx.c spirv.c target.c)
