#!/usr/bin/env bash
# Scores what the shards stored. The log is the leaderboard.
#SBATCH --job-name=aplikant-score
#SBATCH --output=aplikant-score-%j.log
#SBATCH --time=00:30:00

exec "${APLIKANT:-aplikant}" score
