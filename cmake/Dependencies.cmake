# LLVM comes from its llvm-config, and always as shared libraries: the plugin must use the copy
# that its host has loaded.
find_program(LLVM_CONFIG NAMES llvm-config-22 llvm-config-23 llvm-config
             DOC "The llvm-config of an LLVM 22 or 23")

function(gputoken_refuse_llvm)
  message(FATAL_ERROR "gputoken needs LLVM 22 or 23, and " ${ARGN} ". Install one (on Debian: "
                      "llvm-22-dev libclang-22-dev clang-22 clang-tools-22 lld-22), or name its "
                      "llvm-config with -DLLVM_CONFIG=")
endfunction()

if(NOT LLVM_CONFIG)
  gputoken_refuse_llvm("there is no llvm-config on PATH")
endif()
foreach(query IN ITEMS version bindir includedir libdir targets-built assertion-mode)
  string(TOUPPER ${query} name)
  execute_process(COMMAND ${LLVM_CONFIG} --${query} OUTPUT_VARIABLE GPUTOKEN_LLVM_${name}
                  OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE failed ERROR_QUIET)
  if(failed)
    gputoken_refuse_llvm("${LLVM_CONFIG} does not run as an llvm-config")
  endif()
endforeach()
string(REGEX MATCH "^[0-9]+" GPUTOKEN_LLVM_MAJOR "${GPUTOKEN_LLVM_VERSION}")
if(NOT GPUTOKEN_LLVM_MAJOR MATCHES "^(22|23)$")
  gputoken_refuse_llvm("${LLVM_CONFIG} is ${GPUTOKEN_LLVM_VERSION}")
endif()
if(NOT GPUTOKEN_LLVM_TARGETS-BUILT MATCHES "AMDGPU" OR NOT GPUTOKEN_LLVM_TARGETS-BUILT MATCHES "NVPTX")
  gputoken_refuse_llvm("the one of ${LLVM_CONFIG} lacks the AMDGPU or the NVPTX back end")
endif()
foreach(file IN ITEMS ${GPUTOKEN_LLVM_BINDIR}/clang ${GPUTOKEN_LLVM_BINDIR}/llvm-link
                      ${GPUTOKEN_LLVM_BINDIR}/opt ${GPUTOKEN_LLVM_INCLUDEDIR}/llvm-c/Core.h)
  if(NOT EXISTS ${file})
    gputoken_refuse_llvm("${file} is missing")
  endif()
endforeach()
find_library(GPUTOKEN_LIBLLVM NAMES LLVM-${GPUTOKEN_LLVM_MAJOR} LLVM PATHS ${GPUTOKEN_LLVM_LIBDIR}
             NO_DEFAULT_PATH NO_CACHE)
if(NOT GPUTOKEN_LIBLLVM)
  gputoken_refuse_llvm("${GPUTOKEN_LLVM_LIBDIR} has no libLLVM.so, which LLVM_LINK_LLVM_DYLIB=ON builds")
endif()
configure_file(cmake/GputokenLLVM.cmake.in cmake/GputokenLLVM.cmake @ONLY)
include(${PROJECT_BINARY_DIR}/cmake/GputokenLLVM.cmake)

find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.74)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson>=2.14)

# If it is asked to, tools/dev obtains what the system lacks into deps/, and an installed tree then
# carries it. Nothing else here uses the network.
set(GPUTOKEN_OBTAIN "" CACHE STRING "What may be downloaded from Debian unstable: rocm, openmp, directx, vkd3d")
string(TOLOWER "${GPUTOKEN_OBTAIN}" obtainable)
string(REGEX MATCHALL "[^;, ]+" obtainable "${obtainable}")
if(NOT ";${obtainable}" MATCHES "^(;(rocm|openmp|directx|vkd3d|off)?)*$")
  message(FATAL_ERROR "GPUTOKEN_OBTAIN is '${GPUTOKEN_OBTAIN}', and it takes any of rocm, openmp, directx and vkd3d")
endif()

function(gputoken_obtain part)
  if(part IN_LIST obtainable)
    execute_process(COMMAND ${CMAKE_COMMAND} -E env GPUTOKEN_DEPS=${PROJECT_BINARY_DIR}/deps
                            LLVM_CONFIG=${LLVM_CONFIG} ${PROJECT_SOURCE_DIR}/tools/dev obtain ${part})
  endif()
endfunction()

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gputoken)
if(GPUTOKEN_HIP)
  include(cmake/HipDependencies.cmake)
endif()
if(GPUTOKEN_SHADERS)
  include(cmake/ShaderDependencies.cmake)
endif()
