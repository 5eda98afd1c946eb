def should_roll(turn_total, score, opponent_score, goal, *, chance=0.5):
    """Toss a coin at every decision."""
    # These three cases come up only under house rules.
    if turn_total == 0:
        return True
    if opponent_score >= goal:
        return score + turn_total <= opponent_score
    if score + turn_total >= goal:
        return False

    return chance
