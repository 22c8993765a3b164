# Writes MACRO(name) for each name that `pattern` captures in HIP's headers.
function(list_from_hip_header output macro pattern)
  file(STRINGS ${GPUTOKEN_ROCM}/include/hip/hip_runtime_api.h lines REGEX "${pattern}")
  file(STRINGS ${GPUTOKEN_ROCM}/include/hip/amd_detail/amd_hip_runtime_pt_api.h more REGEX "${pattern}")
  file(STRINGS ${GPUTOKEN_ROCM}/include/hip/hiprtc.h rtc REGEX "${pattern}")
  set(rows)
  foreach(line IN LISTS lines more rtc)
    if(line MATCHES "${pattern}")
      list(APPEND rows "${macro}(${CMAKE_MATCH_1})")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES rows)
  list(JOIN rows "\n" text)
  file(CONFIGURE OUTPUT ${output} CONTENT "${text}\n")
endfunction()

list_from_hip_header(hip_calls.def HIP_CALL "^hipError_t +(hip[A-Za-z0-9_]+) *\\(")
list_from_hip_header(rtc_calls.def RTC_CALL "^[a-zA-Z *]+ +(hiprtc[A-Za-z]+) *\\(")
list_from_hip_header(hip_errors.def HIP_ERROR "^ +(hipSuccess|hipError[A-Za-z]+) *=")

# The heap's model of warps uses these too.
add_library(gputoken-coroutine STATIC waves/coroutine.c)
target_link_libraries(gputoken-coroutine PRIVATE PkgConfig::GLIB)

# A program finds it under the name of ROCm's library, so one executable runs on either.
add_library(gputoken-simulator SHARED
  retarget/code.c retarget/convergence.c retarget/counting.c retarget/lower_intrinsics.c
  retarget/retarget.c retarget/shared_memory.c retarget/timing.c

  waves/card.c waves/dispatch.c waves/hostcall.c waves/intrinsics.c waves/lane_moves.c waves/printf.c
  waves/residents.c waves/schedule.c waves/seeded.c waves/timed.c waves/turns.c waves/wave.c
  waves/worker.c

  hip/capture.c hip/code.c hip/commands.c hip/copies.c hip/devices.c hip/errors.c hip/events.c
  hip/graphs.c hip/lacking.c hip/launch.c hip/memory.c hip/nodes.c hip/pools.c hip/properties.c
  hip/queue.c hip/streams.c)
target_include_directories(gputoken-simulator PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(gputoken-simulator PRIVATE gputoken-passes gputoken-hip-headers gputoken-coroutine m)
target_link_options(gputoken-simulator PRIVATE LINKER:--no-undefined)
set_target_properties(gputoken-simulator PROPERTIES OUTPUT_NAME amdhip64 SOVERSION 6
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gputoken/simulator)

# A program that links hipRTC gets as far as the error in hip/lacking.c, which says what to do.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/lib/gputoken/simulator/libhiprtc.so CONTENT "INPUT(-l:libamdhip64.so)\n")
