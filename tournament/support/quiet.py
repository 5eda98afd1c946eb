"""Hides Python's warnings for a moment, as when a student's code is compiled only to be read."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

_one_at_a_time = threading.RLock()


@contextmanager
def without_warnings() -> Iterator[None]:
    """Threads take turns, or one might put back the other's filter and hide warnings for good."""
    with _one_at_a_time, warnings.catch_warnings(action="ignore"):
        yield
