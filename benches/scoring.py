"""Scoring 20 and 200 made-up models on every exam question and masked ruling, and the report of the 20."""

import json
import random

import pyarrow.parquet
from common import DATA, Measured, Workspace, against, scratch


def reply(item: dict[str, str], other: dict[str, str], draw: random.Random) -> str:
    """Right, loosely quoted, of another provision, or scrambled, a quarter each."""
    kind = draw.randrange(4)
    source = other if kind == 2 else item
    words = (source["provision_text"] or "Brak przepisu w tej sprawie.").split()[:120]
    quoted = [word for word in words if kind == 0 or draw.random() > 0.1]
    if kind == 3:
        draw.shuffle(quoted)
    basis = source.get("legal_basis") or f"art. {source['article']} {source['act']}"
    fields = {"answer": draw.choice("ABC"), "legal_basis": basis, "legal_basis_content": " ".join(quoted)}
    return json.dumps(fields, ensure_ascii=False)


def score_with(workspace: Workspace, models: range) -> Measured:
    tables = (workspace.root / "processed" / f"{name}.parquet" for name in ("questions", "masked_rulings"))
    items = [row for table in tables for row in pyarrow.parquet.read_table(table).to_pylist()]
    path = workspace.root / "replies.jsonl"
    with path.open("w", encoding="utf-8") as file:
        for model in models:
            draw = random.Random(model)
            for item in items:
                line = {"item_id": item["id"], "model": f"m{model}", "reply": reply(item, draw.choice(items), draw)}
                print(json.dumps(line, ensure_ascii=False), file=file)
    workspace.run("import", path)
    scored = workspace.run("score")
    print(f"{models.stop} models on {len(items)} items: {scored.seconds:.1f} s, {scored.mebibytes} MiB")
    return scored


with scratch() as workspace:
    workspace.run("add", DATA / "sources")
    workspace.run("build")
    few = score_with(workspace, range(20))
    report = workspace.run("report")
    first_page = sum((workspace.root / "processed/report" / name).stat().st_size for name in ("index.html", "style.css"))
    print(f"the report of 20 models: {report.seconds:.1f} s, first page {first_page >> 10} KiB")
    many = score_with(workspace, range(20, 200))
against("time, 200 models over 20", many.seconds / few.seconds, 11)
against("MiB for 200 models", many.mebibytes, 1024)
