target_sources(gputoken-cli PRIVATE commands.c copy_types.c cpu_features.c link_tools.c step.c)
execute_process(COMMAND ${GPUTOKEN_LLVM_BINDIR}/clang -print-resource-dir OUTPUT_VARIABLE resources
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set_source_files_properties(commands.c TARGET_DIRECTORY gputoken-cli PROPERTIES
                            COMPILE_DEFINITIONS GPUTOKEN_CLANG_RESOURCES="${resources}")
