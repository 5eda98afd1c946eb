"""A page for each student. It is made from their own rows, and from the anonymous run."""

from typing import NamedTuple

from tournament.entrants.naming import natural_order
from tournament.entrants.notices import Rejection
from tournament.records.aliases import aliases
from tournament.records.anonymous import anonymised
from tournament.records.results import Results
from tournament.reports.columns import Row, Standings
from tournament.reports.panels import plays_of, seats_in, stopped_in, twins_in
from tournament.reports.paths import with_short_paths
from tournament.reports.remarks import Remarks
from tournament.reports.rendering import render
from tournament.reports.standings import contest
from tournament.runs.standings import from_each_side
from tournament.submissions.sources import Student

LEADERS = 10
NEIGHBOURS = 2  # On each side of a student who is not among the leaders.


class Reader(NamedTuple):
    """Whom a page is for. With neither a row nor a rejection, they are missing."""

    student: Student
    entrant: str = ""
    row: Row | None = None
    rejection: Rejection | None = None


class PrivatePages:
    """All that can fail is done on creation, so that a damaged run leaves no pages behind."""

    def __init__(self, saved: Results) -> None:
        run, alias = with_short_paths(saved), aliases(saved)
        self._alias = dict(zip(run.names, map(alias.get, saved.names), strict=True))
        self.readers = _readers_of(run)
        self._maps, self._plays = plays_of(run, {each.entrant for each in self.readers})
        self._why_live = {each.name: each.why_live for each in run.entrants}
        self._twins, self._stopped, self._remarks = twins_in(run), stopped_in(run), Remarks(run)
        self._class = anonymised(saved)
        self._standings, self._contest = Standings(self._class), contest(self._class)
        self._places = {row["name"]: n for n, row in enumerate(self._standings.rows)}
        sides = from_each_side(self._class.pairings)
        ranks = self._class.standings.set_index("name")["rank"].astype(str)
        sides = sides.assign(rank=sides.opponent.map(ranks).fillna(""))
        sides = sides.sort_values("opponent", key=lambda names: names.map(self._places))
        self._sides, self._seats = sides.groupby("name"), seats_in(self._class)

    def page(self, reader: Reader) -> bytes:
        name, alias = reader.entrant, self._alias.get(reader.entrant)
        twins = [str(self._alias[twin]) for twin in self._twins.get(name, ()) if twin != name]
        seats = self._seats.get(alias or "")
        return render(
            "private.html",
            ("maps.js", "private.js"),
            run=self._class,
            contest=self._contest,
            standings=self._standings,
            leaders=self._leaders(self._places.get(alias, 0)),
            opponents=self._sides.get_group(alias).itertuples() if reader.row and not seats else (),
            seats=seats,
            student=reader.student,
            row=reader.row,
            rejection=reader.rejection and self._remarks.private_rejection(reader.rejection),
            alias=alias,
            maps=self._maps,
            play=self._plays[name],
            why_live=self._remarks.without_classmates(name, self._why_live.get(name) or ""),
            twins=sorted(twins),
            stopped=self._stopped.get(name),
            warnings=self._remarks.private(name),
        )

    def _leaders(self, own: int) -> list[tuple[int, Row]]:
        near = range(own - NEIGHBOURS, own + NEIGHBOURS + 1)
        return [(n, row) for n, row in enumerate(self._standings.rows) if n < LEADERS or n in near]


def _readers_of(run: Results) -> list[Reader]:
    """Everyone but the built-ins, unless nobody else took part."""
    readers = [
        Reader(Student(**row["student"] or {"name": row["name"]}), row["name"], row)
        for row in Standings(run).rows
    ]
    readers += [Reader(e.student or Student(e.name), e.name, rejection=e) for e in run.rejections]
    readers += map(Reader, run.missing)
    people = [each for each in readers if each.entrant not in run.built_in] or readers
    return sorted(people, key=lambda each: (natural_order(each.student.name), each.entrant))
