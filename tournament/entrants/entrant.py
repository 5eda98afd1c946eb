"""An entrant, and what examining it can find."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tournament.engine.margins import INDEPENDENT
from tournament.engine.shadows import Shadow
from tournament.engine.tabulated import Tabulated
from tournament.entrants.notices import Notice, Rejection
from tournament.languages.language import Player, Program, Setting, Wanted
from tournament.languages.looked_at import LookedAt
from tournament.languages.observations import Offer
from tournament.languages.players import ANY_PACE, started
from tournament.messages.faults import Fault, FoundEarlier, InCell, MayBeMisread
from tournament.messages.live import TooSlowToTabulate
from tournament.messages.message import Message
from tournament.messages.own_names import with_own_names
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.processes.watchdog import Pace
from tournament.submissions.sources import FileSource, Source, Student
from tournament.support.text import lines_of_code, shortened

MAX_CODE_SHOWN = 200  # Characters of the line at fault.


class Identity(NamedTuple):
    """It is equal for one strategy that is entered twice, under whatever names."""

    path: str
    sha256: str
    strategy: str
    parameters: str
    student: Student | None  # Set only for a submission that has no code at all.


@dataclass(frozen=True)
class Entrant:
    """A strategy that a source offers, or a source that failed before it could offer any."""

    name: str  # In the standings.
    source: Source
    strategy: str  # Its name as the source offers it.
    offer: Offer | Fault
    family: str | None = None  # The name to ask for, if the source offers it only on request.
    parameters: Mapping[str, object] = field(default_factory=dict)
    enrolled_as: Student | None = None  # Its student, with what the roster says of them.
    program: Program | None = None  # An array has none, nor has a source that failed.

    @property
    def student(self) -> Student | None:
        return self.enrolled_as or self.source.student

    @property
    def is_empty(self) -> bool:
        """Whether its file holds no strategy, and nothing that looks like a misnamed one."""
        return isinstance(self.offer, Fault) and self.offer.is_of_an_empty_file

    @property
    def is_untouched_built_in(self) -> bool:
        """Whether it plays just as the package ships it, and so is known to be sound."""
        return self.source.is_built_in and not self.parameters

    @property
    def is_optimal(self) -> bool:
        return self.source.is_built_in and self.strategy == "optimal"

    @property
    def arguments(self) -> tuple[str, ...]:
        """What it asks the game for."""
        return self.offer.arguments if isinstance(self.offer, Offer) else ()

    @property
    def description(self) -> str:
        described = self.offer.description if isinstance(self.offer, Offer) else ""
        if not self.parameters:
            return described
        changed = ", ".join(f"{name}={value!r}" for name, value in self.parameters.items())
        return f"{described} (Changed: {changed}.)".strip()

    @property
    def classpath_sha256(self) -> str | None:
        return self.program.classpath_sha256 if self.program else None

    @property
    def identity(self) -> Identity:
        source = self.source
        parameters = repr(sorted(self.parameters.items()))
        student = None if source.path else source.student
        return Identity(source.path, source.sha256, self.strategy, parameters, student)

    @property
    def to_load(self) -> Wanted:
        parameters = self.parameters
        if isinstance(self.offer, Offer) and self.offer.name_parameter:
            parameters = {self.offer.name_parameter: self.name, **parameters}
        return Wanted(self.strategy, self.family, parameters)

    def if_complete(self) -> "Entrant":
        """Itself, or else an entrant that fails because a parameter that it needs is not set."""
        if isinstance(self.offer, Offer):
            for name, fault in self.offer.required.items():
                if name not in self.parameters:
                    return replace(self, offer=fault)
        return self

    def player(
        self,
        options: Options,
        pool: Pool,
        pace: Pace = ANY_PACE,
        *,
        stays_loaded: bool = False,
        show: Callable[[str], None] | None = None,
    ) -> AbstractContextManager[Player]:
        """A player for it. One that `stays_loaded` is kept afterwards for its next games.

        Whatever it prints is given to `show`. Raises Fault if the entrant cannot play.
        """
        if isinstance(self.offer, Fault):
            raise self.offer
        assert self.program, "an array needs no player"
        keep_as = (self.identity, options.rules) if stays_loaded else None
        return started(self.program, Setting(self.source, options, show=show), pool, pace, keep_as)

    def rejection(self, fault: Fault) -> Rejection:
        source = self.source
        if isinstance(known := fault.reason, FoundEarlier):
            return Rejection(self.name, source.file, known.line, known, self.student, known.code)
        code = self._code_at(fault.line) if fault.line else None
        reason = self._in_its_own_names(fault.reason)
        if source.has_legacy_encoding:
            reason = MayBeMisread(reason)
        if fault.line and source.cells:
            in_cell = InCell(source.place(fault.line), reason)
            return Rejection(self.name, source.file, None, in_cell, self.student, code)
        return Rejection(self.name, source.file, fault.line, reason, self.student, code)

    def _in_its_own_names(self, message: Message) -> Message:
        names = self.offer.own_names if isinstance(self.offer, Offer) else {}
        return with_own_names(message, names)

    def _code_at(self, line: int) -> str | None:
        if not isinstance(self.source, FileSource):
            return None
        lines = lines_of_code(self.source.text)
        if line > len(lines):
            return None
        return shortened(lines[line - 1].rstrip(), MAX_CODE_SHOWN) or None

    def notice(self, what: Message) -> Notice:
        return Notice(self.name, self.source.file, self._in_its_own_names(what), self.source.owner)


class Live(NamedTuple):
    """How a strategy that cannot be solved is to be played. These are the usual kinds:

    The strategy...                  in_order   stays_loaded   remembers
    is forgetful                     no         yes            no
    is forgetful, but bulky          yes        yes            no
    is unproved, but kept nothing    yes        no             no
    keeps something between games    yes        no             yes
    """

    why: Message
    shadow: Shadow
    in_order: bool  # Whether its games must follow one another.
    stays_loaded: bool  # Whether one load can serve any number of games.
    remembers: bool  # Whether a game may depend on the earlier ones of its load.
    dependence: int = INDEPENDENT  # See engine/margins.py.
    needs_new_processes: bool = False  # Whether loads differ only if each has its own.
    ignores_order: bool = False  # Whether its games go alike, in order or side by side.


@dataclass(eq=False)
class Verdict:
    """An entrant that can play. It is `tabulated` if it is solvable, and is `live` if not."""

    entrant: Entrant
    key: str  # It stands for how it plays. Seeds come from it, so renaming changes no result.
    tabulated: Tabulated | None = None
    live: Live | None = None
    warnings: list[Message] = field(default_factory=list)  # runs/play.py adds those from its games.
    helpers: list[str] = field(default_factory=list)  # The files that it has imported or read.
    looked_at: LookedAt = field(default_factory=list)
    # If it is live, a digest of all that decides how it plays. Only records/reuse/ sets this: when
    # the verdict is filed, and back to None if its games show that the digest missed something.
    fingerprint: str | None = None

    @property
    def name(self) -> str:
        return self.entrant.name

    @property
    def why_live(self) -> str | None:
        return self.live.why.text() if self.live else None

    @property
    def is_live_by_speed(self) -> bool:
        """Whether it is played live only because of how long it took on this machine."""
        return self.live is not None and isinstance(self.live.why, TooSlowToTabulate)

    @property
    def notices(self) -> list[Notice]:
        return [self.entrant.notice(warning) for warning in self.warnings]
