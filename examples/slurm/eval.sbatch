#!/usr/bin/env bash
# One shard of a run. The arguments are those of `aplikant eval`; the array's size is the number of shards.
#SBATCH --job-name=aplikant-eval
#SBATCH --array=0-3
#SBATCH --output=aplikant-eval-%A_%a.log
#SBATCH --time=08:00:00
# Ten minutes before the limit, stop asking and store the replies in flight.
#SBATCH --signal=B:TERM@600
#SBATCH --requeue
#SBATCH --open-mode=append

exec "${APLIKANT:-aplikant}" eval --shard slurm --json "$@"
