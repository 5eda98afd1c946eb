"""What a teacher sees of a class."""

import pytest
from support import ROOT, by_name, holds_at, warnings_of, write, write_all

REFERENCE = ROOT / "results" / "reference"  # A saved run of the built-ins.


def order(result):
    return [row["name"] for row in result["standings"]]


@pytest.mark.parametrize("ranking", ["won", "vs-optimal"])
def test_a_saved_run_can_be_ranked_in_another_way(cli, ranking):
    arguments = [REFERENCE, "--rank-by", ranking, "--format", "json"]
    shown = cli("show", *arguments).json
    assert order(shown)[:3] == ["optimal", "optimal-ish", "race-aware"]
    assert [row["rank"] for row in shown["standings"]] == list(range(1, 11))
    assert by_name(cli("grades", *arguments).json["students"])["race-aware"]["rank"] == 3


def test_a_run_keeps_the_ranking_that_it_was_given(cli):
    usual = order(cli("show", REFERENCE, "--format", "json").json)
    assert usual[0] == "race-aware"
    cli("run", "--exact", "--rank-by", "won")
    assert order(cli("show", "--format", "json").json)[0] == "optimal"
    assert order(cli("show", "--rank-by", "win-rate", "--format", "json").json) == usual


def test_a_copy_of_an_absent_built_in_is_pointed_out(cli, run):
    cli("solve", "--goal", 30, "--output", "clever.py")
    write("a.py", holds_at(15))
    write("b.py", holds_at(14))
    result = run("clever.py", "a.py", "b.py", "--goal", 30, "--exact")
    assert "built-in optimal" in warnings_of(result, "clever")
    assert "built-in hold-at-15" in warnings_of(result, "a")
    assert not warnings_of(result, "b")


def test_warnings_of_one_kind_take_one_line_and_names_are_whole(cli):
    code = "def should_roll(turn_total):\n    if turn_total < {}:\n        return True"
    files = {f"{'long-' * 15}{limit}": code.format(limit) for limit in (6, 7, 8, 9)}
    result = cli("run", write_all("class", files), "--goal", 20, "--exact", "--no-save")
    [warning] = result.messages
    assert "4 entrants returned None" in warning
    assert all(name in warning and name in result.out for name in files)


def test_prints_are_said_once_to_be_hidden(cli):
    talks = "def should_roll(turn_total):\n    print('thinking')\n    return turn_total < 9\n"
    result = cli("run", write_all("class", {"a": talks, "b": talks}), "--goal", 20, "--exact")
    assert result.err.count("tournament watch") == 1
