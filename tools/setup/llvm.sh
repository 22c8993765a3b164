# shellcheck shell=bash
# An LLVM that Debian 12 lacks. It is unpacked from unstable and made to run on the system's own
# libraries, so that programs link with it and load it as they do an installed one.
: "${deps:?}" "${root:?}"

# build_newer_libc FILE: a library that offers every version of the C library up to 2.38. It leaves
# all but the newest to the system's.
build_newer_libc() {
  local system
  system=("$(cc -print-file-name=libc.so.6)" "$(cc -print-file-name=libm.so.6)")
  {
    objdump -p "${system[@]}" | grep -o 'GLIBC_2\.[0-9.]*' | sort -u | sed '/2\.38$/d; s/$/ {};/'
    echo 'GLIBC_2.38 { __isoc23_*; fmod; fmodf; };'
  } >"$1.versions"
  cc -std=c17 -O1 -Wall -Werror -fno-builtin -shared -fPIC "$root/tools/setup/newer_libc.c" -lm \
    -Wl,--version-script="$1.versions" -o "$1"
  rm "$1.versions"
}

# add_jit_listener LIBRARY-FOLDER MAJOR: no_jit_listener.c says why.
add_jit_listener() {
  cc -std=c17 -Wall -Werror -shared -fPIC "$root/tools/setup/no_jit_listener.c" -o "$1/libno-jit-listener.so"
  patchelf --add-needed libno-jit-listener.so "$1/libLLVM.so.$2".*
}

# provide_llvm MAJOR: prints the folder of that LLVM, which has Clang and lld.
provide_llvm() {
  local unpacked=$deps/llvm-$1 file
  local folder=$unpacked/usr/lib/llvm-$1
  if [[ ! -f $unpacked/done ]]; then
    say "unpacking LLVM $1 into $unpacked"
    need_packages gcc patchelf libcurl4 libedit2 libffi8 libpfm4 libxml2 libz3-4 libzstd1
    unpack_unstable "$unpacked" "libllvm$1" "llvm-$1"{,-dev,-linker-tools} "lld-$1" \
      "clang"{,-tools}"-$1" "libclang-cpp$1" "libclang"{,-common}"-$1-dev"
    find "$unpacked" -name '*.a' -delete
    build_newer_libc "$folder/lib/libnewer-c.so"
    for file in "$folder"/bin/* "$folder"/lib/lib{LLVM,clang-cpp}.so."$1".*; do
      [[ $(head -c 4 "$file") == $'\177ELF' ]] || continue
      patchelf --replace-needed libc.so.6 libnewer-c.so --replace-needed libm.so.6 libnewer-c.so \
        --replace-needed libxml2.so.16 libxml2.so.2 "$file"
      patchelf --set-rpath "\$ORIGIN/../lib" "$file"
    done
    LD_BIND_NOW=1 "$folder/bin/clang" --version >/dev/null ||
      die "unstable's LLVM $1 needs more of the C library than tools/setup/newer_libc.c has"
    touch "$unpacked/done"
  fi
  [[ -f $folder/lib/libno-jit-listener.so ]] || add_jit_listener "$folder/lib" "$1"
  printf '%s\n' "$folder"
}

# provide_llvm_source LLVM-CONFIG: prints the folder of the parts of its source that are used here.
provide_llvm_source() {
  local major folder version versions
  [[ ! ${LLVM_SOURCE:-} ]] || { printf '%s\n' "$LLVM_SOURCE" && return; }
  major=$("$1" --version | cut -d. -f1)
  folder=$deps/llvm-$major-source
  if [[ ! -d $folder/openmp ]]; then
    say "unpacking parts of LLVM's source into $folder"
    need_packages xz-utils
    rm -rf "$folder.partial"
    mkdir -p "$folder.partial/tree"
    versions=$(on_unstable apt-cache showsrc "llvm-toolchain-$major" | sed -n 's/^Version: //p' | sort -rV)
    # A mirror may list a release before it has the file. Any release of this version serves.
    for version in $versions none; do
      [[ $version != none ]] ||
        die "Debian unstable no longer has LLVM $major's source; set LLVM_SOURCE to a copy of your own"
      if (cd "$folder.partial" && unstable_apt source --download-only --tar-only "llvm-toolchain-$major=$version"); then
        break
      fi
    done
    # `tools/dev bench footprint` measures libc's GPU allocator from these parts of it.
    tar -xf "$folder.partial"/*.orig.tar.* -C "$folder.partial/tree" --strip-components=1 --wildcards \
      '*/llvm/lib/Target/DirectX' '*/clang/lib/Headers/hlsl*' '*/clang/include/clang/Basic/*.td' \
      '*/libc/src/__support' '*/libc/src/string/memory_utils' '*/libc/shared' '*/libc/hdr' '*/libc/include' \
      '*/openmp/device' '*/offload/include/Shared'
    rm -rf "$folder"
    mv "$folder.partial/tree" "$folder"
    rm -rf "$folder.partial"
  fi
  printf '%s\n' "$folder"
}
