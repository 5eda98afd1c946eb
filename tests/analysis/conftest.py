"""Spares the tests of analyses what they do not look at."""

from contextlib import chdir, nullcontext
from functools import partial

import pytest
from support import HOLD_AT_20, write

from tournament.analysis.tips import advise
from tournament.entrants.find import find
from tournament.options.keywords import options_from
from tournament.processes.pool import Pool

LIMITS = options_from({}).limits


def analyse_in(pool, monkeypatch):
    for module in ("explain", "evaluate", "solving", "tune", "check"):
        monkeypatch.setattr(f"tournament.analysis.{module}.Pool", lambda limits: nullcontext(pool))


@pytest.fixture(scope="module")
def shared_pool(tmp_path_factory):
    """Starting a pool costs more than analysing a small game."""
    with Pool(LIMITS) as pool:
        # Its processes start where its first one did, and a test's own folder does not last.
        with chdir(tmp_path_factory.mktemp("pool")):
            find([write("first.py", HOLD_AT_20)], options_from({}), pool)
        yield pool


@pytest.fixture
def in_shared_pool(shared_pool, monkeypatch):
    analyse_in(shared_pool, monkeypatch)


@pytest.fixture
def in_own_pool(in_shared_pool, monkeypatch):
    """Takes the shared one's place for Java, whose compiler keeps the options of its first use."""
    with Pool(LIMITS) as pool:
        analyse_in(pool, monkeypatch)
        yield


@pytest.fixture
def with_one_tip(monkeypatch):
    """For a test of mistakes, since finding and trying tips is most of what `explain` does."""
    monkeypatch.setattr("tournament.analysis.explain.advise", partial(advise, most=1))
