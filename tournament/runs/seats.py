"""Seats entrants for live games, with a process for each live side, and has blocks refereed."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from tournament.engine.ndarrays import Floats, Integers
from tournament.engine.player import Positions
from tournament.engine.referee import Games, Listener, play_block
from tournament.entrants.entrant import Verdict
from tournament.entrants.judge import warnings_in
from tournament.entrants.patience import patience_of
from tournament.languages.language import Player
from tournament.messages.faults import Fault
from tournament.messages.message import Message, first_of_each_kind
from tournament.options.options import Options
from tournament.pig.rules import Rules
from tournament.processes.pool import Pool
from tournament.processes.watchdog import Pace
from tournament.support.seeds import derive_seed

BLOCK = 1_000  # A pairing's games between fresh loads of an entrant that can remember.


class Failed(Exception):
    """Its arguments are the side that failed, and its Fault."""


@contextmanager
def _on_account_of(side: int) -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        raise Failed(side, fault) from None


class _LiveSide:
    """A player as the referee sees it, whose fault names its side."""

    def __init__(self, side: int, player: Player) -> None:
        self.reads_scripts = player.reads_scripts
        self._side = side
        self._player = player

    def ask(self, positions: Positions) -> Floats:
        try:
            return self._player.ask(positions)
        except Fault as fault:
            raise Failed(self._side, fault) from None


class Seated:
    def __init__(self, sides: Sequence[Verdict], players: dict[int, Player], rules: Rules) -> None:
        self._sides, self._players, self._rules = sides, players, rules
        self._live = {side: each.live for side, each in enumerate(sides) if each.live}
        self.warnings: dict[int, list[Message]] = {side: [] for side in players}

    def play(
        self, games: int, seed: int, listener: Listener, seatings: Integers | None = None
    ) -> Games:
        """One block. Returns each game as it ended."""
        in_order = any(each.in_order for each in self._live.values())
        for side, player in self._players.items():
            strategy = self._sides[side].entrant.to_load
            with _on_account_of(side):
                if self._live[side].is_reusable:
                    player.load_once(strategy)
                else:
                    player.load(strategy, derive_seed(seed, side, "load"))
                player.begin(derive_seed(seed, side), in_order=in_order)
        sides = [
            each.tabulated.sampler if each.tabulated else _LiveSide(side, self._players[side])
            for side, each in enumerate(self._sides)
        ]
        ended = play_block(
            sides, self._rules, games, seed, listener, in_order=in_order, seatings=seatings
        )
        for side, player in self._players.items():
            with _on_account_of(side):
                warnings = warnings_in(player.observe())
            self.warnings[side] = first_of_each_kind([*self.warnings[side], *warnings])
        return ended


@contextmanager
def seated(
    sides: Sequence[Verdict], options: Options, pool: Pool, decisions: Sequence[float], size: int
) -> Iterator[Seated]:
    """For blocks of `size` games. Each live side makes so many `decisions` in the whole run."""
    players = {}
    with ExitStack() as stack:
        for side, verdict in enumerate(sides):
            if not verdict.live:
                continue
            is_reusable = verdict.live.is_reusable
            slowest = patience_of(options).slowest(decisions[side])
            if not is_reusable:
                # Loads are shorter than usual to narrow the margin, which is not its fault.
                slowest *= BLOCK / size
            pace = Pace(slowest, decisions[side], includes_loading=not is_reusable)
            with _on_account_of(side):
                player = verdict.entrant.player(options, pool, pace, is_reusable=is_reusable)
                players[side] = stack.enter_context(player)
        yield Seated(sides, players, options.rules)
