"""Any strategy as one side of a game at the keyboard. Its code runs in a child process."""

from collections.abc import Iterator
from contextlib import contextmanager

from tournament.entrants.roster import Roster
from tournament.entrants.settings import Settings
from tournament.entrants.venue import Venue
from tournament.pig.game import Player, Position
from tournament.players.messages import Fault
from tournament.players.supervisor import Session
from tournament.support.errors import TournamentError, flag
from tournament.support.seeds import derive_seed


class _Computer(Player):
    def __init__(self, name: str, session: Session) -> None:
        self.name, self.session = name, session

    def wants_to_roll(self, position: Position) -> bool:
        return bool(self.session.ask(position))

    def __str__(self) -> str:
        return self.name


@contextmanager
def computer(spec: str, settings: Settings) -> Iterator[Player]:
    with Venue(settings, quiet=True) as venue:
        candidate = Roster(venue, [spec]).only_candidate(flag("vs"))
        try:
            if isinstance(candidate.offer, Fault):
                raise candidate.offer
            with venue.sandbox.session([candidate.source]) as session:
                seed = derive_seed(settings.seed, "computer")
                session.ask(("converse", (candidate.recipe, settings.rules, seed)))
                yield _Computer(candidate.name, session)
        except Fault as fault:
            raise TournamentError(str(candidate.rejection(fault))) from None
