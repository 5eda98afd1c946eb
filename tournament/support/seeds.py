"""Seeds: one for the run, and an unrelated one derived from it for each use."""

import hashlib
import os

from tournament.support.errors import flag, whole_number

MAX_SEED = 2**64 - 1


def seed_or_random(seed: int | None) -> int:
    """The given seed, checked, or a fresh one that is short enough to retype."""
    if seed is None:
        return int.from_bytes(os.urandom(4)) % 10**9
    return whole_number(flag("seed"), seed, 0, MAX_SEED)


def derive_seed(*parts: int | str) -> int:
    """A 64-bit seed that depends on every part, and is the same on every machine."""
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=8).digest())
