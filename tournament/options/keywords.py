"""The keywords that the public functions share. Each is a field of Options, or one of the rules."""

import inspect
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import fields
from functools import wraps
from typing import Any, ParamSpec, TypedDict, TypeVar, cast, get_args

from tournament.options.options import Options
from tournament.pig.entry import Entry
from tournament.pig.rules import DEFAULT_GOAL, Rules
from tournament.pig.strategy import Array, Strategy
from tournament.pig.variants import BUILT_IN_VARIANTS, Variant
from tournament.plugins.trusted import TrustedPlugins
from tournament.support.errors import UsageError, did_you_mean
from tournament.support.seeds import seed_or_random

EntrantLike = str | os.PathLike[str] | Strategy | Callable[..., object] | Array

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Loading(TypedDict, total=False):
    """The rules, and how entrants are loaded."""

    goal: int
    sides: int | None
    variant: str | Variant
    entry: str | None
    timeout: float
    memory: int
    patience: float
    sandbox: bool
    classpath: str | os.PathLike[str] | None


class Playing(Loading, total=False):
    """With those for live games."""

    games: int | None
    margin: float | None
    seed: int | None
    jobs: int | None


Keywords = TypeVar("Keywords", Loading, Playing)

_DEFAULTS = {each.name: each.default for each in fields(Options)} | {
    "goal": DEFAULT_GOAL,
    "sides": None,
    "variant": "pig",
    "seed": None,
}


def options_from(keywords: Loading, players: int = 2, **own: Any) -> Options:
    """The one way from a public function to Options. `own` are fields that only it sets."""
    given: dict[str, Any] = {name: _DEFAULTS[name] for name in Playing.__annotations__}
    given.update(keywords)
    variant, entry = given.pop("variant"), given.pop("entry")
    # Asking the plugins would take as long as evaluating a policy.
    if not isinstance(variant, Variant) and variant not in [v.name for v in BUILT_IN_VARIANTS]:
        variant = TrustedPlugins().variant(variant)
    goal, sides = given.pop("goal"), given.pop("sides")
    rules = Rules(goal=goal, sides=sides, variant=variant, players=players)
    given["seed"] = seed_or_random(given["seed"], is_secret=given["sandbox"])
    given["classpath"] = given["classpath"] and os.fspath(given["classpath"])
    return Options(rules=rules, entry=Entry.parse(entry) if entry else None, **given, **own)


def keywords_of(options: Options, kind: type[Keywords]) -> Keywords:
    """The way back, for a command that calls a public function."""
    rules, entry = options.rules, options.entry and str(options.entry)
    known = {"goal": rules.goal, "sides": rules.sides, "variant": rules.roll, "entry": entry}
    return cast(Keywords, {name: (vars(options) | known)[name] for name in kind.__annotations__})


def with_keywords(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Spells out its `**keywords: Unpack[...]` for `help`, and refuses any others."""
    signature = inspect.signature(function)
    *own, rest = signature.parameters.values()
    shared = [
        inspect.Parameter(name, rest.KEYWORD_ONLY, default=_DEFAULTS[name], annotation=hint)
        for name, hint in get_args(rest.annotation)[0].__annotations__.items()
    ]
    signature = signature.replace(parameters=[*own, *shared])

    @wraps(function)
    def checking(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        for name in sorted(keywords.keys() - signature.parameters.keys()):
            caller = function.__qualname__.removesuffix(".__init__")
            hint = did_you_mean(name, signature.parameters.keys() - {"self"})
            if name == "rules":
                hint = " Give goal, sides and variant."
            if name == "players":
                hint = " It is for two players only."
            raise TypeError(f"{caller}() got an unexpected keyword argument {name!r}.{hint}")
        return function(*arguments, **keywords)

    checking.__signature__ = signature  # type: ignore[attr-defined]
    return checking


def as_list(entrants: object) -> list[object]:
    """One entrant, or many. An array with a fourth axis is many."""
    if entrants is None:
        return []
    if isinstance(entrants, Mapping):  # Iterating would enter the names and drop the functions.
        raise UsageError("To name a function, enter Strategy(name, function), not a dict.")
    is_one_array = len(shape := getattr(entrants, "shape", ())) > 1 and (
        len(shape) != 4 or len(set(shape[1:])) > 1
    )
    if isinstance(entrants, str) or not isinstance(entrants, Iterable) or is_one_array:
        return [entrants]
    # A generator may hand out one array again and again, as it trains.
    is_lazy = isinstance(entrants, Iterator)
    if not (given := [e.copy() if is_lazy and hasattr(e, "flags") else e for e in entrants]):
        raise UsageError("The list of entrants is empty. Leave it out to get the default entrants.")
    return given
