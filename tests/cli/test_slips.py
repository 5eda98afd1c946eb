"""What people really type either works, or is told what to type instead."""

import os
import pickle
from pathlib import Path

import numpy as np
import pytest
from support import holds_at, needs_java, write

import tournament
from tournament import Rules, TournamentError
from tournament.options.keywords import options_from

SMALL = ["--goal", 10]


def files_checked(cli, *typed):
    checked = cli("check", *typed, *SMALL, "--format", "json")
    return [row["file"] for row in checked.json["passed"]], checked.messages


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("RUN", "Did you mean `tournament run`?"),
        ("run.py mine", "Did you mean `tournament run mine`?"),
        ("mine check", "Did you mean `tournament check mine`?"),
        ("mine.py", "Did you mean `tournament check mine.py`?"),
        ("test mine", "Did you mean `tournament check mine`?"),
        ("race", "Did you mean `tournament scenario race`?"),
        ("chekc", "Did you mean 'check'?"),
        ("help zzz", "There is no command 'zzz'. `tournament help` lists them."),
        ("new", "For example: tournament new mine"),
        ("new my bot", "For example: tournament new mine"),
        ("new bot.js", "ends in .py or .java, not .js."),
        ("explain mine optimal", "A rival goes after --against, and a name with spaces needs quotes."),
        ("run -goal 30", "There is no option '-goal'. Did you mean '--goal'?"),
        ("run --gaol=30", "There is no option '--gaol'. Did you mean '--goal'?"),
        ("run --rank_by won", "Did you mean '--rank-by'?"),
        ("run --json", "Did you mean '--format json'?"),
        ("run --games 10 --game 5", "There is no option '--game'."),
        ("run --zzz", "--help lists them."),
        ("run --goal=abc", "'abc' is not a whole number."),
        ("check mine --against optimal", "Did you mean '--baseline'?"),
        ("grades --roster x.csv", "It belongs to `run`"),
        ("--goal 30 run", "Put it after the command's name."),
        ("run --plugin x.py", "as in `tournament --plugin FILE run`."),
        ("run \N{EM DASH}goal 30", "Did you mean '--goal'?"),
        ("run goal=30", "Did you mean '--goal 30'?"),
        ("run help", "Did you mean '--help'?"),
        ("run hold at 20", "Did you mean 'hold-at-20'?"),
        ("run optimal limit=20", "as in mine:limit=20."),
        ("run optimal,coin-flip", "Put only spaces between strategies."),
        ("tune limit=1..9 mine", "The strategy comes first"),
        ("tune hold-at-5 limit=10-30", "write limit=10..30"),
    ],
)  # fmt: skip
@pytest.mark.usefixtures("with_two_languages")
def test_a_slip_is_told_what_to_type(refused, typed, advice):
    assert advice in refused(*typed.split())


@pytest.mark.parametrize(
    ("typed", "usual"),
    [
        ("-help", "--help"),
        ("/?", "--help"),
        ("help help", "--help"),
        ("run -help", "run --help"),
        ("version", "--version"),
        ("-V", "--version"),
    ],
)
def test_other_programs_spellings_work(cli, typed, usual):
    write("tournament.toml", "not read")
    assert cli(*typed.split()) == cli(*usual.split())


@pytest.mark.parametrize(
    ("typed", "file"),
    [("mine.py", "strategies/mine.py"), ("strategies/mine", "strategies/mine.py"), ("here", "here.py")],
)  # fmt: skip
def test_a_path_may_lack_its_folder_or_its_ending(cli, typed, file):
    write(file, holds_at(4))
    assert files_checked(cli, typed) == ([file], [f"Taking {typed} to mean {file}."])


def test_what_means_something_as_it_is_typed_is_left_alone(cli):
    for file in ["mine.py", "strategies/mine.py", "coin-flip.py"]:
        write(file, holds_at(4))
    assert files_checked(cli, "mine.py") == (["mine.py"], [])
    assert files_checked(cli, "mine") == (["strategies/mine.py"], [])
    assert files_checked(cli, "coin-flip")[0] != ["coin-flip.py"]


def test_a_mended_path_keeps_its_parameters(run):
    write("strategies/mine.py", "def should_roll(turn_total, n=9):\n    return turn_total < n\n")
    [row] = run("mine.py:n=4", "--baseline", "hold-at-4", *SMALL, "--exact")["standings"]
    assert (row["name"], row["win_rate"]) == ("mine:n=4", pytest.approx(0.5))


def test_a_path_that_cannot_be_mended_gets_a_suggestion(refused):
    for file in ["strategies/mine.py", "model.npy", "two.py", "two.java"]:
        write(file, "")
    assert refused("check", "mien.py").endswith(
        f"Did you mean {str(Path('strategies/mine.py'))!r}?"
    )
    assert refused("check", "other.py").endswith("There is no file or folder 'other.py'.")
    assert "'two' could be two.py or two.java." in refused("check", "two")


def test_a_file_that_is_not_code_is_called_what_it_is(cli):
    np.save("model.npy", np.ones((10, 10, 10), bool))
    Path("model.pkl").write_bytes(pickle.dumps({1: 2.0}))
    Path("essay.py").write_bytes(b"PK\x03\x04\x14\x00\x06\x00\x08\x00\x00\x00!\x00word/document")
    write("students.csv", "name,id\nAnn Lee,1\n")
    write("pig.js", "function shouldRoll() {}")
    write("sound.dat", holds_at(4))
    checked = cli("check", *sorted(os.listdir()), *SMALL, "--format", "json", status=1).json
    assert [row["file"] for row in checked["passed"]] == ["sound.dat"]
    assert {row["file"]: row["reason"].partition(".")[0] for row in checked["rejected"]} == {
        "essay.py": "it is not plain text, whatever its name says",
        "model.npy": "it is a saved array, not code",
        "model.pkl": "it holds data, not code",
        "pig.js": "it is JavaScript, which is not supported",
        "students.csv": "it is a table, not code",
    }


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        *((each, "saved array") for each in ["explain", "watch", "play", "solve --against"]),
        *((each, "is not a saved run") for each in ["show", "grades", "final"]),
    ],
)
def test_every_command_knows_an_array_from_what_it_takes(cli, command, cause):
    np.save("model.npy", np.ones((10, 10, 10), bool))
    assert cause in cli(*command.split(), "model.npy", status=1).err


def test_a_report_without_its_option_is_shown_the_whole_command(refused):
    assert "tournament report --output results.html" in refused("report", "results.html")


def test_a_starter_is_told_how_to_get_a_parameter(cli, refused):
    cli("new", "mine")
    tune = ["tune", "mine", "limit=3..4", *SMALL]
    assert "put `limit=20` last among the function's arguments" in refused(*tune)
    starter = Path("strategies/mine.py")
    starter.write_text(starter.read_text().replace("):", ", limit=20):").replace("< 18", "< limit"))
    assert len(cli(*tune, "--format", "json").json["trials"]) == 2
    assert refused("tune", "optimal", "limit=3..4", *SMALL).endswith("It has none.")


@needs_java
def test_java_is_told_in_its_own_terms(cli, refused):
    cli("new", "Mine.java")
    assert "constructor that takes `int limit`" in refused(
        "tune", "strategies/Mine.java", "limit=3..4"
    )


@pytest.mark.parametrize("word", ["q", "QUIT", " exit ", "exit()", ":q", "\x1b"])
@pytest.mark.parametrize("command", ["play", "scenario pig"])
def test_a_game_can_be_left(cli, command, word):
    assert cli(*command.split(), stdin=f"s\n{word}\n").out.endswith("\nYou quit.\n")


def test_play_takes_its_opponent_without_a_flag(cli):
    write("tournament.toml", 'vs = "optimal"\ngoal = 10\nseed = 1')
    game = cli("play", "hold-at-4", "--hints", stdin="s\nq\n").out
    assert game == cli("play", "--vs", "hold-at-4", "--hints", stdin="s\nq\n").out
    assert "playing hold-at-4" in game and "Player 1 made 1 mistake" in game


def test_inside_strategies_or_results_the_same_folders_are_used(cli, tmp_path, monkeypatch):
    write("strategies/mine.py", holds_at(4))
    cli("run", "mine", "hold-at-5", *SMALL, "--exact")
    [first] = Path("results").iterdir()

    monkeypatch.chdir("strategies")
    assert cli("new", "second").messages[0].startswith("You are in strategies/, so")
    assert files_checked(cli, "second", "strategies/mine.py")[0] == ["second.py", "mine.py"]
    assert "Warning" not in cli("watch", "mine", *SMALL).err
    latest = cli("run", "--baseline", "hold-at-5", *SMALL, "--exact", "--format", "json").json
    assert {"mine", "second"} < {row["name"] for row in latest["standings"]}

    monkeypatch.chdir(tmp_path / "results")
    cli("new", "third")
    assert cli("show", "--format", "json").json == latest
    monkeypatch.chdir(first.name)
    assert len(cli("show", "--format", "json").json["standings"]) == 2

    monkeypatch.chdir(tmp_path)
    assert "Warning" not in cli("watch", "second", *SMALL).err
    assert cli("show", "results", "--format", "json").json == latest
    assert cli("show", first / "standings.csv").out == cli("show", first).out
    assert sorted(os.listdir()) == ["results", "strategies"] and len(os.listdir("results")) == 2
    assert sorted(os.listdir("strategies")) == ["mine.py", "second.py", "third.py"]


def test_the_options_of_the_folder_above_are_not_passed_over_in_silence(cli, monkeypatch):
    write("tournament.toml", "goal = 10")
    cli("new", "mine")
    monkeypatch.chdir("strategies")
    assert "tournament.toml is not used here. To use it, `cd ..` first." in cli("new", "other").err


def test_a_folder_that_is_only_called_results_is_an_ordinary_one(cli, monkeypatch):
    os.mkdir("results")
    monkeypatch.chdir("results")
    cli("new", "mine")
    assert Path("strategies/mine.py").exists()


@pytest.mark.parametrize(
    ("keyword", "value"),
    [
        ("roster", 5),
        ("classpath", [5]),
        ("file", ["a.py"]),
        ("entry", len),
        ("live", [5]),
        ("live", 5),
        ("cluster", 8786),
        ("sandbox", "no"),
        ("exact", "False"),
        ("strict", [0]),
        ("variant", ["pig"]),
        ("rank_by", ["won"]),
        ("goal", np.arange(3)),
        ("seed", np.array(1.5)),
    ],
)
def test_a_keyword_of_the_wrong_type_is_named(keyword, value):
    with pytest.raises(TournamentError, match=f"^{keyword} must be "):
        tournament.run("hold-at-5", **{keyword: value})


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda: tournament.run("optimal", "hold-at-5"), "Put several entrants in one list"),
        (lambda: tournament.explain("optimal", "hold-at-5"), "takes only entrant by position"),
        (lambda: tournament.tune("hold-at-5", limit=range(9)), 'give ranges={"limit"'),
        (lambda: tournament.check("optimal", results=5), "results must be a path"),
        (lambda: Rules(variant=["pig"]), "There is no variant"),
        (lambda: tournament.solve(variant="mine"), "--plugin FILE .* the Variant itself"),
        (lambda: tournament.solve(plugin="mine.py"), "Give the Variant itself"),
        (lambda: tournament.solve(Rules(goal=9)), "Give the rules as keywords"),
        (lambda: tournament.evaluate(tournament.solve(goal=9), goal=9), "Try its .policy"),
        (lambda: tournament.evaluate("optimal", opponent="optimal"), "mean 'against'"),
        (lambda: tournament.check("optimal", against="optimal"), "mean 'baseline'"),
        (lambda: tournament.check("hold-at-5:limit=8..12"), "once for each"),
        (lambda: tournament.check("hold-at-5:limit=8,12"), "once for each"),
    ],
)
def test_a_call_of_the_wrong_shape_gets_advice(call, advice):
    with pytest.raises((TypeError, TournamentError), match=advice):
        call()


def test_a_classpath_may_be_a_list():
    assert options_from({"classpath": ["a.jar", Path("b")]}).classpath == f"a.jar{os.pathsep}b"
