# An installed tree is the build tree's bin/, lib/, include/ and share/. The program finds the rest
# from its own path, so the tree can move, and the names of those folders are fixed.
include(CMakePackageConfigHelpers)

set(libraries gputoken)
if(GPUTOKEN_HIP)
  list(APPEND libraries gputoken-hip)
endif()
if(GPUTOKEN_SHADERS)
  list(APPEND libraries gputoken-binaries gputoken-shader gputoken-vulkan gputoken-d3d12 gputoken-runner)
endif()
set(package lib/cmake/gputoken)

foreach(library IN LISTS libraries)
  add_library(gputoken::${library} ALIAS ${library})
  # Users of an installed library need only the installed headers.
  get_property(folders TARGET ${library} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
  set_property(TARGET ${library} PROPERTY INTERFACE_INCLUDE_DIRECTORIES "$<BUILD_INTERFACE:${folders}>")
endforeach()
set(rpath "$ORIGIN/../lib;${GPUTOKEN_LLVM_LIBDIR}")
if(GPUTOKEN_CARRIES_SPIRV_TOOLS)
  list(APPEND rpath "$ORIGIN/../lib/gputoken/spirv-tools")
endif()
# CMake pads a build tree's run path with empty entries, and each of those means the current folder.
set_target_properties(${libraries} PROPERTIES BUILD_WITH_INSTALL_RPATH TRUE)
set_target_properties(${libraries} gputoken-cli gputoken-plugin gputoken-front-end
                      PROPERTIES INSTALL_RPATH "${rpath}")
install(TARGETS ${libraries} gputoken-cli EXPORT Gputoken
        RUNTIME DESTINATION bin LIBRARY DESTINATION lib INCLUDES DESTINATION include)
install(TARGETS gputoken-plugin gputoken-front-end gputoken-hand-over DESTINATION lib)
install(DIRECTORY ${PROJECT_BINARY_DIR}/include ${PROJECT_BINARY_DIR}/share DESTINATION .)

# CMake would install a link to a folder as a link, so what is carried goes by its real path.
if(GPUTOKEN_HIP)
  set_target_properties(gputoken-simulator PROPERTIES INSTALL_RPATH "${rpath}" BUILD_WITH_INSTALL_RPATH TRUE)
  install(TARGETS gputoken-simulator DESTINATION lib/gputoken/simulator)
  install(FILES ${PROJECT_BINARY_DIR}/lib/gputoken/simulator/libhiprtc.so DESTINATION lib/gputoken/simulator)
  install(TARGETS gputoken-cuda gputoken-hip-static DESTINATION lib)
  file(REAL_PATH ${GPUTOKEN_OPENMP} openmp)
  if(EXISTS ${openmp})
    install(DIRECTORY ${openmp}/ DESTINATION lib/gputoken/openmp)
  endif()
  if(GPUTOKEN_CARRIES_ROCM)
    file(REAL_PATH ${GPUTOKEN_ROCM} rocm)
    install(DIRECTORY ${rocm}/ DESTINATION lib/gputoken/rocm PATTERN changelog* EXCLUDE)
  endif()
endif()
if(GPUTOKEN_SHADERS)
  file(REAL_PATH ${GPUTOKEN_DIRECTX} directx)
  install(DIRECTORY ${directx}/ DESTINATION lib/gputoken/directx OPTIONAL PATTERN done EXCLUDE)
  if(GPUTOKEN_CARRIES_SPIRV_TOOLS)
    file(REAL_PATH ${GPUTOKEN_SPIRV_TOOLS}/lib spirv_tools)
    install(DIRECTORY ${spirv_tools}/ DESTINATION lib/gputoken/spirv-tools)
  endif()
endif()

install(FILES README.md LICENSE DESTINATION share/doc/gputoken)
install(DIRECTORY docs examples DESTINATION share/doc/gputoken)

configure_file(cmake/gputoken.pc.in lib/pkgconfig/gputoken.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/lib/pkgconfig/gputoken.pc DESTINATION lib/pkgconfig)

write_basic_package_version_file(cmake/gputokenConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT Gputoken FILE GputokenTargets.cmake NAMESPACE gputoken:: DESTINATION ${package})
install(FILES cmake/gputokenConfig.cmake cmake/GputokenInstrument.cmake cmake/GputokenShaders.cmake
              ${PROJECT_BINARY_DIR}/cmake/gputokenConfigVersion.cmake
              ${PROJECT_BINARY_DIR}/cmake/GputokenLLVM.cmake
        DESTINATION ${package})
