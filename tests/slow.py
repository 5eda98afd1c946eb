"""Slow, obvious answers, which share no code with the engine: iteration over every position.

Unless it says otherwise, a player maps (turn_total, score, opponent_score, rolls) to a chance of
rolling.
"""

from collections import Counter
from functools import cache
from itertools import cycle, product

import numpy as np

MAX_ITERATIONS = 100_000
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
    if first is None or second is None:
        return mover_chances(rules, first, second)(0, 0, 0)
    return table_chances(rules, [first, second])[0]


def mover_chances(rules, first, second):
    """The mover's chance to win, as a function of (seat, score, opponent_score, turn total)."""
    goal, roll, players = rules.goal, rules.roll, (first, second)
    scores = list(reversed(range(goal)))
    # The chance that the mover wins as a turn begins, at (seat, its score, the other's).
    chances = dict.fromkeys(product((0, 1), scores, scores), 0.5)

    @cache
    def new_scores_at(seat, score, opponent_score, total):
        situation = score, opponent_score, is_final(seat, opponent_score), total
        return scores_after_turn(rules, players[seat], *situation)

    @cache
    def choices_at(seat, score, opponent_score, total):
        return choices_in_turn(rules, score, opponent_score, is_final(seat, opponent_score), total)

    def is_final(seat, opponent_score):
        return opponent_score >= goal or turns_after_goal(rules, seat) == 0

    def after_banking(seat, new_score, opponent_score):
        if new_score < goal and opponent_score < goal:
            return 1 - chances[1 - seat, opponent_score, new_score]
        return after_the_goal(seat, new_score, opponent_score)

    @cache  # At most one turn follows, so this never changes.
    def after_the_goal(seat, new_score, opponent_score):
        if is_final(seat, opponent_score):
            return shares_of([new_score, opponent_score])[0]
        return 1 - turn(1 - seat, opponent_score, new_score)

    def turn(seat, score, opponent_score, total=0):
        if players[seat] is None:
            return perfect_turn(seat, score, opponent_score, total)
        new_scores = new_scores_at(seat, score, opponent_score, total)
        return sum(
            chance * after_banking(seat, new, opponent_score) for new, chance in new_scores.items()
        )

    def perfect_turn(seat, score, opponent_score, total_so_far):
        unchanged = after_banking(seat, score, opponent_score)
        wiped = after_banking(seat, 0, opponent_score)
        after_losing = roll.lose_turn * unchanged + roll.lose_all * wiped
        values = {}
        for total, choices in choices_at(seat, score, opponent_score, total_so_far):
            options = [] if choices else [unchanged]  # Past the ceiling, the turn is lost.
            if "hold" in choices:
                options.append(after_banking(seat, score + total, opponent_score))
            if "roll" in choices:
                rolling = after_losing
                for points, chance in roll.points.items():
                    rolling += chance * values[total + points]
                options.append(rolling)
            values[total] = max(options)
        return values[total_so_far]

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


def choices_in_turn(rules, score, opponent_score, is_final, total_so_far):
    """Each turn total that can come up, from the highest down, with what the rules allow there."""
    allowed = {0: ["hold"], 1: ["roll"], None: ["hold", "roll"]}  # By the chance that they impose.
    choices = {}
    totals = {total_so_far}
    while totals:
        total = min(totals)
        totals.remove(total)
        if is_past_ceiling(rules, score + total):
            choices[total] = []
            continue
        position = total, score, opponent_score, 0
        choices[total] = allowed[chance_to_roll(rules, None, position, is_final)]
        if "roll" in choices[total]:
            totals.update(total + points for points in rules.roll.points)
    return sorted(choices.items(), reverse=True)


def table_chances(rules, players):
    """Each seat's chance to win, among any number. The opponent's score is the highest other."""
    count = len(players)
    all_scores = product(range(rules.goal), repeat=count)
    # As a turn begins, a position is all the scores and the seat to move. Each has a row below.
    row_of = {position: row for row, position in enumerate(product(all_scores, range(count)))}

    @cache
    def new_scores_at(seat, score, opponent_score, is_final):
        return scores_after_turn(rules, players[seat], score, opponent_score, is_final)

    def positions_after(scores, seat, is_final):
        earlier, later = scores[:seat], scores[seat + 1 :]
        new_scores = new_scores_at(seat, scores[seat], max(earlier + later), is_final)
        for new_score, chance in new_scores.items():
            yield ((*earlier, new_score, *later), (seat + 1) % count), chance

    @cache
    def closing(scores, seat, turns_left):
        """Each seat's chance to win, once somebody has banked the goal."""
        if not turns_left:
            return np.array(shares_of(scores))
        positions = positions_after(scores, seat, is_final=turns_left == 1)
        return sum(chance * closing(*position, turns_left - 1) for position, chance in positions)

    # What one turn does: it leads to another position, or it banks the goal and some seat wins.
    leads_to = np.zeros((len(row_of), len(row_of)))
    wins = np.zeros((len(row_of), count))
    for (scores, seat), row in row_of.items():
        to_follow = turns_after_goal(rules, seat)
        for position, chance in positions_after(scores, seat, is_final=to_follow == 0):
            if position in row_of:
                leads_to[row, row_of[position]] += chance
            else:
                wins[row] += chance * closing(*position, to_follow)

    chances = np.full(wins.shape, 1 / count)  # A game that never ends is shared out.
    for _ in range(MAX_ITERATIONS):
        before, chances = chances, wins + leads_to @ chances
        if abs(chances - before).max() < 1e-13:
            return chances[row_of[(0,) * count, 0]].tolist()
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
