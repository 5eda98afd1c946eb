"""An entrant's process, as a player. Nothing that it sends is believed until it is checked."""

import base64
import json
import struct
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from time import thread_time
from typing import Any, NamedTuple, TypeVar

import msgspec
import numpy as np

from tournament.engine.ndarrays import Floats, Integers
from tournament.engine.perfect import solve_here
from tournament.engine.player import Positions
from tournament.pig.entry import Entry
from tournament.pig.game import Position
from tournament.pig.policy import patterns_of
from tournament.pig.questions import COIN, OPPONENT_SCORE, TURN_TOTAL, rolls_on
from tournament.pig.rules import Rules
from tournament.pig.saved_rules import rules_from_json, rules_to_json
from tournament.processes import protocol
from tournament.processes.process import Process
from tournament.processes.protocol import Fault, Offers, Proof, Report
from tournament.processes.replies import tamed
from tournament.processes.watchdog import Awaited, Watchdog
from tournament.submissions.sources import FileSource, Source
from tournament.support.errors import TournamentError

Reply = TypeVar("Reply")
# Before one reply: characters, twice what an honest process shows; and requests for optimal play.
MAX_PRINTED, MAX_SOLVED = 25_000, 100
MAX_SOLVING = 60  # Seconds, for one process in the sandbox.

_COUNTS = struct.Struct("=ii")


class Wrote(Exception):
    """The entrant stopped short of changing a user's file. It needs a private copy."""


class Opening(NamedTuple):
    source: Source
    rules: Rules
    entry: Entry | None
    in_place: bool  # Whether it may change the user's files.
    private: str | None  # A folder for its own copy of them.
    show: Callable[[str], None] | None  # Given what it prints.


class RemotePlayer:
    """Each method raises Fault if the entrant fails."""

    _ENDS_WITH = "os._exit"

    def __init__(
        self,
        process: Process,
        watchdog: Watchdog,
        is_wanted: Callable[[], None],
        visible: Collection[Path] = (),
    ) -> None:
        """A confined process is shown no dice to come, and can name only `visible` files."""
        self._show: Callable[[str], None] | None = None
        self.process, self.watchdog, self.is_loaded = process, watchdog, False
        self.reads_scripts = not process.is_confined
        self.fault: Fault | None = None  # The latest that it has raised.
        self._path, self._is_wanted, self._visible = "", is_wanted, visible
        self._requests = self._answered = 0
        self._may_stop, self._rules = False, Rules()
        self._solving = 0.0  # Seconds that we have spent for it.
        self._awaited: Awaited | None = None
        self._asked: Positions | None = None
        self._verdict: Fault | None = None

    def open(self, opening: Opening) -> None:
        source = opening.source
        self._show, self._path, self._rules = opening.show, source.path, opening.rules
        self._may_stop = isinstance(source, FileSource) and not (
            opening.private or opening.in_place
        )
        self._request(
            type(None),
            "open",
            is_shown=bool(opening.show),
            source={"kind": type(source).__name__, **vars(source)},
            rules=rules_to_json(opening.rules),
            entry=opening.entry and str(opening.entry),
            in_place=opening.in_place,
            private=opening.private,
        )
        self.process.adopt()

    def offers(self, named: str | None) -> Offers:
        """What its source offers; or what its families offer under that name."""
        return self._request(Offers, "offers", named=named)

    def load(self, strategy: Mapping[str, object], seed: int) -> None:
        """Run its source from the top, with every generator that it can reach seeded."""
        self._request(type(None), "load", **strategy, seed=seed)
        self.is_loaded = True

    def prove(self) -> Proof:
        return self._request(Proof, "prove")

    def begin(self, seed: int, *, in_order: bool, watched: bool = False) -> None:
        """Start a block of games, from game 0. If `watched`, each call is checked for changes."""
        self._request(type(None), "begin", seed=seed, in_order=in_order, watched=watched)

    def report(self) -> Report:
        return self._request(Report, "report")

    def ask(self, positions: Positions) -> Floats:
        rows, news, script, others = positions
        if self.process.is_confined and rows[0, COIN]:  # The later rows would show it the dice.
            rows = rows[:1].copy()
            rows[0, COIN] = 0
        self._asked, counts = Positions(rows, news, script), _COUNTS.pack(len(rows), len(news))
        besides = script or self._besides(rows, others[: len(rows)])
        question = b"".join([counts, rows.data, news.data, besides])
        body = self._exchange(protocol.QUESTIONS, question, len(rows))
        if not isinstance(body, bytes) or not body or len(body) % 8:
            raise self._nonsense()
        answers = np.frombuffer(bytearray(body))
        if (last := len(answers) - 1) != len(rows) - 1 and not script:
            coin = rows[last, COIN] if last < len(rows) else 0
            if not coin or rolls_on(answers[last], coin):
                raise self._nonsense()
        # As whole numbers, floats from 0 to 1 keep their order, and all others come after them.
        if np.maximum.reduce(answers.view(np.uint64)) > 0x3FF0_0000_0000_0000:
            raise self._nonsense()
        self._answered, self._asked = self._answered + len(answers), None
        return answers

    def _besides(self, rows: Integers, others: Integers) -> bytes:
        return others.tobytes()

    def _fault_in(self, told: object) -> Fault:
        return msgspec.convert(told, Fault)

    def _request(self, kind: type[Reply], do: str, **arguments: object) -> Reply:
        request = json.dumps({"do": do, **arguments}).encode()
        return self._reply(kind, request, is_load=do in ("offers", "load", "prove"))

    def _reply(self, kind: type[Reply], request: bytes, *, is_load: bool) -> Reply:
        self._asked = None
        reply = self._exchange(protocol.JSON, request, 0, is_load)
        try:
            return msgspec.convert(reply["done"], kind)
        except (msgspec.ValidationError, TypeError, KeyError):
            raise self._nonsense() from None

    def _exchange(self, kind: bytes, body: bytes, rows: int, is_load: bool = False) -> Any:
        """Answers as bytes, or any other reply as a dict."""
        self._requests, room = self._requests + 1, MAX_PRINTED
        while room > 0:
            self._awaited = Awaited(self._requests, rows, is_load)
            try:
                if kind:
                    protocol.send(self.process.input, kind, body)
                kind, body = protocol.receive(self.process.output, protocol.MAX_REPLY)
            except (OSError, EOFError):
                raise self._failing(self._ending()) from None
            except ValueError:
                break
            finally:
                self._awaited = None
            if kind == protocol.ANSWERS:
                return body
            try:
                reply = json.loads(body)
                match reply := tamed(reply, self._visible) if self.process.is_confined else reply:
                    case {"fault": fault}:
                        raise self._failing(self._fault_in(fault))
                    case {"wrote": _} if self._may_stop:  # Once, or it could start again for ever.
                        raise Wrote(self)
                    case {"printed": str(text)} if self._show:
                        self._show(text)
                        kind, room = b"", room - 1 - len(text)
                    case {"solve": rules}:
                        kind, body = protocol.JSON, self._solved(rules_from_json(rules))
                        room -= MAX_PRINTED // MAX_SOLVED * self.process.is_confined
                    case _:
                        return reply
            except TournamentError as error:
                raise self._failing(Fault(str(error))) from None
            except (
                ValueError,
                TypeError,
                KeyError,
                AttributeError,
                ArithmeticError,
                RecursionError,
            ):
                break
        raise self._nonsense()

    def _solved(self, wanted: Rules) -> bytes:
        """Other rules could keep us solving for hours."""
        ours = self._rules
        is_usual = any(wanted.roll == r.roll and wanted.goal <= r.goal for r in (ours, Rules()))
        if self.process.is_confined and (self._solving > MAX_SOLVING or not is_usual):
            reason = "asked for optimal play under other rules than the sandbox allows."
            raise self._failing(Fault(reason))
        started = thread_time()
        index, patterns = patterns_of(solve_here(wanted))
        self._solving += thread_time() - started
        return json.dumps([base64.b64encode(index).decode(), patterns]).encode()

    def row(self) -> Integers | None:
        """The latest row that it has begun to answer."""
        asked, pulse = self._asked, self.process.pulse
        if asked is None or pulse[protocol.STAGE] == protocol.MAKING:
            return None
        return np.array(asked.rows[min(max(0, pulse[protocol.ROW]), len(asked.rows) - 1)])

    def position(self) -> Position | None:
        """What it is deciding, or was when it failed."""
        asked, row = self._asked, self.row()
        if asked is None or row is None:
            return None
        if asked.script:
            return Position(*self.process.pulse[protocol.TURN_TOTAL : protocol.OPPONENT_SCORE + 1])
        return Position(*row[TURN_TOTAL : OPPONENT_SCORE + 1].tolist())

    def watch(self) -> None:
        """End the process if it is past a limit. For the watchdog's thread."""
        if fault := self.watchdog.check(self._awaited, self._answered, self.position()):
            fault.line = protocol.line_in(self._path, self.process.stack())
            self._verdict = self._verdict or fault
        if fault or self.watchdog.has_ended():
            self.process.end(has_stopped=not fault)

    def _ending(self) -> Fault:
        """Why the process is silent."""
        self.process.end(has_stopped=True)
        self._is_wanted()
        if self._verdict:
            return self._verdict
        status, when = self.process.status, protocol.moment(self.position())
        if not self.process.entrant:
            raise TournamentError(f"A process for the entrants ended by itself (status {status}).")
        if crash := self.process.crash():
            reason = f"crashed its process{when} ({crash})."
        else:
            reason = (
                f"ended its process{when} (exit status {status}). Does it call {self._ENDS_WITH}?"
            )
        return Fault(reason, protocol.line_in(self._path, self.process.stack()))

    def _nonsense(self) -> Fault:
        when = protocol.moment(self.position())
        return self._failing(Fault(f"broke the line to the referee{when}."))

    def _failing(self, fault: Fault) -> Fault:
        self.fault = fault
        return fault
