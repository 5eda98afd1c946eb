"""How far the libraries that strategies use can be trusted. Any that is not listed is doubted."""

import inspect
import random
import sys
from enum import Enum, auto
from types import SimpleNamespace


class Trust(Enum):
    PURE = auto()  # Its result depends on its arguments alone, and only MUTATORS change those.
    CHANCE = auto()  # It draws from the shared generator, which is seeded and watched.
    WATCHED = auto()  # It keeps nothing to itself, so whatever it changes or draws on can be seen.
    UNKNOWN = auto()  # It may keep or read something that cannot be seen.


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_PACKAGES = {
    Trust.PURE: _words(
        "abc bisect builtins cmath enum fractions itertools math numbers statistics typing"
    ),
    Trust.CHANCE: _words("random"),
    Trust.WATCHED: _words(
        """array collections copy csv dataclasses datetime decimal functools heapq io json logging
        ntpath numpy operator pandas pathlib pickle posixpath pprint re scipy secrets sitebuiltins
        sklearn string textwrap warnings"""
    ),
}

# The members that deserve more trust, or less, than the rest of their package.
_EXCEPTIONS = {
    "builtins": {
        Trust.WATCHED: _words("delattr getattr hash open setattr"),
        Trust.UNKNOWN: _words("__import__ eval exec globals id locals memoryview vars"),
    },
    "collections": {Trust.PURE: _words("Counter defaultdict deque")},
    "decimal": {Trust.UNKNOWN: _words("getcontext setcontext")},
    "functools": {Trust.PURE: _words("reduce")},
    "posix": {Trust.WATCHED: _words("getcwd")},
    "random": {Trust.WATCHED: _words("Random SystemRandom")},
    "sys": {Trust.WATCHED: _words("exit")},
    "time": {Trust.WATCHED: _words("sleep")},
    "types": {Trust.PURE: _words("SimpleNamespace")},
    "tournament": {
        Trust.PURE: _words("Rules Variant optimal_policy should_roll"),
        # The functions below are those that stand in for `input`, `time.time` and the like.
        Trust.CHANCE: _words("shared_draw"),
        Trust.WATCHED: _words(
            """DiceStatistics Die ask_nobody counted_sleep exit_saying_where now open_in_copy
            outside_input read_clock seed today utcnow"""
        ),
    },
}

# Every way in which pure library code changes a list, a dict or a set.
MUTATORS = _words(
    """add append clear difference_update discard extend insert insort insort_left insort_right
    intersection_update pop popitem remove reverse setdefault shuffle sort
    symmetric_difference_update update"""
)
# These belong to trusted libraries, but they read, set or keep the state of a generator.
UNPROVABLE = _words("gauss getstate kde_random samples seed setstate")

OPENS_FILES = _words("Path PosixPath WindowsPath open")
LOOKS_AT_FILES = _words("exists glob is_dir is_file iterdir stat tell")

_CONSTANT_PACKAGES = _words("fractions logging pathlib re typing")
_CONSTANT_TYPES = _words("Decimal GenericAlias Rules Variant _tuplegetter slice")
_OTHER_CONSTANTS = _words("_csv.writer csv.DictWriter functools._lru_list_elem")
_PACKAGES_FOR_FILES = _words("_csv csv logging pathlib")
_COMPILED_FUNCTIONS = _words("_ArrayFunctionDispatcher cython_function_or_method ufunc")

_PLAIN_BASES = (object, int, float, str, tuple, frozenset, list, set, dict, SimpleNamespace)
_PACKAGES_OF_PLAIN_BASES = _CONSTANT_PACKAGES | {"abc"}


def trust_in(module: str, member: str = "") -> Trust:
    """How far a member of a library's module can be trusted, or else the module as a whole."""
    package = module.partition(".")[0].lstrip("_")  # `_random` is the part of `random` in C.
    for trust, members in _EXCEPTIONS.get(package, {}).items():
        if member in members:
            return trust
    for trust, packages in _PACKAGES.items():
        if package in packages:
            return trust
    return Trust.UNKNOWN


def is_plain_base(base: type) -> bool:
    """Whether a class that extends it gains nowhere to keep things, but for a container's items."""
    return base in _PLAIN_BASES or _package_of(base) in _PACKAGES_OF_PLAIN_BASES


def is_routine(value: object) -> bool:
    """Whether it is a function in C or Cython, or one of NumPy's."""
    return inspect.isroutine(value) or type(value).__name__ in _COMPILED_FUNCTIONS


def module_of(routine: object) -> str:
    owner = getattr(routine, "__objclass__", routine)  # A method in C knows only its class.
    return getattr(owner, "__module__", None) or type(routine).__module__


def is_shared_generator(value: object) -> bool:
    """Whether it is the generator behind the functions of `random` or of `numpy.random`."""
    numpy = sys.modules.get("numpy.random.mtrand")
    return value is random._inst or (numpy is not None and value is numpy._rand)


def is_generator(value: object) -> bool:
    return isinstance(value, random.Random) or type(value).__module__.startswith("numpy.random")


def is_constant(value: object) -> bool:
    """Whether nothing that a strategy does to it could change a later answer."""
    package = _package_of(type(value))
    name = type(value).__name__
    if package in _CONSTANT_PACKAGES or name in _CONSTANT_TYPES:
        return True
    if f"{package}.{name}" in _OTHER_CONSTANTS:
        return True
    numpy = sys.modules.get("numpy")
    if numpy is None:
        return False
    return isinstance(value, numpy.number | numpy.bool | numpy.str_ | numpy.dtype)


def leads_to_files(value: object) -> bool:
    """Whether it is a path, a logger or the like, through which files can be read or written."""
    return _package_of(type(value)) in _PACKAGES_FOR_FILES


def _package_of(kind: type) -> str:
    return kind.__module__.partition(".")[0]
