"""Strategies, variants and scenarios that arrive through the hooks."""

import pytest
import slow
from pytest import approx
from support import by_name, exact_seats, names, write

from tournament import Rules, Variant, optimal_policy

FAMILY = """
from tournament import Strategy, hookimpl

def at(limit):
    return lambda turn_total: turn_total < limit

@hookimpl
def tournament_strategies(rules):
    return [Strategy(f"at-{n}", at(n)) for n in (rules.goal // 5, rules.goal // 4)]

@hookimpl
def tournament_strategy_named(name):
    return Strategy(name, at(len(name))) if set(name) == {"z"} else None
"""
EXTRAS = '''
import click
from tournament import Variant, hookimpl

@click.command()
@click.option("--length", default=3)
def streaks(length):
    """Count streaks."""
    print("streak of", length)

@hookimpl
def tournament_scenarios():
    return [streaks]

@hookimpl
def tournament_variants():
    return [Variant("loaded", points={2: 0.1, 3: 0.1, 6: 0.6}, lose_turn=0.15, lose_all=0.05)]
'''


def test_one_file_offers_many(cli, run):
    write("strategies/family.py", FAMILY)
    assert {"at-20", "at-25"} < names(cli("list", "--format", "json").json["strategies"])
    result = run("at_25", "z" * 20)
    assert exact_seats(result, "at-25", "z" * 20)[0] == approx(0.5434824221, abs=1e-9)


def test_hooks_that_a_file_imports_are_found_by_name(cli):
    write("strategies/_family.py", FAMILY)
    write("strategies/mine.py", "from _family import *")
    checked = cli("check", "at-5", "zzz", "--goal", 20, "--format", "json").json
    assert names(checked["passed"]) == {"at-5", "zzz"}


def test_a_file_that_can_have_no_hooks_is_not_run_to_look_up_a_name(cli, tmp_path):
    mark = tmp_path / "it-ran"
    write("strategies/other.py", f"from random import *\nopen({str(mark)!r}, 'w')")
    cli("check", "hold-at-5", "--goal", 20)
    assert not mark.exists()


def test_installed_packages_enter_and_a_broken_one_hides_no_other(cli, run, install):
    install("pig_broken", "import os\nraise RuntimeError('no')")
    install("pig_family", FAMILY)
    install("pig_extras", EXTRAS)
    result = run("--exact", "--goal", 20, games=20)
    assert {"at-4", "at-5"} < names(result["standings"])
    assert [(row["name"], row["line"]) for row in result["rejected"]] == [("pig-broken", 2)]
    assert names(run("zzz", "at-3", "--goal", 12, "--variant", "loaded")["standings"]) == {
        "zzz",
        "at-3",
    }
    streaks = cli("scenario", "streaks")
    assert streaks.out == "streak of 3\n" and "pig_broken" in streaks.err


MISTAKES = {
    "misspelt": (
        "@hookimpl\ndef tournament_strategys(): pass",
        "Did you mean 'tournament_strategies'?",
    ),
    "unmarked": ("def tournament_strategies(): pass", "needs @hookimpl"),
    "argument": ("@hookimpl\ndef tournament_strategies(rulez): pass", "rulez"),
    "bare": (
        "@hookimpl\ndef tournament_strategies(): return [lambda: True]",
        "Strategy(name, function)",
    ),
    "twice": (
        "@hookimpl\ndef tournament_strategies(): return [Strategy('at', lambda: True)] * 2",
        "two strategies named 'at'",
    ),
    "extras": ("@hookimpl\ndef tournament_variants(): pass", "--plugin"),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_with_hooks_is_not_silent(cli, name):
    code, reason = MISTAKES[name]
    file = write("plugin.py", f"from tournament import Strategy, hookimpl\n{code}")
    [rejected] = cli("list", file, "--format", "json").json["rejected"]
    assert reason in rejected["reason"]


def test_a_fourth_scenario_needs_no_edit_to_the_package(cli, refused):
    write("extras.py", EXTRAS)
    assert cli("--plugin", "extras.py", "scenario", "streaks", "--length", 5).out == "streak of 5\n"
    listed = cli("--plugin", "extras.py", "scenario", "--format", "json").json["scenarios"]
    assert names(listed) == {"race", "dice", "pig", "papers", "streaks"}
    assert "Did you mean 'race'?" in refused("scenario", "rase")


def test_a_users_variant_works_everywhere_and_is_saved(cli):
    plugin, rules = ["--plugin", write("extras.py", EXTRAS)], ["--variant", "loaded", "--goal", 9]
    loaded = Rules(goal=9, variant=Variant("loaded", {2: 0.1, 3: 0.1, 6: 0.6}, 0.15, 0.05))
    solved = cli(*plugin, "solve", *rules, "--format", "json").json
    assert solved["first"] == approx(slow.first_player_chance(loaded, None, None), abs=1e-9)
    entrants = "hold-at-4", "optimal", "--games", 200
    result = cli(*plugin, "run", *entrants, *rules, "--format", "json").json
    policy = optimal_policy(loaded)

    def perfect(total, score, opponent_score, rolls):
        return policy(total, score, opponent_score)

    # It is an equilibrium: from neither seat does the best reply gain anything.
    assert slow.seats(loaded, perfect, None) == approx(
        (solved["first"], 1 - solved["first"]), abs=1e-9
    )
    truth = slow.seats(loaded, lambda total, *_: total < 4, perfect)
    assert by_name(result["standings"])["hold-at-4"]["vs_optimal"] == approx(
        sum(truth) / 2, abs=1e-9
    )
    assert cli("show", "--format", "json").json == result  # Without the plugin.
    cli("report", "--output", "page.html")
    game = cli(*plugin, "play", *rules, "--faces", "6,6", stdin="r\nr\ns\n")
    assert game.out.endswith("Player 1 wins\n")


OFFERS_VARIANTS = """
from tournament import Variant, hookimpl

@hookimpl
def tournament_variants():
    return [{}]
"""


@pytest.mark.parametrize(
    ("code", "complaint"),
    [
        (
            OFFERS_VARIANTS.format("Variant('loaded', {6: 0.9}, lose_turn=0.2)"),
            "plugin.py:5: Variant 'loaded': its probabilities sum to 1.1, not 1",
        ),
        (OFFERS_VARIANTS.format("'loaded'"), "must return a list of Variant, not 'loaded'"),
        (FAMILY, "offers no variant"),
        ("x = 1\0\0\0 + 1", "plugin.py: it is not plain text"),
        ("1/0", "plugin.py:1: ZeroDivisionError"),
    ],
)
def test_a_bad_plugin_is_refused(refused, code, complaint):
    plugin = write("plugin.py", code)
    assert complaint in refused("--plugin", plugin, "solve", "--variant", "loaded")


def test_a_missing_plugin_is_refused(refused):
    assert "no such plugin file" in refused("--plugin", "missing.py", "list")
