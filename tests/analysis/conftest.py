"""Starting a pool costs more than analysing a small game, so tests may share one."""

from contextlib import nullcontext

import pytest

from tournament.options.keywords import options_from
from tournament.processes.pool import Pool

LIMITS = options_from({}).limits


def analyse_in(pool, monkeypatch):
    for module in ("explain", "evaluate", "solving", "tune", "check"):
        monkeypatch.setattr(f"tournament.analysis.{module}.Pool", lambda limits: nullcontext(pool))


@pytest.fixture(scope="module")
def shared_pool():
    with Pool(LIMITS) as pool:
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
