#!/usr/bin/env bash
# Run in a workspace that all nodes share. Submits a sharded run, and a job that scores it once every shard has finished.
# Usage: [SHARDS=4] [APLIKANT=path/to/aplikant] submit.sh --model PROVIDER/NAME [other arguments of `aplikant eval`]
set -euo pipefail
scripts=$(dirname "$0")

# Finds a mistake in the arguments, and builds the tables, before anything waits in the queue.
"${APLIKANT:-aplikant}" eval --dry-run "$@" | tail -n 2 >&2

shards=$(sbatch --parsable --array="0-$((${SHARDS:-4} - 1))" "$scripts/eval.sbatch" "$@")
# A shard with requests left exits 1, which cancels the scoring. Submitting again asks only for those.
score=$(sbatch --parsable --dependency="afterok:${shards%%;*}" --kill-on-invalid-dep=yes "$scripts/score.sbatch")
echo "shards: job ${shards%%;*}; scoring: job ${score%%;*}"
