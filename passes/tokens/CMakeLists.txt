target_sources(gputoken-passes PRIVATE
  alloc_token.c
  block_flow.c
  buffer_calls.c
  callees.c
  charge_callers.c
  debug_types.c
  define_stubs.c
  entry_points.c
  hints.c
  manifest.c
  opt_in.c
  origins.c
  remarks.c
  tokens.c
  wrappers.c)
