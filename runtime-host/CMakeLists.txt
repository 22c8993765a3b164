if(GPUTOKEN_SHADERS)
  add_subdirectory(shader)
  add_subdirectory(vulkan)
  add_subdirectory(d3d12)
endif()
if(NOT GPUTOKEN_HIP)
  return()
endif()

set(attach_sources
  attach/code.c attach/coverage.c attach/device.c attach/election.c attach/ending.c
  attach/entry_points.c attach/errors.c attach/heap.c attach/heap_size.c attach/layout_2.c
  attach/layout_3.c attach/lock.c attach/modules.c attach/reports.c attach/services.c attach/watch.c
  attach/buffers/allocating.c attach/buffers/copying.c attach/buffers/described.c
  attach/buffers/freeing.c attach/buffers/intercept.c attach/buffers/profile.c
  attach/buffers/quarantine.c attach/buffers/registry.c attach/buffers/stacks.c
  attach/buffers/table.c)

# Makes RUNTIME.o, the whole host library with Jansson inside it. Only its entry points stay global,
# so a program may have its own Jansson, and any other name.
function(gputoken_add_host_object runtime)
  set(parts gputoken-${runtime}-parts)
  add_library(${parts} OBJECT ${attach_sources} ${runtime}/intercept.c ${runtime}/runtime.c)
  target_include_directories(${parts} PRIVATE attach/include ${JANSSON_INCLUDE_DIRS})
  add_custom_command(OUTPUT ${runtime}.o
    COMMAND ${CMAKE_LINKER} -r $<TARGET_OBJECTS:${parts}> $<TARGET_FILE:gputoken-report-core>
            ${GPUTOKEN_JANSSON_ARCHIVE} -o ${runtime}-whole.o
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=*gputoken_* --keep-global-symbol=__wrap_*
            $<$<BOOL:${GPUTOKEN_SANITIZE}>:--keep-global-symbol=___asan_globals_registered>
            ${runtime}-whole.o ${runtime}.o
    DEPENDS ${parts} $<TARGET_OBJECTS:${parts}> gputoken-report-core COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

gputoken_add_host_object(cuda)
target_sources(gputoken-cuda-parts PRIVATE cuda/modules.c)
target_compile_definitions(gputoken-cuda-parts PRIVATE GPUTOKEN_FOR_CUDA)
gputoken_add_host_object(hip)
target_include_directories(gputoken-hip-parts PRIVATE hip/include)
target_link_libraries(gputoken-hip-parts PRIVATE gputoken-hip-headers)

# What `gputoken cc` links.
add_library(gputoken-cuda STATIC cuda.o)
add_library(gputoken-hip-static STATIC hip.o)
set_target_properties(gputoken-cuda gputoken-hip-static PROPERTIES
                      LINKER_LANGUAGE C ARCHIVE_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib>)

if(GPUTOKEN_SANITIZE)
  # Users' programs are not linked with the sanitizers, so a linker script adds their runtime.
  set_target_properties(gputoken-hip-static PROPERTIES OUTPUT_NAME gputoken-hip-sanitized)
  file(WRITE ${PROJECT_BINARY_DIR}/lib/libgputoken-hip-static.a
       "INPUT(-lgputoken-hip-sanitized AS_NEEDED(\"${GPUTOKEN_ASAN}\"))\n")
endif()

set(weak_calls ${PROJECT_BINARY_DIR}/lib/gputoken-hip-weak.o)
add_library(gputoken-hip-weak OBJECT hip/weak_calls.c)
set_source_files_properties(hip/weak_calls.c PROPERTIES COMPILE_OPTIONS "-fno-sanitize=all;-fno-lto;-g0")
add_custom_command(OUTPUT ${weak_calls}
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_OBJECTS:gputoken-hip-weak> ${weak_calls}
  DEPENDS gputoken-hip-weak $<TARGET_OBJECTS:gputoken-hip-weak> VERBATIM)
add_custom_target(gputoken-hip-weak-copy DEPENDS ${weak_calls})
add_dependencies(gputoken-hip-static gputoken-hip-weak-copy)
install(FILES ${weak_calls} DESTINATION lib)

# For other loaders, and the programs that gputoken 0.1.0 linked. Its HIP calls stay undefined, for
# whichever HIP the program has loaded.
add_library(gputoken-hip SHARED hip.o)
add_dependencies(gputoken-hip gputoken-hip-static) # so that Make does not build hip.o twice at once
file(STRINGS hip/intercepted.def wrapped REGEX "^[A-Z]+\\(hip")
list(TRANSFORM wrapped REPLACE "^[A-Z]+\\(([A-Za-z_]+).*" "LINKER:--wrap=\\1")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS hip/intercepted.def)
target_link_options(gputoken-hip PRIVATE ${wrapped})
target_link_libraries(gputoken-hip PRIVATE ${CMAKE_DL_LIBS} pthread rt)
target_include_directories(gputoken-hip PUBLIC attach/include hip/include)
set_target_properties(gputoken-hip PROPERTIES SOVERSION 1 LINKER_LANGUAGE C)

gputoken_publish_headers(attach/include)
gputoken_publish_headers(cuda/include)
gputoken_publish_headers(hip/include)
