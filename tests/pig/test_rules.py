"""Making, changing, copying and saving rules, and how they end a game."""

import copy
import pickle
from dataclasses import replace

import pytest

from tournament import Rules, TournamentError, Variant
from tournament.pig.rules import end_of_game
from tournament.pig.saved_rules import rules_from_json, rules_to_json
from tournament.pig.variants import BUILT_IN_VARIANTS

# A user's own variants, two of which have the names of built-ins.
OWN = {name: Variant(name, {3: 0.5}, 0.5) for name in ("loaded", "pig", "piglet")}
VARIANTS = [*BUILT_IN_VARIANTS, *OWN.values()]
GAMES = [{"sides": 8}] + [{"variant": variant} for variant in VARIANTS]


def through_pickle(rules):
    return pickle.loads(pickle.dumps(rules))


def through_json(rules):
    return rules_from_json(rules_to_json(rules))


@pytest.mark.parametrize("game", GAMES)
def test_replacing_the_goal_keeps_the_variant(game):
    assert replace(Rules(**game), goal=50) == Rules(goal=50, **game)


@pytest.mark.parametrize("game", GAMES)
def test_replacing_the_variant_forgets_the_old_one(game):
    for variant in ["two-dice", Rules(sides=10).roll, *VARIANTS]:
        assert replace(Rules(**game), variant=variant) == Rules(variant=variant)


@pytest.mark.parametrize("copied", [copy.copy, copy.deepcopy, through_pickle, through_json])
@pytest.mark.parametrize("game", GAMES)
def test_a_copy_is_as_good_as_the_original(game, copied):
    rules = copied(Rules(**game))
    assert rules == Rules(**game)
    assert replace(rules, goal=50) == Rules(goal=50, **game)


def test_sides_belong_to_ordinary_pig():
    d8, piglet = Rules(sides=8), Rules(variant="piglet")
    assert Rules(sides=8, variant=d8.roll) == Rules(variant=d8.roll) == d8
    assert replace(Rules(), sides=8) == replace(piglet, variant="pig", sides=8) == d8
    assert replace(d8, sides=None) == replace(piglet, variant="pig") == Rules()


def test_other_variants_refuse_sides():
    with pytest.raises(TournamentError, match="not to 'piglet'"):
        replace(Rules(variant="piglet"), sides=8)
    with pytest.raises(TournamentError, match="not to another of that name"):
        Rules(sides=8, variant=OWN["pig"])


@pytest.mark.parametrize(
    ("scores", "winners"), [([100, 99, 0], [0]), ([0, 101, 104], [2]), ([100, 100, 0], [0, 1])]
)
def test_the_highest_scores_win(scores, winners):
    assert end_of_game(Rules(players=3)).winners(scores) == winners


@pytest.mark.parametrize(
    ("keywords", "complaint"),
    [
        ({"ending": "last"}, "ending must be first, equal-turns or last-turn, not 'last'"),
        ({"auto_hold": "no"}, "auto_hold must be True or False, not 'no'"),
        ({"auto_hold": False, "variant": Variant("huge", {1001: 1})}, "may score 1,000 at most"),
    ],
)
def test_house_rules_that_make_no_sense_are_refused(keywords, complaint):
    with pytest.raises(TournamentError, match=complaint):
        Rules(**keywords)


def test_saved_rules_that_lack_their_goal_are_not_given_the_default():
    saved = rules_to_json(Rules(goal=20))
    del saved["rules"]["goal"]
    with pytest.raises(KeyError, match="goal"):
        rules_from_json(saved)
