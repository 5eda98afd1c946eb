"""The files that a strategy has tried to read, there or not, outside what is installed.

An empty list means that it has tried none. If they are UNWATCHED, it may have read anything, so
`--update` reuses nothing of it unless its code or the sandbox rules that out.
"""

from collections.abc import Callable
from typing import Final

LookedAt = list[str] | None

UNWATCHED: Final = None


def together(*parts: LookedAt) -> LookedAt:
    """All their files, each once. If any part is unwatched, so is the whole."""
    files: set[str] = set()
    for part in parts:
        if part is UNWATCHED:
            return UNWATCHED
        files.update(part)
    return sorted(files)


def each_rewritten(looked_at: LookedAt, rewritten: Callable[[str], str]) -> LookedAt:
    if looked_at is UNWATCHED:
        return UNWATCHED
    return [rewritten(path) for path in looked_at]
