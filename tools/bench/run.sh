#!/usr/bin/env bash
# run.sh BUILD LLVM-TOOLS [NAME...]: prints each benchmark as a Markdown table.
set -euo pipefail

here=$(dirname "${BASH_SOURCE[0]}")
build=$1
PATH=$build/bin:$2:$PATH
shift 2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

bench_tokens() {
  cmake --build "$build" --target pass-speed >/dev/null
  "$build/tools/bench/pass-speed"
}

# footprint_row GPU HEAP COMPILER...
footprint_row() {
  local object=$scratch/footprint.co bytes registers hostcall=no
  "${@:3}" -O3 "--offload-arch=$1" --offload-device-only --no-gpu-bundle-output \
    -c "$here/footprint.hip" -o "$object"
  bytes=$(llvm-readelf --symbols "$object" | awk '$4 == "FUNC" && !seen[$2]++ { n += $3 } END { print n }')
  llvm-readelf --notes "$object" >"$scratch/notes"
  registers=$(awk '/\.vgpr_count/ { print $NF }' "$scratch/notes")
  if grep -q hidden_hostcall "$scratch/notes"; then hostcall=yes; fi
  echo "| $1 | $2 | $bytes | $registers | $hostcall |"
}

bench_footprint() {
  local rocm
  rocm=$(sed -n 's/^GPUTOKEN_ROCM:[A-Z]*=//p' "$build/CMakeCache.txt")
  printf '| GPU | heap | code bytes | VGPRs | hostcall |\n|---|---|--:|--:|---|\n'
  for gpu in gfx90a gfx1100; do
    footprint_row $gpu "ROCm's" clang "--rocm-path=$rocm" "-isystem$rocm/include" \
      -include "$build/include/gputoken/prelude.h"
    footprint_row $gpu "gputoken's" gputoken cc --
  done
}

# best_of COUNT COMMAND...: the shortest run, in microseconds.
best_of() {
  local run start took best=
  for ((run = 0; run < $1; run++)); do
    start=${EPOCHREALTIME/[.,]/}
    "${@:2}"
    took=$((${EPOCHREALTIME/[.,]/} - start))
    [[ $best && $best -le $took ]] || best=$took
  done
  echo "$best"
}

# A shader with a chain of choices, each used once.
choosing_shader() {
  echo 'typedef RWStructuredBuffer<uint> Words; Words A, B, C, D;'
  echo '[numthreads(8, 1, 1)] void main(uint3 id : SV_DispatchThreadID) { Words w = A; uint x = id.x;'
  local buffers=(A B C D) n
  for ((n = 0; n < $1; n++)); do
    echo "if (x & $((1 << n % 7))) w = ${buffers[n % 4]}; x += w[x % 64]++;"
  done
  echo '}'
}

bench_handles() {
  local count plain ours ir=$scratch/choices.ll deps=$build/deps/directx plugin=$build/lib/gputoken-plugin.so
  local clang=(clang --driver-mode=dxc -T cs_6_5 -Xclang -isystem -Xclang "$deps/include")
  local opt=(opt -load-pass-plugin "$plugin" -disable-verify "$ir")
  [[ ! -f $deps/DirectX.so ]] || opt+=(-load "$deps/DirectX.so")
  printf '| choices | the pass | IR lines before | after |\n|--:|--:|--:|--:|\n'
  for count in 200 2000; do
    choosing_shader $count >"$scratch/choices.hlsl"
    "${clang[@]}" -Xclang -emit-llvm "$scratch/choices.hlsl" >"$ir" 2>/dev/null
    plain=$(best_of 10 "${opt[@]}" -disable-output -passes=no-op-module)
    ours=$(best_of 10 "${opt[@]}" -disable-output -passes=gputoken-handles)
    echo "| $count | $(((ours - plain) / 1000)) ms | $(wc -l <"$ir") |" \
      "$("${opt[@]}" -S -passes=gputoken-handles | wc -l) |"
  done

  clang+=(-spirv -fspv-target-env=vulkan1.3 "$here/../../hlsl-tests/legal.hlsl" -Fo "$scratch/legal.spv")
  plain=$(best_of 40 "${clang[@]}")
  ours=$(best_of 40 "${clang[@]}" -Xclang "-fpass-plugin=$plugin")
  printf '\nA legal shader compiles in %d us without the plugin and %d us with it.\n' "$plain" "$ours"
}

(($#)) || set -- tokens footprint handles
for name; do
  declare -F "bench_$name" >/dev/null || { echo "there is no benchmark '$name'" >&2 && exit 2; }
  printf '\n## %s\n\n' "$name"
  "bench_$name"
done
