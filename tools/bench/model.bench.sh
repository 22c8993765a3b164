# shellcheck shell=bash
# The timed model on the rows that it was fitted to, beside what was measured on an H100.
: "${here:?}" "${scratch:?}"

bench_model() {
  gputoken cc --simulate -- -O2 --offload-arch=gfx1100 "$here/costs.hip" -o "$scratch/costs"
  printf '| microseconds | modelled | measured |\n|---|--:|--:|\n'
  GPUTOKEN_MODEL=h100 "$scratch/costs" 2> >(grep -v 'us modelled' >&2) |
    awk -F'\t' -v OFS=' | ' 'NR == FNR { measured[$1] = $2; next }
      { print "| " $1, $2, measured[$1] " |" }' "$here/h100-costs.tsv" -
}
