"""An entrant whose answers are changed on their way from its process, with its code untouched."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from tournament.engine.lines import TipLine, answers_of, values_in
from tournament.engine.ndarrays import Booleans, Floats
from tournament.engine.player import Positions
from tournament.entrants.arrays import array_entrant
from tournament.entrants.entrant import Entrant
from tournament.languages.language import Player, Wanted
from tournament.languages.observations import Observations, Offer, Proof
from tournament.languages.players import ANY_PACE
from tournament.options.options import Options
from tournament.pig.questions import COIN, GAME, NEW_TURNS
from tournament.pig.rules import Rules
from tournament.processes.pool import Pool
from tournament.processes.watchdog import Pace
from tournament.submissions.sources import ArraySource


def with_lines(entrant: Entrant, lines: Sequence[TipLine]) -> Entrant:
    """Return an entrant that answers by these lines, and otherwise as this one does."""
    assert isinstance(entrant.offer, Offer)
    arguments = tuple(dict.fromkeys([*entrant.arguments, *values_in(lines)]))
    asking_for_more = replace(entrant, offer=replace(entrant.offer, arguments=arguments))
    return _Altered(**vars(asking_for_more), alter=lambda player: _BelowLines(player, lines))


def swapped(entrant: Entrant, rules: Rules) -> Entrant:
    """Return an entrant that rolls where this one holds, and holds where it rolls."""
    if isinstance(entrant.source, ArraySource):
        opposite = 1 - np.asarray(entrant.source.policy, float)
        return array_entrant(opposite, rules, repeat=0)
    return _Altered(**vars(entrant), alter=_Swapped)


@dataclass(frozen=True, kw_only=True)
class _Altered(Entrant):
    alter: Callable[[Player], Player]

    @property
    def is_untouched_built_in(self) -> bool:
        return False

    @contextmanager
    def player(
        self,
        options: Options,
        pool: Pool,
        pace: Pace = ANY_PACE,
        *,
        stays_loaded: bool = False,
        show: Callable[[str], None] | None = None,
    ) -> Iterator[Player]:
        with super().player(options, pool, pace, stays_loaded=stays_loaded, show=show) as player:
            yield self.alter(player)


class _InFront(Player):
    """Stands in front of another player, which is loaded and observed through it."""

    def __init__(self, behind: Player) -> None:
        self._behind = behind

    def load(self, strategy: Wanted, seed: int) -> None:
        self._behind.load(strategy, seed)

    def prove(self) -> Proof:
        return self._behind.prove()

    def begin(self, seed: int, *, in_order: bool, watched: bool = False) -> None:
        self._behind.begin(seed, in_order=in_order, watched=watched)

    def observe(self) -> Observations:
        return self._behind.observe()


class _Swapped(_InFront):
    def ask(self, positions: Positions) -> Floats:
        rows = positions.rows.copy()
        rows[:, COIN] = 0  # It would otherwise stop at its hold, which is now a roll.
        return 1 - self._behind.ask(positions._replace(rows=rows))


class _BelowLines(_InFront):
    """The player behind is asked only where no line applies, as if they stood at its top."""

    def __init__(self, behind: Player, lines: Sequence[TipLine]) -> None:
        super().__init__(behind)
        self._lines = lines
        self._untold: defaultdict[int, list[int]] = defaultdict(list)  # Finished turns, by game.

    def begin(self, seed: int, *, in_order: bool, watched: bool = False) -> None:
        self._untold.clear()
        super().begin(seed, in_order=in_order, watched=watched)

    def ask(self, positions: Positions) -> Floats:
        chances = answers_of(self._lines, positions.rows)
        is_passed_on = np.isnan(chances)
        passed_on = self._part_of(positions, is_passed_on)
        if not is_passed_on.any():
            return chances
        answers = self._behind.ask(passed_on)
        answered = np.flatnonzero(is_passed_on)[: len(answers)]
        chances[answered] = answers
        has_stopped_at_a_hold = len(answers) < len(passed_on.rows)
        return chances[: answered[-1] + 1] if has_stopped_at_a_hold else chances

    def _part_of(self, positions: Positions, is_kept: Booleans) -> Positions:
        """Return only the rows that are kept, without losing any of their games' history.

        If a row that is dropped tells of finished turns, its game's next kept row tells of them.
        """
        if not (len(positions.new_turns) or self._untold):
            return Positions(positions.rows[is_kept])
        rows = positions.rows.copy()
        reported = iter(positions.new_turns.tolist())
        told: list[int] = []
        for row, (game, count) in enumerate(rows[:, [GAME, NEW_TURNS]].tolist()):
            self._untold[game] += [next(reported) for _ in range(count)]
            if is_kept[row]:
                rows[row, NEW_TURNS] = len(self._untold[game])
                told += self._untold.pop(game)
        return Positions(rows[is_kept], np.array(told, np.int32))
