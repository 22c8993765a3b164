# shellcheck shell=bash
# What legalizing handles costs.
: "${build:?}" "${here:?}" "${scratch:?}"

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

# instructions COMMAND...: how many it runs. A difference of 1% is lost in any timing.
instructions() {
  valgrind --tool=cachegrind --cache-sim=no --cachegrind-out-file="$scratch/counts" --log-file="$scratch/log" "$@"
  awk '/^summary:/ { print $2 }' "$scratch/counts"
}

time_choices() {
  local count plain ours steps ir=$scratch/choices.ll
  local opt=(opt -load-pass-plugin "$1" -disable-verify "$ir")
  [[ ! -f $2/DirectX.so ]] || opt+=(-load "$2/DirectX.so")
  printf '| choices | the pass | its instructions | IR lines before | after |\n|--:|--:|--:|--:|--:|\n'
  for count in 200 2000; do
    choosing_shader $count >"$scratch/choices.hlsl"
    "${@:3}" -Xclang -emit-llvm "$scratch/choices.hlsl" >"$ir" 2>/dev/null
    plain=$(best_of 10 "${opt[@]}" -disable-output -passes=no-op-module)
    ours=$(best_of 10 "${opt[@]}" -disable-output -passes=gputoken-handles)
    steps=$(($(instructions "${opt[@]}" -disable-output -passes=gputoken-handles) -
      $(instructions "${opt[@]}" -disable-output -passes=no-op-module)))
    echo "| $count | $(((ours - plain) / 1000)) ms | $((steps / 1000000)) million | $(wc -l <"$ir") |" \
      "$("${opt[@]}" -S -passes=gputoken-handles | wc -l) |"
  done
}

bench_handles() {
  local plain ours directx=$build/lib/gputoken/directx plugin=$build/lib/gputoken-plugin.so
  local clang=(clang --driver-mode=dxc --no-default-config -T cs_6_5 -Xclang -isystem -Xclang "$directx/include")
  time_choices "$plugin" "$directx" "${clang[@]}"

  clang+=(-spirv -fspv-target-env=vulkan1.3 "$here/../../hlsl-tests/legal.hlsl" -Fo "$scratch/legal.spv")
  plain=$(instructions "${clang[@]}")
  ours=$(instructions "${clang[@]}" -Xclang "-fpass-plugin=$plugin")
  awk -v plain="$plain" -v ours="$ours" 'BEGIN {
    printf "\nA legal shader compiles in %.1f million instructions without the plugin, and %.1f%% more with it.\n",
      plain / 1e6, 100 * (ours / plain - 1) }'
}
