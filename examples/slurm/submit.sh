#!/usr/bin/env bash
# usage: submit.sh SHARDS DIR [SBATCH_OPTION...] -- HARNESS_ARGUMENT...
# Runs the harness as a job array into DIR/shard-I, and then merges the shards into DIR/merged.
# The same command again submits only the shards that are unfinished, and they resume.
# $HARNESS is the program; by default that of the checkout that this is run in, else PATH's.
set -euo pipefail
here=$(dirname "$(realpath "$0")")

usage() {
    sed -n 's/^# usage/usage/p' "$0" >&2
    exit 2
}

[[ $# -ge 4 && $1 =~ ^[1-9][0-9]*$ ]] || usage
shards=$1 out=$2
shift 2
options=()
while [[ $# -gt 0 && $1 != -- ]]; do
    options+=("$1")
    shift
done
(($# >= 2)) || usage
shift

if [[ -e $out/merged/run.csv ]]; then
    echo "submit.sh: $out/merged is finished, and results are never overwritten" >&2
    exit 2
fi
# The tasks run the program and not a checkout's launcher, since a node may have no compiler.
if [[ -z ${HARNESS:-} && -f harness ]]; then
    ./harness --version >/dev/null
    HARNESS=${HARNESS_BUILD:-build}/harness
fi
HARNESS=${HARNESS:-harness}
"$HARNESS" "$@" --version >/dev/null # finds a mistyped option before the queue does
mkdir -p "$out/logs"
logs=${out//%/%%}/logs

unfinished=()
for ((i = 1; i <= shards; i++)); do
    grep -qsx complete,1 "$out/shard-$i/run.csv" || unfinished+=("$i")
done

after=()
if ((${#unfinished[@]})); then
    array=$(IFS=, && sbatch --parsable --array="${unfinished[*]}" --output="$logs/shard-%a.log" \
        "${options[@]}" "$here/shard.sbatch" "$HARNESS" "$shards" "$out" "$@")
    echo "array job ${array%%;*}: ${#unfinished[@]} of $shards shards"
    # Not afterok: a shard with one bad input exits 2, and merge says what is missing.
    after=(--dependency="afterany:${array%%;*}")
fi
merge=$(sbatch --parsable --output="$logs/merge.log" "${options[@]}" "${after[@]}" \
    "$here/merge.sbatch" "$HARNESS" "$out")
echo "merge job ${merge%%;*}: its summary goes to $out/logs/merge.log"
