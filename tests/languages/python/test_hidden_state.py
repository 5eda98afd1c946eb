"""A table of a strategy with hidden state would be a silently wrong result."""

from pytest import approx
from support import by_name, exact_seats, pairing, warnings_of, write, write_all

HEAD = "def should_roll(turn_total, score, opponent_score"

REPEATABLE = {
    "counter": f"n = 0\n{HEAD}):\n    global n\n    n += 1\n    return turn_total < 18 + n % 5",
    "late-counter": f"n = 0\n{HEAD}):\n    global n\n    n += 1\n    return turn_total < (20 if n < 10**8 else 5)",
    "rare-counter": f"n = [0]\n{HEAD}):\n    n[0] += (score, opponent_score) == (88, 97)\n    return turn_total < (20 if n[0] < 999 else 5)",
    "mutable-default": f"{HEAD}, seen=[]):\n    seen.append(score)\n    return turn_total < 20",
    "attribute": f"{HEAD}):\n    should_roll.n = getattr(should_roll, 'n', 0) + 1\n    return turn_total < 20",
    "closure": f"def make():\n    n = 0\n    {HEAD}):\n        nonlocal n\n        n += 1\n        return turn_total < 20\n    return should_roll\nshould_roll = make()",
    "itertools": f"import itertools\ncalls = itertools.count()\n{HEAD}):\n    return turn_total < 20 + (next(calls) > 10**8)",
    "generator": f"def limits():\n    for n in range(10**9):\n        yield 20\nlimit = limits()\n{HEAD}):\n    return turn_total < next(limit)",
    "in-a-cache": f"import functools\nstate = functools.lru_cache(lambda: [0])\n{HEAD}):\n    state()[0] += 1\n    return turn_total < 20",
    "cached-object": f"import functools\nclass S:\n    n = 0\n    def bump(self): self.n += 1\nstate = functools.cache(S)\n{HEAD}):\n    state().bump()\n    return turn_total < 20",
    "cached-closure": f"import functools\n@functools.lru_cache\ndef counter():\n    n = 0\n    def bump():\n        nonlocal n\n        n += 1\n    return bump\n{HEAD}):\n    counter()()\n    return turn_total < 20",
    "cached-iterator": f"import functools, itertools\ncalls = functools.cache(lambda: itertools.count())\n{HEAD}):\n    return turn_total < 20 + (next(calls()) > 10**8)",
    "class-as-self": f"class M:\n    n = 0\n    def bump(self): self.n += 1\n{HEAD}):\n    M.bump(M)\n    return turn_total < 20",
    "metaclass": "class M(type):\n    def __call__(cls):\n        cls.games += 1\n        return super().__call__()\nclass A(metaclass=M):\n    games = 0\n    def should_roll(self, turn_total): return turn_total < 20",
    "late-helper": "class A:\n    def __init__(self):\n        from _tally import bump\n        bump()\n    def should_roll(self, turn_total): return turn_total < 20",
    "on-a-logger": f"import logging\nlog = logging.getLogger('x')\nlog.n = 0\n{HEAD}):\n    log.n += 1\n    return turn_total < 20",
    "in-builtins": f"import builtins\nbuiltins.n = 0\n{HEAD}):\n    builtins.n += 1\n    return turn_total < 20",
    "in-environment": f"import os\nos.environ['N'] = '0'\n{HEAD}):\n    os.environ['N'] = str(int(os.environ['N']) + 1)\n    return turn_total < 20",
    "in-helper": f"import _tally\n{HEAD}):\n    _tally.n += 1\n    return turn_total < 20",
    "sticky-flag": f"scared = False\n{HEAD}):\n    global scared\n    scared = scared or opponent_score > 90\n    return turn_total < 20 + 5 * scared",
    "wrong-cache": f"limits = {{}}\n{HEAD}):\n    return turn_total < limits.setdefault(score, 20 + opponent_score // 9)",
    "instance": "class A:\n    last = 0\n    def should_roll(self, turn_total, score):\n        stuck, self.last = score == self.last, score\n        return turn_total < 20 + stuck",
    "per-game-list": "class A:\n    def __init__(self):\n        self.left = [20] * 2000\n    def should_roll(self, turn_total, score, opponent_score):\n        return turn_total < self.left.pop()",
    "random": f"import random\n{HEAD}):\n    return turn_total < random.randint(15, 25)",
    "rarely-random": f"from random import random\n{HEAD}):\n    return turn_total < 20 or random() < 1e-9",
    "endgame-random": f"{HEAD}):\n    if (score, opponent_score) == (96, 98):\n        import random\n        return random.random() < 0.999999\n    return turn_total < 20",
    "random-at-import": f"import random\nLIMIT = random.choice([20] * 99 + [5])\n{HEAD}):\n    return turn_total < LIMIT",
    "own-generator": f"import random\nmine = random.Random(1)\n{HEAD}):\n    return turn_total < 20 or mine.random() < 1e-9",
    "unseeded": f"import random\nmine = random.Random()\n{HEAD}):\n    return turn_total < mine.randint(15, 25)",
    "numpy-global": f"import numpy as np\n{HEAD}):\n    return turn_total < 15 + 10 * np.random.rand()",
    "numpy-unseeded": f"import numpy as np\nmine = np.random.default_rng()\n{HEAD}):\n    return turn_total < 15 + 10 * mine.random()",
    "numpy-seeded": f"import numpy as np\nmine = np.random.default_rng(1)\n{HEAD}):\n    return turn_total < 20 or mine.random() < 1e-9",
}
UNREPEATABLE = {
    "time": f"import time\n{HEAD}):\n    return turn_total < 20 or time.time() < 0",
    "from-time": f"from time import perf_counter\nSTART = perf_counter()\n{HEAD}):\n    return turn_total < 20",
    "datetime": f"from datetime import datetime as when\n{HEAD}):\n    return turn_total < 20 or when.now().year < 0",
    "numpy-now": f"import numpy as np\n{HEAD}):\n    return turn_total < 20 or np.datetime64('now') < np.datetime64('1999')",
    "urandom": f"import os\n{HEAD}):\n    return turn_total < 20 or os.urandom(8) == b''",
    "secrets": f"import secrets\n{HEAD}):\n    return turn_total < 20 or not secrets.randbits(64)",
}
STATELESS = {
    "lru": f"import functools\n@functools.lru_cache(maxsize=64)\n{HEAD}):\n    return turn_total < 25",
    "unbounded": f"import functools\n@functools.cache\ndef limit(score): return [25]\n{HEAD}):\n    return turn_total < limit(score)[0]",
    "roomy": f"import functools\n@functools.lru_cache\ndef limit(score): return 25\n{HEAD}):\n    return turn_total < limit(score)",
    "memo": f"memo = {{}}\n{HEAD}):\n    return turn_total < memo.setdefault((score, opponent_score), 25)",
    "default-memo": f"{HEAD}, memo={{}}):\n    return memo.setdefault(turn_total, turn_total < 25)",
    "lazy": f"table = None\n{HEAD}):\n    global table\n    table = table or [25] * 100\n    return turn_total < table[score]",
    "instance-memo": "class A:\n    def __init__(self):\n        self.memo = {}\n    def should_roll(self, turn_total, score):\n        return turn_total < self.memo.setdefault(score, 25)",
    "large-class-memo": "MEMO = {}\nclass A:\n    def should_roll(self, turn_total, score, opponent_score):\n        return MEMO.setdefault((turn_total, score, opponent_score), turn_total < 25)",
    "reads-a-file": "import os\nclass A:\n    def __init__(self):\n        self.text = open(os.path.join(os.path.dirname(__file__), 'prints.py')).read()\n    def should_roll(self, turn_total): return turn_total < 25",
    "csv-log": "import csv\nlog = csv.writer(open('log', 'w'))\ndef should_roll(turn_total):\n    log.writerow([turn_total])\n    return turn_total < 25",
    "temporary": "import tempfile\nwith tempfile.TemporaryDirectory() as d:\n    open(d + '/a', 'w').close()\ndef should_roll(turn_total): return turn_total < 25",
    "unused-imports": f"import random, time, datetime, secrets, logging, numpy.random\nrandom.seed(3)\n{HEAD}):\n    return turn_total < 25",
    "numpy-table": f"import numpy as np\nlimits = np.full((100, 100), 25)\n{HEAD}):\n    return turn_total < limits[score, opponent_score]",
    "prints": f"{HEAD}):\n    print('thinking', turn_total)\n    return turn_total < 25",
}


def test_hidden_state_is_played_live_and_repeats(run):
    write("class/_tally.py", "n = 0\ndef bump():\n    global n\n    n += 1")
    command = [write_all("class", REPEATABLE), "--baseline", "hold-at-20"]
    result = run(*command, "--jobs", 2, games=1200)
    assert result["rejected"] == []
    for name in REPEATABLE:
        assert by_name(result["standings"])[name]["live"], name
        assert "played live" in warnings_of(result, name)
        assert "not repeat" not in warnings_of(result, name), name
    assert run(*command, "--jobs", 1, games=1200) == result


def test_the_clock_and_system_randomness_get_a_warning(run):
    result = run(write_all("class", UNREPEATABLE), "--baseline", "hold-at-20", games=100)
    for name in UNREPEATABLE:
        assert "played live" in warnings_of(result, name), name
        assert "will not repeat" in warnings_of(result, name), name


def test_a_mere_cache_is_not_state(run):
    result = run(write_all("class", STATELESS), "--baseline", "hold-at-20")
    for name in STATELESS:
        assert "played live" not in warnings_of(result, name), name
        assert exact_seats(result, name, "hold-at-20")[0] == approx(0.5434824221, abs=1e-9)


def test_margins_widen_when_games_are_not_independent(run):
    """It is good or bad for a whole block of games at a time, so 20,000 games are 40 samples."""
    write(
        "moody.py",
        "import random\nN = random.choice([2, 20])\ndef should_roll(turn_total): return turn_total < N",
    )
    [row] = run("moody.py", "--baseline", "hold-at-20", games=20_000)["pairings"]
    assert 0.07 < row["margin"] < 0.15


def test_live_intervals_cover_the_exact_value(run):
    write(
        "family.py",
        """
        from tournament import Strategy, hookimpl

        def live(chance):
            return lambda history: chance

        @hookimpl
        def tournament_strategies():
            chances = [n / 201 for n in range(60, 200)]
            return [Strategy(f"live {c}", live(c)) for c in chances] + [
                Strategy(f"exact {c}", lambda c=c: c) for c in chances
            ]
        """,
    )
    rows = by_name(
        run("family.py", "--baseline", "hold-at-8", "--goal", 12, games=600)["standings"]
    )
    covered = [
        abs(row["win_rate"] - rows[name.replace("live", "exact")]["win_rate"]) <= row["margin"]
        for name, row in rows.items()
        if name.startswith("live")
    ]
    assert len(covered) == 140 and sum(covered) / 140 >= 0.93
    assert max(row["margin"] for row in rows.values()) < 0.01


def test_identical_entrants_share_a_rank_and_close_ones_are_marked(cli, run):
    live = "def should_roll(turn_total, rng): return turn_total < {}"
    files = {
        "a": live.format(20),
        "b": live.format(20),
        "c": live.format("20 + (rng.random() < 0.1)"),
    }
    result = run(
        write_all("class", files), "hold-at-20", "hold-at-25:limit=20", "hold-at-2", games=400
    )
    rows = by_name(result["standings"])
    assert "plays identically to hold-at-25:limit=20" in warnings_of(result, "hold-at-20")
    assert rows["hold-at-20"]["rank"] == rows["hold-at-25:limit=20"]["rank"]
    assert "has the same code as b" in warnings_of(result, "a")
    assert rows["a"]["rank"] == rows["b"]["rank"] != rows["c"]["rank"]
    assert rows["c"]["rank_uncertain"] and not rows["hold-at-2"]["rank_uncertain"]
    assert "? marks a rank" in cli("run", "class", "--games", 100, "--no-save", "--seed", 1).out


def test_entrants_that_only_start_alike_are_not_called_identical(run):
    code = "n = 0\ndef should_roll(turn_total):\n    global n\n    n += 1\n    return turn_total < (20 if n < {} else 2)"
    result = run(write_all("class", {"steady": code.format(10**9), "tires": code.format(6000)}))
    assert [row["rank"] for row in result["standings"]] == [1, 2]


def test_endless_games_stop_count_half_and_are_flagged(run):
    write("live.py", "def should_roll(rng): return True")
    result = run("live.py", "hold-at-300", "hold-at-299", "--goal", 300, "--sides", 2, games=1000)
    solved, live = (
        pairing(result, "hold-at-299", "hold-at-300"),
        pairing(result, "live", "hold-at-300"),
    )
    assert solved["draws"] == 1000 and solved["win_rate"] == approx(0.5)
    assert live["draws"] == live["games"] < 1000 and live["win_rate"] == 0.5
    assert "stopped at the limit of 7,000 turns" in warnings_of(result, "hold-at-299")
