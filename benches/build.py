"""A build of the real exams and statutes beside pdftotext: cold, unchanged, and with one new exam."""

import shutil

from common import DATA, against, measure, scratch

exams, acts = (sorted((DATA / "sources" / kind).iterdir()) for kind in ("exams", "acts"))
newest = [path for path in exams if path.name.startswith(exams[-1].name[:4])]
peer = sum(measure(["pdftotext", path, "-"]).seconds for path in exams + acts if path.suffix == ".pdf")

with scratch() as workspace, scratch() as earlier:
    workspace.run("add", *exams, *acts)
    cold, unchanged = workspace.run("build"), workspace.run("build")
    show = workspace.run("show", "art. 189 k.p.c.", "--on", "2024-01-01")

    # The same parsed documents, less those of the newest exam.
    earlier.run("add", *(path for path in exams + acts if path not in newest))
    shutil.copytree(workspace.root / "processed/.cache", earlier.root / "processed/.cache")
    stored = {path.name for path in (earlier.root / "raw/objects").glob("*/*")}
    for cached in (earlier.root / "processed/.cache").glob("*/*/*"):
        if cached.name not in stored:
            cached.unlink()
    earlier.run("build")
    earlier.run("add", *newest)
    one_more = earlier.run("build")

print(f"pdftotext {peer:.1f} s; cold build {cold.seconds:.1f} s, {cold.mebibytes} MiB; unchanged {unchanged.seconds:.2f} s;")
print(f"one new exam {one_more.seconds:.2f} s; show {show.seconds:.2f} s")
against("cold build over pdftotext", cold.seconds / peer, 0.45)
against("unchanged build over cold", unchanged.seconds / cold.seconds, 0.05)
against("one new exam over cold", one_more.seconds / cold.seconds, 0.1)
