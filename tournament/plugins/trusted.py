"""Variants and scenarios. Their plugins are trusted, and run in the main process."""

import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from tournament.pig.rules import variant_named
from tournament.pig.variants import BUILT_IN_VARIANTS, Variant
from tournament.plugins.hooks import hookimpl, implemented_hooks, manager_for
from tournament.plugins.installed import installed_entry_points
from tournament.submissions.sources import read_file
from tournament.support.console import log
from tournament.support.errors import TournamentError, UsageError

Offered = TypeVar("Offered")


class BuiltInVariants:
    @hookimpl
    def tournament_variants(self) -> Sequence[Variant]:
        return BUILT_IN_VARIANTS


class TrustedPlugins:
    """The files given to `--plugin`, and installed packages, which load only when needed."""

    def __init__(self, files: Sequence[str] = ()) -> None:
        self.files = tuple(files)
        self._files = {file: _reporting(file, partial(_load_file, file)) for file in files}

    def variant(self, name: str) -> Variant:
        variants = self._offers("tournament_variants", Variant, BuiltInVariants(), installed=False)
        if name not in [variant.name for variant in variants]:
            variants = self._offers("tournament_variants", Variant, BuiltInVariants())
        variant = variant_named(name, variants)
        if any(other.name == variant.name and other != variant for other in variants):
            raise UsageError(f"Two different variants are named {variant.name!r}. Rename one.")
        return variant

    def scenarios(self, kind: type[Offered], built_in: object) -> list[Offered]:
        return self._offers("tournament_scenarios", kind, built_in)

    def _offers(
        self, hook: str, kind: type[Offered], built_in: object, *, installed: bool = True
    ) -> list[Offered]:
        offers = list(_call(built_in, hook, kind))
        for point in installed_entry_points() if installed else ():
            try:  # One at a time, so that a broken package hides no other.
                plugin = _reporting(point.value, point.load)
                offers += _reporting(point.value, partial(list, _call(plugin, hook, kind)))
            except TournamentError as error:
                log.warning("skipping the installed plugin %s", error)
        for file, plugin in self._files.items():
            offers += _reporting(file, partial(list, _call(plugin, hook, kind)))
        return offers


def _call(plugin: object, hook: str, kind: type[Offered]) -> Iterator[Offered]:
    for offers in getattr(manager_for(plugin).hook, hook)():
        for offer in [offers] if isinstance(offers, kind) else offers:
            if not isinstance(offer, kind):
                raise UsageError(f"{hook} must return a list of {kind.__name__}, not {offer!r}.")
            yield offer


def _load_file(file: str) -> ModuleType:
    if not Path(file).is_file():
        raise UsageError("there is no such plugin file.")
    source = read_file(Path(file), file)
    module = ModuleType(f"tournament_plugin_{source.sha256[:16]}")
    module.__file__ = source.path
    sys.modules[module.__name__] = module
    exec(compile(source.text, file, "exec"), vars(module))
    if not {"tournament_variants", "tournament_scenarios"} & {
        *implemented_hooks(manager_for(module))
    }:
        raise UsageError(
            "it offers no variant and no scenario. A file of strategies goes after `run` instead."
        )
    return module


def _reporting(origin: str, action: Callable[[], Offered]) -> Offered:
    """Run a plugin's code, turning a failure into one line that says where."""
    try:
        return action()
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == origin]
        place = f"{origin}:{lines[-1]}" if lines else origin
        reason = error if isinstance(error, UsageError) else f"{type(error).__name__}: {error}"
        raise UsageError(f"{place}: {reason}") from None
