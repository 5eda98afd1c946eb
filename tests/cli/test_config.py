"""tournament.toml."""

import pytest
from support import holds_at, write

RUN = ["run", "hold-at-10", "hold-at-15", "--format", "json"]


def test_its_keys_are_defaults_and_the_saved_command_needs_no_file(cli, tmp_path):
    write("tournament.toml", 'goal = 30\nexact = true\nRank_By = "won"\nseed = 4', "utf-16")
    first = cli(*RUN)
    assert "Using tournament.toml." in first.err
    assert (first.json["rules"]["goal"], first.json["rank_by"]) == (30, "won")
    assert cli(*RUN, "--goal=40").json["rules"]["goal"] == 40
    (tmp_path / "tournament.toml").unlink()
    assert cli(*first.json["command"].split()[1:], "--format", "json").json == first.json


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
    import tournament

    write("tournament.toml", "goal = 30")
    assert tournament.run([write("a.py", holds_at(9)), "hold-at-20"], exact=True).rules.goal == 100


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("gaol = 50", "Did you mean 'goal'?"),
        ("goal = fifty", "line 1"),
        ('goal = "fifty"', "tournament.toml: goal"),
        ('exact = "yes"', "true or false"),
        ("[run]\ngoal = 50", "no sections"),
        ("games = 10\nmargin = 1", "not both"),
    ],
)
def test_a_mistake_is_named(cli, text, cause):
    write("tournament.toml", text)
    assert cause in cli(*RUN, status=2).messages[-1]
