"""The planner for three or more players, and its figures. No process is started."""

from collections import Counter

import numpy as np
import pytest
from playing import FORGETFUL, LUCKY, REMEMBERING, live, solvable
from pytest import approx

from tournament import Rules
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.runs import table_plan
from tournament.runs.table_plan import plan_sample, plan_tables
from tournament.runs.table_schedule import play_tables
from tournament.runs.workers import Threads

THREE = Rules(goal=20, players=3)
FOUR = Rules(goal=20, players=4)


def field_of(limits, rules=THREE):
    return [solvable(limit, rules, f"{place}:{limit}") for place, limit in enumerate(limits)]


def crowd(size):
    return [live(f"{number:02}") for number in range(size)]


def rates_of(entrants, rules=THREE, **chosen):
    options = Options(rules=rules, jobs=1, **chosen)
    with Pool(options.limits) as pool:
        return play_tables(entrants, None, options, Threads(options, pool)).rates


@pytest.mark.parametrize(
    ("entrants", "tables", "is_sample"), [(3, 1, False), (19, 969, False), (20, 20 * 20, True)]
)
def test_a_small_field_plays_every_table_and_a_large_one_a_sample(entrants, tables, is_sample):
    plan = plan_tables(crowd(entrants), None, Options(rules=THREE))
    assert (len(plan.tables), plan.is_sample) == (tables, is_sample)


def test_a_baseline_takes_every_other_seat():
    plan = plan_tables(crowd(2), live("baseline"), Options(rules=FOUR))
    assert plan.tables.tolist() == [[0, 2, 2, 2], [1, 2, 2, 2]]
    assert len(plan.seatings) == 4


def test_tables_that_differ_only_by_twins_are_played_once():
    plan = plan_tables(field_of([9, 9, 4, 12]), None, Options(rules=THREE))
    assert (len(plan.tables), len(plan.groups)) == (4, 3)


def test_games_are_rounded_up_to_share_the_seatings_evenly():
    [group] = plan_tables(crowd(4), None, Options(rules=FOUR, games=40)).groups
    assert group.games == 48


@pytest.mark.parametrize(("how", "size"), [(FORGETFUL, 1200), (REMEMBERING, 240), (LUCKY, 120)])
def test_loads_are_shorter_where_they_may_differ(how, size):
    plan = plan_tables([live("a", how), *crowd(2)], None, Options(rules=THREE, games=4800))
    assert plan.groups[0].block_size == size


def test_in_each_round_of_a_sample_everyone_has_each_place_once():
    plan = plan_sample(crowd(7), 5, Options(rules=FOUR))
    for tables in plan.tables.reshape(5, 7, 4):
        assert np.sort(tables, axis=0).T.tolist() == [list(range(7))] * 4
    assert {len(set(table)) for table in plan.tables.tolist()} == {4}


def test_any_table_is_as_likely_to_be_sampled_as_any():
    plan = plan_sample(crowd(6), 3000, Options(rules=THREE))
    times = Counter(frozenset(table) for table in plan.tables.tolist())
    assert list(times.values()) == approx([6 * 3000 / 20] * 20, rel=0.15)


def test_a_longer_sample_starts_with_the_same_rounds_and_another_seed_does_not():
    short = plan_sample(crowd(7), 2, Options(rules=THREE, seed=1)).tables.tolist()
    assert plan_sample(crowd(7), 3, Options(rules=THREE, seed=1)).tables.tolist()[:14] == short
    assert plan_sample(crowd(7), 2, Options(rules=THREE, seed=2)).tables.tolist() != short


def test_only_so_many_tables_are_solved_and_the_rest_are_simulated(monkeypatch):
    everything = rates_of(field_of([4, 6, 8, 10]), exact=True).tables()
    monkeypatch.setattr(table_plan, "MAX_SOLVED", 3)
    some = rates_of(field_of([4, 6, 8, 10]), exact=True).tables()
    assert everything.games.tolist() == [0, 0, 0, 0]
    assert sorted(some.games) == [0, 0, 0, 100_002]
    errors = abs(np.array(some.win_rates.tolist()) - everything.win_rates.tolist())
    assert (errors <= 2 * np.array(some.margins.tolist())).all()


def test_twins_have_one_win_rate_and_do_not_shrink_the_margin():
    figures = rates_of(field_of([9, 9, 9, 4, 6, 14], FOUR), FOUR, margin=0.1).figures()
    assert figures.win_rate["0:9"] == approx(figures.win_rate["2:9"])
    assert figures.win_rate.mean() == approx(1 / 4)
    assert 0.0006 < figures.margin.max() <= 0.001


def test_a_samples_margins_cover_the_complete_design(monkeypatch):
    """With so many games at a table, nearly all the error is the luck of the draw."""
    rules = Rules(goal=12, players=3)
    entrants = field_of([2, 3, 5, 7, 9, 12], rules)
    truth = rates_of(entrants, rules, exact=True).figures()
    assert not truth.margin.any()

    monkeypatch.setattr(table_plan, "MAX_COMPLETE", 0)
    is_covered = []
    for seed in range(40):
        found = rates_of(entrants, rules, games=3000, seed=seed).figures()
        is_covered += list(abs(found.win_rate - truth.win_rate) < found.margin)
    assert 0.91 < np.mean(is_covered) < 0.99
