"""Everything that can be chosen about a run, checked once for the command line and for Python."""

import math
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import PurePath

from tournament.pig.entry import Entry
from tournament.pig.rules import Rules
from tournament.processes.limits import MEMORY, PATIENCE, TIMEOUT, Limits
from tournament.support.errors import UsageError, flag, whole_number
from tournament.support.text import listed

SOLVABLE_GAMES = 100_000
MARGIN = 0.5

MAX_GAMES = 10**12
MAX_JOBS = 1_024
MARGINS = (0.01, 50)
RANKINGS = ("win-rate", "won", "vs-optimal")

# What the sandbox hides besides a roster. Only the command line knows of any.
private_files: ContextVar[tuple[str, ...]] = ContextVar("private_files", default=())


def check_ranking(measure: str, rules: Rules) -> None:
    if measure == "won" and rules.players > 2:
        raise UsageError(
            f"{flag('rank-by')} won counts pairings, and tables of {rules.players} players have "
            "none. Rank by win-rate or vs-optimal."
        )


@dataclass(frozen=True, kw_only=True)
class Options:
    rules: Rules
    seed: int = 0
    games: int | None = None
    margin: float | None = None  # In points.
    exact: bool = False
    jobs: int | None = None
    timeout: float = TIMEOUT
    memory: int = MEMORY
    patience: float = PATIENCE
    entry: Entry | None = None
    live: tuple[str, ...] = ()  # Entrants to play live even if they could be solved.
    file: str | None = None
    roster: str | None = None
    rank_by: str = RANKINGS[0]
    sandbox: bool = False
    classpath: str | None = None
    private: tuple[str, ...] = field(default_factory=private_files.get, compare=False)
    in_place: bool = False  # Whether an entrant may change the user's files, as in `check`.
    cluster: str | None = None
    spelt_out: tuple[str, ...] = field(default=(), compare=False)  # Even at their defaults.
    plugins: tuple[str, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        if self.games is not None:
            games = whole_number(flag("games"), self.games, 1, MAX_GAMES)
            # Seats are split evenly. At a larger table, the draw sees to that.
            object.__setattr__(self, "games", games + games % 2 * (self.rules.players == 2))
        if self.margin is not None:
            margin, (low, high) = flag("margin"), MARGINS
            if self.games is not None:
                raise UsageError(f"Give {flag('games')} or {margin}, not both.")
            if not isinstance(self.margin, int | float) or not low <= self.margin <= high:
                raise UsageError(
                    f"{margin} must be from {low} to {high} points, not {self.margin!r}."
                )
        if self.rank_by not in RANKINGS:
            choices = listed(RANKINGS, "or")
            raise UsageError(f"{flag('rank-by')} must be {choices}, not {self.rank_by!r}.")
        check_ranking(self.rank_by, self.rules)
        if self.file is not None and not PurePath(self.file).name:
            raise UsageError(f"{flag('file')} must be a file's name or a pattern, such as bot*.py.")
        if self.jobs is not None:
            whole_number(flag("jobs"), self.jobs, 1, MAX_JOBS)
        whole_number(flag("memory"), self.memory, 100, 10**7)
        for name, seconds in (("timeout", self.timeout), ("patience", self.patience)):
            if not isinstance(seconds, int | float) or not 0 < seconds < math.inf:
                raise UsageError(
                    f"{flag(name)} must be a number of seconds above 0, not {seconds!r}."
                )

    @property
    def limits(self) -> Limits:
        private = *self.private, *filter(None, [self.roster])
        return Limits(self.timeout, self.memory, self.sandbox, self.classpath, private)

    @property
    def solvable_games(self) -> int:
        return 0 if self.exact else self.games or SOLVABLE_GAMES

    def that_matter(self) -> dict[str, object]:
        """The options that can change a result and are not at their defaults."""
        plain, rules = Options(rules=Rules()), self.rules
        chosen = {
            "variant": (rules.variant, plain.rules.variant),
            "goal": (rules.goal, plain.rules.goal),
            "sides": (rules.sides or plain.rules.sides, plain.rules.sides),
            "players": (rules.players, plain.rules.players),
            "games": (self.games, None),
            "margin": (self.margin or MARGIN, MARGIN),
            "exact": (self.exact, False),
            "entry": (self.entry and str(self.entry), None),
            "timeout": (self.timeout, plain.timeout),
            "memory": (self.memory, plain.memory),
            "patience": (self.patience, plain.patience),
            "file": (self.file, None),
            "roster": (self.roster, None),
            "rank-by": (self.rank_by, plain.rank_by),
            "classpath": (self.classpath, None),
            "sandbox": (self.sandbox, False),
            "seed": (self.seed, None),
        }
        given: dict[str, object] = {"margin": self.margin, "sides": rules.sides}
        return {
            name: value
            for name, (value, default) in chosen.items()
            if value != default or (name in self.spelt_out and given.get(name, value))
        }
