# shellcheck shell=sh
# What the scripts of scene.h can call.

quick() {
    "$HARNESS" --preset quick --device "$DEVICE" --no-plots "$@"
}

faults() {
    quick faults --load "$BUILD/harness-faults.so" "$@"
}

# The sparse product on the host alone, which starts at once.
products() {
    quick spgemm --variant cxsparse "$@"
}

# usage: matrix PATH [VALUE]
matrix() {
    mkdir -p "$(dirname "$1")"
    printf '%%%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 %s\n' "${2:-2}" >"$1"
}

await() {
    for _ in $(seq 6000); do
        "$@" && return
        sleep 0.05
    done
    exit 98
}

has_ended() {
    ! grep -qs '^State:.[^Z]' "/proc/$1/status"
}

# Starts `faults` into the folder run, and returns once `sound` has its row and `gated` is waiting
# for the file gate to go. Sets $supervisor and $worker.
start_gated() {
    touch gate
    FAULTS_GATE=gate env --default-signal "$HARNESS" --preset quick --device "$DEVICE" --no-plots \
        faults --load "$BUILD/harness-faults.so" --variant sound --variant gated --variant last \
        --out run "$@" &
    supervisor=$!
    await grep -qs ,sound, run/faults.csv
    worker=$(cat "/proc/$supervisor/task/$supervisor/children")
    worker=${worker%% *}
    test -n "$worker" || exit 97
}

# The same command, without the wait.
ungated() {
    faults --variant sound --variant gated --variant last "$@"
}
