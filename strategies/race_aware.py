# "Keep pace and end race", from T. Neller and C. Presser,
# "Practical Play of the Dice Game Pig", 2010.
import math


def should_roll(turn_total, score, opponent_score, goal, *, limit=21, pace=8, race=29):
    """Hold near 21, later when behind; race once anyone is near the goal."""
    # These three cases come up only under house rules.
    if turn_total == 0:
        return True
    if opponent_score >= goal:
        return score + turn_total <= opponent_score
    if score + turn_total >= goal:
        return False

    if max(score, opponent_score) >= goal - race:
        return True
    # Halves round up, which Python's round() does not always do.
    return turn_total < limit + math.floor((opponent_score - score) / pace + 0.5)
