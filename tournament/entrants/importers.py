"""Leaves out files that only import another's strategy, such as tests, or a game to play it in."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from tournament.entrants.entrant import Entrant
from tournament.entrants.notices import Notice
from tournament.languages.observations import Offer
from tournament.messages.faults import Fault
from tournament.messages.finding import ImporterNotEntered, OnlyImports
from tournament.submissions.file_types import FileTypes
from tournament.submissions.sources import Source

Imports = Mapping[str, Collection[str]]  # The files that each file has imported or read.


def without_importers(
    entrants: Sequence[Entrant], imports: Imports, file_types: FileTypes
) -> tuple[list[Entrant], list[Notice]]:
    originals = {
        entrant.source.path: entrant.source
        for entrant in entrants
        if isinstance(entrant.offer, Offer) and not entrant.offer.imported_from
    }
    kept, notices = [], []
    for entrant in entrants:
        original = _original_of(entrant, originals, imports)
        if original is None or _is_meant_to_play(entrant, file_types):
            kept.append(entrant)
            continue
        why = OnlyImports(str(original.file))
        if not entrant.student:
            notices.append(entrant.notice(ImporterNotEntered(why)))
        elif entrant.source.owner != original.owner:  # A student must not vanish.
            kept.append(replace(entrant, offer=Fault(why)))
    return kept, notices


def _original_of(
    entrant: Entrant, originals: Mapping[str, Source], imports: Imports
) -> Source | None:
    """Returns the entrant's source that this one imports, if it adds no strategy of its own."""
    if isinstance(entrant.offer, Offer):
        return originals.get(entrant.offer.imported_from) if entrant.offer.imported_from else None
    if entrant.is_empty:
        for path in sorted(imports.get(entrant.source.path, ())):
            if path in originals:
                return originals[path]
    return None


def _is_meant_to_play(entrant: Entrant, file_types: FileTypes) -> bool:
    """The user set its parameters, or its student gave it the usual name."""
    if entrant.parameters:
        return True
    return bool(entrant.student) and file_types.is_usual_name(entrant.source.name)
