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

has_validation_layer() { [[ -f $build/deps/validation-layer/done ]]; }

# command_for NAME FORM WAY [short]: prints a line for the shell. WAY is plain, default or all, or else
# a way to run the plain shader under the layer, whose checks on the CPU are off so that only its work
# on the shader is timed. With `layer` the rest is as users have it, and with `lean-layer` it keeps no
# record of the descriptors that were used.
command_for() {
  local layer=$build/deps/validation-layer words=(env)
  [[ $3 != *layer ]] ||
    words+=(VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation "LD_LIBRARY_PATH=$layer/lib"
      "VK_LAYER_PATH=$layer/share/vulkan/explicit_layer.d" VK_LAYER_GPUAV_ENABLE=1 VK_LAYER_VALIDATE_CORE=0)
  [[ $3 != lean-layer ]] || words+=(VK_LAYER_GPUAV_POST_PROCESS_DESCRIPTOR_INDEXING=0)
  words+=("$build/shader-tools/checked-speed" "$scratch/$1.$2.${3/*layer/plain}.spv")
  echo "exec ${words[*]@Q} ${groups_of[$1]} ${*:4} 2>&1"
}

# Makes one dispatch, and takes the same arguments.
run_checked_shader() { sh -c "$(command_for "$@")" <<<''; }

# A time means nothing unless a bug would have been found. vkd3d turns DXIL's buffers into texel
# buffers, whose bounds the layer does not check, so there it finds none.
see_both_find_an_overrun() {
  local form
  ! has_validation_layer || [[ $(run_checked_shader particles spirv layer short) == *'out of bounds'* ]] ||
    { echo "GPU-assisted validation missed an overrun" >&2 && return 1; }
  for form in dxil spirv; do
    run_checked_shader particles "$form" default short | awk '$1 == "result" && $3 { found = 1 } END { exit !found }' ||
      { echo "the checks missed an overrun in $form" >&2 && return 1; }
  done
}

# Under the layer a shader may crash. The second plain run shows how far the measure can be trusted.
race_checked_shader() {
  local way commands=()
  for way in plain plain default all layer lean-layer; do
    [[ $way != *layer ]] || has_validation_layer || continue
    commands+=("$(command_for "$1" "$2" "$way")")
  done
  python3 "$here/checked_shaders/take_turns.py" "${commands[@]}" | awk -v shader="$1" -v form="$2" '
    NR == 1 { time = $1; hash = $3; cell[5] = cell[6] = "needs micromamba" }
    $1 == "crashed" && NR > 4 { cell[NR] = "crashes"; next }
    $1 == "crashed" || $3 != hash || $4 { failed = 1 }
    { cell[NR] = sprintf(NR == 4 ? "%.1f" : "%.2f", $2) }
    END {
      if (failed || NR < 4) {
        print shader ", " form ": no result, another result, or a finding" > "/dev/stderr"
        exit 1
      }
      printf "| %s | %s | %.1f ms | %s | %s | %s | %s | %s |\n", shader, form, time / 1000,
        cell[2], cell[3], cell[5], cell[6], cell[4]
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

  printf 'On %s:\n\n' "$(run_checked_shader particles spirv plain | grep '^result ' | cut -d ' ' -f 4-)"
  echo '| shader | form | plain | plain again | --checked | layer, by default | layer, no descriptor record | --checks=all |'
  echo '|---|---|--:|--:|--:|--:|--:|--:|'
  for name in "${names[@]}"; do
    for form in dxil spirv; do race_checked_shader "$name" "$form"; done
  done

  printf '\n| shader | DXC | instrument --checked | --checks=all |\n|---|--:|--:|--:|\n'
  echo '[numthreads(1, 1, 1)] void main() {}' >"$scratch/empty.hlsl"
  time_instrumenting "$scratch/empty.hlsl"
  for name in "${names[@]}"; do time_instrumenting "$here/checked_shaders/$name.hlsl"; done
)
