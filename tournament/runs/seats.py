"""Seats entrants for live games, with a process for each live side, and has blocks refereed."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from tournament.engine.ndarrays import Integers
from tournament.engine.referee import Games, Listener, play_block
from tournament.entrants.entrant import Verdict, warnings_in
from tournament.entrants.patience import Patience, worded
from tournament.languages.launcher import Launcher
from tournament.languages.player import RemotePlayer
from tournament.pig.rules import Rules
from tournament.processes.protocol import Fault
from tournament.support.seeds import derive_seed

BLOCK = 1_000  # A pairing's games between fresh loads of an entrant that can remember.


class Failed(Exception):
    """Its arguments are the side that failed, and its Fault."""


class Seated:
    def __init__(
        self, sides: Sequence[Verdict], players: dict[int, RemotePlayer], rules: Rules
    ) -> None:
        self._sides, self._players, self._rules = sides, players, rules
        self._live = {side: each.live for side, each in enumerate(sides) if each.live}
        self.warnings: dict[int, dict[str, str]] = {side: {} for side in players}

    def play(
        self, games: int, seed: int, listener: Listener, seatings: Integers | None = None
    ) -> Games:
        """One block. Returns each game as it ended."""
        in_order = any(each.in_order for each in self._live.values())
        for side, player in self._players.items():
            is_reusable = self._live[side].is_reusable
            if not (player.is_loaded and is_reusable):
                own_seed = 1 if is_reusable else derive_seed(seed, side, "load")
                player.load(self._sides[side].entrant.to_load, own_seed)
            player.begin(derive_seed(seed, side), in_order=in_order)
        sides = [
            each.tabulated.sampler if each.tabulated else self._players[side]
            for side, each in enumerate(self._sides)
        ]
        ended = play_block(
            sides, self._rules, games, seed, listener, in_order=in_order, seatings=seatings
        )
        for side, player in self._players.items():
            self.warnings[side] = warnings_in(player.report()) | self.warnings[side]
        return ended


@contextmanager
def seated(
    sides: Sequence[Verdict],
    launcher: Launcher,
    patience: Patience,
    decisions: Sequence[float],
    size: int,
) -> Iterator[Seated]:
    """For blocks of `size` games. Each live side makes so many `decisions` in the whole run."""

    @contextmanager
    def player_at(side: int, is_reusable: bool) -> Iterator[RemotePlayer]:
        entrant = sides[side].entrant
        # Loads are shorter than usual to narrow the margin, which is not the entrant's fault.
        slowest = patience.slowest(decisions[side]) * (1 if is_reusable else BLOCK / size)
        keep_as = entrant.identity if is_reusable else None
        with launcher.player(entrant.source, slowest=slowest, keep_as=keep_as) as player:
            player.watchdog.charges_loading = not is_reusable
            try:
                yield player
            except Fault as fault:
                if fault is player.fault:
                    raise Failed(side, worded(fault, decisions[side])) from None
                raise

    with ExitStack() as stack:
        players = {
            side: stack.enter_context(player_at(side, each.live.is_reusable))
            for side, each in enumerate(sides)
            if each.live
        }
        yield Seated(sides, players, patience.rules)
