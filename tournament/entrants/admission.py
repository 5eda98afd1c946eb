"""Examines a candidate in a child process: is it solvable, live, or unable to play?"""

from dataclasses import replace

from tournament.entrants import pace
from tournament.entrants.catalogue import Catalogue
from tournament.entrants.entrant import Candidate, Entrant, Rejection, Solvable
from tournament.entrants.roster import Roster
from tournament.entrants.venue import Venue
from tournament.pig.strategy import LIVE_ARGUMENTS
from tournament.players.messages import Examination, Fault, NeedsLivePlay, Offer
from tournament.support.console import say
from tournament.support.errors import TournamentError
from tournament.support.text import listed

TOO_SLOW_FOR_A_TABLE = "it is slow enough that a table of its decisions would cost more"


def admit(
    candidate: Candidate, venue: Venue, opponents: int, *, known_slow: bool = False
) -> Entrant | Rejection:
    if isinstance(candidate.offer, Fault):
        return candidate.rejection(candidate.offer)
    try:
        return _examine(candidate, candidate.offer, venue, opponents, known_slow)
    except Fault as fault:
        return candidate.rejection(fault)


def admit_one(spec: object, venue: Venue, role: str, *, warn_if_live: bool = True) -> Entrant:
    """The one entrant that a command is about. If it cannot play, the command fails."""
    entrant = required(admit(Roster(venue, [spec]).only_candidate(role), venue, 1))
    for warning in entrant.warnings if entrant.solvable or warn_if_live else ():
        say(f"Warning: {entrant.candidate.notice(warning)}")
    return entrant


def admit_built_in(name: str, venue: Venue) -> Entrant:
    """A yardstick, which no file of the user's replaces."""
    [candidate] = Catalogue(venue).named(name, built_in=True)
    return required(admit(candidate, venue, 1))


def required(outcome: Entrant | Rejection) -> Entrant:
    if isinstance(outcome, Rejection):
        raise TournamentError(str(outcome))
    return outcome


def _examine(
    candidate: Candidate, offer: Offer, venue: Venue, opponents: int, known_slow: bool
) -> Entrant:
    settings, recipe = venue.settings, candidate.recipe
    live_cost = pace.live_decisions(settings, opponents)

    def run(job: str, seconds: float, decisions: float) -> Examination | NeedsLivePlay:
        slowest = pace.slowest_pace(seconds, decisions)
        found: Examination | NeedsLivePlay = venue.sandbox.run(
            job, recipe, settings.rules, owners=[recipe.source], slowest=[slowest]
        )
        return found

    def live(why: str, *, surprising: bool = True) -> Entrant:
        try:
            found = run("rehearse", settings.patience, live_cost)
        except Fault as fault:
            raise pace.explain_slowness(fault, live_cost) from None
        assert isinstance(found, Examination)
        notes = [f"played live, not solved exactly: {why}."] if surprising else []
        return Entrant(candidate, found.key, None, why, notes + found.warnings, found.helpers)

    if unsolvable := [repr(name) for name in LIVE_ARGUMENTS if name in offer.arguments]:
        return live(f"it asks for {listed(unsolvable)}", surprising=False)
    if known_slow:
        return replace(live(TOO_SLOW_FOR_A_TABLE), chosen_live_by_speed=True)
    if candidate.name in settings.live:
        return live("--live names it")
    table_cost = pace.table_decisions(settings.rules, offer.arguments)
    live_is_cheaper = live_cost < table_cost
    thrifty = live_is_cheaper and not settings.exact
    try:
        seconds = min(settings.patience, pace.AFFORDABLE_TABLE) if thrifty else settings.patience
        found = run("tabulate", seconds, table_cost)
    except Fault as fault:
        speed = fault.seconds_per_decision
        if speed and live_is_cheaper and speed <= pace.slowest_pace(settings.patience, live_cost):
            return _examine(candidate, offer, venue, opponents, known_slow=True)
        raise pace.explain_slowness(fault, min(table_cost, live_cost)) from None
    if isinstance(found, NeedsLivePlay):
        return live(found.why)
    assert found.decisions
    solvable = Solvable(found.decisions, settings.rules)
    return Entrant(candidate, found.key, solvable, "", found.warnings, found.helpers)
