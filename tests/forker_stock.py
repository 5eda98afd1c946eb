"""Lets a command that a test runs in this process use the forker of an earlier one, on Linux.

Starting a forker takes longer than the rest of most tests. No entrant touches it, so what its copies
do depends only on what it has inherited, and it is used again only if all that is still the same.
"""

import os
import threading

from tournament.processes.forker import Forker

MAX_IDLE = 4

# The forker runs this first. Each copy then starts in whatever folder the test is in.
FOLLOW_THE_TEST = """
import os
def follow_the_test(forker=os.getpid(), folder=f"/proc/{os.getppid()}/cwd"):
    if os.getppid() == forker:  # An entrant's own copies stay where they are.
        os.chdir(folder)
os.register_at_fork(after_in_child=follow_the_test)
"""


def inheritance():
    """What a new process would inherit from this one, apart from the working folder."""
    import resource

    variables = dict(os.environ)
    variables.pop("PYTEST_CURRENT_TEST", None)
    names = [name for name in dir(resource) if name.startswith("RLIMIT_")]
    limits = [resource.getrlimit(getattr(resource, name)) for name in names]
    return variables, limits, os.sched_getaffinity(0)


class LentForker(Forker):
    """Closing it gives it back."""

    def __init__(self, command, stock):
        self.made_from = command, inheritance()
        self._stock = stock
        words = list(command.words)
        code = words.index("-c") + 1
        words[code] = FOLLOW_THE_TEST + words[code]
        super().__init__(command._replace(words=words))

    def close(self):
        self._stock.give_back(self)

    def end(self):
        super().close()


class ForkerStock:
    def __init__(self):
        self._lock = threading.Lock()
        self._idle = []

    def lend(self, command):
        wanted = command, inheritance()
        with self._lock:
            for forker in self._idle:
                if forker.made_from == wanted and forker.is_running:
                    self._idle.remove(forker)
                    return forker
        return LentForker(command, self)

    def give_back(self, forker):
        with self._lock:
            self._idle.append(forker)
            if len(self._idle) > MAX_IDLE:
                self._idle.pop(0).end()

    def close(self):
        for forker in self._idle:
            forker.end()
