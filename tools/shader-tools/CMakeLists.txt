# tools/setup/shaders.sh builds the rest of this folder, against what it obtains.
find_package(Vulkan REQUIRED)
add_executable(run-shader run_shader.c)
target_link_libraries(run-shader PRIVATE Vulkan::Vulkan PkgConfig::GLIB)
set_target_properties(run-shader PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/deps/bin)
