"""What a teacher and a student see of a class."""

import re

from support import CLASSES, by_name, holds_at, warnings_of, write, write_all

TALKS = "def should_roll(turn_total):\n    print('at', turn_total, '\\x1b')\n    return turn_total < 9\n"


def order(result):
    return [row["name"] for row in result["standings"]]


def test_rank_by(cli):
    usual = cli("run", "--exact", "--format", "json").json
    assert order(usual)[0] == "race-aware"
    for ranking in ("won", "vs-optimal"):
        shown = cli("show", "--rank-by", ranking, "--format", "json").json
        assert order(shown)[:3] == ["optimal", "optimal-ish", "race-aware"]
        assert [row["rank"] for row in shown["standings"]] == list(range(1, 11))
        graded = cli("grades", "--rank-by", ranking, "--format", "json").json
        assert by_name(graded["students"])["race-aware"]["rank"] == 3
    cli("run", "--exact", "--rank-by", "won")
    assert order(cli("show", "--format", "json").json)[0] == "optimal"
    assert order(cli("show", "--rank-by", "win-rate", "--format", "json").json) == order(usual)


def test_a_copy_of_an_absent_built_in_is_pointed_out(cli, run):
    cli("solve", "--goal", 30, "--output", "clever.py")
    files = write("a.py", holds_at(15)), write("b.py", holds_at(14))
    result = run("clever.py", *files, "--goal", 30, "--exact")
    assert "built-in optimal" in warnings_of(result, "clever")
    assert "built-in hold-at-15" in warnings_of(result, "a") and not warnings_of(result, "b")


def test_warnings_of_one_kind_take_one_line_and_names_are_whole(cli):
    code = "def should_roll(turn_total):\n    if turn_total < {}:\n        return True"
    files = {f"{'long-' * 15}{n}": code.format(n) for n in (6, 7, 8, 9)}
    result = cli("run", write_all("class", files), "--goal", 20, "--exact", "--no-save")
    [warning] = result.messages
    assert "4 entrants returned None" in warning
    assert all(name in warning and name in result.out for name in files)


def test_watch_shows_a_whole_game_and_what_is_printed(cli):
    arguments = ["watch", write("talks.py", TALKS), "hold-at-5", "--goal", 30, "--seed", 3]
    result = cli(*arguments)
    assert result == cli(*arguments) and "\x1b" not in result.out and "hidden" not in result.err
    scores = {"talks": 0, "hold-at-5": 0}
    for turn in result.out.split("\n\n")[1:-1]:
        name, faces = turn.split()[0], [int(n) for n in re.findall(r"rolls (\d)", turn)]
        totals = [sum(faces[: n + 1]) for n, face in enumerate(faces) if face > 1]
        asked = [total for total in totals if scores[name] + total < 30 and name == "talks"]
        assert [int(n) for n in re.findall(r"\[talks\] at (\d+)", turn)] == asked
        scores[name] += sum(faces) * (1 not in faces)
    winner, loser = sorted(scores, key=scores.get, reverse=True)
    assert result.out.endswith(f"{winner} wins, {scores[winner]} to {scores[loser]}.\n")


def test_elsewhere_prints_are_said_once_to_be_hidden(cli):
    result = cli("run", write_all("class", {"a": TALKS, "b": TALKS}), "--goal", 20, "--exact")
    assert result.err.count("tournament watch") == 1


def test_explain_and_watch_take_what_the_latest_run_printed(cli):
    options = ["--roster", CLASSES / "canvas-roster.csv", "--exact", "--format", "json"]
    rows = by_name(cli("run", CLASSES / "canvas.zip", *options).json["standings"])
    for name in ("Fir, Ed", "Cedar, Cy"):
        for typed in (name, rows[name]["file"]):
            explained = cli("explain", typed, "--format", "json").json
            assert abs(explained["vs_optimal"] - rows[name]["vs_optimal"]) < 1e-9
    assert "Fir, Ed and Elm, Di" in cli("watch", "fir, ed", "Elm, Di").out
