"""What tips and "Vs optimal" cost, in the processor time of a command and all its processes."""

import os

from benchmarks.entrants import write_class
from benchmarks.release import unpack_release
from benchmarks.timing import at_most, command, median_of

BEFORE_TIPS = "1fa61bf"
REPEATS = 3


def advice(yardsticks, scratch):
    yield from one_strategy(scratch, unpack_release(scratch, BEFORE_TIPS))
    yield whole_class(scratch)


def one_strategy(scratch, before_tips):
    def beside_the_old(*arguments):
        def ratio():
            old = _processor_seconds(*arguments, folder=scratch, package=before_tips)
            return _processor_seconds(*arguments, folder=scratch) / old

        ratio()  # Each may have to compile, or to solve the game.
        return median_of(REPEATS, ratio)

    command("new", "mine", folder=scratch)
    yield at_most(
        "`explain` of the starter, beside 0.1.0", beside_the_old("explain", "mine"), 2, "×"
    )
    yield at_most("`check` of the starter, beside 0.1.0", beside_the_old("check", "mine"), 1.5, "×")


def whole_class(scratch):
    running = _processor_seconds("run", write_class(scratch / "class"), folder=scratch)
    reporting = _processor_seconds("report", "--each", "pages", "--tips", folder=scratch)
    work = f"`report --each --tips` for the class of 90 ({reporting:.0f} s), beside its run"
    return at_most(work, reporting / running, 3, "×")


def _processor_seconds(*arguments, **where):
    """Count the processes that have been waited for, which Windows does not report."""
    before = os.times()
    command(*arguments, **where)
    after = os.times()
    user = after.children_user - before.children_user
    return user + after.children_system - before.children_system
