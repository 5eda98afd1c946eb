"""Rules as JSON. The roll is written out, so that no plugin is needed to read a run."""

from collections.abc import Mapping
from typing import Any

from tournament.pig.rules import Rules
from tournament.pig.variants import BUILT_IN_VARIANTS, Variant


def rules_to_json(rules: Rules) -> dict[str, Any]:
    roll = rules.roll
    return {
        "rules": {
            "variant": rules.variant,
            "goal": rules.goal,
            "sides": rules.sides,
            "players": rules.players,
            "auto_hold": rules.auto_hold,
            "auto_roll": rules.auto_roll,
            "ending": rules.ending,
        },
        "roll": {
            "points": {str(points): chance for points, chance in roll.points.items()},
            "lose_turn": roll.lose_turn,
            "lose_all": roll.lose_all,
        },
    }


def rules_from_json(saved: Mapping[str, Any]) -> Rules:
    """Read rules. Any that an older run does not have take their defaults."""
    rules, roll = saved["rules"], saved["roll"]
    if "goal" not in rules:  # Every release has saved it, so the default would be a guess.
        raise KeyError("goal")
    if rules["sides"] is not None:  # It is ordinary Pig, whose sides say everything.
        return Rules(**rules)
    variant = _variant_from_json(str(rules["variant"]), roll)
    return Rules(**{**rules, "variant": variant})


def _variant_from_json(name: str, roll: Mapping[str, Any]) -> Variant:
    points = {int(points): chance for points, chance in roll["points"].items()}
    variant = Variant(name, points, roll["lose_turn"], roll["lose_all"])
    for built_in in BUILT_IN_VARIANTS:
        if built_in == variant:
            return built_in  # It also knows its dice, which a resumed run must throw again.
    return variant
