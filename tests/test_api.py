"""`import tournament`."""

import json
import random
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from pytest import approx
from support import write

import tournament
from tournament import Strategy, TournamentError


def dicey(turn_total):
    return turn_total < random.randint(15, 25)


def test_it_gives_the_numbers_of_the_command_line_and_saves_nothing(run, tmp_path):
    write(
        "dicey.py",
        "import random\ndef should_roll(turn_total): return turn_total < random.randint(15, 25)",
    )
    expected = run("dicey.py", "hold-at-20", "optimal")
    for entrant in (dicey, Path("dicey.py")):
        results = tournament.run([entrant, "hold-at-20", "optimal"], games=2000, seed=1)
        pd.testing.assert_frame_equal(
            results.pairings, pd.DataFrame(expected["pairings"]), check_exact=True
        )
        assert results.standings.win_rate.tolist() == [r["win_rate"] for r in expected["standings"]]
    assert results.matrix.loc["optimal", "hold-at-20"] == approx(0.5399202474, abs=1e-9)
    assert list(results.matrix.index) == list(results.standings.name)
    assert not (tmp_path / "results").exists()


def test_a_script_needs_no_main_guard():
    script = """
        from random import random
        from tournament import Strategy, run

        LIMIT = 25
        class Steady:
            def should_roll(self, turn_total):
                return turn_total < LIMIT

        def gambler(turn_total):
            return random() < 0.8

        field = [lambda turn_total: turn_total < 20, lambda: True, Steady, gambler, Strategy("five", lambda rolls: rolls < 5)]
        first = run(field, games=200, seed=1)
        random()
        assert first.pairings.equals(run(field, games=200, seed=1).pairings)
        print(first.standings.set_index("name").live.to_json())
    """
    done = subprocess.run(
        [sys.executable, write("script.py", script)], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {
        "Steady": False,
        "five": False,
        "gambler": True,
        "lambda": False,
        "lambda#2": False,
    }


def test_results_show_as_a_table_in_which_text_stays_text():
    results = tournament.run(
        [Strategy("<b>", lambda: 0.7), Strategy("<i>", lambda: 1 / 0), "optimal"], exact=True
    )
    html = results._repr_html_()
    assert "<table" in html and "&lt;b&gt;" in html and "<b>" not in html and "<i>" not in html
    assert "ZeroDivisionError" in results.rejected[0]["reason"] and "Rejected: <i>" in repr(results)


@pytest.mark.parametrize(
    ("entrants", "options", "cause"),
    [
        (["optimul"], {}, "Did you mean"),
        ([], {}, "is empty"),
        ([20], {}, "An entrant is"),
        ({"a": dicey}, {}, "Strategy"),
        (None, {"games": 2.5}, "whole number"),
        ([lambda: 5, "hold-at-2", "hold-at-3"], {"strict": True}, "1 entrant cannot play"),
    ],
)
def test_bad_input_raises(entrants, options, cause):
    with pytest.raises(TournamentError, match=cause):
        tournament.run(entrants, **options)


def test_the_public_names_stay():
    released = "DiceStatistics Die Results Rules Strategy TournamentError Variant hookimpl optimal_policy run"
    assert set(tournament.__all__) == {*released.split(), "__version__"}
    assert all(hasattr(tournament, name) for name in tournament.__all__)
