"""Writes a strategy down, if it earns that: by proof from its code, or else by evidence."""

from collections.abc import Callable, Collection
from time import monotonic

import numpy as np

from tournament.engine.ndarrays import Floats
from tournament.engine.player import Positions
from tournament.engine.tabulate import BATCH, tabulate
from tournament.entrants.patience import AFFORDABLE_TABLE, REHEARSED_GAMES
from tournament.entrants.rehearsal import Answers, Enough, rehearse
from tournament.languages.player import RemotePlayer
from tournament.pig.decisions import Decisions
from tournament.pig.questions import BY_NAME
from tournament.pig.rules import Rules
from tournament.processes.protocol import Fault, Report

RECHECKED_SCORES = 10_000  # Every position is asked again up to a goal of 100; a spread beyond.
INCONSISTENT = "it gave two different answers at the same position"


class Doubt(Exception):
    """Says why the strategy must be played live."""


def beyond_doubt(player: RemotePlayer) -> Report:
    if (report := player.report()).doubt:
        raise Doubt(report.doubt)
    return report


class _Watched:
    """A player that gives up at the first doubt, and keeps every so many of its answers."""

    def __init__(self, player: RemotePlayer, seed: int, every: int = 1) -> None:
        self._player, self._every, self.reads_scripts = player, every, player.reads_scripts
        self.deadline, self.filled = np.inf, 0
        self.kept: list[Answers] = []
        player.begin(seed, in_order=True, watched=True)

    def ask(self, positions: Positions) -> Floats:
        if monotonic() > self.deadline:
            raise Enough
        chances = self._player.ask(positions)
        self.filled = beyond_doubt(self._player).filled
        spread = slice(0, 0 if positions.script else len(chances), self._every)
        self.kept.append(Answers(positions.rows[spread].copy(), chances[spread].copy()))
        return chances

    def confirm(self, earlier: Answers) -> None:
        """It has answered each of these before, so now even a fault is a sign of memory."""
        for start in range(0, len(earlier.rows), BATCH):
            part = slice(start, start + BATCH)
            try:
                again = self.ask(earlier.positions(part))
            except Fault as fault:
                if type(fault) is not Fault:  # It is too slow, whatever else it is.
                    raise
                raise Doubt(INCONSISTENT) from None
            if not np.array_equal(again, earlier.chances[part]):
                raise Doubt(INCONSISTENT)

    def confirm_full(self, earlier: Answers) -> None:
        """A memo gains nothing from positions that it has seen. A log always does."""
        if filled := self.filled:
            kept = list(self.kept)
            self.confirm(earlier)
            self.kept = kept
        if self.filled > filled:
            raise Doubt("it remembers something between decisions, and never stops adding to it")


def _distinct(answers: Answers, arguments: Collection[str]) -> Answers:
    """Each answer once for the arguments that it was given with, in the order first given."""
    columns = [column for name, column in BY_NAME.items() if name in arguments]
    given = np.column_stack([answers.rows[:, columns], answers.chances])
    firsts = np.sort(np.unique(given, axis=0, return_index=True)[1])
    return Answers(answers.rows[firsts], answers.chances[firsts])


def by_evidence(
    player: RemotePlayer, reload: Callable[[int], None], rules: Rules, arguments: Collection[str]
) -> Decisions:
    """Its decisions, if three loads agree: in real games, in a table's order, and in reverse."""
    playing = _Watched(player, seed=1)
    playing.deadline = monotonic() + AFFORDABLE_TABLE
    in_games = _distinct(rehearse(playing, rules, REHEARSED_GAMES), arguments)

    reload(2)
    every = rules.goal ** len({"score", "opponent_score"} & set(arguments)) // RECHECKED_SCORES | 1
    asked = _Watched(player, seed=2, every=every)
    asked.confirm(in_games)
    asked.confirm_full(in_games)
    try:
        decisions = tabulate(asked, rules, arguments)
    except Fault:
        # Out of a real game's order, a strategy with memory may fail through no fault of its own.
        if player.process.is_ended or (row := player.row()) is None:
            raise
        if (report := player.report()).doubt or report.filled:
            reload(3)
            player.begin(3, in_order=True)
            player.ask(Positions(row[None]))  # If it fails here too, the fault is real.
            raise Doubt(report.doubt or INCONSISTENT) from None
        raise
    in_table = Answers.joined(asked.kept)
    asked.confirm_full(in_table)

    reload(3)
    _Watched(player, seed=3).confirm(Answers(in_table.rows[::-1], in_table.chances[::-1]))
    return decisions
