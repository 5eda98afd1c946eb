"""How far the libraries that strategies use can be trusted. Any that is not listed is doubted."""

import inspect
import random
import sys
from typing import Any

PURE = "its result depends on its arguments alone"
CHANCE = "it draws from the shared generator, which is seeded and watched"
WATCHED = "it keeps nothing to itself, so whatever it changes or draws on can be seen"
UNKNOWN = "it may keep or read something that cannot be seen"

# Of these, only what MUTATORS names changes its arguments.
_PURE = "builtins math cmath fractions itertools bisect statistics typing abc enum numbers"
_WATCHED = """numpy pandas scipy sklearn array collections copy csv dataclasses datetime decimal
    functools heapq io json logging operator pathlib pickle posixpath ntpath pprint re secrets
    sitebuiltins string textwrap warnings"""
_MODULES = {
    **dict.fromkeys(_PURE.split(), PURE),
    **dict.fromkeys(_WATCHED.split(), WATCHED),
    "random": CHANCE,
}
_EXCEPTIONS = {
    **dict.fromkeys(["optimal_policy", "should_roll", "Rules", "Variant"], ("tournament", PURE)),
    **dict.fromkeys(["shared_draw"], ("tournament", CHANCE)),
    **dict.fromkeys(["outside_input", "exit_saying_where", "seed"], ("tournament", WATCHED)),
    **dict.fromkeys(
        ["open_in_copy", "resolve_in_copy", "Die", "DiceStatistics"], ("tournament", WATCHED)
    ),
    **dict.fromkeys(["ask_nobody", "counted_sleep"], ("tournament", WATCHED)),
    **dict.fromkeys(["open", "getattr", "setattr", "delattr", "hash"], ("builtins", WATCHED)),
    **dict.fromkeys(["eval", "exec", "globals", "locals", "vars", "id"], ("builtins", UNKNOWN)),
    **dict.fromkeys(["__import__", "memoryview"], ("builtins", UNKNOWN)),
    **dict.fromkeys(["getcontext", "setcontext"], ("decimal", UNKNOWN)),
    **dict.fromkeys(["Counter", "defaultdict", "deque"], ("collections", PURE)),
    **dict.fromkeys(["Random", "SystemRandom"], ("random", WATCHED)),
    "SimpleNamespace": ("types", PURE),
    "reduce": ("functools", PURE),
    "sleep": ("time", WATCHED),
    "exit": ("sys", WATCHED),
    "getcwd": ("posix", WATCHED),
}

# Every way in which pure library code changes a list, a dict or a set.
MUTATORS = frozenset(
    """append extend insert pop remove clear sort reverse update setdefault popitem add discard
    difference_update intersection_update symmetric_difference_update shuffle insort insort_left
    insort_right""".split()  # noqa: SIM905
)
# These reach what the lists above do not cover.
UNPROVABLE = frozenset(["seed", "setstate", "getstate", "gauss", "samples", "kde_random"])
LOOKS_AT_FILES = frozenset(["exists", "stat", "is_file", "is_dir", "iterdir", "glob", "tell"])


def trust_in(module: str, name: str) -> str:
    package = module.partition(".")[0].lstrip("_")
    where, trust = _EXCEPTIONS.get(name, ("", ""))
    return trust if where == package else _MODULES.get(package, UNKNOWN)


def is_routine(value: Any) -> bool:
    """Whether it is a function, in C or Cython, or one of NumPy's."""
    kinds = ("ufunc", "_ArrayFunctionDispatcher", "cython_function_or_method")
    return inspect.isroutine(value) or type(value).__name__ in kinds


def module_of(routine: Any) -> str:
    owner = getattr(routine, "__objclass__", routine)
    return getattr(owner, "__module__", None) or type(routine).__module__


def is_shared_generator(value: object) -> bool:
    numpy = sys.modules.get("numpy.random.mtrand")
    return value is random._inst or (numpy is not None and value is numpy._rand)


def is_generator(value: object) -> bool:
    return isinstance(value, random.Random) or type(value).__module__.startswith("numpy.random")


def is_constant(value: object) -> bool:
    """Whether nothing that a strategy does to it could change a later answer."""
    module, name = type(value).__module__.partition(".")[0], type(value).__name__
    numpy = sys.modules.get("numpy")
    return (
        module in ("fractions", "typing", "logging", "pathlib", "re")
        or name in ("Decimal", "Rules", "Variant", "slice", "_tuplegetter", "GenericAlias")
        or (module, name)
        in (("_csv", "writer"), ("functools", "_lru_list_elem"), ("csv", "DictWriter"))
        or bool(numpy and isinstance(value, numpy.number | numpy.bool | numpy.str_ | numpy.dtype))
    )
