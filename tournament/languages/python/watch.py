"""Checks, after each call, whether a strategy has changed anything that outlives the call.

A memo may fill: it may gain entries, or put one where there was None. Any other change is memory.
"""

import copy
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from types import CellType, MappingProxyType
from typing import Any

from tournament.languages.python.contract import Contract
from tournament.languages.python.importing import Modules
from tournament.languages.python.libraries import LOOKS_AT_FILES
from tournament.languages.python.reach import Holder, Reach
from tournament.processes.protocol import STAGE, WATCHING, Pulse

# In units of comparing one item of a list. Small things are compared after every call. Large
# ones are compared as often as this much for each call allows, and after every batch.
EVERY_CALL = 6_000
PER_CALL = 600
FILLING = 5  # Taking in what a memo has gained costs this many comparisons.
SHARED, OWN, LARGE = range(3)


class _Copies:
    """Holders beside copies of them, so that one comparison in C covers them all."""

    def __init__(self) -> None:
        self.holders: list[Holder] = []
        self.cost = 0
        self._values: list[object] = []
        self._copies: list[object] = []
        self._readers: list[tuple[int, Any]] = []

    def add(self, holder: Holder, saved: object) -> None:
        if holder.read:
            self._readers.append((len(self.holders), holder.read))
        self.holders.append(holder)
        self._values.append(holder.value)
        self._copies.append(saved)
        self.cost += _cost(holder, saved)

    def changes(self) -> Iterator[tuple[Holder, Any, Any]]:
        """Each holder that has changed since the last time, as it was and as it is."""
        for number, read in self._readers:
            self._values[number] = read()
        for number in () if _equal(self._values, self._copies) else range(len(self.holders)):
            if not _equal(self._values[number], before := self._copies[number]):
                holder = self.holders[number]
                self._copies[number] = now = _copy_of(holder)
                self.cost += _cost(holder, now) - _cost(holder, before)
                yield holder, before, now


class Watch:
    def __init__(self, contract: Contract, modules: Modules, pulse: Pulse) -> None:
        self.memory = ""  # The first change that was more than a memo filling.
        self.outlives_a_game = False  # Whether anything besides its instance has changed at all.
        self.filled = 0
        self._reach, self._pulse = Reach(modules, pulse, contract.name), pulse
        self.place_of = self._reach.place_of
        self._groups = [_Copies() for _ in range(4)]  # Small and large; each shared and its own.
        self._games = self._calls = self._credit = 0
        self._last_changed: dict[object, int] = {}  # In which call, for each shared variable.
        self._keep(self._reach.add([(contract.name, contract.root)]), SHARED)
        if any(code.writes_outside for code in self._reach.code) or "setattr" in self._reach.names:
            self._keep(self._reach.libraries, SHARED)
        self._before_the_game = self._reach.mark()

    @property
    def hidden(self) -> str:
        return hidden_in(self._reach)

    @property
    def has_settled(self) -> bool:
        """Whether something was set early on and then left alone, as a cache's entries are."""
        is_early = min(self._last_changed.values(), default=self._calls) < self._calls / 10
        return is_early or bool(self._reach.caches)

    def new_game(self, instance: object) -> None:
        """Only the first instance may fill a shared memo. If later ones do, it counts games."""
        self._groups[OWN::2] = _Copies(), _Copies()
        self._reach.back_to(self._before_the_game)
        self.between_games(may_fill=not self._games)
        self._before_the_game, self._games = self._reach.mark(), self._games + 1
        self._keep(self._reach.add([("self", instance)]), OWN)

    def watching(self, function: Callable[..., object]) -> Callable[..., object]:
        def watched(*arguments: object) -> object:
            answer = function(*arguments)
            self._calls, self._credit = self._calls + 1, self._credit + PER_CALL
            cost = self._groups[LARGE + SHARED].cost + self._groups[LARGE + OWN].cost
            is_due = self._credit >= cost
            self._credit = 0 if is_due else self._credit
            self._compare(self._groups if is_due else self._groups[:LARGE])
            return answer

        return watched

    def after_a_batch(self) -> None:
        hidden = len(self._reach.hidden)
        self._keep(self._reach.add_what_calls_have_made(), SHARED)
        self.outlives_a_game |= len(self._reach.hidden) > hidden
        self._compare(self._groups)

    def between_games(self, *, may_fill: bool = True) -> None:
        is_affordable = self._groups[LARGE + SHARED].cost < 100 * EVERY_CALL
        self._compare(self._groups if is_affordable else self._groups[:LARGE], may_fill)

    def _compare(self, groups: list[_Copies], may_fill: bool = True) -> None:
        stage, self._pulse[STAGE], outgrown = self._pulse[STAGE], WATCHING, None
        for number, group in enumerate(groups):
            for holder, before, now in group.changes() if group.holders else ():
                name, added = _difference(holder, before, now)
                if name == "__warningregistry__":  # Python's own note of a warning.
                    continue
                if number % 2 == SHARED:
                    self.outlives_a_game = True
                    is_small = number < LARGE and holder.is_namespace
                    for key in _changed_keys(before, now) if is_small else [None]:
                        self._last_changed[id(holder.value), key] = self._calls
                if added is None or not may_fill:
                    self.memory = self.memory or (
                        f"it remembers something between {'decisions' if may_fill else 'games'}, "
                        f"in {name!r}{self.place_of(name)}"
                    )
                    continue
                self.filled += 1
                self._credit -= FILLING * group.cost * (number >= LARGE)
                self._keep(self._reach.add(added), number % 2)
                if number < LARGE and group.cost > EVERY_CALL:
                    outgrown = group
            if group is outgrown:
                self._groups[number] = _Copies()
                self._keep(group.holders, number)
        self._pulse[STAGE] = stage

    def _keep(self, holders: list[Holder], whose: int) -> None:
        copies = [(holder, _copy_of(holder)) for holder in holders]
        for holder, saved in sorted(copies, key=lambda each: _cost(*each)):
            is_large = self._groups[whose].cost + _cost(holder, saved) > EVERY_CALL
            self._groups[whose + LARGE * is_large].add(holder, saved)


def hidden_in(reach: Reach) -> str:
    """The first thing that it can reach which might change or vary unseen."""
    names = reach.names.keys()
    files = names & LOOKS_AT_FILES if names & {"Path", "open", "PosixPath", "WindowsPath"} else ()
    hidden = (
        reach.hidden
        | reach.generators
        | dict.fromkeys(sorted(files), "looks at files, which may change")
    )
    return next((f"{name!r}{reach.place_of(name)} {why}" for name, why in hidden.items()), "")


def _changed_keys(before: dict[Any, Any], now: dict[Any, Any]) -> list[object]:
    return [key for key in now if key not in before or not _equal(before[key], now[key])]


def _equal(one: object, other: object) -> bool:
    try:
        return one is other or bool(one == other)
    except Exception:  # Only different objects are ever compared.
        return False


def _copy_of(holder: Holder) -> object:
    value = holder.value
    if holder.read:
        return holder.read()
    if type(value) is CellType:
        with suppress(ValueError):
            return CellType(value.cell_contents)
        return CellType()
    return value.copy() if type(value) in (dict, list, MappingProxyType) else copy.copy(value)


def _cost(holder: Holder, saved: Any) -> int:
    if type(saved) is bytes and holder.read:  # An array's bytes are far quicker than a pickle.
        return len(saved) // 32 if hasattr(holder.value, "tobytes") else 20_000 + len(saved)
    is_single = holder.read or type(saved) is CellType
    return 10 + (0 if is_single else len(saved) * (1 if type(saved) is list else 8))


def _difference(
    holder: Holder, before: Any, now: Any
) -> tuple[str, list[tuple[str, object]] | None]:
    """The name of what changed, and the values that it gained: None unless it only filled."""
    name = holder.name
    if holder.read:
        return name, [(name, now)] if before is None else None
    if type(now) is CellType:
        return name, [(name, now.cell_contents)] if before in (CellType(), CellType(None)) else None
    if isinstance(now, set):
        return name, [(name, each) for each in now - before] if before <= now else None
    if isinstance(now, list) and _equal(before, now[: len(before)]):
        return name, [(name, each) for each in now[len(before) :]]
    if isinstance(now, list):
        before, now = dict(enumerate(before)), dict(enumerate(now))
    if not isinstance(now, dict):
        return name, None

    def name_of(key: object) -> str:
        return key if holder.is_namespace and isinstance(key, str) else name

    added: Iterable[Any] = list(now)[len(before) :]
    kept = slice(len(before))
    if not _equal([[*before], [*before.values()]], [[*now][kept], [*now.values()][kept]]):
        changed = [key for key in before if key not in now or not _equal(before[key], now[key])]
        if not changed or any(before[key] is not None or key not in now for key in changed):
            return name_of(next((k for k in changed if before[k] is not None), None)), None
        added = [*changed, *added]
    found = [(name_of(key), now[key]) for key in added]
    return found[0][0] if found else name, found
