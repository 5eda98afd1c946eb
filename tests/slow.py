"""Slow, obvious answers, which share no code with the engine: iteration over every position."""

from functools import cache
from itertools import cycle, product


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


def table_chances(rules, players):
    """Each seat's chance to win, among any number. The opponent's score is the highest other."""
    goal, roll, seats = rules.goal, rules.roll, len(players)
    everywhere = list(product(reversed(range(goal)), repeat=seats))
    start = {(seat, scores): [1 / seats] * seats for scores in everywhere for seat in range(seats)}

    def mixed(outcomes):
        return [sum(p * chances[n] for p, chances in outcomes) for n in range(seats)]

    def turn(seat, scores):
        own, highest = scores[seat], max(scores[:seat] + scores[seat + 1 :])

        def after(banked):
            return start[(seat + 1) % seats, (*scores[:seat], banked, *scores[seat + 1 :])]

        @cache
        def value(total, rolls):
            if own + total >= goal:
                return [n == seat for n in range(seats)]
            scoring = [(p, value(total + points, rolls + 1)) for points, p in roll.points.items()]
            rolling = mixed([(roll.lose_turn, after(own)), (roll.lose_all, after(0)), *scoring])
            chance = players[seat](total, own, highest, rolls) if total else 1
            return mixed([(chance, rolling), (1 - chance, after(own + total))])

        return value(0, 0)

    for _ in range(10_000):
        before = dict(start)
        for position in start:
            start[position] = turn(*position)
        pairs = (zip(start[position], before[position], strict=True) for position in start)
        if max(abs(new - old) for each in pairs for new, old in each) < 1e-11:
            return start[0, (0,) * seats]
    raise AssertionError("the slow solver did not converge")


def plain_game(rules, players, rng):
    """The seat that wins, roll by roll. A player takes (turn_total, score, opponent_scores)."""
    roll, scores = rules.roll, [0] * len(players)
    outcomes = {"lose turn": roll.lose_turn, "lose all": roll.lose_all, **roll.points}
    seats = cycle(range(len(players)))
    while True:
        seat = next(seats)
        total, others = 0, scores[seat + 1 :] + scores[:seat]
        while not total or players[seat](total, scores[seat], others):
            [outcome] = rng.choices(list(outcomes), outcomes.values())
            if isinstance(outcome, str):
                total = -scores[seat] if outcome == "lose all" else 0
                break
            if scores[seat] + (total := total + outcome) >= rules.goal:
                return seat
        scores[seat] += total
