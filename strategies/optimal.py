# T. Neller and C. Presser, "Optimal Play of the Dice Game Pig", UMAP Journal 25(1), 2004.
from tournament import optimal_policy


def should_roll(turn_total, score, opponent_score, seat, rules):
    """Perfect play against a perfect opponent, solved for the rules in force."""
    return optimal_policy(rules)(turn_total, score, opponent_score, seat=seat)
