"""The methods that Python calls by itself, so that a strategy can run them without naming them."""

from collections.abc import Iterator
from types import FunctionType, GetSetDescriptorType, MemberDescriptorType, WrapperDescriptorType

from tournament.languages.python.inspection.bytecode import Effects
from tournament.languages.python.inspection.holders import Named
from tournament.languages.python.modules import Modules

# An instance does not run these again. Code must first get at its class.
CONSTRUCTORS = ("__init__", "__new__", "__post_init__", "__init_subclass__")

_CALLED_BY_AN_ENUM = "_missing_"
# These seldom run, and often use `__dict__` or `id`, which would have a sound strategy played live.
# So they are not read, and a class that has one is cross-checked instead.
_GIVE_TEXT = ("__repr__", "__str__")
# `print(file=log)` calls the first, and `dict(table)` the second. They are read only if named.
_CALLED_BY_BUILT_INS = ("write", "keys")
_NOT_READ = (*_GIVE_TEXT, "__annotate_func__")  # Python writes the last from the annotations.
_FILE_OF_GENERATED_CODE = "<string>"


def is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def special_methods_of(kind: type) -> Iterator[Named]:
    """Those to be read, of all that the class defines, whether as functions or in any other way."""
    for name, attribute in vars(kind).items():
        is_called_unasked = is_special(name) or name == _CALLED_BY_AN_ENUM
        if is_called_unasked and name not in _NOT_READ and _runs_code(attribute):
            yield Named(name, attribute)


def has_unread_methods(kind: type, modules: Modules) -> bool:
    """Whether it has any of its own that Python may call. An enum's `__repr__` is a library's."""
    names = (*_GIVE_TEXT, *_CALLED_BY_BUILT_INS)
    methods = [vars(kind)[name] for name in names if name in vars(kind)]
    return not all(_is_a_librarys(method, modules) for method in methods)


def gets_at_a_class(effects: Effects) -> bool:
    """Whether the code may get from an instance to its class, and so make another.

    The methods that a dataclass generates only compare the class, or name it.
    """
    lines = [effects.names[name] for name in ("type", "__class__") if name in effects.names]
    return any(line.path != _FILE_OF_GENERATED_CODE for line in lines)


def _runs_code(attribute: object) -> bool:
    if isinstance(attribute, MemberDescriptorType | GetSetDescriptorType):  # Such as `__dict__`.
        return False
    return callable(attribute) or hasattr(type(attribute), "__get__")


def _is_a_librarys(method: object, modules: Modules) -> bool:
    if isinstance(method, FunctionType):
        return modules.is_library(method.__globals__) and not hasattr(method, "__wrapped__")
    return isinstance(method, WrapperDescriptorType)
