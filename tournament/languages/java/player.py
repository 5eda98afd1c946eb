"""A Java entrant's process, as a player. What is known from its bytecode is not asked of it."""

import ast
import struct
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, TypeVar

import msgspec
import numpy as np

from tournament.engine.compiling import Floats, Integers
from tournament.languages.java import contract as contracts
from tournament.languages.java.blame import Site, Thrown, fault_from
from tournament.languages.java.classfile import Member, Step
from tournament.languages.java.contract import Contract, Slot
from tournament.languages.java.data import lacking
from tournament.languages.java.library import Effect
from tournament.languages.java.program import program_of
from tournament.languages.java.reach import Reach
from tournament.languages.player import Opening, RemotePlayer
from tournament.pig import questions
from tournament.pig.answers import WORDS
from tournament.pig.entry import evaluator
from tournament.pig.rules import Rules
from tournament.processes.protocol import Fault, Proof, Report
from tournament.submissions.sources import FileSource, Source, is_java
from tournament.support.text import listed

Reply = TypeVar("Reply")

BULKY_WORDS = 10_000
_LARGEST = {"S": 2**15, "J": 2**53, "Ljava/lang/Long;": 2**53}


class _Seen(msgspec.Struct):
    luck_in_loading: bool
    discarded: list[str] = []
    memory: str = ""  # The field in which that was first found.
    hidden: str = ""
    filled: int = 0
    is_between_games: bool = False
    outlives_a_game: bool = False
    has_settled: bool = False


class JavaPlayer(RemotePlayer):
    _ENDS_WITH = "Runtime.halt"

    def open(self, opening: Opening) -> None:
        source = opening.source
        assert isinstance(source, FileSource)
        self.reads_scripts, self._show = False, opening.show
        self._source, self._rules, self._entry = source, opening.rules, opening.entry
        self._program = program = program_of(source.classes)
        self._path, self._site = program.file, Site(program.file, "", None)
        words = [[*WORDS], *map(int, WORDS.values())]
        classes = [[name.replace("/", ".") for name in program.classes], *program.patched]
        files = [each for each in source.helpers if not is_java(each)]
        self._ask_host(type(None), "open", bool(opening.show), files, *words, *classes)
        self.process.adopt()
        if opening.private:
            self._ask_host(type(None), "copy", source.root, opening.private)

    def load(self, strategy: Mapping[str, Any], seed: int) -> None:
        program, parameters = self._program, strategy["parameters"]
        name = contracts.strategies_in(program, self._source.name, self._entry)[strategy["name"]]
        self._contract = contract = contracts.contract_of(program, name, self._entry)
        method = contract.method
        self._site = Site(program.file, method.name, contract.fault("").line)
        try:
            constructor = contract.constructor(parameters)
            given = _written(contract, constructor, parameters) if constructor else []
        except Fault as fault:
            raise self._failing(fault) from None
        self._reach = _reach_of(program, name, constructor, method)
        self._ask_host(
            type(None),
            "load",
            seed,
            [each.replace("/", ".") for each in self._reach.classes],
            *(method.owner.replace("/", "."), method.name, method.descriptor),
            constructor.descriptor if constructor else "()V",
            given,
            [f"{each.owner.replace('/', '.')}.{each.name}" for each in contract.fields],
        )
        self.is_loaded = True

    def prove(self) -> Proof:
        reach = self._reach
        may_remember = reach.may_remember or bool(self._hidden() or self._rewritten())
        varies = reach.first(Effect.CLOCK, Effect.SYSTEM, Effect.WRITES)
        is_forgetful = not (may_remember or varies or reach.shuffled)
        is_pure = is_forgetful and not (reach.may_change_instance or reach.first(Effect.DRAWS))
        is_bulky = is_forgetful and self._ask_host(int, "weigh") > BULKY_WORDS
        return Proof(is_pure, is_forgetful, may_remember, is_bulky)

    def begin(self, seed: int, *, in_order: bool, watched: bool = False) -> None:
        self._ask_host(type(None), "begin", seed % 2**64, in_order, watched)

    def report(self) -> Report:
        seen, reach, place = self._ask_host(_Seen, "report"), self._reach, self._program.place
        unrepeatable = {
            what: step
            for what, step in {
                "the clock": reach.first(Effect.CLOCK),
                "the system's randomness": reach.first(Effect.SYSTEM),
                "the order of a set or map that Java shuffles": reach.shuffled,
                "a file that it writes": self._rewritten(),
            }.items()
            if step
        }
        uses = {**unrepeatable, **({"chance": draw} if (draw := reach.first(Effect.DRAWS)) else {})}
        warnings = {doubt: doubt for doubt in self._contract.doubts}
        if (
            reach.first(Effect.READS)
            and not reach.first(Effect.WRITES)
            and (lacks := lacking(self._source, self._program))
        ):
            warnings["lacks"] = f"names {listed(lacks[:5])}, which it will not find."
        if unrepeatable:
            warnings["unrepeatable"] = (
                f"reads {listed(list(unrepeatable))}, so its results will not repeat, "
                "even with the same seed."
            )
        used = [what + place(step) for what, step in uses.items()]
        draws = uses or "rng" in self._contract.arguments
        return Report(
            doubt=f"it uses {listed(used)}" if used else self._doubt(seen),
            outlives_a_game=seen.outlives_a_game,
            filled=seen.filled,
            luck_lasts=seen.luck_in_loading
            or bool(draws and seen.has_settled)
            or bool(reach.first(Effect.SYSTEM, within=[reach.loading])),
            clock_in_loading=bool(reach.first(Effect.CLOCK, within=[reach.loading])),
            only_none=None,
            warnings=warnings,
            helpers=list(self._source.helpers),
            has_written=False,
            discarded=seen.discarded,
        )

    def _doubt(self, seen: _Seen) -> str:
        if seen.memory:
            between = "games" if seen.is_between_games else "decisions"
            where = f"in {seen.memory!r}{self._reach.place_of(seen.memory)}"
            return f"it remembers something between {between}, {where}"
        if step := self._hidden():
            call = f"{step.owner.rpartition('/')[2]}.{step.name}".removesuffix(".<init>")
            return f"it uses {call}{self._program.place(step)}, which cannot be inspected"
        if seen.hidden:
            return f"{seen.hidden!r}{self._reach.place_of(seen.hidden)} cannot be inspected"
        return ""

    def _hidden(self) -> Step | None:
        """A reader may be one that it keeps, and is part of the way through."""
        reach = self._reach
        reading = reach.first(Effect.READS, within=[reach.making, reach.deciding])
        return reach.first(Effect.UNKNOWN) or reading

    def _rewritten(self) -> Step | None:
        return self._reach.first(Effect.WRITES) and self._reach.first(Effect.READS)

    def _besides(self, rows: Integers, others: Integers) -> bytes:
        """The number for each slot, row by row. Scores follow their count, which is negated."""
        columns: list[Floats] = []
        for slot in self._contract.slots:
            if getattr(slot.value, "id", None) == "opponent_scores":
                scores = others if others.size else rows[:, [questions.OPPONENT_SCORE]]
                columns += [np.full(len(rows), -scores.shape[1]), *scores.T]
            else:
                columns.append(self._column(slot, rows))
        return np.array(columns, float).T.tobytes()

    def _column(self, slot: Slot, rows: Integers) -> Floats:
        columns = {**questions.BY_NAME, "history": questions.NEWS, "rng": questions.NEWS}
        if (name := getattr(slot.value, "id", None)) in columns:
            return np.asarray(rows[:, columns[name]], float)
        given = f"{ast.unparse(slot.value)} cannot be given to {slot.name!r}"
        try:
            values = _evaluated(slot.value, rows, self._rules)
        except Exception as error:  # The expression is the user's own.
            raise self._failing(self._contract.fault(f"{given}: {error}.")) from None
        if misfits := [each for each in {*values} if not _fits(each, slot.type)]:
            raise self._failing(self._contract.fault(f"{given}: it can be {misfits[0]!r}."))
        return np.array(values, float)

    def _fault_in(self, told: object) -> Fault:
        return fault_from(msgspec.convert(told, Thrown), self.position(), self._site)

    def _ask_host(self, kind: type[Reply], *fields: object) -> Reply:
        is_load = fields[0] in ("copy", "load", "weigh")
        return self._reply(kind, b"".join(map(_field, fields)), is_load=is_load)


_reach_of = lru_cache(maxsize=128)(Reach)


def may_change_files(source: Source) -> bool:
    """Nothing can stop a JVM at its first write, so one that might has a copy from the start."""
    classes = source.classes if isinstance(source, FileSource) else ()
    return bool(classes) and program_of(classes).calls(Effect.WRITES, Effect.UNKNOWN)


def _evaluated(value: ast.expr, rows: Integers, rules: Rules) -> list[object]:
    function = evaluator(ast.unparse(value), (*questions.BY_NAME, "goal", "rules"))
    given = rows[:, list(questions.BY_NAME.values())].tolist()
    values = [function(*row, rules.goal, rules) for row in given]
    if not all(isinstance(each, int | float) for each in values):
        raise TypeError("Java can be given only numbers")
    return values


def _fits(value: object, kind: str) -> bool:
    if kind == contracts.TEXT or not isinstance(value, int | float):
        return kind == contracts.TEXT
    if isinstance(value, bool) or kind in contracts.TRUTH:
        return isinstance(value, bool) and kind in contracts.TRUTH
    if kind in contracts.REAL:
        return abs(value) < 1e300
    return abs(value) < _LARGEST.get(kind, 2**31) and value == int(value)


def _written(contract: Contract, constructor: Member, given: Mapping[str, Any]) -> list[str]:
    written = []
    for name, kind in zip(constructor.names, constructor.types, strict=True):
        if not _fits(value := given[name], kind):
            raise contract.fault(f"its constructor's {name!r} cannot be {value!r}.", constructor)
        written.append(str(value if kind == contracts.TEXT else float(value)))
    return written


def _field(value: object) -> bytes:
    """As host/Line.java reads it."""
    if isinstance(value, list):
        return b"".join(map(_field, [len(value), *value]))
    value = int(value) if isinstance(value, bool) else value
    data = value if isinstance(value, bytes) else str(value).encode(errors="replace")
    return struct.pack("=i", len(data)) + data
