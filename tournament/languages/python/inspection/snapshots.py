"""Keeps snapshots of many holders, in such a way that a change in any of them is found quickly."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from tournament.languages.python.inspection.changes import are_equal
from tournament.languages.python.inspection.holders import Holder

# The most that comparing may cost after every call, if one item of a list costs 1.
MAX_SMALL_COST = 6_000


class Difference(NamedTuple):
    holder: Holder
    before: object
    now: object


class Snapshots:
    """Holders beside their snapshots, in two lists, so that one comparison in C covers them all."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.holders: list[Holder] = []
        self.cost = 0
        self._values: list[object] = []
        self._snapshots: list[object] = []
        self._readers: dict[int, Callable[[], object]] = {}  # By their place in the lists.

    def add(self, holder: Holder, snapshot: object) -> None:
        if holder.read:
            self._readers[len(self.holders)] = holder.read
        self.holders.append(holder)
        self._values.append(holder.value)
        self._snapshots.append(snapshot)
        self.cost += holder.cost_of_comparing(snapshot)

    def are_stale(self) -> bool:
        """Whether any holder has changed. If so, `refresh` says which."""
        if self._readers:
            for index, read in self._readers.items():
                self._values[index] = read()
        return not are_equal(self._values, self._snapshots)

    def refresh(self) -> Iterator[Difference]:
        """Take a new snapshot of each holder that has changed."""
        for index, holder in enumerate(list(self.holders)):  # The caller may add more meanwhile.
            before = self._snapshots[index]
            if not are_equal(self._values[index], before):
                now = holder.snapshot()
                self._snapshots[index] = now
                self.cost += holder.cost_of_comparing(now) - holder.cost_of_comparing(before)
                yield Difference(holder, before, now)


class Scope:
    """Holders that last equally long. The small ones are compared more often than the large."""

    def __init__(self) -> None:
        self.small = Snapshots()
        self.large = Snapshots()

    def add(self, holders: Iterable[Holder]) -> None:
        """The cheapest go first, so that as many as possible count as small."""
        pairs = [(holder, holder.snapshot()) for holder in holders]
        pairs.sort(key=lambda pair: pair[0].cost_of_comparing(pair[1]))
        for holder, snapshot in pairs:
            if self.small.cost + holder.cost_of_comparing(snapshot) <= MAX_SMALL_COST:
                self.small.add(holder, snapshot)
            else:
                self.large.add(holder, snapshot)

    def move_out_what_has_grown(self) -> None:
        if self.small.cost > MAX_SMALL_COST:
            holders = self.small.holders
            self.small.clear()
            self.add(holders)
