"""Try: the score or the error first, and then a ladder, a game to watch and a tip.

A try is entered in nothing. Only each person's latest is kept, and only until the server stops.
"""

import threading
import zlib
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from tournament.analysis.field import only_optimal_play
from tournament.analysis.showing import Passage
from tournament.analysis.swapping import notice_if_better_swapped
from tournament.analysis.tips import advise
from tournament.entrants.entrant import Entrant, Verdict
from tournament.entrants.examine import examine
from tournament.entrants.find import built_in
from tournament.entrants.naming import told_apart
from tournament.entrants.notices import Rejection
from tournament.languages.observations import Offer
from tournament.processes.pool import Abandoned, Pool
from tournament.reports.replay import replay_page
from tournament.runs.against import WinRate
from tournament.scenarios.recording import record_game
from tournament.server.fair_queue import FairQueue
from tournament.server.measuring import Rung, Yardsticks
from tournament.server.storing import discard
from tournament.server.versions import Failure
from tournament.submissions.own_work import OwnWork
from tournament.support.console import log
from tournament.support.seeds import seed_or_random

SPARRING_PARTNER = "hold-at-20"
OUR_FAULT = "The server could not try this. Try again, and tell whoever runs it if that fails too."


@dataclass
class Tryout:
    """One try. Its job fills it in, while pages read what is there so far."""

    work: OwnWork
    is_scored: bool = False
    is_done: bool = False
    failure: Failure | None = None
    vs_optimal: WinRate | None = None
    warnings: list[str] = field(default_factory=list)
    ladder: list[Rung] = field(default_factory=list)
    tip: list[Passage] = field(default_factory=list)
    packed_game: bytes = b""  # Its page, compressed, since every student's stays in memory.
    trouble: str = ""  # What went wrong, if that was not the strategy's doing.

    @property
    def game(self) -> bytes:
        return zlib.decompress(self.packed_game)


class Tries:
    """A person's new try ends their last one, so nobody has more than one in the queue."""

    def __init__(self, folder: Path, yardsticks: Yardsticks, queue: FairQueue, tips: bool) -> None:
        self._folder = folder
        self._yardsticks = yardsticks
        self._queue = queue
        self._tips = tips
        self._lock = threading.Lock()
        self._latest: dict[int, _Attempt] = {}

    def latest_of(self, person: int) -> Tryout | None:
        attempt = self._latest.get(person)
        return attempt.tryout if attempt else None

    def start(self, person: int, work: OwnWork) -> None:
        line = ("try", person)
        attempt = _Attempt(Tryout(work), self._folder, self._yardsticks, self._tips)
        with self._lock:
            if earlier := self._latest.get(person):
                self._queue.drop(line)
                earlier.end()
            self._latest[person] = attempt
            self._queue.add(line, partial(attempt.take_step, attempt.score))
            self._queue.add(line, partial(attempt.take_step, attempt.follow_up), is_urgent=False)

    def close(self) -> None:
        with self._lock:
            for attempt in self._latest.values():
                attempt.end()


class _Attempt:
    """The work on one tryout, which another thread may end at any moment.

    It is two jobs in the queue, `score` and then `follow_up`, which share one pool.
    """

    def __init__(self, tryout: Tryout, folder: Path, yardsticks: Yardsticks, tips: bool) -> None:
        self.tryout = tryout
        self._yardsticks = yardsticks
        self._tips = tips
        self._lock = threading.Lock()
        self._cleanup = ExitStack()
        self._cleanup.callback(discard, folder, tryout.work.file)
        self._pool: Pool | None = None
        self._entrant: Entrant | None = None
        self._verdict: Verdict | None = None  # For a game of two.

    def end(self) -> None:
        with self._lock:
            self.tryout.is_done = True
            self._cleanup.close()
            self._pool = self._entrant = self._verdict = None

    def take_step(self, step: Callable[[Pool], None]) -> None:
        try:
            step(self._open_pool())
        except Exception as error:
            if not self.tryout.is_done:  # Otherwise it failed because it was ended.
                log.warning("a try by %s failed: %r", self.tryout.work.student.name, error)
                self.tryout.trouble = OUR_FAULT
                self.end()

    def _open_pool(self) -> Pool:
        with self._lock:
            if self.tryout.is_done:
                raise Abandoned
            if not self._pool:
                pool = Pool(self._yardsticks.options.limits, mentions_prints=False)
                self._pool = self._cleanup.enter_context(pool)
            return self._pool

    def score(self, pool: Pool) -> None:
        yardsticks, tryout = self._yardsticks, self.tryout
        self._entrant = entrant = yardsticks.load(tryout.work, pool)
        outcome = examine(entrant, yardsticks.options, pool)
        if isinstance(outcome, Rejection):
            self._fail(outcome)
        else:
            for_two = yardsticks.between_two(outcome, pool)
            rate = yardsticks.vs_optimal(for_two, pool)
            tryout.warnings = [notice.message for notice in outcome.notices]
            if isinstance(rate, Rejection):
                self._fail(rate)
            else:
                tryout.vs_optimal = rate
                self._verdict = for_two if isinstance(for_two, Verdict) else None
        tryout.is_scored = True

    def follow_up(self, pool: Pool) -> None:
        """Add the game to watch, the ladder and the advice, as far as the strategy can play."""
        entrant, verdict = self._entrant, self._verdict
        if entrant and isinstance(entrant.offer, Offer):  # Prints help most when it fails.
            self._play_a_game(entrant, pool)
        if verdict:
            ladder = self._yardsticks.climb(verdict, pool)
            if isinstance(ladder, Rejection):
                self._fail(ladder)
            else:
                self.tryout.ladder = ladder
                self._give_advice(verdict, pool)
        self.end()

    def _fail(self, rejection: Rejection) -> None:
        self.tryout.failure = Failure.of(rejection, self.tryout.work.file)

    def _play_a_game(self, entrant: Entrant, pool: Pool) -> None:
        """Record a game to watch. Its page shows the seed, so that must not be the contest's."""
        options = replace(self._yardsticks.options, seed=seed_or_random(None, is_secret=False))
        rivals = [built_in(SPARRING_PARTNER, options, pool)] * (options.rules.players - 1)
        game = record_game(told_apart([entrant, *rivals]), options, pool)
        if game.steps:
            self.tryout.packed_game = zlib.compress(replay_page(game, options.seed))

    def _give_advice(self, verdict: Verdict, pool: Pool) -> None:
        tryout, optimal, options = self.tryout, self._yardsticks.optimal, self._yardsticks.for_two
        if not (optimal and tryout.vs_optimal):
            return
        rate = tryout.vs_optimal["win_rate"]
        swaps = notice_if_better_swapped(verdict, rate, optimal, options, pool)
        tryout.warnings = [*tryout.warnings, *(notice.message for notice in swaps)]
        if self._tips:
            field = only_optimal_play(options.rules)
            advice = advise(verdict, tryout.vs_optimal, field, options, pool, most=1)
            tryout.tip = advice.passages(field.name)
