"""A page for each student.

What it says of its reader comes from their own rows of the run. All that it says of anybody else
comes from the anonymous run, which has no names to give away.
"""

from collections.abc import Iterable
from typing import NamedTuple

from tournament.entrants.naming import natural_order
from tournament.entrants.notices import Rejection
from tournament.records.aliases import aliases
from tournament.records.anonymous import anonymised
from tournament.records.frames import rows_of
from tournament.records.results import Results, students_in
from tournament.records.rows import Standing
from tournament.reports.columns import PageStandings
from tournament.reports.legend import contest
from tournament.reports.panels import NO_TIPS, Plays, Tips, games_stopped, renamed, tables_played
from tournament.reports.paths import with_short_paths
from tournament.reports.remarks import Remarks
from tournament.reports.rendering import render
from tournament.runs.standings import from_each_side
from tournament.submissions.sources import Student
from tournament.support.errors import unless_served

LEADERS = 10
NEIGHBOURS = 2  # On each side of a student who is not among the leaders.


class Reader(NamedTuple):
    """Whom a page is for. With neither a row nor a rejection, they are missing."""

    student: Student
    entrant: str = ""
    row: Standing | None = None
    rejection: Rejection | None = None

    @property
    def is_missing(self) -> bool:
        return not (self.row or self.rejection)


class PrivatePages:
    """All that can fail is done on creation, so that a damaged run leaves no pages behind."""

    def __init__(self, saved: Results, tips: Tips = NO_TIPS) -> None:
        run = with_short_paths(saved)
        self.readers = _readers_of(run)
        self._class = _AnonymousClass(anonymised(saved))
        # Aliases come from the run as it was saved, in which a name may be a longer path.
        saved_aliases = aliases(saved)
        self._alias_of = {
            name: saved_aliases[saved_name]
            for name, saved_name in zip(run.names, saved.names, strict=True)
        }
        entrants = {reader.entrant for reader in self.readers}
        self._plays = Plays(run, entrants, renamed(tips, saved, run))
        self._why_live = {entrant.name: entrant.why_live for entrant in run.entrants}
        self._games_stopped = games_stopped(run)
        self._remarks = Remarks(run)

    def page(self, reader: Reader) -> bytes:
        name = reader.entrant
        alias = self._alias_of.get(name, "")
        rejection = None
        if reader.rejection:
            rejection = self._remarks.rejection_for_the_student(reader.rejection)
        return render(
            "private.html",
            scripts=("common.js", "maps.js", "private.js"),
            # Of the class:
            run=self._class.run,
            contest=self._class.contest,
            standings=self._class.standings,
            stretches=self._class.leaders_and_neighbours(alias),
            opponents=self._class.opponents_of(alias),
            tables_played=self._class.tables_played.get(alias),
            maps=self._plays.maps,
            # Of the reader:
            student=reader.student,
            alias=alias,
            row=reader.row,
            marks=self._class.standings.marks.get(alias),
            rejection=rejection,
            why_left_out=self._remarks.why_left_out(reader.student),
            command_to_check=unless_served("tournament check", instead=""),
            play=self._plays.of(name),
            why_live=self._remarks.without_classmates(name, self._why_live.get(name) or ""),
            games_stopped=self._games_stopped[name],
            cautions=self._remarks.for_the_student(name),
        )


class _AnonymousClass:
    """What the pages tell of the whole class, worked out once. Everybody goes by their alias."""

    def __init__(self, run: Results) -> None:
        self.run = run
        self.contest = contest(run)
        self.standings = PageStandings(run)
        self.tables_played = tables_played(run)
        self._place_of = {row.name: place for place, row in enumerate(self.standings.rows)}
        rank_of = {row.name: str(row.rank) for row in self.standings.rows}
        sides = from_each_side(run.pairings)
        sides["rank"] = sides.opponent.map(rank_of).fillna("")  # A baseline has none.
        sides = sides.sort_values("opponent", key=lambda names: names.map(self._place_of))
        self._sides_of = dict(list(sides.groupby("name")))

    def opponents_of(self, alias: str) -> Iterable[object]:
        """Return how an entrant did against each opponent, in order of their ranks."""
        if alias not in self._sides_of:
            return []
        return self._sides_of[alias].itertuples()

    def leaders_and_neighbours(self, alias: str) -> list[list[Standing]]:
        """Return the rows to show: one stretch of the standings, or two if there is a gap."""
        rows = self.standings.rows
        place = self._place_of.get(alias, 0)
        start = place - NEIGHBOURS
        end = place + NEIGHBOURS + 1
        if start <= LEADERS:
            return [rows[: max(LEADERS, end)]]
        return [rows[:LEADERS], rows[start:end]]


def _readers_of(run: Results) -> list[Reader]:
    """Return everyone but the built-ins, unless nobody else took part."""
    students = students_in(run)
    everyone = []
    for row in rows_of(run.standings, Standing):
        student = students.get(row.name, Student(row.name))
        everyone.append(Reader(student, row.name, row=row))
    for rejection in run.rejections:
        student = rejection.student or Student(rejection.name)
        everyone.append(Reader(student, rejection.name, rejection=rejection))
    everyone += [Reader(student) for student in run.missing]
    readers = [reader for reader in everyone if reader.entrant not in run.built_in] or everyone
    return sorted(readers, key=lambda reader: (natural_order(reader.student.name), reader.entrant))
