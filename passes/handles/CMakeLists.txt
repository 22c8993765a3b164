target_sources(gputoken-passes PRIVATE
  accesses.c
  constructors.c
  copies.c
  fixed_handles.c
  globals.c
  lanes.c
  legalize.c
  memory.c
  places.c
  rules.c
  shapes.c
  unassigned.c
  user_lines.c
  values.c
  verify.c)
