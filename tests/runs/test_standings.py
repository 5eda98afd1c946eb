"""From pairings to each entrant's figures, and from those to ranks."""

import math

import pandas as pd
import pytest
from playing import live, solvable
from pytest import approx

import tournament
from tournament import Rules, TournamentError
from tournament.runs.lookalikes import twins
from tournament.runs.outcome import MAX_STOPPED_PAIRINGS, stopped_in_pairings
from tournament.runs.standings import Merit, over_pairings, ranked, ranked_by


def pairing(a, b, first, second, margin=0.0, draws=0):
    """A pairing of 200 games, in which `a` won just as many as its rates from each seat say."""
    exact = (math.nan, math.nan) if margin else (first, second)
    estimated = (first, second) if margin else (math.nan, math.nan)
    return {
        "a": a,
        "b": b,
        "win_rate": (first + second) / 2,
        "margin": margin,
        "games": 200,
        "wins": round(100 * (first + second)),
        "draws": draws,
        "stopped": draws,
        "games_first": 100,
        "wins_first": round(100 * first),
        "draws_first": 0,
        "exact_first": exact[0],
        "exact_second": exact[1],
        "live_first": estimated[0],
        "live_second": estimated[1],
    }


def test_an_entrants_figures_are_means_over_its_pairings_from_its_own_side():
    pairings = pd.DataFrame([pairing("a", "b", 0.7, 0.5), pairing("b", "c", 0.9, 0.7)])
    b = over_pairings(pairings, {"a": "1", "b": "2", "c": "3"}).loc["b"]
    assert (b["first"], b["second"], b.win_rate, b.simulated) == approx((0.7, 0.5, 0.6, 0.6))
    assert (b.pairings_won, b.pairings, b.margin) == (1, 2, 0)


def test_an_even_pairing_is_won_by_neither():
    pairings = pd.DataFrame([pairing("a", "b", 0.6, 0.4 + 1e-15)])
    assert over_pairings(pairings, {"a": "1", "b": "2"}).pairings_won.tolist() == [0, 0]


@pytest.mark.parametrize(("key_of_c", "margin"), [("3", 0.05 / 2), ("2", 0.07 / 2)])
def test_margins_add_in_quadrature_unless_opponents_bring_the_same_dice(key_of_c, margin):
    pairings = pd.DataFrame([pairing("a", "b", 0.5, 0.5, 0.03), pairing("a", "c", 0.5, 0.5, 0.04)])
    figures = over_pairings(pairings, {"a": "1", "b": "2", "c": key_of_c})
    assert figures.margin["a"] == approx(margin)


def ranking(win_rates, margins=(0, 0, 0), digests=None):
    rows = pd.DataFrame({"name": ["a", "b", "c"], "win_rate": win_rates, "margin": margins})
    return ranked(rows, Merit(rows.win_rate, rows.margin, rows.margin), digests or {})


@pytest.mark.parametrize(
    ("win_rates", "digests", "ranks"),
    [
        ((0.4, 0.6, 0.5), {}, [("b", 1), ("c", 2), ("a", 3)]),
        ((0.6, 0.6 + 1e-14, 0.3), {}, [("a", 1), ("b", 1), ("c", 3)]),
        ((0.6, 0.6 + 1e-9, 0.3), {}, [("b", 1), ("a", 2), ("c", 3)]),
        ((0.50, 0.51, 0.54), {"a": "x", "c": "x"}, [("a", 1), ("c", 1), ("b", 3)]),
    ],
    ids=["best first", "rounding is a tie", "a small lead is none", "twins share"],
)
def test_ranks(win_rates, digests, ranks):
    rows = ranking(win_rates, digests=digests)
    assert list(zip(rows.name, rows["rank"], strict=True)) == ranks


@pytest.mark.parametrize(
    ("win_rates", "margins", "uncertain"),
    [
        ((0.6, 0.5, 0.4), (0.04, 0.04, 0.04), []),
        ((0.6, 0.5, 0.4), (0.11, 0, 0), ["a", "b"]),
        ((0.6, 0.6, 0.4), (0.04, 0.04, 0), []),
    ],
    ids=["apart", "overlapping", "only with its own rank"],
)
def test_a_rank_is_uncertain_where_margins_overlap(win_rates, margins, uncertain):
    rows = ranking(win_rates, margins)
    assert rows.name[rows.rank_uncertain].tolist() == uncertain


@pytest.fixture
def disputed():
    """A run in which each measure has another winner."""
    run = tournament.run(["hold-at-4", "hold-at-6", "hold-at-8"], goal=10, exact=True)
    run.standings = run.standings.assign(
        name=["hold-at-4", "hold-at-6", "hold-at-8"],
        win_rate=[0.6, 0.5, 0.4],
        pairings_won=[1, 2, 1],
        vs_optimal=[math.nan, 0.3, 0.4],
    )
    return run


@pytest.mark.parametrize(("measure", "limits"), [("won", "648"), ("vs-optimal", "864")])
def test_a_run_can_be_ranked_by_another_measure_and_back(disputed, measure, limits):
    reranked = ranked_by(disputed, measure)
    assert [name[-1] for name in reranked.standings.name] == list(limits)
    assert reranked.rank_by == measure
    assert [name[-1] for name in ranked_by(reranked, "win-rate").standings.name] == list("468")


def test_it_cannot_be_ranked_by_a_figure_that_nobody_has(disputed):
    disputed.standings["vs_optimal"] = math.nan
    with pytest.raises(TournamentError, match='no "Vs optimal"'):
        ranked_by(disputed, "vs-optimal")


def test_the_first_of_those_that_are_alike_is_told_of_the_rest():
    rules = Rules(goal=20)
    entrants = [solvable(9, rules, "a"), solvable(12, rules, "b"), solvable(9, rules, "c")]
    [notice] = twins([*entrants, live("d"), live("e")])
    assert (notice.name, notice.message) == ("a", "plays identically to c, so they share a rank.")


def test_only_so_many_pairings_with_stopped_games_get_a_warning_of_their_own():
    names = [f"b{number}" for number in range(MAX_STOPPED_PAIRINGS + 2)]
    pairings = pd.DataFrame([pairing("a", name, 0.4, 0.4, draws=7) for name in names])
    notices = stopped_in_pairings(pairings, {name: live(name) for name in ["a", *names]}, 900)
    assert [notice.what.more_pairings for notice in notices] == [0] * 9 + [2]
    assert "against b0, 7 of 200 games were stopped at the limit of 900" in notices[0].message
