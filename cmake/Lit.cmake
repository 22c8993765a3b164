# An installed LLVM may lack the tools that only tests need, and then Debian's serve.
set(test_tools ${GPUTOKEN_LLVM_BINDIR} ${GPUTOKEN_LLVM_BINDIR}/../libexec/llvm /usr/lib/llvm-22/bin)
find_program(GPUTOKEN_LIT NAMES lit llvm-lit HINTS ${test_tools} REQUIRED)

# What tools/lit/common.py must know of this build.
file(CONFIGURE OUTPUT lit.json CONTENT [[
{"llvm": @GPUTOKEN_LLVM_MAJOR@, "tools": "@test_tools@", "rocm": "@GPUTOKEN_ROCM@", "asan": "@GPUTOKEN_ASAN@"}
]] @ONLY)

# Makes a ctest test of the lit suite in `folder`.
function(gputoken_add_lit_suite name folder)
  add_test(NAME ${name}
           COMMAND ${GPUTOKEN_LIT} --verbose --param build=${PROJECT_BINARY_DIR}
                   --xunit-xml-output ${PROJECT_BINARY_DIR}/${name}.xml
                   ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
endfunction()
