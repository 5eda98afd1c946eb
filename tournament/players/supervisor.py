"""Runs jobs in child processes, and turns whatever goes wrong there into a Fault."""

import queue
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from tournament.engine.perfect import solve_here
from tournament.players import pulse as slots
from tournament.players.messages import Fault, PolicyWanted, line_in, when
from tournament.players.process import ENDED, ChildProcess
from tournament.players.watchdog import POLL_SECONDS, Limits, Watchdog
from tournament.plugins.sources import Source
from tournament.support.errors import TournamentError


class Abandoned(Exception):
    """The job's result is no longer wanted."""


class Sandbox:
    """A supply of child processes, shared by threads. Closing it ends them all."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.closed = False
        self._lock = threading.Lock()
        self._idle: list[ChildProcess] = []
        self._busy: set[ChildProcess] = set()

    def close(self) -> None:
        with self._lock:
            self.closed = True
            for child in self._busy:
                child.kill()
            while self._idle:
                self._idle.pop().close()

    def run(
        self,
        job: str,
        *arguments: object,
        owners: Sequence[Source | None],
        slowest: Sequence[float] = (),
        abandon: Callable[[], bool] = lambda: False,
    ) -> Any:
        """The result of a function in `child.jobs`. Raises Fault if an entrant fails."""
        with self.session(owners, slowest, abandon) as session:
            result = session.ask((job, arguments))
            session.finished = True
            return result

    @contextmanager
    def session(
        self,
        owners: Sequence[Source | None],
        slowest: Sequence[float] = (),
        abandon: Callable[[], bool] = lambda: False,
    ) -> Iterator["Session"]:
        with self._lock:
            if self.closed:
                raise Abandoned
            child = self._idle.pop() if self._idle else ChildProcess()
            self._busy.add(child)
        watchdog = Watchdog(child.pulse, self.limits, slowest)
        session = Session(child, watchdog, owners, lambda: self.closed or abandon())
        try:
            yield session
        finally:
            with self._lock:
                self._busy.remove(child)
                if session.finished and child.reusable and not self.closed:
                    self._idle.append(child)
                else:
                    child.close()


class Session:
    """The exchange with one child over one job."""

    def __init__(
        self,
        child: ChildProcess,
        watchdog: Watchdog,
        owners: Sequence[Source | None],
        abandon: Callable[[], bool],
    ) -> None:
        self._child, self._watchdog, self._owners, self._abandon = child, watchdog, owners, abandon
        self.finished = False

    def ask(self, message: object) -> Any:
        self._child.send(message)
        reply = self._wait()
        while isinstance(reply, PolicyWanted):
            try:
                self._child.send(solve_here(reply.rules))
            except TournamentError as error:
                raise Fault(str(error), owner=self._child.pulse[slots.OWNER]) from None
            reply = self._wait()
        if isinstance(reply, Fault):
            raise reply
        return reply

    def _wait(self) -> Any:
        self._watchdog.resume()
        while True:
            try:
                reply = self._child.inbox.get(timeout=POLL_SECONDS)
                if reply is not ENDED:
                    return reply
                ended = True
            except queue.Empty:
                # Something that the entrant started may hold the pipe open after its death.
                ended = (
                    self._child.pulse[slots.PROCESS] != 0 and self._child.exit_status() is not None
                )
            if self._abandon():
                raise Abandoned
            if fault := self._crash() if ended else self._watchdog.check():
                source = self._owners[fault.owner]
                raise replace(fault, line=line_in(source, self._child.stack()) if source else None)

    def _crash(self) -> Fault:
        status, pulse = self._child.exit_status(wait=1), self._child.pulse
        if pulse[slots.PROCESS] <= 0:
            raise TournamentError(f"A process for the entrants ended by itself (status {status}).")
        if status is not None and status < 0:
            reason = f"crashed its process{when(pulse)} ({signal.strsignal(-status)})."
        else:
            reason = (
                f"ended its process{when(pulse)} (exit status {status}). Does it call os._exit?"
            )
        return Fault(reason, owner=pulse[slots.OWNER])
