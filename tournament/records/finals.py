"""A knockout that has been played: its rounds, their matches, and the games of each."""

from collections.abc import Mapping
from dataclasses import dataclass

from tournament.pig.recorded import Forfeit, RecordedGame
from tournament.pig.rules import Rules

MAX_TIES = 10  # After so many in one match, the higher seed goes on.


@dataclass(frozen=True)
class Match:
    a: str  # The higher seed.
    b: str | None  # None if `a` has a bye.
    games: list[RecordedGame]

    def wins_of(self, name: str | None) -> int:
        return sum(winner_of(game) == name for game in self.games) if name else 0

    @property
    def ties(self) -> int:
        """The number of tied games, with those that were stopped at the turn limit."""
        return sum(winner_of(game) is None and not game.forfeit for game in self.games)

    @property
    def forfeited_by(self) -> str | None:
        for game in self.games:
            if game.forfeit:
                return game.names[game.forfeit.seat]
        return None

    def winner(self, best_of: int) -> str | None:
        """Return who goes on, or None if more games are needed."""
        if self.b is None or self.forfeited_by == self.b:
            return self.a
        if self.forfeited_by == self.a:
            return self.b
        for name in (self.a, self.b):
            if self.wins_of(name) > best_of // 2:
                return name
        return self.a if self.ties >= MAX_TIES else None


def winner_of(game: RecordedGame) -> str | None:
    return game.names[game.winners[0]] if len(game.winners) == 1 else None


@dataclass(frozen=True)
class Final:
    rules: Rules
    best_of: int
    seed: int | None  # Of the dice. None if it is withheld.
    seeds: list[str]  # The entrants, best first.
    rounds: list[list[Match]]  # Each is in the order of the bracket, from the top.

    def winner_of(self, match: Match) -> str:
        winner = match.winner(self.best_of)
        assert winner is not None, "every match of a final has been decided"
        return winner

    @property
    def champion(self) -> str:
        [last] = self.rounds[-1]
        return self.winner_of(last)

    @property
    def matches(self) -> list[Match]:
        return [match for matches in self.rounds for match in matches]


def under_aliases(final: Final, alias_of: Mapping[str, str]) -> Final:
    """Build a final afresh from its moves, with no name, no print and no reason for a forfeit."""

    def hidden_game(game: RecordedGame) -> RecordedGame:
        names = [alias_of[name] for name in game.names]
        forfeit = Forfeit(game.forfeit.seat, "") if game.forfeit else None
        return RecordedGame(game.rules, names, [*game.moves], game.scores, game.winners, forfeit)

    def hidden_match(match: Match) -> Match:
        b = None if match.b is None else alias_of[match.b]
        return Match(alias_of[match.a], b, [hidden_game(game) for game in match.games])

    seeds = [alias_of[name] for name in final.seeds]
    rounds = [[hidden_match(match) for match in matches] for matches in final.rounds]
    return Final(final.rules, final.best_of, None, seeds, rounds)
