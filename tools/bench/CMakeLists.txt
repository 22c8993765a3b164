add_executable(pass-speed EXCLUDE_FROM_ALL pass_speed.c)
target_link_libraries(pass-speed PRIVATE gputoken-passes)
set_target_properties(pass-speed PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
