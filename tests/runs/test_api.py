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
        import functools
        from random import random
        from tournament import Strategy, run

        @functools.cache
        def limit(n=25):
            return n and 1 + limit(n - 1)

        class Steady:
            def should_roll(self, turn_total):
                return turn_total < limit()

        def gambler(turn_total):
            return random() < 0.8

        entrants = [lambda turn_total: turn_total < 20, lambda: True, Steady, gambler, Strategy("five", lambda rolls: rolls < 5)]
        first = run(entrants, games=200, seed=1)
        random()
        assert first.pairings.equals(run(entrants, games=200, seed=1).pairings)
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
    added = "check evaluate explain solve tune"
    assert set(tournament.__all__) == {*released.split(), *added.split(), "__version__"}
    assert all(hasattr(tournament, name) for name in tournament.__all__)


def test_helper_modules_play_as_they_are_in_the_caller():
    write("config.py", "LIMIT = 20\nn = 0\ndef tick():\n    global n\n    n += 1")
    script = """
        import config
        from tournament import run

        config.LIMIT = 5

        def changed(turn_total):
            return turn_total < config.LIMIT

        def imports_late(turn_total):
            import config
            return turn_total < config.LIMIT

        def counts(turn_total):
            config.tick()
            return turn_total < (5 if config.n < 5000 else 30)

        results = run([changed, imports_late, counts], baseline="hold-at-5", games=2000, seed=1)
        print(results.standings.set_index("name").win_rate.to_json(), results.rejected or "")
    """
    rates = json.loads(subprocess.check_output([sys.executable, write("script.py", script)]))
    assert rates["changed"] == rates["imports-late"] == 0.5 and rates["counts"] > 0.6


def test_one_object_keeps_its_memory_and_is_told_so():
    class Counter:
        calls = 0

        def should_roll(self):
            self.calls += 1
            return self.calls % 3 > 0

    warnings = tournament.run([Counter(), "hold-at-5"], games=10).warnings
    assert "lasts from game to game" in warnings[-1]["message"]


def test_games_too_long_to_solve_get_no_optimal_figure():
    perilous = tournament.Variant("perilous", {1: 0.6}, lose_all=0.4)
    entrants = [lambda: True, "hold-at-39", "optimal"]
    results = tournament.run(entrants, variant=perilous, goal=40, exact=True)
    assert results.standings.vs_optimal.isna().all()
    assert "last too long" in results.rejected[0]["reason"]
