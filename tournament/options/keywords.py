"""The keywords that the public functions share, and how they become Options.

Each keyword is an argument of Rules or a field of Options, and has its default there.
"""

import inspect
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import wraps
from typing import Any, ParamSpec, TypedDict, TypeVar, get_args

from tournament.options.options import RULE_NAMES, Options, make_options, mention_assumed_rules
from tournament.pig.entry import Entry
from tournament.pig.rules import Rules
from tournament.pig.strategy import Array, Strategy
from tournament.pig.variants import BUILT_IN_VARIANTS, Variant
from tournament.plugins.trusted import TrustedPlugins
from tournament.support.errors import UsageError, did_you_mean

EntrantLike = str | os.PathLike[str] | Strategy | Callable[..., object] | Array

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Loading(TypedDict, total=False):
    """The keywords for the rules, and for how entrants are loaded."""

    goal: int
    sides: int | None
    variant: str | Variant
    auto_hold: bool
    auto_roll: bool
    ending: str
    entry: str | None
    timeout: float
    memory: int
    patience: float
    sandbox: bool
    classpath: str | os.PathLike[str] | None


class Playing(Loading, total=False):
    """The keywords of a function that may also play live games."""

    games: int | None
    margin: float | None
    seed: int | None
    jobs: int | None


def options_from(keywords: Loading, players: int = 2, **more_choices: Any) -> Options:
    """Make Options from a public function's keywords, and from any choices that only it has."""
    choices: dict[str, Any] = {**keywords, "players": players, **more_choices}
    if "variant" in keywords:
        choices["variant"] = _variant(keywords["variant"])
    entry = keywords.get("entry")
    choices["entry"] = Entry.parse(entry) if entry else None
    classpath = keywords.get("classpath")
    if classpath:
        choices["classpath"] = os.fspath(classpath)
    options = make_options(**choices)
    mention_assumed_rules(options, chosen=keywords)
    return options


def _variant(variant: str | Variant) -> str | Variant:
    """Look among the plugins only if need be: that takes as long as evaluating a policy."""
    built_in_names = [built_in.name for built_in in BUILT_IN_VARIANTS]
    if isinstance(variant, Variant) or variant in built_in_names:
        return variant
    return TrustedPlugins().variant(variant)


def with_keywords(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Spell out a function's `**keywords: Unpack[...]` for `help`, and refuse any others."""
    signature = _spelt_out(inspect.signature(function))

    @wraps(function)
    def checking(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        unknown = sorted(keywords.keys() - signature.parameters.keys())
        if unknown:
            caller = function.__qualname__.removesuffix(".__init__")
            hint = _hint(unknown[0], signature.parameters.keys() - {"self"})
            raise TypeError(f"{caller}() got an unexpected keyword argument {unknown[0]!r}.{hint}")
        return function(*arguments, **keywords)

    checking.__signature__ = signature  # type: ignore[attr-defined]
    return checking


def _spelt_out(signature: inspect.Signature) -> inspect.Signature:
    """Replace the last parameter, `**keywords`, with one for each key of its TypedDict."""
    *named, keywords = signature.parameters.values()
    [typed_dict] = get_args(keywords.annotation)
    keyword_only = inspect.Parameter.KEYWORD_ONLY
    for name, annotation in typed_dict.__annotations__.items():
        default = _default_of(name)
        named.append(inspect.Parameter(name, keyword_only, default=default, annotation=annotation))
    return signature.replace(parameters=named)


def _default_of(keyword: str) -> object:
    if keyword == "seed":
        return None  # One is drawn at random.
    if keyword in RULE_NAMES:
        return inspect.signature(Rules).parameters[keyword].default
    return getattr(Options, keyword)


def _hint(unknown: str, known: Collection[str]) -> str:
    if unknown == "rules":
        return " Give goal, sides and variant."
    if unknown == "players":
        return " It is for two players only."
    return did_you_mean(unknown, known)


def as_list(entrants: object) -> list[object]:
    """Return a list of entrants, whether the caller gave none, one or many."""
    if entrants is None:
        return []
    if isinstance(entrants, Mapping):  # Iterating would enter the names and drop the functions.
        raise UsageError("To name a function, enter Strategy(name, function), not a dict.")
    if isinstance(entrants, str) or not isinstance(entrants, Iterable) or _is_one_array(entrants):
        return [entrants]
    if isinstance(entrants, Iterator):
        # A generator may hand out one array again and again, changing it as it trains.
        given = [_copy_if_array(entrant) for entrant in entrants]
    else:
        given = list(entrants)
    if not given:
        raise UsageError("The list of entrants is empty. Leave it out to get the default entrants.")
    return given


def _is_one_array(entrants: object) -> bool:
    """Say whether this array is meant as one policy, even a misshapen one, and not as many."""
    if not hasattr(entrants, "shape"):
        return False
    shape = entrants.shape
    is_stack_of_policies = len(shape) == 4 and shape[1] == shape[2] == shape[3]
    return len(shape) > 1 and not is_stack_of_policies


def _copy_if_array(entrant: Any) -> object:
    is_numpy_array = hasattr(entrant, "flags")  # Asking NumPy would mean importing it.
    return entrant.copy() if is_numpy_array else entrant
