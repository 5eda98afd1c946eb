"""Published and independently computed answers, through the command line."""

import pytest
from pytest import approx
from support import by_name, exact_seats, write

from tournament.scenarios import published


@pytest.mark.parametrize(
    ("a", "b", "variant", "first", "second"),
    [
        ("hold-at-25", "hold-at-20", "pig", 0.5434824221, 0.4799660842),
        ("race-aware", "hold-at-20", "pig", 0.5779692370, 0.5133976440),
        ("coin-flip", "hold-at-20", "pig", 0.1078212221, 0.0839089638),
        ("hold-at-100", "hold-at-20", "pig", 0.1205802628, 0.1115204522),
        ("optimal", "hold-at-20", "pig", 0.5714984303, 0.5083420645),
        ("optimal", "hold-at-25", "pig", 0.5512738331, 0.4908647257),
        ("optimal", "race-aware", "pig", 0.5350527369, 0.4741666669),
        ("hold-at-20", "hold-at-25:limit=20", "pig", 0.5346983262, 0.4653016738),
        ("hold-at-20", "hold-at-25", "two-dice", 0.5185465006, 0.4803590692),
        ("hold-at-20", "hold-at-25", "big-pig", 0.5157233784, 0.4287083082),
    ],
)
def test_pairings(run, a, b, variant, first, second):
    result = run(a, "--baseline", b, "--variant", variant, games=400_000)
    assert exact_seats(result, a, b) == approx((first, second), abs=1e-9)
    [row] = result["pairings"]
    assert (row["a"], row["margin"], row["games_first"]) == (a, 0, 200_000)
    assert row["win_rate"] == approx((first + second) / 2, abs=1e-9)
    assert row["wins_first"] / 200_000 == approx(first, abs=0.005)
    assert (row["wins"] - row["wins_first"]) / 200_000 == approx(second, abs=0.005)


@pytest.mark.parametrize(
    ("options", "first"),
    [
        ("", 0.5305927253),
        ("--goal 10", 0.7094243226),
        ("--goal 20", 0.6155585498),
        ("--goal 50 --sides 8", 0.5715682095),
        ("--variant piglet --goal 2", 4 / 7),
        ("--variant piglet --goal 3", 6 / 11),
        ("--variant two-dice", 0.5195588939),
        ("--variant big-pig", 0.5359630705),
        ("--variant pass-the-pigs", 0.5301951592),
    ],
)
def test_optimal_play(cli, options, first):
    solved = cli("solve", *options.split(), "--format", "json").json
    assert (solved["first"], solved["second"]) == approx((first, 1 - first), abs=1e-9)


@pytest.mark.parametrize(
    ("against", "first", "second"),
    [("hold-at-20", 0.5873676212, 0.5223819724), ("race-aware", 0.5439184668, 0.4831462502)],
)
def test_best_responses(cli, against, first, second):
    solved = cli("solve", "--against", against, "--format", "json").json
    assert (solved["first"], solved["second"]) == approx((first, second), abs=1e-9)


def test_optimal_ish_is_within_its_promised_gap(cli, run):
    rows = by_name(run("optimal-ish", "race-aware", "--exact")["standings"])
    assert (
        1 - 2 * rows["optimal-ish"]["vs_optimal"]
        <= 0.006
        < 1 - 2 * rows["race-aware"]["vs_optimal"]
    )
    parameters = by_name(cli("list", "--format", "json").json["strategies"])["optimal-ish"][
        "parameters"
    ]
    assert len(parameters) <= 6 and all(type(value) is int for value in parameters.values())


def test_papers_match_whatever_the_user_has_replaced(cli):
    write("strategies/race_aware.py", "def should_roll(): return True")
    figures = cli("scenario", "papers", "--format", "json").json["figures"]
    assert len(figures) > 20
    assert all(figure["matches"] == figure["should_match"] for figure in figures)
    assert all(figure["note"] for figure in figures if not figure["matches"])


def test_papers_fails_on_a_wrong_figure(cli, monkeypatch):
    monkeypatch.setitem(published._HOLD_AT_20_TURN, 20, "0.099714")
    assert cli("scenario", "papers", status=1).out.count("MISMATCH") == 1
