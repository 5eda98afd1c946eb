"""Cuts a distrusted entrant's reply down to what the rest of the program can take."""

import math
from collections.abc import Collection
from pathlib import Path
from typing import Any

MAX_TEXT, MAX_ITEMS, MAX_DEPTH = 4_000, 1_000, 8
MAX_STRATEGIES = 100  # Or one file could fill the run.

_PATHS = ("helpers", "bases", "imported_from")


def tamed(value: Any, files: Collection[Path], key: str = "", depth: int = 0) -> Any:
    """Raises ValueError if it is beyond help. Only `files` may be named as helpers, since the
    run reads those, and may send them to a cluster."""
    if depth > MAX_DEPTH:
        raise ValueError
    match value:
        case str() if key in _PATHS:
            return value if len(value) < MAX_TEXT and Path(value) in files else None
        case str():
            return value[: None if key == "printed" else MAX_TEXT].encode(errors="replace").decode()
        case int() if key == "line":
            return value if 0 < value < 2**31 else None
        case float() if not math.isfinite(value):
            raise ValueError
        case list():
            items = [tamed(each, files, key, depth + 1) for each in value[:MAX_ITEMS]]
            return [each for each in items if each is not None]
        case dict() if len(value) > (MAX_STRATEGIES if key in ("sound", "broken") else MAX_ITEMS):
            raise ValueError
        case dict():
            is_named_by_it = key in ("parameters", "warnings", "sound", "broken", "functions")
            return {
                tamed(name, files): tamed(each, files, "" if is_named_by_it else name, depth + 1)
                for name, each in value.items()
            }
    return value
