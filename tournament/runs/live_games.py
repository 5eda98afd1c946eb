"""Starts a process for each live side of a pairing or table, and has their games refereed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial

import numpy as np

from tournament.engine.margins import INDEPENDENT, SHARE_LUCK
from tournament.engine.ndarrays import Floats, Integers
from tournament.engine.player import Positions
from tournament.engine.referee import Games, Listener, can_use_scripts, play_block
from tournament.engine.samplers import Sampler
from tournament.entrants.entrant import Live, Verdict
from tournament.entrants.judge import warnings_in
from tournament.entrants.patience import patience_of
from tournament.languages.language import Player
from tournament.languages.looked_at import UNWATCHED
from tournament.messages.faults import Fault
from tournament.messages.message import Message, first_of_each_kind
from tournament.options.options import Options
from tournament.pig.rules import Rules
from tournament.processes.pool import Pool
from tournament.processes.watchdog import Pace
from tournament.support.seeds import derive_seed

BLOCK = 1_000  # A pairing's usual games between fresh loads of an entrant that can remember.


class Failed(Exception):
    """One side cannot go on."""

    def __init__(self, side: int, fault: Fault) -> None:
        super().__init__(side, fault)
        self.side = side
        self.fault = fault


def live_among(sides: Iterable[Verdict]) -> list[Live]:
    return [verdict.live for verdict in sides if verdict.live]


def dependence_of(live: Iterable[Live]) -> int:
    """Say what the games of one load have in common, when these meet. See engine/margins.py."""
    return max((side.dependence for side in live), default=INDEPENDENT)


def dependence_of_each(players: Iterable[Verdict]) -> Integers:
    return np.array([dependence_of(live_among([player])) for player in players], np.int64)


def differ_by_load(live: Sequence[Live]) -> bool:
    """Say whether loads differ by luck, and nobody needs a long load to learn in."""
    return dependence_of(live) == SHARE_LUCK and not any(side.remembers for side in live)


class LiveSide:
    """One live entrant's process. Any fault of its own is raised as `Failed`, with its side."""

    def __init__(
        self,
        side: int,
        verdict: Verdict,
        live: Live,
        start: Callable[[], AbstractContextManager[Player]],
        process: ExitStack,
    ) -> None:
        """`process` is to hold whichever player was the last that `start` gave."""
        self.side = side
        self.live = live
        self.warnings: list[Message] = []
        self.has_opened_more = False  # Than it did when it was examined.
        self._opened_then = set(verdict.looked_at or ())
        self._strategy = verdict.entrant.to_load
        self._start = start
        self._process = process
        self._player = process.enter_context(start())
        self.reads_scripts = self._player.reads_scripts

    def begin_block(self, seed: int, *, in_order: bool) -> None:
        with _on_account_of(self.side):
            if self.live.needs_new_processes:
                self._process.close()
                self._player = self._process.enter_context(self._start())
            if self.live.stays_loaded:
                self._player.load_once(self._strategy)
            else:
                self._player.load(self._strategy, derive_seed(seed, self.side, "load"))
            self._player.begin(derive_seed(seed, self.side), in_order=in_order)

    def ask(self, positions: Positions) -> Floats:
        try:  # This is called too often to afford a context manager.
            return self._player.ask(positions)
        except Fault as fault:
            raise Failed(self.side, fault) from None

    def end_block(self) -> None:
        with _on_account_of(self.side):
            observations = self._player.observe()
        self.warnings = first_of_each_kind([*self.warnings, *warnings_in(observations)])
        opened = observations.looked_at
        if opened is UNWATCHED or not self._opened_then.issuperset(opened):
            self.has_opened_more = True


class LiveGames:
    """Sides that are ready to play each other: live ones, and solvable ones as samplers."""

    def __init__(self, sides: Sequence[LiveSide | Sampler], rules: Rules) -> None:
        self._sides = sides
        self._live_sides = [side for side in sides if isinstance(side, LiveSide)]
        self._rules = rules

    @property
    def warnings(self) -> dict[int, list[Message]]:
        """What each live side has been warned of so far."""
        return {side.side: side.warnings for side in self._live_sides}

    @property
    def opened_more(self) -> list[int]:
        """The sides that have opened a file which they did not when they were examined."""
        return [side.side for side in self._live_sides if side.has_opened_more]

    def play(
        self,
        games: int,
        seed: int,
        listener: Listener,
        seatings: Integers | None = None,
        *,
        may_reorder: bool = False,
    ) -> Games:
        """Play one block. With `may_reorder`, the listener takes its games in any order."""
        in_order = any(side.live.in_order for side in self._live_sides)
        if may_reorder and self._is_quicker_in_order():
            in_order = True
        for side in self._live_sides:
            side.begin_block(seed, in_order=in_order)
        ended = play_block(
            self._sides, self._rules, games, seed, listener, in_order=in_order, seatings=seatings
        )
        for side in self._live_sides:
            side.end_block()
        return ended

    def _is_quicker_in_order(self) -> bool:
        """Scripts need a tenth of the messages that games side by side do."""
        ignores_order = all(side.live.ignores_order for side in self._live_sides)
        return ignores_order and can_use_scripts(self._sides, self._rules)


@contextmanager
def live_games(
    verdicts: Sequence[Verdict],
    decisions: Sequence[float],
    block_size: int,
    options: Options,
    pool: Pool,
) -> Iterator[LiveGames]:
    """Start the live sides. Each is timed as if it made so many `decisions` in the whole run."""
    sides: list[LiveSide | Sampler] = []
    with ExitStack() as processes:
        for side, verdict in enumerate(verdicts):
            if verdict.tabulated:
                sides.append(verdict.tabulated.sampler)
                continue
            live = verdict.live
            assert live
            pace = _pace(live, decisions[side], block_size, options)
            start = partial(
                verdict.entrant.player, options, pool, pace, stays_loaded=live.stays_loaded
            )
            with _on_account_of(side):
                process = processes.enter_context(ExitStack())
                sides.append(LiveSide(side, verdict, live, start, process))
        yield LiveGames(sides, options.rules)


def _pace(live: Live, decisions: float, block_size: int, options: Options) -> Pace:
    slowest = patience_of(options).slowest(decisions)
    if not live.stays_loaded:
        # If loads are shorter than usual, that is to narrow the margin, and is not its fault.
        slowest *= BLOCK / block_size
    return Pace(slowest, decisions, includes_loading=not live.stays_loaded)


@contextmanager
def _on_account_of(side: int) -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        raise Failed(side, fault) from None
