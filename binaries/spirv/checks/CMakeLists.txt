target_sources(gputoken-spirv PRIVATE accesses.c additions.c arithmetic.c bounds.c builder.c cells.c
  checks.c choices.c dominators.c early_tests.c emitter.c entries.c failures.c idioms.c images.c
  intent.c model.c nan.c pointers.c ranges.c shared.c source.c survey.c)
target_link_libraries(gputoken-spirv PUBLIC gputoken-shader-checks)
