"""Strategies built from parts. None that has state is called exact, and all the pure ones are."""

from itertools import product
from random import Random
from textwrap import indent

from pytest import approx
from support import by_name, exact_seats, write

# Where the state lives: code before the class, in __init__, to read it, and to set it to NEW.
HOMES = {
    "global": ("x = 0\ndef put(value):\n    global x\n    x = value", "", "x", "put(NEW)"),
    "closure": (
        "def make():\n    x = 0\n    def put(value):\n        nonlocal x\n        x = value\n"
        "    return put, lambda: x\nput, get = make()",
        "",
        "get()",
        "put(NEW)",
    ),
    "instance": ("", "self.x = 0", "self.x", "self.x = NEW"),
    "class": ("class Box:\n    x = 0", "", "Box.x", "Box.x = NEW"),
    "object": (
        "class Box:\n    __slots__ = ['x']\nbox = Box()\nbox.x = 0",
        "",
        "box.x",
        "box.x = NEW",
    ),
    "default": ("def cell(kept=[0]):\n    return kept", "", "cell()[0]", "cell()[0] = NEW"),
    "function": ("def f(): pass\nf.x = 0", "", "f.x", "setattr(f, 'x', NEW)"),
    "dict": ("d = {'a': {'x': 0}}", "", "d['a']['x']", "d['a'].update(x=NEW)"),
    "alias": ("items = [0]\nput = items.__setitem__", "", "items[0]", "put(0, NEW)"),
    "helper": ("import _helper", "", "_helper.x", "_helper.x = NEW"),
    "library": ("import math\nmath.x = 0", "", "math.x", "math.x = NEW"),
    "array": ("import array\na = array.array('q', [0] * 50)", "", "a[7]", "a[7] = NEW"),
    "numpy": ("import numpy\na = numpy.zeros((40, 40))", "", "a[3, 3]", "a[3, 3] = NEW"),
    "table": ("t = [[0] * 40 for _ in range(40)]", "", "t[9][9]", "t[9][9] = NEW"),
}
CHANGES = ("decision", "game", "loading")
# How rarely it changes, and how rarely that then matters.
RARELY = ("True", "opponent_score > 24", "(score, opponent_score, turn_total) == (21, 27, 3)")
GOAL = 30

TEMPLATE = """\
import random
{before}
class Player:
    def __init__(self):
        self.limit = 9
{making}
    def should_roll(self, turn_total, score, opponent_score):
        seen = {read}
{deciding}
        return turn_total < self.limit + (3 if seen and {matters} else 0)
{after}
"""


def strategy(home, changes, resets, changes_if, matters_if):
    before, making, read, put = HOMES[home]
    deciding = after = ""
    if changes == "decision":
        deciding = f"if {changes_if}:\n    {put.replace('NEW', 'seen + 1')}"
        deciding += f"\nif seen:\n    {put.replace('NEW', '0')}" * resets
    elif changes == "game" and home == "instance":
        making = "self.x = random.random() < 0.01"
    elif changes == "game":
        making = put.replace("NEW", f"({read} + 1) % {50 if resets else 10**9}")
    elif changes == "loading" and home == "instance":
        before, making = "MOOD = random.random() < 0.01", "self.x = MOOD"
    elif changes == "loading":
        after = put.replace("NEW", "int(random.random() < 0.01)")
    making, deciding = (indent(code, " " * 8) for code in (making, deciding))
    return TEMPLATE.format(
        before=before, making=making, read=read, deciding=deciding, matters=matters_if, after=after
    )


def verdicts(run, codes):
    write("class/_helper.py", "x = 0")
    for name, code in codes.items():
        write(f"class/{name}.py", code)
    result = run("class", "--baseline", "hold-at-8", "--goal", GOAL, games=2)
    assert result["rejected"] == []
    return result


def test_no_strategy_with_state_is_called_exact(run):
    rng = Random(1)
    chosen = [(home, "decision", True, RARELY[2], RARELY[2]) for home in HOMES]
    chosen += [
        (home, changes, rng.random() < 0.5, rng.choice(RARELY), rng.choice(RARELY))
        for home, changes in product(HOMES, CHANGES)
    ]
    codes = {f"{parts[0]}-{n}": strategy(*parts) for n, parts in enumerate(chosen)}
    rows = verdicts(run, codes)["standings"]
    assert len(rows) == len(codes)
    assert [codes[row["name"]] for row in rows if not row["live"]] == []


def test_every_pure_one_is(run):
    codes = {home: strategy(home, "never", False, "True", "True") for home in HOMES}
    # Code that could change it, but never runs.
    codes |= {
        f"{home}-idle": strategy(home, "decision", True, "score < 0", "True") for home in HOMES
    }
    codes["plain"] = "def should_roll(turn_total): return turn_total < 9"
    result = verdicts(run, codes)
    truth = exact_seats(result, "plain", "hold-at-8")
    for name in codes:
        assert not by_name(result["standings"])[name]["live"], codes[name]
        assert exact_seats(result, name, "hold-at-8") == approx(truth, abs=1e-12)


def test_code_that_never_runs_counts_for_nothing(run):
    code = """
        import datetime, itertools, random, time
        games = itertools.count()
        def should_roll(turn_total):
            print("thinking")
            return turn_total < 9
        def main():
            global total
            total = next(games) + random.randint(1, 6) + time.time()
            print(datetime.datetime.now())
        if __name__ == "__main__":
            print(datetime.date.today())
            main()
    """
    result = verdicts(
        run, {"mine": code, "dated": code.replace("==", "!=", 1).replace("            main()", "")}
    )
    rows = by_name(result["standings"])
    assert (rows["mine"]["live"], rows["dated"]["live"]) == (False, True)
