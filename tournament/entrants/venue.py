"""What one command holds while it works: settings, child processes and a scratch folder."""

import copy
import tempfile
import warnings
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import ExitStack, closing
from itertools import chain, islice
from pathlib import Path
from typing import Self, TypeVar

from tournament.entrants.settings import Settings
from tournament.players.supervisor import Sandbox
from tournament.support.console import progress

Item = TypeVar("Item")
Result = TypeVar("Result")


class Venue:
    def __init__(self, settings: Settings, *, quiet: bool = False) -> None:
        self.settings = settings
        self.quiet = quiet  # No progress bars, for a caller that has its own or wants none.
        self.sandbox = Sandbox(settings.limits)
        self._scratch_folders = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._scratch_folders:
            self.sandbox.close()

    def under(self, settings: Settings) -> Self:
        """The same processes and folders, for work under other settings."""
        other = copy.copy(self)
        other.settings = settings
        return other

    def scratch_folder(self) -> Path:
        folder = tempfile.TemporaryDirectory(prefix="tournament-", ignore_cleanup_errors=True)
        return Path(self._scratch_folders.enter_context(folder)).resolve()

    def stream(
        self, function: Callable[[Item], Result], items: Iterable[Item]
    ) -> Generator[Result, None, None]:
        """Results in order, computed on joblib's threads.

        Threads are enough: kernels release the GIL, and entrants run in child processes.
        """
        items = iter(items)
        first = list(islice(items, 2))
        if len(first) < 2:  # Not worth importing joblib for.
            yield from map(function, first)
            return
        from joblib import Parallel, delayed

        parallel = Parallel(self.settings.jobs or -1, backend="threading", return_as="generator")
        results = parallel(delayed(function)(item) for item in chain(first, items))
        try:
            yield from chain(results)  # The chain keeps joblib's generator open until below.
        finally:
            with warnings.catch_warnings(action="ignore"):  # That stopping early wasted work.
                results.close()

    def map(
        self, function: Callable[[Item], Result], items: Sequence[Item], label: str
    ) -> list[Result]:
        done = []
        with (
            progress(label, len(items), quiet=self.quiet or len(items) < 2) as advance,
            closing(self.stream(function, items)) as stream,
        ):
            for result in stream:
                done.append(result)
                advance(1)
        return done
