"""Three to six players."""

import copy
import json
import pickle
from collections import Counter, defaultdict
from itertools import cycle, islice, permutations
from pathlib import Path
from random import Random

import numpy as np
import pytest
import slow
from pinned import without_new_keys
from playing import figures, holders
from pytest import approx
from support import DATA, holds_at, needs_java, needs_sandbox, run_in, warnings_of, write, write_all

import tournament
from tournament import Rules
from tournament.pig.game import Turn, turn_of
from tournament.runs import table_plan

pytestmark = pytest.mark.xdist_group("more-players")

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
NEEDS_A_THIRD = """
def should_roll(turn_total, score, opponent_scores):
    return turn_total < (30 if opponent_scores[1] > score else 3)
"""


def test_the_published_table_is_solved_exactly(run):
    found = run(*THREE, "--players", 3, games=60_000)
    assert [round(100 * rate, 2) for rate in figures(found).values()] == [39.57, 35.37, 25.06]
    assert found["rules"]["players"] == 3 and found["pairings"] == []
    assert "--players 3" in found["command"]
    [table] = found["tables"]
    assert (table["games"], table["margins"]) == (60_000, [0, 0, 0])
    assert dict(zip(table["names"], table["win_rates"], strict=True)) == approx(figures(found))
    assert figures(found, "simulated") == approx(figures(found), abs=0.008)


def plain_win_rates(rules, players, games):
    """Each player's share of games that are played roll by roll, in every order in turn."""
    rng = Random(1)
    wins = Counter()
    for seating in islice(cycle(permutations(players)), games):
        seat = slow.plain_game(rules, [players[name] for name in seating], rng)
        wins[seating[seat]] += 1
    return {name: wins[name] / games for name in players}


@pytest.mark.parametrize(("variant", "limits"), [("pig", (4, 12)), ("two-dice", (4, 12, 18))])
def test_a_table_agrees_with_a_plain_simulation(run, variant, limits):
    players = {f"hold-at-{n}": lambda total, *_, n=n: total < n for n in limits}
    players["wary"] = lambda total, score, others: total < (30 if others[-1] > score else 3)
    expected = plain_win_rates(Rules(goal=25, variant=variant), players, games=12_000)

    options = "--players", len(players), "--goal", 25, "--variant", variant
    found = run(write("wary.py", WARY), *holders(*limits), *options, games=24_000)

    assert figures(found) == approx(expected, abs=0.018)
    assert figures(found, "live")["wary"]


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
    entrants = write("InJava.java", code), write("in_python.py", in_python)
    found = run(*entrants, "--baseline", "hold-at-9", "--players", 4, "--goal", 30, games=400)
    java, python = found["standings"]
    for key in ("win_rate", "vs_optimal"):  # They play alike, so they meet the same dice.
        assert java[key] == python[key]


MIND_THE_PLAYERS = {
    "counts": """
        def should_roll(turn_total, rules):
            return turn_total < 4 * rules.players""",
    "hooked": """
        from tournament import Strategy, hookimpl

        @hookimpl
        def tournament_strategies(rules):
            limit = 3 * rules.players
            return [Strategy("hooked", lambda turn_total: turn_total < limit)]""",
    "wary": WARY,
    "auditor": AUDITOR,
    "third": NEEDS_A_THIRD,
}


@pytest.fixture(scope="module")
def by_players(tmp_path_factory):
    """The runs of one class for two players and for three."""
    folder = write_all(tmp_path_factory.mktemp("minding"), MIND_THE_PLAYERS)
    options = "--goal", 30, "--games", 60
    return {n: run_in(folder, ".", "hold-at-12", *options, "--players", n) for n in (2, 3)}


@pytest.mark.parametrize("key", ["vs_optimal", "vs_optimal_margin"])
def test_vs_optimal_is_that_of_a_run_for_two(by_players, key):
    assert figures(by_players[3], key) == figures(by_players[2], key) | {"third": None}


def test_so_are_the_mistakes_of_a_live_entrant(by_players):
    assert by_players[3]["live_mistakes"] == by_players[2]["live_mistakes"] != {}


def test_an_entrant_may_play_otherwise_at_a_table(by_players):
    assert [figures(run, "live")["wary"] for run in by_players.values()] == [False, True]
    ranks = figures(by_players[3], "rank")
    assert ranks["counts"] == ranks["hold-at-12"]


def test_one_that_needs_three_players_is_told_why_it_has_no_vs_optimal(by_players):
    assert "cannot play a game for two" in warnings_of(by_players[3], "third")


def test_a_run_is_kept_when_nobody_has_the_figure_to_rank_by(cli):
    options = "--players", 3, "--goal", 20, "--games", 60, "--rank-by", "vs-optimal"
    said = cli("run", write("third.py", NEEDS_A_THIRD), "--baseline", "hold-at-9", *options).err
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


@pytest.mark.parametrize("live", [[], ["--live", "a"]])
def test_stopped_games_are_shared_out(run, live):
    never = [write(f"{name}.py", holds_at(10**6)) for name in "abc"]
    found = run(*never, "--players", 3, "--variant", "piglet", "--goal", 60, *live, games=12)
    assert [*figures(found, "simulated").values()] == approx([1 / 3] * 3)
    assert "12 of its 12 games were stopped at the limit of 3,300" in warnings_of(found, "b")


def test_a_sample_reaches_its_margin(cli):
    entrants = [*holders(*range(2, 16)), write("twin.py", holds_at(9))]
    options = "--players", 4, "--goal", 20, "--seed", 1, "--margin", 1
    printed = cli("run", *entrants, *options, "--matrix").prose
    assert "15 strategies at a sample of" in printed
    assert "too short to judge" in printed

    found = cli("show", "--format", "json").json
    assert {table["games"] for table in found["tables"]} == {240}
    assert 0.008 < max(figures(found, "margin").values()) <= 0.01
    assert figures(found)["twin"] == figures(found)["hold-at-9"]
    assert figures(found, "rank")["twin"] == figures(found, "rank")["hold-at-9"]


def test_names_order_jobs_and_a_failure_change_nothing(run, monkeypatch):
    monkeypatch.setattr(table_plan, "MAX_COMPLETE", 0)
    write("wary.py", WARY)
    write("z.py", holds_at(2))
    write(
        "fails.py",
        """
        def should_roll(turn_total, opponent_scores):
            assert opponent_scores != (2, 4)  # Which no rehearsal comes to.
            return turn_total < 9""",
    )
    options = "--players", 3, "--goal", 20, "--games", 60
    plain = run("wary.py", *holders(2, 4, 9), *options, "--jobs", 1)
    again = run("fails.py", "z.py", *holders(9, 4), "wary.py", *options)

    again = json.loads(json.dumps(again).replace('"z"', '"hold-at-2"'))
    assert [row["name"] for row in again["rejected"]] == ["fails"]
    assert again["tables"] == plain["tables"]
    assert figures(again) == figures(plain)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", *THREE, "--players", 4], "needs 4 entrants, and only 3"),
        (["run", "--players", 7], "from 2 to 6"),
        (["run", "--players", 3, "--rank-by", "won"], "counts pairings"),
        (["show", SAVED, "--rank-by", "won"], "counts pairings"),
        (["explain", "optimal", "--players", 3], "two players only"),
        (["play", "--hints", "--players", 3], "two players only"),
        (["watch", *THREE, "--players", 2], "makes 3 players"),
    ],
)
def test_what_cannot_be_done_at_a_table_is_refused(refused, arguments, cause):
    assert cause in refused(*arguments)
    assert not list(Path().glob("results/*"))


def test_a_table_that_rejections_leave_short_is_refused(cli):
    write("broken.py", "def should_roll(x): 1")
    said = cli("run", *holders(5, 9), "broken.py", "--players", 3, status=1).err
    assert "only 2 can play" in said
    assert "broken.py" in said
    assert not list(Path().glob("results/*"))


def test_solve_is_for_two_players():
    with pytest.raises(TypeError, match="two players only"):
        tournament.solve(players=3)


def test_a_courses_number_of_players_reaches_every_command(cli):
    write("tournament.toml", "players = 3\ngoal = 10")
    solved = cli("solve", "--format", "json")
    assert "two players only" in solved.err and solved.json["first"] == approx(0.709424, abs=1e-6)
    checked = cli("check", write("third.py", NEEDS_A_THIRD), "--margin", 5)
    assert "Win rate vs 2 copies of hold-at-20" in checked.out


def test_watch_goes_round_the_table(cli):
    write("auditor.py", AUDITOR)
    watched = cli("watch", "optimal", "auditor.py", "--players", 4, "--goal", 30, "--seed", 1).out
    movers = [line.split()[0] for line in watched.splitlines() if ", against " in line]
    assert movers[0] == movers[4] == "optimal"
    assert len(set(movers)) == 4
    assert "plays against the leader" in watched


def test_play_goes_round_a_table_of_strategies(cli):
    opponents = "--vs", write("auditor.py", AUDITOR), "--vs", "hold-at-2"
    played = cli("play", *opponents, "--goal", 12, "--faces", "1,4,4,3,6,6", stdin="r\nr\nr\ns\n")
    assert "Player 1 has 12, Player 2 has 8, Player 3 has 3\nPlayer 1 wins" in played.out


def test_play_goes_round_a_table_of_people(cli):
    played = cli("play", "--players", 3, "--goal", 5, "--faces", "1,1,6", stdin="r\nr\nr\ns\n")
    assert played.out.endswith("Player 3 wins\n")


@pytest.fixture
def saved():
    return json.loads((SAVED / "run.json").read_text())


def test_a_saved_run_opens_whole(cli, saved):
    shown = cli("show", SAVED, "--format", "json").json
    assert without_new_keys(shown, saved) == saved
    students = cli("grades", SAVED, "--format", "json").json["students"]
    assert {student["name"]: student["win_rate"] for student in students} == figures(saved)


def test_its_matrix_is_of_tables(cli):
    prose = cli("show", SAVED, "--matrix").prose
    assert "win rates at each table" in prose
    assert "plays against the leader" in prose
    assert "nobody meets head to head" in cli("show", SAVED, "--matrix", "--format", "csv").err


def test_a_table_that_lacks_a_name_is_damaged(cli, saved):
    saved["tables"][0]["names"].pop()
    write("cut/run.json", json.dumps(saved))
    assert "is damaged" in cli("show", "cut", status=1).err


def test_anonymous_tables_name_nobody_and_still_add_up(cli):
    hidden = cli("show", SAVED, "--anonymous", "--format", "json")
    assert "wary" not in hidden.out
    assert "auditor" not in hidden.out
    at_tables = defaultdict(list)
    for table in hidden.json["tables"]:
        for name, win_rate in zip(table["names"], table["win_rates"], strict=True):
            at_tables[name].append(win_rate)
    assert {name: np.mean(own) for name, own in at_tables.items()} == approx(figures(hidden.json))


def test_pages_show_tables_and_a_private_one_names_nobody_else(cli):
    cli("report", SAVED, "--output", "class.html", "--each", "pages")
    private = Path("pages/wary.html").read_text(encoding="utf-8")
    assert "Its tables" in private
    assert "in a game for two" in private
    assert "auditor" not in private
    assert 'id="head-to-head"' not in Path("class.html").read_text(encoding="utf-8")


def test_a_page_shortens_names_that_are_paths(cli, tmp_path, tmp_path_factory, monkeypatch):
    files = write("class/my_bot.py", holds_at(4)), write("class/my-bot.py", holds_at(6))
    monkeypatch.chdir(tmp_path_factory.mktemp("elsewhere"))
    cli("run", *(tmp_path / each for each in files), "hold-at-9", "--players", 3, "--goal", 20)
    assert tmp_path.name in cli("show", "--format", "json").json["tables"][0]["names"][1]
    cli("report", "--output", "class.html")
    assert tmp_path.name not in Path("class.html").read_text(encoding="utf-8")
