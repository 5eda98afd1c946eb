"""What one thread asks of the library leaves every other thread alone."""

import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from small_games import hold_at, tabulated

from tournament import Rules
from tournament.engine import optimal, turns
from tournament.engine.compiling import interpreted
from tournament.support.errors import flag, naming_flags
from tournament.support.files import replacing
from tournament.support.parallel import for_each, stream
from tournament.support.quiet import without_warnings

RULES = Rules(goal=30)
PATIENCE = 60  # Seconds. Only a test that is about to fail waits so long.


def on_another_thread(function, *arguments):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def turn_table_of(limit):
    return tabulated(hold_at(limit), RULES).turns


@pytest.fixture
def compiled_calls(monkeypatch):
    """Stands in for the machine code that fills a turn table, and lists the calls to it."""
    calls = []
    monkeypatch.setattr(turns._fill, "_compiled", lambda *arguments: calls.append(arguments))
    return calls


def test_interpreting_gives_the_same_bits():
    compiled = turn_table_of(9)
    with interpreted():
        np.testing.assert_equal(turn_table_of(9), compiled)


def test_interpreting_calls_no_compiled_code_until_it_ends(compiled_calls):
    with interpreted():
        turn_table_of(9)
    assert len(compiled_calls) == 0
    turn_table_of(9)
    assert len(compiled_calls) == 1


def test_interpreting_leaves_other_threads_compiled(compiled_calls):
    with interpreted():
        on_another_thread(turn_table_of, 9)
    assert len(compiled_calls) == 1


def test_interpreting_covers_the_threads_own_workers(compiled_calls):
    with interpreted():
        for_each(turn_table_of, [8, 9], jobs=2)
    assert len(compiled_calls) == 0


def test_naming_flags_leaves_other_threads_alone():
    with naming_flags():
        assert flag("time-limit") == "--time-limit"
        assert on_another_thread(flag, "time-limit") == "time_limit"


@pytest.mark.filterwarnings("error")
def test_a_stream_can_be_left_early_without_a_warning():
    results = stream(abs, range(1000), jobs=2)
    assert next(results) == 0
    results.close()


def test_threads_that_hide_warnings_leave_the_filters_as_they_were():
    before = list(warnings.filters)
    second_is_in, first_is_out = threading.Event(), threading.Event()

    def hide_until_the_first_is_out():
        with without_warnings():
            second_is_in.set()
            assert first_is_out.wait(PATIENCE)

    with ThreadPoolExecutor(1) as pool:
        with without_warnings():
            second = pool.submit(hide_until_the_first_is_out)
            second_is_in.wait(0.2)  # It has its chance to come in, if nothing stops it.
        first_is_out.set()
        second.result()
    assert warnings.filters == before


def test_two_threads_can_write_one_file(tmp_path):
    path = tmp_path / "shared"

    def write_second():
        with replacing(path) as file:
            file.write(b"second, and longer")

    with replacing(path) as file:
        file.write(b"first")
        on_another_thread(write_second)
    assert path.read_bytes() == b"first"


def test_a_long_solve_holds_up_only_those_who_want_it(monkeypatch):
    long_game = Rules(goal=17, sides=17)
    has_started, may_finish = threading.Event(), threading.Event()
    real_solve = optimal._solve

    def held_solve(rules, opponent):
        if rules == long_game:
            has_started.set()
            assert may_finish.wait(PATIENCE)
        return real_solve(rules, opponent)

    monkeypatch.setattr(optimal, "_solve", held_solve)
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.submit(optimal.solve, long_game), pool.submit(optimal.solve, long_game)
        assert has_started.wait(PATIENCE)
        optimal.solve(Rules(goal=5))
        may_finish.set()
        assert first.result() is second.result()
