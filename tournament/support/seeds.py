"""Seeds: one for the run, and an unrelated one derived from it for each use."""

import hashlib
import os

from tournament.support.errors import flag, whole_number

MAX_SEED = 2**64 - 1
SHORT_SEEDS = 10**9  # Short enough to retype.
SECRET_SEEDS = 2**53  # Too many to search, yet any reader of JSON keeps each one whole.


def seed_or_random(seed: int | None, *, is_secret: bool = False) -> int:
    """Check the given seed, or make a fresh one if there is none."""
    if seed is not None:
        return whole_number(flag("seed"), seed, 0, MAX_SEED)
    choices = SECRET_SEEDS if is_secret else SHORT_SEEDS
    return int.from_bytes(os.urandom(8)) % choices


def derive_seed(*parts: int | str) -> int:
    """Return a 64-bit seed that depends on every part, and is the same on every machine."""
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=8).digest())
