# shellcheck shell=bash
# What OpenMP offload needs and Debian's Clang lacks. It all goes into $deps/openmp.
: "${deps:?}"

# Debian's packages of the host's runtimes would remove those of any other LLVM, so they are unpacked.
unpack_openmp_host_runtime() {
  local folder=$1 major=$2 libomp
  libomp=$(apt-cache depends "liboffload-$major" | sed -n 's|^ *Depends: \(libomp5.*\)|\1|p')
  unpack_with system_apt "$folder/unpacked" "libomp-$major-dev" "liboffload-$major" "$libomp"
  find "$folder/unpacked" -type f -name 'omp*.h' -exec mv -t "$folder/include" {} +
  find "$folder/unpacked" -type f \( -name 'libomp.so.*' -o -name "libomptarget.so.$major.*" \) \
    -exec mv -t "$folder/lib" {} +
  (cd "$folder/lib" && ln -s libomp.so.* libomp.so && ln -s libomptarget.so.* libomptarget.so)
  mv "$folder/unpacked/usr/share/doc/liboffload-$major/copyright" "$folder"
  rm -rf "$folder/unpacked"
}

# build_openmp_device_runtime FOLDER LLVM-CONFIG TRIPLE OPTIONS...: Debian has no package of it.
build_openmp_device_runtime() {
  local folder=$1/lib/$3 source tools
  source=$(provide_llvm_source "$2")
  tools=$("$2" --bindir)
  mkdir -p "$folder"
  (
    cd "$folder" || exit
    "$tools/clang++" --target="$3" "${@:4}" -c -O3 -flto -w -nogpulib -nostdlibinc -fvisibility=hidden \
      -fno-rtti -fno-exceptions -fconvergent-functions -fno-slp-vectorize -DSHARED_SCRATCHPAD_SIZE=512 \
      -I"$source"/{openmp/device/include,offload/include,libc} "$source"/openmp/device/src/*.cpp
    "$tools/llvm-link" ./*.o -o runtime.bc
    "$tools/llvm-ar" rcs libompdevice.a runtime.bc
    rm ./*.o
  )
}

# provide_openmp LLVM-CONFIG. An LLVM that has the device's runtime keeps its own.
provide_openmp() {
  local partial=$deps/openmp.partial own
  own=$("$("$1" --bindir)/clang" --target=amdgcn-amd-amdhsa -print-file-name=libompdevice.a)
  [[ ! -d $deps/openmp && $own != /* ]] || return 0
  say "building OpenMP's runtime for GPUs into $deps/openmp"
  rm -rf "$partial"
  mkdir -p "$partial"/{include,lib}
  [[ ${LLVM_CONFIG:-} || -f $("$1" --libdir)/libomptarget.so ]] ||
    unpack_openmp_host_runtime "$partial" "$("$1" --version | cut -d. -f1)"
  build_openmp_device_runtime "$partial" "$1" amdgcn-amd-amdhsa -Xclang -mcode-object-version=none
  build_openmp_device_runtime "$partial" "$1" nvptx64-nvidia-cuda --cuda-feature=+ptx63
  mv "$partial" "$deps/openmp"
}
