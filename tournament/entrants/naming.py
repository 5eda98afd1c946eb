"""Gives entrants names that tell them apart, and puts names in order."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from tournament.entrants.entrant import Entrant

_NUMBER = re.compile(r"([0-9]{1,30})")


def natural_order(name: str) -> tuple[list[str | int], str]:
    """A sort key that puts hold-at-9 before hold-at-10."""
    parts = _NUMBER.split(name.casefold())
    return [int(part) if _NUMBER.fullmatch(part) else part for part in parts], name


def told_apart(entrants: Sequence[Entrant]) -> list[Entrant]:
    """Returns the same entrants in the same order, with no two of one name."""
    namesakes = defaultdict(list)
    for entrant in entrants:
        namesakes[entrant.name].append(entrant)
    longer = {name: iter(_shortest_distinct_names(group)) for name, group in namesakes.items()}
    names = _numbered([next(longer[entrant.name]) for entrant in entrants])
    return [replace(entrant, name=name) for entrant, name in zip(entrants, names, strict=True)]


def _shortest_distinct_names(namesakes: list[Entrant]) -> list[str]:
    """Keeps the names as they are, if no longer ones would be distinct."""
    for names in _ever_longer_names(namesakes):
        if len(set(names)) == len(names):
            return names
    return [entrant.name for entrant in namesakes]


def _ever_longer_names(namesakes: list[Entrant]) -> Iterator[list[str]]:
    yield [entrant.name for entrant in namesakes]
    yield [_with_id(entrant) for entrant in namesakes]
    deepest = max(len(_folders_of(entrant)) for entrant in namesakes)
    for depth in range(1, deepest + 1):
        yield [_with_folders(entrant, depth) for entrant in namesakes]
    yield [_with_file(entrant) for entrant in namesakes]


def _with_id(entrant: Entrant) -> str:
    if entrant.student and entrant.student.id:
        return f"{entrant.name} ({entrant.student.id})"
    return entrant.name


def _folders_of(entrant: Entrant) -> tuple[str, ...]:
    return PurePosixPath(entrant.source.file or "").parts[:-1]


def _with_folders(entrant: Entrant, depth: int) -> str:
    return str(PurePosixPath(*_folders_of(entrant)[-depth:], entrant.name))


def _with_file(entrant: Entrant) -> str:
    file = entrant.source.file
    if not file:
        return entrant.name
    return file if entrant.name == entrant.source.name else f"{file}/{entrant.name}"


def _numbered(names: list[str]) -> list[str]:
    """As a last resort, a second `ann` becomes `ann#2`."""
    last_number: dict[str, int] = {}  # For each name that is taken.
    distinct = []
    for name in names:
        free = name
        while free in last_number:
            last_number[name] += 1
            free = f"{name}#{last_number[name]}"
        last_number[free] = 1
        distinct.append(free)
    return distinct
