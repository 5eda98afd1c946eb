"""What watching a strategy's calls shows."""

import pytest
from in_process import activity, contract_of, modules

from tournament.languages.python.answering.games import GameStarter
from tournament.languages.python.inspection.changes import Filled, Overwritten, change_in
from tournament.languages.python.inspection.holders import Holder, Named
from tournament.languages.python.inspection.watch import Watch
from tournament.messages.live import Remembers
from tournament.messages.places import Place


def watch_of(code, entry=None, games=3, scores=range(10)):
    """The watch after some games, in each of which the strategy is given each of these scores."""
    contract = contract_of(code, entry)
    watch = Watch(contract, modules(), activity())
    starter = GameStarter(contract, {}, activity())
    for _ in range(games):
        decide = starter.start(watch)
        for score in scores:
            decide(score)
        watch.end_batch()
    return watch


@pytest.mark.parametrize(
    ("before", "now", "gained"),
    [
        ([], [1, 2], [1, 2]),
        ([1, None], [1, 2], [2]),
        (set(), {2}, [2]),
        ({"a": 1}, {"a": 1, "b": 2}, [2]),
        ({"a": None}, {"a": 1, "b": 2}, [1, 2]),
    ],
)
def test_a_container_that_only_gains_has_filled(before, now, gained):
    change = change_in(Holder("memo", now), before, now)
    assert change == Filled("memo", [Named("memo", value) for value in gained])


@pytest.mark.parametrize(
    ("before", "now"),
    [
        ([1], [2]),
        ([1], [1, 2]),
        ({1}, {1, 2}),
        ([1, 2], [1]),
        ({1}, {2}),
        ({"a": 1}, {"a": 2}),
        ({"a": None}, {}),
        ({"a": 1, "b": 2}, {"b": 2, "a": 1}),
        (bytearray(b"a"), bytearray(b"ab")),
    ],
)
def test_any_other_change_is_memory(before, now):
    assert change_in(Holder("memo", now), before, now) == Overwritten("memo")


def test_a_change_in_a_namespace_goes_by_the_variable():
    holder = Holder("module", {}, is_namespace=True)
    assert change_in(holder, {"a": 1, "b": 1}, {"a": 1, "b": 2}) == Overwritten("b")


def test_a_global_is_named_with_the_line_that_sets_it():
    watch = watch_of("""
        last = 0
        def should_roll(score):
            global last
            last = score
    """)
    assert watch.memory == Remembers("last", Place(4)) and watch.outlives_a_game


def test_memory_in_an_instance_does_not_outlive_the_game():
    watch = watch_of("""
        class Player:
            def __init__(self): self.last = 0
            def should_roll(self, score): self.last = score
    """)
    assert watch.memory == Remembers("last", Place(3)) and not watch.outlives_a_game


def test_a_constructor_that_fills_a_list_counts_games():
    watch = watch_of("""
        games = []
        class Player:
            def __init__(self): games.append(1)
            def should_roll(self, score): return len(games) < 5
    """)
    assert watch.memory == Remembers("games", Place(3), is_between_games=True)


def test_a_class_within_a_class_is_watched():
    watch = watch_of("""
        class Player:
            class Memory:
                last = 0
            def should_roll(self, score): self.Memory.last = score
    """)
    assert watch.memory == Remembers("last", Place(4))


def test_a_memo_only_fills():
    watch = watch_of("""
        memo = {}
        def should_roll(score): return memo.setdefault(score, True)
    """)
    assert watch.memory is None and watch.memo_fills == 10 and watch.outlives_a_game


def test_what_a_memo_has_gained_is_watched_too():
    watch = watch_of("""
        memo = {}
        def should_roll(score): memo.setdefault(score, [0])[0] += 1
    """)
    assert watch.memory == Remembers("memo", Place(2))


def test_a_large_table_is_compared_by_the_end_of_the_batch():
    code = """
        table = [0] * 100_000
        def should_roll(score): table[score] += 1
    """
    assert watch_of(code, games=1, scores=[7]).memory == Remembers("table", Place(2))


def test_what_the_entry_sets_is_not_memory():
    code = """
        class Player:
            def __init__(self): self.score = 0
            def again(self): return self.score < 5
    """
    assert watch_of(code, "self.score = score; again()").memory is None


def test_what_a_decision_adds_to_its_instance_is_memory():
    watch = watch_of("""
        class Player:
            def __init__(self): self.seen = {}
            def should_roll(self, score): return self.seen.setdefault(score, True)
    """)
    assert watch.memory == Remembers("seen", Place(2))


@pytest.mark.parametrize(
    ("use", "is_memory"),
    [
        ("seen[score]", False),
        ("score in seen and seen[score]", False),
        ("score in seen", True),
        ("max(seen[score], seen.get(score, 0))", False),
        ("seen and seen is not None and seen[score]", False),
        ("(lambda seen: 1)(seen)", False),
        ("max(seen[score], seen.get(0))", True),
        ("seen[score] and score - 1 in seen", True),
        ("seen[0]", True),
        ("max(seen[score if score else 0], 1)", True),
        ("(lambda seen: sum(seen[n] for n in [score]))(seen)", True),
        ("(lambda other: other.get(0))(seen)", True),
        ("len(seen)", True),
        ("max(seen, key=abs)", True),
        ("[score for score in seen]", True),
        ("sum(seen.values())", True),
        ("[*seen]", True),
    ],
)
def test_a_dict_is_a_memo_only_if_it_is_kept_for_its_values(use, is_memory):
    watch = watch_of(f"""
        seen = {{}}
        def should_roll(score):
            seen[score] = True
            return {use}
    """)
    assert (watch.memory is not None) is is_memory


@pytest.mark.parametrize(
    ("start", "lines", "is_memory"),
    [
        ("{}", ["key = (score, 1)", "if key not in kept: kept[key] = 1", "kept[key]"], False),
        ("{}", ["if (score, 1) not in kept: kept[score, 1] = 1", "kept[score, 1]"], False),
        ("{}", ["kept.setdefault(0, {})[abs(score)] = 1", "kept[0].get(abs(score))"], False),
        ("{}", ["kept.setdefault(0, {})[score] = 1", "kept[0].get(7)"], True),
        ("[None] * 10", ["if kept[score] is None: kept[score] = 1", "kept[score]"], False),
        ("[None] * 10", ["if kept[0] is None: kept[:] = range(10)", "kept[score]"], False),
        ("[None] * 10", ["kept[score] = 1", "kept[7]"], True),
    ],
)
def test_a_memo_is_asked_only_for_the_key_that_it_stores(start, lines, is_memory):
    body = "\n    ".join(lines)
    watch = watch_of(f"kept = {start}\ndef should_roll(score):\n    {body}")
    assert (watch.memory is not None) is is_memory


@pytest.mark.parametrize(("one", "other"), [(-1, -2), (0, 2**61 - 1)])  # Python hashes them alike.
def test_a_variable_that_is_set_once_has_another_digest_for_another_value(one, other):
    code = """
        first = None
        def should_roll(score):
            global first
            if first is None:
                first = score
    """
    assert watch_of(code, scores=[one]).set_once == watch_of(code, scores=[one, other]).set_once
    assert watch_of(code, scores=[one]).set_once != watch_of(code, scores=[other]).set_once
