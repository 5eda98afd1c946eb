def should_roll(turn_total, rolls):
    return max(0, 1 - turn_total / 30 - rolls / 20)
