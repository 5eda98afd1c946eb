"""Reads a function's signature: which names the game fills in, and which are the user's to set."""

import ast
import inspect
from dataclasses import dataclass, field
from inspect import Parameter

from tournament.languages.python.messages.contract import (
    DecoratorHidesArguments,
    EntryDoesNotFit,
    GivenNothing,
    KeepsItsDefault,
    LacksSelf,
    NeverGiven,
    NotFilledIn,
    UnknownArgument,
)
from tournament.messages.message import Message
from tournament.pig.arguments import ARGUMENTS, FUNCTION_NAME, LIVE_ARGUMENTS
from tournament.pig.entry import Entry
from tournament.support.errors import did_you_mean

_POSITION = ("turn_total", "score", "opponent_score")
# Somebody may well call a parameter `goal` or `rolls`. These are more likely to be a mistake.
_UNLIKELY_PARAMETERS = (*_POSITION, "opponent_scores", *LIVE_ARGUMENTS)
_STARRED = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)  # *args and **kwargs


class BrokenContract(Exception):
    """A strategy is not written in a way that the game can call."""

    def __init__(self, reason: Message) -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass
class Call:
    """How a function is to be called."""

    arguments: list[str] = field(default_factory=list)  # What the game provides, in order.
    by_keyword: list[str] = field(default_factory=list)  # The last of those, if they need names.
    parameters: dict[str, object] = field(default_factory=dict)  # With their defaults.
    own_names: dict[str, str] = field(default_factory=dict)  # For the game's values, by ours.
    warnings: list[NeverGiven] = field(default_factory=list)


def read_by_name(declared: list[Parameter], function: object) -> Call:
    """The usual contract, in which a strategy asks for each argument by its name."""
    if _is_a_wrapper(declared, function):
        raise BrokenContract(DecoratorHidesArguments(FUNCTION_NAME))
    call = Call()
    for parameter in declared:
        name = parameter.name
        if parameter.kind in _STARRED:
            call.warnings.append(GivenNothing(str(parameter)))
        elif _is_filled_in(parameter):
            call.arguments.append(name)
            # Passing by position is faster, but works only until a parameter has been skipped.
            if call.parameters or parameter.kind is Parameter.KEYWORD_ONLY:
                call.by_keyword.append(name)
        elif _has_default(parameter):
            call.parameters[name] = parameter.default
            if warning := _warning_about(parameter):
                call.warnings.append(warning)
        else:
            raise BrokenContract(UnknownArgument(FUNCTION_NAME, name))
    return call


def read_by_entry(declared: list[Parameter], entry: Entry) -> Call:
    """Another course's contract, in which `--entry` says what to pass."""
    if _unpacks(entry.call):  # Only calling it will show what it is given.
        return Call(entry.arguments)
    keywords = {str(keyword.arg): keyword for keyword in entry.call.keywords}
    try:
        given = inspect.Signature(declared).bind(*entry.call.args, **keywords).arguments
    except TypeError as error:
        raise BrokenContract(EntryDoesNotFit(entry.function, str(entry), str(error))) from None
    parameters = {
        parameter.name: parameter.default
        for parameter in declared
        if parameter.name not in given and _has_default(parameter)
    }
    values = {f"self.{name}": value for name, value in entry.assignments.items()}
    for name, value in given.items():
        values[name] = value.value if isinstance(value, ast.keyword) else value
    own_names = {value.id: name for name, value in values.items() if isinstance(value, ast.Name)}
    return Call(entry.arguments, parameters=parameters, own_names=own_names)


def without_self(declared: list[Parameter], method: str) -> list[Parameter]:
    if not declared or declared[0].name in ARGUMENTS:
        raise BrokenContract(LacksSelf(method))
    return declared[1:]


def constructor_parameters(kind: type) -> dict[str, Parameter]:
    declared = inspect.signature(kind).parameters.values()
    return {parameter.name: parameter for parameter in declared if parameter.kind not in _STARRED}


def _is_a_wrapper(declared: list[Parameter], function: object) -> bool:
    """Whether it is the `(*args, **kwargs)` closure that a decorator typically returns."""
    takes_anything = tuple(parameter.kind for parameter in declared) == _STARRED
    return takes_anything and bool(getattr(function, "__closure__", None))


def _has_default(parameter: Parameter) -> bool:
    return parameter.default is not Parameter.empty


def _is_filled_in(parameter: Parameter) -> bool:
    """One that is keyword-only and has a default is the user's, whatever it is called."""
    # The game did not always provide `seat`, so an older strategy may have one of its own.
    may_be_the_users = parameter.kind is Parameter.KEYWORD_ONLY or parameter.name == "seat"
    is_the_users = may_be_the_users and _has_default(parameter)
    return parameter.name in ARGUMENTS and not is_the_users


def _warning_about(parameter: Parameter) -> NeverGiven | None:
    """A warning if the author probably expects the game to fill this parameter in."""
    if parameter.name in _UNLIKELY_PARAMETERS:
        return NotFilledIn(parameter.name)
    if parameter.kind is not Parameter.KEYWORD_ONLY and did_you_mean(parameter.name, _POSITION):
        return KeepsItsDefault(parameter.name)
    return None


def _unpacks(call: ast.Call) -> bool:
    """Whether it has a `*` or a `**`."""
    has_star = any(isinstance(argument, ast.Starred) for argument in call.args)
    return has_star or any(keyword.arg is None for keyword in call.keywords)
