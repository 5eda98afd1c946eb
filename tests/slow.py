"""Slow, obvious answers, which share no code with the engine: iteration over every position."""

from functools import cache


def first_player_chance(rules, first, second):
    """Each player maps (turn_total, score, opponent_score, rolls) to a chance of rolling.

    A player given as None chooses perfectly.
    """
    goal, roll, players = rules.goal, rules.roll, (first, second)
    scores = list(reversed(range(goal)))
    # The chance that the mover wins, at the start of a turn.
    start = {(seat, own, other): 0.5 for seat in (0, 1) for own in scores for other in scores}

    def turn(seat, own, other):
        def after(banked):
            return 1 - start[1 - seat, other, banked]

        @cache
        def value(total, rolls):
            if own + total >= goal:
                return 1.0
            rolling = roll.lose_turn * after(own) + roll.lose_all * after(0)
            rolling += sum(
                p * value(total + points, rolls + 1) for points, p in roll.points.items()
            )
            if total == 0:
                return rolling
            if players[seat] is None:
                return max(rolling, after(own + total))
            chance = players[seat](total, own, other, rolls)
            return chance * rolling + (1 - chance) * after(own + total)

        return value(0, 0)

    for _ in range(10_000):
        before = dict(start)
        for position in start:
            start[position] = turn(*position)
        if max(abs(start[position] - before[position]) for position in start) < 1e-13:
            return start[0, 0, 0]
    raise AssertionError("the slow solver did not converge")


def seats(rules, a, b):
    return first_player_chance(rules, a, b), 1 - first_player_chance(rules, b, a)
