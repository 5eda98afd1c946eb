"""A Java entrant's process, as a player. What is known from its bytecode is not asked of it."""

from types import NoneType
from typing import NamedTuple

import msgspec

from tournament.engine.player import Positions
from tournament.languages.java import requests
from tournament.languages.java.assumptions.telling import about_its_code, about_its_files
from tournament.languages.java.bytecode.changes import may_keep_a_record
from tournament.languages.java.bytecode.classes import Classes
from tournament.languages.java.bytecode.reach import Reach, reach_of
from tournament.languages.java.contract import Contract, contract_of
from tournament.languages.java.messages.errors import MeaninglessAnswer
from tournament.languages.java.observing import observations_of, proof_of
from tournament.languages.java.slots import numbers_for
from tournament.languages.java.strategies import strategies_in
from tournament.languages.java.thrown import Thrown, fault_of
from tournament.languages.java.traits import is_java
from tournament.languages.language import Setting, Wanted
from tournament.languages.observations import Observations, Proof
from tournament.languages.process_player import ProcessPlayer
from tournament.messages.faults import Fault
from tournament.messages.message import Message
from tournament.processes.line import Line

BULKY_WORDS = 10_000  # The size of an instance that is too large to have one for each game.


class _Loaded(NamedTuple):
    contract: Contract
    reach: Reach
    warnings: list[Message]


class JavaPlayer(ProcessPlayer):
    def __init__(self, line: Line, setting: Setting, classes: Classes, helpers: list[str]) -> None:
        """`helpers` are the paths of the entrant's other files, both code and data."""
        super().__init__(line, setting)
        self._classes = classes
        self._helpers = helpers
        self._latest: _Loaded | None = None

    def open(self) -> None:
        """Hands the entrant to the host."""
        data_files = [path for path in self._helpers if not is_java(path)]
        shows_prints = self.setting.show is not None
        opening = requests.open_entrant(self._classes, data_files, shows_prints=shows_prints)
        self.request(NoneType, opening)
        self.line.process.adopt(self.setting.options.memory)

    def load(self, strategy: Wanted, seed: int) -> None:
        entry = self.setting.entry
        class_name = strategies_in(self._classes, self.setting.source.name, entry)[strategy.name]
        contract = contract_of(self._classes, class_name, entry)
        constructor = contract.constructor_for(strategy.parameters)
        reach = reach_of(self._classes, class_name, constructor, contract.method)
        self._latest = _Loaded(contract, reach, about_its_code(contract, reach, entry))
        loading = requests.load(contract, reach.initialised, constructor, strategy.parameters, seed)
        self.request(NoneType, loading, is_load=True)

    def prove(self) -> Proof:
        proof = proof_of(self._loaded.reach)
        if proof.is_forgetful:  # Any other plays one game at a time, so its size does not matter.
            proof.is_bulky = self.request(int, requests.weigh(), is_load=True) > BULKY_WORDS
        return proof

    def begin(self, seed: int, *, in_order: bool, watched: bool = False) -> None:
        are_memos = not may_keep_a_record(self._loaded.reach)
        beginning = requests.begin(
            seed, in_order=in_order, watched=watched, maps_are_memos=are_memos
        )
        self.request(NoneType, beginning)

    def observe(self) -> Observations:
        report = self.request(requests.Report, requests.report())
        seen = observations_of(self._loaded.reach, report, self._helpers)
        seen.discarded = self.changed_files()
        present = [*self._helpers, *seen.discarded]
        about_files = about_its_files(self._loaded.reach, present, self.setting)
        seen.warnings = [*self._loaded.warnings, *about_files, *self.about_its_copy()]
        return seen

    def besides_rows(self, positions: Positions) -> bytes:
        return numbers_for(self._loaded.contract, positions, self.setting.options.rules)

    def fault_from(self, told: object) -> Fault:
        thrown = msgspec.convert(told, Thrown)
        position = self.line.position()
        if thrown.is_meaningless_answer and self._latest:
            contract = self._latest.contract
            reason = MeaninglessAnswer(position, contract.method.name, thrown.tidy_message)
            return contract.fault(reason)
        return fault_of(thrown, position, self._classes.own_file)

    @property
    def _loaded(self) -> _Loaded:
        assert self._latest, "no strategy has been loaded"
        return self._latest
