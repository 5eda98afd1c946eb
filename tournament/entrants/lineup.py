"""All that finding entrants gives: who enters, who is missing, and what was left out."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tournament.entrants.entrant import Entrant
from tournament.entrants.notices import Notice
from tournament.messages.files import CodeNotEntered, NotEntered, NotTheCodeItself
from tournament.submissions.search import Skipped
from tournament.submissions.sources import Source, Student, spelling


class Lineup(NamedTuple):
    entrants: list[Entrant]  # Each is here once, but two may still have one name.
    notes: list[Notice]  # About the files that were loaded.
    skipped: list[Skipped]
    sources: list[Source]  # All that were loaded, helpers too.
    missing: list[Student]  # On the roster, with no submission.

    def settled(self, helpers: Iterable[str] = ()) -> "Lineup":
        """Drops the files that turn out to be helpers. Some show only once games are played."""
        used = set(helpers)

        def is_a_helper(entrant: Entrant) -> bool:
            return entrant.is_empty and entrant.source.path in used and not entrant.student

        return self._replace(
            entrants=[entrant for entrant in self.entrants if not is_a_helper(entrant)],
            skipped=[file for file in self.skipped if file.path not in used],
        )

    @property
    def notices(self) -> list[Notice]:
        """The notes, and a notice for each skipped file that did not enter in some other way."""
        loaded = {source.path for source in self.sources}
        names = {entrant.source.owner: entrant.name for entrant in self.entrants if entrant.student}
        notices = list(self.notes)
        for file in self.skipped:
            if file.path not in loaded:
                name = names.get(file.owner) or spelling(Path(file.file).name)
                warning = NotEntered if isinstance(file.why, NotTheCodeItself) else CodeNotEntered
                notices.append(Notice(name, file.file, warning(file.why), file.owner))
        return list(dict.fromkeys(notices))
