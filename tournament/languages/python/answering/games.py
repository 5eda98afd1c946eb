"""Makes what is to be called in each game: a class gets a new instance for every one."""

from collections.abc import Callable, Mapping

from tournament.languages.python.contract import Contract, Decide
from tournament.languages.python.inspection.watch import Watch
from tournament.processes.activity import MAKING, STAGE, Activity

_UNSET = object()


class Games(dict[int, Decide]):
    """What to call, by the game's number. It is a dict so that each question finds that quickly."""

    def __init__(self, start_game: Callable[[], Decide], one_at_a_time: bool) -> None:
        self._start_game = start_game
        self._one_at_a_time = one_at_a_time
        self._started = 0

    def __missing__(self, game: int) -> Decide:
        """Games start in their order, even those in which the strategy is never asked."""
        while self._started <= game:
            if self._one_at_a_time:
                self.clear()
            self[self._started] = self._start_game()
            self._started += 1
        return self[game]


class GameStarter:
    """Readies a strategy, with the parameters that it was entered with, for one game."""

    def __init__(
        self, contract: Contract, parameters: Mapping[str, object], activity: Activity
    ) -> None:
        self._contract = contract
        self._parameters = parameters
        self._activity = activity
        self._early_instance: object = None

    def make_first_instance_early(self) -> object:
        """For the proof to look at. The first game then uses it, since making one may be slow."""
        self._early_instance = self._make_instance()
        return self._early_instance

    def start(self, watch: Watch | None) -> Decide:
        contract = self._contract
        if watch is None:
            return contract.bind(self._next_instance(), self._parameters)

        watch.end_game()
        instance = self._next_instance()
        if contract.is_class:
            watch.start_game(instance)
        decide = contract.bind(instance, self._parameters)
        if contract.assigned and not contract.may_intercept:
            decide = _restoring(contract.assigned, contract.self_of(instance), decide)
        return watch.watching(decide)

    def _next_instance(self) -> object:
        if self._early_instance is None:
            return self._make_instance()
        instance = self._early_instance
        self._early_instance = None
        return instance

    def _make_instance(self) -> object:
        stage = self._activity[STAGE]
        self._activity[STAGE] = MAKING  # If it fails, the stage stays, and shows where.
        instance = self._contract.instantiate(self._parameters)
        self._activity[STAGE] = stage
        return instance


def _restoring(attributes: list[str], owner: object, decide: Decide) -> Decide:
    """Put back the attributes that `--entry` sets for each call, which would look like memory."""

    def decide_and_restore(*arguments: object) -> object:
        before = {name: _own_value(owner, name) for name in attributes}
        answer = decide(*arguments)
        for name, value in before.items():
            if value is not _UNSET:
                setattr(owner, name, value)
            elif hasattr(owner, name):
                delattr(owner, name)
        return answer

    return decide_and_restore


def _own_value(owner: object, attribute: str) -> object:
    """The value that the instance itself holds, as opposed to its class."""
    if hasattr(owner, "__dict__") and attribute not in vars(owner):
        return _UNSET
    return getattr(owner, attribute, _UNSET)
