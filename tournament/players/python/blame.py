"""Turns an exception from an entrant into a reason that a beginner can act on."""

import os
import re
import traceback
from dataclasses import replace

from tournament.pig.strategy import ARGUMENTS, BrokenContract
from tournament.players import pulse as slots
from tournament.players.messages import Fault, line_in, when
from tournament.players.python.room import Room
from tournament.support.errors import UsageError, did_you_mean
from tournament.support.text import shortened

MAX_MESSAGE = 300


def fault_from(error: BaseException, pulse: slots.Pulse) -> Fault:
    owner = pulse[slots.OWNER]
    if isinstance(error, Fault):
        return replace(error, owner=owner)
    frames = [(f.f_code.co_filename, line) for f, line in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        frames.append((error.filename or "", error.lineno or 1))
    frames.reverse()
    reason = _describe(error, when(pulse))
    room = Room.current
    if room is None:
        return Fault(reason, owner=owner)
    path, line = frames[0]
    if room.folder and path != room.source.path and os.path.dirname(path) == room.folder:
        reason += f" (in {os.path.basename(path)}:{line})"
    hidden = getattr(error, "name", None) if type(error) is ImportError else None
    hidden = getattr(getattr(error, "obj", None), "__name__", hidden)
    if hidden not in room.own_modules and os.path.isfile(os.path.join(room.folder, f"{hidden}.py")):
        reason = f"a library has the same name as {hidden}.py, and hides it. Rename that file."
    if room.folder:
        reason = reason.replace(room.folder + os.sep, "")
    return Fault(reason, line_in(room.source, frames), owner)


def _describe(error: BaseException, moment: str) -> str:
    name, message = type(error).__name__, _message_of(error)
    match error:
        case BrokenContract() | UsageError():
            return message
        case SyntaxError():
            return f"{name}: {error.msg}"
        case SystemExit():
            return f"called sys.exit({message}){moment}. Return True or False instead."
        case EOFError() if "reading a line" in message:
            return (
                f"called input(){moment}, but nobody is there to answer. "
                "Put interactive code under `if __name__ == '__main__':`."
            )
        case RecursionError():
            return f"RecursionError{moment}: a function keeps calling itself without end."
        case MemoryError():
            return f"ran out of memory{moment}."
        case NameError(name=str(missing)) if missing in ARGUMENTS:
            message += f". Add {missing!r} to the function's arguments."
        case NameError(name=str(missing)):
            hint = did_you_mean(missing, [*ARGUMENTS, "True", "False"])
            message += f".{hint}" if hint else ""
    return f"{name}{moment}: {message}" if message else f"{name}{moment}"


def _message_of(error: BaseException) -> str:
    try:
        text = str(error)
    except Exception:
        return ""
    # Addresses would make two runs differ, and lone surrogates cannot be saved.
    text = re.sub(r" at 0x[0-9a-fA-F]+", "", text).encode(errors="replace").decode()
    return shortened(text, MAX_MESSAGE)
