"""Works out, from a saved run, the folder in which it was made and the options that it had."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tournament.options.options import Options
from tournament.pig.entry import Entry
from tournament.records.commands import typed_in
from tournament.records.frames import rows_of
from tournament.records.results import Results
from tournament.records.rows import Standing
from tournament.support.errors import UsageError


def working_folder_of(run: Results, run_file: Path) -> Path:
    """Return where a run's paths start: where it was made, unless more of its files are here.

    That happens if the run has been moved, or is older than the record of where it was made.
    """
    results = run_file.resolve().parent.parent
    recorded = Path(os.path.normpath(results / run.working_folder))
    files = [Path(row.file) for row in rows_of(run.standings, Standing) if row.file]

    def files_found_from(folder: Path) -> int:
        return sum(any(map(os.path.isfile, _paths_to(folder, file))) for file in files)

    folders = [folder for folder in (recorded, Path.cwd()) if os.path.isdir(folder)]
    return max(folders, key=files_found_from)


def _paths_to(folder: Path, file: Path) -> list[Path]:
    """List where a run's file may be on the disk. If it is in a zip, that is a parent of it."""
    return [folder / path for path in (file, *file.parents)]


def options_of(run: Results, *, sandbox: bool = False, private: Sequence[str] = ()) -> Options:
    """Return the options with which a run found and loaded its entrants.

    A caller may add the sandbox, and files for it to hide, but cannot take it away.
    """
    if run.is_anonymous:
        raise UsageError(
            "An anonymous run does not say who entered. Use the run that it came from."
        )
    loaded_with = run.loaded_with
    values = typed_in(run.command).values
    return Options(
        rules=run.rules,
        seed=run.seed,
        entry=Entry.parse(loaded_with.entry) if loaded_with.entry else None,
        classpath=loaded_with.classpath,
        sandbox=loaded_with.sandbox or sandbox,
        file=values.get("--file"),
        roster=values.get("--roster"),
        timeout=float(values.get("--timeout", Options.timeout)),
        patience=float(values.get("--patience", Options.patience)),
        memory=int(values.get("--memory", Options.memory)),
        private=(*run.private, *private),
    )


def options_to_repeat(run: Results) -> Options:
    """Return all the options of a run that can change its result, which its command gives."""
    typed = typed_in(run.command)
    games, margin = typed.values.get("--games"), typed.values.get("--margin")
    by_speed = {entrant.name for entrant in run.entrants if entrant.is_live_by_speed}
    return replace(
        options_of(run),
        games=int(games) if games else None,
        margin=float(margin) if margin else None,
        exact="--exact" in typed.flags,
        rank_by=typed.values.get("--rank-by", run.rank_by),
        live=tuple(name for name in typed.live if name not in by_speed),
        plugins=tuple(typed.plugins),
        spelt_out=tuple(flag.removeprefix("--no-").removeprefix("--") for flag in typed.flags),
    )
