"""Work on joblib's threads. They are enough: kernels release the GIL, and entrants are processes.

One hung or dead joblib process would abort the whole call, so none is used.
"""

import warnings
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from itertools import chain, islice
from typing import TypeVar

from tournament.support.console import progress

Item = TypeVar("Item")
Result = TypeVar("Result")


def stream(
    function: Callable[[Item], Result], items: Iterable[Item], jobs: int | None
) -> Generator[Result, None, None]:
    """The results, in order."""
    items = iter(items)
    first = list(islice(items, 2))
    if len(first) < 2:  # Not worth importing joblib for.
        yield from map(function, first)
        return
    from joblib import Parallel, delayed

    parallel = Parallel(jobs or -1, backend="threading", return_as="generator")
    results = parallel(delayed(function)(item) for item in chain(first, items))
    try:
        yield from chain(results)  # The chain keeps joblib's generator open until below.
    finally:
        with warnings.catch_warnings(action="ignore"):  # That stopping early wasted work.
            results.close()


def for_each(
    function: Callable[[Item], Result], items: Sequence[Item], jobs: int | None, label: str = ""
) -> list[Result]:
    """With a `label`, progress is shown."""
    done = []
    with (
        progress(label, len(items), quiet=not label or len(items) < 2) as advance,
        closing(stream(function, items, jobs)) as results,
    ):
        for result in results:
            done.append(result)
            advance(1)
    return done
