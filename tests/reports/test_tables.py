import csv
import io
import json

import pandas as pd
import pytest
from support import HOLD_AT_20, by_name, write

from tournament.reports.output import Table, as_text
from tournament.support.spreadsheets import to_csv


def test_whole_numbers_stay_whole_beside_gaps(cli):
    files = write("bad.py", "1/0"), write("good.py", HOLD_AT_20)
    printed = cli("check", *files, "--goal", 20, "--format", "csv", status=1).out
    assert [row["line"] for row in csv.DictReader(io.StringIO(printed))] == ["", "1"]
    table = pd.DataFrame({"a": pd.array([-1, None], "Int64"), "b": [None, 2.0]})
    assert to_csv(table) == "a,b\n-1,\n,2.0\n"


def test_accents_take_no_room():
    name = "e\u0301" * 60
    assert name in as_text([Table(["Name", "Rate"], [[name, "1"]], flexible=0)])


@pytest.mark.parametrize("command", ["list", "check", "explain", "run hold-at-5"])
def test_an_infinite_parameter_gives_valid_json(cli, command):
    goal = [] if command == "list" else ["--goal", 12]
    printed = cli(*command.split(), "hold-at-20:limit=1e999", *goal, "--format", "json").out
    found = json.loads(printed, parse_constant=pytest.fail)
    if command == "list":
        row = by_name(found["strategies"])["hold-at-20:limit=inf"]
        assert row["parameters"] == {"limit": "Infinity"}
