"""A Java entrant's process, as a player. What is known from its bytecode is not asked of it."""

import ast
import struct
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec
import numpy as np

from tournament.engine.ndarrays import Floats, Integers
from tournament.engine.player import Positions
from tournament.languages.java import contract as contracts
from tournament.languages.java import messages
from tournament.languages.java.blame import Site, Thrown, fault_from
from tournament.languages.java.bytecode import changes
from tournament.languages.java.bytecode.classes import Classes
from tournament.languages.java.bytecode.library import Effect
from tournament.languages.java.bytecode.members import Method, Step
from tournament.languages.java.bytecode.reach import reach_of
from tournament.languages.java.bytecode.shuffling import shuffled_collection
from tournament.languages.java.contract import Contract, Slot
from tournament.languages.java.data import lacking
from tournament.languages.java.strategies import strategies_in
from tournament.languages.java.traits import is_java
from tournament.languages.java.values import STRING, fits
from tournament.languages.language import Setting, Wanted
from tournament.languages.observations import Observations, Proof
from tournament.languages.process_player import ProcessPlayer
from tournament.messages.faults import Fault
from tournament.messages.live import CannotBeInspected, Luck, Remembers, Use
from tournament.messages.message import Message, Worded
from tournament.pig import questions
from tournament.pig.answers import WORDS
from tournament.pig.entry import evaluator
from tournament.pig.rules import Rules
from tournament.processes.line import Line
from tournament.submissions.sources import FileSource
from tournament.support.text import listed

Reply = TypeVar("Reply")

BULKY_WORDS = 10_000


class _Seen(msgspec.Struct):
    luck_in_loading: bool
    discarded: list[str] = []
    memory: str = ""  # The field in which that was first found.
    hidden: str = ""
    filled: int = 0
    is_between_games: bool = False
    outlives_a_game: bool = False
    has_settled: bool = False


class JavaPlayer(ProcessPlayer):
    def __init__(self, line: Line, setting: Setting, program: Classes, helpers: list[str]) -> None:
        super().__init__(line, setting)
        source = setting.source
        assert isinstance(source, FileSource)
        self._source, self._rules, self._entry = source, setting.options.rules, setting.entry
        self._program, self._helpers = program, helpers
        self._site = Site(program.own_file, "", None)
        words = [[*WORDS], *map(int, WORDS.values())]
        classes = [[name.replace("/", ".") for name in program.patched], *program.patched.values()]
        files = [each for each in helpers if not is_java(each)]
        self._ask_host(type(None), "open", bool(setting.show), files, *words, *classes)
        line.process.adopt()
        if setting.private:
            self._ask_host(type(None), "copy", source.root, setting.private)

    def load(self, strategy: Wanted, seed: int) -> None:
        program, parameters = self._program, strategy.parameters
        name = strategies_in(program, self._source.name, self._entry)[strategy.name]
        self._contract = contract = contracts.contract_of(program, name, self._entry)
        method = contract.method
        self._site = Site(program.own_file, method.name, contract.line_of(method))
        constructor = contract.constructor_for(parameters)
        given = _written(contract, constructor, parameters) if constructor else []
        self._reach = reach_of(program, name, constructor, method)
        self._ask_host(
            type(None),
            "load",
            seed,
            [each.replace("/", ".") for each in self._reach.initialised],
            *(method.owner.replace("/", "."), method.name, method.descriptor),
            constructor.descriptor if constructor else "()V",
            given,
            [f"{each.owner.replace('/', '.')}.{each.name}" for each in contract.fields],
        )

    def prove(self) -> Proof:
        reach = self._reach
        may_remember = changes.may_outlive_a_game(reach) or bool(
            self._hidden() or self._rewritten()
        )
        varies = any(map(reach.first_call, (Effect.CLOCK, Effect.SYSTEM_RANDOMNESS, Effect.WRITES)))
        is_forgetful = not (may_remember or varies or shuffled_collection(reach))
        is_pure = is_forgetful and not (
            changes.may_outlive_a_decision(reach) or reach.first_call(Effect.DRAWS)
        )
        is_bulky = is_forgetful and self._ask_host(int, "weigh") > BULKY_WORDS
        return Proof(is_pure, is_forgetful, may_remember, is_bulky)

    def begin(self, seed: int, *, in_order: bool, watched: bool = False) -> None:
        self._ask_host(type(None), "begin", seed % 2**64, in_order, watched)

    def observe(self) -> Observations:
        seen, reach = self._ask_host(_Seen, "report"), self._reach
        steps = {
            Luck.CLOCK: reach.first_call(Effect.CLOCK),
            Luck.SYSTEM: reach.first_call(Effect.SYSTEM_RANDOMNESS),
            Luck.SHUFFLED: shuffled_collection(reach),
            Luck.OWN_FILE: self._rewritten(),
            Luck.CHANCE: reach.first_call(Effect.DRAWS),
        }
        warnings: list[Message] = list(self._contract.guesses)
        if (
            reach.first_call(Effect.READS)
            and not reach.first_call(Effect.WRITES)
            and (lacks := lacking(self._helpers, self._program))
        ):
            warnings.append(Worded(f"names {listed(lacks[:5])}, which it will not find.", "lacks"))
        return Observations(
            uses=[Use(luck, self._program.place_of(step)) for luck, step in steps.items() if step],
            luck_in_loading=seen.luck_in_loading
            or bool(reach.first_call(Effect.SYSTEM_RANDOMNESS, within=[reach.loading])),
            clock_in_loading=bool(reach.first_call(Effect.CLOCK, within=[reach.loading])),
            memory=Remembers(
                seen.memory, changes.place_of_change(reach, seen.memory), seen.is_between_games
            )
            if seen.memory
            else None,
            hidden=self._not_inspected(seen),
            memo_fills=seen.filled,
            outlives_a_game=seen.outlives_a_game,
            has_settled=seen.has_settled,
            warnings=warnings,
            helpers=self._helpers,
            discarded=seen.discarded,
        )

    def _not_inspected(self, seen: _Seen) -> Message | None:
        if step := self._hidden():
            call = f"{step.target.owner.rpartition('/')[2]}.{step.target.name}".removesuffix(
                ".<init>"
            )
            return messages.CallCannotBeInspected(call, self._program.place_of(step))
        if seen.hidden:
            return CannotBeInspected(seen.hidden, changes.place_of_change(self._reach, seen.hidden))
        return None

    def _hidden(self) -> Step | None:
        """A reader may be one that it keeps, and is part of the way through."""
        reach = self._reach
        reading = reach.first_call(Effect.READS, within=[reach.making, reach.deciding])
        return reach.first_call(Effect.UNKNOWN) or reading

    def _rewritten(self) -> Step | None:
        return self._reach.first_call(Effect.WRITES) and self._reach.first_call(Effect.READS)

    def besides_rows(self, positions: Positions) -> bytes:
        """The number for each slot, row by row. Scores follow their count, which is negated."""
        rows, others = positions.rows, positions.opponent_scores
        columns: list[Floats] = []
        for slot in self._contract.slots:
            if getattr(slot.value, "id", None) == "opponent_scores":
                scores = others if others.size else rows[:, [questions.OPPONENT_SCORE]]
                columns += [np.full(len(rows), -scores.shape[1]), *scores.T]
            else:
                columns.append(self._column(slot, rows))
        return np.array(columns, float).T.tobytes()

    def _column(self, slot: Slot, rows: Integers) -> Floats:
        columns = {**questions.BY_NAME, "history": questions.NEW_TURNS, "rng": questions.NEW_TURNS}
        if (name := getattr(slot.value, "id", None)) in columns:
            return np.asarray(rows[:, columns[name]], float)
        given = ast.unparse(slot.value)
        try:
            values = _evaluated(slot.value, rows, self._rules)
        except Exception as error:  # The expression is the user's own.
            raise self._contract.fault(
                messages.ExpressionFails(given, slot.name, str(error))
            ) from None
        if misfits := [each for each in {*values} if not fits(each, slot.type)]:
            raise self._contract.fault(
                messages.ExpressionDoesNotFit(given, slot.name, repr(misfits[0]))
            )
        return np.array(values, float)

    def fault_from(self, told: object) -> Fault:
        return fault_from(msgspec.convert(told, Thrown), self.line.position(), self._site)

    def _ask_host(self, kind: type[Reply], *fields: object) -> Reply:
        is_load = fields[0] in ("copy", "load", "weigh")
        return self.request(kind, b"".join(map(_field, fields)), is_load=is_load)


def _evaluated(value: ast.expr, rows: Integers, rules: Rules) -> list[object]:
    function = evaluator(ast.unparse(value), (*questions.BY_NAME, "goal", "rules"))
    given = rows[:, list(questions.BY_NAME.values())].tolist()
    values = [function(*row, rules.goal, rules) for row in given]
    if not all(isinstance(each, int | float) for each in values):
        raise TypeError("Java can be given only numbers")
    return values


def _written(contract: Contract, constructor: Method, given: Mapping[str, Any]) -> list[str]:
    written = []
    for name, kind in zip(constructor.argument_names, constructor.argument_types, strict=True):
        if not fits(value := given[name], kind):
            raise contract.fault(messages.ParameterDoesNotFit(name, repr(value)), constructor)
        written.append(str(value if kind == STRING else float(value)))
    return written


def _field(value: object) -> bytes:
    """As host/Line.java reads it."""
    if isinstance(value, list):
        return b"".join(map(_field, [len(value), *value]))
    value = int(value) if isinstance(value, bool) else value
    data = value if isinstance(value, bytes) else str(value).encode(errors="replace")
    return struct.pack("=i", len(data)) + data
