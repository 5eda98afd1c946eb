"""The rules in force (a variant, a goal, the players, any house rules), and how they end a game."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tournament.pig.variants import BUILT_IN_VARIANTS, Variant, pig
from tournament.support.errors import UsageError, did_you_mean, flag, whole_number
from tournament.support.text import listed

DEFAULT_GOAL = 100
DEFAULT_SIDES = 6
MAX_GOAL = 1_000
MAX_SIDES = 100
MAX_PLAYERS = 6

FIRST, EQUAL_TURNS, LAST_TURN = ENDINGS = ("first", "equal-turns", "last-turn")
HEADROOM = 100  # The ceiling is this far above the goal plus the largest roll.
MAX_ROLL_UNDER_A_CEILING = 1_000  # Every score up to the ceiling has a place in the tables.
NEVER = 2**30  # No score comes to this.


@dataclass(frozen=True, init=False)
class Rules:
    """One game of Pig. `variant` is its name, and `roll` the chances of one roll."""

    variant: str
    goal: int
    sides: int | None
    players: int
    auto_hold: bool
    auto_roll: bool
    ending: str
    roll: Variant = field(init=False)
    # A second reference to `roll`, which `dataclasses.replace` passes to the new rules. It passes
    # only the name as `variant`, and a name is not enough to find a variant of the user's own.
    _old: Variant = field(compare=False, repr=False)

    def __init__(
        self,
        *,
        goal: int = DEFAULT_GOAL,
        sides: int | None = None,
        variant: str | Variant = "pig",
        players: int = 2,
        auto_hold: bool = True,
        auto_roll: bool = True,
        ending: str = FIRST,
        _old: Variant | None = None,
    ) -> None:
        if _old is not None:
            variant, sides = _after_replacing(_old, variant, sides)
        roll = _roll_of(variant, sides)
        object.__setattr__(self, "variant", roll.name)
        object.__setattr__(self, "goal", whole_number(flag("goal"), goal, 1, MAX_GOAL))
        object.__setattr__(self, "sides", _sides_of(roll))
        object.__setattr__(self, "players", whole_number(flag("players"), players, 2, MAX_PLAYERS))
        object.__setattr__(self, "auto_hold", _true_or_false("auto-hold", auto_hold))
        object.__setattr__(self, "auto_roll", _true_or_false("auto-roll", auto_roll))
        object.__setattr__(self, "ending", _ending_named(ending))
        object.__setattr__(self, "roll", roll)
        object.__setattr__(self, "_old", roll)
        _check_ceiling(self)

    def __hash__(self) -> int:
        # Kept cheap: a strategy may call optimal_policy(rules) at every decision.
        return self.goal

    def __str__(self) -> str:
        game = "Pig" if self.variant == "pig" else self.variant
        die = "" if self.sides in (None, DEFAULT_SIDES) else f" with a d{self.sides}"
        players = "" if self.players == 2 else f" for {self.players} players"
        house = f" ({', '.join(house_rules(self))})" if house_rules(self) else ""
        return f"{game} to {self.goal}{die}{players}{house}"


def house_rules(rules: Rules) -> list[str]:
    """Name the ways in which the game is begun or ended otherwise than usual."""
    names = []
    if rules.ending != FIRST:
        names.append(rules.ending.replace("-", " "))
    if not rules.auto_hold:
        names.append("no auto-hold")
    if not rules.auto_roll:
        names.append("no auto-roll")
    return names


def has_last_turns(rules: Rules) -> bool:
    """Say whether anybody moves once the goal has been banked. Only then can a game be tied."""
    return rules.ending != FIRST


def has_ceiling(rules: Rules) -> bool:
    """Say whether a turn can go on past the goal."""
    return has_last_turns(rules) or not rules.auto_hold


def seats_differ(rules: Rules) -> bool:
    """Say whether the same scores are worth more in one seat than in another."""
    return rules.ending == EQUAL_TURNS


def passing_may_pay(rules: Rules) -> bool:
    """Say whether a pass is allowed, and is any safer than rolling until the turn is lost."""
    return not rules.auto_roll and rules.roll.lose_all > 0


def ceiling(rules: Rules) -> int:
    """Return the most that score plus turn total can be. A roll past it loses the turn."""
    if not has_ceiling(rules):
        return NEVER
    return rules.goal + HEADROOM + max(rules.roll.points)


def total_limit(rules: Rules) -> int:
    """Return the lowest score plus turn total at which no turn ever goes on.

    A roll that comes to it loses the turn if there is a ceiling, and otherwise wins the game.
    """
    return ceiling(rules) + 1 if has_ceiling(rules) else rules.goal


def opponent_limit(rules: Rules) -> int:
    """Return the lowest score of an opponent's against which no turn is ever played."""
    return total_limit(rules) if has_last_turns(rules) else rules.goal


class EndOfGame(NamedTuple):
    """How a game ends, as plain numbers that any loop can look up, compiled or not."""

    goal: int  # Banking a score this high brings on the end.
    ceiling: int  # A roll that takes score plus turn total past this loses the turn.
    automatic_hold: int  # The lowest score plus turn total at which a strategy may hold unasked.
    closing_turns: tuple[int, ...]  # By seat: the turns still played after it banks the goal.
    turn_limit: int  # The turns, of all players together, in which somebody must bank the goal.

    def holds_unasked_at(self, seat: int, opponent_scores: Sequence[int]) -> int:
        """Return the score plus turn total from which a strategy holds, since it is sure to win.

        The `opponent_scores` start with that of the next to move.
        """
        nobody_follows = self.closing_turns[seat] == 0 or opponent_scores[0] >= self.goal
        if not nobody_follows:
            return NEVER
        return max(self.automatic_hold, max(opponent_scores) + 1)

    def winners(self, scores: Sequence[int]) -> list[int]:
        """List the seats that have the highest of these final scores. Several make a tie."""
        return [seat for seat, score in enumerate(scores) if score == max(scores)]


def end_of_game(rules: Rules) -> EndOfGame:
    """Say how a game ends under these rules."""
    seats = range(rules.players)
    closing_turns = {
        FIRST: [0 for _ in seats],
        EQUAL_TURNS: [rules.players - 1 - seat for seat in seats],
        LAST_TURN: [rules.players - 1 for _ in seats],
    }
    return EndOfGame(
        goal=rules.goal,
        ceiling=ceiling(rules),
        automatic_hold=rules.goal if rules.auto_hold else NEVER,
        closing_turns=tuple(closing_turns[rules.ending]),
        turn_limit=turn_limit(rules),
    )


def turn_limit(rules: Rules) -> int:
    """Return the turns, of all players together, after which a game stops and is shared out."""
    turns_each = 500 + 10 * rules.goal
    return turns_each * rules.players


def for_two(rules: Rules) -> Rules:
    """Return the same game between two players, which is the only one with an optimal play."""
    return rules if rules.players == 2 else replace(rules, players=2)


def possible_totals(rules: Rules, limit: int | None = None) -> list[int]:
    """List the scores that can occur: 0, and every sum of rolls below the `limit` or the goal."""
    limit = limit or rules.goal
    possible = {0}
    for total in range(limit):
        if total in possible:
            possible.update(total + points for points in rules.roll.points)
    return sorted(total for total in possible if total < limit)


def variant_named(name: str, variants: Iterable[Variant] = BUILT_IN_VARIANTS) -> Variant:
    """Find a variant by its name, in which `_` may stand for `-`."""
    by_name = {variant.name: variant for variant in variants}
    for spelling in (str(name), str(name).replace("_", "-")):
        if spelling in by_name:
            return by_name[spelling]
    hint = did_you_mean(str(name), by_name) or (
        f" Choose {listed(list(by_name), 'or')}. For one of your own, put --plugin FILE before "
        "the command, or in Python give the Variant itself."
    )
    raise UsageError(f"There is no variant {name!r}.{hint}")


def _true_or_false(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise UsageError(f"{flag(name)} must be True or False, not {value!r}.")
    return value


def _ending_named(name: object) -> str:
    """Find an ending by its name, in which `_` may stand for `-`."""
    ending = str(name).replace("_", "-")
    if ending not in ENDINGS:
        raise UsageError(f"{flag('ending')} must be {listed(ENDINGS, 'or')}, not {name!r}.")
    return ending


def _check_ceiling(rules: Rules) -> None:
    largest_roll = max(rules.roll.points)
    if has_ceiling(rules) and largest_roll > MAX_ROLL_UNDER_A_CEILING:
        raise UsageError(
            f"Where a turn can go on past the goal, a roll may score {MAX_ROLL_UNDER_A_CEILING:,} "
            f"at most, but one of {rules.variant} scores {largest_roll:,}."
        )


def _after_replacing(
    old_roll: Variant, variant: str | Variant, sides: int | None
) -> tuple[str | Variant, int | None]:
    """Work out the variant and sides that a caller of `dataclasses.replace` means."""
    old_sides = _sides_of(old_roll)
    keeps_variant = variant == old_roll.name
    if keeps_variant and old_sides is None:
        return old_roll, sides
    if not keeps_variant and sides == old_sides:
        return variant, None  # The sides belonged to the variant that is being replaced.
    return variant, sides


def _roll_of(variant: str | Variant, sides: int | None) -> Variant:
    """Find the variant, and give it a die of so many sides if it is ordinary Pig."""
    roll = variant if isinstance(variant, Variant) else variant_named(variant)
    usual_sides = _sides_of(roll)
    if usual_sides is not None:
        wanted = usual_sides if sides is None else sides
        return pig(whole_number(flag("sides"), wanted, 2, MAX_SIDES))
    if sides is not None:
        other = "another of that name" if roll.name == "pig" else repr(roll.name)
        raise UsageError(f"{flag('sides')} applies only to the variant 'pig', not to {other}.")
    return roll


def _sides_of(roll: Variant) -> int | None:
    """Return the sides of the die if this is ordinary Pig, and otherwise None."""
    sides = len(roll.points) + 1
    if sides <= MAX_SIDES and roll == pig(sides):
        return sides
    return None
