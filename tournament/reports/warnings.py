"""Warnings for a terminal: many of one kind take one line."""

from collections import defaultdict
from collections.abc import Iterable

from tournament.entrants.notices import Notice
from tournament.support.console import log

MIN_GROUP = 3

_HEADINGS = {
    "none": "returned None at some position, which counts as holding",
    "live": "are played live, not solved exactly (`tournament check` says why)",
    "unrepeatable": "read the clock or the like, so their results will not repeat",
    "discarded": "changed files in a private copy, which was discarded",
    "stopped": "stopped loading at input(), sys.exit() or unittest.main(), but play",
    "chosen": "have several strategy files, of which one plays",
    "imports": "are not entered, since they only import another's strategy",
    "twins": "play identically to others, and have the same win rate",
    "copies": "have the same code as others",
    "for two": 'cannot play a game for two, so they have no "Vs optimal"',
    "shared out": "had games stopped at the turn limit, which are shared out",
    "built-in": "play exactly as a built-in does",
}


def warn_of(notices: Iterable[Notice]) -> None:
    groups: defaultdict[str, list[Notice]] = defaultdict(list)
    for each in notices:
        groups[each.kind if each.kind in _HEADINGS else each.message].append(each)
    for kind, group in groups.items():
        if len(group) < MIN_GROUP:
            for each in group:
                log.warning("%s", each)
        elif kind in _HEADINGS:
            names = [f"{e.name} ({e.detail})" if e.detail else e.name for e in group]
            log.warning("%s entrants %s: %s", len(group), _HEADINGS[kind], "; ".join(names))
        else:
            files = "; ".join(each.file or each.name for each in group)
            log.warning("%s files alike: %s They are: %s", len(group), kind, files)
