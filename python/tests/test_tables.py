"""`table` and `tables`, the notebook, and the examples of the documentation."""

import json
import re
import shutil
from pathlib import Path
from typing import Any

import matplotlib
import pandas
import polars
import pytest
from support import BASIS, CHECKOUT, DAY, QUESTION, reply

import aplikant


def test_every_table_reaches_pandas_and_polars(workspace: Path, release: Path) -> None:
    for folder in (workspace, release):
        assert {"questions", "provisions", "scores"} <= set(aplikant.tables(folder))
        for name in aplikant.tables(folder):
            table = aplikant.table(folder, name)
            assert table.to_pandas().shape == polars.DataFrame(table).shape == table.shape
    assert aplikant.table(release, "questions", ["id", "answer"]).to_pylist()[3] == {"id": QUESTION, "answer": "B"}


def test_grades_and_items_make_data_frames(exams: aplikant.Task) -> None:
    grades = exams.grade([QUESTION] * 2, [reply(), reply("A")])
    assert pandas.DataFrame(grades)["answer_correct"].mean() == polars.DataFrame(grades)["answer_correct"].mean() == 0.5
    assert list(pandas.DataFrame(exams.items())["id"]) == list(polars.DataFrame(exams.items())["id"]) == exams.ids()


def test_a_wrong_name_or_a_damaged_file_is_refused(release: Path, tmp_path: Path) -> None:
    with pytest.raises(aplikant.UnknownNameError, match="choose from: .*questions"):
        aplikant.table(release, "question")
    with pytest.raises(aplikant.UnknownNameError, match="has no column `answr`"):
        aplikant.table(release, "questions", ["answr"])
    copy = shutil.copytree(release, tmp_path / "copy")
    shutil.copy(copy / "data/exams.parquet", copy / "data/questions.parquet")
    with pytest.raises(aplikant.DataError, match="questions.parquet is missing or damaged"):
        aplikant.table(copy, "questions")


def test_nothing_is_written(workspace: Path, release: Path, tmp_path: Path) -> None:
    for folder in (workspace, release):
        copy = shutil.copytree(folder, tmp_path / folder.name, ignore=shutil.ignore_patterns(".lock"))
        before = {path: path.stat().st_mtime_ns for path in copy.rglob("*")}
        aplikant.Law(copy).verify(BASIS, DAY)
        aplikant.Task(copy, "exams").grade(QUESTION, reply())
        aplikant.table(copy, "scores")
        assert {path: path.stat().st_mtime_ns for path in copy.rglob("*")} == before


def test_the_notebook_goes_from_a_release_to_a_plot(release: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    matplotlib.use("Agg")
    monkeypatch.chdir(release.parent)
    notebook = json.loads((CHECKOUT / "examples/release_to_plot.ipynb").read_text(encoding="utf-8"))
    names: dict[str, Any] = {}
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    widths = [bar.get_width() for bar in names["axes"].patches]
    assert len(widths) == 3 and 0 < max(widths) <= 100


def test_the_documented_examples_run(release: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(release.parent)
    page = (CHECKOUT / "docs/python.md").read_text(encoding="utf-8")
    # The recipes need no package, and tests/open_release.py runs them.
    before_recipes, _ = page.split("\n## Recipes\n")
    examples = re.findall(r"```python\n(.*?)```", before_recipes, re.DOTALL)
    names: dict[str, Any] = {}
    for example in examples:
        exec(example, names)
    assert names["reward"](completions=[reply(), ""], id=[QUESTION] * 2) == [1.0, 0.0]
