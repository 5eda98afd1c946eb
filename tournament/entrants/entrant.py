"""An entrant, and what examining it can find."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from tournament.engine.margins import INDEPENDENT
from tournament.engine.shadows import Shadow
from tournament.engine.tabulated import Tabulated
from tournament.processes.protocol import Fault, Offer, Report
from tournament.submissions.sources import FileSource, Source, Student
from tournament.support.text import listed, shortened

MAX_FILES_NAMED = 5
MAX_CODE = 200


class Notice(NamedTuple):
    """A warning: something to know that stops nobody from playing."""

    name: str
    file: str | None
    message: str
    kind: str = ""  # Warnings of one kind, or with one message, are shown together.
    detail: str = ""  # What is then left of the message.

    def row(self) -> dict[str, Any]:
        return {k: v for k, v in self._asdict().items() if v or k not in self._field_defaults}

    def __str__(self) -> str:
        return f"{_place(self.name, self.file, None)}: {self.message}"


class Rejection(NamedTuple):
    name: str
    file: str | None
    line: int | None
    reason: str
    student: Student | None = None
    code: str | None = None  # The line at fault.

    def row(self) -> dict[str, Any]:
        return {"name": self.name, "file": self.file, "line": self.line, "reason": self.reason}

    def __str__(self) -> str:
        return f"{_place(self.name, self.file, self.line)}: {self.reason}"


def _place(name: str, file: str | None, line: int | None) -> str:
    """Where to look, as editors write it; with the name too if the file does not tell it."""
    if not file:
        return f"{name}, line {line}" if line else name
    place = f"{file}:{line}" if line else file
    told = name.replace("_", "-") in file.replace("_", "-")
    return place if told else f"{place} ({name})"


@dataclass(frozen=True)
class Entrant:
    """A strategy that a source offers, or a source that failed before it could offer any."""

    name: str  # In the standings.
    source: Source
    strategy: str  # Its name as the source offers it.
    offer: Offer | Fault
    family: str | None = None  # What to ask `tournament_strategy_named` for, if anything.
    parameters: Mapping[str, object] = field(default_factory=dict)
    enrolled_as: str | None = None  # Its student's name on the roster.

    @property
    def student(self) -> Student | None:
        student = self.source.student
        return student._replace(name=self.enrolled_as or student.name) if student else None

    @property
    def is_empty(self) -> bool:
        """A line is given where something looks like a misnamed or misplaced strategy."""
        fault = self.offer
        return isinstance(fault, Fault) and fault.functions is not None and not fault.line

    @property
    def is_optimal(self) -> bool:
        return self.source.is_built_in and self.strategy == "optimal"

    def if_complete(self) -> "Entrant":
        """Itself, unless a parameter that it needs has not been set."""
        required = self.offer.required if isinstance(self.offer, Offer) else {}
        faults = [fault for name, fault in required.items() if name not in self.parameters]
        return replace(self, offer=faults[0]) if faults else self

    @property
    def description(self) -> str:
        described = self.offer.description if isinstance(self.offer, Offer) else ""
        changed = ", ".join(f"{name}={value!r}" for name, value in self.parameters.items())
        return f"{described} (Changed: {changed}.)".strip() if changed else described

    @property
    def identity(self) -> tuple[object, ...]:
        """Equal for one strategy that is entered twice."""
        parameters = repr(sorted(self.parameters.items()))
        source = self.source
        return (
            source.path,
            source.sha256,
            self.strategy,
            parameters,
            not source.path and source.student,
        )

    @property
    def to_load(self) -> dict[str, object]:
        return {"name": self.strategy, "family": self.family, "parameters": self.parameters}

    def rejection(self, fault: Fault) -> Rejection:
        source, line, reason, code = self.source, fault.line, fault.reason, None
        if line and isinstance(source, FileSource):
            at_fault = re.split(r"\r\n?|\n", source.text)[line - 1 : line]
            code = shortened("".join(at_fault).strip(), MAX_CODE) or None
        if line and source.cells:  # A line of the file itself would be of no use.
            reason, line = f"{source.place(line)}: {reason}", None
        return Rejection(self.name, source.file, line, reason, self.student, code)

    def notice(self, message: str, kind: str = "", detail: str = "") -> Notice:
        return Notice(self.name, self.source.file, message, kind, detail)


class Live(NamedTuple):
    """How a strategy that cannot be solved is to be played."""

    why: str
    shadow: Shadow
    in_order: bool  # Whether its games must follow one another.
    is_reusable: bool  # Whether one load can serve any number of games.
    remembers: bool  # Whether a game may depend on the earlier ones of its load.
    dependence: int = INDEPENDENT  # See engine/margins.py.


@dataclass(eq=False)
class Verdict:
    """An entrant that can play. It is `tabulated` if it is solvable, and is `live` if not."""

    entrant: Entrant
    key: str  # Stands for how it plays. Seeds come from it, so renaming changes no result.
    tabulated: Tabulated | None = None
    live: Live | None = None
    warnings: dict[str, str] = field(default_factory=dict)  # By kind.
    helpers: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.entrant.name

    @property
    def why_live(self) -> str | None:
        return self.live.why if self.live else None

    @property
    def notices(self) -> list[Notice]:
        return [
            self.entrant.notice(text, kind * (kind != text)) for kind, text in self.warnings.items()
        ]


def warnings_in(report: Report) -> dict[str, str]:
    if not (files := report.discarded):
        return report.warnings
    named = files if len(files) <= MAX_FILES_NAMED else [*files[:MAX_FILES_NAMED], "others"]
    note = f"changed {listed(named)} in a private copy of its folder, which was discarded."
    return report.warnings | {"discarded": note}
