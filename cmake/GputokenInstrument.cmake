# gputoken_instrument(TARGET [OPTION...])
#
# Compiles and links a target through `gputoken cc OPTION...`, ahead of any launcher that it has.
# Call it once the target has its sources, and also for each program that links an instrumented
# static library. Where the HIP language is not enabled, the C++ compiler builds *.hip.
cmake_policy(PUSH)
cmake_policy(VERSION 3.21...3.25)

# A launcher cannot be a generator expression before CMake 3.27.
function(_gputoken_program result)
  get_target_property(program gputoken::gputoken-cli IMPORTED)
  if(program)
    get_target_property(program gputoken::gputoken-cli LOCATION)
  else()
    set(program ${gputoken_BINARY_DIR}/bin/gputoken)
  endif()
  set(${result} ${program} PARENT_SCOPE)
endfunction()

function(_gputoken_need_clang target language)
  if(language STREQUAL "CUDA" AND CMAKE_CUDA_COMPILER_ID STREQUAL "NVIDIA")
    return()
  endif()
  if(NOT CMAKE_${language}_COMPILER_ID STREQUAL "Clang")
    message(FATAL_ERROR "gputoken_instrument(${target}): device code needs Clang, hipcc or nvcc, and "
      "the ${language} compiler is '${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}'. "
      "Configure a new build with -DCMAKE_${language}_COMPILER=${GPUTOKEN_CLANG}")
  endif()
endfunction()

function(_gputoken_prepare_sources target depends)
  get_target_property(sources ${target} SOURCES)
  get_target_property(folder ${target} SOURCE_DIR)
  list(FILTER sources EXCLUDE REGEX "\\$<|-NOTFOUND$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder})
    set(property SOURCE ${source} TARGET_DIRECTORY ${target})
    set_property(${property} APPEND PROPERTY OBJECT_DEPENDS ${depends})
    get_property(language ${property} PROPERTY LANGUAGE)
    if(source MATCHES "\\.hip$" AND NOT language STREQUAL "HIP")
      _gputoken_need_clang(${target} CXX)
      set_property(${property} PROPERTY LANGUAGE CXX)
      set_property(${property} APPEND PROPERTY COMPILE_OPTIONS -xhip)
      foreach(gpu IN LISTS CMAKE_HIP_ARCHITECTURES)
        set_property(${property} APPEND PROPERTY COMPILE_OPTIONS --offload-arch=${gpu})
      endforeach()
    elseif(language MATCHES "^(HIP|CUDA)$")
      _gputoken_need_clang(${target} ${language})
    endif()
  endforeach()
endfunction()

# CMake links Clang's relocatable CUDA by running nvlink and fatbinary itself, in a way that suits
# neither Clang 22 nor CUDA 13. Clang's driver can do it all.
function(_gputoken_let_clang_link_cuda target)
  get_target_property(separable ${target} CUDA_SEPARABLE_COMPILATION)
  if(separable AND CMAKE_CUDA_COMPILER_ID STREQUAL "Clang")
    set_property(TARGET ${target} PROPERTY CUDA_SEPARABLE_COMPILATION OFF)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-fgpu-rdc>)
    target_link_options(${target} PUBLIC -fgpu-rdc --offload-link)
  endif()
endfunction()

function(gputoken_instrument target)
  _gputoken_program(program)
  set(launcher ${program} cc)
  # The build system must see what shapes the objects besides their sources.
  cmake_path(SET depends NORMALIZE ${program}/../../lib/gputoken-plugin.so)
  foreach(option IN LISTS ARGN)
    if(option MATCHES "^--settings=([^{].*)")
      cmake_path(ABSOLUTE_PATH CMAKE_MATCH_1 OUTPUT_VARIABLE settings)
      set(option --settings=${settings})
      list(APPEND depends ${settings})
    endif()
    list(APPEND launcher ${option})
  endforeach()
  # Make does not notice a new launcher, but it does a new definition.
  string(SHA1 fingerprint "${ARGN}")
  target_compile_definitions(${target} PRIVATE GPUTOKEN_OPTIONS_${fingerprint})
  add_dependencies(${target} gputoken::gputoken-cli)
  _gputoken_prepare_sources(${target} "${depends}")
  _gputoken_let_clang_link_cuda(${target})

  foreach(language IN ITEMS C CXX HIP CUDA)
    get_property(before TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER)
    set_property(TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER ${launcher} ${before})
  endforeach()
  # HIP and CUDA have no LINKER_LAUNCHER before CMake 4.1.
  get_target_property(type ${target} TYPE)
  if(type MATCHES "EXECUTABLE|SHARED_LIBRARY|MODULE_LIBRARY")
    list(FILTER launcher EXCLUDE REGEX "^--manifest=")
    list(JOIN launcher "\" \"" words)
    set_property(TARGET ${target} PROPERTY RULE_LAUNCH_LINK "\"${words}\"")
  endif()
endfunction()

cmake_policy(POP)
