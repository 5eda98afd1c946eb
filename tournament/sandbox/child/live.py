"""The fast referee, for games in which a strategy must be called at each decision."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from random import Random

from tournament.pig.decisions import Decisions
from tournament.pig.dice import outcomes_in_bulk
from tournament.pig.referee import Turn
from tournament.pig.rules import Rules, turn_limit
from tournament.pig.variants import LOSE_ALL
from tournament.sandbox import pulse as slots
from tournament.sandbox.child.subject import Subject
from tournament.sandbox.messages import LiveGames
from tournament.seeds import derive_seed

# A block gives up once this many games, and most of its games, have reached the turn limit.
ENDLESS_GAMES = 6

History = tuple[Turn, ...]
# Takes (score, opponent_score, history); returns the points banked, or the outcome that lost them.
TakeTurn = Callable[[int, int, History], int]


def play_block(
    sides: Sequence[Subject | Decisions], rules: Rules, games_per_seat: int, seed: int
) -> LiveGames:
    """Play games one after another, swapping seats, between freshly loaded entrants."""
    dice = outcomes_in_bulk(rules.roll, derive_seed(seed, "dice"))
    subjects = [side for side in sides if isinstance(side, Subject)]
    turns: list[TakeTurn] = []
    for number, side in enumerate(sides):
        if isinstance(side, Subject):
            side.load(derive_seed(seed, number), slots.PREPARING)
            turns.append(_live_turns(side, dice, shares_process=len(subjects) > 1))
        else:
            turns.append(_table_turns(side, dice, Random(derive_seed(seed, number)).random))
    remembers = [isinstance(s, Subject) and "history" in s.contract.arguments for s in sides]
    games = [_game(rules, turns, remembers), _game(rules, turns[::-1], remembers[::-1])]
    renewed = [subject for subject in subjects if subject.contract.is_class]
    wins, draws, played, pulse = [0, 0], [0, 0], 0, subjects[0].pulse
    while played < games_per_seat and sum(draws) < max(ENDLESS_GAMES, played + 1):
        played += 1
        pulse[slots.BEAT] += 1
        for seat in (0, 1):
            for subject in renewed:
                subject.new_game()
            winner = games[seat]()
            wins[seat] += winner == seat
            draws[seat] += winner is None
    return LiveGames(played, (wins[0], wins[1]), (draws[0], draws[1]))


def _game(rules: Rules, turns: list[TakeTurn], remembers: list[bool]) -> Callable[[], int | None]:
    """A function that plays one game and returns the winner's seat, like `play_game`."""
    goal, rounds = rules.goal, range(turn_limit(rules) // 2)
    first_turn, second_turn = turns
    first_remembers, second_remembers = remembers
    mine, theirs = _TURN_RECORDS

    def play() -> int | None:
        first = second = 0
        first_history: History = ()
        second_history: History = ()
        for _ in rounds:
            earlier = first_turn(first, second, first_history)
            first = 0 if earlier == LOSE_ALL else first + earlier
            if first >= goal:
                return 0
            if second_remembers:
                second_history += (theirs[earlier],)
            later = second_turn(second, first, second_history)
            second = 0 if later == LOSE_ALL else second + later
            if second >= goal:
                return 1
            if first_remembers:
                first_history += (mine[earlier], theirs[later])
            if second_remembers:
                second_history += (mine[later],)
        return None

    return play


class _TurnRecords(dict[int, Turn]):
    """The Turn for each outcome, made once."""

    def __init__(self, mine: bool) -> None:
        self.mine = mine

    def __missing__(self, outcome: int) -> Turn:
        return self.setdefault(outcome, Turn(self.mine, max(outcome, 0)))


_TURN_RECORDS = _TurnRecords(mine=True), _TurnRecords(mine=False)


def _live_turns(subject: Subject, dice: Iterator[int], *, shares_process: bool) -> TakeTurn:
    goal, pulse, rolls_on = subject.rules.goal, subject.pulse, subject.rolls_on
    total_slot, score_slot, opponent_slot = slots.TURN_TOTAL, slots.SCORE, slots.OPPONENT_SCORE
    decisions_slot = slots.DECISIONS + subject.owner

    def take_turn(score: int, opponent_score: int, history: History) -> int:
        if shares_process:
            subject.enter()
        pulse[score_slot], pulse[opponent_slot] = score, opponent_score
        ask, room, total, rolls = subject.ask, goal - score, 0, 0
        for outcome in dice:
            if outcome <= 0:
                total = outcome
                break
            total += outcome
            if total >= room:
                break
            rolls += 1
            pulse[total_slot] = total
            answer = ask(total, score, opponent_score, rolls, history)
            if answer is not True and (answer is False or not rolls_on(answer)):
                break
        pulse[decisions_slot] += rolls
        return total

    return take_turn


def _table_turns(decisions: Decisions, dice: Iterator[int], coin: Callable[[], float]) -> TakeTurn:
    goal, index = decisions.goal, decisions.index

    def take_turn(score: int, opponent_score: int, history: History) -> int:
        holds = holds_of(index[score * goal + opponent_score])
        room, total = goal - score, 0
        for outcome in dice:
            if outcome <= 0:
                return outcome
            total += outcome
            if total >= room or (total in holds and not (holds[total] and coin() < holds[total])):
                break
        return total

    holds_of = _holds_by_plan(decisions)
    return take_turn


@cache
def _holds_by_plan(decisions: Decisions) -> Callable[[int], dict[int, float]]:
    return cache(lambda number: dict(decisions.plan(number).holds))
