"""Hints for a human at the keyboard, and an account of the mistakes afterwards."""

from typing import NamedTuple

from tournament.analysis.swings import Swings
from tournament.engine.regrets import NEGLIGIBLE
from tournament.pig.game import Position
from tournament.pig.rules import Rules
from tournament.support.text import counted, percent

MAX_LISTED = 3


class _Mistake(NamedTuple):
    cost: float  # The chance to win that it gave away.
    description: str


class Coach:
    """A coach whose chances assume that both players are perfect from then on."""

    def __init__(self, rules: Rules) -> None:
        self._swings = Swings(rules)
        self._mistakes_by_seat: dict[int, list[_Mistake]] = {}

    def hint(self, seat: int, position: Position) -> str:
        """Say what each choice would do to the chance to win."""
        rolling, holding = self._swings.choices(seat, position)
        return (
            f"Hint: your chance to win is {percent(rolling, 1)} if you roll, "
            f"{percent(holding, 1)} if you hold."
        )

    def judge(self, seat: int, position: Position, rolled: bool) -> None:
        """Note a human's choice, for the summary."""
        choice = "rolling" if rolled else "holding"
        cost = self._swings.cost_of_choice(seat, position, rolled=rolled)
        mistakes = self._mistakes_by_seat.setdefault(seat, [])
        if cost > NEGLIGIBLE:
            scores = f"{position.score} against {position.opponent_score}"
            mistakes.append(_Mistake(cost, f"{choice} on {position.turn_total}, at {scores}"))

    def summary(self) -> str:
        """Say what each human's mistakes cost, and list the worst."""
        by_seat = sorted(self._mistakes_by_seat.items())
        return "\n".join(_account(seat, mistakes) for seat, mistakes in by_seat)


def _account(seat: int, mistakes: list[_Mistake]) -> str:
    if not mistakes:
        return f"Player {seat + 1} made no mistakes."
    total_cost = sum(mistake.cost for mistake in mistakes)
    lines = [
        f"Player {seat + 1} made {counted(len(mistakes), 'mistake')}, which cost "
        f"{100 * total_cost:.1f}% of win rate:"
    ]
    for mistake in sorted(mistakes, reverse=True)[:MAX_LISTED]:
        lines.append(f"  {100 * mistake.cost:4.1f}% for {mistake.description}")
    if len(mistakes) > MAX_LISTED:
        lines.append(f"  and {counted(len(mistakes) - MAX_LISTED, 'smaller one')}")
    return "\n".join(lines)
