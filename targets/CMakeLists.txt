add_library(gputoken-targets STATIC allocators.c amdgpu.c checks.c directx.c host.c nvptx.c patterns.c
            spirv.c target.c facts/amdgpu.c facts/directx.c facts/look_up.c facts/nvptx.c facts/spirv.c)
target_compile_definitions(gputoken-targets PRIVATE GPUTOKEN_LLVM_MAJOR=${GPUTOKEN_LLVM_MAJOR})
