target_sources(gputoken-passes PRIVATE
  accesses.c
  careful.c
  check_accesses.c
  check_early.c
  checker.c
  events.c
  guards.c
  lookups.c
  nans.c pins.c provenance.c
  slots.c
  variables.c
  variants.c)
