"""Chooses which of one student's files plays, and says what was passed over.

The candidates are the files that hold a strategy, sound or not. Of those, the newest plays, or
else the one with the usual name, or else Canvas's highest attachment. If that leaves several, the
student is rejected.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple, TypeVar

from tournament.entrants.entrant import Entrant
from tournament.entrants.importers import Imports
from tournament.entrants.notices import Notice
from tournament.languages.observations import Offer
from tournament.messages.faults import Fault
from tournament.messages.finding import (
    FileChosen,
    NamedLikeATest,
    OtherFileNotEntered,
    SeveralStrategiesInFile,
    SeveralStrategyFiles,
)
from tournament.messages.message import Message
from tournament.submissions.file_types import FileTypes
from tournament.submissions.references import references_in
from tournament.submissions.sources import FileSource, Source, text_of
from tournament.support.text import shared_length

# A source's name has hyphens for underscores.
_TEST_IN_WORDS = re.compile(r"tests?(-.*)?|.*-tests?|conftest", re.IGNORECASE)
_TEST_IN_CAMEL_CASE = re.compile(r"Test[A-Z].*|.*[a-z]Test(s|er)?")

Item = TypeVar("Item")


class Choice:
    """`entrants` are all that one student's files offer. `entrant` is the one that stands."""

    def __init__(
        self, entrants: Sequence[Entrant], imports: Imports, file_types: FileTypes
    ) -> None:
        self._entrants = entrants
        self._imports = imports
        self._file_types = file_types
        self._candidates = self._find_candidates()
        finalists = self._finalists() or [max(entrants, key=_how_telling).source]
        self._source = finalists[0]
        offered = [entrant for entrant in entrants if entrant.source == self._source]
        self._ambiguity = self._why_ambiguous(finalists, offered)
        first = offered[0]
        assert first.student
        offer = Fault(self._ambiguity) if self._ambiguity else first.offer
        self.entrant = replace(first, name=first.student.name, offer=offer)

    def notices(self) -> list[Notice]:
        """Tells the student of any other file that they may have meant to play."""
        if not self._candidates:
            return []
        notices = []
        passed_over = [source for source in self._candidates if source != self._source]
        if passed_over and not self._ambiguity:
            chosen = FileChosen(_files_of(passed_over, self._source), self._reason(passed_over))
            notices.append(self.entrant.notice(chosen))
        for entrant in self._entrants:
            if why := self._why_left_out(entrant):
                notice = entrant.notice(OtherFileNotEntered(why))
                notices.append(notice._replace(name=self.entrant.name))
        return notices

    def _find_candidates(self) -> list[Source]:
        holders = [entrant for entrant in self._entrants if self._holds_a_strategy(entrant)]
        holders = _if_any(holders, lambda entrant: not _is_test(entrant.source))
        parts = self._parts_of(holders)
        holders = _if_any(holders, lambda entrant: entrant.source.path not in parts)
        return self._without_copies([entrant.source for entrant in holders])

    def _holds_a_strategy(self, entrant: Entrant) -> bool:
        """Whether its file was meant to play, even if it cannot. The first case to fit decides."""
        source, offer = entrant.source, entrant.offer
        if isinstance(offer, Offer):
            return True
        if source.problem or not isinstance(source, FileSource):  # Nothing shows that it does not.
            return True
        if not offer.lacks_a_strategy:  # It is broken, so only its name and its text can tell.
            return self._has_usual_name(source) or self._file_types.defines_strategy(source.text)
        if not offer.is_of_an_empty_file:  # Something there looks like a misnamed strategy.
            return True
        # It is empty. With the usual name it was meant to play, unless it serves another file.
        may_be_an_interface = self._file_types.of(source.path).traits.has_interfaces
        serves_another = may_be_an_interface or bool(self._imported_by(source))
        return self._has_usual_name(source) and not serves_another

    def _parts_of(self, entrants: list[Entrant]) -> set[str]:
        """Finds the files that a strategy extends, or that the file with the usual name imports."""
        parts: set[str] = set()
        for entrant in entrants:
            if isinstance(entrant.offer, Offer):
                parts.update(entrant.offer.bases)
            if self._has_usual_name(entrant.source):
                parts.update(self._imported_by(entrant.source))
        return parts

    def _without_copies(self, sources: list[Source]) -> list[Source]:
        """A file may come twice, loose and in a zip. Only helpers could make the two differ."""
        newest = {}
        for source in sorted(sources, key=lambda source: source.order):
            content = source.path if self._imported_by(source) else source.sha256
            newest[source.name, content] = source
        return list(newest.values())

    def _finalists(self) -> list[Source]:
        if not self._candidates or _is_one_piece(self._candidates[0]):
            return self._candidates
        if _has_an_age(self._candidates[0]):
            return _if_any(_highest(self._candidates), self._has_usual_name)
        return _highest(_if_any(self._candidates, self._has_usual_name))

    def _reason(self, passed_over: list[Source]) -> Literal["age", "name", "attachment"]:
        if _has_an_age(self._source):
            is_newer = all(self._source.order > source.order for source in passed_over)
            return "age" if is_newer else "name"
        usual = [source for source in self._candidates if self._has_usual_name(source)]
        return "name" if usual == [self._source] else "attachment"

    def _why_ambiguous(self, finalists: list[Source], offered: list[Entrant]) -> Message | None:
        if len(finalists) > 1:
            usual_file = self._file_types.of(self._source.path).usual_file
            would_settle_it = None if _is_one_piece(self._source) else usual_file
            return SeveralStrategyFiles(_files_of(finalists), would_settle_it)
        if len(offered) > 1:
            names = [entrant.strategy.removeprefix(f"{self._source.name}.") for entrant in offered]
            return SeveralStrategiesInFile(tuple(names))
        return None

    def _why_left_out(self, entrant: Entrant) -> Message | None:
        """Returns None for a file that needs no word, such as a candidate or a helper."""
        source, offer = entrant.source, entrant.offer
        if source in self._candidates or source.path in self._imported_by(self._source):
            return None
        if _is_test(source):
            return NamedLikeATest() if isinstance(offer, Offer) else None
        if isinstance(offer, Offer):
            return None
        is_broken = not offer.lacks_a_strategy
        may_be_misnamed = bool(offer.functions) and source.order > self._source.order
        return offer.reason if is_broken or may_be_misnamed else None

    def _imported_by(self, source: Source) -> set[str]:
        return set(self._imports.get(source.path, ()))

    def _has_usual_name(self, source: Source) -> bool:
        return self._file_types.is_usual_name(source.name)


def _if_any(items: list[Item], is_preferred: Callable[[Item], bool]) -> list[Item]:
    """Keeps the items that are preferred, or all of them if none is."""
    return [item for item in items if is_preferred(item)] or items


def _is_test(source: Source) -> bool:
    return bool(_TEST_IN_WORDS.fullmatch(source.name) or _TEST_IN_CAMEL_CASE.fullmatch(source.name))


def _is_one_piece(source: Source) -> bool:
    return source.origin is not None and source.origin.is_one_piece


def _has_an_age(source: Source) -> bool:
    return not source.origin or source.origin.order_is_age


def _highest(sources: list[Source]) -> list[Source]:
    """Finds those that are last in order, and any that import them, which came with them."""
    last = max(source.order for source in sources)
    highest = [source for source in sources if source.order == last]
    lower = [source for source in sources if source.order != last]
    return highest + [source for source in lower if _imports_any(source, highest)]


def _imports_any(source: Source, others: list[Source]) -> bool:
    modules = references_in(text_of(source)).modules
    names = {other.name.replace("-", "_") for other in others if other.name != source.name}
    return not modules.isdisjoint(names)


class _Telling(NamedTuple):
    """Where no file holds a strategy, these say in order which file's fault is the one to show."""

    is_no_test: bool
    order: str
    is_broken: bool
    functions: int


def _how_telling(entrant: Entrant) -> _Telling:
    functions = entrant.offer.functions if isinstance(entrant.offer, Fault) else None
    return _Telling(
        is_no_test=not _is_test(entrant.source),
        order=entrant.source.order,
        is_broken=functions is None,
        functions=len(functions or ()),
    )


def _files_of(sources: Sequence[Source], *besides: Source) -> tuple[str, ...]:
    """Names their files, without the folders that they and those besides all lie in."""
    paths = [str(source.file).split("/") for source in sources]
    shared = shared_length([str(source.file).split("/")[:-1] for source in [*sources, *besides]])
    return tuple(sorted("/".join(path[shared:]) for path in paths))
