"""How much each student may ask of the server. Nothing goes by address, as a class shares one."""

import math
import time
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from http import HTTPStatus

from tournament.server.refusals import Refusal
from tournament.submissions.sources import MAX_FILE_BYTES, MEGABYTE
from tournament.support.text import counted

MINUTE = 60


@dataclass(frozen=True)
class Quotas:
    upload_bytes: int = MAX_FILE_BYTES
    unpacked_bytes: int = 50 * MEGABYTE
    unpacked_files: int = 2_000
    listed_files: int = 20_000  # With those that are never unpacked, such as a venv's.
    stored_bytes: int = 100 * MEGABYTE
    small_bytes: int = 100 * 2**10  # So small a file is taken even when the storage is used up.
    versions: int = 500
    waiting: int = 5
    uploads_at_once: int = 5
    submissions_a_minute: int = 12
    tries_a_minute: int = 30
    free_bytes: int = 50 * MEGABYTE  # Of the disk, which are kept for saving the results.

    def check_size(self, size: int) -> None:
        if size > self.upload_bytes:
            raise too_large(f"A file may be {megabytes(self.upload_bytes)}, and that is larger.")

    def check_storage(self, size: int, earlier_sizes: Sequence[int]) -> None:
        if len(earlier_sizes) >= self.versions:
            raise too_large(f"You have made {self.versions:,} submissions, which is the limit.")
        if size > self.small_bytes and size + sum(earlier_sizes) > self.stored_bytes:
            raise too_large(
                f"Your submissions may take {megabytes(self.stored_bytes)} in all. You can still "
                f"submit a file of up to {self.small_bytes // 2**10} KB."
            )

    def check_waiting(self, waiting: int) -> None:
        if waiting >= self.waiting:
            raise too_fast(f"You have {counted(waiting, 'submission')} waiting to be scored.", 5)


def megabytes(size: int) -> str:
    return f"{size / MEGABYTE:g} MB"


def too_large(reason: str) -> Refusal:
    return Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, reason)


def too_fast(reason: str, seconds: int) -> Refusal:
    advice = f"Try again in {counted(seconds, 'second')}."
    return Refusal(HTTPStatus.TOO_MANY_REQUESTS, f"{reason} {advice}", seconds)


class Rate:
    """Lets each person do something only so many times in any minute."""

    def __init__(self, most: int, verb: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._most = most
        self._verb = verb
        self._clock = clock
        self._times: defaultdict[int, deque[float]] = defaultdict(lambda: deque(maxlen=most))

    def check(self, person: int) -> None:
        times = self._times[person]
        if len(times) == self._most and (wait := times[0] + MINUTE - self._clock()) > 0:
            reason = f"You may {self._verb} {counted(self._most, 'time')} a minute."
            raise too_fast(reason, math.ceil(wait))

    def count(self, person: int) -> None:
        """Note one more time, or refuse it. A refusal is not counted."""
        self.check(person)
        self._times[person].append(self._clock())
