"""House rules from end to end. tests/engine/test_house_rules.py checks the arithmetic."""

import json
import shlex
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from support import DATA, ROOT, by_name, exact_seats, needs_java, pairing, warnings_of, write

import tournament
from tournament import Rules, TournamentError, optimal_policy

COURSES = DATA / "house-rules"
PICK = "pick(turn_total, score, opponent_score)"
ASSUMED = "two rules were assumed"
HOUSE = ["--goal", 12, "--ending", "equal-turns", "--no-auto-roll"]
HEADING = "Pig to 12 (equal turns, no auto-roll)"

BY_SEAT = "def should_roll(turn_total, seat):\n    return turn_total < (3 if seat else 9)\n"
BY_SEAT_IN_JAVA = """
    public class Seated {
        public boolean shouldRoll(int turnTotal, int seat) {
            return turnTotal < (seat == 1 ? 3 : 9);
        }
    }
"""


def until(limit):
    def should_roll(turn_total):
        return turn_total < limit

    return should_roll


def half_the_time():
    return 0.5


@pytest.mark.parametrize(
    ("rules", "a", "b", "first", "second"),
    [
        ({"auto_hold": False}, until(20), "hold-at-20", 0.4914454858, 0.4245480684),
        ({"auto_roll": False}, half_the_time, "hold-at-20", 0.0043045254, 0.0032266275),
        ({"ending": "equal-turns"}, "hold-at-25", "hold-at-20", 0.4465518414, 0.5597627270),
        ({"ending": "last-turn"}, until(25), "hold-at-20", 0.4963376109, 0.4395154467),
    ],
)
def test_pairings_match_plain_iteration_to_100(rules, a, b, first, second):
    found = tournament.evaluate(a, b, **rules)
    assert (found.first, found.second) == approx((first, second), abs=1e-10)


@pytest.mark.parametrize(
    ("ending", "first"), [("equal-turns", 0.4564204297), ("last-turn", 0.5279523237)]
)
def test_optimal_play_matches_plain_iteration_to_100(ending, first):
    assert tournament.solve(ending=ending).first == approx(first, abs=1e-10)


@pytest.mark.parametrize(
    ("file", "entry", "rule", "win_rate"),
    [
        ("chase.py", PICK, ["--no-auto-hold"], 0),
        ("shy.py", "pick(turn_total, score)", ["--no-auto-roll"], 0),
        ("reply.py", PICK, ["--ending", "equal-turns"], 0.4967),
        ("tally.py", "again(turn_total)", ["--no-auto-roll"], 0.4778),
    ],
)
def test_courses_get_their_own_figures(cli, file, entry, rule, win_rate):
    options = ["--entry", entry, *rule, "--margin", 2, "--seed", 1, "--format", "json"]
    checked = cli("check", COURSES / file, *options)
    [row] = checked.json["passed"]
    assert row["win_rate"] == approx(win_rate, abs=5e-5 + 2 * row["margin"])


@needs_java
def test_a_course_in_java_gets_its_own_figure():
    rules = {"entry": "again(turn_total)", "auto_roll": False}
    found = tournament.evaluate(COURSES / "Tally.java", "hold-at-20", margin=2, seed=1, **rules)
    assert found.win_rate == approx(0.4778, abs=5e-5 + 2 * found.margin)


def test_an_entry_says_once_what_was_assumed_until_the_teacher_chooses(cli):
    command = ["run", COURSES / "chase.py", COURSES / "reply.py", "--entry", PICK, "--goal", 10]
    command += ["--exact", "--no-save"]
    said = cli(*command).err
    assert said.count(ASSUMED) == 1
    assert "--no-auto-hold and --no-auto-roll" in said
    write("tournament.toml", "auto-roll = true")
    assert "Change it with --no-auto-hold, or keep it with --auto-hold." in cli(*command).err
    chosen = cli(*command, "--auto-hold", "--format", "json")
    assert "assumed" not in chosen.err
    assert "--auto-hold --auto-roll" in chosen.json["command"]


def test_the_library_says_so_in_its_own_words(caplog):
    tournament.check(COURSES / "chase.py", entry=PICK, goal=10, auto_hold=True, auto_roll=False)
    assert "assumed" not in caplog.text
    tournament.check(COURSES / "chase.py", entry=PICK, goal=10)
    assert "auto_hold=False and auto_roll=False" in caplog.text


@pytest.mark.parametrize(("variant", "is_said"), [("two-dice", True), ("big-pig", False)])
def test_the_standings_say_where_passing_might_beat_optimal_play(cli, variant, is_said):
    rules = ["--goal", 5, "--variant", variant, "--no-auto-roll"]
    said = " ".join(cli("run", "optimal", "hold-at-3", *rules, "--exact").out.split())
    assert ("never passes" in said) == is_said
    assert ("No strategy beats optimal play" in said) != is_said


def test_a_flag_copied_into_the_file_is_not_corrected_to_its_opposite(cli):
    write("tournament.toml", "no-auto-hold = true")
    assert "write auto-hold = false" in cli("new", "mine", status=2).err


def test_a_runs_command_repeats_it_beside_the_file_or_away_from_it(cli, run):
    write("tournament.toml", 'auto-hold = false\nauto-roll = false\nending = "last-turn"')
    first = run("hold-at-3", "hold-at-5", "--goal", 8, "--auto-roll")
    assert (first["format"], first["rules"]["ending"]) == (2, "last-turn")
    assert (first["rules"]["auto_hold"], first["rules"]["auto_roll"]) == (False, True)

    again = [*shlex.split(first["command"])[1:], "--no-save", "--format", "json"]
    assert cli(*again).json["pairings"] == first["pairings"]
    Path("tournament.toml").unlink()
    assert cli(*again).json["pairings"] == first["pairings"]


def test_ties_are_draws_and_only_stopped_games_are_warned_of(run):
    write("plain.py", "def should_roll(turn_total):\n    return turn_total < 6\n")
    write("live.py", "def should_roll(turn_total, history):\n    return turn_total < 6\n")
    write("mute.py", "def should_roll():\n    return False\n")
    write("deaf.py", "def should_roll(score):\n    return score < 0\n")
    result = run("plain.py", "live.py", "mute.py", "deaf.py", "hold-at-4", *HOUSE)

    solved, live = pairing(result, "plain", "hold-at-4"), pairing(result, "live", "hold-at-4")
    assert live["win_rate"] == approx(solved["win_rate"], abs=2 * live["margin"])
    assert pairing(result, "plain", "live")["draws"] > 0
    assert pairing(result, "mute", "deaf")["win_rate"] == 0.5
    stopped = [row for row in result["warnings"] if "stopped" in row["message"]]
    assert [row["name"] for row in stopped] == ["deaf", "mute"]
    games = sum(row["games"] for row in result["pairings"] if "mute" in (row["a"], row["b"]))
    endless = pairing(result, "mute", "deaf")["games"]
    assert stopped[1]["message"].startswith(f"{endless:,} of its {games:,} games were stopped")


@pytest.mark.parametrize("file", ["seated.py", pytest.param("Seated.java", marks=needs_java)])
def test_the_seat_is_solved_and_refereed_under_the_usual_rules(run, file):
    entrant = write(file, BY_SEAT if file.endswith(".py") else BY_SEAT_IN_JAVA)
    result = run(entrant, "hold-at-3", "hold-at-9", "hold-at-6", "--goal", 20)
    [name] = by_name(result["standings"]).keys() - set(result["built_in"])
    first, second = exact_seats(result, name, "hold-at-6")
    assert first == approx(exact_seats(result, "hold-at-9", "hold-at-6")[0], abs=1e-12)
    assert second == approx(exact_seats(result, "hold-at-3", "hold-at-6")[1], abs=1e-12)
    assert result["format"] == 2
    assert warnings_of(result, name) == ""

    [live] = run(entrant, "--baseline", "hold-at-6", "--goal", 20, "--live", name)["standings"]
    assert (live["first"], live["second"]) == approx((first, second), abs=3 * live["margin"])


def test_a_seat_with_a_default_stays_a_parameter(run):
    write("own.py", "def should_roll(turn_total, seat=6):\n    return turn_total < seat\n")
    result = run("own.py", "hold-at-6", "--goal", 20)
    assert "plays identically" in str(result["warnings"])
    assert result["format"] == 1


def test_a_copy_of_a_built_in_and_an_exported_solution_play_alike(cli, run):
    write("copy.py", (ROOT / "strategies" / "race_aware.py").read_text())
    assert "Moving second:" in cli("solve", *HOUSE, "--output", "solved.py").out
    result = run("copy.py", "race-aware", "solved.py", "optimal", *HOUSE, "--exact")
    digests = {entrant["name"]: entrant["decisions"] for entrant in result["entrants"]}
    assert digests["copy"] == digests["race-aware"] != digests["solved"] == digests["optimal"]
    assert by_name(result["standings"])["optimal"]["vs_optimal"] == approx(0.5)


def test_larger_tables_share_out_every_game(run):
    write("seated.py", BY_SEAT)
    result = run(
        "seated.py", "hold-at-4", "optimal", "coin-flip", "--players", 3, *HOUSE, games=600
    )
    assert [sum(table["win_rates"]) for table in result["tables"]] == approx([1] * 4)
    assert by_name(result["standings"])["seated"]["live"]
    assert by_name(result["standings"])["optimal"]["vs_optimal"] == approx(0.5)
    assert result["warnings"] == []


def test_every_heading_has_the_rules(cli):
    write("tournament.toml", 'goal = 12\nending = "equal-turns"\nauto-roll = false')
    for command in [
        "run hold-at-4 hold-at-6 --games 100",
        "show",
        "check hold-at-4",
        "explain hold-at-4 --plot costs.png",
        "solve --against hold-at-4",
        "tune hold-at-4 limit=3..4",
        "watch hold-at-4 optimal",
        "scenario pig --part 3 --games 100",
    ]:
        assert HEADING in cli(*command.split()).out, command
    cli("report", "--output", "page.html")
    assert f"<h1>{HEADING}</h1>" in Path("page.html").read_text(encoding="utf-8")
    cli("new", "mine")
    assert HEADING in Path("strategies/mine.py").read_text()


@pytest.mark.parametrize("file", ["mine.py", pytest.param("Mine.java", marks=needs_java)])
def test_a_starter_ends_a_game_as_the_built_ins_do(cli, file):
    rules = ["--goal", 10, "--ending", "last-turn", "--no-auto-hold"]
    assert "--no-auto-hold --ending last-turn" in cli("new", file, *rules).next_step
    [row] = cli("check", f"strategies/{file}", *rules, "--format", "json").json["passed"]
    assert row["win_rate"] == approx(0.5)


def test_a_live_strategys_mistakes_are_those_of_its_solvable_twin():
    def live(turn_total, history):
        return turn_total < 5

    rules = {"goal": 12, "ending": "equal-turns", "auto_roll": False}
    exact = tournament.explain(until(5), **rules).mistakes.set_index(["when", "habit"])
    found = tournament.explain(live, seed=1, **rules).mistakes.set_index(["when", "habit"])
    assert "it moves second and it has its last turn" in found.index.get_level_values("when")
    assert ((found.cost - exact.cost).dropna().abs() < 2 * found.margin.max()).all()


def test_people_can_tie_at_the_keyboard(cli):
    rules = ["--goal", 5, "--ending", "last-turn"]
    game = cli("play", *rules, "--hints", "--faces", "6,6", stdin="r\ns\nr\ns\n").out
    assert "This is Player 2's last turn" in game
    assert "83.3% if you roll, 50.0% if you hold" in game
    assert "Players 1 and 2 tie" in game


def test_outside_its_shape_an_array_plays_as_the_built_ins_do():
    def same(turn_total, score, opponent_score):
        if opponent_score >= 10:
            return score + turn_total <= opponent_score
        return turn_total < 10 and turn_total != 4

    array = np.broadcast_to(np.arange(10) != 4, (10, 10, 10))
    rules = {"goal": 10, "ending": "last-turn", "auto_hold": False}
    found, expected = tournament.evaluate(array, **rules), tournament.evaluate(same, **rules)
    assert (found.first, found.second) == approx((expected.first, expected.second), abs=1e-12)


def test_arrays_are_given_only_where_they_can_hold_the_rules():
    usual, unforgiving = tournament.solve(goal=30), tournament.solve(goal=30, auto_hold=False)
    assert np.array_equal(usual.policy, unforgiving.policy)
    assert unforgiving.value == approx(usual.value)
    for name in ("policy", "value"):
        with pytest.raises(TournamentError, match="no place for a last turn"):
            getattr(tournament.solve(goal=10, ending="last-turn"), name)


def test_the_gymnasium_environment_refuses():
    gymnasium = pytest.importorskip("gymnasium")
    with pytest.raises(TournamentError, match="no place for house rules"):
        gymnasium.make("tournament.gym:Pig-v0", goal=10, auto_roll=False)
    with pytest.raises(TournamentError, match="goes by its seat"):
        gymnasium.make("tournament.gym:Pig-v0", goal=10, opponent=write("seated.py", BY_SEAT))


def test_optimal_policy_needs_the_seat_only_where_it_matters():
    should_roll = optimal_policy(Rules(goal=12, ending="equal-turns"))
    assert [should_roll(12, 0, 11, seat=seat) for seat in (0, 1)] == [True, False]
    assert should_roll(12, 0, 11, seat=[0, 1]).tolist() == [True, False]
    with pytest.raises(TypeError, match="depends on the seat"):
        should_roll(12, 0, 11)
    with pytest.raises(ValueError, match="no seat 2"):
        should_roll(12, 0, 11, seat=2)
    assert optimal_policy(Rules(goal=12, ending="last-turn"))(12, 0, 50)


def test_an_older_run_opens_under_the_usual_rules(cli):
    assert "ending" not in json.loads((DATA / "format-1" / "run.json").read_text())["rules"]
    rules = cli("show", DATA / "format-1", "--format", "json").json["rules"]
    assert (rules["auto_hold"], rules["auto_roll"], rules["ending"]) == (True, True, "first")
