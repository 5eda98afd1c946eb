"""Writes down what a strategy would do at every score that a tip could lead it to."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from tournament.analysis.asking import ready_to_tabulate
from tournament.engine.arrays import player_of
from tournament.engine.lines import answers_of, fixed_lines, values_in
from tournament.engine.ndarrays import Floats
from tournament.engine.player import Askable, Positions, RememberingPlayer
from tournament.engine.tabulate import BOTH_SCORES, TooLarge, tabulate
from tournament.entrants.entrant import Verdict
from tournament.messages.faults import Fault
from tournament.options.options import Options
from tournament.pig.decisions import Decisions
from tournament.pig.questions import OPPONENT_SCORE, SCORE
from tournament.pig.rules import Rules, has_ceiling, opponent_limit, possible_totals
from tournament.processes.pool import Pool
from tournament.submissions.sources import ArraySource


class Start(NamedTuple):
    """How a strategy plays below the fixed lines, before any tip."""

    decisions: Decisions | None  # None if even that is not known.
    gaps_because: str = ""  # Set if they cover only the scores that it comes to by itself.


def start_of(verdict: Verdict, options: Options, pool: Pool) -> Start:
    rules = options.rules
    stand_in = _stand_in_for(verdict, rules)

    def written_down(everywhere: bool) -> Decisions:
        if stand_in and not fixed_lines(rules):
            return tabulate(stand_in, rules, everywhere=everywhere)
        if stand_in:
            return _below_fixed_lines(stand_in, BOTH_SCORES, rules, everywhere)
        with ready_to_tabulate(verdict.entrant, options, pool) as (player, arguments):
            return _below_fixed_lines(player, arguments, rules, everywhere)

    try:
        return Start(written_down(everywhere=True))
    except Fault as fault:
        why = str(verdict.entrant.rejection(fault))
    except TooLarge:
        why = "there are too many decisions to write down."
    try:
        return Start(written_down(everywhere=False), why)
    except (Fault, TooLarge):
        return Start(None, why)


def _stand_in_for(verdict: Verdict, rules: Rules) -> Askable | None:
    """A live strategy is stood for by its shadow, and an array answers for itself."""
    if verdict.live:
        return verdict.live.shadow.player
    source = verdict.entrant.source
    return player_of(source.policy, rules) if isinstance(source, ArraySource) else None


def _below_fixed_lines(
    player: Askable, arguments: Collection[str], rules: Rules, everywhere: bool
) -> Decisions:
    if has_ceiling(rules) and not set(BOTH_SCORES).issubset(arguments):
        player = RememberingPlayer(player, arguments)
    looked_at = {*arguments, *values_in(fixed_lines(rules))}
    return tabulate(_Shielded(player, rules), rules, looked_at, everywhere=everywhere)


class _Shielded:
    """Spares a player what the fixed lines answer, and scores that the dice cannot make."""

    def __init__(self, player: Askable, rules: Rules) -> None:
        self._player = player
        self._lines = fixed_lines(rules)
        limit = opponent_limit(rules)
        self._is_possible = np.isin(np.arange(limit), possible_totals(rules, limit))

    def ask(self, positions: Positions) -> Floats:
        rows = positions.rows
        chances = answers_of(self._lines, rows)
        can_arise = self._is_possible[rows[:, SCORE]] & self._is_possible[rows[:, OPPONENT_SCORE]]
        is_asked = np.isnan(chances) & can_arise
        if is_asked.any():
            chances[is_asked] = self._player.ask(Positions(rows[is_asked]))
        return np.nan_to_num(chances)
