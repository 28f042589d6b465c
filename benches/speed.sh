#!/usr/bin/env bash
# Times a build of the real exams and statutes beside pdftotext, and measures its memory.
set -euo pipefail
aplikant=$(realpath "$1")
sources=("${APLIKANT_TESTDATA:?must name the folder of real documents}"/sources/{exams,acts})
workspace=$(mktemp -d)
trap 'rm -rf "$workspace"' EXIT

# Prints the milliseconds that a command takes.
milliseconds() {
  local start
  start=$(date +%s%N)
  "$@" >/dev/null 2>"$workspace/log" || { cat "$workspace/log" >&2; exit 1; }
  echo $((($(date +%s%N) - start) / 1000000))
}

extract_text() {
  find "${sources[@]}" -name '*.pdf' -exec pdftotext {} - \;
}

# Prints the most MiB that a cold build and its child processes hold at once, sampled every 50 ms.
peak_memory() {
  rm -rf "$workspace/processed"
  "$aplikant" -C "$workspace" build 2>/dev/null &
  local build=$!
  while ps -o rss= --pid "$build" --ppid "$build" | awk '{ sum += $1 } END { print int(sum / 1024) }'; do
    sleep 0.05
  done | sort -n | tail -n 1
  wait "$build"
}

command -v pdftotext >/dev/null || { echo "pdftotext is missing: install poppler-utils" >&2; exit 1; }
"$aplikant" -C "$workspace" add "${sources[@]}"
peer=$(milliseconds extract_text)
cold=$(milliseconds "$aplikant" -C "$workspace" build)
unchanged=$(milliseconds "$aplikant" -C "$workspace" build)
show=$(milliseconds "$aplikant" -C "$workspace" show "art. 189 k.p.c." --on 2024-01-01)
suggest=$(milliseconds bash -c '! "$@"' - "$aplikant" -C "$workspace" show "art. 7301 k.p.c.")

echo "pdftotext, file after file   $peer ms"
echo "cold build                   $cold ms ($((100 * cold / peer))% of pdftotext)"
echo "unchanged build              $unchanged ms"
echo "show                         $show ms"
echo "show, with suggestions       $suggest ms"
echo "peak memory of a cold build  $(peak_memory) MiB"
