"""The folders under results/: making a new one, and finding the one that a user means."""

import os
import re
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

import msgspec

from tournament.entrants.naming import natural_order
from tournament.support.errors import TournamentError, did_you_mean

RUN_FILE = "run.json"  # Written last: a folder without it is unfinished.
PLAN_FILE = "unfinished.json"


def new_run_folder(results: Path) -> Path:
    """An empty folder that no other run has, named for the time in UTC."""
    stamp = datetime.now(UTC).strftime("%Y-%m-%d-%H%M%S")
    try:
        results.mkdir(parents=True, exist_ok=True)
        for copy in count(1):
            folder = results / (stamp if copy == 1 else f"{stamp}-{copy}")
            try:
                folder.mkdir()
            except FileExistsError:
                continue
            break
    except OSError as error:
        why = "it is a file" if os.path.isfile(results) else error.strerror
        raise TournamentError(
            f"Cannot save runs in {results}: {why}. Use --results DIR or --no-save."
        ) from None
    return folder


def finished_run(results: Path, wanted: str | None) -> Path:
    """The run.json of the run that is named, or of the latest."""
    if wanted and os.path.isfile(wanted):
        return Path(wanted)
    folder = _named(results, wanted) if wanted else _latest(results, RUN_FILE)
    if folder and (folder / RUN_FILE).exists():
        return folder / RUN_FILE
    folder = folder or _latest(results, PLAN_FILE)
    if folder and (folder / PLAN_FILE).exists():
        raise TournamentError(f"The run in {folder} is unfinished. Use `tournament run --resume`.")
    raise TournamentError(f"There is no saved run in {folder or results}. Use `tournament run`.")


class _Row(msgspec.Struct):
    name: str
    file: str | None = None
    sha256: str = ""


class _Entered(msgspec.Struct):
    command: str
    standings: list[_Row]
    rejected: list[_Row]
    entrants: list[_Row]


def files_by_name(results: Path) -> tuple[dict[str, tuple[str, str]], str]:
    """Each entrant's file in the latest run, and its hash if it played; and the run's command."""
    try:
        run = msgspec.json.decode(finished_run(results, None).read_bytes(), type=_Entered)
    except (TournamentError, OSError, ValueError):
        return {}, ""
    hashes = {each.name: each.sha256 for each in run.entrants}
    return {
        e.name: (e.file, hashes.get(e.name, "")) for e in run.standings + run.rejected if e.file
    }, run.command


def unfinished_run(results: Path, wanted: str | None) -> Path:
    folder = _named(results, wanted) if wanted else _latest(results, PLAN_FILE)
    if folder and (folder / RUN_FILE).exists():
        raise TournamentError(f"The run in {folder} is finished. `tournament show` prints it.")
    if not folder or not (folder / PLAN_FILE).exists():
        raise TournamentError(f"There is no unfinished run to resume in {folder or results}.")
    return folder


def _named(results: Path, wanted: str) -> Path:
    for folder in (Path(wanted), results / wanted):
        if os.path.isdir(folder):
            return folder
    hint = did_you_mean(Path(wanted).name, [path.name for path in results.glob("*/")])
    raise TournamentError(f"There is no run {wanted!r}.{hint}")


def _latest(results: Path, file: str) -> Path | None:
    """A folder that was given a name of its own, like the reference run, counts as oldest."""
    return max(
        (
            path.parent
            for path in results.glob(f"*/{file}")
            if file == RUN_FILE or not path.with_name(RUN_FILE).exists()
        ),
        key=lambda folder: (
            bool(re.match(r"\d{4}-\d\d-\d\d-", folder.name)),
            natural_order(folder.name),
        ),
        default=None,
    )
