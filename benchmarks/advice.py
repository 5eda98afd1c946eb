"""What `check`, `explain` and a whole class's tips cost, beside a run."""

from benchmarks.entrants import write_class
from benchmarks.timing import command, figure, median_of


def advice(yardsticks, scratch):
    def seconds(*arguments):
        return command(*arguments, folder=scratch).seconds

    def beside_the_default_run(name):
        seconds(name, "mine.py")  # It may have to compile, or to solve the game.
        ratio = median_of(5, lambda: seconds(name, "mine.py") / seconds("run"))
        return figure(f"`{name}` of a hold-at-20 file, beside the default run", ratio, "×")

    (scratch / "mine.py").write_text("def should_roll(turn_total):\n    return turn_total < 20\n")
    yield beside_the_default_run("check")
    yield beside_the_default_run("explain")

    running = seconds("run", write_class(scratch / "class"))
    reporting = seconds("report", "--each", "pages", "--tips")
    work = f"`report --each --tips` for the class of 90 ({reporting:.0f} s), beside its run"
    yield figure(work, reporting / running, "×")
