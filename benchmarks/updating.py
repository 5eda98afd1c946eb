"""`run --update` with one new file and one changed, beside a whole run of the same files."""

from benchmarks.entrants import HEAD, write_class, write_crowd
from benchmarks.timing import command, figure

NEW = HEAD + "    return turn_total < 19 + (opponent_score - score) // 11\n"
CHANGED = HEAD + "    return turn_total < 23 + (opponent_score - score) // 7\n"


def updating(yardsticks, scratch):
    yield _update("the class of 90", write_class(scratch / "90/class"))
    yield _update("1,000 files, `--exact`", write_crowd(scratch / "1000/class", 1000), "--exact")


def _update(work, entrants, *options):
    def run(*arguments):
        return command("run", *arguments, "--jobs", 2, folder=entrants.parent).seconds

    whole = run(entrants.name, *options)
    max(entrants.glob("*_0*.py")).write_text(CHANGED)
    (entrants / "newcomer.py").write_text(NEW)
    update = run("--update")
    return figure(f"`--update` of {work} ({update:.1f} s), beside its run", update / whole, "×")
