"""Everything that can be chosen about a run, checked once for the command line and for Python."""

import math
import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields
from pathlib import PurePath
from typing import Any

from tournament.pig.entry import Entry
from tournament.pig.rules import Rules
from tournament.processes.limits import MEMORY, PATIENCE, TIMEOUT, Limits
from tournament.support.console import log
from tournament.support.errors import UsageError, flag, switch, whole_number
from tournament.support.seeds import seed_or_random
from tournament.support.text import listed

SOLVABLE_GAMES = 100_000
MARGIN = 0.5  # In points, as every margin here is.
RANKINGS = ("win-rate", "won", "vs-optimal")

MAX_GAMES = 10**12
MAX_JOBS = 1_024
MIN_MARGIN = 0.01
MAX_MARGIN = 50
MIN_MEMORY = 100
MAX_MEMORY = 10**7

# The arguments of Rules, each of which is an option of the same name.
RULE_NAMES = tuple(
    rule.name for rule in fields(Rules) if rule.init and not rule.name.startswith("_")
)

# The rules that about half of all courses do not have, and what a player does under each.
OFTEN_DIFFERENT = {
    "auto-hold": "holds unasked once that wins",
    "auto-roll": "makes a turn's first roll unasked",
}

# The other options that can change a result, in the order in which a run's command gives them.
_CHANGE_A_RESULT = (
    "games",
    "margin",
    "exact",
    "entry",
    "timeout",
    "memory",
    "patience",
    "file",
    "roster",
    "rank_by",
    "classpath",
    "sandbox",
)


@dataclass(frozen=True, kw_only=True)
class Options:
    """What the user chose. `make_options` makes it once, and it is passed down from there."""

    rules: Rules
    seed: int = 0
    games: int | None = None
    margin: float | None = None  # In points. `stopping.wanted_margin` gives it as a fraction.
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
    cluster: str | None = None
    in_place: bool = False  # Whether an entrant may change the user's files, as in `check`.

    # Only the command line sets these.
    private: tuple[str, ...] = field(default=(), compare=False)  # Files that the sandbox hides.
    plugins: tuple[str, ...] = field(default=(), compare=False)  # The files given to --plugin.
    # The keys of tournament.toml, and typed house rules. A run's command gives them at any value.
    spelt_out: tuple[str, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        if self.games is not None:
            object.__setattr__(self, "games", _checked_games(self.games, self.rules))
        if self.games is not None and self.margin is not None:
            raise UsageError(f"Give {flag('games')} or {flag('margin')}, not both.")
        if self.margin is not None:
            _check_margin(self.margin)
        check_ranking(self.rank_by, self.rules)
        if self.file is not None and not PurePath(self.file).name:
            raise UsageError(f"{flag('file')} must be a file's name or a pattern, such as bot*.py.")
        if self.jobs is not None:
            whole_number(flag("jobs"), self.jobs, 1, MAX_JOBS)
        whole_number(flag("memory"), self.memory, MIN_MEMORY, MAX_MEMORY)
        _check_seconds("timeout", self.timeout)
        _check_seconds("patience", self.patience)

    @property
    def limits(self) -> Limits:
        private = list(self.private)
        if self.roster:
            private.append(self.roster)
        return Limits(self.timeout, self.memory, self.sandbox, tuple(private))

    @property
    def classpath_places(self) -> list[str]:
        """The folders and jars that `classpath` names, in order."""
        return [place for place in (self.classpath or "").split(os.pathsep) if place]

    @property
    def solvable_games(self) -> int:
        """A pairing that is solved is also simulated for this many games."""
        if self.exact:
            return 0
        return self.games or SOLVABLE_GAMES

    def that_matter(self) -> dict[str, object]:
        """Return the seed, and each unusual option that can change a result, by their flags."""
        return self._unusual(and_also=())

    def for_a_command(self) -> dict[str, object]:
        """Return what a command gives to repeat this result: those that matter or are spelt out."""
        return self._unusual(and_also=self.spelt_out)

    def _unusual(self, and_also: Collection[str]) -> dict[str, object]:
        usual = Options(rules=Rules(), margin=MARGIN)._choices()
        needed = {}
        for key, value in self._choices().items():
            if value is None:
                continue
            if value != usual[key] or (key in and_also and value is not False):
                needed[key] = value
        return {**needed, "seed": self.seed}

    def _choices(self) -> dict[str, object]:
        """Return each option that can change a result, by its flag. The seed is left out."""
        choices = {name: getattr(self.rules, name) for name in RULE_NAMES}
        choices |= {name: getattr(self, name) for name in _CHANGE_A_RESULT}
        if self.entry:
            choices["entry"] = str(self.entry)
        return {name.replace("_", "-"): value for name, value in choices.items()}


# The names that `make_options` takes.
CHOICES = frozenset([*RULE_NAMES, *(option.name for option in fields(Options))]) - {"rules"}


def make_options(*, seed: int | None = None, sandbox: bool = False, **choices: Any) -> Options:
    """Make Options from a user's choices: gather the rules, and draw a seed if none was given."""
    rules = {name: value for name, value in choices.items() if name in RULE_NAMES}
    others = {name: value for name, value in choices.items() if name not in RULE_NAMES}
    return Options(
        rules=Rules(**rules),
        seed=seed_or_random(seed, is_secret=sandbox),
        sandbox=sandbox,
        **others,
    )


def mention_assumed_rules(options: Options, chosen: Collection[str]) -> None:
    """An entry means somebody else's game, whose rules may not be ours. Name any not `chosen`."""
    assumed = [rule for rule in OFTEN_DIFFERENT if rule.replace("-", "_") not in chosen]
    if not options.entry or not assumed:
        return
    how_many, them = ("one rule was", "it") if len(assumed) == 1 else ("two rules were", "them")
    meanings = ", and ".join(OFTEN_DIFFERENT[rule] for rule in assumed)
    to_change = listed([switch(rule, on=False) for rule in assumed])
    to_keep = listed([switch(rule, on=True) for rule in assumed])
    log.warning(
        "%s",
        f"{how_many} assumed, which the game that these strategies were written for may not have: "
        f"a player {meanings}. Change {them} with {to_change}, or keep {them} with {to_keep}.",
    )


def as_flags(choices: Mapping[str, object]) -> list[str]:
    """Return the words that give these options on a command line."""
    words = []
    for name, value in choices.items():
        key = name.replace("_", "-")
        words.append(f"--no-{key}" if value is False else f"--{key}")
        if isinstance(value, float):
            words.append(str(value).removesuffix(".0"))
        elif not isinstance(value, bool):
            words.append(str(value))
    return words


def check_ranking(measure: str, rules: Rules) -> None:
    """Raise an error unless a run under these rules can be ranked by this measure."""
    if measure not in RANKINGS:
        raise UsageError(f"{flag('rank-by')} must be {listed(RANKINGS, 'or')}, not {measure!r}.")
    if measure == "won" and rules.players > 2:
        raise UsageError(
            f"{flag('rank-by')} won counts pairings, and tables of {rules.players} players have "
            "none. Rank by win-rate or vs-optimal."
        )


def _checked_games(games: int, rules: Rules) -> int:
    """Round up so that two players share the seats evenly. A larger table's plan sees to that."""
    games = whole_number(flag("games"), games, 1, MAX_GAMES)
    if rules.players == 2 and games % 2 == 1:
        return games + 1
    return games


def _check_margin(margin: float) -> None:
    if not isinstance(margin, int | float) or not MIN_MARGIN <= margin <= MAX_MARGIN:
        raise UsageError(
            f"{flag('margin')} must be from {MIN_MARGIN} to {MAX_MARGIN} points, not {margin!r}."
        )


def _check_seconds(name: str, seconds: float) -> None:
    if not isinstance(seconds, int | float) or not 0 < seconds < math.inf:
        raise UsageError(f"{flag(name)} must be a number of seconds above 0, not {seconds!r}.")
