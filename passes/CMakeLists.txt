add_library(gputoken-bridge STATIC
  bridge/debug_info.cpp
  bridge/debug_values.cpp
  bridge/evolution.cpp
  bridge/instructions.cpp
  bridge/ir.cpp
  bridge/loops.cpp
  bridge/memory.cpp
  bridge/module.cpp
  bridge/remarks.cpp
  bridge/text.cpp
  bridge/uniformity.cpp
  bridge/values.cpp)
target_compile_options(gputoken-bridge PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti -fno-exceptions>)
target_link_libraries(gputoken-bridge PUBLIC gputoken-llvm)

add_library(gputoken-passes STATIC api.c pipeline.c)
add_subdirectory(checks)
add_subdirectory(facts)
add_subdirectory(handles)
add_subdirectory(heap)
add_subdirectory(support)
add_subdirectory(tokens)
add_subdirectory(workarounds)
target_include_directories(gputoken-passes PUBLIC include)
target_compile_definitions(gputoken-passes PRIVATE GPUTOKEN_VERSION="${PROJECT_VERSION}")
target_link_libraries(gputoken-passes PUBLIC gputoken-bridge gputoken-targets gputoken-bitcode
                      PkgConfig::GLIB PkgConfig::JANSSON)

# The C API: the same code, exporting only what gputoken.h declares.
add_library(gputoken SHARED api.c)
target_compile_definitions(gputoken PRIVATE GPUTOKEN_VERSION="${PROJECT_VERSION}")
target_include_directories(gputoken PUBLIC include)
target_link_libraries(gputoken PUBLIC gputoken-llvm PRIVATE gputoken-passes)
target_link_options(gputoken PRIVATE LINKER:--no-undefined LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(gputoken PROPERTIES SOVERSION 1)
configure_file(include/gputoken.h ${PROJECT_BINARY_DIR}/include/gputoken.h COPYONLY)

if(GPUTOKEN_TESTS)
  add_subdirectory(tests)
endif()
