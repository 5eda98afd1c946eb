def should_roll(turn_total, score, opponent_score):
    """Hold at 8, or at 13 when behind."""
    return turn_total < (13 if score < opponent_score else 8)
