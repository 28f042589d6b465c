"""What people wait for, beside pdftotext on the exams and statutes: one line's look-ups, and the score of 100 models."""

import json

from common import DATA, against, measure, scratch

MODELS = 100
LOOK_UPS = {"verify": ["verify"], "cite": ["cite"], "search": ["search", "przedawnienie roszczeń"]}

folders = [DATA / "sources" / kind for kind in ("exams", "acts")]
peer = sum(measure(["pdftotext", path, "-"]).seconds for folder in folders for path in folder.glob("*.pdf"))
print(f"pdftotext {peer:.1f} s")

with scratch() as workspace:
    workspace.run("add", *folders)
    workspace.run("build")
    line = workspace.root / "line.txt"
    line.write_text("Zob. art. 415 k.c.", encoding="utf-8")
    print(f"the first search, which makes the index: {workspace.run(*LOOK_UPS['search']).seconds:.2f} s")
    for name, arguments in LOOK_UPS.items():
        seconds = min(workspace.run(*arguments, stdin=line).seconds for _ in range(3))
        print(f"{name} of one line: {seconds:.2f} s")
        against(f"{name} of one line over pdftotext", seconds / peer, 0.01)

    with (DATA / "truth/replies/bielik-december.jsonl").open(encoding="utf-8") as lines:
        real = [json.loads(line) for line in lines]
    # The spaces keep any two models' replies from being the same text.
    copies = (row | {"model": f"m{model}", "reply": row["reply"] + " " * model} for model in range(MODELS) for row in real)
    workspace.import_replies(copies)
    scored = workspace.run("score")

print(f"score of {MODELS} models on {len(real)} questions: {scored.seconds:.1f} s, {scored.mebibytes} MiB")
against(f"score of {MODELS} models over pdftotext", scored.seconds / peer, 0.25)
