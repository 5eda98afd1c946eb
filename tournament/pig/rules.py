"""The rules in force (a variant, a goal and a number of players), and how they end a game."""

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


@dataclass(frozen=True, init=False)
class Rules:
    """One game of Pig. `variant` is its name, and `roll` the chances of one roll."""

    variant: str
    goal: int
    sides: int | None
    players: int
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
        _old: Variant | None = None,
    ) -> None:
        if _old is not None:
            variant, sides = _after_replacing(_old, variant, sides)
        roll = _roll_of(variant, sides)
        object.__setattr__(self, "variant", roll.name)
        object.__setattr__(self, "goal", whole_number(flag("goal"), goal, 1, MAX_GOAL))
        object.__setattr__(self, "sides", _sides_of(roll))
        object.__setattr__(self, "players", whole_number(flag("players"), players, 2, MAX_PLAYERS))
        object.__setattr__(self, "roll", roll)
        object.__setattr__(self, "_old", roll)

    def __hash__(self) -> int:
        # Kept cheap: a strategy may call optimal_policy(rules) at every decision.
        return self.goal

    def __str__(self) -> str:
        game = "Pig" if self.variant == "pig" else self.variant
        die = "" if self.sides in (None, DEFAULT_SIDES) else f" with a d{self.sides}"
        players = "" if self.players == 2 else f" for {self.players} players"
        return f"{game} to {self.goal}{die}{players}"


class EndOfGame(NamedTuple):
    """How a game ends, as plain numbers that any loop can look up, compiled or not."""

    goal: int  # Banking a score this high brings on the end.
    automatic_hold: int  # Once score plus turn total comes to this, a strategy holds unasked.
    closing_turns: tuple[int, ...]  # By seat: the turns still played after it banks the goal.
    turn_limit: int  # The turns, of all players together, after which a game is stopped.

    def winner(self, scores: Sequence[int]) -> int | None:
        """Return the seat that wins with these final scores, or None if no one seat does."""
        highest = max(scores)
        if highest < self.goal or scores.count(highest) > 1:
            return None
        return scores.index(highest)


def end_of_game(rules: Rules) -> EndOfGame:
    """Say how a game ends: the first to reach the goal holds, and wins at once."""
    return EndOfGame(
        goal=rules.goal,
        automatic_hold=rules.goal,
        closing_turns=(0,) * rules.players,
        turn_limit=turn_limit(rules),
    )


def turn_limit(rules: Rules) -> int:
    """Return the turns, of all players together, after which a game stops and is shared out."""
    turns_each = 500 + 10 * rules.goal
    return turns_each * rules.players


def for_two(rules: Rules) -> Rules:
    """Return the same game between two players, which is the only one with an optimal play."""
    return rules if rules.players == 2 else replace(rules, players=2)


def possible_totals(rules: Rules) -> list[int]:
    """List the scores that can occur: 0, and every sum of rolls that is below the goal."""
    possible = {0}
    for total in range(rules.goal):
        if total in possible:
            possible.update(total + points for points in rules.roll.points)
    return sorted(total for total in possible if total < rules.goal)


def variant_named(name: str, variants: Iterable[Variant] = BUILT_IN_VARIANTS) -> Variant:
    """Find a variant by its name, in which `_` may stand for `-`."""
    by_name = {variant.name: variant for variant in variants}
    for spelling in (name, str(name).replace("_", "-")):
        if spelling in by_name:
            return by_name[spelling]
    hint = did_you_mean(str(name), by_name) or f" Choose {listed(list(by_name), 'or')}."
    raise UsageError(f"There is no variant {name!r}.{hint}")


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
