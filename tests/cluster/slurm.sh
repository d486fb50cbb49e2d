#!/usr/bin/env bash
# usage: tests/cluster/slurm.sh PROGRAM, from a build with the tests
# Runs examples/slurm on a one-node Slurm, cancels one task, resumes it, and compares the merged
# rows with one run's. The cluster has its own configuration, key and state in a temporary folder,
# and its own namespaces: it sees no network but loopback, and its daemons end with this script.
# Exits 77 where it cannot run.
set -euo pipefail
PATH=$PATH:/usr/sbin
HARNESS=$(realpath "$1")
export HARNESS
submit=$(realpath "$(dirname "$0")/../../examples/slurm/submit.sh")

if [[ ${2:-} != inside ]]; then
    for program in slurmctld slurmd sbatch munged ip; do
        if ! command -v "$program" >/dev/null; then
            echo "needs the packages slurmctld, slurmd, slurm-client, munge and iproute2"
            exit 77
        fi
    done
    isolated=(unshare --net --uts --pid --mount-proc --kill-child)
    if ((EUID != 0)) || ! "${isolated[@]}" true 2>/dev/null; then
        echo "needs root, with the right to make namespaces"
        exit 77
    fi
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    "${isolated[@]}" "$0" "$HARNESS" inside "$work"
    exit
fi
work=$3
cd "$work"

fail() {
    tail -n 20 ./*.log "my run"/logs/*.log || true
    echo "slurm.sh: $1"
    exit 1
}

await() {
    local deadline=$((SECONDS + 300))
    until "$@" 2>/dev/null; do
        ((SECONDS < deadline)) || fail "waited in vain for: $*"
        sleep 0.1
    done
}

node_is_idle() {
    [[ $(sinfo --noheader --format=%t) == idle ]]
}

queue_is_empty() {
    local jobs
    jobs=$(squeue --noheader) && [[ -z $jobs ]]
}

# The node claims what two tasks of the unchanged example ask for. Its GPUs are stand-ins.
start_cluster() {
    hostname localhost
    ip link set lo up
    ip address add 127.0.0.2/8 dev lo # the resolver counts IPv4 as absent with 127.0.0.1 alone
    unset "${!SLURM_@}" "${!SBATCH_@}"
    export SLURM_CONF=$work/slurm.conf
    printf 'Name=gpu File=/dev/%s\n' null zero >gres.conf
    cat >slurm.conf <<EOF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=16 RealMemory=131072 Gres=gpu:2
PartitionName=all Nodes=ALL Default=YES
EOF
    mkdir state spool
    (umask 077 && head -c 128 /dev/urandom >munge.key)
    munged --foreground --force --key-file="$work/munge.key" --socket="$work/munge.socket" \
        --pid-file="$work/munged.pid" --seed-file="$work/munge.seed" &>munged.log &
    await test -S munge.socket
    slurmctld -D &>slurmctld.log &
    slurmd -D &>slurmd.log &
    await node_is_idle
}

# What does not depend on the clock.
rows_of() {
    cut -d, -f1-8 "$1/spgemm.csv" "$1/faults.csv"
}

start_cluster
mkdir matrices
for i in $(seq 10 20); do
    printf '%%%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 %d\n2 1 1\n' "$i" \
        >"matrices/m$i.mtx"
done
echo 'no matrix' >matrices/bad.mtx
# Each shard gets four matrices and then one row of `gated`, which waits while the gate is there.
run=(spgemm --input matrices --variant cxsparse --device opencl --preset quick
    faults --load "$(dirname "$HARNESS")/harness-faults.so" --variant gated --set 'n=8,9,10')
export FAULTS_GATE=$work/gate
touch gate
command=("$submit" 3 "my run" --cpus-per-task=1 -- "${run[@]}")

array=$("${command[@]}" | sed -n 's/^array job \([0-9]*\):.*/\1/p')
await grep -q ,ok, "my run/shard-2/spgemm.csv"
scancel "${array}_2"
await grep -qx complete,0 "my run/shard-2/run.csv"
rm gate
await queue_is_empty
grep -q 'shard 2/3 .* is unfinished' "my run/logs/merge.log" || fail "merge did not name shard 2"
[[ ! -e "my run/merged" ]] || fail "an unfinished run was merged"
cp "my run/shard-2/spgemm.csv" cancelled.csv

"${command[@]}" >second.log
grep -q ': 1 of 3 shards' second.log || fail "finished shards were submitted again"
status=0
"$HARNESS" "${run[@]}" --no-plots --out whole &>whole.log || status=$?
((status == 2)) || fail "the whole run, with its one bad file, exited $status"
await queue_is_empty
grep -qsx complete,1 "my run/merged/run.csv" || fail "the shards were not merged"
diff <(rows_of whole) <(rows_of "my run/merged") || fail "the merged rows are not one run's"
if grep -Fxvf "my run/merged/spgemm.csv" cancelled.csv; then
    fail "a row that was finished before the cancellation was lost or run again"
fi
echo "slurm.sh: task 2 of 3 was cancelled after $(($(wc -l <cancelled.csv) - 1)) rows and resumed;" \
    "the merged rows are one run's"
