# What only the half for shaders needs.
function(gputoken_need_for_shaders found name packages)
  if(NOT ${found})
    message(FATAL_ERROR "The half for shaders needs ${name}. Install it (on Debian: ${packages}), "
                        "or pass -DGPUTOKEN_SHADERS=OFF to build only the half for HIP and CUDA")
  endif()
endfunction()

find_package(Vulkan QUIET GLOBAL)
gputoken_need_for_shaders(Vulkan_FOUND "Vulkan's loader and headers" libvulkan-dev)
pkg_check_modules(DIRECTX_HEADERS IMPORTED_TARGET GLOBAL DirectX-Headers)
gputoken_need_for_shaders(DIRECTX_HEADERS_FOUND DirectX-Headers directx-headers-dev)

# The version of SPIRV-Tools decides which extensions gputoken accepts. Where tools/dev has obtained
# a newer one than the system's, an installed tree carries it.
set(GPUTOKEN_SPIRV_TOOLS ${PROJECT_BINARY_DIR}/deps/spirv-tools CACHE PATH
    "A folder with the include/ and the shared libraries, in lib/, of a SPIRV-Tools to carry")
add_library(gputoken-spirv-tools INTERFACE)
add_library(gputoken-spirv-linker INTERFACE)
if(EXISTS ${GPUTOKEN_SPIRV_TOOLS}/lib/libSPIRV-Tools.so)
  set(GPUTOKEN_CARRIES_SPIRV_TOOLS TRUE)
  set(carried ${PROJECT_BINARY_DIR}/lib/gputoken/spirv-tools)
  file(CREATE_LINK ${GPUTOKEN_SPIRV_TOOLS}/lib ${carried} SYMBOLIC)
  target_include_directories(gputoken-spirv-tools SYSTEM INTERFACE ${GPUTOKEN_SPIRV_TOOLS}/include)
  target_link_libraries(gputoken-spirv-tools INTERFACE ${carried}/libSPIRV-Tools.so)
  target_link_libraries(gputoken-spirv-linker INTERFACE ${carried}/libSPIRV-Tools-link.so)
else()
  pkg_check_modules(SPIRV_TOOLS IMPORTED_TARGET GLOBAL SPIRV-Tools)
  gputoken_need_for_shaders(SPIRV_TOOLS_FOUND SPIRV-Tools "spirv-tools spirv-headers")
  target_link_libraries(gputoken-spirv-tools INTERFACE PkgConfig::SPIRV_TOOLS stdc++ m)
  file(STRINGS ${SPIRV_TOOLS_INCLUDEDIR}/spirv-tools/libspirv.h exported REGEX "^const uint32_t")
  if(exported)
    target_compile_definitions(gputoken-spirv-tools INTERFACE GT_LIBSPIRV_EXPORTS_A_CONSTANT)
  endif()
  # The package lists the linker after the libraries that it needs.
  target_link_directories(gputoken-spirv-linker INTERFACE ${SPIRV_TOOLS_LIBRARY_DIRS})
  target_link_libraries(gputoken-spirv-linker INTERFACE SPIRV-Tools-link)
endif()
target_link_libraries(gputoken-spirv-linker INTERFACE gputoken-spirv-tools)

# Only --compiler=clang uses these, so a build can do without them.
set(GPUTOKEN_DIRECTX ${PROJECT_BINARY_DIR}/deps/directx CACHE PATH
    "A folder with DirectX.so and HLSL's include/, for an LLVM that lacks them")
if(NOT EXISTS ${GPUTOKEN_DIRECTX}/DirectX.so)
  gputoken_obtain(directx)
endif()
if(NOT EXISTS ${GPUTOKEN_DIRECTX}/DirectX.so AND NOT GPUTOKEN_LLVM_TARGETS-BUILT MATCHES "DirectX")
  message(STATUS "This LLVM has no DirectX back end, which 'gputoken dxc --compiler=clang' needs. "
                 "Pass -DGPUTOKEN_OBTAIN=directx to download its source and build it.")
endif()
file(CREATE_LINK ${GPUTOKEN_DIRECTX} ${PROJECT_BINARY_DIR}/lib/gputoken/directx SYMBOLIC)
