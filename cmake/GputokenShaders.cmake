# gputoken_add_shader(<target> SOURCE <file> PROFILE <profile> [ENTRY <name>] [OUTPUT <file>]
#                     [COMPILER clang|<dxc>] [SPIRV] [EXCLUDE_FROM_ALL]
#                     [CHECKED] [CHECKS <check>...] [SETTINGS <file>]
#                     [DEFINES <name[=value]>...] [INCLUDES <folder>...] [OPTIONS <for DXC>...])
#
# Compiles a shader with `gputoken dxc`, and again when it or anything that it includes changes.
# The target's property GPUTOKEN_SHADER is the output's path.
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

function(gputoken_add_shader target)
  cmake_parse_arguments(PARSE_ARGV 1 shader "SPIRV;CHECKED;EXCLUDE_FROM_ALL"
                        "SOURCE;PROFILE;ENTRY;OUTPUT;COMPILER;SETTINGS"
                        "CHECKS;DEFINES;INCLUDES;OPTIONS")
  if(shader_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "gputoken_add_shader(${target}) does not take: ${shader_UNPARSED_ARGUMENTS}")
  elseif(NOT shader_SOURCE OR NOT shader_PROFILE)
    message(FATAL_ERROR "gputoken_add_shader(${target}) needs a SOURCE and a PROFILE, such as cs_6_5")
  endif()

  set(ours)
  set(theirs -T ${shader_PROFILE})
  set(suffix dxil)
  if(shader_COMPILER)
    list(APPEND ours --compiler=${shader_COMPILER})
  endif()
  if(shader_CHECKED)
    list(APPEND ours --checked)
  endif()
  if(shader_CHECKS)
    list(JOIN shader_CHECKS "," checks)
    list(APPEND ours --checks=${checks})
  endif()
  if(shader_SETTINGS)
    cmake_path(ABSOLUTE_PATH shader_SETTINGS)
    list(APPEND ours --settings=${shader_SETTINGS})
  endif()
  if(shader_SPIRV)
    list(APPEND theirs -spirv -fspv-target-env=vulkan1.3)
    set(suffix spv)
  endif()
  if(shader_ENTRY)
    list(APPEND theirs -E ${shader_ENTRY})
  endif()
  foreach(define IN LISTS shader_DEFINES)
    list(APPEND theirs -D ${define})
  endforeach()
  foreach(folder IN LISTS shader_INCLUDES)
    cmake_path(ABSOLUTE_PATH folder)
    list(APPEND theirs -I ${folder})
  endforeach()

  if(NOT shader_OUTPUT)
    set(shader_OUTPUT ${target}.${suffix})
  endif()
  cmake_path(ABSOLUTE_PATH shader_SOURCE)
  cmake_path(ABSOLUTE_PATH shader_OUTPUT BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  cmake_path(GET shader_OUTPUT PARENT_PATH folder)
  add_custom_command(OUTPUT ${shader_OUTPUT}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND gputoken::gputoken-cli dxc ${ours} -- ${theirs} ${shader_OPTIONS} ${shader_SOURCE}
            -Fo ${shader_OUTPUT} -MD -MF ${shader_OUTPUT}.d
    DEPENDS ${shader_SOURCE} ${shader_SETTINGS} gputoken::gputoken-cli DEPFILE ${shader_OUTPUT}.d
    COMMENT "Compiling shader ${target}" VERBATIM)

  set(all ALL)
  if(shader_EXCLUDE_FROM_ALL)
    set(all)
  endif()
  add_custom_target(${target} ${all} DEPENDS ${shader_OUTPUT})
  set_target_properties(${target} PROPERTIES GPUTOKEN_SHADER ${shader_OUTPUT}
                        ADDITIONAL_CLEAN_FILES ${shader_OUTPUT}.gputoken.json)
endfunction()

cmake_policy(POP)
