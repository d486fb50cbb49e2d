#!/usr/bin/env bash
#SBATCH --job-name=harness
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=8
#SBATCH --mem=64G
#SBATCH --time=04:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
# usage: sbatch --array=1-SHARDS shard.sbatch PROGRAM SHARDS DIR HARNESS_ARGUMENT...
# One task of the array. A task that is cancelled, preempted or out of time keeps its finished rows.
set -euo pipefail
program=$1 shards=$2 out=$3
shift 3
export OMP_NUM_THREADS=${SLURM_CPUS_PER_TASK:-1}
exec "$program" "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --resume --no-plots \
    --out "$out/shard-$SLURM_ARRAY_TASK_ID"
