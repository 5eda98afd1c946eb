"""What a Python function or class asks of the game, and how it is called."""

import inspect
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from tournament.languages.python.messages.contract import EntryNeedsAMethod, NotAFunction
from tournament.languages.python.signatures import (
    BrokenContract,
    constructor_parameters,
    read_by_entry,
    read_by_name,
    without_self,
)
from tournament.pig.arguments import FUNCTION_NAME
from tournament.pig.entry import Entry

# A strategy that is ready for a game. It takes the values of its contract's `arguments`.
Decide = Callable[..., object]


def defines(owner: object, method: str) -> bool:
    """Whether a class or an object has this method. Every class and function has a `__call__`."""
    if method != "__call__":
        return hasattr(owner, method)
    kind = owner if isinstance(owner, type) else type(owner)
    return any(inspect.isfunction(vars(ancestor).get(method)) for ancestor in kind.__mro__)


class Contract:
    """The terms on which one function, class or object plays. Raises BrokenContract if it cannot.

    An *argument* is what the game provides. A *parameter* is what the user may set.
    """

    def __init__(self, target: Any, entry: Entry | None = None) -> None:
        self.target = target
        self.name = entry.function if entry else FUNCTION_NAME
        self.function = getattr(target, self.name) if defines(target, self.name) else target
        self.is_class = inspect.isclass(target)
        self.is_instance = not self.is_class and inspect.ismethod(self.function)
        # The attributes that the game sets before each call. They are arguments, not memory.
        self.assigned = list(entry.assignments) if entry else []
        self.entry = entry

        if not callable(self.function):
            raise BrokenContract(NotAFunction(self.name, repr(self.function)))
        if self.assigned and not (self.is_class or self.is_instance):
            raise BrokenContract(EntryNeedsAMethod(self.name, str(entry)))

        declared = self._declared_by_function()
        if entry:
            self._call = read_by_entry(declared, entry)
        else:
            self._call = read_by_name(declared, self.function)
        self._constructor = constructor_parameters(target) if self.is_class else {}
        self.arguments = self._call.arguments
        self.by_keyword = self._call.by_keyword
        self.own_names = self._call.own_names
        self.warnings = self._call.warnings

    @property
    def root(self) -> object:
        """The object from which all of its code can be reached."""
        return self.target if self.is_class else self.function

    @property
    def parameters(self) -> dict[str, object]:
        """Each with its default, or with None if it has none."""
        defaults = {
            name: None if parameter.default is parameter.empty else parameter.default
            for name, parameter in self._constructor.items()
        }
        return defaults | self._call.parameters

    @property
    def required(self) -> list[str]:
        """The parameters that have no default."""
        return [
            name
            for name, parameter in self._constructor.items()
            if parameter.default is parameter.empty
        ]

    @property
    def may_intercept(self) -> bool:
        """Whether setting the `assigned` attributes could run code of the strategy's own."""
        if not self.assigned:
            return False
        kind = self.target if self.is_class else type(self.function.__self__)
        if kind.__setattr__ is not object.__setattr__:
            return True
        return any(_has_setter(kind, attribute) for attribute in self.assigned)

    def instantiate(self, parameters: Mapping[str, object]) -> object:
        """A new game's instance; or the function, if the strategy is no class."""
        if not self.is_class:
            return self.function
        wanted = {name: value for name, value in parameters.items() if name in self._constructor}
        return self.target(**wanted)

    def self_of(self, instance: object) -> object:
        """What `self` is in a call, given what `instantiate` returned. None for a function."""
        return instance if self.is_class else getattr(instance, "__self__", None)

    def bind(self, instance: Any, parameters: Mapping[str, object]) -> Decide:
        """Ready what `instantiate` returned to be called."""
        function: Decide = getattr(instance, self.name) if self.is_class else instance
        rest = {name: value for name, value in parameters.items() if name not in self._constructor}
        if rest:
            function = partial(function, **rest)
        if self.entry and not self.entry.is_plain:
            return self.entry.adapted(function, self.self_of(instance))
        if self.by_keyword:
            return _passing_last_by_keyword(function, self.by_keyword)
        return function

    def _declared_by_function(self) -> list[inspect.Parameter]:
        declared = list(inspect.signature(self.function).parameters.values())
        if self.is_class and _is_ordinary_method(self.target, self.name):
            return without_self(declared, self.name)
        return declared


def _is_ordinary_method(kind: type, name: str) -> bool:
    """Whether it is neither a static method nor a class method."""
    return inspect.isfunction(inspect.getattr_static(kind, name, None))


def _has_setter(kind: type, attribute: str) -> bool:
    """A property has one. So has a slot, but that runs no code."""
    descriptor = inspect.getattr_static(kind, attribute, None)
    return hasattr(descriptor, "__set__") and not inspect.ismemberdescriptor(descriptor)


def _passing_last_by_keyword(function: Decide, keywords: list[str]) -> Decide:
    split = -len(keywords)

    def decide(*values: object) -> object:
        return function(*values[:split], **dict(zip(keywords, values[split:], strict=True)))

    return decide
