"""The line to one entrant's process. Whatever goes wrong with the process is raised as a Fault."""

import threading
from collections.abc import Callable

from tournament.engine.player import Positions
from tournament.messages import faults
from tournament.messages.faults import Fault
from tournament.pig import questions
from tournament.pig.game import Position
from tournament.processes import activity, protocol
from tournament.processes.limits import Limits
from tournament.processes.process import Process
from tournament.processes.protocol import Packet
from tournament.processes.runtime import Launch, line_in
from tournament.processes.usage import Meter
from tournament.processes.watchdog import Glance, Outstanding, Watchdog
from tournament.support.errors import TournamentError


class Line:
    """One thread talks over it, while the pool's thread calls `watch`."""

    def __init__(
        self, process: Process, launch: Launch, limits: Limits, check_wanted: Callable[[], None]
    ) -> None:
        """`check_wanted` raises an exception if it was the pool that ended the process."""
        self.process = process
        self.watchdog = Watchdog(limits, process.is_confined)
        self.is_resting = False  # It is being kept for later.
        self._launch = launch
        self._check_wanted = check_wanted
        self._meter = Meter(process)
        self._lock = threading.Lock()
        self._request = Outstanding(0)
        self._is_waiting = False
        self._asked: Positions | None = None
        self._answered = 0
        self._watchdogs_fault: Fault | None = None

    def begin_request(self, asked: Positions | None = None, *, is_load: bool = False) -> None:
        """Note what the next packet will be about, so that a failure can be placed."""
        rows = len(asked.rows) if asked else 0
        self._asked = asked
        self._request = Outstanding(self._request.number + 1, rows, is_load)

    def count_answers(self, answers: int) -> None:
        self._answered += answers
        self._asked = None

    def exchange(self, packet: Packet | None) -> Packet:
        """Send a packet, if there is one, and wait for the next from the process."""
        self._is_waiting = True
        try:
            if packet:
                protocol.send(self.process.input, *packet)
            return protocol.receive(self.process.output, protocol.MAX_REPLY_BYTES)
        except (OSError, EOFError):
            raise self._why_silent() from None
        except ValueError:
            raise self.broken() from None
        finally:
            self._is_waiting = False

    def broken(self) -> Fault:
        """The fault of a process that has sent nonsense."""
        return Fault(faults.BrokeTheLine(self.position()))

    def row(self) -> int | None:
        """The latest row that it has begun to answer, if it is answering."""
        return self._row_in(self._asked)

    def _row_in(self, asked: Positions | None) -> int | None:
        shown = self.process.activity
        if asked is None or shown[activity.STAGE] == activity.MAKING:
            return None
        return min(max(0, shown[activity.ROW]), len(asked.rows) - 1)

    def position(self) -> Position | None:
        """What it is deciding, or was deciding when it failed."""
        asked = self._asked  # The other thread may change it meanwhile.
        row = self._row_in(asked)
        if asked is None or row is None:
            return None
        if asked.script:
            shown = self.process.activity
            return Position(*shown[activity.TURN_TOTAL : activity.OPPONENT_SCORE + 1])
        columns = slice(questions.TURN_TOTAL, questions.OPPONENT_SCORE + 1)
        return Position(*asked.rows[row, columns].tolist())

    def watch(self) -> None:
        """End the process if it is past a limit, which wakes the thread that waits for it."""
        # A process that is distrusted may have left something running while it rests.
        if self.is_resting and not self.process.is_confined:
            return
        with self._lock:
            if self.process.is_ended or not self.process.pid:
                return
            self._watchdogs_fault = self._check_limits()
            if self._watchdogs_fault:
                self.process.end()
            elif self._meter.shows_it_has_ended():
                self.process.end(has_stopped=True)

    def _check_limits(self) -> Fault | None:
        usage = self._meter.read()
        if usage is None:
            return None
        request = self._request if self._is_waiting else None
        shown = list(self.process.activity)
        reason = self.watchdog.check(Glance(usage, shown, request, self._answered, self.position()))
        return Fault(reason, self._current_line()) if reason else None

    def close(self) -> None:
        with self._lock:
            self.process.close()

    def _why_silent(self) -> Fault:
        self.process.end(has_stopped=True)
        self._check_wanted()
        if self._watchdogs_fault:
            return self._watchdogs_fault
        status = self.process.status
        if not self.process.pid:
            raise TournamentError(f"A process for the entrants ended by itself (status {status}).")
        if cause := self.process.cause_of_crash():
            return Fault(faults.Crashed(self.position(), cause), self._current_line())
        reason = faults.EndedItsProcess(self.position(), status, self._launch.runtime.exit_call)
        return Fault(reason, self._current_line())

    def _current_line(self) -> int | None:
        return line_in(self._launch.own_file, self.process.stack())
