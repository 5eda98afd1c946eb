"""Tells a memo that has filled from a memory that has changed.

A memo only gains: a dict gets new entries, a value takes the place of None, or an empty list or set
is filled in one go. Any other change is memory.
"""

from types import CellType
from typing import Any, NamedTuple

from tournament.languages.python.inspection.holders import Holder, Named


class Filled(NamedTuple):
    name: str
    gained: list[Named]


class Overwritten(NamedTuple):
    name: str


Change = Filled | Overwritten


def are_equal(one: object, other: object) -> bool:
    try:
        return one is other or bool(one == other)
    except Exception:  # As with two arrays. `==` is only tried on different objects.
        return False


def change_in(holder: Holder, before: Any, now: object) -> Change:
    """How a holder has changed between two snapshots that differ."""
    name = holder.name
    if holder.read:
        return Filled(name, [Named(name, now)]) if before is None else Overwritten(name)
    if type(now) is CellType:
        was_unset = before in (CellType(), CellType(None))
        return Filled(name, [Named(name, now.cell_contents)]) if was_unset else Overwritten(name)
    if isinstance(now, list | set) and not before:
        return Filled(name, [Named(name, item) for item in now])
    if isinstance(now, list) and len(now) == len(before):
        return _change_in_dict(holder, dict(enumerate(before)), dict(enumerate(now)))
    if isinstance(now, dict):
        return _change_in_dict(holder, before, now)
    return Overwritten(name)


def _change_in_dict(
    holder: Holder, before: dict[object, object], now: dict[object, object]
) -> Change:
    new_keys = list(now)[len(before) :]
    # This is the usual case, and far quicker to test than each key of a large memo.
    if _starts_with([*now], [*before]) and _starts_with([*now.values()], [*before.values()]):
        return _filled_at(new_keys, holder, now)

    changed = [key for key in before if key not in now or not are_equal(before[key], now[key])]
    for key in changed:
        if before[key] is not None:
            return Overwritten(_name_of(key, holder))
    is_only_reordered = not changed
    if is_only_reordered or any(key not in now for key in changed):
        return Overwritten(holder.name)
    return _filled_at(changed + new_keys, holder, now)


def _filled_at(keys: list[object], holder: Holder, now: dict[object, object]) -> Filled:
    gained = [Named(_name_of(key, holder), now[key]) for key in keys]
    return Filled(gained[0].name if gained else holder.name, gained)


def _starts_with(items: list[object], start: list[object]) -> bool:
    return are_equal(start, items[: len(start)])


def _name_of(key: object, holder: Holder) -> str:
    """A variable has a name of its own. An item goes by that of its container."""
    return key if holder.is_namespace and isinstance(key, str) else holder.name
