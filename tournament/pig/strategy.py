"""What a strategy is, what it may ask for, and how it is called."""

import inspect
import keyword
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, cast

from tournament.support.errors import UsageError, did_you_mean, flag
from tournament.support.text import listed

FUNCTION_NAME = "should_roll"
ARGUMENTS = ("turn_total", "score", "opponent_score", "rolls", "goal", "rules", "history", "rng")
LIVE_ARGUMENTS = ("history", "rng")
# Words in an unknown name that give away what it means.
_ARGUMENT_WORDS = {
    "opponent_score": "opp|other|their|enemy|rival",
    "rolls": "roll",
    "turn_total": "turn|round|current|pot|pending",
    "goal": "goal|target",
    "score": "score|mine|bank",
}


@dataclass(frozen=True)
class Strategy:
    """A named way to play. `should_roll` is a function, or a class with that method."""

    name: str
    should_roll: Callable[..., object]
    description: str = ""


class BrokenContract(Exception):
    """A strategy asks for, or answers with, something that the game does not know."""


class Entry(NamedTuple):
    """Another course's name for `should_roll`, and what to pass it, in order."""

    function: str
    arguments: tuple[str, ...]

    @classmethod
    def parse(cls, text: str) -> "Entry":
        match = re.fullmatch(r"\s*(\w+)\s*\((.*)\)\s*", text)
        if not match or not match[1].isidentifier() or keyword.iskeyword(match[1]):
            example = "choice(turn_total, score, opponent_score)"
            raise UsageError(f"{flag('entry')} must look like {example!r}, not {text!r}.")
        arguments = tuple(word.strip() for word in match[2].split(",") if word.strip())
        for name in arguments:
            if name not in ARGUMENTS:
                raise UsageError(f"{flag('entry')} {_not_provided(name)}")
        return cls(match[1], arguments)

    def __str__(self) -> str:
        return f"{self.function}({', '.join(self.arguments)})"


def likely_argument(name: str) -> str | None:
    """What the game calls the thing that someone else has called `name`."""
    if name in ARGUMENTS:
        return name
    return next(
        (ours for ours, words in _ARGUMENT_WORDS.items() if re.search(words, name.lower())), None
    )


def _suggestion(name: str) -> str:
    likely = likely_argument(name)
    return f" Did you mean {likely!r}?" if likely else did_you_mean(name, ARGUMENTS)


def _not_provided(name: str) -> str:
    hint = _suggestion(name) or f" It provides {listed(ARGUMENTS)}."
    return f"asks for {name!r}, which the game does not provide.{hint}"


class Contract:
    """What one function or class wants from the game, read from its signature."""

    def __init__(self, target: Any, entry: Entry | None = None) -> None:
        self.target = target
        self.name = entry.function if entry else FUNCTION_NAME
        self.is_class = inspect.isclass(target)
        self.function = getattr(target, self.name, target)
        self.root = target if self.is_class else self.function
        self.is_instance = not self.is_class and inspect.ismethod(self.function)
        self.arguments: list[str] = []  # What the game provides.
        self.parameters: dict[str, object] = {}  # What a user may set, with the defaults.
        self.doubts: list[str] = []
        self._by_position = 0  # How many of the arguments need no names in a call.
        self._for_constructor: set[str] = set()
        if not callable(self.function):
            raise BrokenContract(f"{self.name} must be a function, not {self.function!r}.")
        wanted = list(inspect.signature(self.function).parameters.values())
        if self.is_class:
            wanted = self._without_self(wanted)
            self._read_constructor()
        if entry:
            self._follow(entry, wanted)
        else:
            self._read(wanted)

    def _without_self(self, wanted: list[inspect.Parameter]) -> list[inspect.Parameter]:
        if not inspect.isfunction(inspect.getattr_static(self.target, self.name, None)):
            return wanted
        if not wanted or wanted[0].name in ARGUMENTS:
            raise BrokenContract(f"{self.name} is a method, so its first argument must be 'self'.")
        return wanted[1:]

    def _read_constructor(self) -> None:
        for each in inspect.signature(self.target).parameters.values():
            if each.default is not each.empty:
                self.parameters[each.name] = each.default
                self._for_constructor.add(each.name)
            elif each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
                raise BrokenContract(
                    f"{self.target.__name__} needs {each.name!r} to be created. Give it a default."
                )

    def _read(self, wanted: list[inspect.Parameter]) -> None:
        is_wrapper = [each.kind.name for each in wanted] == ["VAR_POSITIONAL", "VAR_KEYWORD"]
        if is_wrapper and getattr(self.function, "__closure__", None):
            raise BrokenContract(
                f"a decorator hides the arguments of {self.name}. Use functools.wraps in it."
            )
        in_order = True  # Passing by position is faster, but only works until one is skipped.
        for each in wanted:
            has_default = each.default is not each.empty
            keyword_only = each.kind == each.KEYWORD_ONLY
            if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
                self.doubts.append(f"{each} is given nothing: name each argument that you want.")
            elif each.name in ARGUMENTS and not (keyword_only and has_default):
                self.arguments.append(each.name)
                self._by_position += in_order and not keyword_only
            elif has_default:
                in_order = False
                self.parameters[each.name] = each.default
                if each.name in ("turn_total", "score", "opponent_score", *LIVE_ARGUMENTS):
                    self.doubts.append(
                        f"{each.name!r} is keyword-only with a default, so it is a parameter, and "
                        "the game does not fill it in. Remove the default if it should."
                    )
                elif not keyword_only and did_you_mean(each.name, ARGUMENTS[:3]):
                    hint = _suggestion(each.name)
                    self.doubts.append(f"{each.name!r} always keeps its default value.{hint}")
            else:
                raise BrokenContract(f"{self.name} {_not_provided(each.name)}")

    def _follow(self, entry: Entry, wanted: list[inspect.Parameter]) -> None:
        try:
            bound = inspect.Signature(wanted).bind(*entry.arguments)
        except TypeError as error:
            raise BrokenContract(f"{self.name} cannot be called as {entry}: {error}.") from None
        self.arguments, self._by_position = list(entry.arguments), len(entry.arguments)
        for each in wanted:
            if each.name not in bound.arguments and each.default is not each.empty:
                self.parameters[each.name] = each.default

    def instantiate(self, parameters: Mapping[str, object]) -> object:
        """A new game's instance; or the function, if it is no class."""
        if not self.is_class:
            return self.function
        return self.target(**{k: v for k, v in parameters.items() if k in self._for_constructor})

    def bind(self, instance: Any, parameters: Mapping[str, object]) -> Callable[..., object]:
        """A function that takes the values of `arguments`, in that order."""
        function = getattr(instance, self.name) if self.is_class else instance
        if own := {k: v for k, v in parameters.items() if k not in self._for_constructor}:
            function = partial(function, **own)
        count, by_name = self._by_position, self.arguments[self._by_position :]
        if not by_name:
            return cast(Callable[..., object], function)
        return lambda *given: function(
            *given[:count], **dict(zip(by_name, given[count:], strict=True))
        )
