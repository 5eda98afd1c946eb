"""What all players share that run in a process. Nothing that it sends is believed unchecked."""

import json
import math
import os
import struct
from abc import abstractmethod
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from tournament.engine.ndarrays import Floats
from tournament.engine.player import Positions
from tournament.languages.language import Player, Setting
from tournament.messages.faults import Fault
from tournament.messages.message import Message, from_json
from tournament.messages.warnings import SearchMayMiss
from tournament.pig.questions import COIN, rolls_on
from tournament.processes import protocol
from tournament.processes.copies import Copy
from tournament.processes.layouts import Kind
from tournament.processes.line import Line
from tournament.processes.mirrors import Mirrors
from tournament.processes.pool import Pool
from tournament.processes.protocol import Packet
from tournament.processes.replies import tamed
from tournament.processes.runtime import Mount
from tournament.processes.watchdog import Pace
from tournament.submissions.sources import FileSource, valid_text

Reply = TypeVar("Reply")

# What may come before one reply.
MAX_PRINTED = 25_000  # Characters. It is twice what an honest process shows.
MAX_CONFINED_ASIDES = 100

MAX_CHANGED_FILES = 100  # That are reported.

_COUNTS = struct.Struct("=ii")
_ANSWER_BYTES = 8
_BITS_OF_ONE = 0x3FF0_0000_0000_0000


def own_files(setting: Setting, pool: Pool) -> list[Mount]:
    """What the sandbox shows of the entrant's folder: only the files that it may see."""
    source = setting.source
    if not (pool.sandbox and setting.is_confined and isinstance(source, FileSource)):
        return []
    pool.sandbox.check_can_show(source.root)
    mirrors = pool.once(Mirrors, Mirrors)
    mirror = pool.once(
        (Mirrors, source), lambda: mirrors.fill(pool.scratch_folder(), source.root, source.visible)
    )
    return [Mount(str(mirror), seen_as=source.root)]


class ProcessPlayer(Player):
    """A language fills in the abstract methods, and makes its requests with `request`."""

    def __init__(self, line: Line, setting: Setting) -> None:
        self.line = line
        self.setting = setting
        self.copy: Copy | None = None  # Its private one, as we reach it.
        source = setting.source
        self._visible = (
            source.visible if setting.is_confined and isinstance(source, FileSource) else ()
        )

    @abstractmethod
    def besides_rows(self, positions: Positions) -> bytes:
        """Whatever the language's process needs with a batch, after its rows and their turns."""

    @abstractmethod
    def fault_from(self, told: Any) -> Fault:
        """The fault that a reply describes. Raises ValueError if it is malformed."""

    def answer_aside(self, aside: dict[str, Any]) -> bytes:
        """Answer something that the process asks of us. Raises ValueError if it is malformed."""
        raise ValueError

    def set_pace(self, pace: Pace | None) -> None:
        self.line.is_resting = pace is None
        if pace:
            self.line.watchdog.pace = pace

    def failed_row(self) -> int | None:
        return None if self.line.process.is_ended else self.line.row()

    def changed_files(self) -> list[str]:
        """What it has changed in its private copy, as paths from its own folder."""
        changes = self.copy.changes()[:MAX_CHANGED_FILES] if self.copy else []
        folder = os.path.dirname(self.setting.source.path)
        return [valid_text(Path(os.path.relpath(path, folder)).as_posix()) for path in changes]

    def about_its_copy(self) -> list[Message]:
        if self.copy and Kind.MISSED in self.copy.layout.values():
            return [SearchMayMiss()]
        return []

    def request(self, reply_type: type[Reply], body: bytes, *, is_load: bool = False) -> Reply:
        """Send a request, and check that the reply is of this type."""
        self.line.begin_request(is_load=is_load)
        reply = self._converse(Packet(protocol.JSON, body))
        try:
            return msgspec.convert(reply["done"], reply_type, dec_hook=from_json)
        except (ValueError, TypeError):
            raise self.line.broken() from None

    def ask(self, positions: Positions) -> Floats:
        if self.setting.is_confined and positions.rows[0, COIN]:
            positions = _without_dice_to_come(positions)
        self.line.begin_request(positions)
        counts = _COUNTS.pack(len(positions.rows), len(positions.new_turns))
        besides = self.besides_rows(positions)
        batch = b"".join([counts, positions.rows.data, positions.new_turns.data, besides])
        reply = self._converse(Packet(protocol.QUESTIONS, batch))
        if not isinstance(reply, bytes) or not reply or len(reply) % _ANSWER_BYTES:
            raise self.line.broken()
        answers = np.frombuffer(bytearray(reply))
        if not (_are_chances(answers) and _are_enough(answers, positions)):
            raise self.line.broken()
        self.line.count_answers(len(answers))
        return answers

    def _converse(self, request: Packet) -> Any:
        """Send a request and deal with any asides. Returns answers as bytes, or else the JSON."""
        outgoing: Packet | None = request
        printed = 0
        asides_left = MAX_CONFINED_ASIDES if self.setting.is_confined else math.inf
        while printed < MAX_PRINTED and asides_left > 0:
            kind, body = self.line.exchange(outgoing)
            if kind == protocol.ANSWERS:
                return body
            try:
                match reply := self._decoded(body):
                    case {"done": _}:
                        return reply
                    case {"fault": told}:
                        raise self.fault_from(told)
                    case {"printed": str(text)} if self.setting.show:
                        self.setting.show(text)
                        printed += len(text) + 1
                        outgoing = None
                    case dict():
                        outgoing = Packet(protocol.JSON, self.answer_aside(reply))
                        asides_left -= 1
                    case _:
                        break
            except (ValueError, RecursionError):
                break
        raise self.line.broken()

    def _decoded(self, body: bytes) -> Any:
        reply = json.loads(body)
        return tamed(reply, self._visible) if self.setting.is_confined else reply


def _without_dice_to_come(positions: Positions) -> Positions:
    """Only the first row of a turn, since the later ones show what will be rolled."""
    rows = positions.rows[:1].copy()
    rows[0, COIN] = 0
    return positions._replace(rows=rows, opponent_scores=positions.opponent_scores[:1])


def _are_chances(answers: Floats) -> bool:
    # This is done for each batch, so it takes one pass. Read as whole numbers, floats from 0 to 1
    # keep their order, and all others, NaN too, come after them.
    bits = answers.view(np.uint64)
    return int(bits.item(bits.argmax())) <= _BITS_OF_ONE  # `max` is slower to get started.


def _are_enough(answers: Floats, positions: Positions) -> bool:
    """Each row needs an answer, except that the rows of one turn stop at a hold."""
    if positions.script or len(answers) == len(positions.rows):
        return True
    if len(answers) > len(positions.rows):
        return False
    coin = positions.rows.item(len(answers) - 1, COIN)
    return bool(coin) and not rolls_on(answers.item(-1), coin)
