# shellcheck shell=bash
# What a heap adds to a kernel, and to its compile.
: "${build:?}" "${here:?}" "${scratch:?}"

# footprint_row LABEL COMMAND...: the command writes a code object to the file after its "-o".
footprint_row() {
  local object=$scratch/footprint.co took
  took=$(best_of 5 "${@:2}" -O3 -o "$object")
  llvm-readelf --dyn-symbols --symbols --notes "$object" | awk -v label="$1" -v took="$took" '
    $4 == "FUNC" && !seen[$2]++ { bytes += $3 }
    /\.vgpr_count/ { registers = $NF }
    /private_segment_fixed_size/ { scratch = $NF }
    /hidden_hostcall|llvm_rpc_client/ { host = 1 }
    END { printf "| %s | %d | %d | %d | %s | %.2f s |\n", label, bytes, registers, scratch,
                 host ? "yes" : "no", took / 1e6 }'
}

bench_footprint() {
  local rocm gpu size libc=${LLVM_SOURCE:-$build/deps/llvm-22-source}/libc
  rocm=$(sed -n 's/^GPUTOKEN_ROCM:[A-Z]*=//p' "$build/CMakeCache.txt")
  printf '| GPU | size | heap | code bytes | VGPRs | scratch | needs the host | compile |\n'
  printf '|---|---|---|--:|--:|--:|---|--:|\n'
  for gpu in gfx90a gfx1100; do
    for size in fixed any; do
      local define=-D${size^^}_SIZE
      local hip=("$define" "--offload-arch=$gpu" --offload-device-only --no-gpu-bundle-output -c "$here/footprint.hip")
      footprint_row "$gpu | $size | ROCm's" clang "--rocm-path=$rocm" "-isystem$rocm/include" \
        -include "$build/include/gputoken/prelude.h" "${hip[@]}"
      [[ ! -d $libc ]] || footprint_row "$gpu | $size | LLVM libc's" clang++ "$define" --target=amdgcn-amd-amdhsa \
        "-mcpu=$gpu" -flto -fvisibility=hidden -nogpulib -nostdlib -nostdlibinc -ffreestanding -fno-exceptions \
        -DLIBC_NAMESPACE=__llvm_libc -DLIBC_FULL_BUILD "-I$libc" "-I$libc/include" "$here/libc_footprint.cpp"
      footprint_row "$gpu | $size | gputoken's" gputoken cc -- "${hip[@]}"
    done
  done
}
