"""Suggests `--entry` for a class that was set another course's function."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from tournament.entrants.entrant import Entrant
from tournament.entrants.notices import Notice
from tournament.messages.faults import Fault
from tournament.messages.finding import TryEntry
from tournament.pig.arguments import same_as
from tournament.pig.entry import BLANK
from tournament.submissions.sources import Source

Arguments = tuple[str, ...]


def entry_advice(entrants: Sequence[Entrant]) -> list[Notice]:
    """Gives advice if most submissions hold no strategy, and share some other function."""
    submissions = _functions_by_submission(entrants)
    counts = Counter(name for functions in submissions for name in functions)
    if not counts:
        return []
    [(name, count)] = counts.most_common(1)
    if count <= len(submissions) / 2:
        return []
    signatures = [functions[name] for functions in submissions if name in functions]
    [(usual, _)] = Counter(signatures).most_common(1)
    ours = _our_names([signature for signature in signatures if len(signature) == len(usual)])
    return [Notice("--entry", None, TryEntry(count, name, usual, ours))]


def _functions_by_submission(entrants: Sequence[Entrant]) -> list[dict[str, Arguments]]:
    """Collects the functions that stand in place of a strategy. A student counts once."""
    submissions: defaultdict[str | Source, dict[str, Arguments]] = defaultdict(dict)
    for entrant in entrants:
        functions = submissions[entrant.source.owner or entrant.source]
        if isinstance(entrant.offer, Fault) and entrant.offer.functions:
            functions.update({name: args for name, args in entrant.offer.functions.items() if args})
    return list(submissions.values())


def _our_names(signatures: list[Arguments]) -> Arguments:
    """Leaves a blank for any argument that is in doubt, since a wrong order would still play."""
    meanings = [_agreed_meaning(names) for names in zip(*signatures, strict=True)]
    return tuple(meaning if meanings.count(meaning) == 1 else BLANK for meaning in meanings)


def _agreed_meaning(names: Sequence[str]) -> str:
    """Returns what most of these names for one argument mean, if none of them means otherwise."""
    meanings = [meaning for meaning in map(same_as, names) if meaning]
    if len(set(meanings)) == 1 and len(meanings) > len(names) / 2:
        return meanings[0]
    return BLANK
