# shellcheck shell=bash
# tools/dev regress: the suites against a back-end maintainer's own LLVM or DXC.
: "${root:?}" "${build:?}" "${deps:?}"

regress_usage() {
  cat <<'END'
usage: tools/dev regress [--llvm=FOLDER|23] [--dxc=PATH] [--junit=FILE] [SUITE-OR-TEST...]

  --llvm=FOLDER  the build or install folder of an LLVM 22 or 23. With Clang, lld and libLLVM.so
                 there, gputoken is built on it; otherwise its llc compiles the back-end tests' IR
  --llvm=23      Debian unstable's LLVM 23, which is unpacked into build/deps
  --dxc=PATH     a DXC; the dxv and dxa beside it are used too
  --junit=FILE   where the results go (default: build/regress.xml)

The suites are amdgpu-tests, nvptx-tests and hlsl-tests. Other options go to lit.

example: tools/dev regress --llvm=$HOME/llvm-project/build amdgpu-tests
END
}

# run_lit BUILD LIT-ARGS...
run_lit() {
  "$(sed -n 's/^GPUTOKEN_LIT:[A-Z]*=//p' "$1/CMakeCache.txt")" --verbose --param "build=$1" "${@:2}"
}

can_host_plugin() {
  [[ -x $1/bin/clang && -x $1/bin/ld.lld && -x $1/bin/llvm-config ]] &&
    compgen -G "$("$1/bin/llvm-config" --libdir)/libLLVM*.so.*" >/dev/null &&
    [[ $(ldd "$1/bin/clang") == *libLLVM.so* ]]
}

# build_on LLVM FOLDER SUITE...: the DirectX back end and OpenMP's runtimes belong to one LLVM, so
# each has its own. The suites spend little time in gputoken's C++, which is slow to optimize.
build_on() {
  if [[ ${*:3} == *hlsl* ]]; then
    local source
    source=$(provide_llvm_source "$1/bin/llvm-config")
    LLVM_SOURCE=$source deps=$2/own provide_directx "$1/bin/llvm-config"
  fi
  build_variant "$2" -DLLVM_CONFIG="$1/bin/llvm-config" -DGPUTOKEN_DIRECTX="$2/own/directx" \
    -DGPUTOKEN_OPENMP="$2/own/openmp" -DCMAKE_CXX_FLAGS_RELEASE=-DNDEBUG -DGPUTOKEN_ONLY_FOR_SUITES=ON
}

regress() {
  local word llvm='' own='' folder=$build junit=$build/regress.xml options=() tests=()
  for word; do
    case $word in
    -h | --help) regress_usage && return ;;
    --llvm=[0-9][0-9])
      llvm=$(provide_llvm "${word#*=}")
      own=$build/llvm-${word#*=}
      ;;
    --llvm=*) llvm=$(realpath -m "${word#*=}") ;;
    --dxc=*) options+=(--param "dxc=$(command -v "${word#*=}")") || die "${word#*=} is not a program" ;;
    --junit=*) junit=${word#*=} ;;
    -*) options+=("$word") ;;
    *) if [[ -e $word ]]; then tests+=("$word"); else tests+=("$root/$word"); fi ;;
    esac
  done
  ((${#tests[@]})) || tests=("$root/amdgpu-tests" "$root/nvptx-tests" "$root/hlsl-tests")
  llvm=${llvm%/bin}
  [[ ! $llvm || -x $llvm/bin/llc ]] || die "$llvm/bin has no llc; name an LLVM's build or install folder"
  [[ ! $llvm || $("$llvm/bin/llc" --version) == *"version 2"[23].* ]] || die "$llvm is not an LLVM 22 or 23"

  provide_for_tests
  if [[ $llvm ]] && can_host_plugin "$llvm"; then
    folder=${own:-$build/llvm-$(cksum <<<"$llvm" | cut -d' ' -f1)}
    provide_all
    build_on "$llvm" "$folder" "${tests[@]}" >&2
  else
    [[ ! $llvm ]] || say "$llvm has no Clang and lld on a libLLVM.so, so only its llc is tested"
    [[ ! $llvm ]] || options+=(--param "llc=$llvm/bin/llc" --filter=back-end)
    build_all >&2
  fi
  run_lit "$folder" --xunit-xml-output "$junit" "${options[@]}" "${tests[@]}"
}
