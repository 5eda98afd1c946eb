"""Turns an exception from an entrant into a reason that a beginner can act on."""

import inspect
import os
import re
import traceback
from collections.abc import Collection
from typing import Any

from tournament.languages.python import console
from tournament.languages.python.signatures import BrokenContract
from tournament.messages import places
from tournament.messages.faults import Fault
from tournament.messages.message import Worded
from tournament.pig.arguments import ARGUMENTS, FUNCTION_NAME
from tournament.pig.game import Position
from tournament.processes.runtime import line_in
from tournament.submissions.sources import FileSource, Source
from tournament.support.errors import UsageError, did_you_mean
from tournament.support.text import shortened

MAX_MESSAGE = 300
_MAIN_GUARD = "Put interactive code under `if __name__ == '__main__':`."


def at_definition(error: object, target: Any, source: Source) -> Fault:
    """A fault placed at the line that defines a strategy's function."""
    code = getattr(inspect.unwrap(getattr(target, FUNCTION_NAME, target)), "__code__", None)
    frames = [(code.co_filename, code.co_firstlineno)] if code else []
    return Fault(Worded(str(error)), line_in(source.path, frames))


def fault_from(
    error: BaseException, position: Position | None, source: Source, own_modules: Collection[str]
) -> Fault:
    if isinstance(error, Fault):
        return error
    frames = [(f.f_code.co_filename, line) for f, line in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        frames.append((error.filename or "", error.lineno or 1))
    frames.reverse()
    frames = [frame for frame in frames if frame[0] != console.__file__]
    reason = _describe(error, places.when(position))
    if isinstance(source, FileSource):
        folder, (path, line) = os.path.dirname(source.path), frames[0]
        if path != source.path and os.path.dirname(path) == folder:
            reason += f" (in {os.path.basename(path)}:{line})"
        hidden = getattr(error, "name", None) if type(error) is ImportError else None
        hidden = getattr(getattr(error, "obj", None), "__name__", hidden)
        if hidden not in own_modules and os.path.isfile(os.path.join(folder, f"{hidden}.py")):
            reason = f"a library has the same name as {hidden}.py, and hides it. Rename that file."
    return Fault(Worded(reason), line_in(source.path, frames))


def _describe(error: BaseException, when: str) -> str:
    name, message = type(error).__name__, _message_of(error)
    match error:
        case BrokenContract() | UsageError():
            return message
        case SyntaxError():
            return f"{name}: {error.msg}"
        case SystemExit():
            advice = _MAIN_GUARD if when == places.when(None) else "Return True or False instead."
            return f"called sys.exit({message}){when}. {advice}"
        case console.NobodyAnswers():
            return f"called input(){when}, but nobody is there to answer. {_MAIN_GUARD}"
        case RecursionError():
            return f"RecursionError{when}: a function keeps calling itself without end."
        case MemoryError():
            return f"ran out of memory{when}."
        case NameError(name=str(missing)) if missing in ARGUMENTS:
            message += f". Add {missing!r} to the function's arguments."
        case NameError(name=str(missing)):
            hint = did_you_mean(missing, [*ARGUMENTS, "True", "False"])
            message += f".{hint}" if hint else ""
    return f"{name}{when}: {message}" if message else f"{name}{when}"


def _message_of(error: BaseException) -> str:
    try:
        text = str(error)
    except Exception:
        return ""
    # Addresses would make two runs differ, and lone surrogates cannot be saved.
    text = re.sub(r" at 0x[0-9a-fA-F]+", "", text).encode(errors="replace").decode()
    return shortened(text, MAX_MESSAGE)
