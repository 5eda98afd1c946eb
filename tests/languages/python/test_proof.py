"""What is proved from a strategy's code alone."""

import pytest
from in_process import activity, contract_of, modules

from tournament.languages.observations import Purity
from tournament.languages.python.inspection import reach
from tournament.languages.python.inspection.proof import inspect_code
from tournament.messages.live import Luck, Use
from tournament.messages.places import Place


def inspect(code, entry=None):
    contract = contract_of(code, entry)
    return inspect_code(contract, lambda: contract.instantiate({}), modules(), activity())


PURE = {
    "arithmetic": "def should_roll(turn_total): return turn_total < 20",
    "a table that is only read": """
        LIMITS = [20] * 100
        def should_roll(turn_total, score):
            limit = LIMITS[score]
            limit += 1
            return turn_total < limit
    """,
    "a list of its own": """
        def should_roll(turn_total):
            limits = []
            limits.append(20)
            return turn_total < limits[0]
    """,
    "a listed library": """
        import math
        def should_roll(turn_total): return turn_total < math.sqrt(400)
    """,
    "a main that it never names": """
        import time
        def should_roll(turn_total): return turn_total < 20
        def main():
            global started
            started = time.time()
    """,
    "an instance that is only read": """
        class Player:
            def __init__(self): self.limit = 20
            def should_roll(self, turn_total): return turn_total < self.limit
    """,
}

FORGETFUL = {
    "chance": """
        import random
        def should_roll(): return random.random() < 0.5
    """,
    "an instance that counts": """
        class Player:
            def __init__(self): self.calls = 0
            def should_roll(self):
                self.calls += 1
                return self.calls < 5
    """,
}

MAY_REMEMBER = {
    "a global": """
        calls = 0
        def should_roll():
            global calls
            calls += 1
    """,
    "a closure": """
        def make(calls):
            def should_roll():
                nonlocal calls
                calls += 1
            return should_roll
        should_roll = make(0)
    """,
    "a default": "def should_roll(score, seen=[]): seen.append(score)",
    "an item": """
        seen = {}
        def should_roll(score): seen[score] = True
    """,
    "a method under another name": """
        put = [].append
        def should_roll(score): put(score)
    """,
    "a shared instance": """
        class Counter:
            def bump(self): self.calls = 1
        counter = Counter()
        def should_roll(): counter.bump()
    """,
    "a self that is replaced": """
        class Player:
            def should_roll(self):
                self = Player
                self.calls = 1
    """,
}

IN_DOUBT = {
    "+= on what may be a list": """
        SEEN = []
        def should_roll(score):
            seen = SEEN
            seen += [score]
    """,
    "a special method": """
        seen = {}
        def should_roll(score): seen.__setitem__(score, True)
    """,
    "a defaultdict": """
        import collections
        seen = collections.defaultdict(int)
        def should_roll(score): return seen[score] < len(seen)
    """,
    "a cache": """
        import functools
        @functools.cache
        def should_roll(turn_total): return turn_total < 20
    """,
    "a generator that keeps a spare draw": """
        import random
        def should_roll(): return random.gauss(0, 1) < 0
    """,
}


@pytest.mark.parametrize("name", PURE)
def test_it_is_pure(name):
    proof, hidden, set_order = inspect(PURE[name])
    assert proof.purity is Purity.PURE
    assert hidden is None and set_order is None


@pytest.mark.parametrize("name", FORGETFUL)
def test_it_is_not_pure_but_keeps_nothing_beyond_a_game(name):
    proof = inspect(FORGETFUL[name]).proof
    assert proof.purity is Purity.FORGETFUL


@pytest.mark.parametrize("name", MAY_REMEMBER)
def test_it_may_remember(name):
    proof = inspect(MAY_REMEMBER[name]).proof
    assert proof.purity is Purity.WRITES


@pytest.mark.parametrize("name", IN_DOUBT)
def test_nothing_is_proved_either_way(name):
    proof = inspect(IN_DOUBT[name]).proof
    assert proof.purity is Purity.UNPROVED


@pytest.mark.parametrize(
    ("thing", "why"),
    [
        ("iter([1, 2])", "is an iterator, which moves on each time that it is used"),
        ("random.Random(1)", "is a generator of random numbers"),
        ("eval", "may depend on something that cannot be inspected"),
        ("operator.itemgetter(lambda: 0)", "cannot be inspected"),
    ],
)
def test_what_cannot_be_inspected_is_named(thing, why):
    code = f"""
        import operator, random
        thing = {thing}
        def should_roll(): return bool(thing)
    """
    assert str(inspect(code).hidden) == f"'thing' (line 3) {why}"


def test_looking_at_files_is_named():
    code = """
        from pathlib import Path
        def should_roll(): return Path("flag").exists()
    """
    assert str(inspect(code).hidden) == "'exists' (line 2) looks at files, which may change"


def test_too_many_objects_are_not_inspected(monkeypatch):
    monkeypatch.setattr(reach, "MAX_OBJECTS", 50)
    code = """
        table = [[20] for _ in range(100)]
        def should_roll(turn_total, score): return turn_total < table[score][0]
    """
    proof, hidden, _ = inspect(code)
    assert not proof.is_pure and str(hidden) == "'table' (line 2) is too large to inspect"


def test_a_property_that_the_entry_sets_is_no_mere_argument():
    code = """
        class Player:
            score = property(lambda self: 0, lambda self, value: None)
            def again(self, total): return total < 20
    """
    proof, hidden, _ = inspect(code, "self.score = score; again(turn_total)")
    assert not proof.is_pure and str(hidden) == "setting 'score' runs code of its own"


@pytest.mark.parametrize(
    ("setup", "advisers", "may_vary"),
    [
        ("", "{low, high}", True),
        ("BOTH = {low, high}", "BOTH", True),
        ("BOTH = {low: 1, high: 1}", "set(BOTH)", True),
        ("class Plan: pass", "{Plan(), Plan()}", True),
        ("", "[low, high]", False),
        ("", "{low(), high()}", False),
        ("BOTH = {'low', 'high'}", "BOTH", False),
    ],
)
def test_the_order_of_a_set_varies_if_it_may_hold_objects(setup, advisers, may_vary):
    code = f"""
        def low(): return 6
        def high(): return 18
        {setup}
        def should_roll(): return next(iter({advisers}))
    """
    assert inspect(code).set_order == (Use(Luck.SET_ORDER, Place(4)) if may_vary else None)


@pytest.mark.parametrize(("items", "is_bulky"), [(100, False), (100_000, True)])
def test_a_large_instance_is_bulky(items, is_bulky):
    code = f"""
        class Player:
            def __init__(self): self.limits = [20] * {items}
            def should_roll(self, turn_total): return turn_total < self.limits[0]
    """
    assert inspect(code).proof.is_bulky is is_bulky
