# `cpack` in the build tree writes a .deb, for a gputoken that is built on Debian's LLVM.
set(CPACK_GENERATOR DEB)
if(NOT CPACK_PACKAGE_CONTACT)
  set(CPACK_PACKAGE_CONTACT gputoken)
endif()
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Each device malloc and new carries its type, the device heap keeps types apart,
and a report shows which type and which source line holds the memory.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(llvm ${GPUTOKEN_LLVM_MAJOR})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libllvm${llvm}, clang-${llvm}, clang-tools-${llvm}, lld-${llvm}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS llvm-${llvm}-dev)
if(GPUTOKEN_SHADERS)
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", mesa-vulkan-drivers")
endif()
include(CPack)
