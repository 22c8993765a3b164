add_library(gputoken-dxil STATIC
  bitcode/attributes.c
  bitcode/bridge.cpp
  bitcode/constants.c
  bitcode/functions.c
  bitcode/metadata.c
  bitcode/pointers.c
  bitcode/records.c
  bitcode/types.c
  bitcode/write.c
  container.c
  counters.c
  debug_file.c
  instrument.c
  module.c
  pipeline_state.c
  root_signature.c
  runtime_data.c
  signature.c)
target_link_libraries(gputoken-dxil PUBLIC gputoken-counters PRIVATE m)

add_subdirectory(checks)
