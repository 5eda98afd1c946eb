"""Plays a seeded knockout among the leaders of a saved run."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from tournament.entrants.entrant import Entrant, Verdict
from tournament.entrants.notices import Rejection
from tournament.options.options import Options
from tournament.pig.recorded import Forfeit, RecordedGame
from tournament.processes.pool import Pool
from tournament.records.aliases import aliases
from tournament.records.finals import Final, Match
from tournament.records.frames import rows_of
from tournament.records.results import Results
from tournament.records.rows import Standing
from tournament.runs.reloading import entrants_of
from tournament.scenarios.recording import record_game
from tournament.support.console import log
from tournament.support.errors import UsageError, flag, unless_served, whole_number
from tournament.support.parallel import for_each
from tournament.support.seeds import derive_seed

MAX_TOP = 64
MAX_BEST_OF = 25

PlayGame = Callable[[list[str], int], RecordedGame]  # Takes the names by seat, and a seed.


def check_final(run: Results, top: int, best_of: int) -> None:
    # A server's form has its own labels for the two.
    top_name = unless_served(flag("top"), instead='"Leaders"')
    best_of_name = unless_served(flag("best-of"), instead='"Best of"')
    whole_number(top_name, top, 2, MAX_TOP)
    if whole_number(best_of_name, best_of, 1, MAX_BEST_OF) % 2 == 0:
        raise UsageError(f"{best_of_name} must be odd, so that somebody wins more games.")
    if run.rules.players > 2:
        raise UsageError(f"A final is for two players, but this run is of {run.rules}.")
    if len(run.standings) < 2:
        raise UsageError("A final needs two entrants, but this run ranks only one.")


def finalists(run: Results, top: int) -> list[str]:
    """List the leaders, best first. Those who share a rank go by their aliases, which are lots.

    So no name is favoured, and a final has the same bracket whether or not it is anonymous.
    """
    alias_of = aliases(run)
    rows = rows_of(run.standings, Standing)
    rows.sort(key=lambda row: (row.rank, alias_of[row.name]))
    rank = rows[:top][-1].rank
    if left_out := sum(row.rank == rank for row in rows[top:]):
        advice = f"{flag('top')} {top + left_out} takes them all."
        if top + left_out > MAX_TOP:
            advice = f"They are too many for a final, which takes at most {MAX_TOP}."
        log.warning(
            "the last place in the final went by lot to one of several who share rank %s. %s",
            rank,
            advice,
        )
    return [row.name for row in rows[:top]]


def play_final(run: Results, seeds: list[str], best_of: int, options: Options) -> Final:
    """Play the final of a run, whose working folder must be the present one."""
    with Pool(options.limits, mentions_prints=False) as pool:
        entrants = entrants_of(run, seeds, options, pool)
        rounds = knockout(seeds, best_of, options.seed, partial(_play, entrants, options, pool))
    return Final(run.rules, best_of, options.seed, seeds, rounds)


def bracket(entrants: int) -> list[int]:
    """List seeds from 0 so that neighbours meet, and the best meet last. Extra ones are byes."""
    order = [0]
    while len(order) < entrants:
        last = 2 * len(order) - 1
        order = [each for seed in order for each in (seed, last - seed)]
    return order


def knockout(seeds: list[str], best_of: int, seed: int, play: PlayGame) -> list[list[Match]]:
    """Play every round, among entrants that are listed best first."""

    def play_match(pair: tuple[int, int]) -> Match:
        higher, lower = sorted(pair)
        match = Match(seeds[higher], seeds[lower] if lower < len(seeds) else None, [])
        while match.winner(best_of) is None:
            number = len(match.games)
            first, second = (higher, lower) if number % 2 == 0 else (lower, higher)
            game_seed = derive_seed(seed, "final", higher, lower, number)
            match.games.append(play([seeds[first], seeds[second]], game_seed))
        return match

    rounds = []
    still_in = bracket(len(seeds))
    while len(still_in) > 1:
        pairs = list(zip(still_in[::2], still_in[1::2], strict=True))
        matches = for_each(play_match, pairs, None, "Playing")
        rounds.append(matches)
        still_in = [seeds.index(str(match.winner(best_of))) for match in matches]
    return rounds


def _play(
    entrants: Mapping[str, Verdict | Rejection],
    options: Options,
    pool: Pool,
    names: list[str],
    seed: int,
) -> RecordedGame:
    """If neither can play at all, it is the second to move, the lower seed, that forfeits."""
    players: list[Entrant] = []
    for seat in reversed(range(len(names))):
        outcome = entrants[names[seat]]
        if isinstance(outcome, Rejection):
            return RecordedGame(options.rules, names, [], [0, 0], [], Forfeit(seat, str(outcome)))
        players.insert(0, outcome.entrant)
    return record_game(players, replace(options, seed=seed), pool)
