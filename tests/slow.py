"""Slow, obvious answers, which share no code with the engine: iteration over every position.

Unless it says otherwise, a player maps (turn_total, score, opponent_score, rolls) to a chance of
rolling.
"""

from collections import Counter
from functools import cache
from itertools import cycle, product

MAX_ITERATIONS = 10_000


def first_player_chance(rules, first, second):
    """The chance that `first` wins. A player given as None chooses perfectly."""
    goal, roll, players = rules.goal, rules.roll, (first, second)
    scores = list(reversed(range(goal)))
    # The chance that the mover wins as a turn begins, at (seat, its score, the other's).
    chances = dict.fromkeys(product((0, 1), scores, scores), 0.5)

    def turn(seat, score, opponent_score):
        def after_banking(new_score):
            return 1 - chances[1 - seat, opponent_score, new_score]

        @cache
        def value(total, rolls):
            if score + total >= goal:
                return 1.0
            rolling = roll.lose_turn * after_banking(score) + roll.lose_all * after_banking(0)
            for points, chance in roll.points.items():
                rolling += chance * value(total + points, rolls + 1)
            if total == 0:
                return rolling
            holding = after_banking(score + total)
            if players[seat] is None:
                return max(rolling, holding)
            answer = players[seat](total, score, opponent_score, rolls)
            return answer * rolling + (1 - answer) * holding

        return value(0, 0)

    for _ in range(MAX_ITERATIONS):
        before = dict(chances)
        for position in chances:
            chances[position] = turn(*position)
        if max(abs(chances[position] - before[position]) for position in chances) < 1e-13:
            return chances[0, 0, 0]
    raise AssertionError("the slow solver did not converge")


def seats(rules, a, b):
    """A's chance to win when it moves first, and when it moves second."""
    return first_player_chance(rules, a, b), 1 - first_player_chance(rules, b, a)


def scores_after_turn(rules, player, score, opponent_score):
    """The chance of each score that the player may have after one turn."""
    new_scores = Counter()

    def follow(total, rolls, chance):
        if score + total >= rules.goal:
            new_scores[score + total] += chance
            return
        answer = player(total, score, opponent_score, rolls) if total else 1
        rolling = chance * answer
        new_scores[score + total] += chance - rolling
        new_scores[score] += rolling * rules.roll.lose_turn
        new_scores[0] += rolling * rules.roll.lose_all
        for points, chance_of_points in rules.roll.points.items():
            follow(total + points, rolls + 1, rolling * chance_of_points)

    follow(total=0, rolls=0, chance=1.0)
    return {new_score: chance for new_score, chance in new_scores.items() if chance}


def table_chances(rules, players):
    """Each seat's chance to win, among any number. The opponent's score is the highest other."""
    all_seats = range(len(players))
    all_scores = product(reversed(range(rules.goal)), repeat=len(players))
    # Every seat's chance to win as a turn begins, at (all the scores, the seat to move).
    chances = dict.fromkeys(product(all_scores, all_seats), [1 / len(players)] * len(players))

    @cache
    def new_scores_at(seat, score, opponent_score):
        return scores_after_turn(rules, players[seat], score, opponent_score)

    def turn(scores, seat):
        earlier, later = scores[:seat], scores[seat + 1 :]
        wins = [0.0] * len(players)
        for new_score, chance in new_scores_at(seat, scores[seat], max(earlier + later)).items():
            if new_score >= rules.goal:
                wins[seat] += chance
                continue
            afterwards = chances[(*earlier, new_score, *later), (seat + 1) % len(players)]
            for winner in all_seats:
                wins[winner] += chance * afterwards[winner]
        return wins

    for _ in range(MAX_ITERATIONS):
        change = 0
        for position, old in chances.items():
            new = chances[position] = turn(*position)
            change = max(change, *(abs(new[seat] - old[seat]) for seat in all_seats))
        if change < 1e-11:
            return chances[(0,) * len(players), 0]
    raise AssertionError("the slow solver did not converge")


def plain_game(rules, players, rng):
    """The seat that wins, roll by roll. A player takes (turn_total, score, opponent_scores)."""
    scores = [0] * len(players)
    for seat in cycle(range(len(players))):
        opponent_scores = scores[seat + 1 :] + scores[:seat]
        scores[seat] = plain_turn(rules, players[seat], scores[seat], opponent_scores, rng)
        if scores[seat] >= rules.goal:
            return seat
    raise AssertionError("a game needs players")


def plain_turn(rules, player, score, opponent_scores, rng):
    """The player's score after one turn."""
    roll = rules.roll
    outcomes = {"lose turn": roll.lose_turn, "lose all": roll.lose_all, **roll.points}
    total = 0
    while True:
        [outcome] = rng.choices(list(outcomes), outcomes.values())
        if outcome == "lose turn":
            return score
        if outcome == "lose all":
            return 0
        total += outcome
        if score + total >= rules.goal or not player(total, score, opponent_scores):
            return score + total
