"""Games under the plain referee in which every choice of one strategy is counted."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from tournament.pig.decisions import Decisions
from tournament.pig.dice import Roll, outcomes_in_bulk
from tournament.pig.game import Player, Position, Spectator, play_game
from tournament.pig.rules import turn_limit
from tournament.players.messages import Trace
from tournament.players.python.live import ENDLESS_GAMES
from tournament.players.python.subject import Subject
from tournament.support.seeds import derive_seed


class _TablePlayer(Player):
    def __init__(self, decisions: Decisions, rng: Random) -> None:
        self.decisions, self.rng = decisions, rng

    def wants_to_roll(self, position: Position) -> bool:
        return self.rng.random() < self.decisions.chance_of_rolling(*position[:3])


class _Scorer(Spectator):
    """Watches the player in `seat`."""

    def __init__(self, goal: int) -> None:
        self.goal, self.seat, self.turns, self.points = goal, 0, 0, 0
        self.choices: Counter[tuple[int, int, int, bool]] = Counter()

    def decided(self, seat: int, position: Position, rolls_again: bool) -> None:
        total, score, opponent_score = position[:3]
        if seat == self.seat and 0 < total < self.goal - score:
            self.choices[total, score, opponent_score, rolls_again] += 1

    def turn_ended(self, seat: int, points: int, scores: Sequence[int]) -> None:
        if seat == self.seat:
            self.turns += 1
            self.points += points


def trace_block(subject: Subject, opponent: Decisions, games_per_seat: int, seed: int) -> Trace:
    rules = subject.rules
    subject.load(derive_seed(seed, 0))
    players = [subject, _TablePlayer(opponent, Random(derive_seed(seed, 1)))]
    dice = (Roll(each, ()) for each in outcomes_in_bulk(rules.roll, derive_seed(seed, "dice")))
    scorer, games, wins, draws = _Scorer(rules.goal), 0, 0, 0
    while games < 2 * games_per_seat and draws < max(ENDLESS_GAMES, games // 2 + 1):
        for scorer.seat in (0, 1):
            subject.new_game()
            winner = play_game(rules, players, dice, scorer, turn_limit(rules))
            players.reverse()
            games, wins, draws = games + 1, wins + (winner == scorer.seat), draws + (winner is None)
    return Trace(games, wins, draws, scorer.turns, scorer.points, dict(scorer.choices))
