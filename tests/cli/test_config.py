"""tournament.toml."""

import pytest
from support import write

import tournament
from tournament.analysis import solving

RUN = ["run", "hold-at-10", "hold-at-15", "--format", "json"]


def test_its_keys_are_defaults_and_the_saved_command_needs_no_file(cli, tmp_path):
    write("tournament.toml", 'goal = 30\nexact = true\nRank_By = "won"\nseed = 4', "utf-16")
    first = cli(*RUN)
    assert "Using tournament.toml." in first.err
    assert (first.json["rules"]["goal"], first.json["rank_by"]) == (30, "won")
    (tmp_path / "tournament.toml").unlink()
    assert cli(*first.json["command"].split()[1:], "--format", "json").json == first.json


def test_a_flag_overrides_it(cli):
    write("tournament.toml", "goal = 30")
    assert cli("solve").out.startswith("Pig to 30")
    assert cli("solve", "--goal=12").out.startswith("Pig to 12")


def test_a_command_that_overrode_the_file_repeats_beside_it(cli):
    write("tournament.toml", "goal = 30\ngames = 10")
    first = cli(*RUN, "--goal", 100, "--margin", 0.5).json
    assert first["pairings"][0]["games"] == 100_000
    assert cli(*first["command"].split()[1:], "--format", "json").json == first


def test_new_and_check_follow_it(cli):
    write("course.toml", 'entry = "go(turn_total, score)"\nbaseline = "hold-at-18"\ngoal = 30')
    cli("--config", "course.toml", "new", "mine")
    [row] = cli("--config", "course.toml", "check", "mine", "--format", "json").json["passed"]
    assert row["win_rate"] == pytest.approx(0.5, abs=1e-12)


def test_python_ignores_it():
    write("tournament.toml", "goal = 30")
    assert tournament.run(["hold-at-10", "hold-at-15"], exact=True).rules.goal == 100


def test_the_file_and_its_roster_are_private_even_where_there_is_no_roster_flag(cli, monkeypatch):
    passed_down = []

    def solve_against(typed, options):
        passed_down.append(options)
        raise tournament.TournamentError("That is all.")

    monkeypatch.setattr(solving, "solve_against", solve_against)
    write("course.toml", 'roster = "students.csv"')
    cli("--config", "course.toml", "solve", status=1)
    assert passed_down[0].limits.private == ("course.toml", "students.csv")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("gaol = 50", "Did you mean 'goal'?"),
        ("goal = fifty", "line 1"),
        ("entry = go(turn_total)", "Text needs straight quotes"),
        ('goal = "fifty"', "tournament.toml: goal"),
        ('exact = "yes"', "true or false"),
        ("goal = [1, 2]", "goal must be one number or text"),
        ('entry = "go(turnTotal)"', "tournament.toml: entry asks for 'turnTotal'"),
        ("rank_by = 'won'\nrank-by = 'won'", "rank-by is set twice"),
        ("[run]\ngoal = 50", "no sections"),
        ("games = 10\nmargin = 1", "not both"),
    ],
)
def test_a_mistake_is_named(cli, text, cause):
    write("tournament.toml", text)
    assert cause in cli(*RUN, status=2).messages[-1]
