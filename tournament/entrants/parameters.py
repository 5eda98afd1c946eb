"""Reads `ENTRANT:limit=23,other=4`, and writes it back."""

import ast
import os
import re
from collections.abc import Mapping
from dataclasses import replace

from tournament.entrants.entrant import Entrant
from tournament.processes.protocol import Offer
from tournament.support.errors import UsageError, did_you_mean
from tournament.support.text import listed


def split_parameters(typed: str) -> tuple[str, dict[str, object]]:
    """The entrant, and the parameters set on it."""
    match = re.fullmatch(r"(.+?):\s*(\w+\s*=.*)", typed)
    if not match or os.path.lexists(typed):
        return typed, {}
    parameters: dict[str, object] = {}
    for setting in match[2].split(","):
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not (name.isidentifier() and equals and value) or name in parameters:
            raise UsageError(f"{typed}: parameters look like limit=23,other=4, each given once.")
        parameters[name] = parse_value(value)
    return match[1], parameters


def parse_value(text: str) -> object:
    """A number, True, False or None if it reads as one; otherwise the text itself."""
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if re.fullmatch(r"-?\d{1,30}", text):
        return int(text)
    try:
        value = ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError):
        return text
    return value if isinstance(value, int | float | str | None) else text


def join_parameters(entrant: str, parameters: Mapping[str, object]) -> str:
    written = ",".join(f"{name}={_written(value)}" for name, value in parameters.items())
    return f"{entrant}:{written}" if written else entrant


def _written(value: object) -> str:
    return value if isinstance(value, str) and parse_value(value) == value else repr(value)


def with_parameters(entrant: Entrant, parameters: Mapping[str, object]) -> Entrant:
    """The entrant with these parameters set, refusing any that it does not have."""
    if not parameters or not isinstance(entrant.offer, Offer):
        return entrant
    known = entrant.offer.parameters
    if entrant.student:  # One student's different class is no reason to refuse them all.
        parameters = {name: value for name, value in parameters.items() if name in known}
    for name, value in parameters.items():
        if name not in known:
            has = f" It has {listed(list(known))}." if known else " It has none."
            hint = did_you_mean(name, known) or has
            raise UsageError(f"{entrant.strategy} has no parameter {name!r}.{hint}")
        if isinstance(known[name], int | float) and isinstance(value, str):
            wanted = "True or False" if isinstance(known[name], bool) else "a number"
            raise UsageError(f"{entrant.strategy}: {name} must be {wanted}, not {value!r}.")
    merged = {**entrant.parameters, **parameters}
    return replace(entrant, name=join_parameters(entrant.strategy, merged), parameters=merged)
