"""The requests that an entrant's process answers. languages/player.py says what each is for."""

import math
import os
from collections.abc import Callable
from random import Random
from typing import Any, NoReturn

from tournament.languages.observations import Observations, Offer, Offers, Plain, Proof
from tournament.languages.python import blame
from tournament.languages.python.answering.answerer import Answerer
from tournament.languages.python.answering.meaning import MeaninglessAnswer
from tournament.languages.python.folder import Folder
from tournament.languages.python.importing import Importer
from tournament.languages.python.inspection.proof import inspect_code
from tournament.languages.python.inspection.watch import Watch
from tournament.languages.python.loading import contract_of, load, strategies_of
from tournament.languages.python.luck.chance import Chance
from tournament.languages.python.messages.answers import OnlyReturnsNone, ReturnedNone
from tournament.languages.python.messages.contract import IsOneObject
from tournament.languages.python.missing import advice_on_answer
from tournament.languages.python.modules import Modules
from tournament.languages.python.origins import bases_of, imported_from
from tournament.languages.python.signatures import BrokenContract
from tournament.messages.faults import Fault
from tournament.messages.live import Luck, Use
from tournament.messages.message import Message, Worded
from tournament.pig.entry import Entry
from tournament.pig.saved_rules import rules_from_json
from tournament.pig.strategy import Strategy
from tournament.processes.protocol import LOADING, ROW, STAGE, WATCHING, Pulse
from tournament.submissions import sources
from tournament.support.seeds import derive_seed


class Child:
    def __init__(
        self,
        pulse: Pulse,
        stop_before_writing: Callable[[], NoReturn],
        source: dict[str, Any],
        rules: dict[str, Any],
        entry: str | None,
        in_place: bool,
        private: str | None,
    ) -> None:
        self._pulse, self._rules = pulse, rules_from_json(rules)
        self._source = getattr(sources, source.pop("kind"))(**source)
        self._entry = Entry.parse(entry) if entry else None
        self._folder = Folder(self._source, private, None if in_place else stop_before_writing)
        self._modules = Modules(self._source)
        self._chance = Chance(self._modules)
        self._importer = Importer(
            self._modules, self._folder, self._chance.on_compile, self._chance.on_import
        )
        self._answerer: Answerer | None = None
        self._watch: Watch | None = None
        self._hidden: Message | None = None  # What its code can reach that cannot be inspected.

    def _strategies(self, named: str | None, seed: int) -> dict[str, Any]:
        self._pulse[STAGE], self._pulse[ROW] = LOADING, 0
        self._answerer = self._watch = None
        self._importer.forget()
        with self._chance.loading(seed), self._folder.loading():
            manager = load(self._source, self._importer, self._entry)
            return strategies_of(manager, named, self._rules)

    def offers(self, named: str | None) -> Offers:
        offers = Offers({}, {}, [])
        try:
            strategies = self._strategies(named, seed=1)
        except BaseException as error:
            strategies, offers.broken[named or self._source.name] = {}, self.fault_from(error)
        for name, strategy in strategies.items():
            try:
                offers.sound[name] = self._offer(strategy)
            except BrokenContract as error:
                offers.broken[name] = blame.at_definition(error, strategy.should_roll, self._source)
        offers.helpers = self._folder.helpers()
        return offers

    def _offer(self, strategy: Strategy) -> Offer:
        contract = contract_of(strategy, self._modules, self._entry)
        target = contract.target
        needs = "{0} needs {1!r} to be created. Give it a default, or enter it as FILE:{1}=VALUE."
        return Offer(
            strategy.description,
            tuple(contract.arguments),
            {key: _plain(value) for key, value in contract.parameters.items()},
            {
                name: blame.at_definition(needs.format(target.__name__, name), target, self._source)
                for name in contract.required
            },
            imported_from(target, getattr(self._source, "text", ""), self._importer.file_of_helper),
            bases_of(target, self._importer.file_of_helper),
        )

    def load(self, name: str, family: str | None, parameters: dict[str, Plain], seed: int) -> None:
        if not (strategy := self._strategies(family, seed).get(name)):
            raise Fault(Worded(f"it offered {name!r} once, but not when it was loaded again."))
        contract = contract_of(strategy, self._modules, self._entry)
        self._answerer = Answerer(contract, parameters, self._rules, self._pulse)

    def prove(self) -> Proof:
        assert self._answerer
        self._pulse[STAGE] = WATCHING
        proof, self._hidden, date = inspect_code(
            self._answerer.contract,
            self._answerer.starter.make_first_instance_early,
            self._modules,
            self._pulse,
        )
        if date:
            self._chance.note(date)
        return proof

    def begin(self, seed: int, in_order: bool, watched: bool) -> None:
        assert self._answerer
        self._pulse[STAGE] = WATCHING
        self._chance.begin(seed)
        self._watch = (
            Watch(self._answerer.contract, self._modules, self._pulse) if watched else None
        )
        self._answerer.begin(Random(derive_seed(seed, "rng")), in_order, self._watch)

    def answer(self, questions: bytes) -> bytes:
        assert self._answerer
        return self._answerer.answer(questions)

    def observe(self) -> Observations:
        self._pulse[STAGE] = WATCHING
        answerer, watch, chance, folder = self._answerer, self._watch, self._chance, self._folder
        if watch:
            watch.end_batch()
        uses = chance.uses() + ([Use(Luck.OWN_FILE)] if folder.reads_back else [])
        warnings: list[Message] = list(answerer.contract.warnings) if answerer else []
        nothing = None
        if answerer and answerer.first_none:
            warnings.append(ReturnedNone(answerer.first_none))
            if answerer.has_only_returned_none:
                nothing = OnlyReturnsNone(answerer.contract.name, answerer.first_none)
        if answerer and answerer.contract.is_instance and watch and watch.memory:
            warnings.append(IsOneObject())
        if self._importer.stopped:
            warnings.append(self._importer.stopped)
        somewhere = watch.reach.place_of("random") if watch else None
        used = [Use(u.luck, somewhere) if u.luck is Luck.NUMPY else u for u in uses]
        used.sort(key=lambda use: use.luck)
        return Observations(
            uses=used,
            luck_in_loading=chance.luck_in_loading,
            clock_in_loading=chance.clock_in_loading,
            memory=watch.memory if watch else None,
            hidden=(watch.reach.first_hidden() if watch else None) or self._hidden,
            memo_fills=watch.memo_fills if watch else 0,
            outlives_a_game=bool(watch and watch.outlives_a_game) or folder.reads_back,
            has_settled=bool(watch and watch.has_settled),
            never_answers=self.fault_from(BrokenContract(nothing)) if nothing else None,
            warnings=warnings,
            helpers=folder.helpers(),
            has_written=folder.has_written,
            discarded=folder.discarded(),
        )

    def fault_from(self, error: BaseException) -> Fault:
        answerer = self._answerer
        if answerer and isinstance(error, BrokenContract | MeaninglessAnswer):
            reason, contract = str(error), answerer.contract
            if isinstance(error, MeaninglessAnswer):
                reason = f"{contract.name} {reason} at {answerer.position()}."
                reason += f" {advice_on_answer(getattr(self._source, 'text', ''), contract.name)}"
            return blame.at_definition(reason, contract.function, self._source)
        position = answerer.position() if answerer else None
        fault = blame.fault_from(error, position, self._source, self._modules.own())
        if self._importer.stopped and position:
            fault.reason = Worded(f"{str(fault.reason).rstrip('.')}. Its {self._importer.stopped}")
        for folder in filter(None, (self._folder.path, self._folder.real)):
            for written in (folder + os.sep, repr(folder + os.sep)[1:-1]):  # Backslashes double.
                fault.reason = Worded(str(fault.reason).replace(written, ""))
        return fault


def _plain(value: Any) -> Plain:
    """None for what JSON cannot hold."""
    is_plain = type(value) in (bool, int, str) or (type(value) is float and math.isfinite(value))
    return value if is_plain else None
