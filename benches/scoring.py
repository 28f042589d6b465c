"""Scoring and reporting made-up replies to the exam questions and masked rulings: many models, runs and small runs."""

import json
import random
import shutil
from collections.abc import Iterator

import pyarrow.parquet
from common import DATA, Measured, Workspace, against, scratch

Item = dict[str, str]


def reply(item: Item, other: Item, draw: random.Random) -> str:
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


def replies(items: list[Item], model: str, run: str = "default", count: int | None = None) -> Iterator[dict[str, str]]:
    """One run's replies to every item, or to `count` of them."""
    draw = random.Random(f"{model} {run}")
    for item in items if count is None else draw.sample(items, count):
        yield {"item_id": item["id"], "model": model, "run": run, "reply": reply(item, draw.choice(items), draw)}


def score_models(workspace: Workspace, items: list[Item], models: range) -> Measured:
    workspace.import_replies(line for model in models for line in replies(items, f"m{model}"))
    scored = workspace.run("score")
    print(f"{models.stop} models on {len(items)} items: {scored.seconds:.1f} s, {scored.mebibytes} MiB")
    return scored


with scratch() as workspace, scratch() as of_one_model, scratch() as of_small_runs:
    workspace.run("add", DATA / "sources")
    workspace.run("build")
    for copy in (of_one_model, of_small_runs):
        shutil.copytree(workspace.root, copy.root, dirs_exist_ok=True)
    tables = (workspace.root / "processed" / f"{name}.parquet" for name in ("questions", "masked_rulings"))
    items = [row for table in tables for row in pyarrow.parquet.read_table(table).to_pylist()]

    few = score_models(workspace, items, range(20))
    report = workspace.run("report")
    first_page = sum((workspace.root / "processed/report" / name).stat().st_size for name in ("index.html", "style.css"))
    print(f"the report of 20 models: {report.seconds:.1f} s, first page {first_page >> 10} KiB")
    many = score_models(workspace, items, range(20, 200))

    # One file may hold only 100,000 replies of a model.
    for half in (range(40), range(40, 80)):
        of_one_model.import_replies(line for run in half for line in replies(items, "m", f"r{run}"))
    runs = of_one_model.run("score")
    print(f"80 runs of one model on {len(items)} items: {runs.seconds:.1f} s, {runs.mebibytes} MiB")

    of_small_runs.import_replies(line for model in range(2000) for line in replies(items, f"m{model}", count=10))
    of_small_runs.run("score")
    small_runs = of_small_runs.run("report")
    print(f"the report of 2,000 runs of 10 items: {small_runs.seconds:.1f} s, {small_runs.mebibytes} MiB")

against("time, 200 models over 20", many.seconds / few.seconds, 11)
against("MiB for 200 models", many.mebibytes, 1024)
against("MiB to score 80 runs of one model", runs.mebibytes, 400)
against("MiB to report 2,000 small runs", small_runs.mebibytes, 400)
