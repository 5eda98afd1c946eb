"""Prints warnings in a terminal, where many that are alike take one line."""

from collections import defaultdict
from collections.abc import Iterable

from tournament.entrants.notices import Notice
from tournament.support.console import log

MIN_GROUP = 3

# What follows "5 entrants", by the kind of their warnings.
_HEADINGS = {
    "none": "returned None at some position, which counts as holding",
    "live": "are played live, not solved exactly (`tournament check` says why)",
    "unrepeatable": "read the clock or the like, so their results will not repeat",
    "discarded": "changed files in a private copy, which was discarded",
    "stopped": "stopped loading at input(), sys.exit() or unittest.main(), but play",
    "chosen": "have several strategy files, of which one plays",
    "replaced": "are in several downloads, of which the later counts",
    "imports": "are not entered, since they only import another's strategy",
    "swapped": "would win far more with True and False swapped (True means roll)",
    "twins": "play identically to others, and have the same win rate",
    "copies": "have the same code as others",
    "for two": 'cannot play a game for two, so they have no "Vs optimal"',
    "shared out": "had games stopped at the turn limit, which are shared out",
    "built-in": "play exactly as a built-in does",
}


def warn_of(notices: Iterable[Notice]) -> None:
    for group in _grouped(notices):
        if len(group) < MIN_GROUP:
            for notice in group:
                log.warning("%s", notice)
        else:
            log.warning("%s", _as_one_line(group))


def _grouped(notices: Iterable[Notice]) -> list[list[Notice]]:
    """Put together those of a kind that has a heading, and any others that have the same words."""
    groups: defaultdict[str, list[Notice]] = defaultdict(list)
    for notice in notices:
        groups[notice.kind if notice.kind in _HEADINGS else notice.message].append(notice)
    return list(groups.values())


def _as_one_line(group: list[Notice]) -> str:
    first = group[0]
    if first.kind in _HEADINGS:
        names = "; ".join(_name_and_detail(notice) for notice in group)
        return f"{len(group)} entrants {_HEADINGS[first.kind]}: {names}"
    files = "; ".join(notice.file or notice.name for notice in group)
    return f"{len(group)} files alike: {first.message} They are: {files}"


def _name_and_detail(notice: Notice) -> str:
    return f"{notice.name} ({notice.detail})" if notice.detail else notice.name
