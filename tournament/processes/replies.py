"""Cuts a distrusted entrant's reply down to what the rest of the program can take."""

import math
from collections.abc import Collection
from pathlib import Path
from typing import Any

from tournament.support.text import savable

MAX_TEXT = 4_000
MAX_ITEMS = 1_000
MAX_DEPTH = 12
MAX_STRATEGIES = 100  # Or one file could fill the run.
MAX_LINE = 2**31 - 1

_KEYS_OF_PATHS = ("helpers", "bases", "imported_from")
_KEYS_OF_STRATEGIES = ("sound", "broken")
# Within these the entrant chooses the keys, so those keys say nothing about their values.
_KEYS_OF_ITS_OWN_NAMES = (*_KEYS_OF_STRATEGIES, "parameters", "required", "functions")


def tamed(value: Any, visible: Collection[Path], key: str = "", depth: int = 0) -> Any:
    """The JSON value that stands under `key`, less whatever is too long or out of bounds.

    Only `visible` files may be named as helpers, since the run reads those, and may send them to
    a cluster. Raises ValueError if the value is beyond help.
    """
    if depth > MAX_DEPTH:
        raise ValueError
    match value:
        case str() if key in _KEYS_OF_PATHS:
            return value if len(value) < MAX_TEXT and Path(value) in visible else None
        case str() if key == "printed":  # The player has a limit of its own for this.
            return savable(value)
        case str():
            return savable(value[:MAX_TEXT])
        case int() if key == "line":
            return value if 0 < value <= MAX_LINE else None
        case float() if not math.isfinite(value):
            raise ValueError
        case list():
            items = [tamed(item, visible, key, depth + 1) for item in value[:MAX_ITEMS]]
            return [item for item in items if item is not None]
        case dict():
            return _tamed_object(value, visible, key, depth)
    return value


def _tamed_object(
    members: dict[str, Any], visible: Collection[Path], key: str, depth: int
) -> dict[str, Any]:
    limit = MAX_STRATEGIES if key in _KEYS_OF_STRATEGIES else MAX_ITEMS
    if len(members) > limit:
        raise ValueError
    result = {}
    for name, member in members.items():
        inner_key = "" if key in _KEYS_OF_ITS_OWN_NAMES else name
        result[tamed(name, visible)] = tamed(member, visible, inner_key, depth + 1)
    return result
