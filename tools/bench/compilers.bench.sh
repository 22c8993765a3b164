# shellcheck shell=bash
# What `gputoken cc` adds to a compile, beside the same compiler alone.
: "${build:?}" "${here:?}" "${scratch:?}"

# processor_time COMMAND...: in seconds, with that of the programs it runs.
processor_time() {
  local TIMEFORMAT='%U %S'
  { time "$@" -c -o "$scratch/object.o"; } 2>&1 | awk '{ print $1 + $2 }'
}

median_of() { sort -n "$1" | sed -n 3p; }

# compiler_row LABEL COMMAND...
compiler_row() {
  rm -f "$scratch"/{alone,through}
  for _ in 1 2 3 4 5; do
    processor_time "${@:2}" >>"$scratch/alone"
    processor_time gputoken cc "${@:2}" >>"$scratch/through"
  done
  printf '| %s | %.2f s | %.2f s |\n' "$1" "$(median_of "$scratch/alone")" "$(median_of "$scratch/through")"
}

bench_compilers() {
  local rocm=$build/lib/gputoken/rocm hipcc=$build/deps/bin/hipcc source
  local flags=(-O2 -w --offload-arch=gfx90a)
  printf '| compile | alone | through gputoken |\n|---|--:|--:|\n'
  for source in "$here/../../examples/tree.hip" "$here/kernels.hip"; do
    compiler_row "${source##*/}, Clang" clang++ "${flags[@]}" --rocm-path="$rocm" \
      -isystem "$rocm/include" -D__AMDGCN_WAVEFRONT_SIZE=64 "$source"
    compiler_row "${source##*/}, hipcc" "$hipcc" "${flags[@]}" -isystem "$rocm/include" "$source"
  done
  compiler_row "an empty C file, Clang" clang -x c /dev/null
}
