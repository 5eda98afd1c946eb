"""Only the command line speaks of flags, and only it prints remarks."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tournament import Rules, TournamentError
from tournament.pig.strategy import Entry
from tournament.support.errors import flag, naming_flags
from tournament.support.seeds import seed_or_random


@pytest.mark.parametrize(
    ("name", "value", "call"),
    [
        ("goal", 0, lambda: Rules(goal=0)),
        ("sides", 1, lambda: Rules(sides=1)),
        ("seed", -1, lambda: seed_or_random(-1)),
        ("entry", "choice", lambda: Entry.parse("choice")),
    ],
)
def test_an_option_is_named_as_its_user_wrote_it(refused, name, value, call):
    assert refused("run", f"--{name}", value).startswith(f"Error: --{name} must ")
    with pytest.raises(TournamentError, match=f"^{name} must "):
        call()


def test_worker_threads_name_flags_too():
    with naming_flags(), ThreadPoolExecutor() as pool:
        assert pool.submit(flag, "goal").result() == "--goal"
