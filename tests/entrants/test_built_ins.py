"""The built-ins are trusted to need no examining. These tests are what earns them that."""

from dataclasses import replace

import pytest
from support import ROOT, write

from tournament.engine.spot_checks import SpotCheck
from tournament.engine.tabulate import tabulate
from tournament.entrants import built_in_tables
from tournament.entrants.altered import swapped
from tournament.entrants.examine import examine
from tournament.entrants.find import find
from tournament.languages.language import Setting
from tournament.options.options import Options
from tournament.pig.rules import ENDINGS, Rules
from tournament.processes.pool import Pool


@pytest.mark.parametrize(
    "rules",
    [
        Rules(goal=30),
        Rules(goal=30, variant="two-dice", auto_roll=False),
        Rules(goal=12, auto_hold=False),
        Rules(goal=8, ending="equal-turns"),
    ],
    ids=str,
)
def test_a_process_finds_each_pure_and_gives_the_same_offer_and_decisions(rules):
    options = Options(rules=rules)
    with Pool(options.limits) as pool:
        entrants = find([], options, pool).entrants
        entrants += find(["hold-at-7", "roll-2-times"], options, pool).entrants
        assert len(entrants) == 12
        for entrant in entrants:
            with entrant.program.start(Setting(entrant.source, options), pool) as player:
                offer = player.offers(entrant.family).sound[entrant.name]
                assert replace(offer, arguments=entrant.arguments) == entrant.offer
                player.load(entrant.to_load, seed=1)
                assert player.prove().is_pure, entrant.name
                player.begin(1, in_order=True)
                decisions = tabulate(player, rules, offer.arguments)  # Even those that are idle.
            assert examine(entrant, options, pool).key == decisions.digest, entrant.name


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("variant", ["pig", "two-dice", "piglet"])
def test_optimal_is_taken_from_the_solver_just_as_its_file_would_play(variant, ending):
    options = Options(rules=Rules(goal=9, variant=variant, ending=ending, auto_roll=False))
    copy = write("copy.py", (ROOT / "strategies/optimal.py").read_text())
    with Pool(options.limits) as pool:
        entrants = find(["optimal", copy], options, pool).entrants
        built_in, copied = (examine(entrant, options, pool) for entrant in entrants)
    assert built_in.key == copied.key


@pytest.mark.parametrize(
    "rules",
    [
        Rules(goal=1),
        Rules(goal=40),
        Rules(goal=30, variant="two-dice", auto_roll=False),
        Rules(goal=7, variant="piglet", auto_hold=False),
        Rules(goal=8, ending="equal-turns"),
        Rules(goal=8, ending="last-turn", players=3),
    ],
    ids=str,
)
def test_a_spot_check_rules_out_another_strategy_but_never_the_same(rules):
    options = Options(rules=rules)
    with Pool(options.limits) as pool:
        names = ["coin-flip", "hold-at-4", "race-aware", "roll-2-times"]
        entrants = find(names, options, pool).entrants
        tables = [examine(entrant, options, pool).tabulated.decisions for entrant in entrants]
    for entrant, own in zip(entrants, tables, strict=True):
        player = built_in_tables.player_in_this_process(entrant, rules)
        check = SpotCheck(player, rules, entrant.arguments)
        is_other = [table.digest != own.digest for table in tables]
        assert [check.rules_out(table) for table in tables] == is_other, entrant.name


def test_an_altered_built_in_does_not_get_the_remembered_table():
    options = Options(rules=Rules(goal=10))
    with Pool(options.limits) as pool:
        [entrant] = find(["hold-at-4"], options, pool).entrants
        usual = examine(entrant, options, pool).key
        assert examine(swapped(entrant, options.rules), options, pool).key != usual
        assert examine(entrant, options, pool).key == usual


def test_the_built_ins_need_no_process(run, monkeypatch):
    monkeypatch.delattr(Pool, "process")
    assert len(run("--goal", 19, games=10)["standings"]) == 10


def test_a_table_that_needed_a_process_is_remembered(run, monkeypatch):
    monkeypatch.setattr(built_in_tables, "MAX_DECISIONS_HERE", 0)
    first = run("race-aware", "hold-at-13", "--goal", 23, games=10)
    monkeypatch.delattr(Pool, "process")
    assert run("race-aware", "hold-at-13", "--goal", 23, games=10) == first


def test_a_name_that_breaks_a_built_in_is_only_a_rejection(run):
    result = run("hold-at-" + "9" * 5_000, "hold-at-20", "hold-at-25", games=10)
    [rejection] = result["rejected"]
    assert rejection["reason"].startswith("ValueError while loading")
