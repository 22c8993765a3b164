# Without GPUTOKEN_SANITIZE the fuzzer is blind, and its test replays the corpus and little more.
if(NOT CMAKE_C_COMPILER_ID STREQUAL "Clang")
  return()
endif()
add_executable(fuzz check_buffer.c command_lines.c containers.c fuzz.c ptx.c reports.c shaders.c
               spirv_checks.c
               ../../runtime-host/attach/layout_2.c ../../runtime-host/attach/layout_3.c
               "$<FILTER:$<TARGET_OBJECTS:gputoken-cli>,EXCLUDE,/main\\.c>")
target_link_libraries(fuzz PRIVATE $<TARGET_PROPERTY:gputoken-cli,LINK_LIBRARIES>)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
set_target_properties(fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB parsers RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/corpus corpus/*)
foreach(parser IN LISTS parsers)
  # What it finds new goes into the first folder.
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${parser})
  add_test(NAME fuzz-${parser} COMMAND fuzz --parser=${parser} -seed=1 -runs=500 ${parser}
                                       ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${parser})
endforeach()
