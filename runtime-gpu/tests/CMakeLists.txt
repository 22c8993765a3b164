# The same heap source on the host: at full speed, under ThreadSanitizer, and on a model of warps.
add_compile_options(-Wno-psabi) # the checks return vectors, as suits a GPU
add_library(heap-threads OBJECT race_test.cpp)
add_library(heap-threads-tsan OBJECT race_test.cpp)
add_library(heap-model OBJECT warp_test.cpp warps.c)
target_link_libraries(heap-threads PUBLIC GTest::gtest_main)
target_link_libraries(heap-threads-tsan PUBLIC GTest::gtest_main)
target_compile_options(heap-threads-tsan PUBLIC -g -fsanitize=thread)
target_link_options(heap-threads-tsan PUBLIC -fsanitize=thread)
set_target_properties(heap-threads-tsan PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(heap-model PUBLIC GTest::gtest_main PkgConfig::GLIB gputoken-coroutine)
target_compile_definitions(heap-model INTERFACE GT_LAYER="runtime-gpu/tests/warp_layer.h")

function(gputoken_add_heap_test name driver)
  add_executable(${name} heap_shim.c ${ARGN})
  target_link_libraries(${name} PRIVATE ${driver})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  if(NOT name STREQUAL "heap-tests")
    set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
  add_test(NAME ${name} COMMAND ${name})
endfunction()

gputoken_add_heap_test(heap-tests heap-threads heap_test.cpp ${heap_sources})
gputoken_add_heap_test(heap-races heap-threads-tsan ${heap_sources})
gputoken_add_heap_test(heap-warps heap-model ${heap_sources})

# A copy of the heap with `right` changed to `wrong`, of which `driver` must say `complaint`.
function(gputoken_add_mutant name driver right wrong complaint)
  file(GLOB files ../heap/* ../checks/* ../layer/*)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(changed OFF)
  foreach(file IN LISTS files)
    cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE short)
    file(READ ${file} before)
    string(REPLACE "${right}" "${wrong}" after "${before}")
    if(NOT after STREQUAL before)
      set(changed ON)
    endif()
    file(CONFIGURE OUTPUT ${name}/${short} CONTENT "${after}" @ONLY)
  endforeach()
  if(NOT changed)
    message(FATAL_ERROR "the heap no longer has '${right}'; bring ${name} up to date")
  endif()
  set(copy ${CMAKE_CURRENT_BINARY_DIR}/${name})
  list(TRANSFORM heap_sources REPLACE ".*/runtime-gpu/" ${copy}/runtime-gpu/ OUTPUT_VARIABLE sources)
  gputoken_add_heap_test(heap-${name} ${driver} ${sources})
  target_include_directories(heap-${name} BEFORE PRIVATE ${copy})
  target_compile_options(heap-${name} PRIVATE -w)
  set_tests_properties(heap-${name} PROPERTIES PASS_REGULAR_EXPRESSION "${complaint}"
                       ENVIRONMENT "TSAN_OPTIONS=halt_on_error=1;GTEST_FAIL_FAST=1")
endfunction()

gputoken_add_mutant(without-release heap-threads-tsan
                    "gt_bit(index), RELEASE)" "gt_bit(index), RELAXED)" "ThreadSanitizer: data race")
gputoken_add_mutant(without-second-look heap-model
                    "(int32_t)blocks > slack_under(offers, slack))"
                    "(int32_t)blocks > INT32_MAX - 1)" "blocks are lost")
gputoken_add_mutant(without-partition-check heap-model
                    "holder == (partition | GT_WHOLE)" "holder & GT_WHOLE" "an address changed its type")
gputoken_add_mutant(without-takeover heap-model
                    "looks == 0 && !entry" "false" "a lane waits for ever")
gputoken_add_mutant(without-own-bit heap-model
                    " | GT_OWN_BIT()" "" "two blocks overlap|lanes wait for each other")
set_tests_properties(heap-without-own-bit PROPERTIES ENVIRONMENT "GTEST_FILTER=*InOneKernel*")
