"""A message together with whom it is about: a warning, or the reason for a rejection."""

from typing import Any, NamedTuple

from tournament.messages.message import Message
from tournament.submissions.sources import Student


class Notice(NamedTuple):
    """A warning: something to know that stops nobody from playing."""

    name: str
    file: str | None
    what: Message
    owner: str | None = None  # The key of the student whose it is, if it is anybody's.

    @property
    def message(self) -> str:
        return self.what.text()

    @property
    def kind(self) -> str:
        """Warnings of one kind, or with one message, are shown together."""
        return self.what.kind

    @property
    def detail(self) -> str:
        """What is left of the message when it is shown with others of its kind."""
        return self.what.detail()

    def row(self) -> dict[str, Any]:
        """As the JSON has it."""
        row = {"name": self.name, "file": self.file, "message": self.message}
        if self.kind:
            row["kind"] = self.kind
        if self.detail:
            row["detail"] = self.detail
        return row

    def __str__(self) -> str:
        return f"{_where_to_look(self.name, self.file, None)}: {self.message}"


class Rejection(NamedTuple):
    """An entrant that cannot play."""

    name: str
    file: str | None
    line: int | None
    cause: Message
    student: Student | None = None
    code: str | None = None  # The line at fault.

    @property
    def owner(self) -> str | None:
        """The key of the student whose it is, if it is anybody's."""
        return self.student.key if self.student else None

    @property
    def reason(self) -> str:
        return self.cause.text()

    def row(self) -> dict[str, Any]:
        """As the JSON has it."""
        return {"name": self.name, "file": self.file, "line": self.line, "reason": self.reason}

    def __str__(self) -> str:
        return f"{_where_to_look(self.name, self.file, self.line)}: {self.reason}"


def _where_to_look(name: str, file: str | None, line: int | None) -> str:
    """The file and line as editors write them, and the name too if the file does not tell it."""
    if not file:
        return f"{name}, line {line}" if line else name
    place = f"{file}:{line}" if line else file
    file_tells_name = name.replace("_", "-") in file.replace("_", "-")
    return place if file_tells_name else f"{place} ({name})"
