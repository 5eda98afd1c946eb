"""Hints for a human, and an account of the mistakes afterwards."""

from collections import defaultdict

from tournament.engine.optimal import solve
from tournament.engine.regrets import NEGLIGIBLE, choice_values
from tournament.pig.game import Position
from tournament.pig.rules import Rules
from tournament.support.text import counted, percent

MAX_LISTED = 3


class Coach:
    """Its chances assume that both players are perfect from then on."""

    def __init__(self, rules: Rules) -> None:
        self._solution = solve(rules)
        self._mistakes: defaultdict[int, list[tuple[float, str]]] = defaultdict(list)

    def _chances(self, position: Position) -> tuple[float, float]:
        rolling, holding = choice_values(self._solution, position.score, position.opponent_score)
        total = min(position.turn_total, len(rolling) - 1)
        return rolling[total], holding[total]

    def hint(self, position: Position) -> str:
        rolling, holding = (percent(chance, 1) for chance in self._chances(position))
        return f"Hint: your chance to win is {rolling} if you roll, {holding} if you stop."

    def judge(self, seat: int, position: Position, rolled: bool) -> None:
        rolling, holding = self._chances(position)
        cost, mistakes = holding - rolling if rolled else rolling - holding, self._mistakes[seat]
        if cost > NEGLIGIBLE:
            total, score, opponent_score = position
            choice = "rolling" if rolled else "stopping"
            mistakes.append((cost, f"{choice} on {total}, at {score} against {opponent_score}"))

    def summary(self) -> str:
        lines = []
        for seat, mistakes in sorted(self._mistakes.items()):
            if not mistakes:
                lines.append(f"Player {seat + 1} made no mistakes.")
                continue
            lines.append(
                f"Player {seat + 1} made {counted(len(mistakes), 'mistake')}, which cost "
                f"{100 * sum(cost for cost, _ in mistakes):.1f} points of win rate:"
            )
            worst = sorted(mistakes, reverse=True)[:MAX_LISTED]
            lines += [f"  {100 * cost:4.1f} for {what}" for cost, what in worst]
            if len(mistakes) > MAX_LISTED:
                lines.append(f"  and {counted(len(mistakes) - MAX_LISTED, 'smaller one')}")
        return "\n".join(lines)
