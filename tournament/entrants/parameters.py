"""Reads the parameters in `ENTRANT:limit=23,other=4`, sets them, and writes them back."""

import ast
import os
import re
from collections.abc import Mapping
from dataclasses import replace

from tournament.entrants.entrant import Entrant
from tournament.entrants.unknown import UnknownName
from tournament.languages.observations import Offer
from tournament.languages.registry import language_of
from tournament.submissions.sources import ArraySource, Source
from tournament.support.errors import UsageError, did_you_mean
from tournament.support.text import listed

_WITH_PARAMETERS = re.compile(r"(?P<entrant>.+?):\s*(?P<settings>\w+\s*=.*)")
_WHOLE_NUMBER = re.compile(r"-?\d{1,30}")  # Python would refuse one with a leading zero.
_FOR_SEVERAL = " To try several values, enter it once for each, or use `tournament tune`."


def split_parameters(typed: str) -> tuple[str, dict[str, object]]:
    """Separates an entrant from the parameters that are set on it. A file's name stays whole."""
    match = _WITH_PARAMETERS.fullmatch(typed)
    if not match or os.path.lexists(typed):
        return typed, {}
    parameters: dict[str, object] = {}
    for setting in match["settings"].split(","):
        name, _, value = (part.strip() for part in setting.partition("="))
        if not name.isidentifier() or not value or name in parameters:
            raise UsageError(
                f"{typed}: parameters look like limit=23,other=4, each given once.{_FOR_SEVERAL}"
            )
        parameters[name] = parse_value(value)
    return match["entrant"], parameters


def parse_value(text: str) -> object:
    """Returns a number, True, False or None if the text reads as one, and otherwise the text."""
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if _WHOLE_NUMBER.fullmatch(text):
        return int(text)
    try:
        value = ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError):
        return text
    return value if isinstance(value, int | float | str | None) else text


def join_parameters(entrant: str, parameters: Mapping[str, object]) -> str:
    """Writes an entrant and its parameters as `split_parameters` reads them."""
    settings = ",".join(f"{name}={_written(value)}" for name, value in parameters.items())
    return f"{entrant}:{settings}" if settings else entrant


def _written(value: object) -> str:
    """Text needs quotes only if it would otherwise be read as something else."""
    if isinstance(value, str) and parse_value(value) == value:
        return value
    return repr(value)


def with_parameters(entrant: Entrant, parameters: Mapping[str, object]) -> Entrant:
    """Returns the entrant with these parameters set, and refuses any that it does not have."""
    if not parameters or not isinstance(entrant.offer, Offer):
        return entrant
    defaults = entrant.offer.parameters
    if entrant.student:  # One student's different class is no reason to refuse them all.
        parameters = {name: value for name, value in parameters.items() if name in defaults}
    for name, value in parameters.items():
        _check_name(entrant, name, list(defaults))
        _check_value(entrant.strategy, name, value, defaults[name])
    merged = {**entrant.parameters, **parameters}
    return replace(entrant, name=join_parameters(entrant.strategy, merged), parameters=merged)


def _check_name(entrant: Entrant, name: str, names: list[str]) -> None:
    if name in names:
        return
    hint = f" It has {listed(names or ['none'])}."
    if not names:
        hint += _how_to_add(name, entrant.source)
    complaint = f"{entrant.strategy} has no parameter {name!r}."
    raise UnknownName(complaint, did_you_mean(name, names), hint)


def _how_to_add(name: str, source: Source) -> str:
    advice = language_of(source.file or "").traits.to_add_a_parameter
    if source.is_built_in or isinstance(source, ArraySource) or not advice:
        return ""
    return f" {advice.format(name=name)}"


def _check_value(strategy: str, name: str, value: object, default: object) -> None:
    if isinstance(default, int | float) and isinstance(value, str):
        wanted = "True or False" if isinstance(default, bool) else "a number"
        hint = _FOR_SEVERAL if ".." in value else ""
        raise UsageError(f"{strategy}: {name} must be {wanted}, not {value!r}.{hint}")
