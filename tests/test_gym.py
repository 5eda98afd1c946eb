"""The Gymnasium environment."""

import copy
import importlib
import sys
from collections import Counter

import numpy as np
import pytest
import slow

from tournament import Rules, TournamentError, Variant, evaluate, solve

gymnasium = pytest.importorskip("gymnasium", reason="the gym extra is not installed")

ID = "tournament.gym:Pig-v0"
SIGMAS = 4.5


def played(policy, games, **keywords):
    """The reward of each game. Only the first of each counts, since short games finish sooner."""
    envs, rng = gymnasium.make_vec(ID, games, **keywords), np.random.default_rng(1)
    seen, _ = envs.reset(seed=2)
    totals, going = np.zeros(games), np.ones(games, bool)
    while going.any():
        seen, rewards, ended, stopped, _ = envs.step(rng.random(games) < policy[tuple(seen.T)])
        assert not stopped.any() and (abs(rewards) == ended).all() and seen.min() >= 0
        totals += rewards * going
        going &= ~ended
        score, _, total = seen[going].T
        assert ((total > 0) & (score + total < len(policy))).all()
    return totals


def agrees(rewards, win_rate):
    error = (win_rate * (1 - win_rate) / len(rewards)) ** 0.5
    return abs((np.mean(rewards) + 1) / 2 - win_rate) <= SIGMAS * error


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "keywords",
    [
        {},
        {"goal": 1},
        {"opponent": "hold-at-20", "variant": "two-dice"},
        {"opponent": np.ones((9,) * 3), "goal": 9},
    ],
)
def test_it_passes_gymnasiums_check(keywords):
    from gymnasium.utils.env_checker import check_env

    check_env(gymnasium.make(ID, **keywords).unwrapped)


@pytest.mark.parametrize(
    "game",
    [
        {"goal": 1},
        {"goal": 5},
        {"goal": 6, "variant": "piglet"},
        {"goal": 11, "sides": 3},
        {"goal": 10, "variant": Variant("harsh", {2: 0.4, 5: 0.3, 5000: 0.01}, 0.09, 0.2)},
    ],
    ids=lambda game: str(Rules(**game)),
)
def test_its_odds_are_the_slow_solvers(game):
    bold, timid = np.random.default_rng(3).random((2, *[game["goal"]] * 3))
    a, b = bold**0.3, timid**2
    players = (lambda total, own, other, _, p=p: p[own, other, total] for p in (a, b))
    expected = np.mean(slow.seats(Rules(**game), *players))
    assert agrees(played(a, 100_000, opponent=b, **game), expected)


def test_its_odds_are_the_published_ones():
    rewards = played(solve().policy, 50_000, opponent="hold-at-20")
    assert agrees(rewards, (0.5714984303 + 0.5083420645) / 2)
    policy = np.indices((100,) * 3)[2] < 20
    assert agrees(played(policy, 50_000), 1 - (0.5714984303 + 0.5083420645) / 2)


def test_one_game_at_a_time_has_the_same_odds():
    env, policy, rewards = gymnasium.make(ID, goal=20), np.indices((20,) * 3)[2] < 6, []
    env.reset(seed=1)
    for _ in range(4000):
        (seen, _), ended = env.reset(), False
        while not ended:
            seen, reward, ended, _, _ = env.step(policy[tuple(seen)])
        assert seen[0 if reward > 0 else 1] == 19 and seen[2] == 0
        rewards.append(reward)
    assert agrees(rewards, evaluate(policy, goal=20).win_rate)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(1)


def test_games_start_from_either_seat_and_restart_on_the_next_step():
    """With one sure point a roll, and an opponent that holds at once, nothing is left to luck."""
    game = {"goal": 2, "variant": Variant("sure", {1: 1.0}), "opponent": np.zeros((2,) * 3)}
    envs = gymnasium.make_vec(ID, 10_000, **game)
    seen, _ = envs.reset(seed=1)
    for _ in range(2):
        starts = Counter(map(tuple, seen.tolist()))
        assert starts.keys() == {(0, 0, 1), (0, 1, 1)} and abs(starts[0, 0, 1] - 5000) < 50 * SIGMAS
        _, rewards, ended, _, _ = envs.step(np.zeros(10_000, int))
        assert ended.all() and (rewards == 1 - 2 * seen[:, 1]).all()
        seen, rewards, ended, _, _ = envs.step(np.ones(10_000, int))
        assert not ended.any() and not rewards.any() and seen in envs.observation_space


def test_a_game_that_will_not_end_is_truncated():
    hopeless = Variant("hopeless", {1: 1e-12}, lose_turn=1 - 1e-12)
    env = gymnasium.make(ID, opponent=np.ones((5,) * 3), goal=5, variant=hopeless)
    env.reset(seed=1)
    assert env.step(1)[1:4] == (0, False, True)


def test_a_seed_repeats_and_a_copy_goes_its_own_way():
    def course(envs):
        return np.array([envs.step(np.ones(8, int))[0] for _ in range(30)])

    envs = gymnasium.make_vec(ID, 8, goal=30)
    envs.reset(seed=1)
    twin, first = copy.deepcopy(envs), course(envs)
    assert (course(twin) == first).all() and len(np.unique(first, axis=1)[0]) == 8
    for seed in (1, 2, None):
        envs.reset(seed=seed)
        assert (course(envs) == first).all() == (seed == 1)


def test_bad_input_is_refused():
    envs = gymnasium.make_vec(ID, 2, goal=10)
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.step([1, 1])
    envs.reset()
    for actions, cause in [([1, 2], "not 2"), ([0.7, 1], "not 0.7"), (1, "each game: 2, not 1")]:
        with pytest.raises(TournamentError, match=cause):
            envs.step(actions)
    with pytest.raises(TournamentError, match="opponent: lambda cannot be solved"):
        gymnasium.make(ID, opponent=lambda rng: True, goal=10)


def test_without_gymnasium_it_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    monkeypatch.delitem(sys.modules, "tournament.gym", raising=False)
    with pytest.raises(ImportError, match=r'pip install "\.\[gym\]"$'):
        importlib.import_module("tournament.gym")


def test_a_copy_with_another_generator_has_other_dice():
    env = gymnasium.make(ID).unwrapped
    env.reset(seed=1)
    seen = set()
    for seed in range(20):
        (twin := copy.deepcopy(env)).np_random = np.random.default_rng(seed)
        seen.add(tuple(twin.step(1)[0]))
    assert len(seen) > 3
