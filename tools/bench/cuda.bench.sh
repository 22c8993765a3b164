# shellcheck shell=bash
# Builds the workloads for NVIDIA's GPUs into a folder that needs only a driver, and runs them.
: "${build:?}" "${here:?}"

bench_cuda() {
  local cuda folder=$build/cuda-bench
  cuda=$(clang -v 2>&1 | sed -n 's/^Found CUDA installation: \(.*\), version.*/\1/p')
  if [[ ! $cuda ]]; then
    echo "This needs CUDA, and Clang finds none."
    return
  fi
  local flags=(-x cuda -O3 "--offload-arch=${CUDA_ARCH:-sm_90}" --cuda-include-ptx=all -Wno-unknown-cuda-version
    "-L$cuda/lib64")
  local heaps=("$here/heaps.hip" -lcudart_static) kernels=("$here/kernels.hip" -lcudart_static)
  mkdir -p "$folder"
  gputoken cc -- "${flags[@]}" "${heaps[@]}" -o "$folder/gputoken"
  gputoken cc --profile -- "${flags[@]}" "${heaps[@]}" -o "$folder/gputoken-profile"
  clang++ "${flags[@]}" "${heaps[@]}" -o "$folder/cuda-malloc"
  clang++ "${flags[@]}" "${heaps[@]}" -DBARE -o "$folder/bare-atomic"
  clang++ "${flags[@]}" "${kernels[@]}" -o "$folder/kernels"
  gputoken cc --checked -- "${flags[@]}" "${kernels[@]}" -o "$folder/kernels-checked"
  cp "$here/cuda-run.sh" "$folder/run"
  echo "$folder holds $(du -sm "$folder" | cut -f1) MiB; copy it to a machine with a GPU and start ./run there."
  if command -v nvidia-smi >/dev/null; then "$folder/run"; fi
}
