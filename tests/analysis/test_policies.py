"""Arrays as entrants, and the arrays that `solve` and `optimal_policy` give."""

import gc
import weakref

import numpy as np
import psutil
import pytest
import slow
from pytest import approx

from tournament import (
    Rules,
    Strategy,
    TournamentError,
    Variant,
    check,
    evaluate,
    explain,
    optimal_policy,
    run,
    solve,
    tune,
)
from tournament.engine import tabulate
from tournament.engine.arrays import decisions_in, turns_in
from tournament.engine.turns import turn_table
from tournament.processes.pool import Pool

GAMES = [
    {"goal": 1},
    {"goal": 2, "variant": "piglet"},
    {"goal": 5, "variant": "piglet"},
    {"goal": 10},
    {"goal": 9, "sides": 20},
    {"goal": 11, "variant": "two-dice"},
    {"goal": 7, "variant": "pass-the-pigs"},
    {"goal": 11, "variant": Variant("gaps", {3: 0.5, 7: 0.2, 900: 0.01}, 0.2, 0.09)},
]
games = pytest.mark.parametrize("game", GAMES, ids=lambda game: str(Rules(**game)))


def random_policy(goal, seed):
    """Sure rolls, sure holds and fractional chances, even where there is no choice."""
    return np.random.default_rng(seed).uniform(-0.2, 1.6, (goal,) * 3).clip(0, 1)


def holds_at(limit, goal=100):
    return np.indices((goal,) * 3)[2] < limit


def asking(policy):
    return lambda total, own, other, rolls: policy[own, other, total]


@games
def test_two_arrays_meet_as_the_slow_solver_says_and_need_no_process(game, monkeypatch):
    monkeypatch.delattr(Pool, "process")
    a = random_policy(game["goal"], seed=1)
    b = random_policy(game["goal"], seed=2)
    expected = slow.seats(Rules(**game), asking(a), asking(b))
    ours = evaluate(a, b, **game)
    other_side = evaluate(b, a, **game)
    assert (ours.first, ours.second, ours.margin) == approx((*expected, 0), abs=1e-10)
    assert (1 - other_side.second, 1 - other_side.first) == approx(expected, abs=1e-10)


@games
def test_the_quick_turn_table_is_the_one_that_decisions_give(game):
    rules = Rules(**game)
    policy = random_policy(rules.goal, seed=7)
    quick = turns_in(policy, rules)
    usual = turn_table(decisions_in(policy, rules), rules)
    reached = usual.index > 0
    assert quick.ends[quick.index[reached]] == approx(usual.ends[usual.index[reached]], abs=1e-12)


def value_of_rolling(value, rules, own, other, total):
    chance = rules.roll.lose_turn * (1 - value[other, own, 0])
    chance += rules.roll.lose_all * (1 - value[other, 0, 0])
    for points, likelihood in rules.roll.points.items():
        has_won = own + total + points >= rules.goal
        chance += likelihood * (1 if has_won else value[own, other, total + points])
    return chance


@games
def test_the_solution_solves_the_equations_of_the_game(game):
    rules = Rules(**game)
    best = solve(**game)
    assert best.value.shape == best.policy.shape == (rules.goal,) * 3
    assert best.policy.dtype == bool
    for (own, other, total), value in np.ndenumerate(best.value):
        rolls = best.policy[own, other, total]
        if own + total >= rules.goal:
            assert value == 1 and not rolls
            continue
        rolling = value_of_rolling(best.value, rules, own, other, total)
        holding = 1 - best.value[other, own + total, 0] if total else 0
        assert abs(value - max(rolling, holding)) <= 1e-12
        assert abs(value - (rolling if rolls else holding)) <= 1e-12
    assert best.first == best.value[0, 0, 0] == approx(1 - best.second, abs=1e-12)


@pytest.mark.parametrize("variant", ["pig", "two-dice"])
def test_the_best_response_to_an_array(variant):
    game = {"goal": 12, "variant": variant}
    opponent = random_policy(12, seed=3)
    expected = slow.seats(Rules(**game), None, asking(opponent))
    best = solve(opponent, **game)
    assert (best.value[0, 0, 0], best.second) == approx(expected, abs=1e-10)
    played = evaluate(best.policy, opponent, **game)
    assert (played.first, played.second) == approx(expected, abs=1e-10)


def test_published_figures_for_optimal_play():
    values = solve().value[0, [0, 4, 5], 0]
    assert values == approx([0.5305927253, 0.501594743, 0.4942327998], abs=1e-9)
    expected = 1 - (0.5512738331 + 0.4908647257) / 2
    assert evaluate(holds_at(25)).win_rate == approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("make_policy", "expected"),
    [
        (lambda: solve().policy, (0.5714984303, 0.5083420645)),
        (lambda: solve("hold-at-20").policy, (0.5873676212, 0.5223819724)),
        (lambda: np.full((100,) * 3, 0.5), (0.1078212221, 0.0839089638)),
        (lambda: np.ones((100,) * 3), (0.1205802628, 0.1115204522)),
    ],
    ids=["optimal", "best response", "coin", "never holds"],
)
def test_published_figures_against_hold_at_20(make_policy, expected):
    played = evaluate(make_policy(), "hold-at-20")
    assert (played.first, played.second) == approx(expected, abs=1e-9)


def test_an_array_is_the_twin_of_its_function_and_both_meet_the_same_dice():
    policy = random_policy(20, 4)
    table = policy.tolist()

    def function(turn_total, score, opponent_score):
        return table[score][opponent_score][turn_total]

    options = {"baseline": holds_at(8, 20), "goal": 20, "games": 2000, "seed": 1}
    results = run([Strategy("my_array", policy, "Mine."), function], **options)
    rows = results.standings.set_index("name")
    assert list(rows["rank"]) == [1, 1] and rows.simulated.nunique() == 1
    assert rows.description["my-array"] == "Mine." and not rows.live.any()
    assert rows.win_rate["function"] == approx(evaluate(policy, holds_at(8, 20), goal=20).win_rate)
    assert explain(policy, goal=20).mistakes.equals(explain(function, goal=20).mistakes)


def test_arrays_keep_their_order_and_equal_ones_all_enter():
    stack = np.array([holds_at(limit, 30) for limit in (5, 5, 15)])
    rates = [evaluate(each, "hold-at-20", goal=30).win_rate for each in stack]
    for entrants in (stack, list(stack)):
        passed = check(entrants, goal=30).passed
        assert list(passed.name) == ["policy", "policy#2", "policy#3"]
        assert list(passed.win_rate) == approx(rates, abs=1e-12)
    assert len(run(stack[0], goal=30, exact=True).standings) == 11  # With the built-ins.


def test_an_array_against_a_live_entrant():
    def live(turn_total, rng):
        return rng.random() < 0.7

    policy = holds_at(12, 30)
    exact = evaluate(policy, np.full(policy.shape, 0.7), goal=30)
    played = evaluate(policy, live, goal=30, seed=1)
    assert 0 < played.margin <= 0.005
    assert abs(played.win_rate - exact.win_rate) < 2 * played.margin
    assert (played.first, played.second) == approx((exact.first, exact.second), abs=0.02)
    turned = evaluate(live, policy, goal=30, seed=1)
    assert (turned.first, turned.second) == approx((1 - played.second, 1 - played.first))


class Tensor:
    """This stands in for an array of a library such as PyTorch."""

    def __init__(self, array):
        self.array = array
        self.shape = array.shape

    def __iter__(self):
        return map(Tensor, self.array)

    def __array__(self, dtype=None, copy=None):
        if self.array.dtype == object:
            raise RuntimeError("Use tensor.detach() first.")
        return self.array


def test_every_form_of_an_array_plays_alike():
    policy = random_policy(12, 5) > 0.4
    signed = np.where(policy, 1.0, -0.0)
    forms = [policy.astype(kind) for kind in ("u1", "i1", "i8", ">i4", "f2", "f4", ">f8", "g")]
    forms += [signed, np.asfortranarray(policy), policy.repeat(2, 1)[:, ::2], policy.tolist()]
    forms += [Tensor(policy), np.ma.masked_array(policy), Strategy("named", policy)]
    expected = evaluate(policy, goal=12)
    assert [evaluate(form, goal=12) for form in forms] == [expected] * len(forms)
    standings = run(forms, goal=12, exact=True).standings
    assert len(standings) == len(forms) and set(standings["rank"]) == {1}
    assert list(check(Tensor(policy), goal=12).passed.name) == ["policy"]


def test_an_array_is_not_changed_and_is_read_afresh():
    policy = solve(goal=30).policy
    before = policy.copy()
    assert explain(policy, goal=30).mistakes.empty
    assert solve(policy, goal=30).win_rate == approx(0.5)
    assert evaluate(policy, goal=30).win_rate == approx(0.5)
    assert (policy == before).all()
    policy[:] = False
    assert evaluate(policy, goal=30).win_rate < 0.3
    assert (solve(goal=30).policy == before).all()


def test_a_result_does_not_keep_its_array():
    policy = solve(goal=30).policy
    explained = explain(policy, goal=30)
    solved = solve(policy, goal=30)
    evaluate(policy, goal=30)
    reference = weakref.ref(policy)
    del policy
    gc.collect()
    assert reference() is None
    assert explained.mistakes.empty
    assert solved.win_rate == approx(0.5)


def spoilt(value, kind=float):
    policy = np.ones((10,) * 3, kind)
    policy[3, 4, 5] = value
    return policy


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        (spoilt(np.nan), "has nan at turn_total=5, score=3, opponent_score=4"),
        (spoilt(np.inf, "f4"), "has inf at"),
        (spoilt(-1e-300), "has -1e-300 at"),
        (spoilt(1 + 1e-15), "has 1.000000000000001 at"),
        (spoilt(256, int), "has 256 at"),
        (spoilt(-1, ">i2"), "has -1 at"),
        (spoilt(1, complex), "holds complex128"),
        (spoilt("r", str), "holds <U1"),
        (np.ma.masked_equal(spoilt(0), 0), "masked"),
        (Tensor(spoilt(1, object)), "detach"),
        (np.ones((12,) * 3), r"shape \(10, 10, 10\).*goal=12"),
        (np.ones((10, 10, 10, 2)), "argmax"),
        (np.ones((1000, 1)), "reshape"),
        (np.ones((10, 10)), r"this one has \(10, 10\)"),
    ],
)
def test_a_bad_array_is_refused_everywhere(policy, cause):
    for function in (evaluate, solve, explain, check, run):
        with pytest.raises(TournamentError, match=cause):
            function(policy, goal=10)


def test_an_array_is_never_live_and_has_no_parameters():
    with pytest.raises(TournamentError, match="policy is an array, which is always solved"):
        run([holds_at(5, 10), "hold-at-3"], goal=10, live="policy")
    with pytest.raises(TournamentError, match="has no parameter 'limit'"):
        tune(holds_at(5, 10), {"limit": [1]}, goal=10)


def test_only_evaluate_takes_an_array_that_is_too_large_to_write_down(monkeypatch):
    monkeypatch.setattr(tabulate, "MAX_HOLDS", 100)
    policy = random_policy(20, 6)
    with pytest.raises(TournamentError, match="Only `evaluate`"):
        explain(policy, goal=20)
    assert 0 < evaluate(policy, goal=20).win_rate < 0.5


def test_a_solutions_array_that_would_not_fit_in_memory_is_refused(monkeypatch):
    memory = psutil.virtual_memory()._replace(available=2_000_000)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: memory)
    assert solve().policy.any()
    with pytest.raises(TournamentError, match="value of Pig to 100 takes"):
        _ = solve().value


def test_optimal_policy_answers_arrays_as_it_does_numbers():
    should_roll = optimal_policy(Rules(goal=40))
    own, other, total = np.indices((40, 40, 45))
    expected = np.vectorize(lambda *position: should_roll(*map(int, position)))(total, own, other)
    for kind in (int, np.uint8, np.float32):
        assert (should_roll(*(each.astype(kind) for each in (total, own, other))) == expected).all()
    assert (expected[:, :, :40] == solve(goal=40).policy).all()
    assert should_roll(range(45), 3, [[0], [9]]).tolist() == expected[3, [0, 9]].tolist()
    assert should_roll(*np.uint8([250, 30, 30])) is False


@pytest.mark.parametrize(
    "position", [([1, -1], 0, 0), (1, [40], 0), (1, 0, [-1]), ([1.5], 0, 0), ([np.nan], 0, 0)]
)
def test_optimal_policy_refuses_an_array_of_impossible_positions(position):
    with pytest.raises(ValueError, match="no position"):
        optimal_policy(Rules(goal=40))(*position)


def test_optimal_policy_is_solvable_in_another_process():
    should_roll = optimal_policy(Rules(goal=30))
    entrants = [should_roll, lambda turn_total, score: should_roll(turn_total, score, 0)]
    passed = check(entrants, baseline=solve(goal=30).policy, goal=30).passed
    assert list(passed.solvable) == [True, True] and passed.win_rate[0] == approx(0.5)


def test_a_strategy_may_answer_with_an_array_of_one():
    buffer = np.zeros(1)

    def predicts(turn_total):
        return np.array([[turn_total]]) @ [[-1.0]] > -5

    def reuses(turn_total):
        buffer[0] = turn_total < 5
        return buffer

    def consults(turn_total, score, opponent_score, rules):
        return optimal_policy(rules)([turn_total], score, opponent_score)

    entrants = [predicts, reuses, consults, Strategy("both", lambda: np.array([0.3, 0.7]))]
    checked = check(entrants, baseline=holds_at(5, goal=12), goal=12, games=200, seed=1)
    rates = checked.passed.set_index("name").win_rate
    assert list(rates[:2]) == approx([0.5, 0.5], abs=0.005)
    assert rates["consults"] == approx(1 - evaluate(holds_at(5, goal=12), goal=12).win_rate)
    assert "an array of shape (2,), not one answer, at" in checked.rejected[0]["reason"]
