# Reads, checks and edits what other compilers made. Only shaders need these targets.

add_library(gputoken-counters STATIC counters/flow.c counters/suppose.c counters/unguarded.c)
target_link_libraries(gputoken-counters PUBLIC gputoken-passes)

add_subdirectory(checks)

add_subdirectory(dxil)

# A program that only runs SPIR-V needs no LLVM.
add_library(gputoken-spirv-module STATIC spirv/module.c spirv/slips.c spirv/validator.cpp)
target_link_libraries(gputoken-spirv-module PUBLIC PkgConfig::GLIB gputoken-spirv-tools)

add_library(gputoken-spirv STATIC spirv/bridge.cpp spirv/check.c spirv/counters.c spirv/heap_layer.c
  spirv/semantics.c spirv/shared_memory.c spirv/trim.c)
target_link_libraries(gputoken-spirv PUBLIC gputoken-counters gputoken-spirv-linker gputoken-spirv-module)
add_subdirectory(spirv/checks)

# The C API. It is not part of libgputoken, whose users need no SPIRV-Tools.
add_library(gputoken-binaries SHARED api.c)
target_include_directories(gputoken-binaries PUBLIC include ${PROJECT_SOURCE_DIR}/passes/include)
target_link_libraries(gputoken-binaries PUBLIC gputoken-llvm PRIVATE gputoken-dxil gputoken-spirv)
target_link_options(gputoken-binaries PRIVATE LINKER:--no-undefined LINKER:--exclude-libs=ALL)
set_target_properties(gputoken-binaries PROPERTIES SOVERSION 1)
gputoken_publish_headers(include)

if(GPUTOKEN_TESTS)
  add_subdirectory(tests)
endif()
