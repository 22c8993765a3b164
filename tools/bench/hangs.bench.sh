# shellcheck shell=bash
# The heap that hung on an H100, the same with its masks repaired, and today's, on the model of warps.
: "${here:?}" "${scratch:?}"

# hangs_row LABEL TREE [SOURCE...]: builds the heap of that tree, and counts the seeds under which it ends.
hangs_row() {
  local root=$here/../.. glib workload seed ended
  read -ra glib < <(pkg-config --cflags --libs glib-2.0)
  clang -O2 -w -D_GNU_SOURCE '-DGT_LAYER="runtime-gpu/tests/warp_layer.h"' "-I$2" "-I$root" \
    "$2"/runtime-gpu/{heap/*.c,tests/heap_shim.c} "${@:3}" "$here/hangs.c" \
    "$root"/{runtime-gpu/tests/warps.c,simulator/waves/coroutine.c} "${glib[@]}" -o "$scratch/hangs"
  printf '| %s ' "$1"
  for workload in scratch-mixed graph scratch64 fresh-mixed; do
    ended=0
    for seed in {1..20}; do
      if "$scratch/hangs" "$workload" "$seed"; then ended=$((ended + 1)); fi
    done 2>/dev/null
    printf '| %d ' "$ended"
  done
  echo '|'
}

bench_hangs() {
  local root=$here/../.. old=$scratch/7d7c771
  mkdir "$old"
  git -C "$root" archive 7d7c771 runtime-gpu | tar -x -C "$old"
  cp "$root/runtime-gpu/tests/warps.h" "$old/runtime-gpu/tests"
  printf '| seeds of 20 that end | scratch-mixed | graph | scratch64 | fresh-mixed |\n|---|--:|--:|--:|--:|\n'
  hangs_row 7d7c771 "$old"
  sed -i 's/return GT_ACTIVEMASK()/& | warp_own_bit()/' "$old/runtime-gpu/layer/nvptx.h"
  hangs_row "the same, with the lane's own bit in its mask" "$old"
  hangs_row "today's heap" "$root" "$root"/runtime-gpu/checks/*.c
}
