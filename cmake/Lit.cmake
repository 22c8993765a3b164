find_program(GPUTOKEN_LIT NAMES lit llvm-lit HINTS ${GPUTOKEN_LLVM_BINDIR} REQUIRED)

# Makes a ctest test of the lit suite in `folder`.
function(gputoken_add_lit_suite name folder)
  add_test(NAME ${name}
           COMMAND ${GPUTOKEN_LIT} --verbose --param build=${PROJECT_BINARY_DIR}
                   --param llvm=${GPUTOKEN_LLVM_BINDIR} --param rocm=${GPUTOKEN_ROCM}
                   --xunit-xml-output ${PROJECT_BINARY_DIR}/${name}.xml
                   ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
endfunction()
