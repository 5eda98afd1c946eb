"""The requests that an entrant's process answers. player.py makes them, from the other side.

They come in this order: `load`, perhaps `prove`, and then `begin` and `answer` for each block of
games. languages/language.py says what each is for.
"""

from random import Random

from tournament.languages.observations import Observations, Offers, Plain, Proof
from tournament.languages.python.answering.answerer import Answerer
from tournament.languages.python.answering.meaning import MeaninglessAnswer
from tournament.languages.python.assumptions.played import mention_of
from tournament.languages.python.assumptions.telling import Assumptions
from tournament.languages.python.contract import Contract, defines
from tournament.languages.python.diagnosis import at_definition, diagnose
from tournament.languages.python.folder import Folder
from tournament.languages.python.hooked import all_offered, offered_as
from tournament.languages.python.importing import Importer
from tournament.languages.python.inspection.addresses import addresses_used_in_loading
from tournament.languages.python.inspection.proof import inspect_code
from tournament.languages.python.inspection.watch import Watch
from tournament.languages.python.loading import load
from tournament.languages.python.luck.chance import Chance
from tournament.languages.python.messages.answers import NotAnAnswer, OnlyReturnsNone, ReturnedNone
from tournament.languages.python.messages.contract import IsOneObject
from tournament.languages.python.messages.errors import AfterLoadingStopped, AfterSkipping
from tournament.languages.python.messages.loading import NotOfferedAgain
from tournament.languages.python.missing import plays_a_whole_turn
from tournament.languages.python.modules import Modules
from tournament.languages.python.offers import offer_of
from tournament.languages.python.signatures import BrokenContract
from tournament.messages.faults import Fault
from tournament.messages.live import Luck, Use
from tournament.messages.message import Message
from tournament.pig.entry import Entry
from tournament.pig.rules import Rules
from tournament.pig.strategy import Strategy
from tournament.processes.activity import LOADING, ROW, STAGE, WATCHING, Activity
from tournament.submissions.sources import Source, text_of
from tournament.support.seeds import derive_seed


class Child:
    """A process makes one, for the only source that it will ever run."""

    def __init__(
        self, source: Source, rules: Rules, entry: Entry | None, folder: Folder, activity: Activity
    ) -> None:
        self._source = source
        self._rules = rules
        self._entry = entry
        self._folder = folder
        self._activity = activity
        self._modules = Modules(source)
        self._chance = Chance(self._modules)
        self._importer = Importer(
            self._modules, folder, self._chance.on_compile, self._chance.on_import
        )
        self._assumptions = Assumptions(source, rules.goal, self._modules, self._importer.texts)
        self._answerer: Answerer | None = None  # Set once a strategy is loaded.
        self._watch: Watch | None = None  # Set if the latest block of games is being watched.
        self._hidden_in_code: Message | None = None  # What the proof could not inspect.

    def offers(self, named: str | None) -> Offers:
        """All the source's strategies; or, if `named`, the member of a family that is so called."""
        offers = Offers()
        try:
            strategies = self._load_afresh(named, seed=1)
        except BaseException as error:
            offers.broken[named or self._source.name] = self.fault_from(error)
            strategies = {}
        for name, strategy in strategies.items():
            try:
                contract = self._contract_of(strategy)
            except BrokenContract as error:
                offers.broken[name] = at_definition(
                    error.reason, strategy.should_roll, self._source
                )
            else:
                offers.sound[name] = offer_of(
                    contract, strategy.description, self._source, self._importer.file_of_helper
                )
        offers.helpers = self._helpers()
        offers.looked_at = self._folder.looked_at()
        return offers

    def load(self, name: str, family: str | None, parameters: dict[str, Plain], seed: int) -> None:
        strategies = self._load_afresh(family, seed)
        if name not in strategies:
            raise Fault(NotOfferedAgain(name))
        contract = self._contract_of(strategies[name])
        self._assumptions.strategy_is(name, parameters)
        self._answerer = Answerer(contract, parameters, self._rules, self._activity)

    def prove(self) -> Proof:
        assert self._answerer
        self._activity[STAGE] = WATCHING
        make_instance = self._answerer.starter.make_first_instance_early
        inspection = inspect_code(
            self._answerer.contract, make_instance, self._modules, self._activity
        )
        self._hidden_in_code = inspection.hidden
        if inspection.set_order:
            self._chance.note(inspection.set_order)
        played = self._assumptions.played(self._answerer.contract)
        for use in addresses_used_in_loading(played, self._modules):
            self._chance.note(use)
        return inspection.proof

    def begin(self, seed: int, in_order: bool, watched: bool) -> None:
        assert self._answerer
        self._activity[STAGE] = WATCHING
        self._chance.begin(seed)
        self._watch = None
        if watched:
            self._watch = Watch(self._answerer.contract, self._modules, self._activity)
        self._answerer.begin(Random(derive_seed(seed, "rng")), in_order, self._watch)

    def answer(self, questions: bytes) -> bytes:
        assert self._answerer
        return self._answerer.answer(questions)

    def observe(self) -> Observations:
        self._activity[STAGE] = WATCHING
        watch = self._watch
        if watch:
            watch.end_batch()
        seen = Observations(
            uses=self._uses(),
            luck_in_loading=self._chance.luck_in_loading,
            may_only_time_its_loading=self._chance.may_only_time_its_loading,
            hidden=self._hidden_in_code,
            outlives_a_game=self._folder.reads_back,
            never_answers=self._never_answers(),
            warnings=self._warnings(),
            helpers=self._helpers(),
            looked_at=self._folder.looked_at(),
            has_written=self._folder.has_written,
        )
        if watch:
            seen.memory = watch.memory
            seen.hidden = watch.reach.first_hidden() or seen.hidden
            seen.memo_fills = watch.memo_fills
            seen.outlives_a_game |= watch.outlives_a_game
            seen.set_once = watch.set_once
        return seen

    def fault_from(self, error: BaseException) -> Fault:
        """What to say of an exception that one of the requests has raised."""
        if isinstance(error, Fault):
            return error
        if isinstance(error, BrokenContract):
            return Fault(error.reason)
        position = self._answerer.position() if self._answerer else None
        if isinstance(error, MeaninglessAnswer) and self._answerer:
            contract = self._answerer.contract
            plays_a_turn = plays_a_whole_turn(contract.name, text_of(self._source))
            reason = NotAnAnswer(contract.name, error.returned, position, plays_a_turn)
            return at_definition(reason, contract.function, self._source)

        folders = [folder for folder in (self._folder.path, self._folder.real) if folder]
        fault = diagnose(error, position, self._source, self._modules.own(), folders)
        if position and self._importer.stopped:
            return Fault(AfterLoadingStopped(fault.reason, self._importer.stopped), fault.line)
        if self._importer.skipped:
            return Fault(AfterSkipping(fault.reason, self._importer.skipped[-1]), fault.line)
        return fault

    def _load_afresh(self, family: str | None, seed: int) -> dict[str, Strategy]:
        self._activity[STAGE] = LOADING
        self._activity[ROW] = 0
        self._answerer = None
        self._watch = None
        self._importer.forget()
        with self._chance.loading(seed), self._folder.loading():
            plugin = load(self._source, self._importer, self._entry)
            if family:
                return offered_as(family, plugin, self._rules)
            return all_offered(plugin, self._rules)

    def _contract_of(self, strategy: Strategy) -> Contract:
        """`--entry` applies only to functions of its name. Others keep the usual contract."""
        target = strategy.should_roll
        if self._entry and self._goes_by(self._entry.function, target):
            return Contract(target, self._entry)
        return Contract(target)

    def _goes_by(self, name: str, target: object) -> bool:
        """Whether it has a method of this name, or is so called in one of the entrant's modules."""
        modules = self._modules.own().values()
        return defines(target, name) or any(vars(module).get(name) is target for module in modules)

    def _helpers(self) -> list[str]:
        """The files beside it that it has read, and all the user's that it has imported."""
        imported = self._importer.texts.keys() - {self._source.path}
        return sorted({*self._folder.helpers(), *imported})

    def _uses(self) -> list[Use]:
        places = {use.luck: use.place for use in self._chance.uses()}
        if self._folder.reads_back:
            places[Luck.OWN_FILE] = None
        if Luck.NUMPY in places and self._watch:  # Its draws have no line, but `np.random` has.
            places[Luck.NUMPY] = self._watch.reach.place_of("random")
        return [Use(luck, places[luck]) for luck in sorted(places)]

    def _never_answers(self) -> Fault | None:
        answerer = self._answerer
        if not (answerer and answerer.first_none and answerer.has_only_returned_none):
            return None
        reason = OnlyReturnsNone(answerer.contract.name, answerer.first_none)
        return at_definition(reason, answerer.contract.function, self._source)

    def _warnings(self) -> list[Message]:
        warnings: list[Message] = []
        if answerer := self._answerer:
            function = mention_of(answerer.contract, self._modules)
            for unplaced in answerer.contract.warnings:  # A signature does not know its line.
                warnings.append(type(unplaced)(unplaced.name, function.place))
            warnings += self._assumptions.warnings(answerer.contract)
            if answerer.first_none:
                warnings.append(ReturnedNone(answerer.first_none, function))
            if answerer.contract.is_instance and self._watch and self._watch.memory:
                warnings.append(IsOneObject())
        warnings += self._importer.skipped
        if self._importer.stopped:
            warnings.append(self._importer.stopped)
        return warnings
