# shellcheck shell=bash
# What checks cost in a finished shader, beside Vulkan's GPU-assisted validation; and how long it takes
# to add them, beside DXC's compile.
: "${build:?}" "${here:?}" "${scratch:?}"

declare -A groups_of=([blur]='32 32' [prefix_sum]='1024 1' [particles]='1024 1')

# compile_checked_shader NAME: leaves NAME.FORM.CHECKS.spv, where CHECKS is plain, default or all.
compile_checked_shader() {
  local source=$here/checked_shaders/$1.hlsl at=$scratch/$1 form checks
  "$build/deps/bin/dxc" -T cs_6_2 -Zi -Qembed_debug "$source" -Fo "$at.dxil.plain"
  glslangValidator --quiet -g -D -V -S comp -e main --target-env vulkan1.1 "$source" -o "$at.spirv.plain"
  for form in dxil spirv; do
    gputoken instrument --checked "$at.$form.plain" -o "$at.$form.default"
    gputoken instrument --checks=all "$at.$form.plain" -o "$at.$form.all"
  done
  for checks in plain default all; do
    "$build/deps/bin/dxil-to-spirv" "$at.dxil.$checks" "$at.dxil.$checks.spv"
    cp "$at.spirv.$checks" "$at.spirv.$checks.spv"
    [[ $checks == plain ]] || for form in dxil spirv; do
      cp "$at.$form.$checks.gputoken.json" "$at.$form.$checks.spv.gputoken.json"
    done
  done
}

# The layer's checks on the CPU are off, so that only its work on the shader is timed. So is its
# record of the descriptors that were used, with which the blur crashes on lavapipe.
with_gpu_validation() {
  local layer=$build/deps/validation-layer
  VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_LAYER_PATH=$layer/share/vulkan/explicit_layer.d \
    LD_LIBRARY_PATH=$layer/lib VK_LAYER_GPUAV_ENABLE=1 VK_LAYER_VALIDATE_CORE=0 \
    VK_LAYER_GPUAV_POST_PROCESS_DESCRIPTOR_INDEXING=0 "$@"
}

has_validation_layer() { [[ -f $build/deps/validation-layer/done ]]; }

# run_checked_shader NAME FORM plain|default|all|layer [short]
run_checked_shader() {
  local command=("$build/shader-tools/checked-speed" "$scratch/$1.$2.${3/layer/plain}.spv")
  [[ $3 != layer ]] || command=(with_gpu_validation "${command[@]}")
  # shellcheck disable=SC2086 # two numbers
  "${command[@]}" ${groups_of[$1]} "${@:4}" 2>&1
}

# A time means nothing unless a bug would have been found. vkd3d turns DXIL's buffers into texel
# buffers, whose bounds the layer does not check, so there it finds none.
see_both_find_an_overrun() {
  local form
  ! has_validation_layer || [[ $(run_checked_shader particles spirv layer short) == *'out of bounds'* ]] ||
    { echo "GPU-assisted validation missed an overrun" >&2 && return 1; }
  for form in dxil spirv; do
    run_checked_shader particles "$form" default short | awk '$1 == "result" && $4 { found = 1 } END { exit !found }' ||
      { echo "the checks missed an overrun in $form" >&2 && return 1; }
  done
}

# The four take turns, so that noise falls on all.
race_checked_shader() {
  local round way
  for ((round = 0; round < 5; round++)); do
    for way in plain default layer all; do
      [[ $way != layer ]] || has_validation_layer || continue
      [[ $way != all ]] || ((round < 2)) || continue
      echo "$way $(run_checked_shader "$1" "$2" "$way" | grep '^result ')"
    done
  done | awk -v shader="$1" -v form="$2" '
    NR == 1 { hash = $4 }
    $4 != hash || $5 { print shader ", " form ", " $1 ": no result, another result, or a finding" > "/dev/stderr"; failed = 1 }
    !($1 in best) || $3 < best[$1] { best[$1] = $3 }
    END {
      if (failed) exit 1
      layer = "layer" in best ? sprintf("%.2f", best["layer"] / best["plain"]) : "needs micromamba"
      printf "| %s | %s | %.1f ms | %.2f | %s | %.1f |\n", shader, form, best["plain"] / 1000,
        best["default"] / best["plain"], layer, best["all"] / best["plain"]
    }'
}

# The least CPU time of seven runs, as a table's cell.
least_cpu_time() {
  local run TIMEFORMAT='%3U %3S'
  for ((run = 0; run < 7; run++)); do
    { time "$@" 2>&3; } 3>&2 2>&1
  done | tr , . | awk 'NR == 1 || $1 + $2 < least { least = $1 + $2 } END { printf " %d ms |", 1000 * least }'
}

# DXC may run under Wine, so an empty shader shows how much of each time goes on starting.
time_instrumenting() {
  local at=$scratch/timed
  printf '| %s |' "$(basename "$1" .hlsl)"
  least_cpu_time "$build/deps/bin/dxc" -T cs_6_2 -Zi -Qembed_debug "$1" -Fo "$at.dxil"
  least_cpu_time gputoken instrument --checked "$at.dxil" -o "$at.out"
  least_cpu_time gputoken instrument --checks=all "$at.dxil" -o "$at.out"
  echo
}

bench_checked_shaders() (
  local names=(blur prefix_sum particles) name form
  [[ ! -f $build/deps/lavapipe/icd.json ]] || export VK_ADD_DRIVER_FILES=$build/deps/lavapipe/icd.json
  cmake --build "$build" --target checked-speed >/dev/null
  for name in "${names[@]}"; do compile_checked_shader "$name"; done
  see_both_find_an_overrun

  printf 'On %s:\n\n' "$(run_checked_shader particles spirv plain | cut -d ' ' -f 5-)"
  echo '| shader | form | plain | --checked, times that | GPU-assisted validation | --checks=all |'
  echo '|---|---|--:|--:|--:|--:|'
  for name in "${names[@]}"; do
    for form in dxil spirv; do race_checked_shader "$name" "$form"; done
  done

  printf '\n| shader | DXC | instrument --checked | --checks=all |\n|---|--:|--:|--:|\n'
  echo '[numthreads(1, 1, 1)] void main() {}' >"$scratch/empty.hlsl"
  time_instrumenting "$scratch/empty.hlsl"
  for name in "${names[@]}"; do time_instrumenting "$here/checked_shaders/$name.hlsl"; done
)
