"""An entrant's process, as a player. Nothing that it sends is believed until it is checked."""

import base64
import json
import struct
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import msgspec
import numpy as np

from tournament.engine.compiling import Floats, Integers
from tournament.engine.perfect import solve_here
from tournament.engine.player import Positions
from tournament.pig.game import Position
from tournament.pig.policy import patterns_of
from tournament.pig.questions import COIN, OPPONENT_SCORE, TURN_TOTAL, rolls_on
from tournament.pig.saved_rules import rules_from_json
from tournament.players import protocol
from tournament.players.process import Process
from tournament.players.protocol import Fault, Offers, Proof, Report
from tournament.players.watchdog import Watchdog
from tournament.support.errors import TournamentError

Reply = TypeVar("Reply")
_COUNTS = struct.Struct("=ii")


class Wrote(Exception):
    """The entrant stopped short of changing a user's file. It needs a private copy."""


class RemotePlayer:
    """Each method raises Fault if the entrant fails."""

    def __init__(
        self, process: Process, watchdog: Watchdog, path: str, is_wanted: Callable[[], None]
    ) -> None:
        self._show: Callable[[str], None] | None = None
        self.process, self.watchdog, self.is_loaded = process, watchdog, False
        self.fault: Fault | None = None  # The latest that it has raised.
        self._path, self._is_wanted = path, is_wanted
        self._requests = self._answered = 0
        self._awaited: int | None = None
        self._asked: Positions | None = None
        self._verdict: Fault | None = None

    def open(self, show: Callable[[str], None] | None, **setting: object) -> None:
        """What it prints goes to `show`."""
        self._show = show
        self._request(type(None), "open", is_shown=bool(show), **setting)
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
        self._asked, (rows, news, script) = positions, positions
        question = b"".join([_COUNTS.pack(len(rows), len(news)), rows.data, news.data, script])
        body = self._exchange(protocol.QUESTIONS, question)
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

    def _request(self, kind: type[Reply], do: str, **arguments: object) -> Reply:
        self._asked = None
        reply = self._exchange(protocol.JSON, json.dumps({"do": do, **arguments}).encode())
        try:
            return msgspec.convert(reply["done"], kind)
        except (msgspec.ValidationError, TypeError, KeyError):
            raise self._nonsense() from None

    def _exchange(self, kind: bytes, body: bytes) -> Any:
        """Answers as bytes, or any other reply as a dict."""
        while True:
            self._awaited = self._requests = self._requests + 1
            try:
                if kind:
                    protocol.send(self.process.input, kind, body)
                kind, body = protocol.receive(self.process.output)
            except (OSError, EOFError):
                raise self._failing(self._ending()) from None
            finally:
                self._awaited = None
            if kind == protocol.ANSWERS:
                return body
            try:
                match reply := json.loads(body):
                    case {"fault": fault}:
                        raise self._failing(msgspec.convert(fault, Fault))
                    case {"wrote": _}:
                        raise Wrote(self)
                    case {"printed": str(text)} if self._show:
                        self._show(text)
                        kind = b""
                    case {"solve": rules}:
                        index, patterns = patterns_of(solve_here(rules_from_json(rules)))
                        policy = [base64.b64encode(index).decode(), patterns]
                        kind, body = protocol.JSON, json.dumps(policy).encode()
                    case _:
                        return reply
            except TournamentError as error:
                raise self._failing(Fault(str(error))) from None
            except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
                raise self._nonsense() from None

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
        pulse = self.process.pulse
        if fault := self.watchdog.check(pulse, self._awaited, self._answered, self.position()):
            fault.line = protocol.line_in(self._path, self.process.stack())
            self._verdict = self._verdict or fault
        if fault or self.watchdog.has_ended():
            self.process.end()

    def _ending(self) -> Fault:
        """Why the process is silent."""
        self.process.end()
        self._is_wanted()
        if self._verdict:
            return self._verdict
        status, when = self.process.status, protocol.moment(self.position())
        if not self.process.pulse[protocol.PROCESS]:
            raise TournamentError(f"A process for the entrants ended by itself (status {status}).")
        if crash := self.process.crash():
            reason = f"crashed its process{when} ({crash})."
        else:
            reason = f"ended its process{when} (exit status {status}). Does it call os._exit?"
        return Fault(reason, protocol.line_in(self._path, self.process.stack()))

    def _nonsense(self) -> Fault:
        when = protocol.moment(self.position())
        return self._failing(Fault(f"broke the line to the referee{when}."))

    def _failing(self, fault: Fault) -> Fault:
        self.fault = fault
        return fault
