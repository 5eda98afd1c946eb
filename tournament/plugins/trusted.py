"""Loads the plugins that offer variants and scenarios. They run in the main process."""

import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from tournament.pig.rules import variant_named
from tournament.pig.variants import BUILT_IN_VARIANTS, Variant
from tournament.plugins.hooks import hookimpl, implemented_hooks, manager_for
from tournament.plugins.installed import installed_entry_points
from tournament.submissions.reading import read_file
from tournament.support.console import log
from tournament.support.errors import TournamentError, UsageError

_VARIANTS = "tournament_variants"
_SCENARIOS = "tournament_scenarios"

Offered = TypeVar("Offered")


class BuiltInVariants:
    @hookimpl
    def tournament_variants(self) -> Sequence[Variant]:
        return BUILT_IN_VARIANTS


class TrustedPlugins:
    """The files given to `--plugin`, and installed packages, which load only when needed."""

    def __init__(self, files: Sequence[str] = ()) -> None:
        self.files = tuple(files)
        self._modules: dict[str, ModuleType] = {}
        for file in files:
            with _failures_placed_in(file):
                self._modules[file] = _load_file(file)

    def variant(self, name: str) -> Variant:
        built_in = _offered_by(BuiltInVariants(), _VARIANTS, Variant)
        from_files = self._offered_by_files(_VARIANTS, Variant)
        variants = [*built_in, *from_files]
        if name not in [variant.name for variant in variants]:
            variants = [*built_in, *_offered_by_packages(_VARIANTS, Variant), *from_files]
        variant = variant_named(name, variants)
        if any(other.name == variant.name and other != variant for other in variants):
            raise UsageError(f"Two different variants are named {variant.name!r}. Rename one.")
        return variant

    def scenarios(self, kind: type[Offered], built_in: object) -> list[Offered]:
        """`kind` is click's Command, and `built_in` the plugin that has our own scenarios."""
        return [
            *_offered_by(built_in, _SCENARIOS, kind),
            *_offered_by_packages(_SCENARIOS, kind),
            *self._offered_by_files(_SCENARIOS, kind),
        ]

    def _offered_by_files(self, hook: str, kind: type[Offered]) -> list[Offered]:
        offers = []
        for file, module in self._modules.items():
            with _failures_placed_in(file):
                offers += _offered_by(module, hook, kind)
        return offers


def _offered_by_packages(hook: str, kind: type[Offered]) -> list[Offered]:
    """Asks one package at a time, so that a broken one hides no other."""
    offers = []
    for point in installed_entry_points():
        try:
            with _failures_placed_in(point.value):
                offers += _offered_by(point.load(), hook, kind)
        except TournamentError as error:
            log.warning("skipping the installed plugin %s", error)
    return offers


def _offered_by(plugin: object, hook: str, kind: type[Offered]) -> list[Offered]:
    """A hook may return one thing, or any number of them."""
    offers = []
    call_hook = getattr(manager_for(plugin).hook, hook)
    for returned in call_hook():
        offers += [returned] if isinstance(returned, kind) else list(returned)
    for offer in offers:
        if not isinstance(offer, kind):
            raise UsageError(f"{hook} must return a list of {kind.__name__}, not {offer!r}.")
    return offers


def _load_file(file: str) -> ModuleType:
    if not Path(file).is_file():
        raise UsageError("there is no such plugin file.")
    source = read_file(Path(file), file)
    if source.problem:
        raise UsageError(str(source.problem))
    module = ModuleType(f"tournament_plugin_{source.sha256[:16]}")
    module.__file__ = source.path
    sys.modules[module.__name__] = module  # Dataclasses look their module up there.
    exec(compile(source.text, file, "exec"), vars(module))
    if {_VARIANTS, _SCENARIOS}.isdisjoint(implemented_hooks(manager_for(module))):
        raise UsageError(
            "it offers no variant and no scenario. A file of strategies goes after `run` instead."
        )
    return module


@contextmanager
def _failures_placed_in(origin: str) -> Iterator[None]:
    """Turns any failure of a plugin's code into one line that says where it was."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == origin]
        place = f"{origin}:{lines[-1]}" if lines else origin
        reason = error if isinstance(error, UsageError) else f"{type(error).__name__}: {error}"
        raise UsageError(f"{place}: {reason}") from None
