"""A build with the amending acts and the older prints beside one without, and `show` of a whole code."""

from common import DATA, against, scratch

CIVIL_CODE_ARTICLES = 1088

sources = [DATA / "sources" / kind for kind in ("exams", "acts", "rulings")]
history = [DATA / "history" / kind for kind in ("prints", "official", "text")]
whole_code = "; ".join(f"art. {number} k.c." for number in range(1, CIVIL_CODE_ARTICLES + 1))

with scratch() as without_history, scratch() as with_history:
    without_history.run("add", *sources)
    with_history.run("add", *sources, *history)
    short_build = without_history.run("build")
    long_build = with_history.run("build")
    show = with_history.run("show", whole_code, "--on", "2020-01-01", "--json")

print(f"cold build {short_build.seconds:.1f} s; with the history {long_build.seconds:.1f} s")
against("build with the history over one without", long_build.seconds / short_build.seconds, 3)
against("MiB of the build with the history", long_build.mebibytes, 1536)
against("seconds to show the Civil Code", show.seconds, 1)
