"""Suggests `--entry` for a class that was set another course's function."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from tournament.entrants.entrant import Entrant
from tournament.entrants.notices import Notice
from tournament.messages.faults import Fault
from tournament.messages.message import Worded
from tournament.pig.arguments import ARGUMENTS, FUNCTION_NAME, same_as
from tournament.pig.entry import BLANK
from tournament.support.text import counted, listed


def entry_advice(files: Sequence[Entrant]) -> list[Notice]:
    """It leaves a blank for any name that it cannot place: a wrong order would still play."""
    defined: defaultdict[object, dict[str, tuple[str, ...]]] = defaultdict(dict)
    for each in files:
        functions = each.offer.functions if isinstance(each.offer, Fault) else None
        own = defined[each.source.student or each.source]
        own |= {name: arguments for name, arguments in (functions or {}).items() if arguments}
    for name, count in Counter(name for own in defined.values() for name in own).most_common(1):
        signatures = Counter(own[name] for own in defined.values() if name in own)
        [(theirs, _)] = signatures.most_common(1)
        alike = [each for each in signatures.elements() if len(each) == len(theirs)]
        sure = [_agreed(list(map(same_as, names))) for names in zip(*alike, strict=True)]
        ours = [each if each and sure.count(each) == 1 else BLANK for each in sure]
        advice = (
            f"{counted(count, 'file has', 'files have')} no {FUNCTION_NAME}, but "
            f'{name}({", ".join(theirs)}). Try --entry "{name}({", ".join(ours)})"'
        )
        if blanks := [repr(t) for t, own in zip(theirs, ours, strict=True) if own == BLANK]:
            advice += (
                f", with what {listed(blanks)} should get in place of {BLANK}: "
                f"{listed(ARGUMENTS[:5], 'or')}, or a tuple or dict of them"
            )
        if count > len(defined) / 2:
            return [Notice("--entry", None, Worded(f"{advice}."))]
    return []


def _agreed(meanings: list[str | None]) -> str | None:
    """What most of the files call it, if none says otherwise."""
    known = [each for each in meanings if each]
    return known[0] if len({*known}) == 1 and 2 * len(known) > len(meanings) else None
