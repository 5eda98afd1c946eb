"""Commands take an entrant by its name in the latest run, and keep its sandbox."""

import pytest
from pytest import approx
from support import CLASSES, HOLD_AT_20, by_name, holds_at, needs_sandbox, write

import tournament
from tournament import Rules, TournamentError, explain
from tournament.analysis.lookup import keeping_sandbox, look_up
from tournament.entrants.recall import EnteredFile
from tournament.entrants.typed_names import names_like
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.records.latest import LatestRun
from tournament.records.rows import LoadedWith

OPTIONS = Options(rules=Rules())


def a_run_with_ann(goal=100, sha256="", **loaded_with):
    files = {"Ann Ash": EnteredFile("class/ann/strategy.py", sha256)}
    return LatestRun(files, Rules(goal=goal), LoadedWith(**loaded_with))


def looked_up(typed, latest):
    with Pool(OPTIONS.limits) as pool:
        return look_up(typed, latest, OPTIONS, pool, "The entrant")


def test_explain_and_watch_take_what_the_latest_run_printed(cli):
    options = ["--goal", 30, "--format", "json"]
    roster = ["--roster", CLASSES / "canvas-roster.csv"]
    rows = by_name(
        cli("run", CLASSES / "canvas.zip", *roster, "--exact", *options).json["standings"]
    )
    for name in ("Fir, Ed", "Cedar, Cy"):
        for typed in (name, rows[name]["file"]):
            explained = cli("explain", typed, *options).json
            assert explained["vs_optimal"] == approx(rows[name]["vs_optimal"], abs=1e-9)
    assert "Fir, Ed and Elm, Di" in cli("watch", "fir, ed", "Elm, Di", "--goal", 30).out


def test_every_command_takes_a_students_name_in_either_order(cli):
    tunable = "def should_roll(turn_total, *, n=4):\n    return turn_total < n"
    write("class/ashann_101_9001_pig.py", tunable)
    write("class/birchbo_102_9002_pig.py", holds_at(7))
    write("class/cedarcy_103_9003_pig.py", holds_at(9))
    roster = write("r.csv", 'name,id\n"Ash, Ann",101\nBo Birch,102\nÇy Cédar,103')
    options = ["--goal", 12, "--format", "json"]
    names = ["--baseline", "Birch, Bo", "--live", "cedar cy", "--games", 20]
    run = cli("run", "class", "--roster", roster, *names, *options).json
    assert run["baseline"] == "Bo Birch"
    assert {row["name"]: row["live"] for row in run["standings"]} == {
        "Ash, Ann": False,
        "Çy Cédar": True,
    }
    rate = by_name(run["standings"])["Ash, Ann"]["win_rate"]

    tuned = cli("tune", "Ann Ash", "n=4..4", "--baseline", "hold-at-7", *options).json
    assert tuned["best"]["win_rate"] == approx(rate)
    assert "Ann Ash:n=4" in cli("tune", "Ann Ash", "n=4..4", "--goal", 12).out
    checked = cli("check", "ann ash", "--baseline", "Cy Cedar", *options).json
    assert [row["name"] for row in checked["passed"]] == ["Ash, Ann"]
    assert "Did you mean 'Ash, Ann'?" in cli("check", "Anne Ash", *options, status=2).err
    solved = cli("solve", "--against", "Ann Ash", *options).json
    assert solved["win_rate"] == cli("solve", "--against", "hold-at-4", *options).json["win_rate"]
    simulated = cli("scenario", "pig", "--part", 3, "--vs", "Ann Ash", "--games", 20, *options)
    assert simulated.json["name"] == "Ash, Ann"
    in_python = {"baseline": "hold-at-7", "goal": 12, "results": "results"}
    assert tournament.check("Ann Ash", **in_python).passed.win_rate[0] == approx(rate)
    assert tournament.tune("Ann Ash", {"n": [4]}, **in_python).best.win_rate == approx(rate)
    again = cli("run", "Ann Ash", "Cedar, Cy", "Ash, Ann", "--exact", *options).json
    assert set(by_name(again["standings"])) == {"Ash, Ann", "Çy Cédar"}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Ash, Ann", ["ashann"]),
        ("Ann Ash", ["ashann"]),
        ("Van Der Berg, Zoe", ["Zoë van der Berg"]),
        ("li na", ["Li Na"]),
        ("Li, Na", ["Li Na", "Na Li"]),
        ("Wei Wu", ["Wei Wu (1)", "Wei Wu (2)"]),
        ("wei wu (2)", ["Wei Wu (2)"]),
        ("bot-2.5", []),
        ("Zoe", []),
    ],
)
def test_what_a_typed_name_means(typed, meant):
    names = ["ashann", "Zoë van der Berg", "Li Na", "Na Li", "Wei Wu (1)", "Wei Wu (2)", "bot-25"]
    assert names_like(typed, names) == meant


def test_namesakes_are_listed():
    files = {name: EnteredFile("a.py", "") for name in ("Wei Wu (1)", "Wei Wu (2)")}
    with pytest.raises(TournamentError, match=r"could be 'Wei Wu \(1\)' or 'Wei Wu \(2\)'"):
        looked_up("Wu, Wei", LatestRun(files, Rules(), LoadedWith()))


def test_parameters_can_follow_the_name():
    write(
        "class/ann/strategy.py", "def should_roll(turn_total, *, n=9):\n    return turn_total < n"
    )
    entrant = looked_up("ann ash:n=5", a_run_with_ann())
    assert (entrant.source.file, entrant.parameters) == ("class/ann/strategy.py", {"n": 5})


def test_what_differs_from_the_run_is_pointed_out(caplog):
    write("class/ann/strategy.py", HOLD_AT_20)
    looked_up("Ann Ash", a_run_with_ann(goal=50, sha256="another", entry="go(turn_total)"))
    assert caplog.messages == [
        "the latest run had --goal 50 and --entry, and this command has not.",
        "class/ann/strategy.py has changed since the latest run.",
    ]


def test_house_rules_that_differ_are_given_as_they_are_typed(caplog):
    write("class/ann/strategy.py", HOLD_AT_20)
    files = {"Ann Ash": EnteredFile("class/ann/strategy.py", "")}
    looked_up("Ann Ash", LatestRun(files, Rules(auto_hold=False, ending="last-turn"), LoadedWith()))
    assert "had --no-auto-hold and --ending last-turn, and" in caplog.messages[0]


def test_a_file_that_has_taken_the_name_is_pointed_out(caplog):
    write("Ann Ash", HOLD_AT_20)
    looked_up("Ann Ash", a_run_with_ann())
    assert caplog.messages == [
        "this is not the Ann Ash of the latest run, which is class/ann/strategy.py."
    ]


@pytest.mark.parametrize(("typed", "suggested"), [("Ann Asj", "Ann Ash"), ("optimul", "optimal")])
def test_a_misspelt_name_gets_one_suggestion(typed, suggested):
    files = {name: EnteredFile("a.py", "") for name in ("Ann Ash", "optimum")}
    with pytest.raises(TournamentError) as raised:
        looked_up(typed, LatestRun(files, Rules(), LoadedWith()))
    assert str(raised.value).endswith(f" Did you mean {suggested!r}?")
    assert str(raised.value).count("Did you mean") == 1


@pytest.mark.parametrize(
    ("typed", "is_confined"),
    [
        (["Ann Ash"], True),
        (["Ann Asj"], True),  # The search for it may load the files in ./strategies.
        (["class/ann/strategy.py"], True),
        (["class/ann:limit=3"], True),
        (["mine.py", "Ann Ash"], True),
        (["mine.py"], False),
        ([lambda: True], False),
    ],
)
def test_whatever_may_load_the_runs_code_keeps_its_sandbox(typed, is_confined):
    write("class/ann/strategy.py", HOLD_AT_20)
    write("mine.py", HOLD_AT_20)
    assert keeping_sandbox(typed, a_run_with_ann(sandbox=True), OPTIONS).sandbox == is_confined
    assert not keeping_sandbox(typed, a_run_with_ann(), OPTIONS).sandbox


@needs_sandbox
def test_a_student_who_ran_in_the_sandbox_stays_in_it(cli, tmp_path):
    grades = write(tmp_path / "private" / "grades.txt", "A, B, C")
    write(
        "class/ann.py",
        f"""
        import os
        if os.path.exists({grades!r}):
            raise RuntimeError("not confined")

        def should_roll(turn_total):
            return True  # That is perfect in a game to 20, so there is no tip to try.
        """,
    )
    cli("run", "class", "hold-at-5", "--sandbox", "--goal", 20, "--exact")
    watched = cli("watch", "ann", "hold-at-5", "--goal", 20)
    assert watched.messages == ["The latest run had --sandbox, so this command has it too."]
    cli("explain", "ann", "--goal", 20)
    cli("check", "ann", "--goal", 20)
    assert explain("ann", results="results", goal=20).name == "ann"
    with pytest.raises(TournamentError, match="not confined"):
        explain("class/ann.py", goal=20)
