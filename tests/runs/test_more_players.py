"""Three to six players."""

import copy
import json
import pickle
from collections import Counter
from itertools import permutations
from pathlib import Path
from random import Random

import numpy as np
import pytest
import slow
from pytest import approx
from support import DATA, by_name, holds_at, needs_java, needs_sandbox, warnings_of, write

import tournament
from tournament import Rules, TournamentError
from tournament.entrants.find import find
from tournament.entrants.patience import patience_of
from tournament.options.options import Options
from tournament.pig.game import Turn, turn_of
from tournament.processes.pool import Pool
from tournament.records import checkpoint
from tournament.runs import table_plan as draw
from tournament.runs import table_schedule as tables
from tournament.runs.workers import Threads

THREE = ["hold-at-25", "hold-at-20", "hold-at-15"]
SAVED = DATA / "three-players"
# It minds only the player before it, so that the order round the table matters.
WARY = """
def should_roll(turn_total, score, opponent_scores):
    return turn_total < (30 if opponent_scores[-1] > score else 3)
"""
AUDITOR = """
def should_roll(turn_total, score, opponent_score, opponent_scores, history, rules):
    banked = [sum(t.points for t in history if t.player == n) for n in range(rules.players)]
    assert banked == [score, *opponent_scores] and opponent_score == max(opponent_scores)
    assert all(mine == (turn.player == 0) for turn in history for mine, points in [turn])
    assert not history or history[-1].player == rules.players - 1
    return turn_total < 8
"""
REMEMBERS = "calls = []\n" + AUDITOR.replace("    return", "    calls.append(1)\n    return")


def holders(*limits):
    return [f"hold-at-{limit}" for limit in limits]


def figures(run, key="win_rate"):
    return {row["name"]: row[key] for row in run["standings"]}


@pytest.fixture
def sampling(monkeypatch):
    monkeypatch.setattr(draw, "MAX_COMPLETE", 0)


def test_the_published_table_is_solved_exactly(run):
    found = run(*THREE, "--players", 3, games=60_000)
    assert [round(100 * rate, 2) for rate in figures(found).values()] == [39.57, 35.37, 25.06]
    assert found["rules"]["players"] == 3 and found["pairings"] == []
    assert "--players 3" in found["command"]
    [table] = found["tables"]
    assert (table["games"], table["margins"]) == (60_000, [0, 0, 0])
    assert dict(zip(table["names"], table["win_rates"], strict=True)) == approx(figures(found))
    assert figures(found, "simulated") == approx(figures(found), abs=0.008)


def test_only_so_many_tables_are_solved_and_the_rest_are_simulated(monkeypatch):
    everything = tournament.run(holders(4, 6, 8, 10), players=3, goal=20, exact=True, seed=1)
    monkeypatch.setattr(draw, "MAX_SOLVED", 3)
    some = tournament.run(holders(4, 6, 8, 10), players=3, goal=20, exact=True, seed=1)
    assert sorted(some.tables.games) == [0, 0, 0, 100_002] and not everything.tables.games.any()
    errors = abs(np.array([*some.tables.win_rates]) - [*everything.tables.win_rates])
    assert (errors <= 2 * np.array([*some.tables.margins])).all()


@pytest.mark.parametrize("variant, seats", [("pig", 3), ("two-dice", 4)])
def test_a_table_agrees_with_a_plain_simulation(run, variant, seats):
    rules, rng, limits = Rules(goal=25, variant=variant), Random(1), (4, 12, 18)[: seats - 1]
    players = {f"hold-at-{n}": lambda total, *_, n=n: total < n for n in limits}
    players["wary"] = lambda total, score, others: total < (30 if others[-1] > score else 3)
    seatings = list(permutations(players)) * (12_000 // len(list(permutations(players))))
    wins = Counter(s[slow.plain_game(rules, [players[name] for name in s], rng)] for s in seatings)
    options = "--players", seats, "--goal", 25, "--variant", variant
    found = run(write("wary.py", WARY), *holders(*limits), *options, games=24_000)
    assert figures(found) == approx({name: n / 12_000 for name, n in wins.items()}, abs=0.018)
    assert by_name(found["standings"])["wary"]["live"]


@pytest.mark.parametrize("sandbox", [[], pytest.param(["--sandbox"], marks=needs_sandbox)])
def test_history_and_scores_say_who_is_who(run, sandbox):
    entrants = write("auditor.py", AUDITOR), write("remembers.py", REMEMBERS), *holders(5, 9)
    found = run(*entrants, "--players", 4, "--goal", 30, *sandbox, games=40)
    assert not found["rejected"] and found["tables"][0]["games"] == 48
    assert all(figures(found, "vs_optimal").values())  # So they were content with two as well.


def test_a_turn_is_still_a_pair():
    turn = turn_of(3, 12)
    assert turn == Turn(False, 12) == (False, 12) and repr(turn) == "Turn(mine=False, points=12)"
    assert copy.deepcopy(turn).player == pickle.loads(pickle.dumps(turn)).player == 3
    assert (Turn(True, 0).player, Turn(mine=False, points=0).player) == (0, 1)
    with pytest.raises(AttributeError):
        turn.player = 1


@needs_java
def test_java_is_given_every_score(run):
    code = """
    public class Wary {
        public static boolean shouldRoll(int[] opponentScores, int turnTotal, int[] history, int score) {
            return turnTotal < (opponentScores[opponentScores.length - 1] > score ? 30 : 3);
        }
    }"""
    in_python = WARY.replace("opponent_scores)", "opponent_scores, history)")
    java, python = (
        run(file, "--baseline", "hold-at-9", "--players", 4, "--goal", 30, games=400)["standings"]
        for file in (write("Wary.java", code), write("wary.py", in_python))
    )
    for key in ("win_rate", "vs_optimal"):  # They play alike, so they meet the same dice.
        assert java[0][key] == python[0][key]


def test_vs_optimal_is_that_of_a_run_for_two(run):
    counts = "def should_roll(turn_total, rules):\n    return turn_total < 4 * rules.players\n"
    hooked = """
    from tournament import Strategy, hookimpl

    @hookimpl
    def tournament_strategies(rules):
        limit = 3 * rules.players
        return [Strategy("hooked", lambda turn_total: turn_total < limit)]
    """
    files = {"counts": counts, "hooked": hooked, "wary": WARY, "auditor": AUDITOR}
    entrants = [*(write(f"{name}.py", code) for name, code in files.items()), "hold-at-12"]
    two, three = (run(*entrants, "--goal", 30, "--players", n, games=60) for n in (2, 3))
    for key in ("vs_optimal", "vs_optimal_margin"):
        assert figures(three, key) == figures(two, key)
    assert two["live_mistakes"] == three["live_mistakes"] and not figures(two, "live")["wary"]
    ranks = figures(three, "rank")
    assert ranks["counts"] == ranks["hold-at-12"]


def test_one_that_needs_three_players_loses_only_vs_optimal(run):
    third = write("third.py", WARY.replace("[-1]", "[1]"))
    found = run(third, *holders(5, 9), "--players", 3, "--goal", 20, games=60)
    assert figures(found, "vs_optimal")["third"] is None
    assert "cannot play a game for two" in warnings_of(found, "third")


def test_a_run_is_kept_when_nobody_has_the_figure_to_rank_by(cli):
    thirds = [write(f"t{n}.py", WARY.replace("[-1]", "[1]").replace("30", f"{n}")) for n in (5, 8, 12)]  # fmt: skip
    options = "--players", 3, "--goal", 20, "--games", 60, "--rank-by", "vs-optimal"
    said = cli("run", *thirds, *options).err
    assert "ranks go by win rate" in said and "cannot play a game for two" in said
    assert cli("show", "--format", "json").json["rank_by"] == "win-rate"


def test_scores_that_are_never_filled_in_get_a_warning(cli):
    code = "def should_roll(turn_total, *, opponent_scores=()):\n    return turn_total < 9\n"
    assert "keyword-only" in cli("check", write("kw.py", code), "--players", 3, "--goal", 20).err


def test_every_output_says_that_optimal_is_not_perfect_here(cli):
    field, options, note = ["optimal", *holders(5, 9)], ("--players", 3, "--goal", 20), "the leader"
    assert note in cli("check", "hold-at-9", "--baseline", "optimal", *options).err
    assert note not in cli("check", "hold-at-9", *options).err
    assert note in cli("run", *field, *options, "--exact", "--format", "csv").err
    assert note in repr(tournament.run(field, players=3, goal=20, exact=True))
    assert note in cli("watch", "optimal", *options).out


def test_twins_share_a_rank_and_do_not_shrink_the_margin():
    twins = [write(f"{name}.py", holds_at(9)) for name in "abc"]
    found = tournament.run([*twins, *holders(4, 6, 14)], players=4, goal=20, seed=1, margin=0.1)
    rows = found.standings.set_index("name")
    assert rows["rank"]["a"] == rows["rank"]["c"] and rows.win_rate["a"] == approx(
        rows.win_rate["b"]
    )
    assert rows.win_rate.mean() == approx(1 / 4) and 0.0006 < rows.margin.max() <= 0.001


def test_a_live_baseline_fills_the_other_seats(run):
    options = "--players", 3, "--goal", 20
    live = run("hold-at-4", "--baseline", write("b.py", REMEMBERS), *options, games=2400)
    exact = run("hold-at-4", "--baseline", "hold-at-8", *options)
    [table], [row] = live["tables"], live["standings"]
    assert table["names"] == ["hold-at-4", "b", "b"] and sum(table["win_rates"]) == approx(1)
    assert abs(row["win_rate"] - figures(exact)["hold-at-4"]) < row["margin"] < 0.04


def test_luck_that_lasts_a_load_widens_the_margin(run):
    moody = "import random\nL = random.choice([2, 20])\n" + holds_at("L")
    options = "--baseline", "hold-at-10", "--players", 3, "--goal", 20
    [row] = run(write("moody.py", moody), *options, games=4800)["standings"]
    truth = np.mean([*figures(run(*holders(2, 20), *options)).values()])
    assert abs(row["win_rate"] - truth) < row["margin"] and row["margin"] > 0.04


def test_stopped_games_are_shared_out(run):
    never = [write(f"{name}.py", holds_at(10**6 + n)) for n, name in enumerate("abc")]
    options = "--players", 3, "--variant", "piglet", "--goal", 60
    for live in ([], ["--live", "a"]):
        found = run(*never, *options, *live, games=12)
        assert [*figures(found, "simulated").values()] == approx([1 / 3] * 3)
        assert "12 of its 12 games were stopped at the limit of 3,300" in warnings_of(found, "b")


def test_a_sample_is_balanced_and_reaches_its_margin(cli):
    entrants = [*holders(*range(2, 16)), write("twin.py", holds_at(9))]
    options = "--players", 4, "--goal", 20, "--seed", 1
    printed = cli("run", *entrants, *options, "--matrix").prose
    assert "15 strategies at a sample of" in printed and "too short to judge" in printed
    found = cli("show", "--format", "json").json
    places = Counter((n, name) for t in found["tables"] for n, name in enumerate(t["names"]))
    assert len(places) == 60 and len({*places.values()}) == 1
    assert {(len({*t["names"]}), t["games"]) for t in found["tables"]} == {(4, 240)}
    assert 0.004 < max(figures(found, "margin").values()) <= 0.005
    assert figures(found)["twin"] == figures(found)["hold-at-9"]


def test_a_samples_margins_cover_the_complete_design(monkeypatch):
    """With so many games at a table, nearly all the error is the luck of the draw."""
    rules = Rules(goal=12, players=3)
    options = Options(rules=rules, exact=True, jobs=1)
    with Pool(options.limits) as pool:
        workers, entrants = (
            Threads(options, pool),
            find(holders(2, 3, 5, 7, 9, 12), options, pool).entrants,
        )
        field = workers.examined([(each, "") for each in entrants], patience_of(options))
        truth = tables.play_tables(field, None, workers, options).rates.figures()
        monkeypatch.setattr(draw, "MAX_COMPLETE", 0)
        errors = []
        for seed in range(40):
            options = Options(rules=rules, games=3000, seed=seed, jobs=1)
            found = tables.play_tables(field, None, workers, options).rates.figures()
            errors += list(abs(found.win_rate - truth.win_rate) / found.margin)
    assert not truth.margin.any() and 0.91 < np.mean(np.less(errors, 1)) < 0.99


def test_names_order_jobs_and_a_failure_change_nothing(run, sampling):
    fails = """
    def should_roll(turn_total, opponent_scores):
        assert opponent_scores != (2, 4)  # Which no rehearsal comes to.
        return turn_total < 9
    """
    options, field = ("--players", 3, "--goal", 20), [write("wary.py", WARY), *holders(2, 4, 9)]
    plain = run(*field, *options, "--jobs", 1, games=60)
    others = [write("fails.py", fails), write("z.py", holds_at(2)), *field[:1:-1], field[0]]
    again = json.loads(json.dumps(run(*others, *options, games=60)).replace('"z"', '"hold-at-2"'))
    assert [row["name"] for row in again["rejected"]] == ["fails"]
    assert again["tables"] == plain["tables"] and figures(again) == figures(plain)


def test_an_interrupted_sample_resumes_after_it_has_grown(cli, monkeypatch, sampling):
    command = "run", *holders(2, 4, 9, 12), "--players", 3, "--goal", 20, "--seed", 1
    unbroken, keep, sizes = (
        cli(*command, "--no-save", "--format", "json").json,
        checkpoint.FolderCheckpoint.keep,
        [],
    )

    def keeping(self, totals):
        self._due = 0
        keep(self, totals)
        sizes.append(len(totals.sums))
        if len({*sizes}) == 2 and sizes[-2] < sizes[-1]:
            raise TournamentError("the disk is full.")

    monkeypatch.setattr(checkpoint.FolderCheckpoint, "keep", keeping)
    cli(*command, status=1)
    before = len(sizes)
    assert "cannot change --players" in cli("run", "--resume", "--players", 4, status=2).err
    assert cli("run", "--resume", "--format", "json").json == unbroken
    assert min(sizes[before:]) >= sizes[before - 1]  # It did not start from nothing.


def test_what_cannot_be_done_at_a_table_is_refused(cli, refused):
    assert "needs 4 entrants, and only 3" in refused("run", *THREE, "--players", 4)
    broken = cli(
        "run", *THREE[1:], write("broken.py", "def should_roll(x): 1"), "--players", 3, status=1
    )
    assert "only 2 can play" in broken.err and "broken.py" in broken.err
    assert "from 2 to 6" in refused("run", "--players", 7)
    assert "counts pairings" in refused("run", "--players", 3, "--rank-by", "won")
    assert "counts pairings" in refused("show", SAVED, "--rank-by", "won")
    assert "two players only" in refused("explain", "optimal", "--players", 3)
    assert "two players only" in refused("play", "--hints", "--players", 3)
    assert "makes 3 players" in refused("watch", *THREE, "--players", 2)
    assert not list(Path().glob("results/*"))
    with pytest.raises(TypeError, match="two players only"):
        tournament.solve(players=3)


def test_a_courses_number_of_players_reaches_every_command(cli):
    write("tournament.toml", "players = 3\ngoal = 10")
    solved = cli("solve", "--format", "json")
    assert "two players only" in solved.err and solved.json["first"] == approx(0.709424, abs=1e-6)
    checked = cli("check", write("third.py", WARY.replace("[-1]", "[1]")), "--margin", 5)
    assert "Win rate vs 2 copies of hold-at-20" in checked.out


def test_watch_and_play_go_round_the_table(cli):
    auditor = write("auditor.py", AUDITOR)
    watched = cli("watch", "optimal", auditor, "--players", 4, "--goal", 30, "--seed", 1).out
    movers = [line.split()[0] for line in watched.splitlines() if ", against " in line]
    assert movers[:5] == ["optimal", *movers[1:4], "optimal"]
    assert len({*movers}) == 4 and "plays against the leader" in watched
    played = cli(
        "play",
        "--vs",
        auditor,
        "--vs",
        "hold-at-2",
        "--goal",
        12,
        "--faces",
        "1,4,4,3,6,6",
        stdin="r\nr\nr\ns\n",
    ).out
    assert "Player 1 has 12, Player 2 has 8, Player 3 has 3\nPlayer 1 wins" in played
    humans = cli("play", "--players", 3, "--goal", 5, "--faces", "1,1,6", stdin="r\nr\nr\ns\n").out
    assert humans.endswith("Player 3 wins\n")


def test_a_saved_run_opens_whole(cli):
    saved = json.loads((SAVED / "run.json").read_text())
    shown = cli("show", SAVED, "--format", "json").json
    assert {key: shown[key] for key in saved} == saved
    prose = cli("show", SAVED, "--matrix").prose
    assert "win rates at each table" in prose and "plays against the leader" in prose
    assert "nobody meets head to head" in cli("show", SAVED, "--matrix", "--format", "csv").err
    assert figures(
        {"standings": cli("grades", SAVED, "--format", "json").json["students"]}
    ) == figures(saved)
    saved["tables"][0]["names"].pop()
    write("cut/run.json", json.dumps(saved))
    assert "is damaged" in cli("show", "cut", status=1).err


def test_anonymous_tables_and_private_pages_name_nobody(cli):
    hidden = cli("show", SAVED, "--anonymous", "--format", "json")
    assert "wary" not in hidden.out and "auditor" not in hidden.out
    for name, rate in figures(hidden.json).items():
        own = [
            t["win_rates"][t["names"].index(name)]
            for t in hidden.json["tables"]
            if name in t["names"]
        ]
        assert np.mean(own) == approx(rate)
    cli("report", SAVED, "--output", "class.html", "--each", "pages")
    private = Path("pages/wary.html").read_text(encoding="utf-8")
    assert "Its tables" in private and "in a game for two" in private and "auditor" not in private
    assert 'id="head-to-head"' not in Path("class.html").read_text(encoding="utf-8")


def test_a_page_shortens_names_that_are_paths(cli, tmp_path, tmp_path_factory, monkeypatch):
    files = write("class/my_bot.py", holds_at(4)), write("class/my-bot.py", holds_at(6))
    monkeypatch.chdir(tmp_path_factory.mktemp("elsewhere"))
    cli("run", *(tmp_path / each for each in files), "hold-at-9", "--players", 3, "--goal", 20)
    assert tmp_path.name in cli("show", "--format", "json").json["tables"][0]["names"][1]
    cli("report", "--output", "class.html")
    assert tmp_path.name not in Path("class.html").read_text(encoding="utf-8")
