target_sources(gputoken-passes PRIVATE
  byte_buffers.c
  convergence.c
  kernel_attributes.c
  narrow_indices.c
  saturation.c
  shared_memory.c
  split_integers.c
  structurize.c
  unassigned_accesses.c
  unused_functions.c
  widen_integers.c
  work_around.c)
