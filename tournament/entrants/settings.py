"""Everything that can be chosen about a run, checked once for the command line and for Python."""

import math
from dataclasses import dataclass, field

from tournament.pig.rules import Rules
from tournament.pig.strategy import Entry
from tournament.players.watchdog import Limits
from tournament.support.errors import UsageError, whole_number

SOLVABLE_GAMES = 100_000
LIVE_GAMES = 20_000
PATIENCE = 120.0

MAX_GAMES = 10**12
MAX_ENTRANTS = 10_000
MAX_JOBS = 1_024


@dataclass(frozen=True, kw_only=True)
class Settings:
    rules: Rules
    seed: int = 0
    games: int | None = None
    exact: bool = False
    jobs: int | None = None
    timeout: float = Limits.timeout
    memory: int = Limits.memory
    patience: float = PATIENCE
    entry: Entry | None = None
    live: tuple[str, ...] = ()  # Entrants to play live even if they could be solved.
    cluster: str | None = None
    plugins: tuple[str, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        if self.games is not None:
            games = whole_number("--games", self.games, 1, MAX_GAMES)
            object.__setattr__(self, "games", games + games % 2)  # Seats are split evenly.
        if self.jobs is not None:
            whole_number("--jobs", self.jobs, 1, MAX_JOBS)
        whole_number("--memory", self.memory, 100, 10**7)
        for option, seconds in (("--timeout", self.timeout), ("--patience", self.patience)):
            if not isinstance(seconds, int | float) or not 0 < seconds < math.inf:
                raise UsageError(f"{option} must be a number of seconds above 0, not {seconds!r}.")

    @property
    def limits(self) -> Limits:
        return Limits(self.timeout, self.memory)

    @property
    def solvable_games(self) -> int:
        return 0 if self.exact else self.games or SOLVABLE_GAMES

    @property
    def live_games(self) -> int:
        return self.games or LIVE_GAMES

    def result_options(self) -> dict[str, object]:
        """The options that can change a result and are not at their defaults, by flag."""
        plain, rules = Settings(rules=Rules()), self.rules
        chosen = {
            "--variant": (rules.variant, plain.rules.variant),
            "--goal": (rules.goal, plain.rules.goal),
            "--sides": (rules.sides or plain.rules.sides, plain.rules.sides),
            "--games": (self.games, None),
            "--exact": (self.exact, False),
            "--entry": (self.entry and str(self.entry), None),
            "--timeout": (self.timeout, plain.timeout),
            "--memory": (self.memory, plain.memory),
            "--patience": (self.patience, plain.patience),
            "--seed": (self.seed, None),
        }
        return {flag: value for flag, (value, default) in chosen.items() if value != default}
