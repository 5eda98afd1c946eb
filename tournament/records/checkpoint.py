"""Keeps an unfinished run on disk, so that `--resume` can finish it with the same result."""

import contextlib
import json
import os
import shutil
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from time import monotonic
from types import MappingProxyType
from typing import Any, Self

import msgspec
import numpy as np
from filelock import FileLock, Timeout

from tournament.engine.mistakes import Mistake
from tournament.entrants.entrant import Verdict
from tournament.entrants.notices import Rejection
from tournament.messages.live import TooSlowToTabulate
from tournament.messages.message import Message, from_json, to_json
from tournament.options.options import Options
from tournament.pig.entry import Entry
from tournament.pig.saved_rules import rules_from_json, rules_to_json
from tournament.records.folders import PLAN_FILE, new_run_folder
from tournament.runs.totals import Totals
from tournament.submissions.sources import Source, sha256_of
from tournament.support.errors import TournamentError
from tournament.support.files import InUse, replacing, write_archive
from tournament.support.version import __version__

TOTALS_FILE = "unfinished.npz"
LOCK_FILE = "unfinished.lock"
MIN_INTERVAL = 1.0

_NOT_PLAIN = ("rules", "entry", "live", "plugins", "jobs", "cluster")


class Checkpoint:
    """Keeps nothing. This is the checkpoint of a run that is not saved."""

    files_entered: Collection[str] | None = None
    # What an interrupted run had decided.
    rejected: Mapping[str, Rejection] = MappingProxyType({})
    live_by_speed: Sequence[str] = ()

    def begin(self, sources: Sequence[Source]) -> None:
        pass

    def resume(self, players: Sequence[Verdict], rejected: Sequence[Rejection]) -> Totals | None:
        return None

    def keep(self, totals: Totals) -> None:
        pass


class FolderCheckpoint(Checkpoint):
    """Use it in a `with` block, which locks the folder against any other process."""

    def __init__(self, results: Path, plan: dict[str, Any], folder: Path | None = None) -> None:
        self._results, self._plan, self._folder = results, plan, folder
        self._is_new = folder is None
        self._lock: FileLock | None = None
        self._due = monotonic() + MIN_INTERVAL
        self._players = ""
        if not self._is_new:
            self.files_entered, self.live_by_speed = plan["files"], plan["live_by_speed"]
            rejected = msgspec.convert(plan["rejected"], list[Rejection], dec_hook=from_json)
            self.rejected = {each.name: each for each in rejected}

    @classmethod
    def new(
        cls, results: Path, entrants: Sequence[str], baseline: str | None, options: Options
    ) -> Self:
        plain = {
            f.name: getattr(options, f.name) for f in fields(options) if f.name not in _NOT_PLAIN
        }
        here = Path.cwd().resolve()
        moves_with_it = results.resolve().is_relative_to(here)  # As when a project is copied.
        plan = {
            "version": __version__,
            "working_folder": os.path.relpath(here, results.resolve())
            if moves_with_it
            else str(here),
            "entrants": list(entrants),
            "baseline": baseline,
            **rules_to_json(options.rules),
            "options": plain,
            "entry": options.entry and str(options.entry),
            "live": options.live,
            "plugins": options.plugins,
            "files": None,
            "helpers": {},
            "rejected": [],
            "live_by_speed": [],
        }
        return cls(results, plan)

    @classmethod
    def reopen(cls, folder: Path) -> Self:
        with _reading(folder / PLAN_FILE):
            plan = json.loads((folder / PLAN_FILE).read_bytes())
            if plan["version"] != __version__:
                raise TournamentError(
                    f"{folder} was begun by version {plan['version']}, and only that can finish it."
                )
            checkpoint = cls(folder.resolve().parent, plan, folder.absolute())
            checkpoint.request()
        return checkpoint

    @property
    def folder(self) -> Path:
        assert self._folder
        return self._folder

    @property
    def has_begun(self) -> bool:
        return bool(self._folder and (self._folder / PLAN_FILE).exists())

    @property
    def working_folder(self) -> str:
        if self._is_new:
            return os.curdir
        folder = os.path.normpath(self._results / self._plan["working_folder"])
        if not os.path.isdir(folder):
            raise TournamentError(f"Cannot resume: the run began in {folder}, which has gone.")
        return str(folder)

    def request(self) -> tuple[list[str], str | None, Options]:
        """The entrants, baseline and options with which the run began."""
        plan = self._plan
        options = Options(
            rules=rules_from_json(plan),
            entry=plan["entry"] and Entry.parse(plan["entry"]),
            live=tuple(plan["live"]),
            plugins=tuple(plan["plugins"]),
            **plan["options"],
        )
        return plan["entrants"], plan["baseline"], options

    def __enter__(self) -> Self:
        self._folder = self._folder or new_run_folder(self._results).absolute()
        self._take_lock()
        try:
            self._update()
        except TournamentError:
            self.__exit__(TournamentError)
            raise
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if self._lock:
            self._lock.release()
        if not self._folder:
            return
        if kind is None:
            partial = self._folder.glob(".*.part")  # From a process that was killed.
            for path in (*self._folder.glob("unfinished.*"), *partial):
                with contextlib.suppress(OSError):
                    path.unlink()
        elif (
            self._is_new
            and not self._players
            and (issubclass(kind, TournamentError) or not self.has_begun)
        ):
            self.discard()

    def discard(self) -> None:
        """Remove a run that could never be finished."""
        if self._lock:
            self._lock.release()
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)
        self._folder = None

    def _take_lock(self) -> None:
        self._lock = FileLock(self.folder / LOCK_FILE, thread_local=False)
        try:
            self._lock.acquire(timeout=0)
        except Timeout:
            raise TournamentError(f"The run in {self.folder} is still going on.") from None
        except NotImplementedError:  # Some network file systems have no locks.
            self._lock = None

    def begin(self, sources: Sequence[Source]) -> None:
        files = {source.file or source.name: source.sha256 for source in sources}
        if self._plan["files"] is None:
            self._update(files=files)
        else:
            _refuse_changes(self._plan["files"], files)
            for source in sources:
                before = self._plan["helpers"].get(source.file, {})
                _refuse_changes(before, _helper_hashes(source, before))

    def resume(self, players: Sequence[Verdict], rejected: Sequence[Rejection]) -> Totals | None:
        helpers: dict[str, dict[str, str]] = {}
        for each in players:
            source = each.entrant.source
            if source.file and each.helpers:
                beside = [
                    os.path.relpath(path, os.path.dirname(source.path)) for path in each.helpers
                ]
                shown = [(Path(source.file).parent / path).as_posix() for path in beside]
                helpers.setdefault(source.file, {}).update(_helper_hashes(source, shown))
        self._update(
            helpers=helpers,
            rejected=[*self.rejected.values(), *rejected],
            live_by_speed=[
                e.name for e in players if e.live and isinstance(e.live.why, TooSlowToTabulate)
            ],
        )
        # Totals are stored by the players' places, so they apply only to the very same players.
        described = [(each.name, each.key if each.tabulated else None) for each in players]
        self._players = sha256_of(repr(described).encode())
        path = self.folder / TOTALS_FILE
        if not path.exists():
            return None
        with _reading(path), np.load(path) as saved:
            notes = json.loads(saved["notes"].item())
            if notes["players"] != self._players:
                return None
            faults = {
                player: (line, from_json(Message, reason))
                for player, (line, reason) in notes["faults"]
            }
            mistakes = msgspec.convert(dict(notes["mistakes"]), dict[int, list[Mistake]])
            return Totals(
                saved["sums"],
                faults,
                msgspec.convert(
                    dict(notes["warnings"]), dict[int, list[Message]], dec_hook=from_json
                ),
                mistakes,
            )

    def keep(self, totals: Totals) -> None:
        if (started := monotonic()) < self._due:
            return
        notes = {
            "players": self._players,
            "faults": list(totals.faults.items()),
            "warnings": list(totals.warnings.items()),
            "mistakes": list(totals.mistakes.items()),
        }
        path, text = self.folder / TOTALS_FILE, json.dumps(notes, default=to_json)
        with contextlib.suppress(InUse):  # The earlier totals will do until next time.
            write_archive(path, lambda file: np.savez(file, sums=totals.sums, notes=text))
        # However many have entered, keeping the totals takes a fiftieth of the time at most.
        self._due = monotonic() + max(MIN_INTERVAL, 50 * (monotonic() - started))

    def _update(self, **changes: object) -> None:
        self._plan.update(changes)
        with replacing(self.folder / PLAN_FILE) as file:
            file.write(json.dumps(self._plan, default=to_json).encode())


def _helper_hashes(source: Source, shown: Iterable[str]) -> dict[str, str]:
    """The hash of each helper that exists, by the name that the user knows it by."""
    hashes = {}
    for name in shown:
        path = Path(source.path).parent / Path(name).relative_to(Path(source.file or "").parent)
        with contextlib.suppress(OSError):
            hashes[name] = sha256_of(path.read_bytes())
    return hashes


def _refuse_changes(before: Mapping[str, str], now: Mapping[str, str]) -> None:
    for file, digest in before.items():
        if now.get(file) != digest:
            what = "has changed" if file in now else "has gone"
            raise TournamentError(
                f"Cannot resume: {file} {what} since the run began. Restore it, or start anew."
            )


@contextlib.contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, ValueError, KeyError, TypeError, zipfile.BadZipFile):
        raise TournamentError(f"Cannot resume: {path} is damaged. Start a new run.") from None
