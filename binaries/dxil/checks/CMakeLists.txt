target_sources(gputoken-dxil PRIVATE
  addresses.c
  bits.c
  bounds.c
  buffer.c
  checks.c
  divisions.c
  early_depth.c
  emitter.c
  failures.c
  handles.c
  markers.c
  model.c
  nans.c
  operations.c
  pass.c
  prepare.c
  ranges.c
  resource_arrays.c
  resources.c
  shader.c
  shared.c
  unused_reads.c
  variables.c)
target_link_libraries(gputoken-dxil PUBLIC gputoken-shader-checks)
