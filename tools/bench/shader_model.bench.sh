# shellcheck shell=bash
# The shader heap's own source on the simulator's model of an H100, beside a bare InterlockedAdd.
: "${build:?}" "${here:?}" "${scratch:?}"

# model_shaders FLAG...
model_shaders() {
  gputoken cc --simulate -- -O2 --offload-arch=gfx1100 "$here/shader_model.hip" "$@" \
    -I "$build/include" -L "$build/lib" -Wl,-rpath,"$build/lib" -lgputoken-shader -o "$scratch/model"
  GPUTOKEN_MODEL=h100 "$scratch/model" 2>/dev/null
}

bench_shader_model() {
  model_shaders >"$scratch/joined"
  model_shaders -DSEPARATE_LOADS >"$scratch/separate"
  echo '| a million threads | InterlockedAdd, modelled us | the heap, modelled us | ratio | with separate loads |'
  echo '|---|--:|--:|--:|--:|'
  paste "$scratch/joined" "$scratch/separate" |
    awk -F '\t' '{ printf "| %s | %.1f | %.1f | %.2f | %.2f |\n", $1, $2, $3, $3 / $2, $6 / $5 }'
}
