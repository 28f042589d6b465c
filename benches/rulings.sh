#!/usr/bin/env bash
# Times the way from stored rulings to masked items, for the real rulings and again with nine more copies
# of those in XML.
# The statutes are parsed beforehand, but loading them and writing their tables is within the time.
set -euo pipefail
source "$(dirname "$0")/measure.sh"

# Adds each ruling under another id, made of the digit given.
add_copies() {
  local file name
  mkdir "$workspace/copies"
  for file in "$data"/sources/rulings/xml/*.xml; do
    name=$(basename "$file")
    { cat "$file"; echo "<!-- $1 -->"; } >"$workspace/copies/${name%_*}_9$1${name: -5}"
  done
  "$aplikant" -C "$workspace" add "$workspace/copies" 2>/dev/null
  rm -r "$workspace/copies"
}

# Leaves only the statutes parsed.
reset() {
  rm -rf "$workspace/processed"
  cp -a "$workspace/statutes-only" "$workspace/processed"
}

measure() {
  local time rulings
  reset
  time=$(milliseconds "$aplikant" -C "$workspace" build)
  rulings=$(grep -oE '[0-9]+ rulings' "$workspace/log" | tail -n 1)
  reset
  echo "$rulings: $time ms, $((1000 * ${rulings% *} / time)) a second, peak memory $(peak_memory) MiB"
}

"$aplikant" -C "$workspace" add "$data/sources/acts" 2>/dev/null
"$aplikant" -C "$workspace" build 2>/dev/null
cp -a "$workspace/processed" "$workspace/statutes-only"
"$aplikant" -C "$workspace" add "$data/sources/rulings" 2>/dev/null
measure
for digit in 1 2 3 4 5 6 7 8 9; do add_copies "$digit"; done
measure
