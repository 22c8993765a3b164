# Builds LLVM's DirectX back end alone, as a library that llc and Clang can load.
cmake_minimum_required(VERSION 3.21)
project(DirectX LANGUAGES C CXX)

foreach(query IN ITEMS bindir includedir libdir)
  execute_process(COMMAND ${LLVM_CONFIG} --${query} OUTPUT_VARIABLE ${query}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()

function(generate output action input)
  execute_process(COMMAND ${bindir}/llvm-tblgen ${action} -I${includedir} -I${SOURCE} ${SOURCE}/${input}
                          -o ${PROJECT_BINARY_DIR}/${output} COMMAND_ERROR_IS_FATAL ANY)
endfunction()
generate(DirectXGenSubtargetInfo.inc -gen-subtarget DirectX.td)
generate(DirectXGenInstrInfo.inc -gen-instr-info DirectX.td)
generate(DirectXGenRegisterInfo.inc -gen-register-info DirectX.td)
generate(DXILOperation.inc -gen-dxil-operation DXIL.td)

file(GLOB_RECURSE sources ${SOURCE}/*.cpp)

# LLVM 22.1 and 23.1 keep a mask of shader stages in 16 bits, which shuts vertex shaders out.
file(READ ${SOURCE}/DXILOpBuilder.cpp text)
string(REPLACE "uint16_t ValidShaderKindMask" "uint32_t ValidShaderKindMask" text "${text}")
file(WRITE ${PROJECT_BINARY_DIR}/DXILOpBuilder.cpp "${text}")
list(TRANSFORM sources REPLACE ".*/DXILOpBuilder.cpp" ${PROJECT_BINARY_DIR}/DXILOpBuilder.cpp)

add_library(DirectX MODULE ${sources} register.c)
set_target_properties(DirectX PROPERTIES PREFIX "" CXX_STANDARD 17)
target_include_directories(DirectX PRIVATE ${SOURCE} ${PROJECT_BINARY_DIR} ${includedir})
target_compile_options(DirectX PRIVATE -w -fno-exceptions -DNDEBUG)
target_precompile_headers(DirectX PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<llvm/IR/IRBuilder.h$<ANGLE-R>>")
find_library(LIBLLVM NAMES LLVM PATHS ${libdir} NO_DEFAULT_PATH REQUIRED)
target_link_libraries(DirectX PRIVATE ${LIBLLVM})
