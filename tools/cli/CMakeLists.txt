add_executable(gputoken-cli
  clang.c
  clang_arguments.c
  command_line.c
  commands.c
  compiler.c
  compiler_names.c
  completion.c
  doctor.c
  find_compilers.c
  help.c
  instrument.c
  instrument_ptx.c
  main.c
  messages.c
  openmp.c
  process.c
  progress.c
  read_module.c
  read_reports.c
  report.c
  report_conditions.c
  run.c
  sarif.c
  source_lines.c
  toolchain.c)
add_executable(gputoken::gputoken-cli ALIAS gputoken-cli)
target_compile_definitions(gputoken-cli PRIVATE
  GPUTOKEN_LLVM_MAJOR=${GPUTOKEN_LLVM_MAJOR}
  GPUTOKEN_LLVM_VERSION="${GPUTOKEN_LLVM_VERSION}"
  GPUTOKEN_LLVM_TOOLS="${GPUTOKEN_LLVM_BINDIR}"
  GPUTOKEN_MULTIARCH="${CMAKE_LIBRARY_ARCHITECTURE}"
  GPUTOKEN_SYSTEM_ROCM="$<$<NOT:$<BOOL:${GPUTOKEN_CARRIES_ROCM}>>:${GPUTOKEN_ROCM}>")
target_link_libraries(gputoken-cli PRIVATE gputoken-passes gputoken-ptx gputoken-report)
set_target_properties(gputoken-cli PROPERTIES OUTPUT_NAME gputoken)
add_subdirectory(check)
add_subdirectory(left_out)
add_subdirectory(nvcc)
add_subdirectory(other_clang)
if(GPUTOKEN_HIP)
  target_sources(gputoken-cli PRIVATE cc.c cuda_folder.c outputs.c refusals.c)
  # See compiler_names.h.
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  foreach(name IN ITEMS gputoken-hipcc gputoken-nvcc)
    file(CREATE_LINK gputoken ${PROJECT_BINARY_DIR}/bin/${name} SYMBOLIC)
    install(FILES ${PROJECT_BINARY_DIR}/bin/${name} DESTINATION bin)
  endforeach()
endif()
if(GPUTOKEN_SHADERS)
  add_subdirectory(shaders)
endif()
set_source_files_properties(doctor.c PROPERTIES COMPILE_DEFINITIONS
  "GPUTOKEN_HIP=$<BOOL:${GPUTOKEN_HIP}>;GPUTOKEN_SHADERS=$<BOOL:${GPUTOKEN_SHADERS}>")

set(share ${PROJECT_BINARY_DIR}/share)
configure_file(completion/gputoken.bash ${share}/bash-completion/completions/gputoken COPYONLY)
configure_file(completion/gputoken.zsh ${share}/zsh/site-functions/_gputoken COPYONLY)
configure_file(completion/gputoken.fish ${share}/fish/vendor_completions.d/gputoken.fish COPYONLY)
file(MAKE_DIRECTORY ${share}/man/man1)
add_custom_command(TARGET gputoken-cli POST_BUILD BYPRODUCTS ${share}/man/man1/gputoken.1
                   COMMAND gputoken-cli help --man > ${share}/man/man1/gputoken.1 VERBATIM)
