"""What an update takes over from the run before it: everybody's alias, and their rank then."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

import pandas as pd
from msgspec import structs

from tournament.records.aliases import aliases
from tournament.records.results import Results, files_in, students_in
from tournament.records.rows import Alias
from tournament.support.console import log

# It gives the signs, if any, by which an entrant can be known again.
Clue = Callable[[Alias], Sequence[Hashable]]

# What shows that an entrant is an earlier one, the surest first. A name alone will not do for a
# student who has a lasting id, since a namesake must not be given their alias.
_CLUES: tuple[Clue, ...] = (
    lambda who: [who.owner] if who.owner else [],
    lambda who: who.ids,
    lambda who: [(who.file, who.strategy)] if who.file else [],
    lambda who: [] if who.ids else [(who.name, who.is_student)],
    lambda who: [who.file] if who.file else [],
)


def following(previous: Results, run: Results) -> Results:
    """Return the run with the aliases and ranks of the previous one, and warn of who has left."""
    earlier = _holders_in(previous) + [row for row in previous.aliases if row.has_left]
    earlier_self = _recognised(_holders_in(run), earlier)

    still_here = set(earlier_self.values())
    gone = [row for row in earlier if row not in still_here]
    for row in gone:
        if not row.has_left:
            log.warning("%s has left, since %s no longer enters it.", row.name, row.file)
    kept = [structs.replace(now, alias=then.alias) for now, then in earlier_self.items()]
    gone = [structs.replace(row, has_left=True) for row in gone]
    # Newcomers draw their aliases now, from those that nobody has ever had.
    with_newcomers = _holders_in(replace(run, aliases=[*kept, *gone]))

    ranks = _previous_ranks(previous, run, earlier_self)
    standings = run.standings.assign(previous_rank=pd.Series(ranks, dtype=object))
    return replace(run, standings=standings, aliases=[*with_newcomers, *gone])


def _previous_ranks(
    previous: Results, run: Results, earlier_self: dict[Alias, Alias]
) -> list[int | None]:
    """Return the earlier rank of each row of the standings, or None if it had none."""
    name_then = {now.name: then.name for now, then in earlier_self.items() if not then.has_left}
    name_then |= {name: name for name in run.built_in if name in previous.built_in}
    rank_then = dict(zip(previous.standings.name, previous.standings["rank"].tolist(), strict=True))
    return [rank_then.get(name_then.get(name)) for name in run.standings.name]


def _holders_in(run: Results) -> list[Alias]:
    """Describe all who have an alias in a run."""
    alias_of = aliases(run)
    students = students_in(run)
    files = files_in(run)
    strategies = {entrant.name: entrant.strategy for entrant in run.entrants}
    holders = []
    for name in run.names:
        if name in run.built_in:
            continue
        holder = Alias(alias_of[name], name, files.get(name), strategies.get(name) or name)
        if student := students.get(name):
            ids = [*student.other_ids, None if student.id_is_internal else student.id]
            lasting_ids = tuple(sorted({id for id in ids if id}))
            holder = structs.replace(holder, owner=student.key, ids=lasting_ids, is_student=True)
        holders.append(holder)
    return holders


def _recognised(present: list[Alias], earlier: list[Alias]) -> dict[Alias, Alias]:
    """Find who each of those present was earlier, wherever a clue fits just one in each run."""
    earlier_self: dict[Alias, Alias] = {}
    taken: set[Alias] = set()
    for clue in _CLUES:
        present_by_sign = _by_clue([row for row in present if row not in earlier_self], clue)
        earlier_by_sign = _by_clue([row for row in earlier if row not in taken], clue)
        for sign, those_now in present_by_sign.items():
            those_then = earlier_by_sign.get(sign, [])
            if len(those_now) != 1 or len(those_then) != 1:
                continue
            now, then = those_now[0], those_then[0]
            if now not in earlier_self and then not in taken and not _are_two_people(now, then):
                earlier_self[now] = then
                taken.add(then)
    return earlier_self


def _by_clue(rows: list[Alias], clue: Clue) -> dict[Hashable, list[Alias]]:
    by_sign = defaultdict(list)
    for row in rows:
        for sign in clue(row):
            by_sign[sign].append(row)
    return by_sign


def _are_two_people(now: Alias, then: Alias) -> bool:
    """Say whether they surely differ, though they may share a file, as a group's members do."""
    has_other_ids = bool(now.ids and then.ids) and set(now.ids).isdisjoint(then.ids)
    return has_other_ids and now.owner != then.owner and now.name != then.name
