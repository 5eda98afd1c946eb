"""Progress and remarks. They go to standard error, which leaves standard output to results."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tournament.support.text import printable

Advance = Callable[[float], object]  # Moves a progress bar on by so much.

log = logging.getLogger("tournament")


def say(message: str) -> None:
    """Print one line, without tearing a progress bar."""
    if sys.stderr.isatty():
        from tqdm import tqdm

        tqdm.write(printable(message), file=sys.stderr)
    else:
        print(printable(message), file=sys.stderr, flush=True)


class _Saying(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno == logging.WARNING:
            say(f"Warning: {record.getMessage()}")
        else:
            say(record.getMessage())


@contextmanager
def saying_the_log() -> Iterator[None]:
    """Say each remark of the library once, even if a plugin has set up logging of its own.

    Logging is set up for a whole process, so this is for the command line alone. The library only
    logs, and leaves the rest to whichever program calls it.
    """
    handler = _Saying(logging.INFO)
    old_level, old_propagate = log.level, log.propagate
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(old_level)
        log.propagate = old_propagate


@contextmanager
def progress(
    label: str, total: float, *, delay: float = 0, quiet: bool = False
) -> Iterator[Advance]:
    """Yield a function that advances a bar, which shows on a terminal only."""
    if quiet or not sys.stderr.isatty():
        yield lambda amount: None
        return
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}, {remaining} left"
    with tqdm(desc=label, total=total, delay=delay, leave=False, bar_format=layout) as bar:

        def advance(amount: float) -> None:
            # Amounts are estimates, and may be negative, so keep the bar within its ends.
            position = max(0, min(bar.n + amount, total))
            bar.update(position - bar.n)

        yield advance
