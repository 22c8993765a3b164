set(sources device.c device_features.c failure.c formats.c program.c reflection.c textures.c
  triangle.c)
set(vulkan ${PROJECT_SOURCE_DIR}/runtime-host/vulkan)

add_library(gputoken-shader-runner STATIC ${sources})
target_include_directories(gputoken-shader-runner PUBLIC ${vulkan})
target_link_libraries(gputoken-shader-runner
  PUBLIC gputoken-vulkan Vulkan::Vulkan gputoken-spirv-module
  PRIVATE gputoken-vulkan-buffer)

# The same for the examples, which must build from an installed tree.
add_library(gputoken-runner SHARED ${sources})
target_include_directories(gputoken-runner PRIVATE ${vulkan} PUBLIC ${PROJECT_BINARY_DIR}/include)
target_link_libraries(gputoken-runner
  PUBLIC gputoken-vulkan PRIVATE Vulkan::Vulkan gputoken-spirv-module gputoken-vulkan-buffer)
target_link_options(gputoken-runner PRIVATE LINKER:--exclude-libs=ALL)
set_target_properties(gputoken-runner PROPERTIES C_VISIBILITY_PRESET default)
foreach(header runner.h ${vulkan}/vulkan_buffer.h)
  cmake_path(GET header FILENAME name)
  configure_file(${header} ${PROJECT_BINARY_DIR}/include/gputoken/runner/${name} COPYONLY)
endforeach()
