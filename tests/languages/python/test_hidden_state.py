"""A table of a strategy with hidden state would be a silently wrong result.

The strategies here share their runs. The goal is 30, which keeps their tables small.
"""

import pytest
from live_pairings import pairings_against
from pytest import approx
from support import by_name, warnings_of, write, write_all

from tournament.entrants import examine
from tournament.runs import stopping

pytestmark = pytest.mark.xdist_group("hidden-state")

OPTIONS = ("--baseline", "hold-at-8", "--goal", 30)
GAMES = 60
GAMES_IN_A_LOAD = 20  # So that each is loaded at least three times.

TALLY = """
    n = 0
    def bump():
        global n
        n += 1
"""

REPEATABLE = {
    "counter": """
        n = 0
        def should_roll(turn_total, score, opponent_score):
            global n
            n += 1
            return turn_total < 8 + n % 5
    """,
    "late-counter": """
        n = 0
        def should_roll(turn_total, score, opponent_score):
            global n
            n += 1
            return turn_total < (10 if n < 10**8 else 5)
    """,
    "rare-counter": """
        n = [0]
        def should_roll(turn_total, score, opponent_score):
            n[0] += (score, opponent_score) == (27, 2)
            return turn_total < (10 if n[0] < 999 else 5)
    """,
    "mutable-default": """
        def should_roll(turn_total, score, opponent_score, seen=[]):
            seen.append(score)
            return turn_total < 10
    """,
    "attribute": """
        def should_roll(turn_total, score, opponent_score):
            should_roll.n = getattr(should_roll, "n", 0) + 1
            return turn_total < 10
    """,
    "closure": """
        def make():
            n = 0
            def should_roll(turn_total, score, opponent_score):
                nonlocal n
                n += 1
                return turn_total < 10
            return should_roll
        should_roll = make()
    """,
    "itertools": """
        import itertools
        calls = itertools.count()
        def should_roll(turn_total, score, opponent_score):
            return turn_total < 10 + (next(calls) > 10**8)
    """,
    "generator": """
        def limits():
            for n in range(10**9):
                yield 10
        limit = limits()
        def should_roll(turn_total, score, opponent_score):
            return turn_total < next(limit)
    """,
    "in-a-cache": """
        import functools
        state = functools.lru_cache(lambda: [0])
        def should_roll(turn_total, score, opponent_score):
            state()[0] += 1
            return turn_total < 10
    """,
    "cached-object": """
        import functools
        class State:
            n = 0
            def bump(self): self.n += 1
        state = functools.cache(State)
        def should_roll(turn_total, score, opponent_score):
            state().bump()
            return turn_total < 10
    """,
    "cached-closure": """
        import functools
        @functools.lru_cache
        def counter():
            n = 0
            def bump():
                nonlocal n
                n += 1
            return bump
        def should_roll(turn_total, score, opponent_score):
            counter()()
            return turn_total < 10
    """,
    "cached-iterator": """
        import functools, itertools
        calls = functools.cache(lambda: itertools.count())
        def should_roll(turn_total, score, opponent_score):
            return turn_total < 10 + (next(calls()) > 10**8)
    """,
    "class-as-self": """
        class Memory:
            n = 0
            def bump(self): self.n += 1
        def should_roll(turn_total, score, opponent_score):
            Memory.bump(Memory)
            return turn_total < 10
    """,
    "nested-class": """
        class Player:
            class Memory:
                n = 0
            def should_roll(self, turn_total):
                self.Memory.n += 1
                return turn_total < (10 if self.Memory.n < 10**8 else 5)
    """,
    "metaclass": """
        class Counting(type):
            def __call__(cls):
                cls.games += 1
                return super().__call__()
        class Player(metaclass=Counting):
            games = 0
            def should_roll(self, turn_total): return turn_total < 10
    """,
    "late-helper": """
        class Player:
            def __init__(self):
                from _tally import bump
                bump()
            def should_roll(self, turn_total): return turn_total < 10
    """,
    "on-a-logger": """
        import logging
        log = logging.getLogger("mine")
        log.n = 0
        def should_roll(turn_total, score, opponent_score):
            log.n += 1
            return turn_total < 10
    """,
    "in-builtins": """
        import builtins
        builtins.n = 0
        def should_roll(turn_total, score, opponent_score):
            builtins.n += 1
            return turn_total < 10
    """,
    "in-environment": """
        import os
        os.environ["N"] = "0"
        def should_roll(turn_total, score, opponent_score):
            os.environ["N"] = str(int(os.environ["N"]) + 1)
            return turn_total < 10
    """,
    "in-helper": """
        import _tally
        def should_roll(turn_total, score, opponent_score):
            _tally.n += 1
            return turn_total < 10
    """,
    "sticky-flag": """
        scared = False
        def should_roll(turn_total, score, opponent_score):
            global scared
            scared = scared or opponent_score > 27
            return turn_total < 10 + 5 * scared
    """,
    "wrong-cache": """
        limits = {}
        def should_roll(turn_total, score, opponent_score):
            return turn_total < limits.setdefault(score, 10 + opponent_score // 9)
    """,
    "instance": """
        class Player:
            last = 0
            def should_roll(self, turn_total, score):
                stuck, self.last = score == self.last, score
                return turn_total < 10 + stuck
    """,
    "instance-memo": """
        class Player:
            def __init__(self): self.memo = {}
            def should_roll(self, turn_total, score):
                return turn_total < self.memo.setdefault(score, 12)
    """,
    "per-game-list": """
        class Player:
            def __init__(self):
                self.left = [10] * 2000
            def should_roll(self, turn_total, score, opponent_score):
                return turn_total < self.left.pop()
    """,
    "random": """
        import random
        def should_roll(turn_total, score, opponent_score):
            return turn_total < random.randint(5, 15)
    """,
    "rarely-random": """
        from random import random
        def should_roll(turn_total, score, opponent_score):
            return turn_total < 10 or random() < 1e-9
    """,
    "endgame-random": """
        def should_roll(turn_total, score, opponent_score):
            if (score, opponent_score) == (27, 2):
                import random
                return random.random() < 0.999999
            return turn_total < 10
    """,
    "random-at-import": """
        import random
        LIMIT = random.choice([10] * 99 + [5])
        def should_roll(turn_total, score, opponent_score):
            return turn_total < LIMIT
    """,
    "own-generator": """
        import random
        mine = random.Random(1)
        def should_roll(turn_total, score, opponent_score):
            return turn_total < 10 or mine.random() < 1e-9
    """,
    "unseeded": """
        import random
        mine = random.Random()
        def should_roll(turn_total, score, opponent_score):
            return turn_total < mine.randint(5, 15)
    """,
    "numpy-global": """
        import numpy as np
        def should_roll(turn_total, score, opponent_score):
            return turn_total < 5 + 10 * np.random.rand()
    """,
    "numpy-unseeded": """
        import numpy as np
        mine = np.random.default_rng()
        def should_roll(turn_total, score, opponent_score):
            return turn_total < 5 + 10 * mine.random()
    """,
    "numpy-seeded": """
        import numpy as np
        mine = np.random.default_rng(1)
        def should_roll(turn_total, score, opponent_score):
            return turn_total < 10 or mine.random() < 1e-9
    """,
}

UNREPEATABLE = {
    "time": """
        import time
        def should_roll(turn_total): return turn_total < 10 or time.time() < 0
    """,
    "from-time": """
        from time import perf_counter
        START = perf_counter()
        def should_roll(turn_total): return turn_total < 10
    """,
    "datetime": """
        from datetime import datetime as when
        def should_roll(turn_total): return turn_total < 10 or when.now().year < 0
    """,
    "date-at-import": """
        import datetime
        print(datetime.date.today())
        def should_roll(turn_total): return turn_total < 10
    """,
    "numpy-now": """
        import numpy as np
        def should_roll(turn_total):
            return turn_total < 10 or np.datetime64("now") < np.datetime64("1999")
    """,
    "pandas-now": """
        import pandas as pd
        limit = 10 + (pd.Timestamp.now().year < 0)
        def should_roll(turn_total): return turn_total < limit
    """,
    "uuid": """
        import uuid
        limit = 10 + (uuid.uuid1().int < 0)
        def should_roll(turn_total): return turn_total < limit
    """,
    "urandom": """
        import os
        def should_roll(turn_total): return turn_total < 10 or os.urandom(8) == b""
    """,
    "secrets": """
        import secrets
        def should_roll(turn_total): return turn_total < 10 or not secrets.randbits(64)
    """,
}

# Each of these holds at 12.
STATELESS = {
    "lru": """
        import functools
        @functools.lru_cache(maxsize=64)
        def should_roll(turn_total, score, opponent_score): return turn_total < 12
    """,
    "unbounded": """
        import functools
        @functools.cache
        def limit(score): return [12]
        def should_roll(turn_total, score, opponent_score): return turn_total < limit(score)[0]
    """,
    "roomy": """
        import functools
        @functools.lru_cache
        def limit(score): return 12
        def should_roll(turn_total, score, opponent_score): return turn_total < limit(score)
    """,
    "memo": """
        memo = {}
        def should_roll(turn_total, score, opponent_score):
            return turn_total < memo.setdefault((score, opponent_score), 12)
    """,
    "default-memo": """
        def should_roll(turn_total, score, opponent_score, memo={}):
            return memo.setdefault(turn_total, turn_total < 12)
    """,
    "lazy": """
        table = None
        def should_roll(turn_total, score, opponent_score):
            global table
            table = table or [12] * 100
            return turn_total < table[score]
    """,
    "cached-property": """
        import functools
        class Player:
            @functools.cached_property
            def limit(self): return 12
            def should_roll(self, turn_total): return turn_total < self.limit
    """,
    "lazy-number": """
        limit = None
        def should_roll(turn_total):
            global limit
            limit = limit or 12
            return turn_total < limit
    """,
    "filled-in-one-go": """
        limits, table = [], {}
        def should_roll(turn_total, score):
            if len(table) == 0:
                table.update((n, 12) for n in range(100))
                limits.extend(table.values())
            return turn_total < limits[score]
    """,
    "set-of-words": """
        def should_roll(turn_total): return turn_total < 4 * len(max({"low", "top"}, key=hash))
    """,
    "seeded-table": """
        import numpy as np
        rng = np.random.RandomState(0)
        assert isinstance(np.random.mtrand._rand, np.random.RandomState)
        limit = rng.uniform(11.1, 11.9)
        def should_roll(turn_total): return turn_total < limit
    """,
    "large-class-memo": """
        MEMO = {}
        class Player:
            def should_roll(self, turn_total, score, opponent_score):
                return MEMO.setdefault((turn_total, score, opponent_score), turn_total < 12)
    """,
    "reads-a-file": """
        import os
        class Player:
            def __init__(self):
                self.text = open(os.path.join(os.path.dirname(__file__), "prints.py")).read()
            def should_roll(self, turn_total): return turn_total < 12
    """,
    "csv-log": """
        import csv
        log = csv.writer(open("log", "w"))
        def should_roll(turn_total):
            log.writerow([turn_total])
            return turn_total < 12
    """,
    "temporary": """
        import tempfile
        with tempfile.TemporaryDirectory() as folder:
            open(folder + "/a", "w").close()
        def should_roll(turn_total): return turn_total < 12
    """,
    "unused-imports": """
        import random, time, datetime, secrets, logging, numpy.random
        random.seed(3)
        def should_roll(turn_total, score, opponent_score): return turn_total < 12
    """,
    "numpy-table": """
        import numpy as np
        limits = np.full((100, 100), 12)
        def should_roll(turn_total, score, opponent_score):
            return turn_total < limits[score, opponent_score]
    """,
    "prints": """
        def should_roll(turn_total, score, opponent_score):
            print("thinking", turn_total)
            return turn_total < 12
    """,
    "code-that-never-runs": """
        import datetime, itertools, random, time
        games = itertools.count()
        def should_roll(turn_total):
            print("thinking")
            return turn_total < 12
        def main():
            global total
            total = next(games) + random.randint(1, 6) + time.time()
            print(datetime.datetime.now())
        if __name__ == "__main__":
            print(datetime.date.today())
            main()
    """,
}


@pytest.fixture(scope="module", autouse=True)
def short_loads():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stopping, "BLOCK", GAMES_IN_A_LOAD)
        # Each trial would import pandas again. What the trials find is for test_doubt.py.
        patch.setattr(examine, "TRIAL_LOADS", examine.TRIAL_LOADS[:1])
        yield


@pytest.fixture(scope="module")
def repeatable(shared_run, shared_folder):
    write(shared_folder / "repeatable" / "_tally.py", TALLY)
    write_all(shared_folder / "repeatable", REPEATABLE)
    return shared_run("repeatable", *OPTIONS, "--jobs", 2, games=GAMES)


@pytest.fixture(scope="module")
def others(shared_folder):
    folder = write_all(shared_folder / "others", UNREPEATABLE | STATELESS)
    return pairings_against("hold-at-8", folder, "hold-at-12", goal=30, games=GAMES_IN_A_LOAD)


@pytest.mark.parametrize("name", REPEATABLE)
def test_hidden_state_is_played_live(repeatable, name):
    assert by_name(repeatable["standings"])[name]["live"]
    assert "played live" in warnings_of(repeatable, name)
    assert "not repeat" not in warnings_of(repeatable, name)


@pytest.mark.usefixtures("with_fresh_forkers")
def test_it_all_repeats_with_the_seed(shared_run, repeatable):
    assert repeatable["rejected"] == []
    assert shared_run("repeatable", *OPTIONS, "--jobs", 1, games=GAMES) == repeatable


@pytest.mark.parametrize("name", UNREPEATABLE)
def test_the_clock_and_system_randomness_get_a_warning(others, name):
    assert "played live" in others[name]["warnings"]
    assert "will not repeat" in others[name]["warnings"]


@pytest.mark.parametrize("name", STATELESS)
def test_a_mere_cache_is_not_state(others, name):
    assert "played live" not in others[name]["warnings"]
    for seat in ("exact_first", "exact_second"):
        assert others[name][seat] == approx(others["hold-at-12"][seat], abs=1e-12)
