"""Gives entrants names that tell them apart, and puts them in order."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from tournament.entrants.entrant import Entrant


def natural_order(name: str) -> tuple[list[str | int], str]:
    """A sort key that puts hold-at-9 before hold-at-10."""
    parts = re.split(r"([0-9]{1,30})", name.casefold())
    return [int(part) if n % 2 else part for n, part in enumerate(parts)], name


def told_apart(entrants: Sequence[Entrant]) -> list[Entrant]:
    """The same entrants in the same order, with no two of one name."""
    namesakes = defaultdict(list)
    for number, entrant in enumerate(entrants):
        namesakes[entrant.name].append(number)
    names = [entrant.name for entrant in entrants]
    for numbers in namesakes.values():
        for longer in _longer_names([entrants[number] for number in numbers]):
            if len(set(longer)) == len(longer):
                for number, name in zip(numbers, longer, strict=True):
                    names[number] = name
                break
    taken: Counter[str] = Counter()
    for number, name in enumerate(names):
        while names[number] in taken:
            taken[name] += 1
            names[number] = f"{name}#{taken[name]}"
        taken[names[number]] = 1
    return [replace(each, name=name) for each, name in zip(entrants, names, strict=True)]


def _longer_names(namesakes: list[Entrant]) -> Iterator[list[str]]:
    """Ever longer names: with one folder, with two, and at last with the whole file name."""
    yield [each.name for each in namesakes]
    yield [
        f"{e.name} ({e.student.id})" if e.student and e.student.id else e.name for e in namesakes
    ]
    files = [PurePosixPath(each.source.file or "") for each in namesakes]
    for depth in range(1, max(len(file.parts) for file in files)):
        yield [
            str(PurePosixPath(*file.parts[:-1][-depth:], each.name))
            for each, file in zip(namesakes, files, strict=True)
        ]
    yield [_with_file(each) for each in namesakes]


def _with_file(entrant: Entrant) -> str:
    file = entrant.source.file
    if not file:
        return entrant.name
    return file if entrant.name == entrant.source.name else f"{file}/{entrant.name}"
