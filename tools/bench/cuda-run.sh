#!/usr/bin/env bash
# run [ROUNDS]: times each workload under the heaps beside this script. Each runs in a process of its
# own, so one that does not end loses only its own rows. Then it times three kernels under --checked.
set -euo pipefail
cd "$(dirname "$0")"
export GPUTOKEN_QUIET=1 GPUTOKEN_REPORT=/dev/null

nvidia-smi --query-gpu=name,driver_version --format=csv,noheader
printf '\n| heap | workload | microseconds |\n|---|---|--:|\n'
for heap in gputoken gputoken-profile bare-atomic cuda-malloc; do
  for workload in $("./$heap"); do
    timeout 8 "./$heap" "${1:-5}" "$workload" || printf '%s\tstopped, or failed\n' "$workload"
  done | sed "s/\t/ | /; s/^/| $heap | /; s/\$/ |/"
done

printf '\n| checks | kernel | microseconds |\n|---|---|--:|\n'
time_kernels() { "${@:2}" 256 5 | sed -n "/\t/ { s/\t/ | /; s/^/| $1 | /; s/\$/ |/; p }"; }
time_kernels none ./kernels
time_kernels gputoken ./kernels-checked
if command -v compute-sanitizer >/dev/null; then
  time_kernels compute-sanitizer compute-sanitizer ./kernels
fi
