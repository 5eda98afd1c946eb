"""--scale and --late-penalty."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import DATA, ROOT, by_name

from tournament.reports.grading.scale import Scale

USUAL = "30:5,46:8,49:10"


@pytest.mark.parametrize(
    ("pairs", "rate", "penalty", "points"),
    [
        (USUAL, 0.11, None, "5.00"),
        (USUAL, 0.38, None, "6.50"),
        (USUAL, 0.46, None, "8.00"),
        (USUAL, 0.4867645587973886, None, "9.78"),
        (USUAL, 0.5, None, "10.00"),
        (USUAL, 0.38, "10", "5.85"),
        (USUAL, 0.38, "12.5%", "5.69"),
        (USUAL, 0.38, "100", "0.00"),
        (" 0 : 0 , 50% : 100 ", 0.25, None, "50.00"),
        ("0:0,100:0.25", 0.4999999999999999, None, "0.13"),  # A half goes up.
        ("30:5,40:5,50:7.5", 0.35, None, "5.00"),
    ],
)
def test_points_for_late_work(pairs, rate, penalty, points):
    assert str(Scale.parse(pairs, penalty).points_for(rate, late=True)) == points


@given(st.floats(0, 1))
def test_work_on_time_gets_what_numpy_interpolates(rate):
    points = Scale.parse(USUAL, "50").points_for(rate, late=False)

    expected = np.interp(100 * rate, [30, 46, 49], [5, 8, 10])
    assert float(points) == pytest.approx(expected, abs=0.00501)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--scale 30:5,46:4", "falls from 30:5 to 46:4"),
        ("--scale 46:8,30:5", "must rise"),
        ("--scale 30:5,30:6", "must rise"),
        ("--scale 0.3:5,0.49:10", "in per cent"),
        ("--scale 30:5,146:8", "past 100%"),
        ("--scale 30:5,5,46:8", "it has '5'"),
        ("--scale 30:-5,46:8", "negative"),
        ("--scale 30:nan", "PERCENT:POINTS"),
        ("--scale=", "PERCENT:POINTS"),
        ("--late-penalty 10", "Add --scale"),
        (f"--scale {USUAL} --late-penalty 101", "from 0 to 100"),
        (f"--scale {USUAL} --late-penalty=-1", "from 0 to 100"),
    ],
)
def test_a_bad_scale_is_refused_before_any_run_is_read(refused, options, expected):
    assert expected in refused("grades", *options.split())


@pytest.mark.parametrize(("penalty", "is_warned_of"), [("0.1", True), ("0", False), ("1", False)])
def test_a_penalty_that_looks_like_a_fraction_is_pointed_out(cli, penalty, is_warned_of):
    run = ROOT / "results/reference"
    result = cli("grades", run, "--scale", USUAL, "--late-penalty", penalty)

    assert (f"takes off only {penalty}%" in result.err) == is_warned_of


def test_the_table_has_points_and_no_long_decimals(cli):
    result = cli("grades", ROOT / "results/reference", "--scale", USUAL, "--late-penalty", 10)

    [line] = [line for line in result.out.splitlines() if line.startswith("hold-at-25")]
    assert line.split()[-2:] == ["47.89%", "9.26"]
    assert "nobody as late" in result.err
    assert "Notes" not in result.out  # Not even for the built-in optimal.


def test_the_earliest_run_gives_no_points_without_a_figure(cli):
    result = cli("grades", DATA / "format-1", "--scale", "0:1,50:1", "--format", "json")

    rows = by_name(result.json["students"])
    assert rows["zoë"]["points"] == 1
    assert rows["dicey"]["points"] is None
    assert "no points for dicey" in result.err
    assert (rows["bold"]["status"], rows["bold"]["points"]) == ("rejected", 0)
