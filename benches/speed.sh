#!/usr/bin/env bash
# Times a build of the real exams and statutes beside pdftotext, and measures its memory.
set -euo pipefail
source "$(dirname "$0")/measure.sh"
sources=("$data"/sources/{exams,acts})

extract_text() {
  find "${sources[@]}" -name '*.pdf' -exec pdftotext {} - \;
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
rm -rf "$workspace/processed"
echo "peak memory of a cold build  $(peak_memory) MiB"
