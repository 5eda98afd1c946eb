"""Pig for Gymnasium: `gymnasium.make("tournament.gym:Pig-v0")`, and likewise `make_vec`.

An observation is [score, opponent_score, turn_total], and so indexes a policy. The action 1 rolls
and 0 holds. The reward is +1 for a win and -1 for a loss.
"""

from typing import Any, Unpack

import numpy as np

from tournament.analysis.opponents import solvable
from tournament.engine.episodes import Episodes
from tournament.engine.ndarrays import Booleans, Floats, Integers
from tournament.options.keywords import EntrantLike, Loading, options_from, with_keywords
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
        self._episodes, self.observation_space = _set_up(opponent, 1, render_mode, keywords)
        self.action_space, self._is_playing = gymnasium.spaces.Discrete(2), False

    def reset(
        self, *, seed: int | None = None, options: _Info | None = None
    ) -> tuple[Integers, _Info]:
        super().reset(seed=seed)
        self._is_playing = True
        return self._episodes.reset(self.np_random)[0], {}

    def step(self, action: Any) -> tuple[Integers, float, bool, bool, _Info]:
        if not self._is_playing:
            raise gymnasium.error.ResetNeeded("No game is being played. Call reset() first.")
        seen, rewards, ended, stopped = self._episodes.step(_rolls(action, 1), self.np_random)
        self._is_playing = not (ended[0] or stopped[0])
        return seen[0], float(rewards[0]), bool(ended[0]), bool(stopped[0]), {}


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
        self.num_envs = count = whole_number("num_envs", num_envs, 1, MAX_GAMES)
        self.metadata = {"render_modes": [], "autoreset_mode": AutoresetMode.NEXT_STEP}
        self._episodes, positions = _set_up(opponent, count, render_mode, keywords)
        self.single_observation_space = positions
        self.single_action_space = gymnasium.spaces.Discrete(2)
        self.observation_space = batch_space(positions, count)
        self.action_space = batch_space(self.single_action_space, count)
        self._is_playing = False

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
            raise gymnasium.error.ResetNeeded("No game is being played. Call reset() first.")
        return *self._episodes.step(_rolls(actions, self.num_envs), self.np_random), {}


def _set_up(
    opponent: EntrantLike | None, count: int, render_mode: None, keywords: Loading
) -> tuple[Episodes, gymnasium.Space[Integers]]:
    if render_mode is not None:  # Libraries that ask for one try again without after a TypeError.
        raise TypeError(f"Pig-v0 draws nothing, so it has no render_mode {render_mode!r}")
    options = options_from(keywords, exact=True)
    _, tables = solvable(opponent, options, "opponent")
    highest = max(1, options.rules.goal - 1)
    return Episodes(tables, count), gymnasium.spaces.Box(0, highest, (3,), np.int64)


def _rolls(actions: object, count: int) -> Booleans:
    given = np.asarray(actions).ravel()
    if len(given) != count:
        raise UsageError(f"There must be one action for each game: {count}, not {len(given)}.")
    rolls = given == 1
    if np.count_nonzero(wrong := rolls == (given == 0)):
        raise UsageError(f"An action is 1 to roll or 0 to hold, not {given[wrong].tolist()[0]!r}.")
    return np.asarray(rolls)


gymnasium.register("Pig-v0", f"{__name__}:PigEnv", vector_entry_point=f"{__name__}:PigVectorEnv")
