"""Makes a source of a function, a class or an instance that the calling program passed in."""

import base64
import inspect
import os
import reprlib
import sys
from functools import partial
from numbers import Number

from tournament.messages.files import CannotBeSent
from tournament.pig.arguments import FUNCTION_NAME
from tournament.pig.rules import Rules
from tournament.pig.strategy import Strategy
from tournament.plugins.pickling import pickled_with_modules
from tournament.submissions.sources import ObjectSource, sha256_of, spelling
from tournament.support.errors import UsageError
from tournament.support.text import shortened

MAX_SHOWN = 30  # Characters of one value in a name.


def object_source(entrant: object) -> ObjectSource:
    target = entrant.should_roll if isinstance(entrant, Strategy) else entrant
    if not callable(target) and not hasattr(target, FUNCTION_NAME):
        raise UsageError(
            "An entrant is a name, a path, a function, a class, an array or a Strategy, "
            f"not {_what_it_is(entrant)}."
        )
    problem = None
    try:
        pickled = pickled_with_modules(entrant)
    except Exception as error:  # Pickling fails in many ways, all of them the entrant's.
        pickled = b""
        problem = CannotBeSent(str(error))
    return ObjectSource(
        name=spelling(str(entrant.name) if isinstance(entrant, Strategy) else _name_of(target)),
        settings=_settings_of(entrant) if isinstance(entrant, partial) else "",
        sha256=sha256_of(pickled),
        path=_file_of(target),
        problem=problem,
        pickled=base64.b64encode(pickled).decode(),
        import_path=tuple(os.path.abspath(folder) for folder in sys.path),
    )


def _what_it_is(value: object) -> str:
    """Describes what is not an entrant, with advice if it is an easy thing to give by mistake."""
    if isinstance(value, Rules):
        return "Rules. Give the rules as keywords, as in goal=50"
    if hasattr(type(value), "policy"):  # Asking the value would make a solution's array.
        return f"a {type(value).__name__} object. Try its .policy"
    return reprlib.repr(value)


def _file_of(target: object) -> str:
    """Returns the file that its code was compiled from, as tracebacks show it, if that is known."""
    function = getattr(target, FUNCTION_NAME, target)
    code = getattr(function, "__code__", None)
    return code.co_filename if code else ""


def _name_of(target: object) -> str:
    """A method goes by its instance, and a partial by its function."""
    if hasattr(target, "__self__"):
        return _own_name(target.__self__)
    if hasattr(target, "func"):
        return _own_name(target.func)
    return _own_name(target)


def _own_name(value: object) -> str:
    """An instance goes by its class, and `<lambda>` loses its brackets."""
    return str(getattr(value, "__name__", type(value).__name__)).strip("<>")


def _settings_of(entrant: "partial[object]") -> str:
    """Writes what a partial fixes, as parameters are written on the command line."""
    names = _positional_names(entrant)
    settings = [f"{name}={_shown(value)}" for name, value in zip(names, entrant.args, strict=False)]
    settings += [_shown(value) for value in entrant.args[len(names) :]]
    settings += [f"{name}={_shown(value)}" for name, value in entrant.keywords.items()]
    return f":{','.join(settings)}" if settings else ""


def _positional_names(entrant: "partial[object]") -> list[str]:
    try:
        parameters = inspect.signature(entrant.func).parameters.values()
    except (TypeError, ValueError):  # It has no signature.
        return []
    by_position = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
    return [parameter.name for parameter in parameters if parameter.kind in by_position]


def _shown(value: object) -> str:
    """Writes a value briefly, and without an address, which would make two runs differ."""
    is_numpy_scalar = getattr(value, "shape", None) == ()
    if is_numpy_scalar or isinstance(value, str | Number | None):
        return shortened(str(value), MAX_SHOWN)
    if isinstance(value, tuple | list):
        text = repr(value[:MAX_SHOWN])
        if " at 0x" not in text:
            return shortened(text, MAX_SHOWN)
    return _own_name(value)
