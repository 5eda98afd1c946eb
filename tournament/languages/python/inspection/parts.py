"""Lists what a function or an instance refers to, for `visiting.py` to follow."""

import gc
from types import FunctionType, MemberDescriptorType
from typing import Any

from tournament.languages.python.inspection.bytecode import Effects
from tournament.languages.python.inspection.holders import Named
from tournament.languages.python.inspection.special_methods import is_special


def globals_used_by(function: Any, effects: Effects) -> list[Named]:
    return [
        Named(name, function.__globals__.get(name, function.__builtins__.get(name)))
        for name in sorted(effects.globals)
    ]


def closure_of(function: FunctionType) -> list[Named]:
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return [Named(name, cell) for name, cell in cells]


def defaults_of(function: FunctionType) -> list[Named]:
    code = function.__code__
    values = function.__defaults__ or ()
    names = code.co_varnames[code.co_argcount - len(values) :]
    defaults = dict(zip(names, values, strict=False)) | (function.__kwdefaults__ or {})
    return [Named(name, value) for name, value in defaults.items()]


def attributes_used_by(bases: list[type], instance: object) -> list[object]:
    """The values of those that the bases' own methods mention, as `UserDict` mentions `data`."""
    members = [member for base in bases for member in vars(base).values()]
    methods = [member for member in members if type(member) is FunctionType]
    mentioned = {name for method in methods for name in method.__code__.co_names}
    attributes = getattr(instance, "__dict__", {})
    return [value for name, value in attributes.items() if name in mentioned]


def kept_in_c(instance: object) -> list[object]:
    """What it refers to besides its class and attributes. Only the garbage collector can tell."""
    if isinstance(instance, BaseException):  # Its traceback would lead to every frame.
        return list(instance.args)
    attributes = getattr(instance, "__dict__", {})
    seen_otherwise = {id(type(instance)), id(attributes), *map(id, attributes.values())}
    return [part for part in gc.get_referents(instance) if id(part) not in seen_otherwise]


def slots_of(kind: type) -> list[str]:
    return [
        attribute.__name__
        for ancestor in kind.__mro__
        for attribute in vars(ancestor).values()
        if type(attribute) is MemberDescriptorType and not is_special(attribute.__name__)
    ]
