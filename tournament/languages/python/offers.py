"""Describes a loaded strategy in plain data, for the process that chooses the entrants."""

import inspect
import math
from functools import partial
from types import CodeType

from tournament.languages.guesswork import stands_for_a_name
from tournament.languages.observations import Offer, Plain
from tournament.languages.python.contract import Contract
from tournament.languages.python.diagnosis import at_definition
from tournament.languages.python.messages.contract import NeedsParameter
from tournament.languages.python.origins import FileOfHelper, bases_of, imported_from
from tournament.submissions.sources import Source, text_of


def offer_of(contract: Contract, description: str, source: Source, file_of: FileOfHelper) -> Offer:
    target = contract.target
    wants_only_a_name = len(contract.required) == 1 and stands_for_a_name(contract.required[0])
    required = [] if wants_only_a_name else contract.required
    return Offer(
        description=description,
        arguments=tuple(contract.arguments),
        parameters={name: _plain(default) for name, default in contract.parameters.items()},
        required={
            name: at_definition(NeedsParameter(target.__name__, name), target, source)
            for name in required
        },
        imported_from=imported_from(target, text_of(source), file_of),
        bases=bases_of(target, file_of),
        own_names=contract.own_names,
        name_parameter=contract.required[0] if wants_only_a_name else None,
        line=_line_of(contract.function, source),
        goes_by_entry=contract.entry is not None,
    )


def _line_of(function: object, source: Source) -> int | None:
    if isinstance(function, partial):
        function = function.func
    code = getattr(inspect.unwrap(function), "__code__", None) if callable(function) else None
    is_its_own = isinstance(code, CodeType) and code.co_filename == source.path
    return code.co_firstlineno if code and is_its_own else None


def _plain(value: object) -> Plain:
    """The value, or None if JSON cannot hold it."""
    if type(value) is bool or type(value) is int or type(value) is str:
        return value
    if type(value) is float and math.isfinite(value):
        return value
    return None
