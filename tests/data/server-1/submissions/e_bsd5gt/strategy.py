def should_roll(turn_total):
    return turn_total < limit
