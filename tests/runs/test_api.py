"""`import tournament`."""

import json
import random
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from playing import figures
from pytest import approx
from support import ROOT, holds_at, write

import tournament
from tournament import Strategy, TournamentError

pytestmark = pytest.mark.xdist_group("api")

DICEY = "import random\ndef should_roll(turn_total): return turn_total < random.randint(15, 25)"


def dicey(turn_total):
    return turn_total < random.randint(15, 25)


def test_it_gives_the_numbers_of_the_command_line_and_saves_nothing(run):
    write("dicey.py", DICEY)
    expected = run("dicey.py", "hold-at-20", "optimal", "--goal", 30, games=200)
    for entrant in (dicey, Path("dicey.py")):
        results = tournament.run([entrant, "hold-at-20", "optimal"], goal=30, games=200, seed=1)
        pd.testing.assert_frame_equal(
            results.pairings, pd.DataFrame(expected["pairings"]), check_exact=True
        )
        assert results.standings.win_rate.tolist() == list(figures(expected).values())
    assert not Path("results").exists()


def test_the_matrix_is_in_order_of_rank():
    results = tournament.run(["hold-at-20", "optimal"], exact=True)
    assert list(results.matrix.index) == ["optimal", "hold-at-20"]
    assert results.matrix.loc["optimal", "hold-at-20"] == approx(0.5399202474, abs=1e-9)


def test_threads_can_run_and_check_at_once():
    write("dicey.py", DICEY)
    for student, limit in (("ann", 5), ("bo", 12)):  # Each has its own file of one name.
        write(f"{student}/limit.txt", str(limit))
        write(f"{student}/pig.py", "limit = int(open('limit.txt').read())\n" + holds_at("limit"))
    calls = [
        lambda: tournament.run(["ann", "dicey.py"], goal=20, games=200, seed=1).standings,
        lambda: tournament.run(["bo", "optimal"], goal=23, variant="two-dice", seed=2).standings,
        lambda: tournament.check("bo/pig.py", goal=21, seed=3).passed,
        lambda: tournament.check("dicey.py", goal=22, games=200, seed=4).passed,
    ]
    all_are_ready = threading.Barrier(len(calls))

    def with_the_others(call):
        all_are_ready.wait()
        return call()

    folder = Path.cwd()
    with ThreadPoolExecutor(len(calls)) as threads:
        together = list(threads.map(with_the_others, calls))

    assert Path.cwd() == folder
    for found, call in zip(together, calls, strict=True):
        assert len(found) > 0
        pd.testing.assert_frame_equal(found, call(), check_exact=True)


def test_only_the_command_line_and_an_entrants_own_process_change_folder():
    package = ROOT / "tournament"
    changing = {
        path.relative_to(package).as_posix()
        for path in package.rglob("*.py")
        if re.search(r"\bchdir\(", path.read_text(encoding="utf-8"))
    }
    assert "cli/run.py" in changing
    in_the_library = {path for path in changing if not path.startswith("cli/")}
    assert in_the_library == {"languages/python/folder.py"}


SCRIPT = """
    import functools, json
    from random import random

    import config
    from tournament import Strategy, run

    config.LIMIT = 5

    @functools.cache
    def limit(n=5):
        return n and 1 + limit(n - 1)

    class Steady:
        def should_roll(self, turn_total):
            return turn_total < limit()

    def changed(turn_total):
        return turn_total < config.LIMIT

    def imports_late(turn_total):
        import config
        return turn_total < config.LIMIT

    def counts(turn_total):
        config.tick()
        return turn_total < (5 if config.n < 500 else 20)

    def gambler(turn_total):
        return random() < 0.8

    def standings(*entrants):
        results = run(entrants, baseline="hold-at-5", goal=20, games=1000, seed=1)
        return results.standings.to_dict("records")

    five = Strategy("five", lambda rolls: rolls < 5)
    nameless = [lambda turn_total: turn_total < 9, lambda: True]
    first = standings(Steady, changed, imports_late, counts, gambler, five, *nameless)
    random()
    print(json.dumps({"standings": first, "again": standings(gambler)}))
"""


@pytest.fixture(scope="module")
def scripted(tmp_path_factory):
    """What a script prints that has no main guard, and a helper module beside it."""
    folder = tmp_path_factory.mktemp("script")
    write(folder / "config.py", "LIMIT = 20\nn = 0\ndef tick():\n    global n\n    n += 1")
    script = write(folder / "script.py", SCRIPT)
    return json.loads(subprocess.check_output([sys.executable, script], cwd=folder))


def test_a_scripts_functions_and_classes_enter_under_their_names(scripted):
    assert figures(scripted, "live") == {
        "Steady": False,
        "changed": False,
        "imports-late": False,
        "counts": True,
        "gambler": True,
        "five": False,
        "lambda": False,
        "lambda#2": False,
    }


def test_a_scripts_own_random_numbers_change_no_result(scripted):
    assert scripted["again"][0]["win_rate"] == figures(scripted)["gambler"]


def test_helper_modules_play_as_they_are_in_the_script(scripted):
    rates = figures(scripted)
    assert rates["changed"] == rates["imports-late"] == approx(0.5, abs=1e-12)
    assert rates["counts"] > 0.6


def test_results_show_as_a_table_in_which_text_stays_text():
    entrants = [Strategy("<b>", lambda: 0.7), Strategy("<i>", lambda: 1 / 0), "optimal"]
    results = tournament.run(entrants, goal=20, exact=True)
    html = results._repr_html_()
    assert "<table" in html
    assert "&lt;b&gt;" in html
    assert not re.search("<b>|<i>", html)
    assert "ZeroDivisionError" in results.rejected[0]["reason"]
    assert "Rejected: <i>" in repr(results)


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


def test_one_object_keeps_its_memory_and_is_told_so():
    class Counter:
        calls = 0

        def should_roll(self):
            self.calls += 1
            return self.calls % 3 > 0

    warnings = tournament.run([Counter(), "hold-at-5"], goal=20, games=10).warnings
    assert "lasts from game to game" in warnings[-1]["message"]


def test_games_too_long_to_solve_get_no_optimal_figure():
    perilous = tournament.Variant("perilous", {1: 0.6}, lose_all=0.4)
    entrants = [lambda: True, "hold-at-39", "optimal"]
    results = tournament.run(entrants, variant=perilous, goal=40, exact=True)
    assert results.standings.vs_optimal.isna().all()
    assert "last too long" in results.rejected[0]["reason"]
