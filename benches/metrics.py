"""The four text metrics as a whole process, beside rouge-score's ROUGE-1, 2, 3 and L in a loop."""

import json
import timeit

from common import DATA, against, scratch
from rouge_score.rouge_scorer import RougeScorer

REPEATS = 100

with (DATA / "truth/metric-vectors.jsonl").open(encoding="utf-8") as lines:
    pairs = [pair for pair in map(json.loads, lines) if pair["kind"].startswith("real")]
scorer = RougeScorer(["rouge1", "rouge2", "rouge3", "rougeL"])
peer = min(timeit.repeat(lambda: [scorer.score(it["reference"], it["prediction"]) for it in pairs], number=1, repeat=3))

with scratch() as workspace:
    given = workspace.root / "pairs.jsonl"
    fields = ({name: pair[name] for name in ("prediction", "reference", "corpus")} for pair in pairs)
    given.write_text("".join(json.dumps(it, ensure_ascii=False) + "\n" for it in fields) * REPEATS, encoding="utf-8")
    ours = min(workspace.run("metrics", "--corpora", DATA / "truth/reference-corpora", stdin=given).seconds for _ in range(3))

print(f"pairs a second: {len(pairs) * REPEATS / ours:.0f}, and {len(pairs) / peer:.0f} for rouge-score")
against("times as fast as rouge-score", peer * REPEATS / ours, 60, at_least=True)
