cmake_minimum_required(VERSION 3.21)
project(gputoken VERSION 0.1.0 LANGUAGES C CXX)

option(GPUTOKEN_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(GPUTOKEN_WERROR "Treat warnings as errors" OFF)

set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The build tree is laid out like an installed one.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(cmake/Dependencies.cmake)

set(GPUTOKEN_WARNINGS -Wall -Wextra -Wshadow -Wformat=2 $<$<BOOL:${GPUTOKEN_WERROR}>:-Werror>)
add_compile_options(${GPUTOKEN_WARNINGS} $<$<COMPILE_LANGUAGE:C>:-Wno-missing-field-initializers>)
# The passes make a few calls into LLVM for each instruction.
add_compile_options(-fno-plt)
add_compile_definitions(_GNU_SOURCE)
include_directories(${PROJECT_SOURCE_DIR})

if(GPUTOKEN_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  include(cmake/Lit.cmake)
endif()

add_subdirectory(targets)
add_subdirectory(runtime-gpu)
add_subdirectory(passes)
add_subdirectory(tools)
if(GPUTOKEN_TESTS)
  gputoken_add_lit_suite(amdgpu-tests amdgpu-tests)
  gputoken_add_lit_suite(hlsl-tests hlsl-tests)
endif()
