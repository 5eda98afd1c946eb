"""Our side of a Python entrant's process. child.py answers each of these requests."""

import base64
import json
from time import thread_time
from typing import Any, TypeVar

import msgspec

from tournament.engine.perfect import solve_here
from tournament.engine.player import Positions
from tournament.languages.language import Setting, Wanted
from tournament.languages.observations import Observations, Offers, Proof
from tournament.languages.process_player import ProcessPlayer
from tournament.languages.python import messages  # noqa: F401  (So that from_json knows them.)
from tournament.messages.faults import AskedForOtherRules, CannotBeSolvedFor, Fault
from tournament.messages.message import from_json
from tournament.pig.policy import patterns_of
from tournament.pig.rules import Rules
from tournament.pig.saved_rules import rules_from_json, rules_to_json
from tournament.processes.line import Line
from tournament.submissions.sources import FileSource, Source
from tournament.support.errors import TournamentError

Reply = TypeVar("Reply")

MAX_SOLVING_SECONDS = 60  # How much of our time one process in the sandbox may ask for.

_LOADS = ("offers", "load", "prove")


class PythonPlayer(ProcessPlayer):
    def __init__(self, line: Line, setting: Setting) -> None:
        super().__init__(line, setting)
        self.reads_scripts = not setting.is_confined  # A script shows the dice to come.
        self._solving_seconds = 0.0
        self._call(
            type(None),
            "open",
            is_shown=bool(setting.show),
            source=_as_sent(setting.source),
            rules=rules_to_json(setting.options.rules),
            entry=str(setting.entry) if setting.entry else None,
            in_place=setting.is_in_place,
            private=setting.private,
        )
        line.process.adopt(setting.options.memory)

    def offers(self, family: str | None) -> Offers:
        """What its source offers; or, with a `family`, what it offers under that name."""
        return self._call(Offers, "offers", named=family)

    def load(self, strategy: Wanted, seed: int) -> None:
        self._call(type(None), "load", **strategy._asdict(), seed=seed)

    def prove(self) -> Proof:
        return self._call(Proof, "prove")

    def begin(self, seed: int, *, in_order: bool, watched: bool = False) -> None:
        self._call(type(None), "begin", seed=seed, in_order=in_order, watched=watched)

    def observe(self) -> Observations:
        seen = self._call(Observations, "observe")
        seen.warnings += self.about_its_copy()
        seen.discarded = self.changed_files()
        seen.has_written |= bool(seen.discarded)  # Its process cannot see a shell or C code write.
        return seen

    def besides_rows(self, positions: Positions) -> bytes:
        return positions.script or positions.opponent_scores.tobytes()

    def fault_from(self, told: Any) -> Fault:
        return msgspec.convert(told, Fault, dec_hook=from_json)

    def answer_aside(self, aside: dict[str, Any]) -> bytes:
        try:
            return self._optimal_play(rules_from_json(aside["solve"]))
        except TournamentError as error:
            raise Fault(CannotBeSolvedFor(str(error))) from None
        except (TypeError, KeyError, AttributeError, ArithmeticError):
            raise ValueError from None

    def _optimal_play(self, rules: Rules) -> bytes:
        """We solve it for the entrant, so that it costs the entrant neither time nor memory."""
        if self.setting.is_confined and not self._may_solve(rules):
            raise Fault(AskedForOtherRules())
        started = thread_time()
        index, patterns = patterns_of(solve_here(rules))
        self._solving_seconds += thread_time() - started
        return json.dumps([base64.b64encode(index).decode(), patterns]).encode()

    def _may_solve(self, wanted: Rules) -> bool:
        """Other rules than the run's or the usual ones could keep us solving for hours."""
        if self._solving_seconds > MAX_SOLVING_SECONDS:
            return False
        allowed = (self.setting.options.rules, Rules())
        return any(wanted.roll == rules.roll and wanted.goal <= rules.goal for rules in allowed)

    def _call(self, reply_type: type[Reply], method: str, **arguments: object) -> Reply:
        body = json.dumps({"do": method, **arguments}).encode()
        return self.request(reply_type, body, is_load=method in _LOADS)


def _as_sent(source: Source) -> dict[str, object]:
    """The source's class and fields, from which serving.py makes it again."""
    fields = {"kind": type(source).__name__, **vars(source)}
    if isinstance(source, FileSource):
        fields["submission"] = None
    return fields
