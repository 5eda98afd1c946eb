"""Rules as JSON. The roll is written out, so that no plugin is needed to read a run."""

from collections.abc import Mapping
from typing import Any

from tournament.pig.rules import Rules
from tournament.pig.variants import BUILT_IN_VARIANTS, Variant


def rules_to_json(rules: Rules) -> dict[str, Any]:
    roll = rules.roll
    return {
        "rules": {name: getattr(rules, name) for name in ("variant", "goal", "sides", "players")},
        "roll": {
            "points": {str(points): chance for points, chance in roll.points.items()},
            "lose_turn": roll.lose_turn,
            "lose_all": roll.lose_all,
        },
    }


def rules_from_json(saved: Mapping[str, Any]) -> Rules:
    rules, roll = saved["rules"], saved["roll"]
    if rules["sides"] is not None:
        return Rules(**rules)
    points = {int(points): chance for points, chance in roll["points"].items()}
    variant = Variant(str(rules["variant"]), points, roll["lose_turn"], roll["lose_all"])
    # The built-in equals it, but also knows its dice, which a resumed run must throw again.
    variant = next((each for each in BUILT_IN_VARIANTS if each == variant), variant)
    return Rules(goal=rules["goal"], variant=variant, players=rules.get("players", 2))
