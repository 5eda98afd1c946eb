"""Tables, Markdown, CSV and JSON, whatever text and numbers are in them."""

import csv
import io
import json
import re

import pandas as pd
import pytest
from made_up import NASTY, hostile_run, saved
from support import by_name, write

from tournament.reports.grids import fitted
from tournament.reports.output import Output, Table, as_text, emit
from tournament.support.spreadsheets import to_csv

HOSTILE = f"""
    from tournament import Strategy, hookimpl

    def broken():
        raise ValueError({NASTY!r})

    @hookimpl
    def tournament_strategies():
        return [
            Strategy({NASTY!r}, lambda: 0.9, {NASTY!r}),
            Strategy("@1", lambda: 0.5, "+2"),
            Strategy("broken", broken),
        ]
"""


def test_whole_numbers_stay_whole_beside_gaps(capfd):
    emit(Output([], [{"name": "good"}, {"name": "bad", "line": 1}], {}), "csv")

    assert capfd.readouterr().out == "name,line\ngood,\nbad,1\n"
    frame = pd.DataFrame({"a": pd.array([-1, None], "Int64"), "b": [None, 2.0]})
    assert to_csv(frame) == "a,b\n-1,\n,2.0\n"


@pytest.mark.parametrize(
    ("names", "shown"),
    [
        (["short"], ["short"]),
        (["e\u0301" * 12], ["e\u0301" * 12]),  # Accents take no room.
        (["abcdefghijklmnop"], ["abcdefgh…nop"]),
        (["日本語の長い名前です"], ["日本語の…す"]),
        (["abcdefghi-1-xyzzy", "abcdefghi-2-xyzzy"], ["abcdefghi-1-\nxyzzy", "abcdefghi-2-\nxyzzy"]),
    ],
)  # fmt: skip
def test_a_column_gives_way_but_keeps_names_apart(names, shown):
    rows = [[name, "1"] for name in names]

    narrow = fitted(["Name", "Rate"], rows, column=0, width=20, wraps=False)

    assert [name for name, _ in narrow] == shown


def test_nothing_is_cut_short_in_a_pipe():
    name = "x" * 200

    assert name in as_text([Table(["Name", "Rate"], [[name, "1"]], flexible=0)])


@pytest.mark.parametrize("command", ["check", "explain", "run hold-at-5"])
def test_an_infinite_parameter_gives_valid_json(cli, command):
    printed = cli(*command.split(), "hold-at-20:limit=1e999", "--goal", 12, "--format", "json")

    json.loads(printed.out, parse_constant=pytest.fail)


def test_an_infinite_parameter_is_listed_as_text(cli):
    strategies = cli("list", "hold-at-20:limit=1e999", "--format", "json").json["strategies"]

    assert by_name(strategies)["hold-at-20:limit=inf"]["parameters"] == {"limit": "Infinity"}


@pytest.fixture(params=["show", "list", "check"])
def printed(request, cli):
    """Prints hostile names, descriptions and errors in a format."""
    if request.param == "show":
        command, status = ["show", saved(hostile_run()), "--matrix"], 0
    elif request.param == "list":
        command, status = ["list", write("hostile.py", HOSTILE)], 0
    else:
        command, status = ["check", write("hostile.py", HOSTILE), "--goal", 10], 1

    def print_as(form):
        result = cli(*command, "--format", form, status=status)
        assert "\x1b" not in result.out + result.err
        return result.out

    return print_as


def test_text_cannot_steer_a_terminal(printed):
    table = printed("table")

    assert "\\x1b[31m" in table
    assert "ValueError" in table or "hold-at-N" in table  # `list` calls no strategy.


def test_text_stays_text_in_markdown(printed):
    markdown = printed("markdown")

    assert "<" not in markdown
    for table in re.findall(r"(?:^\|.*\n)+", markdown, re.MULTILINE):
        borders_in_a_row = {len(re.findall(r"(?<!\\)\|", row)) for row in table.splitlines()}
        assert len(borders_in_a_row) == 1


def test_text_stays_text_in_a_spreadsheet(printed):
    sheet = printed("csv")
    cells = [cell for row in csv.reader(io.StringIO(sheet)) for cell in row]

    assert sheet.startswith("\ufeff")
    assert "é" in sheet
    assert "'@1" in cells
    assert [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))] == []
