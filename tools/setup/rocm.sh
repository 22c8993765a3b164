# shellcheck shell=bash
# HIP's headers and ROCm's device libraries. Debian 12's own are too old for gfx942 and gfx1100.
: "${deps:?}" "${root:?}"

has_hip_6() { grep -Eqs 'define HIP_VERSION_MAJOR ([6-9]|[1-9][0-9])' "$1/include/hip/hip_version.h"; }

# CMake tries a HIP compiler without gputoken, on a program that calls nothing but links HIP's library.
add_cmake_package() {
  install -C -D -m 644 "$root/tools/setup/hip-lang-config.cmake" -t "$deps/rocm/lib/cmake/hip-lang"
  [[ -f $deps/rocm/lib/libamdhip64.a ]] || ar rc "$deps/rocm/lib/libamdhip64.a"
}

# Prints the folder of a ROCm: the user's own, or else one laid out like it under $deps.
provide_rocm() {
  local folder unpacked=$deps/rocm.partial
  if [[ ${ROCM_PATH:-} ]] && ! has_hip_6 "$ROCM_PATH"; then
    die "ROCM_PATH is $ROCM_PATH, which has no headers of HIP 6 or later"
  fi
  for folder in ${ROCM_PATH:+"$ROCM_PATH"} /opt/rocm /usr "$deps/rocm"; do
    if has_hip_6 "$folder"; then
      [[ $folder != "$deps/rocm" ]] || add_cmake_package
      printf '%s\n' "$folder"
      return
    fi
  done

  say "unpacking HIP's headers and ROCm's device libraries into $deps/rocm"
  unpack_unstable "$unpacked" libamdhip64-dev "${GPUTOKEN_DEVICE_LIBS_PACKAGE:-rocm-device-libs-21}"
  folder=$(find "$unpacked" -name ockl.bc -printf '%h\n' -quit)
  if [[ ! $folder ]] || ! has_hip_6 "$unpacked/usr"; then
    die "Debian unstable's ROCm packages have changed; set ROCM_PATH to a ROCm of your own"
  fi
  mkdir "$unpacked/usr/amdgcn"
  mv "$folder" "$unpacked/usr/amdgcn/bitcode"
  rm -rf "${unpacked:?}/usr/lib" "$deps/rocm"
  mv "$unpacked/usr" "$deps/rocm"
  rm -rf "$unpacked"
  add_cmake_package
  printf '%s\n' "$deps/rocm"
}

# rocPRIM, hipCUB and rocThrust, which are only headers. The tests run them on the simulator.
provide_rocm_libraries() {
  local unpacked=$deps/rocm-libraries.partial
  [[ ! -d $deps/rocm-libraries ]] || return 0
  say "unpacking rocPRIM, hipCUB and rocThrust into $deps/rocm-libraries"
  unpack_unstable "$unpacked" librocprim-dev libhipcub-dev librocthrust-dev
  mv "$unpacked/usr" "$deps/rocm-libraries"
  rm -rf "$unpacked"
}

# Debian unstable's hipcc, with the Clang that it is made for. The tests put gputoken before it.
provide_hipcc() {
  local unpacked=$deps/hipcc llvm
  [[ ! -f $deps/bin/hipcc ]] || return 0
  llvm=$(provide_llvm 21)
  say "unpacking hipcc into $unpacked"
  unpack_unstable "$unpacked" hipcc libc6 libstdc++6
  write_launcher hipcc "$unpacked" "$unpacked/usr/bin/hipcc" \
    HIP_CLANG_PATH="$llvm/bin" {HIP,ROCM}_PATH="$(provide_rocm)"
}
