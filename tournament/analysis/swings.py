"""How each move of a game for two swings the chance to win, if both play perfectly from then on."""

from functools import cache, partial

from tournament.engine.optimal import solve
from tournament.engine.regrets import choice_values
from tournament.pig.game import Position
from tournament.pig.recorded import Action, Move
from tournament.pig.rules import Rules


class Swings:
    """Making one solves the game, and raises TournamentError if that cannot be done."""

    def __init__(self, rules: Rules) -> None:
        self._solution = solve(rules)
        self._turn_values = cache(partial(choice_values, self._solution))

    @property
    def at_start(self) -> float:
        """The first player's chance to win, in which a tie counts half."""
        return self._solution.first

    def after(self, move: Move) -> float:
        """Return the first player's chance to win once this move is made."""
        position = move.before._replace(turn_total=move.turn_total)
        if move.action == Action.BEGINS:
            chance, _ = self.choices(move.seat, position)  # Perfect play never passes.
        elif move.action == Action.SCORES:
            chance = max(self.choices(move.seat, position))
        else:
            # However a turn ends, it is as if the mover had held on all of its new score.
            position = position._replace(score=0, turn_total=move.scores[move.seat])
            _, chance = self.choices(move.seat, position)
        return chance if move.seat == 0 else 1 - chance

    def cost(self, move: Move) -> float:
        """Return the chance to win that its player gave away by the choice, whatever was rolled."""
        is_first_roll = move.faces and move.before.turn_total == 0
        if not move.was_chosen or is_first_roll:
            return 0.0
        return self.cost_of_choice(move.seat, move.before, rolled=bool(move.faces))

    def cost_of_choice(self, seat: int, position: Position, *, rolled: bool) -> float:
        """Return how much less the choice that was made is worth than the better one."""
        rolling, holding = self.choices(seat, position)
        return max(rolling, holding) - (rolling if rolled else holding)

    def choices(self, seat: int, position: Position) -> tuple[float, float]:
        """Return the mover's chance to win after rolling, and after holding."""
        rolling, holding = self._turn_values(position.score, position.opponent_score, seat)
        turn_total = min(position.turn_total, len(rolling) - 1)  # A player may roll past the goal.
        return float(rolling[turn_total]), float(holding[turn_total])
