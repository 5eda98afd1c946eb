"""Finer points about Python's files, for the code that sorts out what was handed in."""

import ast
import re
import sys

from tournament.languages.python.solver_use import uses_solver
from tournament.plugins.hooks import STRATEGY_HOOKS
from tournament.submissions.file_types import Traits
from tournament.support.quiet import without_warnings

_NEED_NO_FILES = {"math", "random", "functools", "itertools", "collections", "statistics", "typing"}
_MAY_NEED_FILES = {"open", "eval", "exec", "__import__", "__file__"}
# It finds the module's name, or "" if that is not one plain word.
_IMPORTS_ALL = re.compile(r"(?:from (\w+) )?import[\s\\]*\*")
_LOOKS_AROUND = re.compile(
    r"""\b(
        (listdir | scandir | [ir]?glob | iterdir | f?walk | l?exists | is_?file | is_?dir | l?stat
            | getsize | get[mc]time | access | system | popen | import_module | __import__
            | expandvars | expanduser | home) \s* \(
        | (sys\.path | importlib | pkgutil | runpy | glob | subprocess | multiprocessing | socket
            | urllib | http\.client | requests | httpx | ctypes | cffi | dbm | shelve) \b
        # The environment, unless the variable is named on the spot, as in environ.get("LIMIT").
        | (environb? | getenvb?) \b (?! (\.\w+)? [\[(] \s* ["'] \w+ ["'] \s* [\]),] )
    )""",
    re.VERBOSE,
)


def _parsed(text: str) -> ast.Module | None:
    try:
        with without_warnings():
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _is_python(text: str) -> bool:
    return _parsed(text) is not None


def _is_self_contained(text: str) -> bool:
    module = _parsed(text)
    return module is not None and not any(map(_may_use_a_file, ast.walk(module)))


def _may_use_a_file(node: ast.AST) -> bool:
    match node:
        case ast.Import():
            return any(alias.name not in _NEED_NO_FILES for alias in node.names)
        case ast.ImportFrom():
            return node.level > 0 or node.module not in _NEED_NO_FILES
        case ast.Name():
            return node.id in _MAY_NEED_FILES
    return False


def _may_have_hooks(text: str) -> bool:
    """A file may define a hook that offers strategies, or get one by `from somewhere import *`."""
    if any(hook in text for hook in STRATEGY_HOOKS):
        return True
    return any(module not in sys.stdlib_module_names for module in _IMPORTS_ALL.findall(text))


TRAITS = Traits(
    compiled_endings=(".pyc",),
    any_function=re.compile(r"^def \w+\(.*\):", re.MULTILINE),
    is_source=_is_python,
    is_self_contained=_is_self_contained,
    looks_around=_LOOKS_AROUND,
    uses_solver=uses_solver,
    may_have_hooks=_may_have_hooks,
    to_add_a_parameter=(
        "To add it, put `{name}=20` last among the function's arguments, "
        "and use {name} in place of a number."
    ),
)
