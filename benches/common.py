"""What the benchmarks share: the program in a scratch workspace, a clock and a memory gauge."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

DATA = Path(os.environ["APLIKANT_TESTDATA"]).resolve()
PROGRAM = Path(os.environ.get("APLIKANT", "target/release/aplikant")).resolve()


@dataclass
class Measured:
    seconds: float
    # The peak of the largest process.
    mebibytes: int
    stdout: str
    stderr: str


def measure(command: list[object], stdin: Path = Path(os.devnull)) -> Measured:
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as log, stdin.open() as given:
        start = time.monotonic()
        # A child of this process would start with its memory, so `time` stands between them.
        done = subprocess.run(["/usr/bin/time", "-f", "%M", *map(str, command)], stdin=given, stdout=out, stderr=log)
        seconds = time.monotonic() - start
        out.seek(0)
        log.seek(0)
        stderr = log.read()
        if done.returncode:
            raise SystemExit(stderr)
        return Measured(seconds, int(stderr.split()[-1]) // 1024, out.read(), stderr)


@dataclass
class Workspace:
    root: Path

    def run(self, *args: object, stdin: Path = Path(os.devnull)) -> Measured:
        return measure([PROGRAM, "-C", self.root, *args], stdin)

    def import_replies(self, replies: Iterable[Mapping[str, object]]) -> None:
        path = self.root / "replies.jsonl"
        with path.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(reply, ensure_ascii=False) + "\n" for reply in replies)
        self.run("import", path)


@contextmanager
def scratch() -> Iterator[Workspace]:
    with tempfile.TemporaryDirectory() as folder:
        yield Workspace(Path(folder))


def against(name: str, value: float, target: float, at_least: bool = False) -> None:
    holds = value >= target if at_least else value <= target
    print(f"{'ok   ' if holds else 'SHORT'} {name}: {value:.3g} (target {'≥' if at_least else '≤'} {target})", flush=True)
