"""Gives each entrant processes of its own, watches them, and ends them all when it closes."""

import math
import os
import shutil
import tempfile
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from pathlib import Path
from typing import ParamSpec, Self, TypeVar

from tournament.languages.java.player import may_change_files
from tournament.languages.player import Opening, RemotePlayer, Wrote
from tournament.languages.starting import Starter
from tournament.pig.entry import Entry
from tournament.pig.rules import Rules
from tournament.processes.limits import Limits
from tournament.processes.protocol import PRINTED, Offers
from tournament.processes.sandbox import SCRATCH
from tournament.processes.watchdog import POLL_SECONDS
from tournament.submissions.sources import FileSource, Source, is_java
from tournament.support.console import log
from tournament.support.errors import TournamentError

MAX_KEPT = 6 + (os.cpu_count() or 1)

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Abandoned(Exception):
    """The launcher has closed, so the work is no longer wanted."""


def again_if_it_writes(work: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For work that starts players. The second time, the one that wrote is in a private copy."""

    @wraps(work)
    def repeating(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        while True:
            try:
                return work(*arguments, **keywords)
            except Wrote:
                continue

    return repeating


class Launcher:
    """Shared by threads. With `in_place`, entrants may change the user's files."""

    def __init__(
        self, rules: Rules, entry: Entry | None, limits: Limits, *, in_place: bool = False
    ) -> None:
        self.rules, self.entry, self.in_place = rules, entry, in_place
        self._lock, self._closed, self._cleanup = threading.Lock(), threading.Event(), ExitStack()
        self._busy: set[RemotePlayer] = set()
        self._kept: list[tuple[Hashable, RemotePlayer]] = []
        self._copies: dict[RemotePlayer, str] = {}
        self._starter = Starter(entry, limits, self.scratch_folder)
        self._cleanup.callback(self._starter.close)
        self.is_confined, self.visible = limits.sandbox, self._starter.visible
        self.views = self._starter.views
        self._writers: set[str] = set()
        self.has_hidden_prints = False
        threading.Thread(target=self._watch, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object = None, *_: object) -> None:
        if self.has_hidden_prints and not failure:
            log.info("What strategies print is hidden. `tournament watch A B` shows it.")
        with self._lock, self._cleanup:
            self._closed.set()
            for player in self._busy:
                player.process.end()
            while self._kept:
                self._discard(self._kept.pop()[1])

    def check_open(self) -> None:
        if self._closed.is_set():
            raise Abandoned

    def scratch_folder(self) -> Path:
        # TemporaryDirectory changes the permissions of what resists, which may be a user's file.
        folder = tempfile.mkdtemp(prefix="tournament-")
        self._cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
        return Path(folder).resolve()

    def offers(self, source: Source, named: str | None) -> tuple[Source, Offers]:
        """The source to play from, and what it offers, or its families do under that name."""
        if isinstance(source, FileSource) and is_java(source.path):
            return self._starter.compiler.offers(source)
        with self.player(source) as player:
            return source, player.offers(named)

    @contextmanager
    def player(
        self,
        source: Source,
        *,
        slowest: float = math.inf,
        keep_as: Hashable = None,
        show: Callable[[str], None] | None = None,
    ) -> Iterator[RemotePlayer]:
        """A process that no other entrant has touched.

        With `keep_as`, it is kept afterwards, still loaded, for the next to give that key.
        With `show`, that is given what it prints.
        """
        self._starter.prepare(source)
        with self._lock:
            self.check_open()
            kept = next((each for each in self._kept if each[0] == keep_as), None)
            if kept:
                self._kept.remove(kept)
            player = kept[1] if kept else self._start(source)
            self._busy.add(player)
        player.watchdog.slowest, is_sound = slowest, False
        try:
            if not kept:
                entry = None if source.is_built_in else self.entry
                in_place = self.in_place and not player.process.is_confined
                private = self._copies.get(player)
                player.open(Opening(source, self.rules, entry, in_place, private, show))
            yield player
            is_sound = True
        except Wrote as wrote:
            if wrote.args == (player,):
                self._writers.add(source.path)
            raise
        finally:
            with self._lock:
                self._busy.remove(player)
                self.has_hidden_prints |= bool(player.process.pulse[PRINTED])
                if is_sound and keep_as is not None and not self._closed.is_set():
                    self._kept.append((keep_as, player))
                else:
                    self._discard(player)
                if len(self._kept) > MAX_KEPT:
                    self._discard(self._kept.pop(0)[1])

    def _start(self, source: Source) -> RemotePlayer:
        writes = source.path in self._writers or may_change_files(source)
        try:
            private = None
            if self._starter.confines(source):  # Even `in_place`, where it cannot start again.
                private = f"{SCRATCH}/tournament-copy" if writes or self.in_place else None
            elif writes and not self.in_place:
                private = str(self.scratch_folder())
            private = private if isinstance(source, FileSource) else None
            player = self._starter.start(source, private, self.check_open)
        except OSError as error:
            raise TournamentError(f"Cannot start a process for the entrants: {error}.") from None
        if private:
            self._copies[player] = private
        return player

    def _discard(self, player: RemotePlayer) -> None:
        player.process.close()
        if (private := self._copies.pop(player, None)) and not player.process.is_confined:
            shutil.rmtree(private, ignore_errors=True)

    def _watch(self) -> None:
        while not self._closed.wait(POLL_SECONDS):
            for player in self._running():
                with self._lock:
                    if player in self._running():
                        player.watch()

    def _running(self) -> list[RemotePlayer]:
        """One that is kept may have left something running, if it is of the distrusted kind."""
        return [*self._busy.copy(), *(each for _, each in self._kept[:] if self.is_confined)]
