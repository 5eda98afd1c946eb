"""What a Python function or class asks of the game, and how it is called."""

import ast
import inspect
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, cast

from tournament.pig.arguments import (
    ARGUMENTS,
    FUNCTION_NAME,
    LIVE_ARGUMENTS,
    not_provided,
    suggestion_for,
)
from tournament.pig.entry import Entry
from tournament.support.errors import did_you_mean


class BrokenContract(Exception):
    """A strategy asks for, or answers with, something that the game does not know."""


class MeaninglessAnswer(BrokenContract):
    pass


def defines(owner: object, method: str) -> bool:
    """Whether a class or an object has this method. Every class and function has a `__call__`."""
    if method != "__call__":
        return hasattr(owner, method)
    kind = owner if isinstance(owner, type) else type(owner)
    return any(inspect.isfunction(vars(each).get(method)) for each in kind.__mro__)


class Contract:
    """What one function or class wants from the game, read from its signature."""

    def __init__(self, target: Any, entry: Entry | None = None) -> None:
        self.target, self.entry = target, entry
        self.name = entry.function if entry else FUNCTION_NAME
        self.is_class = inspect.isclass(target)
        self.function = getattr(target, self.name) if defines(target, self.name) else target
        self.root = target if self.is_class else self.function
        self.is_instance = not self.is_class and inspect.ismethod(self.function)
        self.arguments: list[str] = []  # What the game provides.
        self.parameters: dict[str, object] = {}  # What a user may set, with the defaults.
        self.required: list[str] = []  # The parameters that have no default.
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
            if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
                is_required = each.default is each.empty
                self.parameters[each.name] = None if is_required else each.default
                self.required += [each.name] * is_required
                self._for_constructor.add(each.name)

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
                if each.name in (*ARGUMENTS[:3], "opponent_scores", *LIVE_ARGUMENTS):
                    self.doubts.append(
                        f"{each.name!r} is keyword-only with a default, so it is a parameter, and "
                        "the game does not fill it in. Remove the default if it should."
                    )
                elif not keyword_only and did_you_mean(each.name, ARGUMENTS[:3]):
                    hint = suggestion_for(each.name)
                    self.doubts.append(f"{each.name!r} always keeps its default value.{hint}")
            else:
                raise BrokenContract(f"{self.name} {not_provided(each.name)}")

    def _follow(self, entry: Entry, wanted: list[inspect.Parameter]) -> None:
        if entry.assignments and not (self.is_class or self.is_instance):
            raise BrokenContract(
                f"{self.name} must be a method of a class, to be called as {entry}."
            )
        self.arguments, self._by_position = entry.arguments, len(entry.arguments)
        keywords = {each.arg or "": each for each in entry.call.keywords}
        if "" in keywords or any(isinstance(each, ast.Starred) for each in entry.call.args):
            return  # Only calling it will show what these unpack to.
        try:
            bound = inspect.Signature(wanted).bind(*entry.call.args, **keywords)
        except TypeError as error:
            raise BrokenContract(f"{self.name} cannot be called as {entry}: {error}.") from None
        for each in wanted:
            if each.name not in bound.arguments and each.default is not each.empty:
                self.parameters[each.name] = each.default

    @property
    def assigned(self) -> list[str]:
        """The attributes that the game sets before each call. They are arguments, not memory."""
        return list(self.entry.assignments) if self.entry else []

    @property
    def may_intercept(self) -> bool:
        """Whether setting those could run code of the strategy's own."""
        kind = self.target if self.is_class else type(getattr(self.function, "__self__", None))
        setters = [inspect.getattr_static(kind, name, None) for name in self.assigned]
        is_custom = bool(setters) and kind.__setattr__ is not object.__setattr__
        return is_custom or any(
            hasattr(each, "__set__") and not inspect.ismemberdescriptor(each) for each in setters
        )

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
        if self.entry and not self.entry.is_plain:
            owner = instance if self.is_class else getattr(instance, "__self__", None)
            return self.entry.adapted(function, owner)
        count, by_name = self._by_position, self.arguments[self._by_position :]
        if not by_name:
            return cast(Callable[..., object], function)
        return lambda *given: function(
            *given[:count], **dict(zip(by_name, given[count:], strict=True))
        )
