"""Whose each of a run's warnings is, and which of them a student may read."""

import posixpath
import re
from collections import defaultdict
from typing import Any, NamedTuple

from tournament.entrants.notices import Notice, Rejection
from tournament.messages.message import Worded
from tournament.records.results import Results
from tournament.support.text import shared_length

# Those that speak of the entrant alone. Any other may name a classmate.
_OWN_KINDS = {
    *("none", "live", "unrepeatable", "discarded", "stopped", "one object"),
    *("chosen", "broken", "built-in", "for two", "shared out"),
}
# Some have no kind, and in the earliest runs none has.
_OWN_WORDS = re.compile(
    r"returned None|played live|reads |changed |is one object|not entered|replaces the built-in"
    r"|matches nobody|\*.* is given nothing|'\w+' (is keyword-only|always keeps)"
)
# A panel tells these from the figures, for each side and under the names that the page uses.
_RETOLD = re.compile(r"plays identically to |against .* games were stopped at the limit", re.DOTALL)
# That file may be one that did not play, and so is in no row.
_IMPORTED = re.compile(r"(?<=^it only imports the strategy in ).*(?=\.$)", re.DOTALL)
_A_CLASSMATES = "a classmate's file"
WITHHELD = "one that may name a classmate is not shown here. Ask your teacher."


class _Owner(NamedTuple):
    name: str
    file: str
    is_student: bool


class Remarks:
    def __init__(self, run: Results) -> None:
        rows: list[Any] = [*run.standings.to_dict("records"), *run.rejected]
        self._files = {row["name"]: row["file"] for row in rows if row["file"]}
        # A warning may be from before namesakes were told apart.
        known_as: defaultdict[str, list[_Owner]] = defaultdict(list)
        for row in rows:
            student = row.get("student")
            for name in {row["name"], (student or row)["name"]}:
                known_as[name].append(_Owner(row["name"], row["file"] or "", bool(student)))
        self._by_owner: defaultdict[str | None, list[Notice]] = defaultdict(list)
        for notice in run.notices:
            if not _RETOLD.match(notice.message):
                self._by_owner[_owner(notice, known_as[notice.name])].append(notice)

    def about(self, name: str) -> list[Notice]:
        return self._by_owner[name]

    def private(self, name: str) -> list[Notice]:
        own = [
            Notice(name, each.file, Worded(self.without_classmates(name, each.message)))
            for each in self.about(name)
            if each.kind in _OWN_KINDS or _OWN_WORDS.match(each.message)
        ]
        return own + [Notice(name, None, Worded(WITHHELD))] * (len(own) < len(self.about(name)))

    def private_rejection(self, rejection: Rejection) -> Rejection:
        reason = _IMPORTED.sub(_A_CLASSMATES, rejection.reason)
        return rejection._replace(cause=Worded(self.without_classmates(rejection.name, reason)))

    def without_classmates(self, name: str, text: str) -> str:
        """A message about one entrant gives another's file if the one imports the other."""
        own = self._files.get(name, "")
        folder = posixpath.dirname(own)
        for file in self._files.values():
            if file != own and (base := file.rpartition("/")[2]) in text:
                for path in (file, base) if posixpath.dirname(file) == folder else (file,):
                    whole = rf"(?<![\w.-]){re.escape(path)}(?!\w)"
                    text = re.sub(whole, _A_CLASSMATES, text)
        return text


def _owner(notice: Notice, namesakes: list[_Owner]) -> str | None:
    """A student owns warnings about their other files too. Of namesakes, the nearer does."""
    file = notice.file or ""
    nearness = {
        each.name: shared_length([each.file or "", file])
        for each in namesakes
        if each.is_student or each.file == file
    }
    nearest = [name for name, shared in nearness.items() if shared == max(nearness.values())]
    return nearest[0] if len(nearest) == 1 else None
