"""Seeds: one for the run, and an unrelated one derived from it for each use."""

import hashlib
import os

from tournament.support.errors import flag, whole_number

MAX_SEED = 2**64 - 1


def seed_or_random(seed: int | None, *, is_secret: bool = False) -> int:
    """The given seed, checked, or a fresh one: short enough to retype, or too long to search for.
    Even that has only 53 bits, so that any reader of JSON keeps it whole."""
    if seed is None:
        return int.from_bytes(os.urandom(8)) % (2**53 if is_secret else 10**9)
    return whole_number(flag("seed"), seed, 0, MAX_SEED)


def derive_seed(*parts: int | str) -> int:
    """A 64-bit seed that depends on every part, and is the same on every machine."""
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=8).digest())
