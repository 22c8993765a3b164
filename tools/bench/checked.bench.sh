# shellcheck shell=bash
# What --checked costs: the instructions that kernels execute on the simulator, and a compile.
: "${build:?}" "${here:?}" "${scratch:?}"

# instructions_of SOURCE OPTIONS...: a line "kernel count" for each launch.
instructions_of() {
  gputoken cc --simulate "${@:2}" -- -O3 --offload-arch=gfx90a "$1" -o "$scratch/kernels"
  GPUTOKEN_QUIET=1 GPUTOKEN_REPORT=$scratch/report.json GPUTOKEN_COUNT=instructions \
    "$scratch/kernels" 2>&1 | sed -n 's/^gputoken: \(.*\): instructions=/\1 /p'
}

# compile_cost SOURCE OPTIONS...: "seconds bytes", of the processor's time and of the object.
compile_cost() {
  local TIMEFORMAT=%U seconds
  seconds=$({ time gputoken cc "${@:2}" -- -O3 --offload-arch=gfx90a -std=c++17 -w \
    -isystem "$build/deps/rocm-libraries/include" -c "$1" -o "$scratch/object.o"; } 2>&1)
  echo "$seconds $(stat -c %s "$scratch/object.o")"
}

bench_checked() {
  local source tree=$here/../../examples/tree.hip
  printf '| kernel | plain | --checked | ratio | with --checks=all |\n|---|--:|--:|--:|--:|\n'
  for source in "$here/kernels.hip" "$tree"; do
    instructions_of "$source" >"$scratch/plain"
    instructions_of "$source" --checked >"$scratch/checked"
    instructions_of "$source" --checks=all | paste "$scratch/plain" "$scratch/checked" - |
      awk '{ printf "| %s | %.2f M | %.2f M | %.2f | %.1f |\n", $1, $2 / 1e6, $4 / 1e6, $4 / $2, $6 / $2 }'
  done

  printf '\n| compile | plain | --checked | ratio | object | checked object |\n|---|--:|--:|--:|--:|--:|\n'
  for source in "$here/kernels.hip" "$tree" "$here/../../amdgpu-tests/run/simulator-libraries.hip"; do
    echo "$(basename "$source") $(compile_cost "$source") $(compile_cost "$source" --checked)" |
      awk '{ printf "| %s | %.1f s | %.1f s | %.2f | %d KB | %d KB |\n", $1, $2, $4, $4 / $2, $3 / 1e3, $5 / 1e3 }'
  done
}
