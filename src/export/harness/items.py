"""Reads and marks the items. Written by `aplikant export`."""

import json
import re
import unicodedata
from pathlib import Path
from typing import Any

Item = dict[str, Any]
RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")


def read(task: str, split: str) -> list[Item]:
    with (Path(__file__).parent / f"{task}.jsonl").open(encoding="utf-8") as lines:
        return [item for item in map(json.loads, lines) if item["split"] == split]


def field(reply: str, name: str) -> str:
    """The last value of a JSON field, or without one the whole reply."""
    reply = reply.split("</think>")[-1]
    values = re.findall(rf'"{name}"\s*:\s*("(?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{{4}})*")', reply)
    return unicodedata.normalize("NFC", json.loads(values[-1], strict=False) if values else reply)


def is_right(item: Item, reply: str) -> bool:
    if item["act_pattern"] is None:
        answer = field(reply, "answer")
        letter = re.match(r"\W*([ABC])(?:\s*$|[.)*])", answer.upper())
        named = set(re.findall(r"(?<![\w.])([ABC])(?:\)|\W*$)", answer))
        return letter is not None and letter[1] in item["targets"] and named <= {letter[1]}
    basis = field(reply, "legal_basis").lower()
    basis = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda raised: "^" + raised[0].translate(RAISED), basis)
    basis = re.sub(r"(?<=\w)[(\[](\d+\w?)[)\]]", r"^\1", basis)
    articles = set(re.findall(r"\bart\w*\.?\s*(\d\w*(?:\^\w+)?)", basis))
    return articles == set(item["targets"]) and re.search(item["act_pattern"], " ".join(basis.split())) is not None


def lm_eval_splits(task: str) -> Any:
    from datasets import Dataset, DatasetDict

    return DatasetDict({split: Dataset.from_list(read(task, split)) for split in ("dev", "test")})


def exams(**_: Any) -> Any:
    return lm_eval_splits("exams")


def rulings(**_: Any) -> Any:
    return lm_eval_splits("rulings")


def answer_correct(item: Item, replies: list[str]) -> dict[str, float]:
    return {"answer_correct": float(is_right(item, replies[0]))}


def article_correct(item: Item, replies: list[str]) -> dict[str, float]:
    return {"article_correct": float(is_right(item, replies[0]))}
