# The same heap source on host threads: once at full speed, once under ThreadSanitizer.
function(gputoken_add_heap_test name)
  add_executable(${name} ${ARGN} heap_shim.c ${heap_sources})
  target_link_libraries(${name} PRIVATE GTest::gtest_main)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME ${name} COMMAND ${name})
endfunction()

gputoken_add_heap_test(heap-tests heap_test.cpp race_test.cpp)
gputoken_add_heap_test(heap-races race_test.cpp)
target_compile_options(heap-races PRIVATE -g -fsanitize=thread)
target_link_options(heap-races PRIVATE -fsanitize=thread)
set_target_properties(heap-races PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
