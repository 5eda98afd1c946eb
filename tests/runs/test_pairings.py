"""The planner for two players, and the figures that come of its totals. No process is started."""

import pytest
from playing import live, solvable
from pytest import approx

from tournament import Rules
from tournament.engine.simulate import games_per_block
from tournament.messages.faults import Fault
from tournament.messages.message import Worded
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.runs.against import against
from tournament.runs.pairing_schedule import PairingSchedule
from tournament.runs.stopping import Stopping

RULES = Rules(goal=20)


def schedule_of(entrants, baseline=None, optimal=None, **chosen):
    return PairingSchedule(entrants, baseline, optimal, Options(rules=RULES, **chosen))


def meetings(schedule):
    return [" ".join(schedule.players[number].name for number in pair) for pair in schedule.pairs]


def first_stage(schedule):
    return schedule.next_stage(schedule.empty_totals())


def test_each_meets_each_other_and_then_optimal_play():
    schedule = schedule_of([live("a"), live("b"), live("c")], optimal=live("best"))
    assert meetings(schedule) == ["a b", "a c", "b c", "a best", "b best", "c best"]
    assert schedule.listed_count == 3


def test_with_a_baseline_each_meets_only_that():
    assert meetings(schedule_of([live("a"), live("b")], baseline=live("z"))) == ["a z", "b z"]


def test_a_live_player_is_side_0_whatever_its_name():
    schedule = schedule_of([solvable(9, RULES, "a"), live("b")])
    [batch] = first_stage(schedule).live
    assert batch.players == (1, 0)


def test_a_failed_players_pairings_are_not_planned():
    schedule = schedule_of([live("a"), live("b"), live("c")])
    totals = schedule.empty_totals()
    totals.faults[1] = Fault(Worded("it broke."))
    assert [batch.players for batch in schedule.next_stage(totals).live] == [(0, 2)]


def test_only_the_blocks_that_are_left_are_planned():
    schedule = schedule_of([live("a"), live("b")], games=15_000)
    totals = schedule.empty_totals()
    totals.sums["blocks"] = 10
    assert [batch.blocks for batch in schedule.next_stage(totals).live] == [range(10, 15)]
    totals.sums["finished"] = 1
    assert schedule.next_stage(totals) is None


def test_vs_optimal_stops_at_the_usual_margin_and_alone_is_judged():
    schedule = schedule_of([live("a")], solvable(9, RULES), solvable(12, RULES), games=5000)
    assert [(batch.stopping, batch.is_judged) for batch in first_stage(schedule).live] == [
        (Stopping(5000, margin=None), False),
        (Stopping(5000, margin=0.005), True),
    ]


@pytest.mark.parametrize(("played", "left"), [(0, [0, 1, 2]), (2, [2])])
def test_each_block_of_a_solvable_pairing_is_planned_once(played, left):
    games = 2 * (2 * games_per_block(RULES) + 1)
    schedule = schedule_of([solvable(limit, RULES) for limit in (4, 9, 12)], games=games)
    totals = schedule.empty_totals()
    totals.sums["blocks"] = played
    planned = [
        (pairing, block)
        for batch in schedule.next_stage(totals).solvable
        for pairing, block in zip(batch.rows.tolist(), batch.blocks.tolist(), strict=True)
    ]
    assert planned == [(pairing, block) for pairing in range(3) for block in left]


def pairing_of(a, b, games):
    options = Options(rules=RULES, games=games)
    with Pool(options.limits) as pool:
        [row] = against(solvable(b, RULES), [solvable(a, RULES)], options, pool)
    return row


def test_a_long_pairings_blocks_add_up():
    row = pairing_of(9, 12, games=5_000_001)
    assert games_per_block(RULES) < 2_500_001
    assert (row["games"], row["games_first"]) == (5_000_002, 2_500_001)
    assert row["wins"] / row["games"] == approx(row["win_rate"], abs=0.001)


def test_a_pairing_is_the_same_games_from_either_side():
    one, other = pairing_of(4, 12, games=1000), pairing_of(12, 4, games=1000)
    assert one["wins"] + other["wins"] == 1000
    assert one["wins_first"] + (other["wins"] - other["wins_first"]) == 500
    assert one["exact_first"] + other["exact_second"] == approx(1)
    assert one["win_rate"] < 0.5 < other["win_rate"]
