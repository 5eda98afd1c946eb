"""Keeps a command within the system's limit on open files, which is only 256 on a Mac."""

import sys
from contextlib import suppress

WANTED = 10_240  # The most that every Mac grants.
FOR_A_PROCESS = 4  # Two pipes, the activity file and its map.

_FOR_A_JOB = 6 * FOR_A_PROCESS + 6  # The largest table, and what starting one process takes.
_FOR_OURSELVES = 32
_SHARE_FOR_RESTING = 0.25


def most_jobs() -> int:
    """How many threads can play at once."""
    for_jobs = _raised_limit() * (1 - _SHARE_FOR_RESTING) - _FOR_OURSELVES
    return max(1, int(for_jobs / _FOR_A_JOB))


def most_resting_processes() -> int:
    """How many processes can be kept for later, besides those that are playing."""
    return int(_raised_limit() * _SHARE_FOR_RESTING / FOR_A_PROCESS)


def _raised_limit() -> int:
    """Raise the limit towards WANTED, as far as is allowed, and return it."""
    if sys.platform == "win32":  # Its limit is fixed, and is 8,192.
        return 8_192
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return WANTED
    allowed = WANTED if hard == resource.RLIM_INFINITY else min(hard, WANTED)
    if soft < allowed:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
            return allowed
    return soft
