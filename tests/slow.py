"""Slow, obvious answers, which share no code with the engine: iteration over every position.

Unless it says otherwise, a player maps (turn_total, score, opponent_score, rolls) to a chance of
rolling.
"""

from collections import Counter
from functools import cache
from itertools import cycle, product

MAX_ITERATIONS = 10_000
HEADROOM = 100


def is_past_ceiling(rules, points):
    has_ceiling = rules.ending != "first" or not rules.auto_hold
    return has_ceiling and points > rules.goal + HEADROOM + max(rules.roll.points)


def turns_after_goal(rules, seat):
    """The turns that are still played after this seat is the first to bank the goal."""
    if rules.ending == "equal-turns":
        return rules.players - 1 - seat
    if rules.ending == "last-turn":
        return rules.players - 1
    return 0


def chance_to_roll(rules, player, position, is_final):
    """Ask the player, unless the rules choose. If `is_final`, banking the goal ends the game."""
    total, score, opponent_score, _ = position
    if total == 0 and (rules.auto_roll or player is None):
        return 1
    wins_for_certain = is_final and score + total >= rules.goal and score + total > opponent_score
    if wins_for_certain and rules.auto_hold:
        return 0
    return None if player is None else player(*position)


def shares_of(final_scores):
    leaders = final_scores.count(max(final_scores))
    return [1 / leaders if score == max(final_scores) else 0 for score in final_scores]


def first_player_chance(rules, first, second):
    """The chance that `first` wins. A player given as None chooses perfectly, but never passes."""
    return mover_chances(rules, first, second)(0, 0, 0)


def mover_chances(rules, first, second):
    """The mover's chance to win, as a function of (seat, score, opponent_score, turn total)."""
    goal, roll, players = rules.goal, rules.roll, (first, second)
    scores = list(reversed(range(goal)))
    # The chance that the mover wins as a turn begins, at (seat, its score, the other's).
    chances = dict.fromkeys(product((0, 1), scores, scores), 0.5)

    @cache
    def new_scores_at(seat, *situation):
        return scores_after_turn(rules, players[seat], *situation)

    def turn(seat, score, opponent_score, total_so_far=0):
        is_final = opponent_score >= goal or turns_after_goal(rules, seat) == 0

        def after_banking(new_score):
            if is_final and max(new_score, opponent_score) >= goal:
                return shares_of([new_score, opponent_score])[0]
            if new_score >= goal:
                return 1 - last_turn(1 - seat, opponent_score, new_score)
            return 1 - chances[1 - seat, opponent_score, new_score]

        if players[seat] is not None:
            new_scores = new_scores_at(seat, score, opponent_score, is_final, total_so_far)
            return sum(chance * after_banking(new) for new, chance in new_scores.items())

        after_losing = roll.lose_turn * after_banking(score) + roll.lose_all * after_banking(0)

        @cache
        def best_value(total):
            if is_past_ceiling(rules, score + total):
                return after_banking(score)
            answer = chance_to_roll(rules, None, (total, score, opponent_score, 0), is_final)
            holding = after_banking(score + total)
            if answer == 0:
                return holding
            rolling = after_losing
            for points, chance in roll.points.items():
                rolling += chance * best_value(total + points)
            return rolling if answer == 1 else max(rolling, holding)

        return best_value(total_so_far)

    last_turn = cache(turn)  # Nothing follows it, so its value never changes.

    for _ in range(MAX_ITERATIONS):
        before = dict(chances)
        for position in chances:
            chances[position] = turn(*position)
        if max(abs(chances[position] - before[position]) for position in chances) < 1e-13:
            return turn
    raise AssertionError("the slow solver did not converge")


def seats(rules, a, b):
    """A's chance to win when it moves first, and when it moves second."""
    return first_player_chance(rules, a, b), 1 - first_player_chance(rules, b, a)


def scores_after_turn(rules, player, score, opponent_score, is_final=True, total_so_far=0):
    """The chance of each score that the player may have after one turn."""
    new_scores = Counter()
    totals, rolls = {total_so_far: 1.0}, 0  # The chance of each turn total after so many rolls.
    while totals:
        next_totals = Counter()
        for total, chance in totals.items():
            if is_past_ceiling(rules, score + total):
                new_scores[score] += chance
                continue
            position = total, score, opponent_score, rolls
            rolling = chance * chance_to_roll(rules, player, position, is_final)
            new_scores[score + total] += chance - rolling
            if not rolling:
                continue
            new_scores[score] += rolling * rules.roll.lose_turn
            new_scores[0] += rolling * rules.roll.lose_all
            for points, chance_of_points in rules.roll.points.items():
                next_totals[total + points] += rolling * chance_of_points
        totals, rolls = next_totals, rolls + 1
    return {new_score: chance for new_score, chance in new_scores.items() if chance}


def table_chances(rules, players):
    """Each seat's chance to win, among any number. The opponent's score is the highest other."""
    all_seats = range(len(players))
    all_scores = product(reversed(range(rules.goal)), repeat=len(players))
    # Every seat's chance to win as a turn begins, at (all the scores, the seat to move).
    chances = dict.fromkeys(product(all_scores, all_seats), [1 / len(players)] * len(players))

    @cache
    def new_scores_at(seat, score, opponent_score, is_final):
        return scores_after_turn(rules, players[seat], score, opponent_score, is_final)

    def turn(scores, seat, turns_left=None):
        """`turns_left` counts this one, and is None until somebody has banked the goal."""
        earlier, later = scores[:seat], scores[seat + 1 :]
        to_follow = turns_after_goal(rules, seat) if turns_left is None else turns_left - 1
        new_scores = new_scores_at(seat, scores[seat], max(earlier + later), to_follow == 0)
        wins = [0.0] * len(players)
        for new_score, chance in new_scores.items():
            position = (*earlier, new_score, *later), (seat + 1) % len(players)
            if turns_left is None and new_score < rules.goal:
                afterwards = chances[position]
            else:
                afterwards = closing(*position, to_follow)
            for winner in all_seats:
                wins[winner] += chance * afterwards[winner]
        return wins

    @cache
    def closing(scores, seat, turns_left):
        return turn(scores, seat, turns_left) if turns_left else shares_of(scores)

    for _ in range(MAX_ITERATIONS):
        change = 0
        for position, old in chances.items():
            new = chances[position] = turn(*position)
            change = max(change, *(abs(new[seat] - old[seat]) for seat in all_seats))
        if change < 1e-11:
            return chances[(0,) * len(players), 0]
    raise AssertionError("the slow solver did not converge")


def plain_game(rules, players, rng):
    """The seat that wins, roll by roll, under the usual rules.

    A player takes (turn_total, score, opponent_scores).
    """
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
