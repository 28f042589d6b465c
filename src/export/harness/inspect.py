"""Tasks for Inspect. Written by `aplikant export`."""

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import CORRECT, INCORRECT, Score, Scorer, Target, accuracy, scorer, stderr
from inspect_ai.solver import TaskState, generate
from items import is_right, read


@scorer(metrics=[accuracy(), stderr()])
def right() -> Scorer:
    async def score(state: TaskState, _: Target) -> Score:
        return Score(value=CORRECT if is_right(state.metadata, state.output.completion) else INCORRECT)

    return score


def make(name: str, split: str, version: str) -> Task:
    samples = [Sample(id=it["id"], input=it.pop("prompt"), target=it["targets"], metadata=it) for it in read(name, split)]
    return Task(dataset=samples, solver=generate(), scorer=right(), version=version)
