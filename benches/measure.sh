# shellcheck shell=bash
# Sourced by each benchmark, whose argument is the program: a scratch workspace, a clock and a memory gauge.
aplikant=$(realpath "$1")
data=$(realpath "${APLIKANT_TESTDATA:?must name the folder of real documents}")
workspace=$(mktemp -d)
trap 'rm -rf "$workspace"' EXIT

# Prints the milliseconds that a command takes.
milliseconds() {
  local start
  start=$(date +%s%N)
  "$@" >/dev/null 2>"$workspace/log" || { cat "$workspace/log" >&2; exit 1; }
  echo $((($(date +%s%N) - start) / 1000000))
}

# Prints the most MiB that a build and its child processes hold at once, sampled every 50 ms.
peak_memory() {
  "$aplikant" -C "$workspace" build 2>/dev/null &
  local build=$!
  while ps -o rss= --pid "$build" --ppid "$build" | awk '{ sum += $1 } END { print int(sum / 1024) }'; do
    sleep 0.05
  done | sort -n | tail -n 1
  wait "$build"
}
