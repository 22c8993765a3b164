# What CMake's HIP language asks of a ROCm, for one that has only headers and device libraries.
# `gputoken cc` links the simulator in place of the library that it lacks.
if(NOT TARGET hip-lang::device)
  add_library(hip-lang::device INTERFACE IMPORTED)
  cmake_path(SET _hip_lang_include NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../../include)
  set_target_properties(hip-lang::device PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "$<$<COMPILE_LANGUAGE:HIP>:${_hip_lang_include}>"
    INTERFACE_LINK_OPTIONS "$<$<LINK_LANGUAGE:HIP>:--hip-link>")
endif()
set(_CMAKE_HIP_DEVICE_RUNTIME_TARGET hip-lang::device)
