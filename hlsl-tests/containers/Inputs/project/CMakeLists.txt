cmake_minimum_required(VERSION 3.21)
project(checked NONE)

find_program(tool gputoken REQUIRED)
add_executable(gputoken::gputoken-cli IMPORTED)
set_target_properties(gputoken::gputoken-cli PROPERTIES IMPORTED_LOCATION ${tool})
include(${ROOT}/cmake/GputokenShaders.cmake)

gputoken_add_shader(checked SOURCE ${SOURCE} PROFILE cs_6_0 CHECKED)
gputoken_add_shader(more SOURCE ${SOURCE} PROFILE cs_6_0 CHECKS races nan SETTINGS ${SETTINGS})
