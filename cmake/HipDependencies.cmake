# What only the half for HIP and CUDA needs: ROCm's headers and device libraries.
function(gputoken_has_hip_6 result folder)
  if(EXISTS ${folder}/include/hip/hip_version.h)
    file(STRINGS ${folder}/include/hip/hip_version.h line REGEX "HIP_VERSION_MAJOR ([6-9]|[1-9][0-9])")
  endif()
  if(NOT line)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

if(NOT GPUTOKEN_ROCM AND NOT "$ENV{ROCM_PATH}" STREQUAL "")
  set(GPUTOKEN_ROCM $ENV{ROCM_PATH} CACHE PATH "A ROCm with HIP 6's headers" FORCE)
endif()
find_path(GPUTOKEN_ROCM include/hip/hip_version.h PATHS /opt/rocm /usr NO_DEFAULT_PATH
          VALIDATOR gputoken_has_hip_6 DOC "A ROCm with HIP 6's headers")
if(NOT GPUTOKEN_ROCM)
  gputoken_obtain(rocm)
  find_path(GPUTOKEN_ROCM include/hip/hip_version.h PATHS ${PROJECT_BINARY_DIR}/deps/rocm NO_DEFAULT_PATH)
endif()
set(usable TRUE)
gputoken_has_hip_6(usable ${GPUTOKEN_ROCM})
if(NOT usable)
  message(FATAL_ERROR "gputoken needs the headers of HIP 6 or later, and GPUTOKEN_ROCM is "
    "${GPUTOKEN_ROCM}. Pass one of these:\n"
    "  -DGPUTOKEN_ROCM=FOLDER   to name a ROCm that you have\n"
    "  -DGPUTOKEN_OBTAIN=rocm   to download the headers and device libraries from Debian unstable\n"
    "  -DGPUTOKEN_HIP=OFF       to build only the half for shaders")
endif()
add_library(gputoken-hip-headers INTERFACE IMPORTED)
target_include_directories(gputoken-hip-headers INTERFACE ${GPUTOKEN_ROCM}/include)
target_compile_definitions(gputoken-hip-headers INTERFACE __HIP_PLATFORM_AMD__)

# A ROCm with no library is not installed, but only unpacked for its headers and device libraries.
set(GPUTOKEN_CARRIES_ROCM FALSE)
file(GLOB libraries ${GPUTOKEN_ROCM}/lib*/libamdhip64.so* ${GPUTOKEN_ROCM}/lib/*/libamdhip64.so*)
if(NOT libraries AND NOT GPUTOKEN_ROCM STREQUAL "/usr")
  set(GPUTOKEN_CARRIES_ROCM TRUE)
  file(CREATE_LINK ${GPUTOKEN_ROCM} ${PROJECT_BINARY_DIR}/lib/gputoken/rocm SYMBOLIC)
endif()

# Only OpenMP offload uses this, so a build can do without it.
set(GPUTOKEN_OPENMP ${PROJECT_BINARY_DIR}/deps/openmp CACHE PATH
    "A folder with the include/ and lib/ of OpenMP's runtimes, for an LLVM that lacks them")
if(NOT EXISTS ${GPUTOKEN_OPENMP})
  gputoken_obtain(openmp)
endif()
file(CREATE_LINK ${GPUTOKEN_OPENMP} ${PROJECT_BINARY_DIR}/lib/gputoken/openmp SYMBOLIC)
