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

# Builds a copy of a source file, in which one text stands for another.
function(amend name old new)
  file(READ ${SOURCE}/${name} text)
  string(REPLACE "${old}" "${new}" text "${text}")
  file(WRITE ${PROJECT_BINARY_DIR}/${name} "${text}")
  list(TRANSFORM sources REPLACE ".*/${name}" ${PROJECT_BINARY_DIR}/${name})
  set(sources ${sources} PARENT_SCOPE)
endfunction()

# LLVM 22.1 and 23.1 keep a mask of shader stages in 16 bits, which shuts vertex shaders out.
amend(DXILOpBuilder.cpp "uint16_t ValidShaderKindMask" "uint32_t ValidShaderKindMask")
# LLVM 23.1 leaves a texture's coordinates in a vector, which DXIL does not allow.
amend(DXILOpLowering.cpp "    if (Updated && !HasErrors)" "    foldVectors(M);\n    if (Updated && !HasErrors)")
set_source_files_properties(${PROJECT_BINARY_DIR}/DXILOpLowering.cpp PROPERTIES
                            COMPILE_OPTIONS "-include;${PROJECT_SOURCE_DIR}/fold_vectors.h")

add_library(DirectX MODULE ${sources} register.c)
set_target_properties(DirectX PROPERTIES PREFIX "" CXX_STANDARD 17)
target_include_directories(DirectX PRIVATE ${SOURCE} ${PROJECT_BINARY_DIR} ${includedir})
target_compile_options(DirectX PRIVATE -w -fno-exceptions -DNDEBUG)
target_precompile_headers(DirectX PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<llvm/IR/IRBuilder.h$<ANGLE-R>>")
find_library(LIBLLVM NAMES LLVM PATHS ${libdir} NO_DEFAULT_PATH REQUIRED)
target_link_libraries(DirectX PRIVATE ${LIBLLVM})
