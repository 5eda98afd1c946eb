"""How flags and keywords become Options, and how Options become flags again."""

import inspect

import pytest

import tournament
from tournament import Rules, TournamentError
from tournament.cli.options import fill_seats
from tournament.cli.run import run
from tournament.options.keywords import options_from
from tournament.options.options import RULE_NAMES, make_options


@pytest.mark.parametrize("rule", RULE_NAMES)
def test_each_rule_is_a_flag_and_a_keyword(rule):
    assert rule in [parameter.name for parameter in run.params]
    keyword = inspect.signature(tournament.run).parameters[rule]
    assert keyword.default == inspect.signature(Rules).parameters[rule].default


def test_keywords_go_to_the_rules_or_to_the_options():
    options = options_from({"goal": 50, "variant": "piglet", "timeout": 2, "seed": 7}, players=3)
    assert options.rules == Rules(goal=50, variant="piglet", players=3)
    assert (options.timeout, options.seed) == (2, 7)


@pytest.mark.parametrize(
    ("choices", "flags"),
    [
        ({}, {}),
        ({"jobs": 3, "margin": 0.5, "sides": 6}, {}),
        ({"sandbox": True, "goal": 50}, {"goal": 50, "sandbox": True}),
        ({"variant": "piglet", "rank_by": "won"}, {"variant": "piglet", "rank-by": "won"}),
        ({"games": 11}, {"games": 12}),
        ({"games": 11, "players": 3}, {"players": 3, "games": 11}),
        ({"margin": 0.5, "spelt_out": ("games", "goal", "margin")}, {"goal": 100, "margin": 0.5}),
        ({"variant": "piglet", "spelt_out": ("exact", "sides")}, {"variant": "piglet"}),
    ],
)
def test_a_command_gives_the_options_that_matter_in_a_fixed_order(choices, flags):
    given = make_options(seed=1, **choices).for_a_command()
    assert list(given.items()) == [*flags.items(), ("seed", 1)]


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"games": 10, "margin": 1}, "Give games or margin, not both"),
        ({"margin": 0.001}, "margin must be from 0.01 to 50 points"),
        ({"rank_by": "age"}, "rank_by must be win-rate, won or vs-optimal"),
        ({"rank_by": "won", "players": 3}, "won counts pairings"),
        ({"file": ""}, "file must be a file's name"),
        ({"jobs": 0}, "jobs must be a whole number"),
        ({"memory": 99}, "memory must be a whole number from 100"),
        ({"timeout": float("inf")}, "timeout must be a number of seconds"),
        ({"patience": "long"}, "patience must be a number of seconds"),
    ],
)
def test_a_bad_choice_is_refused(choices, cause):
    with pytest.raises(TournamentError, match=cause):
        make_options(**choices)


@pytest.mark.parametrize(
    ("entrants", "seats", "seated"),
    [([], 2, []), (["a", "b"], 2, ["a", "b"]), (["a", "b"], 4, ["a", "b", "b", "b"])],
)
def test_copies_of_the_last_entrant_fill_the_seats(entrants, seats, seated):
    assert fill_seats(entrants, seats) == seated
