import copy
import pickle
from dataclasses import replace

import pytest

from tournament import Rules, TournamentError, Variant
from tournament.pig.saved_rules import rules_from_json, rules_to_json
from tournament.pig.variants import BUILT_IN_VARIANTS

OWN = [Variant(name, {3: 0.5}, 0.5) for name in ("loaded", "pig", "piglet")]
GAMES = [{"sides": 8}, *({"variant": each} for each in (*BUILT_IN_VARIANTS, *OWN))]


@pytest.mark.parametrize("game", GAMES)
def test_rules_can_be_replaced_and_copied(game):
    rules = Rules(**game)
    for each in (rules, copy.copy(rules), copy.deepcopy(rules), pickle.loads(pickle.dumps(rules))):
        assert each == rules and replace(each, goal=50) == Rules(goal=50, **game)
    assert rules_from_json(rules_to_json(rules)) == rules
    for variant in ("two-dice", Rules(sides=10).roll, *BUILT_IN_VARIANTS, *OWN):
        assert replace(rules, variant=variant) == Rules(variant=variant)


def test_sides_belong_to_ordinary_pig():
    d8, piglet = Rules(sides=8), Rules(variant="piglet")
    assert Rules(sides=8, variant=d8.roll) == Rules(variant=d8.roll) == d8
    assert replace(Rules(), sides=8) == replace(piglet, variant="pig", sides=8) == d8
    assert replace(d8, sides=None) == replace(piglet, variant="pig") == Rules()
    with pytest.raises(TournamentError, match="not to 'piglet'"):
        replace(piglet, sides=8)
    with pytest.raises(TournamentError, match="not to another of that name"):
        Rules(sides=8, variant=OWN[1])
