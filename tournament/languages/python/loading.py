"""Runs a source's code, and collects its strategies through the pluggy hooks."""

import inspect
import io
import pickle
import pkgutil
import re
import sys
from base64 import b64decode
from collections.abc import Iterable
from types import ModuleType
from typing import Any

import pluggy

from tournament.languages.python.contract import Contract, defines
from tournament.languages.python.definition import definition_pattern
from tournament.languages.python.importing import Importer
from tournament.languages.python.messages import loading as said
from tournament.languages.python.missing import no_strategy
from tournament.languages.python.modules import Modules
from tournament.languages.python.signatures import BrokenContract
from tournament.messages.faults import Fault
from tournament.messages.message import Worded
from tournament.pig.arguments import FUNCTION_NAME
from tournament.pig.entry import Entry
from tournament.pig.rules import Rules
from tournament.pig.strategy import Strategy
from tournament.plugins.hooks import PROJECT, hookimpl, implemented_hooks, manager_for
from tournament.submissions.sources import FileSource, ObjectSource, PackageSource, Source, spelling

_STRATEGY_HOOKS = {"tournament_strategies", "tournament_strategy_named"}


class _PlainPlugin:
    """Registers strategies for a source that has no hook of its own. One serves every load."""

    def __init__(self) -> None:
        self._strategies: list[Strategy] = []
        self._manager = manager_for(self)

    @hookimpl
    def tournament_strategies(self) -> list[Strategy]:
        return self._strategies

    def offering(self, strategies: list[Strategy]) -> pluggy.PluginManager:
        self._strategies = strategies
        return self._manager


_PLAIN = _PlainPlugin()


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, name: str) -> object:
        return pkgutil.resolve_name(name)


def load(source: Source, importer: Importer, entry: Entry | None) -> pluggy.PluginManager:
    """Run the source from the top, and return a manager that holds it as a plugin."""
    if isinstance(source, ObjectSource):
        sys.path += [folder for folder in source.import_path if folder not in sys.path]
        unpickler = _Unpickler(io.BytesIO(b64decode(source.pickled)))
        value, imported_later = unpickler.load(), unpickler.load()
        sys.modules.update(imported_later)
        strategy = value if isinstance(value, Strategy) else Strategy(source.name, value)
        return _PLAIN.offering([strategy])
    if isinstance(source, FileSource):
        module = importer.run(source, re.compile(definition_pattern(entry), re.MULTILINE))
    else:
        assert isinstance(source, PackageSource)
        module = pkgutil.resolve_name(source.entry_point)
    may_have_hooks = any(name.startswith((PROJECT, "hookimpl")) for name in dir(module))
    hooks = set(implemented_hooks(manager := manager_for(module)) if may_have_hooks else ())
    if hooks & _STRATEGY_HOOKS:
        return manager
    if strategies := _plain_strategies(module, source.name, entry):
        return _PLAIN.offering(strategies)
    if hooks and isinstance(source, PackageSource):
        return manager
    if hooks:
        raise Fault(
            Worded("it offers variants or scenarios, not strategies. Load it with --plugin.")
        )
    raise no_strategy(getattr(source, "text", ""), entry.function if entry else FUNCTION_NAME)


def strategies_of(
    manager: pluggy.PluginManager, named: str | None, rules: Rules
) -> dict[str, Strategy]:
    """All that it offers; or, if `named`, what its families offer under that name."""
    if named:
        spellings = dict.fromkeys([named, named.replace("-", "_")])
        asked = (manager.hook.tournament_strategy_named(name=n, rules=rules) for n in spellings)
        found = next((each for each in asked if each is not None), None)
        return {} if found is None else {_checked(found).name: _checked(found)}
    strategies: dict[str, Strategy] = {}
    for offered in manager.hook.tournament_strategies(rules=rules):
        for strategy in map(_checked, offered if isinstance(offered, Iterable) else [offered]):
            if strategies.setdefault(strategy.name, strategy) is not strategy:
                raise BrokenContract(said.OffersNamesakes(strategy.name))
    if not strategies and implemented_hooks(manager) == ["tournament_strategies"]:
        raise BrokenContract(said.OffersNothing())
    return strategies


def contract_of(strategy: Strategy, modules: Modules, entry: Entry | None) -> Contract:
    """`--entry` applies only to functions of its name; others keep the usual contract."""
    target = strategy.should_roll
    follows = entry and (
        defines(target, entry.function)
        or any(vars(each).get(entry.function) is target for each in modules.own().values())
    )
    return Contract(target, entry if follows else None)


def _checked(offered: object) -> Strategy:
    if not isinstance(offered, Strategy):
        raise BrokenContract(said.OffersWrongType(type(offered).__name__))
    if not isinstance(offered.name, str) or not offered.name.strip():
        raise BrokenContract(said.StrategyLacksAName(repr(offered.name)))
    description = str(offered.description or _summary(offered.should_roll))
    return Strategy(
        spelling(str(offered.name)),
        offered.should_roll,
        description.encode(errors="replace").decode(),
    )


def _summary(*documented: object) -> str:
    """The first paragraph of the first docstring that the user wrote."""
    for each in documented:
        is_written = inspect.isroutine(each) or inspect.isclass(each) or inspect.ismodule(each)
        if is_written and isinstance(each.__doc__, str) and each.__doc__.strip():
            return " ".join(inspect.cleandoc(each.__doc__).split("\n\n")[0].split())
    return ""


def _plain_strategies(module: Any, name: str, entry: Entry | None) -> list[Strategy]:
    for wanted in dict.fromkeys([entry.function if entry else FUNCTION_NAME, FUNCTION_NAME]):
        if hasattr(module, wanted) and not _is_a_librarys(getattr(module, wanted), wanted):
            function = getattr(module, wanted)
            return [Strategy(name, function, _summary(function, module))]
        classes = [each for each in _classes_in(module) if defines(each, wanted)]
        classes = [c for c in classes if not (c.__subclasses__() and _is_scaffolding(c, wanted))]
        if classes:
            return [
                Strategy(
                    name if len(classes) == 1 else f"{name}.{each.__name__}",
                    each,
                    _summary(each, getattr(each, wanted), module),
                )
                for each in classes
            ]
    return []


def _is_a_librarys(function: object, name: str) -> bool:
    """As after `from random import choice`, in a course whose function is called `choice`."""
    package = str(getattr(function, "__module__", None) or "numpy").partition(".")[0]
    is_known = package in sys.stdlib_module_names or package == "numpy"
    return is_known and getattr(function, "__name__", None) == name


def _is_scaffolding(base: type, method: str) -> bool:
    code = getattr(getattr(base, method), "__code__", None)
    is_unfinished = inspect.isabstract(base) or (code and "NotImplementedError" in code.co_names)
    return bool(is_unfinished) or base.__name__.startswith(("_", "Base"))


def _classes_in(module: ModuleType) -> list[Any]:
    values = [each for each in vars(module).values() if isinstance(each, type)]
    return list(dict.fromkeys(each for each in values if each.__module__ == module.__name__))
