"""The main job: drop in a file, get standings."""

import csv
import io
import sys

import pytest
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
    spawn,
    warnings_of,
    write,
)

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
    assert "very-cautious" in result.out and "exact" in result.out and "Head to head" in result.out
    assert "does not exploit weak play" in result.prose
    assert max(map(len, result.out.splitlines())) <= 80
    [message] = result.messages  # In a pipe, there is no progress bar.
    assert message.startswith("Saved in results")


def test_the_default_tournament_is_solved_and_ranked(run):
    write("strategies/cautious.py", CAUTIOUS)
    result = run()
    rows = result["standings"]
    assert [row["rank"] for row in rows] == list(range(1, 12))
    assert [row["win_rate"] for row in rows] == sorted((r["win_rate"] for r in rows), reverse=True)
    assert all(
        row["margin"] == 0 and row["simulated"] == approx(row["win_rate"], abs=0.02) for row in rows
    )
    assert not result["rejected"] and not result["warnings"]
    for row in rows:
        others = names(rows) - {row["name"]}
        rates = [sum(exact_seats(result, row["name"], other)) / 2 for other in others]
        assert row["win_rate"] == approx(sum(rates) / 10)
        assert row["pairings_won"] == sum(rate > 0.5 for rate in rates)
        assert row["description"]
    rows = by_name(rows)
    assert rows["optimal"]["pairings_won"] == 10 and rows["optimal"]["vs_optimal"] == approx(0.5)
    assert (rows["cautious"]["file"], rows["optimal"]["file"]) == ("strategies/cautious.py", None)


@pytest.mark.parametrize(
    "rules",
    ["--goal 1", "--goal 2 --sides 2", "--goal 60 --sides 100"]
    + [
        f"--goal 30 --variant {name}" for name in ("two-dice", "big-pig", "piglet", "pass-the-pigs")
    ],
)
def test_every_built_in_is_solvable_under_any_rules(run, rules):
    result = run(*rules.split(), games=200)
    assert len(result["standings"]) == 10 and not result["rejected"]
    assert all(
        row["margin"] == 0 and row["vs_optimal"] < 0.5 + 1e-12 for row in result["standings"]
    )


def test_a_pairing_depends_on_nothing_but_the_seed(run):
    write("dicey.py", DICEY)
    write("live.py", LIVE_HOLD_AT_20)
    entrants = ["dicey.py", "live.py", "hold-at-17", "coin-flip"]
    alone = run(*entrants, "--jobs", 1, games=12_000)["pairings"]
    crowded = run("hold-at-3", *reversed(entrants), "race-aware", "--jobs", 3, games=12_000)
    assert alone == [pairing(crowded, row["a"], row["b"]) for row in alone]
    reseeded = run(*entrants, "--seed", 2, games=12_000)["pairings"]
    assert [row["wins"] for row in alone] != [row["wins"] for row in reseeded]


def test_long_pairings_are_cut_into_blocks_that_add_up(run):
    [row] = run("hold-at-20", "hold-at-25", games=5_000_001)["pairings"]
    assert (row["games"], row["games_first"]) == (5_000_002, 2_500_001)
    assert row["wins"] / row["games"] == approx(row["win_rate"], abs=0.001)


def test_default_games_and_exact(cli):
    write("live.py", LIVE_HOLD_AT_20)
    command = ["run", "live.py", "hold-at-20", "hold-at-25", "--no-save", "--format", "json"]
    assert [row["games"] for row in cli(*command).json["pairings"]] == [100_000, 1000, 1000]
    assert [row["games"] for row in cli(*command, "--exact").json["pairings"]] == [0, 1000, 1000]


def test_a_single_strategy_plays_the_built_ins(run):
    write("strategies/other.py", CAUTIOUS)
    entered = names(run(write("mine.py", CAUTIOUS), "--exact")["standings"])
    assert len(entered) == 11 and "mine" in entered and "other" not in entered
    assert len(run("hold_at_20", "--exact")["standings"]) == 10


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


def test_formats_agree(cli):
    command = [
        "run",
        "hold-at-20",
        "hold-at-25",
        "roll-4-times",
        "--seed",
        1,
        "--no-save",
        "--format",
    ]
    rows = cli(*command, "json").json["standings"]
    spreadsheet = list(csv.DictReader(io.StringIO(cli(*command, "csv", "--matrix").out)))
    assert [(r["name"], float(r["win_rate"])) for r in spreadsheet] == [
        (r["name"], r["win_rate"]) for r in rows
    ]
    assert float(spreadsheet[0]["vs hold-at-20"]) == approx(0.51172425315)
    for form, start in (("table", "1 "), ("markdown", "| 1 ")):
        line = next(line for line in cli(*command, form).out.splitlines() if line.startswith(start))
        assert rows[0]["name"] in line and f"{rows[0]['win_rate']:.2%}" in line


def test_a_long_table_shows_its_top_and_says_where_the_rest_is(cli, monkeypatch):
    write(
        "many.py",
        """
        from tournament import Strategy, hookimpl

        @hookimpl
        def tournament_strategies():
            return [Strategy(f"{'long-' * 12}{n}", lambda p=n / 200: p) for n in range(125)]
        """,
    )
    result = cli("run", "many.py", "--goal", 8, "--exact", "--matrix")
    assert "top 120 of 125" in result.prose and "standings.csv" in result.prose
    assert f"{'long-' * 12}124" in result.out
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

    arguments = [*COMMAND[1:], "run", "hold-at-20", "hold-at-25", "--no-save"]
    screen = pexpect.spawn(sys.executable, arguments, encoding="utf-8", timeout=120).read()
    assert "Playing   0%|" in screen and "Win rate" in screen
