"""The smallest whole language, as an example and a test of the manual's recipe.

A .hold file is a list of limits, of which the last that applies is used:

    hold at 18
    if opponent_score >= 70 hold at 100
"""

import operator
import re
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tournament.engine.ndarrays import Floats, Integers
from tournament.engine.player import Positions
from tournament.languages.language import Built, Player, Program, Setting, Starter, Wanted
from tournament.languages.observations import Observations, Offer, Offers, Proof, Purity
from tournament.messages.faults import Fault
from tournament.messages.message import Message
from tournament.options.options import Options
from tournament.pig.entry import Entry
from tournament.pig.questions import BY_NAME, TURN_TOTAL
from tournament.pig.rules import Rules, house_rules
from tournament.processes.pool import Pool
from tournament.submissions.file_types import Traits
from tournament.submissions.sources import FileSource, Source, text_of
from tournament.support.errors import UsageError

_VALUE = r"score|opponent_score|\d{1,6}"
_LINE = re.compile(rf"(?:if ({_VALUE}) (>=|<) ({_VALUE}) )?hold at (\d{{1,6}})")
_COMPARE = {">=": operator.ge, "<": operator.lt}


class BadLine(Message):
    words: str

    def text(self) -> str:
        return f"cannot read {self.words!r}. Write a line such as `hold at 20`."


class NoLimit(Message):
    def text(self) -> str:
        return "it has no limit. Write a line such as `hold at 20`."


class Limit(NamedTuple):
    left: str
    sign: str
    right: str
    hold_at: int


class HoldPlayer(Player):
    """It runs none of the user's code, so it needs no process, and has nothing to load or see."""

    def __init__(self, limits: tuple[Limit, ...]) -> None:
        self._limits = limits

    def load(self, strategy: Wanted, seed: int) -> None:
        pass

    def prove(self) -> Proof:
        return Proof(Purity.PURE)

    def begin(self, seed: int, *, in_order: bool, watched: bool = False) -> None:
        pass

    def ask(self, positions: Positions) -> Floats:
        rows = positions.rows
        hold_at = np.zeros(len(rows))
        for limit in self._limits:
            applies = _COMPARE[limit.sign](_value(limit.left, rows), _value(limit.right, rows))
            hold_at[applies] = limit.hold_at
        return np.asarray(rows[:, TURN_TOTAL] < hold_at, float)

    def observe(self) -> Observations:
        return Observations(looked_at=[])


@dataclass(frozen=True)
class HoldProgram:
    limits: tuple[Limit, ...]
    # A program that opens no files and takes no code from elsewhere leaves these as they are.
    may_change_files: bool = False
    file_names: frozenset[str] = frozenset()
    classpath_sha256: str | None = None

    def start(self, setting: Setting, pool: Pool) -> AbstractContextManager[Player]:
        return nullcontext(HoldPlayer(self.limits))


class Hold:
    name = "Hold"
    endings: tuple[str, ...] = (".hold",)
    usual_file = "strategy.hold"
    traits = Traits(is_compiled=True)  # Its programs never need their files again.
    program_type: type[Program] = HoldProgram  # This and `ingredients` make it `Reusable`.

    def definition(self, entry: Entry | None) -> str:
        return r"^hold at \d+"

    def starter(self, name: str, entry: Entry | None, rules: Rules) -> Starter:
        if house_rules(rules):
            raise UsageError("A .hold file cannot say how to end a game under house rules.")
        return Starter(name, "hold at 18\nif score < opponent_score hold at 24\n")

    def ingredients(self, source: FileSource, options: Options, pool: Pool) -> list[str]:
        return []

    def build(self, source: Source, family: str | None, options: Options, pool: Pool) -> Built:
        lines = enumerate(text_of(source).splitlines(), 1)
        limits = tuple(_limit(line.strip(), number) for number, line in lines if line.strip())
        if not limits:
            raise Fault(NoLimit())
        offer = Offer("Holds at a limit.", ("turn_total", "score", "opponent_score"), {})
        return Built(HoldProgram(limits), Offers({source.name: offer}, looked_at=[]))


def _limit(line: str, number: int) -> Limit:
    match = _LINE.fullmatch(line)
    if not match:
        raise Fault(BadLine(line), number)
    left, sign, right, hold_at = match.groups()
    return Limit(left or "score", sign or ">=", right or "0", int(hold_at))


def _value(word: str, rows: Integers) -> Integers:
    return rows[:, BY_NAME[word]] if word in BY_NAME else np.full(len(rows), int(word))
