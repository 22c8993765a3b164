set(heap_sources
  heap/bins.c heap/blocks.c heap/entry.c heap/extents.c heap/fit.c heap/freed.c heap/fresh.c
  heap/gather.c heap/loose.c heap/partitions.c heap/shortage.c
  checks/bounds.c checks/buffers.c checks/checked.c checks/counters.c checks/errors.c checks/frees.c
  checks/objects.c checks/profile.c checks/shared.c checks/slots.c checks/twin.c checks/written.c)
list(TRANSFORM heap_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)

# Compiles the heap to heap-NAME.bc. It is only tidied here: the real optimization happens when a
# module's constants are known. Lifetime markers would turn each early exit into a switch.
function(gputoken_add_heap name)
  set(parts)
  foreach(source IN LISTS heap_sources)
    cmake_path(GET source STEM stem)
    set(part ${CMAKE_CURRENT_BINARY_DIR}/${name}-${stem}.bc)
    add_custom_command(OUTPUT ${part}
      COMMAND ${GPUTOKEN_LLVM_BINDIR}/clang ${ARGN} -std=c17 -ffreestanding -nogpulib -O2
              -Xclang -disable-llvm-passes -Xclang -disable-lifetime-markers
              ${GPUTOKEN_WARNINGS} -I${PROJECT_SOURCE_DIR}
              -ffile-prefix-map=${PROJECT_SOURCE_DIR}=. -MD -MF ${part}.d -emit-llvm -c ${source} -o ${part}
      DEPENDS ${source} DEPFILE ${part}.d COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND parts ${part})
  endforeach()
  add_custom_command(OUTPUT heap-${name}.bc
    COMMAND ${GPUTOKEN_LLVM_BINDIR}/llvm-link ${parts} -o ${name}-linked.bc
    COMMAND ${GPUTOKEN_LLVM_BINDIR}/opt "-passes=function(lower-expect,sroa,early-cse,simplifycfg)"
            ${name}-linked.bc -o heap-${name}.bc
    DEPENDS ${parts} VERBATIM)
  add_custom_target(gputoken-heap-${name} DEPENDS heap-${name}.bc)
endfunction()

gputoken_add_heap(amdgpu --target=amdgcn-amd-amdhsa)
gputoken_add_heap(nvptx --target=nvptx64-nvidia-cuda)

gputoken_publish_headers(include)
gputoken_publish_headers(hlsl)

if(GPUTOKEN_TESTS)
  add_subdirectory(tests)
endif()
