"""Runs a source's code, and gives it back as a plugin, whether or not it was written as one."""

import io
import pickle
import pkgutil
import re
import sys
from base64 import b64decode
from types import ModuleType

import pluggy

from tournament.languages.python.definition import definition_pattern
from tournament.languages.python.discovery import strategies_in
from tournament.languages.python.importing import Importer
from tournament.languages.python.messages.loading import OffersOtherThings
from tournament.languages.python.missing import no_strategy
from tournament.messages.faults import Fault
from tournament.pig.arguments import FUNCTION_NAME
from tournament.pig.entry import Entry
from tournament.pig.strategy import Strategy
from tournament.plugins.hooks import (
    PROJECT,
    STRATEGY_HOOKS,
    hookimpl,
    implemented_hooks,
    manager_for,
)
from tournament.submissions.sources import FileSource, ObjectSource, PackageSource, Source, text_of


class _StandIn:
    """The plugin of a source that has no hooks of its own."""

    def __init__(self) -> None:
        self._strategies: list[Strategy] = []
        self._manager = manager_for(self)

    @hookimpl
    def tournament_strategies(self) -> list[Strategy]:
        return self._strategies

    def offering(self, strategies: list[Strategy]) -> pluggy.PluginManager:
        self._strategies = strategies
        return self._manager


# Making a manager takes longer than loading most strategies, so this one serves every load.
_STAND_IN = _StandIn()

# Python keeps this compiled, and so no process that is forked from here has to compile it again.
re.compile(definition_pattern(None), re.MULTILINE)


def load(source: Source, importer: Importer, entry: Entry | None) -> pluggy.PluginManager:
    """Run the source from the top. The manager that is returned holds it as its one plugin."""
    if isinstance(source, ObjectSource):
        return _STAND_IN.offering([_unpickled(source)])

    module = _module_of(source, importer, entry)
    plugin = manager_for(module) if _is_worth_registering(module) else None
    hooks = implemented_hooks(plugin) if plugin else []
    if plugin and any(hook in STRATEGY_HOOKS for hook in hooks):
        return plugin
    if strategies := strategies_in(module, source.name, entry):
        return _STAND_IN.offering(strategies)
    if not plugin or not hooks:
        raise no_strategy(text_of(source), entry.function if entry else FUNCTION_NAME)
    if isinstance(source, FileSource):
        raise Fault(OffersOtherThings())
    return plugin  # An installed package need not have any strategies.


def _module_of(source: Source, importer: Importer, entry: Entry | None) -> ModuleType:
    if isinstance(source, FileSource):
        return importer.run(source, re.compile(definition_pattern(entry), re.MULTILINE))
    assert isinstance(source, PackageSource)
    module: ModuleType = pkgutil.resolve_name(source.entry_point)
    return module


def _is_worth_registering(module: ModuleType) -> bool:
    """Says whether any of its names is like a hook's. If none is, it needs no manager."""
    return any(name.startswith((PROJECT, "hookimpl")) for name in dir(module))


class _Unpickler(pickle.Unpickler):
    """Reads what plugins/objects.py writes, in which some things are given only by name."""

    def persistent_load(self, name: str) -> object:
        return pkgutil.resolve_name(name)


def _unpickled(source: ObjectSource) -> Strategy:
    sys.path += [folder for folder in source.import_path if folder not in sys.path]
    unpickler = _Unpickler(io.BytesIO(b64decode(source.pickled)))
    value = unpickler.load()
    modules_imported_in_calls = unpickler.load()
    sys.modules.update(modules_imported_in_calls)
    return value if isinstance(value, Strategy) else Strategy(source.name, value)
