"""The main job: drop in a file, get standings."""

import csv
import io
import sys

import pytest
from playing import figures, holders
from pytest import approx
from support import (
    COMMAND,
    HOLD_AT_20,
    LIVE_HOLD_AT_20,
    by_name,
    exact_seats,
    names,
    pairing,
    posix_only,
    run_in,
    spawn,
    warnings_of,
    write,
)

from tournament.runs import stopping

pytestmark = pytest.mark.xdist_group("run")

CAUTIOUS = '''
    def should_roll(turn_total, score, opponent_score):
        """Hold at 18, or at 26 when behind."""
        return turn_total < (26 if score < opponent_score else 18)
'''
DICEY = "def should_roll(turn_total, rng):\n    return turn_total < rng.randint(15, 25)\n"


def test_a_dropped_file_enters_the_next_run():
    write("strategies/very_cautious.py", CAUTIOUS)
    result = spawn("run", "--matrix")
    assert result.status == 0
    for words in ("very-cautious", "exact", "Head to head", "does not exploit weak play"):
        assert words in result.prose
    assert max(map(len, result.out.splitlines())) <= 80
    [message] = result.messages  # In a pipe, there is no progress bar.
    assert message.startswith("Saved in results")


@pytest.fixture(scope="module")
def default(tmp_path_factory):
    """The run of the ten built-ins and one file."""
    folder = tmp_path_factory.mktemp("default")
    write(folder / "strategies/cautious.py", CAUTIOUS)
    return run_in(folder, "--games", 2000)


def test_the_default_tournament_is_ranked_by_win_rate(default):
    rates = list(figures(default).values())
    assert rates == sorted(rates, reverse=True)
    assert list(figures(default, "rank").values()) == list(range(1, 12))
    assert default["rejected"] == default["warnings"] == []


def test_it_is_solved_and_the_simulation_agrees(default):
    assert set(figures(default, "margin").values()) == {0}
    assert figures(default, "simulated") == approx(figures(default), abs=0.02)


def test_a_win_rate_is_the_mean_over_opponents_and_seats(default):
    for row in default["standings"]:
        others = names(default["standings"]) - {row["name"]}
        rates = [sum(exact_seats(default, row["name"], other)) / 2 for other in others]
        assert row["win_rate"] == approx(sum(rates) / 10)
        assert row["pairings_won"] == sum(rate > 0.5 for rate in rates)


def test_optimal_play_wins_every_pairing(default):
    assert figures(default, "pairings_won")["optimal"] == 10
    assert figures(default, "vs_optimal")["optimal"] == approx(0.5)


def test_each_entrant_is_described_and_only_a_built_in_has_no_file(default):
    assert all(figures(default, "description").values())
    files = {name: file for name, file in figures(default, "file").items() if file}
    assert files == {"cautious": "strategies/cautious.py"}


@pytest.mark.parametrize(
    "rules",
    ["--goal 1", "--goal 2 --sides 2", "--goal 60 --sides 100"]
    + [
        f"--goal 30 --variant {name}" for name in ("two-dice", "big-pig", "piglet", "pass-the-pigs")
    ],
)
def test_every_built_in_is_solvable_under_any_rules(run, rules):
    result = run(*rules.split(), games=200)
    assert list(figures(result, "margin").values()) == [0] * 10
    assert max(figures(result, "vs_optimal").values()) < 0.5 + 1e-12


@pytest.mark.usefixtures("with_fresh_forkers")
def test_a_pairing_depends_on_nothing_but_the_seed(run, monkeypatch):
    monkeypatch.setattr(stopping, "BATCH_BLOCKS", 1)  # So that each takes several batches.
    entrants = [write("dicey.py", DICEY), write("live.py", LIVE_HOLD_AT_20), "hold-at-17", "coin-flip"]  # fmt: skip
    options = "--goal", 20, "--games", 2100

    alone = run(*entrants, *options, "--jobs", 1)["pairings"]
    crowded = run("hold-at-3", *reversed(entrants), *options, "--jobs", 3)
    reseeded = run(*entrants[1:], *options, "--seed", 2)

    assert alone == [pairing(crowded, row["a"], row["b"]) for row in alone]
    for row in reseeded["pairings"]:
        assert row != pairing(crowded, row["a"], row["b"])


@pytest.mark.parametrize(("options", "solvable_games"), [([], 100_000), (["--exact"], 0)])
def test_the_usual_numbers_of_games(options, solvable_games):
    write("live.py", LIVE_HOLD_AT_20)
    result = run_in(".", "live.py", "hold-at-20", "hold-at-25", "--goal", 30, *options)
    assert [row["games"] for row in result["pairings"]] == [solvable_games, 1000, 1000]


def test_a_single_strategy_plays_the_built_ins(run):
    write("strategies/other.py", CAUTIOUS)
    built_ins = names(run("hold_at_20", "--exact", "--goal", 30)["standings"])
    assert len(built_ins) == 10
    entered = names(run(write("mine.py", CAUTIOUS), "--exact", "--goal", 30)["standings"])
    assert entered == {"mine", *built_ins}


def test_baseline_is_not_ranked(cli, run):
    result = run("--baseline", "hold-at-20", "--exact")
    assert "hold-at-20" not in names(result["standings"]) and len(result["pairings"]) == 9
    row = by_name(result["standings"])["hold-at-25"]
    assert (row["first"], row["second"]) == approx((0.5434824221, 0.4799660842), abs=1e-9)
    printed = cli("run", "hold-at-25", "--baseline", "hold-at-20", "--no-save", "--matrix").out
    assert "54.35%" in printed and "48.00%" in printed


def test_a_local_file_replaces_the_built_in(run):
    write("strategies/optimal.py", "def should_roll(turn_total): return turn_total < 21")
    write("strategies/hold_at_15.py", "def should_roll(turn_total): return turn_total < 14")
    result = run("--exact")
    assert len(result["standings"]) == 10
    for name in ("optimal", "hold-at-15"):
        assert by_name(result["standings"])[name]["file"]
        assert f"replaces the built-in {name}" in warnings_of(result, name)


THREE_BUILT_INS = ("run", "hold-at-20", "hold-at-25", "roll-4-times", "--exact", "--no-save")


def test_csv_has_the_figures_of_json(cli):
    rates = figures(cli(*THREE_BUILT_INS, "--format", "json").json)
    printed = cli(*THREE_BUILT_INS, "--format", "csv", "--matrix").out
    rows = list(csv.DictReader(io.StringIO(printed)))
    assert [(row["name"], float(row["win_rate"])) for row in rows] == list(rates.items())
    assert float(rows[0]["vs hold-at-20"]) == approx(0.51172425315)


@pytest.mark.parametrize(("form", "first_rank"), [("table", "1 "), ("markdown", "| 1 ")])
def test_a_table_has_the_figures_of_json(cli, form, first_rank):
    best = cli(*THREE_BUILT_INS, "--format", "json").json["standings"][0]
    lines = cli(*THREE_BUILT_INS, "--format", form).out.splitlines()
    line = next(line for line in lines if line.startswith(first_rank))
    assert best["name"] in line
    assert f"{best['win_rate']:.2%}" in line


def test_a_long_table_shows_its_top_and_says_where_the_rest_is(cli, monkeypatch):
    write(
        "many.py",
        """
        from tournament import Strategy, hookimpl

        @hookimpl
        def tournament_strategies():
            return [Strategy(f"{'a-long-' * 9}{n}", lambda p=1 - n / 200: p) for n in range(5)]
        """,
    )
    result = cli("run", "many.py", *holders(*range(1, 121)), "--goal", 8, "--exact", "--matrix")
    assert "top 120 of 125" in result.prose and "standings.csv" in result.prose
    assert f"{'a-long-' * 9}0" in result.out
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    assert max(map(len, cli("show", "--matrix").out.splitlines())) <= 80


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("run optimul hold-at-20", "Did you mean 'optimal'?"),
        ("run hold-at-x", "Did you mean 'hold-at-"),
        ("run cautous.py", "Did you mean 'cautious.py'?"),
        ("run empty", "empty holds no strategy files"),
        ("run --baseline empty", "holds no strategy files"),
        ("run --baseline hold-at", "must be one strategy"),
        ("run hold-at-20:limt=3", "Did you mean 'limit'?"),
        ("run hold-at-20:limit=lots", "must be a number"),
        ("run hold-at-20:limit=3,4", "parameters look like"),
        ("run --goal 1001", "--goal must be a whole number from 1 to 1,000"),
        ("run --sides 1", "--sides must be"),
        ("run --variant piglet --sides 6", "applies only to the variant 'pig'"),
        ("run --variant two-dise", "Did you mean 'two-dice'?"),
        ("run --games 0", "--games must be"),
        ("run --games 1000000000001", "1,000,000,000,000"),
        ("run --margin 0", "--margin must be from 0.01 to 50 points"),
        ("run --margin nan", "--margin must be"),
        ("run --margin 1 --games 10", "Give --games or --margin, not both"),
        ("run --games many", "not a whole number"),
        ("run --jobs 0", "--jobs must be"),
        ("run --seed -1", "--seed must be"),
        ("run --timeout nan", "--timeout must be"),
        ("run --format xml", "'xml' is not one of"),
        ("run --entry choice", "--entry must look like"),
        ("run --entry choice(scor)", "Did you mean 'score'?"),
        ("run --live optimul", "Did you mean 'optimal'?"),
        ("run --gmes 5", "--games"),
        ("run --resume --no-save", "cannot go with"),
    ],
)
def test_wrong_usage_gets_one_line(refused, tmp_path, arguments, cause):
    write("cautious.py", CAUTIOUS)
    (tmp_path / "empty").mkdir()
    assert cause in refused(*arguments.split())
    assert not list(tmp_path.glob("results/*"))


def test_an_unwritable_results_folder_is_refused_before_any_entrant_runs(refused, tmp_path):
    write("taken", "a file, not a folder")
    write("mine.py", "open('ran', 'w')\n" + HOLD_AT_20)
    assert "Cannot save runs in taken" in refused("run", "mine.py", "--results", "taken", status=1)
    assert not (tmp_path / "ran").exists()


def test_too_many_entrants_are_refused(refused):
    write(
        "crowd.py",
        """
        from tournament import Strategy, hookimpl

        @hookimpl
        def tournament_strategies():
            return [Strategy(str(n), lambda: True) for n in range(10_001)]
        """,
    )
    assert "10,000 entrants" in refused("run", "crowd.py")


@posix_only
def test_a_terminal_gets_a_progress_bar():
    import pexpect

    arguments = [*COMMAND[1:], "run", "hold-at-20", "hold-at-25", "--goal=20", "--no-save"]
    screen = pexpect.spawn(sys.executable, arguments, encoding="utf-8", timeout=120).read()
    assert "Playing   0%|" in screen and "Win rate" in screen
