"""The rules in force: a variant, a goal and a number of players."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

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
    # `dataclasses.replace` hands this back, with the variant's name and sides that went with it.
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
        if _old and variant == _old.name:
            variant = "pig" if _sides_of(_old) else _old
        elif _old and sides == _sides_of(_old):
            sides = None  # They belonged to the variant that is being replaced.
        roll = variant if isinstance(variant, Variant) else variant_named(variant)
        if usual := _sides_of(roll):
            sides = whole_number(flag("sides"), usual if sides is None else sides, 2, MAX_SIDES)
            roll = pig(sides)
        elif sides is not None:
            other = "another of that name" if roll.name == "pig" else repr(roll.name)
            raise UsageError(f"{flag('sides')} applies only to the variant 'pig', not to {other}.")
        object.__setattr__(self, "variant", roll.name)
        object.__setattr__(self, "goal", whole_number(flag("goal"), goal, 1, MAX_GOAL))
        object.__setattr__(self, "sides", sides)
        object.__setattr__(self, "players", whole_number(flag("players"), players, 2, MAX_PLAYERS))
        object.__setattr__(self, "roll", roll)
        object.__setattr__(self, "_old", roll)

    def __hash__(self) -> int:
        # Kept cheap: a strategy may call optimal_policy(rules) at every decision.
        return self.goal

    def __str__(self) -> str:
        game = "Pig" if self.variant == "pig" else self.variant
        die = "" if self.sides in (None, DEFAULT_SIDES) else f" with a d{self.sides}"
        table = "" if self.players == 2 else f" for {self.players} players"
        return f"{game} to {self.goal}{die}{table}"


def for_two(rules: Rules) -> Rules:
    """The same game between two players, which is the only one that has an optimal play."""
    return rules if rules.players == 2 else replace(rules, players=2)


def _sides_of(roll: Variant) -> int | None:
    """The sides of the die, if this is ordinary Pig."""
    sides = len(roll.points) + 1
    return sides if sides <= MAX_SIDES and roll == pig(sides) else None


def variant_named(name: str, variants: Iterable[Variant] = BUILT_IN_VARIANTS) -> Variant:
    known = {variant.name: variant for variant in variants}
    for spelling in (name, str(name).replace("_", "-")):
        if spelling in known:
            return known[spelling]
    hint = did_you_mean(str(name), known) or f" Choose {listed(list(known), 'or')}."
    raise UsageError(f"There is no variant {name!r}.{hint}")


def turn_limit(rules: Rules) -> int:
    """The turns, of all players together, after which a game stops and is shared out."""
    return (500 + 10 * rules.goal) * rules.players


def possible_totals(rules: Rules) -> list[int]:
    """Every number below the goal that rolls can add up to, from 0: the scores that can occur."""
    possible = {0}
    for total in range(rules.goal):
        if total in possible:
            possible.update(total + points for points in rules.roll.points)
    return sorted(total for total in possible if total < rules.goal)
