add_library(gputoken-shader SHARED heap.c layout.c layout_file.c ranges.c usage.c
  checks/errors.c checks/messages.c checks/publish.c checks/report.c checks/shaders.c
  checks/snapshot.c)
target_include_directories(gputoken-shader PUBLIC include ${PROJECT_SOURCE_DIR}/runtime-gpu/hlsl)
# The part of Debian's libjansson.a that reads JSON cannot go into a shared library.
target_link_libraries(gputoken-shader PRIVATE gputoken-report-core PkgConfig::JANSSON)
set_target_properties(gputoken-shader PROPERTIES SOVERSION 1)
gputoken_publish_headers(include)

if(GPUTOKEN_TESTS)
  add_executable(shader-host-tests checks_test.cpp host_test.cpp)
  target_link_libraries(shader-host-tests PRIVATE gputoken-shader GTest::gtest_main)
  set_target_properties(shader-host-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME shader-host-tests COMMAND shader-host-tests)
endif()
