"""The keywords that the public functions share, and how they become Options.

Each keyword is an argument of Rules or a field of Options, and has its default there.
"""

import inspect
import os
import reprlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import wraps
from typing import Any, ParamSpec, TypedDict, TypeVar, get_args

from tournament.options.options import RULE_NAMES, Options, make_options, mention_assumed_rules
from tournament.pig.entry import Entry
from tournament.pig.rules import Rules
from tournament.pig.strategy import Array, Strategy
from tournament.pig.variants import BUILT_IN_VARIANTS, Variant
from tournament.plugins.trusted import TrustedPlugins
from tournament.support.errors import UsageError, did_you_mean
from tournament.support.text import listed

EntrantLike = str | os.PathLike[str] | Strategy | Callable[..., object] | Array

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_WORDS_FOR_OPPONENT = ("against", "opponent", "baseline")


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
    classpath: str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None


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
    paths = [classpath] if isinstance(classpath, str | os.PathLike) else classpath or []
    choices["classpath"] = os.pathsep.join(os.fspath(path) for path in paths) or None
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
    caller = function.__qualname__.removesuffix(".__init__")
    parameters = signature.parameters.values()
    by_position = [each.name for each in parameters if each.kind is not each.KEYWORD_ONLY]

    @wraps(function)
    def checking(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        if len(arguments) > len(by_position):
            raise TypeError(f"{caller}() {_too_many(by_position)}")
        unknown = sorted(keywords.keys() - signature.parameters.keys())
        if unknown:
            hint = _hint(unknown[0], signature.parameters.keys() - {"self"})
            raise TypeError(f"{caller}() got an unexpected keyword argument {unknown[0]!r}.{hint}")
        for name, value in keywords.items():
            _check_type(name, value)
        return function(*arguments, **keywords)

    checking.__signature__ = signature  # type: ignore[attr-defined]
    return checking


def _check_type(keyword: str, value: Any) -> None:
    """Refuse a wrong type for a keyword that is not a number or a rule, which have their limits."""
    if value is None:
        return
    is_path = isinstance(value, str | os.PathLike)
    match keyword:
        case "exact" | "strict" | "sandbox":
            # Any text would count as true, even "no".
            wanted, fits = "True or False", not isinstance(value, Iterable) and value in (0, 1)
        case "entry" | "cluster" | "rank_by":
            wanted, fits = "a string", isinstance(value, str)
        case "variant":
            wanted, fits = "a name or a Variant", isinstance(value, str | Variant)
        case "file" | "roster" | "results":
            wanted, fits = "a path", is_path
        case "classpath":
            wanted, fits = "a path, or a list of them", is_path or _is_list_of_paths(value)
        case "live":
            wanted, fits = "a name, or a list of names", _may_be_names(value)
        case _:
            return
    if not fits:
        raise UsageError(f"{keyword} must be {wanted}, not {reprlib.repr(value)}.")


def _may_be_names(value: object) -> bool:
    if isinstance(value, Collection):
        return all(isinstance(name, str) for name in value)
    return isinstance(value, Iterable)  # To look into a generator would use it up.


def _is_list_of_paths(value: object) -> bool:
    if not isinstance(value, list | tuple):
        return False
    return all(isinstance(item, str | os.PathLike) for item in value)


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


def _too_many(by_position: Sequence[str]) -> str:
    names = [name for name in by_position if name != "self"]
    as_a_list = " Put several entrants in one list." if "entrants" in names else ""
    return f"takes only {listed(names)} by position, and the rest by name.{as_a_list}"


def _hint(unknown: str, known: Collection[str]) -> str:
    if unknown == "rules":
        return " Give goal, sides and variant."
    if unknown == "players":
        return " It is for two players only."
    if unknown == "plugin":
        return " Give the Variant itself as variant, or the Strategy as an entrant."
    if unknown in _WORDS_FOR_OPPONENT:
        for word in _WORDS_FOR_OPPONENT:
            if word in known:
                return f" Did you mean {word!r}?"
    if "ranges" in known:
        as_a_range = f' To tune it, give ranges={{"{unknown}": ...}}.'
        return did_you_mean(unknown, known, cutoff=0.75) or as_a_range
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
