"""Writes down a strategy that its code does not prove pure, if the evidence says that it is.

How much evidence is taken depends on the rules and its arguments, and never on the time it takes.
"""

from collections.abc import Callable, Collection

import numpy as np

from tournament.engine.ndarrays import Floats
from tournament.engine.player import BATCH, Positions
from tournament.engine.tabulate import BOTH_SCORES, tabulate
from tournament.entrants.judge import doubt_in
from tournament.entrants.patience import Patience
from tournament.entrants.rehearsal import Answers, rehearse
from tournament.languages.language import Player
from tournament.languages.observations import Observations
from tournament.messages.faults import Fault, TooSlow
from tournament.messages.live import Inconsistent, KeepsAddingToMemory, Remembers
from tournament.messages.message import Message
from tournament.pig.decisions import Decisions
from tournament.pig.questions import BY_NAME
from tournament.pig.rules import Rules

RECHECKED_SCORES = 10_000  # Every position is asked again up to a goal of 100; a spread beyond.

# The seeds of its three loads.
FIRST_SEED, SECOND_SEED, THIRD_SEED = 1, 2, 3

Reload = Callable[[int], None]  # It loads the strategy afresh, with this seed.


class Doubt(Exception):
    """The strategy must be played live."""

    def __init__(self, why: Message) -> None:
        self.why = why


def beyond_doubt(player: Player) -> Observations:
    """What has been seen of it so far. Raises Doubt if that rules out a table."""
    seen = player.observe()
    if why := doubt_in(seen):
        raise Doubt(why)
    return seen


def by_evidence(
    player: Player, reload: Reload, rules: Rules, arguments: Collection[str]
) -> Decisions:
    """Its decisions, if three loads agree: in real games, in a table's order, and in reverse.

    The player comes with the first of them done, under FIRST_SEED.
    """
    first_load = _Witness(player, FIRST_SEED)
    games = Patience(rules).watched_games(arguments)
    in_games = _without_repeats(rehearse(first_load, rules, games), arguments)

    reload(SECOND_SEED)
    second_load = _Witness(player, SECOND_SEED, keeps_one_in=_spacing(rules, arguments))
    second_load.confirm(in_games)
    second_load.confirm_memo_is_full(in_games)
    try:
        decisions = tabulate(second_load, rules, arguments)
    except Fault:
        if why := _memory_behind_fault(player, second_load.last_asked, reload):
            raise Doubt(why) from None
        raise
    in_table = Answers.joined(second_load.kept)
    second_load.confirm_memo_is_full(in_table)

    reload(THIRD_SEED)
    third_load = _Witness(player, THIRD_SEED)
    third_load.confirm(in_table.reversed())
    third_load.confirm_same_values(second_load)
    return decisions


class _Witness:
    """One load of a strategy, which raises Doubt at the first sign, and keeps its answers."""

    def __init__(self, player: Player, seed: int, keeps_one_in: int = 1) -> None:
        self.reads_scripts = player.reads_scripts
        self.kept: list[Answers] = []
        self.last_asked: Positions | None = None
        self._player = player
        self._keeps_one_in = keeps_one_in
        self._seen = Observations()
        player.begin(seed, in_order=True, watched=True)

    def ask(self, positions: Positions) -> Floats:
        chances = self._ask_without_keeping(positions)
        if not positions.script:  # A script's answers are not for the rows that were sent.
            some = slice(0, len(chances), self._keeps_one_in)
            self.kept.append(Answers(positions.rows[some].copy(), chances[some].copy()))
        return chances

    def _ask_without_keeping(self, positions: Positions) -> Floats:
        self.last_asked = positions
        chances = self._player.ask(positions)
        self._seen = beyond_doubt(self._player)
        return chances

    def confirm(self, earlier: Answers) -> None:
        """Ask again what another load has answered, and keep the answers."""
        self._confirm_by(self.ask, earlier)

    def _confirm_by(self, ask: Callable[[Positions], Floats], earlier: Answers) -> None:
        """These positions have been answered before, so now even a fault is a sign of memory."""
        for start in range(0, len(earlier.rows), BATCH):
            part = slice(start, start + BATCH)
            try:
                again = ask(earlier.positions(part))
            except Fault as fault:
                if isinstance(fault.reason, TooSlow):
                    raise
                raise Doubt(Inconsistent()) from None
            if not np.array_equal(again, earlier.chances[part]):
                raise Doubt(Inconsistent())

    def confirm_memo_is_full(self, earlier: Answers) -> None:
        """A memo gains nothing from positions that it has seen, but a log always does."""
        fills_before = self._seen.memo_fills
        if not fills_before:
            return
        self._confirm_by(self._ask_without_keeping, earlier)
        if self._seen.memo_fills > fills_before:
            raise Doubt(KeepsAddingToMemory())

    def confirm_same_values(self, other: "_Witness") -> None:
        """A variable that is set once is a memo only if it gets one value, whatever came first."""
        for variable, value in self._seen.set_once.items():
            if other._seen.set_once.get(variable, value) != value:
                raise Doubt(Remembers(variable, place=None))


def _memory_behind_fault(player: Player, asked: Positions | None, reload: Reload) -> Message | None:
    """The doubt that excuses its latest fault, if there is one.

    Out of a real game's order, a strategy with memory may fail through no fault of its own. So it
    is asked again after a fresh load. If it fails there too, that Fault is raised.
    """
    row = player.failed_row()
    if row is None or asked is None:
        return None
    seen = player.observe()
    why = doubt_in(seen)
    if not why and not seen.memo_fills:
        return None
    reload(THIRD_SEED)
    player.begin(THIRD_SEED, in_order=True)
    player.ask(Positions(asked.rows[[row]]))
    return why or Inconsistent()


def _spacing(rules: Rules, arguments: Collection[str]) -> int:
    """How far apart the answers are that will be asked for again."""
    pairs_of_scores: int = rules.goal ** len(set(BOTH_SCORES).intersection(arguments))
    spacing = pairs_of_scores // RECHECKED_SCORES
    # An odd step does not keep falling on the same few columns of the table.
    return spacing if spacing % 2 else spacing + 1


def _without_repeats(answers: Answers, arguments: Collection[str]) -> Answers:
    """Each answer once for the arguments that it was given with, in the order first given."""
    columns = [column for name, column in BY_NAME.items() if name in arguments]
    given = np.column_stack([answers.rows[:, columns], answers.chances])
    _, first_places = np.unique(given, axis=0, return_index=True)
    first_places.sort()
    return Answers(answers.rows[first_places], answers.chances[first_places])
