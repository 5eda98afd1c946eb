"""Turns an exception from an entrant into a fault that a beginner can act on."""

import builtins
import inspect
import os
import re
import traceback
from collections.abc import Collection, Sequence
from difflib import get_close_matches
from typing import Any

from tournament.languages.python import console
from tournament.languages.python.messages.errors import (
    BadSyntax,
    CalledExit,
    CalledInput,
    EndlessRecursion,
    HiddenByLibrary,
    InsideAPackage,
    MisusedTheLibrary,
    NotCalled,
    NotImported,
    NoValueYet,
    OutOfMemory,
    Raised,
    UndefinedName,
)
from tournament.languages.python.quoting import quoted, without_folders
from tournament.messages.faults import Fault, InHelper
from tournament.messages.message import Message
from tournament.messages.places import Place
from tournament.pig.arguments import ARGUMENTS, FUNCTION_NAME, same_as
from tournament.pig.game import Position
from tournament.processes.runtime import line_in
from tournament.submissions.sources import FileSource, Source
from tournament.support.errors import UsageError

MIN_LIKENESS = 0.7  # For one name to be suggested in place of another.

_MODULES = (
    "collections csv datetime functools itertools json logging math numpy os pandas pathlib "
    "pickle random re statistics sys time"
)
_MEMBERS = {
    "collections": "Counter defaultdict deque namedtuple",
    "dataclasses": "dataclass",
    "functools": "lru_cache partial wraps",
    "math": "ceil exp floor sqrt",
    "pathlib": "Path",
    "random": "randint randrange shuffle uniform",
}
_FUNCTION_AS_OPERAND = re.compile(  # The stand-ins for `random`'s functions are static methods.
    r"(not supported between|unsupported operand).*'(\w*function\w*|method|staticmethod)'"
)
# The statement that a beginner has most likely left out, by the name that is missing.
_IMPORTS = {
    **{module: f"import {module}" for module in _MODULES.split()},
    **{
        name: f"from {module} import {name}"
        for module, names in _MEMBERS.items()
        for name in names.split()
    },
    "np": "import numpy as np",
    "pd": "import pandas as pd",
}


def at_definition(reason: Message, strategy: Any, source: Source) -> Fault:
    """A fault that is placed at the line which defines the strategy's function."""
    function = inspect.unwrap(getattr(strategy, FUNCTION_NAME, strategy))
    code = getattr(function, "__code__", None)
    if code is None:
        return Fault(reason)
    return Fault(reason, line_in(source.path, [(code.co_filename, code.co_firstlineno)]))


def diagnose(
    error: BaseException,
    position: Position | None,
    source: Source,
    own_modules: Collection[str],
    folders: Sequence[str],
) -> Fault:
    """With no `position`, it was loading. The paths of `folders` are left out of what it said."""
    frames = _frames_of(error)
    reason = _reason_for(error, position, folders)
    if isinstance(source, FileSource):
        folder = os.path.dirname(source.path)
        path, line = frames[0]
        if hidden := _hidden_helper(error, folder, own_modules):
            reason = HiddenByLibrary(hidden)
        elif isinstance(error, ModuleNotFoundError) and error.name in source.root.split(os.sep):
            reason = InsideAPackage(str(error.name))
        elif path != source.path and os.path.dirname(path) == folder:
            reason = InHelper(reason, Place(line, file=os.path.basename(path)))
    return Fault(reason, line_in(source.path, frames))


def _frames_of(error: BaseException) -> list[tuple[str, int]]:
    """The files and lines that led to it, innermost first. Our own `input` is left out."""
    steps = traceback.walk_tb(error.__traceback__)
    frames = [(frame.f_code.co_filename, line) for frame, line in steps]
    if isinstance(error, SyntaxError):
        frames.append((error.filename or "", error.lineno or 1))
    return [(path, line) for path, line in reversed(frames) if path != console.__file__]


def _reason_for(error: BaseException, position: Position | None, folders: Sequence[str]) -> Message:
    exception = type(error).__name__
    said = quoted(without_folders(_words_of(error), folders))
    match error:
        case UsageError():
            return MisusedTheLibrary(said)
        case SyntaxError():
            return BadSyntax(exception, without_folders(str(error.msg), folders))
        case SystemExit():
            return CalledExit(said, position)
        case console.NobodyAnswers():
            return CalledInput(position)
        case RecursionError():
            return EndlessRecursion(position)
        case MemoryError():
            return OutOfMemory(position)
        case UnboundLocalError():
            return NoValueYet(exception, said, position)
        case TypeError() if _FUNCTION_AS_OPERAND.search(said):
            return NotCalled(exception, said, position)
        case NameError(name=str(name)) if name in _IMPORTS:
            return NotImported(exception, said, position, _IMPORTS[name])
        case NameError(name=str(name)):
            return UndefinedName(exception, said, position, name, _similar_name(name, error))
    return Raised(exception, said, position)


def _similar_name(name: str, error: NameError) -> str | None:
    """One that the code could have used where it failed."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    known = {*frame.f_locals, *frame.f_globals, *vars(builtins)}
    if frame.f_locals is not frame.f_globals:  # It is in a function.
        known.update(ARGUMENTS)
    if (synonym := same_as(name)) in known:
        return synonym
    nearest = get_close_matches(name, sorted(map(str, known)), n=1, cutoff=MIN_LIKENESS)
    return nearest[0] if nearest else None


def _words_of(error: BaseException) -> str:
    try:
        return str(error)
    except Exception:  # Its `__str__` is the entrant's code too.
        return ""


def _hidden_helper(error: BaseException, folder: str, own_modules: Collection[str]) -> str | None:
    """The helper that the entrant meant, if it got a library of that name which lacks something."""
    if isinstance(error, AttributeError):
        module = getattr(error.obj, "__name__", None)
    elif type(error) is ImportError:  # As opposed to ModuleNotFoundError.
        module = error.name
    else:
        return None
    if not isinstance(module, str) or module in own_modules:
        return None
    return module if os.path.isfile(os.path.join(folder, f"{module}.py")) else None
