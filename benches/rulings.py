"""From stored rulings to masked items, for 1,000 and 10,000 copies of the real ones under other ids.

The statutes are parsed beforehand, but loading them and writing their tables is within the time.
"""

import itertools
import shutil

from common import DATA, Measured, Workspace, against, scratch

ORIGINALS = sorted((DATA / "sources/rulings/xml").glob("[0-9]*.xml"))


def build_with(workspace: Workspace, numbers: range) -> Measured:
    folder = workspace.root / "copies"
    folder.mkdir()
    for number, path in zip(numbers, itertools.cycle(ORIGINALS)):
        court, division, kind, _, rest = path.name.split("_", 4)
        name = "_".join([court, division, kind, f"{number:06}", rest])
        (folder / name).write_bytes(path.read_bytes() + b"<!-- %d -->" % number)
    workspace.run("add", folder)
    shutil.rmtree(folder)
    built = workspace.run("build")
    assert f" {numbers.stop} rulings" in built.stderr, built.stderr
    stored = sum(path.stat().st_size for path in workspace.root.rglob("*") if path.is_file()) >> 20
    print(f"{numbers.stop} rulings: {built.seconds:.1f} s, {built.mebibytes} MiB, {stored} MiB on disk")
    return built


with scratch() as workspace:
    workspace.run("add", DATA / "sources/acts")
    workspace.run("build")
    few, many = build_with(workspace, range(1000)), build_with(workspace, range(1000, 10_000))
against("time, 10,000 rulings over 1,000", many.seconds / few.seconds, 11)
against("memory, 10,000 rulings over 1,000", many.mebibytes / few.mebibytes, 1.5)
