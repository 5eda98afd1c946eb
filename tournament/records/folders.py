"""The folders under results/: making a new one, and finding the one that a user means."""

import os
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from tournament.entrants.naming import natural_order
from tournament.submissions.reading import peek
from tournament.support.errors import TournamentError, did_you_mean
from tournament.support.usual_folders import PLAN_FILE, RUN_FILE

DECISIONS_FILE = "decisions.npz"
STANDINGS_FILE = "standings.csv"

_HOW_TO_NAME_A_RUN = "Name a folder that `tournament run` saved, or nothing for the latest."
_DATED = re.compile(r"\d{4}-\d\d-\d\d-")


def new_run_folder(results: Path) -> Path:
    """Make an empty folder that no other run has, named for the time in UTC."""
    try:
        results.mkdir(parents=True, exist_ok=True)
        return _claim_folder(results, datetime.now(UTC).strftime("%Y-%m-%d-%H%M%S"))
    except OSError as error:
        why = "it is a file" if os.path.isfile(results) else error.strerror
        raise TournamentError(
            f"Cannot save runs in {results}: {why}. Use --results DIR or --no-save."
        ) from None


def _claim_folder(results: Path, name: str) -> Path:
    """Make the first of NAME, NAME-2, NAME-3... that is free."""
    folder = results / name
    copies = 1
    while True:
        try:
            folder.mkdir()  # Looking first would let two runs take the same one.
        except FileExistsError:
            copies += 1
            folder = results / f"{name}-{copies}"
        else:
            return folder


def finished_run(results: Path, wanted: str | None) -> Path:
    """Return the run.json of the run that is wanted, or else of the latest."""
    if wanted and os.path.isfile(wanted):
        return _as_a_run_file(Path(wanted))
    place = _named(results, wanted) if wanted else _run_around_us(results) or results
    if _is_finished(place) or _has_plan(place):
        folder: Path | None = place
    else:
        folder = latest_finished(place) or _latest_unfinished(place)
    if folder and _is_finished(folder):
        return folder / RUN_FILE
    if folder and _has_plan(folder):
        raise TournamentError(f"The run in {folder} is unfinished. Use `tournament run --resume`.")
    raise TournamentError(f"There is no saved run in {place}. Use `tournament run`.")


def _as_a_run_file(file: Path) -> Path:
    if file.name in (STANDINGS_FILE, DECISIONS_FILE) and _is_finished(file.parent):
        return file.with_name(RUN_FILE)
    if file.suffix.lower() != ".json" and not peek(file).lstrip().startswith("{"):
        raise TournamentError(f"{file} is not a saved run. {_HOW_TO_NAME_A_RUN}")
    return file


def _run_around_us(results: Path) -> Path | None:
    """Return the working folder if it is a finished run in `results`, as that is the one meant."""
    here = Path()
    return here if _is_finished(here) and results.resolve() == Path.cwd().parent else None


def unfinished_run(results: Path, wanted: str | None) -> Path:
    """Return the folder of the unfinished run that is wanted, or else of the latest."""
    folder = _named(results, wanted) if wanted else _latest_unfinished(results)
    if folder and _is_finished(folder):
        raise TournamentError(f"The run in {folder} is finished. `tournament show` prints it.")
    if folder and _has_plan(folder):
        return folder
    raise TournamentError(f"There is no unfinished run to resume in {folder or results}.")


def _is_finished(folder: Path) -> bool:
    return (folder / RUN_FILE).exists()


def _has_plan(folder: Path) -> bool:
    return (folder / PLAN_FILE).exists()


def _named(results: Path, wanted: str) -> Path:
    for folder in (Path(wanted), results / wanted):
        if os.path.isdir(folder):
            return folder
    hint = did_you_mean(Path(wanted).name, [path.name for path in results.glob("*/")])
    if wanted.lower().endswith((".html", ".htm")):
        hint = " The page to write goes after --output."
    hint = hint or f" {_HOW_TO_NAME_A_RUN}"
    raise TournamentError(f"There is no run {wanted!r}.{hint}")


def latest_finished(results: Path) -> Path | None:
    return _latest(path.parent for path in results.glob(f"*/{RUN_FILE}"))


def _latest_unfinished(results: Path) -> Path | None:
    planned = [path.parent for path in results.glob(f"*/{PLAN_FILE}")]
    return _latest(folder for folder in planned if not _is_finished(folder))


def _latest(folders: Iterable[Path]) -> Path | None:
    """Pick the latest. One with a name of its own, like the reference run, counts as oldest."""
    ordered = sorted(folders, key=lambda folder: natural_order(folder.name))
    dated = [folder for folder in ordered if _DATED.match(folder.name)]
    if dated:
        return dated[-1]
    return ordered[-1] if ordered else None
