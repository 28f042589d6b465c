"""Opens the releases in the working folder with each reader, and runs the recipes in the page that is named."""

import contextlib
import hashlib
import io
import re
import sys
from pathlib import Path

import datasets
import duckdb
import mlcroissant
import pandas

release = Path("release").resolve()
for line in (release / "SHA256SUMS").read_text().splitlines():
    checksum, name = line.split("  ")
    assert hashlib.sha256((release / name).read_bytes()).hexdigest() == checksum, name

croissant = mlcroissant.Dataset(release / "croissant.json")
tables = sorted(release.glob("data/*.parquet"))
for path in tables:
    frame = pandas.read_parquet(path)
    counts = {
        "duckdb": len(duckdb.sql(f"SELECT * FROM '{path}'").fetchall()),
        "croissant": len(list(croissant.records(path.stem))),
        "jsonl": len(pandas.read_json(f"jsonl/data/{path.stem}.jsonl", lines=True)),
        "csv": len(pandas.read_csv(f"csv/data/{path.stem}.csv")),
        "datasets": sum(map(len, datasets.load_dataset(str(release), path.stem).values())) if len(frame) else 0,
    }
    assert set(counts.values()) == {len(frame)}, (path.stem, len(frame), counts)

question = pandas.read_parquet(release / "data/questions.parquet").iloc[1]
record = list(croissant.records("questions"))[1]
assert record["questions/choice_a"].decode() == question.choice_a == pandas.read_csv("csv/data/questions.csv").choice_a[1]
assert [cited["questions/citations/unit"].decode() for cited in record["questions/citations"]] == ["art. 2", "art. 1^1 § 2"]
assert set(datasets.load_dataset(str(release))) <= {"dev", "test"}

_, section = Path(sys.argv[1]).read_text(encoding="utf-8").split("\n## Recipes\n")
recipes = re.findall(r"```(python|sql)\n(.*?)```", section, re.DOTALL)
for language, code in recipes:
    if language == "sql":
        assert duckdb.sql(code).fetchall(), code
    else:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(code, {})
        assert printed.getvalue().strip() and "Empty" not in printed.getvalue(), code
print(f"{len(tables)} tables and {len(recipes)} recipes")
