"""Works out the run that `--update` stands for: the latest one's, with the entrants of today."""

import glob
import os
from collections.abc import Sequence
from pathlib import Path

from tournament.entrants.parameters import join_parameters, split_parameters
from tournament.options.options import Options
from tournament.plugins.installed import package_sources
from tournament.plugins.trusted import TrustedPlugins
from tournament.records.commands import typed_in
from tournament.records.folder_checkpoint import FolderCheckpoint
from tournament.records.folders import finished_run
from tournament.records.loading import load
from tournament.records.results import Results, files_in
from tournament.records.unfinished import RunRequest
from tournament.runs.saved_options import options_to_repeat, working_folder_of
from tournament.submissions.zips import is_zip
from tournament.support.console import log
from tournament.support.errors import TournamentError, UsageError
from tournament.support.usual_folders import STRATEGIES


def planned_update(results: Path, named: Sequence[str]) -> FolderCheckpoint:
    """Plan an update of the latest run in `results`, which the `named` entrants join."""
    run_file = finished_run(results, None)
    previous = load(run_file, with_games=False)
    if previous.own_work is not None:
        raise UsageError("A server made this run, and brings it up to date by itself.")
    options = options_to_repeat(previous)
    folder = working_folder_of(previous, run_file).resolve()
    _check_plugins(options, folder)
    entrants = _entrants_now(previous, [_as_typed_in(folder, text) for text in named], folder)
    request = RunRequest(entrants, typed_in(previous.command).values.get("--baseline"), options)
    return FolderCheckpoint.updating(run_file.parent, previous, request, folder)


def _check_plugins(options: Options, folder: Path) -> None:
    """Refuse if a plugin now defines the run's variant otherwise, as the saved rules would play."""
    files = [str(folder / file) for file in options.plugins]
    if not files or not all(map(os.path.isfile, files)):
        return
    rules = options.rules
    if rules.variant != "pig" and TrustedPlugins(files).variant(rules.variant) != rules.roll:
        raise UsageError(
            f"--update keeps the latest run's rules, but the variant {rules.variant} has "
            "changed since. Restore it, or start a new run."
        )


def _as_typed_in(folder: Path, typed: str) -> str:
    """Write what was typed here as it would be typed in the run's own folder."""
    name, parameters = split_parameters(typed)
    if folder == Path.cwd().resolve() or not _is_there(Path(name)):
        return typed
    return join_parameters(os.path.abspath(name), parameters)


def _entrants_now(previous: Results, named: list[str], folder: Path) -> list[str]:
    """List what was typed then and is still there, and what is named now, with each path once.

    The named come last, since of a student's downloads the last counts.
    """
    earlier = typed_in(previous.command).entrants
    if not earlier and not named:
        return []
    entrants: dict[str, str] = {}  # As it was first typed, by its full path and parameters.
    for text in [*_still_there(earlier or _default_entrants(previous), previous, folder), *named]:
        name, parameters = split_parameters(text)
        entrants.setdefault(join_parameters(os.path.normpath(folder / name), parameters), text)
    if not entrants:
        raise TournamentError(f"All that the latest run entered has gone from {folder}.")
    return list(entrants.values())


def _default_entrants(previous: Results) -> list[str]:
    """Spell out what a run with no entrants entered, so that more can be named beside them."""
    has_own = any(file.startswith(f"{STRATEGIES}/") for file in files_in(previous).values())
    packages = [source.name for source in package_sources()]
    built_in = [name for name in previous.built_in if name != previous.baseline]
    return [*([STRATEGIES] if has_own else []), *packages, *built_in]


def _still_there(typed: list[str], previous: Results, folder: Path) -> list[str]:
    """Leave out the paths that have gone, and the names whose files have."""
    files = files_in(previous)
    packages = {source.file for source in package_sources()}
    kept = []
    for text in typed:
        name, _ = split_parameters(text)
        file = files.get(text) or files.get(name) or name
        needs_no_file = file in packages or (file == name and not _was_a_path(name, previous))
        paths = [folder / os.path.expanduser(file), folder / name]
        if needs_no_file or any(map(_is_there, paths)):
            kept.append(text)
        else:
            log.warning("%s has gone, and is left out from now on.", name)
    return kept


def _was_a_path(name: str, previous: Results) -> bool:
    """Tell a file or folder from the name of a strategy, though it may have gone."""
    has_folders = Path(name).name != name
    has_an_ending = Path(name).suffix.lstrip(".").isalpha()  # A name may end in a number, as 0.5.
    if has_folders or has_an_ending:
        return True
    return any(Path(file).parts[0] == name for file in files_in(previous).values())


def _is_there(path: Path) -> bool:
    """Say whether a path, a pattern or a path into a zip still leads to any file."""
    if os.path.isdir(path):
        return any(path.iterdir())
    if os.path.lexists(path) or any(map(is_zip, path.parents)):
        return True
    return bool(glob.glob(str(path), recursive=True))
