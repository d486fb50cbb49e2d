#!/usr/bin/env bash
#SBATCH --job-name=harness-merge
#SBATCH --mem=8G
#SBATCH --time=00:30:00
# usage: sbatch --dependency=afterany:ARRAY_JOB merge.sbatch PROGRAM DIR
# Joins the shards and draws the figures, or names the shards that are missing or unfinished.
set -euo pipefail
program=$1 out=$2
exec "$program" merge "$out"/shard-* --out "$out/merged"
