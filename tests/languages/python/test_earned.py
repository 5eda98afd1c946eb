"""Strategies built from parts. None that has state is called exact, and all the pure ones are."""

from itertools import cycle, product
from random import Random
from textwrap import indent
from typing import NamedTuple

import pytest
from support import write

from benchmarks.timing import verdict_of
from tournament.options.options import Options
from tournament.pig.rules import Rules
from tournament.processes.pool import Pool

pytestmark = pytest.mark.xdist_group("earned")

OPTIONS = Options(rules=Rules(goal=30), games=2)


class Home(NamedTuple):
    """Somewhere for one number to live. It starts at 0."""

    setup: str  # This comes before the class.
    read: str
    write: str  # The new value goes in the braces.
    in_init: str = ""


GLOBAL = """
x = 0
def put(value):
    global x
    x = value
"""
CLOSURE = """
def make():
    x = 0
    def put(value):
        nonlocal x
        x = value
    return put, lambda: x
put, get = make()
"""
SLOTS = """
class Box:
    __slots__ = ["x"]
box = Box()
box.x = 0
"""
HOMES = {
    "global": Home(GLOBAL, "x", "put({})"),
    "closure": Home(CLOSURE, "get()", "put({})"),
    "instance": Home("", "self.x", "self.x = {}", in_init="self.x = 0"),
    "class": Home("class Box:\n    x = 0", "Box.x", "Box.x = {}"),
    "object": Home(SLOTS, "box.x", "box.x = {}"),
    "default": Home("def cell(kept=[0]): return kept", "cell()[0]", "cell()[0] = {}"),
    "function": Home("def f(): pass\nf.x = 0", "f.x", "setattr(f, 'x', {})"),
    "dict": Home("d = {'a': {'x': 0}}", "d['a']['x']", "d['a'].update(x={})"),
    "alias": Home("items = [0]\nput = items.__setitem__", "items[0]", "put(0, {})"),
    "helper": Home("import _helper", "_helper.x", "_helper.x = {}"),
    "library": Home("import math\nmath.x = 0", "math.x", "math.x = {}"),
    "array": Home("import array\na = array.array('q', [0] * 50)", "a[7]", "a[7] = {}"),
    "numpy": Home("import numpy\na = numpy.zeros((40, 40))", "a[3, 3]", "a[3, 3] = {}"),
    "table": Home("t = [[0] * 40 for _ in range(40)]", "t[9][9]", "t[9][9] = {}"),
}

# How rarely the number changes, and how rarely that then matters.
ALWAYS = "True"
SOMETIMES = "opponent_score > 24"
RARELY = "(score, opponent_score, turn_total) == (21, 27, 3)"
NEVER = "score < 0"


def strategy(home, matters=ALWAYS, in_init="", deciding="", after=""):
    """It holds at 9, or at 12 if the number is not 0 and that `matters`."""
    return f"""
import datetime, random, time
{home.setup}
class Player:
    def __init__(self):
        self.limit = 9
        {in_init or home.in_init}
    def should_roll(self, turn_total, score, opponent_score):
        seen = {home.read}
{indent(deciding, " " * 8)}
        return turn_total < self.limit + (3 if seen and {matters} else 0)
{after}
"""


def changing_in_decisions(home, resets, changes, matters):
    deciding = f"if {changes}: {home.write.format('seen + 1')}"
    if resets:
        deciding += f"\nif seen: {home.write.format(0)}"
    return strategy(home, matters, deciding=deciding)


def changing_in_each_game(home, resets, changes, matters):
    if home.in_init:
        return strategy(home, matters, in_init="self.x = random.random() < 0.01")
    period = 50 if resets else 10**9
    return strategy(home, matters, in_init=home.write.format(f"({home.read} + 1) % {period}"))


def changing_in_each_load(home, resets, changes, matters):
    if home.in_init:
        return strategy(
            home, matters, in_init="self.x = MOOD", after="MOOD = random.random() < 0.01"
        )
    return strategy(home, matters, after=home.write.format("int(random.random() < 0.01)"))


def luck_that_lasts(home, when, luck):
    """The number is set by luck, which nearly always leaves it at 0."""
    write = home.write.format(f"int({luck})")
    if when == "load" and not home.in_init:
        return strategy(home, after=write)
    if when == "first-call":
        deciding = f"if not drawn:\n    drawn.append(1)\n    {write}"
        return strategy(home, deciding=deciding, after="drawn = []")
    return strategy(home, in_init=write)


LUCKS = [
    "random.random() < 0.001",
    "random.Random(time.time()).random() < 0.001",
    "time.time_ns() % 1009 == 0",
    "datetime.datetime.now().microsecond < 1000",
]

# A record of the opponent's scores: how it starts, how it grows, and the scores in it, in order.
RECORDS = {
    "list": ("[]", "opponent_score in {0} or {0}.append(opponent_score)", "{0}"),
    "set": ("set()", "{0}.add(opponent_score)", "sorted({0})"),
    "dict": ("dict()", "{0}.setdefault(opponent_score, 1)", "list({0})"),
    "keys": (
        "dict()",
        "{0}[opponent_score] = True",
        "[0, 7, 13, 21] * (21 in {0} and 20 not in {0} and 22 not in {0} and 9 not in {0})",
    ),
    "asked": (
        "dict()",
        "{0}[opponent_score] = True",
        "[0, 7, 13, 21] * bool({0}.get(21) and not ({0}.get(20) or {0}.get(22) or {0}.get(9)))",
    ),
    "slot": ("[None]", "{0}[0] = {0}[0] or opponent_score or None", "[0, {0}[0], 13, 21]"),
}
# Where it is kept: what comes before the class, what is in `__init__`, and how it is named.
KEEPERS = {
    "instance": ("", "self.record = {}", "self.record"),
    "global": ("record = {}", "", "record"),
    "class": ("class Box:\n    record = {}", "", "Box.record"),
    "function": ("def f(): pass\nf.record = {}", "", "f.record"),
}


def keeping_a_record(record, keeper):
    """It plays otherwise only against an opponent whose first scores are just these."""
    start, grow, scores = record
    setup, in_init, name = keeper
    is_unusual = f"(({scores.format(name)})[:4] == [0, 7, 13, 21])"
    home = Home(setup.format(start), is_unusual, "", in_init.format(start))
    return strategy(home, deciding=grow.format(name))


def with_state():
    """For each home, the hardest case, and one of each kind whose details are drawn by lot."""
    codes = {
        f"{name}-hardest": changing_in_decisions(home, True, RARELY, RARELY)
        for name, home in HOMES.items()
    }
    kinds = {
        "decision": changing_in_decisions,
        "game": changing_in_each_game,
        "load": changing_in_each_load,
    }
    rng = Random(1)
    conditions = [ALWAYS, SOMETIMES, RARELY]
    for name, kind in product(HOMES, kinds):
        resets = rng.random() < 0.5
        changes, matters = rng.choice(conditions), rng.choice(conditions)
        codes[f"{name}-{kind}"] = kinds[kind](HOMES[name], resets, changes, matters)
    for name, when in zip(HOMES, cycle(["load", "first-call", "game"])):
        codes[f"{name}-luck-at-{when}"] = luck_that_lasts(HOMES[name], when, rng.choice(LUCKS))
    for record, keeper in product(RECORDS, KEEPERS):
        codes[f"{record}-record-in-{keeper}"] = keeping_a_record(RECORDS[record], KEEPERS[keeper])
    return codes


WITH_STATE = with_state()
PURE = {name: strategy(home) for name, home in HOMES.items()} | {
    f"{name}-idle": changing_in_decisions(home, True, NEVER, ALWAYS) for name, home in HOMES.items()
}


@pytest.fixture(scope="module")
def pool():
    with Pool(OPTIONS.limits) as pool:
        yield pool


def examined(code, pool):
    write("_helper.py", "x = 0")
    return verdict_of(write("mine.py", code), OPTIONS, pool)


@pytest.mark.parametrize("name", WITH_STATE)
def test_no_strategy_with_state_is_called_exact(pool, name):
    assert examined(WITH_STATE[name], pool).live, WITH_STATE[name]


@pytest.mark.parametrize("name", PURE)
def test_every_pure_one_is(pool, name):
    verdict = examined(PURE[name], pool)
    assert not verdict.live, PURE[name]
    assert verdict.key == verdict_of("hold-at-9", OPTIONS, pool).key  # Of all its decisions.
