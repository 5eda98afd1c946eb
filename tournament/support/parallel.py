"""Runs work on joblib's threads.

Threads are enough, since kernels release the GIL and entrants have processes of their own. Joblib's
processes are never used: one that hung or died would abort the whole call.
"""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing, suppress
from contextvars import copy_context
from itertools import chain, islice
from typing import TypeVar

from tournament.support.console import progress
from tournament.support.open_files import most_jobs

Item = TypeVar("Item")
Result = TypeVar("Result")


class _NoLongerWanted(Exception):
    """Tells joblib to drop the rest of the work."""


def stream(
    function: Callable[[Item], Result], items: Iterable[Item], jobs: int | None
) -> Generator[Result, None, None]:
    """Yield `function(item)` for each item, in order. Each call sees the caller's context."""
    items = iter(items)
    first_two = list(islice(items, 2))
    if len(first_two) < 2:  # Not worth importing joblib for.
        yield from map(function, first_two)
        return
    from joblib import Parallel, cpu_count, delayed

    context = copy_context()
    calls = (delayed(context.copy().run)(function, item) for item in chain(first_two, items))
    threads = min(jobs or cpu_count(), most_jobs())
    results = Parallel(threads, backend="threading", return_as="generator")(calls)
    try:
        # Closing joblib's generator, as `yield from` would, makes it warn that work was wasted.
        for result in results:  # noqa: UP028
            yield result
    finally:
        with suppress(_NoLongerWanted):
            results.throw(_NoLongerWanted())


def for_each(
    function: Callable[[Item], Result], items: Sequence[Item], jobs: int | None, label: str = ""
) -> list[Result]:
    """Return `function(item)` for each item, in order. With a `label`, show the progress."""
    done = []
    with (
        progress(label, len(items), quiet=not label or len(items) < 2) as advance,
        closing(stream(function, items, jobs)) as results,
    ):
        for result in results:
            done.append(result)
            advance(1)
    return done
