"""A final as a page to step through, and as a table or data."""

from tournament.analysis.swings import Swings
from tournament.records.finals import MAX_TIES, Final, Match, winner_of
from tournament.reports.output import Output, Table
from tournament.reports.rendering import render
from tournament.reports.replay import (
    SCRIPTS,
    as_json,
    game_data,
    has_prints,
    swings_in,
    table_data,
)
from tournament.support.text import printable

# The games of a match share this many bytes, so that seven matches come to less than 1 MB.
MATCH_ROOM = 120_000

_ROUND_NAMES = {1: "Final", 2: "Semi-finals", 4: "Quarter-finals"}


def final_page(final: Final) -> bytes:
    """Only the page's data has any result, so nothing shows until its script is told to."""
    swings = swings_in(final.rules)
    rounds = [
        {
            "name": _name_of(matches),
            "matches": [_match_data(final, match, swings) for match in matches],
        }
        for matches in final.rounds
    ]
    data = {
        "table": table_data(final.rules),
        "bestOf": final.best_of,
        "names": [printable(name) for name in final.seeds],
        "rounds": rounds,
    }
    return render(
        "games/final.html",
        [*SCRIPTS, "games/final.js"],
        rules=final.rules,
        best_of=final.best_of,
        seed=final.seed,
        has_chances=swings is not None,
        has_prints=has_prints([game for match in final.matches for game in match.games]),
        data=as_json(data),
    )


def _name_of(matches: list[Match]) -> str:
    return _ROUND_NAMES.get(len(matches), f"Round of {2 * len(matches)}")


def _match_data(final: Final, match: Match, swings: Swings | None) -> dict[str, object]:
    """An entrant goes by its place among the seeds."""
    place_of: dict[str | None, int] = {name: place for place, name in enumerate(final.seeds)}
    games = [
        {
            **game_data(game, swings, MATCH_ROOM // len(match.games)),
            "seats": [place_of[name] for name in game.names],
            "winner": place_of.get(winner_of(game)),
        }
        for game in match.games
    ]
    return {
        "a": place_of[match.a],
        "b": place_of.get(match.b),
        "winner": place_of[final.winner_of(match)],
        "how": _how_it_was_won(match),
        "isForfeit": match.forfeited_by is not None,
        "games": games,
    }


def _how_it_was_won(match: Match) -> str:
    if match.b is None:
        return "with a bye"
    if match.forfeited_by is not None:
        return "by forfeit"
    if match.ties >= MAX_TIES:
        return f"as the higher seed, after {MAX_TIES} ties"
    most, fewest = sorted([match.wins_of(match.a), match.wins_of(match.b)], reverse=True)
    return f"{most}\N{EN DASH}{fewest}"


def final_output(final: Final) -> Output:
    rounds = [[_match_row(final, match) for match in matches] for matches in final.rounds]
    records = [
        {"round": number, **row} for number, rows in enumerate(rounds, start=1) for row in rows
    ]
    cells = [
        [_name_of(matches), match.a, match.b or "-", final.winner_of(match), _how_it_was_won(match)]
        for matches in final.rounds
        for match in matches
    ]
    headers = ["Round", "Higher seed", "Lower seed", "Winner", "Result"]
    table = Table(headers, cells, left=range(len(headers)))
    data = {"champion": final.champion, "rounds": rounds}
    return Output([table, f"Champion: {final.champion}"], records, data)


def _match_row(final: Final, match: Match) -> dict[str, object]:
    return {
        "a": match.a,
        "b": match.b,
        "wins_a": match.wins_of(match.a),
        "wins_b": match.wins_of(match.b),
        "winner": final.winner_of(match),
    }
