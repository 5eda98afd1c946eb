"""Checks, after each call, whether a strategy has changed anything that outlives the call.

A memo may fill, if all games share it and it is only asked for the keys that it stores. So may
an instance's cached properties. Any other change is memory.
"""

import hashlib
import pickle
from collections.abc import Callable

from tournament.languages.python.contract import Contract
from tournament.languages.python.inspection.changes import Filled, change_in
from tournament.languages.python.inspection.holders import Named
from tournament.languages.python.inspection.reach import Reach
from tournament.languages.python.inspection.snapshots import (
    MAX_SMALL_COST,
    Difference,
    Scope,
    Snapshots,
)
from tournament.languages.python.modules import Modules
from tournament.messages.live import Remembers
from tournament.processes.activity import STAGE, WATCHING, Activity

# Small things are compared after every call. Large ones are compared after every batch, and
# whenever the calls have saved up enough. Comparing one item of a list costs 1.
# These figures are a compromise: comparing more often sees a brief change, but takes longer.
BUDGET_PER_CALL = 600
COMPARISONS_PER_FILL = 5  # Taking in what a memo has gained costs as much as this many.
MAX_COST_BETWEEN_GAMES = 100 * MAX_SMALL_COST

_PYTHONS_NOTE_OF_A_WARNING = "__warningregistry__"


class Watch:
    """Watches one load of a strategy through one block of games."""

    def __init__(self, contract: Contract, modules: Modules, activity: Activity) -> None:
        self.memory: Remembers | None = None  # The first change that was more than a memo filling.
        self.outlives_a_game = False  # Whether anything besides its instance has changed at all.
        self.memo_fills = 0
        self.set_once: dict[str, str] = {}  # See `Observations`.
        self.reach = Reach(contract.name, modules, activity)

        self._activity = activity
        self._shared = Scope()  # What all games have in common.
        self._instance = Scope()  # What only this game's instance leads to.
        self._is_first_game = True
        self._budget = 0
        self._filled: set[str] = set()
        self._filled_lists: set[int] = set()  # By their ids.

        self._shared.add(self.reach.add([Named(contract.name, contract.root)]))
        if self.reach.findings.may_set_attributes_of_libraries:
            self._shared.add(self.reach.findings.libraries)
        self._before_the_game = self.reach.mark()

    def watching(self, function: Callable[..., object]) -> Callable[..., object]:
        """The function, but with a check after each call."""

        def watched(*arguments: object) -> object:
            answer = function(*arguments)
            self._budget += BUDGET_PER_CALL
            can_afford_all = self._budget >= self._shared.large.cost + self._instance.large.cost
            if can_afford_all:
                self._budget = 0
            self._compare(large_too=can_afford_all)
            return answer

        return watched

    def end_game(self) -> None:
        """Take in the last game's changes, so that they are not put down to the next instance."""
        self._compare(large_too=self._can_afford_all_between_games())

    def start_game(self, instance: object) -> None:
        """Making the first instance may fill a shared memo. A later one that does counts games."""
        self._instance = Scope()
        self.reach.back_to(self._before_the_game)
        self._compare(large_too=self._can_afford_all_between_games(), may_fill=self._is_first_game)
        self._is_first_game = False
        self._before_the_game = self.reach.mark()
        self._instance.add(self.reach.add([Named("self", instance)]))

    def end_batch(self) -> None:
        hidden = self.reach.findings.hidden
        hidden_before = len(hidden)
        self._shared.add(self.reach.add_what_calls_have_made())
        if len(hidden) > hidden_before:
            self.outlives_a_game = True
        self._compare(large_too=True)

    def _can_afford_all_between_games(self) -> bool:
        return self._shared.large.cost < MAX_COST_BETWEEN_GAMES

    def _compare(self, large_too: bool, may_fill: bool = True) -> None:
        stage = self._activity[STAGE]
        self._activity[STAGE] = WATCHING  # The entrant is not charged for this time.
        scopes = (self._shared, self._instance)
        for scope in scopes:
            if scope.small.holders and scope.small.are_stale():
                self._take_in(scope, scope.small, may_fill)
        if large_too:
            for scope in scopes:
                if scope.large.holders and scope.large.are_stale():
                    self._take_in(scope, scope.large, may_fill)
        self._activity[STAGE] = stage

    def _take_in(self, scope: Scope, snapshots: Snapshots, may_fill: bool) -> None:
        """Account for each change among these snapshots."""
        is_small = snapshots is scope.small
        fills_before = self.memo_fills
        for difference in snapshots.refresh():
            change = change_in(*difference)
            if change.name == _PYTHONS_NOTE_OF_A_WARNING:
                continue
            if scope is self._shared:
                self.outlives_a_game = True
            if isinstance(change, Filled) and may_fill and self._is_memo(change, difference, scope):
                self.memo_fills += 1
                self._note_what_is_set_once(change)
                if not is_small:
                    self._budget -= COMPARISONS_PER_FILL * snapshots.cost
                scope.add(self.reach.add(change.gained))
            elif self.memory is None:
                place = self.reach.place_of(change.name)
                self.memory = Remembers(change.name, place, is_between_games=not may_fill)
        if is_small and self.memo_fills > fills_before:
            scope.move_out_what_has_grown()

    def _note_what_is_set_once(self, change: Filled) -> None:
        """Keep a digest of each number or text that is filled in, until its name gets another."""
        for name, value in change.gained:
            if name not in self._filled and type(value) in (bool, int, float, str):
                self.set_once[name] = hashlib.sha256(pickle.dumps(value)).hexdigest()
            else:
                self.set_once.pop(name, None)
            self._filled.add(name)

    def _is_memo(self, change: Filled, difference: Difference, scope: Scope) -> bool:
        """Gaining entries is not enough, since a record of the games does that too."""
        findings = self.reach.findings
        if scope is self._instance:
            return all(name in findings.cached_properties for name, _ in change.gained)
        holder, before, _ = difference
        if isinstance(before, list):
            grows_again = id(holder.value) in self._filled_lists
            self._filled_lists.add(id(holder.value))
        else:
            # A namespace is a dict too, but what it gains are variables, each set just once.
            is_a_plain_dict = isinstance(before, dict) and not holder.is_namespace
            grows_again = is_a_plain_dict and bool(before)
        # What is filled in one go, as a table is at the first call, cannot be a record.
        return not (grows_again and findings.uses_as_a_record(holder.name))
