target_sources(gputoken-passes PRIVATE
  claim_allocators.c
  define_descriptor.c
  embed_ir.c
  heap_module.c
  link_heap.c
  optimize_heap.c
  prepare_launches.c
  profile_sites.c
  register_code.c
  registers.c
  target_passes.c)

set(folder ${PROJECT_BINARY_DIR}/runtime-gpu)
add_library(gputoken-bitcode STATIC bitcode.c)
add_dependencies(gputoken-bitcode gputoken-heap-amdgpu gputoken-heap-nvptx)
set_source_files_properties(bitcode.c PROPERTIES OBJECT_DEPENDS "${folder}/heap-amdgpu.bc;${folder}/heap-nvptx.bc")
target_compile_definitions(gputoken-bitcode PRIVATE GPUTOKEN_BITCODE="${folder}")
target_link_libraries(gputoken-bitcode PUBLIC PkgConfig::GLIB)
