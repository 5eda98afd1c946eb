"""Pig for Gymnasium: `gymnasium.make("tournament.gym:Pig-v0")`, and likewise `make_vec`.

An observation is [score, opponent_score, turn_total], and so indexes a policy. The action 1 rolls
and 0 holds. The reward is +1 for a win and -1 for a loss.
"""

from typing import Any, Unpack

import numpy as np

from tournament.analysis.opponents import solvable
from tournament.engine.episodes import Episodes
from tournament.engine.ndarrays import Booleans, Floats, Integers
from tournament.engine.tabulated import Tabulated
from tournament.options.keywords import EntrantLike, Loading, options_from, with_keywords
from tournament.pig.rules import Rules, house_rules
from tournament.support.errors import UsageError, whole_number

try:
    import gymnasium
    from gymnasium.vector import AutoresetMode, VectorEnv
    from gymnasium.vector.utils import batch_space
except ImportError as error:
    raise ImportError(
        'tournament.gym needs Gymnasium 1.1 or later. Install that extra: pip install ".[gym]"'
    ) from error

__all__: list[str] = []  # The id is all that is public.

MAX_GAMES = 10**7

_NO_GAME = "No game is being played. Call reset() first."

_Info = dict[str, Any]


class PigEnv(gymnasium.Env[Integers, Any]):
    """One game at a time against a solvable `opponent`, which is optimal play by default."""

    @with_keywords
    def __init__(
        self,
        opponent: EntrantLike | None = None,
        render_mode: None = None,
        **keywords: Unpack[Loading],
    ) -> None:
        _check_render_mode(render_mode)
        tabulated = _tabulated(opponent, keywords)
        self._episodes = Episodes(tabulated, count=1)
        self._is_playing = False
        self.observation_space = _positions_space(tabulated.rules)
        self.action_space = gymnasium.spaces.Discrete(2)

    def reset(
        self, *, seed: int | None = None, options: _Info | None = None
    ) -> tuple[Integers, _Info]:
        super().reset(seed=seed)
        self._is_playing = True
        return self._episodes.reset(self.np_random)[0], {}

    def step(self, action: Any) -> tuple[Integers, float, bool, bool, _Info]:
        if not self._is_playing:
            raise gymnasium.error.ResetNeeded(_NO_GAME)
        step = self._episodes.step(_rolls(action, 1), self.np_random)
        ended, stopped = bool(step.ended[0]), bool(step.stopped[0])
        self._is_playing = not (ended or stopped)
        return step.positions[0], float(step.rewards[0]), ended, stopped, {}


class PigVectorEnv(VectorEnv[Integers, Any, Any]):
    """Many games, stepped by one compiled call. One that has ended restarts at its next step."""

    @with_keywords
    def __init__(
        self,
        num_envs: int = 1,
        opponent: EntrantLike | None = None,
        render_mode: None = None,
        **keywords: Unpack[Loading],
    ) -> None:
        self.num_envs = whole_number("num_envs", num_envs, 1, MAX_GAMES)
        _check_render_mode(render_mode)
        tabulated = _tabulated(opponent, keywords)
        self._episodes = Episodes(tabulated, self.num_envs)
        self._is_playing = False
        self.metadata = {"render_modes": [], "autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_observation_space = _positions_space(tabulated.rules)
        self.single_action_space = gymnasium.spaces.Discrete(2)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | None = None, options: _Info | None = None
    ) -> tuple[Integers, _Info]:
        if options and "reset_mask" in options:
            raise UsageError('All its games reset together. For a mask, use the mode "sync".')
        super().reset(seed=seed)
        self._is_playing = True
        return self._episodes.reset(self.np_random), {}

    def step(self, actions: Any) -> tuple[Integers, Floats, Booleans, Booleans, _Info]:
        if not self._is_playing:
            raise gymnasium.error.ResetNeeded(_NO_GAME)
        step = self._episodes.step(_rolls(actions, self.num_envs), self.np_random)
        return step.positions, step.rewards, step.ended, step.stopped, {}


def _check_render_mode(render_mode: str | None) -> None:
    if render_mode is not None:  # Libraries that ask for one try again without after a TypeError.
        raise TypeError(f"Pig-v0 draws nothing, so it has no render_mode {render_mode!r}")


def _tabulated(opponent: EntrantLike | None, keywords: Loading) -> Tabulated:
    """Load the opponent and write its decisions down, or refuse if it cannot be solved."""
    options = options_from(keywords, exact=True)
    if house_rules(options.rules):
        raise UsageError(f"Pig-v0 has no place for house rules, so it cannot be {options.rules}.")
    entrant, tabulated = solvable(opponent, options, "opponent")
    if tabulated.decisions.layers > 1:
        raise UsageError(f"opponent: {entrant.name} goes by its seat, which Pig-v0 does not show.")
    return tabulated


def _positions_space(rules: Rules) -> gymnasium.Space[Integers]:
    highest = max(1, rules.goal - 1)  # Gymnasium warns of a box whose two ends are equal.
    return gymnasium.spaces.Box(0, highest, (3,), np.int64)


def _rolls(actions: object, count: int) -> Booleans:
    """Check that there is a 0 or a 1 for each game, and return where it is 1."""
    given = np.asarray(actions).ravel()
    if len(given) != count:
        raise UsageError(f"There must be one action for each game: {count}, not {len(given)}.")
    rolls = given == 1
    is_valid = rolls | (given == 0)
    if np.count_nonzero(is_valid) < count:  # For a few games, this is much quicker than all().
        wrong = given[~is_valid].tolist()[0]
        raise UsageError(f"An action is 1 to roll or 0 to hold, not {wrong!r}.")
    return np.asarray(rolls)


gymnasium.register("Pig-v0", f"{__name__}:PigEnv", vector_entry_point=f"{__name__}:PigVectorEnv")
