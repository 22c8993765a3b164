target_sources(gputoken-cli PRIVATE
  arguments.c
  back_end_failure.c
  check_shader.c
  checked.c
  checked_compile.c
  compile.c
  depfile.c
  dxc.c
  for_clang.c
  job.c
  manifest.c
  outputs.c
  pdb.c
  programs.c
  run_device.c
  run_memory.c
  run_options.c
  run_resources.c
  run_shader.c
  texts.c
  translate.c
  types.c)
target_link_libraries(gputoken-cli PRIVATE gputoken-dxil gputoken-spirv gputoken-shader-checks
  gputoken-shader-runner)
