# Programs that only the tests need. tools/setup/shaders.sh builds the one that drives DXC.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/shader-tools)

add_executable(shader-frames frames.c)
add_executable(checked-engine checked_engine.c)
add_executable(checked-speed EXCLUDE_FROM_ALL ../bench/checked_speed.c)
add_executable(shader-speed EXCLUDE_FROM_ALL ../bench/shader_speed.c)
target_link_libraries(shader-frames PRIVATE gputoken-shader-runner)
target_link_libraries(checked-engine PRIVATE gputoken-shader-runner)
target_link_libraries(checked-speed PRIVATE gputoken-shader-runner PkgConfig::JANSSON)
target_link_libraries(shader-speed PRIVATE gputoken-shader-runner)

# The D3D12 binding again, with vkd3d's way of calling.
get_target_property(binding gputoken-d3d12 SOURCES)
list(TRANSFORM binding PREPEND ${PROJECT_SOURCE_DIR}/runtime-host/d3d12/)
add_library(d3d12-for-vkd3d OBJECT vkd3d_session.c ${binding})
target_include_directories(d3d12-for-vkd3d PUBLIC ${PROJECT_SOURCE_DIR}/runtime-host/d3d12/include)
target_compile_options(d3d12-for-vkd3d PUBLIC -include ${CMAKE_CURRENT_SOURCE_DIR}/vkd3d_abi.h)
target_link_libraries(d3d12-for-vkd3d PUBLIC gputoken-shader PkgConfig::DIRECTX_HEADERS PkgConfig::GLIB)

add_executable(d3d12-on-vkd3d on_vkd3d.c)
add_executable(d3d12-checks-on-vkd3d checks_on_vkd3d.c)
add_executable(checked-engine-d3d12 checked_engine_d3d12.c)
target_link_libraries(d3d12-on-vkd3d PRIVATE d3d12-for-vkd3d)
target_link_libraries(d3d12-checks-on-vkd3d PRIVATE d3d12-for-vkd3d)
target_link_libraries(checked-engine-d3d12 PRIVATE d3d12-for-vkd3d)

add_subdirectory(${PROJECT_SOURCE_DIR}/examples/shaders examples)
